//! A player that buys what its estimate of the coming waves favours.

use super::defence::Defence;
use super::outlook;
use super::personality::Personality;
use super::reflexes::Reflexes;
use super::shopping::Purchase;
use super::sites::{Covers, Sites, Track};
use super::survey::Survey;
use super::walls::{Blueprint, Gun, MazePlanner};
use crate::level::{Cell, Habit, Pacing, Stat, TICK_RATE, Targeting, Tile, UpgradeSet};
use crate::sim::{Command, Controls, Dice, Game, Player, Refusal, Wake};
use std::sync::Arc;

/// With endless gold and free towers, a bot still stops to let the game go on.
const PURCHASES_AT_ONCE: usize = 200;
/// An ability that comes ready is noticed after this many times the reaction, since the eye is on the map.
const ABILITY_LAG: u64 = 3;
/// The tiles that a bot of full `mazing` searches for each wall that it plans.
const SEARCH_PER_WALL: f64 = 45_000.0;

/// What has happened so far, as far as it gives a bot cause to think again.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct News {
    started: usize,
    cleared: usize,
    counting_down: bool,
    lives: u64,
    towers: usize,
}

pub struct Bot {
    pub(super) survey: Arc<Survey>,
    pub(super) personality: Personality,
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
    /// The last wave in which it lost a life.
    pub(super) leaked_in: Option<usize>,
    /// What it is saving for.
    intent: Option<Purchase>,
    reflexes: Option<Reflexes>,
    seen: News,
    waiting_for: Wake,
    acts_at: Option<u64>,
    /// The gold earned when it last planned walls.
    planned_at: Option<u64>,
}

impl Bot {
    /// It can take over a game at any point.
    pub fn new(survey: &Arc<Survey>, personality: Personality, mut dice: Dice) -> Self {
        let period = (personality.delay(&mut dice)).clamp(20, 3 * u64::from(TICK_RATE));
        let alarm_seconds = 10.0 * personality.slip(&mut dice) * f64::from(personality.traits.may(Habit::UseAbilities));
        let lag = ABILITY_LAG * personality.delay(&mut dice);
        Self {
            survey: survey.clone(),
            reflexes: Some(Reflexes::new(&survey.rules, alarm_seconds, period, lag)),
            personality,
            dice,
            defence: Defence::default(),
            tracks: survey.tracks.clone(),
            maze_sites: None,
            blueprint: Blueprint::default(),
            keep_clear: vec![false; survey.level().tiles.tiles().len()],
            wave: None,
            leaked_in: None,
            intent: None,
            seen: News::default(),
            waiting_for: Wake::NEVER,
            acts_at: Some(0),
            planned_at: None,
        }
    }

    /// For one whose abilities and orders someone else sees to.
    pub fn without_reflexes(self) -> Self {
        Self { reflexes: None, ..self }
    }

    fn think(&mut self, game: &mut Controls) -> Wake {
        let in_play = usize::from(
            game.countdown().is_none() || game.enemy_count() > 0 && self.survey.level().pacing == Pacing::Timed,
        );
        let wave = game.waves().len().saturating_sub(in_play);
        if self.wave.replace(wave) != Some(wave) || game.tower_count() != self.defence.placements.len() {
            self.intent = None;
            self.size_up(game);
        }
        let mut wake = Wake { on_wave: true, on_leak: true, on_tower: true, ..Wake::NEVER };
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
                let recharges = self.survey.offered.iter().map(|&kind| game.recharge(kind)).filter(|&ticks| ticks > 0);
                wake.tick = recharges.min().map_or(wake.tick, |ticks| game.tick() + ticks);
                break;
            };
            match game.act(purchase.command) {
                Ok(()) => self.note(game, purchase.command),
                Err(Refusal::GoldShort { cost }) => {
                    (self.intent, wake.gold) = (Some(purchase), cost);
                    break;
                }
                Err(Refusal::Recharging { ready_at }) => {
                    (self.intent, wake.tick) = (Some(purchase), ready_at);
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
        let is_safe = self.defence.margin(0) > 1.5 * self.personality.caution && game.enemy_count() == 0;
        if self.personality.traits.may(Habit::CallEarly)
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
        let (wave, foresight) = (self.wave.unwrap_or(0), self.personality.traits.foresight as usize);
        let first = if foresight == 0 { game.waves().len().saturating_sub(1) } else { wave };
        self.defence.reset(outlook::squads(&self.survey, &self.tracks, first, foresight, game.hp_factor()));
        for tower in game.towers() {
            self.enlist(tower.cell, tower.kind, tower.upgrades, None);
        }
    }

    fn enlist(&mut self, cell: Cell, kind: usize, upgrades: UpgradeSet, replaced: Option<usize>) -> usize {
        let variant = self.studied(kind, upgrades);
        self.defence.place(self.defence.placement(&self.tracks, cell, variant), replaced);
        variant
    }

    pub(super) fn studied(&mut self, kind: usize, upgrades: UpgradeSet) -> usize {
        let variant = self.defence.catalogue.find(&self.survey, kind, upgrades);
        self.defence.catalogue.study(&self.survey, variant, &self.defence.squads);
        variant
    }

    fn note(&mut self, game: &mut Controls, command: Command) {
        let (Command::Build { at, .. } | Command::Upgrade { at, .. }) = command else { return self.size_up(game) };
        let Some(tower) = game.tower_at(at) else { return };
        let (kind, upgrades, targeting) = (tower.kind, tower.upgrades, tower.targeting);
        let replaced = self.defence.placements.iter().position(|placement| placement.cell == at);
        let variant = self.enlist(at, kind, upgrades, replaced);
        self.drop_lost_walls(game);
        if let Some(mode) = self.better_targeting(variant).filter(|mode| *mode != targeting) {
            // Refused, and left at that, where the targeting is fixed.
            _ = game.act(Command::Target { at, mode });
        }
    }

    /// A heavy shot should go to an enemy that can take it, and a lasting effect to one with far to go.
    fn better_targeting(&self, variant: usize) -> Option<Targeting> {
        let variant = &self.defence.catalogue[variant];
        let hps =
            || self.defence.squads.iter().zip(&variant.matchups).filter(|pair| pair.1.dps > 0.0).map(|pair| pair.0.hp);
        let (least, most) = (hps().fold(f64::INFINITY, f64::min), hps().fold(0.0, f64::max));
        let (loadout, stats) = (&variant.loadout, &variant.loadout.stats);
        let mode = if loadout.mean_damage() > 1.5 * least && most > 3.0 * least {
            Targeting::Strongest
        } else if stats[Stat::Burn] * stats[Stat::BurnTime] > 3.0 * loadout.mean_damage() {
            Targeting::Last
        } else {
            return None;
        };
        self.personality.traits.may(Habit::Target).then_some(mode)
    }

    /// Forgets the planned walls that can no longer be built.
    fn drop_lost_walls(&mut self, game: &Game) {
        let mut walls = std::mem::take(&mut self.blueprint.walls);
        let size = self.blueprint.wall_size;
        let kinds =
            || self.survey.offered.iter().filter(|&&kind| self.survey.level().preset.towers[kind].size as i32 == size);
        walls.retain(|&corner| kinds().any(|&kind| self.is_free(game, kind, corner)));
        self.blueprint.walls = walls;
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
            self.personality.traits.mazing > 0.0 && game.tally().earned >= then + 2 * self.cheapest_cost().max(1)
        };
        self.survey.maze.is_some() && self.blueprint.walls.is_empty() && self.planned_at.is_none_or(has_earned_more)
    }

    fn plan_walls(&mut self, game: &Game) {
        self.planned_at = Some(game.tally().earned);
        let (survey, wall_cost) = (self.survey.clone(), self.cheapest_cost().max(1) as f64);
        let Some(mut planner) = MazePlanner::new(&survey) else { return };
        for placement in &self.defence.placements {
            planner.mark(placement.cell, Gun::of(&self.defence.catalogue[placement.variant]), 1.0);
        }
        // Whatever goes on a wall's tile, the gold will buy about as much fire as it would in the best tower.
        let variants: Vec<_> = survey.offered.iter().map(|&kind| self.studied(kind, UpgradeSet::NONE)).collect();
        let variants = || {
            variants
                .iter()
                .map(|&variant| &self.defence.catalogue[variant])
                .filter(|variant| !variant.loadout.runs_out())
        };
        let size = variants().min_by_key(|variant| variant.loadout.cost).map_or(1, |variant| variant.reach.size);
        let guns = variants().map(|variant| Gun {
            dps: Gun::of(variant).dps * wall_cost / variant.loadout.cost.max(1) as f64,
            size,
            ..Gun::of(variant)
        });
        let gun = guns.fold(Gun { range: 1.0, dps: 1e-6, size }, |best, gun| {
            if gun.dps * gun.range > best.dps * best.range { gun } else { best }
        });
        let walls_are_harmless =
            variants().any(|variant| variant.loadout.cost as f64 <= wall_cost && Gun::of(variant).dps < 0.4 * gun.dps);
        let (wave, traits) = (self.wave.unwrap_or(0), &self.personality.traits);
        let soon = survey.gold_to_come[wave] - survey.gold_to_come[wave + 1];
        // What can be paid for now goes up at once, and so is never caught half built.
        let gold = (game.gold() as f64).max(soon * (0.5 + traits.patience));
        let count = (gold * if walls_are_harmless { 0.4 } else { 1.0 } / wall_cost).clamp(2.0, 24.0) as usize;
        let search = SEARCH_PER_WALL * traits.mazing * traits.mazing * self.personality.maze_effort * count as f64;
        let trials =
            (search / planner.work().min(2000) as f64 * (2000.0 / planner.work() as f64).min(1.0).sqrt()) as usize;
        self.blueprint = planner.plan(count, gun, trials, &mut self.dice);

        self.keep_clear.fill(false);
        for (track, corners) in std::mem::take(&mut self.blueprint.ways) {
            let path = Track::new(&corners, None).path;
            if path != self.tracks[track].path {
                self.tracks[track].path = path;
                self.maze_sites = Some(Sites::unranked(survey.level(), self.tracks.len()));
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
        self.drop_lost_walls(game);
        self.size_up(game);
    }
}

impl News {
    fn of(game: &Game) -> Self {
        Self {
            started: game.waves().len(),
            cleared: game.waves_cleared(),
            counting_down: game.countdown().is_some(),
            lives: game.lives(),
            towers: game.tower_count(),
        }
    }
}

impl Player for Bot {
    fn act(&mut self, game: &mut Controls) -> Wake {
        let next_look = self.reflexes.as_mut().map_or(u64::MAX, |reflexes| reflexes.act(game));
        let (now, news) = (game.tick(), News::of(game));
        let has_cause = news != self.seen || game.gold() >= self.waiting_for.gold || now >= self.waiting_for.tick;
        if self.acts_at.is_none() && has_cause {
            self.acts_at = Some(now + self.personality.delay(&mut self.dice));
        }
        if self.acts_at.take_if(|tick| *tick <= now).is_some() {
            if news.lives < self.seen.lives {
                // Its estimate was too rosy, so what it saves for may come too late.
                (self.personality.caution, self.intent) = ((self.personality.caution * 1.15).min(5.0), None);
                self.leaked_in = self.wave;
            }
            self.waiting_for = self.think(game);
            self.seen = News::of(game);
        }
        let wake = self.acts_at.map_or(self.waiting_for, Wake::at);
        Wake { tick: wake.tick.min(next_look), ..wake }
    }
}
