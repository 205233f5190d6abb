//! Inputs that take a value and give back a new one only when the user has settled on it.

use super::theme::{ROW_HEIGHT, SPACE_S, TEXT_SIZE, font, tokens};
use super::{icons, numbers};
use egui::{Align2, ComboBox, DragValue, Key, Margin, RichText, TextEdit, Ui, vec2};

const FIELD_WIDTH: f32 = 136.0;

#[derive(Clone, Copy)]
pub struct NumberSpec<'a> {
    pub unit: &'a str,
    pub min: f64,
    pub max: f64,
    pub whole: bool,
}

/// A number to drag or type, with its unit dimmed. `name` is for screen readers and tests.
pub fn number_field(ui: &mut Ui, name: &str, value: f64, spec: NumberSpec) -> Option<f64> {
    drag_field(ui, name, value, spec, None)
}

/// As [`number_field`], for a limit whose largest value stands for none.
pub fn limit_field(ui: &mut Ui, name: &str, value: f64, spec: NumberSpec) -> Option<f64> {
    drag_field(ui, name, value, spec, Some("No limit"))
}

/// `largest` is a word that stands for `spec.max`, as an empty field then does.
fn drag_field(ui: &mut Ui, name: &str, value: f64, spec: NumberSpec, largest: Option<&str>) -> Option<f64> {
    let word_for = |value: f64| largest.filter(|_| value == spec.max);
    let is_word = |text: &str| largest.is_some_and(|word| text.is_empty() || word.eq_ignore_ascii_case(text));
    let mut edited = value;
    let mut field = DragValue::new(&mut edited)
        .range(spec.min..=spec.max)
        .clamp_existing_to_range(false)
        .speed(numbers::drag_step(value, spec.max, spec.whole))
        .update_while_editing(false)
        .custom_formatter(|value, _| word_for(value).map_or_else(|| shown(value), str::to_owned))
        .custom_parser(|text| if is_word(text.trim()) { Some(spec.max) } else { parse(text) })
        .min_size(vec2(ui.available_width().min(FIELD_WIDTH), ROW_HEIGHT));
    if !spec.unit.is_empty() && word_for(value).is_none() {
        field = field
            .suffix(RichText::new(format!(" {}", numbers::unit_for(value, spec.unit))).color(tokens(ui).text_weak));
    }
    if spec.whole {
        field = field.max_decimals(0);
    }
    ui.add(field).accessible_name(name);
    // Entering and leaving the field must not round a value that has more decimals than are shown.
    let changed = shown(edited) != shown(value);
    changed.then(|| if spec.whole { edited.round() } else { edited })
}

fn shown(value: f64) -> String {
    let (plain, scientific) = (numbers::decimals(value, 6), format!("{value:e}"));
    if value.abs() >= 1e9 && scientific.len() < plain.len() { scientific } else { plain }
}

fn parse(text: &str) -> Option<f64> {
    let text = text.trim();
    let (digits, divisor) = text.strip_suffix('%').map_or((text, 1.0), |digits| (digits.trim(), 100.0));
    digits.parse::<f64>().ok().filter(|value| value.is_finite()).map(|value| value / divisor)
}

/// A line of text, given back on Enter or on leaving the field. Escape drops what was typed.
pub fn text_field(ui: &mut Ui, name: &str, value: &str, placeholder: &str) -> Option<String> {
    settled_text(ui, name, value, |text| TextEdit::singleline(text).hint_text(placeholder))
}

/// Several lines of text, given back on leaving the field.
pub fn notes_field(ui: &mut Ui, name: &str, value: &str) -> Option<String> {
    settled_text(ui, name, value, |text| TextEdit::multiline(text).desired_rows(3))
}

fn settled_text(ui: &mut Ui, name: &str, value: &str, build: impl FnOnce(&mut String) -> TextEdit) -> Option<String> {
    let id = ui.make_persistent_id(name);
    let frame = ui.cumulative_pass_nr();
    // A draft left by a field that then went out of sight belongs to a value that may be long gone.
    let draft = ui.data_mut(|data| data.remove_temp::<(String, u64)>(id)).filter(|(_, at)| at + 1 >= frame);
    let mut text = draft.map_or_else(|| value.to_owned(), |(text, _)| text);
    let field = build(&mut text).id(id).desired_width(ui.available_width()).margin(Margin::symmetric(SPACE_S as i8, 4));
    ui.add(field).accessible_name(name);
    if ui.memory(|memory| memory.has_focus(id)) {
        ui.data_mut(|data| data.insert_temp(id, (text, frame)));
        return None;
    }
    (text != value && !ui.input(|input| input.key_pressed(Key::Escape))).then_some(text)
}

/// A drop-down list. Returns the index of the option that was picked.
pub fn choice<S: AsRef<str>>(
    ui: &mut Ui,
    name: &str,
    shown: &str,
    options: impl IntoIterator<Item = S>,
) -> Option<usize> {
    let mut picked = None;
    let list = ComboBox::from_id_salt(name).selected_text(shown).width(ui.available_width().min(FIELD_WIDTH));
    let list = list.icon(|ui, rect, _, _| {
        ui.painter().text(
            rect.center(),
            Align2::CENTER_CENTER,
            icons::CHEVRON_DOWN,
            font(TEXT_SIZE),
            tokens(ui).text_weak,
        );
    });
    let list = list.truncate().show_ui(ui, |ui| {
        for (index, option) in options.into_iter().enumerate() {
            if ui.selectable_label(option.as_ref() == shown, option.as_ref()).clicked() {
                picked = Some(index);
            }
        }
    });
    list.response.accessible_name(name);
    picked
}
