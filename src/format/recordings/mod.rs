//! Recordings as a file, and as text for a chat or a mail. In both, each game stands alone, so damage to one spares the rest.

mod read;
mod write;

pub use read::{Entry, begins_with_one, read};
pub use write::write_file;
#[allow(unused_imports, reason = "only the player in a page writes text")]
pub use write::write_text;

use crate::level::Recording;
use serde::{Deserialize, Serialize};

/// A file of recordings is JSON Lines: one [`Line`] a game.
pub const EXTENSION: &str = "jsonl";

/// In text, a game is its [`Line`], packed by zlib (which adds a checksum), in base64 without padding, between these two
/// marks. Base64 has no `-`, so the marks can be found after all white space and quote signs are taken out.
pub const TEXT_BEGIN: &str = "BEGIN-TOWERLAB-GAME-";
pub const TEXT_END: &str = "-END-GAME";

/// The newest version of a [`Line`].
pub const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct Line<R = Recording> {
    /// Its version. As the first key, it also tells a recording from other JSON.
    pub towerlab_recording: u32,
    #[serde(flatten)]
    pub recording: R,
}
