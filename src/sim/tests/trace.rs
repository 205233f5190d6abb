//! Worked-out games with their events, and a yard in which enemies stand still.

use super::{ROAD, Sketch, hps};
use crate::level::Point;
use crate::sim::{Event, Fate, Game, Refusal};

/// In the middle of the yard, and beside the start of the road.
pub const BUILD: &str = r#"Build(tower: "t", at: (4, 4))"#;
pub const BUILD_BY_ROAD: &str = r#"Build(tower: "t", at: (0, 1))"#;

/// A free tower called `t`. Any `fields` end with a comma.
pub fn tower(fields: &str, stats: &str) -> &'static str {
    format!(r#"(id: "t", cost: 0, {fields} stats: {{{stats}}})"#).leak()
}

/// An enemy that stays at its goal for an hour.
pub fn dummy(id: &str, hp: u32, fields: &str) -> String {
    format!(r#"(id: "{id}", hp: {hp}, speed: 1, siege: 3600, {fields}),"#)
}

/// Grass with an enemy on each spot from its first move on. Kind `e` is a dummy of 100 hp, and `others` are more rows.
pub fn yard(others: &str, spots: &[(&str, f64, f64)]) -> Sketch {
    let (mut routes, mut groups) = (String::new(), String::new());
    for (index, (kind, x, y)) in spots.iter().enumerate() {
        routes += &format!(r#"(id: "r{index}", points: [({x}, {}), ({x}, {y})]),"#, y - 0.01);
        groups += &format!(r#"(enemy: "{kind}", route: "r{index}"),"#);
    }
    Sketch {
        enemies: (dummy("e", 100, "") + others).leak(),
        map: format!("tiles: [{}], routes: [{routes}]", r#""...........","#.repeat(9)).leak(),
        waves: format!("(countdown: 0, groups: [{groups}])").leak(),
        ..ROAD
    }
}

pub struct Trace {
    pub game: Game,
    pub events: Vec<(u64, Event)>,
    pub skipped: Vec<Refusal>,
}

impl Sketch {
    /// Plays up to, but not into, a tick. The game must come to the same without shortcuts.
    pub(super) fn trace(self, steps: &[&str], until: u64) -> Trace {
        let (mut game, mut player) = self.follow(steps, 0);
        let mut yardstick = Game::exhaustive(game.rules(), 1);
        yardstick.play_to(&mut player.clone(), until);
        game.record_events(true);
        game.play_to(&mut player, until);
        let state = |game: &Game| (game.standing(), game.tally().shots, hps(game));
        assert_eq!(state(&game), state(&yardstick));
        let fates = player.follower.lapses().map(|lapse| lapse.fate);
        let skipped = fates.filter_map(|fate| if let Fate::Skipped(why) = fate { Some(why) } else { None }).collect();
        Trace { events: game.drain_events().collect(), game, skipped }
    }
}

pub fn thousandths(value: f64) -> f64 {
    (value * 1000.0).round() / 1000.0
}

pub fn place(point: Point) -> (f64, f64) {
    (thousandths(point.x), thousandths(point.y))
}

/// Of each event that matches a pattern: its tick, or its tick and a value.
macro_rules! when {
    ($trace:expr, $event:pat) => {
        $trace.events.iter().filter(|entry| matches!(entry.1, $event)).map(|entry| entry.0).collect::<Vec<_>>()
    };
    ($trace:expr, $event:pat => $value:expr) => {
        $trace
            .events
            .iter()
            .filter_map(|entry| if let $event = entry.1 { Some((entry.0, $value)) } else { None })
            .collect::<Vec<_>>()
    };
}
pub(super) use when;

impl Trace {
    pub fn hps(&self) -> Vec<f64> {
        hps(&self.game)
    }

    /// How far east each enemy is, oldest first.
    pub fn xs(&self) -> Vec<f64> {
        let mut enemies: Vec<_> = self.game.enemies().collect();
        enemies.sort_by_key(|enemy| enemy.id);
        enemies.iter().map(|enemy| thousandths(enemy.at.x)).collect()
    }

    pub fn tower_hps(&self) -> Vec<f64> {
        self.game.towers().map(|tower| thousandths(tower.condition.hp)).collect()
    }

    pub fn ally_places(&self) -> Vec<(f64, f64)> {
        self.game.allies().map(|ally| place(ally.at)).collect()
    }

    /// Each strike's tick and enemy.
    pub fn strikes(&self) -> Vec<(u64, u64)> {
        when!(self, Event::Struck { enemy: Some(enemy), .. } => enemy)
    }

    pub fn targets(&self) -> Vec<u64> {
        self.strikes().into_iter().map(|(_, enemy)| enemy).collect()
    }

    /// Each strike's tick, and the hp that it removed.
    pub fn dealt(&self) -> Vec<(u64, f64)> {
        when!(self, Event::Struck { dealt, .. } => thousandths(dealt))
    }

    /// The same for towers and allies.
    pub fn wounds(&self) -> Vec<(u64, f64)> {
        when!(self, Event::Wounded { dealt, .. } => thousandths(dealt))
    }
}
