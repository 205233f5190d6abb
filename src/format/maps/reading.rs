//! From an imported map to a level's tiles and routes.

use super::ground::Ground;
use super::imported_map::{Figure, ImportedMap, Object};
use super::searched_routes::{self, Marker};
use super::{Choices, LayerUse, Meaning, drawn_routes, starter, words};
use crate::level::{Cell, Level, Point, Preset, Route, TileMap, check, did_you_mean, limits};
use std::collections::{BTreeSet, HashSet};

/// One way to read a map.
#[derive(Clone, Debug)]
pub struct Reading {
    pub name: String,
    pub tiles: TileMap,
    pub routes: Vec<Route>,
    /// Why there is no route, if there is none. A spawn and a goal from the user would fix it.
    pub no_route: Option<String>,
    /// Each decision that the file left open, as a sentence.
    pub guesses: Vec<String>,
    /// The kinds of tile, commonest first.
    pub legend: Vec<Item>,
    pub layers: Vec<Item>,
}

/// A kind of tile or a layer, which [`Choices`] can name.
#[derive(Clone, Debug)]
pub struct Item {
    pub name: String,
    /// Its tiles or objects.
    pub count: usize,
    pub meaning: Option<Meaning>,
}

type Objects<'a> = Vec<(&'a Object, Option<Meaning>)>;

pub fn interpret(map: &ImportedMap, choices: &Choices) -> Result<Reading, String> {
    let choices = &resolved(map, choices)?;
    let objects = explained_objects(map, choices);
    let mut ground = Ground::of_layers(map, choices, &objects);
    let mut guesses = map.notes.clone();
    report_marks(&ground, &objects, choices, &mut guesses);
    ground.add_shapes(&objects)?;
    let (mut routes, no_route) = match find_routes(&mut ground, &objects, choices, &mut guesses) {
        Ok(routes) => (routes, None),
        Err(cause) => (Vec::new(), Some(cause)),
    };
    if choices.reverse {
        routes.iter_mut().for_each(|route| route.points.reverse());
    }
    give_ids(&mut routes);
    guesses.push(match ground.slots_only {
        true => "Towers go only where the map marks a place for them; other ground is rock.".into(),
        false => "The map marks no places for towers, so they may go on all grass and field.".into(),
    });
    guesses.dedup();
    let level = Level { tiles: ground.tiles(), routes, ..Level::default() };
    if let Some(problem) = check::invalid(&level).first() {
        return Err(problem.to_string());
    }
    let (legend, layers) = (legend(&ground), layers(&ground, &objects));
    Ok(Reading { name: map.name.clone(), tiles: level.tiles, routes: level.routes, no_route, guesses, legend, layers })
}

fn layer_names(map: &ImportedMap) -> BTreeSet<&String> {
    map.layers.iter().map(|layer| &layer.name).chain(map.objects.iter().map(|object| &object.layer)).collect()
}

/// The choices with each layer under its full name. One that names nothing in the map is a mistake.
fn resolved(map: &ImportedMap, choices: &Choices) -> Result<Choices, String> {
    let unknown = |what: &str, name: &str, known: &BTreeSet<&String>| {
        let listed: Vec<_> = known.iter().take(20).map(|name| format!("`{name}`")).collect();
        format!("the map has no {what} `{name}`; it has {}{}", listed.join(", "), did_you_mean(name, known))
    };
    let keys: BTreeSet<_> = map.swatches.iter().map(|swatch| &swatch.key).collect();
    if let Some(key) = choices.legend.keys().find(|key| !keys.contains(key)) {
        return Err(unknown("tile", key, &keys));
    }
    let is_outside = |cell: &&Cell| map.index(cell.x.into(), cell.y.into()).is_none();
    if let Some(cell) = choices.spawns.iter().chain(&choices.goals).find(is_outside) {
        return Err(format!("{cell} is off the map, which runs to ({}, {})", map.width - 1, map.height - 1));
    }
    let names = layer_names(map);
    let full_name = |(name, &role): (&String, &LayerUse)| {
        let is_meant = |full: &&&String| full.rsplit('/').next().is_some_and(|last| last.eq_ignore_ascii_case(name));
        let found = names.get(name).or_else(|| names.iter().find(is_meant));
        found.map(|&full| (full.clone(), role)).ok_or_else(|| unknown("layer", name, &names))
    };
    Ok(Choices { layers: choices.layers.iter().map(full_name).collect::<Result<_, _>>()?, ..choices.clone() })
}

fn explained_objects<'a>(map: &'a ImportedMap, choices: &Choices) -> Objects<'a> {
    let choice = |object: &Object| choices.layers.get(&object.layer).copied();
    let routes_are_chosen = map.objects.iter().any(|object| choice(object) == Some(LayerUse::Only));
    let explain = |object: &'a Object| {
        let guess = meaning_of_object(object);
        let shows_the_way = matches!(guess, None | Some(Meaning::ROAD | Meaning::Spawn | Meaning::Goal));
        let meaning = match choice(object) {
            Some(LayerUse::As(meaning)) => Some(meaning),
            Some(LayerUse::Only) if matches!(guess, None | Some(Meaning::Ignore)) => Some(Meaning::ROAD),
            None if routes_are_chosen && shows_the_way => Some(Meaning::Ignore),
            _ => guess,
        };
        (object, meaning)
    };
    map.objects.iter().map(explain).collect()
}

pub(super) fn meaning_of_object(object: &Object) -> Option<Meaning> {
    if drawn_routes::exported_mode(object).is_some() {
        return Some(Meaning::ROAD);
    }
    let own = match (words::meaning_of_name(&object.class), words::meaning_of_name(&object.name)) {
        (None, None) if words::names_a_stop(&object.name) && words::meaning_of_layer(&object.layer).is_none() => {
            Some(Meaning::ROAD)
        }
        // A waypoint that is named `start` is the spawn.
        (Some(Meaning::ROAD), Some(end @ (Meaning::Spawn | Meaning::Goal))) => Some(end),
        (class, name) => class.or(name),
    };
    let meaning = match (own, words::says_buildable(&object.properties)) {
        // The class may be that of a picture or template, which one object sets aside.
        (Some(Meaning::Slot), Some(false)) => Some(Meaning::ROCK),
        (Some(Meaning::ROCK), Some(true)) => Some(Meaning::Slot),
        _ => own.or_else(|| words::meaning_of_properties(&object.properties)),
    };
    let meaning = meaning.or_else(|| words::meaning_of_properties(&object.layer_properties));
    let names_a_way = || [&object.class, &object.name, &object.layer].into_iter().any(|name| words::names_a_way(name));
    match (meaning.or_else(|| words::meaning_of_layer(&object.layer)), &object.figure) {
        // `pathToBase` and `towerDefensePath` are routes all the same.
        (Some(Meaning::Goal | Meaning::GRASS | Meaning::FIELD), Figure::Line(_)) => Some(Meaning::ROAD),
        (Some(Meaning::Slot | Meaning::Ignore), Figure::Line(_)) if names_a_way() => Some(Meaning::ROAD),
        (meaning, _) => meaning,
    }
}

fn find_routes(
    ground: &mut Ground,
    objects: &Objects,
    choices: &Choices,
    guesses: &mut Vec<String>,
) -> Result<Vec<Route>, String> {
    let map = ground.map;
    let markers = |chosen: &[Cell], meaning| -> Vec<Marker> {
        let drawn = objects
            .iter()
            .filter(|object| object.1 == Some(meaning))
            .map(|(object, _)| Marker { cell: map.cell_at(object.centre()), tag: words::pairing_tag(&object.name) });
        match chosen {
            [] => drawn.chain(searched_routes::marker_tiles(ground, meaning)).collect(),
            _ => chosen.iter().map(|&cell| cell.into()).collect(),
        }
    };
    let (mut spawns, mut goals) = (markers(&choices.spawns, Meaning::Spawn), markers(&choices.goals, Meaning::Goal));
    let mut about_drawn = Vec::new();
    let mut drawn = drawn_routes::find(map, objects, &mut about_drawn);
    if drawn.is_empty() && (spawns.is_empty() || goals.is_empty()) {
        drawn = drawn_routes::find_in_unnamed_points(map, objects, &mut about_drawn);
    }
    let ends_are_chosen = !(choices.spawns.is_empty() && choices.goals.is_empty());
    let is_exported = objects.iter().any(|(object, _)| drawn_routes::exported_mode(object).is_some());
    // A route that leaves the limits is refused later, and tracing it could take long.
    let is_in_reach =
        drawn.iter().flat_map(|route| &route.points).all(|p| p.x.abs().max(p.y.abs()) <= limits::COORDINATE);
    if !drawn.is_empty() && is_in_reach && !is_exported && !ground.has(Meaning::ROAD) {
        // Where all the ground's art is flagged as buildable, the route would otherwise be built on.
        let all_is_slot = ground.marks.iter().all(|&mark| mark == Some(Meaning::Slot));
        ground.pave(&drawn, ends_are_chosen || all_is_slot);
        guesses.push("No tiles are marked as road, so road was laid under the routes.".into());
    }
    if !drawn.is_empty() && !ends_are_chosen {
        guesses.append(&mut about_drawn);
        return Ok(drawn);
    }
    let ends = |end: fn(&Route) -> Option<&Point>| {
        let cells: BTreeSet<_> = drawn.iter().filter_map(end).map(|&point| map.cell_at(point)).collect();
        cells.into_iter().map(Marker::from).collect()
    };
    if !drawn.is_empty() && choices.spawns.is_empty() {
        spawns = ends(|route| route.points.first());
    } else if !drawn.is_empty() && choices.goals.is_empty() {
        goals = ends(|route| route.points.last());
    }
    searched_routes::find(ground, spawns, goals, guesses)
}

fn give_ids(routes: &mut [Route]) {
    let mut taken = HashSet::new();
    for (route, number) in routes.iter_mut().zip(1..) {
        let name = route.id.replace(['.', '='], "_");
        let stem = if name.is_empty() { "route" } else { &name };
        let numbered = (number..).map(|number: usize| format!("{stem}{number}"));
        let mut candidates = Some(name.clone()).filter(|name| !name.is_empty()).into_iter().chain(numbered);
        route.id = candidates.find(|id| taken.insert(id.clone())).unwrap_or_default();
    }
}

fn phrase(meaning: Meaning) -> &'static str {
    match meaning {
        Meaning::Slot => "a place for towers",
        Meaning::Spawn => "a spawn",
        Meaning::Goal => "a goal",
        Meaning::Ignore => "scenery",
        Meaning::Tile(tile) => tile.name(),
    }
}

fn report_marks(ground: &Ground, objects: &Objects, choices: &Choices, guesses: &mut Vec<String>) {
    for used in ground.layers.iter().filter(|used| !choices.layers.contains_key(&used.layer.name)) {
        guesses.extend(used.meaning.map(|meaning| format!("The layer `{}` is {}.", used.layer.name, phrase(meaning))));
    }
    let legend = legend(ground);
    for meaning in Meaning::ALL {
        let tiles =
            legend.iter().filter(|item| item.meaning == Some(meaning) && !choices.legend.contains_key(&item.name));
        let keys: Vec<_> = tiles.map(|item| format!("`{}`", item.name)).collect();
        if !keys.is_empty() {
            let more = if keys.len() > 8 { " and more" } else { "" };
            let keys = keys[..keys.len().min(8)].join(", ");
            guesses.push(format!("Tile {keys}{more} is {}, going by its name or properties.", phrase(meaning)));
        }
    }
    for meaning in [Meaning::Slot, Meaning::ROCK, Meaning::FIELD, Meaning::GRASS] {
        let mut found = objects.iter().filter(|object| object.1 == Some(meaning));
        if let Some((first, _)) = found.next() {
            let (count, layer) = (found.count() + 1, &first.layer);
            let subject = if count == 1 { "One object marks".into() } else { format!("{count} objects each mark") };
            guesses.push(format!("{subject} {}, as in the layer `{layer}`.", phrase(meaning)));
        }
    }
}

fn legend(ground: &Ground) -> Vec<Item> {
    let swatches = ground.map.swatches.iter().zip(&ground.counts).zip(&ground.meanings);
    let items = swatches.map(|((swatch, &count), &meaning)| Item { name: swatch.key.clone(), count, meaning });
    let mut items: Vec<_> = items.filter(|item| item.count > 0).collect();
    items.sort_by_key(|item| std::cmp::Reverse(item.count));
    items
}

fn layers(ground: &Ground, objects: &Objects) -> Vec<Item> {
    let of_tiles = ground.map.layers.iter().map(|layer| {
        let used = ground.layers.iter().find(|used| std::ptr::eq(used.layer, layer));
        let meaning = used.map_or(Some(Meaning::Ignore), |used| used.meaning);
        Item { name: layer.name.clone(), count: super::ground::filled(layer), meaning }
    });
    let of_objects = objects.chunk_by(|a, b| a.0.layer == b.0.layer).map(|layer| {
        let meaning = layer[0].1.filter(|_| layer.iter().all(|object| object.1 == layer[0].1));
        Item { name: layer[0].0.layer.clone(), count: layer.len(), meaning }
    });
    of_tiles.chain(of_objects).collect()
}

impl Reading {
    /// A level with this roster, and waves to start from.
    pub fn new_level(&self, preset: Preset) -> Level {
        let (name, tiles, routes) = (self.name.clone(), self.tiles.clone(), self.routes.clone());
        Level { name, tiles, routes, waves: starter::waves(&preset), preset, ..Level::default() }
    }

    /// Replaces a level's map and keeps all else. Returns what that meant for its waves.
    pub fn apply_to(&self, level: &mut Level) -> Vec<String> {
        let old = std::mem::replace(&mut level.routes, self.routes.clone());
        level.tiles = self.tiles.clone();
        let is_renaming =
            old.len() == self.routes.len() && old.iter().all(|route| level.route_index(&route.id).is_none());
        for (index, route) in level.routes.iter_mut().enumerate() {
            // Routes that the designer renamed after the last import are still the same routes.
            let before = if is_renaming { old.get(index) } else { old.iter().find(|old| old.id == route.id) };
            if let Some(before) = before {
                route.id.clone_from(&before.id);
                route.custom.clone_from(&before.custom);
                route.weight = if route.weight == 1.0 { before.weight } else { route.weight };
            }
        }
        let mut gone = BTreeSet::new();
        for group in level.waves.iter_mut().flat_map(|wave| &mut wave.groups) {
            if !group.route.is_empty() && level.routes.iter().all(|route| route.id != group.route) {
                gone.insert(std::mem::take(&mut group.route));
            }
        }
        gone.iter()
            .map(|id| format!("The route `{id}` is gone, so the groups that took it now take any route."))
            .collect()
    }
}
