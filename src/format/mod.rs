//! Bytes to authored data and back. Nothing here touches the disk.

pub mod campaign;
pub mod export;
mod fault;
pub mod files;
pub mod maps;
pub mod page;
pub mod recordings;
pub mod ron;
pub mod tables;
#[cfg(test)]
mod tests;

pub use fault::{Fault, decode};

/// Yes or no, as people and spreadsheets write them.
fn truth(word: &str) -> Option<bool> {
    match word.trim().to_lowercase().as_str() {
        "true" | "yes" | "y" | "1" | "x" | "✓" | "wahr" | "vrai" | "verdadero" | "ja" => Some(true),
        "false" | "no" | "n" | "0" | "-" | "falsch" | "faux" | "falso" | "nein" => Some(false),
        _ => None,
    }
}
