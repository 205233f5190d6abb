//! A player that buys what its estimate of the coming waves favours.

use super::attention::{Attention, Oversight};
use super::defence::Defence;
use super::mazing::Mazing;
use super::outlook;
use super::personality::Personality;
use super::reflexes::Reflexes;
use super::shopping::Purchase;
use super::sites::{Track, Vacancies};
use super::survey::Survey;
use crate::level::{Cell, Habit, Pacing, Stat, TICK_RATE, Targeting, UpgradeSet};
use crate::sim::{Command, Controls, Dice, Game, Player, Refusal, Stream, Wake};
use std::sync::Arc;

/// With endless gold and free towers, a bot still stops to let the game go on.
const PURCHASES_AT_ONCE: usize = 200;
/// With a defence this many times its caution, it calls a wave early, in this share of the countdowns.
const SAFE_TO_CALL: f64 = 1.5;
const CALLING: f64 = 0.4;
/// The fewest and the most ticks between two looks at the map, whatever its reaction.
const LOOKS_APART: [u64; 2] = [20, 3 * TICK_RATE as u64];
/// An enemy with about this many seconds left to its goal is cause to use an ability.
const ALARM_SECONDS: f64 = 10.0;
/// Each wave that leaks makes it this many times as cautious, up to the second figure.
const SCARE: f64 = 1.15;
const MOST_CAUTION: f64 = 5.0;
/// A shot is heavy if it deals this many times the weakest enemy's hp.
const HEAVY_SHOT: f64 = 1.5;
/// Targeting is worth changing where one hp, or one kind of damage, is this many times another.
const FAR_MORE: f64 = 3.0;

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
    pub(super) mazing: Mazing,
    /// By tile: whether a tower there would be in the planned way, or was refused.
    pub(super) keep_clear: Vec<bool>,
    pub(super) vacancies: Vacancies,
    /// About how much it has thought, in the units of [`super::practice::work`].
    pub(super) effort: u64,
    /// The wave in play or about to start, once the bot has looked.
    pub(super) wave: Option<usize>,
    /// The last wave in which it lost a life.
    leaked_in: Option<usize>,
    /// Whether it is answering a leak, which a slow player may do only once that wave is over.
    is_alarmed: bool,
    /// What it is saving for.
    intent: Option<Purchase>,
    reflexes: Option<Reflexes>,
    seen: News,
    waiting_for: Wake,
    acts_at: Option<u64>,
    attention: Attention,
    /// Whether it has it in mind to call the coming wave early.
    would_call: bool,
}

impl Bot {
    /// It can take over a game at any point.
    pub fn new(survey: &Arc<Survey>, personality: Personality, mut dice: Dice) -> Self {
        let period = (personality.delay(&mut dice)).clamp(LOOKS_APART[0], LOOKS_APART[1]);
        let alarm_seconds =
            ALARM_SECONDS * personality.slip(&mut dice) * f64::from(personality.traits.may(Habit::UseAbilities));
        let oversight = Oversight::new(&personality.traits, Dice::new(dice.bits(), Stream::Player));
        Self {
            survey: survey.clone(),
            reflexes: Some(Reflexes::new(&survey.rules, alarm_seconds, period, Some(oversight))),
            attention: Attention::new(&personality.traits),
            personality,
            dice,
            defence: Defence::default(),
            tracks: survey.tracks.clone(),
            mazing: Mazing::default(),
            keep_clear: vec![false; survey.level().tiles.tiles().len()],
            vacancies: Vacancies::default(),
            effort: 0,
            wave: None,
            leaked_in: None,
            is_alarmed: false,
            intent: None,
            seen: News::default(),
            waiting_for: Wake::NEVER,
            acts_at: Some(0),
            would_call: false,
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
        if self.wave.is_none() {
            self.personality.take_no_needless_risk(self.hp_factor(game));
        }
        let is_new_wave = self.wave.replace(wave) != Some(wave);
        if is_new_wave {
            self.would_call = self.personality.traits.may(Habit::CallEarly) && self.dice.chance(CALLING);
        }
        if is_new_wave || game.tower_count() != self.defence.placements.len() {
            self.intent = None;
            self.size_up(game);
        }
        let mut wake = Wake { on_wave: true, on_leak: self.leaked_in != self.wave, on_tower: true, ..Wake::NEVER };
        for purchases in 0.. {
            if purchases == PURCHASES_AT_ONCE {
                wake.tick = game.tick() + 1;
                break;
            }
            let free_at = self.attention.free_at(game);
            if free_at > game.tick() && !self.is_leaking() {
                wake.tick = free_at;
                break;
            }
            if let Some(Command::Build { tower, at }) = self.intent.map(|intent| intent.command) {
                // Enemies have moved while it saved.
                let variant = self.defence.catalogue.find(&self.survey, tower, UpgradeSet::NONE);
                self.intent.take_if(|_| self.defence.catalogue[variant].comes_too_late(game, at));
            }
            if self.intent.is_none() {
                self.consider_walls(game);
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
                    let walls = &mut self.mazing.blueprint.walls;
                    let turns = walls.len().min(1);
                    walls.rotate_right(turns);
                    wake.tick = game.tick() + u64::from(TICK_RATE) / 2;
                    break;
                }
                Err(_) if self.gap_in_the_fence(game).is_some() => self.personality.seals = false,
                Err(_) => self.rule_out(purchase.cell),
            }
        }
        let is_safe = self.defence.margin(0) > SAFE_TO_CALL * self.personality.caution && game.enemy_count() == 0;
        if self.would_call && game.early_bonus() > 0 && is_safe && game.act(Command::CallWave).is_ok() {
            wake.tick = game.tick() + 1;
        }
        wake
    }

    /// Whether it has lost a life in the wave at hand.
    pub(super) fn is_leaking(&self) -> bool {
        self.is_alarmed || self.leaked_in.is_some() && self.leaked_in == self.wave
    }

    /// Estimates the defence afresh, against the waves now in view.
    pub(super) fn size_up(&mut self, game: &Game) {
        let (wave, foresight) = (self.wave.unwrap_or(0), self.personality.traits.foresight as usize);
        let first = if foresight == 0 { game.waves().len().saturating_sub(1) } else { wave };
        if game.tower_count() != self.defence.placements.len() {
            self.vacancies = Vacancies::default();
        }
        let (behind, hp_factor) = (first.saturating_sub(game.waves_cleared()), self.hp_factor(game));
        self.defence.reset(outlook::squads(&self.survey, &self.tracks, first, behind, foresight, hp_factor));
        for tower in game.towers() {
            self.enlist(tower.cell, tower.kind, tower.upgrades, None);
        }
    }

    /// Enemy hp in this game, over that in the level which it knows.
    fn hp_factor(&self, game: &Game) -> f64 {
        game.hp_factor() * game.rules().level().scale.hp / self.survey.level().scale.hp.max(1e-9)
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
        let mode = if loadout.mean_damage() > HEAVY_SHOT * least && most > FAR_MORE * least {
            Targeting::Strongest
        } else if stats[Stat::Burn] * stats[Stat::BurnTime] > FAR_MORE * loadout.mean_damage() {
            Targeting::Last
        } else {
            return None;
        };
        (self.personality.traits.may(Habit::Target) && !loadout.runs_out()).then_some(mode)
    }

    pub(super) fn rule_out(&mut self, cell: Cell) {
        self.mazing.blueprint.walls.retain(|wall| *wall != cell);
        if let Some(tile) = self.survey.level().tiles.index(cell) {
            self.keep_clear[tile] = true;
        }
    }

    pub(super) fn cheapest_cost(&self) -> u64 {
        self.survey.offered.iter().map(|&kind| self.survey.level().preset.towers[kind].cost).min().unwrap_or(0)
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
        let now = game.tick();
        if let Some(reflexes) = self.reflexes.as_mut().filter(|_| self.attention.free_at(game) <= now) {
            reflexes.act(game);
        }
        let news = News::of(game);
        // Only a wave's first leak is news.
        let has_news =
            News { lives: if self.is_leaking() { self.seen.lives } else { news.lives }, ..news } != self.seen;
        let has_cause = has_news || game.gold() >= self.waiting_for.gold || now >= self.waiting_for.tick;
        if self.acts_at.is_none() && has_cause {
            self.acts_at = Some(now + self.personality.delay(&mut self.dice));
        }
        if self.acts_at.take_if(|tick| *tick <= now).is_some() {
            if news.lives < self.seen.lives {
                // Its estimate was too rosy, so what it saves for may come too late.
                (self.personality.caution, self.intent) = ((self.personality.caution * SCARE).min(MOST_CAUTION), None);
                (self.leaked_in, self.is_alarmed) = (self.wave, true);
            }
            self.waiting_for = self.think(game);
            (self.seen, self.is_alarmed) = (News::of(game), false);
        }
        let wake = self.acts_at.map_or(self.waiting_for, Wake::at);
        let free_at = self.attention.free_at(game);
        let next_look = self.reflexes.as_ref().map_or(u64::MAX, |reflexes| reflexes.next_look().max(free_at));
        Wake { tick: wake.tick.min(next_look), ..wake }
    }
}
