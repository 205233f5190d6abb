//! The columns of the wave table. A wave's own cells are on the row of its first group.

use super::column::{Column, Kind, Row, Value};
use super::{Form, Link, declared};
use crate::editor::derived::{self, WaveTotals};
use crate::level::{Group, Level, Place, Wave, fields::RowKind};
use std::rc::Rc;

pub fn rows_of(level: &Level, wave: usize) -> impl Iterator<Item = Place> {
    let count = level.waves[wave].groups.len();
    (0..count).map(move |group| Place::Group { wave, group }).chain((count == 0).then_some(Place::Wave(wave)))
}

pub fn columns(level: &Level, rows: &[Place]) -> Vec<Column> {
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

    let (leading, optional) = declared::columns::<Group>(level, rows);
    let of_group = leading.into_iter().chain(optional).map(|column| match column.key.as_str() {
        "enemy" => enemy(level, &column.help),
        "pool" => column.then(|level, place| {
            let drawing = Group::at_mut(level, place).filter(|group| !group.pool.is_empty());
            drawing.into_iter().for_each(|group| group.enemy.clear());
        }),
        "route" if level.routes.len() > 1 => column.always_shown(),
        _ => column.under(""),
    });
    let (leading, optional) = declared::columns::<Wave>(level, rows);
    let of_wave = leading.into_iter().chain(optional).map(|mut column| {
        // A group may have a custom field of the same name.
        if column.key.starts_with("custom.") {
            column.key.insert_str(0, "wave.");
        }
        column.under("Whole wave")
    });
    [number].into_iter().chain(of_group).chain(of_wave).chain(figures).collect()
}

/// Choosing one takes the place of a pool, and gives an empty wave its first group.
fn enemy(level: &Level, help: &str) -> Column {
    let enemies = Kind::Choice(level.preset.enemies.iter().map(|enemy| enemy.id.clone()).collect());
    let get =
        |level: &Level, place| Value::Text(Group::at(level, place).map(|it| it.enemy.clone()).unwrap_or_default());
    let column = Column::new("enemy", enemies, help, get, |level, place, enemy| {
        match (place, Group::at_mut(level, place)) {
            (_, Some(group)) => (group.enemy, group.pool) = (enemy.text(), Default::default()),
            (Place::Wave(wave), None) => {
                level.waves[wave].groups.push(Group { enemy: enemy.text(), ..Group::default() })
            }
            _ => {}
        }
        Ok(())
    });
    let has_pools = level.waves.iter().flat_map(|wave| &wave.groups).any(|group| !group.pool.is_empty());
    let column = column.linking(Link { kind: RowKind::Enemy, form: Form::One });
    column.or_else(if has_pools { "from the pool" } else { "nobody" })
}
