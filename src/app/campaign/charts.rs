//! Difficulty and win rate across a campaign, with the version before in grey.

use super::survey::{Entry, Reading, Survey};
use crate::balance::report::{Chart, Mark, Series, Tone, Unit, curves};
use crate::balance::stats::Estimate;
use crate::level::Persona;

pub fn both(entries: &[Entry], bots: &[&Persona], survey: &Survey) -> [Chart; 2] {
    let chart = |title, y_label, measure: fn(&Reading) -> Estimate| {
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
            ..Chart::lines(title, "Level", y_label, Unit::Share, before.chain(now).collect())
        }
    };
    [
        Chart { reference: Some(1.0), ..chart("Difficulty", "Hp, of the most it beats", Reading::difficulty) },
        chart("Win rate", curves::SHARE, |reading| reading.win_rate),
    ]
}
