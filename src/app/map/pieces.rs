//! Built towers and heroes in the Map view: on the canvas, in the tool panel and in the inspector.

use super::MapView;
use crate::app::canvas::Surface;
use crate::app::playtest::scene::{DANGER, ally_portrait, tower_portrait};
use crate::app::{command::Command, form, looks::Owner, problems, workspace::Workspace};
use crate::editor::map::pieces::{self, Piece};
use crate::editor::map::{Tool, shapes::Area};
use crate::editor::{ids, naming};
use crate::level::fields::RowKind;
use crate::level::{Level, Place, Point, RouteMode, Stat, Tower, UpgradeSet};
use crate::sim;
use crate::ui::{self, icons, theme};
use egui::{Color32, RichText, ScrollArea, Stroke, Ui};

/// What a tower that stands from this corner reaches, with the range of its rally point if it has no other.
pub fn reach(tower: &Tower, owned: UpgradeSet, corner: Point) -> sim::Area {
    let (loadout, half) = (tower.loadout(owned), f64::from(tower.size - 1) / 2.0);
    let stats = &loadout.stats;
    let range = if stats[Stat::Range] > 0.0 { stats[Stat::Range] } else { stats[Stat::RallyRange] };
    sim::Area::of_attack(Point::new(corner.x + half, corner.y + half), range, loadout.facing, stats[Stat::Breadth])
}

fn paint_tower(
    workspace: &mut Workspace,
    surface: &Surface,
    area: Area,
    kind: usize,
    owned: UpgradeSet,
    tint: Color32,
) {
    let rect = surface.projection.cell_rect(area.min).union(surface.projection.cell_rect(area.max));
    if surface.painter.clip_rect().intersects(rect) {
        tower_portrait(&surface.painter, rect.center(), rect.width(), &workspace.art(), kind, owned, tint);
    }
}

fn paint_hero(workspace: &mut Workspace, surface: &Surface, at: Point, kind: usize) {
    let (centre, height) = (surface.projection.to_screen(at), surface.projection.tile_size * 0.8);
    ally_portrait(&surface.painter, centre, height, &workspace.art(), kind, UpgradeSet::NONE, true);
}

impl MapView {
    pub(super) fn paint_pieces(&self, workspace: &mut Workspace, surface: &Surface, level: &Level) {
        let (preset, problems) = (&level.preset, workspace.problems());
        let is_wrong = |place| problems.iter().any(|problem| problem.place == place);
        for (index, built) in level.built.iter().enumerate() {
            let (area, is_selected) =
                (pieces::footprint(level, built), self.tools.standing == Some(Place::Built(index)));
            if let Some(kind) = preset.tower_index(&built.tower) {
                let owned = built.upgrade_set(&preset.towers[kind]);
                if is_selected {
                    surface.area(reach(&preset.towers[kind], owned, built.at.centre()), Color32::WHITE);
                }
                paint_tower(workspace, surface, area, kind, owned, Color32::WHITE);
            }
            if is_selected || is_wrong(Place::Built(index)) {
                surface.outline(
                    area.min,
                    area.max,
                    if is_wrong(Place::Built(index)) { DANGER } else { Color32::WHITE },
                );
            }
        }
        for (index, hero) in level.heroes.iter().enumerate() {
            preset.ally_index(&hero.ally).into_iter().for_each(|kind| paint_hero(workspace, surface, hero.at, kind));
            if self.tools.standing == Some(Place::Hero(index)) || is_wrong(Place::Hero(index)) {
                let edge = Stroke::new(1.5, if is_wrong(Place::Hero(index)) { DANGER } else { Color32::WHITE });
                surface.painter.circle_stroke(
                    surface.projection.to_screen(hero.at),
                    surface.projection.tile_size * 0.55,
                    edge,
                );
            }
        }
    }

    /// What a click would put there.
    pub(super) fn paint_piece_in_hand(&self, workspace: &mut Workspace, surface: &Surface, level: &Level, at: Point) {
        match self.tools.piece.filter(|_| pieces::at(level, at).is_none() && level.tiles.holds(at)) {
            Some(Piece::Tower(kind)) => {
                let Some(tower) = level.preset.towers.get(kind) else { return };
                let area = pieces::site(tower, at);
                let is_free =
                    area.cells().all(|cell| !matches!(pieces::at(level, cell.centre()), Some(Place::Built(_))));
                let color = if is_free && pieces::has_ground(level, tower, area.min) { Color32::WHITE } else { DANGER };
                surface.area(reach(tower, UpgradeSet::NONE, area.min.centre()), color);
                paint_tower(workspace, surface, area, kind, UpgradeSet::NONE, Color32::WHITE.gamma_multiply(0.7));
                surface.outline(area.min, area.max, color);
            }
            Some(Piece::Hero(kind)) => {
                paint_hero(workspace, surface, self.tools.snapped(at, RouteMode::Waypoints), kind)
            }
            None => {}
        }
    }

    /// Takes the place of the tile kinds while the tool is in hand.
    pub(super) fn piece_list(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let level = workspace.level();
        ui.spacing_mut().item_spacing.y = 2.0;
        ui::section(ui, "Towers");
        for piece in Piece::all(&level) {
            if piece == Piece::Hero(0) {
                ui::section(ui, "Heroes");
            }
            let label = ids::label_of(&level, piece.row()).unwrap_or_default();
            let row = ui::list_row(ui, RichText::new("    "), label, "", self.tools.piece == Some(piece));
            if let Some(figure) = Owner::Row(piece.row()).figure(workspace) {
                figure.paint(ui.painter(), row.rect.left_center() + egui::vec2(15.0, 0.0), 6.5);
            }
            if row.clicked() {
                self.tools.piece = Some(piece);
            }
        }
        if level.preset.allies.is_empty() {
            ui::section(ui, "Heroes");
            ui::hint(ui, "Any ally can be one. Add it under Towers, Allies.");
        }
    }

    /// Nothing, for a level that starts with an empty map.
    pub(super) fn standing_list(&mut self, ui: &mut Ui, workspace: &mut Workspace, level: &Level) {
        let heroes = level.heroes.iter().enumerate().map(|(at, it)| (Place::Hero(at), icons::FLAG, &it.ally, it.at));
        let built =
            level.built.iter().enumerate().map(|(at, it)| (Place::Built(at), icons::CASTLE, &it.tower, it.at.centre()));
        let rows: Vec<_> = heroes.chain(built).collect();
        if rows.is_empty() {
            return;
        }
        ui::section(ui, "There from the start");
        ScrollArea::vertical().id_salt("standing").max_height(140.0).show_rows(
            ui,
            theme::ROW_HEIGHT,
            rows.len(),
            |ui, shown| {
                for &(place, icon, id, at) in &rows[shown] {
                    let (icon, detail) = (RichText::new(icon).weak(), format!("{}, {}", at.x, at.y));
                    let kind = if matches!(place, Place::Hero(_)) { RowKind::Ally } else { RowKind::Tower };
                    let name = naming::label(level, kind, place, id);
                    if ui::list_row(ui, icon, name, &detail, self.tools.standing == Some(place)).clicked() {
                        self.choose(workspace, Tool::Select);
                        self.select(workspace, place);
                    }
                }
            },
        );
        if let Some(place) = self.tools.standing.filter(|place| place.record(level).is_some()) {
            ui.add_space(theme::SPACE_M);
            ui.push_id(format!("{place:?}"), |ui| inspect(ui, workspace, level, place));
        }
    }
}

fn position(ui: &mut Ui, workspace: &mut Workspace, level: &Level, place: Place) {
    let (before, whole, help) = match place {
        Place::Built(index) => (level.built[index].at.centre(), true, "Its top left tile, counted from 0."),
        Place::Hero(index) => (level.heroes[index].at, false, "Its first post, in tiles from 0."),
        _ => return,
    };
    let mut at = before;
    form::field(ui, workspace, "Position (x, y)", help, |ui| {
        ui.spacing_mut().item_spacing.x = theme::SPACE_XS;
        for (value, axis, side) in [(&mut at.x, "x", level.tiles.width()), (&mut at.y, "y", level.tiles.height())] {
            let spec = ui::NumberSpec { unit: "", min: 0.0, max: side as f64 - 1.0, whole };
            ui.allocate_ui(egui::vec2(64.0, theme::ROW_HEIGHT), |ui| {
                *value = ui::number_field(ui, &format!("Position {axis}"), *value, spec).unwrap_or(*value);
            });
        }
    });
    if at != before {
        workspace.try_edit("Move", |level| pieces::set_position(level, place, at));
    }
}

fn inspect(ui: &mut Ui, workspace: &mut Workspace, level: &Level, place: Place) {
    let row = match place {
        Place::Hero(index) => level.preset.ally_index(&level.heroes[index].ally).map(Place::Ally),
        _ => level.upgrade_owner(place),
    };
    ui::section(ui, row.and_then(|row| ids::label_of(level, row)).unwrap_or("Unknown kind"));
    row.and_then(|row| crate::editor::sentence::of(level, row))
        .into_iter()
        .for_each(|sentence| ui::hint(ui, &sentence));
    for problem in workspace.problems().iter().filter(|problem| problem.place == place) {
        ui::banner(ui, problems::tone(problem), &problems::sentence(problem));
    }
    position(ui, workspace, level, place);
    if let (Place::Built(index), Some(Place::Tower(kind))) = (place, row) {
        let tower = &level.preset.towers[kind];
        let owned = level.built[index].upgrade_set(tower);
        for (position, upgrade) in tower.upgrades.iter().enumerate() {
            let mut is_owned = owned.contains(position);
            let title = if position == 0 { "Upgrades" } else { "" };
            let add = |ui: &mut Ui| ui.checkbox(&mut is_owned, upgrade.label()).changed();
            if form::field(ui, workspace, title, "The upgrades that it starts with.", add) {
                workspace.edit("Change upgrades", |level| {
                    pieces::set_upgrade(&mut level.built[index], tower, position, is_owned)
                });
            }
        }
    }
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = theme::SPACE_XS;
        if let Some(row) = row.filter(|_| ui::button(ui, icons::EXTERNAL_LINK, "Edit its kind").clicked()) {
            workspace.go_to(row);
        }
        Command::Delete.control(ui, workspace, |ui| ui::button(ui, icons::TRASH, "Take away"));
    });
}
