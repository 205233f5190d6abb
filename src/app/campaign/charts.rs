//! Win rate and breaking point across a campaign, with the version before in grey.

use super::survey::{Entry, Reading, Survey};
use crate::balance::report::{Chart, Mark, Series, Tone, Unit, curves, terms};
use crate::balance::stats::Estimate;
use crate::level::Persona;

const WIN_RATE: &str = "The share of games won. Where a bot wins all of its games or none, the breaking point still \
    tells the levels apart.";

pub fn both(entries: &[Entry], bots: &[&Persona], survey: &Survey) -> [Chart; 2] {
    let chart = |title, y_label, unit, measure: fn(&Reading) -> Estimate| {
        let series = |bot: &Persona, tone, name, is_before: bool| {
            let mark = |(entry, x): (&Entry, u32)| {
                let known = survey.of(entry, bot)?;
                let reading = known.before.as_ref().filter(|_| is_before).unwrap_or(&known.now);
                Some(Mark { x: x.into(), y: measure(reading) })
            };
            Series { name, tone, marks: entries.iter().zip(0..).filter_map(mark).collect() }
        };
        let has_moved =
            |bot: &&&Persona| entries.iter().any(|it| survey.of(it, bot).is_some_and(|it| it.before.is_some()));
        let before =
            bots.iter().filter(has_moved).map(|bot| series(bot, Tone::Ghost, format!("{}, before", bot.name), true));
        let now = bots
            .iter()
            .zip(0..)
            .map(|(bot, place)| series(bot, Tone::of_player(&bot.name, place), bot.name.clone(), false));
        Chart {
            categories: entries.iter().map(Entry::name).collect(),
            ..Chart::lines(title, "Level", y_label, unit, before.chain(now).collect())
        }
    };
    [
        Chart { help: WIN_RATE, ..chart("Win rate", curves::SHARE, Unit::Share, Reading::win_rate) },
        Chart {
            help: terms::BREAKING_POINT,
            ..chart("Breaking point", "Factor on enemy hp", Unit::Factor, Reading::breaking_point)
        },
    ]
}
