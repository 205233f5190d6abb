//! When a bot puts gold into earning more, keeps it for interest, or takes it back out.

use super::bot::Bot;
use super::outlook::{MOST_SQUADS, Squad};
use crate::level::{Cell, TICK_RATE, UpgradeSet};
use crate::sim::Game;

/// Pay from further ahead than this many waves is not counted on.
const HORIZON: f64 = 15.0;
/// The share of its caution that a defence must reach, wave by wave, for an investment to be safe.
const READY_ENOUGH: f64 = 0.95;
/// An investment that has brought back this share of its cost is no longer the reason for a shortage.
const PAID_BACK: f64 = 0.8;
/// Slow enemies leave time to earn the gold for a tower. It counts on this share of that time.
const GRACE_USED: f64 = 0.6;
/// With less than this many times its caution against the last wave, it sells what is idle.
const LAST_STAND: f64 = 1.5;
/// The share of the waves to come whose pay it counts on with no patience, and what full patience adds.
const TRUST: [f64; 2] = [0.55, 0.5];
/// It keeps gold for interest only if the rate times its patience is above the first, and its defence is the second
/// times its caution.
const TEMPTING_INTEREST: f64 = 0.01;
const SAFE_TO_HOARD: f64 = 1.3;
/// The best sites will be taken, so it reckons with the one that is this many times nearer the top than the bottom.
const LIKELY_SITE: usize = 20;

/// The gold that would bring the defence against one squad up to a bot's caution, in the best tower for that squad alone.
#[derive(Clone, Copy, Default)]
struct Need {
    gold: f64,
    /// Whether that tower does nothing for the tracks beside the squad's.
    is_narrow: bool,
    /// The seconds for which the squad could walk before that tower is built, and still be stopped.
    grace: f64,
}

impl Bot {
    fn waves_left(&self) -> f64 {
        (self.survey.gold_to_come.len() - 1 - self.wave.unwrap_or(0)) as f64
    }

    /// Whether to sink gold into something that pays `rate` of it a wave.
    pub(super) fn invests(&mut self, game: &Game, cost: f64, rate: f64) -> bool {
        let trusted_waves =
            (self.waves_left() - 1.0).min(HORIZON) * (TRUST[0] + TRUST[1] * self.personality.traits.patience);
        rate * trusted_waves > 1.0 && rate > self.survey.level().economy.interest && self.can_spare(game, cost, rate)
    }

    pub(super) fn saves_for_interest(&self, game: &Game) -> bool {
        let economy = &self.survey.level().economy;
        let earns_more =
            economy.interest * (game.gold() as f64) < economy.interest_cap as f64 && self.waves_left() > 1.0;
        earns_more
            && economy.interest * self.personality.traits.patience > TEMPTING_INTEREST
            && self.defence.margin(1) > SAFE_TO_HOARD * self.personality.caution
    }

    /// Whether the gold that is left, with what comes in meanwhile, buys what each wave in view calls for.
    fn can_spare(&mut self, game: &Game, cost: f64, rate: f64) -> bool {
        let needs = self.needs();
        let (survey, defence) = (&self.survey, &self.defence);
        // What the enemies on the map call for cannot wait, even with gold for both.
        let is_due = |(squad, need): (&Squad, &Need)| squad.waves_ahead == 0 && need.gold > 0.0;
        if game.enemy_count() > 0 && defence.squads.iter().zip(&needs).any(is_due) {
            return false;
        }
        let incomes = defence.placements.iter().map(|placement| defence.catalogue[placement.variant].income);
        let farmed = incomes.sum::<f64>() + cost * rate;
        let to_come = &survey.gold_to_come[self.wave.unwrap_or(0)..];
        let countdown = game.countdown().filter(|_| game.enemy_count() == 0).unwrap_or(0) as f64 / f64::from(TICK_RATE);
        let in_hand = game.gold() as f64 - cost + survey.level().economy.income * countdown;
        let furthest = defence.squads.iter().map(|squad| squad.waves_ahead).max().unwrap_or(0);
        (0..=furthest).take_while(|&ahead| rate * (ahead as f64) < PAID_BACK).all(|ahead| {
            let mut by_track: Vec<(usize, Need)> = Vec::new();
            for (squad, &need) in defence.squads.iter().zip(&needs).filter(|(squad, _)| squad.waves_ahead <= ahead) {
                match by_track.iter_mut().find(|known| known.0 == squad.track) {
                    Some(known) if need.gold > known.1.gold => known.1 = need,
                    Some(_) => {}
                    None => by_track.push((squad.track, need)),
                }
            }
            by_track.retain(|track| track.1.gold > 0.0);
            // Tracks that run together are covered by the same towers.
            let sharers = |track: usize| by_track.iter().map(|other| survey.nearness[track][other.0]).sum::<f64>();
            let share =
                |&(track, need): &(usize, Need)| need.gold / if need.is_narrow { 1.0 } else { sharers(track).max(1.0) };
            let needed: f64 = by_track.iter().map(share).sum();
            let grace = by_track.iter().map(|track| track.1.grace).reduce(f64::min).unwrap_or(0.0) * GRACE_USED;
            let meanwhile = to_come[0] - to_come[ahead] + farmed * ahead as f64 + survey.level().economy.income * grace;
            needed <= (in_hand + meanwhile).max(0.0)
        })
    }

    fn needs(&mut self) -> [Need; MOST_SQUADS] {
        let (survey, mut needs) = (self.survey.clone(), [Need { gold: f64::INFINITY, ..Need::default() }; _]);
        let wanted = READY_ENOUGH * self.personality.caution;
        for &kind in &survey.offered {
            let variant = self.studied(kind, UpgradeSet::NONE);
            let (defence, sites) = (&self.defence, self.mazing.sites.as_ref().unwrap_or(&survey.sites));
            let variant = &defence.catalogue[variant];
            for (index, squad) in defence.squads.iter().enumerate() {
                let (lack, dps) = (wanted - defence.strength[index], variant.matchups[index].dps);
                if lack <= 0.0 || dps == 0.0 || variant.loadout.runs_out() {
                    continue;
                }
                let ranking = sites.ranking(survey.level(), &self.tracks, Some(squad.track), kind, variant.reach.range);
                let Some(&site) = ranking.get(ranking.len() / LIKELY_SITE) else { continue };
                let cover = defence.covers.get(&self.tracks, squad.track, site, &variant.reach);
                let towers = lack / squad.share_dealt(dps, cover);
                let gold = towers.max(1.0) * variant.loadout.cost as f64;
                if gold < needs[index].gold {
                    let grace = squad.seconds_in(cover) * (1.0 - towers).max(0.0);
                    needs[index] = Need { gold, is_narrow: variant.reach.is_narrow(), grace };
                }
            }
        }
        // Gold is no help against a squad that is in hand, or that no new tower can touch.
        needs.map(|need| if need.gold.is_finite() { need } else { Need::default() })
    }

    /// A tower that does nothing against the last wave, such as an earner, while that wave looks too strong.
    pub(super) fn spent_tower(&self) -> Option<Cell> {
        let is_needed = self.waves_left() <= 1.0 && self.defence.margin(0) < LAST_STAND * self.personality.caution;
        let idle = self.defence.placements.iter().find(|placement| is_needed && self.defence.is_idle(placement));
        idle.map(|placement| placement.cell)
    }
}
