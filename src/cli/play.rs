//! `towerlab play`

use super::Window;
use super::output::Failure;
use crate::sim::Rules;
use crate::store::{self, FileError, OpenLevel};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// A level or a campaign
    file: PathBuf,
    /// Begin a campaign at this level, counted from 1
    #[arg(long, value_name = "N", default_value_t = 1)]
    level: usize,
    /// Watch this plan, and take over from it at any moment
    #[arg(long, value_name = "FILE")]
    plan: Option<PathBuf>,
    /// The random seed [default: 1, or the plan's own]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
}

/// Every level is checked before the window opens, so that a campaign cannot break halfway.
pub fn window(args: &Args) -> Result<Window, Failure> {
    let open = store::open_levels(&args.file)?;
    let compile = |open: &OpenLevel| match Rules::new(&open.level) {
        Ok(rules) => Ok((rules, open.source.path.clone())),
        Err(problems) => Err(FileError { findings: open.locate(&problems) }),
    };
    let levels = open.levels.iter().map(compile).collect::<Result<Vec<_>, _>>()?;
    if !(1..=levels.len()).contains(&args.level) {
        return Err(Failure::Usage(format!("--level must be from 1 to {}, not {}", levels.len(), args.level)));
    }
    let mut plan = args.plan.as_deref().map(store::load_plan).transpose()?;
    if let Some((plan, seed)) = plan.as_mut().zip(args.seed) {
        plan.seed = seed;
    }
    let title = open.title(&args.file);
    Ok(Window::Game { title, levels, first: args.level - 1, seed: args.seed.unwrap_or(1), plan })
}
