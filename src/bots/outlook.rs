//! The waves that a bot has in mind, as streams of like enemies.

use super::sites::Track;
use super::survey::{Survey, members};

/// A bot keeps the heaviest streams of each wave in mind, and of all waves together.
const STREAMS_A_WAVE: usize = 8;
pub const MOST_STREAMS: usize = 16;
const MOST_WAVES: usize = 8;

/// Enemies of one kind and wave on one track.
#[derive(Clone, Debug)]
pub struct Stream {
    pub kind: usize,
    pub track: usize,
    /// 0 for the wave in play or about to start.
    pub waves_ahead: usize,
    pub count: f64,
    /// Each one's, with what it is likely to regain.
    pub hp: f64,
    pub speed: f64,
    pub interval: f64,
    /// Enemies on a tile of the track, those of other streams included.
    pub density: f64,
    seconds_a_tile: f64,
    /// The inverse of its demand, which is the hp that towers must deal while it passes: its own, and that of others
    /// who draw their fire.
    per_demand: f64,
    /// How much it matters.
    pub weight: f64,
    starts: f64,
}

impl Stream {
    /// The share of its demand that a tower deals which has this much of its track in range.
    pub fn share_dealt(&self, dps: f64, tiles: f64) -> f64 {
        let passing = tiles * self.seconds_a_tile;
        // Once those in front have died upstream, a tower has less of the stream's length to work on.
        let busy = passing + 0.85 * (self.count - 1.0) * if passing < self.interval { passing } else { self.interval };
        dps * busy * self.per_demand
    }
}

pub fn streams(survey: &Survey, tracks: &[Track], first: usize, foresight: usize, hp_factor: f64) -> Vec<Stream> {
    let last = (first + foresight).min(survey.rules.waves().len() - 1);
    let mut streams: Vec<Stream> = Vec::new();
    // The nearest waves, and then ever fewer of the later ones.
    let waves = (first..=last).filter(|wave| {
        wave - first < MOST_WAVES / 2 || (last - wave).is_multiple_of((last - first).div_ceil(MOST_WAVES / 2))
    });
    for wave in waves {
        streams.extend(wave_streams(survey, tracks, wave, wave - first, hp_factor));
    }
    while streams.len() > MOST_STREAMS {
        // A stream whose kind and track come up in a nearer wave teaches the least.
        let is_repeat = |index: &usize| {
            streams[..*index].iter().any(|s| (s.kind, s.track) == (streams[*index].kind, streams[*index].track))
        };
        let dropped = (0..streams.len()).rev().find(is_repeat).unwrap_or(streams.len() - 1);
        streams.remove(dropped);
    }
    streams
}

fn wave_streams(survey: &Survey, tracks: &[Track], index: usize, waves_ahead: usize, hp_factor: f64) -> Vec<Stream> {
    let (level, wave) = (survey.level(), &survey.rules.waves()[index]);
    let (enemies, mut streams) = (&level.preset.enemies, Vec::new());
    for (group, rules) in level.waves[wave.row].groups.iter().zip(survey.rules.groups(wave.row)) {
        let listed = f64::from(wave.scale.count_of(group));
        for (kind, each) in members(&survey.families, rules).filter(|_| listed > 0.0) {
            let (hp, speed) = (wave.scale.hp_of(&enemies[kind]) * hp_factor, wave.scale.speed_of(&enemies[kind]));
            streams.extend(survey.tracks_of(kind, rules.route).map(|(track, share)| {
                let (count, interval) = ((listed * each * share).max(1.0), (group.interval / (each * share)).max(0.05));
                let lives = enemies[kind].lives as f64;
                let weight = (listed * each * share * lives * (1.0 + 0.5 * lives) + 0.5).sqrt();
                Stream {
                    kind,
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
    streams.sort_by(|a, b| (b.count * b.hp).total_cmp(&(a.count * a.hp)));
    streams.truncate(4 * STREAMS_A_WAVE);
    let alone = streams.clone();
    streams.truncate(STREAMS_A_WAVE);
    let total_weight: f64 = streams.iter().map(|stream| stream.weight).sum();
    let nearer_counts_more = 1.0 / (1.0 + waves_ahead as f64 * (1.0 + waves_ahead as f64) * 0.25);
    for stream in &mut streams {
        let under_fire = |s: &Stream| (tracks[s.track].tiles() / s.speed * 0.25).min(20.0) + 0.1;
        let ends = |s: &Stream| s.starts + (s.count - 1.0) * s.interval + under_fire(s);
        let (mut demand, mut density, mut healing) = (0.0, 0.0, enemies[stream.kind].regen);
        for other in &alone {
            let shared = (ends(stream).min(ends(other)) - stream.starts.max(other.starts)).max(0.0);
            let same_layer = enemies[other.kind].flying == enemies[stream.kind].flying;
            let near = survey.nearness[stream.track][other.track] * if same_layer { 1.0 } else { 0.4 };
            let present = near * shared / (ends(stream) - stream.starts);
            let crowding = (1.0 / (other.interval * other.speed)).min(other.count / 2.0);
            demand += near * shared / (ends(other) - other.starts) * other.count * other.hp;
            density += present * crowding * if other.kind == stream.kind { 1.0 } else { 0.6 };
            healing +=
                present * enemies[other.kind].heal * (crowding * enemies[other.kind].heal_range).min(other.count);
        }
        let regained = 1.0 + (healing * under_fire(stream) / stream.hp).min(2.0);
        stream.per_demand = 1.0 / (demand.max(stream.count * stream.hp) * regained);
        stream.hp *= regained;
        stream.density = density.max(0.01);
        stream.weight *= nearer_counts_more / total_weight;
    }
    streams
}
