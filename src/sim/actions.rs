//! A player's actions. A refused one changes nothing.

use super::maze::Fields;
use super::weapon::{Model, Origin};
use super::{Command, Event, Game, HZ, NEVER, Refusal, Tick, whole};
use crate::level::schedule::ticks_until;
use crate::level::{Action, Cell, Point, Tile, UpgradeBlock};

fn require(condition: bool, otherwise: Refusal) -> Result<(), Refusal> {
    if condition { Ok(()) } else { Err(otherwise) }
}

impl Game {
    /// Looks up an action's names. An upgrade's name means something only for the tower that stands there now.
    pub fn resolve(&self, action: &Action) -> Result<Command, Refusal> {
        let preset = &self.rules.level().preset;
        Ok(match *action {
            Action::Build { ref tower, at } => {
                Command::Build { tower: preset.tower_index(tower).ok_or(Refusal::UnknownTower)?, at }
            }
            Action::Upgrade { at, ref upgrade } => {
                let row = &preset.towers[self.towers[self.standing_at(at)?].kind];
                Command::Upgrade { at, upgrade: row.upgrade_index(upgrade).ok_or(Refusal::UnknownUpgrade)? }
            }
            Action::Sell { at } => Command::Sell { at },
            Action::Target { at, mode } => Command::Target { at, mode },
            Action::Use { ref ability, at } => {
                Command::Use { ability: preset.ability_index(ability).ok_or(Refusal::UnknownAbility)?, at }
            }
            Action::CallWave => Command::CallWave,
            Action::Repair { .. } | Action::Rally { .. } | Action::Move { .. } => return Err(Refusal::NoTower),
        })
    }

    fn standing_at(&self, cell: Cell) -> Result<usize, Refusal> {
        self.tower_index(cell).ok_or(Refusal::NoTower)
    }

    /// Whether `act` would take the command. Reasons that no waiting can mend come first.
    /// The game does not change, but keeps the path search for the build that usually follows.
    pub fn check(&mut self, command: Command) -> Result<(), Refusal> {
        self.approve(command).map(|_| ())
    }

    /// The command's cost, and the maze's fields after it if they change.
    fn approve(&mut self, command: Command) -> Result<(u64, Option<Fields>), Refusal> {
        require(self.outcome.is_none(), Refusal::GameOver)?;
        let (level, gold) = (self.rules.level(), self.gold);
        let afford = |cost| require(gold >= cost, Refusal::GoldShort { cost });
        let cost = match command {
            Command::Build { tower, at } => {
                let cost = level.preset.towers.get(tower).ok_or(Refusal::UnknownTower)?.cost;
                require(self.rules.offers_tower(tower), Refusal::Banned)?;
                let fields = self.approve_site(at)?;
                afford(cost)?;
                return match fields.as_ref().and_then(|fields| self.obstacle(at, fields)) {
                    Some((refusal, _)) => Err(refusal),
                    None => Ok((cost, fields)),
                };
            }
            Command::Upgrade { at, upgrade } => {
                let tower = &self.towers[self.standing_at(at)?];
                let row = &level.preset.towers[tower.kind];
                let cost = row.upgrades.get(upgrade).ok_or(Refusal::UnknownUpgrade)?.cost;
                require(self.rules.offers_upgrade(tower.kind, upgrade), Refusal::Banned)?;
                match row.upgrade_block(tower.upgrades, upgrade) {
                    Some(UpgradeBlock::Bought) => return Err(Refusal::AlreadyBought),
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
                let row = &level.preset.towers[self.towers[self.standing_at(at)?].kind];
                require(!row.fixed_targeting, Refusal::FixedTargeting).map(|()| 0)?
            }
            Command::Use { ability, .. } => {
                let cost = level.preset.abilities.get(ability).ok_or(Refusal::UnknownAbility)?.cost;
                require(self.rules.offers_ability(ability), Refusal::Banned)?;
                let ready_at = self.abilities_ready_at[ability];
                require(ready_at <= self.tick, Refusal::CoolingDown { ready_at: ready_at.into() }).map(|()| cost)?
            }
            Command::CallWave => {
                require(self.waves.len() < self.rules.waves.len(), Refusal::NoWaveLeft)?;
                require(self.next_wave_at != NEVER, Refusal::NoCountdown).map(|()| 0)?
            }
        };
        afford(cost).map(|()| (cost, None))
    }

    pub(super) fn approve_site(&mut self, cell: Cell) -> Result<Option<Fields>, Refusal> {
        let tile =
            self.rules.level().tiles.get(cell).filter(|tile| tile.is_buildable()).ok_or(Refusal::NotBuildable)?;
        require(self.tower_index(cell).is_none(), Refusal::Taken)?;
        if tile != Tile::Field {
            return Ok(None);
        }
        require(!self.rules.is_stop(cell), Refusal::RoutePoint)?;
        self.try_blocking(cell)
    }

    /// Takes an action as step 1 of the coming tick.
    pub fn act(&mut self, command: Command) -> Result<(), Refusal> {
        let (cost, fields) = self.approve(command)?;
        let (mut brought, mut standing) = (0, 0);
        self.gold -= cost;
        self.tally.spent = self.tally.spent.saturating_add(cost);
        let is_field = |game: &Self, cell| game.rules.level().tiles.get(cell) == Some(Tile::Field);
        match command {
            Command::Build { tower, at } => {
                if is_field(self, at) {
                    self.block(at, fields);
                }
                self.add_tower(tower, at);
            }
            Command::Upgrade { at, upgrade } => {
                let index = self.standing_at(at)?;
                let tower = &mut self.towers[index];
                (tower.upgrades, tower.spent, standing) =
                    (tower.upgrades.with(upgrade), tower.spent + cost, tower.kind);
                self.arm(index);
            }
            Command::Sell { at } => {
                let index = self.standing_at(at)?;
                brought = self.sale_price(self.towers[index].spent);
                self.remove_tower(index);
                if is_field(self, at) {
                    self.unblock(at);
                }
            }
            Command::Target { at, mode } => {
                let index = self.standing_at(at)?;
                self.towers[index].targeting = mode;
            }
            Command::Use { ability, at } => {
                brought = self.rules.level().preset.abilities[ability].gold;
                self.use_ability(ability, at);
            }
            Command::CallWave => {
                brought = self.early_bonus();
                self.start_wave();
            }
        }
        self.earn(brought);
        self.history.push((self.tick, command, standing));
        self.emit(|_| Event::Acted { command, gold: brought as i64 - cost as i64 });
        Ok(())
    }

    pub(super) fn sale_price(&self, spent: u64) -> u64 {
        whole(spent as f64 * self.rules.level().economy.refund)
    }

    /// What calling the next wave now would pay.
    pub fn early_bonus(&self) -> u64 {
        whole(self.rules.level().economy.early_bonus * self.countdown().unwrap_or(0) as f64 / HZ)
    }

    fn use_ability(&mut self, index: usize, at: Point) {
        let preset = &self.rules.level().preset;
        let ability = &preset.abilities[index];
        let damage = ability.damage;
        let origin = Origin { weapon: self.armory.issue(preset, Model::Ability(index)), tower: 0 };
        self.abilities_ready_at[index] = self.tick + ticks_until(ability.cooldown).max(1) as Tick;
        if ability.whole_map {
            self.nearby = self.living_slots().map(|slot| (slot as u32, 0.0)).collect();
        } else if at.x.abs() + at.y.abs() < 1e6 {
            self.find_nearby(at, ability.radius, self.tick);
        } else {
            // Too far to reach anyone, and too far for whole-number lengths.
            self.nearby.clear();
        }

        self.strike_stamp += 1;
        self.strike_nearby(origin, damage, self.tick);
    }
}
