//! The timeline: waves, lives and actions over the game so far, with a handle to drag.

use crate::app::playtest::{session::Session, words};
use crate::ui::{theme, tokens};
use egui::{Align2, CursorIcon, Rect, Role, Sense, Stroke, Ui, WidgetInfo, pos2, vec2};

/// Fills the width that is left. Returns the tick that the user has dragged to.
pub fn scrubber(ui: &mut Ui, session: &Session) -> Option<u64> {
    let (timeline, game, tokens) = (session.timeline(), session.game(), tokens(ui));
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 32.0), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo {
        value: Some(game.seconds()),
        ..WidgetInfo::labeled(Role::Slider, true, "Timeline")
    });
    let (track, end, painter) = (rect.shrink2(vec2(4.0, 2.0)), timeline.end.tick, ui.painter());
    let x_of = |tick: u64| track.left() + track.width() * (tick.min(end) as f64 / end.max(1) as f64) as f32;
    let tick_at =
        |x: f32| (f64::from(((x - track.left()) / track.width()).clamp(0.0, 1.0)) * end as f64).round() as u64;
    let played = track.with_max_x(x_of(game.tick()));
    painter.rect_filled(track, theme::RADIUS, tokens.control);
    painter.rect_filled(played, theme::RADIUS, tokens.selection);

    let mut free_from = track.left();
    for (wave, number) in timeline.waves.iter().zip(1..).skip(session.opening().wave) {
        let x = x_of(wave.started_at);
        if x >= free_from && x < track.right() - 16.0 {
            painter.vline(x, track.y_range(), Stroke::new(1.0, tokens.canvas));
            let font = theme::font(10.0);
            free_from = painter
                .text(pos2(x + 3.0, track.center().y), Align2::LEFT_CENTER, number, font, tokens.text_weak)
                .right()
                + 5.0;
        }
    }
    let standings: Vec<_> = timeline.standings().collect();
    let leaks = standings.windows(2).filter(|pair| pair[1].lives < pair[0].lives).map(|pair| pair[1].tick);
    let actions = session.steps().iter().map(|step| step.tick).filter(|&tick| tick <= end);
    let marks = |ticks: &mut dyn Iterator<Item = u64>, top: f32, color| {
        let mut columns: Vec<_> = ticks.map(|tick| x_of(tick).round()).collect();
        columns.dedup();
        columns
            .into_iter()
            .for_each(|x| _ = painter.rect_filled(Rect::from_min_size(pos2(x - 1.0, top), vec2(2.0, 5.0)), 0, color));
    };
    marks(&mut { leaks }, track.top(), tokens.lives);
    marks(&mut { actions }, track.bottom() - 5.0, tokens.gold);
    painter.rect_filled(Rect::from_center_size(played.right_center(), vec2(4.0, rect.height())), 2, tokens.accent_text);

    let dragged_to = response.interact_pointer_pos().map(|pointer| tick_at(pointer.x));
    if let Some(tick) = response.hover_pos().map(|pointer| tick_at(pointer.x)) {
        let then = standings[standings.partition_point(|standing| standing.tick <= tick).saturating_sub(1)];
        let wave = timeline.waves.partition_point(|wave| wave.started_at <= tick);
        let (lives, gold) = (words::amount(then.lives), words::amount(then.gold));
        let text = format!("{}  ·  wave {wave}  ·  {lives} lives  ·  {gold} gold", words::clock_time(tick));
        response.on_hover_cursor(CursorIcon::ResizeHorizontal).on_hover_text_at_pointer(text);
    }
    dragged_to
}
