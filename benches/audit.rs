//! Judges the audit: how often it finds a fault that was planted in a generated level, and how often it cries wolf.
//!
//! `cargo bench --no-default-features --bench audit -- [LEVELS]` plants each fault at each strength in so many levels.

use serde_json::Value;
use std::path::Path;
use std::process::Command;

const USUAL_LEVELS: u64 = 5;
/// A sound level costs one audit and not twenty, so there are this many times as many.
const SOUND_SHARE: u64 = 4;
const WAVES: u64 = 9;

/// A fault multiplies the numbers at some paths, and should bring a finding of this kind about this subject.
struct Fault {
    name: &'static str,
    factors: [f64; 3],
    paths: &'static [&'static str],
    kind: &'static str,
    subject: &'static str,
}

/// `TOWER` and `WAVE` stand for one that is drawn anew for each level.
const FAULTS: [Fault; 7] = {
    const DAMAGE: &[&str] = &["towers.TOWER.stats.damage", "towers.TOWER.upgrades.more.add.damage"];
    const HERO: &[&str] = &["allies.captain.stats.damage", "allies.captain.stats.fire_rate"];
    const HP: &[&str] = &["waves.WAVE.scale.hp"];
    const fn fault(name: &'static str, factors: [f64; 3], paths: &'static [&str], found: [&'static str; 2]) -> Fault {
        Fault { name, factors, paths, kind: found[0], subject: found[1] }
    }
    [
        fault("a tower's damage, raised", [1.3, 1.6, 2.2], DAMAGE, ["dominant", "TOWER"]),
        fault("a tower's damage, lowered", [0.6, 0.4, 0.2], DAMAGE, ["useless", "TOWER"]),
        fault(
            "an upgrade's price",
            [2.0, 3.0, 6.0],
            &["towers.TOWER.upgrades.more.cost"],
            ["bad_upgrade", "TOWER.more"],
        ),
        fault("a wave's hp, raised", [1.6, 2.5, 4.0], HP, ["wall", "WAVE"]),
        fault("a wave's hp, lowered", [0.5, 0.3, 0.1], HP, ["dead_wave", "WAVE"]),
        fault("an ability's damage", [3.0, 6.0, 12.0], &["abilities.blast.damage"], ["dominant", "blast"]),
        fault("a hero's damage and fire rate", [3.0, 5.0, 8.0], HERO, ["dominant", "captain"]),
    ]
};

/// SplitMix64, so that a level's number always means the same level.
struct Dice(u64);

impl Dice {
    fn between(&mut self, low: f64, high: f64) -> f64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let bits = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        low + (high - low) * (bits ^ (bits >> 31)) as f64 / 2_f64.powi(64)
    }

    fn whole(&mut self, low: u64, high: u64) -> u64 {
        self.between(low as f64, high as f64 + 1.0) as u64
    }
}

/// A road that winds down a field in three lanes.
fn map(dice: &mut Dice) -> String {
    let (width, gap) = (dice.whole(10, 13), dice.whole(2, 3));
    let (right, left, lanes) = (width - dice.whole(2, 4), dice.whole(1, 3), [1, 1 + gap, 1 + gap + dice.whole(2, 3)]);
    let points = [
        (0, lanes[0]),
        (right, lanes[0]),
        (right, lanes[1]),
        (left, lanes[1]),
        (left, lanes[2]),
        (width - 1, lanes[2]),
    ];
    let is_between = |at: u64, one: u64, other: u64| (one.min(other)..=one.max(other)).contains(&at);
    let is_road =
        |x, y| points.windows(2).any(|leg| is_between(x, leg[0].0, leg[1].0) && is_between(y, leg[0].1, leg[1].1));
    let row = |y| (0..width).map(|x| if is_road(x, y) { '=' } else { '.' }).collect::<String>();
    format!("tiles: {:?}, routes: [(id: \"road\", points: {points:?})]", (0..lanes[2] + 2).map(row).collect::<Vec<_>>())
}

/// A level that is sound by design: three towers that do as much for their gold, each with a fairly priced upgrade, a
/// modest hero and ability, and waves that rise evenly. Every second one has flyers and the one answer to them, and
/// every third a tower that slows. `number` gives each number that a fault can change, from its path and sound value.
fn level(seed: u64, number: &dyn Fn(&str, f64) -> f64) -> String {
    let (mut dice, has_flyers) = (Dice(seed), seed.is_multiple_of(2));
    let tower = |id: &str| {
        let (cost, range, rate) = (10 * dice.whole(8, 14), dice.between(2.4, 3.2), dice.between(0.9, 1.8));
        let damage = 0.12 * cost as f64 / rate * (2.8 / range);
        let [damage, more, price] =
            [("stats.damage", damage), ("upgrades.more.add.damage", damage), ("upgrades.more.cost", cost as f64)]
                .map(|(field, value)| number(&format!("towers.{id}.{field}"), value));
        format!(
            r#"(id: "{id}", cost: {cost}, hits: [Ground], stats: {{"damage": {damage:.2}, "range": {range:.2}, "fire_rate": {rate:.2}}},
                upgrades: [(id: "more", cost: {price:.0}, add: {{"damage": {more:.2}}})]),"#
        )
    };
    let mut towers = ["a", "b", "c"].map(tower).concat();
    if has_flyers {
        towers += r#"(id: "flak", cost: 100, hits: [Air], stats: {"damage": 14, "range": 3, "fire_rate": 1.5}),"#;
    }
    if seed.is_multiple_of(3) {
        towers += r#"(id: "tar", cost: 80, stats: {"range": 2.2, "fire_rate": 1, "splash": 1, "slow": 0.35, "slow_time": 1.5}),"#;
    }
    let wave = |row: u64| {
        let (orcs, hp) = (dice.whole(7, 9), number(&format!("waves.{row}.scale.hp"), 1.0));
        let extra = match dice.whole(0, 2) {
            _ if has_flyers && row > 2 && row % 2 == 1 => "bat",
            0 => "wolf",
            _ => "orc",
        };
        format!(
            r#"(bonus: 30, scale: (hp: {hp}), groups: [(enemy: "orc", count: {orcs}, interval: 0.8), (enemy: "{extra}", count: 4, delay: 3)]),"#
        )
    };
    let waves: String = (1..=WAVES).map(wave).collect();
    let [blast, sword] = [number("abilities.blast.damage", 8.0), number("allies.captain.stats.damage", 6.0)];
    let swings = number("allies.captain.stats.fire_rate", 1.0);
    format!(
        r#"(version: 2, economy: (gold: 400, lives: 12), growth: (hp: {growth:.3}), {map}, waves: [{waves}],
        heroes: [(ally: "captain", at: (3, 1))],
        preset: Inline((
            towers: [{towers}],
            enemies: [
                (id: "orc", hp: 60, speed: 1.5, bounty: 9, stats: {{"damage": 12, "fire_rate": 1}}),
                (id: "wolf", hp: 38, speed: 2.3, bounty: 7, stats: {{"damage": 8, "fire_rate": 1}}),
                (id: "bat", hp: 45, speed: 1.8, bounty: 10, flying: true),
            ],
            allies: [(id: "captain", hits: [Ground], stats: {{"hp": 60, "damage": {sword}, "fire_rate": {swings}, "speed": 1.5, "sight": 1.2, "respawn": 20}})],
            abilities: [(id: "blast", cooldown: 25, radius: 2.5, damage: {blast})],
        )))"#,
        growth = dice.between(1.14, 1.2),
        map = map(&mut dice),
    )
}

fn towerlab(folder: &Path, arguments: &str) -> Value {
    let mut command = Command::new(env!("CARGO_BIN_EXE_towerlab"));
    let output = command.current_dir(folder).args(arguments.split(' ')).arg("--json").output().expect("it starts");
    serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{}", String::from_utf8_lossy(&output.stderr)))
}

/// Each finding's kind and subject, once the level's hp has been tuned as its designer would.
fn audit(folder: &Path, text: &str) -> Vec<[String; 2]> {
    std::fs::write(folder.join("level.ron"), text).expect("the folder can be written");
    towerlab(folder, "tune level.ron --vary scale.hp=0.05..20 --win-rate 0.6 --runs 48 --nearest --out level.ron");
    let findings = towerlab(folder, "audit level.ron")["findings"].as_array().cloned().unwrap_or_default();
    findings
        .iter()
        .map(|finding| ["kind", "subject"].map(|key| finding[key].as_str().unwrap_or_default().into()))
        .collect()
}

fn main() {
    let levels = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(USUAL_LEVELS);
    let folder = tempfile::tempdir().expect("there is a temporary folder");
    let sound = (1..=SOUND_SHARE * levels).map(|seed| (seed, audit(folder.path(), &level(seed, &|_, value| value))));
    let alarms: Vec<_> = sound.filter(|(_, findings)| !findings.is_empty()).collect();
    println!("Sound levels with a finding: {} of {}. {alarms:?}", alarms.len(), SOUND_SHARE * levels);
    for Fault { name, factors, paths, kind, subject } in FAULTS {
        for factor in factors {
            let (mut hits, mut others) = (0, Vec::new());
            for seed in 1..=levels {
                let (tower, wave) = (["a", "b", "c"][seed as usize % 3], Dice(!seed).whole(4, WAVES - 1));
                let named = |text: &str| text.replace("TOWER", tower).replace("WAVE", &wave.to_string());
                let planted =
                    |path: &str, value| if paths.iter().any(|it| named(it) == path) { value * factor } else { value };
                let wanted = [kind.to_owned(), named(subject)];
                let findings = audit(folder.path(), &level(seed, &planted));
                hits += u64::from(findings.contains(&wanted));
                others.extend(findings.into_iter().filter(|found| *found != wanted).map(|found| found.join(" ")));
            }
            println!("{name} ×{factor}: found in {hits} of {levels}. Other findings: {others:?}");
        }
    }
}
