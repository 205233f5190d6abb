//! A player's actions. A refused one changes nothing.

use crate::level::{Action, Cell, Pacing, Point, Stat, UpgradeBlock};
use crate::sim::stores::{BodyId, Candidate, Defender, Handle, Model, Origin};
use crate::sim::{Area, Command, Departure, Event, Game, HZ, Refusal, Wake, ticks, whole, whole_above};

fn require(condition: bool, otherwise: Refusal) -> Result<(), Refusal> {
    if condition { Ok(()) } else { Err(otherwise) }
}

/// What `approve` found out.
struct Approval {
    cost: u64,
    /// Whether a build may change someone's way.
    reroutes: bool,
}

impl Game {
    /// Looks up an action's names. An upgrade's name means something only for the tower that stands there now.
    pub fn resolve(&self, action: &Action) -> Result<Command, Refusal> {
        let (level, preset) = (self.rules.level(), &self.rules.level().preset);
        Ok(match *action {
            Action::Build { ref tower, at } => {
                Command::Build { tower: preset.tower_index(tower).ok_or(Refusal::UnknownTower)?, at }
            }
            Action::Upgrade { at, ref upgrade } => {
                let row = &preset.towers[self.defenders[self.standing_at(at)?].kind];
                Command::Upgrade { at, upgrade: row.upgrade_index(upgrade).ok_or(Refusal::UnknownUpgrade)? }
            }
            Action::Sell { at } => Command::Sell { at },
            Action::Target { at, mode } => Command::Target { at, mode },
            Action::Use { ref ability, at } => {
                Command::Use { ability: preset.ability_index(ability).ok_or(Refusal::UnknownAbility)?, at }
            }
            Action::CallWave => Command::CallWave,
            Action::Repair { at } => Command::Repair { at },
            Action::Rally { at, to } => Command::Rally { at, to },
            Action::Move { ref hero, to } => Command::Move {
                hero: level.heroes.iter().position(|row| row.ally == *hero).ok_or(Refusal::UnknownHero)?,
                to,
            },
        })
    }

    fn standing_at(&self, cell: Cell) -> Result<Handle<Defender>, Refusal> {
        self.defenders.tower_on(cell).ok_or(Refusal::NoTower)
    }

    /// Whether `act` would take the command. Reasons that no waiting can remove come first.
    /// The game does not change, but keeps the path search for the build that usually follows.
    pub fn check(&mut self, command: Command) -> Result<(), Refusal> {
        self.approve(command).map(|_| ())
    }

    fn approve(&mut self, command: Command) -> Result<Approval, Refusal> {
        require(self.outcome.is_none(), Refusal::GameOver)?;
        let (level, gold) = (self.rules.level(), self.gold());
        let afford = |cost| require(gold >= cost, Refusal::GoldShort { cost });
        let on_map = |point| require(level.tiles.holds(point), Refusal::OffTheMap);
        let cost = match command {
            Command::Build { tower, at } => {
                let cost = level.preset.towers.get(tower).ok_or(Refusal::UnknownTower)?.cost;
                require(self.rules.offers_tower(tower), Refusal::Banned)?;
                let (reroutes, ready_at) = (self.approve_site(tower, at)?, self.ready_at.towers[tower]);
                afford(cost)?;
                require(ready_at <= self.tick, Refusal::Recharging { ready_at: ready_at.into() })?;
                return match reroutes.then(|| self.obstacle(self.rules.footprint(tower, at))).flatten() {
                    Some((refusal, ..)) => Err(refusal),
                    None => Ok(Approval { cost, reroutes }),
                };
            }
            Command::Upgrade { at, upgrade } => {
                let tower = &self.defenders[self.standing_at(at)?];
                let row = &level.preset.towers[tower.kind];
                let cost = row.upgrades.get(upgrade).ok_or(Refusal::UnknownUpgrade)?.cost;
                require(self.rules.offers_upgrade(tower.kind, upgrade), Refusal::Banned)?;
                match row.upgrade_block(tower.upgrades, upgrade) {
                    Some(UpgradeBlock::Bought) => return Err(Refusal::AlreadyBought),
                    Some(UpgradeBlock::OnlyEarned) => return Err(Refusal::OnlyEarned),
                    Some(UpgradeBlock::NeedsParent) => return Err(Refusal::NeedsParent),
                    Some(UpgradeBlock::Excluded(_)) => return Err(Refusal::Excluded),
                    Some(UpgradeBlock::TooManyBranches) => return Err(Refusal::TooManyBranches),
                    None => cost,
                }
            }
            Command::Sell { at } => {
                self.standing_at(at).and(require(level.economy.selling, Refusal::NoSelling)).map(|()| 0)?
            }
            Command::Target { at, .. } => {
                let row = &level.preset.towers[self.defenders[self.standing_at(at)?].kind];
                require(!row.fixed_targeting, Refusal::FixedTargeting).map(|()| 0)?
            }
            Command::Use { ability, at } => {
                let cost = level.preset.abilities.get(ability).ok_or(Refusal::UnknownAbility)?.cost;
                require(self.rules.offers_ability(ability), Refusal::Banned)?;
                self.summoned_by(ability).map_or(Ok(()), |_| on_map(at))?;
                let ready_at = self.ready_at.abilities[ability];
                require(ready_at <= self.tick, Refusal::CoolingDown { ready_at: ready_at.into() }).map(|()| cost)?
            }
            Command::CallWave => {
                require(self.waves().len() < self.rules.waves.len(), Refusal::NoWaveLeft)?;
                // A timed countdown begins in the tick after the wave before it starts.
                let has_just_started =
                    self.waves().last().is_some_and(|wave| wave.cleared.is_none() && wave.started_at == self.tick());
                let is_running = self.countdown().is_some() && !(level.pacing == Pacing::Timed && has_just_started);
                require(is_running, Refusal::NoCountdown).map(|()| 0)?
            }
            Command::Repair { at } => self.repair_cost(self.standing_at(at)?).ok_or(Refusal::Unhurt)?,
            Command::Rally { at, to } => {
                let tower = &self.defenders[self.standing_at(at)?];
                require(tower.tower().is_some_and(|tower| tower.garrison.rally.is_some()), Refusal::NoTroops)?;
                let reach = Area::circle(tower.at(), self.armory[tower.weapon()].stats[Stat::RallyRange]);
                on_map(to).and(require(reach.contains(to), Refusal::BeyondRallyRange)).map(|()| 0)?
            }
            Command::Move { hero, to } => {
                require(hero < self.heroes.len(), Refusal::UnknownHero).and(on_map(to)).map(|()| 0)?
            }
        };
        afford(cost).map(|()| Approval { cost, reroutes: false })
    }

    /// Tells whether a tower there may change anyone's way.
    pub(in crate::sim) fn approve_site(&mut self, kind: usize, corner: Cell) -> Result<bool, Refusal> {
        let (level, footprint) = (self.rules.level(), self.rules.footprint(kind, corner));
        let suits = |cell| level.tiles.get(cell).is_some_and(|tile| level.preset.towers[kind].ground.contains(&tile));
        require(footprint.cells().all(suits), Refusal::NotBuildable)?;
        require(footprint.cells().all(|cell| self.defenders.tower_on(cell).is_none()), Refusal::Taken)?;
        self.try_blocking(kind, footprint)
    }

    pub(in crate::sim) fn cure(&mut self, command: Command, refusal: Refusal) -> Option<Wake> {
        let next_tick = Wake::at(self.tick() + 1);
        // A tower that goes or earns an upgrade can turn the wait into a refusal for good.
        let waiting = |wake: Wake| Some(Wake { on_tower: true, ..wake });
        match (refusal, command) {
            // The cost moves with the hp.
            (Refusal::GoldShort { .. }, Command::Repair { .. }) => Some(next_tick),
            (Refusal::GoldShort { cost }, _) => waiting(Wake { gold: cost, ..Wake::NEVER }),
            (Refusal::CoolingDown { ready_at } | Refusal::Recharging { ready_at }, _) => waiting(Wake::at(ready_at)),
            (Refusal::NoCountdown, _) => Some(if self.countdown().is_some() { next_tick } else { Wake::ON_WAVE }),
            (Refusal::WalkerInTheWay | Refusal::ShutsWalkerIn, Command::Build { tower, at }) => {
                let tick = self.tick_that_may_clear(self.rules.footprint(tower, at)).into();
                waiting(Wake { on_kill: true, on_leak: true, ..Wake::at(tick) })
            }
            (Refusal::GameOver, _) => Some(Wake::NEVER),
            _ => None,
        }
    }

    /// Takes an action as step 1 of the coming tick.
    pub fn act(&mut self, command: Command) -> Result<(), Refusal> {
        let Approval { cost, reroutes } = self.approve(command)?;
        let (mut brought, mut standing) = (0, 0);
        self.accounts.spend(cost);
        match command {
            Command::Build { tower, at } => {
                self.ready_at.towers[tower] = self.tick + ticks(self.rules.level().preset.towers[tower].recharge);
                self.block(tower, self.rules.footprint(tower, at), reroutes);
                self.raise_tower(tower, at);
            }
            Command::Upgrade { at, upgrade } => {
                let id = self.standing_at(at)?;
                self.defenders[id].tower_mut().into_iter().for_each(|tower| tower.spent += cost);
                standing = self.defenders[id].kind;
                self.grant(id, upgrade);
                self.call_missing_troops(id);
            }
            Command::Sell { at } => {
                let id = self.standing_at(at)?;
                brought = self.sale_price(id);
                self.remove_defender(id, Departure::Sold);
            }
            Command::Target { at, mode } => {
                let id = self.standing_at(at)?;
                self.attacks[self.defenders[id].own_attack()].targeting = mode;
                self.rearm(BodyId::Defender(id));
            }
            Command::Use { ability, at } => {
                brought = self.rules.level().preset.abilities[ability].gold;
                self.use_ability(ability, at);
            }
            Command::CallWave => {
                brought = self.early_bonus();
                self.start_wave();
            }
            Command::Repair { at } => {
                let id = self.standing_at(at)?;
                self.defenders[id].body.health.regain(f64::INFINITY);
            }
            Command::Rally { at, to } => self.rally(self.standing_at(at)?, to),
            Command::Move { hero, to } => self.post_hero(hero, to),
        }
        self.accounts.earn(brought);
        self.log.history.push((self.tick, command, standing));
        self.emit(|_| Event::Acted { command, gold: brought as i64 - cost as i64 });
        Ok(())
    }

    pub(in crate::sim) fn sale_price(&self, id: Handle<Defender>) -> u64 {
        let spent = self.defenders[id].tower().map_or(0, |tower| tower.spent);
        whole(spent as f64 * self.rules.level().economy.refund * self.share_left(id))
    }

    /// `None` if it is unhurt.
    pub(in crate::sim) fn repair_cost(&self, id: Handle<Defender>) -> Option<u64> {
        let (health, price) = (&self.defenders[id].body.health, self.armory[self.defenders[id].weapon()].price);
        health
            .is_hurt(0)
            .then(|| whole_above(self.rules.level().economy.repair * price as f64 * (1.0 - health.share(0))))
    }

    /// What calling the next wave now would pay.
    pub fn early_bonus(&self) -> u64 {
        whole(self.rules.level().economy.early_bonus * self.countdown().unwrap_or(0) as f64 / HZ)
    }

    /// The kind of the allies that an ability brings, if it brings any.
    fn summoned_by(&self, ability: usize) -> Option<usize> {
        let preset = &self.rules.level().preset;
        preset.ally_index(&preset.abilities[ability].ally).filter(|_| preset.abilities[ability].troops > 0)
    }

    fn use_ability(&mut self, index: usize, at: Point) {
        let preset = &self.rules.level().preset;
        let ability = &preset.abilities[index];
        let (damage, troops) = (ability.damage, ability.troops);
        let origin = Origin { weapon: self.armory.issue(preset, Model::Ability(index), None), ..Origin::default() };
        self.ready_at.abilities[index] = self.tick + ticks(ability.cooldown).max(1);
        let (enemies, struck) = (&mut self.enemies, &mut self.scratch.nearby);
        struck.clear();
        if ability.whole_map {
            let candidate = |enemy: Handle<_>| Candidate {
                slot: enemy.slot(),
                class: 0,
                rank: 0.0,
                serial: enemies.motion(enemy).serial,
            };
            enemies.living().for_each(|enemy| struck.push(candidate(enemy)));
        } else if at.x.abs() + at.y.abs() < 1e6 {
            // Any further is too far to reach anyone, and too far for whole-number lengths.
            enemies.find_in_circle(Area::range(at, ability.radius), self.moves, struck);
        }
        struck.retain(|enemy| self.armory[origin.weapon].affects(enemies.motion(enemy.handle()).kind));
        struck.keep_oldest(usize::MAX);
        for index in 0..self.scratch.nearby.len() {
            self.strike(self.scratch.nearby[index].handle(), origin, damage);
        }
        if let Some(kind) = self.summoned_by(index) {
            (0..troops).for_each(|_| self.summon(kind, index, at));
        }
    }
}
