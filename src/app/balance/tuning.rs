//! Testing a level's targets, and searching for the numbers that meet them.

use super::lineup::Lineup;
use super::task::Task;
use super::{blocks, spans};
use crate::app::workspace::Workspace;
use crate::balance::batch::Sample;
use crate::balance::report::{Block, analyses};
use crate::balance::sweep::Span;
use crate::balance::tune::{Tuning, tune};
use crate::balance::verify::verify;
use crate::ui::{self, Explained, Tone, icons};
use egui::Ui;

/// Enough for a win rate to be known to within three points.
const RUNS: u64 = 1000;

enum Verdict {
    Verified(Vec<Block>, bool),
    Tuned(Vec<Block>, Tuning),
}

#[derive(Default)]
pub struct Tuner {
    task: Task<Verdict>,
    spans: Vec<Span>,
}

impl Tuner {
    pub fn poll(&mut self) {
        self.task.poll();
    }

    /// With no spans, it only verifies.
    fn start(&mut self, spans: Vec<Span>, workspace: &Workspace, lineup: &Lineup) {
        let (panel, sample) = (lineup.panel(workspace), Sample::new(lineup.sample.seed, RUNS));
        self.task.start(workspace, move |level, progress, _| {
            if spans.is_empty() {
                let readings = verify(level, &panel?, sample, progress)?;
                return Ok(Verdict::Verified(
                    analyses::readings(&readings),
                    readings.iter().all(|reading| reading.met),
                ));
            }
            let tuning = tune(level, &spans, &panel?, sample, progress)?;
            Ok(Verdict::Tuned(analyses::tuning(&tuning), tuning))
        });
    }

    pub fn side(&mut self, ui: &mut Ui, workspace: &Workspace, lineup: &mut Lineup) {
        let level = workspace.level();
        if self.spans.is_empty() {
            self.spans.push(Span {
                path: "scale.hp".into(),
                from: level.scale.hp / 5.0,
                to: (level.scale.hp * 3.0).min(1000.0),
            });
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
        ui::section(ui, "Lives curve");
        lineup.show_judge(ui);
        let undrawn = level.targets.lives.is_empty().then_some("Draw a lives curve first.");
        let fit = ui.unless(undrawn, |ui| ui::button(ui, icons::WAVES, "Fit each wave's hp to it"));
        if fit.clicked() {
            self.start(vec![Span { path: "waves.*.scale.hp".into(), from: 0.1, to: 10.0 }], workspace, lineup);
        }
    }

    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        self.task.banner(ui, workspace);
        let Some(done) = self.task.finished() else { return };
        let (report, met) = match &done.value {
            Verdict::Verified(report, met) => (report, *met),
            Verdict::Tuned(report, tuning) => (report, tuning.met),
        };
        if let [Block::Text(verdict), tables @ ..] = &report[..] {
            ui::banner(ui, if met { Tone::Good } else { Tone::Warning }, verdict);
            blocks::show(ui, tables);
        }
        let Verdict::Tuned(_, tuning) = &done.value else { return };
        let obstacle = self.task.is_stale(workspace).then_some("The level has changed since. Tune it again.");
        let label = if met { "Apply the changes" } else { "Apply the nearest" };
        if !tuning.changes.is_empty() && ui.unless(obstacle, |ui| ui::button(ui, icons::CHECK, label)).clicked() {
            if workspace.try_edit("Tune", |level| tuning.apply(level)).is_some() {
                workspace.tell(Tone::Good, "Applied, as one step that can be undone.");
            }
            self.task.take();
        }
    }
}
