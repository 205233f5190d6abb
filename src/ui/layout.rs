//! Panels, cards, headings and dialogs.

use super::theme::{self, CARD_RADIUS, RADIUS, ROW_HEIGHT, SPACE_L, SPACE_M, SPACE_S, SPACE_XS, Tone, tokens};
use super::{default_button, icons, primary_button};
use egui::text::{LayoutJob, TextWrapping};
use egui::{
    Align, CentralPanel, Color32, Context, FontId, Frame, Id, Label, Layout, Margin, Modal, Painter, Panel, Pos2,
    RichText, ScrollArea, Ui, vec2,
};

/// Fills a `Panel::left` or `Panel::right` of a fixed width with contents that scroll.
pub fn side_panel<R>(ui: &mut Ui, panel: Panel, width: f32, add: impl FnOnce(&mut Ui) -> R) -> R {
    let frame = Frame::new().fill(tokens(ui).panel);
    let panel = panel.exact_size(width).resizable(false).show_separator_line(false).frame(frame);
    let padded = |ui: &mut Ui| Frame::new().inner_margin(SPACE_M).show(ui, add).inner;
    panel.show(ui, |ui| ScrollArea::vertical().auto_shrink(false).show(ui, padded).inner).inner
}

/// What the panels leave, with no margin.
pub fn central<R>(ui: &mut Ui, add: impl FnOnce(&mut Ui) -> R) -> R {
    CentralPanel::no_frame().frame(Frame::new().fill(tokens(ui).canvas)).show(ui, add).inner
}

/// A heading within a panel or card.
pub fn section(ui: &mut Ui, title: &str) {
    if ui.cursor().top() > ui.max_rect().top() + 1.0 {
        ui.add_space(SPACE_M);
    }
    ui.add(Label::new(theme::bold(title)).truncate());
    ui.add_space(2.0);
}

/// A dim sentence that wraps.
pub fn hint(ui: &mut Ui, text: &str) {
    ui.add(Label::new(RichText::new(text).size(12.0).weak()).wrap());
}

/// A label, with its help on hover, and a control beside it.
pub fn property<R>(ui: &mut Ui, label: &str, help: &str, add: impl FnOnce(&mut Ui) -> R) -> R {
    let width = (ui.available_width() * 0.42).min(140.0);
    let row = ui.horizontal(|ui| {
        ui.allocate_ui_with_layout(vec2(width, ROW_HEIGHT), Layout::left_to_right(Align::Center), |ui| {
            ui.set_min_width(width);
            let label = ui.add(Label::new(RichText::new(label).weak()).truncate());
            if !help.is_empty() {
                label.on_hover_text(help);
            }
        });
        add(ui)
    });
    row.inner
}

/// A raised block as wide as its place.
pub fn card<R>(ui: &mut Ui, add: impl FnOnce(&mut Ui) -> R) -> R {
    let frame = Frame::new().fill(tokens(ui).panel).corner_radius(CARD_RADIUS).inner_margin(SPACE_M);
    let filled = |ui: &mut Ui| {
        ui.set_width(ui.available_width());
        ui.with_layout(Layout::top_down(Align::Min), add).inner
    };
    frame.show(ui, filled).inner
}

/// A tinted sentence across its place.
pub fn banner(ui: &mut Ui, tone: Tone, text: &str) {
    let color = tokens(ui).tone(tone);
    let frame = Frame::new().fill(color.gamma_multiply(0.12)).corner_radius(RADIUS);
    frame.inner_margin(Margin::symmetric(SPACE_S as i8, 6)).show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.horizontal_top(|ui| {
            ui.label(RichText::new(tone.icon()).color(color));
            ui.add(Label::new(text).wrap());
        });
    });
}

impl Tone {
    pub fn icon(self) -> &'static str {
        [icons::INFO, icons::INFO, icons::CIRCLE_CHECK, icons::TRIANGLE_ALERT, icons::CIRCLE_ALERT][self as usize]
    }
}

/// One sentence and at most one action in the middle of an empty view. Returns whether the action was clicked.
pub fn empty_state(ui: &mut Ui, icon: &str, sentence: &str, action: Option<&str>) -> bool {
    let block = ui.vertical_centered(|ui| {
        ui.add_space((ui.available_height().min(900.0) / 2.0 - 60.0).max(SPACE_S));
        ui.label(RichText::new(icon).size(28.0).color(tokens(ui).text_faint));
        ui.add_space(SPACE_XS);
        ui.label(RichText::new(sentence).weak());
        ui.add_space(SPACE_S);
        action.is_some_and(|label| primary_button(ui, "", label).clicked())
    });
    block.inner
}

/// A modal dialog. Also returns whether Escape or a click outside asked to close it.
pub fn dialog<R>(ctx: &Context, title: &str, width: f32, add: impl FnOnce(&mut Ui) -> R) -> (R, bool) {
    if !has_dialog(ctx) {
        // The pointer is forgotten until it next moves. Else the tooltip under it would stay over the dialog, and the
        // press that opened the dialog would take the keyboard from its first field.
        ctx.input_mut(|input| input.pointer = Default::default());
    }
    let frame = Frame::popup(&ctx.global_style()).inner_margin(SPACE_L);
    let response = Modal::new(Id::unique(("dialog", title))).frame(frame).show(ctx, |ui| {
        ui.set_width(width.min(ctx.content_rect().width() - 4.0 * SPACE_L).max(120.0));
        ui.label(RichText::new(title).heading().strong());
        ui.add_space(SPACE_S);
        add(ui)
    });
    let dismissed = response.should_close();
    (response.inner, dismissed)
}

/// The row at a dialog's foot, filled from the right: add the primary button first.
pub fn dialog_buttons<R>(ui: &mut Ui, add: impl FnOnce(&mut Ui) -> R) -> R {
    ui.add_space(SPACE_M);
    ui.allocate_ui_with_layout(vec2(ui.available_width(), ROW_HEIGHT), Layout::right_to_left(Align::Center), add).inner
}

/// Whether a dialog is open, and so has the keyboard and the pointer.
pub fn has_dialog(ctx: &Context) -> bool {
    ctx.memory(|memory| memory.top_modal_layer().is_some())
}

/// A dialog that asks a question. Enter gives the first of `replies`, and dismissing it gives `refusal`.
pub fn prompt<R: Clone>(ctx: &Context, title: &str, text: &str, replies: &[(R, &str)], refusal: R) -> Option<R> {
    let (reply, dismissed) = dialog(ctx, title, 440.0, |ui| {
        ScrollArea::vertical().max_height(320.0).show(ui, |ui| ui.add(Label::new(text).wrap().selectable(true)));
        dialog_buttons(ui, |ui| {
            let mut chosen = None;
            for (index, (reply, label)) in replies.iter().enumerate() {
                let button = if index == 0 { default_button(ui, label) } else { ui.button(*label) };
                chosen = chosen.or(button.clicked().then(|| reply.clone()));
            }
            chosen
        })
    });
    reply.or(dismissed.then_some(refusal))
}

/// Paints a line of text from its top-left corner, ending in an ellipsis if it is wider than `width`.
pub fn paint_truncated(painter: &Painter, corner: Pos2, width: f32, text: &str, font: FontId, color: Color32) {
    // A line break would be drawn as a box.
    let mut job = LayoutJob::simple_singleline(text.replace(char::is_control, " "), font, color);
    job.wrap = TextWrapping::truncate_at_width(width);
    painter.galley(corner, painter.layout_job(job), color);
}
