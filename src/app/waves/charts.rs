//! Hp and gold by wave, with growth and repeats applied.

use crate::app::{form, plot, workspace::Workspace};
use crate::editor::derived::{self, WaveTotals};
use crate::level::{Place, schedule};
use crate::ui::{self, numbers::brief, theme, tokens};
use egui::{Color32, Ui};
use egui_plot::{AxisHints, Bar, BarChart, Plot, PlotBounds};

/// With more waves than this, each bar stands for several and shows their highest.
const MOST_BARS: usize = 120;

#[derive(Clone, Copy, PartialEq)]
pub enum Measure {
    Hp,
    HpPerSecond,
    /// Stacked by kind.
    Enemies,
    Bounty,
    GoldSoFar,
}

/// How many of one kind a wave is expected to bring.
pub struct Share {
    name: String,
    color: Color32,
    count: f64,
}

pub struct Charts {
    measures: [Measure; 2],
    totals: (u64, Vec<WaveTotals>),
    /// For each wave, made when first asked for.
    mixes: Vec<Vec<Share>>,
}

impl Default for Charts {
    fn default() -> Self {
        Self { measures: [Measure::Hp, Measure::Bounty], totals: Default::default(), mixes: Vec::new() }
    }
}

impl Charts {
    /// Returns the wave row that was clicked.
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, selected_row: usize) -> Option<Place> {
        if self.totals.0 != workspace.revision() {
            let level = workspace.level();
            let mut totals = derived::wave_totals(&level);
            // An endless level's last waves are so large that they would flatten all that a player ever meets.
            if level.targets.win_wave > 0 {
                let last_row_starts = totals.partition_point(|wave| wave.row + 1 < level.waves.len());
                totals.truncate((level.targets.win_wave as usize).max(last_row_starts + 1));
            }
            (self.totals, self.mixes) = ((workspace.revision(), totals), Vec::new());
        }
        if self.measures[0] == Measure::Enemies && self.mixes.is_empty() {
            let (level, art) = (workspace.level(), workspace.art());
            let share = |(kind, count): (usize, f64)| Share {
                name: level.preset.enemies[kind].label().into(),
                color: art.enemy(kind).color,
                count,
            };
            let waves = schedule::waves(&level).into_iter().take(self.totals.1.len());
            self.mixes =
                waves.map(|wave| derived::expected_counts(&level, &wave).into_iter().map(share).collect()).collect();
        }
        let options: [&[_]; 2] = [
            &[(Measure::Hp, "Total hp"), (Measure::HpPerSecond, "Hp a second"), (Measure::Enemies, "Enemies")],
            &[(Measure::Bounty, "Bounty"), (Measure::GoldSoFar, "Gold so far")],
        ];
        let mut clicked = None;
        let margin = egui::Margin { right: theme::SPACE_M as i8, ..egui::Margin::ZERO };
        egui::Frame::new().inner_margin(margin).show(ui, |ui| {
            ui.columns(2, |columns| {
                for ((ui, measure), options) in columns.iter_mut().zip(&mut self.measures).zip(options) {
                    form::toolbar(ui, |ui| _ = ui::segmented(ui, measure, options));
                    let size = ui.available_size() - egui::vec2(0.0, theme::SPACE_XS);
                    clicked = clicked.or(chart(ui, &self.totals.1, &self.mixes, *measure, Some(selected_row), size));
                }
            })
        });
        clicked.map(Place::Wave)
    }
}

/// The waves of `selected_row` stand out. `mixes` are needed only to show enemies. Returns the row of the wave that
/// was clicked.
pub fn chart(
    ui: &mut Ui,
    totals: &[WaveTotals],
    mixes: &[Vec<Share>],
    measure: Measure,
    selected_row: Option<usize>,
    size: egui::Vec2,
) -> Option<usize> {
    let unit = ["hp", "hp a second", "enemies", "gold", "gold so far"][measure as usize];
    let (red, gold) = (tokens(ui).lives, tokens(ui).gold);
    let parts = |wave: usize| match measure {
        Measure::Hp => vec![(totals[wave].hp, red)],
        Measure::HpPerSecond => vec![(totals[wave].hp_per_second, red)],
        Measure::Enemies => mixes.get(wave).into_iter().flatten().map(|share| (share.count, share.color)).collect(),
        Measure::Bounty => vec![(totals[wave].bounty, gold)],
        Measure::GoldSoFar => vec![(totals[wave].gold_so_far, gold)],
    };
    let values: Vec<f64> = (0..totals.len()).map(|wave| parts(wave).iter().map(|part| part.0).sum()).collect();
    let (each, mut bars) = (totals.len().div_ceil(MOST_BARS).max(1), Vec::new());
    for (waves, first) in totals.chunks(each).zip((0..).step_by(each)) {
        let stands_out = selected_row.is_none_or(|row| waves.iter().any(|wave| wave.row == row));
        let highest = (first..first + waves.len()).max_by(|&a, &b| values[a].total_cmp(&values[b])).unwrap_or(first);
        let mut base = 0.0;
        for (value, color) in parts(highest) {
            let bar =
                Bar::new(first as f64 + (each + 1) as f64 / 2.0, value).base_offset(base).width(each as f64 * 0.75);
            bars.push(bar.fill(color.gamma_multiply(if stands_out { 1.0 } else { 0.42 })).stroke(egui::Stroke::NONE));
            base += value;
        }
    }
    let bars = BarChart::new(unit, bars).allow_hover(false);
    let peak = values.iter().copied().fold(1.0, f64::max);
    let end = totals.len() as f64 + 0.7;
    let plot = Plot::new(("waves", unit))
        .width(size.x.max(40.0))
        .height(size.y.max(40.0))
        .min_size(egui::Vec2::splat(40.0))
        .show_x(false)
        .show_y(false)
        .custom_x_axes(plot::axis(AxisHints::new_x().label("Wave"), brief))
        .custom_y_axes(plot::axis(AxisHints::new_y().min_thickness(44.0), brief))
        .x_grid_spacer(move |input| plot::marks(input, f64::from(size.x / 45.0), true))
        .y_grid_spacer(move |input| plot::marks(input, f64::from(size.y / 40.0), true));
    let shown = plot::show_still(ui, plot, move |plot| {
        plot.set_plot_bounds(PlotBounds::from_min_max([0.3, -peak * 0.04], [end, peak * 1.08]));
        plot.bar_chart(bars);
        plot.pointer_coordinate().filter(|_| plot.response().hovered())
    });
    let number = shown.inner?.x.round() as usize;
    let wave = totals.get(number.checked_sub(1)?)?;
    let shares = mixes.get(number - 1).filter(|_| measure == Measure::Enemies).into_iter().flatten().take(20);
    let mix: String = shares.map(|share| format!("\n{} × {}", brief(share.count), share.name)).collect();
    let text = format!("Wave {number}: {} {unit}{mix}", brief(values[number - 1]));
    let response = shown.response.on_hover_text_at_pointer(text);
    response.clicked().then_some(wave.row)
}
