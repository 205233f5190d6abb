mod aim;
mod allies;
mod conservation;
mod economy;
mod effects;
mod fighting;
mod flight;
mod frozen;
mod maze;
pub mod random;
mod rules;
mod shortcuts;
mod skills;
mod stalls;
mod strikes;
mod towers;
mod trace;
mod waves;

pub use conservation::assert_conserved;

use super::{Game, PlanPlayer, Rules};
use crate::format::files;
use crate::level::{Level, Plan};
use std::sync::Arc;

/// A level's parts as RON. By default a straight road of 12 tiles runs along row 0, above a row of grass.
#[derive(Clone, Copy)]
pub struct Sketch {
    pub towers: &'static str,
    pub enemies: &'static str,
    pub preset: &'static str,
    pub map: &'static str,
    pub waves: &'static str,
    pub level: &'static str,
}

pub const ROAD: Sketch = Sketch {
    towers: "",
    enemies: r#"(id: "e", hp: 30, speed: 1)"#,
    preset: "",
    map: r#"tiles: ["=============", "............."], routes: [(id: "r", points: [(0, 0), (12, 0)])]"#,
    waves: r#"(countdown: 0, groups: [(enemy: "e")])"#,
    level: "",
};

impl Sketch {
    pub fn level(self) -> Level {
        let Self { towers, enemies, preset, map, waves, level } = self;
        let preset = format!("Inline((towers: [{towers}], enemies: [{enemies}], {preset}))");
        files::read_level(&format!("(version: 2, preset: {preset}, {map}, waves: [{waves}], {level})")).unwrap()
    }

    pub fn start(self) -> Game {
        Game::new(&Rules::new(&self.level()).unwrap(), 1)
    }

    /// Each step is an action in RON, after `TICK@` if it has a tick.
    fn play(self, steps: &[&str]) -> Game {
        self.follow(steps, u64::MAX).0
    }

    fn follow(self, steps: &[&str], until: u64) -> (Game, PlanPlayer) {
        let steps = steps.iter().map(|step| step.split_once('@').unwrap_or(("0", step)));
        let steps: String = steps.map(|(tick, action)| format!("(tick: {tick}, action: {action}),")).collect();
        let mut player =
            PlanPlayer::new(Arc::new(files::read_plan(&format!("(version: 2, steps: [{steps}])")).unwrap()));
        let mut game = self.start();
        game.play_to(&mut player, until);
        (game, player)
    }
}

pub fn finish(mut game: Game, plan: &Plan) -> Game {
    game.play_to(&mut PlanPlayer::new(Arc::new(plan.clone())), u64::MAX);
    game
}

/// The hp of the living, oldest first, to a thousandth.
fn hps(game: &Game) -> Vec<f64> {
    let mut enemies: Vec<_> = game.enemies().collect();
    enemies.sort_by_key(|enemy| enemy.id);
    enemies.iter().map(|enemy| (enemy.condition.hp * 1000.0).round() / 1000.0).collect()
}
