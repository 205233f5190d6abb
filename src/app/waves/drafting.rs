//! The dialog that drafts waves from a budget, with a chart of what it would write.

use super::charts::{self, Measure};
use crate::app::{form, workspace::Workspace};
use crate::editor::derived::{self, WaveTotals};
use crate::editor::generator::{Curve, Recipe};
use crate::level::{Level, limits::Bounds};
use crate::ui::{self, Explained, Tone, numbers::counted, theme};
use egui::{Context, ScrollArea, Ui};

pub struct Drafting {
    recipe: Recipe,
    /// What the recipe gives, or why it gives nothing.
    preview: Result<Vec<WaveTotals>, String>,
}

fn preview(recipe: &Recipe, level: &Level) -> Result<Vec<WaveTotals>, String> {
    let mut level = level.clone();
    recipe.draft(&mut level).map(|()| derived::wave_totals(&level))
}

impl Drafting {
    pub fn new(level: &Level) -> Self {
        let recipe = Recipe::for_level(level);
        Self { preview: preview(&recipe, level), recipe }
    }

    /// Returns whether the dialog is done.
    pub fn show(&mut self, ctx: &Context, workspace: &mut Workspace) -> bool {
        let (level, before) = (workspace.level(), self.recipe.clone());
        let ((agreed, cancelled), dismissed) = ui::dialog(ctx, "Draft waves", 720.0, |ui| {
            ui.spacing_mut().item_spacing.x = theme::SPACE_L;
            ui.columns(2, |columns| {
                self.budget(&mut columns[0], &level);
                self.cast(&mut columns[1], &level);
                match &self.preview {
                    Ok(totals) => {
                        ui::section(&mut columns[1], "Hp by wave");
                        let size = egui::vec2(columns[1].available_width(), 170.0);
                        charts::chart(&mut columns[1], totals, &[], Measure::Hp, None, size);
                    }
                    Err(cause) => ui::banner(&mut columns[1], Tone::Warning, &format!("Nothing to draft: {cause}.")),
                }
            });
            ui.spacing_mut().item_spacing.x = theme::SPACE_S;
            ui::dialog_buttons(ui, |ui| {
                let (label, obstacle) =
                    (format!("Draft {}", counted(self.recipe.waves, "wave")), self.preview.as_ref().err());
                (
                    ui.unless(obstacle.map(String::as_str), |ui| ui::primary_button(ui, "", &label)).clicked(),
                    ui.button("Cancel").clicked(),
                )
            })
        });
        if self.recipe != before {
            self.preview = preview(&self.recipe, &level);
            ctx.request_repaint();
        }
        (agreed && workspace.try_edit("Draft waves", |level| self.recipe.draft(level)).is_some())
            || cancelled
            || dismissed
    }

    fn budget(&mut self, ui: &mut Ui, level: &Level) {
        let recipe = &mut self.recipe;
        ui.spacing_mut().item_spacing.x = theme::SPACE_S;
        let number = |ui: &mut Ui, label: &str, help, value: f64, unit, bounds| {
            let name = format!("Draft {}", label.to_lowercase());
            ui::property(ui, label, help, |ui| ui::number_field(ui, &name, value, form::spec(unit, bounds)))
                .unwrap_or(value)
        };
        ui::section(ui, "Budget");
        let hp = Bounds::real(1.0, 1e12);
        recipe.waves =
            number(ui, "Waves", "How many to write.", recipe.waves as f64, "", Bounds::whole(1.0, 1000.0)) as usize;
        recipe.first_hp = number(ui, "First wave", "The hp of all its enemies together.", recipe.first_hp, "hp", hp);
        recipe.last_hp = number(ui, "Last wave", "The hp of all its enemies together.", recipe.last_hp, "hp", hp);
        let curves = [(Curve::Linear, "Linear"), (Curve::Geometric, "Geometric")];
        ui::property(ui, "Curve", "Whether each wave adds to the hp, or multiplies it.", |ui| {
            ui::segmented(ui, &mut recipe.curve, &curves)
        });
        for (label, bonus) in ["First bonus", "Last bonus"].into_iter().zip(&mut recipe.bonuses) {
            *bonus = number(ui, label, "Gold for clearing the wave.", *bonus, "gold", Bounds::WHOLE_AMOUNT);
        }
        let (help, run) = ("A lighter wave follows each run of this many. 0 for none.", recipe.breather_after as f64);
        recipe.breather_after = number(ui, "Breather after", help, run, "waves", Bounds::whole(0.0, 100.0)) as usize;
        recipe.seconds =
            number(ui, "Length", "How long each wave takes to appear.", recipe.seconds, "s", Bounds::real(1.0, 600.0));
        let enemies = &level.preset.enemies;
        let bosses = ["None"].into_iter().chain(enemies.iter().map(|enemy| enemy.label()));
        let shown = level.preset.enemy_index(&recipe.boss).map_or("None", |index| enemies[index].label());
        let help = "Joins the last wave, and every tenth.";
        if let Some(picked) = ui::property(ui, "Boss", help, |ui| ui::choice(ui, "Draft boss", shown, bosses)) {
            recipe.boss = picked.checked_sub(1).map(|index| enemies[index].id.clone()).unwrap_or_default();
        }
        let fates = [(false, "Replace"), (true, "Keep")];
        ui::property(ui, "Present waves", "Kept waves come before the drafted ones.", |ui| {
            ui::segmented(ui, &mut recipe.appends, &fates)
        });
    }

    fn cast(&mut self, ui: &mut Ui, level: &Level) {
        ui::section(ui, "Enemies");
        ScrollArea::vertical().max_height(84.0).show(ui, |ui| {
            ui.horizontal_wrapped(|ui| {
                for enemy in &level.preset.enemies {
                    let mut comes = self.recipe.enemies.contains(&enemy.id);
                    if ui.checkbox(&mut comes, enemy.label()).changed() {
                        self.recipe.enemies.retain(|id| *id != enemy.id);
                        self.recipe.enemies.extend(comes.then(|| enemy.id.clone()));
                    }
                }
            });
        });
    }
}
