//! Testing a level's targets, and searching for the numbers that meet them.

use super::lineup::{Lineup, toggle};
use super::task::Task;
use super::{blocks, spans};
use crate::app::workspace::Workspace;
use crate::balance::batch::Sample;
use crate::balance::report::{Block, targets};
use crate::balance::sweep::Span;
use crate::balance::tune::{Tuning, USUAL_RUNS, WaveSetting, tune};
use crate::balance::verify::verify;
use crate::level::{Level, limits::Bounds};
use crate::ui::{self, Explained, Tone, icons};
use egui::Ui;

const WAVE_SETTINGS: [(WaveSetting, &str); 4] = [
    (WaveSetting::Hp, "Enemy hp"),
    (WaveSetting::Counts, "Enemy counts"),
    (WaveSetting::Bounties, "Bounties"),
    (WaveSetting::Gold, "Starting gold and bonuses"),
];

struct Outcome {
    /// It begins with the verdict.
    report: Vec<Block>,
    /// The level with the tuner's changes, if it found any, and whether that meets the targets.
    tuned: Option<(Level, bool)>,
}

pub struct Tuner {
    task: Task<Outcome>,
    spans: Vec<Span>,
    fits: Vec<WaveSetting>,
    /// Whether a result is yet to be scrolled into sight.
    is_awaited: bool,
}

impl Default for Tuner {
    fn default() -> Self {
        Self { task: Task::open_ended(), spans: Vec::new(), fits: vec![WaveSetting::Hp], is_awaited: false }
    }
}

impl Tuner {
    pub fn poll(&mut self) {
        self.task.poll();
    }

    pub fn is_running(&self) -> bool {
        self.task.is_running()
    }

    /// Whether it shows figures for the level as it is.
    pub fn has_figures(&self, workspace: &Workspace) -> bool {
        let level = workspace.level();
        let is_applied = |outcome: &Outcome| outcome.tuned.as_ref().is_some_and(|(tuned, _)| *tuned == *level);
        self.task.finished().is_some_and(|done| done.level == level || is_applied(&done.value))
    }

    /// With no spans, it only verifies.
    fn start(&mut self, spans: Vec<Span>, workspace: &Workspace, lineup: &Lineup) {
        let (panel, sample) = (lineup.panel(workspace), Sample::new(lineup.sample.seed, USUAL_RUNS));
        self.task.take();
        self.is_awaited = true;
        self.task.start(workspace, move |level, progress, send| {
            if spans.is_empty() {
                return Ok(Outcome {
                    report: targets::readings(&verify(level, &panel?, sample, progress)?),
                    tuned: None,
                });
            }
            let outcome = |tuning: Tuning| {
                let mut tuned = level.clone();
                let has_changes = tuning.apply(&mut tuned).is_ok() && !tuning.changes.is_empty();
                Outcome { report: targets::tuning(&tuning), tuned: has_changes.then_some((tuned, tuning.met)) }
            };
            tune(level, &spans, &panel?, sample, progress, &|so_far| send(outcome(so_far))).map(outcome)
        });
    }

    pub fn side(&mut self, ui: &mut Ui, workspace: &Workspace, lineup: &mut Lineup) {
        let level = workspace.level();
        if self.spans.is_empty() {
            let [from, to] = [0.1, 10.0].map(|factor| Bounds::FACTOR.clamp(factor * level.scale.hp));
            self.spans.push(Span { path: "scale.hp".into(), from, to });
        }
        let obstacle = (!level.targets.has_tests()).then_some("Add a target first.");
        let mut chosen = None;
        if !self.task.progress(ui) {
            ui.horizontal(|ui| {
                if ui.unless(obstacle, |ui| ui::primary_button(ui, icons::WAND_SPARKLES, "Tune")).clicked() {
                    chosen = Some(true);
                }
                if ui.unless(obstacle, |ui| ui::button(ui, icons::CHECK, "Verify")).clicked() {
                    chosen = Some(false);
                }
            });
        }
        ui::section(ui, "What the tuner may change");
        let (mut number, is_only) = (0, self.spans.len() == 1);
        self.spans.retain_mut(|span| {
            number += 1;
            spans::edit(ui, &format!("Parameter {number}"), span, &level);
            let kept = is_only || !ui::button(ui, icons::TRASH, "Remove").clicked();
            ui.add_space(ui::theme::SPACE_S);
            kept
        });
        if ui::button(ui, icons::PLUS, "Add a parameter").clicked() {
            self.spans.push(spans::around(&level, "economy.gold"));
        }
        if let Some(tunes) = chosen {
            self.start(if tunes { self.spans.clone() } else { Vec::new() }, workspace, lineup);
        }
        ui::section(ui, "Or fit wave by wave");
        for (fit, label) in WAVE_SETTINGS {
            if ui.checkbox(&mut self.fits.contains(&fit), label).changed() {
                toggle(&mut self.fits, fit);
            }
        }
        let obstacle = obstacle.or(self.fits.is_empty().then_some("Tick what may change."));
        if ui.unless(obstacle, |ui| ui::button(ui, icons::WAVES, "Fit the waves")).clicked() {
            self.start(self.fits.iter().flat_map(|fit| fit.spans(&level)).collect(), workspace, lineup);
        }
        ui::section(ui, "Curves");
        lineup.show_judge(ui);
    }

    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let level = workspace.level();
        let Some(done) = self.task.finished() else {
            self.task.banner(ui, workspace);
            let state = match level.targets.has_tests() {
                _ if self.task.is_running() => &self.task.state(),
                true => {
                    "Verify measures the level against these targets. Tune looks for the least change that meets them."
                }
                false => "Say what the level is meant to be. Verify then tests it, and Tune finds the numbers.",
            };
            return ui::hint(ui, state);
        };
        let is_applied = done.value.tuned.as_ref().is_some_and(|(tuned, _)| *tuned == *level);
        let is_stale = !is_applied && done.level != level;
        let Some((verdict, tables)) = done.value.report.split_first() else { return };
        let head = ui.scope(|ui| {
            match is_stale {
                true => ui::banner(ui, Tone::Warning, "Out of date: the level or its targets have changed since."),
                false => blocks::show(ui, std::slice::from_ref(verdict), workspace),
            }
            if self.task.is_running() {
                return ui::hint(ui, &format!("{}. Cancel keeps this result.", self.task.state()));
            }
            let Some((tuned, met)) = done.value.tuned.as_ref().filter(|_| !is_stale) else { return };
            ui.horizontal(|ui| {
                if is_applied {
                    ui.label(format!("{}  Applied, as one step that Undo takes back.", icons::CHECK));
                } else if ui::primary_button(
                    ui,
                    icons::CHECK,
                    if *met { "Apply the changes" } else { "Apply the nearest" },
                )
                .clicked()
                {
                    workspace.edit("Tune", |level| level.clone_from(tuned));
                }
            });
        });
        if std::mem::take(&mut self.is_awaited) {
            ui.scroll_to_rect(head.response.rect.with_max_y(head.response.rect.top() + 260.0), None);
        }
        blocks::show(ui, tables, workspace);
    }
}
