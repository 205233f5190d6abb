//! `towerlab solve`

use super::guard::protect;
use super::output::{Outcome, print, print_json};
use super::setup::Setup;
use super::values::number;
use crate::balance;
use crate::bots::{self, Goal, Solution};
use crate::format::files::{self, FileKind};
use std::path::PathBuf;
use std::time::Duration;

#[derive(clap::Args)]
pub struct Args {
    /// The level to win
    level: PathBuf,
    /// Where to write the plan
    #[arg(long, value_name = "PLAN")]
    out: PathBuf,
    /// The longest to search
    #[arg(long, value_name = "S", default_value = "60", value_parser = duration)]
    seconds: Duration,
    /// Use the whole time to find the highest scale.hp that can still be won
    #[arg(long, conflicts_with = "cheapest")]
    highest_hp: bool,
    /// Use the whole time to find the win that spends the least gold
    #[arg(long)]
    cheapest: bool,
    /// The game to win, where chance plays a part
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    setup: Setup,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

fn duration(text: &str) -> Result<Duration, String> {
    let time = Duration::try_from_secs_f64(number(text)?).ok().filter(|time| !time.is_zero());
    time.ok_or_else(|| "it must be a number of seconds above 0".into())
}

pub fn run(args: &Args) -> Outcome {
    let subject = args.setup.subject(&args.level)?;
    let outputs = protect(subject.files(), [(args.out.as_path(), Some(FileKind::Plan))])?;
    let level = &subject.level;
    let goal = match (args.highest_hp, args.cheapest) {
        (true, _) => Goal::HighestHp,
        (_, true) => Goal::Cheapest,
        _ => Goal::Win,
    };
    let rules = balance::compile(level)?;
    let solution = args.setup.run(|progress| bots::solve(&rules, goal, args.seed, args.seconds, progress))?;
    let Some(Solution { plan, scale_hp, lives, spent, other_seeds_won }) = solution else {
        if args.json {
            print_json(&serde_json::json!({"version": 1, "level": level.name, "found": false}))?;
        }
        let seconds = args.seconds.as_secs_f64();
        return Err(format!("no plan found in {seconds} s. There may still be one: try more --seconds, or --highest-hp to see how near the search comes").into());
    };
    outputs.write(&args.out, files::write_plan(&plan))?;
    let steps = plan.steps.len();
    if args.json {
        return print_json(&serde_json::json!({
            "version": 1, "level": level.name, "found": true, "seed": plan.seed,
            "scale_hp": scale_hp, "lives": lives, "spent": spent, "steps": steps,
            "other_seeds": Solution::OTHER_SEEDS, "other_seeds_won": other_seeds_won,
        }));
    }
    print(format_args!("Won with {lives} of {} lives, for {spent} gold, in {steps} steps.", level.economy.lives))?;
    print(format_args!("It also wins {other_seeds_won} of {} games with other seeds.", Solution::OTHER_SEEDS))?;
    if goal == Goal::HighestHp {
        print(format_args!("The highest hp won: replay it with --set scale.hp={scale_hp}"))?;
    }
    print(format_args!("Wrote {}", args.out.display()))
}
