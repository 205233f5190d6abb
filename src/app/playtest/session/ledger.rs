//! Who dealt the damage and made the kills.

use crate::sim::{Actor, AllyId, Event, Home, TowerId};
use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Credit {
    pub kills: u64,
    pub damage: f64,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ledger {
    /// With what its troops did.
    by_tower: Vec<Credit>,
    /// By the kind of tower, sold ones included. Kinds that have earned nothing may be missing from its end.
    pub by_kind: Vec<Credit>,
    /// Likewise by the kind of ally.
    pub by_ally: Vec<Credit>,
    pub abilities: Credit,
    /// The tower of each living soldier.
    homes: BTreeMap<AllyId, TowerId>,
}

impl Ledger {
    pub fn of_tower(&self, id: TowerId) -> Credit {
        self.by_tower.get(id as usize).copied().unwrap_or_default()
    }

    pub fn enter(&mut self, event: &Event) {
        let (source, kills, damage) = match *event {
            Event::Struck { source, dealt, .. } | Event::Burned { source, dealt, .. } => (source, 0, dealt),
            Event::Died { source, .. } => (source, 1, 0.0),
            Event::AllyAppeared { ally: Actor::Ally { id, .. }, home: Home::Tower(tower), .. } => {
                self.homes.insert(id, tower);
                return;
            }
            Event::Departed { who: Actor::Ally { id, .. }, .. } => {
                self.homes.remove(&id);
                return;
            }
            _ => return,
        };
        let add = |credit: &mut Credit| {
            credit.kills += kills;
            credit.damage += damage;
        };
        let add_at = |credits: &mut Vec<Credit>, index: usize| {
            credits.resize(credits.len().max(index + 1), Credit::default());
            add(&mut credits[index]);
        };
        match source.by {
            Actor::Enemy { .. } => {}
            Actor::Ability(_) => add(&mut self.abilities),
            Actor::Tower { id, kind, .. } => {
                add_at(&mut self.by_tower, id as usize);
                add_at(&mut self.by_kind, kind);
            }
            Actor::Ally { id, kind, .. } => {
                self.homes.get(&id).into_iter().for_each(|&tower| add_at(&mut self.by_tower, tower as usize));
                add_at(&mut self.by_ally, kind);
            }
        }
    }
}
