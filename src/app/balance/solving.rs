//! The solver's page: a winning plan, to watch or save.

use super::blocks;
use super::lineup::count_field;
use super::task::Task;
use crate::app::playtest::words::{action, clock_time};
use crate::app::{file_dialog, file_dialog::FileDialog, workspace::Workspace};
use crate::balance::compile;
use crate::balance::report::{Table, words};
use crate::bots::{Goal, Solution, solve};
use crate::level::Step;
use crate::store;
use crate::ui::{self, Explained, NumberSpec, Tone, icons};
use egui::Ui;
use std::time::Duration;

const GOALS: [(Goal, &str); 3] =
    [(Goal::Win, "Any win"), (Goal::HighestHp, "Highest hp"), (Goal::Cheapest, "Cheapest win")];

pub struct Solving {
    /// A search that ends with no plan gives `None`.
    pub task: Task<Option<(Solution, Table)>>,
    goal: usize,
    seconds: u64,
    saving: Option<FileDialog>,
}

impl Default for Solving {
    fn default() -> Self {
        Self { task: Task::default(), goal: 0, seconds: 20, saving: None }
    }
}

impl Solving {
    fn start(&mut self, workspace: &Workspace, seed: u64) {
        let (goal, time) = (GOALS[self.goal].0, Duration::from_secs(self.seconds));
        self.task.start(workspace, move |level, progress, _| {
            let with_steps = |solution: Solution| {
                let steps =
                    Table::new(3, &["Step", "When", "Action"], solution.plan.steps.iter().zip(1..).map(step_row));
                (solution, steps)
            };
            Ok(solve(&compile(level)?, goal, seed, time, progress).map(with_steps))
        });
    }

    pub fn side(&mut self, ui: &mut Ui, workspace: &Workspace, seed: u64) {
        if self.task.button(ui, "Search for a plan", None) {
            self.start(workspace, seed);
        }
        ui::section(ui, "Search");
        let picked =
            ui::property(ui, "Goal", "", |ui| ui::choice(ui, "Goal", GOALS[self.goal].1, GOALS.map(|goal| goal.1)));
        self.goal = picked.unwrap_or(self.goal);
        count_field(ui, "At most", "", &mut self.seconds, NumberSpec { unit: "s", min: 1.0, max: 3600.0, whole: true });
        ui::hint(ui, "Tries build orders on every core. Cancelling keeps the best plan so far.");
    }

    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, seed: u64) {
        self.task.banner(ui, workspace);
        let Some(done) = self.task.finished() else {
            if self.task.invite(
                ui,
                "Prove that the level can be won, with a plan that you can watch.",
                Some("Solve it"),
            ) {
                self.start(workspace, seed);
            }
            return;
        };
        let Some((solution, steps)) = &done.value else {
            return ui::banner(
                ui,
                Tone::Warning,
                "No plan found. There may still be one: search for longer, or for the highest hp.",
            );
        };
        let (lives, gold) = (done.level.economy.lives, words::count(solution.spent));
        let mut text = format!("Won with {} of {lives} lives, for {gold} gold", solution.lives);
        if solution.scale_hp != done.level.scale.hp {
            text += &format!(", at scale.hp {} where the level has {}", solution.scale_hp, done.level.scale.hp);
        }
        text +=
            &format!(". It also wins {} of {} games with other seeds", solution.other_seeds_won, Solution::OTHER_SEEDS);
        let wins_as_it_is = solution.scale_hp >= done.level.scale.hp;
        ui::banner(ui, if wins_as_it_is { Tone::Good } else { Tone::Warning }, &format!("{text}."));
        ui.horizontal(|ui| {
            let fits = workspace.level().scale.hp == solution.scale_hp;
            let obstacle = (!fits).then_some("The plan was made for another scale.hp. Set that first.");
            if ui.unless(obstacle, |ui| ui::button(ui, icons::EYE, "Watch the plan")).clicked() {
                workspace.watch(solution.plan.clone(), "the solver's plan");
            }
            if ui::button(ui, icons::SAVE, "Save the plan").clicked() {
                self.saving = Some(FileDialog::save("Save the plan", &["ron"], &workspace.suggested_path("plan.ron")));
            }
            if !fits && ui::button(ui, "", &format!("Set scale.hp to {}", solution.scale_hp)).clicked() {
                workspace.edit("Set scale.hp", |level| level.scale.hp = solution.scale_hp);
            }
        });
        blocks::table(ui, steps);
        if let Some(path) = FileDialog::ask(&mut self.saving, ui) {
            let saved = store::save_plan(&solution.plan, &path);
            let (tone, text) = file_dialog::outcome(saved, format!("Saved {}.", path.display()));
            workspace.tell(tone, text);
        }
    }
}

fn step_row((step, number): (&Step, u64)) -> Vec<String> {
    vec![number.to_string(), clock_time(step.tick), action(&step.action)]
}
