//! A chart in a card: bands, lines or bars, with a read-out under the pointer.

use crate::balance::report::{Chart, Mark, Series, Style, Tone, Unit};
use crate::ui::theme::{self, SMALL_SIZE, SPACE_XS};
use crate::ui::{self, numbers, tokens};
use egui::{Color32, Pos2, Response, RichText, Role, Sense, Stroke, Ui, WidgetInfo, vec2};
use egui_plot::{
    Bar, BarChart, FilledArea, GridInput, GridMark, HLine, Line, LineStyle, Plot, PlotPoint, PlotTransform, PlotUi,
    Points,
};

/// How near, in points, the pointer must be to pick a curve.
const REACH: f32 = 8.0;

/// One game's line over the bands.
pub struct Curve {
    pub points: Vec<[f64; 2]>,
    /// The player's place in the batch, and the game's seed. `None` for the designer's own game.
    pub game: Option<(usize, u64)>,
    /// Drawn already as a series' line, and here only to be picked.
    pub is_median: bool,
}

pub struct Drawn {
    pub response: Response,
    pub transform: PlotTransform,
    /// The game whose curve was clicked.
    pub picked: Option<(usize, u64)>,
}

pub fn color(ui: &Ui, tone: Tone) -> Color32 {
    match tone {
        Tone::Player(index) => tokens(ui).series(index),
        Tone::Ghost => tokens(ui).text_faint,
    }
}

pub fn swatch(ui: &mut Ui, color: Color32) {
    let (rect, _) = ui.allocate_exact_size(vec2(8.0, 8.0), Sense::hover());
    ui.painter().rect_filled(rect, 2, color);
}

/// Grid lines at round values, about `count` of them.
fn marks(input: GridInput, count: f64, whole: bool) -> Vec<GridMark> {
    let (low, high) = input.bounds;
    let least = ((high - low) / count).max(if whole { 1.0 } else { 1e-12 });
    let unit = 10_f64.powf(least.log10().floor());
    let step = [1.0, 2.0, 5.0].map(|times| times * unit).into_iter().find(|&step| step >= least).unwrap_or(10.0 * unit);
    // The plot fades marks by their step, and all of these are meant to be read.
    let mark = |index: i64| GridMark { value: index as f64 * step, step_size: high - low };
    ((low / step).ceil() as i64..=(high / step).floor() as i64).take(100).map(mark).collect()
}

/// `also` is a corner that the axes must take in.
pub fn show(ui: &mut Ui, chart: &Chart, curves: &[Curve], height: f32, also: &[[f64; 2]]) -> Drawn {
    ui::card(ui, |ui| {
        heading(ui, chart, curves);
        let colors: Vec<_> = chart.series.iter().map(|series| color(ui, series.tone)).collect();
        let (tokens, unit) = (tokens(ui), chart.unit);
        let whole_x = chart.marks().all(|mark| mark.x.fract() == 0.0);
        let x_marks = f64::from(ui.available_width() / 48.0).max(chart.categories.len().min(12) as f64 * 1.2);
        let small = |text: &str| RichText::new(text).size(SMALL_SIZE).weak();
        let mut plot = Plot::new(&chart.title)
            .height(height)
            .allow_zoom(false)
            .allow_drag(false)
            .allow_scroll(false)
            .allow_boxed_zoom(false)
            .allow_axis_zoom_drag(false)
            .show_x(false)
            .show_y(false)
            .show_background(false)
            .show_grid([false, true])
            .grid_color(tokens.line)
            .x_axis_label(small(&chart.x_label))
            .y_axis_label(small(&chart.y_label))
            .y_axis_min_width(44.0)
            .x_grid_spacer(move |input| marks(input, x_marks, whole_x))
            .y_grid_spacer(move |input| marks(input, f64::from(height / 34.0), unit == Unit::Factor))
            .x_axis_formatter(|mark, _| chart.write_x(mark.value))
            .y_axis_formatter(move |mark, _| match unit {
                Unit::Number => numbers::brief(mark.value),
                _ => unit.write(unit.value_at(mark.value)),
            })
            .include_y(0.0)
            .include_y(if unit == Unit::Share && chart.style == Style::Lines { 1.0 } else { 0.0 });
        for &[x, y] in also {
            plot = plot.include_x(x).include_y(y);
        }
        let shown = plot.show(ui, |plot| {
            if unit == Unit::Factor {
                plot.hline(HLine::new("", 0.0).color(tokens.text_weak).style(LineStyle::dashed_dense()));
            }
            for (index, (series, &color)) in chart.series.iter().zip(&colors).enumerate() {
                match chart.style {
                    Style::Lines => draw_line(plot, unit, series, color),
                    Style::Bars => draw_bars(plot, series, chart.bar_slot(index), color, tokens.text_weak),
                }
            }
            for curve in curves.iter().filter(|curve| !curve.is_median) {
                let line = Line::new("", curve.points.clone()).allow_hover(false);
                plot.line(match curve.game {
                    Some((player, _)) => line.color(tokens.series(player).gamma_multiply(0.35)).width(1.0),
                    None => line.color(tokens.text_strong).width(2.0).style(LineStyle::dashed_dense()),
                });
            }
        });
        let (response, transform) = (shown.response, shown.transform);
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, format!("{} plot", chart.title)));
        let near = response.hover_pos().and_then(|pointer| read_out(ui, chart, curves, &response, &transform, pointer));
        Drawn { picked: near.filter(|_| response.clicked()), response, transform }
    })
}

fn heading(ui: &mut Ui, chart: &Chart, curves: &[Curve]) {
    let ghost = chart.series.iter().find(|series| series.tone == Tone::Ghost);
    let mut keys: Vec<_> = chart
        .series
        .iter()
        .filter(|series| series.tone != Tone::Ghost)
        .map(|series| (color(ui, series.tone), series.name.as_str()))
        .collect();
    keys.extend(ghost.map(|series| (color(ui, Tone::Ghost), series.name.rsplit(", ").next().unwrap_or_default())));
    keys.extend(curves.iter().any(|curve| curve.game.is_none()).then(|| (tokens(ui).text_strong, "you")));
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = SPACE_XS;
        ui.label(theme::bold(&chart.title));
        for (color, name) in keys {
            ui.add_space(SPACE_XS);
            swatch(ui, color);
            ui.label(RichText::new(name).size(SMALL_SIZE).weak());
        }
    });
}

fn draw_line(plot: &mut PlotUi, unit: Unit, series: &Series, color: Color32) {
    let heights = |of: fn(&Mark) -> f64| series.marks.iter().map(|mark| unit.height_of(of(mark))).collect::<Vec<_>>();
    let xs: Vec<_> = series.marks.iter().map(|mark| mark.x).collect();
    let points: Vec<_> = xs.iter().zip(heights(|mark| mark.y.value)).map(|(&x, y)| [x, y]).collect();
    let is_ghost = series.tone == Tone::Ghost;
    if xs.len() > 1 {
        let band = FilledArea::new("", &xs, &heights(|mark| mark.y.low), &heights(|mark| mark.y.high));
        plot.add(band.fill_color(color.gamma_multiply(if is_ghost { 0.08 } else { 0.17 })).allow_hover(false));
    }
    if xs.len() <= 16 && !is_ghost {
        plot.points(Points::new("", points.clone()).color(color).radius(2.5).allow_hover(false));
    }
    plot.line(Line::new("", points).color(color).width(if is_ghost { 1.5 } else { 2.0 }).allow_hover(false));
}

fn draw_bars(plot: &mut PlotUi, series: &Series, (width, offset): (f64, f64), color: Color32, ink: Color32) {
    let bar = |mark: &Mark| Bar::new(mark.x + offset, mark.y.value).width(width).fill(color).stroke(Stroke::NONE);
    plot.bar_chart(BarChart::new("", series.marks.iter().map(bar).collect()).allow_hover(false));
    for mark in series.marks.iter().filter(|mark| mark.y.value > 0.0) {
        let whisker = vec![[mark.x + offset, mark.y.low], [mark.x + offset, mark.y.high]];
        plot.line(Line::new("", whisker).color(ink).width(1.0).allow_hover(false));
    }
}

/// Lists each series at the nearest x, and lights up the game under the pointer, which it returns.
fn read_out(
    ui: &Ui,
    chart: &Chart,
    curves: &[Curve],
    response: &Response,
    transform: &PlotTransform,
    pointer: Pos2,
) -> Option<(usize, u64)> {
    let at = transform.value_from_position(pointer).x;
    let nearer = |a: &&Mark, b: &&Mark| (a.x - at).abs().total_cmp(&(b.x - at).abs());
    let x = chart.marks().min_by(nearer)?.x;
    let (frame, tokens) = (*transform.frame(), tokens(ui));
    let painter = ui.painter_at(frame);
    painter.vline(transform.position_from_point_x(x), frame.y_range(), Stroke::new(1.0, tokens.text_faint));
    let on_screen = |curve: &Curve| -> Vec<Pos2> {
        curve.points.iter().map(|&[x, y]| transform.position_from_point(&PlotPoint::new(x, y))).collect()
    };
    let games =
        curves.iter().filter(|curve| curve.game.is_some()).map(|curve| (distance(&on_screen(curve), pointer), curve));
    let near = games.min_by(|a, b| a.0.total_cmp(&b.0)).filter(|(gap, _)| *gap <= REACH).map(|(_, curve)| curve);
    if let Some((curve, (player, _))) = near.and_then(|curve| Some((curve, curve.game?))) {
        painter.line(on_screen(curve), Stroke::new(3.0, tokens.series(player)));
        ui.ctx().set_cursor_icon(egui::CursorIcon::PointingHand);
    }
    response.clone().on_hover_ui_at_pointer(|ui| {
        ui.label(theme::bold(format!("{} {}", chart.x_label, chart.write_x(x))));
        for series in &chart.series {
            if let Some(mark) =
                series.marks.iter().min_by(nearer).filter(|mark| (mark.x - x).abs() <= series_pitch(series))
            {
                ui.horizontal(|ui| {
                    swatch(ui, color(ui, series.tone));
                    ui.add(egui::Label::new(format!("{}  {}", series.name, chart.write_mark(mark))).extend());
                });
            }
        }
        if let Some((curve, (_, seed))) = near.and_then(|curve| Some((curve, curve.game?))) {
            let game = if curve.is_median { "the median game".into() } else { format!("the game of seed {seed}") };
            ui::hint(ui, &format!("Click to watch {game}."));
        }
    });
    near?.game
}

/// Half the step between a series' marks: players' games by time are sampled at different moments.
fn series_pitch(series: &Series) -> f64 {
    series.marks.get(1).map_or(0.0, |second| (second.x - series.marks[0].x).abs() / 2.0)
}

fn distance(line: &[Pos2], point: Pos2) -> f32 {
    let to_segment = |ends: &[Pos2]| {
        let along = ends[1] - ends[0];
        let share = ((point - ends[0]).dot(along) / along.length_sq().max(1e-6)).clamp(0.0, 1.0);
        point.distance(ends[0] + share * along)
    };
    line.windows(2).map(to_segment).fold(f32::INFINITY, f32::min)
}
