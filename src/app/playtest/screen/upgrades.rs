//! The upgrade tree of a tower or hero, with what each step gives.

use super::GameScreen;
use crate::app::playtest::words;
use crate::level::{Cell, Tower, Upgrade, UpgradeBlock, UpgradeSet};
use crate::sim::Command;
use crate::ui::{self, icons, numbers, theme, tokens};
use egui::{Align2, Rect, Response, Role, Sense, Stroke, StrokeKind, Ui, WidgetInfo, pos2, vec2};
use std::sync::Arc;

const INDENT: f32 = 14.0;
const DEEPEST_INDENT: usize = 5;

/// Whose tree it is.
#[derive(Clone, Copy, PartialEq)]
pub enum Holder {
    /// A tower that is not built.
    Shop,
    Tower(Cell),
    Hero,
}

#[derive(Clone, Copy, PartialEq)]
enum Status {
    Bought,
    ForSale,
    /// Gold, kills or an earlier upgrade is still needed.
    Later,
    RuledOut,
}

/// Upgrades in reading order, each with its parent and its depth.
fn outline(tower: &Tower, parent: Option<usize>, depth: usize, rows: &mut Vec<(usize, Option<usize>, usize)>) {
    let parent_id = parent.map_or("", |parent| &tower.upgrades[parent].id);
    for child in (0..tower.upgrades.len()).filter(|&child| tower.upgrades[child].after == parent_id) {
        rows.push((child, parent, depth));
        outline(tower, Some(child), depth + 1, rows);
    }
}

impl GameScreen {
    pub(super) fn upgrade_tree(&mut self, ui: &mut Ui, kind: usize, holder: Holder, bought: UpgradeSet, kills: u64) {
        let rules = Arc::clone(self.game().rules());
        let preset = &rules.level().preset;
        let hero = (holder == Holder::Hero).then(|| preset.allies[kind].as_tower());
        let tower = hero.as_ref().unwrap_or_else(|| &preset.towers[kind]);
        let offers = |step| {
            if hero.is_some() { rules.offers_ally_upgrade(kind, step) } else { rules.offers_upgrade(kind, step) }
        };
        let loadout = |owned| if hero.is_some() { preset.allies[kind].loadout(owned) } else { tower.loadout(owned) };
        let built = if let Holder::Tower(at) = holder { Some(at) } else { None };
        let mut rows = Vec::new();
        outline(tower, None, 0, &mut rows);
        rows.retain(|row| tower.lineage(row.0).iter().all(offers));
        if rows.is_empty() {
            return;
        }
        ui.add_space(theme::SPACE_XS);
        ui.label(theme::bold("Upgrades"));
        let paths = rows.iter().filter(|row| row.1.is_none() && tower.upgrades[row.0].kills == 0).count();
        if (tower.max_branches as usize) < paths {
            ui::hint(ui, &format!("A tower may begin {} of its {paths} paths.", tower.max_branches));
        }
        let mut placed = vec![Rect::NOTHING; tower.upgrades.len()];
        for (upgrade, parent, depth) in rows {
            let (lineage, command) = (tower.lineage(upgrade), built.map(|at| Command::Upgrade { at, upgrade }));
            let objection = command.and_then(|command| self.objection(command));
            let is_barred = |step| {
                matches!(
                    tower.tree_block(bought, step),
                    Some(UpgradeBlock::Excluded(_) | UpgradeBlock::TooManyBranches)
                )
            };
            let status = match () {
                () if bought.contains(upgrade) => Status::Bought,
                () if lineage.iter().any(is_barred) => Status::RuledOut,
                () if command.is_some() && objection.is_none() => Status::ForSale,
                () => Status::Later,
            };
            let with =
                if matches!(status, Status::Bought | Status::RuledOut) { lineage.0 } else { lineage.0 | bought.0 };
            let (before, after) = (loadout(UpgradeSet(with & !(1 << upgrade))), loadout(UpgradeSet(with)));
            let indent = depth.min(DEEPEST_INDENT) as f32 * INDENT;
            let row = &tower.upgrades[upgrade];
            let price = match row.kills {
                0 => words::amount(row.cost),
                needed if holder == Holder::Shop => numbers::counted(needed as usize, "kill"),
                needed => format!("{} / {}", kills.min(needed.into()), numbers::counted(needed as usize, "kill")),
            };
            let (rect, response) = node(ui, row, &price, &words::gains(&before, &after, preset), status, indent);
            placed[upgrade] = rect;
            if let Some(parent) = parent.map(|parent| placed[parent]).filter(|parent| parent.left() < rect.left()) {
                let (x, y) = (parent.left() + INDENT / 2.0, rect.top() + 13.0);
                let stroke = Stroke::new(1.0, tokens(ui).text_faint);
                ui.painter().line(vec![pos2(x, parent.bottom()), pos2(x, y), pos2(rect.left(), y)], stroke);
            }
            if response.hovered() && matches!(status, Status::ForSale | Status::Later) {
                self.browsed_upgrades = built.map(|_| UpgradeSet(with));
            }
            let response = match objection.or_else(|| rivals(tower, upgrade)) {
                Some(text) => response.on_hover_text(text),
                None => response,
            };
            if let Some(command) = command.filter(|_| response.clicked()) {
                self.act(command);
            }
        }
    }
}

fn rivals(tower: &Tower, upgrade: usize) -> Option<String> {
    let alone = UpgradeSet::NONE.with(upgrade);
    let clashes = |&other: &usize| tower.tree_block(alone, other) == Some(UpgradeBlock::Excluded(upgrade));
    let names: Vec<_> = (0..tower.upgrades.len()).filter(clashes).map(|other| tower.upgrades[other].label()).collect();
    (!names.is_empty()).then(|| format!("Rules out {}", names.join(" and ")))
}

fn node(ui: &mut Ui, row: &Upgrade, price: &str, gains: &str, status: Status, indent: f32) -> (Rect, Response) {
    let (tokens, width) = (tokens(ui), ui.available_width());
    let is_out = status == Status::RuledOut;
    let (ink, weak) = if is_out { (tokens.text_faint, tokens.text_faint) } else { (tokens.text, tokens.text_weak) };
    let gains = ui.painter().layout(gains.to_owned(), theme::font(theme::SMALL_SIZE), weak, width - indent - 16.0);
    // What is settled shrinks to one line, which leaves the room to what can still be bought.
    let is_settled = is_out || status == Status::Bought;
    let height = if is_settled { 24.0 } else { 26.0 + gains.size().y };
    let (rect, response) = ui.allocate_exact_size(vec2(width, height), Sense::click());
    let label = match row.kills {
        0 => format!("Buy {}", row.label()),
        _ if status == Status::Bought => format!("{}, earned", row.label()),
        _ => format!("{}, {price}", row.label()),
    };
    response.widget_info(|| WidgetInfo::labeled(Role::Button, status == Status::ForSale, &label));
    let rect = rect.with_min_x(rect.left() + indent);
    let is_hot = response.hovered() || response.has_focus();
    let (fill, mark, mark_color) = match status {
        Status::Bought => (tokens.good.gamma_multiply(0.14), icons::CHECK, tokens.good),
        Status::ForSale => (if is_hot { tokens.hovered } else { tokens.control }, price, tokens.gold),
        Status::Later => (tokens.control.gamma_multiply(0.5), price, tokens.text_weak),
        Status::RuledOut => (tokens.control.gamma_multiply(0.3), icons::LOCK, tokens.text_faint),
    };
    let edge = if status == Status::ForSale { Stroke::new(1.0, tokens.gold.gamma_multiply(0.6)) } else { Stroke::NONE };
    let painter = ui.painter();
    painter.rect(rect, theme::RADIUS, fill, edge, StrokeKind::Inside);
    let mark = painter.text(
        rect.right_top() + vec2(-8.0, 12.0),
        Align2::RIGHT_CENTER,
        mark,
        theme::bold_font(12.0),
        mark_color,
    );
    let (corner, room) = (rect.min + vec2(8.0, 4.0), mark.left() - rect.left() - 14.0);
    ui::paint_truncated(painter, corner, room, row.label(), theme::font(theme::TEXT_SIZE), ink);
    if is_settled {
        return (rect, response.on_hover_text(gains.text()));
    }
    painter.galley(rect.min + vec2(8.0, 21.0), gains, weak);
    (rect, response)
}
