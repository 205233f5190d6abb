//! A bot's estimate of how much of each squad its towers can kill.

use super::catalogue::{Catalogue, Variant};
use super::outlook::{MOST_SQUADS, Squad};
use super::sites::{Cover, Covers, Track};
use super::trials::Range;
use crate::level::Cell;
use std::sync::Arc;

/// A number for each squad.
pub type BySquad = [f64; MOST_SQUADS];

/// The most that one helper is believed to add, as a share.
const MOST_AID: f32 = 3.0;
/// Helpers of two kinds may do the same thing, so the second counts for this much.
const SECOND_AID: f32 = 0.7;
/// The first tower that does the same work takes most of what there is to lose, and each further one this share more.
const FURTHER_OVERLAP: f32 = 0.2;
/// The share of its worth that a tower keeps among any number of its like, which cannot all be on the same enemy.
const LEAST_KEPT: f32 = 0.1;
/// Added to every strength, so that the first tower against a squad is not worth endlessly more than the second.
pub const FOOTHOLD: f64 = 0.3;
/// The strength that is taken to be bought in each wave before a squad comes.
const RELIEF_A_WAVE: f64 = 0.03;
/// Once it has this strength against the wave at hand, a squad that nothing touches matters the second figure times as much.
const IN_HAND: f64 = 1.5;
const UNTOUCHED: f64 = 4.0;

/// The shares that other towers add to one, by squad. Like effects do not stack, so these are the best that any one
/// gives, with that one's kind, and the best that one of another kind gives.
#[derive(Clone, Copy, Debug, Default)]
struct Aid {
    best: [f32; MOST_SQUADS],
    kinds: [u16; MOST_SQUADS],
    second: [f32; MOST_SQUADS],
}

#[derive(Clone, Debug)]
pub struct Placement {
    pub cell: Cell,
    pub variant: usize,
    /// A bit for each squad that it reaches.
    reached: u32,
    /// By squad: the parts of the track that it covers, and the share of the demand that it deals without aid.
    parts: [u64; MOST_SQUADS],
    unaided: [f32; MOST_SQUADS],
    /// All those parts, laid over one another.
    any_parts: u64,
    aid: Aid,
    /// The share of each squad's demand that it deals.
    pub dealt: BySquad,
}

#[derive(Clone, Debug, Default)]
pub struct Defence {
    pub catalogue: Catalogue,
    pub squads: Vec<Squad>,
    pub placements: Vec<Placement>,
    /// To be forgotten when a track changes.
    pub covers: Covers,

    /// The placements whose variant supports or overlaps.
    helpers: Vec<usize>,
    /// How many times over the towers can kill each squad.
    pub strength: BySquad,
    pub merit_now: f64,
    /// How much each squad matters, as things stand.
    urgency: BySquad,
    /// Later waves will also meet what is bought between now and then.
    relief: BySquad,
}

impl Placement {
    fn aided(&self, aid: &Aid) -> BySquad {
        let factor = |index: usize| (1.0 + aid.best[index]) * (1.0 + SECOND_AID * aid.second[index]);
        std::array::from_fn(|index| f64::from(self.unaided[index] * factor(index)))
    }
}

impl Defence {
    pub fn reset(&mut self, (squads, ranges): (Vec<Squad>, Vec<Arc<Range>>)) {
        self.catalogue.face(ranges);
        (self.squads, self.strength) = (squads, BySquad::default());
        self.placements.clear();
        self.helpers.clear();
        (self.urgency, self.relief) = Default::default();
        for (relief, squad) in self.relief.iter_mut().zip(&self.squads) {
            *relief = RELIEF_A_WAVE * squad.waves_ahead as f64;
        }
        self.take_stock();
    }

    /// These strengths as one: a harmonic mean, so that the weakest squads count for the most. It grows in step with
    /// them, or one costly tower would look worse than several cheap ones that do as much.
    pub fn merit(&self, strength: &BySquad) -> f64 {
        // Four sums side by side, since each addition would otherwise wait for the last.
        let mut worries = [0.0; 4];
        for four in 0..self.squads.len().min(MOST_SQUADS).div_ceil(4) {
            for (lane, worry) in worries.iter_mut().enumerate() {
                let index = 4 * four + lane;
                *worry += self.worry(index, strength);
            }
        }
        1.0 / ((worries[0] + worries[2]) + (worries[1] + worries[3])).max(f64::EPSILON)
    }

    fn worry(&self, squad: usize, strength: &BySquad) -> f64 {
        self.urgency[squad] / (strength[squad] + FOOTHOLD + self.relief[squad])
    }

    /// The share of its worries that is about these squads.
    pub fn concern_for(&self, is_meant: impl Fn(&Squad) -> bool) -> f64 {
        let meant = self.squads.iter().enumerate().filter(|(_, squad)| is_meant(squad));
        meant.map(|(index, _)| self.worry(index, &self.strength)).sum::<f64>() * self.merit_now
    }

    fn take_stock(&mut self) {
        let is_holding = self.margin(0) > IN_HAND;
        for (index, squad) in self.squads.iter().enumerate() {
            // With the wave at hand in hand, what no tower can touch yet comes before more of the same.
            self.urgency[index] =
                squad.weight * if self.strength[index] == 0.0 && is_holding { UNTOUCHED } else { 1.0 };
        }
        self.merit_now = self.merit(&self.strength);
    }

    /// The least strength against the squads up to this many waves ahead.
    pub fn margin(&self, waves_ahead: usize) -> f64 {
        let near = self.squads.iter().zip(self.strength).filter(|(squad, _)| squad.waves_ahead <= waves_ahead);
        near.fold(f64::INFINITY, |least, (_, strength)| least.min(strength))
    }

    /// Whether it does nothing against the waves in view.
    pub fn is_idle(&self, placement: &Placement) -> bool {
        let variant = &self.catalogue[placement.variant];
        !variant.supports && !variant.loadout.runs_out() && placement.dealt.iter().all(|dealt| *dealt == 0.0)
    }

    /// A quick measure by which to compare sites for one gun, which leaves other towers' help out.
    pub fn appeal(&self, tracks: &[Track], cell: Cell, variant: usize) -> f64 {
        let (variant, mut track, mut cover) = (&self.catalogue[variant], usize::MAX, Cover::default());
        let mut strength = self.strength;
        for (index, (squad, matchup)) in self.squads.iter().zip(&variant.matchups).enumerate() {
            if std::mem::replace(&mut track, squad.track) != squad.track {
                cover = self.covers.get(tracks, track, cell, &variant.reach);
            }
            strength[index] += squad.share_dealt(matchup.dps_over(cover), cover);
        }
        self.merit(&strength) - self.merit_now
    }

    /// A tower as it would stand here, in the place of any that does. Its variant has been studied.
    pub fn placement(&self, tracks: &[Track], cell: Cell, variant: usize) -> Placement {
        let own = &self.catalogue[variant];
        let mut placement = Placement {
            cell,
            variant,
            reached: 0,
            parts: Default::default(),
            unaided: Default::default(),
            any_parts: 0,
            aid: Aid::default(),
            dealt: BySquad::default(),
        };
        let (mut track, mut cover) = (usize::MAX, Cover::default());
        for (index, (squad, matchup)) in self.squads.iter().zip(&own.matchups).enumerate() {
            if std::mem::replace(&mut track, squad.track) != squad.track {
                cover = self.covers.get(tracks, track, cell, &own.reach);
                placement.any_parts |= cover.parts;
            }
            if cover.parts != 0 {
                (placement.parts[index], placement.reached) = (cover.parts, placement.reached | 1 << index);
                placement.unaided[index] = squad.share_dealt(matchup.dps_over(cover), cover) as f32;
            }
        }
        // How much of its work others of its kind do already.
        let (mut aid, mut doubled) = (Aid::default(), 0.0);
        for helper in self.helpers.iter().map(|&index| &self.placements[index]).filter(|helper| helper.cell != cell) {
            if self.can_aid(&placement, helper) {
                self.add_aid(&mut aid, &placement, helper);
            }
            if own.overlaps
                && helper.reached & placement.reached != 0
                && self.catalogue[helper.variant].kind == own.kind
            {
                doubled += overlap(placement.any_parts, helper.any_parts);
            }
        }
        for (unaided, matchup) in placement.unaided.iter_mut().zip(&own.matchups).filter(|_| doubled > 0.0) {
            *unaided *=
                (1.0 - matchup.overlap_loss as f32 * doubled.min(1.0 + FURTHER_OVERLAP * doubled)).max(LEAST_KEPT);
        }
        (placement.aid, placement.dealt) = (aid, placement.aided(&aid));
        placement
    }

    /// Whether a helper can do anything for a placement. What a tower does for its own like is part of their trial.
    #[inline]
    fn can_aid(&self, placement: &Placement, helper: &Placement) -> bool {
        let (own, other) = (&self.catalogue[placement.variant], &self.catalogue[helper.variant]);
        let is_near =
            || other.reach.centre(helper.cell).distance(own.reach.centre(placement.cell)) <= other.reach.range;
        let meets = || {
            if other.helps_towers {
                is_near()
            } else {
                helper.reached & placement.reached != 0 && affected(helper.any_parts) & placement.any_parts != 0
            }
        };
        other.supports && other.kind != own.kind && meets()
    }

    /// A placement's aid with this helper too, if that is any better.
    #[inline]
    fn better_aid(&self, placement: &Placement, helper: &Placement) -> Option<Aid> {
        let mut aid = self.can_aid(placement, helper).then_some(placement.aid)?;
        self.add_aid(&mut aid, placement, helper).then_some(aid)
    }

    /// False if the helper adds nothing.
    fn add_aid(&self, aid: &mut Aid, placement: &Placement, helper: &Placement) -> bool {
        let Variant { helps_towers, matchups, kind, .. } = &self.catalogue[helper.variant];
        let (mut parts, mut share, mut added, kind) = ((0, 0), 1.0, false, *kind as u16);
        let mut squads = placement.reached & if *helps_towers { u32::MAX } else { helper.reached };
        while squads != 0 {
            let index = squads.trailing_zeros() as usize % MOST_SQUADS;
            squads &= squads - 1;
            if !helps_towers && parts != (placement.parts[index], helper.parts[index]) {
                parts = (placement.parts[index], helper.parts[index]);
                share = overlap(parts.0, affected(parts.1));
            }
            let (gain, is_same_kind) =
                ((share * matchups[index].assist as f32).min(MOST_AID), aid.kinds[index] == kind);
            if gain > aid.best[index] {
                let outdone = std::mem::replace(&mut aid.best[index], gain);
                aid.second[index] = if is_same_kind { aid.second[index] } else { outdone };
                (aid.kinds[index], added) = (kind, true);
            } else if !is_same_kind && gain > aid.second[index] {
                (aid.second[index], added) = (gain, true);
            }
        }
        added
    }

    /// The strengths with this placement added, or put in the place of the one of index `replaced`.
    pub fn strength_with(&self, placement: &Placement, replaced: Option<usize>) -> BySquad {
        let mut strength = self.strength;
        exchange(
            &mut strength,
            replaced.map_or(&[0.0; MOST_SQUADS], |index| &self.placements[index].dealt),
            &placement.dealt,
        );
        if self.catalogue[placement.variant].supports {
            for other in self.placements.iter().filter(|other| other.cell != placement.cell) {
                if let Some(aid) = self.better_aid(other, placement) {
                    exchange(&mut strength, &other.dealt, &other.aided(&aid));
                }
            }
        }
        strength
    }

    pub fn place(&mut self, placement: Placement, replaced: Option<usize>) {
        self.strength = self.strength_with(&placement, replaced);
        let variant = &self.catalogue[placement.variant];
        if variant.supports {
            for index in (0..self.placements.len()).filter(|&index| Some(index) != replaced) {
                if let Some(aid) = self.better_aid(&self.placements[index], &placement) {
                    (self.placements[index].dealt, self.placements[index].aid) =
                        (self.placements[index].aided(&aid), aid);
                }
            }
        }
        let index = replaced.unwrap_or(self.placements.len());
        if (variant.supports || variant.overlaps) && !self.helpers.contains(&index) {
            self.helpers.push(index);
        }
        match replaced {
            Some(index) => self.placements[index] = placement,
            None => self.placements.push(placement),
        }
        self.take_stock();
    }
}

fn exchange(totals: &mut BySquad, old: &BySquad, new: &BySquad) {
    for index in 0..MOST_SQUADS {
        totals[index] += new[index] - old[index];
    }
}

/// An effect lasts a little way past the range of the tower that leaves it.
fn affected(parts: u64) -> u64 {
    parts | parts >> 2
}

/// The share of some parts of a track that lies in others.
fn overlap(own: u64, others: u64) -> f32 {
    (own & others).count_ones() as f32 / own.count_ones().max(1) as f32
}
