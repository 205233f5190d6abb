//! Batches whose figures can be worked out by hand.

use super::audit::{Audit, Kind, audit};
use super::batch::{Batch, Sample};
use super::breaking_point::{Gauge, with_hp};
use super::compare::compare;
use super::insight::{HeatKind, Insight};
use super::live::{Depth, Figures, follow};
use super::report::curves::{self, Along, Figure, Observed};
use super::summary::Summary;
use super::tune::{Tuning, WaveSetting, tune, win_rate_targets};
use super::verify::Panel;
use super::{GameRunner, Halt};
use crate::bots::{Contestant, Progress};
use crate::format::files::read_level;
use crate::level::{Action, Cell, Habit, Level, Pacing, Persona, Plan, Step, Targeting, Upgrade};
use std::cell::RefCell;
use std::sync::Arc;

/// One enemy a wave walks past a tower that gets four shots of 10 at it, 8 after armor. Its hp doubles each wave, from
/// 12, so the third wave is the first to leak and the fourth takes the last life.
fn doubling() -> Level {
    let text = r#"(version: 1, economy: (gold: 100, lives: 2), growth: (hp: 2),
        preset: Inline((
            towers: [(id: "bow", cost: 100, stats: {"damage": 10, "range": 9, "fire_rate": 1})],
            enemies: [(id: "orc", hp: 12, speed: 1, armor: 2, bounty: 5)],
        )),
        tiles: ["=====", "....."], routes: [(id: "road", points: [(0, 0), (3.5, 0)])],
        waves: [(repeat: 6, bonus: 1, groups: [(enemy: "orc")])])"#;
    read_level(text).unwrap()
}

fn one_bow() -> Contestant {
    let steps = vec![Step { tick: 0, action: Action::Build { tower: "bow".into(), at: Cell::new(2, 1) } }];
    Contestant::Plan(Arc::new(Plan { seed: 1, steps }))
}

fn summary(level: &Level, sample: Sample) -> Summary {
    Summary::play(level, &one_bow(), sample, &Progress::default()).unwrap()
}

#[test]
fn a_game_that_ended_stays_in_later_waves_with_its_last_values() {
    let summary = summary(&doubling(), Sample::new(1, 5));
    let rows: Vec<_> =
        summary.waves.iter().map(|w| (w.reached, w.cleared, w.after.lives.mean, w.after.gold.p50)).collect();
    let expected = [
        (5, 5, 2.0, 6.0),
        (5, 5, 2.0, 12.0),
        (5, 5, 1.0, 13.0),
        (5, 0, 0.0, 13.0),
        (0, 0, 0.0, 13.0),
        (0, 0, 0.0, 13.0),
    ];
    assert_eq!((rows, summary.losses), (expected.to_vec(), 5));
}

#[test]
fn clearing_the_named_wave_is_a_win_at_either_pacing() {
    for pacing in [Pacing::AfterClear, Pacing::AfterSpawn] {
        let mut level = Level { pacing, ..doubling() };
        level.targets.win_wave = 3;
        let won = summary(&level, Sample::new(1, 2));
        assert_eq!((won.wins, won.waves.len(), won.lives.max), (2, 3, 1.0));
        level.targets.win_wave = 4;
        assert_eq!(summary(&level, Sample::new(1, 2)).wins, 0);
    }
}

/// A slow, tough first wave, which takes the last life long after the second is dead.
fn overtaken() -> Level {
    let mut level = Level { pacing: Pacing::AfterSpawn, ..doubling() };
    let first = level.waves[0].clone();
    level.waves = vec![first.clone(), first];
    (level.waves[0].repeat, level.waves[0].scale.hp, level.waves[0].scale.speed) = (1, 1000.0, 0.05);
    (level.preset.towers[0].targeting, level.economy.lives, level.targets.win_wave) = (Targeting::Weakest, 1, 2);
    (level.waves[1].countdown, level.growth.hp) = (10.0, 1.0);
    level
}

#[test]
fn a_win_waits_for_earlier_waves_that_are_still_on_the_map() {
    let lost = summary(&overtaken(), Sample::new(1, 2));
    assert_eq!((lost.wins, lost.waves[1].cleared), (0, 2));
}

#[test]
fn a_game_lost_to_an_earlier_wave_has_not_outlived_a_later_one() {
    let waves = summary(&overtaken(), Sample::new(1, 2)).waves;
    let rows: Vec<_> = waves.iter().map(|wave| (wave.cleared, wave.alive, wave.lives_left.max)).collect();
    assert_eq!(rows, [(0, 0, 0.0), (2, 0, 0.0)]);
}

#[test]
fn a_gold_curve_ends_with_the_last_living_game() {
    let players = [Observed { summary: summary(&doubling(), Sample::new(1, 5)), insight: None }];
    let chart = curves::standing(&players, Figure::Gold, Along::Waves);
    assert_eq!(Vec::from_iter(chart.marks().map(|mark| mark.y.value)), [6.0, 12.0, 13.0]);
    assert_eq!(chart.write_mark(&chart.series[0], &chart.series[0].marks[2]), "13, in 5 games");
    assert_eq!(curves::standing_of_all(&players, Figure::Gold, Along::Waves).marks().count(), 6);
}

fn closer_look(level: &Level) -> Insight {
    let (progress, sample) = (Progress::default(), Sample::new(1, 3));
    let runner = GameRunner::new(level, &one_bow(), &progress).unwrap();
    Insight::of(&runner, sample, &summary(level, sample), &progress).unwrap()
}

#[test]
fn headroom_before_defeat_counts_the_lives_that_overlapping_waves_take() {
    // Two orcs, a wave each, are on the road together. Neither takes both lives, and the tower can kill only one.
    let mut level = Level { pacing: Pacing::AfterSpawn, ..doubling() };
    (level.growth.hp, level.scale.hp, level.waves[0].repeat, level.waves[0].countdown) = (1.0, 100.0, 2, 0.5);
    let second = closer_look(&level).headroom[1];
    assert_eq!((second.alive_before, second.defeated), (3, 3));
    assert!(second.without_defeat.max < 1.0, "{second:?}");
}

#[test]
fn headroom_is_the_same_at_every_pacing_while_waves_stay_apart() {
    let at = |pacing| {
        let mut level = Level { pacing, ..doubling() };
        level.waves[0].countdown = 30.0;
        level.waves[0].groups[0].delay = 1.0;
        Vec::from_iter(closer_look(&level).headroom.iter().map(|wave| (wave.without_leak, wave.without_defeat)))
    };
    assert_eq!([at(Pacing::AfterSpawn), at(Pacing::Timed)], [at(Pacing::AfterClear), at(Pacing::AfterClear)]);
}

#[test]
fn heatmaps_show_where_an_ally_holds_is_hurt_and_falls() {
    let text = r#"(version: 2, economy: (gold: 0), tiles: ["=====", "....."],
        preset: Inline((
            towers: [(id: "bow", cost: 100)],
            allies: [(id: "knight", stats: {"hp": 30, "sight": 1, "speed": 1})],
            enemies: [(id: "orc", hp: 12, speed: 1, stats: {"damage": 10, "fire_rate": 1})],
        )),
        routes: [(id: "road", points: [(0, 0), (4, 0)])], heroes: [(ally: "knight", at: (2, 0))],
        waves: [(groups: [(enemy: "orc")])])"#;
    let heat = closer_look(&read_level(text).unwrap()).heat.map(|tiles| tiles.iter().sum::<f32>());
    assert_eq!([HeatKind::DamageTaken, HeatKind::Losses].map(|kind| heat[kind as usize]), [30.0, 1.0]);
    assert!((2.0..4.5).contains(&heat[HeatKind::Blocking as usize]), "{heat:?}");
}

#[test]
fn a_change_takes_more_games_to_be_real_among_more_players() {
    let mut easier = doubling();
    easier.growth.hp = 1.0;
    // Six games that all turn have a chance of 1 in 32.
    let is_real = |players: usize| {
        let found =
            compare([&doubling(), &easier], 1, &vec![one_bow(); players], Sample::new(1, 6), &Progress::default());
        found.unwrap().results[0].win_rate.significant
    };
    assert_eq!([1, 3].map(is_real), [true, false]);
}

#[test]
fn a_batch_stops_once_it_is_precise_enough() {
    let summary = summary(&doubling(), Sample { seed: 1, runs: 100_000, precision: Some(0.005) });
    assert!(summary.win_rate == 0.0 && summary.win_rate_ci[1] <= 0.005 && summary.runs < 1000, "{summary:?}");
}

#[test]
fn a_cancelled_batch_gives_no_result() {
    let progress = Progress::default();
    let runner = GameRunner::new(&doubling(), &one_bow(), &progress).unwrap();
    progress.cancel();
    assert_eq!(Batch::play(&runner, Sample::new(1, u64::MAX), &progress), Err(Halt::Cancelled));
}

#[test]
fn the_breaking_point_is_that_of_the_wave_that_takes_the_last_life() {
    // One leak can be borne, so the fifth wave's 192 hp must come down to the tower's 32.
    let progress = Progress::default();
    let found = Gauge::new(&doubling(), &one_bow(), 1, 4, &progress).unwrap().measure(&doubling()).unwrap().factor();
    assert!((found.value * 6.0 - 1.0).abs() < 0.03, "{found:?}");
}

#[test]
fn a_closer_look_accounts_for_headroom_and_every_point_of_damage() {
    let insight = closer_look(&doubling());
    for (wave, hp) in insight.headroom.iter().zip([12.0, 24.0, 48.0, 96.0]) {
        assert!((0.91..=1.0).contains(&(wave.without_leak.p50 * hp / 32.0)), "{wave:?}");
    }
    assert_eq!(insight.headroom[2].without_defeat.p50, 16.0);
    assert_eq!(insight.headroom[3].without_defeat, insight.headroom[3].without_leak);

    // 2 + 3 + 4 + 4 shots roll 130: armor takes 26, the first kill wastes 4, and 100 land.
    let bow = &insight.towers[0];
    assert_eq!((bow.pick_rate.value, bow.deeds.damage.value, bow.paper), (1.0, 100.0, 10.0));
    let hp_of = |rate: f64| (rate / bow.measured.value * 100.0).round();
    assert_eq!((hp_of(bow.armor), hp_of(bow.overkill)), (26.0, 4.0));
    assert!((bow.paper - bow.idle - bow.overkill - bow.armor + bow.extra - bow.measured.value).abs() < 1e-4);
    let totals = HeatKind::ALL.map(|kind| insight.heat[kind as usize].iter().sum::<f32>());
    assert_eq!((totals, insight.lives_lost_by_enemy[0].1.value), ([1.0, 100.0, 2.0, 0.0, 0.0, 0.0], 2.0));
}

#[test]
fn an_upgrade_that_needs_a_banned_one_has_no_row() {
    let mut level = doubling();
    let upgrade = |(id, after): (&str, &str)| Upgrade { id: id.into(), after: after.into(), ..Upgrade::default() };
    level.preset.towers[0].upgrades = [("tips", ""), ("barbs", "tips"), ("string", "")].map(upgrade).into();
    level.banned.push("bow.tips".into());
    assert_eq!(Vec::from_iter(closer_look(&level).towers.into_iter().map(|row| row.id)), ["bow", "bow.string"]);
}

#[test]
fn a_hero_a_skill_and_a_troop_each_have_their_row() {
    // The hero holds the orc from the start. Its four blows of 10, a second apart, take three seconds.
    let text = r#"(version: 2, economy: (gold: 100, lives: 2),
        preset: Inline((
            towers: [(id: "bow", cost: 100, ally: "levy", skills: ["dart"], stats: {"troops": 2, "rally_range": 1})],
            allies: [
                (id: "levy", stats: {"hp": 5}),
                (id: "knight", stats: {"hp": 100, "damage": 10, "fire_rate": 1, "sight": 1}),
            ],
            skills: [(id: "dart", cooldown: 99, stats: {"damage": 7, "range": 9})],
            enemies: [(id: "orc", hp: 47, speed: 1, stats: {"damage": 3, "fire_rate": 0.1})],
        )),
        tiles: ["=====", "....."], routes: [(id: "road", points: [(0, 0), (4, 0)])],
        heroes: [(ally: "knight", at: (0.3, 0))], waves: [(groups: [(enemy: "orc")])])"#;
    let progress = Progress::default();
    let runner = GameRunner::new(&read_level(text).unwrap(), &one_bow(), &progress).unwrap();
    let (towers, supports) = super::insight::usage(&runner, Sample::new(1, 2), &progress).unwrap();
    let rows: Vec<_> = supports.iter().map(|row| (row.kind, &*row.id, row.uses, row.deeds.damage.value)).collect();
    assert_eq!(rows, [("hero", "knight", 1.0, 40.0), ("ally", "levy", 2.0, 0.0), ("skill", "dart", 1.0, 7.0)]);
    let hero = supports[0].deeds;
    assert!((hero.seconds_held - 3.0).abs() < 0.1 && (hero.kills, hero.damage_taken) == (1.0, 3.0), "{hero:?}");
    assert_eq!((towers[0].deeds.damage.value, towers[0].paper, towers[0].idle_share), (7.0, 0.0, None));
}

fn sound() -> Level {
    read_level(include_str!("../../tests/fixtures/balance/sound.ron")).unwrap()
}

#[test]
fn an_audit_names_a_bot_that_a_weaker_one_beats() {
    let (level, able) = (with_hp(&sound(), 0.6), Persona { name: "able".into(), ..Persona::default() });
    let ladder = [able.clone(), Persona { name: "proud".into(), never: vec![Habit::Build], ..Persona::default() }];
    let audit = audit(&level, &able, &ladder, Sample::new(1, 8), &Progress::default(), &|_| {}).unwrap();
    let upsets = audit.findings.iter().filter(|finding| finding.kind == Kind::Upset);
    assert_eq!(upsets.map(|finding| &*finding.subject).collect::<Vec<_>>(), ["proud"]);
}

#[test]
fn a_cancelled_audit_has_told_of_its_findings_and_of_what_it_left() {
    let (mut level, progress, told) = (sound(), Progress::default(), RefCell::new(None));
    level.economy.lives = 500;
    let tell = |so_far: &Audit| {
        if !so_far.findings.is_empty() && told.replace(Some(so_far.clone())).is_none() {
            progress.cancel();
        }
    };
    assert_eq!(audit(&level, &Persona::default(), &[], Sample::new(1, 8), &progress, &tell), Err(Halt::Cancelled));
    let told = told.into_inner().unwrap();
    assert!(told.findings[0].kind == Kind::IdleWins && told.unchecked.contains(&"the other bots"));
}

#[test]
fn a_cancelled_tuning_has_told_of_its_best_so_far() {
    let (mut level, progress, told) = (with_hp(&sound(), 2.0), Progress::default(), RefCell::new(None));
    level.targets = win_rate_targets(&level, ["average"], 0.6);
    let average = Persona { name: "average".into(), ..Persona::default() };
    let panel = Panel { bots: vec![average.clone()], judge: average };
    let tell = |so_far: Tuning| {
        if !so_far.changes.is_empty() {
            told.replace(Some(so_far));
            progress.cancel();
        }
    };
    assert_eq!(
        tune(&level, &WaveSetting::Hp.spans(&level), &panel, Sample::new(1, 400), &progress, &tell),
        Err(Halt::Cancelled)
    );
    let told = told.into_inner().unwrap();
    assert!(
        !told.met && !told.is_finished && told.changes.iter().all(|change| change.after < change.before),
        "{told:?}"
    );
}

#[test]
fn live_figures_wait_for_no_practice() {
    // A trait of its own, so that it has not practised in another test.
    let learner = Persona { name: "average".into(), patience: 0.4321, practice: 60, ..Persona::default() };
    let personas = [learner, Persona { name: "novice".into(), practice: 0, ..Persona::default() }];
    let reports = RefCell::new(Vec::new());
    let report = |it: Figures| reports.borrow_mut().push(format!("{} {}", it.summary().player, it.batch.runs()));
    follow(&doubling(), (&personas, Sample::new(1, 100), Depth::Glance), &[], &Progress::default(), &report).unwrap();
    assert_eq!(reports.into_inner()[..4], ["novice 8", "novice 40", "average 8", "average 40"]);
}
