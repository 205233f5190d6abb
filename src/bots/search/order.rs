//! A build order in the form that the search changes, and the player that follows one.

use crate::bots::reflexes::Reflexes;
use crate::level::{Cell, Point, Targeting};
use crate::sim::{Command, Controls, Follower, Game, Next, Player, Rules, Script, Wake};
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Item {
    Build {
        at: Cell,
        tower: usize,
    },
    Upgrade {
        at: Cell,
        upgrade: usize,
    },
    Target {
        at: Cell,
        mode: Targeting,
    },
    Sell {
        at: Cell,
    },
    /// These two take the troops or the hero out of the reflexes' hands.
    Rally {
        at: Cell,
        to: Point,
    },
    Move {
        hero: usize,
        to: Point,
    },
    /// Holds the rest back until this many waves are cleared.
    Hold {
        cleared: usize,
    },
}

impl Item {
    pub fn cell(self) -> Option<Cell> {
        match self {
            Self::Build { at, .. }
            | Self::Upgrade { at, .. }
            | Self::Target { at, .. }
            | Self::Rally { at, .. }
            | Self::Sell { at } => Some(at),
            Self::Move { .. } | Self::Hold { .. } => None,
        }
    }

    pub fn is_purchase(self) -> bool {
        matches!(self, Self::Build { .. } | Self::Upgrade { .. })
    }

    pub fn moved_to(mut self, cell: Cell) -> Self {
        if let Self::Build { at, .. }
        | Self::Upgrade { at, .. }
        | Self::Target { at, .. }
        | Self::Rally { at, .. }
        | Self::Sell { at } = &mut self
        {
            *at = cell;
        }
        self
    }

    /// `None` for what the reflexes and habits see to.
    pub fn of(command: Command) -> Option<Self> {
        match command {
            Command::Build { tower, at } => Some(Self::Build { at, tower }),
            Command::Upgrade { at, upgrade } => Some(Self::Upgrade { at, upgrade }),
            Command::Target { at, mode } => Some(Self::Target { at, mode }),
            Command::Sell { at } => Some(Self::Sell { at }),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Order {
    pub items: Vec<Item>,
    pub habits: Habits,
}

/// What runs alongside the list.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Habits {
    /// For abilities, as in [`Reflexes`]. At 0 none is used.
    pub alarm_seconds: f64,
    /// A bit for each wave, counted round 64, that is called as soon as its countdown begins.
    pub called: u64,
}

impl Order {
    /// The gold with which the sales from this item on pay for the next purchase. Until then, the towers may as well fight.
    fn gold_before_sale(&self, index: usize, game: &Game) -> Option<u64> {
        let (towers, mut proceeds) = (&game.rules().level().preset.towers, 0);
        for item in &self.items[index..] {
            let cost = match *item {
                Item::Build { tower, .. } => towers[tower].cost,
                Item::Upgrade { at, upgrade } => towers[game.tower_at(at)?.kind].upgrades.get(upgrade)?.cost,
                Item::Sell { at } => {
                    proceeds += game.tower_at(at).map_or(0, |tower| tower.sale_price);
                    continue;
                }
                Item::Hold { .. } => return None,
                Item::Target { .. } | Item::Rally { .. } | Item::Move { .. } => continue,
            };
            return cost.checked_sub(proceeds);
        }
        None
    }

    /// How many first items are played in just the same way as another order's.
    pub fn shared_with(&self, other: &Self) -> usize {
        let same = self.items.iter().zip(&other.items).take_while(|(a, b)| a == b).count();
        // A sale looks ahead to the next purchase.
        let last_purchase = self.items[..same].iter().rposition(|item| item.is_purchase());
        let mut after = last_purchase.map_or(0, |index| index + 1)..same;
        let sale = after.find(|&index| matches!(self.items[index], Item::Sell { .. }));
        if self.habits == other.habits { sale.unwrap_or(same) } else { 0 }
    }
}

impl Script for Order {
    fn step(&self, index: usize, game: &Game) -> Option<Next> {
        Some(match *self.items.get(index)? {
            Item::Build { at, tower } => Next::Take(Command::Build { tower, at }),
            Item::Upgrade { at, upgrade } => Next::Take(Command::Upgrade { at, upgrade }),
            Item::Target { at, mode } => Next::Take(Command::Target { at, mode }),
            Item::Sell { at } => match self.gold_before_sale(index, game) {
                Some(gold) if game.gold() < gold => Next::Wait(Wake { gold, ..Wake::ON_WAVE }),
                _ => Next::Take(Command::Sell { at }),
            },
            Item::Rally { at, to } => Next::Take(Command::Rally { at, to }),
            Item::Move { hero, to } => Next::Take(Command::Move { hero, to }),
            Item::Hold { cleared } if game.waves_cleared() < cleared => Next::Wait(Wake::ON_WAVE),
            Item::Hold { .. } => Next::Pass,
        })
    }
}

#[derive(Clone, Debug)]
pub struct OrderPlayer {
    pub order: Arc<Order>,
    pub follower: Follower,
    reflexes: Reflexes,
}

impl OrderPlayer {
    pub fn new(rules: &Rules, order: Arc<Order>) -> Self {
        let reflexes = Reflexes::new(rules, order.habits.alarm_seconds, 30, None);
        Self { order, follower: Follower::default(), reflexes }
    }

    /// Goes on with another order that begins the same.
    pub fn resumed(&self, order: Arc<Order>) -> Self {
        Self { order, ..self.clone() }
    }

    /// The items taken or skipped so far.
    pub fn items_done(&self) -> usize {
        self.follower.steps_done()
    }

    pub fn is_done(&self) -> bool {
        self.items_done() == self.order.items.len()
    }

    /// Uses abilities and calls waves. The result is to be joined to what the list waits for.
    pub fn keep_habits(&mut self, game: &mut Controls, wake: Wake) -> Wake {
        let called = self.order.habits.called;
        if called >> (game.waves().len() % 64) & 1 == 1 && game.act(Command::CallWave).is_ok() {
            return Wake::at(0);
        }
        let gold = game.gold();
        let next_look = self.reflexes.act(game);
        let tick = if game.gold() > gold { 0 } else { wake.tick.min(next_look) };
        Wake { tick, on_wave: wake.on_wave || called != 0, ..wake }
    }

    /// Takes every item that can be taken now.
    pub fn take_items(&mut self, game: &mut Controls) -> Wake {
        let done = self.items_done();
        let wake = self.follower.follow(&*self.order, game);
        for index in done..self.items_done() {
            let was_skipped = || self.follower.lapses().any(|lapse| lapse.step == index);
            if let Some(Next::Take(order @ (Command::Rally { .. } | Command::Move { .. }))) =
                self.order.step(index, game)
                && !was_skipped()
            {
                self.reflexes.defer_to(order);
            }
        }
        wake
    }
}

impl Player for OrderPlayer {
    fn act(&mut self, game: &mut Controls) -> Wake {
        let wake = self.take_items(game);
        self.keep_habits(game, wake)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::level::TICK_RATE;
    use crate::sim::tests::{ROAD, Sketch};

    const AT: Cell = Cell::new(1, 1);

    fn trade(tower: usize) -> Order {
        let items = vec![Item::Build { at: AT, tower: 0 }, Item::Sell { at: AT }, Item::Build { at: AT, tower }];
        Order { items, habits: Habits { alarm_seconds: 0.0, called: 0 } }
    }

    #[test]
    fn a_tower_is_sold_only_once_that_pays_for_the_next() {
        let sketch = Sketch {
            towers: r#"(id: "small", cost: 10), (id: "large", cost: 30)"#,
            waves: r#"(countdown: 60, groups: [(enemy: "e")])"#,
            level: "economy: (gold: 10, income: 1, refund: 0.5)",
            ..ROAD
        };
        let rules = Rules::new(&sketch.level()).unwrap();
        let mut game = Game::new(&rules, 1);
        game.play(&mut OrderPlayer::new(&rules, Arc::new(trade(1))), |_, _| Some(Wake::NEVER));
        let seconds = game.recording().steps.into_iter().map(|step| step.tick / u64::from(TICK_RATE));
        assert_eq!(Vec::from_iter(seconds), [0, 25, 25]);
    }

    #[test]
    fn orders_part_at_a_sale_that_pays_for_different_things() {
        assert_eq!([trade(1), trade(0)].map(|other| trade(1).shared_with(&other)), [3, 1]);
    }
}
