//! A benchmark of the window's frames, which needs the window's private parts and so cannot be in `benches/`.

use super::small_level;
use crate::app::{App, workspace::View};
use crate::editor::Document;
use crate::level::{Level, Point, RouteMode, Tile, TileMap};
use egui::{Context, Event, Modifiers, PointerButton, Pos2, RawInput, Rect, pos2, vec2};

const FRAMES: usize = 200;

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

/// Prints the time to lay out and tessellate a frame at 1920 × 1080.
fn measure(name: &str, view: View, before: &[Event], each_frame: impl Fn(f32) -> Event) {
    let ctx = Context::default();
    crate::ui::theme::install(&ctx);
    let mut app = App::new(&ctx, None);
    app.workspace.settings.live_balance = false;
    app.workspace.replace_document(Document::untitled(large_level()));
    app.workspace.switch_to(view);
    let mut frame = |events| {
        let input = RawInput {
            screen_rect: Some(Rect::from_min_size(Pos2::ZERO, vec2(1920.0, 1080.0))),
            events,
            ..Default::default()
        };
        let mut output = ctx.run_ui(input, |ui| app.frame(ui));
        std::hint::black_box(ctx.tessellate(std::mem::take(&mut output.shapes), 1.0));
        output.textures_delta.clear();
        app.workspace.revision()
    };
    frame(vec![]);
    before.iter().for_each(|event| _ = (frame(vec![event.clone()]), frame(vec![])));
    let start = thread_milliseconds();
    let mut revisions: Vec<_> = (0..FRAMES).map(|index| frame(vec![each_frame(index as f32)])).collect();
    let mean = (thread_milliseconds() - start) / FRAMES as f64;
    revisions.dedup();
    println!("{name:<40} {mean:5.2} ms a frame, with {} edits in {FRAMES} frames", revisions.len() - 1);
}

/// The processor time that this thread has had, which other programs do not add to.
fn thread_milliseconds() -> f64 {
    let figures = std::fs::read_to_string("/proc/thread-self/schedstat").expect("this benchmark needs Linux");
    figures.split(' ').next().unwrap().parse::<f64>().unwrap() / 1e6
}

#[test]
#[ignore = "a benchmark: cargo test --lib frame_times -- --ignored --nocapture"]
fn frame_times() {
    let button = |pos, pressed| Event::PointerButton {
        pos,
        button: PointerButton::Primary,
        pressed,
        modifiers: Modifiers::NONE,
    };
    let (middle, cell) = (pos2(900.0, 500.0), pos2(240.0, 126.0));
    let wander = |step: f32| Event::PointerMoved(middle + egui::Vec2::angled(step / 9.0) * (50.0 + step));
    measure("256 × 256 map, whole", View::Map, &[], wander);
    measure("256 × 256 map, whole, painting", View::Map, &[Event::PointerMoved(middle), button(middle, true)], wander);
    // As far out as the ground is still drawn with its outlines, and with its scenery.
    for (name, zoom) in [("256 × 256 map, outlines, painting", 5.8), ("256 × 256 map, scenery, painting", 7.4)] {
        measure(name, View::Map, &[Event::PointerMoved(middle), Event::Zoom(zoom), button(middle, true)], wander);
    }
    measure("1,000 waves", View::Waves, &[], wander);
    let scrubbing = [Event::PointerMoved(cell), button(cell, true), button(cell, false), button(cell, true)];
    measure("1,000 waves, scrubbing a number", View::Waves, &scrubbing, |step| {
        Event::PointerMoved(cell + vec2(20.0 * step, 0.0))
    });
}
