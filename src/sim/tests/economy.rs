//! Gold, purchases, waves and plans.

use super::{ROAD, Sketch};
use crate::sim::{Fate, Refusal};

const KILLER: &str = r#"(id: "t", cost: 0, stats: {"damage": 1000, "range": 50, "fire_rate": 60, "wave_income": 2.9})"#;
const BUILD: &str = r#"Build(tower: "t", at: (0, 1))"#;

fn refusals(sketch: Sketch, steps: &[&str]) -> Vec<(usize, Refusal)> {
    let reason = |fate| if let Fate::Skipped(reason) = fate { reason } else { panic!("a plan waits for good") };
    sketch.follow(steps, u64::MAX).1.follower.lapses().map(|lapse| (lapse.step, reason(lapse.fate))).collect()
}

#[test]
fn a_cleared_wave_pays_interest_then_bonus_then_farms() {
    let waves = r#"(countdown: 0, bonus: 50, repeat: 2)"#;
    let game = Sketch { towers: KILLER, waves, level: "economy: (gold: 105, interest: 0.1, interest_cap: 14)", ..ROAD }
        .play(&[BUILD]);
    let gold: Vec<_> = game.waves().iter().map(|wave| wave.cleared.unwrap().gold).collect();
    assert_eq!(gold, [105 + 10 + 50 + 2, 167 + 14 + 50 + 2]);
}

#[test]
fn growth_compounds_counts_round_and_bounty_fractions_carry() {
    let game = Sketch {
        towers: KILLER,
        enemies: r#"(id: "e", hp: 1, speed: 1, bounty: 1)"#,
        waves: r#"(repeat: 3, groups: [(enemy: "e", count: 2), (enemy: "e", fixed_count: true)])"#,
        level: "economy: (gold: 0), growth: (count: 1.5), scale: (bounty: 0.4)",
        ..ROAD
    }
    .play(&[BUILD]);
    assert_eq!((game.tally().kills, game.gold()), (2 + 3 + 5 + 3, 5 + 3 * 2));
}

#[test]
fn pacing_decides_when_the_next_countdown_begins() {
    let waves = r#"(countdown: 1, repeat: 2, groups: [(enemy: "e", count: 2, delay: 0.5)])"#;
    let second_start = |level| Sketch { waves, level, ..ROAD }.play(&[]).waves()[1].started_at;
    assert_eq!(second_start("pacing: AfterSpawn"), 150 + 1 + 60);
    assert_eq!(second_start("pacing: AfterClear"), 150 + 720 + 60);
}

#[test]
fn an_early_call_pays_for_the_seconds_left() {
    let sketch = Sketch { waves: "(countdown: 10)", level: "economy: (gold: 0, early_bonus: 3)", ..ROAD };
    let game = sketch.play(&["90@CallWave"]);
    assert_eq!((game.gold(), game.tick()), (25, 91));
    assert_eq!(refusals(sketch, &["CallWave", "CallWave"]), [(1, Refusal::NoWaveLeft)]);
}

#[test]
fn a_step_waits_for_income_and_for_a_cooldown() {
    let sketch = Sketch {
        towers: r#"(id: "t", cost: 10)"#,
        preset: r#"abilities: [(id: "tax", cooldown: 2.5, gold: 1)]"#,
        level: "economy: (gold: 0, income: 2.5)",
        ..ROAD
    };
    let game = sketch.play(&[BUILD, r#"Use(ability: "tax")"#, r#"Use(ability: "tax")"#]);
    let ticks: Vec<_> = game.recording().steps.iter().map(|step| step.tick).collect();
    assert_eq!((ticks, game.gold()), (vec![240, 240, 390], 30 - 10 + 2));
}

#[test]
fn upgrades_follow_their_tree_and_a_sale_refunds_them() {
    let sketch = Sketch {
        towers: r#"(id: "t", cost: 20, max_branches: 2, fixed_targeting: true, stats: {"damage": 4}, upgrades: [
            (id: "a", cost: 5, multiply: {"damage": 3}), (id: "b", cost: 6, add: {"damage": 1}), (id: "c", cost: 1),
            (id: "a1", cost: 2, after: "a", excludes: ["a2"]), (id: "a2", cost: 1, after: "a"), (id: "no", cost: 1, after: "a")])"#,
        level: r#"banned: ["t.no"], economy: (gold: 100, refund: 0.5)"#,
        ..ROAD
    };
    let upgrades =
        ["a1", "a", "a", "b", "c", "a1", "a2", "no"].map(|id| format!(r#"Upgrade(at: (0, 1), upgrade: "{id}")"#));
    let mut steps = vec![BUILD];
    steps.extend(upgrades.iter().map(String::as_str));
    steps.extend(["Target(at: (0, 1), mode: Last)", "5@Sell(at: (0, 1))", "Sell(at: (0, 1))"]);
    use Refusal::*;
    let expected = [
        (1, NeedsParent),
        (3, AlreadyBought),
        (5, TooManyBranches),
        (7, Excluded),
        (8, Banned),
        (9, FixedTargeting),
        (11, NoTower),
    ];
    assert_eq!(refusals(sketch, &steps), expected);
    assert_eq!(sketch.follow(&steps, 1).0.towers().next().unwrap().stats[crate::level::Stat::Damage], 15.0);
    assert_eq!(sketch.play(&steps).gold(), 100 - 33 + 16);
}

#[test]
fn building_and_selling_are_refused_with_their_reason() {
    let sketch = Sketch { towers: KILLER, level: "economy: (selling: false)", ..ROAD };
    let steps =
        [r#"Build(tower: "t", at: (0, 0))"#, r#"Build(tower: "t", at: (-1, 9))"#, BUILD, BUILD, "Sell(at: (0, 1))"];
    use Refusal::*;
    assert_eq!(refusals(sketch, &steps), [(0, NotBuildable), (1, NotBuildable), (3, Taken), (4, NoSelling)]);
}

#[test]
fn routes_are_drawn_by_weight() {
    let map = r#"tiles: ["."], routes: [(id: "a", points: [(0, 0), (99, 0)], weight: 3),
        (id: "never", points: [(0, 0), (99, 0)], weight: 0), (id: "b", points: [(0, 0), (99, 0)])]"#;
    let waves = r#"(countdown: 0, groups: [(enemy: "e", count: 2000, interval: 0)])"#;
    let game = Sketch { map, waves, ..ROAD }.follow(&[], 1).0;
    let on = |route| game.enemies().filter(|enemy| enemy.route == route).count();
    assert!(on(0).abs_diff(1500) < 70 && on(1) == 0, "{} and {}", on(0), on(1));
}
