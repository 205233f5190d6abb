//! Analyses that run off the window's thread, and the reports that they leave.

use super::blocks;
use crate::app::{job::Job, job::Worker, problems, workspace::Workspace};
use crate::balance::Halt;
use crate::balance::report::{Block, Table, words};
use crate::bots::Progress;
use crate::level::Level;
use crate::ui::{self, Explained, Tone, icons};
use egui::{RichText, Sense, Ui, vec2};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// A job that plays games, and may send partial results ahead of its last.
pub type Playing<M> = Job<Result<M, Halt>>;

/// Takes the waiting messages, and empties the slot once the work is over.
pub fn drain<M: Send + 'static>(slot: &mut Option<Playing<M>>) -> Vec<Result<M, Halt>> {
    let messages = slot.iter_mut().flat_map(|job| std::iter::from_fn(|| job.receive())).collect();
    slot.take_if(|job| !job.is_running());
    messages
}

/// An analysis and its last result, which stays until the next arrives.
pub struct Task<T> {
    worker: Worker,
    running: Option<Playing<Finished<T>>>,
    started: Instant,
    /// Whether the work finds out only as it goes how many games it needs.
    is_open_ended: bool,
    finished: Option<Finished<T>>,
    /// It holds only for the revision that the work was started on.
    refusal: Option<String>,
    revision: u64,
}

#[derive(Clone)]
pub struct Finished<T> {
    pub value: T,
    /// The level that it is about.
    pub level: Arc<Level>,
}

impl<T> Default for Task<T> {
    fn default() -> Self {
        Self {
            worker: Worker::default(),
            running: None,
            started: Instant::now(),
            is_open_ended: false,
            finished: None,
            refusal: None,
            revision: 0,
        }
    }
}

impl<T: Send + 'static> Task<T> {
    pub fn open_ended() -> Self {
        Self { is_open_ended: true, ..Self::default() }
    }

    /// Works on the level as it is now.
    pub fn start(
        &mut self,
        workspace: &Workspace,
        work: impl FnOnce(&Level, &Progress, &dyn Fn(T)) -> Result<T, Halt> + Send + 'static,
    ) {
        let level = workspace.level();
        (self.refusal, self.started, self.revision) = (None, Instant::now(), workspace.revision());
        self.running = Some(self.worker.spawn(workspace.ctx(), move |reporter| {
            let finished = |value| Finished { value, level: Arc::clone(&level) };
            work(&level, reporter.progress(), &|partial| reporter.send(Ok(finished(partial)))).map(finished)
        }));
    }

    pub fn poll(&mut self) {
        for message in drain(&mut self.running) {
            match message {
                Ok(finished) => self.finished = Some(finished),
                Err(Halt::Refused(reason)) => self.refusal = Some(reason),
                Err(Halt::Cancelled) => {}
            }
        }
    }

    pub fn is_running(&self) -> bool {
        self.running.is_some()
    }

    pub fn finished(&self) -> Option<&Finished<T>> {
        self.finished.as_ref()
    }

    pub fn take(&mut self) -> Option<Finished<T>> {
        self.finished.take()
    }

    pub fn is_stale(&self, workspace: &Workspace) -> bool {
        self.finished.as_ref().is_some_and(|done| !done.level.plays_like(&workspace.level()))
    }

    /// The view's main button, or while the work runs, its progress and a way to cancel. True when it should start.
    pub fn button(&mut self, ui: &mut Ui, label: &str, obstacle: Option<&str>) -> bool {
        !self.progress(ui) && ui.unless(obstacle, |ui| ui::primary_button(ui, icons::PLAY, label)).clicked()
    }

    /// Shows nothing, and gives `false`, unless the work is running.
    pub fn progress(&self, ui: &mut Ui) -> bool {
        let Some(job) = &self.running else { return false };
        ui.horizontal(|ui| {
            // The work still gets to send what it has.
            if ui::button(ui, icons::X, "Cancel").clicked() {
                job.progress().cancel();
            }
            self.bar(ui, ui.available_width() - 44.0);
            ui.label(RichText::new(format!("{} s", self.started.elapsed().as_secs())).weak());
        });
        true
    }

    fn counts(&self) -> (u64, u64) {
        self.running.as_ref().map_or((0, 0), |job| job.progress().counts())
    }

    /// With no end known, a short piece travels to and fro.
    fn bar(&self, ui: &mut Ui, width: f32) {
        let (done, total) = self.counts();
        let swing = 0.35 - 0.35 * (1.5 * self.started.elapsed().as_secs_f32()).cos();
        let ends = match self.running.as_ref().and_then(|job| job.progress().share()) {
            Some(share) => [0.0, share as f32],
            None if self.is_open_ended => [swing, swing + 0.3],
            None => [0.0, done as f32 / total.max(done).max(1) as f32],
        };
        let (track, _) = ui.allocate_exact_size(vec2(width.max(0.0), 6.0), Sense::hover());
        let [from, to] = ends.map(|share| track.left() + share * track.width());
        ui.painter().rect_filled(track, 3, ui::tokens(ui).control);
        ui.painter().rect_filled(track.with_min_x(from).with_max_x(to), 3, ui::tokens(ui).accent);
        ui.ctx().request_repaint_after(Duration::from_millis(if self.is_open_ended { 100 } else { 250 }));
    }

    /// What to say while it runs.
    pub fn state(&self) -> String {
        match self.counts() {
            (done @ 1.., _) if self.is_open_ended => format!("Playing… {} so far", words::games(done)),
            _ => "Playing…".into(),
        }
    }

    /// Says why the work failed, or that the result is out of date.
    pub fn banner(&self, ui: &mut Ui, workspace: &Workspace) {
        if let Some(reason) = self.refusal.as_ref().filter(|_| self.revision == workspace.revision()) {
            ui::banner(ui, Tone::Danger, &explain_refusal(reason, workspace).join("\n"));
        } else if self.is_stale(workspace) {
            ui::banner(ui, Tone::Warning, "Out of date: the level has changed since these games were played.");
        }
    }

    /// For a view with no result yet. True if its action was clicked.
    pub fn invite(&self, ui: &mut Ui, sentence: &str, action: Option<&str>) -> bool {
        if !self.is_running() {
            return ui::empty_state(ui, icons::CHART_LINE, sentence, action);
        }
        ui::empty_state(ui, icons::HOURGLASS, &self.state(), None);
        ui.vertical_centered(|ui| self.bar(ui, 220.0));
        false
    }
}

/// Its first few causes, each as a sentence.
pub fn explain_refusal(reason: &str, workspace: &Workspace) -> Vec<String> {
    let (level, problems) = (workspace.level(), workspace.problems());
    let explain = |line: &str| match problems.iter().find(|problem| problem.to_string() == line) {
        Some(problem) => problems::explain(&level, problem),
        None => ui::words::sentence(line),
    };
    reason.lines().take(5).map(explain).collect()
}

/// A result that is only read, and shared.
#[derive(Clone)]
pub struct Report {
    pub kind: &'static str,
    pub blocks: Vec<Block>,
    pub sheet: Table,
}

impl Task<Report> {
    /// The report, or else an invitation to make one. True if that was taken up.
    pub fn show(&self, ui: &mut Ui, workspace: &mut Workspace, sentence: &str, action: Option<&str>) -> bool {
        self.banner(ui, workspace);
        let Some(finished) = self.finished() else { return self.invite(ui, sentence, action) };
        blocks::show(ui, &finished.value.blocks, workspace);
        false
    }
}
