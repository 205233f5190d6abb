//! The shape of a tower's upgrade tree.

use super::ids;
use crate::level::{Level, Place, Tower, Upgrade};

/// Adds an upgrade after `parent`, or as a new branch. Returns its place.
pub fn add(level: &mut Level, tower: usize, parent: Option<usize>) -> Place {
    let place = Place::Upgrade { tower, upgrade: level.preset.towers[tower].upgrades.len() };
    let id = ids::fresh(level, place, "upgrade");
    let tower = &mut level.preset.towers[tower];
    let (after, cost) =
        parent.map_or((String::new(), tower.cost), |it| (tower.upgrades[it].id.clone(), tower.upgrades[it].cost));
    let multiply = [(crate::level::Stat::Damage, 1.5)].into();
    tower.upgrades.push(Upgrade { id, after, cost, multiply, ..Upgrade::default() });
    place
}

/// `None` makes the upgrade the start of a branch.
pub fn reparent(tower: &mut Tower, upgrade: usize, parent: Option<usize>) -> Result<(), String> {
    if parent.is_some_and(|parent| tower.lineage(parent).contains(upgrade)) {
        return Err(format!("`{}` cannot come after itself or an upgrade that needs it", tower.upgrades[upgrade].id));
    }
    tower.upgrades[upgrade].after = parent.map(|parent| tower.upgrades[parent].id.clone()).unwrap_or_default();
    Ok(())
}

pub fn are_exclusive(tower: &Tower, a: usize, b: usize) -> bool {
    let (a, b) = (&tower.upgrades[a], &tower.upgrades[b]);
    a.excludes.contains(&b.id) || b.excludes.contains(&a.id)
}

pub fn set_exclusive(tower: &mut Tower, a: usize, b: usize, exclusive: bool) -> Result<(), String> {
    let (id_a, id_b) = (tower.upgrades[a].id.clone(), tower.upgrades[b].id.clone());
    if exclusive && (tower.lineage(a).contains(b) || tower.lineage(b).contains(a)) {
        return Err(format!("one of `{id_a}` and `{id_b}` needs the other, so they cannot exclude each other"));
    }
    tower.upgrades[b].excludes.retain(|id| *id != id_a);
    tower.upgrades[a].excludes.retain(|id| *id != id_b);
    tower.upgrades[a].excludes.extend(exclusive.then_some(id_b));
    Ok(())
}

/// A node of the tree, on a grid. A parent is level with its first child.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Node {
    /// `None` for the tower itself, here and as a parent.
    pub upgrade: Option<usize>,
    pub parent: Option<usize>,
    pub column: usize,
    pub row: usize,
}

/// The tower comes first. An upgrade whose `after` names nothing hangs from the tower.
pub fn layout(tower: &Tower) -> Vec<Node> {
    fn place(parents: &[Option<usize>], node: Node, nodes: &mut Vec<Node>) -> usize {
        nodes.push(node);
        let children = (0..parents.len()).filter(|&child| parents[child] == node.upgrade);
        let next_row = children.fold(node.row, |row, child| {
            place(parents, Node { upgrade: Some(child), parent: node.upgrade, column: node.column + 1, row }, nodes)
        });
        next_row.max(node.row + 1)
    }
    let parents: Vec<_> = tower.upgrades.iter().map(|upgrade| tower.upgrade_index(&upgrade.after)).collect();
    let mut nodes = Vec::new();
    place(&parents, Node { upgrade: None, parent: None, column: 0, row: 0 }, &mut nodes);
    nodes
}
