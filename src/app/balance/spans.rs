//! Choosing a parameter, and how far it may go.

use crate::balance::sweep::Span;
use crate::level::{Level, params};
use crate::ui::{self, NumberSpec, Tone, icons, numbers, theme};
use egui::{Button, Key, Margin, Popup, PopupCloseBehavior, RichText, ScrollArea, TextEdit, Ui, vec2};

const ANY_NUMBER: NumberSpec = NumberSpec { unit: "", min: -1e12, max: 1e12, whole: false };

/// From half of the parameter's value to twice it.
pub fn around(level: &Level, path: &str) -> Span {
    let [from, to] = match params::get(level, path) {
        Ok(param) if param.value == 0.0 => {
            [0.0, if param.bounds.whole { 100.0 } else { 1.0 }].map(|end| param.bounds.clamp(end))
        }
        Ok(param) => [0.5, 2.0].map(|factor| param.bounds.clamp(factor * param.value)),
        Err(_) => [0.5, 2.0],
    };
    Span { path: path.to_owned(), from, to }
}

/// A button that opens a list of the level's numbers, which typing narrows.
fn pick_path(ui: &mut Ui, name: &str, path: &str, level: &Level) -> Option<String> {
    let button = Button::new(path).right_text(RichText::new(icons::CHEVRON_DOWN).weak()).truncate();
    let button = ui.add(button.min_size(vec2(ui.available_width(), theme::ROW_HEIGHT)));
    let button = button.on_hover_text(path).accessible_name(format!("{name} path"));
    let (id, is_opening) = (button.id.with("query"), button.clicked());
    let popup = Popup::from_toggle_button_response(&button).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    let shown = popup.width(380.0).show(|ui| {
        let mut query: String = ui.data(|data| data.get_temp(id)).filter(|_| !is_opening).unwrap_or_default();
        let picked = search(ui, &mut query, level);
        ui.data_mut(|data| data.insert_temp(id, query));
        picked.inspect(|_| ui.close())
    });
    shown?.inner
}

fn search(ui: &mut Ui, query: &mut String, level: &Level) -> Option<String> {
    let entered = ui.input(|input| input.key_pressed(Key::Enter));
    let field = TextEdit::singleline(query).hint_text("Search, or type a path").margin(Margin::symmetric(8, 4));
    ui.add(field.desired_width(f32::INFINITY)).accessible_name("Search the parameters").request_focus();
    let wanted = query.to_lowercase();
    let mut found = params::list(level);
    found.retain(|param| wanted.split_whitespace().all(|word| param.path.to_lowercase().contains(word)));
    // The list has no paths with a `*`, nor stats that a row leaves out.
    let is_path = || query.contains('*') || found.is_empty() || params::get(level, query.trim()).is_ok();
    if entered && !wanted.trim().is_empty() {
        return Some(if is_path() { query.trim().to_owned() } else { found[0].path.clone() });
    }
    let list = ScrollArea::vertical().max_height(280.0).min_scrolled_height(280.0).auto_shrink(false);
    let rows = list.show_rows(ui, theme::ROW_HEIGHT, found.len(), |ui, rows| {
        found[rows].iter().fold(None, |picked, param| {
            let row = ui::list_row(ui, RichText::default(), &param.path, &numbers::brief(param.value), false);
            picked.or(row.clicked().then(|| param.path.clone()))
        })
    });
    rows.inner
}

/// `name` tells one span's fields from another's.
pub fn edit(ui: &mut Ui, name: &str, span: &mut Span, level: &Level) {
    if let Some(path) = pick_path(ui, name, &span.path, level) {
        *span = around(level, &path);
    }
    for (label, end) in [("From", &mut span.from), ("To", &mut span.to)] {
        let field = format!("{name} {}", label.to_lowercase());
        *end = ui::property(ui, label, "", |ui| ui::number_field(ui, &field, *end, ANY_NUMBER)).unwrap_or(*end);
    }
    if let Some(cause) = span.check(level).err().filter(|_| !span.path.contains('*')) {
        ui::banner(ui, Tone::Warning, &ui::words::sentence(&cause));
    }
}
