//! A player that buys what its estimate of the coming waves favours.

use super::abilities::Reflex;
use super::defence::Defence;
use super::outlook;
use super::shopping::Purchase;
use super::sites::{Covers, Sites, Track};
use super::survey::Survey;
use super::temper::Temper;
use super::walls::{Blueprint, Drawing, Gun};
use crate::level::{Cell, Habit, Stat, TICK_RATE, Targeting, Tile, UpgradeSet};
use crate::sim::{Command, Controls, Dice, Game, Player, Refusal, Wake};
use std::sync::Arc;

/// With endless gold and free towers, a bot still stops to let the game go on.
const PURCHASES_AT_ONCE: usize = 200;
/// The tiles that a bot of full `mazing` searches for each wall that it plans.
const SEARCH_PER_WALL: f64 = 45_000.0;

/// What has happened so far, as far as it gives a bot cause to think again.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct News {
    started: usize,
    cleared: usize,
    counting_down: bool,
    leaks: u64,
}

pub struct Bot {
    pub(super) survey: Arc<Survey>,
    pub(super) temper: Temper,
    pub(super) dice: Dice,
    pub(super) defence: Defence,
    /// The survey's, but with each maze as the blueprint will leave it.
    pub(super) tracks: Vec<Track>,
    /// Ranked for those tracks, where they differ from the survey's.
    pub(super) maze_sites: Option<Sites>,
    pub(super) blueprint: Blueprint,
    /// By tile: whether a tower there would be in the planned way, or was refused.
    pub(super) keep_clear: Vec<bool>,
    /// The wave in play or about to start, once the bot has looked.
    pub(super) wave: Option<usize>,
    /// What it is saving for.
    intent: Option<Purchase>,
    reflex: Option<Reflex>,
    seen: News,
    waiting_for: Wake,
    acts_at: Option<u64>,
    /// The gold earned when it last planned walls.
    planned_at: Option<u64>,
}

impl Bot {
    /// It can take over a game at any point.
    pub fn new(survey: &Arc<Survey>, temper: Temper, mut dice: Dice) -> Self {
        let period = (temper.delay(&mut dice)).clamp(20, 3 * u64::from(TICK_RATE));
        let alarm_seconds = 10.0 * temper.slip(&mut dice);
        Self {
            survey: survey.clone(),
            reflex: temper.traits.may(Habit::UseAbilities).then(|| Reflex::new(alarm_seconds, period)),
            temper,
            dice,
            defence: Defence::default(),
            tracks: survey.tracks.clone(),
            maze_sites: None,
            blueprint: Blueprint::default(),
            keep_clear: vec![false; survey.level().tiles.tiles().len()],
            wave: None,
            intent: None,
            seen: News::default(),
            waiting_for: Wake::NEVER,
            acts_at: Some(0),
            planned_at: None,
        }
    }

    fn think(&mut self, game: &mut Controls) -> Wake {
        let in_play = usize::from(game.countdown().is_none());
        let wave = game.waves().len().saturating_sub(in_play);
        if self.wave.replace(wave) != Some(wave) {
            self.intent = None;
            self.size_up(game);
        }
        let mut wake = Wake { on_wave: true, on_leak: true, ..Wake::NEVER };
        for purchases in 0.. {
            if purchases == PURCHASES_AT_ONCE {
                wake.tick = game.tick() + 1;
                break;
            }
            if self.intent.is_none() && self.wants_a_blueprint(game) {
                self.plan_walls(game);
            }
            let Some(purchase) = self.intent.take().or_else(|| self.choose(game)) else {
                wake.gold = game.gold() + game.gold() / 4 + self.cheapest_cost().max(1);
                break;
            };
            match game.act(purchase.command) {
                Ok(()) => self.note(game, purchase.command),
                Err(Refusal::GoldShort { cost }) => {
                    (self.intent, wake.gold) = (Some(purchase), cost);
                    break;
                }
                Err(Refusal::WalkerInTheWay | Refusal::ShutsWalkerIn) => {
                    let walls = &mut self.blueprint.walls;
                    let turns = walls.len().min(1);
                    walls.rotate_right(turns);
                    wake.tick = game.tick() + u64::from(TICK_RATE) / 2;
                    break;
                }
                Err(_) => self.rule_out(purchase.cell),
            }
        }
        let is_safe = self.defence.margin(0) > 1.5 * self.temper.caution && game.enemy_count() == 0;
        if self.temper.traits.may(Habit::CallEarly)
            && game.early_bonus() > 0
            && is_safe
            && game.act(Command::CallWave).is_ok()
        {
            wake.tick = game.tick() + 1;
        }
        wake
    }

    /// Estimates the defence afresh, against the waves now in view.
    fn size_up(&mut self, game: &Game) {
        let (wave, foresight) = (self.wave.unwrap_or(0), self.temper.traits.foresight as usize);
        let first = if foresight == 0 { game.waves().len().saturating_sub(1) } else { wave };
        self.defence.reset(outlook::streams(&self.survey, &self.tracks, first, foresight, game.hp_factor()));
        for tower in game.towers() {
            self.enlist(tower.cell, tower.kind, tower.upgrades, None);
        }
    }

    fn enlist(&mut self, cell: Cell, kind: usize, upgrades: UpgradeSet, replaced: Option<usize>) -> usize {
        let gear = self.studied(kind, upgrades);
        self.defence.place(self.defence.post(&self.tracks, cell, gear), replaced);
        gear
    }

    pub(super) fn studied(&mut self, kind: usize, upgrades: UpgradeSet) -> usize {
        let gear = self.defence.catalogue.find(&self.survey, kind, upgrades);
        self.defence.catalogue.study(&self.survey, gear, &self.defence.streams);
        gear
    }

    fn note(&mut self, game: &mut Controls, command: Command) {
        let (Command::Build { at, .. } | Command::Upgrade { at, .. }) = command else { return self.size_up(game) };
        let Some(tower) = game.tower_at(at) else { return };
        let (kind, upgrades, targeting) = (tower.kind, tower.upgrades, tower.targeting);
        let replaced = self.defence.posts.iter().position(|post| post.cell == at);
        let gear = self.enlist(at, kind, upgrades, replaced);
        self.blueprint.walls.retain(|wall| *wall != at);
        if let Some(mode) = self.better_targeting(gear).filter(|mode| *mode != targeting) {
            // Refused, and left at that, where the targeting is fixed.
            _ = game.act(Command::Target { at, mode });
        }
    }

    /// A heavy shot should go to an enemy that can take it, and a lasting effect to one with far to go.
    fn better_targeting(&self, gear: usize) -> Option<Targeting> {
        let gear = &self.defence.catalogue[gear];
        let hps =
            || self.defence.streams.iter().zip(&gear.matchups).filter(|pair| pair.1.dps > 0.0).map(|pair| pair.0.hp);
        let (least, most) = (hps().fold(f64::INFINITY, f64::min), hps().fold(0.0, f64::max));
        let (loadout, stats) = (&gear.loadout, &gear.loadout.stats);
        let mode = if loadout.mean_damage() > 1.5 * least && most > 3.0 * least {
            Targeting::Strongest
        } else if stats[Stat::Burn] * stats[Stat::BurnTime] > 3.0 * loadout.mean_damage() {
            Targeting::Last
        } else {
            return None;
        };
        self.temper.traits.may(Habit::Target).then_some(mode)
    }

    fn rule_out(&mut self, cell: Cell) {
        self.blueprint.walls.retain(|wall| *wall != cell);
        if let Some(tile) = self.survey.level().tiles.index(cell) {
            self.keep_clear[tile] = true;
        }
    }

    pub(super) fn cheapest_cost(&self) -> u64 {
        self.survey.offered.iter().map(|&kind| self.survey.level().preset.towers[kind].cost).min().unwrap_or(0)
    }

    fn wants_a_blueprint(&self, game: &Game) -> bool {
        let has_earned_more = |then: u64| {
            self.temper.traits.mazing > 0.0 && game.tally().earned >= then + 2 * self.cheapest_cost().max(1)
        };
        self.survey.maze.is_some() && self.blueprint.walls.is_empty() && self.planned_at.is_none_or(has_earned_more)
    }

    fn plan_walls(&mut self, game: &Game) {
        self.planned_at = Some(game.tally().earned);
        let (survey, wall_cost) = (self.survey.clone(), self.cheapest_cost().max(1) as f64);
        let Some(mut drawing) = Drawing::new(&survey) else { return };
        for post in &self.defence.posts {
            let loadout = &self.defence.catalogue[post.gear].loadout;
            drawing.mark(post.cell, Gun { range: loadout.stats[Stat::Range], dps: loadout.dps() }, 1.0);
        }
        // Whatever goes on a wall's tile, the gold will buy about as much fire as it would in the best tower.
        let loadouts = survey.offered.iter().map(|&kind| survey.level().preset.towers[kind].loadout(UpgradeSet::NONE));
        let guns = loadouts.map(|loadout| Gun {
            range: loadout.stats[Stat::Range],
            dps: loadout.dps() * wall_cost / loadout.cost.max(1) as f64,
        });
        let gun = guns.fold(Gun { range: 1.0, dps: 1e-6 }, |best, gun| {
            if gun.dps * gun.range > best.dps * best.range { gun } else { best }
        });
        let is_harmless = |kind: &usize| {
            let loadout = survey.level().preset.towers[*kind].loadout(UpgradeSet::NONE);
            loadout.cost as f64 <= wall_cost && loadout.dps() < 0.4 * gun.dps
        };
        let walls_are_harmless = survey.offered.iter().any(is_harmless);
        let (wave, traits) = (self.wave.unwrap_or(0), &self.temper.traits);
        let soon = survey.gold_to_come[wave] - survey.gold_to_come[wave + 1];
        // What can be paid for now goes up at once, and so is never caught half built.
        let gold = (game.gold() as f64).max(soon * (0.5 + traits.patience));
        let count = (gold * if walls_are_harmless { 0.4 } else { 1.0 } / wall_cost).clamp(2.0, 24.0) as usize;
        let search = SEARCH_PER_WALL * traits.mazing * traits.mazing * self.temper.maze_effort * count as f64;
        let trials =
            (search / drawing.work().min(2000) as f64 * (2000.0 / drawing.work() as f64).min(1.0).sqrt()) as usize;
        self.blueprint = drawing.plan(count, gun, trials, &mut self.dice);

        self.keep_clear.fill(false);
        for (track, corners) in std::mem::take(&mut self.blueprint.ways) {
            let path = Track::new(&corners, None).path;
            if path != self.tracks[track].path {
                self.tracks[track].path = path;
                self.maze_sites = Some(Sites::unranked(self.tracks.len()));
                self.defence.covers = Covers::default();
            }
            for leg in corners.windows(2) {
                let (from, to) = (leg[0].nearest_cell(), leg[1].nearest_cell());
                let cells = (from.y.min(to.y)..=from.y.max(to.y))
                    .flat_map(|y| (from.x.min(to.x)..=from.x.max(to.x)).map(move |x| Cell::new(x, y)));
                cells
                    .filter(|&cell| survey.level().tiles.get(cell) == Some(Tile::Field))
                    .for_each(|cell| self.rule_out(cell));
            }
        }
        self.size_up(game);
    }
}

impl News {
    fn of(game: &Game) -> Self {
        Self {
            started: game.waves().len(),
            cleared: game.waves_cleared(),
            counting_down: game.countdown().is_some(),
            leaks: game.tally().leaks,
        }
    }
}

impl Player for Bot {
    fn act(&mut self, game: &mut Controls) -> Wake {
        let next_look = self.reflex.as_mut().map_or(u64::MAX, |reflex| reflex.act(game));
        let (now, news) = (game.tick(), News::of(game));
        let has_cause = news != self.seen || game.gold() >= self.waiting_for.gold || now >= self.waiting_for.tick;
        if self.acts_at.is_none() && has_cause {
            self.acts_at = Some(now + self.temper.delay(&mut self.dice));
        }
        if self.acts_at.take_if(|tick| *tick <= now).is_some() {
            if news.leaks > self.seen.leaks {
                // Its estimate was too rosy, so what it saves for may come too late.
                (self.temper.caution, self.intent) = ((self.temper.caution * 1.15).min(5.0), None);
            }
            self.waiting_for = self.think(game);
            self.seen = News::of(game);
        }
        let wake = self.acts_at.map_or(self.waiting_for, Wake::at);
        Wake { tick: wake.tick.min(next_look), ..wake }
    }
}
