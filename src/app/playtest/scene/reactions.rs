//! Which effect each event leaves.

use super::effects::{Effects, Kind};
use super::{DANGER, FIRE, FRIEND, GOLD, HEALTH, ICE, STEEL, direction};
use crate::app::canvas::{Art, Kit};
use crate::level::{Ability, Point, SkillTarget, Stat};
use crate::sim::{Actor, Command, Departure, Event, Rules, Source};
use crate::ui::{icons, numbers};
use egui::Color32;

fn ability_color(ability: &Ability) -> Color32 {
    let chills = ability.slow > 0.0 || !ability.inflicts.is_empty();
    let colors = [(ability.damage > 0.0, FIRE), (chills, ICE), (ability.troops > 0, FRIEND)];
    colors.into_iter().find(|it| it.0).map_or(GOLD, |it| it.1)
}

fn color_of(actor: Actor, rules: &Rules, art: &Art) -> Color32 {
    match actor {
        Actor::Tower { kind, upgrades, .. } => art.tower(kind, upgrades).color,
        Actor::Ally { kind, upgrades, .. } => art.ally(kind, upgrades).color,
        Actor::Enemy { kind, .. } => art.enemy(kind).color,
        Actor::Ability(index) => ability_color(&rules.level().preset.abilities[index]),
    }
}

/// An instant shot has no figure to draw, so its look shows as the colour of its beam.
fn beam_color(source: Source, art: &Art) -> Color32 {
    if matches!(source.by, Actor::Enemy { .. }) { DANGER } else { art.shot_of(source.by).0.color }
}

fn is_a_blow(source: Source, rules: &Rules, art: &Art) -> bool {
    let is_short = |range: Option<&f64>| range.is_none_or(|&range| range < 1.0);
    match source.by {
        _ if source.skill.is_some() => false,
        Actor::Enemy { kind, .. } => is_short(rules.level().preset.enemies[kind].stats.get(&Stat::Range)),
        Actor::Ally { kind, .. } => matches!(art.ally_outfit(kind).kit, Kit::Sword | Kit::Trap),
        Actor::Tower { kind, upgrades, .. } => art.tower_outfit(kind, upgrades).kit == Kit::Trap,
        Actor::Ability(_) => false,
    }
}

fn pay(gold: u64) -> Kind {
    Kind::Float(format!("+{}", numbers::brief(gold as f64)))
}

impl Effects {
    pub fn witness(&mut self, event: Event, rules: &Rules, art: &Art) {
        let color_of = |actor| color_of(actor, rules, art);
        match event {
            Event::Acted { command, gold } => self.answer(command, gold, rules),
            Event::WaveStarted { wave } => self.headline(format!("Wave {}", wave + 1), Color32::WHITE),
            Event::WaveCleared { wave, paid } if paid > 0 => {
                self.headline(format!("Wave {} cleared   +{}", wave + 1, numbers::brief(paid as f64)), GOLD);
            }
            Event::Leaked { at, lives, .. } if lives > 0 => {
                self.push(Kind::Wash, at, DANGER, true);
                self.add(Kind::Float(format!("−{} {}", numbers::brief(lives as f64), icons::HEART)), at, DANGER);
            }
            Event::Departed { who: who @ Actor::Tower { kind, upgrades, .. }, at, how: Departure::Killed } => {
                let size = rules.level().preset.towers[kind].size as f32;
                self.push(Kind::Ruin { size }, at, color_of(who), false);
                self.push(Kind::Collapse { kind, upgrades, size }, at, color_of(who), false);
            }
            Event::Departed { who: Actor::Tower { kind, .. }, at, how: Departure::Sold } => {
                let radius = 0.75 * rules.level().preset.towers[kind].size as f32;
                self.push(Kind::Blast { radius }, at, Color32::WHITE, true);
            }
            _ if self.load() >= 1.0 => {}
            Event::Departed { who, at, how } => self.depart(who, at, how, color_of(who), art),
            Event::Fired { source, from, toward, instant: true, .. } => self.strike(source, from, toward, rules, art),
            Event::SkillUsed { source: Source { by, skill: Some(skill) }, at, gold } => {
                let row = &rules.level().preset.skills[skill];
                let range = row.stats.get(&Stat::Range).filter(|_| row.on == SkillTarget::Friends);
                let heals = row.stats.contains_key(&Stat::Heal) || row.stats.contains_key(&Stat::HealShare);
                let radius = range.map_or(0.55, |&range| range as f32);
                self.add(Kind::Pulse { radius }, at, if heals { HEALTH } else { color_of(by) });
                if gold > 0 {
                    self.add(pay(gold), at, GOLD);
                }
            }
            Event::Healed { at, regained, .. } if regained > 0.0 => self.add(Kind::Heal, at, HEALTH),
            Event::Pushed { from, to, .. } => self.add(Kind::Beam { to }, from, STEEL),
            Event::Chained { source, from, to } => self.add(Kind::Bolt { to }, from, beam_color(source, art)),
            Event::Splashed { source, at, radius } => {
                self.add(Kind::Blast { radius: radius as f32 }, at, color_of(source.by));
            }
            Event::Struck { source, at, .. } if self.load() < 0.5 => self.add(Kind::Spark, at, color_of(source.by)),
            Event::Died { kind, at, bounty, .. } => {
                self.add(Kind::Burst, at, art.enemy(kind).color);
                if bounty > 0 {
                    self.add(pay(bounty), at, GOLD);
                }
            }
            _ => {}
        }
    }

    /// A tower or ally has earned an upgrade.
    pub fn promote(&mut self, at: Point, name: &str) {
        self.add(Kind::Burst, at, GOLD);
        self.add(Kind::Float(name.to_owned()), at, GOLD);
    }

    fn depart(&mut self, who: Actor, at: Point, how: Departure, color: Color32, art: &Art) {
        match (who, how) {
            (_, Departure::Killed) => {
                self.add(Kind::Burst, at, color);
                self.add(Kind::Float(icons::SKULL.into()), at, STEEL);
            }
            (Actor::Tower { kind, upgrades, .. }, Departure::UsedUp)
                if art.tower_outfit(kind, upgrades).kit == Kit::Bomb =>
            {
                self.add(Kind::Blast { radius: art.tower_outfit(kind, upgrades).range.min(4.0) }, at, FIRE);
            }
            (_, Departure::UsedUp) => self.add(Kind::Blast { radius: 0.4 }, at, STEEL),
            (_, Departure::Sold | Departure::Disbanded) => {}
        }
    }

    /// An attack that lands at once.
    fn strike(&mut self, source: Source, from: Point, toward: Point, rules: &Rules, art: &Art) {
        let way = direction(from, toward).map_or(Point::default(), |way| Point::new(way.x.into(), way.y.into()));
        if is_a_blow(source, rules, art) {
            let color = if matches!(source.by, Actor::Enemy { .. }) { DANGER } else { Color32::WHITE };
            // A large tower is struck at its edge, far from its centre.
            return self.add(Kind::Slash { from }, from.along(way, from.distance(toward).min(0.5)), color);
        }
        let muzzle = match source.by {
            Actor::Tower { kind, .. } => 0.45 * f64::from(rules.level().preset.towers[kind].size),
            _ => 0.2,
        };
        let muzzle = from.along(way, muzzle.min(from.distance(toward) / 2.0));
        self.add(Kind::Beam { to: toward }, muzzle, beam_color(source, art));
    }

    fn headline(&mut self, text: String, color: Color32) {
        self.push(Kind::Headline(text), Point::default(), color, true);
    }

    fn answer(&mut self, command: Command, gold: i64, rules: &Rules) {
        let level = rules.level();
        let (at, flourish) = match command {
            Command::Build { tower, at } => {
                let footprint = rules.footprint(tower, at);
                (footprint.centre(), Some((Kind::Blast { radius: 0.75 * footprint.size as f32 }, Color32::WHITE)))
            }
            Command::Sell { at } => (at.centre(), None),
            Command::Upgrade { at, .. } => (at.centre(), Some((Kind::Burst, GOLD))),
            Command::Repair { at } => (at.centre(), Some((Kind::Heal, HEALTH))),
            Command::Rally { to, .. } | Command::Move { to, .. } => (to, Some((Kind::Blast { radius: 0.5 }, FRIEND))),
            Command::Target { .. } => return,
            Command::CallWave => (level.routes[0].points[0], None),
            Command::Use { ability, at } => {
                let ability = &level.preset.abilities[ability];
                let radius = (ability.radius as f32).max(if ability.troops > 0 { 0.6 } else { 0.0 });
                let everywhere = radius == 0.0 || (ability.whole_map && ability.troops == 0);
                let middle = Point::new(level.tiles.width() as f64 / 2.0, level.tiles.height() as f64 / 2.0);
                let (at, kind) = if everywhere { (middle, Kind::Wash) } else { (at, Kind::Blast { radius }) };
                (at, Some((kind, ability_color(ability))))
            }
        };
        let paid = (gold > 0).then(|| (pay(gold as u64), GOLD));
        flourish.into_iter().chain(paid).for_each(|(kind, color)| self.push(kind, at, color, true));
    }
}
