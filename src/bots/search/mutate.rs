//! Small random changes to a build order.

use super::chain::Arena;
use super::order::{Item, Order};
use crate::bots::sites::{self, Reach};
use crate::bots::walls::{Gun, MazePlanner};
use crate::level::{Cell, Habit, Stat, Targeting, UpgradeSet};
use crate::sim::{Area, Dice};

/// A change that shortens the walk under fire by more than this is not worth a game.
const LEAST_MAZE_KEPT: f64 = 0.93;
/// The share of changes that sell one tower for another. The hardest levels are won by moving gold from wave to wave.
const TRADING_IN: f64 = 0.12;
/// The share of those that add the tower too, since gold that waits for a large purchase may as well fight meanwhile.
const STOPGAPS: f64 = 0.35;
/// Changes that come to nothing, or spoil the maze, are drawn again up to this many times. That costs less than a game.
const MOST_DRAWS: usize = 20;
/// The chance of one more change, since some help only together.
const ANOTHER_CHANGE: f64 = 0.3;
/// The fire that every tile is taken to have, as a share of one tower's, so that a longer walk counts where no gun stands yet.
const FIRE_TO_COME: f64 = 0.4;

// The shares below split each sort of change. Most are small steps, which often help a little, and the rest are leaps.

/// New sites that are beside another tower. In a maze, that is what makes a wall.
const BESIDE_ANOTHER: f64 = 0.25;
const BESIDE_ANOTHER_IN_A_MAZE: f64 = 0.85;
/// First tries for a nearby site that go one tile, and not two.
const NEXT_TILE: f64 = 0.7;
/// How far down the ranking a site is drawn from, as in [`sites::depth`].
const STRAY: f64 = 0.3;
/// Moves that may take another tower's site, and the share of the others that stay near the old one.
const OUSTING: f64 = 0.3;
const NEARBY: f64 = 0.55;
/// Changes of kind that find a new site too, since the old one suited another range.
const NEW_SITE: f64 = 0.4;
/// Changes of order that go up to three places.
const SHORT_HOP: f64 = 0.6;
/// New towers that copy one which has proved itself.
const COPYING: f64 = 0.4;
/// Changes of targeting that replace the tower's last, so that they do not pile up.
const REPLACING: f64 = 0.7;
/// Orders to a tower or its troops that are given as soon as it is built.
const AT_ONCE: f64 = 0.5;
/// Sales that put another tower on the tile.
const REBUILDING: f64 = 0.4;
/// Changes of habit that are about calling waves, and the share of those that hold for all later waves.
const CALLING: f64 = 0.6;
const CALLING_ALL: f64 = 0.3;
/// A change of alarm is by a factor from this to 1 more, which is about as far down as up.
const LEAST_ALARM_FACTOR: f64 = 0.6;

struct Editor<'a> {
    arena: &'a Arena<'a>,
    order: Order,
    /// Changes begin among this many first items.
    focus: usize,
    dice: &'a mut Dice,
}

/// A changed order. It may hold items that cannot be taken, which a game skips.
pub fn propose(arena: &Arena, order: &Order, focus: usize, dice: &mut Dice) -> Order {
    let mut editor = Editor { arena, order: order.clone(), focus, dice };
    let mut maze_before = None;
    for _ in 0..MOST_DRAWS {
        editor.change();
        while editor.dice.chance(ANOTHER_CHANGE) {
            editor.change();
        }
        let builds = |order: &'_ Order| {
            order
                .items
                .iter()
                .filter(|item| matches!(item, Item::Build { .. }))
                .map(|item| item.cell())
                .collect::<Vec<_>>()
        };
        let keeps_the_maze = arena.survey.maze.is_none() || builds(order) == builds(&editor.order) || {
            let before = *maze_before.get_or_insert_with(|| maze_score(arena, order));
            maze_score(arena, &editor.order) >= before * LEAST_MAZE_KEPT
        };
        if keeps_the_maze && editor.order != *order {
            break;
        }
        editor.order.clone_from(order);
    }
    editor.order
}

/// The fire that walkers pass through once all is built, or 0 if they cannot.
fn maze_score(arena: &Arena, order: &Order) -> f64 {
    let Some(mut planner) = MazePlanner::new(&arena.survey, std::iter::empty()) else { return 0.0 };
    let towers = &arena.survey.level().preset.towers;
    let ranges = arena.survey.offered.iter().filter_map(|&kind| towers[kind].stats.get(&Stat::Range));
    let gun = Gun { range: ranges.fold(1.0, |longest, range| range.max(longest)), dps: 1.0, size: 1 };
    let size_at = |cell| {
        order.items.iter().find_map(|item| {
            if let Item::Build { at, tower } = *item { (at == cell).then(|| towers[tower].size as i32) } else { None }
        })
    };
    for item in &order.items {
        match *item {
            Item::Build { at, tower } => planner.mark(at, Gun { size: towers[tower].size as i32, ..gun }, 1.0),
            Item::Sell { at } => planner.mark(at, Gun { size: size_at(at).unwrap_or(1), ..gun }, -1.0),
            _ => {}
        }
    }
    planner.trace(FIRE_TO_COME).unwrap_or(0.0)
}

impl<'a> Editor<'a> {
    fn change(&mut self) {
        let may = |habit| self.arena.persona.may(habit);
        let economy = &self.arena.survey.level().economy;
        let sells = may(Habit::Sell) && economy.selling;
        // In a maze, a sale opens a wall.
        let trades_in = sells && self.arena.survey.maze.is_none() && self.dice.chance(TRADING_IN);
        // In percent. Where and when to build get the most, since every level turns on them.
        _ = match self.dice.below(100) {
            _ if trades_in => self.trade_in(),
            0..22 => self.move_tower(),
            22..25 => self.swap_sites(),
            25..31 => self.change_kind(),
            31..49 => self.reorder(),
            49..59 if may(Habit::Upgrade) => self.add_upgrade(),
            59..64 if may(Habit::Upgrade) => self.pass_upgrade_on(),
            64..72 if may(Habit::Build) => self.add_tower().map(drop),
            72..80 => self.remove(),
            80..87 if !self.arena.survey.level().preset.allies.is_empty() => self.post(),
            80..93 if may(Habit::Target) => self.retarget(),
            93..96 if sells => self.sell(),
            96..98 if economy.interest > 0.0 || self.arena.survey.maze.is_some() => self.hold(),
            96.. => self.change_habits(),
            _ => None,
        };
    }

    /// The index of a random item of some sort.
    fn any(&mut self, sort: impl Fn(&Item) -> bool) -> Option<usize> {
        let indices = || (0..self.order.items.len().min(self.focus)).filter(|&index| sort(&self.order.items[index]));
        indices().nth(self.dice.below(indices().count()))
    }

    /// A build's index, tile and kind.
    fn any_tower(&mut self) -> Option<(usize, Cell, usize)> {
        let index = self.any(|item| matches!(item, Item::Build { .. }))?;
        let Item::Build { at, tower } = self.order.items[index] else { return None };
        Some((index, at, tower))
    }

    /// The indices of the items about the tower that a build puts up, that build first.
    fn story(&self, build: usize) -> Vec<usize> {
        let items = &self.order.items;
        let same_tile = (build..items.len()).filter(|&index| items[index].cell() == items[build].cell());
        same_tile.take_while(|&index| index == build || !matches!(items[index], Item::Build { .. })).collect()
    }

    fn place_after(&mut self, index: usize) -> usize {
        index + 1 + self.dice.below(self.order.items.len().min(self.focus).saturating_sub(index))
    }

    fn place_for_order(&mut self, build: usize) -> usize {
        if self.dice.chance(AT_ONCE) { build + 1 } else { self.place_after(build) }
    }

    fn is_free(&self, kind: usize, corner: Cell) -> bool {
        let level = self.arena.survey.level();
        let suits = |cell| level.tiles.get(cell).is_some_and(|tile| level.preset.towers[kind].ground.contains(&tile));
        level.preset.towers[kind]
            .tiles_from(corner)
            .all(|cell| suits(cell) && self.order.items.iter().all(|item| item.cell() != Some(cell)))
    }

    fn site_near(&mut self, kind: usize, cell: Cell) -> Option<Cell> {
        (0..6).find_map(|attempt| {
            let reach = if attempt < 3 && self.dice.chance(NEXT_TILE) { 1 } else { 2 };
            let mut offset = || self.dice.below(2 * reach + 1) as i32 - reach as i32;
            Some(Cell::new(cell.x + offset(), cell.y + offset())).filter(|&cell| self.is_free(kind, cell))
        })
    }

    fn site_for(&mut self, kind: usize) -> Option<Cell> {
        let survey = &self.arena.survey;
        let beside_another =
            self.dice.chance(if survey.maze.is_some() { BESIDE_ANOTHER_IN_A_MAZE } else { BESIDE_ANOTHER });
        if let Some(cell) =
            self.any_tower().filter(|_| beside_another).and_then(|(_, cell, _)| self.site_near(kind, cell))
        {
            return Some(cell);
        }
        let ranking = self.ranking(kind);
        let mut dice = self.dice.clone();
        let cell = sites::draw(ranking, STRAY, &mut dice, |cell| self.is_free(kind, cell));
        *self.dice = dice;
        cell
    }

    fn ranking(&mut self, kind: usize) -> &'a [Cell] {
        let survey = &self.arena.survey;
        let preset = &survey.level().preset;
        let range = Reach::of(preset, kind, &preset.towers[kind].loadout(UpgradeSet::NONE)).range;
        let track = Some(self.dice.below(2 * survey.tracks.len())).filter(|&track| track < survey.tracks.len());
        match survey.trials.income((kind, UpgradeSet::NONE)) == 0.0 || range > 1.0 {
            true => survey.sites.ranking(
                survey.level(),
                &survey.tracks,
                track,
                kind,
                range * (1.0 + self.dice.fraction() * self.dice.fraction()),
            ),
            false => survey.spare_sites(kind),
        }
    }

    fn relocate(&mut self, story: &[usize], cell: Cell) {
        story.iter().for_each(|&index| self.order.items[index] = self.order.items[index].moved_to(cell));
    }

    fn move_tower(&mut self) -> Option<()> {
        let (build, cell, kind) = self.any_tower()?;
        if self.dice.chance(OUSTING) {
            return self.trade_places(build, cell, kind);
        }
        let near = if self.dice.chance(NEARBY) { self.site_near(kind, cell) } else { None };
        let cell = near.or_else(|| self.site_for(kind))?;
        self.relocate(&self.story(build), cell);
        Some(())
    }

    /// Moves a tower to a good site even if another is meant for it, which then gets the old one.
    fn trade_places(&mut self, build: usize, old: Cell, kind: usize) -> Option<()> {
        let cell = sites::draw(self.ranking(kind), STRAY, self.dice, |cell| cell != old)?;
        let ousted: Vec<_> =
            (0..self.order.items.len()).filter(|&index| self.order.items[index].cell() == Some(cell)).collect();
        self.relocate(&self.story(build), cell);
        self.relocate(&ousted, old);
        Some(())
    }

    fn swap_sites(&mut self) -> Option<()> {
        let ((one, first, _), (other, second, _)) = (self.any_tower()?, self.any_tower()?);
        let stories = [self.story(one), self.story(other)];
        self.relocate(&stories[0], second);
        self.relocate(&stories[1], first);
        Some(())
    }

    fn change_kind(&mut self) -> Option<()> {
        let (build, at, _) = self.any_tower()?;
        let tower = *self.dice.pick(&self.arena.survey.offered)?;
        self.order.items[build] = Item::Build { at, tower };
        if self.dice.chance(NEW_SITE) {
            let cell = self.site_for(tower)?;
            self.relocate(&self.story(build), cell);
        }
        Some(())
    }

    fn reorder(&mut self) -> Option<()> {
        let (from, last) = (self.any(|_| true)?, self.order.items.len() - 1);
        let to = match self.dice.chance(SHORT_HOP) {
            true => (from + self.dice.below(7)).saturating_sub(3).min(last),
            false => self.dice.below(last + 1),
        };
        // The tower's other items on the way come along, so that none precedes what it needs.
        let cell = self.order.items[from].cell();
        self.order.items[from.min(to)..=from.max(to)].sort_by_key(|item| (item.cell() == cell) == (to > from));
        Some(())
    }

    /// Adds an upgrade that the tower lacks, with those that it needs, in the place of any that rule it out.
    fn give_upgrade(&mut self, build: usize, wanted: Option<usize>, near: Option<usize>) -> Option<()> {
        let Item::Build { at, tower } = self.order.items[build] else { return None };
        let (row, story) = (&self.arena.survey.level().preset.towers[tower], self.story(build));
        let upgrade_at = |index: &usize| match self.order.items[*index] {
            Item::Upgrade { upgrade, .. } if upgrade < row.upgrades.len() => Some((*index, upgrade)),
            _ => None,
        };
        let bought: Vec<_> = story.iter().filter_map(upgrade_at).collect();
        let owned = bought.iter().fold(UpgradeSet::NONE, |set, bought| set.with(bought.1));
        let lacking: Vec<_> = (0..row.upgrades.len()).filter(|&upgrade| !owned.contains(upgrade)).collect();
        let wanted =
            wanted.filter(|upgrade| lacking.contains(upgrade)).or_else(|| self.dice.pick(&lacking).copied())?;
        let lineage = row.lineage(wanted);
        let mut missing: Vec<_> = lineage.iter().filter(|&upgrade| !owned.contains(upgrade)).collect();
        missing.sort_by_key(|&upgrade| row.lineage(upgrade).len());
        let earliest =
            bought.iter().filter(|bought| lineage.contains(bought.1)).map(|bought| bought.0).max().unwrap_or(build);
        let place = near.filter(|&near| near > earliest).unwrap_or_else(|| self.place_after(earliest));
        self.order.items.splice(place..place, missing.into_iter().map(|upgrade| Item::Upgrade { at, upgrade }));
        let rivals = bought.iter().rev().filter(|(index, upgrade)| {
            let rules_out = matches!(
                row.upgrade_block(UpgradeSet::NONE.with(*upgrade), wanted),
                Some(crate::level::UpgradeBlock::Excluded(_))
            );
            *index < place && rules_out
        });
        rivals.for_each(|(index, _)| _ = self.order.items.remove(*index));
        Some(())
    }

    fn add_upgrade(&mut self) -> Option<()> {
        let (build, ..) = self.any_tower()?;
        self.give_upgrade(build, None, None)
    }

    /// Spends one upgrade's gold on another tower.
    fn pass_upgrade_on(&mut self) -> Option<()> {
        let index = self.any(|item| matches!(item, Item::Upgrade { .. }))?;
        let Item::Upgrade { upgrade, .. } = self.order.items.remove(index) else { return None };
        let (build, ..) = self.any_tower()?;
        self.give_upgrade(build, Some(upgrade), Some(index))
    }

    /// A new tower, or the like of one that stands, with its upgrades. Gives the index of its build.
    fn add_tower(&mut self) -> Option<usize> {
        let model = self.any_tower().filter(|_| self.dice.chance(COPYING));
        let tower = model.map(|model| model.2).or_else(|| self.dice.pick(&self.arena.survey.offered).copied())?;
        let at = self.site_for(tower)?;
        let items: Vec<_> = match model {
            Some((build, ..)) => self.story(build).iter().map(|&index| self.order.items[index].moved_to(at)).collect(),
            None => vec![Item::Build { at, tower }],
        };
        let place = self.dice.below(self.order.items.len().min(self.focus) + 1);
        self.order.items.splice(place..place, items);
        Some(place)
    }

    fn remove(&mut self) -> Option<()> {
        let index = self.any(|_| true)?;
        let doomed =
            if matches!(self.order.items[index], Item::Build { .. }) { self.story(index) } else { vec![index] };
        doomed.iter().rev().for_each(|&index| _ = self.order.items.remove(index));
        Some(())
    }

    fn retarget(&mut self) -> Option<()> {
        // A plan for a level of version 1 stays a plan of version 1.
        let modes = if self.arena.survey.version == 1 { &Targeting::VERSION_1[..] } else { &Targeting::ALL };
        let mode = *self.dice.pick(modes)?;
        let (build, at, _) = self.any_tower()?;
        let known =
            self.story(build).into_iter().rfind(|&index| matches!(self.order.items[index], Item::Target { .. }));
        match known.filter(|_| self.dice.chance(REPLACING)) {
            Some(index) => self.order.items[index] = Item::Target { at, mode },
            None => {
                let place = self.place_for_order(build);
                self.order.items.insert(place, Item::Target { at, mode });
            }
        }
        Some(())
    }

    /// Sends a tower's troops or a hero to a point on the way, most often beside a tower.
    fn post(&mut self) -> Option<()> {
        let (survey, (build, at, kind)) = (&self.arena.survey, self.any_tower()?);
        let (path, mut stretches) = (&self.dice.pick(&survey.tracks)?.path, Vec::new());
        let loadout = survey.level().preset.towers[kind].loadout(UpgradeSet::NONE);
        let has_troops = !loadout.ally.is_empty();
        let reach = loadout.stats[if has_troops { Stat::RallyRange } else { Stat::Range }];
        path.clip(&Area::circle(at.centre(), reach), |_, low, high| stretches.push(low..=high));
        let stretch = self.dice.pick(&stretches)?;
        let to =
            path.position(stretch.start() + ((stretch.end() - stretch.start()) as f64 * self.dice.fraction()) as i64);
        let heroes = survey.level().heroes.len();
        let item = match has_troops {
            true => Item::Rally { at, to },
            false => Item::Move { hero: (heroes > 0).then(|| self.dice.below(heroes))?, to },
        };
        let place = self.place_for_order(build);
        self.order.items.insert(place, item);
        Some(())
    }

    /// Sells a tower, and maybe puts another in its place.
    fn sell(&mut self) -> Option<()> {
        let (build, at, _) = self.any_tower()?;
        let last = *self.story(build).last()?;
        let place = self.place_after(last);
        if self.dice.chance(REBUILDING) {
            self.order.items.insert(place, Item::Build { at, tower: *self.dice.pick(&self.arena.survey.offered)? });
        }
        self.order.items.insert(place, Item::Sell { at });
        Some(())
    }

    /// Sells a tower to pay for a later purchase. It may be a new one, which only bridges the time until then.
    fn trade_in(&mut self) -> Option<()> {
        let build = if self.dice.chance(STOPGAPS) { self.add_tower()? } else { self.any_tower()?.0 };
        let (story, at) = (self.story(build), self.order.items[build].cell()?);
        let later = |index: &usize| self.order.items[*index].is_purchase() && !story.contains(index);
        let purchases: Vec<_> = (build + 1..self.order.items.len()).filter(later).collect();
        let near = self.dice.fraction() * self.dice.fraction();
        let place = *purchases.get((near * purchases.len() as f64) as usize)?;
        story.iter().rev().filter(|&&index| index > place).for_each(|&index| _ = self.order.items.remove(index));
        self.order.items.insert(place, Item::Sell { at });
        Some(())
    }

    fn hold(&mut self) -> Option<()> {
        let (place, waves) = (self.any(|_| true)?, self.arena.survey.waves_to_win);
        let about_then = waves * place / self.order.items.len();
        self.order.items.insert(place, Item::Hold { cleared: (about_then + self.dice.below(3)).min(waves - 1) });
        Some(())
    }

    fn change_habits(&mut self) -> Option<()> {
        let (level, habits) = (self.arena.survey.level(), &mut self.order.habits);
        let may_call = level.economy.early_bonus > 0.0 && self.arena.persona.may(Habit::CallEarly);
        if may_call && self.dice.chance(CALLING) {
            let wave = self.dice.below(self.arena.survey.waves_to_win.min(64));
            habits.called ^= if self.dice.chance(CALLING_ALL) { u64::MAX << wave } else { 1 << wave };
        } else if !level.preset.abilities.is_empty() {
            habits.alarm_seconds *= LEAST_ALARM_FACTOR + self.dice.fraction();
        }
        Some(())
    }
}
