//! Games that end as they should not: never, or with the wrong winner.

use super::{About, Case, Kind};
use crate::balance::batch::{Batch, Sample, pair};
use crate::balance::report::words::{factor, games, interval, percent};
use crate::balance::summary::Summary;
use crate::balance::{GameRunner, Halt};
use crate::bots::Contestant;
use crate::level::{Persona, Plan};
use std::sync::Arc;

/// A weaker bot beats a stronger one when it wins this much more often, and chance would do that this seldom.
const UPSET_LEAD: f64 = 0.12;
const UPSET_CHANCE: f64 = 0.01;

pub fn check(case: &mut Case) -> Result<(), Halt> {
    case.progress.expect(case.sample.runs);
    let idle = Summary::play(case.level, &Contestant::Plan(Arc::new(Plan::default())), case.sample, case.progress)?;
    if idle.wins > 0 {
        let rate = interval(idle.win_estimate(), percent);
        let text = format!("A player who builds nothing wins {rate}: the waves cannot take all the lives.");
        case.report(Kind::IdleWins, About::Level, text);
    }
    let Summary { stalled, runs, player, .. } = case.audit.observed.summary.clone();
    if stalled > 0 {
        let text = format!(
            "{stalled} of {} never end: enemies stay on the map without dying or leaking, or too many gather.",
            games(runs)
        );
        case.report(Kind::Stall, About::Level, text);
    }
    let hp = factor(case.breaking_point.factor().value);
    if case.breaking_point.is_hopeless() {
        case.report(Kind::Unwinnable, About::Level, format!("{player} does not win even at {hp} the enemy hp."));
    } else if case.breaking_point.is_unbounded() {
        case.note(format!("{player} still wins at {hp} the enemy hp, so the towers cannot be told apart."));
    }
    Ok(())
}

/// Each bot of the ladder, against the best of those below it.
pub fn upsets(case: &mut Case) -> Result<(), Halt> {
    let sample = Sample { runs: 2 * case.sample.runs, ..case.sample };
    let mut best: Option<(&Persona, Batch)> = None;
    for (place, bot) in case.ladder.iter().enumerate() {
        // The strongest takes longest to prepare, and cannot be beaten by bots that hardly win.
        if place + 1 == case.ladder.len() && best.as_ref().is_none_or(|best| best.1.win_rate().value < UPSET_LEAD) {
            break;
        }
        case.progress.expect(sample.runs);
        let runner = GameRunner::new(case.level, &Contestant::Bot(bot.clone()), case.progress)?;
        let batch = Batch::play(&runner, sample, case.progress)?;
        let Some((weaker, to_beat)) = best.as_ref().filter(|best| best.1.win_rate().value > batch.win_rate().value)
        else {
            best = Some((bot, batch));
            continue;
        };
        let paired = pair(batch.kept(), to_beat.kept());
        if paired.change().value >= UPSET_LEAD && paired.p_value() < UPSET_CHANCE {
            let [weak, strong] = [to_beat, &batch].map(|batch| interval(batch.win_rate(), percent));
            let text = format!(
                "{} wins {weak}, and {} only {strong}. Either the level holds a trap, and punishes play that looks \
                 better, or the stronger bot misjudges something here and its figures should not be trusted.",
                weaker.name, bot.name
            );
            case.report(Kind::Upset, About::Bot(&bot.name), text);
        }
    }
    Ok(())
}
