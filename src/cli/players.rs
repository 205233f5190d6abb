//! The flags that say who plays, and which games.

use super::{output::Failure, values};
use crate::balance::batch::{MOST_RUNS, Sample};
use crate::bots::Contestant;
use crate::level::{Persona, USUAL_BOT};
use crate::store::{self, personas};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub const USUAL_RUNS: u64 = 1000;

#[derive(clap::Args)]
pub struct Players {
    /// idle, novice, average, expert, or a persona file (repeatable) [default: average]
    #[arg(long, value_name = "BOT")]
    bot: Vec<String>,
    /// Play this plan
    #[arg(long, value_name = "FILE")]
    pub plan: Option<PathBuf>,
    #[arg(long, value_name = "N", value_parser = values::count::<MOST_RUNS>, help = runs_help(USUAL_RUNS))]
    runs: Option<u64>,
    /// Play until the win rate is known to within this either way, such as 0.01; --runs is then the most
    #[arg(long, value_name = "X", value_parser = values::precision)]
    precision: Option<f64>,
    /// The first game's seed; run i plays this plus i [default: 1, or the plan's own]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
}

pub fn runs_help(usual: u64) -> String {
    format!("How many games each player plays [default: {usual}]")
}

impl Players {
    /// The bots that were named, which may be none.
    fn personas(&self) -> Result<Vec<Persona>, Failure> {
        let failure = |name: &str, message| match Path::new(name).extension() {
            None if !Path::new(name).exists() => Failure::Usage(format!("--bot: {message}")),
            _ => Failure::Error(message),
        };
        self.bot.iter().map(|name| personas::find(name).map_err(|message| failure(name, message))).collect()
    }

    /// The plan and persona files.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.bot.iter().map(Path::new).chain(self.plan.as_deref()).filter(|path| path.is_file())
    }

    pub fn refuse_plan_for(&self, campaign: Option<&String>) -> Result<(), Failure> {
        match campaign.and(self.plan.as_ref()) {
            Some(_) => Err(Failure::Usage("a plan belongs to one level, and this is a campaign".into())),
            None => Ok(()),
        }
    }

    /// For work that changes the level under the player, which a plan cannot follow.
    pub fn bots_only(&self, work: &str, usual_runs: u64) -> Result<(Vec<Persona>, Sample), Failure> {
        if self.plan.is_some() {
            return Err(Failure::Usage(format!("{work} is played by bots, and takes no --plan")));
        }
        let (contestants, sample) = self.resolve(usual_runs)?;
        let bots = contestants.into_iter().filter_map(|contestant| match contestant {
            Contestant::Bot(persona) => Some(persona),
            Contestant::Plan(_) => None,
        });
        Ok((bots.collect(), sample))
    }

    /// At least one contestant, and the games for each.
    pub fn resolve(&self, usual_runs: u64) -> Result<(Vec<Contestant>, Sample), Failure> {
        let plan = self.plan.as_deref().map(store::load_plan).transpose()?;
        let seed = self.seed.or(plan.as_ref().map(|plan| plan.seed)).unwrap_or(1);
        let bots = self.personas()?.into_iter().map(Contestant::Bot);
        let mut contestants: Vec<_> = bots.chain(plan.map(|plan| Contestant::Plan(Arc::new(plan)))).collect();
        if contestants.is_empty() {
            contestants.push(Contestant::Bot(personas::find(USUAL_BOT)?));
        }
        let runs = self.runs.unwrap_or(if self.precision.is_some() { MOST_RUNS } else { usual_runs });
        Ok((contestants, Sample { seed, runs, precision: self.precision }))
    }
}
