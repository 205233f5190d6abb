//! Batches whose figures can be worked out by hand.

use super::batch::{Batch, Sample};
use super::beatable::Gauge;
use super::insight::{HeatKind, Insight};
use super::summary::Summary;
use super::{GameRunner, Halt};
use crate::bots::{Contestant, Progress};
use crate::format::files::read_level;
use crate::level::{Action, Cell, Level, Pacing, Plan, Step, Targeting};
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

#[test]
fn a_win_waits_for_earlier_waves_that_are_still_on_the_map() {
    let mut level = Level { pacing: Pacing::AfterSpawn, ..doubling() };
    let first = level.waves[0].clone();
    level.waves = vec![first.clone(), first];
    // A slow, tough first wave, which takes the last life long after the second is dead.
    (level.waves[0].repeat, level.waves[0].scale.hp, level.waves[0].scale.speed) = (1, 1000.0, 0.05);
    (level.preset.towers[0].targeting, level.economy.lives, level.targets.win_wave) = (Targeting::Weakest, 1, 2);
    (level.waves[1].countdown, level.growth.hp) = (10.0, 1.0);
    let lost = summary(&level, Sample::new(1, 2));
    assert_eq!((lost.wins, lost.waves[1].cleared), (0, 2));
}

#[test]
fn a_batch_stops_once_it_is_precise_enough() {
    let summary = summary(&doubling(), Sample { seed: 1, runs: 100_000, precision: Some(0.005) });
    assert!(summary.win_estimate().half_width() <= 0.005 && summary.runs < 500, "{}", summary.runs);
}

#[test]
fn a_cancelled_batch_gives_no_result() {
    let progress = Progress::default();
    let runner = GameRunner::new(&doubling(), &one_bow(), &progress).unwrap();
    progress.cancel();
    assert_eq!(Batch::play(&runner, Sample::new(1, u64::MAX), &progress), Err(Halt::Cancelled));
}

#[test]
fn the_beatable_hp_is_that_of_the_wave_that_takes_the_last_life() {
    // One leak can be borne, so the fifth wave's 192 hp must come down to the tower's 32.
    let progress = Progress::default();
    let found = Gauge::new(&doubling(), &one_bow(), 1, 4, &progress).unwrap().measure(&doubling()).unwrap().factor();
    assert!((found.value * 6.0 - 1.0).abs() < 0.03, "{found:?}");
}

#[test]
fn a_closer_look_accounts_for_headroom_and_every_point_of_damage() {
    let (progress, sample) = (Progress::default(), Sample::new(1, 3));
    let runner = GameRunner::new(&doubling(), &one_bow(), &progress).unwrap();
    let insight = Insight::of(&runner, sample, &summary(&doubling(), sample), &progress).unwrap();
    for (wave, hp) in insight.headroom.iter().zip([12.0, 24.0, 48.0, 96.0]) {
        assert!((0.91..=1.0).contains(&(wave.without_leak.p50 * hp / 32.0)), "{wave:?}");
    }
    assert_eq!(insight.headroom[2].without_defeat.p50, 16.0);
    assert_eq!(insight.headroom[3].without_defeat, insight.headroom[3].without_leak);

    // 2 + 3 + 4 + 4 shots roll 130: armor takes 26, the first kill wastes 4, and 100 land.
    let bow = &insight.towers[0];
    assert_eq!((bow.pick_rate.value, bow.damage.value, bow.paper), (1.0, 100.0, 10.0));
    let hp_of = |rate: f64| (rate / bow.measured.value * 100.0).round();
    assert_eq!((hp_of(bow.armor), hp_of(bow.overkill)), (26.0, 4.0));
    assert!((bow.paper - bow.idle - bow.overkill - bow.armor + bow.extra - bow.measured.value).abs() < 1e-4);
    let totals = HeatKind::ALL.map(|kind| insight.heat[kind as usize].iter().sum::<f32>());
    assert_eq!((totals, insight.lives_lost_by_enemy[0].1.value), ([1.0, 100.0, 2.0], 2.0));
}
