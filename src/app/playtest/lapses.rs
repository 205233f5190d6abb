//! The list of recorded actions that did not go as written.

use super::session::Session;
use super::words;
use crate::level::TICK_RATE;
use crate::sim::Fate;
use crate::ui::{icons, numbers, theme, tokens};
use egui::{Frame, Label, Margin, Panel, RichText, ScrollArea, Ui};

const LINE_HEIGHT: f32 = 15.0;

/// Adds a strip at the top, unless every action worked.
pub fn show(ui: &mut Ui, session: &Session) {
    let mut lapses: Vec<_> = session.lapses().collect();
    lapses.sort_by_key(|(_, fate)| matches!(fate, Fate::Late(_)));
    let failed = lapses.partition_point(|(_, fate)| !matches!(fate, Fate::Late(_)));
    let cut_off = session.game().outcome().filter(|_| !session.is_watching()).map_or(0, |_| session.actions_ahead());
    let (actions, late) = (|count| numbers::counted(count, "action"), lapses.len() - failed);
    let parts = [
        (failed, format!("{} did not work on the level as it is now.", actions(failed))),
        (late, format!("{} had to wait.", actions(late))),
        (cut_off, format!("The game now ends before {}.", actions(cut_off))),
    ];
    let summary: Vec<_> = parts.into_iter().filter(|(count, _)| *count > 0).map(|(_, text)| text).collect();
    if summary.is_empty() {
        return;
    }
    let fill = tokens(ui).canvas.lerp_to_gamma(tokens(ui).warning, 0.14);
    let frame = Frame::new().fill(fill).inner_margin(Margin::symmetric(16, 6));
    let height = 30.0 + (lapses.len() as f32).min(3.5) * (LINE_HEIGHT + 2.0);
    Panel::top("lapses").exact_size(height).show_separator_line(false).frame(frame).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        let summary = theme::bold(format!("{}  {}", icons::TRIANGLE_ALERT, summary.join(" ")));
        ui.add(Label::new(summary.color(tokens(ui).warning)).truncate());
        let list = ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0);
        list.show_rows(ui, LINE_HEIGHT, lapses.len(), |ui, rows| {
            for &(step, fate) in &lapses[rows] {
                let fate = match fate {
                    Fate::Skipped(reason) => reason.to_string(),
                    Fate::Waiting(reason) => format!("still waiting, as {reason}"),
                    Fate::Late(ticks) => format!("{} s late", numbers::brief(ticks as f64 / f64::from(TICK_RATE))),
                };
                let line = format!("{}   {}: {fate}", words::clock_time(step.tick), words::action(&step.action));
                ui.add(Label::new(RichText::new(line).size(12.0)).truncate());
            }
        });
    });
}
