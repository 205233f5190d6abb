use super::small_level;
use crate::editor::derived;
use crate::editor::generator::{Curve, Recipe};
use crate::level::{Child, Enemy, check};

#[test]
fn wave_totals_apply_growth_repeats_children_and_interest() {
    let mut level = small_level();
    level.preset.enemies[1].children.push(Child { enemy: "grunt".into(), count: 2 });
    (level.growth.hp, level.waves[0].repeat, level.waves[1].bonus, level.economy.interest) = (2.0, 2, 7, 0.1);
    let totals =
        derived::wave_totals(&level).into_iter().map(|it| (it.row, it.hp, it.hp_per_second, it.bounty, it.gold_so_far));
    let expected = [(0, 60.0, 20.0, 30.0, 253.0), (0, 120.0, 40.0, 30.0, 311.0), (1, 800.0, 400.0, 60.0, 415.0)];
    assert_eq!(totals.collect::<Vec<_>>(), expected);
}

#[test]
fn drafted_waves_follow_their_budget_whatever_the_growth() {
    for (curve, appends) in [(Curve::Linear, false), (Curve::Geometric, true)] {
        let mut level = small_level();
        level.preset.enemies.push(Enemy { id: "king".into(), hp: 900.0, ..Enemy::default() });
        (level.growth.hp, level.growth.count) = (1.1, 1.05);
        let recipe = Recipe { curve, appends, first_hp: 100.0, last_hp: 9000.0, ..Recipe::for_level(&level) };
        recipe.draft(&mut level).unwrap();
        let totals = derived::wave_totals(&level);
        assert_eq!((totals.len(), check::all(&level)), (if appends { 17 } else { 15 }, vec![]));
        for (index, wave) in totals[totals.len() - 15..].iter().enumerate() {
            assert!((wave.hp / recipe.budget(index) - 1.0).abs() < 0.011, "wave {index}: {}", wave.hp);
        }
        let comes = |id: &str, wave: &crate::level::Wave| wave.groups.iter().any(|group| group.enemy == id);
        let drafted = &level.waves[level.waves.len() - 15..];
        assert!(
            comes("king", &drafted[14])
                && drafted.iter().any(|wave| comes("brute", wave))
                && !comes("brute", &drafted[0])
        );
    }
}

#[test]
fn drafted_waves_open_with_plain_walkers_and_pay_a_rising_bonus() {
    let mut level = crate::editor::starter::level();
    let walker = level.preset.enemies[0].clone();
    let runner =
        crate::level::Enemy { id: "dart".into(), hp: walker.hp / 2.0, speed: walker.speed * 2.0, ..walker.clone() };
    (level.preset.enemies, level.waves) = (vec![runner, walker.clone()], Vec::new());
    Recipe::for_level(&level).draft(&mut level).unwrap();
    assert_eq!(Vec::from_iter(level.waves[0].groups.iter().map(|group| &group.enemy)), [&walker.id]);
    let cheapest = level.preset.towers.iter().map(|tower| tower.cost).min().unwrap();
    assert!(level.waves[0].bonus > 0 && level.waves.is_sorted_by_key(|wave| wave.bonus));
    assert_eq!(level.waves[14].bonus, cheapest);
}
