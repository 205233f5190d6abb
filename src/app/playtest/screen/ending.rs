//! The screen that sums a finished game up.

use super::{GameScreen, Seat, Wish};
use crate::app::playtest::{session::Credit, words};
use crate::level::UpgradeSet;
use crate::sim::Outcome;
use crate::ui::{self, Tone, icons, numbers, theme, tokens};
use egui::{Align2, Area, Color32, Frame, Id, Key, Label, Rect, RichText, Sense, Ui, vec2};

const WIDTH: f32 = 440.0;
const MOST_BARS: usize = 5;

impl GameScreen {
    /// Whether the player may go on to the next level. An endless level cannot be won, so it asks for the wave that it
    /// names, or for nothing.
    fn has_passed(&self) -> bool {
        let (game, level) = (self.game(), self.game().rules().level());
        let asks_nothing = level.is_endless() && level.judged_waves() == level.wave_count();
        asks_nothing || game.has_cleared(level.judged_waves() as usize)
    }

    pub(super) fn ending(&mut self, ui: &Ui, map: Rect) {
        let Some(outcome) = self.game().outcome().filter(|_| !self.ending_is_hidden) else { return };
        ui.painter().rect_filled(map, 0, tokens(ui).canvas.gamma_multiply(0.55));
        let margin = if self.is_compact { theme::SPACE_L } else { theme::SPACE_XL };
        Area::new(Id::unique("ending")).pivot(Align2::CENTER_CENTER).fixed_pos(map.center()).show(ui, |ui| {
            Frame::popup(ui.style()).inner_margin(margin).show(ui, |ui| {
                ui.set_width(WIDTH);
                ui.vertical_centered(|ui| self.verdict(ui, outcome));
                ui.add_space(theme::SPACE_M);
                self.totals(ui);
                if !self.is_compact {
                    self.damage_bars(ui);
                }
                if self.seat.is_tester() {
                    ui.add_space(theme::SPACE_M);
                    ui::banner(ui, Tone::Accent, "Won or lost, this game is a help. Please send it back.");
                    ui.spacing_mut().interact_size.y = 34.0;
                }
                ui::dialog_buttons(ui, |ui| self.ways_on(ui));
            });
        });
    }

    fn verdict(&self, ui: &mut Ui, outcome: Outcome) {
        let (game, level, tokens) = (self.game(), self.game().rules().level(), tokens(ui));
        let survived = numbers::counted(game.waves_cleared(), "wave");
        let (title, detail) = match outcome {
            Outcome::Won if game.tally().leaks == 0 => ("Victory".into(), "Not one enemy got through.".into()),
            Outcome::Won => ("Victory".into(), "Every wave is cleared.".into()),
            Outcome::Stalled => {
                ("Stalled".into(), "No enemy died or got through for an hour, or there were too many.".into())
            }
            Outcome::Lost if !level.is_endless() => (
                "Defeat".into(),
                format!("The last life fell in wave {} of {}.", game.waves().len(), level.wave_count()),
            ),
            Outcome::Lost if level.judged_waves() < level.wave_count() => {
                (format!("Survived {survived}"), format!("The goal was to clear wave {}.", level.judged_waves()))
            }
            Outcome::Lost => (format!("Survived {survived}"), "This level has no end.".into()),
        };
        let (icon, color) =
            if self.has_passed() { (icons::TROPHY, tokens.gold) } else { (icons::SKULL, tokens.danger) };
        if !self.is_compact {
            ui.label(RichText::new(icon).size(38.0).color(color));
        }
        ui.label(RichText::new(title).font(theme::bold_font(26.0)).strong());
        ui.weak(detail);
        if self.has_passed() && self.seat.has_next_level() == Some(false) {
            ui.colored_label(tokens.good, "Thanks for playing.");
        }
    }

    fn totals(&self, ui: &mut Ui) {
        let (game, tally) = (self.game(), self.game().tally());
        let losses = [("Towers lost", tally.towers_lost), ("Allies lost", tally.allies_lost)];
        let losses = losses.into_iter().filter(|(_, count)| *count > 0);
        let losses: Vec<_> = losses.map(|(name, count)| format!("{name}: {}", words::amount(count))).collect();
        let totals = [
            ("Score", words::amount(tally.kills)),
            ("Lives", words::amount(game.lives())),
            (if self.seat == Seat::Designer { "Leaks" } else { "Got through" }, words::amount(tally.leaks)),
            ("Earned", words::amount(tally.earned)),
            ("Spent", words::amount(tally.spent)),
            ("Time", words::clock_time(game.tick())),
        ];
        ui.spacing_mut().item_spacing.x = 0.0;
        ui.columns(totals.len(), |columns| {
            for (ui, (name, value)) in columns.iter_mut().zip(totals) {
                ui.vertical_centered(|ui| {
                    ui.spacing_mut().item_spacing.y = 0.0;
                    ui.add(Label::new(RichText::new(value).font(theme::bold_font(15.0)).strong()).truncate());
                    ui.label(RichText::new(name).small().weak());
                });
            }
        });
        ui.spacing_mut().item_spacing.x = theme::SPACE_S;
        if !losses.is_empty() {
            ui.vertical_centered(|ui| ui.label(RichText::new(losses.join("  ·  ")).size(12.0).weak()));
        }
    }

    fn damage_bars(&self, ui: &mut Ui) {
        let (ledger, towers) = (self.session.ledger(), &self.game().rules().level().preset.towers);
        let by_kind = ledger.by_kind.iter().enumerate();
        let rows =
            by_kind.map(|(kind, &credit)| (towers[kind].label(), self.art.tower(kind, UpgradeSet::NONE).color, credit));
        let (allies, by_ally) = (&self.game().rules().level().preset.allies, ledger.by_ally.iter().enumerate());
        let allies =
            by_ally.map(|(kind, &credit)| (allies[kind].label(), self.art.ally(kind, UpgradeSet::NONE).color, credit));
        let abilities = ("Abilities", tokens(ui).text_faint, ledger.abilities);
        let mut rows: Vec<_> = rows.chain(allies).chain([abilities]).filter(|row| row.2.damage > 0.0).collect();
        rows.sort_by(|a, b| b.2.damage.total_cmp(&a.2.damage));
        let Some(most) = rows.first().map(|row| row.2.damage) else { return };
        ui::section(ui, "Damage dealt");
        rows.into_iter().take(MOST_BARS).for_each(|(name, color, credit)| bar(ui, name, color, credit, most));
    }

    /// From the right.
    fn ways_on(&mut self, ui: &mut Ui) {
        let goes_on = self.has_passed() && self.seat.has_next_level() == Some(true);
        let mut ways = vec![if goes_on { (Wish::NextLevel, "Next level") } else { (Wish::Restart, "Play again") }];
        if self.seat.is_tester() {
            ways.insert(usize::from(goes_on), (Wish::SendGames, "Send my games"));
        }
        for (place, (wish, label)) in ways.into_iter().enumerate() {
            let button = if place == 0 { ui::primary_button(ui, "", label) } else { ui.button(label) };
            if button.clicked() || (wish == Wish::NextLevel && ui.input(|input| input.key_pressed(Key::Enter))) {
                self.wish = Some(wish);
            }
        }
        let help = "Has the bots play the level, and draws your game over their curves (F6)";
        if self.seat == Seat::Designer && ui::button(ui, icons::CHART_LINE, "Plot it").on_hover_text(help).clicked() {
            self.wish = Some(Wish::Plot);
        }
        if !self.seat.is_tester() && self.session.opening().is_plain() && ui.button("Save the replay…").clicked() {
            self.wish = Some(Wish::SaveReplay);
        }
        self.ending_is_hidden = ui.button("See the map").clicked();
    }
}

fn bar(ui: &mut Ui, name: &str, color: Color32, credit: Credit, most: f64) {
    let (rect, _) = ui.allocate_exact_size(vec2(WIDTH, 16.0), Sense::hover());
    let (label, rest) = rect.split_left_right_at_x(rect.left() + 90.0);
    let (font, tokens) = (theme::font(12.0), tokens(ui));
    ui::paint_truncated(ui.painter(), label.min, label.width(), name, font.clone(), tokens.text);
    let length = ((rest.width() - 130.0) * (credit.damage / most) as f32).max(3.0);
    ui.painter().rect_filled(Rect::from_min_size(rest.min + vec2(4.0, 3.0), vec2(length, 10.0)), 3, color);
    let text =
        format!("{}  ·  {}", numbers::brief(credit.damage.round()), numbers::counted(credit.kills as usize, "kill"));
    ui.painter().text(rest.right_center(), Align2::RIGHT_CENTER, text, font, tokens.text_weak);
}
