//! `simulate --events`. Ports are tested against these lines, so an event may gain a key, but never lose or rename one.

use crate::sandbox::{Sandbox, in_project};
use serde_json::{Value, json};
use std::collections::BTreeSet;
use towerlab::Level;
use towerlab::live::{Action, LiveGame};

/// Each event, with its keys after `tick` and `event`.
const KEYS: [(&str, &str); 24] = [
    ("acted", "action gold"),
    ("wave_started", "wave"),
    ("wave_cleared", "wave paid"),
    ("enemy_appeared", "enemy kind wave at"),
    ("tower_appeared", "tower kind at"),
    ("ally_appeared", "ally kind home at"),
    ("changed", "who upgrades"),
    ("departed", "who at how"),
    ("fired", "source from toward instant first"),
    ("skill_used", "source at gold"),
    ("splashed", "source at radius"),
    ("chained", "source from to"),
    ("struck", "source enemy at rolled absorbed dealt"),
    ("burned", "source enemy at dealt"),
    ("wounded", "source who at dealt"),
    ("healed", "source who at regained"),
    ("inflicted", "source who effect"),
    ("pushed", "enemy from to"),
    ("missed", "source rolled"),
    ("claimed", "ally enemy"),
    ("released", "ally enemy"),
    ("died", "source enemy kind wave at bounty"),
    ("leaked", "enemy kind wave at lives first stays"),
    ("ended", "outcome lives gold"),
];

/// Every kind of event happens here.
const BRAWL: &str = r#"(version: 2, economy: (gold: 100, lives: 50), tiles: ["==========", ".........."],
    preset: Inline((
        towers: [
            (id: "hut", cost: 5, ally: "guard", skills: ["mend"], stats: {"troops": 1, "rally_range": 3}),
            (id: "gun", cost: 10, inflicts: {"dizzy": 1}, upgrades: [(id: "scope", cost: 3)], stats: {"damage": 4,
                "range": 9, "fire_rate": 1, "splash": 0.1, "chain": 1, "chain_range": 9, "burn": 1, "burn_time": 1, "push": 0.1}),
        ],
        allies: [(id: "guard", stats: {"hp": 30, "speed": 6, "sight": 2})],
        effects: [(id: "dizzy", time: 1, multiply: {"speed": 0.9})],
        skills: [(id: "mend", on: Friends, stats: {"range": 9, "heal": 1})],
        enemies: [
            (id: "rat", hp: 30, speed: 1, bounty: 2, stats: {"damage": 5, "fire_rate": 2}),
            (id: "ghost", hp: 9, speed: 1, evasion: 1, flying: true),
        ])),
    routes: [(id: "road", points: [(0, 0), (9, 0)])],
    waves: [(countdown: 1, groups: [(enemy: "rat", count: 3), (enemy: "ghost", delay: 20)])])"#;
const PLAN: &str = r#"(version: 2, steps: [(action: Build(tower: "hut", at: (3, 1))), (action: Build(tower: "gun", at: (5, 1))),
    (action: Upgrade(at: (5, 1), upgrade: "scope")), (tick: 1200, action: Sell(at: (3, 1)))])"#;

fn log(sandbox: &Sandbox) -> Vec<Value> {
    sandbox.read("game.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn brawl() -> Vec<Value> {
    let sandbox = Sandbox::new();
    sandbox.write("brawl.ron", BRAWL);
    sandbox.write("plan.ron", PLAN);
    sandbox.ok("simulate brawl.ron --plan plan.ron --runs 1 --events game.jsonl");
    log(&sandbox)
}

#[test]
fn every_event_has_its_keys_and_its_row_in_the_manual() {
    let keys = |line: &Value| line.as_object().unwrap().keys().cloned().collect::<Vec<_>>().join(" ");
    let found: BTreeSet<_> =
        brawl().iter().map(|line| (line["event"].as_str().unwrap().to_owned(), keys(line))).collect();
    assert_eq!(found, KEYS.map(|(event, keys)| (event.to_owned(), format!("tick event {keys}"))).into());
    let manual = in_project("docs/exporting.md");
    for (event, keys) in KEYS {
        assert!(manual.contains(&format!("| `{event}` | `{}` |", keys.replace(' ', "`, `"))), "{event}");
    }
}

#[test]
fn events_give_names_and_not_indices() {
    let lines = brawl();
    let gun = json!({"type": "tower", "id": 1, "kind": "gun"});
    let first = |event: &str| lines.iter().find(|line| line["event"] == event).unwrap();
    let upgrade = json!({"type": "upgrade", "at": [5, 1], "upgrade": "scope"});
    assert!(lines.contains(&json!({"tick": 0, "event": "acted", "action": upgrade, "gold": -3})));
    assert_eq!(*first("changed"), json!({"tick": 0, "event": "changed", "who": gun, "upgrades": ["scope"]}));
    assert_eq!(*first("wave_started"), json!({"tick": 60, "event": "wave_started", "wave": 1}));
    assert_eq!(first("ally_appeared")["home"], json!({"type": "tower", "id": 0}));
    assert_eq!(first("struck")["source"], json!({"by": gun, "skill": null}));
    assert_eq!(first("inflicted")["who"], json!({"type": "enemy", "id": 0, "kind": "rat"}));
    assert_eq!([&first("inflicted")["effect"], &first("healed")["source"]["skill"]], ["dizzy", "mend"]);
    assert_eq!([&first("leaked")["kind"], &first("ended")["outcome"]], ["ghost", "won"]);
}

#[test]
fn the_live_game_tells_the_same_tick_by_tick() {
    let mut game = LiveGame::new(&Level::from_text(BRAWL, None).unwrap(), 1).unwrap();
    game.act(&Action::Build { tower: "hut".into(), at: (3, 1) }).unwrap();
    game.act(&Action::Build { tower: "gun".into(), at: (5, 1) }).unwrap();
    game.act(&Action::Upgrade { at: (5, 1), upgrade: "scope".into() }).unwrap();
    let mut told = Vec::new();
    while game.outcome().is_none() {
        let tick = game.tick();
        if tick == 1200 {
            game.act(&Action::Sell { at: (3, 1) }).unwrap();
        }
        for mut event in game.step().iter().map(|event| json!(event)) {
            event["tick"] = tick.into();
            told.push(event);
        }
    }
    assert_eq!(told, brawl().split_last().unwrap().1);
}

#[test]
fn the_log_is_of_the_game_that_is_reported() {
    let sandbox = Sandbox::new();
    sandbox.ok("new meadow.ron");
    for (flags, outcome) in [("--bot novice --win-wave 2", "won"), ("--bot average --set scale.hp=4", "lost")] {
        let report = &sandbox.json(&format!("simulate meadow.ron {flags} --runs 1 --events game.jsonl"))["results"][0];
        let lines = log(&sandbox);
        let (end, kills) = (&lines[lines.len() - 1], lines.iter().filter(|line| line["event"] == "died").count());
        assert_eq!(report["kills"]["mean"], kills as f64);
        assert_eq!((end["outcome"].as_str(), end["gold"].as_f64()), (Some(outcome), report["gold"]["mean"].as_f64()));
        assert!(lines.is_sorted_by_key(|line| line["tick"].as_u64()));
    }
    sandbox.says("simulate campaign.ron --events game.jsonl", 2, "this is a campaign");
    sandbox.says("simulate level.ron --events preset.ron", 1, "is an input");
}
