//! The enemies that others bring: children where they die, and what their skills spawn.

use super::schedule::ScheduledWave;
use super::{Child, Enemy, Group, Level, Preset, Skill, Stat};
use std::collections::{BTreeSet, HashMap};

/// How long a spawner lives depends on the player. On paper it lives this long.
const SPAWNER_SECONDS: f64 = 20.0;
/// Keeps the sums of enemies that split a thousand times over finite.
const HUGE: f64 = 1e30;

/// Who brings whom, and how many on paper. Kinds are indices into the roster's enemies.
pub struct Families<'a> {
    enemies: &'a [Enemy],
    kinds: HashMap<&'a str, usize>,
    /// From each enemy, and then from each skill, so that a skill's spawn is listed once however many have it.
    brings: Vec<Vec<(usize, f64)>>,
    parents_first: Vec<usize>,
    /// A kind that is among its own descendants. Then nobody is taken to bring anyone.
    pub cycle: Option<usize>,
}

fn uses_on_paper(skill: &Skill) -> f64 {
    let in_time = ((SPAWNER_SECONDS - skill.first) / skill.cooldown).max(0.0).floor() + 1.0;
    skill
        .stats
        .get(&Stat::Uses)
        .map(|uses| uses.floor())
        .filter(|&uses| uses > 0.0)
        .map_or(in_time, |uses| uses.min(in_time))
}

impl<'a> Families<'a> {
    pub fn of(preset: &'a Preset) -> Self {
        let enemies = &preset.enemies[..];
        let kinds: HashMap<_, _> = enemies.iter().map(|row| row.id.as_str()).zip(0..).collect();
        let spawners = preset.skills.iter().zip(enemies.len()..).filter(|(skill, _)| !skill.on_death);
        let spawners: HashMap<_, _> = spawners.map(|(skill, node)| (&skill.id, node)).collect();
        let brood = |brood: &[Child], times: f64| -> Vec<_> {
            brood.iter().filter_map(|it| Some((*kinds.get(it.enemy.as_str())?, it.count as f64 * times))).collect()
        };
        let of_enemy = |enemy: &Enemy| {
            let skills: BTreeSet<_> = enemy.skills.iter().filter_map(|id| spawners.get(id)).collect();
            brood(&enemy.children, 1.0).into_iter().chain(skills.into_iter().map(|&node| (node, 1.0))).collect()
        };
        let of_skills = preset.skills.iter().map(|skill| brood(&skill.spawn, uses_on_paper(skill)));
        let brings: Vec<Vec<_>> = enemies.iter().map(of_enemy).chain(of_skills).collect();
        let next = |&node: &usize| brings[node].iter().map(|&(next, _)| next);
        let (parents_first, cycle) =
            match pathfinding::prelude::topological_sort(&Vec::from_iter(0..enemies.len()), next) {
                Ok(order) => (order, None),
                Err(node) if node < enemies.len() => (Vec::new(), Some(node)),
                Err(skill) => {
                    let in_cycle = pathfinding::prelude::bfs_loop(&skill, next).and_then(|way| way.get(1).copied());
                    (Vec::new(), in_cycle)
                }
            };
        Self { enemies, kinds, brings, parents_first, cycle }
    }

    pub fn kind(&self, id: &str) -> Option<usize> {
        self.kinds.get(id).copied()
    }

    /// Counts by kind, with all that they bring added.
    pub fn with_offspring(&self, mut counts: Vec<f64>) -> Vec<f64> {
        counts.resize(self.brings.len(), 0.0);
        for &parent in &self.parents_first {
            for &(child, each) in &self.brings[parent] {
                counts[child] = (counts[child] + counts[parent] * each).min(HUGE);
            }
        }
        counts.truncate(self.enemies.len());
        counts
    }

    /// For each kind, the sum of something over one enemy and all that it brings.
    pub fn totals(&self, of: impl Fn(&Enemy) -> f64) -> Vec<f64> {
        let mut totals: Vec<_> = self.enemies.iter().map(of).collect();
        totals.resize(self.brings.len(), 0.0);
        for &parent in self.parents_first.iter().rev() {
            for &(child, each) in &self.brings[parent] {
                totals[parent] = (totals[parent] + totals[child] * each).min(HUGE);
            }
        }
        totals.truncate(self.enemies.len());
        totals
    }

    /// By kind, how many these waves are expected to bring, with pools and offspring.
    pub fn counts_in<'w>(&self, level: &Level, waves: impl IntoIterator<Item = &'w ScheduledWave>) -> Vec<f64> {
        let mut counts = vec![0.0; self.enemies.len()];
        for wave in waves {
            for group in &level.waves[wave.row].groups {
                for (kind, share) in group.shares().filter_map(|(id, share)| Some((self.kind(id)?, share))) {
                    counts[kind] += f64::from(wave.scale.count_of(group)) * share;
                }
            }
        }
        self.with_offspring(counts)
    }

    /// By kind, whether a game can meet it in the groups that `counts` takes.
    pub fn met_in(&self, level: &Level, counts: impl Fn(&Group) -> bool) -> Vec<bool> {
        let mut named = vec![0.0; self.enemies.len()];
        let groups = level.waves.iter().filter(|wave| wave.repeat > 0).flat_map(|wave| &wave.groups);
        let shares = groups.filter(|group| group.count > 0 && counts(group)).flat_map(Group::shares);
        shares.filter_map(|(id, _)| self.kind(id)).for_each(|kind| named[kind] = 1.0);
        self.with_offspring(named).into_iter().map(|count| count > 0.0).collect()
    }
}
