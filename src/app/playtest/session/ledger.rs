//! Who dealt the damage and made the kills.

use crate::sim::{Actor, Event, TowerId};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Credit {
    pub kills: u64,
    pub damage: f64,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ledger {
    by_tower: Vec<Credit>,
    /// By the kind of tower, sold ones included. Kinds that have earned nothing may be missing from its end.
    pub by_kind: Vec<Credit>,
    pub abilities: Credit,
}

impl Ledger {
    pub fn of_tower(&self, id: TowerId) -> Credit {
        self.by_tower.get(id as usize).copied().unwrap_or_default()
    }

    pub fn enter(&mut self, event: &Event) {
        let (source, kills, damage) = match *event {
            Event::Struck { source, dealt, .. } | Event::Burned { source, dealt, .. } => (source, 0, dealt),
            Event::Died { source, .. } => (source, 1, 0.0),
            _ => return,
        };
        let add = |credit: &mut Credit| {
            credit.kills += kills;
            credit.damage += damage;
        };
        match source.by {
            Actor::Ally { .. } | Actor::Enemy { .. } => {}
            Actor::Ability(_) => add(&mut self.abilities),
            Actor::Tower { id, kind, .. } => {
                for (credits, index) in [(&mut self.by_tower, id as usize), (&mut self.by_kind, kind)] {
                    credits.resize(credits.len().max(index + 1), Credit::default());
                    add(&mut credits[index]);
                }
            }
        }
    }
}
