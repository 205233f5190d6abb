//! Heroes and abilities that carry a level, or do nothing for it, and what allies and skills are worth.

use super::{About, Case, Kind, SupportTrial, variants};
use crate::balance::Halt;
use crate::balance::insight::{Support, SupportUsage};
use crate::balance::report::words::{interval, percent};
use crate::bots::Contestant;
use crate::level::Habit;

/// A hero or ability carries any level whose strength without it is below `always`. Below `if_decisive`, it does so
/// if the win rate falls far.
#[derive(Clone, Copy)]
struct Limit {
    always: f64,
    if_decisive: f64,
}

const OF_ABILITY: Limit = Limit { always: 0.85, if_decisive: 0.9 };
/// A hero is meant to matter, so it has more rope.
const OF_HERO: Limit = Limit { always: 0.75, if_decisive: 0.85 };
/// A fall that turns a level which is mostly won into one that is mostly lost, and the games that can tell it.
const DECISIVE_FALL: f64 = 0.45;
const DECIDING_RUNS: u64 = 300;
/// An ability is useless when it is used in less than this share of games.
const UNUSED: f64 = 0.02;
/// Each costs a trial. Heroes and abilities come first.
const MOST_TRIED: usize = 10;

pub fn check(case: &mut Case) -> Result<(), Halt> {
    if !case.has_breaking_point() {
        return Ok(());
    }
    let (unused, mut used): (Vec<_>, Vec<_>) =
        case.fair.supports.iter().cloned().partition(|row| row.pick_rate.value < UNUSED);
    let would_use = matches!(case.gauge.contestant(), Contestant::Bot(bot) if bot.may(Habit::UseAbilities));
    for row in unused.iter().filter(|row| would_use && matches!(row.support, Support::Ability(_))) {
        let (name, rate) = (row.support.label(case.level), interval(row.pick_rate, percent));
        case.report(Kind::Useless, About::Support(row), format!("{name} is used in {rate} of games."));
    }
    used.sort_by(|a, b| {
        let is_minor = |row: &SupportUsage| limit(row.support).is_none();
        is_minor(a).cmp(&is_minor(b)).then(b.deeds.damage.value.total_cmp(&a.deeds.damage.value))
    });
    if used.len() > MOST_TRIED {
        let count = used.len();
        case.note(format!(
            "Of {count} heroes, abilities, allies and skills, the {MOST_TRIED} that do most were tried."
        ));
    }
    used.iter().take(MOST_TRIED).try_for_each(|row| try_without(case, row))
}

fn limit(support: Support) -> Option<Limit> {
    match support {
        Support::Ability(_) => Some(OF_ABILITY),
        Support::Hero(_) => Some(OF_HERO),
        Support::Ally(_) | Support::Skill(_) => None,
    }
}

fn try_without(case: &mut Case, row: &SupportUsage) -> Result<(), Halt> {
    let without = variants::without_support(case.level, row.support);
    let banned = match case.strength(&without) {
        // The level cannot be played without it.
        Err(Halt::Refused(_)) => return Ok(()),
        strength => strength?,
    };
    let SupportUsage { kind, support, pick_rate, .. } = *row;
    case.audit.supports.push(SupportTrial { kind, id: row.id.clone(), support, banned, pick_rate });
    let Some(limit) = limit(support).filter(|limit| banned.value < limit.if_decisive) else { return Ok(()) };
    let is_weak = banned.value < limit.always && banned.high < (1.0 + limit.always) / 2.0;
    let [with, without] = [case.win_rate_in(case.level, DECIDING_RUNS)?, case.win_rate_in(&without, DECIDING_RUNS)?];
    if is_weak || with.value - without.value >= DECISIVE_FALL {
        let (name, bot) = (support.label(case.level), &case.audit.player);
        let mut text =
            format!("{name} carries the level: without it, {bot} is only {} as strong", interval(banned, percent));
        if without.high < with.low {
            text += &format!(", and its win rate falls from {} to {}", percent(with.value), percent(without.value));
        }
        case.report(Kind::Dominant, About::Support(row), text + ".");
    }
    Ok(())
}
