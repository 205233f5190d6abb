//! The waves that a bot has in mind, as squads of like enemies.

use super::sites::{Cover, Track};
use super::survey::{Member, Survey, members};
use super::trials::{File, Range};
use crate::level::Pacing;
use std::sync::Arc;

/// A bot keeps the heaviest squads of each wave in mind, and of all waves together.
const SQUADS_A_WAVE: usize = 8;
pub const MOST_SQUADS: usize = 16;
const MOST_WAVES: usize = 8;

/// The share of a squad's length that a tower gets to work on, since those in front die upstream, and the share of
/// that which is left when the track brings them by again.
const FILE_WORKED: f64 = 0.8;
const FILE_WORKED_AGAIN: f64 = 0.7;
/// How fast a wave's weight falls with its distance. The one two ahead counts for about five eighths.
const DISCOUNT: f64 = 0.1;
/// Waves that are still on the map are kept in mind, this many of them.
const MOST_BEHIND: usize = 2;
/// Enemies that come all at once count as this many seconds apart, so that their crowd has a size.
const LEAST_INTERVAL: f64 = 0.05;
/// Most enemies die early, so one is taken to be under fire for this share of its walk, and these seconds at most.
const WALK_UNDER_FIRE: f64 = 0.25;
const MOST_SECONDS_UNDER_FIRE: f64 = 20.0;
/// The share by which flyers and walkers compete for fire, since only some towers shoot at both.
const OTHER_LAYER: f64 = 0.4;
/// The share by which another kind adds to a crowd, since it walks at another pace.
const OTHER_KIND: f64 = 0.6;
/// Healing is believed to add no more than this many times an enemy's hp. Towers that keep on one enemy outrun it.
const MOST_REGAINED: f64 = 2.0;

/// Enemies of one kind and wave on one track.
#[derive(Clone, Debug)]
pub struct Squad {
    kind: usize,
    wave: usize,
    pub track: usize,
    /// 0 for the waves in play or about to start.
    pub waves_ahead: usize,
    count: f64,
    /// Each one's, with what it is likely to regain.
    pub hp: f64,
    speed: f64,
    interval: f64,
    /// Enemies on a tile of the track, those of other squads included.
    density: f64,
    seconds_a_tile: f64,
    /// How soon the next wave draws the towers' fire too.
    period: f64,
    /// The inverse of its demand, which is the hp that towers must deal while it passes: its own, and that of others
    /// who draw their fire.
    per_demand: f64,
    /// How much it matters.
    pub weight: f64,
    starts: f64,
}

impl Squad {
    /// Where towers are tried against its like.
    fn range(&self, survey: &Survey, hp_factor: f64) -> Arc<Range> {
        let (kind, scale) = (self.kind, survey.rules.waves()[self.wave].scale);
        let hp = scale.hp_of(&survey.level().preset.enemies[kind]) * hp_factor;
        // Others that come at the same time make the crowd that splash and chains feed on.
        let crowd = (self.density * self.speed * self.interval).max(1.0);
        survey.trials.range(&File { kind, hp, scale, count: self.count * crowd, interval: self.interval / crowd })
    }

    /// How long one of them is in range of a tower.
    pub fn seconds_in(&self, cover: Cover) -> f64 {
        f64::from(cover.tiles) * self.seconds_a_tile
    }

    /// The share of its demand that a tower deals which has this much of its track in range.
    #[inline]
    pub fn share_dealt(&self, dps: f64, cover: Cover) -> f64 {
        let passing = self.seconds_in(cover);
        let file = FILE_WORKED * (self.count - 1.0) * if passing < self.interval { passing } else { self.interval };
        let again = |gap: f32| (f64::from(gap) * self.seconds_a_tile).min(FILE_WORKED_AGAIN * file);
        let busy = passing + file + again(cover.gaps[0]) + again(cover.gaps[1]);
        let busy = if busy > self.period { (busy + self.period) / 2.0 } else { busy };
        dps * busy * self.per_demand
    }
}

/// Those of wave `first`, of some waves behind it that are not yet cleared, and of some ahead. Each has its range.
pub fn squads(
    survey: &Survey,
    tracks: &[Track],
    first: usize,
    behind: usize,
    foresight: usize,
    hp_factor: f64,
) -> (Vec<Squad>, Vec<Arc<Range>>) {
    let last = (first + foresight).min(survey.rules.waves().len() - 1);
    let mut squads: Vec<Squad> = Vec::new();
    // The nearest waves, and then ever fewer of the later ones.
    let waves = (first..=last).filter(|wave| {
        wave - first < MOST_WAVES / 2 || (last - wave).is_multiple_of((last - first).div_ceil(MOST_WAVES / 2))
    });
    for wave in waves {
        squads.extend(wave_squads(survey, tracks, wave, wave - first, hp_factor));
    }
    for wave in (first - behind.min(MOST_BEHIND)..first).rev().filter(|&wave| wave <= last) {
        // Like squads of the wave at hand stand for the rest.
        let mut lingering = wave_squads(survey, tracks, wave, 0, hp_factor);
        lingering.retain(|own| !squads.iter().any(|s| s.waves_ahead == 0 && s.track == own.track && s.hp >= own.hp));
        squads.splice(0..0, lingering);
    }
    while squads.len() > MOST_SQUADS {
        // A squad whose kind and track come up in a nearer wave teaches the least.
        let is_repeat = |index: &usize| {
            squads[..*index].iter().any(|s| (s.kind, s.track) == (squads[*index].kind, squads[*index].track))
        };
        let dropped = (0..squads.len()).rev().find(is_repeat).unwrap_or(squads.len() - 1);
        squads.remove(dropped);
    }
    let ranges = squads.iter().map(|squad| squad.range(survey, hp_factor)).collect();
    (squads, ranges)
}

fn wave_squads(survey: &Survey, tracks: &[Track], index: usize, waves_ahead: usize, hp_factor: f64) -> Vec<Squad> {
    let (level, wave) = (survey.level(), &survey.rules.waves()[index]);
    let (enemies, mut squads) = (&level.preset.enemies, Vec::new());
    let next = survey.rules.waves().get(index + 1).filter(|_| level.pacing == Pacing::Timed);
    let period = next.map_or(f64::INFINITY, |next| level.waves[next.row].countdown);
    for (group, rules) in level.waves[wave.row].groups.iter().zip(survey.rules.groups(wave.row)) {
        let listed = f64::from(wave.scale.count_of(group));
        for Member { kind, count: each, hp } in members(&survey.families, rules).filter(|_| listed > 0.0) {
            let (hp, speed) = (
                wave.scale.hp_of(&enemies[kind]) * hp_factor * hp / enemies[kind].hp,
                wave.scale.speed_of(&enemies[kind]),
            );
            squads.extend(survey.tracks_of(kind, rules.route).map(|(track, share)| {
                let (count, interval) =
                    ((listed * each * share).max(1.0), (group.interval / (each * share)).max(LEAST_INTERVAL));
                let lives = enemies[kind].lives as f64;
                // One that takes many lives can end a game alone, and the root keeps a small squad from being ignored.
                let weight = (listed * each * share * lives * (1.0 + 0.5 * lives) + 0.5).sqrt();
                Squad {
                    kind,
                    wave: index,
                    period,
                    track,
                    waves_ahead,
                    count,
                    hp,
                    speed,
                    interval,
                    density: 0.0,
                    seconds_a_tile: 1.0 / speed,
                    per_demand: 0.0,
                    weight,
                    starts: group.delay,
                }
            }));
        }
    }
    squads.sort_by(|a, b| (b.count * b.hp).total_cmp(&(a.count * a.hp)));
    let alone = squads[..squads.len().min(4 * SQUADS_A_WAVE)].to_vec();
    // However light, one that is alone on its track, or needs another kind of tower there, would walk through.
    let threat = |squad: &Squad| (squad.track, enemies[squad.kind].flying, enemies[squad.kind].hidden);
    for squad in squads.split_off(squads.len().min(SQUADS_A_WAVE)) {
        if squads.len() < MOST_SQUADS && squads.iter().all(|kept| threat(kept) != threat(&squad)) {
            squads.push(squad);
        }
    }
    let total_weight: f64 = squads.iter().map(|squad| squad.weight).sum();
    let nearer_counts_more = 1.0 / (1.0 + waves_ahead as f64 * (1.0 + waves_ahead as f64) * DISCOUNT);
    for squad in &mut squads {
        let under_fire =
            |s: &Squad| (tracks[s.track].tiles() / s.speed * WALK_UNDER_FIRE).min(MOST_SECONDS_UNDER_FIRE) + 0.1;
        let ends = |s: &Squad| s.starts + (s.count - 1.0) * s.interval + under_fire(s);
        let (mut demand, mut density, mut healing) = (0.0, 0.0, enemies[squad.kind].regen);
        for other in &alone {
            let shared = (ends(squad).min(ends(other)) - squad.starts.max(other.starts)).max(0.0);
            let same_layer = enemies[other.kind].flying == enemies[squad.kind].flying;
            let near = survey.nearness[squad.track][other.track] * if same_layer { 1.0 } else { OTHER_LAYER };
            let present = near * shared / (ends(squad) - squad.starts);
            let crowding = (1.0 / (other.interval * other.speed)).min(other.count / 2.0);
            demand += near * shared / (ends(other) - other.starts) * other.count * other.hp;
            density += present * crowding * if other.kind == squad.kind { 1.0 } else { OTHER_KIND };
            healing +=
                present * enemies[other.kind].heal * (crowding * enemies[other.kind].heal_range).min(other.count);
        }
        let regained = 1.0 + (healing * under_fire(squad) / squad.hp).min(MOST_REGAINED);
        squad.per_demand = 1.0 / (demand.max(squad.count * squad.hp) * regained);
        squad.hp *= regained;
        squad.density = density.max(0.01);
        squad.weight *= nearer_counts_more / total_weight;
    }
    squads
}
