//! Turns the window's events into presses, moves and releases of the map's tools.

use super::{MapView, report};
use crate::app::{canvas::Surface, workspace::Workspace};
use crate::editor::map::{Button, Pointer, Tool, region, shapes::Area};
use crate::level::{Point, TileMap};
use crate::ui::{self, Tone};
use egui::{CursorIcon, Event, Key, PointerButton, Popup, Ui};

/// How near the pointer must be to a route's point to take hold of it, in points on screen.
const REACH: f32 = 12.0;

fn pointer(surface: &Surface, at: Point) -> Pointer {
    Pointer { at, reach: f64::from(REACH / surface.projection.tile_size) }
}

impl MapView {
    pub(super) fn take_input(&mut self, ui: &Ui, workspace: &mut Workspace, surface: &Surface) {
        if workspace.document.is_gesture_cancelled() && self.tools.is_dragging() {
            self.tools.cancel();
        }
        let is_free = !ui::has_dialog(ui) && !Popup::is_any_open(ui);
        // Every event counts, not only the pointer's last place, so that a fast stroke keeps its bends on a slow frame.
        for event in ui.input(|input| input.events.clone()) {
            let document = &mut workspace.document;
            let outcome = match event {
                Event::PointerButton { pos, button, pressed: true, modifiers } => {
                    let is_ours =
                        surface.response.rect.contains(pos) && ui.layer_id_at(pos).is_none_or(|it| it == ui.layer_id());
                    let button = match button {
                        _ if !is_ours || !is_free || surface.panning || self.tools.is_dragging() => continue,
                        PointerButton::Primary if modifiers.alt => Button::Alternate,
                        PointerButton::Primary => Button::Primary,
                        PointerButton::Secondary => Button::Secondary,
                        _ => continue,
                    };
                    self.tools.press(document, pointer(surface, surface.projection.to_map(pos)), button)
                }
                Event::PointerMoved(pos) if !surface.panning => {
                    let reachable = surface.response.rect.expand(2000.0).clamp(pos);
                    self.tools.move_to(document, surface.projection.to_map(reachable))
                }
                Event::PointerButton { button: PointerButton::Primary | PointerButton::Secondary, .. } => {
                    self.tools.release();
                    Ok(())
                }
                event if is_free && !workspace.was_typing() && !self.tools.is_dragging() => {
                    self.key(ui, workspace, event);
                    Ok(())
                }
                _ => Ok(()),
            };
            report(workspace, outcome);
        }
        if !ui.input(|input| input.pointer.any_down()) {
            self.tools.release();
        }
        let level = workspace.level();
        self.tools.reconcile(&level);
        if let Some(at) = surface.pointer() {
            let (hint, cell) = (self.tools.hint(&level, pointer(surface, at)), at.nearest_cell());
            let tile = level.tiles.get(cell).map_or("off the map", |tile| tile.name());
            workspace.hint(format!("Tile {}, {}  ·  {tile}  ·  {hint}", cell.x, cell.y));
            if self.tools.would_grab(&level, pointer(surface, at)) {
                ui.set_cursor_icon(CursorIcon::Move);
            }
        }
    }

    fn key(&mut self, ui: &Ui, workspace: &mut Workspace, event: Event) {
        let level = workspace.level();
        self.tools.reconcile(&level);
        match event {
            Event::Key { key, pressed: true, modifiers, .. } => match key {
                Key::Enter => self.finish(workspace),
                Key::Escape => self.tools.cancel(),
                Key::Backspace if self.tools.tool() == Tool::Route => _ = self.drop_draft_point(),
                Key::Backspace | Key::Delete => self.delete(workspace),
                Key::A if modifiers.command => {
                    self.choose(workspace, Tool::Select);
                    self.tools.selection = Some(Area::of_map(&level.tiles));
                }
                _ => return,
            },
            Event::Copy | Event::Cut => {
                let Some(area) = self.tools.selection else { return workspace.note("Select tiles to copy first") };
                ui.copy_text(region::copy(&level.tiles, area).rows().join("\n"));
                workspace.note(format!("Copied {} × {} tiles", area.width(), area.height()));
                if event == Event::Cut {
                    self.delete(workspace);
                }
            }
            Event::Paste(text) => match TileMap::from_rows(&text.split_whitespace().collect::<Vec<_>>()) {
                Ok(block) => {
                    self.choose(workspace, Tool::Select);
                    (self.tools.floating, self.tools.selection) = (Some(block), None);
                }
                Err(cause) => workspace.tell(Tone::Warning, format!("The clipboard holds no tiles: {cause}")),
            },
            _ => return,
        }
        ui.request_repaint();
    }
}
