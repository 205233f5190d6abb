//! An audit as blocks, and as a sheet.

use super::curves::{self, Along, Figure};
use super::words::{factor, interval, percent};
use super::{Block, Chart, Series, Table, Tone, Unit, terms};
use crate::balance::audit::{Audit, Finding, SupportTrial, TowerTrial};
use crate::balance::stats::Estimate;
use crate::level::Level;

fn alarm(finding: &Finding) -> Block {
    Block::Alarm { title: finding.title(), text: format!("{} {}", finding.text, finding.advice), place: finding.place }
}

fn strengths(level: &Level, audit: &Audit) -> Chart {
    let tone = Tone::of_player(&audit.player, 0);
    let series = vec![
        Series::by_category("without it", tone, audit.towers.iter().map(|trial| trial.banned)),
        Series::by_category("with it alone", Tone::Ghost, audit.towers.iter().map(|trial| trial.alone)),
    ];
    Chart {
        categories: audit.towers.iter().map(|trial| level.preset.towers[trial.tower].label().to_owned()).collect(),
        reference: Some(1.0),
        ..Chart::bars("Strength", "Tower", "Of that with every tower", Unit::Share, series)
    }
}

fn trials(level: &Level, audit: &Audit) -> impl Iterator<Item = Table> {
    let strength =
        |share: Estimate, is_hopeless: bool| if is_hopeless { "cannot win".into() } else { interval(share, percent) };
    let tower = |trial: &TowerTrial| {
        let [fails_banned, fails_alone] = trial.is_hopeless;
        let shares = [
            strength(trial.banned, fails_banned),
            strength(trial.alone, fails_alone),
            interval(trial.pick_rate, percent),
        ];
        let name = level.preset.towers[trial.tower].label().to_owned();
        [name].into_iter().chain(shares).chain([percent(trial.gold_share)]).collect()
    };
    let support = |trial: &SupportTrial| {
        let shares = [trial.banned, trial.pick_rate].map(|share| interval(share, percent));
        [trial.support.label(level), trial.kind].map(str::to_owned).into_iter().chain(shares).collect()
    };
    let columns = ["Tower", "Strength without it", "With it alone", "Bought in", "Share of gold"];
    let towers = Table::new(1, &columns, audit.towers.iter().map(tower));
    let supports =
        Table::new(2, &["Name", "Kind", "Strength without it", "Used in"], audit.supports.iter().map(support));
    [towers, supports].into_iter().filter(|table| !table.rows.is_empty())
}

pub fn blocks(level: &Level, audit: &Audit) -> Vec<Block> {
    let (rate, hp) = (interval(audit.win_rate, percent), interval(audit.breaking_point, factor));
    let mut blocks = vec![Block::Text(format!("{} wins {rate}. Its breaking point is {hp} enemy hp.", audit.player))];
    if !audit.unchecked.is_empty() {
        let text = format!("Unfinished. Not yet looked at: {}.", audit.unchecked.join(", "));
        blocks.push(Block::Verdict { is_good: false, text });
    } else if audit.findings.is_empty() {
        blocks.push(Block::Verdict { is_good: true, text: "Nothing is wrong that the audit can find.".into() });
    }
    blocks.extend(audit.findings.iter().map(alarm));
    blocks.push(Block::Heading("The evidence".into()));
    blocks.extend(audit.notes.iter().cloned().map(Block::Text));
    let plain = audit.without_upgrades.map(|share| interval(share, percent));
    blocks.extend(plain.map(|share| Block::Text(format!("Without upgrades {} is {share} as strong.", audit.player))));
    blocks.extend(trials(level, audit).map(Block::Table));
    blocks.push(Block::Text(format!("{} {}", terms::BREAKING_POINT, terms::STRENGTH)));
    let observed = [audit.observed.clone()];
    let ([headroom, _], [by_wave, ..]) = (curves::headroom(&observed), curves::losses(level, &observed));
    let standings = [Figure::Lives, Figure::Gold].map(|figure| curves::standing(&observed, figure, Along::Waves));
    let strengths = (!audit.towers.is_empty()).then(|| strengths(level, audit));
    blocks.push(Block::Charts(strengths.into_iter().chain([headroom, by_wave]).chain(standings).collect()));
    blocks
}

pub fn sheet<'a>(audits: impl Iterator<Item = (&'a str, &'a Audit)>) -> Table {
    let rows = audits.flat_map(|(level, audit)| {
        let cells = move |found: &'a Finding| [level, &audit.player, found.label(), &found.subject, &found.text];
        audit.findings.iter().map(move |finding| cells(finding).map(str::to_owned).to_vec())
    });
    Table::new(5, &["level", "player", "kind", "subject", "text"], rows)
}
