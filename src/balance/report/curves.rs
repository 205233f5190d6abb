//! A batch's charts, with every player overlaid.

use super::{Chart, Heat, Mark, Series, Tone, Unit, terms};
use crate::balance::insight::{Headroom, HeatKind, Insight};
use crate::balance::stats::Estimate;
use crate::balance::summary::{Spread, StandingSpread, Summary, WaveSummary};
use crate::level::Level;
use crate::sim::Standing;

pub const BAND: &str = "Median, 10–90%";
pub const SHARE: &str = "Share, 95% interval";
const MEAN: &str = "Mean, 95% interval";

/// One player's batch, and the closer look at it if one was taken.
#[derive(Clone, Debug, PartialEq)]
pub struct Observed {
    pub summary: Summary,
    pub insight: Option<Insight>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Figure {
    Lives,
    Gold,
    Earned,
    Spent,
}

impl Figure {
    pub fn title(self) -> &'static str {
        ["Lives", "Gold held", "Gold earned", "Gold spent"][self as usize]
    }

    fn spread(self, standing: &StandingSpread) -> Spread {
        [standing.lives, standing.gold, standing.earned, standing.spent][self as usize]
    }

    pub fn of(self, standing: &Standing) -> f64 {
        [standing.lives, standing.gold, standing.earned, standing.spent][self as usize] as f64
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Along {
    Waves,
    Time,
}

impl Along {
    fn label(self) -> &'static str {
        ["After wave", "Game time, s"][self as usize]
    }
}

fn each(players: &[Observed], marks: impl Fn(&Observed) -> Vec<Mark>) -> Vec<Series> {
    let series = |(index, player): (usize, &Observed)| Series {
        name: player.summary.player.clone(),
        tone: Tone::of_player(&player.summary.player, index),
        marks: marks(player),
    };
    players.iter().enumerate().map(series).collect()
}

fn closely(players: &[Observed], marks: impl Fn(&Insight) -> Vec<Mark>) -> Vec<Series> {
    each(players, |player| player.insight.as_ref().map(&marks).unwrap_or_default())
}

fn furthest(players: &[Observed]) -> usize {
    players.iter().map(|player| player.summary.drawn_waves()).max().unwrap_or(0)
}

/// Gold is of the games that are still alive: what a lost game was left with says nothing of later waves.
pub fn standing(players: &[Observed], figure: Figure, along: Along) -> Chart {
    if figure == Figure::Lives {
        return standing_of_all(players, figure, along);
    }
    let living = |player: &Observed| -> Vec<(Mark, u64)> {
        let mark =
            |x, living: Option<StandingSpread>, games| Some((Mark::of_spread(x, figure.spread(&living?)), games));
        match (along, &player.insight) {
            (Along::Waves, _) => {
                player.summary.waves.iter().map_while(|at| mark(at.wave as f64, at.living, at.alive)).collect()
            }
            (Along::Time, Some(insight)) => {
                let games = |share: Estimate| (share.value * insight.runs as f64).round() as u64;
                insight.by_time.iter().map_while(|at| mark(at.seconds.round(), at.living, games(at.alive))).collect()
            }
            (Along::Time, None) => Vec::new(),
        }
    };
    let series = each(players, |player| living(player).into_iter().map(|(mark, _)| mark).collect());
    let games = |player: &Observed| (player.summary.player.clone(), living(player).iter().map(|it| it.1).collect());
    Chart {
        help: "Only games that are still alive count. Point at a line to see how many.",
        games: players.iter().map(games).collect(),
        ..Chart::lines(figure.title(), along.label(), BAND, Unit::Number, series)
    }
}

/// With the lost games, which keep the gold that they ended with.
pub fn standing_of_all(players: &[Observed], figure: Figure, along: Along) -> Chart {
    let series = match along {
        Along::Waves => each(players, |player| {
            let spread =
                |at: &WaveSummary| if figure == Figure::Lives { at.lives_left } else { figure.spread(&at.after) };
            let waves = player.summary.waves.iter().take(furthest(players));
            waves.map(|wave| Mark::of_spread(wave.wave as f64, spread(wave))).collect()
        }),
        Along::Time => closely(players, |insight| {
            insight.by_time.iter().map(|at| Mark::of_spread(at.seconds.round(), figure.spread(&at.standing))).collect()
        }),
    };
    let help = match figure {
        Figure::Lives => "All games count, and a lost one has no lives.",
        _ => "All games count, and a lost one keeps the gold that it ended with.",
    };
    Chart { help, ..Chart::lines(figure.title(), along.label(), BAND, Unit::Number, series) }
}

pub fn alive(players: &[Observed], along: Along) -> Chart {
    let series = match along {
        Along::Waves => each(players, |Observed { summary, .. }| {
            let waves = summary.waves.iter().take(furthest(players));
            waves.map(|wave| Mark { x: wave.wave as f64, y: Estimate::share(wave.alive, summary.runs) }).collect()
        }),
        Along::Time => closely(players, |insight| {
            insight.by_time.iter().map(|at| Mark { x: at.seconds.round(), y: at.alive }).collect()
        }),
    };
    Chart { help: terms::STILL_ALIVE, ..Chart::lines("Still alive", along.label(), SHARE, Unit::Share, series) }
}

/// Before a leak, and before defeat.
pub fn headroom(players: &[Observed]) -> [Chart; 2] {
    let leak = closely(players, |insight| {
        insight.headroom.iter().map(|at| Mark::of_spread(at.wave as f64, at.without_leak)).collect()
    });
    // The median player is often safe from a wave that ends one game in five, so the line follows the weak ones.
    let defeat = closely(players, |insight| {
        let mark = |at: &Headroom| {
            let Spread { min, p10, p50, .. } = at.without_defeat;
            Mark { x: at.wave as f64, y: Estimate { value: p10, low: min, high: p50 } }
        };
        insight.headroom.iter().filter(|at| at.alive_before > 0).map(mark).collect()
    });
    [
        Chart {
            help: "How much more hp the wave could have before it costs the median game a life.",
            ..Chart::lines("Headroom before a leak", "Wave", BAND, Unit::Factor, leak)
        },
        Chart {
            help: "The same before it ends one game in ten. The band is worst to median.",
            ..Chart::lines("Headroom before defeat", "Wave", "For 9 games in 10", Unit::Factor, defeat)
        },
    ]
}

/// By wave, by enemy, and the lives that games ended with.
pub fn losses(level: &Level, players: &[Observed]) -> [Chart; 3] {
    let by_wave = closely(players, |insight| {
        insight.lives_lost_by_wave.iter().zip(1..).map(|(&y, wave)| Mark { x: f64::from(wave), y }).collect()
    });
    let lost_to =
        |insight: &Insight, id: &str| insight.lives_lost_by_enemy.iter().find(|row| row.0 == id).map(|row| row.1);
    let insights = || players.iter().filter_map(|player| player.insight.as_ref());
    let leaked: Vec<_> = level
        .preset
        .enemies
        .iter()
        .filter(|enemy| insights().any(|insight| lost_to(insight, &enemy.id).is_some()))
        .collect();
    let by_enemy = closely(players, |insight| {
        let lost = leaked.iter().map(|enemy| lost_to(insight, &enemy.id).unwrap_or_default());
        lost.zip(0..).map(|(y, x)| Mark { x: f64::from(x), y }).collect()
    });
    let categories = leaked.iter().map(|enemy| enemy.label().to_owned()).collect();
    [
        Chart::bars("Lives lost by wave", "Wave", MEAN, Unit::Number, by_wave),
        Chart { categories, ..Chart::bars("Lives lost by enemy", "Enemy", MEAN, Unit::Number, by_enemy) },
        final_lives(level.economy.lives, players),
    ]
}

fn final_lives(start: u64, players: &[Observed]) -> Chart {
    let width = start.div_ceil(25).max(1);
    let series = each(players, |Observed { summary, .. }| {
        // Defeat has a bar of its own.
        let mut bins = vec![0; start.div_ceil(width) as usize + 1];
        summary.final_lives.iter().for_each(|&(lives, games)| bins[lives.min(start).div_ceil(width) as usize] += games);
        let mark = |(games, bin): (u64, u64)| Mark { x: (bin * width) as f64, y: Estimate::share(games, summary.runs) };
        bins.into_iter().zip(0..).map(mark).collect()
    });
    let x_label = if width == 1 { "Lives at the end" } else { "Lives at the end, up to" };
    Chart::bars("Final lives", x_label, SHARE, Unit::Share, series)
}

pub fn heat(insight: &Insight, kind: HeatKind) -> Heat {
    let [_, title, unit] = kind.words();
    Heat { title: title.into(), unit, values: insight.heat[kind as usize].clone() }
}

/// The heatmaps that have anything to show.
pub fn heat_kinds(insight: &Insight) -> impl Iterator<Item = HeatKind> {
    HeatKind::ALL.into_iter().filter(|&kind| insight.heat[kind as usize].iter().any(|&value| value > 0.0))
}

/// Puts an earlier chart's series behind a chart's own, in grey. Players that it no longer has are left out.
pub fn with_ghost(mut chart: Chart, mut earlier: Chart, suffix: &str) -> Chart {
    earlier.series.retain(|old| chart.series.iter().any(|series| series.name == old.name));
    let ghost = |series: Series| Series { name: format!("{}, {suffix}", series.name), tone: Tone::Ghost, ..series };
    chart.series.splice(..0, earlier.series.into_iter().map(ghost));
    chart
}
