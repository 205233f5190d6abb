//! The map's tools, as one state machine that takes presses, moves and releases. It needs no window.

use super::pieces::{self, Piece};
use super::shapes::{self, Area, Mirror};
use super::{region, roads};
use crate::editor::Document;
use crate::level::{Cell, Level, Place, Point, Route, RouteMode, Tile, TileMap, limits};
use std::sync::Arc;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tool {
    Select,
    #[default]
    Brush,
    Line,
    Rectangle,
    Fill,
    Erase,
    Pick,
    Route,
    /// Puts towers and heroes on the map.
    Place,
}

/// Where route points may lie. Those of a maze are always on centres.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Snap {
    #[default]
    Centres,
    Corners,
    Off,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Button {
    Primary,
    /// Erases, whatever the tool.
    Secondary,
    /// The primary button with Alt, which picks whatever the tool.
    Alternate,
}

#[derive(Clone, Copy, Debug)]
pub struct Pointer {
    pub at: Point,
    /// How near to a point or a line it must be to take hold of it, in tiles.
    pub reach: f64,
}

/// What a press of the Select tool would take hold of.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Handle {
    Point {
        route: usize,
        point: usize,
    },
    /// The leg that ends at `point`.
    Leg {
        route: usize,
        point: usize,
    },
    Selection(Area),
    /// A built tower or a hero.
    Standing(Place),
}

enum Drag {
    Stroke {
        last: Cell,
        tile: Tile,
    },
    /// Drawn anew on `base` at each move.
    Shape {
        from: Cell,
        base: TileMap,
    },
    Marquee {
        from: Cell,
    },
    Block {
        from: Cell,
        area: Area,
        base: Arc<Level>,
    },
    /// The point stays where it is until the pointer has left `grabbed`, so that selecting it does not snap it.
    Point {
        label: &'static str,
        grabbed: Option<Point>,
    },
    /// Of the selected tower or hero. `grabbed` is as for a point.
    Standing {
        grabbed: Option<Point>,
    },
    /// Builds wherever the pointer finds room.
    Building {
        last: Cell,
    },
}

pub struct Toolbox {
    tool: Tool,
    pub tile: Tile,
    pub size: usize,
    pub mirror: Mirror,
    pub snap: Snap,
    /// The mode of the next route to be drawn.
    pub mode: RouteMode,
    pub selection: Option<Area>,
    pub route: Option<usize>,
    pub point: Option<usize>,
    /// The built tower or hero that is selected.
    pub standing: Option<Place>,
    /// What the Place tool puts down.
    pub piece: Option<Piece>,
    /// The route being drawn. It enters the level when it is finished.
    pub draft: Vec<Point>,
    /// Tiles that follow the pointer until a click puts them down.
    pub floating: Option<TileMap>,
    drag: Option<Drag>,
}

impl Default for Toolbox {
    fn default() -> Self {
        let (tool, mirror, snap, mode, draft) = Default::default();
        let (selection, route, point, standing, piece, floating, drag) = Default::default();
        Self {
            tool,
            tile: Tile::Road,
            size: 1,
            mirror,
            snap,
            mode,
            selection,
            route,
            point,
            standing,
            piece,
            draft,
            floating,
            drag,
        }
    }
}

type Outcome = Result<(), String>;

impl Toolbox {
    pub fn tool(&self) -> Tool {
        self.tool
    }

    /// Finishes the route being drawn, so that changing tools never loses it.
    pub fn choose(&mut self, tool: Tool, document: &mut Document) -> Outcome {
        let finished = self.finish_route(document);
        (self.tool, self.drag, self.floating) = (tool, None, None);
        self.selection.take_if(|_| tool != Tool::Select);
        finished
    }

    /// Lets go of whatever an undo or another view has taken away.
    pub fn reconcile(&mut self, level: &Level) {
        self.route.take_if(|route| *route >= level.routes.len());
        let points = self.route.map_or(0, |route| level.routes[route].points.len());
        self.point.take_if(|point| *point >= points);
        self.selection = self.selection.and_then(|area| area.within(&level.tiles));
        self.standing
            .take_if(|place| place.record(level).is_none() || self.route.is_some() || self.selection.is_some());
        self.piece = self.piece.filter(|piece| piece.row().record(level).is_some()).or(Piece::all(level).next());
    }

    pub fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }

    pub fn snapped(&self, at: Point, mode: RouteMode) -> Point {
        let snap = |value: f64| match self.snap {
            _ if mode == RouteMode::Pathfind => value.round(),
            Snap::Centres => value.round(),
            Snap::Corners => value.floor() + 0.5,
            Snap::Off => (value * 100.0).round() / 100.0,
        };
        // Adding zero turns -0 into 0, which would otherwise be written with its sign.
        let [x, y] = [at.x, at.y].map(|value| snap(value).clamp(-limits::COORDINATE, limits::COORDINATE) + 0.0);
        Point::new(x, y)
    }

    /// Where the floating tiles would land.
    pub fn landing(&self, at: Point) -> Option<Area> {
        let (block, cell) = (self.floating.as_ref()?, at.nearest_cell());
        let corner = Cell::new(cell.x - block.width() as i32 / 2, cell.y - block.height() as i32 / 2);
        Some(Area::sized(corner, block.width(), block.height()))
    }

    fn handle(&self, level: &Level, Pointer { at, reach }: Pointer) -> Option<Handle> {
        // The selected route comes first, since routes often share their ends.
        let routes = || self.route.into_iter().chain(0..level.routes.len()).map(|it| (it, &level.routes[it].points));
        let point = routes().find_map(|(route, points)| {
            let near =
                points.iter().map(|point| point.distance(at)).zip(0..).filter(|(distance, _)| *distance <= reach);
            near.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, point)| Handle::Point { route, point })
        });
        let leg = || {
            routes().find_map(|(route, points)| {
                let leg = points.windows(2).position(|leg| distance_to_leg(at, leg[0], leg[1]) <= reach / 2.0)?;
                Some(Handle::Leg { route, point: leg + 1 })
            })
        };
        let selection = self.selection.filter(|area| area.contains(at.nearest_cell()));
        selection.map(Handle::Selection).or(point).or_else(|| pieces::at(level, at).map(Handle::Standing)).or_else(leg)
    }

    /// Whether a press would drag something that is there already.
    pub fn would_grab(&self, level: &Level, pointer: Pointer) -> bool {
        match self.tool {
            Tool::Select => self.handle(level, pointer).is_some(),
            tool => tool == Tool::Place && pieces::at(level, pointer.at).is_some(),
        }
    }

    pub fn press(&mut self, document: &mut Document, pointer: Pointer, button: Button) -> Outcome {
        let (cell, level) = (pointer.at.nearest_cell(), Arc::clone(document.level()));
        self.reconcile(&level);
        if let Some((area, block)) = self.landing(pointer.at).zip(self.floating.take()) {
            self.selection = area.within(&level.tiles).filter(|_| button == Button::Primary);
            return if self.selection.is_none() {
                Ok(())
            } else {
                document.apply("Paste tiles", |it| region::stamp(&mut it.tiles, &block, area.min))
            };
        }
        self.drag = match (button, self.tool) {
            (Button::Secondary, Tool::Route) => return self.finish_route(document),
            (_, Tool::Place) => return self.place(document, pointer.at, button),
            (Button::Secondary, _) | (Button::Primary, Tool::Erase) => {
                Some(Drag::Stroke { last: cell, tile: level.bare_tile() })
            }
            (Button::Alternate, _) | (_, Tool::Pick) => {
                self.tile = level.tiles.get(cell).unwrap_or(self.tile);
                self.tool = if self.tool == Tool::Pick { Tool::Brush } else { self.tool };
                None
            }
            (_, Tool::Brush) => Some(Drag::Stroke { last: cell, tile: self.tile }),
            (_, Tool::Line | Tool::Rectangle) => Some(Drag::Shape { from: cell, base: level.tiles.clone() }),
            (_, Tool::Fill) => {
                let cells = self.mirror.images(cell, &level.tiles).map(|start| shapes::flood(&level.tiles, start));
                return document
                    .apply("Fill", |it| cells.iter().flatten().for_each(|&cell| it.tiles.set(cell, self.tile)));
            }
            (_, Tool::Route) => {
                let point = self.snapped(pointer.at, self.mode);
                if self.draft.last() == Some(&point) && self.draft.len() > 1 {
                    return self.finish_route(document);
                }
                self.draft.push(point);
                self.draft.dedup();
                None
            }
            (_, Tool::Select) => return self.grab(document, pointer),
        };
        self.move_to(document, pointer.at)
    }

    fn place(&mut self, document: &mut Document, at: Point, button: Button) -> Outcome {
        (self.route, self.point, self.standing) = (None, None, None);
        match (pieces::at(document.level(), at), button) {
            (Some(place), Button::Secondary) => document.apply("Take away", |level| pieces::remove(level, place))?,
            (Some(place), _) => (self.standing, self.drag) = (Some(place), Some(Drag::Standing { grabbed: Some(at) })),
            (None, Button::Secondary) => {}
            (None, _) => {
                let piece = self.piece.ok_or("the roster has no tower or ally to place")?;
                let is_tower = matches!(piece, Piece::Tower(_));
                let point = if is_tower { at } else { self.snapped(at, RouteMode::Waypoints) };
                self.standing = Some(document.edit("Place", |level| pieces::put(level, piece, point))?);
                self.drag = is_tower.then_some(Drag::Building { last: at.nearest_cell() });
            }
        }
        Ok(())
    }

    fn grab(&mut self, document: &mut Document, pointer: Pointer) -> Outcome {
        let (from, level) = (pointer.at.nearest_cell(), Arc::clone(document.level()));
        let handle = self.handle(&level, pointer);
        (self.point, self.selection, self.standing) = (None, None, None);
        match handle {
            Some(Handle::Standing(place)) => {
                (self.route, self.standing) = (None, Some(place));
                self.drag = Some(Drag::Standing { grabbed: Some(pointer.at) });
            }
            Some(Handle::Selection(area)) => {
                (self.selection, self.drag) = (Some(area), Some(Drag::Block { from, area, base: level }))
            }
            Some(Handle::Point { route, point }) => {
                (self.route, self.point) = (Some(route), Some(point));
                self.drag = Some(Drag::Point { label: "Move point", grabbed: Some(pointer.at) });
            }
            Some(Handle::Leg { route, point }) if self.route == Some(route) => {
                let (label, at) = ("Insert point", self.snapped(pointer.at, level.routes[route].mode));
                document.apply(label, |level| level.routes[route].points.insert(point, at))?;
                (self.point, self.drag) = (Some(point), Some(Drag::Point { label, grabbed: None }));
            }
            Some(Handle::Leg { route, .. }) => self.route = Some(route),
            None => (self.route, self.drag) = (None, Some(Drag::Marquee { from })),
        }
        Ok(())
    }

    pub fn move_to(&mut self, document: &mut Document, at: Point) -> Outcome {
        self.reconcile(document.level());
        let (cell, size, mirror) = (at.nearest_cell(), self.size, self.mirror);
        let paint = |tiles: &mut TileMap, area: Area, tile| {
            for cell in area.within(tiles).into_iter().flat_map(Area::cells) {
                mirror.images(cell, tiles).into_iter().for_each(|image| tiles.set(image, tile));
            }
        };
        let stroke = |tiles: &mut TileMap, from: Cell, tile| {
            shapes::line(from.centre(), cell.centre())
                .into_iter()
                .for_each(|it| paint(tiles, Area::brush(it, size), tile));
        };
        match &mut self.drag {
            None => Ok(()),
            Some(Drag::Stroke { last, tile }) => {
                let (label, from) = (
                    if *tile == document.level().bare_tile() { "Erase" } else { "Paint" },
                    std::mem::replace(last, cell),
                );
                document.apply(label, |level| stroke(&mut level.tiles, from, *tile))
            }
            Some(Drag::Shape { from, base }) => {
                let mut tiles = base.clone();
                match self.tool {
                    Tool::Line => stroke(&mut tiles, *from, self.tile),
                    _ => paint(&mut tiles, Area::between(*from, cell), self.tile),
                }
                document.apply("Paint", |level| level.tiles = tiles)
            }
            Some(Drag::Marquee { from }) => {
                let is_more_than_a_click = *from != cell || self.selection.is_some();
                self.selection =
                    Area::between(*from, cell).within(&document.level().tiles).filter(|_| is_more_than_a_click);
                Ok(())
            }
            Some(Drag::Block { from, area, base }) => {
                let offset = (cell.x - from.x, cell.y - from.y);
                let corner = Cell::new(area.min.x + offset.0, area.min.y + offset.1);
                self.selection = Some(Area::sized(corner, area.width(), area.height()));
                document.apply("Move tiles", |level| {
                    (level.tiles, level.routes) = (base.tiles.clone(), base.routes.clone());
                    (level.built, level.heroes) = (base.built.clone(), base.heroes.clone());
                    region::shift(level, *area, offset);
                })
            }
            // Where the pointer passes over a place that has no room, nothing happens and nothing need be said.
            Some(Drag::Building { last }) => {
                if let Some(piece) = self.piece.filter(|_| std::mem::replace(last, cell) != cell) {
                    self.standing =
                        document.edit("Place", |level| pieces::put(level, piece, at)).ok().or(self.standing);
                }
                Ok(())
            }
            Some(Drag::Standing { grabbed }) => {
                grabbed.take_if(|grabbed| grabbed.distance(at) > 0.3);
                if let (None, Some(place)) = (*grabbed, self.standing) {
                    let point =
                        if matches!(place, Place::Hero(_)) { self.snapped(at, RouteMode::Waypoints) } else { at };
                    _ = document.edit("Move", |level| pieces::shift(level, place, point));
                }
                Ok(())
            }
            Some(Drag::Point { label, grabbed }) => {
                grabbed.take_if(|grabbed| grabbed.distance(at) > 0.1);
                let (label, None, Some(route), Some(point)) = (*label, *grabbed, self.route, self.point) else {
                    return Ok(());
                };
                let at = self.snapped(at, document.level().routes[route].mode);
                document.apply(label, |level| level.routes[route].points[point] = at)
            }
        }
    }

    pub fn release(&mut self) {
        self.drag = None;
    }

    /// Drops the innermost thing under way. The document takes back a drag's edits by itself.
    pub fn cancel(&mut self) {
        match self.drag.take() {
            Some(Drag::Block { area, .. }) => self.selection = Some(area),
            Some(Drag::Marquee { .. }) => self.selection = None,
            Some(Drag::Point { .. }) => self.point = None,
            Some(_) => {}
            None if self.floating.is_some() => self.floating = None,
            None if !self.draft.is_empty() => self.draft.clear(),
            None => (self.selection, self.route, self.point, self.standing) = (None, None, None, None),
        }
    }

    /// Adds the route being drawn, if it has two points, and selects it.
    pub fn finish_route(&mut self, document: &mut Document) -> Outcome {
        if self.draft.len() > 1 {
            let points = self
                .draft
                .iter()
                .map(|&at| if self.mode == RouteMode::Pathfind { self.snapped(at, self.mode) } else { at });
            let route = Route { mode: self.mode, points: points.collect(), ..Route::default() };
            self.route = Some(document.apply("Draw route", |level| roads::add_route(level, route))?);
            (self.tool, self.point) = (Tool::Select, None);
        }
        self.draft.clear();
        Ok(())
    }

    /// What a press would do.
    pub fn hint(&self, level: &Level, pointer: Pointer) -> String {
        let tile = self.tile.name();
        match self.tool {
            _ if self.floating.is_some() => "Click to put the tiles down; Esc drops them".into(),
            _ if self.drag.is_some() => "Esc cancels".into(),
            Tool::Brush => format!("Drag to paint {tile}; right-drag erases, Alt-click picks"),
            Tool::Line => format!("Drag a line of {tile}"),
            Tool::Rectangle => format!("Drag a rectangle of {tile}"),
            Tool::Fill => format!("Click to fill with {tile}"),
            Tool::Erase => "Drag to turn tiles back into grass".into(),
            Tool::Pick => "Click to paint with this kind of tile".into(),
            Tool::Route if self.draft.is_empty() => "Click where enemies appear".into(),
            Tool::Route => {
                "Click to add a point; Enter finishes at the goal, Backspace drops a point, Esc cancels".into()
            }
            Tool::Place if self.would_grab(level, pointer) => "Drag to move it; a right-click takes it away".into(),
            Tool::Place => "Click to have this stand here from the start".into(),
            Tool::Select => match self.handle(level, pointer) {
                Some(Handle::Standing(_)) => "Drag to move it; Delete takes it away once selected".into(),
                Some(Handle::Selection(_)) => "Drag to move these tiles; Delete clears them".into(),
                Some(Handle::Point { point, .. }) => {
                    format!("Drag to move point {}; Delete removes it once selected", point + 1)
                }
                Some(Handle::Leg { route, .. }) if self.route == Some(route) => "Drag to insert a point".into(),
                Some(Handle::Leg { route, .. }) => format!("Click to select the route {}", level.routes[route].id),
                None => "Drag to select tiles".into(),
            },
        }
    }
}

fn distance_to_leg(at: Point, from: Point, to: Point) -> f64 {
    let (dx, dy) = (to.x - from.x, to.y - from.y);
    let along = (((at.x - from.x) * dx + (at.y - from.y) * dy) / from.distance_squared(to).max(1e-12)).clamp(0.0, 1.0);
    at.distance(Point::new(from.x + dx * along, from.y + dy * along))
}
