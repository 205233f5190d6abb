//! How hard each level of a campaign is, measured off the window's thread.

use crate::app::{job::Job, job::Worker, problems, sharing::SharedEdits};
use crate::balance::batch::{Batch, Run, Sample, pair};
use crate::balance::breaking_point::{BreakingPoint, Gauge};
use crate::balance::{GameRunner, Halt, stats::Estimate, summary::Summary, verify};
use crate::bots::{Contestant, Progress};
use crate::editor::Document;
use crate::level::{Level, Persona, check};
use crate::store::{self, OpenCampaign, OpenLevel, links};
use egui::Context;
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

pub const RUNS: u64 = 400;
const GAUGE_SEEDS: u64 = 24;
/// Every version of every level is played on the same seeds, so that a change stands out from the noise.
const SEED: u64 = 1;

/// One line of the campaign.
pub struct Entry {
    pub path: PathBuf,
    /// As it is now, unsaved edits included, or why it cannot be played.
    pub level: Result<Arc<Level>, String>,
    /// As it is on disk, where that differs.
    saved: Option<Arc<Level>>,
}

impl Entry {
    /// The open level's edits count, and so do its edits to a preset that other levels share.
    pub fn all(campaign: &OpenCampaign, document: &Document) -> Vec<Self> {
        let entry = |(link, open): (&String, Result<OpenLevel, store::FileError>)| {
            let path = links::target(&campaign.source.path, link);
            let open = match open {
                Ok(open) => open,
                Err(error) => return Self { path, level: Err(error.findings[0].message.clone()), saved: None },
            };
            let level = match document.path() {
                Some(edited) if store::same_file(edited, &path) => Level::clone(document.level()),
                _ => SharedEdits::of(document).and_then(|edits| edits.applied_to(&open)).unwrap_or(open.level.clone()),
            };
            let saved = (level != open.level).then(|| Arc::new(open.level));
            let error = check::errors(&level).first().map(|problem| problems::explain(&level, problem));
            Self { path, level: error.map_or_else(|| Ok(Arc::new(level)), Err), saved }
        };
        campaign.campaign.levels.iter().zip(campaign.each_level()).map(entry).collect()
    }

    pub fn has_unsaved_edits(&self) -> bool {
        self.saved.is_some()
    }

    pub fn name(&self) -> String {
        let named = self.level.as_ref().ok().map(|level| level.name.clone()).filter(|name| !name.is_empty());
        named.unwrap_or_else(|| crate::ui::words::file_name(&self.path))
    }
}

/// One bot on one version of a level.
pub struct Reading {
    level: Arc<Level>,
    runs: Vec<Run>,
    breaking_point: BreakingPoint,
    summary: Summary,
}

impl Reading {
    fn take(level: Arc<Level>, bot: Persona, progress: &Progress) -> Result<Self, Halt> {
        let who = Contestant::Bot(bot);
        let runner = GameRunner::new(&level, &who, progress)?;
        let batch = Batch::play(&runner, Sample::new(SEED, RUNS), progress)?;
        let (summary, runs) = (Summary::of(&runner, &batch), batch.kept().to_vec());
        let breaking_point = Gauge::new(&level, &who, SEED, GAUGE_SEEDS, progress)?.measure(&level)?;
        Ok(Self { runs, breaking_point, summary, level })
    }

    pub fn win_rate(&self) -> Estimate {
        self.summary.win_estimate()
    }

    pub fn breaking_point(&self) -> Estimate {
        self.breaking_point.factor()
    }

    /// Those of a level's targets that are about this bot.
    pub fn targets(&self, level: &Level) -> Vec<verify::Reading> {
        verify::bands(level, &self.summary)
    }
}

pub struct Readings {
    pub now: Reading,
    /// Of the version before.
    pub before: Option<Reading>,
}

impl Readings {
    /// The win rate before and now, unless the change is within noise.
    pub fn real_change(&self) -> Option<[f64; 2]> {
        let before = self.before.as_ref()?;
        (pair(&before.runs, &self.now.runs).p_value() < 0.01).then(|| [before, &self.now].map(|it| it.win_rate().value))
    }

    /// One figure, after what it was before if that reads differently.
    pub fn moved(&self, figure: fn(&Reading) -> Estimate, write: fn(f64) -> String) -> String {
        let mut steps: Vec<_> = self.before.iter().chain([&self.now]).map(|it| write(figure(it).value)).collect();
        steps.dedup();
        steps.join(" → ")
    }
}

/// A level's file and a bot's name.
type Key = (PathBuf, String);

#[derive(Default)]
pub struct Survey {
    readings: HashMap<Key, Readings>,
    worker: Worker,
    work: Option<Work>,
}

struct Work {
    job: Job<Option<(Key, Reading)>>,
    done: usize,
    total: usize,
}

impl Survey {
    pub fn of(&self, entry: &Entry, bot: &Persona) -> Option<&Readings> {
        self.readings.get(&(entry.path.clone(), bot.name.clone())).filter(|_| entry.level.is_ok())
    }

    pub fn is_current(&self, entry: &Entry, bot: &Persona) -> bool {
        self.of(entry, bot).is_some_and(|known| entry.level.as_ref().is_ok_and(|it| it.plays_like(&known.now.level)))
    }

    /// Measures whatever has changed. With unsaved edits and nothing to compare them to, the saved level goes first.
    pub fn start<'a>(&mut self, ctx: &Context, entries: &[Entry], bots: impl Iterator<Item = &'a Persona>) {
        let mut tasks = Vec::new();
        for (bot, entry) in bots.flat_map(|bot| entries.iter().map(move |entry| (bot, entry))) {
            let key = (entry.path.clone(), bot.name.clone());
            let is_wanted = !self.is_current(entry, bot) && tasks.iter().all(|(queued, _, _)| *queued != key);
            if let (true, Ok(level)) = (is_wanted, &entry.level) {
                let versions = entry
                    .saved
                    .iter()
                    .filter(|saved| self.of(entry, bot).is_none() && !saved.plays_like(level))
                    .chain([level]);
                tasks.extend(versions.map(|level| (key.clone(), Arc::clone(level), bot.clone())));
            }
        }
        let total = tasks.len();
        self.work = (total > 0).then(|| {
            let job = self.worker.spawn(ctx, move |reporter| {
                let progress = reporter.progress();
                for (key, level, bot) in tasks.into_iter().take_while(|_| !progress.is_cancelled()) {
                    reporter.send(Reading::take(level, bot, progress).ok().map(|reading| (key, reading)));
                }
                None
            });
            Work { job, done: 0, total }
        });
    }

    pub fn cancel(&mut self) {
        self.work = None;
    }

    /// Takes in what has been measured. Returns the share that is done, while there is more to come.
    pub fn poll(&mut self) -> Option<f32> {
        let work = self.work.as_mut()?;
        while let Some(message) = work.job.receive() {
            work.done += 1;
            if let Some((key, now)) = message {
                let before = self.readings.remove(&key).map(|old| old.now);
                self.readings.insert(key, Readings { now, before });
            }
        }
        self.work.take_if(|work| !work.job.is_running());
        self.work.as_ref().map(|work| work.done as f32 / work.total as f32)
    }
}
