//! The theme and the widgets. Nothing here knows of towers.

mod buttons;
mod fields;
pub mod icons;
mod layout;
pub mod numbers;
pub mod theme;
pub mod words;

pub use buttons::{
    Explained, button, chip, default_button, icon_button, icon_toggle, list_row, primary_button, segmented, tab,
};
pub use fields::{NumberSpec, choice, limit_field, notes_field, number_field, text_field};
pub use layout::{
    banner, card, central, dialog, dialog_buttons, empty_state, has_dialog, hint, paint_truncated, prompt, property,
    section, side_panel,
};
pub use theme::{Tone, tokens};
