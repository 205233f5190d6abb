//! Targets as measured, and tunings.

use super::words::{factor, interval, number, percent};
use super::{Block, Table};
use crate::balance::tune::{Adjustment, Tuning};
use crate::balance::verify::{Reading, Subject};

/// A sentence names no more than these.
const NAMED: usize = 4;

fn target_cells(reading: &Reading) -> (Vec<String>, String) {
    let (name, write): (_, fn(f64) -> String) = match &reading.subject {
        Subject::WinRate => ("Win rate".into(), percent),
        Subject::Lives { wave } => (format!("Lives after wave {wave}"), number),
        Subject::Stars { lives } => (format!("Wins with {lives} or more lives"), percent),
        Subject::Headroom { wave } => (format!("Headroom of wave {wave}"), factor),
        Subject::Needed { name, .. } => (format!("Strength without {name}"), percent),
    };
    let range = format!("{} to {}", write(reading.min), write(reading.max));
    (vec![name, reading.bot.clone(), range], interval(reading.measured, write))
}

/// One target as a sentence.
pub fn describe(reading: &Reading) -> String {
    let (cells, measured) = target_cells(reading);
    format!("{} for {} is {measured}, and should be {}.", cells[0], cells[1], cells[2])
}

fn verdict(reading: &Reading) -> String {
    let side = if reading.measured.value > reading.max { "MISSED, too high" } else { "MISSED, too low" };
    format!("{}{}", if reading.met { "met" } else { side }, if reading.is_close() { " (close)" } else { "" })
}

pub fn readings_table(readings: &[Reading]) -> Table {
    let row = |reading: &Reading| {
        let (cells, measured) = target_cells(reading);
        [cells, vec![measured, verdict(reading)]].concat()
    };
    Table::new(2, &["Target", "Bot", "Range", "Measured (95%)", "Verdict"], readings.iter().map(row))
}

pub fn readings(readings: &[Reading]) -> Vec<Block> {
    let text = match readings.iter().filter(|reading| !reading.met).count() {
        0 => "Every target is met.".into(),
        missed => format!("Missed {missed} of {} targets.", readings.len()),
    };
    vec![
        Block::Verdict { is_good: readings.iter().all(|reading| reading.met), text },
        Block::Table(readings_table(readings)),
    ]
}

fn listed(names: impl ExactSizeIterator<Item = String>) -> String {
    let more = names.len().saturating_sub(NAMED);
    let names: Vec<_> = names.take(NAMED).chain((more > 0).then(|| format!("{more} more"))).collect();
    match names.split_last() {
        Some((last, rest @ [_, ..])) => format!("{} and {last}", rest.join(", ")),
        _ => names.concat(),
    }
}

/// What stands in the way of a tuning that misses.
fn obstacles(tuning: &Tuning) -> Vec<String> {
    let name = |&at: &usize| {
        let cells = target_cells(&tuning.after[at]).0;
        format!("“{}” of {}", cells[0], cells[1])
    };
    let conflict = tuning.conflict.iter().map(|conflict| {
        let [easier, harder] = [&conflict.want_easier, &conflict.want_harder].map(|side| listed(side.iter().map(name)));
        let advice =
            if tuning.is_finished { " Widen one of these ranges, or let the tuner change other numbers." } else { "" };
        format!(
            "These targets pull opposite ways. The level must be easier for {easier}, but harder for {harder}.{advice}"
        )
    });
    let limit = |paths| format!("As far as the bounds allow: {paths}.");
    conflict.chain((!tuning.at_limit.is_empty()).then(|| limit(listed(tuning.at_limit.iter().cloned())))).collect()
}

/// One line about a tuning that is under way.
pub fn best_so_far(tuning: &Tuning) -> String {
    let met = tuning.after.iter().filter(|reading| reading.met).count();
    let changes = listed(tuning.changes.iter().map(|change| format!("{}={}", change.path, change.after)));
    let changes = if changes.is_empty() { "no change".into() } else { changes };
    let line = format!("Best so far: {met} of {} targets met, with {changes}.", tuning.after.len());
    [line].into_iter().chain(obstacles(tuning)).collect::<Vec<_>>().join(" ")
}

/// It begins with the verdict.
pub fn tuning(tuning: &Tuning) -> Vec<Block> {
    let (met, all) = (tuning.after.iter().filter(|reading| reading.met).count(), tuning.after.len());
    let text = match (tuning.met, tuning.changes.is_empty()) {
        _ if !tuning.is_finished => format!("Unfinished. The best so far meets {met} of {all} targets, unconfirmed."),
        (true, true) => "The level already meets its targets.".into(),
        (true, false) => "These changes meet the targets, confirmed on fresh seeds.".into(),
        (false, true) => {
            "The targets could not be met within these bounds, and no change came nearer than none.".into()
        }
        (false, false) => "The targets could not be met within these bounds. This is the nearest found.".into(),
    };
    let change = |row: &Adjustment| vec![row.path.clone(), row.before.to_string(), row.after.to_string()];
    let changes = Table::new(1, &["Parameter", "Before", "After"], tuning.changes.iter().map(change));
    let row = |(before, after): (&Reading, &Reading)| {
        let (cells, measured) = target_cells(after);
        [cells, vec![target_cells(before).1, measured, verdict(after)]].concat()
    };
    let columns = ["Target", "Bot", "Range", "Before (95%)", "After (95%)", "Verdict"];
    let mut blocks = vec![Block::Verdict { is_good: tuning.met, text }];
    blocks.extend(obstacles(tuning).into_iter().map(Block::Text));
    blocks.extend((!changes.rows.is_empty()).then_some(Block::Table(changes)));
    blocks.push(Block::Table(Table::new(2, &columns, tuning.before.iter().zip(&tuning.after).map(row))));
    blocks
}
