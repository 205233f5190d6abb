//! What a tower is worth, found by trying it in the engine: alone and in company, against a short file of one enemy.
//!
//! Nothing here knows what a stat does, so a new mechanic shows its worth with no new formula. Results are kept for all
//! the games of a level, and depend on nothing but the level.

use super::sites::{Cover, Reach};
use crate::level::{
    Cell, Child, Economy, Enemy, Facing, Group, Level, Point, Preset, Route, Scale, Stat, TICK_RATE, Tile, TileMap,
    UpgradeSet, Wave,
};
use crate::sim::{Command, Game, Idle, Path, Rules, Wake};
use fnv::FnvHashMap;
use std::hash::Hash;
use std::sync::{Arc, OnceLock, RwLock};

/// The trial's road runs east along this row, and the tower on trial stands in this column.
const ROAD: i32 = 1;
const ROAD_TILES: i32 = 24;
const COLUMN: i32 = 14;
/// A dummy that is killed gives way to its like, this many times. So the file stays as crowded as it came, and the
/// engine counts what overkill and lost shots waste.
const LIVES: usize = 24;
/// Keeps a strike that just fails to kill from looking much worse than one that just does.
const HP_SPREAD: f64 = 0.25;
/// The numbers of enemies in a file, and the seconds between them, that are tried.
const COUNTS: [u64; 3] = [1, 3, 8];
const INTERVALS: [f64; 12] = [0.04, 0.08, 0.15, 0.25, 0.35, 0.5, 0.7, 1.0, 1.4, 2.0, 3.0, 5.0];
/// Hp, speed and the like are tried at powers of these.
const HP_STEP: f64 = 1.6;
const SCALE_STEP: f64 = 1.3;
/// How long a file may be held up before its trial ends: this many seconds, and the time that it walks this many tiles in.
const HOLD_SECONDS: f64 = 6.0;
const HOLD_TILES: f64 = 6.0;
/// The company is chosen from this many of the cheapest towers.
const CANDIDATES: usize = 12;
/// A smaller share of gain or loss in company is taken for chance.
const NOISE: f64 = 0.04;
/// An earner is tried for this many waves.
const EARNING_WAVES: u32 = 4;
/// No trial, nor wave of one, lasts more seconds than this, however slow the level's enemies are.
const MOST_SECONDS: f64 = 600.0;
/// A helper counts as reaching at least this share of the company's road, or chance would make a short one look mighty.
const LEAST_REACHED: f64 = 0.1;

/// A tower's kind and upgrades.
pub type Build = (usize, UpgradeSet);

#[derive(Clone, Copy, Debug, Default)]
pub struct Matchup {
    /// The hp a second that it really removes while it has a target.
    pub dps: f64,
    /// The share by which it raises what others deal where it reaches them.
    pub assist: f64,
    /// The share of its `dps` that it loses beside its like, whose effects its own do not add to.
    pub overlap_loss: f64,
    /// The share by which its `dps` rises when it shoots along the file.
    pub lined_up: f64,
}

impl Matchup {
    pub fn dps_over(&self, cover: Cover) -> f64 {
        self.dps * (1.0 + self.lined_up * f64::from(cover.in_line))
    }
}

/// A file of one kind of enemy.
#[derive(Clone, Copy, Debug)]
pub struct File {
    pub kind: usize,
    /// Of each layer that a strike can take off.
    pub hp: f64,
    pub scale: Scale,
    pub count: f64,
    pub interval: f64,
}

/// An enemy's kind, and the steps of its speed, armor and damage.
type GroundKey = (usize, [i32; 3]);

pub struct Trials {
    rules: Arc<Rules>,
    /// By tower: whether it stands in the enemies' way.
    on_road: Vec<bool>,
    /// The cheapest first.
    offered: Vec<usize>,
    wave_seconds: f64,
    grounds: Memo<GroundKey, Arc<Rules>>,
    ranges: Memo<(GroundKey, i32, usize), Arc<Range>>,
    bank: OnceLock<Arc<Rules>>,
    incomes: Memo<Build, f64>,
}

/// One file on the trial's road, and what towers have done to it.
#[derive(Debug)]
pub struct Range {
    rules: Arc<Rules>,
    wave: usize,
    hp: f64,
    speed: f64,
    company: OnceLock<Company>,
    matchups: Memo<Build, Matchup>,
    solos: Memo<Build, f64>,
}

/// The towers that deal the most for their gold, and what they deal together.
#[derive(Debug)]
struct Company {
    towers: Vec<(Build, Cell)>,
    dealt: f64,
    tiles: f64,
}

/// Results that any thread may be the first to ask for.
#[derive(Debug)]
struct Memo<K, V>(RwLock<FnvHashMap<K, V>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(RwLock::default())
    }
}

impl<K: Eq + Hash, V: Clone> Memo<K, V> {
    fn get(&self, key: K, work_out: impl FnOnce() -> V) -> V {
        let known = self.0.read().ok().and_then(|map| map.get(&key).cloned());
        known.unwrap_or_else(|| {
            let value = work_out();
            self.0.write().map_or(value.clone(), |mut map| map.entry(key).or_insert(value).clone())
        })
    }
}

/// The power of `step` that is nearest to a value, and its exponent. Logarithms would differ between platforms.
fn nearest_power(value: f64, step: f64) -> (i32, f64) {
    let (mut exponent, mut power, half) = (0, 1.0, step.sqrt());
    while value > power * half && exponent < 200 {
        (exponent, power) = (exponent + 1, power * step);
    }
    while value < power / half && exponent > -40 {
        (exponent, power) = (exponent - 1, power / step);
    }
    (exponent, power)
}

fn nearest_index(values: impl Iterator<Item = f64>, value: f64) -> usize {
    let misses = values.map(|tried| (tried / value).max(value / tried));
    misses.enumerate().min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(index, _)| index)
}

impl Trials {
    pub fn new(rules: &Arc<Rules>, on_road: Vec<bool>, offered: &[usize], wave_seconds: f64) -> Self {
        let mut offered = offered.to_vec();
        offered.sort_by_key(|&tower| rules.level().preset.towers[tower].cost);
        let (grounds, ranges, bank, incomes) = Default::default();
        Self { rules: rules.clone(), on_road, offered, wave_seconds, grounds, ranges, bank, incomes }
    }

    /// The level's roster on a straight road, where any tower may stand anywhere, at once, and faces the enemy.
    fn ground(&self, enemies: Vec<Enemy>, waves: Vec<Wave>) -> Arc<Rules> {
        let Preset { armor_floor, towers, allies, effects, skills, .. } = &self.rules.level().preset;
        let (mut towers, mut allies, mut skills) = (towers.clone(), allies.clone(), skills.clone());
        let facings = towers.iter_mut().map(|row| &mut row.faces).chain(allies.iter_mut().map(|row| &mut row.faces));
        let facings = facings.chain(skills.iter_mut().map(|row| &mut row.faces));
        facings.filter(|faces| **faces != Facing::Target).for_each(|faces| *faces = Facing::West);
        skills.iter_mut().for_each(|skill| skill.spawn.clear());
        for tower in &mut towers {
            (tower.ground, tower.size, tower.recharge) = (Tile::ALL.into(), 1, 0.0);
            tower.stats.remove(&Stat::BuildTime);
        }
        let mut tiles = TileMap::filled(ROAD_TILES as usize + 1, 3, Tile::Grass);
        (0..=ROAD_TILES).for_each(|x| tiles.set(Cell::new(x, ROAD), Tile::Road));
        self.rules.for_trial(Level {
            preset: Preset {
                armor_floor: *armor_floor,
                towers,
                enemies,
                allies,
                effects: effects.clone(),
                skills,
                ..Preset::default()
            },
            economy: Economy { gold: crate::level::limits::GOLD, lives: 1000, ..Economy::default() },
            routes: vec![Route { points: road().into(), ..Route::default() }],
            tiles,
            waves,
            ..Level::default()
        })
    }

    /// Only what bears on a tower's own work is kept. Healing and fire from afar are matters of the whole wave.
    fn dummies(&self, kind: usize, [speed, armor, damage]: [f64; 3]) -> Vec<Enemy> {
        let mut row = self.rules.level().preset.enemies[kind].clone();
        (row.hp, row.hp_spread, row.speed, row.armor) = (1.0, HP_SPREAD, row.speed * speed, row.armor * armor);
        (row.regen, row.heal, row.siege, row.lives, row.leak_by_hp, row.bounty) = (0.0, 0.0, 0.0, 1, false, 0.0);
        row.skills.clear();
        row.stats.remove(&Stat::Range);
        row.stats.entry(Stat::Damage).and_modify(|own| *own *= damage);
        let dummy = |life: usize| {
            let children = (life + 1 < LIVES).then(|| Child { enemy: (life + 1).to_string(), count: 1 });
            Enemy { id: life.to_string(), children: children.into_iter().collect(), ..row.clone() }
        };
        (0..LIVES).map(dummy).collect()
    }

    /// The range that comes nearest to a file.
    pub fn range(&self, file: &File) -> Arc<Range> {
        let row = &self.rules.level().preset.enemies[file.kind];
        let used = |factor: f64, is_used: bool| nearest_power(if is_used { factor } else { 1.0 }, SCALE_STEP);
        let speed = used(file.scale.speed_of(row) / row.speed, true);
        let steps = [speed, used(file.scale.armor, row.armor > 0.0), used(file.scale.damage, !row.stats.is_empty())];
        let (key, (hp_step, hp)) = ((file.kind, steps.map(|step| step.0)), nearest_power(file.hp, HP_STEP));
        let count = nearest_index(COUNTS.into_iter().map(|count| count as f64), file.count);
        let wave =
            count * INTERVALS.len() + if count == 0 { 0 } else { nearest_index(INTERVALS.into_iter(), file.interval) };
        self.ranges.get((key, hp_step, wave), || {
            let rules = self.grounds.get(key, || {
                let group = |count, interval| Group { enemy: "0".into(), count, interval, ..Group::default() };
                let wave = |group| Wave { countdown: 1.0, groups: vec![group], ..Wave::default() };
                let waves = COUNTS.into_iter().flat_map(|count| INTERVALS.map(|interval| wave(group(count, interval))));
                self.ground(self.dummies(file.kind, steps.map(|step| step.1)), waves.collect())
            });
            let (company, matchups, solos) = Default::default();
            Arc::new(Range { rules, wave, hp, speed: row.speed * speed.1, company, matchups, solos })
        })
    }

    fn site(&self, tower: usize, column: i32) -> Cell {
        Cell::new(column, if self.on_road[tower] { ROAD } else { ROAD - 1 })
    }

    fn solo(&self, range: &Range, build: Build) -> f64 {
        range.solos.get(build, || range.dealt(&[(build, self.site(build.0, COLUMN))]))
    }

    fn company<'a>(&self, range: &'a Range) -> &'a Company {
        range.company.get_or_init(|| {
            let rows = &self.rules.level().preset.towers;
            let is_lasting = |&&tower: &&usize| !rows[tower].loadout(UpgradeSet::NONE).runs_out();
            let worth =
                |&tower: &usize| (tower, self.solo(range, (tower, UpgradeSet::NONE)) / (rows[tower].cost + 1) as f64);
            let mut guns: Vec<_> = self.offered.iter().filter(is_lasting).take(CANDIDATES).map(worth).collect();
            guns.retain(|gun| gun.1 > 0.0);
            // A helper in the company would hide the worth of its like.
            if guns.iter().any(|gun| !rows[gun.0].is_support()) {
                guns.retain(|gun| !rows[gun.0].is_support());
            }
            guns.sort_by(|a, b| b.1.total_cmp(&a.1));
            let guns = guns.into_iter().take(2).enumerate();
            // Beside the tower on trial, or where they stand in the way, behind it.
            let column =
                |tower: usize, index| COLUMN + if self.on_road[tower] { [1, 2][index] } else { [1, -1][index] };
            let towers: Vec<_> = guns
                .map(|(index, (tower, _))| ((tower, UpgradeSet::NONE), self.site(tower, column(tower, index))))
                .collect();
            let tiles =
                towers.iter().map(|&(build, cell)| range.tiles(build, cell)).sum::<f64>() / towers.len().max(1) as f64;
            Company { dealt: range.dealt(&towers), towers, tiles }
        })
    }

    /// `may_help` says that it does something beside its own damage, and so is worth trying in company.
    pub fn matchup(&self, range: &Range, build: Build, may_help: bool) -> Matchup {
        range.matchups.get(build, || {
            let (site, alone) = (self.site(build.0, COLUMN), self.solo(range, build));
            let tiles = range.tiles(build, site);
            let mut matchup = Matchup { dps: range.per_second(alone, tiles), ..Matchup::default() };
            if range.reach(build).lines_up && matchup.dps > 0.0 {
                let in_line = Cell::new(COLUMN, ROAD);
                let dps = range.per_second(range.dealt(&[(build, in_line)]), range.tiles(build, in_line));
                matchup.lined_up = (dps / matchup.dps - 1.0).max(0.0);
            }
            if !may_help {
                return matchup;
            }
            let significant = |share: f64| if share > NOISE { share } else { 0.0 };
            let company = self.company(range);
            if company.dealt > 0.0 {
                let together = range.dealt(&[&company.towers[..], &[(build, site)]].concat());
                // One that reaches only a part of the company's road is the stronger where it does.
                let reached = ((tiles + 0.5) / company.tiles).clamp(LEAST_REACHED, 1.0);
                matchup.assist = significant((together - alone) / company.dealt - 1.0) / reached;
            }
            if alone > 0.0 {
                let pair = range.dealt(&[(build, site), (build, self.site(build.0, COLUMN + 1))]);
                matchup.overlap_loss = significant(2.0 - pair / alone).min(1.0);
            }
            matchup
        })
    }

    /// The gold that it brings in a wave of the usual length.
    pub fn income(&self, build: Build) -> f64 {
        self.incomes.get(build, || {
            let wave =
                Wave { countdown: self.wave_seconds.min(MOST_SECONDS), repeat: EARNING_WAVES, ..Wave::default() };
            let mut game = Game::new(self.bank.get_or_init(|| self.ground(Vec::new(), vec![wave])), 0);
            put_up(&mut game, build, self.site(build.0, COLUMN));
            game.play_to(&mut Idle, u64::MAX);
            game.tally().earned as f64 / f64::from(EARNING_WAVES)
        })
    }
}

fn road() -> [Point; 2] {
    [0, ROAD_TILES].map(|x| Cell::new(x, ROAD).centre())
}

/// Upgrades that are earned are refused, and left to the trial's own kills.
fn put_up(game: &mut Game, (tower, upgrades): Build, at: Cell) {
    _ = game.act(Command::Build { tower, at });
    // An upgrade may stand in the file before the one that it needs.
    while upgrades.iter().filter(|&upgrade| game.act(Command::Upgrade { at, upgrade }).is_ok()).count() > 0 {}
}

impl Range {
    fn group(&self) -> &Group {
        &self.rules.level().waves[self.wave].groups[0]
    }

    fn reach(&self, (tower, upgrades): Build) -> Reach {
        let preset = &self.rules.level().preset;
        Reach::of(preset, tower, &preset.towers[tower].loadout(upgrades))
    }

    /// The tiles of the road that a tower reaches.
    fn tiles(&self, build: Build, cell: Cell) -> f64 {
        self.reach(build).cover(&Path::through(road()[0], &road(), 1), cell).tiles.into()
    }

    /// Some hp, over the seconds for which the file keeps a tower busy that reaches this many tiles.
    fn per_second(&self, dealt: f64, tiles: f64) -> f64 {
        let (passing, group) = (tiles / self.speed, self.group());
        let busy = passing + (group.count as f64 - 1.0) * passing.min(group.interval);
        if busy > 0.0 { dealt / busy } else { 0.0 }
    }

    /// The hp that some towers take off the file.
    fn dealt(&self, towers: &[(Build, Cell)]) -> f64 {
        let mut game = Game::new(&self.rules, 0);
        game.skip_to_wave(self.wave);
        game.set_hp_factor(self.hp);
        towers.iter().for_each(|&(build, at)| put_up(&mut game, build, at));
        let walk = (f64::from(ROAD_TILES) + HOLD_TILES) / self.speed;
        let seconds = (walk + HOLD_SECONDS + self.group().count as f64 * self.group().interval).min(MOST_SECONDS);
        let end = (seconds * f64::from(TICK_RATE)) as u64;
        game.play(&mut Idle, |game, _| {
            (game.waves_cleared() <= self.wave && game.tick() < end).then_some(Wake { tick: end, ..Wake::ON_WAVE })
        });
        let wounds: f64 = game.enemies().map(|enemy| 1.0 - enemy.condition.hp / enemy.condition.full_hp).sum();
        let tally = game.tally();
        let lives_taken = (tally.kills + tally.leaks) as f64 - tally.leaked_health + wounds;
        if lives_taken > 1e-12 { lives_taken * self.hp } else { 0.0 }
    }
}
