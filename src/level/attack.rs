//! The choices that describe an attack, and the fields that towers, allies and skills share for it.

use super::Look;
use super::fields::declare::*;

choices! {
    /// Which enemy in range is shot at.
    pub enum Targeting {
        First, Last, Nearest, Strongest, Weakest, Oldest, Healthiest since 2, Fastest since 2, Random since 2,
    }

    /// What an attack can be aimed at.
    pub enum Layer { Ground, Air, Towers since 2, Allies since 2 }

    /// How a shot gets to where it lands.
    pub enum Flight { Homing, Seeking, Persistent, Straight, Lobbed }

    /// The way that straight shots fly.
    pub enum Facing { Target, East, West, North, South }
}

impl Targeting {
    pub const VERSION_1: [Self; 6] =
        [Self::First, Self::Last, Self::Nearest, Self::Strongest, Self::Weakest, Self::Oldest];

    /// The format version that brought it.
    pub fn since(self) -> u32 {
        Self::VARIANTS[self as usize].since
    }
}

impl Layer {
    pub const ENEMIES: [Self; 2] = [Self::Ground, Self::Air];
    pub const DEFENDERS: [Self; 2] = [Self::Towers, Self::Allies];
}

pub(super) const TARGETING: Field =
    choice::<Targeting>().under(Topic::Aim).help("Which enemy in range it shoots first.");
pub(super) const HITS: Field = choice_list::<Layer>().under(Topic::Aim).help("What it can be aimed at.");
pub(super) const DETECTS: Field = flag().under(Topic::Aim).help("It sees hidden enemies.");
pub(super) const DAMAGE_TYPE: Field = text(Text::DamageType)
    .under(Topic::Attack)
    .help("Enemies can take more or less of a type. Empty for the row's id.");
pub(super) const FLIGHT: Field = choice::<Flight>().since(2).under(Topic::Flight).help("How its shots travel.");
pub(super) const FACES: Field =
    choice::<Facing>().since(2).under(Topic::Aim).help("A fixed way for its straight shots, and for a box of range.");
pub(super) const LOCK: Field =
    flag().since(2).under(Topic::Aim).help("It keeps its target for as long as that is in range.");
pub(super) const FRESH_FIRST: Field =
    flag().since(2).under(Topic::Aim).help("It prefers enemies that are under none of the effects that it inflicts.");
pub(super) const INFLICTS: Field = map(Text::Link(RowKind::Effect), "", Bounds::FRACTION, Some(0.0))
    .since(2)
    .under(Topic::Effects)
    .help("The chance that it leaves an effect on each target, from 0 to 1.");
pub(super) const SKILLS: Field =
    links(RowKind::Skill).at_most(limits::SKILLS).since(2).under(Topic::Skills).help("The skills that it uses.");
pub(super) const LOOK: Field = part::<Look>().under(Topic::Look).help("How it is drawn.");
pub(super) const SHOT_LOOK: Field = LOOK.help("How its shots are drawn.");
