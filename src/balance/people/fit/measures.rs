//! What the fit reads from a game: how good its defences were, how it spent, and how fast it acted.

use super::stress::Stress;
use crate::balance::report::Unit;
use crate::balance::stats::{Estimate, Mean};
use crate::balance::{GameRunner, Halt, Played};
use crate::bots::Progress;
use crate::level::{Action, Cell, Habit, Level, Stat, TICK_RATE};
use crate::sim::{Command, Game, Idle, Path, Wake, to_tiles};
use rayon::prelude::*;
use std::collections::HashMap;
use std::ops::Range;

/// The towers that took the most gold are measured one by one, and may become favourites.
const MOST_TOWERS: usize = 6;
/// The first towers built, which make a game's opening.
const OPENING: usize = 6;
/// Keeps the logarithm of no time at all in reach of the others.
const INSTANT: f64 = 0.1;
/// Where a game takes more shots and enemies than this, the fit plays fewer.
const USUAL_WORK: u64 = 12_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    Defence,
    EarlyDefence,
    WeakestDefence,
    Wins,
    Waves,
    Lives,
    Coverage,
    Walk,
    Upgrades,
    Unspent,
    Price,
    Focus,
    /// The share of the gold that this kind of tower took.
    Tower(usize),
    Delay,
    Gap,
    Abilities,
    /// These three set a game against the others of its group.
    DelayApart,
    TasteApart,
    SameOpening,
}

use Measure::*;

impl Measure {
    /// Its say in the fit. Strength is what the persona is wanted for, and a tower's share is one of many.
    pub fn weight(self) -> f64 {
        match self {
            Defence => 3.0,
            Tower(_) => 0.6,
            _ => 1.0,
        }
    }

    /// `None` for those that a report leaves out.
    pub fn caption(self, level: &Level) -> Option<(String, Unit)> {
        let (name, unit) = match self {
            Wins => ("Win rate", Unit::Share),
            Waves => ("Waves cleared", Unit::Share),
            Lives => ("Lives kept", Unit::Share),
            Defence => ("Hp removed from tougher waves", Unit::Share),
            EarlyDefence => ("The same, in the first waves", Unit::Share),
            WeakestDefence => ("The same, in the worst wave", Unit::Share),
            Coverage => ("Tiles of road covered, for each of range", Unit::Number),
            Walk => ("Tiles that enemies walk", Unit::Number),
            Upgrades => ("Gold spent on upgrades", Unit::Share),
            Unspent => ("Gold left unspent", Unit::Share),
            Price => ("Usual price of a purchase", Unit::Number),
            Focus => ("Gold spent on the favourite tower", Unit::Share),
            Tower(kind) => return Some((format!("Gold spent on {}", level.preset.towers[kind].label()), Unit::Share)),
            Delay => ("Seconds from having the gold to buying", Unit::Number),
            Gap => ("Seconds between purchases, with gold in hand", Unit::Number),
            Abilities => ("Abilities used a minute", Unit::Number),
            SameOpening => ("First towers shared with another game", Unit::Share),
            DelayApart | TasteApart => return None,
        };
        Some((name.into(), unit))
    }

    /// Times, prices and lengths are averaged by their logarithms.
    pub fn shown(self, value: f64) -> f64 {
        match self {
            Delay | Gap => (value.exp() - INSTANT).max(0.0),
            Price | Walk | Coverage => value.exp(),
            Abilities => value.max(0.0),
            _ => value.clamp(0.0, 1.0),
        }
    }
}

/// The measures of one level, set to the recordings' own strength and taste.
pub struct Yardstick<'a> {
    runner: &'a GameRunner,
    pub progress: &'a Progress,
    pub measures: Vec<Measure>,
    stress: Stress,
    work: u64,
}

/// A group of games.
#[derive(Clone, Debug)]
pub struct Profile {
    /// For each measure, its value in each game that has one.
    values: Vec<Vec<f64>>,
    /// By habit, the share of the games that show it.
    pub habits: [f64; Habit::ALL.len()],
}

/// What is read from one game alone.
struct Reading {
    removed: Vec<f64>,
    purchases: Vec<Purchase>,
    /// By kind of tower.
    shares: Vec<f64>,
}

struct Purchase {
    kind: usize,
    is_upgrade: bool,
    cost: f64,
    /// From when it could be paid for, or else from the action before it.
    seconds: f64,
    was_saved_for: bool,
}

impl<'a> Yardstick<'a> {
    /// `games` is not empty.
    pub fn new(runner: &'a GameRunner, games: &[Played], progress: &'a Progress) -> Result<Self, Halt> {
        let games: Vec<_> = games.iter().map(|played| &played.game).collect();
        let mut spent: Vec<_> = (0..runner.rules().level().preset.towers.len()).map(|kind| (kind, 0.0)).collect();
        games.iter().flat_map(|game| purchases(game)).for_each(|purchase| spent[purchase.kind].1 += purchase.cost);
        spent.retain(|&(kind, _)| runner.rules().offers_tower(kind));
        spent.sort_by(|a, b| b.1.total_cmp(&a.1));
        let mut measures = vec![Wins, Waves, Lives, Defence, EarlyDefence, WeakestDefence, Coverage, Walk];
        measures.extend([Upgrades, Unspent, Price, Focus]);
        measures.extend(spent.iter().take(MOST_TOWERS).map(|&(kind, _)| Tower(kind)));
        measures.extend([Delay, Gap, Abilities, DelayApart, TasteApart, SameOpening]);
        let work = games.iter().map(|game| crate::bots::work(game)).sum::<u64>() / games.len() as u64;
        Ok(Self { runner, progress, measures, stress: Stress::calibrated(&games, runner.waves(), progress)?, work })
    }

    pub fn level(&self) -> &Level {
        self.runner.rules().level()
    }

    /// This many of something that costs games, or fewer on a level whose games are long.
    pub fn affordable(&self, count: u64) -> u64 {
        count * USUAL_WORK / self.work.max(USUAL_WORK)
    }

    pub fn profile_of(&self, runner: &GameRunner, seeds: Range<u64>) -> Result<Profile, Halt> {
        let games = seeds.into_par_iter().map(|seed| runner.play(seed, self.progress));
        self.profile(&games.collect::<Result<Vec<_>, _>>()?)
    }

    pub fn profile(&self, games: &[Played]) -> Result<Profile, Halt> {
        let readings = games.par_iter().map(|played| self.read(&played.game)).collect::<Result<Vec<_>, _>>()?;
        self.progress.advance(games.len() as u64);
        let values = |&measure: &Measure| match measure {
            DelayApart => {
                apart(&readings.iter().filter_map(|reading| Some(vec![reading.wait(true)?])).collect::<Vec<_>>())
            }
            TasteApart => apart(&readings.iter().map(|reading| reading.shares.clone()).collect::<Vec<_>>()),
            SameOpening => shared_openings(games),
            _ => games
                .iter()
                .zip(&readings)
                .filter_map(|(played, reading)| self.value(measure, played, reading))
                .collect(),
        };
        let share = |habit| {
            let shows_it = |played: &&Played| played.game.commands().any(|command| habit_of(command) == Some(habit));
            games.iter().filter(shows_it).count() as f64 / games.len() as f64
        };
        Ok(Profile { values: self.measures.iter().map(values).collect(), habits: Habit::ALL.map(share) })
    }

    fn read(&self, game: &Game) -> Result<Reading, Halt> {
        let (purchases, mut shares) = (purchases(game), vec![0.0; self.level().preset.towers.len()]);
        let spent = purchases.iter().map(|purchase| purchase.cost).sum::<f64>().max(1.0);
        purchases.iter().for_each(|purchase| shares[purchase.kind] += purchase.cost / spent);
        Ok(Reading { removed: self.stress.removed(game, self.progress)?, purchases, shares })
    }

    fn value(&self, measure: Measure, played: &Played, reading: &Reading) -> Option<f64> {
        let (game, waves) = (&played.game, self.runner.waves());
        let lives = game.lives() as f64 / self.level().economy.lives as f64;
        // Someone who leaves with most of their lives has not been beaten, and may have won.
        let is_decided = played.won() || game.outcome().is_some() || lives < 0.5;
        let costs = |only_upgrades: bool| {
            reading.purchases.iter().filter(move |it| it.is_upgrade || !only_upgrades).map(|it| it.cost)
        };
        match measure {
            Defence => mean(reading.removed.iter().copied()),
            EarlyDefence => mean(reading.removed.iter().copied().take(self.stress.waves().div_ceil(3))),
            WeakestDefence => reading.removed.iter().copied().reduce(f64::min),
            Wins => is_decided.then(|| f64::from(played.won())),
            Waves => is_decided.then(|| game.waves_cleared().min(waves) as f64 / waves as f64),
            Lives => is_decided.then_some(if played.won() { lives } else { 0.0 }),
            Coverage => coverage(game),
            Walk => mean(ways(game).map(|way| libm::log(to_tiles(way.length()).max(1.0)))),
            Upgrades => Some(costs(true).sum::<f64>() / costs(false).sum::<f64>().max(1.0)),
            Unspent => {
                let standings = game.waves().iter().filter_map(|wave| wave.cleared);
                mean(standings.map(|at| at.gold as f64 / (at.gold as f64 + at.spent as f64).max(1.0)))
            }
            Price => mean(costs(false).map(|cost| libm::log(cost.max(1.0)))),
            Focus => reading.shares.iter().copied().reduce(f64::max),
            Tower(kind) => Some(reading.shares[kind]),
            Delay => reading.wait(true),
            Gap => reading.wait(false),
            Abilities => {
                let uses = game.commands().filter(|command| matches!(command, Command::Use { .. })).count();
                Some(60.0 * uses as f64 / game.seconds().max(60.0))
            }
            DelayApart | TasteApart | SameOpening => None,
        }
    }
}

impl Reading {
    fn wait(&self, was_saved_for: bool) -> Option<f64> {
        let purchases = self.purchases.iter().filter(|purchase| purchase.was_saved_for == was_saved_for);
        mean(purchases.map(|purchase| libm::log(purchase.seconds + INSTANT)))
    }
}

impl Profile {
    pub fn mean(&self, measure: usize) -> Option<f64> {
        mean(self.values[measure].iter().copied())
    }

    /// The square of the mean's standard error. One game alone is taken to be off by as much as it is large.
    pub fn doubt(&self, measure: usize) -> f64 {
        let (values, centre) = (&self.values[measure], self.mean(measure).unwrap_or_default());
        let count = values.len() as f64;
        if count < 2.0 {
            return centre * centre;
        }
        values.iter().map(|value| (value - centre) * (value - centre)).sum::<f64>() / (count * (count - 1.0))
    }

    /// `None` for fewer than two games.
    pub fn estimate(&self, index: usize, measure: Measure) -> Option<Estimate> {
        let values = &self.values[index];
        (values.len() > 1).then(|| match measure {
            Wins => Estimate::share(values.iter().sum::<f64>() as u64, values.len() as u64),
            _ => Mean::of(values.iter().copied()).estimate(),
        })
    }
}

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    (count > 0.0).then(|| sum / count)
}

fn habit_of(command: Command) -> Option<Habit> {
    match command {
        Command::Build { .. } => Some(Habit::Build),
        Command::Upgrade { .. } => Some(Habit::Upgrade),
        Command::Sell { .. } => Some(Habit::Sell),
        Command::Target { .. } => Some(Habit::Target),
        Command::Use { .. } => Some(Habit::UseAbilities),
        Command::CallWave => Some(Habit::CallEarly),
        Command::Repair { .. } | Command::Rally { .. } | Command::Move { .. } => None,
    }
}

/// Replays a game, to see when each purchase could first have been paid for.
fn purchases(finished: &Game) -> Vec<Purchase> {
    let (plan, towers) = (finished.recording(), &finished.rules().level().preset.towers);
    let (mut game, mut purchases) = (Game::new(finished.rules(), plan.seed), Vec::new());
    for (step, command) in plan.steps.iter().zip(finished.commands()) {
        let bought = match command {
            Command::Build { tower, .. } => Some((tower, false, towers[tower].cost)),
            Command::Upgrade { at, upgrade } => {
                game.tower_at(at).map(|tower| (tower.kind, true, towers[tower.kind].upgrades[upgrade].cost))
            }
            _ => None,
        };
        let (last_action, cost, mut paid_up) = (game.tick(), bought.map_or(0, |it| it.2), None);
        game.play(&mut Idle, |game, _| {
            paid_up = paid_up.or((game.gold() >= cost).then(|| game.tick()));
            let gold = if paid_up.is_some() { u64::MAX } else { cost };
            (game.tick() < step.tick).then_some(Wake { gold, ..Wake::at(step.tick) })
        });
        _ = game.act(command);
        if let Some(((kind, is_upgrade, _), paid_up)) = bought.zip(paid_up) {
            let seconds = (step.tick - paid_up) as f64 / f64::from(TICK_RATE);
            purchases.push(Purchase {
                kind,
                is_upgrade,
                cost: cost as f64,
                seconds,
                was_saved_for: paid_up > last_action,
            });
        }
    }
    purchases
}

fn ways(game: &Game) -> impl Iterator<Item = Path> {
    (0..game.rules().level().routes.len()).map(|route| game.ground_way(route)).map(|way| Path::through(way[0], &way, 1))
}

/// How well the towers that stand at the end were placed.
fn coverage(game: &Game) -> Option<f64> {
    let ways: Vec<_> = ways(game).collect();
    let guns = game.towers().filter(|tower| tower.stats[Stat::FireRate] > 0.0 && tower.stats[Stat::Range] > 0.0);
    let covered = |tower: crate::sim::TowerView| {
        let mut tiles = 0.0;
        ways.iter().for_each(|way| way.clip(&tower.area, |_, from, to| tiles += (to_tiles(from) - to_tiles(to)).abs()));
        tiles / tower.stats[Stat::Range]
    };
    mean(guns.map(covered)).map(|covered| libm::log(covered.max(0.01)))
}

/// How far each point lies from the middle of the others.
fn apart(points: &[Vec<f64>]) -> Vec<f64> {
    let count = points.len() as f64;
    let Some(first) = points.first().filter(|_| count > 1.0) else { return Vec::new() };
    let middle: Vec<_> =
        (0..first.len()).map(|axis| points.iter().map(|point| point[axis]).sum::<f64>() / count).collect();
    let distance = |point: &Vec<f64>| point.iter().zip(&middle).map(|(own, middle)| (own - middle).abs()).sum::<f64>();
    // A small group's middle lies nearer to its members than the true one does.
    points.iter().map(|point| distance(point) * (count / (count - 1.0)).sqrt()).collect()
}

/// For each game, the share of its first towers that another game has in the same place.
fn shared_openings(games: &[Played]) -> Vec<f64> {
    let opening = |played: &Played| {
        let built = played.game.recording().steps.into_iter().filter_map(|step| match step.action {
            Action::Build { tower, at } => Some((tower, at)),
            _ => None,
        });
        built.take(OPENING).collect::<std::collections::HashSet<(String, Cell)>>()
    };
    let (openings, mut counts): (Vec<_>, _) = (games.iter().map(opening).collect(), HashMap::<_, usize>::new());
    openings.iter().flatten().for_each(|tower| *counts.entry(tower).or_default() += 1);
    let shared = |opening: &std::collections::HashSet<_>| {
        let pairs = opening.len() * (games.len() - 1);
        (pairs > 0).then(|| opening.iter().map(|tower| counts[tower] - 1).sum::<usize>() as f64 / pairs as f64)
    };
    openings.iter().filter_map(shared).collect()
}
