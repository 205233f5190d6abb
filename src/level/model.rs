//! A level: its map, routes and economy, and what stands on it at the start.

use super::fields::declare::*;
use super::{Cell, Increase, Pacing, Point, Preset, Scale, Targets, Tile, TileLooks, TileMap, Tower, UpgradeSet, Wave};

records! {
    @in_memory
    /// A level with its roster at hand, whether that came from the level's own file or from a shared one.
    pub struct Level {
        /// The level's title.
        name: String => NAME,
        notes: String => NOTES,
        /// Gold and lives.
        economy: Economy => part::<Economy>(),
        /// Factors on every wave.
        scale: Scale => part::<Scale>(),
        /// Factors that compound from each wave to the next.
        growth: Scale => part::<Scale>(),
        /// What each wave adds to the one before, in a straight line.
        increase: Increase => part::<Increase>().since(2),
        /// When a countdown begins: as the wave before is cleared, as its last enemy appears, or as it starts.
        pacing: Pacing => choice::<Pacing>(),
        /// Ids of towers, abilities and upgrades (`tower.upgrade`) that the level does not offer.
        banned: Vec<String> => other().at_most(limits::BANS),
        /// The map, row by row.
        tiles: TileMap = TileMap::filled(20, 12, Tile::Grass) => other(),
        /// How each kind of tile is drawn.
        tile_looks: TileLooks => part::<TileLooks>().under(Topic::Look),
        /// Grass is drawn as pads to build on, and rock as the open ground between them.
        pads: bool => flag().since(2).under(Topic::Look),
        /// A PNG file, relative to the level's, that is stretched over the map's tiles. Empty for none.
        backdrop: String => text(Text::Sprite).since(2).under(Topic::Look),
        /// Where the backdrop's top left and bottom right corners lie. Empty for the map's own.
        backdrop_corners: Vec<Point> => points().at_most(2).since(2).under(Topic::Look),
        /// The ways from spawns to goals.
        routes: Vec<Route> => rows::<Route>(limits::ROUTES),
        /// The player may wall the way off with towers that have hp, and walkers then break through.
        sealing: bool => flag().since(2),
        /// The roster.
        preset: Preset => part::<Preset>(),
        /// The shared file that `preset` came from, relative to the level. `None` when the roster is the level's own.
        preset_link: Option<String> => other().under(Topic::Look),
        /// Towers that stand from the start.
        built: Vec<BuiltTower> => rows::<BuiltTower>(limits::BUILT_TOWERS).since(2),
        /// Allies that the player moves about.
        heroes: Vec<Hero> => rows::<Hero>(limits::HEROES).since(2),
        /// The waves in order.
        waves: Vec<Wave> => rows::<Wave>(limits::WAVES as usize),
        /// What the level is meant to be like to play.
        targets: Targets => other(),
        /// The folder of people's recordings, relative to the level's file. Empty for `NAME.playtests` beside it.
        playtests: String => text(Text::Free).since(2).under(Topic::Look),
        custom: Custom => CUSTOM,
    }
}

choices! {
    /// How walkers get from one point of a route to the next.
    pub enum RouteMode { Waypoints, Pathfind }
}

records! {
    /// Gold and lives.
    pub struct Economy {
        /// Gold at the start.
        gold: u64 = 200 => number("gold", Bounds::WHOLE_AMOUNT),
        /// Lives at the start.
        lives: u64 = 20 => number("lives", Bounds::whole(1.0, 1e12)),
        /// The player may sell towers.
        selling: bool = true => flag(),
        /// The share of the gold spent on a tower that selling it returns.
        refund: f64 = 0.7 => number("", Bounds::FRACTION),
        /// Gold that comes in by the second.
        income: f64 => number("gold/s", Bounds::AMOUNT),
        /// The share of the gold held that each cleared wave pays.
        interest: f64 => number("", Bounds::FACTOR),
        /// The most interest that one wave pays.
        interest_cap: u64 = limits::GOLD => number("gold", Bounds::WHOLE_AMOUNT),
        /// Gold for each second of countdown skipped by calling a wave.
        early_bonus: f64 => number("gold/s", Bounds::AMOUNT),
        /// What restoring all of a tower's hp costs, as a share of its price.
        repair: f64 = 0.5 => number("", Bounds::FACTOR).since(2),
    }

    /// A way from a spawn to a goal.
    pub struct Route {
        id: String => ID,
        /// Whether walkers go straight from point to point, or find the shortest walk.
        mode: RouteMode => choice::<RouteMode>(),
        /// The spawn, the points on the way, and the goal.
        points: Vec<Point> => points().at_most(limits::ROUTE_POINTS),
        /// How often enemies with no route draw this one. At 0 it is taken only by name.
        weight: f64 = 1.0 => number("", Bounds::FACTOR),
        custom: Custom => CUSTOM,
    }

    /// A tower that stands from the start.
    pub struct BuiltTower {
        /// Its kind.
        tower: String => link(RowKind::Tower).required(),
        /// The top left of its tiles.
        at: Cell => points().required(),
        /// The upgrades that it has.
        upgrades: Vec<String> => links(RowKind::Upgrade).at_most(limits::UPGRADES),
    }

    /// An ally that is there from the start, and goes where the player sends it.
    pub struct Hero {
        /// Its kind.
        ally: String => link(RowKind::Ally).required(),
        /// Its first post.
        at: Point => points().required(),
    }
}

impl Level {
    pub fn is_banned(&self, id: &str) -> bool {
        self.banned.iter().any(|banned| banned == id)
    }

    pub fn is_upgrade_banned(&self, tower: &str, upgrade: &str) -> bool {
        self.banned.iter().any(|banned| banned.split_once('.') == Some((tower, upgrade)))
    }

    /// Where the backdrop's top left and bottom right corners lie. Swapped coordinates flip it.
    pub fn backdrop_frame(&self) -> [Point; 2] {
        let far = Point::new(self.tiles.width() as f64 - 0.5, self.tiles.height() as f64 - 0.5);
        self.backdrop_corners[..].try_into().unwrap_or([Point::new(-0.5, -0.5), far])
    }

    /// What is left where tiles are erased. Grass would be a field of pads on a level that draws it so.
    #[cfg_attr(not(feature = "gui"), allow(dead_code))]
    pub fn bare_tile(&self) -> Tile {
        if self.pads { Tile::Rock } else { Tile::Grass }
    }

    pub fn route_index(&self, id: &str) -> Option<usize> {
        self.routes.iter().position(|route| route.id == id)
    }

    /// The number of waves in a game, repeats included.
    pub fn wave_count(&self) -> u64 {
        self.waves.iter().map(|wave| u64::from(wave.repeat)).sum()
    }
}

impl BuiltTower {
    /// `tower` is the row of its kind.
    pub fn upgrade_set(&self, tower: &Tower) -> UpgradeSet {
        self.upgrades.iter().filter_map(|id| tower.upgrade_index(id)).fold(UpgradeSet::NONE, UpgradeSet::with)
    }
}
