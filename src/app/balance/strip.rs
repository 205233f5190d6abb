//! The live strip under the editing views.

use super::lineup::Lineup;
use super::live::Live;
use super::task::explain_refusal;
use crate::app::plot::{player_color, swatch};
use crate::app::workspace::Workspace;
use crate::balance::batch::pair;
use crate::balance::live::Figures;
use crate::balance::report::words::{self, interval, percent, points};
use crate::balance::report::{curves::Observed, targets};
use crate::balance::summary::{Spread, Summary};
use crate::balance::verify::{Reading, Subject, bands};
use crate::level::{Level, Persona, USUAL_BOT};
use crate::ui::theme::{self, SMALL_SIZE, SPACE_L, SPACE_M, SPACE_S};
use crate::ui::{self, Tone, icons, tokens};
use egui::{Align, Align2, Color32, Frame, Label, Layout, Margin, Mesh, Panel, Rect, RichText, Sense, Ui, pos2, vec2};

const HEIGHT: f32 = 64.0;
const TILE_WIDTH: f32 = 184.0;
/// Win rates further apart than this are not called the same, even where too few games back the difference.
const SLIGHT: f64 = 0.05;

/// One player's place in the strip.
struct Tile<'a> {
    name: &'a str,
    color: Color32,
    /// Of the level as it is, or failing that of an earlier version.
    shown: Option<&'a Figures>,
    is_current: bool,
    /// What it is doing while it has no figures.
    doing: &'static str,
    ghost: Option<&'a Figures>,
}

pub fn show(ui: &mut Ui, live: &mut Live, lineup: &Lineup, workspace: &mut Workspace) {
    let frame = Frame::new().fill(tokens(ui).panel).inner_margin(Margin::symmetric(SPACE_M as i8, SPACE_S as i8));
    Panel::bottom("live balance").exact_size(HEIGHT).resizable(false).frame(frame).show(ui, |ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if ui::icon_button(ui, icons::X, "Switch off live balance").clicked() {
                workspace.settings.live_balance = false;
                workspace.note("Live balance is off. The View menu switches it on again.");
            }
            pin_button(ui, live, workspace);
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| contents(ui, live, lineup, workspace));
        });
    });
}

pub fn pin_button(ui: &mut Ui, live: &mut Live, workspace: &Workspace) {
    let is_pinned = live.pinned().is_some();
    let name = if is_pinned { "Unpin the pinned version" } else { "Pin this version, to compare edits with" };
    if ui::icon_toggle(ui, icons::PIN, name, is_pinned).clicked() {
        live.toggle_pin(workspace.level());
    }
}

fn column(ui: &mut Ui, width: f32, add: impl FnOnce(&mut Ui)) -> egui::Response {
    let placed = ui.allocate_ui_with_layout(vec2(width, HEIGHT - 2.0 * SPACE_S), Layout::top_down(Align::Min), |ui| {
        ui.set_min_width(width);
        ui.spacing_mut().item_spacing = vec2(6.0, 2.0);
        ui.spacing_mut().interact_size.y = 16.0;
        add(ui);
    });
    placed.response
}

fn contents(ui: &mut Ui, live: &Live, lineup: &Lineup, workspace: &Workspace) {
    let level = &workspace.level();
    let tiles: Vec<_> = lineup
        .playing()
        .enumerate()
        .map(|(index, persona)| {
            let (name, color) = (persona.name.as_str(), player_color(ui, &persona.name, index));
            let current = live.now.as_ref().and_then(|now| now.of_player(name));
            let shown = current.or_else(|| live.latest(name));
            Tile {
                name,
                color,
                shown,
                is_current: current.is_some(),
                doing: preparation(persona),
                ghost: live.ghost().and_then(|ghost| ghost.of_player(name)),
            }
        })
        .collect();
    let runs: u64 =
        tiles.iter().filter(|tile| tile.is_current).filter_map(|tile| tile.shown).map(|it| it.batch.runs()).sum();
    column(ui, 112.0, |ui| {
        if live.refusal.is_some() {
            ui.add_space(SPACE_L);
        }
        ui.label(theme::bold("Live balance"));
        let state = format!("{}{}", words::games(runs), if live.is_playing() { "…" } else { "" });
        if live.refusal.is_some() {
            return;
        }
        ui.label(RichText::new(state).size(SMALL_SIZE).weak());
        if live.ghost().is_some() {
            let ghost = if live.pinned().is_some() { "Grey is pinned" } else { "Grey is before" };
            ui.label(RichText::new(ghost).size(SMALL_SIZE).color(tokens(ui).text_faint));
        }
    });
    ui.add_space(SPACE_M);
    if let Some(reason) = live.refusal.as_deref().or(lineup.obstacle()) {
        ui.label(RichText::new(Tone::Warning.icon()).color(tokens(ui).warning));
        let causes = explain_refusal(reason, workspace).join(" ");
        ui.add(Label::new(format!("Cannot be played yet. {causes}")).truncate());
        return;
    }
    for tile in &tiles {
        if ui.available_width() >= TILE_WIDTH {
            column(ui, TILE_WIDTH, |ui| show_tile(ui, tile, level));
        }
    }
    if ui.available_width() >= TILE_WIDTH {
        lives_by_wave(ui, &tiles, level);
    }
}

/// What a bot is busy with before it has any figures.
pub fn preparation(persona: &Persona) -> &'static str {
    match (persona.study, persona.practice) {
        (0, 0) => "Playing…",
        (0, _) => "Practising…",
        _ => "Studying…",
    }
}

/// Which way the first of these targets that is missed is off, so that a miss in lives is not read as one in wins.
pub fn miss<'a>(readings: impl IntoIterator<Item = &'a Reading>) -> Option<&'static str> {
    let missed = readings.into_iter().find(|reading| !reading.met)?;
    let [low, high] = match missed.subject {
        Subject::WinRate => ["too few wins", "too many wins"],
        Subject::Lives { .. } => ["too few lives", "too many lives"],
        Subject::Stars { .. } => ["too few stars", "too many stars"],
        _ => ["off target"; 2],
    };
    Some(if missed.measured.value < missed.min { low } else { high })
}

/// Says whether a player meets the targets that the level gives it, if it has any.
pub fn target_note(ui: &mut Ui, level: &Level, summary: &Summary) {
    let mut readings = bands(level, summary);
    readings.sort_by_key(|reading| reading.met);
    let (text, color) = match miss(&readings) {
        _ if readings.is_empty() => return,
        None => ("on target", tokens(ui).good),
        Some(miss) => (miss, tokens(ui).warning),
    };
    ui.label(RichText::new(text).size(SMALL_SIZE).color(color)).on_hover_ui(|ui| {
        readings.iter().take(20).for_each(|reading| _ = ui.label(targets::describe(reading)));
    });
}

pub fn stall_chip(ui: &mut Ui, stalled: u64) {
    ui::chip(ui, &format!("{} stalled", words::count(stalled)), Tone::Warning).on_hover_text(
        "These games never end, and count as not won. Often soldiers hold an enemy that cannot hurt them and that they \
         cannot kill. Give it an attack, or watch the worst game in the Balance view.",
    );
}

fn show_tile(ui: &mut Ui, tile: &Tile, level: &Level) {
    let tokens = tokens(ui);
    ui.horizontal(|ui| {
        // As tall with a chip as without, so that the figures below stay in line.
        ui.set_min_height(theme::CHIP_HEIGHT);
        swatch(ui, tile.color);
        ui.add(
            Label::new(RichText::new(format!("{} wins", words::shortened(tile.name, 9))).size(12.0).weak()).truncate(),
        );
        if let Some(figures) = tile.shown.filter(|_| tile.is_current) {
            match figures.summary().stalled {
                0 => target_note(ui, level, figures.summary()),
                stalled => stall_chip(ui, stalled),
            }
        }
    });
    let Some(Figures { observed: Observed { summary, .. }, batch, .. }) = tile.shown else {
        ui.label(RichText::new(tile.doing).color(tokens.text_faint));
        return;
    };
    ui.horizontal(|ui| {
        let ink = if tile.is_current { tokens.text_strong } else { tokens.text_faint };
        let rate = ui.label(theme::bold(percent(summary.win_rate)).size(18.0).color(ink));
        let found = format!("Wins {} of {}.", interval(summary.win_estimate(), percent), words::games(summary.runs));
        rate.on_hover_text(if tile.is_current { found } else { format!("Out of date. {found}") });
        let Some(ghost) = tile.ghost.filter(|_| tile.is_current) else { return };
        let wins = pair(ghost.batch.kept(), batch.kept());
        // The figures are looked at again and again as they sharpen, so the usual test would cry wolf.
        let (change, is_real) = (wins.change(), wins.p_value() < 0.01);
        // One version may have had more games, and the arrow should agree with the two rates on show.
        let moved = summary.win_rate - ghost.summary().win_rate;
        let size = words::number((100.0 * moved.abs()).round().max(1.0));
        let chip = match is_real {
            true if moved > 0.0 => ui::chip(ui, &format!("{} {size}", icons::ARROW_UP), Tone::Accent),
            true => ui::chip(ui, &format!("{} {size}", icons::ARROW_DOWN), Tone::Warning),
            false if moved.abs() < SLIGHT => ui::chip(ui, "no change", Tone::Neutral),
            false => ui::chip(ui, "unsure", Tone::Neutral),
        };
        let was = percent(ghost.summary().win_rate);
        chip.on_hover_text(format!(
            "Was {was}. On the same {} seeds: {} points.",
            wins.pairs,
            interval(change, points)
        ));
    });
    let (track, _) = ui.allocate_exact_size(vec2(TILE_WIDTH - SPACE_L, 4.0), Sense::hover());
    ui.painter().rect_filled(track, 2, tokens.control);
    let own = if tile.is_current { tile.color } else { tile.color.gamma_multiply(0.4) };
    for (summary, color) in tile.ghost.map(|it| (it.summary(), tokens.text_faint)).into_iter().chain([(summary, own)]) {
        let [low, high] = summary.win_rate_ci.map(|share| track.left() + share as f32 * (track.width() - 3.0));
        ui.painter().rect_filled(Rect::from_x_y_ranges(low..=high + 3.0, track.y_range()), 2, color);
    }
}

fn lives_by_wave(ui: &mut Ui, tiles: &[Tile], level: &Level) {
    let tokens = tokens(ui);
    let (whole, response) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT - 2.0 * SPACE_S), Sense::hover());
    let area = Rect::from_min_max(whole.min + vec2(56.0, 3.0), whole.max - vec2(SPACE_S, 3.0));
    let summaries = || tiles.iter().flat_map(|tile| [tile.shown, tile.ghost]).flatten().map(Figures::summary);
    let waves = summaries().map(|summary| summary.drawn_waves()).max().unwrap_or(0).max(1);
    let most = summaries()
        .filter_map(|it| it.waves.first())
        .fold(level.economy.lives as f64, |most, wave| most.max(wave.after.lives.max));
    let at = |wave: usize, lives: f64| {
        pos2(
            area.left() + area.width() * wave as f32 / waves as f32,
            area.bottom() - area.height() * (lives / most) as f32,
        )
    };
    let painter = ui.painter_at(whole);
    painter.text(whole.left_center(), Align2::LEFT_CENTER, "Lives\nby wave", theme::font(SMALL_SIZE), tokens.text_weak);
    painter.rect_filled(area.expand(3.0), 4, tokens.canvas);
    let curve = |summary: &Summary, of: fn(Spread) -> f64| -> Vec<_> {
        let after = summary.waves.iter().take(waves).step_by(waves.div_ceil(200));
        [at(0, most)].into_iter().chain(after.map(|wave| at(wave.wave, of(wave.lives_left)))).collect()
    };
    for ghost in tiles.iter().filter_map(|tile| tile.ghost) {
        painter.line(curve(ghost.summary(), |lives| lives.p50), (1.0, tokens.text_faint));
    }
    // Bands on top of each other cannot be read.
    let banded = tiles.iter().find(|tile| tile.name == USUAL_BOT).or(tiles.first()).map(|tile| tile.name);
    for (tile, summary) in tiles.iter().filter_map(|tile| Some((tile, tile.shown?.summary()))) {
        let color = if tile.is_current { tile.color } else { tile.color.gamma_multiply(0.4) };
        let mut band = Mesh::default();
        for (low, high) in curve(summary, |lives| lives.p10).into_iter().zip(curve(summary, |lives| lives.p90)) {
            [low, high].into_iter().for_each(|corner| band.colored_vertex(corner, color.gamma_multiply(0.13)));
        }
        (2..band.vertices.len() as u32).for_each(|last| band.add_triangle(last - 2, last - 1, last));
        painter.extend((banded == Some(tile.name)).then(|| band.into()));
        painter.line(curve(summary, |lives| lives.p50), (1.5, color));
    }
    let Some(pointer) = response.hover_pos() else { return };
    let wave = (((pointer.x - area.left()) / area.width() * waves as f32).round() as usize).clamp(1, waves);
    painter.vline(at(wave, 0.0).x, area.y_range(), (1.0, tokens.text_weak));
    let line = |tile: &Tile| {
        Some(format!("\n{}  {}", tile.name, words::band(tile.shown?.summary().waves.get(wave - 1)?.lives_left)))
    };
    response.on_hover_text_at_pointer(format!(
        "Lives after wave {wave}{}",
        tiles.iter().filter_map(line).collect::<String>()
    ));
}
