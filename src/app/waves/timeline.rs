//! One wave's groups along its seconds, to drag and to stretch.

use crate::app::{form, workspace::Workspace};
use crate::editor::naming;
use crate::level::fields::RowKind;
use crate::level::{Group, Level, Place, limits::Bounds, schedule};
use crate::ui::{numbers, paint_truncated, theme, tokens};
use egui::{
    Align2, Color32, CursorIcon, Rect, Role, ScrollArea, Sense, Stroke, StrokeKind, Ui, WidgetInfo, pos2, vec2,
};

const LANE: f32 = 28.0;
const NAME_WIDTH: f32 = 104.0;
const GRIP: f32 = 9.0;

/// The group as it was when the drag began, and the seconds that the axis spanned, which stay so until it ends.
struct Held {
    group: Group,
    span: f64,
}

#[derive(Default)]
pub struct Timeline {
    held: Option<Held>,
}

/// Seconds laid along the view.
#[derive(Clone, Copy)]
struct Ruler {
    left: f32,
    width: f32,
    span: f64,
}

impl Ruler {
    fn x(self, seconds: f64) -> f32 {
        self.left + (seconds / self.span) as f32 * self.width
    }

    fn paint(self, ui: &mut Ui) {
        let (tokens, bottom) = (tokens(ui), ui.available_rect_before_wrap().bottom() - theme::SPACE_S);
        let (_, axis) = ui.allocate_space(vec2(ui.available_width(), 14.0));
        let step = numbers::round_step(self.span / f64::from((self.width / 56.0).max(1.0)));
        for seconds in (0..=(self.span / step) as u32).map(|tick| f64::from(tick) * step) {
            let (at, label) = (pos2(self.x(seconds), axis.top()), format!("{} s", numbers::brief(seconds)));
            ui.painter().vline(at.x, axis.bottom()..=bottom, Stroke::new(1.0, tokens.line));
            ui.painter().text(at, Align2::CENTER_TOP, label, theme::font(theme::SMALL_SIZE), tokens.text_weak);
        }
    }
}

/// A group, with as many enemies as its wave's scale gives it.
struct Lane<'a> {
    wave: usize,
    index: usize,
    group: &'a Group,
    count: u32,
}

impl Lane<'_> {
    fn place(&self) -> Place {
        Place::Group { wave: self.wave, group: self.index }
    }

    /// When this enemy appears, counted from 0.
    fn time_of(&self, enemy: u32) -> f64 {
        self.group.delay + f64::from(enemy) * self.group.interval
    }

    fn end(&self) -> f64 {
        self.time_of(self.count.saturating_sub(1))
    }

    /// Returns its bar.
    fn paint(
        &self,
        ui: &mut Ui,
        ruler: Ruler,
        level: &Level,
        color_of: &dyn Fn(&str) -> Color32,
        is_selected: bool,
    ) -> Rect {
        let ((_, lane), tokens) = (ui.allocate_space(vec2(ui.available_width(), LANE)), tokens(ui));
        let shares: Vec<_> = self.group.shares().collect();
        // The dots of a pool are coloured in proportion to its weights.
        let color_at = |position: f64| {
            let mut passed = 0.0;
            let found = shares.iter().find(|(_, share)| {
                passed += share;
                passed > position
            });
            color_of(found.map_or("", |(id, _)| id))
        };
        let who = if let [(only, _)] = shares[..] {
            naming::label(level, RowKind::Enemy, self.place(), only).to_owned()
        } else {
            format!("{} kinds", shares.len())
        };
        let (name, color) = (format!("{} × {who}", numbers::grouped(self.count.into())), color_at(0.5));
        let (corner, room) = (lane.left_center() + vec2(theme::SPACE_M, -7.5), NAME_WIDTH - GRIP - theme::SPACE_M);
        paint_truncated(ui.painter(), corner, room, &name, theme::font(12.0), tokens.text);
        let across = ruler.x(self.group.delay) - 7.0..=ruler.x(self.end()) + 7.0;
        let bar = Rect::from_x_y_ranges(across, lane.y_range().shrink(5.0));
        let edge = Stroke::new(1.0, if is_selected { tokens.text_strong } else { color });
        ui.painter().rect(bar, 9, color.gamma_multiply(0.3), edge, StrokeKind::Inside);
        let stride = (self.count as f32 * 7.0 / bar.width()).ceil().max(1.0) as usize;
        for enemy in (0..self.count).step_by(stride).take(400) {
            let color = color_at((f64::from(enemy) + 0.5) / f64::from(self.count));
            ui.painter().circle_filled(pos2(ruler.x(self.time_of(enemy)), bar.center().y), 3.0, color);
        }
        if self.count > 1 {
            ui.painter().vline(bar.right() + 3.5, bar.y_range().shrink(4.0), Stroke::new(2.0, tokens.text_weak));
        }
        bar
    }
}

#[derive(Clone, Copy)]
enum Handle {
    Move,
    Stretch,
}

impl Timeline {
    /// Returns the group that was pressed on.
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, wave: usize, selected: Place) -> Option<Place> {
        let (level, art) = (workspace.level(), workspace.art());
        let groups = &level.waves.get(wave)?.groups;
        let scale =
            schedule::waves(&level).into_iter().find(|it| it.row == wave).map(|it| it.scale).unwrap_or_default();
        let lane = |index: usize| Lane { wave, index, group: &groups[index], count: scale.count_of(&groups[index]) };
        let end = (0..groups.len()).map(|index| lane(index).end()).fold(0.0, f64::max);
        form::toolbar(ui, |ui| {
            ui.label(theme::bold("Timeline"));
            ui.add_space(theme::SPACE_XS);
            ui.weak(format!("row {}, last enemy at {} s", wave + 1, numbers::brief(end)));
        });
        self.held.take_if(|_| ui.dragged_id().is_none() && ui.drag_stopped_id().is_none());
        let whole = ui.available_rect_before_wrap();
        let ruler = Ruler {
            left: whole.left() + NAME_WIDTH,
            width: (whole.width() - NAME_WIDTH - theme::SPACE_L).max(1.0),
            span: self.held.as_ref().map_or((end * 1.2).max(10.0), |held| held.span),
        };
        ruler.paint(ui);
        let mut picked = None;
        ui.spacing_mut().item_spacing.y = 0.0;
        let list = ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0);
        list.show_rows(ui, LANE, groups.len(), |ui, rows| {
            for lane in rows.map(lane) {
                let color_of = |id: &str| art.enemy(level.preset.enemy_index(id).unwrap_or(usize::MAX)).color;
                let bar = lane.paint(ui, ruler, &level, &color_of, lane.place() == selected);
                let grip = Rect::from_x_y_ranges(bar.right() - 4.0..=bar.right() + GRIP, bar.y_range());
                for handle in
                    [(Handle::Move, bar)].into_iter().chain((lane.count > 1).then_some((Handle::Stretch, grip)))
                {
                    picked = self.drag(ui, workspace, &lane, ruler, handle).or(picked);
                }
            }
        });
        picked
    }

    /// Returns the lane's group if the drag has just begun.
    fn drag(
        &mut self,
        ui: &Ui,
        workspace: &mut Workspace,
        lane: &Lane,
        ruler: Ruler,
        (handle, rect): (Handle, Rect),
    ) -> Option<Place> {
        let (verb, icon) = match handle {
            Handle::Move => ("Move", CursorIcon::Grab),
            Handle::Stretch => ("Stretch", CursorIcon::ResizeHorizontal),
        };
        let response =
            ui.interact(rect, ui.make_persistent_id((lane.index, verb)), Sense::DRAG).on_hover_and_drag_cursor(icon);
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("{verb} group {}", lane.index + 1)));
        if response.hovered() || response.dragged() {
            let [delay, interval] = [lane.group.delay, lane.group.interval].map(numbers::brief);
            let verb = verb.to_lowercase();
            workspace.hint(format!("Drag to {verb} the group: it starts at {delay} s, with one every {interval} s"));
        }
        if response.drag_started() {
            self.held = Some(Held { group: lane.group.clone(), span: ruler.span });
        }
        if let Some((held, moved)) = self.held.as_ref().zip(response.total_drag_delta().filter(|moved| moved.x != 0.0))
        {
            let seconds = f64::from(moved.x / ruler.width) * ruler.span;
            // Adding zero turns a negative zero into a plain one.
            let rounded = |seconds: f64, steps: f64| Bounds::SECONDS.clamp((seconds * steps).round() / steps) + 0.0;
            workspace.edit(&format!("{verb} group"), |level| {
                let group = &mut level.waves[lane.wave].groups[lane.index];
                match handle {
                    Handle::Move => group.delay = rounded(held.group.delay + seconds, 10.0),
                    Handle::Stretch => {
                        group.interval = rounded(held.group.interval + seconds / f64::from(lane.count - 1), 100.0)
                    }
                }
            });
        }
        response.drag_started().then(|| lane.place())
    }
}
