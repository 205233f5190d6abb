//! Gold, lives and the counts of a game.

use crate::level::{Economy, limits};
use crate::sim::{HZ, NEVER, Tick, floor_ticks, whole};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tally {
    pub kills: u64,
    pub leaks: u64,
    /// Of towers and allies.
    pub shots: u64,
    pub towers_lost: u64,
    pub allies_lost: u64,
    /// Gold from every source but the start.
    pub earned: u64,
    pub spent: u64,
    /// Lives lost, each weighted by the share of its hp that the enemy still had: how badly the leaks were missed.
    pub leaked_health: f64,
}

/// How a player stood at some moment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Standing {
    pub tick: u64,
    pub lives: u64,
    pub gold: u64,
    pub earned: u64,
    pub spent: u64,
}

#[derive(Clone, Debug)]
pub struct Accounts {
    pub tally: Tally,
    gold: u64,
    lives: u64,
    bounty_owed: f64,
    /// Gold a second.
    income: f64,
    income_paid: u64,
    /// No fewer ticks than this bring any more of it.
    income_due: Tick,
}

impl Accounts {
    pub fn new(economy: &Economy) -> Self {
        let Economy { gold, lives, income, .. } = *economy;
        let income_due = if income > 0.0 { 0 } else { NEVER };
        Self { tally: Tally::default(), gold, lives, bounty_owed: 0.0, income, income_paid: 0, income_due }
    }

    #[inline(always)]
    pub fn gold(&self) -> u64 {
        self.gold
    }

    #[inline(always)]
    pub fn lives(&self) -> u64 {
        self.lives
    }

    pub fn standing(&self, tick: Tick) -> Standing {
        let Tally { earned, spent, .. } = self.tally;
        Standing { tick: tick.into(), lives: self.lives, gold: self.gold, earned, spent }
    }

    pub fn reset(&mut self, gold: u64, lives: u64) {
        (self.gold, self.lives) = (gold.min(limits::GOLD), lives);
    }

    #[inline]
    pub fn earn(&mut self, gold: u64) {
        self.gold = self.gold.saturating_add(gold).min(limits::GOLD);
        self.tally.earned = self.tally.earned.saturating_add(gold);
    }

    /// The gold is there.
    pub fn spend(&mut self, gold: u64) {
        self.gold -= gold;
        self.tally.spent = self.tally.spent.saturating_add(gold);
    }

    /// Counts a kill, and gives the whole gold that it pays. The fraction carries over.
    #[inline]
    pub fn pay_bounty(&mut self, bounty: f64) -> u64 {
        self.bounty_owed += bounty;
        let paid = whole(self.bounty_owed);
        self.bounty_owed -= paid as f64;
        self.earn(paid);
        self.tally.kills += 1;
        paid
    }

    /// Gives how many there were to lose.
    pub fn lose_lives(&mut self, lives: u64, health: f64) -> u64 {
        let lost = lives.min(self.lives);
        self.lives -= lost;
        self.tally.leaked_health += lost as f64 * health;
        lost
    }

    #[inline(always)]
    pub fn has_income(&self) -> bool {
        self.income_due != NEVER
    }

    /// Pays what the level's income has come to after this many ticks.
    #[inline(always)]
    pub fn pay_income(&mut self, ticks: Tick) {
        if ticks >= self.income_due {
            let total = whole(self.income * f64::from(ticks) / HZ).max(self.income_paid);
            self.earn(total - self.income_paid);
            self.income_paid = total;
            self.income_due = self.tick_that_may_pay(self.gold + 1);
        }
    }

    /// No earlier tick brings the gold up to `wanted`, which is more than there is, by income alone.
    #[inline]
    pub fn tick_that_may_pay(&self, wanted: u64) -> Tick {
        let total = self.income_paid as f64 + (wanted - self.gold) as f64;
        floor_ticks((total - 1e-6) * HZ / self.income - 1.0)
    }

    #[cfg(test)]
    pub fn bounty_owed(&self) -> f64 {
        self.bounty_owed
    }
}
