use crate::app::playtest::trial::{Approach, CROWD, Trial};
use crate::editor::table::Subject;
use crate::editor::{recipes, tests::small_level};
use crate::level::{Facing, Level, Place, Stat};

fn against(defender: Place, enemy: usize, approach: Approach) -> Trial {
    Trial { enemy: Some(enemy), approach, ..Trial::on_dummy(defender) }
}

fn dps(level: &Level, place: Place) -> f64 {
    (Trial::on_dummy(place).measure(level).unwrap().dps().unwrap_or_default() * 100.0).round() / 100.0
}

fn recipe(id: &str) -> Place {
    Place::Tower(recipes::book().preset.tower_index(id).unwrap())
}

#[test]
fn strikes_and_seconds_to_kill_count_armor_shred_burning_and_regeneration() {
    let kill = |extra: &[(Stat, f64)], armor, regen| {
        let mut level = small_level();
        level.preset.towers[0].stats.extend([(Stat::FireRate, 2.0)].iter().chain(extra).copied());
        let enemy = &mut level.preset.enemies[1];
        (enemy.hp, enemy.armor, enemy.regen) = (40.0, armor, regen);
        let reading = against(Place::Tower(0), 1, Approach::Still).measure(&level).unwrap();
        (reading.cleared == 1.0).then_some((reading.strikes, (reading.seconds * 10.0).round() / 10.0))
    };
    assert_eq!(kill(&[], 0.0, 0.0), Some((4.0, 1.5)));
    assert_eq!(kill(&[], 5.0, 0.0), Some((8.0, 3.5)));
    assert_eq!(kill(&[(Stat::Shred, 5.0), (Stat::ShredTime, 1.0)], 5.0, 0.0), Some((5.0, 2.0)));
    assert_eq!(kill(&[(Stat::Burn, 32.0), (Stat::BurnTime, 1.0)], 0.0, 0.0), Some((2.0, 0.6)));
    assert_eq!((kill(&[], 10.0, 0.0), kill(&[], 0.0, 20.0)), (None, None));
}

#[test]
fn dps_counts_upgrades_troops_and_only_the_shots_that_hit() {
    let (level, book) = (small_level(), recipes::book());
    assert_eq!([Place::Tower(0), Place::Upgrade { tower: 0, upgrade: 0 }].map(|it| dps(&level, it)), [10.0, 15.0]);
    let veteran = Place::AllyUpgrade { ally: book.preset.ally_index("hero").unwrap(), upgrade: 0 };
    assert_eq!(dps(book, veteran) - dps(book, veteran.owner().unwrap()), 8.0);
    assert_eq!(against(Place::Tower(0), 1, Approach::Still).measure(&level).unwrap().dps(), Some(10.0));
    // One of a ring's eight shots meets a lone target, and three soldiers deal 4 each.
    assert_eq!(["ring", "barracks", "wall"].map(|id| dps(book, recipe(id))), [8.0, 12.0, 0.0]);
}

#[test]
fn a_tower_of_any_size_and_facing_reaches_its_target() {
    for (faces, size) in Facing::ALL.into_iter().flat_map(|faces| (1..=8).map(move |size| (faces, size))) {
        let mut level = recipes::book().clone();
        let tower = &mut level.preset.towers[recipe("lane_gun").index().unwrap()];
        (tower.faces, tower.size) = (faces, size);
        assert_eq!(dps(&level, recipe("lane_gun")), 11.2, "{faces:?} {size}");
    }
}

#[test]
fn every_recipe_meets_every_other_and_a_crowd_feeds_a_piercing_shot() {
    let book = recipes::book();
    for defender in [Subject::Towers.rows(book), Subject::Allies.rows(book)].concat() {
        for enemy in 0..book.preset.enemies.len() {
            let reading = against(defender, enemy, Approach::Alone).measure(book).unwrap();
            // One that fights back may stand its ground for ever.
            let fights = !book.preset.enemies[enemy].stats.is_empty();
            assert!(fights || reading.kills + reading.leaks >= 1.0, "{defender:?} {enemy}: {reading:?}");
        }
    }
    let mut blunt = book.clone();
    blunt.preset.towers[recipe("dart").index().unwrap()].stats.remove(&Stat::Pierce);
    let [sharp, blunt] =
        [book, &blunt].map(|level| against(recipe("dart"), 0, Approach::Crowd).measure(level).unwrap());
    assert!(sharp.kills + sharp.leaks == CROWD as f64 && sharp.damage > blunt.damage, "{sharp:?} {blunt:?}");
}

#[test]
fn the_samples_of_the_how_to_page_have_no_problem_and_their_guns_hit() {
    let page = include_str!("../../../docs/how-to.md");
    let samples: Vec<_> = page.split("```ron").skip(1).filter_map(|rest| rest.split("```").next()).collect();
    assert_eq!(samples.len(), 4);
    for sample in samples {
        let mut level = small_level();
        level.preset = crate::format::files::read_preset(&format!("(version: 2, {sample})")).unwrap();
        level.waves.iter_mut().for_each(|wave| wave.groups[0].enemy = level.preset.enemies[0].id.clone());
        assert_eq!(crate::level::check::all(&level), []);
        for (index, tower) in level.preset.towers.iter().enumerate() {
            let is_armed = tower.stats.contains_key(&Stat::Damage) || !tower.ally.is_empty();
            assert_eq!(dps(&level, Place::Tower(index)) > 0.0, is_armed, "{}", tower.id);
        }
    }
}

#[test]
fn dps_can_be_asked_for_any_upgrades_that_a_tower_has_in_play() {
    let (level, none) = (small_level(), crate::level::UpgradeSet::NONE);
    assert_eq!([none, none.with(0)].map(|owned| Trial::dps(&level, Place::Tower(0), owned)), [Some(10.0), Some(15.0)]);
}
