//! Things to click.

use super::theme::{self, RADIUS, ROW_HEIGHT, SMALL_SIZE, SPACE_M, SPACE_S, TEXT_SIZE, Tone, tokens};
use egui::{Align2, Button, Color32, Response, RichText, Role, Sense, Stroke, StrokeKind, Ui, WidgetInfo, vec2};

fn with_icon(icon: &str, label: &str) -> String {
    if icon.is_empty() { label.to_owned() } else { format!("{icon}  {label}") }
}

/// `icon` may be empty. Screen readers and tests know the button by its label alone.
pub fn button(ui: &mut Ui, icon: &str, label: &str) -> Response {
    ui.button(with_icon(icon, label)).accessible_name(label)
}

/// The one button that a view is about.
pub fn primary_button(ui: &mut Ui, icon: &str, label: &str) -> Response {
    let tokens = tokens(ui);
    let scoped = ui.scope(|ui| {
        let widgets = &mut ui.visuals_mut().widgets;
        widgets.inactive.weak_bg_fill = tokens.accent;
        widgets.hovered.weak_bg_fill = tokens.accent.lerp_to_gamma(Color32::WHITE, 0.12);
        widgets.active.weak_bg_fill = tokens.accent.lerp_to_gamma(Color32::BLACK, 0.1);
        ui.spacing_mut().button_padding.x = SPACE_M;
        ui.button(RichText::new(with_icon(icon, label)).color(tokens.on_accent))
    });
    scoped.inner.accessible_name(label)
}

/// A dialog's primary button, which Enter presses while no other control has the keyboard.
pub fn default_button(ui: &mut Ui, label: &str) -> Response {
    let button = primary_button(ui, "", label);
    if ui.memory(|memory| memory.focused().is_none()) {
        button.request_focus();
    }
    button
}

/// A square button whose name is its tooltip.
pub fn icon_button(ui: &mut Ui, icon: &str, name: &str) -> Response {
    icon_toggle(ui, icon, name, false)
}

pub fn icon_toggle(ui: &mut Ui, icon: &str, name: &str, on: bool) -> Response {
    let (rect, response) = ui.allocate_exact_size(ui.spacing().interact_size + vec2(2.0, 0.0), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Button, ui.is_enabled(), on, name));
    let (fill, ink) = flat_colors(ui, &response, on);
    ui.painter().rect(rect, RADIUS, fill, focus_ring(ui, &response), StrokeKind::Inside);
    ui.painter().text(rect.center() + vec2(0.0, 1.0), Align2::CENTER_CENTER, icon, theme::font(15.0), ink);
    response.on_hover_text(name)
}

fn focus_ring(ui: &Ui, response: &Response) -> Stroke {
    if response.has_focus() { ui.visuals().selection.stroke } else { Stroke::NONE }
}

fn flat_colors(ui: &Ui, response: &Response, on: bool) -> (Color32, Color32) {
    let tokens = tokens(ui);
    match (on, response.hovered() || response.has_focus()) {
        (true, _) => (tokens.selection, tokens.accent_text),
        (false, true) => (tokens.control, tokens.text_strong),
        (false, false) => (Color32::TRANSPARENT, tokens.text_weak),
    }
}

/// One of several pages. `icon` may be empty.
pub fn tab(ui: &mut Ui, icon: &str, label: &str, selected: bool) -> Response {
    let text = ui.painter().layout_no_wrap(with_icon(icon, label), theme::font(TEXT_SIZE), Color32::PLACEHOLDER);
    let (rect, response) = ui.allocate_exact_size(vec2(text.size().x + 20.0, ROW_HEIGHT + 2.0), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Tab, ui.is_enabled(), selected, label));
    let (fill, ink) = flat_colors(ui, &response, selected);
    ui.painter().rect(rect, RADIUS, fill, focus_ring(ui, &response), StrokeKind::Inside);
    ui.painter().galley(rect.center() - text.size() / 2.0, text, ink);
    response
}

/// A row as wide as its list, with a dim `detail` at its end.
pub fn list_row(ui: &mut Ui, icon: RichText, label: &str, detail: &str, selected: bool) -> Response {
    let row = Button::selectable(selected, (icon, label)).right_text(RichText::new(detail).weak()).truncate();
    ui.add(row.gap(SPACE_S).min_size(vec2(ui.available_width(), ROW_HEIGHT))).accessible_name(label)
}

/// A few options side by side. Returns whether the value changed.
pub fn segmented<T: PartialEq + Copy>(ui: &mut Ui, value: &mut T, options: &[(T, &str)]) -> bool {
    let before = *value;
    let backwards = ui.layout().prefer_right_to_left();
    egui::Frame::new().fill(tokens(ui).control).corner_radius(RADIUS).show(ui, |ui| {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            for index in 0..options.len() {
                let (option, label) = options[if backwards { options.len() - 1 - index } else { index }];
                ui.selectable_value(value, option, label);
            }
        });
    });
    *value != before
}

/// A small tinted label. It senses clicks, for callers that want them.
pub fn chip(ui: &mut Ui, text: &str, tone: Tone) -> Response {
    let color = tokens(ui).tone(tone);
    let galley = ui.painter().layout_no_wrap(text.to_owned(), theme::font(SMALL_SIZE), color);
    let (rect, response) = ui.allocate_exact_size(vec2(galley.size().x + 14.0, theme::CHIP_HEIGHT), Sense::CLICK);
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, text));
    ui.painter().rect_filled(rect, 9, color.gamma_multiply(0.16));
    ui.painter().galley(rect.center() - galley.size() / 2.0, galley, color);
    response
}

/// Controls that say why they are disabled.
pub trait Explained {
    /// Adds a control, which is disabled while there is a reason.
    fn unless(&mut self, reason: Option<&str>, add: impl FnOnce(&mut Ui) -> Response) -> Response;
}

impl Explained for Ui {
    fn unless(&mut self, reason: Option<&str>, add: impl FnOnce(&mut Ui) -> Response) -> Response {
        self.add_enabled_ui(reason.is_none(), add).inner.on_disabled_hover_text(reason.unwrap_or_default())
    }
}
