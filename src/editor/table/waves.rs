//! The columns of the wave table. A wave's own cells are on the row of its first group.

use super::column::{Column, Kind, Row, Value};
use crate::editor::derived::{self, WaveTotals};
use crate::level::{Group, Level, Place, Scale, Wave, fields::HasNumbers};
use std::rc::Rc;

pub fn rows_of(level: &Level, wave: usize) -> impl Iterator<Item = Place> {
    let count = level.waves[wave].groups.len();
    (0..count).map(move |group| Place::Group { wave, group }).chain((count == 0).then_some(Place::Wave(wave)))
}

pub fn columns(level: &Level) -> Vec<Column> {
    let totals: Rc<[WaveTotals]> = derived::wave_totals(level).into();
    // The index of the first wave that a row stands for.
    let first_wave = |totals: &[WaveTotals], place| {
        let (Place::Wave(row) | Place::Group { wave: row, group: 0 }) = place else { return None };
        let first = totals.partition_point(|wave| wave.row < row);
        totals.get(first).is_some_and(|wave| wave.row == row).then_some(first)
    };
    let figure = |title, unit, help, of: fn(&WaveTotals) -> f64| {
        let totals = Rc::clone(&totals);
        let get = move |_: &Level, place| {
            first_wave(&totals, place).map_or(Value::Blank, |at| Value::Number(of(&totals[at])))
        };
        Column::derived(title, unit, help, get).under("On paper")
    };
    let figures = [
        figure("Total", "hp", "The hp of the row's first wave, with scale, growth and children.", |it| it.hp),
        figure("Pressure", "hp/s", "That hp over the time in which the wave appears.", |it| it.hp_per_second),
        figure("Bounty", "gold", "What killing all of it pays.", |it| it.bounty),
        figure("So far", "gold", "The gold of a player who has killed everything and spent nothing.", |it| {
            it.gold_so_far
        }),
    ];
    let number = Column::derived("Wave", "", "The waves of a game that this row stands for.", move |level, place| {
        Wave::at(level, place).map_or(Value::Blank, |wave| match first_wave(&totals, place) {
            Some(first) if wave.repeat > 1 => Value::Text(format!("{}–{}", first + 1, first + wave.repeat as usize)),
            Some(first) => Value::Text((first + 1).to_string()),
            None => Value::Text("none".into()),
        })
    });

    let enemies = Kind::Choice(level.preset.enemies.iter().map(|enemy| enemy.id.clone()).collect());
    let enemy_of =
        |level: &Level, place| Value::Text(Group::at(level, place).map(|it| it.enemy.clone()).unwrap_or_default());
    let enemy = Column::new("enemy", enemies, "Who comes.", enemy_of, |level, place, enemy| {
        match (place, Group::at_mut(level, place)) {
            (_, Some(group)) => group.enemy = enemy.text(),
            (Place::Wave(wave), None) => {
                level.waves[wave].groups.push(Group { enemy: enemy.text(), ..Group::default() })
            }
            _ => {}
        }
        Ok(())
    });
    let routes = Kind::Choice([String::new()].into_iter().chain(level.routes.iter().map(|it| it.id.clone())).collect());
    let help = "The route that the group takes. With none named, each enemy draws one by weight.";
    let mut route =
        Column::text("route", routes, help, |it: &Group| it.route.clone(), |it, id| it.route = id).or_else("any");
    route.usual = (level.routes.len() < 2).then(|| route.cleared.clone());
    let help = "Scale and growth leave its count alone, as for a boss.";
    let fixed = Column::flag("fixed_count", help, |it: &Group| it.fixed_count, |it, flag| it.fixed_count = flag);
    let of_group = [enemy.or_else("nobody")]
        .into_iter()
        .chain(Column::numbers::<Group>(&[]))
        .chain([route, fixed.optional_when_clear()]);

    let factors = Scale::NUMBERS.iter().map(|field| {
        let about = (&*format!("{}_factor", field.name), field.unit, field.bounds, field.help);
        let column =
            Column::number(about, |it: &Wave| (field.get)(&it.scale), |it, value| (field.set)(&mut it.scale, value));
        column.optional(Value::Number(1.0))
    });
    let of_wave = Column::numbers::<Wave>(&["repeat"]).chain(factors).map(|column| column.under("Whole wave"));
    [number].into_iter().chain(of_group).chain(of_wave).chain(figures).collect()
}
