//! What people did, laid out beside the bots.

use super::fit::{Check, Comparison, Fit, LEAST_TO_CHECK};
use super::{Endings, Group, Party, PlayedGame, Playtests, Site, Skipped, Tries};
use crate::balance::insight::{CLOSE_RUNS, HeatKind};
use crate::balance::report::curves::{self, Along, Figure, Observed};
use crate::balance::report::words::{self, count, interval, percent};
use crate::balance::report::{Block, Chart, Heat, Mark, Series, Table, Tone, Unit, batch, usage};
use crate::balance::stats::Estimate;
use crate::level::fields::Declared;
use crate::level::{Ending, Level, Persona};
use std::collections::HashMap;

/// Longer lists are cut here. The JSON report has them whole.
const LISTED_SITES: usize = 8;
const LISTED_REASONS: usize = 30;
const NAMED_FILES: usize = 5;

const UNPROVEN: &str = "The fit has been tested on bots' games alone: nobody has yet shown that it predicts people on \
    another level. Take its win rates as a first guess, and send the next version out too.";

/// The groups, and then the bots.
pub fn players(playtests: &Playtests, bots: &[Observed]) -> Vec<Observed> {
    playtests.groups.iter().map(|group| &group.observed).chain(bots).cloned().collect()
}

pub fn result_word(result: Ending) -> &'static str {
    match result {
        Ending::Won => "Won",
        Ending::Lost => "Lost",
        Ending::Stalled => "Stalled",
        Ending::Abandoned => "Gave up",
    }
}

/// Such as "Lost in wave 7".
pub fn result(game: &PlayedGame) -> String {
    match (game.result, game.wave) {
        (Ending::Won, _) => {
            format!("Won with {} {}", count(game.lives), if game.lives == 1 { "life" } else { "lives" })
        }
        (result, 0) => format!("{} before wave 1", result_word(result)),
        (result, wave) => format!("{} in wave {wave}", result_word(result)),
    }
}

pub fn author(party: Party, game: &PlayedGame) -> String {
    match &game.bot {
        Some(bot) => format!("the {bot} bot"),
        None if party == Party::Designer => party.name().into(),
        None if game.tester.is_none() => game.file.rsplit(['/', '\\']).next().unwrap_or_default().into(),
        None if game.nickname.is_empty() => "a tester".into(),
        None => game.nickname.clone(),
    }
}

/// Who played, and what must be known to read their figures.
pub fn provenance(group: &Group) -> String {
    let games = words::games(group.games.len() as u64);
    let mut sentences = vec![match (group.party, group.testers()) {
        (Party::Bots, _) => format!("{games} recorded by bots, not by people."),
        (Party::Designer, _) => format!("{games} of your own."),
        (_, 0) => format!("{games}."),
        (_, 1) => format!("{games}, from one tester."),
        (_, testers) => format!("{games}, from {} testers.", count(testers as u64)),
    }];
    for (games, what) in [
        (group.count(|game| game.result == Ending::Abandoned), "given up, which counts as lost"),
        (group.count(|game| game.rewound), "rewound"),
        (group.count(|game| game.tester.is_none()), "read from a plain plan, which names no player or level version"),
    ] {
        sentences.extend(
            (games > 0).then(|| format!("{} {} {what}.", count(games), if games == 1 { "was" } else { "were" })),
        );
    }
    sentences.join(" ")
}

pub fn tries(group: &Group) -> Option<Table> {
    let row = |(name, tries): (&str, Tries)| vec![name.into(), count(tries.runs), interval(tries.win_rate, percent)];
    let played = ["First", "Later"].into_iter().zip(group.tries()).filter(|(_, tries)| tries.runs > 0);
    Some(Table::new(1, &["Tries", "Games", "Win rate (95%)"], played.map(row))).filter(|table| !table.rows.is_empty())
}

fn endings_table(endings: &[Endings]) -> Table {
    let row = |at: &Endings| vec![at.wave.to_string(), count(at.lost), count(at.abandoned)];
    Table::new(0, &["Wave", "Lost", "Gave up"], endings.iter().map(row))
}

pub fn endings_chart(group: &Group, tone: Tone) -> Chart {
    let (endings, last) = (group.endings(), group.observed.summary.drawn_waves());
    let series = |name: &str, tone, games: fn(&Endings) -> u64| {
        let first = endings.first().map_or(1, |at| at.wave.min(1));
        let games = |wave| endings.iter().find(|at| at.wave == wave).map_or(0, games) as f64;
        let marks = (first..=last).map(|wave| Mark { x: wave as f64, y: Estimate::exactly(games(wave)) });
        Series { name: name.into(), tone, marks: marks.collect() }
    };
    let series = vec![series("lost", tone, |at| at.lost), series("gave up", Tone::Ghost, |at| at.abandoned)];
    Chart::bars("Where they lost or gave up", "Wave", "Games", Unit::Number, series)
}

/// What they built, and their favourite places for it.
pub fn building(level: &Level, group: &Group) -> Vec<Block> {
    let row = |Site { tower, at, games }: Site| {
        let name = level.preset.tower_index(&tower).map_or(&*tower, |index| level.preset.towers[index].label());
        vec![name.to_owned(), format!("{}, {}", at.x, at.y), percent(games as f64 / group.games.len() as f64)]
    };
    let sites = Table::new(
        2,
        &["Most built", "On tile", "Share of games"],
        group.sites().into_iter().take(LISTED_SITES).map(row),
    );
    let mut blocks = Vec::new();
    if let Some(insight) = group.observed.insight.as_ref().filter(|_| !sites.rows.is_empty()) {
        blocks.push(Block::Table(sites));
        blocks.extend(usage::tables(level, insight));
        if group.games.len() as u64 > CLOSE_RUNS {
            blocks.push(Block::Text(format!("Tower use is from the first {CLOSE_RUNS} games.")));
        }
    }
    blocks
}

fn remarks(group: &Group) -> impl Iterator<Item = Block> {
    let remark = |game: &PlayedGame| {
        let attempt = game.attempt.map(|attempt| format!(", try {attempt}")).unwrap_or_default();
        Block::Text(format!(
            "{}{attempt}, {}: “{}”",
            author(group.party, game),
            result(game).to_lowercase(),
            game.remark
        ))
    };
    group.games.iter().filter(|game| !game.remark.is_empty()).map(remark)
}

/// One line for each reason, with the files that it holds for.
pub fn skipped(skipped: &[Skipped]) -> Vec<String> {
    let (mut reasons, mut places) = (Vec::<(&str, Vec<&Skipped>)>::new(), HashMap::new());
    for skip in skipped {
        let place = *places.entry(&skip.reason).or_insert(reasons.len());
        reasons.resize(reasons.len().max(place + 1), (&skip.reason, Vec::new()));
        reasons[place].1.push(skip);
    }
    let line = |(reason, skips): &(&str, Vec<&Skipped>)| {
        let name = |skips: &[&Skipped]| match skips {
            [Skipped { file, game: None, .. }] => file.clone(),
            [Skipped { file, game: Some(number), .. }] => format!("{file} (game {number})"),
            _ => format!("{} ({})", skips[0].file, words::games(skips.len() as u64)),
        };
        let mut files = skips.chunk_by(|a, b| a.file == b.file);
        let named = files.by_ref().take(NAMED_FILES).map(name).collect::<Vec<_>>().join(", ");
        match files.count() {
            0 => format!("{named}: {reason}"),
            more => format!("{named} and {} more: {reason}", count(more as u64)),
        }
    };
    let mut lines: Vec<_> = reasons.iter().take(LISTED_REASONS).map(line).collect();
    let rest: usize = reasons.iter().skip(LISTED_REASONS).map(|(_, skips)| skips.len()).sum();
    lines.extend((rest > 0).then(|| format!("{} more were skipped for other reasons.", count(rest as u64))));
    lines
}

/// The whole report. A terminal leaves its pictures out.
pub fn page(level: &Level, playtests: &Playtests, bots: &[Observed], fitted: Option<&Fit>) -> Vec<Block> {
    let players = players(playtests, bots);
    let [lives, gold] = [Figure::Lives, Figure::Gold].map(|figure| curves::standing(&players, figure, Along::Waves));
    let [headroom, _] = curves::headroom(&players);
    let mut blocks = vec![
        Block::Table(batch::players(players.iter().map(|player| &player.summary))),
        Block::Charts(vec![lives, gold, curves::alive(&players, Along::Waves), headroom]),
    ];
    for kind in [HeatKind::Building, HeatKind::Kills] {
        let heat = |Observed { summary, insight }: &Observed| {
            let heat = curves::heat(insight.as_ref()?, kind);
            Some(Heat { title: format!("{}: {}", heat.title, summary.player), ..heat })
        };
        blocks.push(Block::Heat(players.iter().filter_map(heat).collect()));
    }
    for (place, group) in playtests.groups.iter().enumerate() {
        let (summary, endings) = (&group.observed.summary, group.endings());
        blocks.extend([Block::Heading(batch::headline(summary)), Block::Text(provenance(group))]);
        blocks.extend(tries(group).map(Block::Table));
        blocks.push(Block::Table(batch::wave_table(summary)));
        if !endings.is_empty() {
            let chart = endings_chart(group, Tone::of_player(&summary.player, place));
            blocks.extend([Block::Charts(vec![chart]), Block::Table(endings_table(&endings))]);
        }
        blocks.extend(building(level, group));
        blocks.extend(remarks(group).next().map(|_| Block::Heading("Remarks".into())));
        blocks.extend(remarks(group));
    }
    if let Some(fitted) = fitted {
        blocks.push(Block::Heading(format!("The persona “{}”", fitted.persona.name)));
        blocks.extend(fit(fitted));
    }
    if !playtests.skipped.is_empty() {
        blocks.push(Block::Heading(format!("Skipped: {}", count(playtests.skipped.len() as u64))));
        blocks.extend(skipped(&playtests.skipped).into_iter().map(Block::Text));
    }
    blocks
}

pub fn fit(fit: &Fit) -> Vec<Block> {
    let Fit { persona, players, games, check, habits, .. } = fit;
    let mut blocks = vec![verdict(fit)];
    if let Some(Check { measures, games: unseen, .. }) = check {
        let row = |it: &Comparison| {
            let [theirs, own] = [it.unseen, it.persona].map(|figure| interval(figure, |value| it.unit.write(value)));
            vec![it.measure.clone(), theirs, own, if it.matches { "alike" } else { "differs" }.into()]
        };
        let columns = ["Measure", &format!("{unseen} unseen games (95%)"), &persona.name, ""];
        blocks.push(Block::Table(Table::new(1, &columns, measures.iter().map(row))));
    }
    let habits = if habits.is_empty() { String::new() } else { format!(" It {}.", habits.join(", ")) };
    let basis = format!("It was fitted to {} of {players}.{habits}", words::games(*games as u64));
    let borrowed = format!("What this level does not bring out is as in the {} bot.", fit.nearest_bot);
    blocks.extend([Block::Text(format!("{basis} {borrowed}")), Block::Table(traits(persona))]);
    blocks.push(Block::Text(UNPROVEN.into()));
    blocks
}

fn traits(persona: &Persona) -> Table {
    let rows = Persona::TYPE.numbers().filter_map(|(leaf, _)| {
        let meaning = leaf.field.help.split(". ").next()?.trim().trim_end_matches('.');
        Some(vec![leaf.field.name.to_owned(), meaning.to_owned(), words::number(leaf.number(persona)?)])
    });
    Table::new(2, &["Trait", "Means", "Value"], rows)
}

fn verdict(fit: &Fit) -> Block {
    let Some(check) = &fit.check else {
        let text = format!("There are too few games to tell how well it plays like them. That takes {LEAST_TO_CHECK}.");
        return Block::Verdict { is_good: false, text };
    };
    let rivals: Vec<_> = check.bots.iter().map(|(bot, matched)| format!("{bot} in {matched}")).collect();
    let text = format!(
        "It plays like {} that the fit did not see in {} of {} measures ({}).{}",
        words::games(check.games as u64),
        check.matched,
        check.measures.len(),
        rivals.join(", "),
        if check.is_good { "" } else { " That is a loose fit, so trust its figures less." }
    );
    Block::Verdict { is_good: check.is_good, text }
}
