//! The flags that commands which play games share, and their progress bar.

use super::output::Failure;
use crate::balance::batch::{MOST_RUNS, Sample};
use crate::balance::report::{Block, html::Section};
use crate::balance::{sweep::Span, verify::Panel};
use crate::bots::{Contestant, Progress};
use crate::level::{Level, Persona, Place, Problem, Severity, USUAL_BOT, check, did_you_mean, params};
use crate::store::{self, FileError, OpenLevel, personas};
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

pub fn span(text: &str) -> Result<Span, String> {
    let parts = text.split_once('=').and_then(|(path, range)| Some((path, range.split_once("..")?)));
    let (path, (from, to)) = parts.ok_or("write it as PATH=FROM..TO, such as scale.hp=0.5..2")?;
    Ok(Span { path: path.trim().to_owned(), from: number(from)?, to: number(to)? })
}

/// A level that a command is about.
pub struct Subject {
    pub open: OpenLevel,
    /// With the flags applied, and known to be playable.
    pub level: Level,
}

impl Subject {
    /// The level's name, or its file's.
    pub fn title(&self) -> String {
        if self.level.name.is_empty() { self.open.source.path.display().to_string() } else { self.level.name.clone() }
    }

    /// Its own file, and then its shared preset's.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        [&self.open.source].into_iter().chain(&self.open.preset_source).map(|source| source.path.as_path())
    }

    pub fn section(&self, blocks: Vec<Block>) -> Section<'_> {
        Section { title: self.title(), level: &self.level, blocks }
    }

    /// Who plays for its targets, once those are known to make sense.
    pub fn panel(&self, known: &[Persona]) -> Result<Panel, Failure> {
        let path = &self.open.source.path;
        let problem = |(path, message)| Problem { severity: Severity::Warning, place: Place::Level, path, message };
        self.open.refuse(&self.level.stray_targets().into_iter().map(problem).collect::<Vec<_>>())?;
        let bots = personas::of_targets(&self.level, Some(path), known).map_err(|cause| FileError::new(path, cause))?;
        Ok(Panel { bots, judge: personas::find(USUAL_BOT)? })
    }
}

impl Setup {
    /// The file as it is, and its level with the flags applied, which is known to be playable.
    pub fn open(&self, path: &Path) -> Result<(OpenLevel, Level), Failure> {
        self.subject(path).map(|subject| (subject.open, subject.level))
    }

    pub fn subject(&self, path: &Path) -> Result<Subject, Failure> {
        self.prepare(store::open_level(path)?)
    }

    /// A level, or a campaign's name and levels.
    pub fn open_all(&self, path: &Path) -> Result<(Option<String>, Vec<Subject>), Failure> {
        let open = store::open_levels(path)?;
        let subjects = open.levels.into_iter().map(|open| self.prepare(open)).collect::<Result<_, _>>()?;
        Ok((open.campaign.map(|campaign| campaign.name), subjects))
    }

    fn prepare(&self, open: OpenLevel) -> Result<Subject, Failure> {
        let level = self.apply(open.level.clone()).map_err(|cause| FileError::new(&open.source.path, cause))?;
        open.refuse(&check::errors(&level))?;
        Ok(Subject { open, level })
    }

    fn apply(&self, mut level: Level) -> Result<Level, String> {
        for (path, value) in &self.set {
            params::set(&mut level, path, *value).map_err(|cause| format!("--set {cause}"))?;
        }
        let known = level.preset.bannable_ids();
        if let Some(id) = self.ban.iter().find(|id| !known.contains(id)) {
            return Err(format!("--ban: there is no tower, upgrade or ability `{id}`{}", did_you_mean(id, known)));
        }
        level.banned.extend(self.ban.iter().filter(|id| !level.is_banned(id)).cloned().collect::<Vec<_>>());
        if let Some(wave) = self.win_wave {
            if u64::from(wave) > level.wave_count() {
                return Err(format!("--win-wave: there is no wave {wave}; the level has {}", level.wave_count()));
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
    pub plan: Option<PathBuf>,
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
