//! The campaign's levels in order, each with its figures and the buttons that move it.

use super::survey::{Entry, Reading, Survey};
use crate::app::{balance::miss, plot};
use crate::balance::report::{targets, words::factor, words::percent};
use crate::level::Persona;
use crate::ui::words::file_name;
use crate::ui::{self, Explained, Tone, icons, theme, tokens};
use egui::{Align, Frame, Label, Layout, Margin, RichText, Ui, vec2};
use std::path::Path;

const FIGURES_WIDTH: f32 = 184.0;

/// Each names a row by its index.
#[derive(Clone, Copy)]
pub enum Click {
    /// With the next row.
    Swap(usize),
    Remove(usize),
    Edit(usize),
    Play(usize),
}

pub fn show(ui: &mut Ui, entries: &[Entry], bots: &[&Persona], survey: &Survey) -> Option<Click> {
    let mut click = None;
    for (index, entry) in entries.iter().enumerate() {
        let frame =
            Frame::new().fill(tokens(ui).panel).corner_radius(theme::RADIUS).inner_margin(Margin::symmetric(12, 3));
        frame.show(ui, |ui| {
            ui.allocate_ui_with_layout(vec2(ui.available_width(), 34.0), Layout::right_to_left(Align::Center), |ui| {
                click = click.or(buttons(ui, index, entries.len(), &entry.name()));
                bots.iter().enumerate().rev().for_each(|(place, bot)| figures(ui, entry, bot, place, survey));
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| title(ui, entry, index, bots, survey));
            });
        });
    }
    click
}

/// From the right.
fn buttons(ui: &mut Ui, index: usize, count: usize, name: &str) -> Option<Click> {
    let buttons = [
        (icons::TRASH, format!("Take {name} out"), Click::Remove(index), None),
        (
            icons::ARROW_DOWN,
            format!("Move {name} later"),
            Click::Swap(index),
            (index + 1 == count).then_some("It is last."),
        ),
        (
            icons::ARROW_UP,
            format!("Move {name} earlier"),
            Click::Swap(index.max(1) - 1),
            (index == 0).then_some("It is first."),
        ),
        (icons::PENCIL, format!("Edit {name}"), Click::Edit(index), None),
        (icons::PLAY, format!("Play from {name}"), Click::Play(index), None),
    ];
    let spacing = std::mem::replace(&mut ui.spacing_mut().item_spacing.x, 0.0);
    let clicks = buttons.map(|(icon, label, click, objection)| {
        ui.unless(objection, |ui| ui::icon_button(ui, icon, &label)).clicked().then_some(click)
    });
    ui.spacing_mut().item_spacing.x = spacing;
    clicks.into_iter().flatten().next()
}

fn figures(ui: &mut Ui, entry: &Entry, bot: &Persona, place: usize, survey: &Survey) {
    ui.allocate_ui_with_layout(vec2(FIGURES_WIDTH, 32.0), Layout::top_down(Align::Min), |ui| {
        ui.set_min_size(vec2(FIGURES_WIDTH, 32.0));
        ui.spacing_mut().item_spacing.y = 1.0;
        let Some(known) = survey.of(entry, bot) else { return };
        if !survey.is_current(entry, bot) {
            ui.multiply_opacity(0.4);
        }
        let (wins, breaks) = (known.moved(Reading::win_rate, percent), known.moved(Reading::breaking_point, factor));
        let wins = RichText::new(format!("{} wins {wins}", bot.name));
        ui.add(Label::new(wins.size(12.0).color(plot::player_color(ui, &bot.name, place))).truncate());
        ui.label(RichText::new(format!("breaking point {breaks}")).size(12.0).weak());
    });
}

fn title(ui: &mut Ui, entry: &Entry, index: usize, bots: &[&Persona], survey: &Survey) {
    ui.weak((index + 1).to_string());
    let current = || bots.iter().filter(|bot| survey.is_current(entry, bot)).filter_map(|bot| survey.of(entry, bot));
    let shifts = current().filter_map(|known| known.real_change());
    let change = match shifts.max_by(|a, b| (a[1] - a[0]).abs().total_cmp(&(b[1] - b[0]).abs())) {
        Some([before, now]) => {
            let text = format!("wins {} → {}", percent(before), percent(now));
            Some((text, if now < before { Tone::Warning } else { Tone::Accent }))
        }
        None => current().any(|known| known.before.is_some()).then(|| ("wins within noise".into(), Tone::Neutral)),
    };
    // These games are fewer than `verify` plays, so only a clear miss is called one.
    let targets = entry.level.iter().flat_map(|level| current().flat_map(|known| known.now.targets(level)));
    let missed: Vec<_> = targets.filter(|target| !target.met && !target.is_close()).collect();
    let chips = usize::from(change.is_some()) + usize::from(!missed.is_empty());
    let width = (ui.available_width() - 110.0 * chips as f32).max(40.0);
    ui.allocate_ui_with_layout(vec2(width, 32.0), Layout::top_down(Align::Min), |ui| {
        ui.set_min_width(width);
        ui.spacing_mut().item_spacing.y = 1.0;
        ui.add(Label::new(theme::bold(entry.name())).truncate());
        let detail = match &entry.level {
            Err(cause) => RichText::new(ui::words::quoted(cause)).color(tokens(ui).danger),
            Ok(level) => {
                let preset = level.preset_link.as_ref().map_or("its own roster".into(), |it| file_name(Path::new(it)));
                let unsaved = if entry.has_unsaved_edits() { "  ·  with unsaved edits" } else { "" };
                RichText::new(format!("{}  ·  {preset}{unsaved}", file_name(&entry.path))).weak()
            }
        };
        ui.add(Label::new(detail.size(12.0)).truncate());
    });
    if let Some(text) = miss(&missed) {
        let sentences: Vec<_> = missed.iter().map(targets::describe).collect();
        ui::chip(ui, text, Tone::Danger).on_hover_text(sentences.join("\n"));
    }
    if let Some((text, tone)) = change {
        ui::chip(ui, &text, tone);
    }
}
