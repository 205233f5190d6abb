//! Finding the games in whatever a tester hands back. Each is read, or has its own cause, whatever became of the others.

use super::{TEXT_BEGIN, TEXT_END, VERSION};
use crate::format::fault::excerpt;
use crate::format::files::{self, FileKind};
use crate::level::{Plan, Recording, limits};
use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};
use flate2::read::ZlibDecoder;
use std::io::Read;

const VERSION_KEY: &str = "\"towerlab_recording\"";
const STEPS_KEY: &str = "\"steps\":";
const CUT_SHORT: &str = "it is cut short; ask for it again";

#[derive(Clone, Debug, PartialEq)]
pub enum Entry {
    Recording(Recording),
    /// It does not say who played, on which version of the level, or how it ended.
    Plan(Plan),
}

/// Never empty: where there is no game, the one error says what there is instead.
pub fn read(bytes: &[u8]) -> Vec<Result<Entry, String>> {
    // The mail around a game may be in any encoding, and a file may be cut in the middle of a letter.
    let text = encoding_rs::UTF_8.decode(bytes).0;
    // A JSON line has no line break of its own, so these are a mail program's, as are the quote signs.
    let unwrapped: String = text.split(['\n', '\r']).map(unquoted).collect();
    let mut reader = Reader { found: Vec::new(), unpacked: 0 };
    if let Err(limit) = reader.search(&unwrapped) {
        return vec![Err(limit)];
    }
    if reader.found.is_empty() {
        return vec![plan(&text).map(Entry::Plan)];
    }
    reader.found.into_iter().map(|found| found.map(Entry::Recording)).collect()
}

/// Whether a file is one of recordings, as Towerlab wrote it.
pub fn begins_with_one(bytes: &[u8]) -> bool {
    let bytes = bytes.trim_ascii_start();
    bytes.starts_with(TEXT_BEGIN.as_bytes()) || bytes.starts_with(format!("{{{VERSION_KEY}").as_bytes())
}

fn unquoted(line: &str) -> &str {
    if line.trim_start().starts_with('>') { line.trim_start_matches(['>', ' ']) } else { line }
}

fn plan(text: &str) -> Result<Plan, String> {
    let plan = match FileKind::of(text) {
        Some(FileKind::Plan) => files::read_plan(text).map_err(|fault| fault.to_string())?,
        Some(kind) => return Err(format!("this is a {}, not a recording", kind.name())),
        None if text.trim().is_empty() => return Err("the file is empty".into()),
        None if text.starts_with("PK") => return Err("this is a zip archive; unpack it first".into()),
        None => files::read_plan(text).map_err(|_| "there is no recording or plan in it")?,
    };
    within_limit(plan.steps.len()).map(|()| plan)
}

fn within_limit(steps: usize) -> Result<(), String> {
    let most = limits::RECORDED_STEPS;
    if steps > most { Err(format!("it has {steps} steps, past the limit of {most}")) } else { Ok(()) }
}

struct Reader {
    found: Vec<Result<Recording, String>>,
    /// The bytes that text has unpacked to so far.
    unpacked: u64,
}

/// The errors of these are limits of the whole file.
impl Reader {
    fn search(&mut self, text: &str) -> Result<(), String> {
        let opening = |(key, _)| text[..key].trim_end().strip_suffix('{').map(str::len);
        let mut starts = text.match_indices(VERSION_KEY).filter_map(opening).peekable();
        self.search_between(&text[..starts.peek().copied().unwrap_or(text.len())], 0)?;
        while let Some(start) = starts.next() {
            let line = &text[start..starts.peek().copied().unwrap_or(text.len())];
            let (recording, rest) = parse(line);
            self.add(recording)?;
            self.search_between(rest, usize::from(rest.len() == line.len()))?;
        }
        Ok(())
    }

    /// What lies between whole lines. The first `told` games in it have been given their cause already.
    fn search_between(&mut self, text: &str, told: usize) -> Result<(), String> {
        for _ in text.matches(STEPS_KEY).skip(told) {
            self.add(Err("its beginning is missing, or a program has reordered it; ask for it again".into()))?;
        }
        self.search_packed(text)
    }

    fn search_packed(&mut self, text: &str) -> Result<(), String> {
        // `=20` is a space in a mail's source.
        let mut letters = text.replace("=20", "");
        letters.retain(|sign| sign.is_ascii_alphanumeric() || "+/-".contains(sign));
        for (index, part) in letters.split(TEXT_BEGIN).enumerate() {
            let mut pieces = part.split(TEXT_END);
            let packed = pieces.next().unwrap_or_default();
            let mut ends = pieces.count();
            if index > 0 {
                let recording = if ends == 0 { Err(CUT_SHORT.into()) } else { self.unpack(packed)? };
                self.add(recording)?;
                ends = ends.saturating_sub(1);
            }
            (0..ends).try_for_each(|_| self.add(Err("its beginning is missing; ask for it again".into())))?;
        }
        Ok(())
    }

    fn unpack(&mut self, letters: &str) -> Result<Result<Recording, String>, String> {
        let (mut line, room) = (Vec::new(), limits::RECORDING_BYTES as u64 + 1);
        let packed = BASE64_STANDARD_NO_PAD.decode(letters).ok();
        let read = packed.and_then(|packed| ZlibDecoder::new(&packed[..]).take(room).read_to_end(&mut line).ok());
        self.unpacked += line.len() as u64;
        if self.unpacked > limits::FILE_BYTES {
            return Err(format!("its games unpack to more than the limit of {} MB", limits::FILE_BYTES >> 20));
        }
        Ok(match read {
            Some(_) => parse(&String::from_utf8_lossy(&line)).0,
            None => Err("some of its text was lost or changed on the way; ask for it again".into()),
        })
    }

    fn add(&mut self, recording: Result<Recording, String>) -> Result<(), String> {
        if self.found.len() == limits::RECORDINGS_A_FILE {
            return Err(format!("it has more games than the limit of {} a file", limits::RECORDINGS_A_FILE));
        }
        self.found.push(recording);
        Ok(())
    }
}

/// The recording that a text begins with, and the text after it.
fn parse(text: &str) -> (Result<Recording, String>, &str) {
    let after_key = text.split_once(':').map_or("", |(_, rest)| rest.trim_start());
    let version = after_key.split(|sign: char| !sign.is_ascii_digit()).next().and_then(|it| it.parse::<u32>().ok());
    if version.is_some_and(|version| version > VERSION) {
        return (Err("it was recorded by a newer Towerlab; update this one".into()), text);
    }
    let allowed = &text[..text.floor_char_boundary(limits::RECORDING_BYTES)];
    let mut values = serde_json::Deserializer::from_str(allowed).into_iter::<Recording>();
    let cause = match values.next() {
        Some(Ok(recording)) => {
            return (within_limit(recording.steps.len()).map(|()| tidied(recording)), &text[values.byte_offset()..]);
        }
        Some(Err(error)) if !error.is_eof() => {
            let message = error.to_string();
            let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
            format!("it is cut short or was edited: {}", excerpt(cause))
        }
        _ if allowed.len() < text.len() => {
            format!("it is past the limit of {} MB a game", limits::RECORDING_BYTES >> 20)
        }
        _ => CUT_SHORT.into(),
    };
    (Err(cause), text)
}

/// A stranger's words go to terminals and tables, so they are one line with no control codes.
fn tidied(mut recording: Recording) -> Recording {
    let tidy = |text: &mut String, most: usize| {
        let reorders = |sign| matches!(sign, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        let plain = text.chars().take(most).map(|sign| if sign.is_control() || reorders(sign) { ' ' } else { sign });
        *text = plain.collect::<String>().trim().to_owned();
    };
    let Recording { level, nickname, remark, bot, .. } = &mut recording;
    [level, remark].into_iter().for_each(|text| tidy(text, Recording::REMARK_LENGTH));
    bot.iter_mut().chain([nickname]).for_each(|text| tidy(text, Recording::NICKNAME_LENGTH));
    recording
}
