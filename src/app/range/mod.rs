//! The test range: a tower or ally against an enemy, shown and measured beside the tables.

mod gauge;
#[cfg(test)]
mod tests;

pub use gauge::{Gauge, Wanted};

use super::canvas::{Ground, Projection, Surface};
use super::job::{Job, Worker};
use super::playtest::trial::{Approach, Reading, Trial};
use super::{form, playtest::scene::Scene, workspace::Workspace};
use crate::editor::table::Subject;
use crate::editor::{ids, naming};
use crate::level::{Level, Place, Scale, TICK_RATE};
use crate::sim::{Event, Game, Idle};
use crate::ui::{self, Tone, icons, numbers, theme, words};
use egui::{Align, Frame, Layout, Margin, Panel, Role, Sense, Ui, WidgetInfo, vec2};

/// The picture stops after this long, so that an idle window draws nothing.
const LONGEST_SHOW: f64 = 30.0;
const FIGURES_HEIGHT: f32 = 62.0;
const APPROACHES: [(Approach, &str); 3] =
    [(Approach::Still, "Still"), (Approach::Alone, "Alone"), (Approach::Crowd, "Crowd")];

struct Run {
    revision: u64,
    trial: Trial,
    game: Result<Game, String>,
    scene: Scene,
    /// How much of the game's time should have passed.
    seconds: f64,
    measuring: Job<Option<Reading>>,
}

pub struct Range {
    is_open: bool,
    defender: Place,
    enemy: usize,
    approach: Approach,
    /// The row that was selected in the tables, as last seen.
    followed: Option<Place>,
    run: Option<Run>,
    reading: Option<Reading>,
    worker: Worker,
    ground: Ground,
}

impl Default for Range {
    fn default() -> Self {
        let (followed, run, reading, worker, ground) = Default::default();
        Self {
            is_open: true,
            defender: Place::Tower(0),
            enemy: 0,
            approach: Approach::Alone,
            followed,
            run,
            reading,
            worker,
            ground,
        }
    }
}

impl Range {
    /// Brings a newly selected row on. For a skill or an effect, that is someone who uses it.
    pub fn follow(&mut self, level: &Level, selected: Place) {
        if self.followed.replace(selected) == Some(selected) {
            return;
        }
        let mut place = selected;
        for _ in ["an effect's user", "a skill's user"] {
            if matches!(place, Place::Effect(_) | Place::Skill(_)) {
                place = ids::users(level, place).first().copied().unwrap_or(place);
            }
        }
        match place {
            Place::Tower(_) | Place::Upgrade { .. } | Place::Ally(_) | Place::AllyUpgrade { .. } => {
                self.defender = place
            }
            Place::Enemy(enemy) => self.enemy = enemy,
            _ => {}
        }
    }

    /// The button that shows and hides it.
    pub fn toggle(&mut self, ui: &mut Ui) {
        self.is_open ^= ui::icon_toggle(ui, icons::SWORDS, "Test range", self.is_open).clicked();
    }

    /// Takes the right side of the space that is left. `scale` is put on the enemies.
    pub fn beside(&mut self, ui: &mut Ui, workspace: &mut Workspace, scale: Scale) {
        if !self.is_open {
            return self.run = None;
        }
        let width = (ui.available_width() * 0.31).clamp(290.0, 560.0).round();
        let panel = Panel::right("test range").exact_size(width).resizable(false).frame(Frame::NONE);
        panel.show(ui, |ui| self.show(ui, workspace, scale));
    }

    /// Fills the space that is left.
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, scale: Scale) {
        let level = workspace.level();
        let defenders = [Subject::Towers.rows(&level), Subject::Allies.rows(&level)].concat();
        form::toolbar(ui, |ui| {
            ui.label(theme::bold("Test range"));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                self.run.take_if(|_| ui::icon_button(ui, icons::ROTATE_CCW, "Run the test again").clicked());
                ui::segmented(ui, &mut self.approach, &APPROACHES);
            });
        });
        let margin = Margin { left: theme::SPACE_M as i8, right: theme::SPACE_M as i8, ..Margin::ZERO };
        Frame::new().inner_margin(margin).show(ui, |ui| {
            let (Some(&first), Some(last)) = (defenders.first(), level.preset.enemies.len().checked_sub(1)) else {
                return ui::hint(ui, "It needs a tower or an ally, and an enemy.");
            };
            self.defender = if self.defender.record(&level).is_some() { self.defender } else { first };
            self.enemy = self.enemy.min(last);
            ui.horizontal(|ui| self.opponents(ui, &level, &defenders));
            self.keep_up(
                ui,
                workspace,
                Trial { enemy: Some(self.enemy), approach: self.approach, scale, ..Trial::on_dummy(self.defender) },
            );
            self.picture(ui, workspace);
            self.figures(ui);
        });
    }

    fn opponents(&mut self, ui: &mut Ui, level: &Level, defenders: &[Place]) {
        let label = |place| ids::label_of(level, place).unwrap_or_default();
        ui.spacing_mut().item_spacing.x = theme::SPACE_XS;
        let size = vec2(((ui.available_width() - 52.0) / 2.0).clamp(20.0, 136.0), theme::ROW_HEIGHT);
        ui.allocate_ui(size, |ui| {
            let picked =
                ui::choice(ui, "Tower or ally to test", label(self.defender), defenders.iter().map(|&it| label(it)));
            self.defender = picked.map_or(self.defender, |index| defenders[index]);
        });
        ui.weak("against");
        ui.allocate_ui(size, |ui| {
            let enemies = level.preset.enemies.iter().map(|enemy| enemy.label());
            self.enemy =
                ui::choice(ui, "Enemy on the range", label(Place::Enemy(self.enemy)), enemies).unwrap_or(self.enemy);
        });
    }

    /// Starts anew after any change, and lets a frame's time pass.
    fn keep_up(&mut self, ui: &Ui, workspace: &mut Workspace, trial: Trial) {
        let (level, revision, art) = (workspace.level(), workspace.revision(), workspace.art());
        self.run.take_if(|run| (run.revision, run.trial) != (revision, trial));
        let run = self.run.get_or_insert_with(|| {
            let game = match trial.rules(&level) {
                Some(Ok(rules)) => Ok(trial.game(&rules, 1)),
                Some(Err(problem)) => Err(naming::describe(&level, &problem)),
                None => Err("there is nothing to test".into()),
            };
            let measuring = self.worker.spawn(ui, move |_| trial.measure(&level));
            Run { revision, trial, game, scene: Scene::default(), seconds: 0.0, measuring }
        });
        if let Some(reading) = run.measuring.latest() {
            self.reading = reading;
        }
        let Ok(game) = &mut run.game else { return };
        let (step, is_over) =
            (ui.input(|input| input.stable_dt).min(0.1), game.outcome().is_some() || run.seconds > LONGEST_SHOW);
        run.scene.age(step, step);
        if !is_over {
            run.seconds += f64::from(step);
            game.play_to(&mut Idle, (run.seconds * f64::from(TICK_RATE)) as u64);
            let rules = std::sync::Arc::clone(game.rules());
            // A wave's banner would cover the whole picture.
            let is_of_fight = |event: &Event| !matches!(event, Event::WaveStarted { .. } | Event::WaveCleared { .. });
            let events = game.drain_events().map(|(_, event)| event).filter(is_of_fight);
            events.for_each(|event| run.scene.witness(event, &rules, &art));
        }
        if !is_over || run.scene.is_astir(true) {
            ui.request_repaint();
        }
    }

    fn picture(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let Some(run) = &mut self.run else { return };
        let game = match &run.game {
            Ok(game) => game,
            Err(cause) => return ui::banner(ui, Tone::Warning, &words::sentence(cause)),
        };
        let (tiles, art) = (&game.rules().level().tiles, workspace.art());
        let tallest = ui.available_width() * tiles.height() as f32 / tiles.width() as f32;
        let size = vec2(ui.available_width(), (ui.available_height() - FIGURES_HEIGHT).min(tallest).max(24.0));
        let (rect, response) = ui.allocate_exact_size(size, Sense::hover());
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Test range picture"));
        let projection = Projection { corner: rect.min.round(), ..Projection::fitted(rect, tiles) };
        let surface =
            Surface { response, painter: ui.painter_at(projection.map_rect(tiles)), projection, panning: false };
        self.ground.paint(&surface.painter, projection, tiles, &art);
        game.towers().for_each(|tower| surface.area(tower.area, egui::Color32::from_white_alpha(110)));
        run.scene.paint(&surface, game, &art);
    }

    fn figures(&self, ui: &mut Ui) {
        let Some(reading) = self.reading else { return };
        let figure = |value: f64| numbers::brief((value * 10.0).round() / 10.0);
        let last = match reading.cleared == 1.0 {
            true if reading.seconds == 0.0 => ("Time to kill", "one hit".into()),
            true => ("Time to kill", format!("{} s", figure(reading.seconds))),
            false if reading.leaks > 0.0 => ("Get through", figure(reading.leaks)),
            false => ("Time to kill", "never".into()),
        };
        let dps = ("Real DPS", reading.dps().map_or("–".into(), figure));
        let mut figures = vec![dps, ("Damage", figure(reading.damage)), ("Kills", figure(reading.kills)), last];
        figures.extend((reading.losses > 0.0).then(|| ("Fallen", figure(reading.losses))));
        let row = ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing = vec2(theme::SPACE_L, 0.0);
            for (title, value) in figures {
                ui.vertical(|ui| {
                    ui.add(egui::Label::new(egui::RichText::new(title).size(theme::SMALL_SIZE).weak()).extend());
                    let shown = ui.add(egui::Label::new(theme::bold(&value).size(16.0)).extend());
                    shown.widget_info(|| {
                        WidgetInfo::labeled(Role::Status, true, format!("{title} on the range: {value}"))
                    });
                });
            }
        });
        row.response.on_hover_text(
            "Against this enemy, from the first strike. Armor and overkill count here, and not in the table's DPS.",
        );
    }
}
