//! What a designer lets the tuner change, without naming parameters.

use crate::balance::sweep::Span;
use crate::level::{Level, params};

/// A number may become this many times larger or smaller.
const REACH: f64 = 5.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum WaveSetting {
    /// The factor on each wave's enemy hp
    Hp,
    /// The factor on each wave's numbers of enemies
    Counts,
    /// The factor on each wave's bounties
    Bounties,
    /// The starting gold, and each wave's bonus
    Gold,
}

impl WaveSetting {
    pub fn spans(self, level: &Level) -> Vec<Span> {
        let field = match self {
            Self::Hp => "scale.hp",
            Self::Counts => "scale.count",
            Self::Bounties => "scale.bounty",
            Self::Gold => "bonus",
        };
        let rows = level.waves.iter().zip(1..).filter(|(wave, _)| wave.repeat > 0);
        let paths = rows.map(|(_, row)| format!("waves.{row}.{field}"));
        let paths = (self == Self::Gold).then(|| "economy.gold".to_owned()).into_iter().chain(paths);
        let span = |param: params::Param| {
            let ends = match self {
                Self::Gold if param.path.ends_with(field) || param.value == 0.0 => {
                    let cheapest = level.preset.towers.iter().map(|tower| tower.cost).min().unwrap_or(0);
                    [0.0, (REACH * param.value.max(cheapest as f64)).max(level.economy.gold as f64)]
                }
                _ => [param.value / REACH, param.value * REACH],
            };
            let [from, to] = ends.map(|end| param.bounds.clamp(end));
            Span { path: param.path, from, to }
        };
        paths.filter_map(|path| params::get(level, &path).ok()).map(span).collect()
    }
}
