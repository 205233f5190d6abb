//! The player's side: towers, allies and their upgrades.

use super::attack::*;
use super::fields::declare::*;
use super::{Cell, Look, StatMap, StatUsers, Tile, preset::or_id};
use std::collections::BTreeMap;

const AURA: Field = links(RowKind::Effect)
    .at_most(limits::EFFECTS)
    .since(2)
    .under(Topic::Support)
    .help("Effects that every other tower in range is under.");

records! {
    /// What the player builds.
    pub struct Tower {
        id: String => ID,
        name: String => NAME,
        /// The price to build.
        cost: u64 => number("gold", Bounds::WHOLE_AMOUNT).required(),
        /// Its stats before upgrades. One that is left out is 0.
        stats: StatMap => stats(StatUsers::TOWER, Role::Own).basic(),
        /// Which enemy in range it shoots, until the player chooses otherwise.
        targeting: Targeting => TARGETING,
        /// The player cannot change its targeting.
        fixed_targeting: bool => flag().under(Topic::Aim),
        hits: Vec<Layer> = Layer::ENEMIES.into() => HITS,
        detects: bool => DETECTS,
        damage_type: String => DAMAGE_TYPE,
        /// How many upgrades with no parent one tower may buy.
        max_branches: u32 = limits::UPGRADES as u32 => number("", Bounds::whole(0.0, 1000.0)).under(Topic::Building),
        flight: Flight => FLIGHT,
        faces: Facing => FACES,
        lock: bool => LOCK,
        fresh_first: bool => FRESH_FIRST,
        inflicts: BTreeMap<String, f64> => INFLICTS,
        skills: Vec<String> => SKILLS,
        aura: Vec<String> => AURA,
        /// The kind of its troops.
        ally: String => link(RowKind::Ally).since(2).under(Topic::Troops),
        /// How many tiles it covers each way, eastward and southward.
        size: u32 = 1 => number("tiles", Bounds::whole(1.0, 8.0)).since(2).under(Topic::Building),
        /// The kinds of tile that it may stand on.
        ground: Vec<Tile> = vec![Tile::Grass, Tile::Field] => choice_list::<Tile>().since(2).under(Topic::Building),
        /// The wait after building one, before the next of its kind may be built.
        recharge: f64 => number("s", Bounds::SECONDS).since(2).under(Topic::Building),
        look: Look => LOOK,
        shot_look: Look => SHOT_LOOK,
        custom: Custom => CUSTOM,
        /// What can be bought or earned for it.
        upgrades: Vec<Upgrade> => rows::<Upgrade>(limits::UPGRADES),
    }

    /// A change to one tower or ally.
    pub struct Upgrade {
        id: String => ID,
        name: String => NAME,
        /// The price of this step alone.
        cost: u64 => number("gold", Bounds::WHOLE_AMOUNT).basic(),
        /// Above 0 it cannot be bought, and is earned free with this many kills.
        kills: u32 => number("kills", Bounds::TALLY).since(2),
        /// The upgrade that must be owned first.
        after: String => link(RowKind::Upgrade).basic(),
        /// Upgrades that cannot be owned together with it.
        excludes: Vec<String> => links(RowKind::Upgrade).at_most(limits::SHORT_LIST),
        /// Replaces the row's own stat, before anything is added.
        set: StatMap => stats(StatUsers::DEFENDERS, Role::Set).since(2).under(Topic::Changes),
        /// Added to the stat.
        add: StatMap => stats(StatUsers::DEFENDERS, Role::Add).under(Topic::Changes),
        /// A factor on the stat.
        multiply: StatMap => stats(StatUsers::DEFENDERS, Role::Multiply).under(Topic::Changes),
        /// What else it can now be aimed at.
        hits: Vec<Layer> => HITS.under(Topic::Grants),
        /// It comes to see hidden enemies.
        detects: bool => DETECTS.under(Topic::Grants),
        /// The new damage type. Empty to leave it.
        damage_type: String => DAMAGE_TYPE.under(Topic::Grants),
        /// How its shots now travel. Homing leaves that as it was.
        flight: Flight => FLIGHT.under(Topic::Grants),
        /// The new chance that a strike leaves an effect, from 0 to 1.
        inflicts: BTreeMap<String, f64> => chances_that_replace().under(Topic::Grants),
        /// Skills that it gains.
        skills: Vec<String> => SKILLS.under(Topic::Grants),
        /// Skills that it loses.
        drops: Vec<String> => SKILLS.under(Topic::Grants),
        /// Effects that it adds to the tower's aura.
        aura: Vec<String> => AURA.under(Topic::Grants),
        /// The kind that the tower's troops become. Empty to leave them.
        ally: String => link(RowKind::Ally).since(2).under(Topic::Grants),
        look: Look => LOOK,
        shot_look: Look => SHOT_LOOK,
        custom: Custom => CUSTOM,
    }

    /// A soldier, hero or mine: it fights for the player, and is not built.
    pub struct Ally {
        id: String => ID,
        name: String => NAME,
        /// Its stats before upgrades. One that is left out is 0.
        stats: StatMap => stats(StatUsers::ALLY, Role::Own).basic(),
        targeting: Targeting => TARGETING,
        hits: Vec<Layer> = Layer::ENEMIES.into() => HITS,
        detects: bool => DETECTS,
        damage_type: String => DAMAGE_TYPE,
        flight: Flight => FLIGHT,
        faces: Facing => FACES,
        lock: bool => LOCK,
        fresh_first: bool => FRESH_FIRST,
        inflicts: BTreeMap<String, f64> => INFLICTS,
        skills: Vec<String> => SKILLS,
        look: Look => LOOK,
        shot_look: Look => SHOT_LOOK,
        custom: Custom => CUSTOM,
        /// What it earns with its kills.
        upgrades: Vec<Upgrade> => rows::<Upgrade>(limits::UPGRADES),
    }
}

/// A chance of 0 takes the effect away, so no value stands for leaving it as it was.
const fn chances_that_replace() -> Field {
    map(Text::Link(RowKind::Effect), "", Bounds::FRACTION, None).since(2)
}

impl Tower {
    /// The tiles that it covers when it is built at this one, in row order.
    pub fn tiles_from(&self, corner: Cell) -> impl Iterator<Item = Cell> + use<> {
        let size = self.size as i32;
        (0..size * size)
            .map(move |at| Cell::new(corner.x.saturating_add(at % size), corner.y.saturating_add(at / size)))
    }

    pub fn label(&self) -> &str {
        or_id(&self.name, &self.id)
    }

    pub fn upgrade_index(&self, id: &str) -> Option<usize> {
        self.upgrades.iter().position(|upgrade| upgrade.id == id)
    }
}

impl Upgrade {
    pub fn label(&self) -> &str {
        or_id(&self.name, &self.id)
    }
}

impl Ally {
    pub fn label(&self) -> &str {
        or_id(&self.name, &self.id)
    }

    /// A tower with the same attack, skills and upgrades. Its loadouts lack the stats that only an ally uses.
    #[rustfmt::skip]
    pub fn as_tower(&self) -> Tower {
        let Self {
            id, name, stats, targeting, hits, detects, damage_type, flight, faces, lock, fresh_first, inflicts,
            skills, look, shot_look, custom, upgrades,
        } = self.clone();
        Tower {
            id, name, stats, targeting, hits, detects, damage_type, flight, faces, lock, fresh_first, inflicts,
            skills, look, shot_look, custom, upgrades, ..Tower::default()
        }
    }
}
