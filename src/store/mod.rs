//! The disk: loading with checks, atomic saves, links between files, and the built-in examples.
//!
//! In memory, every path in a [`Level`](crate::level::Level) is relative to the level's own folder. That holds for the
//! sprites of a shared preset too, so clearing `preset_link` is all that it takes to embed one.

pub mod backdrop;
pub mod builtin;
mod campaigns;
mod disk;
mod error;
mod levels;
pub mod links;
mod output;
pub mod own_games;
pub mod page;
pub mod personas;
pub mod playtests;
#[cfg(feature = "gui")]
pub mod recovery;
#[cfg(feature = "gui")]
pub mod settings;
pub mod sprites;
pub mod transfer;
#[cfg(feature = "gui")]
pub mod watch;

pub use campaigns::{OpenCampaign, is_campaign, open_campaign, open_levels, save_campaign, write_example_campaign};
pub use disk::{Source, is_stream, kind_of, read, same_file};
pub use error::{FileError, Finding};
#[cfg(all(test, feature = "gui"))]
pub use levels::save_preset;
pub use levels::{
    OpenLevel, level_from_text, linked_preset_text, load_level, load_plan, load_preset, open_level, save_derived,
    save_level, save_linked_preset, save_plan,
};
pub use output::{Output, Saved, write};
