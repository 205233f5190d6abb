//! The engine's events with names in place of indices. Serialized, they are the lines of the event log.

use super::{Action, Point, ids};
use crate::level::Level;
use crate::sim;
use serde::Serialize;

/// Something that happened. Towers, allies and enemies are each numbered, as `id` in their views.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant explains its fields")]
pub enum Event {
    /// The player took an action. `gold` is what it brought or, if negative, cost, without any bounties.
    #[non_exhaustive]
    Acted { action: Action, gold: i64 },
    /// A wave started.
    #[non_exhaustive]
    WaveStarted { wave: usize },
    /// A wave's last enemy has gone, and the player was `paid`.
    #[non_exhaustive]
    WaveCleared { wave: usize, paid: u64 },
    /// An enemy came onto the map.
    #[non_exhaustive]
    EnemyAppeared { enemy: u64, kind: String, wave: usize, at: Point },
    /// A tower was built, or stands from the start.
    #[non_exhaustive]
    TowerAppeared { tower: u64, kind: String, at: Point },
    /// An ally came onto the map.
    #[non_exhaustive]
    AllyAppeared { ally: u64, kind: String, home: Home, at: Point },
    /// A tower or ally gained an upgrade, or an ally became another kind. `upgrades` are all that it now has.
    #[non_exhaustive]
    Changed { who: Actor, upgrades: Vec<String> },
    /// A tower or ally went.
    #[non_exhaustive]
    Departed { who: Actor, at: Point, how: Departure },
    /// One shot, of either side. An `instant` one lands at once, and `first` marks the first of a firing.
    #[non_exhaustive]
    Fired { source: Source, from: Point, toward: Point, instant: bool, first: bool },
    /// A skill was used, and paid `gold`.
    #[non_exhaustive]
    SkillUsed { source: Source, at: Point, gold: u64 },
    /// A landing spread to those around it.
    #[non_exhaustive]
    Splashed { source: Source, at: Point, radius: f64 },
    /// A landing jumped to another enemy.
    #[non_exhaustive]
    Chained { source: Source, from: Point, to: Point },
    /// An enemy was struck. Of the `rolled` damage, armor and resistance `absorbed` some, and `dealt` came off its hp.
    /// A child that takes overflow has no number yet.
    #[non_exhaustive]
    Struck { source: Source, enemy: Option<u64>, at: Point, rolled: f64, absorbed: f64, dealt: f64 },
    /// What an enemy has lost to burning since the last such event. It comes when the enemy is next struck or healed,
    /// or goes.
    #[non_exhaustive]
    Burned { source: Source, enemy: u64, at: Point, dealt: f64 },
    /// A tower or ally lost hp: to a strike, or with no `source` to one tick's burn.
    #[non_exhaustive]
    Wounded { source: Option<Source>, who: Actor, at: Point, dealt: f64 },
    /// A skill gave hp back.
    #[non_exhaustive]
    Healed { source: Source, who: Actor, at: Point, regained: f64 },
    /// A named effect was left on someone.
    #[non_exhaustive]
    Inflicted { source: Source, who: Actor, effect: String },
    /// An enemy was pushed back.
    #[non_exhaustive]
    Pushed { enemy: u64, from: Point, to: Point },
    /// A shot struck nobody, or a strike was evaded.
    #[non_exhaustive]
    Missed { source: Source, rolled: f64 },
    /// An ally took an enemy as its foe.
    #[non_exhaustive]
    Claimed { ally: u64, enemy: u64 },
    /// An ally let go of its foe.
    #[non_exhaustive]
    Released { ally: u64, enemy: u64 },
    /// An enemy was killed. A child that overflow kills never appears, and has no number.
    #[non_exhaustive]
    Died { source: Source, enemy: Option<u64>, kind: String, wave: usize, at: Point, bounty: u64 },
    /// An enemy at its goal cost lives. A besieger does so again after its `first` time, for as long as it `stays`.
    #[non_exhaustive]
    Leaked { enemy: u64, kind: String, wave: usize, at: Point, lives: u64, first: bool, stays: bool },
}

/// Someone who acts or is acted on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
#[expect(missing_docs, reason = "`id` and `kind` are as in the views")]
pub enum Actor {
    #[non_exhaustive]
    Tower { id: u64, kind: String },
    #[non_exhaustive]
    Ally { id: u64, kind: String },
    #[non_exhaustive]
    Enemy { id: u64, kind: String },
    #[non_exhaustive]
    Ability { kind: String },
}

/// An attack.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Source {
    /// Whose it is. They may have gone since they fired.
    pub by: Actor,
    /// `None` for their own attack.
    pub skill: Option<String>,
}

/// Where an ally came from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
#[expect(missing_docs, reason = "`id` and `kind` are as in the views")]
pub enum Home {
    #[non_exhaustive]
    Tower {
        id: u64,
    },
    Hero,
    #[non_exhaustive]
    Ability {
        kind: String,
    },
}

/// How a tower or ally went.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Departure {
    /// It lost all its hp.
    Killed,
    /// The player sold it.
    Sold,
    /// Its `uses` or its `lifetime` ran out.
    UsedUp,
    /// It is an ally whose tower went.
    Disbanded,
}

impl Actor {
    fn of(level: &Level, actor: sim::Actor) -> Self {
        let (id, kind) = (number(actor), kind_of(level, actor));
        match actor {
            sim::Actor::Tower { .. } => Self::Tower { id, kind },
            sim::Actor::Ally { .. } => Self::Ally { id, kind },
            sim::Actor::Enemy { .. } => Self::Enemy { id, kind },
            sim::Actor::Ability(_) => Self::Ability { kind },
        }
    }
}

fn number(actor: sim::Actor) -> u64 {
    match actor {
        sim::Actor::Tower { id, .. } | sim::Actor::Ally { id, .. } => id.into(),
        sim::Actor::Enemy { id, .. } => id,
        sim::Actor::Ability(index) => index as u64,
    }
}

fn kind_of(level: &Level, actor: sim::Actor) -> String {
    match actor {
        sim::Actor::Tower { kind, .. } => level.preset.towers[kind].id.clone(),
        sim::Actor::Ally { kind, .. } => level.preset.allies[kind].id.clone(),
        sim::Actor::Enemy { kind, .. } => level.preset.enemies[kind].id.clone(),
        sim::Actor::Ability(kind) => level.preset.abilities[kind].id.clone(),
    }
}

fn upgrades_of(level: &Level, actor: sim::Actor) -> Vec<String> {
    let owned = match actor {
        sim::Actor::Tower { kind, upgrades, .. } => ids(&level.preset.towers[kind].upgrades, upgrades),
        sim::Actor::Ally { kind, upgrades, .. } => ids(&level.preset.allies[kind].upgrades, upgrades),
        sim::Actor::Enemy { .. } | sim::Actor::Ability(_) => return Vec::new(),
    };
    owned.map(str::to_owned).collect()
}

impl Source {
    pub(super) fn of(level: &Level, sim::Source { by, skill }: sim::Source) -> Self {
        Self { by: Actor::of(level, by), skill: skill.map(|skill| level.preset.skills[skill].id.clone()) }
    }
}

impl Home {
    pub(super) fn of(level: &Level, home: sim::Home) -> Self {
        match home {
            sim::Home::Tower(id) => Self::Tower { id: id.into() },
            sim::Home::Hero(_) => Self::Hero,
            sim::Home::Ability(kind) => Self::Ability { kind: level.preset.abilities[kind].id.clone() },
        }
    }
}

/// Takes the events that a game has kept, each with its tick.
pub(crate) fn named(game: &mut sim::Game) -> Vec<(u64, Event)> {
    let rules = game.rules().clone();
    // An upgrade's index means something only with its tower's kind, which the change just before the action gives.
    let mut upgraded = 0;
    let name = |(tick, event)| {
        if let sim::Event::Changed { who: sim::Actor::Tower { kind, .. } } = event {
            upgraded = kind;
        }
        (tick, Event::of(&rules, event, upgraded))
    };
    game.drain_events().map(name).collect()
}

impl Event {
    fn of(rules: &sim::Rules, event: sim::Event, upgraded: usize) -> Self {
        use sim::Event as Inner;
        let level = rules.level();
        let (actor, attack) = (|who| Actor::of(level, who), |source| Source::of(level, source));
        let enemy_kind = |kind: usize| level.preset.enemies[kind].id.clone();
        match event {
            Inner::Acted { command, gold } => Self::Acted { action: Action::of(rules.action(command, upgraded)), gold },
            Inner::WaveStarted { wave } => Self::WaveStarted { wave: wave + 1 },
            Inner::WaveCleared { wave, paid } => Self::WaveCleared { wave: wave + 1, paid },
            Inner::EnemyAppeared { enemy, kind, wave, at } => {
                Self::EnemyAppeared { enemy, kind: enemy_kind(kind), wave: wave + 1, at: at.into() }
            }
            Inner::TowerAppeared { tower, at } => {
                Self::TowerAppeared { tower: number(tower), kind: kind_of(level, tower), at: at.into() }
            }
            Inner::AllyAppeared { ally, home, at } => Self::AllyAppeared {
                ally: number(ally),
                kind: kind_of(level, ally),
                home: Home::of(level, home),
                at: at.into(),
            },
            Inner::Changed { who } => Self::Changed { who: actor(who), upgrades: upgrades_of(level, who) },
            Inner::Departed { who, at, how } => {
                let how = match how {
                    sim::Departure::Killed => Departure::Killed,
                    sim::Departure::Sold => Departure::Sold,
                    sim::Departure::UsedUp => Departure::UsedUp,
                    sim::Departure::Disbanded => Departure::Disbanded,
                };
                Self::Departed { who: actor(who), at: at.into(), how }
            }
            Inner::Fired { source, from, toward, instant, first } => {
                Self::Fired { source: attack(source), from: from.into(), toward: toward.into(), instant, first }
            }
            Inner::SkillUsed { source, at, gold } => Self::SkillUsed { source: attack(source), at: at.into(), gold },
            Inner::Splashed { source, at, radius } => Self::Splashed { source: attack(source), at: at.into(), radius },
            Inner::Chained { source, from, to } => {
                Self::Chained { source: attack(source), from: from.into(), to: to.into() }
            }
            Inner::Struck { source, enemy, at, rolled, absorbed, dealt } => {
                Self::Struck { source: attack(source), enemy, at: at.into(), rolled, absorbed, dealt }
            }
            Inner::Burned { source, enemy, at, dealt } => {
                Self::Burned { source: attack(source), enemy, at: at.into(), dealt }
            }
            Inner::Wounded { source, who, at, dealt } => {
                Self::Wounded { source: source.map(attack), who: actor(who), at: at.into(), dealt }
            }
            Inner::Healed { source, who, at, regained } => {
                Self::Healed { source: attack(source), who: actor(who), at: at.into(), regained }
            }
            Inner::Inflicted { source, who, effect } => Self::Inflicted {
                source: attack(source),
                who: actor(who),
                effect: level.preset.effects[effect].id.clone(),
            },
            Inner::Pushed { enemy, from, to } => Self::Pushed { enemy, from: from.into(), to: to.into() },
            Inner::Missed { source, rolled } => Self::Missed { source: attack(source), rolled },
            Inner::Claimed { ally, enemy } => Self::Claimed { ally: ally.into(), enemy },
            Inner::Released { ally, enemy } => Self::Released { ally: ally.into(), enemy },
            Inner::Died { source, enemy, kind, wave, at, bounty } => Self::Died {
                source: attack(source),
                enemy,
                kind: enemy_kind(kind),
                wave: wave + 1,
                at: at.into(),
                bounty,
            },
            Inner::Leaked { enemy, kind, wave, at, lives, first, stays } => {
                Self::Leaked { enemy, kind: enemy_kind(kind), wave: wave + 1, at: at.into(), lives, first, stays }
            }
        }
    }
}
