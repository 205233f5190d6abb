//! A tower's upgrades as a graph that is edited directly.

use crate::app::{looks::Owner, workspace::Workspace};
use crate::editor::derived::{self, Measure, Measured};
use crate::editor::upgrades::{self, Node};
use crate::level::{Flight, Level, Loadout, Place, Stat, Tower, UpgradeSet};
use crate::ui::theme::{self, CARD_RADIUS, SMALL_SIZE, TEXT_SIZE};
use crate::ui::{
    icons,
    numbers::{brief, counted},
    paint_truncated, tokens,
};
use egui::epaint::CubicBezierShape;
use egui::{
    Align2, Color32, Pos2, Rect, Response, Role, ScrollArea, Sense, Shape, Stroke, StrokeKind, Ui, Vec2, WidgetInfo,
    vec2,
};

pub const HELP: &str = "Drag an upgrade onto its new parent; with Shift, onto one to exclude.";
/// A node is as wide as lets the whole tree show, within these limits.
const NODE: Vec2 = vec2(240.0, 66.0);
const NARROWEST_NODE: f32 = 190.0;
const GAP: Vec2 = vec2(30.0, 20.0);

/// What the user asked of the view around the tree.
pub enum Wish {
    Select(Place),
    Delete(Place),
}

#[derive(Default)]
pub struct Tree {
    pub follows_selection: bool,
}

/// The tree of one tower, laid out on screen.
struct Graph<'a> {
    level: &'a Level,
    index: usize,
    tower: &'a Tower,
    measured: &'a Measured,
    nodes: Vec<(Node, Rect)>,
}

impl Tree {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        index: usize,
        selected: Place,
        measured: &Measured,
    ) -> Option<Wish> {
        let level = workspace.level();
        let tower = level.preset.towers.get(index)?;
        let layout = upgrades::layout(tower);
        let columns = layout.iter().map(|node| node.column + 1).max().unwrap_or(1) as f32;
        let width = ((ui.available_width() - theme::SPACE_L) / columns - GAP.x).floor().clamp(NARROWEST_NODE, NODE.x);
        let size = vec2(width, NODE.y);
        let shown =
            ScrollArea::both().id_salt(("tree", index)).auto_shrink(false).min_scrolled_height(0.0).show(ui, |ui| {
                let origin = ui.max_rect().min + vec2(theme::SPACE_M, theme::SPACE_XS);
                let rect = |node: Node| {
                    Rect::from_min_size(origin + vec2(node.column as f32, node.row as f32) * (size + GAP), size)
                };
                let nodes = layout.into_iter().map(|node| (node, rect(node))).collect();
                let graph = Graph { level: &level, index, tower, measured, nodes };
                graph.paint_links(ui);
                let mut wish = None;
                for &(node, rect) in &graph.nodes {
                    ui.expand_to_include_rect(
                        rect.with_max_x(rect.right() + GAP.x).with_max_y(rect.bottom() + theme::SPACE_M),
                    );
                    let is_selected = graph.place(node.upgrade) == selected;
                    if is_selected && std::mem::take(&mut self.follows_selection) {
                        ui.scroll_to_rect(rect, None);
                    }
                    if ui.is_rect_visible(rect) || is_selected {
                        graph.paint_node(ui, workspace, node.upgrade, rect, is_selected);
                        wish = graph.interact(ui, workspace, node.upgrade, rect).or(wish);
                    }
                }
                wish
            });
        shown.inner
    }
}

impl Graph<'_> {
    fn place(&self, upgrade: Option<usize>) -> Place {
        upgrade.map_or(Place::Tower(self.index), |upgrade| Place::Upgrade { tower: self.index, upgrade })
    }

    fn label(&self, upgrade: Option<usize>) -> &str {
        upgrade.map_or(self.tower.label(), |upgrade| self.tower.upgrades[upgrade].label())
    }

    fn rect(&self, upgrade: Option<usize>) -> Rect {
        self.nodes.iter().find(|(node, _)| node.upgrade == upgrade).map_or(Rect::ZERO, |(_, rect)| *rect)
    }

    fn paint_links(&self, ui: &Ui) {
        let tokens = tokens(ui);
        for (node, rect) in &self.nodes[1..] {
            curve(ui, self.rect(node.parent).right_center(), rect.left_center(), tokens.text_faint);
        }
        let count = self.tower.upgrades.len();
        for (a, b) in (0..count).flat_map(|a| (0..a).map(move |b| (a, b))) {
            if upgrades::are_exclusive(self.tower, a, b) {
                let (a, b) = (self.rect(Some(a)), self.rect(Some(b)));
                let (upper, lower) = if a.top() < b.top() { (a, b) } else { (b, a) };
                let ends = [upper.center_bottom(), lower.center_top()];
                ui.painter().extend(Shape::dashed_line(&ends, Stroke::new(1.2, tokens.danger), 3.0, 3.0));
                // In the gap under the upper node, where no other node can cover it.
                let mark = ends[0].lerp(ends[1], GAP.y / 2.0 / (ends[1].y - ends[0].y).max(GAP.y));
                let pill = Rect::from_center_size(mark, vec2(24.0, 14.0));
                ui.painter().rect(pill, 7, tokens.canvas, Stroke::new(1.0, tokens.danger), StrokeKind::Inside);
                ui.painter().text(
                    mark - vec2(0.0, 0.5),
                    Align2::CENTER_CENTER,
                    "or",
                    theme::bold_font(10.0),
                    tokens.danger,
                );
            }
        }
    }

    fn paint_node(&self, ui: &Ui, workspace: &mut Workspace, upgrade: Option<usize>, rect: Rect, is_selected: bool) {
        let (tokens, tower, place) = (tokens(ui), self.tower, self.place(upgrade));
        let has_problem = workspace.problems().iter().any(|problem| problem.place == place);
        let edge = if is_selected {
            tokens.accent_text
        } else if has_problem {
            tokens.warning
        } else {
            tokens.line
        };
        ui.painter().rect(rect, CARD_RADIUS, tokens.panel, Stroke::new(1.2, edge), StrokeKind::Inside);
        let (before, after) = self.loadouts(upgrade);
        let mut listed = changes(before.as_ref(), &after);
        listed.truncate(3);
        let inner = rect.shrink2(vec2(10.0, 7.0));
        if let Some(figure) = Owner::Row(place).figure(workspace) {
            figure.paint(ui.painter(), inner.min + vec2(6.0, 8.0), 6.0);
        }
        let line = |at, width, text: String, font, color| paint_truncated(ui.painter(), at, width, &text, font, color);
        let cost = after.cost - before.as_ref().map_or(0, |before| before.cost);
        let price = match upgrade.map_or(0, |upgrade| tower.upgrades[upgrade].kills) {
            0 => format!("{} gold", brief(cost as f64)),
            kills => counted(kills as usize, "kill"),
        };
        let price = ui.painter().text(inner.right_top(), Align2::RIGHT_TOP, price, theme::font(12.0), tokens.gold);
        let is_banned = upgrade.map_or(self.level.is_banned(&tower.id), |it| {
            self.level.is_upgrade_banned(&tower.id, &tower.upgrades[it].id)
        });
        let name = format!("{}{}", self.label(upgrade), if is_banned { " (banned)" } else { "" });
        let name_at = inner.min + vec2(18.0, 0.0);
        line(name_at, price.left() - name_at.x - 4.0, name, theme::bold_font(TEXT_SIZE), tokens.text_strong);
        line(inner.min + vec2(0.0, 21.0), inner.width(), listed.join(" · "), theme::font(12.0), tokens.text);

        let gain = derived::gain(self.level, self.measured, place);
        let gain = gain
            .map(|gain| format!(" · {}{}/100", if gain < 0.0 { "" } else { "+" }, brief((gain * 10.0).round() / 10.0)));
        let dps = self.measured.get(&Measure::Dps(place)).map(|&dps| format!(" · {} DPS", brief(dps)));
        let figures =
            format!("{} total{}{}", brief(after.cost as f64), dps.unwrap_or_default(), gain.unwrap_or_default());
        line(inner.min + vec2(0.0, 39.0), inner.width(), figures, theme::font(SMALL_SIZE), tokens.text_weak);
    }

    fn loadouts(&self, upgrade: Option<usize>) -> (Option<Loadout>, Loadout) {
        match upgrade.map(|upgrade| derived::before_and_after(self.tower, upgrade)) {
            Some((before, after)) => (Some(before), after),
            None => (None, self.tower.loadout(UpgradeSet::NONE)),
        }
    }

    fn interact(&self, ui: &Ui, workspace: &mut Workspace, upgrade: Option<usize>, rect: Rect) -> Option<Wish> {
        let (place, label, id) = (self.place(upgrade), self.label(upgrade), ui.make_persistent_id(upgrade));
        let node = ui.interact(rect, id, Sense::CLICK | Sense::DRAG);
        node.widget_info(|| WidgetInfo::labeled(Role::TreeItem, true, format!("Node {label}")));
        let node = node.on_hover_ui(|ui| _ = ui.label(changes(None, &self.loadouts(upgrade).1).join("\n")));
        let mut wish =
            (node.clicked() || node.drag_started() || node.secondary_clicked()).then_some(Wish::Select(place));

        let plus = Rect::from_center_size(rect.right_center(), Vec2::splat(18.0));
        let add = ui.interact(plus, id.with("add"), Sense::click());
        add.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Add an upgrade after {label}")));
        let (fill, ink) = if add.hovered() {
            (tokens(ui).accent, tokens(ui).on_accent)
        } else {
            (tokens(ui).hovered, tokens(ui).text)
        };
        ui.painter().circle_filled(plus.center(), 8.0, fill);
        ui.painter().text(plus.center(), Align2::CENTER_CENTER, icons::PLUS, theme::font(12.0), ink);
        let mut adds = add.on_hover_text("Add an upgrade after this").clicked();
        node.context_menu(|ui| {
            adds |= ui.button("Add an upgrade after this").clicked();
            if upgrade.is_some() && ui.button("Delete upgrade").clicked() {
                wish = Some(Wish::Delete(place));
            }
        });
        if adds {
            wish = workspace
                .try_edit("Add upgrade", |level| Ok(upgrades::add(level, self.index, upgrade)))
                .map(Wish::Select);
        }
        if let Some(upgrade) = upgrade.filter(|_| !workspace.document.is_gesture_cancelled()) {
            self.drag(ui, workspace, upgrade, &node);
        }
        wish
    }

    fn drag(&self, ui: &Ui, workspace: &mut Workspace, upgrade: usize, node: &Response) {
        let Some(pointer) = ui.pointer_interact_pos().filter(|_| node.dragged() || node.drag_stopped()) else { return };
        let (excludes, tokens) = (ui.input(|input| input.modifiers.shift), tokens(ui));
        let color = if excludes { tokens.danger } else { tokens.accent_text };
        let target = self.nodes.iter().find(|(other, rect)| rect.contains(pointer) && other.upgrade != Some(upgrade));
        let overlay =
            ui.layer_painter(egui::LayerId::new(egui::Order::Foreground, node.id)).with_clip_rect(ui.clip_rect());
        overlay.line_segment([node.rect.clamp(pointer), pointer], Stroke::new(2.0, color));
        overlay.circle_filled(pointer, 4.0, color);
        let Some(&(Node { upgrade: other, .. }, rect)) = target else { return };
        overlay.rect_stroke(rect, CARD_RADIUS, Stroke::new(2.0, color), StrokeKind::Inside);
        let relation = if excludes { "exclude, or stop excluding," } else { "come after" };
        workspace.hint(format!("Let go to make {} {relation} {}", self.label(Some(upgrade)), self.label(other)));
        if node.drag_stopped() {
            workspace.try_edit(if excludes { "Change exclusion" } else { "Move upgrade" }, |level| {
                let tower = &mut level.preset.towers[self.index];
                match (excludes, other) {
                    (true, Some(other)) => {
                        upgrades::set_exclusive(tower, upgrade, other, !upgrades::are_exclusive(tower, upgrade, other))
                    }
                    _ => upgrades::reparent(tower, upgrade, other),
                }
            });
        }
    }
}

fn curve(ui: &Ui, from: Pos2, to: Pos2, color: Color32) {
    let pull = vec2(GAP.x * 0.6, 0.0);
    let points = [from, from + pull, to - pull, to];
    ui.painter().add(CubicBezierShape::from_points_stroke(
        points,
        false,
        Color32::TRANSPARENT,
        Stroke::new(1.5, color),
    ));
}

/// What is new in `after`, with the values that result. With no `before`, all that it has.
fn changes(before: Option<&Loadout>, after: &Loadout) -> Vec<String> {
    let differs = |stat: &Stat| after.stats[*stat] != before.map_or(0.0, |before| before.stats[*stat]);
    let mut stats: Vec<_> = Stat::ALL.into_iter().filter(differs).collect();
    stats.sort_by_key(|stat| !matches!(stat, Stat::Damage | Stat::Range | Stat::FireRate));
    let stats = stats.into_iter().map(|stat| format!("{} {}", stat.name().replace('_', " "), brief(after.stats[stat])));
    let gains =
        |has: fn(&Loadout) -> bool, name: &str| (has(after) && !before.is_some_and(has)).then(|| name.to_owned());
    let retyped = before
        .filter(|before| before.damage_type != after.damage_type)
        .map(|_| format!("{} damage", after.damage_type));
    let traits = [
        gains(|it| it.hits.ground && it.stats[Stat::FireRate] > 0.0, "hits ground"),
        gains(|it| it.hits.air && it.stats[Stat::FireRate] > 0.0, "hits air"),
        gains(|it| it.detects, "detects"),
        retyped,
    ];
    let links = |it: &Loadout| -> Vec<String> {
        let flight = (it.flight != Flight::Homing).then(|| format!("{:?}", it.flight).to_lowercase());
        let ids = it.inflicts.keys().chain(&it.skills).chain(&it.aura).chain([&it.ally]);
        ids.filter(|id| !id.is_empty()).cloned().chain(flight).collect()
    };
    let had = before.map(links).unwrap_or_default();
    let gained = links(after).into_iter().filter(|link| !had.contains(link));
    gained.chain(stats).chain(traits.into_iter().flatten()).collect()
}
