//! Automatic looks. Each follows from what its row does, and gives way where two rows would look alike.

use super::art::{PALETTE, SHAPES};
use crate::level::{Enemy, Flight, Loadout, Look, Preset, Shape, Skill, SkillTarget, Stat, Tower, UpgradeSet};
use egui::{Color32, Vec2, vec2};

/// Colours this far apart, as points of red, green and blue, are not mistaken for each other.
const DISTINCT: f32 = 125.0;

/// What a tower or ally is drawn with, beside its shape.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Kit {
    #[default]
    Gun,
    Bow,
    Orb,
    Cannon,
    Mortar,
    Ballista,
    Spikes,
    Barracks,
    Wall,
    Farm,
    Banner,
    Medic,
    Bomb,
    Trap,
    Sword,
}

impl Kit {
    /// Any of these would do for a tower that just shoots.
    const PLAIN: [Self; 3] = [Self::Bow, Self::Orb, Self::Gun];

    /// Whether it points at its target.
    pub fn turns(self) -> bool {
        matches!(self, Self::Gun | Self::Bow | Self::Cannon | Self::Mortar | Self::Ballista)
    }

    fn shape(self) -> Shape {
        match self {
            Self::Bow | Self::Bomb | Self::Spikes | Self::Farm | Self::Sword => Shape::Circle,
            Self::Cannon | Self::Wall | Self::Trap => Shape::Square,
            Self::Gun | Self::Ballista => Shape::Triangle,
            Self::Orb => Shape::Diamond,
            Self::Barracks | Self::Medic => Shape::Pentagon,
            Self::Mortar => Shape::Hexagon,
            Self::Banner => Shape::Star,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Outfit {
    pub kit: Kit,
    /// Its fixed way, if it has one.
    pub facing: Option<Vec2>,
    /// In tiles.
    pub range: f32,
    /// It fires more than one shot at a time.
    pub is_twin: bool,
}

impl Outfit {
    fn new(kit: Kit, loadout: &Loadout) -> Self {
        let facing = loadout.facing.map(|way| vec2(way.x as f32, way.y as f32));
        let is_twin = loadout.stats[Stat::ExtraTargets] + loadout.stats[Stat::ExtraShots] > 0.0;
        Self { kit, facing, range: loadout.stats[Stat::Range] as f32, is_twin }
    }

    /// With what an upgrade changes of it.
    pub fn refitted(self, refit: &Refit) -> Self {
        let (range, is_twin) = (refit.range.unwrap_or(self.range), self.is_twin || refit.is_twin);
        Self { kit: refit.kit.unwrap_or(self.kit), range, is_twin, ..self }
    }
}

/// What one upgrade changes of an [`Outfit`].
pub struct Refit {
    kit: Option<Kit>,
    range: Option<f32>,
    is_twin: bool,
}

impl Refit {
    fn between(before: Outfit, after: Outfit) -> Self {
        // A bow that comes to slow or to fire faster is still a bow.
        let is_new_kit = after.kit != before.kit && (before.kit == Kit::Wall || !Kit::PLAIN.contains(&after.kit));
        let range = (after.range != before.range).then_some(after.range);
        Self { kit: is_new_kit.then_some(after.kit), range, is_twin: after.is_twin }
    }

    /// One for each of the tower's upgrades.
    pub fn all(preset: &Preset, tower: &Tower) -> Vec<Self> {
        let refit = |upgrade: usize| {
            let with = tower.lineage(upgrade);
            let [before, after] =
                [UpgradeSet(with.0 & !(1 << upgrade)), with].map(|it| tower_outfit(preset, tower, it));
            Self::between(before, after)
        };
        (0..tower.upgrades.len()).map(refit).collect()
    }
}

pub fn chosen_color(look: &Look) -> Option<Color32> {
    look.rgb().map(|[red, green, blue]| Color32::from_rgb(red, green, blue))
}

type Cast = Vec<(Color32, Shape, Outfit)>;

/// The towers', and the allies'. Troops wear the colour of their tower.
pub fn defenders(preset: &Preset) -> (Cast, Cast) {
    let (towers, allies) = (&preset.towers, &preset.allies);
    let outfits: Vec<_> = towers.iter().map(|tower| tower_outfit(preset, tower, UpgradeSet::NONE)).collect();
    let kits = spread(outfits.iter().map(|outfit| outfit.kit), &[], &Kit::PLAIN);
    let mut painter = Colors::default();
    let colors = painter.choose(towers.iter().map(|row| (&*row.id, chosen_color(&row.look))));
    let shapes = shapes(towers.iter().zip(&kits).map(|(row, kit)| (row.look.shape, kit.shape())));
    let cast = (0..towers.len()).map(|row| (colors[row], shapes[row], Outfit { kit: kits[row], ..outfits[row] }));

    let fields = |tower: &Tower, id: &str| tower.ally == id || tower.upgrades.iter().any(|upgrade| upgrade.ally == id);
    let livery = |id: &str| towers.iter().position(|tower| fields(tower, id)).map(|tower| colors[tower]);
    let liveries = painter.choose(allies.iter().map(|row| (&*row.id, chosen_color(&row.look).or(livery(&row.id)))));
    let bodies = self::shapes(allies.iter().map(|row| (row.look.shape, Shape::Circle)));
    let troops = allies.iter().enumerate().map(|(index, row)| {
        let loadout = row.loadout(UpgradeSet::NONE);
        (liveries[index], bodies[index], Outfit::new(ally_kit(&loadout), &loadout))
    });
    (cast.collect(), troops.collect())
}

pub fn enemies(preset: &Preset) -> Vec<(Color32, Shape)> {
    let colors = Colors::default().choose(preset.enemies.iter().map(|row| (&*row.id, chosen_color(&row.look))));
    colors.into_iter().zip(preset.enemies.iter().map(enemy_shape)).collect()
}

fn tower_outfit(preset: &Preset, tower: &Tower, owned: UpgradeSet) -> Outfit {
    let loadout = tower.loadout(owned);
    let (stats, has) = (&loadout.stats, |stat| loadout.stats[stat] > 0.0);
    let has_skill =
        |test: fn(&Skill) -> bool| preset.skills.iter().any(|it| loadout.skills.contains(&it.id) && test(it));
    let is_idle = !has(Stat::FireRate);
    let kits = [
        (has(Stat::Troops), Kit::Barracks),
        (is_idle && (has(Stat::WaveIncome) || has_skill(|skill| skill.gold > 0)), Kit::Farm),
        (is_idle && (has(Stat::BoostDamage) || has(Stat::BoostRate) || !loadout.aura.is_empty()), Kit::Banner),
        (is_idle && has_skill(|skill| skill.on == SkillTarget::Friends), Kit::Medic),
        (is_idle && has_skill(|skill| skill.on == SkillTarget::Foes && !skill.on_death), Kit::Orb),
        (is_idle, Kit::Wall),
        (has(Stat::Uses) && stats[Stat::Range] < 1.0 && loadout.flight != Flight::Straight, Kit::Trap),
        (stats[Stat::Uses] == 1.0 && loadout.flight != Flight::Straight, Kit::Bomb),
        (loadout.flight == Flight::Lobbed, Kit::Mortar),
        (loadout.flight == Flight::Straight && stats[Stat::Fan] >= 180.0, Kit::Spikes),
        (loadout.flight == Flight::Straight && has(Stat::Pierce), Kit::Ballista),
        (has(Stat::Slow) || has(Stat::Chain), Kit::Orb),
        (has(Stat::Splash), Kit::Cannon),
        (!has(Stat::ShotSpeed) || loadout.flight == Flight::Straight, Kit::Gun),
        (stats[Stat::FireRate] < 1.0, Kit::Orb),
    ];
    Outfit::new(kits.into_iter().find(|(applies, _)| *applies).map_or(Kit::Bow, |(_, kit)| kit), &loadout)
}

fn ally_kit(loadout: &Loadout) -> Kit {
    let stats = &loadout.stats;
    match () {
        () if stats[Stat::Speed] == 0.0 && stats[Stat::Range] < 1.0 => Kit::Trap,
        () if stats[Stat::Range] < 1.0 => Kit::Sword,
        () if stats[Stat::ShotSpeed] > 0.0 && stats[Stat::Splash] == 0.0 => Kit::Bow,
        () => Kit::Orb,
    }
}

fn enemy_shape(enemy: &Enemy) -> Shape {
    let roles = [
        (enemy.flying, Shape::Triangle),
        (enemy.lives >= 5, Shape::Star),
        (enemy.hidden, Shape::Diamond),
        (enemy.heal > 0.0 || !enemy.skills.is_empty(), Shape::Pentagon),
        (!enemy.children.is_empty(), Shape::Hexagon),
        (enemy.armor > 0.0 || enemy.takes.values().any(|&factor| factor < 0.5), Shape::Square),
    ];
    roles.into_iter().find(|(applies, _)| *applies).map_or(Shape::Circle, |(_, shape)| shape)
}

/// Each row gives the shape that its look sets, and the one that would suit it.
fn shapes(rows: impl Iterator<Item = (Shape, Shape)> + Clone) -> Vec<Shape> {
    let chosen: Vec<_> = rows.clone().map(|row| row.0).collect();
    let mut free = spread(rows.filter(|row| row.0 == Shape::Auto).map(|row| row.1), &chosen, &SHAPES).into_iter();
    chosen.iter().map(|&shape| if shape == Shape::Auto { free.next().unwrap_or(shape) } else { shape }).collect()
}

/// Grants each wish the first time that it is made. A repeated wish for one of `alike` gets the least used of them.
fn spread<T: Copy + PartialEq>(wishes: impl Iterator<Item = T>, taken: &[T], alike: &[T]) -> Vec<T> {
    let mut granted: Vec<_> = wishes.collect();
    let mut uses: Vec<_> = alike.iter().map(|option| taken.iter().filter(|&it| it == option).count()).collect();
    let mut repeats = Vec::new();
    for (row, wish) in granted.iter().enumerate() {
        match alike.iter().position(|option| option == wish) {
            Some(option) if uses[option] == 0 => uses[option] = 1,
            Some(option) => repeats.push((row, option)),
            None => {}
        }
    }
    for (row, wished) in repeats {
        let options = (wished..wished + alike.len()).map(|option| option % alike.len());
        let option = options.min_by_key(|&option| uses[option]).unwrap_or(wished);
        uses[option] += 1;
        granted[row] = alike[option];
    }
    granted
}

/// How much each colour of the palette resembles those that are taken.
#[derive(Default)]
struct Colors([f32; PALETTE.len()]);

impl Colors {
    fn take(&mut self, color: Color32) {
        for (crowding, option) in self.0.iter_mut().zip(PALETTE) {
            let gaps = [0, 1, 2].map(|channel| f32::from(color[channel]) - f32::from(option[channel]));
            // Plinths and glows lighten a colour, so a difference in brightness alone tells little.
            let brightness = gaps.iter().sum::<f32>() / 3.0;
            let squares = gaps.iter().map(|gap| (gap - 0.8 * brightness).powi(2));
            *crowding += (1.0 - squares.sum::<f32>().sqrt() / DISTINCT).max(0.0).powi(2);
        }
    }

    /// For rows with their ids and any colour that is settled. Colours follow from ids, so that they outlast moving rows.
    fn choose<'a>(&mut self, rows: impl Iterator<Item = (&'a str, Option<Color32>)>) -> Vec<Color32> {
        let mut rows: Vec<_> = rows.enumerate().collect();
        rows.sort_by_key(|&(_, (id, settled))| (settled.is_none(), id));
        let mut colors = vec![Color32::WHITE; rows.len()];
        for (row, (id, settled)) in rows {
            let wanted = id.bytes().fold(0, |hash, byte| (hash * 31 + usize::from(byte)) % 1009);
            let slots = (wanted..wanted + PALETTE.len()).map(|slot| slot % PALETTE.len());
            let slot = slots.min_by(|&a, &b| self.0[a].total_cmp(&self.0[b])).unwrap_or(0);
            colors[row] = settled.unwrap_or(PALETTE[slot]);
            self.take(colors[row]);
        }
        colors
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::canvas::Art;
    use crate::level::{Ally, Level, Upgrade};

    fn shooter(id: &str) -> Tower {
        let stats = [(Stat::Damage, 5.0), (Stat::Range, 3.0), (Stat::FireRate, 1.0), (Stat::ShotSpeed, 8.0)];
        Tower { id: id.into(), stats: stats.into(), ..Tower::default() }
    }

    #[test]
    fn towers_with_the_same_stats_differ_in_colour_shape_and_weapon() {
        let preset = Preset { towers: ["archer", "mage", "gunner"].map(shooter).into(), ..Preset::default() };
        let (cast, _) = defenders(&preset);
        for (a, b) in [(0, 1), (0, 2), (1, 2)].map(|(a, b)| (cast[a], cast[b])) {
            let gap: u32 = (0..3).map(|channel| u32::from(a.0[channel].abs_diff(b.0[channel]))).sum();
            assert!(gap > 120 && a.1 != b.1 && a.2.kit != b.2.kit, "{a:?} and {b:?}");
        }
    }

    #[test]
    fn a_tower_is_drawn_with_the_weapon_that_its_upgrades_give_it() {
        let mut archer = shooter("archer");
        let upgrade = |id: &str, stat| Upgrade { id: id.into(), add: [(stat, 1.0)].into(), ..Upgrade::default() };
        archer.upgrades =
            vec![upgrade("bombs", Stat::Splash), upgrade("twin", Stat::ExtraShots), upgrade("ice", Stat::Slow)];
        let art = Art::new(
            &Level { preset: Preset { towers: vec![archer], ..Preset::default() }, ..Level::default() },
            &|_| None,
        );
        let drawn = [0b000, 0b001, 0b010, 0b100, 0b011].map(|owned| art.tower_outfit(0, UpgradeSet(owned)));
        assert_eq!(drawn.map(|it| it.kit), [Kit::Bow, Kit::Cannon, Kit::Bow, Kit::Bow, Kit::Cannon]);
        assert_eq!(drawn.map(|it| it.is_twin), [false, false, true, false, true]);
    }

    #[test]
    fn an_automatic_look_keeps_clear_of_a_chosen_one_and_troops_wear_their_towers_colour() {
        let barracks = Tower { id: "barracks".into(), ally: "guard".into(), ..Tower::default() };
        let mut preset = Preset { towers: vec![shooter("archer"), barracks], ..Preset::default() };
        preset.allies.push(Ally { id: "guard".into(), ..Ally::default() });
        let (color, shape, _) = defenders(&preset).0[0];
        preset.towers[1].look = Look { color: color.to_hex()[..7].into(), shape, ..Look::default() };
        let (towers, allies) = defenders(&preset);
        assert!(towers[0].0 != color && towers[0].1 != shape);
        assert_eq!((towers[1].0, allies[0].0), (color, color));
    }
}
