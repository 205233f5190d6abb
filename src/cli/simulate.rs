//! `towerlab simulate`

use super::games::{Players, Setup, title};
use super::output::{Outcome, note, print, print_json};
use crate::balance::report::{self, Block};
use crate::balance::{Halt, Stage, batch::Batch, summary::Summary};
use crate::store;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// The level to play
    level: PathBuf,
    #[command(flatten)]
    players: Players,
    #[command(flatten)]
    setup: Setup,
    /// Write the first player's median game as a plan; with --seed S --runs 1, that game
    #[arg(long, value_name = "FILE")]
    save_plan: Option<PathBuf>,
    /// Write the figures by wave for a spreadsheet
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Outcome {
    let (_, level) = args.setup.open(&args.level)?;
    let (contestants, sample) = args.players.resolve(1000)?;
    let mut plan = None;
    let summaries: Vec<_> = args.setup.run(|progress| {
        let play = |contestant| {
            let stage = Stage::new(&level, contestant, progress)?;
            let summary = Summary::of(&stage, &Batch::play(&stage, sample, progress)?);
            if args.save_plan.is_some() && plan.is_none() {
                plan = Some(stage.play(summary.seeds.median, progress)?.game.recording());
            }
            Ok(summary)
        };
        contestants.iter().map(play).collect::<Result<_, Halt>>()
    })??;
    if let Some((plan, path)) = plan.zip(args.save_plan.as_ref()) {
        store::save_plan(&plan, path)?;
    }
    if let Some(path) = &args.csv {
        store::write(path, report::batch::sheet(&summaries).to_csv())?;
    }
    if args.json {
        summaries.iter().flat_map(report::batch::plan_notes).for_each(note);
        return print_json(
            &serde_json::json!({"version": 1, "level": level.name, "seed": sample.seed, "results": summaries}),
        );
    }
    let mut blocks = vec![Block::Heading(title(&level, &args.level))];
    blocks.extend(summaries.iter().flat_map(report::batch::by_wave));
    print(report::text(&blocks))
}
