//! The live strip's games: started again by every edit, with the result before it kept as a ghost.

use super::lineup::Lineup;
use super::task::{Playing, drain};
use crate::app::job::Worker;
use crate::balance::batch::Sample;
use crate::balance::live::{Figures, follow};
use crate::balance::{Halt, compile};
use crate::level::{Level, Persona};
use egui::Context;
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

/// A drag edits on every frame. Its batches get this many seconds each, or none would live to show a figure.
const LEAST_TURN: f64 = 0.12;
/// The strip is a glance. Longer batches are for the Balance view.
const MOST_RUNS: u64 = 2000;

/// Threads of its own keep the strip from queueing behind a long analysis. With cores to spare, one is the window's.
static THREADS: LazyLock<Option<ThreadPool>> = LazyLock::new(|| {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    ThreadPoolBuilder::new().num_threads(if cores > 2 { cores - 1 } else { cores }).build().ok()
});

/// The figures of one version of the level.
#[derive(Clone)]
pub struct Snapshot {
    pub level: Arc<Level>,
    figures: Vec<Arc<Figures>>,
    is_complete: bool,
}

impl Snapshot {
    fn of(level: Arc<Level>) -> Self {
        Self { level, figures: Vec::new(), is_complete: false }
    }

    pub fn of_player(&self, name: &str) -> Option<&Figures> {
        self.figures.iter().map(Arc::as_ref).find(|figures| figures.summary.player == name)
    }

    fn keep(&mut self, figures: &Arc<Figures>) {
        match self.figures.iter_mut().find(|known| known.summary.player == figures.summary.player) {
            Some(known) if known.summary.runs <= figures.summary.runs => *known = figures.clone(),
            Some(_) => {}
            None => self.figures.push(figures.clone()),
        }
    }
}

enum News {
    Figures(Arc<Level>, Arc<Figures>),
    Complete(Arc<Level>),
    Rest,
}

#[derive(Default)]
pub struct Live {
    worker: Worker,
    running: Option<Playing<News>>,
    started_at: f64,
    settings: Option<(Vec<Persona>, Sample)>,
    pub now: Option<Snapshot>,
    before: Option<Snapshot>,
    pinned: Option<Snapshot>,
    /// Each player's latest figures of any version, to show dimmed until its next arrive.
    pub latest: Option<Snapshot>,
    /// Whether `now` is a version from the middle of a drag, which should not become the ghost.
    is_dragging: bool,
    pub refusal: Option<String>,
}

impl Live {
    pub fn ghost(&self) -> Option<&Snapshot> {
        self.pinned.as_ref().or(self.before.as_ref())
    }

    pub fn pinned(&self) -> Option<&Arc<Level>> {
        self.pinned.as_ref().map(|pinned| &pinned.level)
    }

    pub fn toggle_pin(&mut self, level: Arc<Level>) {
        let known = self.now.clone().filter(|now| Arc::ptr_eq(&now.level, &level));
        self.pinned = self.pinned.is_none().then(|| known.unwrap_or_else(|| Snapshot::of(level)));
    }

    pub fn is_playing(&self) -> bool {
        self.running.is_some()
    }

    pub fn stop(&mut self) {
        if self.running.take().is_some() {
            self.settings = None;
        }
    }

    pub fn update(&mut self, ctx: &Context, level: Arc<Level>, lineup: &Lineup) {
        drain(&mut self.running).into_iter().for_each(|news| self.hear(news));
        let (time, is_held) = ctx.input(|input| (input.time, input.pointer.any_down() || input.pointer.any_released()));
        let settings =
            (lineup.playing().cloned().collect(), Sample { runs: lineup.sample.runs.min(MOST_RUNS), ..lineup.sample });
        if self.settings.as_ref() != Some(&settings) {
            // Figures from other players or seeds cannot be paired with the new ones.
            self.pinned = self.pinned.take().map(|pinned| Snapshot::of(pinned.level));
            (self.now, self.before, self.settings) = (None, None, Some(settings.clone()));
        }
        if self.now.as_ref().is_some_and(|now| Arc::ptr_eq(&now.level, &level)) {
            self.is_dragging &= is_held;
            return;
        }
        if self.is_dragging && self.is_playing() && time < self.started_at + LEAST_TURN {
            return ctx.request_repaint_after(Duration::from_secs_f64(self.started_at + LEAST_TURN - time));
        }
        let outgoing = self.now.replace(Snapshot::of(level.clone())).filter(|now| !now.figures.is_empty());
        if outgoing.is_some() && !self.is_dragging {
            self.before = outgoing;
        }
        self.latest.get_or_insert_with(|| Snapshot::of(level.clone()));
        (self.is_dragging, self.started_at) = (is_held, time);
        let unfinished_pin =
            self.pinned.as_ref().filter(|pinned| !pinned.is_complete).map(|pinned| pinned.level.clone());
        let levels: Vec<_> =
            [level.clone()].into_iter().chain(unfinished_pin.filter(|pin| !Arc::ptr_eq(pin, &level))).collect();
        self.running = Some(self.worker.spawn(ctx, move |reporter| {
            let (progress, send) = (reporter.progress(), |news| reporter.send(Ok(news)));
            compile(&levels[0])?;
            let play = || {
                for level in levels {
                    let report = |figures| send(News::Figures(level.clone(), Arc::new(figures)));
                    // Only a pinned version can still be refused, and that just leaves no ghost.
                    if follow(&level, &settings.0, settings.1, progress, &report) == Err(Halt::Cancelled) {
                        return Err(Halt::Cancelled);
                    }
                    send(News::Complete(level));
                }
                Ok(News::Rest)
            };
            match THREADS.as_ref() {
                Some(threads) => threads.install(play),
                None => play(),
            }
        }));
    }

    fn about(&mut self, level: &Arc<Level>) -> impl Iterator<Item = &mut Snapshot> {
        self.now.iter_mut().chain(&mut self.pinned).filter(move |snapshot| Arc::ptr_eq(&snapshot.level, level))
    }

    fn hear(&mut self, news: Result<News, Halt>) {
        match news {
            Ok(News::Figures(level, figures)) => {
                self.refusal = None;
                self.about(&level).for_each(|snapshot| snapshot.keep(&figures));
                let is_of_now = self.now.as_ref().is_some_and(|now| Arc::ptr_eq(&now.level, &level));
                if let Some(latest) = self.latest.as_mut().filter(|_| is_of_now) {
                    latest.figures.retain(|known| known.summary.player != figures.summary.player);
                    latest.keep(&figures);
                }
            }
            Ok(News::Complete(level)) => self.about(&level).for_each(|snapshot| snapshot.is_complete = true),
            Err(Halt::Refused(reason)) => self.refusal = Some(reason),
            Ok(News::Rest) | Err(Halt::Cancelled) => {}
        }
    }
}
