//! A bot's estimate of how much of each stream its towers can kill.

use super::gear::{Catalogue, Gear};
use super::outlook::{MOST_STREAMS, Stream};
use super::sites::{Cover, Covers, Track};
use crate::level::{Cell, Stat};

/// A number for each stream.
pub type ByStream = [f64; MOST_STREAMS];

/// What other towers do for one. Effects do not stack, so each is the best that any one of them gives.
#[derive(Clone, Copy, Debug, Default)]
struct Aid {
    boosts: [f64; 2],
    slow: ByStream,
    shred: ByStream,
}

#[derive(Clone, Debug)]
pub struct Post {
    pub cell: Cell,
    pub gear: usize,
    /// By stream.
    covers: [Cover; MOST_STREAMS],
    /// The parts of all those covers, laid over one another.
    any_parts: u64,
    aid: Aid,
    /// The share of its burn that no other tower's already covers.
    own_burn: f64,
    /// The share of each stream's demand that it deals.
    pub dealt: ByStream,
}

#[derive(Clone, Debug, Default)]
pub struct Defence {
    pub catalogue: Catalogue,
    pub streams: Vec<Stream>,
    pub posts: Vec<Post>,
    /// To be forgotten when a track changes.
    pub covers: Covers,

    /// The posts whose gear supports or burns.
    helpers: Vec<usize>,
    /// How many times over the towers can kill each stream.
    pub strength: ByStream,
    pub merit_now: f64,
    /// How much each stream matters, as things stand.
    urgency: ByStream,
    /// Later waves will also meet what is bought between now and then.
    relief: ByStream,
}

impl Defence {
    pub fn reset(&mut self, streams: Vec<Stream>) {
        self.catalogue.forget_matchups();

        (self.streams, self.strength) = (streams, ByStream::default());
        self.posts.clear();
        self.helpers.clear();
        (self.urgency, self.relief) = Default::default();
        for (relief, stream) in self.relief.iter_mut().zip(&self.streams) {
            *relief = 0.03 * stream.waves_ahead as f64;
        }
        self.take_stock();
    }

    /// How good it would be to have these strengths. The weakest streams count for the most.
    pub fn merit(&self, strength: &ByStream) -> f64 {
        // Four sums side by side, since each addition would otherwise wait for the last.
        let mut worries = [0.0; 4];
        for four in 0..self.streams.len().min(MOST_STREAMS).div_ceil(4) {
            for (lane, worry) in worries.iter_mut().enumerate() {
                let index = 4 * four + lane;
                *worry += self.urgency[index] / (strength[index] + 0.3 + self.relief[index]);
            }
        }
        -((worries[0] + worries[2]) + (worries[1] + worries[3]))
    }

    fn take_stock(&mut self) {
        let is_holding = self.margin(0) > 1.5;
        for (index, stream) in self.streams.iter().enumerate() {
            // With the wave at hand in hand, what no tower can touch yet comes before more of the same.
            self.urgency[index] = stream.weight * if self.strength[index] == 0.0 && is_holding { 4.0 } else { 1.0 };
        }
        self.merit_now = self.merit(&self.strength);
    }

    /// The least strength against the streams up to this many waves ahead.
    pub fn margin(&self, waves_ahead: usize) -> f64 {
        let near = self.streams.iter().zip(self.strength).filter(|(stream, _)| stream.waves_ahead <= waves_ahead);
        near.fold(f64::INFINITY, |least, (_, strength)| least.min(strength))
    }

    /// A quick measure by which to compare sites for one gun, which leaves other towers' help out.
    pub fn appeal(&self, tracks: &[Track], cell: Cell, gear: usize) -> f64 {
        let (gear, mut track, mut tiles) = (&self.catalogue[gear], usize::MAX, 0.0);
        let mut strength = self.strength;
        for (index, (stream, matchup)) in self.streams.iter().zip(&gear.matchups).enumerate() {
            if std::mem::replace(&mut track, stream.track) != stream.track {
                tiles = self.covers.get(tracks, track, cell, gear.loadout.stats[Stat::Range]).tiles;
            }
            strength[index] += stream.share_dealt(matchup.dps + matchup.burn_dps, tiles);
        }
        self.merit(&strength) - self.merit_now
    }

    /// A tower as it would stand here, in the place of any that does. Its gear has been studied.
    pub fn post(&self, tracks: &[Track], cell: Cell, gear: usize) -> Post {
        let own = &self.catalogue[gear];
        let mut post = Post {
            cell,
            gear,
            covers: Default::default(),
            any_parts: 0,
            aid: Aid::default(),
            own_burn: 1.0,
            dealt: ByStream::default(),
        };
        let (mut track, mut cover) = (usize::MAX, Cover::default());
        for (slot, stream) in post.covers.iter_mut().zip(&self.streams) {
            if std::mem::replace(&mut track, stream.track) != stream.track {
                cover = self.covers.get(tracks, track, cell, own.loadout.stats[Stat::Range]);
                post.any_parts |= cover.parts;
            }
            *slot = cover;
        }
        let mut aid = Aid::default();
        for helper in self.helpers.iter().map(|&index| &self.posts[index]).filter(|helper| helper.cell != cell) {
            self.add_aid(&mut aid, &post, helper);
            if own.loadout.stats[Stat::Burn] > 0.0 && self.catalogue[helper.gear].loadout.stats[Stat::Burn] > 0.0 {
                post.own_burn *= 1.0 - 0.5 * overlap(post.covers[0], helper.covers[0].parts);
            }
        }
        if own.supports {
            self.add_aid(&mut aid, &post, &post);
        }
        post.aid = aid;
        post.dealt = self.dealt(&post, &aid);
        post
    }

    /// A post's aid with this helper too, if that is any better.
    #[inline]
    fn better_aid(&self, post: &Post, helper: &Post) -> Option<Aid> {
        let stats = &self.catalogue[helper.gear].loadout.stats;
        if stats[Stat::BoostDamage] + stats[Stat::BoostRate] == 0.0 && affected(helper.any_parts) & post.any_parts == 0
        {
            return None;
        }
        let mut aid = post.aid;
        self.add_aid(&mut aid, post, helper).then_some(aid)
    }

    /// False if the helper adds nothing.
    fn add_aid(&self, aid: &mut Aid, post: &Post, helper: &Post) -> bool {
        let Gear { loadout, matchups, supports: true, .. } = &self.catalogue[helper.gear] else { return false };
        let mut added = false;
        let mut raise = |value: &mut f64, to: f64| {
            added |= to > *value;
            *value = if to > *value { to } else { *value };
        };
        let (distance, range) = (helper.cell.centre().distance_squared(post.cell.centre()), loadout.stats[Stat::Range]);
        if distance > 0.0 && distance <= range * range {
            raise(&mut aid.boosts[0], loadout.stats[Stat::BoostDamage]);
            raise(&mut aid.boosts[1], loadout.stats[Stat::BoostRate]);
        }

        if affected(helper.any_parts) & post.any_parts == 0
            || loadout.stats[Stat::Slow] + loadout.stats[Stat::Shred] == 0.0
        {
            return added;
        }
        let (mut track, mut share) = (usize::MAX, 0.0);
        for (index, (stream, matchup)) in self.streams.iter().zip(matchups).enumerate() {
            if std::mem::replace(&mut track, stream.track) != stream.track {
                share = overlap(post.covers[index], affected(helper.covers[index].parts));
            }
            raise(&mut aid.slow[index], share * matchup.slow);
            raise(&mut aid.shred[index], share * matchup.shred);
        }
        added
    }

    fn dealt(&self, post: &Post, aid: &Aid) -> ByStream {
        let (mut dealt, boost) = (ByStream::default(), (1.0 + aid.boosts[0]) * (1.0 + aid.boosts[1]));
        for (index, (stream, matchup)) in self.streams.iter().zip(&self.catalogue[post.gear].matchups).enumerate() {
            let dps =
                (matchup.dps + matchup.dps_per_shred * aid.shred[index]) * boost + matchup.burn_dps * post.own_burn;
            dealt[index] = stream.share_dealt(dps, post.covers[index].tiles * (1.0 + aid.slow[index]));
        }
        dealt
    }

    /// The strengths with this post added, or put in the place of the one of index `replaced`.
    pub fn strength_with(&self, post: &Post, replaced: Option<usize>) -> ByStream {
        let mut strength = self.strength;
        exchange(&mut strength, replaced.map_or(&[0.0; MOST_STREAMS], |index| &self.posts[index].dealt), &post.dealt);
        if self.catalogue[post.gear].supports {
            for other in self.posts.iter().filter(|other| other.cell != post.cell) {
                if let Some(aid) = self.better_aid(other, post) {
                    exchange(&mut strength, &other.dealt, &self.dealt(other, &aid));
                }
            }
        }
        strength
    }

    pub fn place(&mut self, post: Post, replaced: Option<usize>) {
        self.strength = self.strength_with(&post, replaced);
        let gear = &self.catalogue[post.gear];
        if gear.supports {
            for index in (0..self.posts.len()).filter(|&index| Some(index) != replaced) {
                if let Some(aid) = self.better_aid(&self.posts[index], &post) {
                    (self.posts[index].dealt, self.posts[index].aid) = (self.dealt(&self.posts[index], &aid), aid);
                }
            }
        }
        let index = replaced.unwrap_or(self.posts.len());
        if (gear.supports || gear.loadout.stats[Stat::Burn] > 0.0) && !self.helpers.contains(&index) {
            self.helpers.push(index);
        }
        match replaced {
            Some(index) => self.posts[index] = post,
            None => self.posts.push(post),
        }
        self.take_stock();
    }
}

fn exchange(totals: &mut ByStream, old: &ByStream, new: &ByStream) {
    for index in 0..MOST_STREAMS {
        totals[index] += new[index] - old[index];
    }
}

/// An effect lasts a little way past the range of the tower that leaves it.
fn affected(parts: u64) -> u64 {
    parts | parts >> 2
}

/// The share of a cover that lies in these parts of its track.
fn overlap(cover: Cover, parts: u64) -> f64 {
    f64::from((cover.parts & parts).count_ones()) / f64::from(cover.parts.count_ones().max(1))
}
