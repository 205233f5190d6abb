//! Difficulty or win rate across a campaign, with the version before in grey.

use super::survey::{Entry, Reading, Survey};
use crate::balance::stats::Estimate;
use crate::level::Persona;
use crate::ui::{self, theme, tokens};
use egui::{Color32, Ui};
use egui_plot::{AxisHints, GridMark, HLine, Line, LineStyle, Plot, PlotBounds, Points};

#[derive(Clone, Copy, PartialEq)]
pub enum Measure {
    Difficulty,
    WinRate,
}

impl Measure {
    pub fn of(self, reading: &Reading) -> Estimate {
        match self {
            Self::Difficulty => reading.difficulty(),
            Self::WinRate => reading.win_rate,
        }
    }
}

pub fn percent(share: f64) -> String {
    format!("{}%", ui::numbers::grouped((share * 100.0).round() as u64))
}

/// One bot's figures: for each level its number, its estimate now, and its value before.
struct Series<'a> {
    bot: &'a str,
    color: Color32,
    points: Vec<(f64, Estimate, Option<f64>)>,
}

pub fn show(
    ui: &mut Ui,
    measure: Measure,
    entries: &[Entry],
    bots: &[(&Persona, Color32)],
    survey: &Survey,
    height: f32,
) {
    let series = bots.iter().map(|&(bot, color)| {
        let point = |(entry, number): (&Entry, u32)| {
            let known = survey.of(entry, bot)?;
            Some((number.into(), measure.of(&known.now), known.before.as_ref().map(|it| measure.of(it).value)))
        };
        Series { bot: &bot.name, color, points: entries.iter().zip(1..).filter_map(point).collect() }
    });
    let series: Vec<_> = series.collect();
    let values = series.iter().flat_map(|it| &it.points).map(|(_, now, before)| now.high.max(before.unwrap_or(0.0)));
    let (title, help, axis, top) = match measure {
        Measure::Difficulty => (
            "Difficulty",
            "Past 100%, the bot mostly loses.",
            "Enemy hp, of the most it beats",
            values.fold(1.1, f64::max),
        ),
        Measure::WinRate => ("Win rate", "Bars are 95% intervals.", "Games won", 1.0),
    };
    ui.horizontal(|ui| {
        ui.label(theme::bold(title));
        ui.add(egui::Label::new(egui::RichText::new(help).size(12.0).weak()).truncate());
    });
    let marks = |end: f64, step_size: f64| -> Vec<_> {
        (0..=(end / step_size) as u32)
            .map(|index| GridMark { value: f64::from(index) * step_size, step_size })
            .collect()
    };
    let (count, tokens) = (entries.len() as f64, tokens(ui));
    let (across, up) = (marks(count, (count / 12.0).ceil()), marks(top, 0.25 * (top / 1.6).ceil()));
    let plot = Plot::new(title).height(height).show_background(false).show_crosshair(false).grid_color(tokens.hovered);
    let plot = plot
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .allow_axis_zoom_drag(false);
    let levels = AxisHints::new_x().label("Level").formatter(|mark, _| mark.value.to_string());
    let shares = AxisHints::new_y().label(axis).formatter(|mark, _| percent(mark.value)).min_thickness(40.0);
    let plot =
        plot.custom_x_axes(vec![levels.label_spacing(1.0..=2.0)]).custom_y_axes(vec![shares.label_spacing(1.0..=2.0)]);
    let plot = plot.x_grid_spacer(move |_| across[1..].to_vec()).y_grid_spacer(move |_| up.clone());
    let shown = ui.scope(|ui| {
        ui.style_mut().text_styles.insert(egui::TextStyle::Body, theme::font(theme::SMALL_SIZE));
        ui.visuals_mut().override_text_color = Some(tokens.text_weak);
        plot.show_x(false).show_y(false).show_grid([false, true]).show(ui, |plot| {
            plot.set_plot_bounds(PlotBounds::from_min_max([0.6, -top * 0.05], [count + 0.4, top * 1.06]));
            if measure == Measure::Difficulty {
                plot.hline(HLine::new("", 1.0).color(tokens.text_faint).style(LineStyle::dashed_loose()));
            }
            series.iter().for_each(|series| draw(plot, series, tokens.text_faint));
            plot.pointer_coordinate().map(|pointer| pointer.x.round())
        })
    });
    let hovered = shown.inner.inner.and_then(|number| Some((number, entries.get((number as usize).checked_sub(1)?)?)));
    if let Some((number, entry)) = hovered {
        shown.inner.response.on_hover_ui_at_pointer(|ui| read_out(ui, entry, number, &series));
    }
}

fn draw(plot: &mut egui_plot::PlotUi, Series { color, points, .. }: &Series, grey: Color32) {
    if points.iter().any(|(_, _, before)| before.is_some()) {
        let before: Vec<_> = points.iter().map(|&(x, now, before)| [x, before.unwrap_or(now.value)]).collect();
        plot.line(Line::new("", before.clone()).color(grey).width(1.5));
        plot.points(Points::new("", before).color(grey).radius(3.0));
    }
    for &(x, now, _) in points {
        plot.line(Line::new("", vec![[x, now.low], [x, now.high]]).color(color.gamma_multiply(0.5)).width(3.0));
    }
    let now: Vec<_> = points.iter().map(|&(x, now, _)| [x, now.value]).collect();
    plot.line(Line::new("", now.clone()).color(*color).width(2.0));
    plot.points(Points::new("", now).color(*color).radius(4.0));
}

fn read_out(ui: &mut Ui, entry: &Entry, number: f64, all: &[Series]) {
    ui.label(theme::bold(entry.name()));
    for Series { bot, color, points } in all {
        if let Some((_, now, before)) = points.iter().find(|point| point.0 == number) {
            let before = before.map(|before| format!(", before {}", percent(before))).unwrap_or_default();
            let (value, low, high) = (percent(now.value), percent(now.low), percent(now.high));
            ui.colored_label(*color, format!("{bot} {value} ({low} to {high}){before}"));
        }
    }
}
