//! A batch's tables, and its whole page.

use super::curves::{self, Along, Figure, Observed};
use super::words::{self, band, count, interval, number, percent};
use super::{Block, Mark, Table, Tone, targets, terms, usage};
use crate::balance::insight::{HEADROOM_CEILING, Headroom, Insight};
use crate::balance::summary::{Spread, Summary, WaveSummary};
use crate::balance::verify::bands;
use crate::level::Level;

/// More skipped steps than this are counted, not listed.
const LISTED_SKIPS: usize = 20;

pub fn headline(summary: &Summary) -> String {
    let [low, high] = summary.win_rate_ci.map(percent);
    let (rate, games) = (percent(summary.win_rate), words::games(summary.runs));
    format!("{} won {rate} of {games} (95% interval {low} to {high})", summary.player)
}

pub fn by_wave(summary: &Summary) -> Vec<Block> {
    let Summary { wins, losses, stalled, seeds, .. } = summary;
    let mut blocks = vec![
        Block::Heading(headline(summary)),
        Block::Text(format!(
            "{} won, {} lost, {} stalled. Seeds of the best, median and worst games: {}, {}, {}.",
            count(*wins),
            count(*losses),
            count(*stalled),
            seeds.best,
            seeds.median,
            seeds.worst
        )),
        Block::Table(wave_table(summary)),
    ];
    if summary.wins < summary.runs {
        blocks.push(Block::Text("Gold is the median of the games still alive. Lives are of all games.".into()));
    }
    let reached = summary.reached_waves().len();
    if reached < summary.waves.len() {
        blocks.push(Block::Text(format!("No game reached wave {} of {}.", reached + 1, summary.waves.len())));
    }
    let losses = [("towers", summary.towers_lost), ("allies", summary.allies_lost)]
        .into_iter()
        .filter(|(_, lost)| lost.max > 0.0);
    let losses: String = losses.map(|(who, lost)| format!(", {who} lost {}", band(lost))).collect();
    blocks.push(Block::Text(format!(
        "At the end: lives {}, gold {}, kills {}, leaks {}{losses}, seconds {}.",
        band(summary.lives),
        band(summary.gold),
        band(summary.kills),
        band(summary.leaks),
        band(summary.seconds)
    )));
    blocks.extend(plan_notes(summary).into_iter().map(Block::Text));
    blocks
}

pub fn wave_table(summary: &Summary) -> Table {
    let row = |wave: &WaveSummary| {
        let alive = format!("{} ({})", percent(wave.alive as f64 / summary.runs as f64), count(wave.alive));
        let mut cells = vec![wave.wave.to_string(), alive, number(wave.lives_lost), band(wave.lives_left)];
        let gold = wave.living.map(|living| [band(living.gold), number(living.earned.p50), number(living.spent.p50)]);
        cells.extend(gold.unwrap_or_default());
        cells
    };
    let columns = ["Wave", "Still alive", "Lives lost", "Lives (10-90%)", "Gold (10-90%)", "Earned", "Spent"];
    Table::new(0, &columns, summary.reached_waves().iter().map(row))
}

pub fn plan_notes(summary: &Summary) -> Vec<String> {
    let skips = summary.skipped_steps.iter().take(LISTED_SKIPS);
    let mut notes: Vec<_> = skips
        .map(|skip| format!("Step {} was skipped in {}: {}.", skip.step, words::games(skip.runs), skip.reason))
        .collect();
    if summary.skipped_steps.len() > LISTED_SKIPS {
        notes.push(format!("{} more steps were skipped.", summary.skipped_steps.len() - LISTED_SKIPS));
    }
    if summary.steps_left > 0 {
        notes.push(format!("Games ended with up to {} of the plan's steps still waiting.", summary.steps_left));
    }
    notes
}

/// One row a player.
pub fn players<'a>(summaries: impl Iterator<Item = &'a Summary>) -> Table {
    let row = |summary: &Summary| {
        let (player, rate) = (summary.player.clone(), interval(summary.win_estimate(), percent));
        vec![player, count(summary.runs), rate, band(summary.lives), band(summary.gold), count(summary.stalled)]
    };
    let columns = ["Player", "Games", "Win rate (95%)", "Final lives (10-90%)", "Final gold (10-90%)", "Stalled"];
    Table::new(1, &columns, summaries.map(row))
}

/// One row for each player and wave, with plain numbers.
pub fn sheet<'a>(summaries: impl Iterator<Item = &'a Summary>) -> Table {
    let figures = |s: Spread| [s.mean, s.min, s.p10, s.p50, s.p90, s.max];
    let row = |summary: &Summary, wave: &WaveSummary| {
        let counts = [summary.runs, wave.wave as u64, wave.row as u64, wave.reached, wave.cleared];
        let spreads = [wave.after.lives, wave.after.gold, wave.after.earned, wave.after.spent];
        let numbers = [wave.lives_lost].into_iter().chain(spreads.into_iter().flat_map(figures));
        let numbers = numbers.chain([summary.win_rate]).chain(summary.win_rate_ci).map(|value| value.to_string());
        let gold =
            wave.living.map(|living| [living.gold.p10, living.gold.p50, living.gold.p90].map(|it| it.to_string()));
        let living = [wave.alive.to_string()].into_iter().chain(gold.unwrap_or_default());
        let cells = [summary.player.clone()].into_iter().chain(counts.map(|value| value.to_string()));
        cells.chain(numbers).chain(living).collect()
    };
    let rows = summaries.flat_map(|summary| summary.waves.iter().map(move |wave| row(summary, wave)));
    let mut table = Table::new(1, &["player", "runs", "wave", "row", "reached", "cleared", "lives_lost"], rows);
    for name in ["lives", "gold", "earned", "spent"] {
        table.columns.extend(["mean", "min", "p10", "p50", "p90", "max"].map(|figure| format!("{name}_{figure}")));
    }
    table.columns.extend(["win_rate", "win_rate_low", "win_rate_high"].map(String::from));
    table.columns.extend(["alive", "living_gold_p10", "living_gold_p50", "living_gold_p90"].map(String::from));
    table
}

/// The tables of a closer look.
pub fn details(level: &Level, player: &str, insight: &Insight) -> Vec<Block> {
    let write = |factor: f64| match factor >= HEADROOM_CEILING {
        true => format!("over {HEADROOM_CEILING}×"),
        false => words::factor(factor),
    };
    let wave = |at: &Headroom| {
        let leak = interval(Mark::of_spread(0.0, at.without_leak).y, write);
        let defeat = (at.alive_before > 0)
            .then(|| [write(at.without_defeat.p10), format!("{} of {}", count(at.defeated), count(at.alive_before))]);
        [vec![at.wave.to_string(), leak], defeat.unwrap_or_default().to_vec()].concat()
    };
    let columns = ["Wave", "Headroom before a leak (10-90%)", "Before defeat, for 9 in 10", "Games lost"];
    let name = |id: &str| level.preset.enemy_index(id).map_or(id, |it| level.preset.enemies[it].label()).to_owned();
    let enemies = insight.lives_lost_by_enemy.iter().map(|(id, lost)| vec![name(id), interval(*lost, number)]);
    let mut blocks = vec![
        Block::Heading(format!("A closer look at {} of {player}", words::games(insight.runs))),
        Block::Table(Table::new(0, &columns, insight.headroom.iter().map(wave))),
        Block::Text(terms::HEADROOM.into()),
    ];
    blocks.splice(1..1, usage::tables(level, insight));
    if !insight.lives_lost_by_enemy.is_empty() {
        blocks.push(Block::Table(Table::new(1, &["Enemy", "Lives lost a game"], enemies)));
    }
    blocks
}

/// All that is known of a batch.
pub fn page(level: &Level, observed: &[Observed]) -> Vec<Block> {
    let figures = [Figure::Lives, Figure::Gold, Figure::Earned, Figure::Spent];
    let mut blocks = vec![Block::Table(players(observed.iter().map(|player| &player.summary)))];
    let readings: Vec<_> = observed.iter().flat_map(|player| bands(level, &player.summary)).collect();
    blocks.extend((!readings.is_empty()).then(|| Block::Table(targets::readings_table(&readings))));
    for (along, heading) in [(Along::Waves, "By wave"), (Along::Time, "By game time")] {
        let mut charts = figures.map(|figure| curves::standing(observed, figure, along)).to_vec();
        charts.insert(2, curves::alive(observed, along));
        blocks.extend([Block::Heading(heading.into()), Block::Charts(charts)]);
    }
    let pressure = curves::headroom(observed).into_iter().chain(curves::losses(level, observed));
    blocks.extend([
        Block::Heading("Where it hurts".into()),
        Block::Text(terms::HEADROOM.into()),
        Block::Charts(pressure.collect()),
    ]);
    for (place, Observed { summary, insight }) in observed.iter().enumerate() {
        blocks.extend(by_wave(summary));
        if let Some(insight) = insight {
            blocks.extend(details(level, &summary.player, insight));
            blocks.push(Block::Charts(usage::charts(level, insight, Tone::of_player(&summary.player, place)).into()));
            blocks.push(Block::Heat(curves::heat_kinds(insight).map(|kind| curves::heat(insight, kind)).collect()));
        }
    }
    blocks
}
