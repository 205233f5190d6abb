//! The columns of towers, upgrades, abilities and enemies.

use super::column::{Column, Kind, Row, Value, title_of};
use crate::editor::{derived, ids};
use crate::level::limits::Bounds;
use crate::level::{
    Ability, Effect, Enemy, Layer, Level, Loadout, Place, Stat, Targeting, Tower, Upgrade, UpgradeSet, schedule,
};
use std::collections::{BTreeMap, BTreeSet};

const ON_PAPER: &str = "On paper";
const DPS_HELP: &str = "Damage a second to one enemy with no armor, with critical hits and burning.";

fn id() -> Column {
    let get = |level: &Level, place| ids::id_of(level, place).cloned().map_or(Value::Blank, Value::Text);
    let help = "The name that files use. Changing it changes every use in this level and its roster.";
    let mut column = Column::new("id", Kind::Text, help, get, |level, place, id| ids::rename(level, place, &id.text()));
    column.cleared = Value::Blank;
    column
}

macro_rules! text {
    ($row:ty, $field:ident, $help:literal) => {
        Column::text(
            stringify!($field),
            Kind::Text,
            $help,
            |row: &$row| row.$field.clone(),
            |row, text| row.$field = text,
        )
    };
}

macro_rules! flag {
    ($row:ty, $field:ident, $help:literal) => {
        Column::flag(stringify!($field), $help, |row: &$row| row.$field, |row, flag| row.$field = flag)
            .optional_when_clear()
    };
}

/// A number kept in a map, which leaves out a key whose value is `absent`.
fn entry<R: Row, K: Ord + Clone + 'static>(
    about: (&str, &'static str, Bounds, &str),
    (key, absent): (K, f64),
    map: fn(&R) -> &BTreeMap<K, f64>,
    map_mut: fn(&mut R) -> &mut BTreeMap<K, f64>,
) -> Column {
    let wanted = key.clone();
    let set = move |row: &mut R, value| {
        _ = if value == absent { map_mut(row).remove(&key) } else { map_mut(row).insert(key.clone(), value) }
    };
    Column::number(about, move |row| map(row).get(&wanted).copied().unwrap_or(absent), set)
        .optional(Value::Number(absent))
}

fn hits<R: Row>(usual: bool, layers: fn(&R) -> &Vec<Layer>, layers_mut: fn(&mut R) -> &mut Vec<Layer>) -> [Column; 2] {
    let about = [
        (Layer::Ground, "hits_ground", "Whether it can shoot at walkers."),
        (Layer::Air, "hits_air", "Whether it can shoot at flyers."),
    ];
    about.map(|(layer, name, help)| {
        let set = move |row: &mut R, on| {
            let keeps = |other: &Layer| if *other == layer { on } else { layers(row).contains(other) };
            *layers_mut(row) = [Layer::Ground, Layer::Air].into_iter().filter(keeps).collect();
        };
        Column::flag(name, help, move |row| layers(row).contains(&layer), set).optional(Value::Flag(usual))
    })
}

fn under(section: &'static str, columns: impl IntoIterator<Item = Column>) -> impl Iterator<Item = Column> {
    columns.into_iter().map(move |column| column.under(section))
}

pub fn towers() -> Vec<Column> {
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
    let stat = |stat: Stat| {
        let about = (stat.name(), stat.unit(), stat.bounds(), stat.help());
        entry(about, (stat, 0.0), |tower: &Tower| &tower.stats, |tower| &mut tower.stats).under("Stats")
    };
    let is_basic = |stat: &Stat| matches!(stat, Stat::Damage | Stat::Range | Stat::FireRate);
    let basics = Stat::ALL.into_iter().filter(is_basic).map(stat).map(|mut column| {
        column.usual = None;
        column
    });
    let modes = Targeting::ALL.map(|mode| format!("{mode:?}"));
    let set_mode = |tower: &mut Tower, name| {
        tower.targeting = Targeting::ALL.into_iter().find(|mode| format!("{mode:?}") == name).unwrap_or_default();
    };
    let help = "Which enemy in range it shoots, until the player chooses otherwise.";
    let aiming = [
        Column::text(
            "targeting",
            Kind::Choice(modes.into()),
            help,
            |it: &Tower| format!("{:?}", it.targeting),
            set_mode,
        )
        .optional(Value::Text(format!("{:?}", Targeting::default()))),
        flag!(Tower, fixed_targeting, "The player cannot change its targeting."),
        flag!(Tower, detects, "It sees hidden enemies."),
        text!(Tower, damage_type, "Enemies can take more or less of a type. Empty for the tower's id.")
            .optional_when_clear(),
    ];
    let mut numbers = Column::numbers::<Tower>(&["max_branches"]);
    let mut columns = vec![id(), text!(Tower, name, "What players see. Empty for the id.").optional_when_clear()];
    columns.extend(numbers.next().into_iter().chain(basics).chain(under(ON_PAPER, figures)));
    columns.extend(Stat::ALL.into_iter().filter(|stat| !is_basic(stat)).map(stat));
    columns.extend(
        under("Aim", hits(true, |it: &Tower| &it.hits, |it| &mut it.hits).into_iter().chain(aiming)).chain(numbers),
    );
    columns
}

pub fn upgrades(level: &Level, tower: usize) -> Vec<Column> {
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
    let siblings = level.preset.towers.get(tower).into_iter().flat_map(|tower| &tower.upgrades);
    let parents = Kind::Choice([String::new()].into_iter().chain(siblings.map(|it| it.id.clone())).collect());
    let help = "The upgrade that must be bought first.";
    let after =
        Column::text("after", parents, help, |it: &Upgrade| it.after.clone(), |it, id| it.after = id).or_else("none");
    let changes = Stat::ALL.into_iter().flat_map(|stat| {
        let (name, title) = (stat.name(), title_of(stat.name()));
        let (add_help, multiply_help) =
            (format!("Added to the stat. {}", stat.help()), format!("A factor on the stat. {}", stat.help()));
        let add = (&*format!("add.{name}"), stat.unit(), stat.add_bounds(), &*add_help);
        let multiply = (&*format!("multiply.{name}"), "×", Bounds::FACTOR, &*multiply_help);
        [
            entry(add, (stat, 0.0), |it: &Upgrade| &it.add, |it| &mut it.add).titled(format!("{title} +")),
            entry(multiply, (stat, 1.0), |it: &Upgrade| &it.multiply, |it| &mut it.multiply)
                .titled(format!("{title} ×")),
        ]
    });
    let grants = [
        flag!(Upgrade, detects, "The tower comes to see hidden enemies."),
        text!(Upgrade, damage_type, "The tower's new damage type. Empty to leave it.").optional_when_clear(),
    ];
    let mut columns =
        vec![id(), text!(Upgrade, name, "What players see. Empty for the id.").optional_when_clear(), after];
    columns.extend(Column::numbers::<Upgrade>(&[]).chain(under(ON_PAPER, figures)).chain(under("Changes", changes)));
    columns.extend(under("Grants", hits(false, |it: &Upgrade| &it.hits, |it| &mut it.hits).into_iter().chain(grants)));
    columns
}

pub fn abilities() -> Vec<Column> {
    let mut columns = vec![id(), text!(Ability, name, "What players see. Empty for the id.").optional_when_clear()];
    columns.extend(Column::numbers::<Ability>(&["slow", "slow_time", "gold"]));
    columns.push(flag!(Ability, whole_map, "It strikes every enemy, wherever it is."));
    let help = text!(Ability, damage_type, "Enemies can take more or less of a type. Empty for the ability's id.");
    columns.push(help.optional_when_clear());
    columns
}

pub fn enemies(level: &Level) -> Vec<Column> {
    let keys_in = |map: fn(&Enemy) -> &BTreeMap<String, f64>| {
        level.preset.enemies.iter().flat_map(move |it| map(it).keys().cloned())
    };
    let types: BTreeSet<_> = level.preset.damage_types().into_iter().chain(keys_in(|it| &it.takes)).collect();
    let takes = types.into_iter().map(|name| {
        let help = format!("The factor on `{name}` damage. At 0 such towers ignore it.");
        let about = (&*format!("takes.{name}"), "×", Bounds::FACTOR, &*help);
        entry(about, (name.clone(), 1.0), |it: &Enemy| &it.takes, |it| &mut it.takes).titled(format!("Takes {name}"))
    });
    let effects = Effect::OF_STATS.map(str::to_owned).into_iter().chain(keys_in(|it| &it.takes_effects));
    let effects = effects.collect::<BTreeSet<_>>().into_iter().map(|name| {
        let help = format!("The factor on the strength of a {name}. At 0 it is immune.");
        let about = (&*format!("takes_effects.{name}"), "×", Bounds::FACTOR, &*help);
        let column = entry(about, (name.clone(), 1.0), |it: &Enemy| &it.takes_effects, |it| &mut it.takes_effects);
        column.titled(format!("{} effect", title_of(&name)))
    });
    let children =
        Column::derived("Splits into", "", "What appears where it dies. Edit it in the inspector.", |level, place| {
            let children = Enemy::at(level, place).into_iter().flat_map(|enemy| &enemy.children);
            Value::Text(children.map(|child| format!("{} {}", child.count, child.enemy)).collect::<Vec<_>>().join(", "))
        });
    let mut columns = vec![id(), text!(Enemy, name, "What players see. Empty for the id.").optional_when_clear()];
    columns.extend(Column::numbers::<Enemy>(&["armor", "regen", "heal", "heal_range"]));
    columns.push(flag!(Enemy, flying, "It goes straight from point to point, and only towers that hit air reach it."));
    columns.push(flag!(Enemy, hidden, "Only towers that detect can shoot at it."));
    columns.extend(under("Resistances", takes.chain(effects)));
    columns.push(children.optional(Value::Text(String::new())));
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
