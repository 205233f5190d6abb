//! The columns of the roster's tables.

use super::column::{Column, Row, Value};
use super::declared;
use crate::editor::derived::{self, Measure, Measured};
use crate::editor::ids;
use crate::level::{Ally, Enemy, Level, Place, Skill, SkillTarget, Stat, Tower, Upgrade, fields::Topic, schedule};
use std::sync::Arc;

/// The figures stand between the columns that are always on show and the optional ones.
pub fn with_figures<R: Row>(level: &Level, rows: &[Place], figures: impl IntoIterator<Item = Column>) -> Vec<Column> {
    let (leading, optional) = declared::columns::<R>(level, rows);
    leading.into_iter().chain(figures.into_iter().map(|figure| figure.under("Figures"))).chain(optional).collect()
}

fn figure(title: &str, unit: &'static str, help: &str, of: impl Fn(&Level, Place) -> Option<f64> + 'static) -> Column {
    Column::derived(title, unit, help, move |level, place| of(level, place).map_or(Value::Blank, Value::Number))
}

fn dps(measured: &Arc<Measured>) -> Column {
    let measured = Arc::clone(measured);
    let help = "Measured: its damage a second, troops and skills included, to one still target with no armor.";
    figure("DPS", "hp/s", help, move |_, place| measured.get(&Measure::Dps(place)).copied())
}

fn gain(title: &str, help: &str, measured: &Arc<Measured>) -> Column {
    let measured = Arc::clone(measured);
    figure(title, "DPS/100 gold", help, move |level, place| derived::gain(level, &measured, place))
}

pub fn towers(level: &Level, rows: &[Place], measured: &Arc<Measured>) -> Vec<Column> {
    let total_cost =
        figure("Total cost", "gold", "The tower with its most expensive line of upgrades.", |level, place| {
            let tower = Tower::at(level, place)?;
            let price =
                |upgrade: usize| Some(&tower.upgrades[upgrade]).filter(|it| it.kills == 0).map_or(0, |it| it.cost);
            let ends = (0..tower.upgrades.len()).map(|end| tower.lineage(end).iter().map(price).sum());
            Some((tower.cost + ends.max().unwrap_or(0)) as f64)
        });
    with_figures::<Tower>(
        level,
        rows,
        [dps(measured), gain("Value", "The DPS that 100 gold buys.", measured), total_cost],
    )
}

pub fn upgrades(level: &Level, rows: &[Place], measured: &Arc<Measured>) -> Vec<Column> {
    let total = figure("Total cost", "gold", "The tower, this upgrade and all that it comes after.", |level, place| {
        let (Place::Upgrade { tower, upgrade }, Some(_)) = (place, Upgrade::at(level, place)) else { return None };
        Some(derived::before_and_after(&level.preset.towers[tower], upgrade).1.cost as f64)
    });
    let figures = [total, dps(measured), gain("Gain", "The DPS that this step adds for 100 gold.", measured)];
    let mut columns = with_figures::<Upgrade>(level, rows, figures);
    // The tree and the inspector edit these, from both ends.
    columns.retain(|column| column.key != "excludes");
    columns
}

pub fn allies(level: &Level, rows: &[Place], measured: &Arc<Measured>) -> Vec<Column> {
    let columns = with_figures::<Ally>(level, rows, [dps(measured)]).into_iter();
    columns
        .map(|column| if column.section == Topic::Troops.title() { column.under("Movement") } else { column })
        .collect()
}

/// An ally's upgrades are earned, and not bought.
pub fn ally_upgrades(level: &Level, rows: &[Place], measured: &Arc<Measured>) -> Vec<Column> {
    let columns =
        with_figures::<Upgrade>(level, rows, [dps(measured)]).into_iter().map(|column| match column.key.as_str() {
            "cost" => column.optional(),
            "kills" => column.always_shown(),
            _ => column,
        });
    columns.collect()
}

/// The level's heroes, after the towers that attack or have troops or skills which may.
pub fn fighters(level: &Level) -> impl Iterator<Item = Place> {
    let fights = |tower: &Tower| {
        let has = |stat| tower.stats.get(&stat).is_some_and(|&value| value > 0.0);
        let attacks = |skill: &Skill| skill.on == SkillTarget::Foes && tower.skills.contains(&skill.id);
        has(Stat::FireRate) || has(Stat::Troops) || level.preset.skills.iter().any(attacks)
    };
    let towers = level.preset.towers.iter().enumerate().filter(move |(_, tower)| fights(tower));
    let heroes = level.heroes.iter().filter_map(|hero| level.preset.ally_index(&hero.ally));
    towers.map(|(index, _)| Place::Tower(index)).chain(heroes.map(Place::Ally))
}

pub fn kills(level: &Level, wave: Option<usize>, measured: &Arc<Measured>) -> Vec<Column> {
    let scale = schedule::scale_of(level, wave);
    let mut columns = vec![
        Column::derived("Enemy", "", "The enemy that is shot at.", |level, place| {
            Enemy::at(level, place).map_or(Value::Blank, |enemy| Value::Text(enemy.label().to_owned()))
        }),
        figure("Health", "hp", "Its hp, in the chosen wave.", move |level, place| {
            Enemy::at(level, place).map(|enemy| scale.hp_of(enemy))
        }),
    ];
    for fighter in fighters(level) {
        let (id, label) = ids::id_of(level, fighter).zip(ids::label_of(level, fighter)).unwrap_or_default();
        for (unit, measure) in [("strikes", Measure::Strikes as fn(_, _) -> _), ("seconds", Measure::Seconds)] {
            let help =
                format!("Measured: the {unit} that one {label} with no upgrades takes to kill it and its children.");
            let measured = Arc::clone(measured);
            let mut column =
                figure(label, unit, &help, move |_, place| measured.get(&measure(fighter, place.index()?)).copied());
            column.key = format!("{id}.{unit}");
            columns.push(column);
        }
    }
    columns
}
