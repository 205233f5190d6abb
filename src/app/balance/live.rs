//! The games behind the live strip and the Balance view's curves. An edit starts them again, and the result before it
//! is kept to compare with.

use super::lineup::Lineup;
use super::task::{Playing, drain};
use crate::app::job::Worker;
use crate::balance::batch::Sample;
use crate::balance::live::{Depth, Figures, follow};
use crate::balance::report::curves::Observed;
use crate::balance::{Halt, compile};
use crate::level::{Level, Persona};
use egui::Context;
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

/// A drag edits on every frame. Its batches get this many seconds each, or none would live to show a figure.
const LEAST_TURN: f64 = 0.12;

/// Threads of their own keep these games from queueing behind a long analysis. With cores to spare, one is the window's.
static THREADS: LazyLock<Option<ThreadPool>> = LazyLock::new(|| {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    ThreadPoolBuilder::new().num_threads(if cores > 2 { cores - 1 } else { cores }).build().ok()
});

/// The figures of one version of the level.
#[derive(Clone)]
pub struct Snapshot {
    pub level: Arc<Level>,
    figures: Vec<Arc<Figures>>,
    /// The same, as charts take them.
    pub players: Vec<Observed>,
}

impl Snapshot {
    fn of(level: Arc<Level>) -> Self {
        Self { level, figures: Vec::new(), players: Vec::new() }
    }

    pub fn of_player(&self, name: &str) -> Option<&Figures> {
        self.figures.iter().map(Arc::as_ref).find(|figures| figures.summary().player == name)
    }

    /// Keeps the newest figures of each of these personas, in their order, if they are part of the sample.
    fn tidy(&mut self, Order { personas, sample, .. }: &Order) {
        let newest = |persona| self.figures.iter().rfind(|it| it.are_of(persona, sample.seed)).cloned();
        self.figures = personas.iter().filter_map(newest).filter(|it| it.batch.runs() <= sample.runs).collect();
        self.players = self.figures.iter().map(|figures| figures.observed.clone()).collect();
    }
}

/// What is to be played.
#[derive(Clone, PartialEq)]
struct Order {
    personas: Vec<Persona>,
    sample: Sample,
    depth: Depth,
}

/// Figures of a version. The last message has none.
type News = Option<(Arc<Level>, Arc<Figures>)>;

#[derive(Default)]
pub struct Live {
    worker: Worker,
    running: Option<Playing<News>>,
    started_at: f64,
    /// `None` after a pause, when there may be more to play.
    order: Option<Order>,
    /// The level as it was last seen, which plays like that of `now`.
    seen: Option<Arc<Level>>,
    pub now: Option<Snapshot>,
    before: Option<Snapshot>,
    pinned: Option<Snapshot>,
    /// Each player's latest figures of any version, to show dimmed until its next arrive.
    latest: Vec<Arc<Figures>>,
    /// Whether `now` is a version from the middle of a drag, which should not become the one before.
    is_dragging: bool,
    pub refusal: Option<String>,
}

impl Live {
    /// The version that `now` is shown against.
    pub fn ghost(&self) -> Option<&Snapshot> {
        self.pinned.as_ref().or(self.before.as_ref())
    }

    pub fn pinned(&self) -> Option<&Arc<Level>> {
        self.pinned.as_ref().map(|pinned| &pinned.level)
    }

    pub fn latest(&self, name: &str) -> Option<&Figures> {
        self.latest.iter().map(Arc::as_ref).find(|figures| figures.summary().player == name)
    }

    pub fn toggle_pin(&mut self, level: Arc<Level>) {
        let known = self.now.clone().filter(|now| now.level.plays_like(&level));
        let pinned = Snapshot { level: level.clone(), ..known.unwrap_or_else(|| Snapshot::of(level)) };
        self.pinned = self.pinned.is_none().then_some(pinned);
    }

    pub fn is_playing(&self) -> bool {
        self.running.is_some()
    }

    /// Whether every game that was asked for has been played and looked at.
    pub fn is_whole(&self) -> bool {
        self.now.as_ref().zip(self.order.as_ref()).is_some_and(|(now, order)| {
            now.figures.len() == order.personas.len() && now.figures.iter().all(|it| it.are_whole(order.sample))
        })
    }

    /// Keeps what has been played. It goes on at the next edit, or after a [`Self::pause`].
    pub fn cancel(&mut self) {
        self.running = None;
    }

    /// Until the next [`Self::update`].
    pub fn pause(&mut self) {
        self.hear();
        (self.running, self.order) = (None, None);
    }

    pub fn update(&mut self, ctx: &Context, level: Arc<Level>, lineup: &Lineup, depth: Depth) {
        self.hear();
        let (time, is_held) = ctx.input(|input| (input.time, input.pointer.any_down() || input.pointer.any_released()));
        let is_seen = self.seen.as_ref().is_some_and(|seen| Arc::ptr_eq(seen, &level));
        if is_seen || self.now.as_ref().is_some_and(|now| now.level.plays_like(&level)) {
            self.is_dragging &= is_held;
        } else if self.is_dragging && self.is_playing() && time < self.started_at + LEAST_TURN {
            return ctx.request_repaint_after(Duration::from_secs_f64(self.started_at + LEAST_TURN - time));
        } else {
            let outgoing = self.now.replace(Snapshot::of(level.clone())).filter(|now| !now.figures.is_empty());
            if outgoing.is_some() && !self.is_dragging {
                self.before = outgoing;
            }
            (self.is_dragging, self.started_at, self.order) = (is_held, time, None);
        }
        self.seen = Some(level);
        let order = Order { personas: lineup.playing().cloned().collect(), sample: lineup.sample, depth };
        if self.order.as_ref() != Some(&order) {
            [&mut self.now, &mut self.before, &mut self.pinned].into_iter().flatten().for_each(|it| it.tidy(&order));
            self.start(ctx, order.clone());
            self.order = Some(order);
        }
    }

    fn start(&mut self, ctx: &Context, Order { personas, sample, depth }: Order) {
        let Some(now) = &self.now else { return };
        let pinned = self.pinned.iter().filter(|pinned| !pinned.level.plays_like(&now.level));
        let versions = [(now, depth)].into_iter().chain(pinned.map(|pinned| (pinned, Depth::Glance)));
        let versions: Vec<_> = versions.map(|(it, depth)| (it.level.clone(), it.figures.clone(), depth)).collect();
        self.running = Some(self.worker.spawn(ctx, move |reporter| {
            compile(&versions[0].0)?;
            let play = || {
                for (level, known, depth) in versions {
                    let report = |figures| reporter.send(Ok(Some((level.clone(), Arc::new(figures)))));
                    let played = follow(&level, (&personas, sample, depth), &known, reporter.progress(), &report);
                    // Only a pinned version can still be refused, and that just leaves nothing to compare with.
                    if played == Err(Halt::Cancelled) {
                        return Err(Halt::Cancelled);
                    }
                }
                Ok(None)
            };
            match THREADS.as_ref() {
                Some(threads) => threads.install(play),
                None => play(),
            }
        }));
    }

    fn hear(&mut self) {
        for news in drain(&mut self.running) {
            match news {
                Ok(Some((level, figures))) => self.keep(&level, &figures),
                Ok(None) => self.refusal = None,
                Err(Halt::Refused(reason)) => self.refusal = Some(reason),
                Err(Halt::Cancelled) => {}
            }
        }
    }

    fn keep(&mut self, level: &Level, figures: &Arc<Figures>) {
        let Some(order) = &self.order else { return };
        self.refusal = None;
        if self.now.as_ref().is_some_and(|now| now.level.plays_like(level)) {
            self.latest.retain(|known| known.summary().player != figures.summary().player);
            self.latest.push(figures.clone());
        }
        for snapshot in self.now.iter_mut().chain(&mut self.pinned).filter(|it| it.level.plays_like(level)) {
            if snapshot.of_player(&figures.summary().player).is_none_or(|it| it.batch.runs() <= figures.batch.runs()) {
                snapshot.figures.push(figures.clone());
                snapshot.tidy(order);
            }
        }
    }
}
