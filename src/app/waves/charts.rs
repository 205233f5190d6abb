//! Hp and gold by wave, with growth and repeats applied.

use crate::app::{form, plot, workspace::Workspace};
use crate::editor::derived::{self, WaveTotals};
use crate::level::Place;
use crate::ui::{self, numbers::brief, theme, tokens};
use egui::{Color32, Ui};
use egui_plot::{AxisHints, Bar, BarChart, Plot, PlotBounds};

/// With more waves than this, each bar stands for several and shows their highest.
const MOST_BARS: usize = 120;

#[derive(Clone, Copy, PartialEq)]
pub enum Measure {
    Hp,
    HpPerSecond,
    Bounty,
    GoldSoFar,
}

pub struct Charts {
    measures: [Measure; 2],
    totals: (u64, Vec<WaveTotals>),
}

impl Default for Charts {
    fn default() -> Self {
        Self { measures: [Measure::Hp, Measure::Bounty], totals: Default::default() }
    }
}

impl Charts {
    /// Returns the wave row that was clicked.
    pub fn show(&mut self, ui: &mut Ui, workspace: &Workspace, selected_row: usize) -> Option<Place> {
        if self.totals.0 != workspace.revision() {
            let level = workspace.level();
            let mut totals = derived::wave_totals(&level);
            // An endless level's last waves are so large that they would flatten all that a player ever meets.
            if level.targets.win_wave > 0 {
                let last_row_starts = totals.partition_point(|wave| wave.row + 1 < level.waves.len());
                totals.truncate((level.targets.win_wave as usize).max(last_row_starts + 1));
            }
            self.totals = (workspace.revision(), totals);
        }
        let options = [
            [(Measure::Hp, "Total hp"), (Measure::HpPerSecond, "Hp a second")],
            [(Measure::Bounty, "Bounty"), (Measure::GoldSoFar, "Gold so far")],
        ];
        let mut clicked = None;
        let margin = egui::Margin { right: theme::SPACE_M as i8, ..egui::Margin::ZERO };
        egui::Frame::new().inner_margin(margin).show(ui, |ui| {
            ui.columns(2, |columns| {
                for ((ui, measure), options) in columns.iter_mut().zip(&mut self.measures).zip(options) {
                    form::toolbar(ui, |ui| _ = ui::segmented(ui, measure, &options));
                    let size = ui.available_size() - egui::vec2(0.0, theme::SPACE_XS);
                    clicked = clicked.or(chart(ui, &self.totals.1, *measure, Some(selected_row), size));
                }
            })
        });
        clicked.map(Place::Wave)
    }
}

/// The waves of `selected_row` stand out. Returns the row of the wave that was clicked.
pub fn chart(
    ui: &mut Ui,
    totals: &[WaveTotals],
    measure: Measure,
    selected_row: Option<usize>,
    size: egui::Vec2,
) -> Option<usize> {
    let (unit, color, value): (_, Color32, fn(&WaveTotals) -> f64) = match measure {
        Measure::Hp => ("hp", tokens(ui).lives, |wave| wave.hp),
        Measure::HpPerSecond => ("hp a second", tokens(ui).lives, |wave| wave.hp_per_second),
        Measure::Bounty => ("gold", tokens(ui).gold, |wave| wave.bounty),
        Measure::GoldSoFar => ("gold so far", tokens(ui).gold, |wave| wave.gold_so_far),
    };
    let each = totals.len().div_ceil(MOST_BARS).max(1);
    let bars = totals.chunks(each).enumerate().map(|(index, waves)| {
        let stands_out = selected_row.is_none_or(|row| waves.iter().any(|wave| wave.row == row));
        let bar =
            Bar::new((index * each) as f64 + (each + 1) as f64 / 2.0, waves.iter().map(value).fold(0.0, f64::max));
        bar.width(each as f64 * 0.75)
            .fill(color.gamma_multiply(if stands_out { 1.0 } else { 0.42 }))
            .stroke(egui::Stroke::NONE)
    });
    let bars = BarChart::new(unit, bars.collect()).allow_hover(false);
    let peak = totals.iter().map(value).fold(1.0, f64::max);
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
    let response = shown.response.on_hover_text_at_pointer(format!("Wave {number}: {} {unit}", brief(value(wave))));
    response.clicked().then_some(wave.row)
}
