//! One wave's groups along its seconds, to drag and to stretch.

use crate::app::{form, workspace::Workspace};
use crate::level::{Group, Place, limits::Bounds, schedule};
use crate::ui::{numbers, theme, tokens};
use egui::{Align2, CursorIcon, Rect, Role, ScrollArea, Sense, Stroke, StrokeKind, Ui, WidgetInfo, pos2, vec2};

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

impl Timeline {
    /// Returns the group that was pressed on.
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, wave: usize, selected: Place) -> Option<Place> {
        let (level, art, tokens) = (workspace.level(), workspace.art(), tokens(ui));
        let groups = &level.waves.get(wave)?.groups;
        let scale =
            schedule::waves(&level).into_iter().find(|it| it.row == wave).map(|it| it.scale).unwrap_or_default();
        let length = |group: &Group| f64::from(scale.count_of(group).saturating_sub(1)) * group.interval;
        let end = groups.iter().map(|group| group.delay + length(group)).fold(0.0, f64::max);
        form::toolbar(ui, |ui| {
            ui.label(theme::bold("Timeline"));
            ui.add_space(theme::SPACE_XS);
            ui.weak(format!("row {}, last enemy at {} s", wave + 1, numbers::brief(end)));
        });
        self.held.take_if(|_| ui.dragged_id().is_none() && ui.drag_stopped_id().is_none());
        let span = self.held.as_ref().map_or((end * 1.2).max(10.0), |held| held.span);
        let whole = ui.available_rect_before_wrap();
        let (left, width) = (whole.left() + NAME_WIDTH, (whole.width() - NAME_WIDTH - theme::SPACE_L).max(1.0));
        let x = |seconds: f64| left + (seconds / span) as f32 * width;

        let (_, axis) = ui.allocate_space(vec2(whole.width(), 14.0));
        let step = numbers::round_step(span / f64::from((width / 56.0).max(1.0)));
        for seconds in (0..=(span / step) as u32).map(|tick| f64::from(tick) * step) {
            ui.painter().vline(
                x(seconds),
                axis.bottom()..=whole.bottom() - theme::SPACE_S,
                Stroke::new(1.0, tokens.line),
            );
            let label = format!("{} s", numbers::brief(seconds));
            ui.painter().text(
                pos2(x(seconds), axis.top()),
                Align2::CENTER_TOP,
                label,
                theme::font(theme::SMALL_SIZE),
                tokens.text_weak,
            );
        }

        let mut picked = None;
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0).show_rows(
            ui,
            LANE,
            groups.len(),
            |ui, lanes| {
                for index in lanes {
                    let (group, place) = (&groups[index], Place::Group { wave, group: index });
                    let (lane, count) = (ui.allocate_space(vec2(whole.width(), LANE)).1, scale.count_of(group));
                    let color = art.enemy(level.preset.enemy_index(&group.enemy).unwrap_or(usize::MAX)).color;
                    let name = format!("{} × {}", numbers::grouped(count.into()), group.enemy);
                    let names = ui.painter_at(lane.with_max_x(left - GRIP));
                    names.text(
                        lane.left_center() + vec2(theme::SPACE_M, 0.0),
                        Align2::LEFT_CENTER,
                        name,
                        theme::font(12.0),
                        tokens.text,
                    );

                    let bar = Rect::from_x_y_ranges(
                        x(group.delay) - 7.0..=x(group.delay + length(group)) + 7.0,
                        lane.y_range().shrink(5.0),
                    );
                    let edge = if place == selected { tokens.text_strong } else { color };
                    ui.painter().rect(bar, 9, color.gamma_multiply(0.3), Stroke::new(1.0, edge), StrokeKind::Inside);
                    let stride = (count as f32 * 7.0 / bar.width()).ceil().max(1.0) as usize;
                    for enemy in (0..count).step_by(stride).take(400) {
                        ui.painter().circle_filled(
                            pos2(x(group.delay + f64::from(enemy) * group.interval), bar.center().y),
                            3.0,
                            color,
                        );
                    }
                    let grip = Rect::from_x_y_ranges(bar.right() - 4.0..=bar.right() + GRIP, bar.y_range());
                    let handles =
                        [(bar, false), (grip, true)].into_iter().filter(|&(_, stretches)| !stretches || count > 1);
                    for (rect, stretches) in handles {
                        let handle = ui.interact(rect, ui.make_persistent_id((index, stretches)), Sense::DRAG);
                        let (verb, icon) = if stretches {
                            ("Stretch", CursorIcon::ResizeHorizontal)
                        } else {
                            ("Move", CursorIcon::Grab)
                        };
                        handle.widget_info(|| {
                            WidgetInfo::labeled(Role::Button, true, format!("{verb} group {}", index + 1))
                        });
                        if stretches {
                            ui.painter().vline(
                                bar.right() + 3.5,
                                bar.y_range().shrink(4.0),
                                Stroke::new(2.0, tokens.text_weak),
                            );
                        }
                        if handle.hovered() || handle.dragged() {
                            let (delay, interval) = (numbers::brief(group.delay), numbers::brief(group.interval));
                            workspace.hint(format!(
                                "Drag to {} the group: it starts at {delay} s, with one every {interval} s",
                                verb.to_lowercase()
                            ));
                        }
                        if handle.drag_started() {
                            (picked, self.held) = (Some(place), Some(Held { group: group.clone(), span }));
                        }
                        let moved =
                            handle.on_hover_and_drag_cursor(icon).total_drag_delta().filter(|moved| moved.x != 0.0);
                        if let Some((held, moved)) = self.held.as_ref().zip(moved) {
                            let seconds = f64::from(moved.x / width) * span;
                            let rounded = |seconds: f64, steps: f64| {
                                Bounds::SECONDS.clamp((seconds * steps).round() / steps) + 0.0
                            };
                            workspace.edit(&format!("{verb} group"), |level| {
                                let group = &mut level.waves[wave].groups[index];
                                if stretches {
                                    group.interval =
                                        rounded(held.group.interval + seconds / f64::from(count - 1), 100.0);
                                } else {
                                    group.delay = rounded(held.group.delay + seconds, 10.0);
                                }
                            });
                        }
                    }
                }
            },
        );
        picked
    }
}
