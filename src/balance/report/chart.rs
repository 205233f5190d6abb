//! Pictures as data.

use super::words;
use crate::balance::stats::Estimate;
use crate::balance::summary::Spread;
use crate::level::USUAL_BOT;
use std::collections::BTreeMap;

#[derive(Clone, Debug, PartialEq)]
pub struct Chart {
    pub title: String,
    pub x_label: String,
    /// Says what the line and its band are.
    pub y_label: String,
    pub unit: Unit,
    pub style: Style,
    /// Names for x = 0, 1, 2…, where x is not a number.
    pub categories: Vec<String>,
    pub series: Vec<Series>,
    /// A value that the series are read against, drawn as a dashed line.
    pub reference: Option<f64>,
    /// How to read it.
    pub help: &'static str,
    /// By the series' name, how many games are behind each mark, where that changes along the line.
    pub games: BTreeMap<String, Vec<u64>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Lines,
    Bars,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Number,
    Share,
    /// Drawn by ratio.
    Factor,
}

impl Unit {
    pub fn write(self, value: f64) -> String {
        match self {
            Self::Number => words::number(value),
            Self::Share => words::percent(value),
            Self::Factor => format!("{}×", words::number(value)),
        }
    }

    pub fn height_of(self, value: f64) -> f64 {
        if self == Self::Factor { value.log2() } else { value }
    }

    pub fn value_at(self, height: f64) -> f64 {
        if self == Self::Factor { height.exp2() } else { height }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Series {
    pub name: String,
    pub tone: Tone,
    pub marks: Vec<Mark>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    /// A place in the palette.
    Hue(usize),
    /// An earlier result, in grey.
    Ghost,
}

impl Tone {
    /// The built-in bots have one colour everywhere. Others go by their place among the players.
    pub fn of_player(name: &str, place: usize) -> Self {
        const LADDER: [&str; 3] = ["novice", USUAL_BOT, "expert"];
        Self::Hue(LADDER.iter().position(|&bot| bot == name).unwrap_or(LADDER.len() + place % 5))
    }
}

/// A point with its band.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mark {
    pub x: f64,
    pub y: Estimate,
}

impl Series {
    /// One mark for each of a chart's categories.
    pub fn by_category(name: &str, tone: Tone, values: impl Iterator<Item = Estimate>) -> Self {
        Self { name: name.to_owned(), tone, marks: values.zip(0..).map(|(y, x)| Mark { x: f64::from(x), y }).collect() }
    }
}

impl Mark {
    pub fn of_spread(x: f64, spread: Spread) -> Self {
        Self { x, y: Estimate { value: spread.p50, low: spread.p10, high: spread.p90 } }
    }
}

impl Chart {
    pub fn lines(title: &str, x_label: &str, y_label: &str, unit: Unit, series: Vec<Series>) -> Self {
        let [title, x_label, y_label] = [title, x_label, y_label].map(str::to_owned);
        let reference = (unit == Unit::Factor).then_some(1.0);
        let (categories, help, games) = Default::default();
        Self { title, x_label, y_label, unit, style: Style::Lines, categories, series, reference, help, games }
    }

    pub fn bars(title: &str, x_label: &str, y_label: &str, unit: Unit, series: Vec<Series>) -> Self {
        Self { style: Style::Bars, ..Self::lines(title, x_label, y_label, unit, series) }
    }

    /// The heights that the axis takes in, whatever the series hold.
    pub fn anchors(&self) -> [f64; 3] {
        let reaches_one = match self.style {
            Style::Lines => self.unit == Unit::Share,
            Style::Bars => self.marks().all(|mark| mark.y.high == 0.0),
        };
        let top = f64::from(reaches_one);
        [0.0, top, self.reference.map_or(0.0, |value| self.unit.height_of(value))]
    }

    pub fn marks(&self) -> impl Iterator<Item = &Mark> {
        self.series.iter().flat_map(|series| &series.marks)
    }

    pub fn write_x(&self, x: f64) -> String {
        match self.categories.is_empty() {
            true => words::setting(x),
            false if x >= 0.0 && x.fract() == 0.0 => self.categories.get(x as usize).cloned().unwrap_or_default(),
            false => String::new(),
        }
    }

    pub fn write_mark(&self, series: &Series, mark: &Mark) -> String {
        let games = self.games.get(&series.name).and_then(|games| {
            Some(format!(", in {}", words::games(games[series.marks.iter().position(|it| it.x == mark.x)?])))
        });
        words::interval(mark.y, |value| self.unit.write(value)) + &games.unwrap_or_default()
    }

    /// How many games a line ends with, if it began with more.
    pub fn games_left(&self, series: &Series) -> Option<u64> {
        let games = self.games.get(&series.name)?;
        games.last().copied().filter(|&left| left < games[0])
    }

    /// Bands on top of each other cannot be read, so one series shows its band unless the reader points at another.
    pub fn usual_band(&self) -> Option<usize> {
        let own = || self.series.iter().enumerate().filter(|(_, it)| it.tone != Tone::Ghost && !it.marks.is_empty());
        own().find(|(_, series)| series.name == USUAL_BOT).or_else(|| own().next()).map(|(index, _)| index)
    }

    /// The heights of round values for the axis of a chart of factors, between two heights.
    pub fn factor_ticks(low: f64, high: f64) -> Vec<f64> {
        let step = match high - low {
            ..0.8 => 0.1,
            ..1.6 => 0.25,
            ..2.4 => 0.5,
            span => {
                return (low.ceil() as i32..=high.floor() as i32)
                    .step_by(1 + span as usize / 9)
                    .map(f64::from)
                    .collect();
            }
        };
        let steps = (low.exp2() / step).ceil() as i32..=(high.exp2() / step + 1e-9).floor() as i32;
        steps.take(20).map(|count| (f64::from(count) * step).log2()).collect()
    }

    /// The least distance between two values of x.
    pub fn pitch(&self) -> f64 {
        let gaps =
            self.series.iter().flat_map(|series| series.marks.windows(2).map(|pair| (pair[1].x - pair[0].x).abs()));
        gaps.filter(|&gap| gap > 0.0).reduce(f64::min).unwrap_or(1.0)
    }

    /// The width of a bar, and how far one series' bars stand from their x.
    pub fn bar_slot(&self, series: usize) -> (f64, f64) {
        let width = 0.8 * self.pitch() / self.series.len() as f64;
        (width, width * (series as f64 - (self.series.len() - 1) as f64 / 2.0))
    }
}

/// Win rates for each pair of values of two parameters.
#[derive(Clone, Debug, PartialEq)]
pub struct Grid {
    pub title: String,
    pub x_label: String,
    pub y_label: String,
    pub xs: Vec<f64>,
    pub ys: Vec<f64>,
    /// `y` runs fastest.
    pub cells: Vec<Estimate>,
}

impl Grid {
    pub fn describe(&self, x: usize, y: usize) -> String {
        let rate = words::interval(self.cells[x * self.ys.len() + y], words::percent);
        format!(
            "{} = {}, {} = {}: {rate}",
            self.x_label,
            words::setting(self.xs[x]),
            self.y_label,
            words::setting(self.ys[y])
        )
    }

    /// From orange for lost through pale to blue for won, which stay apart for colour-blind readers.
    pub fn rgb(rate: f64) -> [u8; 3] {
        let (end, middle) =
            (if rate < 0.5 { [232.0, 133.0, 58.0] } else { [74.0, 148.0, 214.0] }, [240.0, 236.0, 226.0]);
        std::array::from_fn(|channel| {
            (middle[channel] + (end[channel] - middle[channel]) * (2.0 * rate - 1.0).abs()) as u8
        })
    }
}

/// A value for each tile of the map, in row order.
#[derive(Clone, Debug, PartialEq)]
pub struct Heat {
    pub title: String,
    pub unit: &'static str,
    pub values: Vec<f32>,
}

impl Heat {
    pub fn peak(&self) -> f32 {
        self.values.iter().copied().fold(0.0, f32::max)
    }

    /// From a faint yellow at 0 to a solid purple at 1, which is the peak.
    pub fn rgba(share: f32) -> [u8; 4] {
        const RAMP: [[f32; 4]; 3] =
            [[255.0, 224.0, 102.0, 60.0], [240.0, 90.0, 50.0, 205.0], [110.0, 20.0, 110.0, 245.0]];
        let place = 2.0 * share.sqrt();
        let stop = (place as usize).min(1);
        let (from, to, along) = (RAMP[stop], RAMP[stop + 1], place - stop as f32);
        std::array::from_fn(|channel| (from[channel] + (to[channel] - from[channel]) * along) as u8)
    }

    /// Each warm tile's index and colour.
    pub fn tiles(&self) -> impl Iterator<Item = (usize, [u8; 4])> {
        let peak = self.peak();
        let warm = self.values.iter().enumerate().filter(|(_, value)| **value > 0.0);
        warm.map(move |(index, value)| (index, Self::rgba(value / peak)))
    }

    /// The colours of a key that runs from nothing to the peak, and the words for its far end.
    pub fn key(&self) -> ([[u8; 4]; 10], String) {
        let colors = std::array::from_fn(|step| Self::rgba((step as f32 + 0.5) / 10.0));
        (colors, format!("{} {}", words::number(self.peak().into()), self.unit))
    }
}
