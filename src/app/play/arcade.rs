//! `towerlab play`: levels one after another, with no editor around them.

use super::{keeping::Keeper, saving::PlanSaver};
use crate::app::playtest::session::{Opening, Session};
use crate::app::playtest::{GameScreen, Seat, Wish};
use crate::app::window::{apply_settings, open_window};
use crate::app::{problems::explain, sprites};
use crate::level::Plan;
use crate::sim::Rules;
use crate::store::settings::Settings;
use crate::ui::{self, Tone, theme, tokens};
use egui::{Align, Context, Frame, Label, Layout, Margin, Panel, RichText, Ui, ViewportBuilder};
use std::path::PathBuf;
use std::sync::Arc;

/// What is to be played.
pub struct Programme {
    pub title: String,
    /// Each with its file.
    pub levels: Vec<(Arc<Rules>, PathBuf)>,
    /// The index of the level to begin with.
    pub first: usize,
    pub seed: u64,
    /// To be watched on that level.
    pub plan: Option<Plan>,
}

pub struct Arcade {
    title: String,
    levels: Vec<(Arc<Rules>, PathBuf)>,
    current: usize,
    screen: GameScreen,
    saver: PlanSaver,
    keeper: Keeper,
    notice: Option<(Tone, String)>,
}

/// Runs the game until its window closes.
pub fn run_arcade(programme: Programme) -> Result<(), String> {
    let home = Settings::home();
    let settings = home.as_deref().map(Settings::load).unwrap_or_default();
    let title = format!("{} – Towerlab", programme.title);
    open_window(ViewportBuilder::default().with_inner_size([1280.0, 760.0]).with_title(title), |ctx| {
        apply_settings(ctx, &settings);
        Arcade::new(ctx, programme, home)
    })
}

impl Arcade {
    /// Its games are recorded under `home`.
    pub fn new(ctx: &Context, programme: Programme, home: Option<PathBuf>) -> Self {
        let Programme { title, levels, first, seed, plan } = programme;
        // Ctrl+0 fits the map.
        ctx.options_mut(|options| options.zoom_with_keyboard = false);
        let rules = &levels[first].0;
        let session = match plan {
            Some(plan) => Session::watching(rules, plan).by("a plan"),
            None => Session::new(rules, Opening::plain(seed)),
        };
        let (screen, notice) = screen_for(ctx, &levels, first, session);
        Self { title, levels, current: first, screen, saver: PlanSaver::default(), keeper: Keeper::new(home), notice }
    }

    /// `lead` may add to the start of the heading.
    pub fn frame(&mut self, ui: &mut Ui, lead: impl FnOnce(&mut Ui)) {
        self.heading(ui, lead);
        match ui::central(ui, |ui| self.screen.show(ui)) {
            Some(Wish::Restart) => self.begin(ui, self.current),
            Some(Wish::NextLevel) => self.begin(ui, self.current + 1),
            Some(Wish::SaveReplay) => {
                let path = self.levels[self.current].1.with_extension("plan.ron");
                self.saver.ask("Save the replay", self.screen.session().recording(), &path);
            }
            _ => {}
        }
        match self.keeper.follow(&mut self.screen) {
            Some(Ok(path)) => _ = self.notice.get_or_insert((Tone::Neutral, format!("Recorded in {}", path.display()))),
            Some(Err(error)) => self.notice = Some((Tone::Warning, format!("Not recorded: {error}"))),
            None => {}
        }
        self.notice = self.saver.show(ui).or(self.notice.take());
    }

    fn begin(&mut self, ctx: &Context, level: usize) {
        self.keeper.finish(&mut self.screen);
        let session = Session::new(&self.levels[level].0, self.screen.session().opening());
        (self.screen, self.notice) = screen_for(ctx, &self.levels, level, session);
        self.current = level;
        ctx.request_repaint();
    }

    fn heading(&self, ui: &mut Ui, lead: impl FnOnce(&mut Ui)) {
        let frame = Frame::new().fill(tokens(ui).bar).inner_margin(Margin::symmetric(16, 0));
        Panel::top("heading").exact_size(32.0).show_separator_line(false).frame(frame).show(ui, |ui| {
            ui.horizontal_centered(|ui| {
                lead(ui);
                ui.label(theme::bold(&self.title));
                if self.levels.len() > 1 {
                    ui.weak(format!("Level {} of {}", self.current + 1, self.levels.len()));
                }
                if let Some((tone, text)) = &self.notice {
                    let notice = Label::new(RichText::new(text).color(tokens(ui).tone(*tone))).truncate();
                    ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.add(notice));
                }
            });
        });
    }
}

/// Also gives the warning about a sprite that cannot be read.
fn screen_for(
    ctx: &Context,
    levels: &[(Arc<Rules>, PathBuf)],
    index: usize,
    session: Session,
) -> (GameScreen, Option<(Tone, String)>) {
    let (rules, path) = &levels[index];
    let art = sprites::art(ctx, rules.level(), path);
    let problems = crate::store::sprites::problems(rules.level(), path);
    let warning = problems.first().map(|problem| (Tone::Warning, explain(rules.level(), problem)));
    let mut screen =
        GameScreen::new(session, Arc::new(art), Seat::Player { has_next_level: index + 1 < levels.len() }, super::now);
    screen.set_paused(!screen.session().is_watching());
    (screen, warning)
}

impl Drop for Arcade {
    fn drop(&mut self) {
        self.keeper.finish(&mut self.screen);
    }
}

impl eframe::App for Arcade {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.frame(ui, |_| {});
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::tests::small_level;
    use crate::level::{Ending, Recording};
    use egui::Key;
    use egui_kittest::{Harness, kittest::Queryable};

    #[test]
    fn a_win_leads_to_the_next_level_a_loss_does_not_and_every_game_is_kept() {
        let home = tempfile::tempdir().unwrap();
        let level = |lives| {
            let mut level = small_level();
            level.economy.lives = lives;
            (Rules::new(&level).unwrap(), PathBuf::new())
        };
        let programme =
            || Programme { title: "Tour".into(), levels: [20, 1, 20].map(level).into(), first: 0, seed: 1, plan: None };
        let frame = |ui: &mut Ui, it: &mut Option<Arcade>| {
            it.get_or_insert_with(|| Arcade::new(ui, programme(), Some(home.path().into()))).frame(ui, |_| {})
        };
        let builder = Harness::builder().with_size([1280.0, 720.0]).with_context_setup(theme::install);
        let mut harness = builder.build_ui_state(frame, None);
        for (heading, verdict, way_on) in
            [("Level 1 of 3", "Victory", "Next level"), ("Level 2 of 3", "Defeat", "Play again")]
        {
            harness.get_by_label(heading);
            harness.get_by_label("32×").click();
            harness.key_press(Key::Space);
            assert!((0..2000).any(|_| {
                harness.step();
                harness.query_by_label(verdict).is_some()
            }));
            harness.run_steps(3);
            harness.get_by_label(way_on).click();
            harness.run_steps(3);
        }
        harness.get_by_label("Level 2 of 3");
        harness.get_by_label("Wave 0 / 2");
        harness.key_press(Key::N);
        harness.run_steps(3);
        drop(harness);
        let kept = |lives, file| {
            let path = crate::store::own_games::folder(home.path(), level(lives).0.level()).join(file);
            serde_json::from_str::<Recording>(&std::fs::read_to_string(path).unwrap()).unwrap()
        };
        let games = [kept(20, "1.jsonl"), kept(1, "1.jsonl"), kept(1, "2.jsonl")];
        let told = games.each_ref().map(|game| (game.end.how, game.attempt, game.steps.len()));
        assert_eq!(told, [(Ending::Won, 1, 0), (Ending::Lost, 1, 0), (Ending::Abandoned, 2, 1)]);
        assert!(games.iter().all(|game| game.player == games[0].player && !game.rewound));
    }
}
