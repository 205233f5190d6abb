//! Benchmarks of the window, which need its private parts and so cannot be in `benches/`.

use super::small_level;
use crate::app::{App, playtest::session::Session, view::View};
use crate::editor::Document;
use crate::level::{Action, Cell, Level, Plan, Point, RouteMode, Step, TICK_RATE, Tile, TileMap};
use crate::store;
use egui::{Context, Event, Key, Modifiers, PointerButton, Pos2, RawInput, Rect, Shape, pos2, vec2};
use std::path::Path;
use std::time::{Duration, Instant};

const FRAME: Duration = Duration::from_nanos(1_000_000_000 / 60);

/// The window at 1920 × 1080, with no display.
struct Window {
    ctx: Context,
    app: App,
    seconds: f64,
    /// All that the last frame wrote.
    texts: Vec<String>,
}

impl Window {
    fn new(level: Level, view: View) -> Self {
        let ctx = Context::default();
        crate::ui::theme::install(&ctx);
        let mut app = App::new(&ctx, None);
        app.workspace.settings.live_balance = false;
        app.workspace.replace_document(Document::untitled(level));
        app.workspace.switch_to(view);
        let mut window = Self { ctx, app, seconds: 0.0, texts: Vec::new() };
        window.frame(None);
        window
    }

    /// The time to lay out and tessellate one frame.
    fn frame(&mut self, event: Option<Event>) -> Duration {
        self.seconds += FRAME.as_secs_f64();
        let input = RawInput {
            screen_rect: Some(Rect::from_min_size(Pos2::ZERO, vec2(1920.0, 1080.0))),
            time: Some(self.seconds),
            events: event.into_iter().collect(),
            ..Default::default()
        };
        let start = Instant::now();
        let mut output = self.ctx.run_ui(input, |ui| self.app.frame(ui));
        let text = |shape: &Shape| if let Shape::Text(text) = shape { Some(text.galley.text().into()) } else { None };
        self.texts = output.shapes.iter().filter_map(|clipped| text(&clipped.shape)).collect();
        std::hint::black_box(self.ctx.tessellate(std::mem::take(&mut output.shapes), 1.0));
        output.textures_delta.clear();
        start.elapsed()
    }
}

fn report(name: &str, mut times: Vec<Duration>, remark: &str) {
    times.sort();
    let [median, p95, most] = [50, 95, 100].map(|rank| times[(times.len() - 1) * rank / 100].as_secs_f64() * 1e3);
    println!("{name:<36} median {median:6.2} ms, 95% {p95:6.2} ms, most {most:6.2} ms; {remark}");
}

fn large_level() -> Level {
    let mut level = Level { tiles: TileMap::filled(256, 256, Tile::Field), ..small_level() };
    for index in 1..256 * 256 - 1_usize {
        let kind =
            [Tile::Grass, Tile::Rock, Tile::Road, Tile::Road].get(index.wrapping_mul(index ^ 0x9e37_79b9) >> 9 & 15);
        level.tiles.set(level.tiles.cell(index), kind.copied().unwrap_or(Tile::Field));
    }
    (level.routes[0].mode, level.routes[0].points) =
        (RouteMode::Pathfind, vec![Point::new(0.0, 0.0), Point::new(255.0, 255.0)]);
    crate::editor::map::roads::pave(&mut level, 0);
    level.waves = level.waves.iter().cycle().take(1000).cloned().collect();
    level
}

fn edit_large_level(name: &str, view: View, before: &[Event], each_frame: impl Fn(f32) -> Event) {
    let mut window = Window::new(large_level(), view);
    before.iter().for_each(|event| _ = (window.frame(Some(event.clone())), window.frame(None)));
    let frame = |index: u8| (window.frame(Some(each_frame(index.into()))), window.app.workspace.revision());
    let (times, mut revisions): (Vec<_>, Vec<_>) = (0..200).map(frame).unzip();
    revisions.dedup();
    report(name, times, &format!("{} edits", revisions.len() - 1));
}

#[test]
#[ignore = "a benchmark: see docs/speed.md"]
fn editing() {
    let button = |pos, pressed| Event::PointerButton {
        pos,
        button: PointerButton::Primary,
        pressed,
        modifiers: Modifiers::NONE,
    };
    let (middle, cell) = (pos2(900.0, 500.0), pos2(240.0, 126.0));
    let wander = |step: f32| Event::PointerMoved(middle + egui::Vec2::angled(step / 9.0) * (50.0 + step));
    edit_large_level("256 × 256 map, whole", View::Map, &[], wander);
    // Whole, and as far out as the ground is still drawn with its outlines, and with its scenery.
    for (detail, zoom) in [("whole", 1.0), ("outlines", 5.8), ("scenery", 7.4)] {
        let before = [Event::PointerMoved(middle), Event::Zoom(zoom), button(middle, true)];
        edit_large_level(&format!("256 × 256 map, {detail}, painting"), View::Map, &before, wander);
    }
    edit_large_level("1,000 waves", View::Waves, &[], wander);
    let scrubbing = [Event::PointerMoved(cell), button(cell, true), button(cell, false), button(cell, true)];
    edit_large_level("1,000 waves, scrubbing a number", View::Waves, &scrubbing, |step| {
        Event::PointerMoved(cell + vec2(20.0 * step, 0.0))
    });
}

/// Meadow's towers, 400 of them, between rows of a road that thousands of enemies walk.
fn crowd() -> (Level, Plan) {
    let mut level = store::builtin::example("meadow").unwrap();
    level.tiles = TileMap::filled(64, 64, Tile::Grass);
    let row = |row: u8| [row % 2, 1 - row % 2].map(|end| Point::new(f64::from(63 * end), f64::from(8 * row + 4)));
    level.routes[0].points = (0..8).flat_map(row).collect();
    crate::editor::map::roads::pave(&mut level, 0);
    level.waves.truncate(1);
    (level.waves[0].groups[0].count, level.waves[0].groups[0].interval) = (6000, 0.03);
    (level.economy.gold, level.economy.lives, level.scale.hp) = (1_000_000, 10_000, 50.0);
    let build = |index: i32| {
        let tower = level.preset.towers[index as usize % level.preset.towers.len()].id.clone();
        Step { tick: 0, action: Action::Build { tower, at: Cell::new(7 + index % 50, 8 * (index / 50) + 3) } }
    };
    let plan = Plan { seed: 1, steps: (0..400).map(build).collect() };
    (level, plan)
}

#[test]
#[ignore = "a benchmark: see docs/speed.md"]
fn playing() {
    let (level, plan) = std::env::var_os("LEVEL").map_or_else(crowd, |path| {
        let path = Path::new(&path);
        (store::load_level(path).unwrap(), store::load_plan(&path.with_extension("plan.ron")).unwrap())
    });
    let mut window = Window::new(level, View::Playtest);
    window.app.workspace.watch(plan, "a plan");
    let (mut times, mut most) = (Vec::new(), 0);
    while times.len() < 10_000 && window.app.views.playtest.game().outcome().is_none() {
        times.push(window.frame(None));
        most = most.max(window.app.views.playtest.game().enemy_count());
    }
    let towers = window.app.views.playtest.game().tower_count();
    report("a game in play", times, &format!("{towers} towers, up to {most} enemies"));
}

/// 50 barracks of 4 soldiers along a road, and towers whose slow darts and shells fill the air.
fn battle() -> (Level, Plan) {
    let text = r#"(version: 2, tiles: ["."], economy: (gold: 0, lives: 10000), preset: Inline((
        towers: [
            (id: "barracks", cost: 0, ally: "guard", stats: {"troops": 4, "rally_range": 2}),
            (id: "ring", cost: 0, flight: Straight,
                stats: {"damage": 1, "range": 6, "fire_rate": 1, "shot_speed": 2, "extra_shots": 15, "fan": 360}),
            (id: "mortar", cost: 0, flight: Lobbed, inflicts: {"chill": 0.2},
                stats: {"damage": 1, "range": 6, "fire_rate": 2, "flight_time": 2, "splash": 0.5}),
        ],
        allies: [(id: "guard", stats: {"hp": 1e6, "damage": 1, "fire_rate": 1, "speed": 2, "sight": 1.5})],
        effects: [(id: "chill", time: 1, multiply: {"speed": 0.8})],
        enemies: [(id: "ogre", hp: 1e6, speed: 3, stats: {"damage": 5, "fire_rate": 1})],
    )), routes: [(id: "road", points: [(0, 4), (49, 4), (49, 14), (0, 14), (0, 24), (49, 24)])],
    waves: [(countdown: 0, groups: [(enemy: "ogre", count: 600, interval: 0.1)])])"#;
    let mut level =
        Level { tiles: TileMap::filled(50, 29, Tile::Grass), ..crate::format::files::read_level(text).unwrap() };
    crate::editor::map::roads::pave(&mut level, 0);
    let build = |index: i32| {
        let (kind, place) = (index % 3, index / 3);
        let at = Cell::new(1 + place % 17 * 11 / 4, place / 17 * 10 + [3, 6, 7][kind as usize]);
        Step { tick: 0, action: Action::Build { tower: level.preset.towers[kind as usize].id.clone(), at } }
    };
    let plan = Plan { seed: 1, steps: (0..150).map(build).collect() };
    (level, plan)
}

#[test]
#[ignore = "a benchmark: see docs/speed.md"]
fn a_battle() {
    let (level, plan) = battle();
    let mut window = Window::new(level, View::Playtest);
    let rules = crate::sim::Rules::new(&window.app.workspace.level()).unwrap();
    let session = Session::taking_over(&rules, plan, 80 * u64::from(TICK_RATE));
    window.app.views.playtest.load(session, &mut window.app.workspace);
    while window.app.views.playtest.is_busy() {
        window.frame(None);
    }
    let space = |pressed| Event::Key {
        key: Key::Space,
        physical_key: None,
        pressed,
        repeat: false,
        modifiers: Modifiers::NONE,
    };
    [true, false].into_iter().for_each(|pressed| _ = window.frame(Some(space(pressed))));
    let (start, mut fewest) = (window.app.views.playtest.game().tick(), (usize::MAX, usize::MAX));
    let frame = |_| {
        let (time, game) = (window.frame(None), window.app.views.playtest.game());
        fewest = (fewest.0.min(game.allies().count()), fewest.1.min(game.shots().count()));
        time
    };
    let (times, game) = ((0..600).map(frame).collect(), window.app.views.playtest.game());
    assert!(fewest.0 >= 200 && fewest.1 >= 2000 && game.tick() > start + 500, "{fewest:?}, to tick {}", game.tick());
    report(
        "a battle in play",
        times,
        &format!("{} allies, {} shots or more, {} enemies", fewest.0, fewest.1, game.enemy_count()),
    );
}

#[test]
#[ignore = "a benchmark: see docs/speed.md"]
fn live_balance() {
    store::builtin::EXAMPLES.iter().for_each(|example| edit_with_the_strip_on(example.id));
}

fn edit_with_the_strip_on(example: &str) {
    let mut window = Window::new(store::builtin::example(example).unwrap(), View::Towers);
    window.app.workspace.settings.live_balance = true;
    let (mut waits, mut frames) = (Vec::new(), Vec::new());
    let shows_games = |text: &String| text.ends_with(" games…") && !text.starts_with('0');
    for _ in 0..12 {
        let start = Instant::now();
        window.app.workspace.edit("Raise a cost", |level| level.preset.towers[0].cost += 1);
        // Some frames more, so that the next edit has a batch to cancel.
        let mut shown = Vec::new();
        while shown.len() < 20 {
            let time = window.frame(None);
            shown.extend(window.texts.iter().any(shows_games).then(|| start.elapsed()));
            frames.push(time);
            std::thread::sleep(FRAME.saturating_sub(time));
        }
        waits.push(shown[0]);
    }
    // The first wait is for the level to open.
    report("from an edit to its first figures", waits.split_off(1), example);
    report("frames while the bots play", frames, example);
}
