//! Charts and maps as inline SVG. Hovering a point shows its figures.

use super::{Chart, Grid, Heat, Mark, Series, Style, Tone, Unit, words};
use crate::balance::runner;
use crate::level::{Level, Tile};
use crate::sim::Game;
use quick_xml::escape::escape;

/// Okabe and Ito's colours, which stay apart for colour-blind readers.
const HUES: [&str; 8] = ["#2f8fd6", "#e69f00", "#009e73", "#cc79a7", "#a89f00", "#d55e00", "#7467e0", "#6d7683"];
const LEFT: f64 = 60.0;
const TOP: f64 = 10.0;
const BOTTOM: f64 = 200.0;

fn color(tone: Tone) -> &'static str {
    match tone {
        Tone::Hue(index) => HUES[index % HUES.len()],
        Tone::Ghost => "#8d939e",
    }
}

fn label(x: f64, y: f64, anchor: &str, text: &str) -> String {
    format!(r#"<text x="{x:.1}" y="{y:.1}" text-anchor="{anchor}">{}</text>"#, escape(text))
}

fn upright_label(y: f64, text: &str) -> String {
    format!(r#"<g transform="translate(11 {y}) rotate(-90)">{}</g>"#, label(0.0, 0.0, "middle", text))
}

/// A range of values laid along a range of pixels.
#[derive(Clone, Copy)]
struct Ruler {
    low: f64,
    high: f64,
    pixels: (f64, f64),
}

impl Ruler {
    fn over(values: impl Iterator<Item = f64>, pixels: (f64, f64)) -> Self {
        let (low, high) = values.fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)));
        Self { low, high: if high > low { high } else { low + 1.0 }, pixels }
    }

    fn at(self, value: f64) -> f64 {
        self.pixels.0 + (self.pixels.1 - self.pixels.0) * (value - self.low) / (self.high - self.low)
    }

    /// Up to about this many round values.
    fn ticks(self, most: f64, whole: bool) -> impl Iterator<Item = f64> {
        let least = ((self.high - self.low) / most).max(if whole { 1.0 } else { 0.0 });
        let unit = 10_f64.powf(least.log10().floor());
        let step =
            [1.0, 2.0, 5.0].map(|times| times * unit).into_iter().find(|&step| step >= least).unwrap_or(10.0 * unit);
        ((self.low / step - 1e-9).ceil() as i64..=(self.high / step + 1e-9).floor() as i64)
            .map(move |count| count as f64 * step)
    }
}

pub fn chart(chart: &Chart, width: f64) -> String {
    let right = width - 12.0;
    let margin = if chart.style == Style::Bars { chart.pitch() / 2.0 } else { 0.0 };
    let x = Ruler::over(chart.marks().flat_map(|mark| [mark.x - margin, mark.x + margin]), (LEFT, right));
    let heights = chart.marks().flat_map(|mark| [mark.y.low, mark.y.high]).map(|value| chart.unit.height_of(value));
    let y = Ruler::over(heights.chain(chart.anchors()), (BOTTOM, TOP));
    let mut parts =
        vec![label((LEFT + right) / 2.0, 236.0, "middle", &chart.x_label), upright_label(105.0, &chart.y_label)];
    let ticks =
        if chart.unit == Unit::Factor { Chart::factor_ticks(y.low, y.high) } else { y.ticks(6.0, false).collect() };
    for tick in ticks {
        parts.push(format!(r#"<path class="rule" d="M{LEFT} {:.1}H{right:.0}"/>"#, y.at(tick)));
        parts.push(label(LEFT - 6.0, y.at(tick) + 4.0, "end", &chart.unit.write(chart.unit.value_at(tick))));
    }
    parts.extend(chart.reference.map(|value| {
        let height = y.at(chart.unit.height_of(value));
        format!(r##"<path stroke="#8d939e" stroke-dasharray="4 3" d="M{LEFT} {height:.1}H{right:.0}"/>"##)
    }));
    let most_ticks = if chart.categories.is_empty() { (right - LEFT) / 36.0 } else { 16.0 };
    for tick in x.ticks(most_ticks, chart.marks().all(|mark| mark.x.fract() == 0.0)) {
        // Many names take turns on two lines, so that each has room.
        let room = ((right - LEFT) / 6.8) as usize / chart.categories.len().clamp(1, 16);
        let lines = if chart.categories.iter().any(|name| name.chars().count() > room) { 2 } else { 1 };
        let baseline = BOTTOM + if lines == 1 { 16.0 } else { 11.0 + 11.0 * (tick % 2.0) };
        parts.push(label(x.at(tick), baseline, "middle", &words::shortened(&chart.write_x(tick), room * lines)));
    }
    parts.extend(chart.series.iter().enumerate().map(|(index, series)| draw_series(chart, index, series, x, y)));
    format!(
        r#"<svg viewBox="0 0 {width:.0} 240" role="img" aria-label="{}">{}</svg>"#,
        escape(&chart.title),
        parts.concat()
    )
}

fn draw_series(chart: &Chart, index: usize, series: &Series, x: Ruler, y: Ruler) -> String {
    let (color, height) = (color(series.tone), |value| y.at(chart.unit.height_of(value)));
    let tip = |mark: &Mark| {
        let text =
            format!("{}, {} {}: {}", series.name, chart.x_label, chart.write_x(mark.x), chart.write_mark(series, mark));
        format!("<title>{}</title>", escape(text))
    };
    if chart.style == Style::Bars {
        let (width, offset) = chart.bar_slot(index);
        let bar = |mark: &Mark| {
            let [left, middle, right] = [-0.5, 0.0, 0.5].map(|side| x.at(mark.x + offset + side * width));
            let [top, low, high] = [mark.y.value, mark.y.low, mark.y.high].map(height);
            let whisker = format!(r#"<path stroke="currentColor" opacity=".5" d="M{middle:.1} {low:.1}V{high:.1}"/>"#);
            format!(
                r#"<path fill="{color}" d="M{left:.1} {BOTTOM}V{top:.1}H{right:.1}V{BOTTOM}">{}</path>{whisker}"#,
                tip(mark)
            )
        };
        return series.marks.iter().filter(|mark| mark.y.value > 0.0).map(bar).collect();
    }
    let point = |mark: &Mark, value| format!("{:.1},{:.1} ", x.at(mark.x), height(value));
    let line: String = series.marks.iter().map(|mark| point(mark, mark.y.value)).collect();
    let upper = series.marks.iter().map(|mark| point(mark, mark.y.high));
    let band: String = upper.chain(series.marks.iter().rev().map(|mark| point(mark, mark.y.low))).collect();
    let class = if series.marks.len() > 1 { "mark" } else { "" };
    let dot = |mark: &Mark| {
        let (cx, cy) = (x.at(mark.x), height(mark.y.value));
        format!(r#"<circle class="{class}" cx="{cx:.1}" cy="{cy:.1}" r="5" fill="{color}">{}</circle>"#, tip(mark))
    };
    let dots: String = series.marks.iter().step_by(series.marks.len().div_ceil(100).max(1)).map(dot).collect();
    let left = chart.games_left(series).zip(series.marks.last()).filter(|_| chart.usual_band() == Some(index));
    let left =
        left.map(|(games, end)| label(x.at(end.x), (height(end.y.value) - 7.0).max(TOP), "end", &words::games(games)));
    let (left, usual) = (left.unwrap_or_default(), if chart.usual_band() == Some(index) { " usual" } else { "" });
    format!(
        r#"<g class="line{usual}"><polygon points="{band}" fill="{color}"/><polyline points="{line}" fill="none" stroke="{color}" stroke-width="2"/>{dots}{left}</g>"#
    )
}

pub fn legend(chart: &Chart) -> String {
    let entry =
        |series: &Series| format!(r#"<i style="background:{}"></i>{}"#, color(series.tone), escape(&series.name));
    let help = if chart.help.is_empty() { String::new() } else { format!("<br>{}", escape(chart.help)) };
    chart.series.iter().map(entry).chain([help]).collect()
}

pub fn grid(grid: &Grid) -> String {
    let (left, bottom) = (76.0, 330.0);
    let (width, height) = (1120.0 / grid.xs.len() as f64, bottom / grid.ys.len() as f64);
    let mut parts = vec![label(636.0, 368.0, "middle", &grid.x_label), upright_label(bottom / 2.0, &grid.y_label)];
    for (index, cell) in grid.cells.iter().enumerate() {
        let (column, row) = (index / grid.ys.len(), index % grid.ys.len());
        let (x, y, [r, g, b]) =
            (left + column as f64 * width, bottom - (row + 1) as f64 * height, Grid::rgb(cell.value));
        parts.push(format!(
            r#"<rect x="{x:.1}" y="{y:.1}" width="{:.1}" height="{:.1}" fill="rgb({r},{g},{b})"><title>{}</title></rect>"#,
            width - 0.5,
            height - 0.5,
            escape(grid.describe(column, row))
        ));
        if width > 36.0 && height > 16.0 {
            let text = label(x + width / 2.0, y + height / 2.0 + 4.0, "middle", &words::percent(cell.value));
            parts.push(format!(r#"<g style="--dim:#1d2129" pointer-events="none">{text}</g>"#));
        }
        if row == 0 && column % grid.xs.len().div_ceil(12) == 0 {
            parts.push(label(x + width / 2.0, bottom + 16.0, "middle", &words::setting(grid.xs[column])));
        }
        if column == 0 && row % grid.ys.len().div_ceil(16) == 0 {
            parts.push(label(left - 6.0, y + height / 2.0 + 4.0, "end", &words::setting(grid.ys[row])));
        }
    }
    format!(r#"<svg viewBox="0 0 1200 376" role="img" aria-label="{}">{}</svg>"#, escape(&grid.title), parts.concat())
}

/// Under a heatmap, the map loses its colours and its routes.
pub fn map(level: &Level, heat: Option<&Heat>) -> String {
    let (width, height) = (level.tiles.width(), level.tiles.height());
    let colors = [(Tile::Grass, "#7fae68"), (Tile::Road, "#e0cda0"), (Tile::Field, "#a9c27f"), (Tile::Rock, "#62666e")];
    let ground = colors.map(|(tile, color)| {
        let mut outline = String::new();
        for (y, row) in level.tiles.tiles().chunks(width).enumerate() {
            let mut x = 0;
            for run in row.chunk_by(|a, b| a == b) {
                outline.extend((run[0] == tile).then(|| format!("M{x} {y}h{0}v1h-{0}z", run.len())));
                x += run.len();
            }
        }
        format!(r#"<path fill="{color}" d="{outline}"/>"#)
    });
    let warm_tile = |(index, [r, g, b, a]): (usize, [u8; 4])| {
        format!(r##"<path fill="#{r:02x}{g:02x}{b:02x}{a:02x}" d="M{} {}h1v1h-1z"/>"##, index % width, index / width)
    };
    let (filter, overlay) = match heat {
        Some(heat) => ("grayscale(1) brightness(1.15)", heat.tiles().map(warm_tile).collect()),
        None => ("none", routes(level)),
    };
    format!(
        r#"<svg viewBox="0 0 {width} {height}" role="img" aria-label="The map"><g style="filter:{filter}" shape-rendering="crispEdges">{}</g>{overlay}</svg>"#,
        ground.concat()
    )
}

fn routes(level: &Level) -> String {
    let Ok(rules) = runner::compile(level) else { return String::new() };
    let game = Game::new(&rules, 0);
    let route = |index: usize| {
        let way = game.ground_way(index);
        let points: String = way.iter().map(|point| format!("{},{} ", point.x, point.y)).collect();
        let ends = [(way.first(), "#c8402f"), (way.last(), "#2563c9")].map(|(end, color)| {
            end.map(|at| format!(r#"<circle cx="{}" cy="{}" r=".36" fill="{color}"/>"#, at.x, at.y)).unwrap_or_default()
        });
        format!(
            r##"<polyline points="{points}" fill="none" stroke="#5b4526" stroke-width=".1" stroke-dasharray=".3 .2"/>{}"##,
            ends.concat()
        )
    };
    format!(r#"<g transform="translate(.5 .5)">{}</g>"#, (0..level.routes.len()).map(route).collect::<String>())
}
