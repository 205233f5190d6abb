//! Plots: the look that they all share, and a chart in a card with a read-out under the pointer.

use crate::balance::report::{Chart, Mark, Series, Style, Tone, Unit, words};
use crate::ui::theme::{self, SMALL_SIZE, SPACE_XS};
use crate::ui::{self, numbers, tokens};
use egui::{Align2, Color32, Pos2, Response, RichText, Role, Sense, Stroke, TextStyle, Ui, WidgetInfo, vec2};
use egui_plot::{
    AxisHints, Bar, BarChart, FilledArea, GridInput, GridMark, HLine, Line, LineStyle, Plot, PlotPoint, PlotResponse,
    PlotTransform, PlotUi, Points, Text,
};

/// How near, in points, the pointer must be to pick a curve.
const REACH: f32 = 8.0;

/// One game's line over the bands.
pub struct Curve {
    pub points: Vec<[f64; 2]>,
    pub color: Color32,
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
        Tone::Hue(index) => tokens(ui).series(index),
        Tone::Ghost => tokens(ui).text_faint,
    }
}

/// `place` is the player's among those shown together.
pub fn player_color(ui: &Ui, name: &str, place: usize) -> Color32 {
    color(ui, Tone::of_player(name, place))
}

pub fn swatch(ui: &mut Ui, color: Color32) {
    let (rect, _) = ui.allocate_exact_size(vec2(8.0, 8.0), Sense::hover());
    ui.painter().rect_filled(rect, 2, color);
}

/// Grid lines at round values, about `count` of them.
pub fn marks(input: GridInput, count: f64, whole: bool) -> Vec<GridMark> {
    let (low, high) = input.bounds;
    let step = numbers::round_step(((high - low) / count.max(1.0)).max(if whole { 1.0 } else { 1e-12 }));
    // The plot fades marks by their step, and all of these are meant to be read.
    let mark = |index: i64| GridMark { value: index as f64 * step, step_size: high - low };
    ((low / step).ceil() as i64..=(high / step).floor() as i64).take(100).map(mark).collect()
}

/// An axis that writes every mark that it is given.
pub fn axis<'a>(hints: AxisHints<'a>, write: impl Fn(f64) -> String + 'a) -> Vec<AxisHints<'a>> {
    vec![hints.formatter(move |mark, _| write(mark.value)).label_spacing(1.0..=2.0)]
}

/// Shows a plot that cannot be moved or zoomed, with faint rules across it and small dim labels.
pub fn show_still<'a, R>(ui: &mut Ui, plot: Plot<'a>, draw: impl FnOnce(&mut PlotUi<'a>) -> R + 'a) -> PlotResponse<R> {
    let plot = plot.allow_zoom(false).allow_drag(false).allow_scroll(false).allow_boxed_zoom(false);
    let plot = plot.allow_axis_zoom_drag(false).show_crosshair(false).show_background(false);
    let shown = ui.scope(|ui| {
        ui.style_mut().text_styles.insert(TextStyle::Body, theme::font(SMALL_SIZE));
        ui.visuals_mut().override_text_color = Some(tokens(ui).text_weak);
        plot.show_grid([false, true]).grid_color(tokens(ui).hovered).show(ui, draw)
    });
    shown.inner
}

/// Two rows of charts fit the window at this height.
pub fn usual_height(ui: &Ui) -> f32 {
    (ui.content_rect().height() * 0.3).clamp(180.0, 340.0).round()
}

/// `also` is a corner that the axes must take in.
pub fn show(ui: &mut Ui, chart: &Chart, curves: &[Curve], height: f32, also: &[[f64; 2]]) -> Drawn {
    ui::card(ui, |ui| {
        heading(ui, chart, curves);
        let colors: Vec<_> = chart.series.iter().map(|series| color(ui, series.tone)).collect();
        let (tokens, unit, width) = (tokens(ui), chart.unit, f64::from(ui.available_width()) - 60.0);
        let whole_x = chart.marks().all(|mark| mark.x.fract() == 0.0);
        let whole_y = chart.unit == Unit::Number && chart.marks().all(|mark| mark.y.value.fract() == 0.0);
        let names = chart.categories.len().min(12);
        let (x_marks, room) = ((width / 40.0).max(names as f64 * 1.2), (width / 6.2) as usize / names.max(1));
        let write_y = move |height| match unit {
            Unit::Number => numbers::brief(height),
            _ => unit.write(unit.value_at(height)),
        };
        let write_x = move |x| words::shortened(&chart.write_x(x), room.max(2));
        let mut plot = Plot::new(&chart.title)
            .height(height)
            .show_x(false)
            .show_y(false)
            .custom_x_axes(axis(AxisHints::new_x().label(&chart.x_label), write_x))
            .custom_y_axes(axis(AxisHints::new_y().label(&chart.y_label).min_thickness(40.0), write_y))
            .x_grid_spacer(move |input| marks(input, x_marks, whole_x))
            .y_grid_spacer(move |input| match unit {
                Unit::Factor => factor_marks(input),
                _ => marks(input, f64::from(height / 34.0), whole_y),
            });
        // The axis has room for every band, so that it stands still as the pointer brings out one or another.
        let ends = chart.marks().flat_map(|mark| [mark.y.low, mark.y.high]).map(|value| unit.height_of(value));
        plot = ends.chain(chart.anchors()).fold(plot, Plot::include_y);
        plot = also.iter().fold(plot, |plot, &[x, y]| plot.include_x(x).include_y(y));
        if names > 0 {
            plot = plot.include_x(-0.4).include_x(chart.categories.len() as f64 - 0.6);
        }
        let shown = show_still(ui, plot, |plot| {
            if let Some(value) = chart.reference {
                let line = HLine::new("", unit.height_of(value)).allow_hover(false);
                plot.hline(line.color(tokens.text_weak).style(LineStyle::dashed_dense()));
            }
            let banded = plot.pointer_coordinate().filter(|_| plot.response().hovered());
            let banded = banded.and_then(|pointer| nearest_series(chart, pointer)).or(chart.usual_band());
            for (index, (series, &color)) in chart.series.iter().zip(&colors).enumerate() {
                match chart.style {
                    Style::Lines => draw_line(plot, chart, series, color, banded == Some(index)),
                    Style::Bars => draw_bars(plot, series, chart.bar_slot(index), color, tokens.text_weak),
                }
            }
            for curve in curves.iter().filter(|curve| !curve.is_median) {
                let line = Line::new("", curve.points.clone()).allow_hover(false);
                plot.line(match curve.game {
                    Some(_) => line.color(curve.color.gamma_multiply(0.35)).width(1.0),
                    None => line.color(curve.color).width(2.0).style(LineStyle::dashed_dense()),
                });
            }
        });
        if !chart.help.is_empty() {
            ui::hint(ui, chart.help);
        }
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

fn factor_marks(GridInput { bounds: (low, high), .. }: GridInput) -> Vec<GridMark> {
    Chart::factor_ticks(low, high).into_iter().map(|value| GridMark { value, step_size: high - low }).collect()
}

fn nearest_series(chart: &Chart, pointer: PlotPoint) -> Option<usize> {
    let gap = |series: &Series| {
        let mark = series.marks.iter().min_by(|a, b| (a.x - pointer.x).abs().total_cmp(&(b.x - pointer.x).abs()))?;
        Some((chart.unit.height_of(mark.y.value) - pointer.y).abs())
    };
    let gaps = chart.series.iter().enumerate().rev().filter_map(|(index, series)| Some((index, gap(series)?)));
    gaps.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
}

fn draw_line(plot: &mut PlotUi, chart: &Chart, series: &Series, color: Color32, has_band: bool) {
    let unit = chart.unit;
    let heights = |of: fn(&Mark) -> f64| series.marks.iter().map(|mark| unit.height_of(of(mark))).collect::<Vec<_>>();
    let xs: Vec<_> = series.marks.iter().map(|mark| mark.x).collect();
    let points: Vec<_> = xs.iter().zip(heights(|mark| mark.y.value)).map(|(&x, y)| [x, y]).collect();
    let is_ghost = series.tone == Tone::Ghost;
    if xs.len() > 1 && has_band {
        let band = FilledArea::new("", &xs, &heights(|mark| mark.y.low), &heights(|mark| mark.y.high));
        plot.add(band.fill_color(color.gamma_multiply(0.17)).allow_hover(false));
    } else if let [Mark { x, y }] = series.marks[..] {
        let ends = [y.low, y.high].map(|value| [x, unit.height_of(value)]);
        plot.line(Line::new("", ends.to_vec()).color(color.gamma_multiply(0.4)).width(6.0).allow_hover(false));
    }
    if xs.len() <= 16 && !is_ghost {
        plot.points(Points::new("", points.clone()).color(color).radius(2.5).allow_hover(false));
    }
    if let Some((games, &[x, y])) = chart.games_left(series).zip(points.last()).filter(|_| has_band) {
        let text = RichText::new(format!("{} ", words::games(games))).size(SMALL_SIZE).color(color);
        plot.text(Text::new("", PlotPoint::new(x, y), text).anchor(Align2::RIGHT_BOTTOM).allow_hover(false));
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
    if let Some(curve) = near {
        painter.line(on_screen(curve), Stroke::new(3.0, curve.color));
        ui.ctx().set_cursor_icon(egui::CursorIcon::PointingHand);
    }
    response.clone().on_hover_ui_at_pointer(|ui| {
        let label = if chart.categories.is_empty() { format!("{}: ", chart.x_label) } else { String::new() };
        ui.label(theme::bold(label + &chart.write_x(x)));
        for series in &chart.series {
            if let Some(mark) =
                series.marks.iter().min_by(nearer).filter(|mark| (mark.x - x).abs() <= series_pitch(series))
            {
                ui.horizontal(|ui| {
                    swatch(ui, color(ui, series.tone));
                    ui.add(egui::Label::new(format!("{}  {}", series.name, chart.write_mark(series, mark))).extend());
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
    series.marks.windows(2).map(|pair| (pair[1].x - pair[0].x).abs() / 2.0).reduce(f64::min).unwrap_or(0.0)
}

fn distance(line: &[Pos2], point: Pos2) -> f32 {
    let to_segment = |ends: &[Pos2]| {
        let along = ends[1] - ends[0];
        let share = ((point - ends[0]).dot(along) / along.length_sq().max(1e-6)).clamp(0.0, 1.0);
        point.distance(ends[0] + share * along)
    };
    line.windows(2).map(to_segment).fold(f32::INFINITY, f32::min)
}
