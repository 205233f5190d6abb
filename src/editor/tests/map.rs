use super::small_level;
use crate::editor::map::region::{self, Flip};
use crate::editor::map::shapes::Area;
use crate::editor::map::{Button, Pointer, Snap, Tool, Toolbox, coverage, roads};
use crate::editor::{Direction, Document};
use crate::level::{Cell, Level, Point, Route, RouteMode, Tile, TileMap, check};

struct Bench {
    document: Document,
    tools: Toolbox,
}

impl Bench {
    fn new(rows: &[&str]) -> Self {
        Self::with(level(rows))
    }

    fn with(level: Level) -> Self {
        Self { document: Document::untitled(level), tools: Toolbox::default() }
    }

    fn drag(&mut self, tool: Tool, button: Button, places: &[(f64, f64)]) {
        if self.tools.tool() != tool {
            self.tools.choose(tool, &mut self.document).unwrap();
        }
        self.document.begin_gesture();
        self.tools.press(&mut self.document, Pointer { at: places[0].into(), reach: 0.3 }, button).unwrap();
        places[1..].iter().for_each(|&at| self.tools.move_to(&mut self.document, at.into()).unwrap());
        self.tools.release();
        self.document.end_gesture();
    }

    fn stroke(&mut self, tool: Tool, places: &[(f64, f64)]) {
        self.drag(tool, Button::Primary, places);
    }

    fn rows(&self) -> Vec<String> {
        self.document.level().tiles.rows()
    }

    fn points(&self) -> Vec<(f64, f64)> {
        points(self.document.level(), 0)
    }
}

fn level(rows: &[&str]) -> Level {
    Level { tiles: TileMap::from_rows(rows).unwrap(), routes: Vec::new(), ..small_level() }
}

fn points(level: &Level, route: usize) -> Vec<(f64, f64)> {
    level.routes[route].points.iter().map(|&point| point.into()).collect()
}

fn route(points: &[(f64, f64)]) -> Route {
    Route { id: "main".into(), points: points.iter().map(|&point| point.into()).collect(), ..Route::default() }
}

#[test]
fn a_fast_stroke_leaves_no_gap_and_is_one_step() {
    let mut bench = Bench::new(&["....."; 3]);
    bench.stroke(Tool::Brush, &[(0.0, 0.0), (4.0, 0.0), (2.0, 2.0)]);
    assert_eq!(bench.rows(), ["=====", "..==.", "..=.."]);
    bench.document.step(Direction::Undo);
    assert_eq!((bench.rows(), bench.document.next_step(Direction::Undo)), (vec![".....".to_owned(); 3], None));
}

#[test]
fn lines_and_rectangles_keep_only_their_last_shape() {
    let mut bench = Bench::new(&["....."; 3]);
    bench.stroke(Tool::Line, &[(0.0, 0.0), (0.0, 2.0), (3.0, 0.0)]);
    bench.tools.tile = Tile::Rock;
    bench.stroke(Tool::Rectangle, &[(3.0, 1.0), (0.0, 0.0), (9.0, 9.0)]);
    assert_eq!(bench.rows(), ["====.", "...##", "...##"]);
}

#[test]
fn fill_stops_at_other_tiles_and_the_other_buttons_erase_and_pick() {
    let mut bench = Bench::new(&["..#..", ".#...", "#...+"]);
    bench.drag(Tool::Fill, Button::Alternate, &[(4.0, 2.0)]);
    bench.stroke(Tool::Fill, &[(0.0, 0.0)]);
    bench.drag(Tool::Fill, Button::Secondary, &[(0.0, 2.0)]);
    assert_eq!(bench.rows(), ["++#..", "+#...", "....+"]);
}

#[test]
fn a_wide_brush_is_mirrored_across_both_axes() {
    let mut bench = Bench::new(&["......"; 5]);
    (bench.tools.size, bench.tools.mirror.left_right, bench.tools.mirror.top_bottom) = (2, true, true);
    bench.stroke(Tool::Brush, &[(0.0, 0.0)]);
    assert_eq!(bench.rows(), ["==..==", "==..==", "......", "==..==", "==..=="]);
}

#[test]
fn a_moved_selection_takes_its_route_along_and_harms_nothing_that_it_passes_over() {
    let mut bench = Bench::with(Level { routes: vec![route(&[(0.0, 0.0), (1.0, 0.0)])], ..level(&["==#..", "#...."]) });
    bench.stroke(Tool::Select, &[(1.0, 1.0), (0.0, 0.0)]);
    bench.stroke(Tool::Select, &[(1.0, 1.0), (2.0, 1.0), (4.0, 1.0)]);
    assert_eq!(bench.rows(), ["..#==", "...#."]);
    assert_eq!(bench.points(), [(3.0, 0.0), (4.0, 0.0)]);
}

#[test]
fn flipping_and_resizing_carry_the_routes() {
    let mut level = Level { routes: vec![route(&[(-1.0, 0.0), (1.0, 0.0)])], ..level(&["==#", "..."]) };
    let whole = Area::of_map(&level.tiles);
    Flip::LeftRight.level(&mut level, whole);
    Flip::TopBottom.level(&mut level, whole);
    region::resize(&mut level, 5, 1, (1, 2)).unwrap();
    assert_eq!((level.tiles.rows(), points(&level, 0)), (vec![".#==.".to_owned()], vec![(4.0, 0.0), (2.0, 0.0)]));
    assert!(region::resize(&mut level, 513, 1, (0, 0)).unwrap_err().contains("512"));
}

#[test]
fn route_points_snap_as_chosen_and_a_maze_keeps_to_centres() {
    for (snap, mode, expected) in [
        (Snap::Centres, RouteMode::Waypoints, (1.0, 2.0)),
        (Snap::Corners, RouteMode::Waypoints, (1.5, 1.5)),
        (Snap::Off, RouteMode::Waypoints, (1.23, 1.8)),
        (Snap::Off, RouteMode::Pathfind, (1.0, 2.0)),
    ] {
        let mut bench = Bench::new(&["+++++"; 4]);
        (bench.tools.snap, bench.tools.mode) = (snap, mode);
        bench.stroke(Tool::Route, &[(1.234, 1.8)]);
        bench.stroke(Tool::Route, &[(4.0, 0.0)]);
        bench.tools.finish_route(&mut bench.document).unwrap();
        assert_eq!((bench.points()[0], bench.document.level().routes[0].mode), (expected, mode));
    }
}

#[test]
fn points_are_dragged_and_inserted_but_not_moved_by_a_click() {
    let mut bench = Bench::with(Level { routes: vec![route(&[(0.25, 0.0), (4.0, 0.0)])], ..level(&["....."; 3]) });
    bench.stroke(Tool::Select, &[(0.2, 0.0), (0.21, 0.0)]);
    bench.stroke(Tool::Select, &[(2.0, 0.0), (2.0, 2.1)]);
    bench.stroke(Tool::Select, &[(4.0, 0.0), (3.9, 1.2)]);
    assert_eq!(bench.points(), [(0.25, 0.0), (2.0, 2.0), (4.0, 1.0)]);
    bench.document.step(Direction::Undo);
    bench.document.step(Direction::Undo);
    assert_eq!(bench.points(), [(0.25, 0.0), (4.0, 0.0)]);
}

#[test]
fn paving_clears_the_warning_of_a_route_over_grass() {
    let mut level = Level { routes: vec![route(&[(-1.0, 0.0), (2.0, 0.0), (5.3, 3.0)])], ..level(&["......"; 4]) };
    assert_eq!(check::all(&level)[0].message, "the route runs over grass at (0, 0)");
    roads::pave(&mut level, 0);
    assert_eq!(check::all(&level), []);
}

#[test]
fn a_route_is_laid_along_each_branch_of_a_road() {
    let mut level = level(&["===.....", "..=.....", "..======", "....=...", "....=...", "....=..."]);
    assert_eq!(roads::trace(&mut level), Ok(0));
    assert_eq!(points(&level, 0), [(0.0, 0.0), (2.0, 0.0), (2.0, 2.0), (4.0, 2.0), (4.0, 5.0)]);
    assert_eq!(roads::trace(&mut level), Ok(1));
    assert_eq!(points(&level, 1), [(7.0, 2.0), (4.0, 2.0), (4.0, 5.0)]);
    assert_eq!(roads::trace(&mut level), Err("every road has a route already".into()));
    assert_eq!(roads::trace(&mut self::level(&["..."])), Err("paint a road first".into()));
}

#[test]
fn a_route_follows_a_wide_road_with_the_fewest_turns() {
    let mut level =
        Level { routes: vec![route(&[(-1.0, 0.0), (3.0, 3.0)])], ..level(&["====", "====", "..==", "..=="]) };
    roads::follow(&mut level, 0).unwrap();
    assert_eq!(points(&level, 0), [(-1.0, 0.0), (0.0, 0.0), (3.0, 0.0), (3.0, 3.0)]);
}

#[test]
fn coverage_is_the_chord_that_a_range_cuts_from_a_straight_route() {
    let tiles = TileMap::filled(21, 8, Tile::Grass);
    let lengths = coverage(
        &tiles,
        &[&[Point::new(0.0, 0.0), Point::new(20.0, 0.0)]],
        crate::editor::map::Reach::Circle { centre: Point::default(), radius: 5.0 },
    );
    for (cell, chord) in [((10, 0), 10.0), ((10, 3), 8.0), ((0, 4), 3.0), ((10, 6), 0.0)] {
        let length = lengths[tiles.index(Cell::from(cell)).unwrap()];
        assert!((length - chord).abs() < 0.06, "{cell:?}: {length}");
    }
}

#[test]
fn a_backdrop_stays_on_its_tiles_through_a_resize_and_a_flip() {
    let mut level = Level { backdrop: "valley.png".into(), ..Level::default() };
    region::resize(&mut level, 24, 12, (2, 0)).unwrap();
    assert_eq!(level.backdrop_corners, [Point::new(3.5, -0.5), Point::new(23.5, 11.5)]);
    let whole = Area::of_map(&level.tiles);
    Flip::LeftRight.level(&mut level, whole);
    assert_eq!(level.backdrop_corners, [Point::new(19.5, -0.5), Point::new(-0.5, 11.5)]);
    Flip::LeftRight.level(&mut level, whole);
    region::resize(&mut level, 20, 12, (2, 0)).unwrap();
    assert_eq!(level.backdrop_corners, []);
}

#[test]
fn a_level_of_pads_grows_and_is_cleared_to_open_ground() {
    let mut level = Level { pads: true, tiles: TileMap::from_rows(&[".=."]).unwrap(), ..Level::default() };
    region::resize(&mut level, 4, 1, (0, 0)).unwrap();
    region::clear(&mut level, Area::sized(Cell::new(0, 0), 1, 1));
    assert_eq!(level.tiles.rows(), ["#=.#"]);
}
