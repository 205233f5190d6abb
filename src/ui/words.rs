//! Phrases made fit to stand alone in the window.

use std::path::Path;

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

pub fn capitalized(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// Messages are written for a terminal, with names between backticks. The window has real quotation marks.
pub fn quoted(text: &str) -> String {
    text.split('`').enumerate().map(|(at, part)| if at % 2 == 1 { format!("“{part}”") } else { part.into() }).collect()
}

/// With a capital, quotation marks and a full stop.
pub fn sentence(phrase: &str) -> String {
    quoted(&capitalized(phrase)) + if phrase.ends_with(['.', '?']) { "" } else { "." }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_phrase_becomes_a_sentence() {
        assert_eq!(sentence("the id `bat` is taken"), "The id “bat” is taken.");
        assert_eq!(sentence("did you mean `bow`?"), "Did you mean “bow”?");
    }
}
