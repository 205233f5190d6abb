//! Routes that the author drew: polylines, or points in order.

use super::ground::has_stretches_of_road;
use super::imported_map::{Figure, ImportedMap, Object};
use super::{Meaning, words};
use crate::level::{Point, Route, RouteMode, limits};
use std::collections::{BTreeMap, HashMap, HashSet};

/// A marker this near to a route's end, in tiles, marks that end.
const AT_THE_END: f64 = 1.6;

type Objects<'a> = [(&'a Object, Option<Meaning>)];

/// A route in one of our own exports, which is taken just as it stands.
pub fn exported_mode(object: &Object) -> Option<RouteMode> {
    match object.properties.get(&["mode"]).filter(|_| matches!(object.figure, Figure::Line(_)))? {
        "Waypoints" => Some(RouteMode::Waypoints),
        "Pathfind" => Some(RouteMode::Pathfind),
        _ => None,
    }
}

pub fn find(map: &ImportedMap, objects: &Objects, guesses: &mut Vec<String>) -> Vec<Route> {
    let mut routes = lines(objects, guesses);
    if routes.is_empty() {
        routes = ordered_points(map, objects, true, guesses);
    }
    if routes.is_empty() {
        let polygons =
            objects.iter().filter(|o| matches!(o.0.figure, Figure::Polygon(_)) && o.1 == Some(Meaning::ROAD));
        routes = polygons.map(|(object, _)| route(object, &object.name, object.points().to_vec())).collect();
        guesses.extend(routes.first().map(|_| "Routes follow the corners of the polygons named as paths.".into()));
    }
    routes
}

/// The last resort, where nothing else shows a way: points whose names say nothing.
pub fn find_in_unnamed_points(map: &ImportedMap, objects: &Objects, guesses: &mut Vec<String>) -> Vec<Route> {
    ordered_points(map, objects, false, guesses)
}

fn route(source: &Object, id: &str, points: Vec<Point>) -> Route {
    // Pixels seldom divide into tiles evenly, and a thousandth of a tile is finer than anyone draws.
    let steps = if exported_mode(source).is_some() { 1e9 } else { 1e3 };
    let round = |value: f64| (value * steps).round() / steps;
    let weight = source.property(&["weight"]).and_then(|text| text.parse().ok());
    Route {
        id: id.to_owned(),
        mode: exported_mode(source).unwrap_or_default(),
        points: points.into_iter().map(|point| Point::new(round(point.x), round(point.y))).collect(),
        weight: weight.filter(|&weight| limits::Bounds::FACTOR.check(weight).is_ok()).unwrap_or(1.0),
        ..Route::default()
    }
}

fn markers<'a>(objects: &'a Objects, meaning: Meaning) -> impl Iterator<Item = &'a Object> {
    let all = objects.iter().filter(move |o| o.1 == Some(meaning) && !matches!(o.0.figure, Figure::Line(_)));
    all.map(|object| object.0).take(limits::ROUTES)
}

fn lines(objects: &Objects, guesses: &mut Vec<String>) -> Vec<Route> {
    let is_line =
        |o: &Object| matches!(&o.figure, Figure::Line(points) if points.len() > 1) || exported_mode(o).is_some();
    let with =
        |test: fn(Option<Meaning>) -> bool| objects.iter().filter(|o| is_line(o.0) && test(o.1)).collect::<Vec<_>>();
    let named = with(|meaning| matches!(meaning, Some(Meaning::ROAD | Meaning::Spawn)));
    let lines = if named.is_empty() { with(|meaning| matches!(meaning, None | Some(Meaning::Goal))) } else { named };
    if let Some((first, _)) = lines.first() {
        guesses.push(format!("Routes follow the lines in the layer `{}`, each from its first point.", first.layer));
    }
    let (spawns, goals): (Vec<_>, Vec<_>) =
        (markers(objects, Meaning::Spawn).collect(), markers(objects, Meaning::Goal).collect());
    let is_at = |markers: &[&Object], end: Option<&Point>| {
        end.is_some_and(|&end| markers.iter().any(|marker| marker.centre().distance(end) <= AT_THE_END))
    };
    let mut routes = Vec::new();
    for (object, _) in lines.into_iter().take(limits::ROUTES + 1) {
        let mut points = object.points().to_vec();
        let runs = |from, to| is_at(&spawns, from) || is_at(&goals, to);
        if runs(points.last(), points.first()) && !runs(points.first(), points.last()) {
            points.reverse();
            guesses.push(format!(
                "Turned route {} round, to agree with the spawn or goal marked at its end.",
                routes.len() + 1
            ));
        }
        routes.push(route(object, &object.name, points));
    }
    routes
}

fn number(object: &Object) -> Option<u64> {
    let property = object.properties.get(&["order", "index", "number", "step", "sequence", "id"]);
    [property.unwrap_or_default(), &object.name, &object.class]
        .into_iter()
        .find_map(words::numbered)
        .map(|found| found.1)
}

/// Points with `named` are those called waypoints or the like; without, those that nothing explains.
fn ordered_points(map: &ImportedMap, objects: &Objects, named: bool, guesses: &mut Vec<String>) -> Vec<Route> {
    let boxes_are_road = has_stretches_of_road(objects);
    let is_waypoint = |&&(object, meaning): &&(&Object, Option<Meaning>)| match (meaning, &object.figure) {
        (_, Figure::Line(_) | Figure::Polygon(_)) => false,
        (Some(meaning), figure) => meaning == Meaning::ROAD && !(boxes_are_road && matches!(figure, Figure::Box(_))),
        (None, figure) => !named && (matches!(figure, Figure::Point(_)) || number(object).is_some()),
    };
    let mut sets = BTreeMap::<_, Vec<&Object>>::new();
    for &(object, _) in objects.iter().filter(is_waypoint) {
        let route = object.property(&["route", "path", "pathid", "lane"]).unwrap_or_default();
        let kind = if named { String::new() } else { stem(&object.class) + &stem(&object.name) };
        sets.entry((object.layer.as_str(), route, kind)).or_default().push(object);
    }
    let mut routes = Vec::new();
    for ((layer, name, _), members) in sets.into_iter().take(4 * limits::ROUTES) {
        let (chains, order) = put_in_order(members, objects);
        for chain in chains.into_iter().take(4 * limits::ROUTES) {
            let points = with_ends(map, &chain, objects);
            if points.len() > 1 && routes.len() <= limits::ROUTES {
                guesses.push(format!("A route joins {} points in the layer `{layer}`, {order}.", points.len()));
                let id = [name, &stem(&chain[0].name), layer].into_iter().find(|id| !id.is_empty()).map(str::to_owned);
                routes.push(route(chain[0], &id.unwrap_or_default(), points));
            }
        }
    }
    routes
}

/// What a numbered name has before its number.
fn stem(name: &str) -> String {
    words::numbered(name)
        .map_or("", |(stem, _)| stem)
        .trim_matches(|symbol: char| !symbol.is_alphanumeric())
        .to_lowercase()
}

/// Where numbers repeat there are several routes: `a1 a2 b1 b2`, `path1 path1 path2 path2`, or `1 2 3 1 2`.
fn split_by_numbers(mut members: Vec<&Object>, distinct: usize) -> Vec<Vec<&Object>> {
    let chunks = |members: &[&'_ Object], joins: fn(&Object, &Object) -> bool| {
        members.chunk_by(|a, b| joins(a, b)).map(<[_]>::len).collect::<Vec<_>>()
    };
    let lengths = if distinct == members.len() {
        members.sort_by_cached_key(|member| number(member));
        vec![members.len()]
    } else if members.iter().any(|member| stem(&member.name) != stem(&members[0].name)) {
        members.sort_by_cached_key(|member| (stem(&member.name), number(member)));
        chunks(&members, |a, b| stem(&a.name) == stem(&b.name))
    } else {
        let by_number = chunks(&members, |a, b| number(a) == number(b));
        if by_number.iter().all(|&length| length > 1) {
            by_number
        } else {
            chunks(&members, |a, b| number(a) <= number(b))
        }
    };
    let mut members = members.into_iter();
    lengths.into_iter().map(|length| members.by_ref().take(length).collect()).collect()
}

/// Every way along the `next` links, from a spawn or from a waypoint that nothing leads to.
fn follow_links<'a>(members: &[&'a Object], objects: &Objects<'a>) -> Vec<Vec<&'a Object>> {
    let by_id: HashMap<_, _> = objects.iter().map(|&(object, _)| (&object.id, object)).collect();
    let ids: HashSet<_> = members.iter().map(|member| &member.id).collect();
    let spawns = objects.iter().filter(|o| o.1 == Some(Meaning::Spawn) && o.0.next.iter().any(|id| ids.contains(id)));
    let linked: Vec<_> = spawns.map(|o| o.0).chain(members.iter().copied()).filter(|o| !o.next.is_empty()).collect();
    let led_to: HashSet<_> = linked.iter().flat_map(|object| &object.next).collect();
    let firsts = linked.iter().filter(|object| !led_to.contains(&object.id)).take(limits::ROUTES + 1);
    let (mut chains, mut done): (Vec<_>, _) = (firsts.map(|&first| vec![first]).collect(), 0);
    while done < chains.len() {
        let mut seen: HashSet<_> = chains[done].iter().map(|object| &object.id).collect();
        while let Some(&last) = chains[done].last() {
            let mut ahead = last.next.iter().filter(|id| !seen.contains(id)).filter_map(|id| by_id.get(id).copied());
            let Some(next) = ahead.next() else { break };
            for fork in ahead.take(limits::ROUTES + 1 - chains.len()) {
                chains.push([&chains[done][..], &[fork]].concat());
            }
            seen.insert(&next.id);
            chains[done].push(next);
        }
        done += 1;
    }
    chains.retain(|chain| chain.len() > 1);
    chains
}

fn put_in_order<'a>(members: Vec<&'a Object>, objects: &Objects<'a>) -> (Vec<Vec<&'a Object>>, &'static str) {
    if members.iter().any(|member| !member.next.is_empty()) {
        let chains = follow_links(&members, objects);
        if !chains.is_empty() {
            return (chains, "each leading to its `next`");
        }
    }
    match members.iter().map(|member| number(member)).collect::<Option<HashSet<_>>>() {
        Some(numbers) if numbers.len() > 1 => {
            (split_by_numbers(members, numbers.len()), "in the order of their numbers")
        }
        _ => (vec![members], "in the file's order"),
    }
}

/// The waypoints, between the nearest spawn and goal. A route that ends at the map's edge needs none from another
/// layer, and a layer of several nameless `spawnpoints` may be for anything.
fn with_ends(map: &ImportedMap, chain: &[&Object], objects: &Objects) -> Vec<Point> {
    let end = |waypoint: &Object, other_end: &Object, meaning| {
        let at = waypoint.centre();
        let is_inland = at.x.min(at.y) > 0.5 && at.x < map.width as f64 - 1.5 && at.y < map.height as f64 - 1.5;
        let is_alone = markers(objects, meaning).count() == 1;
        let is_meant = |marker: &&Object| {
            let is_named = !(marker.name.is_empty() && marker.class.is_empty());
            let is_at_this_end = marker.centre().distance(at) <= marker.centre().distance(other_end.centre());
            marker.layer == waypoint.layer || (is_inland && is_at_this_end && (is_named || is_alone))
        };
        let meant = markers(objects, meaning).filter(is_meant).map(Object::centre);
        meant.min_by(|a, b| a.distance(at).total_cmp(&b.distance(at)))
    };
    let (first, last) = (chain[0], chain[chain.len() - 1]);
    let (spawn, goal) = (end(first, last, Meaning::Spawn), end(last, first, Meaning::Goal));
    let mut points: Vec<_> = spawn.into_iter().chain(chain.iter().map(|object| object.centre())).chain(goal).collect();
    points.dedup();
    points
}
