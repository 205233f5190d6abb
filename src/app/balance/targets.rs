//! Editing the targets that a level stores, with a lives curve drawn by hand.

use super::blocks;
use super::lineup::{Lineup, toggle, whole};
use super::task::{Task, plays_alike};
use crate::app::{plot, workspace::Workspace};
use crate::balance::batch::Sample;
use crate::balance::report::{Chart, Mark, Series, Tone, Unit, words};
use crate::balance::{stats::Estimate, summary::Summary};
use crate::bots::Contestant;
use crate::level::{Level, LivesTarget, Persona, Targets, WinRateTarget};
use crate::ui::theme::{self, ROW_HEIGHT};
use crate::ui::{self, NumberSpec, icons};
use egui::{PointerButton, RichText, Ui, vec2};
use std::sync::Arc;

/// A drawn band reaches this share of the starting lives either way.
const DRAWN_TOLERANCE: f64 = 0.075;

/// Enough to show where the level stands, and quick.
const GLANCE_RUNS: u64 = 200;

#[derive(Default)]
pub struct TargetEditor {
    /// How the lineup's judge fares, whose lives curve is the one drawn.
    glance: Task<Summary>,
    asked: Option<(Arc<Level>, Persona)>,
    /// Where the pointer last was on the curve, while it draws.
    pen: Option<[f64; 2]>,
}

impl TargetEditor {
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, lineup: &Lineup) {
        let (level, judge) = (workspace.level(), lineup.judge());
        if !self.asked.as_ref().is_some_and(|(asked, by)| by == judge && plays_alike(asked, &level)) {
            let (player, sample) = (Contestant::Bot(judge.clone()), Sample::new(lineup.sample.seed, GLANCE_RUNS));
            self.glance.take();
            self.glance.start(workspace, move |level, progress, _| Summary::play(level, &player, sample, progress));
            self.asked = Some((Arc::clone(&level), judge.clone()));
        }
        self.glance.poll();
        let (mut targets, measured) = (level.targets.clone(), self.glance.finished().map(|done| &done.value));
        blocks::tiled(ui, &[true, false], |ui, &is_form| match is_form {
            true => ui::card(ui, |ui| form(ui, &mut targets, &level, lineup, measured)),
            false => {
                let shown = lives_curve(ui, &targets, &level, &judge.name, measured);
                self.pen = draw(&shown, self.pen, &mut targets, &level, &judge.name);
            }
        });
        if targets != level.targets {
            workspace.edit("Change targets", |level| level.targets = targets);
        }
    }
}

fn narrow<R>(ui: &mut Ui, width: f32, add: impl FnOnce(&mut Ui) -> R) -> R {
    ui.allocate_ui(vec2(width, ROW_HEIGHT), add).inner
}

/// Two ends that push each other along. `scale` turns a stored value into the one shown.
fn band(ui: &mut Ui, name: &str, [min, max]: [&mut f64; 2], scale: f64, spec: NumberSpec) {
    if let Some(value) = narrow(ui, 68.0, |ui| ui::number_field(ui, &format!("{name} min"), *min * scale, spec)) {
        (*min, *max) = (value / scale, max.max(value / scale));
    }
    ui.label(RichText::new("to").weak());
    if let Some(value) = narrow(ui, 68.0, |ui| ui::number_field(ui, &format!("{name} max"), *max * scale, spec)) {
        (*min, *max) = (min.min(value / scale), value / scale);
    }
}

/// One line for each row, with a choice of bot before `fields` and a way to remove it after.
fn rows<T>(
    ui: &mut Ui,
    kind: &str,
    rows: &mut Vec<T>,
    lineup: &Lineup,
    bot_of: fn(&mut T) -> &mut String,
    fields: impl Fn(&mut Ui, &str, &mut T),
) {
    let mut number = 0;
    rows.retain_mut(|row| {
        number += 1;
        let name = format!("{kind} {number}");
        let line = ui.horizontal(|ui| {
            let picked = narrow(ui, 96.0, |ui| ui::choice(ui, &format!("{name} bot"), bot_of(row), lineup.names()));
            if let Some(bot) = picked.and_then(|index| lineup.names().nth(index)) {
                bot.clone_into(bot_of(row));
            }
            fields(ui, &name, row);
            !ui::icon_button(ui, icons::TRASH, &format!("Remove {}", name.to_lowercase())).clicked()
        });
        line.inner
    });
}

fn form(ui: &mut Ui, targets: &mut Targets, level: &Level, lineup: &Lineup, measured: Option<&Summary>) {
    let (bot, waves, lives) = (&lineup.judge().name, level.judged_waves() as f64, level.economy.lives as f64);
    ui.spacing_mut().item_spacing.y = theme::SPACE_XS;
    ui.horizontal(|ui| {
        ui.label(theme::bold("Win rates"));
        if let Some(summary) = measured {
            let rate = words::interval(summary.win_estimate(), words::percent);
            ui.label(RichText::new(format!("{bot} now wins {rate}")).weak());
        }
    });
    rows(
        ui,
        "Win rate",
        &mut targets.win_rates,
        lineup,
        |row| &mut row.bot,
        |ui, name, row| {
            band(ui, name, [&mut row.min, &mut row.max], 100.0, NumberSpec { unit: "%", ..whole(0.0, 100.0) });
        },
    );
    if ui::button(ui, icons::PLUS, "Add a win rate").clicked() {
        let is_free = |name: &&str| targets.win_rates.iter().all(|row| row.bot != *name);
        let names = [bot.as_str()].into_iter().chain(lineup.playing().map(|persona| persona.name.as_str()));
        let bot = names.into_iter().find(is_free).unwrap_or(bot).to_owned();
        targets.win_rates.push(WinRateTarget { bot, min: 0.55, max: 0.65 });
    }
    ui::section(ui, "Mean lives after a wave");
    egui::ScrollArea::vertical().max_height(3.5 * (ROW_HEIGHT + theme::SPACE_XS)).show(ui, |ui| {
        rows(
            ui,
            "Lives",
            &mut targets.lives,
            lineup,
            |row| &mut row.bot,
            |ui, name, row| {
                let spec = NumberSpec { unit: "", ..whole(1.0, waves.max(1.0)) };
                ui.label(RichText::new("wave").weak());
                let wave = narrow(ui, 40.0, |ui| ui::number_field(ui, &format!("{name} wave"), row.wave.into(), spec));
                row.wave = wave.map_or(row.wave, |wave| wave as u32);
                band(ui, name, [&mut row.min, &mut row.max], 1.0, NumberSpec { whole: false, ..whole(0.0, lives) });
            },
        );
    });
    ui.horizontal(|ui| {
        if ui::button(ui, icons::PLUS, "Add a lives band").clicked() {
            let wave = (waves as u32).max(1);
            targets.lives.push(LivesTarget { bot: bot.clone(), wave, min: lives / 4.0, max: lives * 0.75 });
        }
        let count = targets.lives.len();
        if count > 1 && ui::button(ui, icons::TRASH, &format!("Remove all {count}")).clicked() {
            targets.lives.clear();
        }
    });
    ui::section(ui, "Towers that should be needed");
    ui.horizontal_wrapped(|ui| {
        for tower in level
            .preset
            .towers
            .iter()
            .filter(|tower| !level.is_banned(&tower.id) || level.targets.needed.contains(&tower.id))
        {
            if ui.checkbox(&mut targets.needed.contains(&tower.id), tower.label()).changed() {
                toggle(&mut targets.needed, tower.id.clone());
            }
        }
    });
    ui.add_space(theme::SPACE_S);
    let help = "For an endless level: the wave whose clearing counts as a win in every analysis. 0 for the last.";
    let spec = whole(0.0, level.wave_count() as f64);
    let wave = ui::property(ui, "Winning wave", help, |ui| {
        ui::number_field(ui, "Winning wave", targets.win_wave.into(), spec)
    });
    targets.win_wave = wave.map_or(targets.win_wave, |wave| wave as u32);
}

fn lives_curve(ui: &mut Ui, targets: &Targets, level: &Level, bot: &str, measured: Option<&Summary>) -> plot::Drawn {
    let (waves, lives) = (level.judged_waves().max(1) as f64, level.economy.lives as f64);
    let mark = |row: &LivesTarget| Mark {
        x: row.wave.into(),
        y: Estimate { value: (row.min + row.max) / 2.0, low: row.min, high: row.max },
    };
    let mut drawn: Vec<_> = targets.lives.iter().filter(|row| row.bot == bot).map(mark).collect();
    drawn.sort_by(|a, b| a.x.total_cmp(&b.x));
    let measured = measured.map(|summary| {
        let marks = summary.waves.iter().map(|wave| Mark { x: wave.wave as f64, y: wave.after.mean_lives() }).collect();
        Series { name: "now".into(), tone: Tone::Ghost, marks }
    });
    let series = measured.into_iter().chain([Series {
        name: format!("target for {bot}"),
        tone: Tone::of_player(bot, 0),
        marks: drawn,
    }]);
    let chart = Chart::lines("Lives curve", "After wave", "Mean lives", Unit::Number, series.collect());
    let shown = plot::show(ui, &chart, &[], plot::usual_height(ui), &[[1.0, 0.0], [waves, lives]]);
    ui::hint(ui, "Drag to draw the curve that you want. Drag with the right button to erase it.");
    shown
}

/// Draws or erases from `pen` to the pointer, so that a quick stroke skips no wave. Returns the next `pen`.
fn draw(
    shown: &plot::Drawn,
    pen: Option<[f64; 2]>,
    targets: &mut Targets,
    level: &Level,
    bot: &str,
) -> Option<[f64; 2]> {
    let (waves, lives) = (level.judged_waves().max(1) as f64, level.economy.lives as f64);
    let at = shown.transform.value_from_position(shown.response.interact_pointer_pos()?);
    let uses = |button| shown.response.dragged_by(button) || shown.response.clicked_by(button);
    let (to, draws) = ([at.x.round().clamp(1.0, waves), at.y.clamp(0.0, lives)], uses(PointerButton::Primary));
    if !draws && !uses(PointerButton::Secondary) {
        return pen.or(Some(to)).filter(|_| shown.response.is_pointer_button_down_on());
    }
    let from = pen.unwrap_or(to);
    let covered = from[0].min(to[0]) as u32..=from[0].max(to[0]) as u32;
    targets.lives.retain(|row| row.bot != bot || !covered.contains(&row.wave));
    for wave in covered.filter(|_| draws) {
        let along = if from[0] == to[0] { 1.0 } else { (f64::from(wave) - from[0]) / (to[0] - from[0]) };
        let (middle, reach) = (from[1] + along * (to[1] - from[1]), DRAWN_TOLERANCE * lives);
        let step = if lives < 10.0 { 10.0 } else { 2.0 };
        let [min, max] = [-reach, reach].map(|off| (((middle + off) * step).round() / step).clamp(0.0, lives));
        let place = targets.lives.partition_point(|row| row.wave < wave);
        targets.lives.insert(place, LivesTarget { bot: bot.to_owned(), wave, min, max });
    }
    shown.response.is_pointer_button_down_on().then_some(to)
}
