//! The pages that make a report: audit, compare and sweep.

use super::lineup::{Lineup, count_field, whole};
use super::task::{Report, Task};
use super::{live::Live, spans};
use crate::app::{file_dialog::FileDialog, workspace::Workspace};
use crate::balance::audit::{Audit, LEAST_SEEDS, USUAL_SEEDS, audit};
use crate::balance::batch::Sample;
use crate::balance::report::{self, analyses};
use crate::balance::sweep::{Axis, Span, sweep};
use crate::balance::{compare::compare, rank::rank};
use crate::bots::Contestant;
use crate::level::Level;
use crate::store;
use crate::ui::{self, Explained, Tone, icons};
use egui::Ui;
use std::path::Path;
use std::sync::Arc;

pub struct Auditing {
    pub task: Task<Report>,
    seeds: u64,
}

impl Default for Auditing {
    fn default() -> Self {
        Self { task: Task::open_ended(), seeds: USUAL_SEEDS }
    }
}

impl Auditing {
    fn start(&mut self, workspace: &Workspace, lineup: &Lineup) {
        let (persona, sample) = (lineup.judge().clone(), Sample::new(lineup.sample.seed, self.seeds));
        self.task.start(workspace, move |level, progress, send| {
            let report = |audit: &Audit| {
                let sheet = report::audit::sheet([(level.name.as_str(), audit)].into_iter());
                Report { kind: "Audit", blocks: report::audit::blocks(level, audit), sheet }
            };
            let ladder = store::personas::ladder();
            Ok(report(&audit(level, &persona, &ladder, sample, progress, &|so_far| send(report(so_far)))?))
        });
    }

    pub fn side(&mut self, ui: &mut Ui, workspace: &Workspace, lineup: &mut Lineup) {
        if self.task.button(ui, "Run the audit", None) {
            self.start(workspace, lineup);
        }
        ui::section(ui, "Trials");
        lineup.show_judge(ui);
        count_field(ui, "Seeds", "How many players try each variant.", &mut self.seeds, whole(LEAST_SEEDS as f64, 1e4));
        ui::hint(
            ui,
            "Plays without each tower, hero and ability in turn, and with each tower alone. Findings show as they come.",
        );
    }

    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, lineup: &Lineup) {
        let sentence =
            "Look for towers and abilities that are too good, upgrades that nobody buys, and waves out of line.";
        if self.task.show(ui, workspace, sentence, Some("Audit the level")) {
            self.start(workspace, lineup);
        }
    }
}

#[derive(Default)]
pub struct Comparing {
    pub task: Task<Report>,
    choosing: Option<FileDialog>,
}

impl Comparing {
    fn start(&mut self, before: Arc<Level>, workspace: &Workspace, lineup: &Lineup) {
        let (contestants, sample) = (lineup.contestants(), lineup.sample);
        self.task.start(workspace, move |level, progress, _| {
            let found = compare([&before, level], 1, &contestants, sample, progress)?;
            Ok(Report {
                kind: "Comparison",
                blocks: analyses::comparison(&found),
                sheet: analyses::comparison_sheet(&found),
            })
        });
    }

    pub fn side(&mut self, ui: &mut Ui, workspace: &mut Workspace, lineup: &mut Lineup, pinned: Option<Arc<Level>>) {
        let obstacle = lineup.obstacle().or(pinned.is_none().then_some("Pin a version first."));
        if let (true, Some(pinned)) = (self.task.button(ui, "Compare with pinned", obstacle), pinned) {
            self.start(pinned, workspace, lineup);
        }
        let no_file = lineup.obstacle().or(workspace.path().is_none().then_some("The level has no file yet."));
        let saved = ui.unless(no_file, |ui| ui::button(ui, icons::SAVE, "Compare with last saved")).clicked();
        let saved = workspace.path().filter(|_| saved).map(Path::to_owned);
        if ui.unless(lineup.obstacle(), |ui| ui::button(ui, icons::FOLDER_OPEN, "Compare with a file…")).clicked() {
            self.choosing = Some(FileDialog::open("The version to compare with", &["ron"], workspace.folder()));
        }
        match FileDialog::ask(&mut self.choosing, ui).or(saved).map(|path| store::load_level(&path)) {
            Some(Ok(before)) => self.start(Arc::new(before), workspace, lineup),
            Some(Err(error)) => workspace.tell(Tone::Danger, error.to_string()),
            None => {}
        }
        lineup.show_players(ui, workspace);
        lineup.show_games(ui);
    }

    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, lineup: &Lineup, live: &mut Live) {
        let (sentence, action) = match live.pinned() {
            None => ("Pin this version, edit the level, and see what the edits did.", Some("Pin it")),
            Some(pinned) if *pinned == workspace.level() => {
                ("This version is pinned. Edit the level, and come back.", None)
            }
            Some(_) => {
                ("The level has changed since it was pinned.", lineup.obstacle().is_none().then_some("Compare them"))
            }
        };
        if self.task.show(ui, workspace, sentence, action) {
            match live.pinned() {
                Some(pinned) => self.start(Arc::clone(pinned), workspace, lineup),
                None => live.toggle_pin(workspace.level()),
            }
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Varied {
    One,
    Two,
    All,
}

pub struct Sweeping {
    pub task: Task<Report>,
    varied: Varied,
    /// Each with its steps. They start from the level's own values, once that is at hand.
    spans: Vec<(Span, u64)>,
    prefix: String,
    runs: u64,
}

impl Default for Sweeping {
    fn default() -> Self {
        Self { task: Task::default(), varied: Varied::One, spans: Vec::new(), prefix: String::new(), runs: 200 }
    }
}

impl Sweeping {
    fn start(&mut self, workspace: &Workspace, lineup: &Lineup) {
        let (player, sample) = (Contestant::Bot(lineup.judge().clone()), Sample::new(lineup.sample.seed, self.runs));
        let (varied, spans) = (self.varied, self.spans.clone());
        let prefixes: Vec<_> = self.prefix.split_whitespace().map(str::to_owned).collect();
        self.task.start(workspace, move |level, progress, _| {
            if varied == Varied::All {
                let ranking = rank(level, &prefixes, &player, sample, progress)?;
                let blocks = analyses::ranking(&ranking);
                return Ok(Report { kind: "Parameters ranked", blocks, sheet: analyses::ranking_sheet(&[ranking]) });
            }
            let axes = spans[..=varied as usize].iter().map(|(span, steps)| Axis::new(level, span, *steps as usize));
            let found = sweep(level, axes.collect::<Result<_, _>>()?, &[player], sample, progress)?;
            Ok(Report { kind: "Sweep", blocks: analyses::sweep(&found), sheet: analyses::sweep_sheet(&found) })
        });
    }

    pub fn side(&mut self, ui: &mut Ui, workspace: &Workspace, lineup: &mut Lineup) {
        let level = workspace.level();
        if self.spans.is_empty() {
            self.spans = ["scale.hp", "economy.gold"].map(|path| (spans::around(&level, path), 7)).to_vec();
        }
        let starts =
            self.task.button(ui, if self.varied == Varied::All { "Rank parameters" } else { "Run the sweep" }, None);
        ui::section(ui, "Parameters");
        ui::segmented(ui, &mut self.varied, &[(Varied::One, "One"), (Varied::Two, "Two"), (Varied::All, "Rank all")]);
        if self.varied == Varied::All {
            let typed = ui::property(ui, "Only under", "How the paths begin, such as towers or waves.3", |ui| {
                ui::text_field(ui, "Prefix", &self.prefix, "everything")
            });
            self.prefix = typed.unwrap_or(std::mem::take(&mut self.prefix));
            ui::hint(ui, "Raises each number by 10% in turn, and lists those that move the result most.");
        } else {
            for ((span, steps), name) in self.spans[..=self.varied as usize].iter_mut().zip(["First", "Second"]) {
                ui.add_space(ui::theme::SPACE_S);
                spans::edit(ui, name, span, &level);
                ui.push_id(name, |ui| count_field(ui, "Steps", "How many values to try.", steps, whole(2.0, 100.0)));
            }
        }
        ui::section(ui, "Games");
        lineup.show_judge(ui);
        count_field(ui, "Games at each", "Games at each value.", &mut self.runs, whole(1.0, 1e6));
        if starts {
            self.start(workspace, lineup);
        }
    }

    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, lineup: &Lineup) {
        if self.task.show(
            ui,
            workspace,
            "See how the win rate follows a number, or which numbers matter most.",
            Some(if self.varied == Varied::All { "Rank them" } else { "Sweep it" }),
        ) {
            self.start(workspace, lineup);
        }
    }
}
