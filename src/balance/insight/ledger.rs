//! One game's accounts, kept from its events: who dealt, held and took what, and what was bought.

use crate::level::UpgradeSet;
use crate::sim::{Actor, AllyId, Command, Departure, Event, Game, Home, Source, TowerId};
use std::collections::{BTreeMap, HashMap};

/// What fights for the player and is no tower, by its index in the preset. A skill may also be an enemy's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Support {
    Hero(usize),
    Ability(usize),
    Ally(usize),
    Skill(usize),
}

/// A tower's account includes its troops and skills, and an ability's the allies that it brings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Account {
    Tower(usize, UpgradeSet),
    Support(Support),
}

#[derive(Clone, Copy, Default)]
pub(super) struct Entry {
    /// Of waves being on, summed over the towers.
    pub ticks: u64,
    /// A tower's firings, an ability's or skill's uses, or an ally's appearances.
    pub uses: u64,
    pub dealt: f64,
    pub absorbed: f64,
    pub wasted: f64,
    pub kills: u64,
    pub healed: f64,
    /// Of enemies standing still, each counted for its holder alone.
    pub held_ticks: u64,
    pub taken: f64,
    /// Of the account's own kind, so not a tower's troops.
    pub lost: u64,
}

/// A tower's index, and an upgrade's.
pub(super) type Row = (usize, Option<usize>);

#[derive(Default)]
pub(super) struct Ledger {
    pub entries: BTreeMap<Account, Entry>,
    /// How many were bought, and for how much. A tower's gold includes its upgrades'.
    pub purchases: BTreeMap<Row, (u64, u64)>,
    /// With the wave clock at which each took its present form.
    standing: HashMap<TowerId, (usize, UpgradeSet, u64)>,
    allies: HashMap<AllyId, (usize, Home)>,
    /// By enemy: its claimers, the holder first, and the tick up to which the holder has been credited.
    claims: BTreeMap<u64, (Vec<AllyId>, u64)>,
    /// The kind of the tower that last changed, which is the one that an upgrade was bought for.
    last_changed: usize,
    waves_on: u32,
    wave_clock: u64,
    last_tick: u64,
}

impl Ledger {
    pub fn note(&mut self, tick: u64, event: &Event) {
        self.advance(tick);
        match *event {
            Event::Fired { source: source @ Source { by: Actor::Tower { .. }, skill: None }, first: true, .. } => {
                self.credit(source, |entry| entry.uses += 1)
            }
            Event::SkillUsed { source: Source { skill: Some(skill), .. }, .. } => {
                self.support(Support::Skill(skill)).uses += 1
            }
            Event::Struck { source, rolled, absorbed, dealt, .. } => self.credit(source, |entry| {
                entry.dealt += dealt;
                entry.absorbed += absorbed;
                entry.wasted += rolled - absorbed - dealt;
            }),
            Event::Burned { source, dealt, .. } => self.credit(source, |entry| entry.dealt += dealt),
            Event::Missed { source, rolled } => self.credit(source, |entry| entry.wasted += rolled),
            Event::Healed { source, regained, .. } => self.credit(source, |entry| entry.healed += regained),
            Event::Wounded { source, who, dealt, .. } => {
                self.post(self.accounts_of(who), |entry| entry.taken += dealt);
                source.into_iter().for_each(|source| self.credit(source, |entry| entry.dealt += dealt));
            }
            Event::Died { source, enemy, .. } => {
                self.credit(source, |entry| entry.kills += 1);
                enemy.into_iter().for_each(|enemy| self.change_claims(enemy, Vec::clear));
            }
            Event::Claimed { ally, enemy } => self.change_claims(enemy, |claimers| claimers.push(ally)),
            Event::Released { ally, enemy } => self.change_claims(enemy, |claimers| claimers.retain(|&it| it != ally)),
            Event::WaveStarted { .. } => self.waves_on += 1,
            Event::WaveCleared { .. } => self.waves_on -= 1,
            Event::TowerAppeared { tower: who, .. } | Event::Changed { who } => self.change(who),
            Event::AllyAppeared { ally: Actor::Ally { id, kind, .. }, home, .. } => {
                self.allies.insert(id, (kind, home));
                self.post([self.accounts_of_ally(id)[0]], |entry| entry.uses += 1);
            }
            Event::Departed { who, how, .. } => {
                self.post([self.accounts_of(who)[0]], |entry| entry.lost += u64::from(how == Departure::Killed));
                if let Actor::Tower { id, .. } = who {
                    self.take_down(id);
                }
            }
            Event::Acted { command, gold } => self.note_action(command, gold.unsigned_abs()),
            _ => {}
        }
    }

    /// Books what is still standing, or held, at the game's end.
    pub fn close(&mut self, game: &Game) {
        self.advance(game.tick());
        game.towers().for_each(|tower| self.take_down(tower.id));
        while let Some((&enemy, _)) = self.claims.first_key_value() {
            self.change_claims(enemy, Vec::clear);
        }
    }

    fn advance(&mut self, tick: u64) {
        self.wave_clock += if self.waves_on > 0 { tick.saturating_sub(self.last_tick) } else { 0 };
        self.last_tick = tick;
    }

    /// The actor's own account, and that of whatever brought it.
    fn accounts_of(&self, actor: Actor) -> [Option<Account>; 2] {
        match actor {
            Actor::Tower { kind, upgrades, .. } => [Some(Account::Tower(kind, upgrades)), None],
            Actor::Ally { id, .. } => self.accounts_of_ally(id),
            Actor::Ability(ability) => [Some(Account::Support(Support::Ability(ability))), None],
            Actor::Enemy { .. } => [None; 2],
        }
    }

    fn accounts_of_ally(&self, id: AllyId) -> [Option<Account>; 2] {
        let Some(&(kind, home)) = self.allies.get(&id) else { return [None; 2] };
        let owner = match home {
            Home::Hero(_) => return [Some(Account::Support(Support::Hero(kind))), None],
            Home::Tower(tower) => self.standing.get(&tower).map(|&(kind, upgrades, _)| Account::Tower(kind, upgrades)),
            Home::Ability(ability) => Some(Account::Support(Support::Ability(ability))),
        };
        [Some(Account::Support(Support::Ally(kind))), owner]
    }

    fn post<const N: usize>(&mut self, accounts: [Option<Account>; N], change: impl Fn(&mut Entry)) {
        accounts.into_iter().flatten().for_each(|account| change(self.entries.entry(account).or_default()));
    }

    fn credit(&mut self, source: Source, change: impl Fn(&mut Entry)) {
        let [own, owner] = self.accounts_of(source.by);
        self.post([own, owner, source.skill.map(|skill| Account::Support(Support::Skill(skill)))], change);
    }

    fn support(&mut self, support: Support) -> &mut Entry {
        self.entries.entry(Account::Support(support)).or_default()
    }

    fn change_claims(&mut self, enemy: u64, change: impl FnOnce(&mut Vec<AllyId>)) {
        let (mut claimers, since) = self.claims.remove(&enemy).unwrap_or_default();
        if let Some(&holder) = claimers.first() {
            let ticks = self.last_tick - since;
            self.post(self.accounts_of_ally(holder), |entry| entry.held_ticks += ticks);
        }
        change(&mut claimers);
        if !claimers.is_empty() {
            self.claims.insert(enemy, (claimers, self.last_tick));
        }
    }

    fn note_action(&mut self, command: Command, gold: u64) {
        let row = match command {
            Command::Build { tower, .. } => (tower, None),
            Command::Upgrade { upgrade, .. } => {
                self.purchases.entry((self.last_changed, None)).or_default().1 += gold;
                (self.last_changed, Some(upgrade))
            }
            Command::Use { ability, .. } => return self.support(Support::Ability(ability)).uses += 1,
            _ => return,
        };
        let purchase = self.purchases.entry(row).or_default();
        *purchase = (purchase.0 + 1, purchase.1 + gold);
    }

    fn change(&mut self, who: Actor) {
        match who {
            Actor::Tower { id, kind, upgrades } => {
                self.take_down(id);
                self.standing.insert(id, (kind, upgrades, self.wave_clock));
                self.last_changed = kind;
            }
            Actor::Ally { id, kind, .. } => {
                // A soldier that becomes another kind is one more of those.
                if let Some(ally) = self.allies.get_mut(&id).filter(|ally| ally.0 != kind) {
                    ally.0 = kind;
                    self.support(Support::Ally(kind)).uses += 1;
                }
            }
            Actor::Enemy { .. } | Actor::Ability(_) => {}
        }
    }

    fn take_down(&mut self, id: TowerId) {
        if let Some((kind, upgrades, since)) = self.standing.remove(&id) {
            self.entries.entry(Account::Tower(kind, upgrades)).or_default().ticks += self.wave_clock - since;
        }
    }
}
