//! The library's live game.

use crate::sandbox::{Sandbox, in_project};
use towerlab::live::{Action, Event, Home, LiveGame, Refusal, Targeting};
use towerlab::{Level, Outcome, Player};

/// The tower reaches the whole road, and its shot takes half a second to cross a tile.
const DUEL: &str = r#"(version: 2, economy: (gold: 100, lives: 5), tiles: ["======", "......"],
    preset: Inline((
        towers: [(id: "idol", cost: 500, size: 2, upgrades: [(id: "gilt")]),
            (id: "gun", cost: 60, stats: {"damage": 10, "range": 9, "fire_rate": 1, "shot_speed": 2, "slow": 0.5, "slow_time": 9},
            upgrades: [(id: "scope", cost: 15, add: {"range": 1})])],
        enemies: [(id: "rat", hp: 20, speed: 0.1, bounty: 7)],
        allies: [(id: "king", stats: {"hp": 8})],
        abilities: [(id: "zap", cooldown: 2)])),
    heroes: [(ally: "king", at: (5, 1))],
    routes: [(id: "road", points: [(0, 0), (5, 0)])],
    waves: [(countdown: 3, groups: [(enemy: "rat")])])"#;

fn duel() -> LiveGame {
    LiveGame::new(&Level::from_text(DUEL, None).unwrap(), 1).unwrap()
}

fn build(tower: &str, x: i32, y: i32) -> Action {
    Action::Build { tower: tower.into(), at: (x, y) }
}

#[test]
fn a_game_is_played_and_seen_by_name() {
    let mut game = duel();
    assert_eq!((game.wave(), game.wave_count(), game.countdown()), (0, 1, Some(180)));
    let actions = [
        build("gun", 0, 1),
        Action::Upgrade { at: (0, 1), upgrade: "scope".into() },
        Action::Target { at: (0, 1), mode: Targeting::Weakest },
        Action::CallWave,
    ];
    actions.iter().for_each(|action| game.act(action).unwrap());
    let told = game.step().into_iter().filter_map(|event| match event {
        Event::Acted { action, .. } => Some(action),
        _ => None,
    });
    assert_eq!(told.collect::<Vec<_>>(), actions);

    let (tower, king) = (game.towers().next().unwrap(), game.allies().next().unwrap());
    assert_eq!((tower.kind, tower.at, &tower.upgrades[..]), ("gun", (0, 1), &["scope"][..]));
    assert_eq!((tower.targeting, tower.stat("range"), tower.stat("rage")), (Targeting::Weakest, Some(10.0), None));
    assert_eq!((king.kind, king.at, king.hp, king.home), ("king", (5.0, 1.0), 8.0, Home::Hero));
    assert_eq!((game.tick(), game.gold(), game.wave(), game.shots().count()), (1, 25, 1, 1));

    (0..45).for_each(|_| drop(game.step()));
    let rat = game.enemies().next().unwrap();
    assert_eq!((rat.kind, rat.wave, rat.hp, rat.full_hp, rat.effects), ("rat", 1, 10.0, 20.0, vec!["slow"]));

    let events: Vec<_> = (0..60).flat_map(|_| game.step()).collect();
    assert!(matches!(&events[..], [.., Event::Died { bounty: 7, .. }, Event::WaveCleared { wave: 1, .. }]));
    assert_eq!((game.outcome(), game.gold(), game.lives()), (Some(Outcome::Won), 32, 5));
    let end = game.tick();
    assert_eq!((game.step(), game.tick(), game.act(&Action::CallWave)), (vec![], end, Err(Refusal::GameOver)));
}

#[test]
fn a_refusal_has_a_type_and_changes_nothing() {
    let mut game = duel();
    let zap = |x| Action::Use { ability: "zap".into(), at: (x, 0.0) };
    assert_eq!((game.check(&build("gun", 1, 1)), game.gold()), (Ok(()), 100));
    [build("gun", 0, 1), zap(0.0)].iter().for_each(|action| game.act(action).unwrap());
    let before = game.recording();
    assert!(matches!(game.act(&build("gun", 1, 1)), Err(Refusal::GoldShort { cost: 60, .. })));
    assert!(matches!(game.act(&zap(0.0)), Err(Refusal::CoolingDown { ready_at: 120, .. })));
    for (action, refusal) in [
        (build("gnu", 1, 1), Refusal::UnknownTower),
        (build("gun", 0, 1), Refusal::Taken),
        (build("gun", -1, 1), Refusal::NotBuildable),
        (build("idol", i32::MAX, i32::MAX), Refusal::NotBuildable),
        (zap(f64::NAN), Refusal::OffTheMap),
        (Action::Move { hero: "king".into(), to: (f64::INFINITY, 0.0) }, Refusal::OffTheMap),
    ] {
        assert_eq!((game.check(&action), game.act(&action)), (Err(refusal), Err(refusal)));
    }
    assert_eq!((game.recording(), Refusal::Taken.to_string().as_str()), (before, "a tower already stands here"));
}

#[test]
fn a_recording_replays_to_the_same_end() {
    let (sandbox, level) = (Sandbox::new(), Level::example("meadow").unwrap());
    let mut game = LiveGame::new(&level, 9).unwrap();
    while game.outcome().is_none() {
        // One more archer whenever there is gold for it.
        _ = game.act(&build("archer", game.towers().count() as i32, 3));
        game.step();
    }
    sandbox.write("game.ron", &game.recording());
    let player = Player::plan(sandbox.path("game.ron")).unwrap();
    let replay = level.play(&player, player.recorded_seed().unwrap()).unwrap();
    assert!(replay.kills > 5);
    assert_eq!((Some(replay.outcome), replay.gold, replay.lives), (game.outcome(), game.gold(), game.lives()));
    assert_eq!((replay.seconds * 60.0).round() as u64, game.tick());
}

#[test]
fn a_level_comes_from_text_or_says_why_not() {
    let [level, preset] = ["levels/meadow.ron", "presets/classic.ron"].map(in_project);
    let as_notepad_saves = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let read = Level::from_text(&as_notepad_saves(&level), Some(&as_notepad_saves(&preset))).unwrap();
    assert_eq!((read.get("towers.archer.cost").unwrap(), &read.tiles()[2][..8]), (100.0, "=======."));
    for (level, preset, cause) in [
        (&*level, None, "links to the preset `../presets/classic.ron`"),
        (&*level, Some(&*level), "this is a level, not a preset"),
        (DUEL, Some(&*preset), "holds its own preset"),
        (&*DUEL.replace("hp: 20", "hp: -1"), None, "level:6: "),
    ] {
        let message = Level::from_text(level, preset).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    let unfinished = Level::from_text(&DUEL.replace(r#"enemy: "rat""#, r#"enemy: "rta""#), None).unwrap();
    assert!(LiveGame::new(&unfinished, 1).unwrap_err().to_string().contains("`rta`"));
}
