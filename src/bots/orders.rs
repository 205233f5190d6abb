//! Where a player sends troops, heroes and reinforcements: under the towers' fire, or to whoever has got past it.

use crate::level::{Cell, Point, Stat, TICK_RATE};
use crate::sim::{Area, Command, Controls, EnemyView, Game, Home, Path, to_length, to_tiles};

/// The ways are weighed at no more than this many points each, and no closer than a tile.
const MOST_SPOTS: f64 = 200.0;
/// With enemies on the map and none going for this long, the fight is taken for a stand-off.
const STAND_OFF: u64 = 25 * TICK_RATE as u64;
/// An order to go less far than this is not worth the march.
const WORTH_A_MARCH: f64 = 0.9;
/// A hero gives chase to a walker with less than this share of the fire still ahead of it.
const PAST_THE_FIRE: f64 = 0.15;

/// A point on the walkers' way.
#[derive(Clone, Copy, Debug)]
struct Spot {
    at: Point,
    route: usize,
    left: f64,
    /// The price of the towers that reach it, which stands for their strength.
    fire: f64,
    /// The share of its route's fire that lies beyond it.
    fire_ahead: f64,
}

#[derive(Clone, Debug, Default)]
pub struct Orders {
    spots: Vec<Spot>,
    /// The towers, and the gold spent, that the spots were weighed for.
    weighed_for: Option<(usize, u64)>,
    /// How many enemies had gone at the last look, and since when.
    gone: (u64, u64),
    /// The towers and heroes that someone else has posted. Only a stand-off moves those.
    posted_troops: Vec<Cell>,
    posted_heroes: Vec<usize>,
}

impl Orders {
    pub fn defer_to(&mut self, order: Command) {
        match order {
            Command::Rally { at, .. } => self.posted_troops.push(at),
            Command::Move { hero, .. } => self.posted_heroes.push(hero),
            _ => {}
        }
    }

    pub fn give(&mut self, game: &mut Controls) {
        let gone = game.tally().kills + game.tally().leaks;
        if gone != self.gone.0 || game.enemy_count() == 0 {
            self.gone = (gone, game.tick());
        }
        let is_stuck = game.tick() - self.gone.1 > STAND_OFF;
        let stuck_at = is_stuck
            .then(|| foremost(game, |enemy| enemy.speed == 0.0 && !enemy.is_held))
            .flatten()
            .map(|enemy| enemy.at);
        let defence = Some((game.tower_count(), game.tally().spent));
        if stuck_at.is_some() || std::mem::replace(&mut self.weighed_for, defence) != defence {
            self.weigh(game);
            self.rally(game, stuck_at);
            // The troops come back once the fight is over.
            self.weighed_for = defence.filter(|_| stuck_at.is_none());
        }
        for hero in 0..game.rules().level().heroes.len() {
            if let Some(to) = self.post_for(game, hero, stuck_at) {
                _ = game.act(Command::Move { hero, to });
            }
        }
    }

    fn weigh(&mut self, game: &Game) {
        let level = game.rules().level();
        let guns = game.towers().filter(|tower| tower.stats[Stat::FireRate] > 0.0);
        let guns: Vec<_> = guns
            .map(|tower| (tower.area, tower.spent.max(level.preset.towers[tower.kind].cost) as f64 + 1.0))
            .collect();
        self.spots.clear();
        for route in 0..level.routes.len() {
            let (corners, first) = (game.ground_way(route), self.spots.len());
            let path = Path::through(corners[0], &corners, 1);
            let (length, mut fire_ahead) = (to_tiles(path.length()), 0.0);
            let step = (length / MOST_SPOTS).max(1.0);
            for left in (0..=(length / step) as u32).map(|index| f64::from(index) * step) {
                let at = path.position(to_length(left).min(path.length()));
                let fire = guns.iter().filter(|gun| gun.0.contains(at)).map(|gun| gun.1).sum();
                self.spots.extend(level.tiles.holds(at).then_some(Spot { at, route, left, fire, fire_ahead }));
                fire_ahead += fire;
            }
            self.spots[first..].iter_mut().for_each(|spot| spot.fire_ahead /= fire_ahead.max(1.0));
        }
    }

    /// The spot under the most fire, and among equals the first that enemies come to.
    fn hottest(&self, is_allowed: impl Fn(&Spot) -> bool) -> Option<&Spot> {
        self.spots
            .iter()
            .filter(|spot| is_allowed(spot))
            .max_by(|a, b| a.fire.total_cmp(&b.fire).then(a.left.total_cmp(&b.left)))
    }

    fn rally(&self, game: &mut Controls, stuck_at: Option<Point>) {
        let orders = game.towers().filter_map(|tower| {
            let (rally, reach) = (tower.rally?, Area::circle(tower.footprint.centre(), tower.stats[Stat::RallyRange]));
            let to = match stuck_at {
                Some(at) if reach.contains(at) => at,
                _ if self.posted_troops.contains(&tower.cell) => return None,
                _ => self.hottest(|spot| reach.contains(spot.at)).filter(|spot| spot.fire > 0.0)?.at,
            };
            (to.distance(rally) > WORTH_A_MARCH).then_some(Command::Rally { at: tower.cell, to })
        });
        orders.collect::<Vec<_>>().into_iter().for_each(|order| _ = game.act(order));
    }

    /// The first walker that is running free with little fire ahead of it.
    fn runaway(&self, game: &Game) -> Option<EnemyView> {
        let enemy = foremost(game, |enemy| !enemy.is_held)?;
        let is_past =
            |spot: &Spot| spot.route == enemy.route && spot.left >= enemy.left && spot.fire_ahead < PAST_THE_FIRE;
        self.spots.iter().any(is_past).then_some(enemy)
    }

    /// `None` if it is to stay as it is.
    fn post_for(&self, game: &Game, hero: usize, stuck_at: Option<Point>) -> Option<Point> {
        let ally =
            game.allies().find(|ally| ally.home == Home::Hero(hero)).filter(|ally| ally.stats[Stat::Speed] > 0.0)?;
        let cut_off = |enemy: EnemyView| {
            let is_in_time = |spot: &&Spot| {
                let (marched, walked) =
                    (ally.at.distance(spot.at) / ally.stats[Stat::Speed], (enemy.left - spot.left) / enemy.full_speed);
                spot.route == enemy.route && (marched <= walked || enemy.is_besieging)
            };
            let besieged = self.spots.iter().find(|spot| enemy.is_besieging && spot.route == enemy.route);
            besieged.or_else(|| self.spots.iter().rfind(is_in_time)).map(|spot| spot.at)
        };
        let to = match stuck_at {
            Some(at) => at,
            None if ally.foe.is_some() || ally.is_marching || self.posted_heroes.contains(&hero) => return None,
            None => self.runaway(game).map_or_else(|| Some(self.hottest(|spot| spot.fire > 0.0)?.at), cut_off)?,
        };
        (to.distance(ally.post) > WORTH_A_MARCH).then_some(to)
    }

    /// Just ahead of a runaway, or else of the first free walker that is under fire.
    pub fn place_for_reinforcements(&self, game: &Game) -> Option<Point> {
        let enemy =
            self.runaway(game).or_else(|| foremost(game, |enemy| !enemy.is_held && game.is_under_fire(enemy.at)))?;
        Some(enemy.at.along(enemy.heading, enemy.left.min(0.5))).filter(|&at| game.rules().level().tiles.holds(at))
    }
}

/// The walker with the least far to go, of those that are wanted.
fn foremost(game: &Game, is_wanted: impl Fn(&EnemyView) -> bool) -> Option<EnemyView> {
    let walkers =
        game.enemies().filter(|enemy| !game.rules().level().preset.enemies[enemy.kind].flying && is_wanted(enemy));
    walkers.min_by(|a, b| a.left.total_cmp(&b.left).then(a.id.cmp(&b.id)))
}
