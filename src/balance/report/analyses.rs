//! Comparisons, sweeps and rankings: each as blocks, and as a sheet of plain numbers.

use super::curves::{self, Along, Figure, Observed};
use super::words::{count, factor, games, interval, number, percent, points, setting, signed};
use super::{Block, Chart, Grid, Mark, Series, Table, Tone, Unit};
use crate::balance::compare::{Comparison, PlayerComparison, Shift};
use crate::balance::rank::{Influence, Ranking};
use crate::balance::stats::Estimate;
use crate::balance::summary::Summary;
use crate::balance::sweep::{Sweep, SweepPoint};

/// Longer lists are cut, except in JSON and CSV.
const LISTED: usize = 30;

fn plain(values: impl IntoIterator<Item = f64>) -> impl Iterator<Item = String> {
    values.into_iter().map(|value| value.to_string())
}

fn ends(estimate: Estimate) -> [f64; 3] {
    [estimate.value, estimate.low, estimate.high]
}

fn noise(significant: bool) -> String {
    if significant { "real" } else { "within noise" }.into()
}

fn cut(mut table: Table, what: &str) -> Vec<Block> {
    let more = table.rows.len().saturating_sub(LISTED);
    table.rows.truncate(LISTED);
    [Block::Table(table)]
        .into_iter()
        .chain((more > 0).then(|| Block::Text(format!("And {more} more {what}."))))
        .collect()
}

pub fn comparison(comparison: &Comparison) -> Vec<Block> {
    let verdict = match comparison.changed {
        true => "The results differ by more than noise.",
        false => "No change in the results beyond noise.",
    };
    let mut blocks = vec![
        Block::Verdict { is_good: !comparison.changed, text: verdict.into() },
        Block::Heading("In the data".into()),
    ];
    let changes = comparison.changes.iter().map(|row| vec![row.path.clone(), row.before.clone(), row.after.clone()]);
    match comparison.changes.is_empty() {
        true => blocks.push(Block::Text("No change that bears on play.".into())),
        false => blocks.extend(cut(Table::new(1, &["Parameter", "Before", "After"], changes), "changes")),
    }
    if comparison.results.len() > 1 {
        blocks.extend([Block::Heading("In the win rates".into()), Block::Table(win_rate_shifts(comparison))]);
    }
    blocks.extend(comparison.results.iter().enumerate().flat_map(|(index, result)| player_comparison(index, result)));
    blocks.push(Block::Text(super::terms::REAL.into()));
    blocks
}

pub fn win_rate_shifts(comparison: &Comparison) -> Table {
    let rows = comparison.results.iter().map(|result| shift_row(&result.player, &result.win_rate, [percent, points]));
    Table::new(1, &["Player", "Before", "After", "Change, points (95%)", "Verdict"], rows)
}

fn shift_row(name: &str, shift: &Shift, [write, write_change]: [fn(f64) -> String; 2]) -> Vec<String> {
    let verdict = if shift.change.value == 0.0 { "no change".into() } else { noise(shift.significant) };
    vec![name.into(), write(shift.before), write(shift.after), interval(shift.change, write_change), verdict]
}

fn player_comparison(index: usize, result: &PlayerComparison) -> Vec<Block> {
    let row = |(place, (name, shift)): (usize, (&str, &Shift))| {
        shift_row(name, shift, if place == 0 { [percent, points] } else { [number, signed] })
    };
    let rows = result.shifts().into_iter().enumerate().map(row);
    let [before, after] =
        [&result.before, &result.after].map(|summary| [Observed { summary: summary.clone(), insight: None }]);
    let chart = |figure| {
        let mut chart = curves::standing(&after, figure, Along::Waves);
        chart.series[0].tone = Tone::of_player(&result.player, index);
        curves::with_ghost(chart, curves::standing(&before, figure, Along::Waves), "before")
    };
    let mut text = format!("From lost to won: {}. From won to lost: {}.", games(result.gained), games(result.lost));
    if let Some((shift, wave)) = result.lives_by_wave.iter().zip(1..).find(|(shift, _)| shift.significant) {
        text += &format!(" Lives first differ after wave {wave}, by {}.", interval(shift.change, signed));
    }
    vec![
        Block::Heading(format!("{}, on {} of each", result.player, games(result.before.runs))),
        Block::Table(Table::new(1, &["Mean", "Before", "After", "Change (95%)", "Verdict"], rows)),
        Block::Text(text),
        Block::Charts(vec![chart(Figure::Lives), chart(Figure::Gold)]),
    ]
}

pub fn comparison_sheet(comparison: &Comparison) -> Table {
    let rows = comparison.results.iter().flat_map(|result| {
        let named = result.shifts().map(|(name, shift)| (name.to_lowercase().replace(' ', "_"), String::new(), shift));
        let waves =
            result.lives_by_wave.iter().zip(1..).map(|(shift, wave)| ("lives".into(), format!("{wave}"), shift));
        named.into_iter().chain(waves).map(|(name, wave, shift)| {
            let figures = plain([shift.before, shift.after].into_iter().chain(ends(shift.change)));
            [result.player.clone(), name, wave]
                .into_iter()
                .chain(figures)
                .chain([shift.significant.to_string()])
                .collect()
        })
    });
    let columns = ["player", "figure", "wave", "before", "after", "change", "change_low", "change_high", "significant"];
    Table::new(2, &columns, rows)
}

pub fn sweep(sweep: &Sweep) -> Vec<Block> {
    let players = || sweep.points[0].results.iter().map(|summary| summary.player.clone()).enumerate();
    let mut blocks: Vec<_> = match &sweep.axes[..] {
        [x, y] => {
            let grid = |(index, player)| Grid {
                title: format!("Win rate of {player}"),
                x_label: x.path.clone(),
                y_label: y.path.clone(),
                xs: x.values.clone(),
                ys: y.values.clone(),
                cells: sweep.points.iter().map(|point| Summary::win_estimate(&point.results[index])).collect(),
            };
            players().map(grid).map(Block::Grid).collect()
        }
        axes => {
            let chart = |title, y_label, unit, mark: fn(f64, &Summary) -> Mark| {
                let marks =
                    |index: usize| sweep.points.iter().map(|at| mark(at.values[0], &at.results[index])).collect();
                let series = players().map(|(index, name)| Series {
                    tone: Tone::of_player(&name, index),
                    name,
                    marks: marks(index),
                });
                Chart::lines(title, &axes[0].path, y_label, unit, series.collect())
            };
            vec![Block::Charts(vec![
                chart("Win rate", curves::SHARE, Unit::Share, |x, summary| Mark { x, y: summary.win_estimate() }),
                chart("Final lives", curves::BAND, Unit::Number, |x, summary| Mark::of_spread(x, summary.lives)),
            ])]
        }
    };
    let figures = |summary: &Summary| {
        let (rate, lives) = (interval(summary.win_estimate(), percent), interval(summary.mean_lives(), number));
        vec![count(summary.runs), rate, lives, number(summary.gold.p50)]
    };
    blocks.push(Block::Table(sweep_table(
        sweep,
        &["Player", "Games", "Win rate (95%)", "Mean lives (95%)", "Median gold"],
        setting,
        figures,
    )));
    blocks
}

pub fn sweep_sheet(sweep: &Sweep) -> Table {
    let figures = |summary: &Summary| {
        let spreads = [summary.lives, summary.gold].into_iter().flat_map(|s| [s.mean, s.p10, s.p50, s.p90]);
        plain([summary.runs as f64].into_iter().chain(ends(summary.win_estimate())).chain(spreads)).collect()
    };
    let columns = "player runs win_rate win_rate_low win_rate_high lives_mean lives_p10 lives_p50 lives_p90 \
                   gold_mean gold_p10 gold_p50 gold_p90";
    sweep_table(sweep, &columns.split(' ').collect::<Vec<_>>(), |value| value.to_string(), figures)
}

fn sweep_table(
    sweep: &Sweep,
    columns: &[&str],
    write: fn(f64) -> String,
    figures: impl Fn(&Summary) -> Vec<String>,
) -> Table {
    let row = |point: &SweepPoint, summary: &Summary| {
        point.values.iter().copied().map(write).chain([summary.player.clone()]).chain(figures(summary)).collect()
    };
    let rows = sweep.points.iter().flat_map(|point| point.results.iter().map(|summary| row(point, summary)));
    let columns: Vec<_> = sweep.axes.iter().map(|axis| axis.path.as_str()).chain(columns.iter().copied()).collect();
    Table::new(sweep.axes.len() + 1, &columns, rows)
}

pub fn ranking(ranking: &Ranking) -> Vec<Block> {
    let rate = interval(ranking.win_rate, percent);
    let context = match ranking.hp_factor {
        1.0 => format!("It wins {rate} as the level is."),
        hp => format!(
            "It nearly always wins or loses as the level is, so this is at {} the hp, where it wins {rate}.",
            factor(hp)
        ),
    };
    let row = |row: &Influence| {
        let (rate, lives) = (interval(row.win_rate, points), interval(row.lives, signed));
        vec![
            row.path.clone(),
            format!("{} to {}", row.from, row.to),
            rate,
            lives,
            count(row.runs),
            noise(row.significant),
        ]
    };
    let columns = ["Parameter", "Tried", "Win rate, points (95%)", "Final lives (95%)", "Games", "Verdict"];
    let mut blocks = vec![Block::Heading(format!("What 10% more does for {}", ranking.player)), Block::Text(context)];
    blocks.extend(cut(Table::new(1, &columns, ranking.parameters.iter().map(row)), "that matter less"));
    blocks
}

pub fn ranking_sheet(rankings: &[Ranking]) -> Table {
    let row = |ranking: &Ranking, row: &Influence| {
        let figures = [row.from, row.to, ranking.hp_factor, row.runs as f64].into_iter();
        let figures = plain(figures.chain(ends(row.win_rate)).chain(ends(row.lives)));
        [ranking.player.clone(), row.path.clone()]
            .into_iter()
            .chain(figures)
            .chain([row.significant.to_string()])
            .collect()
    };
    let columns = "player path from to hp_factor runs win_rate_change win_rate_low win_rate_high lives_change \
                   lives_low lives_high significant";
    let rows = rankings.iter().flat_map(|ranking| ranking.parameters.iter().map(|influence| row(ranking, influence)));
    Table::new(2, &columns.split(' ').collect::<Vec<_>>(), rows)
}
