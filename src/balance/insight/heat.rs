//! What happens on each tile of the map.

use crate::balance::stats::Sum;
use crate::level::{Level, Point, Stat, TICK_RATE, TileMap};
use crate::sim::{Command, Departure, Event, Game};

/// Blocked enemies are looked for this many ticks apart, since no event says where they stand.
const BLOCKING_STEP: u64 = 15;

/// What a heatmap counts on each tile, as a mean for one game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum HeatKind {
    #[default]
    Building,
    Damage,
    Kills,
    Blocking,
    DamageTaken,
    Losses,
}

impl HeatKind {
    pub const ALL: [Self; 6] =
        [Self::Building, Self::Damage, Self::Kills, Self::Blocking, Self::DamageTaken, Self::Losses];

    /// Whether the roster has anyone whom it could be about.
    pub fn can_be_in(self, level: &Level) -> bool {
        let (has_allies, towers) = (!level.preset.allies.is_empty(), &level.preset.towers);
        match self {
            Self::Blocking => has_allies,
            Self::DamageTaken | Self::Losses => has_allies || towers.iter().any(|it| it.stats.contains_key(&Stat::Hp)),
            _ => true,
        }
    }

    /// A word for it, its title and its unit.
    pub fn words(self) -> [&'static str; 3] {
        match self {
            Self::Building => ["Building", "Where towers are built", "towers a game"],
            Self::Damage => ["Damage", "Where damage is dealt", "hp a game"],
            Self::Kills => ["Kills", "Where enemies die", "kills a game"],
            Self::Blocking => ["Blocking", "Where enemies are held", "seconds a game"],
            Self::DamageTaken => ["Damage taken", "Where towers and allies are hurt", "hp a game"],
            Self::Losses => ["Losses", "Where towers and allies fall", "losses a game"],
        }
    }
}

pub(super) struct HeatTally {
    maps: [Vec<Sum>; HeatKind::ALL.len()],
    counts_blocking: bool,
}

impl HeatTally {
    pub fn new(level: &Level) -> Self {
        let maps = std::array::from_fn(|_| vec![Sum::default(); level.tiles.tiles().len()]);
        Self { maps, counts_blocking: HeatKind::Blocking.can_be_in(level) }
    }

    fn warm(&mut self, tiles: &TileMap, kind: HeatKind, at: Point, amount: f64) {
        if let Some(index) = tiles.index(at.nearest_cell()) {
            self.maps[kind as usize][index].add(amount);
        }
    }

    pub fn note(&mut self, tiles: &TileMap, event: &Event) {
        let (kind, at, amount) = match *event {
            Event::Acted { command: Command::Build { at, .. }, .. } => (HeatKind::Building, at.centre(), 1.0),
            Event::Struck { at, dealt, .. } | Event::Burned { at, dealt, .. } => (HeatKind::Damage, at, dealt),
            Event::Died { at, .. } => (HeatKind::Kills, at, 1.0),
            Event::Wounded { at, dealt, .. } => (HeatKind::DamageTaken, at, dealt),
            Event::Departed { at, how: Departure::Killed, .. } => (HeatKind::Losses, at, 1.0),
            _ => return,
        };
        self.warm(tiles, kind, at, amount);
    }

    /// Call at most once a tick. Returns the tick at which to call it next.
    pub fn look(&mut self, game: &Game) -> u64 {
        if !self.counts_blocking {
            return u64::MAX;
        }
        if game.tick().is_multiple_of(BLOCKING_STEP) {
            let (tiles, seconds) = (&game.rules().level().tiles, BLOCKING_STEP as f64 / f64::from(TICK_RATE));
            for enemy in game.enemies().filter(|enemy| enemy.is_held) {
                self.warm(tiles, HeatKind::Blocking, enemy.at, seconds);
            }
        }
        (game.tick() + 1).next_multiple_of(BLOCKING_STEP)
    }

    pub fn merge(&mut self, other: &Self) {
        self.maps.iter_mut().flatten().zip(other.maps.iter().flatten()).for_each(|(own, more)| own.merge(*more));
    }

    pub fn finish(self, games: u64) -> [Vec<f32>; HeatKind::ALL.len()] {
        self.maps.map(|tiles| tiles.iter().map(|sum| (sum.get() / games as f64) as f32).collect())
    }
}
