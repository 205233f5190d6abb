//! Editing the targets that a level stores, as rows of numbers.

use super::blocks;
use super::curve_pad::CurvePad;
use super::lineup::{Lineup, toggle, whole};
use super::live::Snapshot;
use crate::app::workspace::Workspace;
use crate::balance::report::{terms, words};
use crate::balance::{insight::HEADROOM_CEILING, stats::Estimate, summary::Summary, verify::stars};
use crate::level::{HeadroomTarget, Level, LivesTarget, StarsTarget, Targets, WinRateTarget};
use crate::ui::theme::{self, ROW_HEIGHT};
use crate::ui::{self, NumberSpec, icons};
use egui::{RichText, Ui, vec2};

const STANDING_WIDTH: f32 = 62.0;
/// What the longest kind of row needs.
const ROW_WIDTH: f32 = 470.0;

#[derive(Default)]
pub struct TargetEditor {
    pub curve: CurvePad,
}

impl TargetEditor {
    /// `is_judged` when the page shows the figures of a test or a tuning, which the live games' should not contradict.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        lineup: &Lineup,
        now: Option<&Snapshot>,
        is_judged: bool,
    ) {
        let (level, judge) = (workspace.level(), &lineup.judge().name);
        let (mut targets, beside_rows) = (level.targets.clone(), now.filter(|_| !is_judged));
        blocks::tiled(ui, &[true, false], |ui, &is_first| match is_first {
            true => ui::card(ui, |ui| form(ui, &mut targets, &level, lineup, beside_rows)),
            false => self.curve.show(ui, &mut targets, &level, judge, now),
        });
        ui::card(ui, |ui| {
            lives_rows(ui, &mut targets, &level, lineup, beside_rows);
            headroom_rows(ui, &mut targets, &level, lineup);
        });
        if targets != level.targets {
            workspace.edit("Change targets", |level| level.targets = targets);
        }
    }
}

fn summary_of<'a>(now: Option<&'a Snapshot>, bot: &str) -> Option<&'a Summary> {
    now?.of_player(bot).map(|figures| figures.summary())
}

/// Where the level stands, beside the range that it should be in.
fn standing(ui: &mut Ui, measured: Option<Estimate>, [min, max]: [f64; 2], write: fn(f64) -> String) {
    narrow(ui, STANDING_WIDTH, |ui| {
        ui.set_min_width(STANDING_WIDTH);
        let Some(measured) = measured else { return };
        let tone = if (min..=max).contains(&measured.value) { ui::Tone::Good } else { ui::Tone::Warning };
        ui.label(RichText::new(format!("now {}", write(measured.value))).size(12.0).color(ui::tokens(ui).tone(tone)))
            .on_hover_text(format!("{}, with its 95% interval", words::interval(measured, write)));
    });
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

/// One line for each row, with a choice of bot before `fields` and a way to remove it after. The lines fill as many
/// columns as fit.
fn rows<T>(
    ui: &mut Ui,
    kind: &str,
    rows: &mut Vec<T>,
    lineup: &Lineup,
    bot_of: fn(&mut T) -> &mut String,
    fields: impl Fn(&mut Ui, &str, &mut T),
) {
    let across = ((ui.available_width() / ROW_WIDTH) as usize).max(1);
    let (down, mut removed) = (rows.len().div_ceil(across), None);
    ui.columns(across, |columns| {
        for (index, row) in rows.iter_mut().enumerate() {
            let name = format!("{kind} {}", index + 1);
            columns[index / down].horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 6.0;
                let picked = narrow(ui, 92.0, |ui| ui::choice(ui, &format!("{name} bot"), bot_of(row), lineup.names()));
                if let Some(bot) = picked.and_then(|index| lineup.names().nth(index)) {
                    bot.clone_into(bot_of(row));
                }
                fields(ui, &name, row);
                if ui::icon_button(ui, icons::TRASH, &format!("Remove {}", name.to_lowercase())).clicked() {
                    removed = Some(index);
                }
            });
        }
    });
    removed.into_iter().for_each(|index| _ = rows.remove(index));
}

fn lives_rows(ui: &mut Ui, targets: &mut Targets, level: &Level, lineup: &Lineup, now: Option<&Snapshot>) {
    let (waves, lives) = (level.judged_waves() as f64, level.economy.lives as f64);
    ui.spacing_mut().item_spacing.y = theme::SPACE_XS;
    ui.horizontal(|ui| {
        ui.label(theme::bold("Mean lives after a wave"));
        if ui::button(ui, icons::PLUS, "Add a lives target").clicked() {
            let (bot, wave) = (lineup.judge().name.clone(), (waves as u32).max(1));
            targets.lives.push(LivesTarget { bot, wave, min: lives / 4.0, max: lives * 0.75 });
        }
        let count = targets.lives.len();
        if count > 1 && ui::button(ui, icons::TRASH, &format!("Remove all {count}")).clicked() {
            targets.lives.clear();
        }
    });
    let fields = |ui: &mut Ui, name: &str, row: &mut LivesTarget| {
        wave_field(ui, name, &mut row.wave, level);
        band(ui, name, [&mut row.min, &mut row.max], 1.0, NumberSpec { whole: false, ..whole(0.0, lives) });
        let wave = summary_of(now, &row.bot).and_then(|it| it.waves.get((row.wave as usize).checked_sub(1)?));
        standing(ui, wave.map(|wave| wave.after.mean_lives()), [row.min, row.max], words::number);
    };
    rows(ui, "Lives", &mut targets.lives, lineup, |row| &mut row.bot, fields);
}

fn headroom_rows(ui: &mut Ui, targets: &mut Targets, level: &Level, lineup: &Lineup) {
    let waves = level.judged_waves().max(1);
    ui.horizontal(|ui| {
        ui.label(theme::bold("Headroom before a leak")).on_hover_text(terms::HEADROOM);
        if ui::button(ui, icons::PLUS, "Add a headroom target").clicked() {
            let (bot, wave) = (lineup.judge().name.clone(), waves as u32);
            targets.headroom.push(HeadroomTarget { bot, wave, min: 0.9, max: 1.3 });
        }
        let count = targets.headroom.len();
        if count > 1 && ui::button(ui, icons::TRASH, &format!("Remove these {count}")).clicked() {
            targets.headroom.clear();
        }
    });
    let fields = |ui: &mut Ui, name: &str, row: &mut HeadroomTarget| {
        wave_field(ui, name, &mut row.wave, level);
        let spec = NumberSpec { unit: "×", whole: false, ..whole(0.0, HEADROOM_CEILING) };
        band(ui, name, [&mut row.min, &mut row.max], 1.0, spec);
    };
    rows(ui, "Headroom", &mut targets.headroom, lineup, |row| &mut row.bot, fields);
}

fn wave_field(ui: &mut Ui, name: &str, wave: &mut u32, level: &Level) {
    ui.label(RichText::new("wave").weak());
    let spec = whole(1.0, level.judged_waves().max(1) as f64);
    let typed = narrow(ui, 40.0, |ui| ui::number_field(ui, &format!("{name} wave"), (*wave).into(), spec));
    *wave = typed.map_or(*wave, |typed| typed as u32);
}

fn stars_rows(ui: &mut Ui, targets: &mut Targets, level: &Level, lineup: &Lineup, now: Option<&Snapshot>) {
    ui::section(ui, "Stars: games won with at least so many lives");
    let fields = |ui: &mut Ui, name: &str, row: &mut StarsTarget| {
        let spec = whole(1.0, level.economy.lives as f64);
        let lives = narrow(ui, 40.0, |ui| ui::number_field(ui, &format!("{name} lives"), row.lives as f64, spec));
        row.lives = lives.map_or(row.lives, |lives| lives as u64);
        ui.label(RichText::new("lives").weak());
        band(ui, name, [&mut row.min, &mut row.max], 100.0, NumberSpec { unit: "%", ..whole(0.0, 100.0) });
        standing(ui, summary_of(now, &row.bot).map(|it| stars(it, row.lives)), [row.min, row.max], words::percent);
    };
    rows(ui, "Stars", &mut targets.stars, lineup, |row| &mut row.bot, fields);
    if ui::button(ui, icons::PLUS, "Add a stars target").clicked() {
        // Three stars usually ask for nine tenths of the lives.
        let (bot, lives) = (lineup.judge().name.clone(), level.economy.lives - level.economy.lives / 10);
        targets.stars.push(StarsTarget { bot, lives, min: 0.1, max: 0.3 });
    }
}

fn form(ui: &mut Ui, targets: &mut Targets, level: &Level, lineup: &Lineup, now: Option<&Snapshot>) {
    let bot = &lineup.judge().name;
    ui.spacing_mut().item_spacing.y = theme::SPACE_XS;
    ui.label(theme::bold("Win rates"));
    let fields = |ui: &mut Ui, name: &str, row: &mut WinRateTarget| {
        band(ui, name, [&mut row.min, &mut row.max], 100.0, NumberSpec { unit: "%", ..whole(0.0, 100.0) });
        standing(ui, summary_of(now, &row.bot).map(Summary::win_estimate), [row.min, row.max], words::percent);
    };
    rows(ui, "Win rate", &mut targets.win_rates, lineup, |row| &mut row.bot, fields);
    if ui::button(ui, icons::PLUS, "Add a win rate").clicked() {
        let is_free = |name: &&str| targets.win_rates.iter().all(|row| row.bot != *name);
        let names = [bot.as_str()].into_iter().chain(lineup.playing().map(|persona| persona.name.as_str()));
        let bot = names.into_iter().find(is_free).unwrap_or(bot).to_owned();
        targets.win_rates.push(WinRateTarget { bot, min: 0.55, max: 0.65 });
    }
    stars_rows(ui, targets, level, lineup, now);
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
