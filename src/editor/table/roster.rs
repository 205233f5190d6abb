//! The columns of towers, upgrades, abilities and enemies.

use super::column::{Column, Row, Value};
use super::declared;
use crate::editor::derived;
use crate::level::{Ability, Enemy, Level, Loadout, Place, Stat, Tower, Upgrade, UpgradeSet, schedule};

const ON_PAPER: &str = "On paper";
const DPS_HELP: &str = "Damage a second to one enemy with no armor, with critical hits and burning.";

/// The figures stand between the columns that are always on show and the optional ones.
fn with_figures<R: Row>(level: &Level, rows: &[Place], figures: impl IntoIterator<Item = Column>) -> Vec<Column> {
    let (leading, optional) = declared::columns::<R>(level, rows);
    leading.into_iter().chain(figures.into_iter().map(|figure| figure.under(ON_PAPER))).chain(optional).collect()
}

pub fn towers(level: &Level, rows: &[Place]) -> Vec<Column> {
    let figure = |title, unit, help, of: fn(&Tower, Loadout) -> Option<f64>| {
        Column::derived(title, unit, help, move |level, place| {
            Tower::at(level, place)
                .and_then(|it| of(it, it.loadout(UpgradeSet::NONE)))
                .map_or(Value::Blank, Value::Number)
        })
    };
    let dearest = |tower: &Tower, base: Loadout| {
        let ends = (0..tower.upgrades.len()).map(|it| tower.lineage(it).iter().map(|it| tower.upgrades[it].cost).sum());
        Some((base.cost + ends.max().unwrap_or(0)) as f64)
    };
    let figures = [
        figure("DPS", "hp/s", DPS_HELP, |_, base| Some(base.dps())),
        figure("DPS", "/100 gold", "The DPS that 100 gold buys.", |_, it| derived::per_hundred_gold(it.dps(), it.cost)),
        figure("Total cost", "gold", "The tower with its dearest line of upgrades.", dearest),
    ];
    with_figures::<Tower>(level, rows, figures)
}

pub fn upgrades(level: &Level, rows: &[Place]) -> Vec<Column> {
    let figure = |title, unit, help, of: fn(Loadout, Loadout) -> Option<f64>| {
        Column::derived(title, unit, help, move |level, place| {
            let (Place::Upgrade { tower, upgrade }, Some(_)) = (place, Upgrade::at(level, place)) else {
                return Value::Blank;
            };
            let (before, after) = derived::before_and_after(&level.preset.towers[tower], upgrade);
            of(before, after).map_or(Value::Blank, Value::Number)
        })
    };
    let gain = |before: Loadout, after: Loadout| {
        derived::per_hundred_gold(after.dps() - before.dps(), after.cost - before.cost)
    };
    let figures = [
        figure("Total cost", "gold", "The tower, this upgrade and all that it comes after.", |_, it| {
            Some(it.cost as f64)
        }),
        figure("DPS", "hp/s", DPS_HELP, |_, after| Some(after.dps())),
        figure("Gain", "/100 gold", "The DPS that this step adds for 100 gold.", gain),
    ];
    with_figures::<Upgrade>(level, rows, figures)
}

pub fn abilities(level: &Level, rows: &[Place]) -> Vec<Column> {
    with_figures::<Ability>(level, rows, [])
}

pub fn enemies(level: &Level, rows: &[Place]) -> Vec<Column> {
    let mut children =
        Column::derived("Splits into", "", "What appears where it dies. Edit it in the inspector.", |level, place| {
            let children = Enemy::at(level, place).into_iter().flat_map(|enemy| &enemy.children);
            Value::Text(children.map(|child| format!("{} {}", child.count, child.enemy)).collect::<Vec<_>>().join(", "))
        });
    children.usual = Some(Value::Text(String::new()));
    let mut columns = with_figures::<Enemy>(level, rows, []);
    columns.push(children);
    columns
}

pub fn kills(level: &Level, wave: Option<usize>) -> Vec<Column> {
    let scale = wave.and_then(|wave| schedule::waves(level).get(wave).map(|it| it.scale)).unwrap_or_default();
    let of_enemy = |title, unit, help, get: Box<dyn Fn(&Enemy) -> Value>| {
        Column::derived(title, unit, help, move |level, place| Enemy::at(level, place).map_or(Value::Blank, &get))
    };
    let mut columns = vec![
        of_enemy("Enemy", "", "The enemy that is shot at.", Box::new(|enemy| Value::Text(enemy.id.clone()))),
        of_enemy("Health", "hp", "Its hp, in the chosen wave.", Box::new(move |it| Value::Number(scale.hp_of(it)))),
    ];
    let armed = level.preset.towers.iter().map(|tower| (tower, tower.loadout(UpgradeSet::NONE)));
    for (tower, loadout) in armed.filter(|(_, loadout)| loadout.stats[Stat::FireRate] > 0.0) {
        for unit in ["shots", "seconds"] {
            let help = format!(
                "The {unit} that one {} with no upgrades takes to kill it, from its first strike.",
                tower.label()
            );
            let loadout = loadout.clone();
            let mut column = Column::derived(tower.label(), unit, &help, move |level, place| {
                let Some(enemy) = Enemy::at(level, place) else { return Value::Blank };
                let kill = derived::kill(&loadout, enemy, scale.hp_of(enemy), level.preset.armor_floor);
                Value::Number(
                    kill.map_or(f64::INFINITY, |kill| if unit == "shots" { kill.shots } else { kill.seconds }),
                )
            });
            column.key = format!("{}.{unit}", tower.id);
            columns.push(column);
        }
    }
    columns
}
