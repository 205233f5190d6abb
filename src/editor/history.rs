//! Undo and redo, by snapshots.

use crate::level::{Level, Place, Preset, Wave};
use std::{collections::VecDeque, sync::Arc};

const DEPTH: usize = 1000;

/// A level whose large parts are shared with the snapshot before it, wherever they are equal.
struct Snapshot {
    rest: Level,
    preset: Arc<Preset>,
    waves: Vec<Arc<Wave>>,
}

impl Snapshot {
    fn of(level: &Level, neighbour: Option<&Self>) -> Self {
        let mut rest = level.clone();
        let (preset, waves) = (std::mem::take(&mut rest.preset), std::mem::take(&mut rest.waves));
        let known = neighbour.map_or(&[][..], |neighbour| &neighbour.waves);
        let count = waves.len();
        let share = |(index, wave): (usize, Wave)| {
            // Rows after an insertion or a deletion line up from the end.
            let twins = [known.get(index), (known.len() + index).checked_sub(count).and_then(|at| known.get(at))];
            twins.into_iter().flatten().find(|twin| ***twin == wave).cloned().unwrap_or_else(|| Arc::new(wave))
        };
        let same_preset = neighbour.map(|neighbour| &neighbour.preset).filter(|known| ***known == preset).cloned();
        let preset = same_preset.unwrap_or_else(|| Arc::new(preset));
        Self { rest, preset, waves: waves.into_iter().enumerate().map(share).collect() }
    }

    fn level(&self) -> Level {
        let waves = self.waves.iter().map(|wave| Wave::clone(wave)).collect();
        Level { preset: Preset::clone(&self.preset), waves, ..self.rest.clone() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Undo,
    Redo,
}

#[derive(Default)]
pub struct History {
    /// The steps to undo and those to redo, each with its label. The nearest is at the back.
    stacks: [VecDeque<(String, Snapshot)>; 2],
}

impl History {
    /// Records a new step that began from `before`.
    pub fn record(&mut self, label: String, before: &Level) {
        self.stacks[Direction::Redo as usize].clear();
        self.push(Direction::Undo as usize, label, before);
    }

    fn push(&mut self, stack: usize, label: String, level: &Level) {
        let stack = &mut self.stacks[stack];
        stack.push_back((label, Snapshot::of(level, stack.back().map(|(_, snapshot)| snapshot))));
        if stack.len() > DEPTH {
            stack.pop_front();
        }
    }

    pub fn next_label(&self, direction: Direction) -> Option<&str> {
        self.stacks[direction as usize].back().map(|(label, _)| label.as_str())
    }

    /// Trades the present level for the one a step away.
    pub fn step(&mut self, direction: Direction, present: &Level) -> Option<(String, Level)> {
        let (label, snapshot) = self.stacks[direction as usize].pop_back()?;
        self.push(1 - direction as usize, label.clone(), present);
        Some((label, snapshot.level()))
    }

    /// Changes the past and the future alike.
    pub fn rewrite(&mut self, change: impl Fn(&mut Level)) {
        for stack in 0..self.stacks.len() {
            for (label, snapshot) in std::mem::take(&mut self.stacks[stack]) {
                let mut level = snapshot.level();
                change(&mut level);
                self.push(stack, label, &level);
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
    } else if let Some(route) = row(&before.routes, &after.routes) {
        Place::Route(route)
    } else if before.tiles != after.tiles {
        Place::Map
    } else if let Some(wave) = row(&before.waves, &after.waves) {
        let group = before.waves.get(wave).zip(after.waves.get(wave)).and_then(|(a, b)| row(&a.groups, &b.groups));
        group.map_or(Place::Wave(wave), |group| Place::Group { wave, group })
    } else {
        Place::Level
    }
}
