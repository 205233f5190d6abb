//! What a bot reads off a level before any game: where enemies go, and what each wave holds and pays.

use super::fence::Fence;
use super::sites::{Sites, Track};
use super::trials::Trials;
use crate::level::maze::Grid;
use crate::level::{Cell, Enemy, Facing, Families, Level, Pacing, RouteMode, Stat, Tile, Tower, Wave};
use crate::sim::{Game, GroupRules, Path, Player, Rules, Wake};
use std::sync::Arc;

/// More kinds of descendant than this add nothing to the picture of an enemy.
const FAMILY_SIZE: usize = 6;
/// Tracks within this many tiles, about a tower's range, share their towers.
const NEAR: f64 = 2.5;
/// A maze is built to lead every gate past the same towers, so its tracks count as at least this near.
const NEARNESS_IN_A_MAZE: f64 = 0.7;

pub struct Survey {
    pub rules: Arc<Rules>,
    /// The distinct ways on the map as it starts.
    pub tracks: Vec<Track>,
    /// By route: its track for walkers, and for flyers.
    pub route_tracks: Vec<[usize; 2]>,
    /// By pair of tracks: the share of the first that runs near the second, where they compete for towers' time.
    pub nearness: Vec<Vec<f64>>,
    /// By enemy kind: itself, and those of its descendants that take other towers to kill.
    pub families: Vec<Vec<Member>>,
    /// By wave, and one past the last: the gold that it and all later waves pay.
    pub gold_to_come: Vec<f64>,
    /// How many waves must be cleared for a win: fewer than all, on an endless level.
    pub waves_to_win: usize,
    /// The lowest format version that holds the level.
    pub version: u32,
    pub offered: Vec<usize>,
    pub sites: Sites,
    pub trials: Trials,
    /// By tower: whether it can stand in the enemies' way.
    on_road: Vec<bool>,
    /// Present where towers can change the walkers' way.
    pub maze: Option<Grid>,
    /// How many tiles a maze can be built on.
    pub fields: usize,
    pub fence: Option<Fence>,
    /// False if there are more lives than all the enemies could take.
    pub can_be_lost: bool,
}

impl Survey {
    pub fn new(rules: &Arc<Rules>) -> Self {
        let (level, game) = (rules.level(), Game::new(rules, 0));
        let fields = level.tiles.tiles().iter().filter(|&&tile| tile == Tile::Field).count();
        let (mut tracks, mut route_tracks) = (Vec::new(), Vec::new());
        for (index, route) in level.routes.iter().enumerate() {
            let searched = route.mode == RouteMode::Pathfind;
            let ground = tracks.len();
            tracks.push(Track::new(&game.ground_way(index), (searched && fields > 0).then_some(index)));
            if searched {
                tracks.push(Track::new(&route.points, None));
            }
            route_tracks.push([ground, tracks.len() - 1]);
        }
        let offered: Vec<_> = (0..level.preset.towers.len()).filter(|&tower| rules.offers_tower(tower)).collect();
        let families = families(rules);
        let crossed = |tile: &Tile| {
            level.tiles.iter().any(|(cell, own)| {
                own == *tile
                    && tracks.iter().any(|track| track.maze_route.is_none() && track.passes_within(0.5, cell.centre()))
            })
        };
        // Any tower may stand where a route crosses open ground, but only one with hp is in the way there.
        let is_obstacle =
            |tower: &Tower, tile: &Tile| tower.ground.contains(tile) && (tower.has_hp() || !tile.is_buildable());
        let crossed: Vec<_> = Tile::ALL
            .into_iter()
            .filter(|tile| level.preset.towers.iter().any(|tower| is_obstacle(tower, tile)))
            .filter(crossed)
            .collect();
        let is_on_road = |tower: &Tower| {
            let fights_from_afar = tower.stats.get(&Stat::Range).is_some_and(|&range| range > 1.0);
            let suits = |tile: &Tile| is_obstacle(tower, tile) && !(tile.is_buildable() && fights_from_afar);
            tower.faces != Facing::Target || crossed.iter().any(suits)
        };
        let mut on_road: Vec<_> = level.preset.towers.iter().map(is_on_road).collect();
        let maze_routes: Vec<_> = tracks.iter().filter_map(|track| track.maze_route).collect();
        let fence = Fence::of(level, &offered, &maze_routes);
        fence.iter().for_each(|fence| on_road[fence.tower] = true);
        let wave_seconds =
            level.waves.iter().map(|wave| seconds_of(level, wave)).sum::<f64>() / level.waves.len() as f64;
        let mut survey = Self {
            rules: rules.clone(),
            nearness: tracks.iter().map(|one| tracks.iter().map(|other| nearness(one, other)).collect()).collect(),
            maze: (!maze_routes.is_empty()).then(|| Grid::new(&level.tiles)),
            fields,
            fence,
            can_be_lost: can_be_lost(rules),
            gold_to_come: gold_to_come(rules),
            sites: Sites::default(),
            trials: Trials::new(rules, on_road.clone(), &offered, wave_seconds),
            on_road,
            version: level.version(),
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

    /// What some waves pay, from this one on.
    pub fn gold_within(&self, wave: usize, waves: usize) -> f64 {
        self.gold_to_come[wave] - self.gold_to_come[(wave + waves).min(self.gold_to_come.len() - 1)]
    }

    /// Whether enemies may have to fight their way through it.
    pub fn blocks(&self, tower: usize) -> bool {
        self.on_road[tower] && self.level().preset.towers[tower].has_hp()
    }

    pub fn spare_sites(&self, tower: usize) -> &[Cell] {
        self.sites.spare(self.level(), &self.tracks, tower)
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
                for Member { kind, count, hp } in members(&self.families, rules) {
                    let hp = group.count as f64 * count * hp * f64::from(wave.repeat);
                    self.tracks_of(kind, rules.route).for_each(|(track, share)| traffic[track] += hp * share);
                }
            }
        }
        let total = traffic.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        self.tracks.iter_mut().zip(traffic).for_each(|(track, hp)| track.traffic = hp / total);
    }
}

/// Enemies of one kind that come of one listed enemy.
#[derive(Clone, Copy, Debug)]
pub struct Member {
    pub kind: usize,
    pub count: f64,
    /// Each one's before scaling, with that of the descendants that are counted as part of it.
    pub hp: f64,
}

/// The kinds that one enemy of a group is or brings, with how many of each are to be expected.
pub fn members<'a>(families: &'a [Vec<Member>], group: &'a GroupRules) -> impl Iterator<Item = Member> {
    group.kinds().flat_map(|(parent, share)| {
        families[parent].iter().map(move |&member| Member { count: member.count * share, ..member })
    })
}

fn nearness(one: &Track, other: &Track) -> f64 {
    const PROBES: i64 = 12;
    let probe = |path: &Path, index: i64| path.position(path.length() / PROBES * index + path.length() / (2 * PROBES));
    let near = (0..PROBES).filter(|&index| other.passes_within(NEAR, probe(&one.path, index))).count();
    let least = if one.maze_route.is_some() && other.maze_route.is_some() { NEARNESS_IN_A_MAZE } else { 0.0 };
    (near as f64 / PROBES as f64).max(least)
}

fn families(rules: &Rules) -> Vec<Vec<Member>> {
    let (enemies, families) = (&rules.level().preset.enemies, Families::of(&rules.level().preset));
    let is_alike =
        |a: &Enemy, b: &Enemy| (a.flying, a.hidden, a.armor, &a.takes) == (b.flying, b.hidden, b.armor, &b.takes);
    let family = |parent: usize| {
        let counts = families.with_offspring((0..enemies.len()).map(|other| f64::from(other == parent)).collect());
        let mut family = vec![Member { kind: parent, count: 1.0, hp: enemies[parent].hp }];
        for (kind, count) in counts.into_iter().enumerate().filter(|&(kind, count)| count > 0.0 && kind != parent) {
            let (count, hp) = (count.min(1e6), enemies[kind].hp);
            // One layer under another is more hp to the same towers, where a swarm is another sort of enemy.
            let is_layer = |member: &&mut Member| {
                is_alike(&enemies[member.kind], &enemies[kind])
                    && (count <= member.count || enemies[member.kind].overflow)
            };
            match family.iter_mut().find(is_layer) {
                Some(member) => member.hp += hp * count / member.count,
                None => family.push(Member { kind, count, hp }),
            }
        }
        family[1..].sort_by(|a, b| (b.count * b.hp).total_cmp(&(a.count * a.hp)));
        family.truncate(FAMILY_SIZE);
        family
    };
    (0..enemies.len()).map(family).collect()
}

/// About how long from a wave's countdown to the next.
fn seconds_of(level: &Level, wave: &Wave) -> f64 {
    const SECONDS_TO_CLEAR: f64 = 10.0;
    let listed = wave.groups.iter().map(|group| group.delay + group.count as f64 * group.interval).fold(0.0, f64::max);
    wave.countdown + if level.pacing == Pacing::Timed { 0.0 } else { listed + SECONDS_TO_CLEAR }
}

fn can_be_lost(rules: &Rules) -> bool {
    let level = rules.level();
    let at_stake = |enemy: &Enemy| if enemy.siege > 0.0 { level.economy.lives } else { enemy.lives } as f64;
    let lives = Families::of(&level.preset).totals(at_stake);
    let wave_lives = |index: usize| {
        let wave = &rules.waves()[index];
        let groups = level.waves[wave.row].groups.iter().zip(rules.groups(wave.row));
        let worst = |group: &GroupRules| group.kinds().map(|(kind, _)| lives[kind]).fold(0.0, f64::max);
        groups.map(|(group, rules)| f64::from(wave.scale.count_of(group)) * worst(rules)).sum::<f64>()
    };
    (0..rules.waves().len()).map(wave_lives).sum::<f64>() >= level.economy.lives as f64
}

fn gold_to_come(rules: &Rules) -> Vec<f64> {
    let (level, bounties) = (rules.level(), Families::of(&rules.level().preset).totals(|enemy| enemy.bounty));
    let row_pay = |(row, wave): (usize, &Wave)| {
        let (mut fixed, mut scaled) = (0.0, 0.0);
        for (group, rules) in wave.groups.iter().zip(rules.groups(row)) {
            let each: f64 = rules.kinds().map(|(kind, share)| share * bounties[kind]).sum();
            *(if group.fixed_count { &mut fixed } else { &mut scaled }) += each * group.count as f64;
        }
        (fixed, scaled, wave.bonus as f64 + level.economy.income * seconds_of(level, wave))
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
