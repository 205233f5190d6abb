//! Writing recordings.

use super::{Line, TEXT_BEGIN, TEXT_END, VERSION};
use crate::level::Recording;
use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};
use flate2::{Compression, read::ZlibEncoder};
use std::io::Read;

/// Short enough that mail programs leave a line whole, even after it has been quoted a few times.
const TEXT_WIDTH: usize = 60;

fn line(recording: &Recording) -> String {
    serde_json::to_string(&Line { towerlab_recording: VERSION, recording }).expect("a recording has only plain data")
}

pub fn write_file(recordings: &[Recording]) -> String {
    recordings.iter().map(|recording| line(recording) + "\n").collect()
}

/// It has no sign that a chat window takes for emphasis or a smiley.
#[allow(dead_code, reason = "only the player in a page writes text")]
pub fn write_text(recordings: &[Recording]) -> String {
    recordings.iter().map(block).collect::<Vec<_>>().join("\n")
}

fn block(recording: &Recording) -> String {
    let mut packed = Vec::new();
    let mut encoder = ZlibEncoder::new(std::io::Cursor::new(line(recording)), Compression::best());
    encoder.read_to_end(&mut packed).expect("memory can be read");
    let letters = BASE64_STANDARD_NO_PAD.encode(packed);
    let rows = letters.as_bytes().chunks(TEXT_WIDTH).map(String::from_utf8_lossy);
    format!("{TEXT_BEGIN}\n{}\n{TEXT_END}\n", rows.collect::<Vec<_>>().join("\n"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::level::{Action, Point, Step};

    fn recording() -> Recording {
        let action = Action::Use { ability: "rain".into(), at: Point::new(0.1 + 0.2, 7.0) };
        let steps = vec![Step { tick: 3, action }, Step { tick: 9, action: Action::CallWave }];
        Recording { remark: "too hard\n\"really\" 難しい".into(), seed: u64::MAX, steps, ..Recording::default() }
    }

    #[test]
    fn a_file_has_one_exact_line_a_game() {
        let file = write_file(&[recording(), recording()]);
        assert!(file.starts_with(r#"{"towerlab_recording":1,"#));
        let read = file.lines().map(|line| serde_json::from_str::<Line>(line).unwrap().recording);
        assert_eq!(read.collect::<Vec<_>>(), [recording(), recording()]);
    }

    #[test]
    fn text_holds_the_same_line_in_short_plain_rows() {
        let text = write_text(&[recording()]);
        let is_plain = |row: &str| row.chars().all(|sign| sign.is_ascii_alphanumeric() || "+/-".contains(sign));
        assert!(text.lines().all(|row| row.len() <= TEXT_WIDTH && is_plain(row)), "{text}");
        let letters = text.replace('\n', "").replace(TEXT_BEGIN, "").replace(TEXT_END, "");
        let (packed, mut unpacked) = (BASE64_STANDARD_NO_PAD.decode(letters).unwrap(), String::new());
        flate2::read::ZlibDecoder::new(&packed[..]).read_to_string(&mut unpacked).unwrap();
        assert_eq!(unpacked, line(&recording()));
    }
}
