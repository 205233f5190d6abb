use super::{Driver, small_level};
use crate::level::{Ability, Action, Cell, Level, Plan, RouteMode, Step, Targeting, Tile, TileMap};
use crate::sim::{Game, Outcome, PlanPlayer, Rules};
use crate::store;
use egui::{Event, Key};

impl Driver {
    pub fn playtest(level: Level) -> Self {
        let mut driver = Self::with_level(level);
        driver.press(Key::F5);
        driver
    }

    pub fn game(&mut self) -> &Game {
        self.app().views.playtest.game()
    }

    pub fn click_tile(&mut self, x: i32, y: i32) {
        self.click_at(self.on_canvas("Game", x.into(), y.into()));
    }

    pub fn point_at(&mut self, x: i32, y: i32) {
        self.send(Event::PointerMoved(self.on_canvas("Game", x.into(), y.into())));
    }

    pub fn build(&mut self, tower: &str, x: i32, y: i32) {
        self.click(&format!("Build {tower}"));
        self.click_tile(x, y);
        self.press(Key::Escape);
    }

    pub fn play_until(&mut self, done: impl Fn(&Game) -> bool) {
        self.click("32×");
        self.press(Key::Space);
        while !done(self.game()) {
            assert_eq!(self.game().outcome(), None);
            self.harness.step();
        }
        self.press(Key::Space);
    }

    pub fn play_to_the_end(&mut self) {
        self.play_until(|game| game.outcome().is_some());
    }

    pub fn scrub(&mut self, share: f32) {
        let rect = self.find("Timeline").rect();
        self.drag(&[rect.center(), rect.lerp_inside([share, 0.5])]);
        self.wait_until(|driver| !driver.app().views.playtest.is_busy());
    }
}

fn rich_level() -> Level {
    let mut level = small_level();
    level.economy.gold = 400;
    level
}

fn won_game() -> Driver {
    let mut driver = Driver::playtest(rich_level());
    driver.build("cannon", 3, 1);
    driver.build("cannon", 6, 3);
    driver.play_to_the_end();
    driver
}

#[test]
fn a_key_that_is_refused_says_why() {
    let mut driver = Driver::playtest(rich_level());
    driver.press(Key::N);
    assert!(!driver.sees("No countdown is running"));
    driver.wait_until(|driver| driver.game().enemy_count() > 0);
    driver.press(Key::N);
    assert!(driver.sees("No countdown is running"));
}

#[test]
fn a_game_starts_paused_is_built_on_and_is_won() {
    let mut driver = Driver::playtest(rich_level());
    driver.build("cannon", 3, 1);
    driver.press(Key::Num2);
    driver.click_tile(6, 3);
    assert!(driver.sees("Gold 100") && driver.sees("3 × grunt"));
    assert_eq!(driver.game().tick(), 0);
    driver.press(Key::Period);
    assert_eq!(driver.game().tick(), 1);
    driver.play_to_the_end();
    assert!(driver.sees("Victory") && driver.sees("Score 5") && driver.sees("Lives 20"));
    let trace = driver.app().workspace.playtest.clone().unwrap();
    assert_eq!(trace.by_wave.iter().map(|(wave, then)| (*wave, then.gold)).collect::<Vec<_>>(), [(1, 130), (2, 150)]);
}

#[test]
fn an_undefended_game_is_lost_and_can_be_played_again() {
    let mut level = small_level();
    level.economy.lives = 2;
    let mut driver = Driver::playtest(level);
    driver.play_to_the_end();
    assert!(driver.sees("Defeat") && driver.sees("wave 1 of 2"));
    driver.click("Play again");
    assert_eq!((driver.game().tick(), driver.game().lives()), (0, 2));
}

#[test]
fn a_restart_asks_first_and_the_replaced_game_can_be_had_back() {
    let mut driver = Driver::playtest(rich_level());
    driver.build("cannon", 3, 1);
    for (reply, towers) in [("Cancel", 1), ("Start over", 0)] {
        driver.click("Restart");
        driver.click(reply);
        assert_eq!(driver.game().tower_count(), towers);
    }
    driver.app().workspace.watch(Plan::default(), "a plan");
    driver.settle();
    driver.click("Watch a game");
    driver.click("Back to my earlier game");
    assert_eq!(driver.game().tower_count(), 1);
}

#[test]
fn playing_a_road_with_no_route_offers_to_lay_one() {
    let mut driver = Driver::playtest(Level { routes: Vec::new(), ..small_level() });
    driver.click("Lay the route and play");
    assert!(driver.sees("Wave 0 / 2"));
    driver.click("Back to editing");
    assert!(driver.sees("Selected route"));
}

#[test]
fn a_finished_game_leads_to_the_curves() {
    let mut driver = won_game();
    driver.click("Plot it");
    driver.wait_until(|driver| driver.sees("Lives plot"));
}

#[test]
fn another_level_opened_in_mid_game_starts_a_game_of_its_own() {
    let mut driver = Driver::playtest(rich_level());
    driver.build("cannon", 3, 1);
    driver.press(Key::N);
    driver.press(Key::Num1);
    driver.app().workspace.open_document(crate::editor::Document::untitled(small_level()));
    driver.settle();
    driver.press(Key::F5);
    let game = driver.game();
    assert_eq!((game.tick(), game.tower_count(), game.gold()), (0, 0, 200));
    assert_eq!(driver.app().workspace.playtest, None);
}

#[test]
fn a_tower_deleted_while_it_is_built_and_selected_leaves_the_game() {
    let mut driver = Driver::playtest(rich_level());
    driver.build("cannon", 3, 1);
    driver.click_tile(3, 1);
    driver.click("Towers");
    driver.click("id of cannon");
    driver.click("Delete rows");
    driver.press(Key::F5);
    assert!(driver.sees("1 action did not work"));
    assert_eq!(driver.game().tower_count(), 0);
}

#[test]
fn an_endless_level_is_scored_in_waves_survived() {
    let mut level = small_level();
    (level.economy.lives, level.waves[1].repeat) = (6, 500);
    let mut driver = Driver::playtest(level);
    driver.play_to_the_end();
    assert!(driver.sees("Survived 2 waves"));
}

#[test]
fn a_selected_tower_is_upgraded_retargeted_and_sold() {
    let mut driver = Driver::playtest(small_level());
    driver.build("archer", 3, 1);
    driver.click_tile(3, 1);
    driver.click("Buy barbs");
    driver.click("Targeting");
    driver.click("Targets weakest");
    let tower = driver.game().tower_at(Cell::new(3, 1)).unwrap();
    assert_eq!((tower.upgrades.len(), tower.targeting), (1, Targeting::Weakest));
    driver.play_until(|game| game.waves_cleared() == 1);
    // Five shots of 15 fit into the time that three grunts of 20 hp spend in range.
    assert!(driver.sees("2 kills  ·  55 damage"));
    driver.click("Sell for 105");
    assert_eq!(driver.game().tower_count(), 0);
    driver.click("Take back the last action");
    driver.wait_until(|driver| driver.game().tower_count() == 1);
}

#[test]
fn a_drag_builds_a_wall_and_the_tile_that_would_close_it_says_why() {
    let mut level = Level { tiles: TileMap::filled(10, 5, Tile::Field), ..small_level() };
    (level.routes[0].mode, level.economy.gold) = (RouteMode::Pathfind, 1000);
    let mut driver = Driver::playtest(level);
    driver.press(Key::Num1);
    driver.drag(&[driver.on_canvas("Game", 4.0, 0.0), driver.on_canvas("Game", 4.0, 4.0)]);
    assert_eq!(driver.game().tower_count(), 4);
    driver.point_at(4, 4);
    assert!(driver.sees("It would cut a route off"));
}

#[test]
fn a_wave_is_called_early_for_its_bonus_and_an_ability_is_aimed() {
    let mut level = small_level();
    level.economy.early_bonus = 2.0;
    level.preset.abilities = vec![Ability { id: "bomb".into(), radius: 2.0, damage: 99.0, ..Ability::default() }];
    let mut driver = Driver::playtest(level);
    driver.click("Call the wave");
    assert!(driver.sees("Gold 210") && driver.sees("Wave 1 / 2"));
    driver.click("Use bomb");
    driver.click_tile(0, 2);
    assert_eq!(driver.game().tally().kills, 1);
    assert!(driver.game().cooldown(0) > 0);
}

#[test]
fn a_game_scrubbed_back_and_resumed_ends_the_same() {
    let mut driver = won_game();
    let (hash, end) = (driver.game().state_hash(), driver.game().tick());
    driver.scrub(0.3);
    assert!(driver.game().tick() < end / 2 && !driver.sees("Victory"));
    driver.play_to_the_end();
    assert_eq!(driver.game().state_hash(), hash);
}

#[test]
fn after_an_edit_the_game_is_replayed_to_the_same_moment_and_lists_what_failed() {
    let mut driver = won_game();
    driver.scrub(0.6);
    let (hash, tick) = (driver.game().state_hash(), driver.game().tick());
    driver.click("Map");
    driver.app().workspace.edit("Paint", |level| level.tiles.set(Cell::new(6, 3), Tile::Rock));
    driver.press(Key::F5);
    driver.wait_until(|driver| driver.game().tick() == tick);
    assert!(driver.sees("Build cannon at (6, 3): nothing can be built on this tile"));
    driver.app().workspace.edit("Clear", |level| level.routes.clear());
    driver.settle();
    assert!(driver.sees("cannot be played yet"));
    (0..2).for_each(|_| driver.press_with(egui::Modifiers::COMMAND, Key::Z));
    driver.wait_until(|driver| driver.game().tick() == tick);
    assert_eq!(driver.game().state_hash(), hash);
    assert!(!driver.sees("did not work"));
}

#[test]
fn a_saved_replay_plays_the_same_game_and_never_replaces_a_level() {
    let mut driver = won_game();
    driver.click("Save the replay…");
    driver.choose_file(&driver.path("mine.ron"));
    let plan = store::load_plan(&driver.path("mine.ron")).unwrap();
    let mut game = Game::new(&Rules::new(&rich_level()).unwrap(), plan.seed);
    game.play_to(&mut PlanPlayer::new(plan.into()), u64::MAX);
    assert_eq!(game.state_hash(), driver.game().state_hash());

    store::save_level(&rich_level(), &driver.path("level.ron")).unwrap();
    driver.click("Save this game");
    driver.click("Save as a build order…");
    driver.choose_file(&driver.path("level.ron"));
    driver.click("Replace");
    assert!(driver.sees("Not saved. level.ron: this is a level, which would be lost"));
    assert_eq!(store::load_level(&driver.path("level.ron")).unwrap(), rich_level());
}

#[test]
fn a_watched_plan_is_taken_over_in_the_middle() {
    let build = |tick, x| Step { tick, action: Action::Build { tower: "archer".into(), at: Cell::new(x, 1) } };
    let mut driver = Driver::with_level(rich_level());
    driver.app().workspace.watch(Plan { seed: 9, steps: vec![build(0, 2), build(900, 4)] }, "a plan");
    driver.settle();
    driver.wait_until(|driver| driver.game().tick() > 0 && !driver.app().views.playtest.is_busy());
    driver.scrub(0.3);
    driver.build("cannon", 7, 3);
    driver.play_to_the_end();
    assert_eq!(driver.game().towers().map(|tower| tower.cell.x).collect::<Vec<_>>(), [2, 7]);
}

#[test]
fn a_game_starts_at_a_later_wave_with_gold_or_with_a_bots_defence() {
    let mut driver = Driver::playtest(rich_level());
    driver.click("Start at a wave…");
    driver.fill("First wave", "2");
    driver.click("Start");
    driver.wait_until(|driver| driver.sees("Gold 430") && driver.sees("2 × brute"));

    driver.click("Start at a wave…");
    driver.click("A bot's defence");
    driver.click("Start");
    driver.wait_until(|driver| driver.game().tally().kills == 3 && !driver.app().views.playtest.is_busy());
    assert!(driver.game().tower_count() > 0 && driver.game().countdown().is_some());
    assert_eq!(driver.game().waves().len(), 1);
}

#[test]
fn a_bots_game_is_watched_to_its_end() {
    let mut driver = Driver::playtest(rich_level());
    driver.click("Watch a game");
    driver.click("Watch a bot…");
    driver.click("Watch");
    driver.wait_until(|driver| driver.game().tick() > 0 && !driver.app().views.playtest.is_busy());
    driver.scrub(1.0);
    assert_eq!(driver.game().outcome(), Some(Outcome::Won));
}

#[test]
fn a_sprite_is_drawn_and_a_missing_one_gives_way_to_the_shape_with_a_warning() {
    let mut driver = Driver::playtest(small_level());
    let textures = |driver: &Driver| {
        let meshes = driver.harness.output().shapes.iter().filter(|it| matches!(it.shape, egui::Shape::Mesh(_)));
        meshes.map(|it| it.shape.texture_id()).collect::<std::collections::HashSet<_>>().len()
    };
    let (plain, sprite) = (textures(&driver), driver.path("archer.png"));
    image::RgbaImage::from_pixel(4, 4, [200, 0, 0, 255].into()).save(&sprite).unwrap();
    for (path, expected) in [(sprite, plain + 1), (driver.path("gone.png"), plain)] {
        driver.app().workspace.edit("Look", |level| level.preset.towers[0].look.sprite = path.display().to_string());
        driver.wait_until(|driver| driver.app().workspace.are_problems_current());
        assert_eq!(textures(&driver), expected);
    }
    assert!(driver.app().workspace.problems().iter().any(|problem| problem.message.contains("gone.png")));
}
