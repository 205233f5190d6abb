//! What a bot reads off a level before any game: where enemies go, and what each wave holds and pays.

use super::sites::{Sites, Track};
use crate::level::maze::Grid;
use crate::level::{Families, Level, RouteMode, Tile};
use crate::sim::{Game, GroupRules, Path, Player, Rules, Wake};
use std::sync::Arc;

/// More kinds of descendant than this add nothing to the picture of an enemy.
const FAMILY_SIZE: usize = 6;

pub struct Survey {
    pub rules: Arc<Rules>,
    /// The distinct ways on the map as it starts.
    pub tracks: Vec<Track>,
    /// By route: its track for walkers, and for flyers.
    pub route_tracks: Vec<[usize; 2]>,
    /// By pair of tracks: the share of the first that runs near the second, where they compete for towers' time.
    pub nearness: Vec<Vec<f64>>,
    /// By enemy kind: itself and its descendants, with how many there are of each.
    pub families: Vec<Vec<(usize, f64)>>,
    /// By wave, and one past the last: the gold that it and all later waves pay.
    pub gold_to_come: Vec<f64>,
    /// How many waves must be cleared for a win: fewer than all, on an endless level.
    pub waves_to_win: usize,
    pub offered: Vec<usize>,
    pub sites: Sites,
    /// Present where towers can change the walkers' way.
    pub maze: Option<Grid>,
}

impl Survey {
    pub fn new(rules: &Arc<Rules>) -> Self {
        let (level, game) = (rules.level(), Game::new(rules, 0));
        let has_fields = level.tiles.tiles().contains(&Tile::Field);
        let (mut tracks, mut route_tracks) = (Vec::new(), Vec::new());
        for (index, route) in level.routes.iter().enumerate() {
            let searched = route.mode == RouteMode::Pathfind;
            let ground = tracks.len();
            tracks.push(Track::new(&game.ground_way(index), (searched && has_fields).then_some(index)));
            if searched {
                tracks.push(Track::new(&route.points, None));
            }
            route_tracks.push([ground, tracks.len() - 1]);
        }
        let offered: Vec<_> = (0..level.preset.towers.len()).filter(|&tower| rules.offers_tower(tower)).collect();
        let families = families(rules);
        let mut survey = Self {
            rules: rules.clone(),
            nearness: tracks.iter().map(|one| tracks.iter().map(|other| nearness(one, other)).collect()).collect(),
            maze: tracks.iter().any(|track| track.maze_route.is_some()).then(|| Grid::new(&level.tiles)),
            gold_to_come: gold_to_come(rules, &families),
            sites: Sites::default(),
            waves_to_win: level.judged_waves() as usize,
            tracks,
            route_tracks,
            families,
            offered,
        };
        survey.weigh_tracks();
        survey.sites = Sites::new(level, &survey.tracks);
        survey
    }

    pub fn level(&self) -> &Level {
        self.rules.level()
    }

    pub fn is_won(&self, game: &Game) -> bool {
        game.has_cleared(self.waves_to_win)
    }

    pub fn is_decided(&self, game: &Game) -> bool {
        game.outcome().is_some() || self.is_won(game)
    }

    /// Plays until the game is decided or `should_stop`, and tells whether it was won.
    pub fn play_out(&self, game: &mut Game, player: &mut dyn Player, should_stop: impl Fn(&Game) -> bool) -> bool {
        game.play(player, |game, _| (!self.is_decided(game) && !should_stop(game)).then_some(Wake::ON_WAVE));
        self.is_won(game)
    }

    /// The tracks that a group's enemies of some kind take, each with its share of them.
    pub fn tracks_of(&self, kind: usize, route: Option<usize>) -> impl Iterator<Item = (usize, f64)> {
        let (level, routes) = (self.level(), &self.level().routes);
        let total: f64 = if route.is_none() { routes.iter().map(|route| route.weight).sum() } else { 1.0 };
        let share = move |index: usize| route.map_or(routes[index].weight / total, |named| f64::from(named == index));
        let layer = usize::from(level.preset.enemies[kind].flying);
        (0..routes.len())
            .map(move |index| (self.route_tracks[index][layer], share(index)))
            .filter(|track| track.1 > 0.0)
    }

    fn weigh_tracks(&mut self) {
        let (level, mut traffic) = (self.level(), vec![0.0; self.tracks.len()]);
        for (row, wave) in level.waves.iter().enumerate() {
            for (group, rules) in wave.groups.iter().zip(self.rules.groups(row)) {
                for (member, count) in members(&self.families, rules) {
                    let hp = group.count as f64 * count * level.preset.enemies[member].hp * f64::from(wave.repeat);
                    self.tracks_of(member, rules.route).for_each(|(track, share)| traffic[track] += hp * share);
                }
            }
        }
        let total = traffic.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        self.tracks.iter_mut().zip(traffic).for_each(|(track, hp)| track.traffic = hp / total);
    }
}

/// The kinds that one enemy of a group is or brings, with how many of each are to be expected.
pub fn members<'a>(families: &'a [Vec<(usize, f64)>], group: &'a GroupRules) -> impl Iterator<Item = (usize, f64)> {
    group.kinds().flat_map(|(parent, share)| families[parent].iter().map(move |&(kind, each)| (kind, each * share)))
}

fn nearness(one: &Track, other: &Track) -> f64 {
    const PROBES: i64 = 12;
    let probe = |path: &Path, index: i64| path.position(path.length() / PROBES * index + path.length() / (2 * PROBES));
    let near = (0..PROBES).filter(|&index| other.cover(probe(&one.path, index), 2.5).tiles > 0.0).count();
    // A maze is built to lead every gate past the same towers.
    let least = if one.maze_route.is_some() && other.maze_route.is_some() { 0.7 } else { 0.0 };
    (near as f64 / PROBES as f64).max(least)
}

fn families(rules: &Rules) -> Vec<Vec<(usize, f64)>> {
    let (enemies, families) = (&rules.level().preset.enemies, Families::of(&rules.level().preset));
    let family = |kind: usize| {
        let counts = families.with_offspring((0..enemies.len()).map(|other| f64::from(other == kind)).collect());
        let mut family: Vec<_> =
            counts.into_iter().map(|count| count.min(1e6)).enumerate().filter(|member| member.1 > 0.0).collect();
        family.sort_by(|a, b| {
            (b.0 == kind).cmp(&(a.0 == kind)).then((b.1 * enemies[b.0].hp).total_cmp(&(a.1 * enemies[a.0].hp)))
        });
        family.truncate(FAMILY_SIZE);
        family
    };
    (0..enemies.len()).map(family).collect()
}

fn gold_to_come(rules: &Rules, families: &[Vec<(usize, f64)>]) -> Vec<f64> {
    const SECONDS_TO_CLEAR: f64 = 10.0;
    let level = rules.level();
    let row_pay = |(row, wave): (usize, &crate::level::Wave)| {
        let (mut fixed, mut scaled, mut seconds) = (0.0, 0.0, 0.0_f64);
        for (group, rules) in wave.groups.iter().zip(rules.groups(row)) {
            let each: f64 = members(families, rules).map(|(k, count)| count * level.preset.enemies[k].bounty).sum();
            *(if group.fixed_count { &mut fixed } else { &mut scaled }) += each * group.count as f64;
            seconds = seconds.max(group.delay + group.count as f64 * group.interval);
        }
        (fixed, scaled, wave.bonus as f64 + level.economy.income * (wave.countdown + seconds + SECONDS_TO_CLEAR))
    };
    let rows: Vec<_> = level.waves.iter().enumerate().map(row_pay).collect();
    let mut to_come = vec![0.0; rules.waves().len() + 1];
    for (index, wave) in rules.waves().iter().enumerate().rev() {
        let (fixed, scaled, sure) = rows[wave.row];
        to_come[index] =
            to_come[index + 1] + (sure + (fixed + scaled * wave.scale.count) * wave.scale.bounty).min(1e12);
    }
    to_come
}
