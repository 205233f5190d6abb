//! Playing with soldiers, heroes and towers that can fall.

use super::Driver;
use crate::level::{Action, Cell, Level, Point, Stat, Tile};
use crate::sim::{Game, PlanPlayer, Rules};
use egui::Key;

fn outpost() -> Level {
    let text = r#"(version: 2, economy: (gold: 500, lives: 20), preset: Inline((
        towers: [
            (id: "barracks", cost: 70, ally: "guard", stats: {"troops": 2, "rally_range": 2.5}),
            (id: "wall", cost: 40, stats: {"hp": 100}, ground: [Road], recharge: 5),
            (id: "fort", cost: 100, size: 2, stats: {"damage": 1, "range": 2, "fire_rate": 1}),
        ],
        allies: [
            (id: "guard", stats: {"hp": 500, "damage": 10, "fire_rate": 1, "speed": 2, "sight": 1.2, "respawn": 5}),
            (id: "captain", name: "Captain",
                stats: {"hp": 500, "damage": 20, "fire_rate": 1, "speed": 3, "sight": 1.2, "respawn": 9},
                upgrades: [(id: "veteran", kills: 2, add: {"damage": 5})]),
        ],
        enemies: [(id: "biter", name: "Biter", hp: 40, speed: 1, siege: 2, stats: {"damage": 10, "fire_rate": 1})],
        abilities: [(id: "reserves", cooldown: 30, ally: "guard", troops: 3)],
    )),
    tiles: ["..........", "..........", "==========", "..........", ".........#"],
    routes: [(id: "road", points: [(0, 2), (9, 2)])],
    heroes: [(ally: "captain", at: (1, 4))],
    waves: [(countdown: 1, groups: [(enemy: "biter", count: 3, interval: 4)])])"#;
    crate::format::files::read_level(text).unwrap()
}

impl Driver {
    fn hint(&mut self) -> String {
        self.app().views.playtest.hint().to_owned()
    }

    fn hero_post(&mut self) -> Cell {
        self.game().heroes().next().unwrap().post.nearest_cell()
    }

    fn rally_of(&mut self, x: i32, y: i32) -> Cell {
        self.game().tower_at(Cell::new(x, y)).unwrap().rally.unwrap().nearest_cell()
    }

    /// A tick at a time, since at speed a frame could pass over the moment.
    fn step_until(&mut self, done: impl Fn(&Game) -> bool) {
        self.press(Key::Space);
        while !done(self.game()) {
            assert_eq!(self.game().outcome(), None);
            self.harness.step();
        }
        self.press(Key::Space);
    }
}

#[test]
fn a_hero_is_sent_by_a_click_a_drag_or_its_key_and_earns_its_upgrade() {
    let mut user = Driver::playtest(outpost());
    user.drag(&[(1.0, 4.0), (2.0, 3.0), (3.0, 0.0)].map(|(x, y)| user.on_canvas("Game", x, y)));
    assert_eq!(user.hero_post(), Cell::new(3, 0));
    user.press(Key::Escape);
    user.click_tile(6, 0);
    assert_eq!(user.hero_post(), Cell::new(3, 0));
    user.click_tile(1, 4);
    user.click_tile(6, 0);
    assert_eq!(user.hero_post(), Cell::new(6, 0));
    user.press(Key::Escape);
    user.press(Key::H);
    user.click_tile(5, 2);
    assert!(user.hero_post() == Cell::new(5, 2) && user.sees("veteran, 0 / 2 kills"));
    user.play_to_the_end();
    assert!(user.sees("Victory") && user.sees("veteran, earned") && user.sees("3 kills  ·  120 damage"));
}

#[test]
fn a_flag_moves_within_its_range_and_the_troops_kills_count_for_their_tower() {
    let mut user = Driver::playtest(outpost());
    user.build("barracks", 4, 1);
    user.press(Key::Period);
    user.click_tile(4, 1);
    assert!(user.sees("2 of 2 in the field") && user.rally_of(4, 1) == Cell::new(4, 2));
    user.click("Rally");
    user.click_tile(9, 2);
    assert!(user.hint().contains("beyond the tower's rally range") && user.rally_of(4, 1) == Cell::new(4, 2));
    user.click_tile(6, 2);
    assert_eq!(user.rally_of(4, 1), Cell::new(6, 2));
    user.drag(&[(6.0, 2.0), (5.0, 2.0), (3.0, 2.0)].map(|(x, y)| user.on_canvas("Game", x, y)));
    assert_eq!(user.rally_of(4, 1), Cell::new(3, 2));
    user.play_to_the_end();
    assert!(user.sees("3 kills  ·  120 damage"));
}

#[test]
fn an_ability_that_brings_troops_waits_for_a_place() {
    let mut user = Driver::playtest(outpost());
    user.press(Key::Q);
    assert_eq!(user.game().allies().count(), 1);
    user.click_tile(7, 2);
    assert_eq!(user.game().allies().filter(|ally| ally.at.nearest_cell() == Cell::new(7, 2)).count(), 3);
}

#[test]
fn a_large_tower_is_centred_on_the_pointer_says_why_it_is_refused_and_is_dragged_into_a_row() {
    let mut user = Driver::playtest(outpost());
    user.click("Build fort");
    user.click_at(user.on_canvas("Game", 8.4, 3.6));
    user.press(Key::Escape);
    assert_eq!(user.game().tower_count(), 0);
    user.click("Build fort");
    user.drag(&[(1.4, 0.6), (3.0, 0.6), (5.6, 0.4)].map(|(x, y)| user.on_canvas("Game", x, y)));
    assert_eq!(user.game().towers().map(|tower| tower.cell.x).collect::<Vec<_>>(), [1, 3, 5]);
    user.point_at(8, 2);
    assert!(user.hint().starts_with("It needs 2 × 2 tiles of grass or field"), "{}", user.hint());
    user.click_tile(4, 1);
    user.press(Key::S);
    assert!(!user.game().is_taken(Cell::new(3, 0)));
}

#[test]
fn a_wall_recharges_is_bitten_repaired_and_lost_and_then_the_goal_is_besieged() {
    let mut user = Driver::playtest(outpost());
    user.build("wall", 1, 2);
    user.click("Build wall");
    user.point_at(3, 2);
    assert!(user.hint().starts_with("The next is ready in 5 s"));
    user.click_tile(1, 2);
    user.step_until(|game| game.towers().all(|wall| wall.condition.hp <= 80.0));
    user.click("Repair for 4");
    assert_eq!((user.game().gold(), user.game().towers().next().unwrap().condition.hp), (456, 100.0));
    user.play_to_the_end();
    assert!(user.sees("Defeat") && user.sees("Towers lost: 1") && user.sees("Lives, besieged 0"));
}

#[test]
fn orders_are_scrubbed_over_taken_over_and_replayed_on_an_edited_level() {
    let mut user = Driver::playtest(outpost());
    user.build("barracks", 4, 1);
    user.step_until(|game| game.tick() >= 30);
    user.click_tile(4, 1);
    user.press(Key::F);
    user.click_tile(6, 2);
    user.click("Select Captain");
    user.click_tile(8, 2);
    user.play_to_the_end();
    let ended = user.game().tick();
    user.scrub(0.0);
    assert_eq!(user.hero_post(), Cell::new(1, 4));
    user.scrub(0.5);
    assert_eq!((user.hero_post(), user.rally_of(4, 1)), (Cell::new(8, 2), Cell::new(6, 2)));
    user.click_tile(3, 2);
    user.play_to_the_end();
    let recording = user.game().recording();
    assert!(user.game().tick() < ended && matches!(recording.steps[3].action, Action::Move { .. }));
    let mut replay = Game::new(&Rules::new(&outpost()).unwrap(), recording.seed);
    replay.play_to(&mut PlanPlayer::new(recording.into()), u64::MAX);
    assert_eq!(replay.standing(), user.game().standing());

    user.app().workspace.edit("Shorten", |level| _ = level.preset.towers[0].stats.insert(Stat::RallyRange, 1.5));
    user.wait_until(|user| user.sees("1 action did not work") && !user.app().views.playtest.is_busy());
    assert!(user.sees("beyond the tower's rally range"));
    assert_eq!((user.hero_post(), user.rally_of(4, 1)), (Cell::new(3, 2), Cell::new(4, 2)));
}

#[test]
fn a_wave_chip_names_its_enemy_and_its_routes_and_a_watched_game_its_bot() {
    let mut level = outpost();
    level.routes.push(level.routes[0].clone());
    (level.routes[1].id, level.routes[1].points[0]) = ("lane".into(), Point::new(0.0, 0.0));
    level.waves[0].groups[0].route = "lane".into();
    let mut user = Driver::playtest(level);
    assert!(user.sees("3 × Biter by lane: 40 hp, 1 tiles/s, strikes for 10, besieges"));
    user.click("Watch a game");
    user.click("Watch a bot…");
    user.click("Watch");
    let tag = format!("Watching the {} bot, seed 1", crate::level::USUAL_BOT);
    user.wait_until(|user| user.sees(&tag));
    user.press(Key::H);
    user.click_tile(9, 4);
    assert!(!user.sees("Watching"));
}

#[test]
fn a_backdrop_and_pads_are_chosen_in_the_level_view_and_follow_the_level_to_another_folder() {
    let mut user = Driver::with_level(super::small_level());
    let picture = user.path("valley.png");
    image::RgbaImage::new(2100, 4).save(&picture).unwrap();
    let rock = user.app().workspace.art().tile(Tile::Rock).color;
    user.click("Level");
    for label in ["Draw as pads", "Choose a backdrop"] {
        user.find(label).scroll_to_me();
        user.harness.run_steps(40);
        user.click(label);
    }
    user.choose_file(&picture);
    let art = user.app().workspace.art();
    assert!(art.backdrop.is_some() && art.tile(Tile::Rock).color != rock && user.level().version() == 2);

    let (mut level, anchor) = ((*user.level()).clone(), user.app().workspace.document.anchor().to_owned());
    crate::store::links::relocate(&mut level, &anchor, &user.path("level.ron"));
    let saved = crate::format::files::read_level(&crate::format::files::write_level(&level)).unwrap();
    assert!(saved.pads && saved.backdrop == "valley.png");
}
