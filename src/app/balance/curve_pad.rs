//! Drawing a curve of targets by hand: the lives after each wave, or each wave's headroom.

use super::live::Snapshot;
use crate::app::plot;
use crate::balance::live::Depth;
use crate::balance::report::{Chart, Mark, Series, Tone, Unit};
use crate::balance::stats::Estimate;
use crate::level::{HeadroomTarget, Level, LivesTarget, Targets};
use crate::ui;
use egui::{PointerButton, Ui};
use std::ops::RangeInclusive;

/// A drawn range reaches this share of the starting lives either way, or this factor on the headroom.
const LIVES_TOLERANCE: f64 = 0.075;
const HEADROOM_TOLERANCE: f64 = 1.2;
/// The headrooms that can be drawn.
const HEADROOMS: [f64; 2] = [0.5, 8.0];

#[derive(Clone, Copy, Default, PartialEq)]
enum Curve {
    #[default]
    Lives,
    Headroom,
}

#[derive(Default)]
pub struct CurvePad {
    curve: Curve,
    /// Where the pointer last was, while it draws: a wave, and a height on the plot.
    pen: Option<[f64; 2]>,
}

impl CurvePad {
    /// Of the games that give the curve as it is now.
    pub fn depth(&self) -> Depth {
        if self.curve == Curve::Headroom { Depth::Whole } else { Depth::Glance }
    }

    pub fn show(&mut self, ui: &mut Ui, targets: &mut Targets, level: &Level, bot: &str, now: Option<&Snapshot>) {
        ui::segmented(ui, &mut self.curve, &[(Curve::Lives, "Draw lives"), (Curve::Headroom, "Draw headroom")]);
        let (chart, waves) = (self.curve.chart(targets, bot, now), level.judged_waves().max(1) as f64);
        let [low, high] = match self.curve {
            Curve::Lives => [0.0, level.economy.lives as f64],
            Curve::Headroom => HEADROOMS.map(|factor| chart.unit.height_of(factor)),
        };
        let shown = plot::show(ui, &chart, &[], plot::usual_height(ui), &[[1.0, low], [waves, high]]);
        let (response, pen) = (&shown.response, self.pen.take());
        let Some(at) = response.interact_pointer_pos().map(|at| shown.transform.value_from_position(at)) else {
            return;
        };
        let uses = |button| response.dragged_by(button) || response.clicked_by(button);
        let (to, draws) = ([at.x.round().clamp(1.0, waves), at.y.clamp(low, high)], uses(PointerButton::Primary));
        let (from, is_stroke) = (pen.unwrap_or(to), draws || uses(PointerButton::Secondary));
        self.pen = response.is_pointer_button_down_on().then_some(if is_stroke { to } else { from });
        if !is_stroke {
            return;
        }
        // The whole way from where the pen was, so that a quick stroke skips no wave.
        let covered = from[0].min(to[0]) as u32..=from[0].max(to[0]) as u32;
        self.curve.erase(targets, bot, &covered);
        for wave in covered.filter(|_| draws) {
            let along = if from[0] == to[0] { 1.0 } else { (f64::from(wave) - from[0]) / (to[0] - from[0]) };
            self.curve.draw(targets, level, bot, wave, chart.unit.value_at(from[1] + along * (to[1] - from[1])));
        }
    }
}

impl Curve {
    fn chart(self, targets: &Targets, bot: &str, now: Option<&Snapshot>) -> Chart {
        let observed = now.and_then(|now| now.of_player(bot)).map(|figures| &figures.observed);
        let (mut ranges, measured): (Vec<_>, Vec<_>) = match self {
            Self::Lives => {
                let waves = observed.iter().flat_map(|it| &it.summary.waves);
                (
                    targets.lives.iter().filter(|row| row.bot == bot).map(|row| (row.wave, row.min, row.max)).collect(),
                    waves.map(|wave| Mark { x: wave.wave as f64, y: wave.after.mean_lives() }).collect(),
                )
            }
            Self::Headroom => {
                let waves = observed.iter().flat_map(|it| &it.insight).flat_map(|insight| &insight.headroom);
                let rows = targets.headroom.iter().filter(|row| row.bot == bot);
                (
                    rows.map(|row| (row.wave, row.min.max(0.1), row.max.max(0.1))).collect(),
                    waves.map(|at| Mark { x: at.wave as f64, y: Estimate::exactly(at.without_leak.p50) }).collect(),
                )
            }
        };
        ranges.sort_by_key(|range| range.0);
        let mark = |(wave, low, high): (u32, f64, f64)| Mark {
            x: wave.into(),
            y: Estimate { value: (low + high) / 2.0, low, high },
        };
        let marks = ranges.into_iter().map(mark).collect();
        let drawn = Series { name: format!("target for {bot}"), tone: Tone::of_player(bot, 0), marks };
        let now = (!measured.is_empty()).then(|| Series { name: "now".into(), tone: Tone::Ghost, marks: measured });
        let series = now.into_iter().chain([drawn]).collect();
        let chart = match self {
            Self::Lives => Chart::lines("Lives curve", "After wave", "Mean lives", Unit::Number, series),
            Self::Headroom => Chart::lines("Headroom curve", "Wave", "Median, before a leak", Unit::Factor, series),
        };
        Chart { help: "Drag to draw the curve that you want. Drag with the right button to erase it.", ..chart }
    }

    fn erase(self, targets: &mut Targets, bot: &str, waves: &RangeInclusive<u32>) {
        match self {
            Self::Lives => targets.lives.retain(|row| row.bot != bot || !waves.contains(&row.wave)),
            Self::Headroom => targets.headroom.retain(|row| row.bot != bot || !waves.contains(&row.wave)),
        }
    }

    fn draw(self, targets: &mut Targets, level: &Level, bot: &str, wave: u32, middle: f64) {
        let (bot, lives) = (bot.to_owned(), level.economy.lives as f64);
        match self {
            Self::Lives => {
                let (reach, step) = (LIVES_TOLERANCE * lives, if lives < 10.0 { 10.0 } else { 2.0 });
                let [min, max] = [-reach, reach].map(|off| (((middle + off) * step).round() / step).clamp(0.0, lives));
                let place = targets.lives.partition_point(|row| row.wave < wave);
                targets.lives.insert(place, LivesTarget { bot, wave, min, max });
            }
            Self::Headroom => {
                let ends = [middle / HEADROOM_TOLERANCE, middle * HEADROOM_TOLERANCE];
                let [min, max] = ends.map(|end| (end * 20.0).round() / 20.0);
                let place = targets.headroom.partition_point(|row| row.wave < wave);
                targets.headroom.insert(place, HeadroomTarget { bot, wave, min, max });
            }
        }
    }
}
