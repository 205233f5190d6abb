//! Editing the targets that a level stores, with a lives curve drawn by hand.

use super::lineup::{Lineup, toggle, whole};
use super::{blocks, plot};
use crate::app::workspace::Workspace;
use crate::balance::report::{Chart, Mark, Series, Tone, Unit};
use crate::balance::{stats::Estimate, summary::Summary};
use crate::level::{Level, LivesTarget, Targets, WinRateTarget};
use crate::ui::theme::{self, ROW_HEIGHT};
use crate::ui::{self, NumberSpec, icons};
use egui::{PointerButton, RichText, Ui, vec2};

/// A drawn band reaches this share of the starting lives either way.
const DRAWN_TOLERANCE: f64 = 0.075;

/// `measured` is the last batch of the lineup's judge, whose lives curve is the one drawn.
pub fn edit(ui: &mut Ui, workspace: &mut Workspace, lineup: &Lineup, measured: Option<&Summary>) {
    let level = workspace.level();
    let mut targets = level.targets.clone();
    blocks::tiled(ui, &[true, false], |ui, &is_form| match is_form {
        true => ui::card(ui, |ui| form(ui, &mut targets, &level, lineup)),
        false => lives_curve(ui, &mut targets, &level, &lineup.judge().name, measured),
    });
    if targets != level.targets {
        workspace.edit("Change targets", |level| level.targets = targets);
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

fn form(ui: &mut Ui, targets: &mut Targets, level: &Level, lineup: &Lineup) {
    let (bot, waves, lives) = (&lineup.judge().name, level.judged_waves() as f64, level.economy.lives as f64);
    ui.label(theme::bold("Win rates"));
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
        targets.win_rates.push(WinRateTarget { bot, min: 0.5, max: 0.7 });
    }
    ui::section(ui, "Mean lives after a wave");
    egui::ScrollArea::vertical().max_height(120.0).show(ui, |ui| {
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
    if ui::button(ui, icons::PLUS, "Add a lives band").clicked() {
        targets.lives.push(LivesTarget {
            bot: bot.clone(),
            wave: (waves as u32).max(1),
            min: lives / 4.0,
            max: lives * 0.75,
        });
    }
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

fn lives_curve(ui: &mut Ui, targets: &mut Targets, level: &Level, bot: &str, measured: Option<&Summary>) {
    let (waves, lives) = (level.judged_waves().max(1) as f64, level.economy.lives as f64);
    let mark = |row: &LivesTarget| Mark {
        x: row.wave.into(),
        y: Estimate { value: (row.min + row.max) / 2.0, low: row.min, high: row.max },
    };
    let mut drawn: Vec<_> = targets.lives.iter().filter(|row| row.bot == bot).map(mark).collect();
    drawn.sort_by(|a, b| a.x.total_cmp(&b.x));
    let measured = measured.map(|summary| {
        let marks = summary.waves.iter().map(|wave| Mark { x: wave.wave as f64, y: wave.after.mean_lives() }).collect();
        Series { name: "last measured".into(), tone: Tone::Ghost, marks }
    });
    let series =
        measured.into_iter().chain([Series { name: format!("target for {bot}"), tone: Tone::Player(2), marks: drawn }]);
    let chart = Chart::lines("Lives curve", "After wave", "Mean lives", Unit::Number, series.collect());
    let shown = plot::show(ui, &chart, &[], blocks::PLOT_HEIGHT + 20.0, &[[1.0, 0.0], [waves, lives]]);
    ui::hint(ui, "Drag to draw the curve that you want. Drag with the right button to erase it.");
    let Some(pointer) = shown.response.interact_pointer_pos() else { return };
    let at = shown.transform.value_from_position(pointer);
    let wave = at.x.round().clamp(1.0, waves) as u32;
    let uses = |button| shown.response.dragged_by(button) || shown.response.clicked_by(button);
    if uses(PointerButton::Primary) || uses(PointerButton::Secondary) {
        targets.lives.retain(|row| row.bot != bot || row.wave != wave);
    }
    if uses(PointerButton::Primary) {
        let (middle, reach) = (at.y.clamp(0.0, lives), DRAWN_TOLERANCE * lives);
        let step = if lives < 10.0 { 10.0 } else { 2.0 };
        let [min, max] = [-reach, reach].map(|off| (((middle + off) * step).round() / step).clamp(0.0, lives));
        let place = targets.lives.partition_point(|row| row.wave < wave);
        targets.lives.insert(place, LivesTarget { bot: bot.to_owned(), wave, min, max });
    }
}
