//! Analyses that run off the window's thread, and the reports that they leave.

use super::blocks;
use crate::app::{job::Job, workspace::Workspace};
use crate::balance::Halt;
use crate::balance::report::{Block, Table};
use crate::bots::Progress;
use crate::level::Level;
use crate::ui::{self, Explained, Tone, icons};
use egui::{Context, ProgressBar, Ui};
use std::sync::Arc;
use std::time::Duration;

/// A job that plays games. Dropping it stops them.
pub struct Running<M> {
    job: Job<Result<M, Halt>>,
    progress: Arc<Progress>,
}

impl<M: Send + 'static> Running<M> {
    /// `work` can send partial results ahead of its last.
    pub fn spawn(
        ctx: &Context,
        work: impl FnOnce(&Progress, &(dyn Fn(M) + Sync)) -> Result<M, Halt> + Send + 'static,
    ) -> Self {
        let progress = Arc::new(Progress::default());
        let shared = Arc::clone(&progress);
        let job = Job::spawn(ctx, move |reporter| work(&shared, &|partial| reporter.send(Ok(partial))));
        Self { job, progress }
    }

    /// Takes the waiting messages, and empties the slot once the work is over.
    pub fn drain(slot: &mut Option<Self>) -> Vec<Result<M, Halt>> {
        let messages = slot.iter_mut().flat_map(|running| std::iter::from_fn(|| running.job.receive())).collect();
        slot.take_if(|running| !running.job.is_running());
        messages
    }
}

impl<M> Drop for Running<M> {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}

/// An analysis and its last result, which stays until the next arrives.
pub struct Task<T> {
    running: Option<Running<Finished<T>>>,
    finished: Option<Finished<T>>,
    refusal: Option<String>,
}

pub struct Finished<T> {
    pub value: T,
    /// The level that it is about.
    pub level: Arc<Level>,
}

impl<T> Default for Task<T> {
    fn default() -> Self {
        Self { running: None, finished: None, refusal: None }
    }
}

impl<T: Send + 'static> Task<T> {
    /// Works on the level as it is now.
    pub fn start(
        &mut self,
        workspace: &Workspace,
        work: impl FnOnce(&Level, &Progress, &dyn Fn(T)) -> Result<T, Halt> + Send + 'static,
    ) {
        let level = workspace.level();
        self.refusal = None;
        self.running = Some(Running::spawn(workspace.ctx(), move |progress, send| {
            let finished = |value| Finished { value, level: Arc::clone(&level) };
            work(&level, progress, &|partial| send(finished(partial))).map(finished)
        }));
    }

    pub fn poll(&mut self) {
        for message in Running::drain(&mut self.running) {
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

    pub fn put_back(&mut self, finished: Finished<T>) {
        self.finished = Some(finished);
    }

    pub fn is_stale(&self, workspace: &Workspace) -> bool {
        let now = workspace.level();
        self.finished.as_ref().is_some_and(|done| !Arc::ptr_eq(&done.level, &now) && done.level != now)
    }

    /// The view's main button, or while the work runs, its progress and a way to cancel. True when it should start.
    pub fn button(&mut self, ui: &mut Ui, label: &str, obstacle: Option<&str>) -> bool {
        !self.progress(ui) && ui.unless(obstacle, |ui| ui::primary_button(ui, icons::PLAY, label)).clicked()
    }

    /// Shows nothing, and gives `false`, unless the work is running.
    pub fn progress(&mut self, ui: &mut Ui) -> bool {
        let Some(running) = &self.running else { return false };
        let (done, total) = running.progress.counts();
        ui.horizontal(|ui| {
            // The work still gets to send what it has.
            if ui::button(ui, icons::X, "Cancel").clicked() {
                running.progress.cancel();
            }
            ui.add(ProgressBar::new(done as f32 / total.max(done).max(1) as f32).desired_height(6.0));
        });
        ui.ctx().request_repaint_after(Duration::from_millis(150));
        true
    }

    /// Says why the work failed, or that the result is out of date.
    pub fn banner(&self, ui: &mut Ui, workspace: &Workspace) {
        if let Some(reason) = &self.refusal {
            ui::banner(ui, Tone::Danger, &reason.lines().take(5).collect::<Vec<_>>().join("\n"));
        } else if self.is_stale(workspace) {
            ui::banner(ui, Tone::Warning, "Out of date: the level has changed since these games were played.");
        }
    }

    /// For a view with no result yet. True if its action was clicked.
    pub fn invite(&self, ui: &mut Ui, sentence: &str, action: Option<&str>) -> bool {
        match self.is_running() {
            true => ui::empty_state(ui, icons::HOURGLASS, "Playing…", None),
            false => ui::empty_state(ui, icons::CHART_LINE, sentence, action),
        }
    }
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
    pub fn show(&self, ui: &mut Ui, workspace: &Workspace, sentence: &str, action: Option<&str>) -> bool {
        self.banner(ui, workspace);
        let Some(finished) = self.finished() else { return self.invite(ui, sentence, action) };
        blocks::show(ui, &finished.value.blocks);
        false
    }
}
