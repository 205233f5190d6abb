//! The flags that commands which play games share, and their progress bar.

use super::output::Failure;
use crate::balance::batch::{MOST_RUNS, Sample};
use crate::bots::{Contestant, Progress};
use crate::level::{Level, Persona, USUAL_BOT, check, did_you_mean, params};
use crate::store::{self, OpenLevel, personas};
use indicatif::{ProgressBar, ProgressStyle};
use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::time::Duration;

/// What to change in the level, and how many threads play it.
#[derive(clap::Args)]
pub struct Setup {
    /// Change a number first, such as scale.hp=1.2 (repeatable)
    #[arg(long, value_name = "PATH=VALUE", value_parser = assignment)]
    set: Vec<(String, f64)>,
    /// Take away a tower, an ability or a tower.upgrade (repeatable)
    #[arg(long, value_name = "ID")]
    ban: Vec<String>,
    /// Count clearing this wave as a win; 0 for the last [default: the level's own]
    #[arg(long, value_name = "N")]
    win_wave: Option<u32>,
    /// How many threads play [default: one a core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

fn assignment(text: &str) -> Result<(String, f64), String> {
    let (path, value) = text.split_once('=').ok_or("write it as PATH=VALUE, such as scale.hp=1.2")?;
    Ok((path.trim().to_owned(), number(value)?))
}

pub fn number(text: &str) -> Result<f64, String> {
    text.trim().parse().ok().filter(|value: &f64| value.is_finite()).ok_or_else(|| format!("`{text}` is not a number"))
}

impl Setup {
    /// The file as it is, and its level with the flags applied, which is known to be playable.
    pub fn open(&self, path: &Path) -> Result<(OpenLevel, Level), Failure> {
        let open = store::open_level(path)?;
        let level = self.apply(open.level.clone())?;
        open.refuse(&check::errors(&level))?;
        Ok((open, level))
    }

    pub fn apply(&self, mut level: Level) -> Result<Level, Failure> {
        for (path, value) in &self.set {
            params::set(&mut level, path, *value).map_err(|cause| format!("--set {cause}"))?;
        }
        let known = level.preset.bannable_ids();
        if let Some(id) = self.ban.iter().find(|id| !known.contains(id)) {
            return Err(
                format!("--ban: there is no tower, upgrade or ability `{id}`{}", did_you_mean(id, known)).into()
            );
        }
        level.banned.extend(self.ban.iter().filter(|id| !level.is_banned(id)).cloned().collect::<Vec<_>>());
        if let Some(wave) = self.win_wave {
            if u64::from(wave) > level.wave_count() {
                return Err(format!("--win-wave: there is no wave {wave}; the level has {}", level.wave_count()).into());
            }
            level.targets.win_wave = wave;
        }
        Ok(level)
    }

    /// Does the work on the threads asked for, with a progress bar if standard error is a terminal.
    pub fn run<T: Send>(&self, work: impl FnOnce(&Progress) -> T + Send) -> Result<T, Failure> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads.unwrap_or(0).into()).build()?;
        let progress = Progress::default();
        Ok(std::thread::scope(|scope| {
            let (working, finished) = mpsc::channel::<()>();
            if std::io::stderr().is_terminal() {
                scope.spawn(|| show_bar(&progress, finished));
            }
            let result = pool.install(|| work(&progress));
            drop(working);
            result
        }))
    }
}

fn show_bar(progress: &Progress, finished: mpsc::Receiver<()>) {
    let style = ProgressStyle::with_template("{bar:40} {percent}%, {elapsed}");
    let bar = ProgressBar::new(0).with_style(style.expect("the template is valid"));
    while finished.recv_timeout(Duration::from_millis(100)) == Err(mpsc::RecvTimeoutError::Timeout) {
        let (done, total) = progress.counts();
        bar.set_length(total.max(done));
        bar.set_position(done);
    }
    bar.finish_and_clear();
}

/// Who plays, and which games.
#[derive(clap::Args)]
pub struct Players {
    /// idle, novice, average, expert, or a persona file (repeatable) [default: average]
    #[arg(long, value_name = "BOT")]
    bot: Vec<String>,
    /// Play this plan
    #[arg(long, value_name = "FILE")]
    plan: Option<PathBuf>,
    /// How many games each player plays
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MOST_RUNS))]
    runs: Option<u64>,
    /// Play until the win rate is known to within this either way, such as 0.01; --runs is then the most
    #[arg(long, value_name = "X", value_parser = precision)]
    precision: Option<f64>,
    /// The first game's seed; run i plays this plus i [default: 1, or the plan's own]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
}

fn precision(text: &str) -> Result<f64, String> {
    let within = |value: &f64| (0.0001..=0.5).contains(value);
    Some(number(text)?).filter(within).ok_or_else(|| "it must lie between 0.0001 and 0.5".into())
}

impl Players {
    /// The bots that were named, which may be none.
    pub fn personas(&self) -> Result<Vec<Persona>, Failure> {
        let failure = |name: &str, message| match Path::new(name).extension() {
            None if !Path::new(name).exists() => Failure::Usage(format!("--bot: {message}")),
            _ => Failure::Error(message),
        };
        self.bot.iter().map(|name| personas::find(name).map_err(|message| failure(name, message))).collect()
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

/// The level's name, or its file's.
pub fn title(level: &Level, path: &Path) -> String {
    if level.name.is_empty() { path.display().to_string() } else { level.name.clone() }
}
