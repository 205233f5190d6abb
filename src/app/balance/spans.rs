//! Choosing a parameter, and how far it may go.

use crate::balance::sweep::Span;
use crate::level::{Level, params};
use crate::ui::{self, NumberSpec, Tone};
use egui::Ui;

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

/// `name` tells one span's fields from another's.
pub fn edit(ui: &mut Ui, name: &str, span: &mut Span, level: &Level) {
    let typed = ui::text_field(ui, &format!("{name} path"), &span.path, "economy.gold");
    // Listed only while the list is open, since a large level has many thousands.
    let paths = std::iter::once(level).flat_map(params::list).map(|param| param.path);
    let picked = ui::property(ui, "Or pick", "", |ui| ui::choice(ui, &format!("{name} list"), "Choose", paths));
    if let Some(path) = typed.or_else(|| Some(params::list(level).swap_remove(picked?).path)) {
        *span = around(level, path.trim());
    }
    for (label, end) in [("From", &mut span.from), ("To", &mut span.to)] {
        let field = format!("{name} {}", label.to_lowercase());
        *end = ui::property(ui, label, "", |ui| ui::number_field(ui, &field, *end, ANY_NUMBER)).unwrap_or(*end);
    }
    if let Some(cause) = span.check(level).err().filter(|_| !span.path.contains('*')) {
        ui::banner(ui, Tone::Warning, &cause);
    }
}
