//! Undo and redo, by snapshots.

use super::snapshot::Snapshot;
use crate::level::{Level, Place};
use std::collections::VecDeque;

const DEPTH: usize = 1000;
/// Steps that each change much of a very large level are forgotten sooner.
const MOST_BYTES: usize = 32 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Undo,
    Redo,
}

struct Step {
    label: String,
    /// Whether it took in what someone else had saved.
    is_outside_change: bool,
    snapshot: Snapshot,
}

#[derive(Default)]
pub struct History {
    /// The steps to undo and those to redo. The nearest is at the back.
    stacks: [VecDeque<Step>; 2],
}

impl History {
    /// Records a new step that began from `before`.
    pub fn record(&mut self, label: String, before: &Level) {
        self.stacks[Direction::Redo as usize].clear();
        self.push(Direction::Undo as usize, label, false, before);
        let steps = &mut self.stacks[Direction::Undo as usize];
        // The oldest holds one whole level, however few steps there are.
        while steps.len() > DEPTH || steps.iter().skip(1).map(|step| step.snapshot.bytes).sum::<usize>() > MOST_BYTES {
            steps.pop_front();
        }
    }

    fn push(&mut self, stack: usize, label: String, is_outside_change: bool, level: &Level) {
        let stack = &mut self.stacks[stack];
        let snapshot = Snapshot::of(level, stack.back().map(|step| &step.snapshot));
        stack.push_back(Step { label, is_outside_change, snapshot });
    }

    pub fn mark_as_outside_change(&mut self) {
        self.stacks[Direction::Undo as usize].back_mut().into_iter().for_each(|step| step.is_outside_change = true);
    }

    pub fn ends_in_outside_change(&self) -> bool {
        self.stacks[Direction::Undo as usize].back().is_some_and(|step| step.is_outside_change)
    }

    pub fn next_label(&self, direction: Direction) -> Option<&str> {
        self.stacks[direction as usize].back().map(|step| step.label.as_str())
    }

    /// Trades the present level for the one a step away.
    pub fn step(&mut self, direction: Direction, present: &Level) -> Option<(String, Level)> {
        let Step { label, is_outside_change, snapshot } = self.stacks[direction as usize].pop_back()?;
        self.push(1 - direction as usize, label.clone(), is_outside_change, present);
        Some((label, snapshot.level()))
    }

    pub fn levels(&self) -> impl Iterator<Item = Level> {
        self.stacks.iter().flatten().map(|step| step.snapshot.level())
    }

    /// Changes the past and the future alike.
    pub fn rewrite(&mut self, change: impl Fn(&mut Level)) {
        for stack in 0..self.stacks.len() {
            for Step { label, is_outside_change, snapshot } in std::mem::take(&mut self.stacks[stack]) {
                let mut level = snapshot.level();
                change(&mut level);
                self.push(stack, label, is_outside_change, &level);
            }
        }
    }
}

/// The place in `after` that best shows how it differs from `before`.
pub fn changed_place(before: &Level, after: &Level) -> Place {
    fn row<T: PartialEq>(before: &[T], after: &[T]) -> Option<usize> {
        let first = before.iter().zip(after).take_while(|(before, after)| before == after).count();
        (before != after).then(|| first.min(after.len().saturating_sub(1)))
    }
    let (old, new) = (&before.preset, &after.preset);
    if before.preset_link != after.preset_link {
        Place::Preset
    } else if let Some(tower) = row(&old.towers, &new.towers) {
        let pair = old.towers.get(tower).zip(new.towers.get(tower)).filter(|(old, new)| old.id == new.id);
        let upgrade = pair.and_then(|(old, new)| row(&old.upgrades, &new.upgrades));
        upgrade.map_or(Place::Tower(tower), |upgrade| Place::Upgrade { tower, upgrade })
    } else if let Some(ability) = row(&old.abilities, &new.abilities) {
        Place::Ability(ability)
    } else if let Some(enemy) = row(&old.enemies, &new.enemies) {
        Place::Enemy(enemy)
    } else if let Some(ally) = row(&old.allies, &new.allies) {
        let pair = old.allies.get(ally).zip(new.allies.get(ally)).filter(|(old, new)| old.id == new.id);
        let upgrade = pair.and_then(|(old, new)| row(&old.upgrades, &new.upgrades));
        upgrade.map_or(Place::Ally(ally), |upgrade| Place::AllyUpgrade { ally, upgrade })
    } else if let Some(skill) = row(&old.skills, &new.skills) {
        Place::Skill(skill)
    } else if let Some(effect) = row(&old.effects, &new.effects) {
        Place::Effect(effect)
    } else if let Some(route) = row(&before.routes, &after.routes) {
        Place::Route(route)
    } else if before.tiles != after.tiles {
        Place::Map
    } else if let Some(built) = row(&before.built, &after.built) {
        Place::Built(built)
    } else if let Some(hero) = row(&before.heroes, &after.heroes) {
        Place::Hero(hero)
    } else if let Some(wave) = row(&before.waves, &after.waves) {
        let group = before.waves.get(wave).zip(after.waves.get(wave)).and_then(|(a, b)| row(&a.groups, &b.groups));
        group.map_or(Place::Wave(wave), |group| Place::Group { wave, group })
    } else {
        Place::Level
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::level::{Cell, Tile, TileMap, limits::MAP_SIDE};

    /// How many of so many edits can be undone.
    fn steps_kept(edits: usize, mut edit: impl FnMut(&mut Level, usize)) -> usize {
        let mut level = Level { tiles: TileMap::filled(MAP_SIDE, MAP_SIDE, Tile::Field), ..Level::default() };
        let mut history = History::default();
        for number in 0..edits {
            history.record(String::new(), &level);
            edit(&mut level, number);
        }
        history.stacks[Direction::Undo as usize].len()
    }

    #[test]
    fn a_step_costs_what_it_changed_and_large_ones_are_forgotten_sooner() {
        // Whole copies of the map would not fit.
        let edits = MOST_BYTES / (MAP_SIDE * MAP_SIDE) + 10;
        assert_eq!(steps_kept(edits, |level, row| level.tiles.set(Cell::new(0, row as i32), Tile::Rock)), edits);
        let fill = |level: &mut Level, number| level.tiles = TileMap::filled(MAP_SIDE, MAP_SIDE, Tile::ALL[number % 2]);
        assert!((edits / 2..edits - 5).contains(&steps_kept(edits, fill)));
    }
}
