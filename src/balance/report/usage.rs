//! What towers, allies, heroes, abilities and skills did, as tables and charts.

use super::curves::SHARE;
use super::words::{interval, number, percent};
use super::{Block, Chart, Series, Table, Tone, Unit};
use crate::balance::insight::{Deeds, Insight, SupportUsage, Usage};
use crate::balance::stats::Estimate;
use crate::level::Level;

const TOWERS_KEY: &str = "Value is the damage a second that 100 gold of the tower really dealt while a wave was on, with \
    its troops and skills. Idle is the share of that time with no target. Overkill and Armor are the shares of its \
    damage that those took. An upgrade's row covers the towers that have it.";
const FIGHTS_KEY: &str = "Held is the seconds for which enemies were kept standing, Taken the damage received, and Lost \
    how many were killed, all for one game.";
const DEEDS: [&str; 6] = ["Damage", "Kills", "Healed", "Held, s", "Taken", "Lost"];

fn give_or_take(estimate: Estimate) -> String {
    match estimate.half_width() {
        _ if estimate.value == 0.0 => String::new(),
        0.0 => number(estimate.value),
        margin => format!("{} ± {}", number(estimate.value), number(margin)),
    }
}

fn deed_cells(deeds: &Deeds) -> impl Iterator<Item = String> {
    let rest = [deeds.kills, deeds.healed, deeds.seconds_held, deeds.damage_taken, deeds.lost].map(Estimate::exactly);
    [deeds.damage].into_iter().chain(rest).map(give_or_take)
}

/// So that a level with no fighting has no columns about it.
fn without_empty_columns(mut table: Table) -> Table {
    let filled: Vec<_> = (0..table.columns.len()).map(|at| table.rows.iter().any(|row| !row[at].is_empty())).collect();
    for line in table.rows.iter_mut().chain([&mut table.columns]) {
        let mut filled = filled.iter();
        line.retain(|_| filled.next() == Some(&true));
    }
    table
}

fn towers(level: &Level, usage: &[Usage]) -> Table {
    let row = |usage: &Usage| {
        let tower = &level.preset.towers[usage.tower];
        let name = usage.upgrade.map_or(tower.label().into(), |index| format!("  + {}", tower.upgrades[index].label()));
        let share_lost =
            |lost: f64| (usage.fired() > 0.0).then(|| (100.0 * lost / usage.fired()).round() / 100.0 + 0.0);
        let shares = [usage.idle_share, share_lost(usage.overkill), share_lost(usage.armor)];
        [name, interval(usage.pick_rate, percent), number(usage.bought), give_or_take(usage.measured)]
            .into_iter()
            .chain(shares.map(|share| share.map(percent).unwrap_or_default()))
            .chain(deed_cells(&usage.deeds))
            .collect()
    };
    let columns = [&["Tower", "Bought in", "Per game", "Value", "Idle", "Overkill", "Armor"][..], &DEEDS].concat();
    without_empty_columns(Table::new(1, &columns, usage.iter().map(row)))
}

fn supports(level: &Level, usage: &[SupportUsage]) -> Table {
    let row = |usage: &SupportUsage| {
        let name = usage.support.label(level).to_owned();
        let head = [name, usage.kind.into(), interval(usage.pick_rate, percent), number(usage.uses)];
        head.into_iter().chain(deed_cells(&usage.deeds)).collect()
    };
    let columns = [&["Name", "Kind", "Used in", "Per game"][..], &DEEDS].concat();
    without_empty_columns(Table::new(2, &columns, usage.iter().map(row)))
}

/// The towers, then the heroes, abilities, allies and skills, and what the columns mean.
pub fn tables(level: &Level, insight: &Insight) -> Vec<Block> {
    let mut blocks = vec![Block::Table(towers(level, &insight.towers)), Block::Text(TOWERS_KEY.into())];
    blocks.extend((!insight.supports.is_empty()).then(|| Block::Table(supports(level, &insight.supports))));
    let mut deeds = insight.towers.iter().map(|row| &row.deeds).chain(insight.supports.iter().map(|row| &row.deeds));
    let has_fights = deeds.any(|deeds| deeds.seconds_held + deeds.damage_taken > 0.0);
    blocks.extend(has_fights.then(|| Block::Text(FIGHTS_KEY.into())));
    blocks
}

/// What each tower does for its gold, and how often it is built.
pub fn charts(level: &Level, insight: &Insight, tone: Tone) -> [Chart; 2] {
    let towers = || insight.towers.iter().filter(|usage| usage.upgrade.is_none());
    let chart = |title, y_label, unit, series| Chart {
        categories: towers().map(|usage| level.preset.towers[usage.tower].label().to_owned()).collect(),
        ..Chart::bars(title, "Tower", y_label, unit, series)
    };
    let fired = towers().map(|usage| Estimate::exactly(usage.fired()));
    let fired = Series::by_category("before armor and overkill", Tone::Ghost, fired);
    let dealt = Series::by_category("dealt", tone, towers().map(|usage| usage.measured));
    let bought = Series::by_category("games with it", tone, towers().map(|usage| usage.pick_rate));
    [
        chart("Value", "Damage a second, for 100 gold", Unit::Number, vec![fired, dealt]),
        chart("Bought in", SHARE, Unit::Share, vec![bought]),
    ]
}
