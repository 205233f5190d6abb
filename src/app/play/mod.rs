//! The hosts of a playtest on the desktop: the editor's Playtest view, and a window of its own for `towerlab play`.

mod arcade;
mod bot_games;
mod keeping;
mod saving;
mod setup;

pub use arcade::{Arcade, Programme, run_arcade};

use super::playtest::session::{Opening, Session};
use super::playtest::{GameScreen, Seat, Trace, Wish, lapses};
use super::{command::Command, file_dialog::FileDialog, problems, workspace::Workspace};
use crate::editor::map::roads;
use crate::level::{Plan, Problem};
use crate::sim::Rules;
use crate::store::{self, own_games::OwnGame};
use crate::ui::{self, Tone, icons};
use egui::{Context, Ui};
use keeping::Keeper;
use saving::PlanSaver;
use setup::{Answer, Purpose, Setup};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

fn now() -> Duration {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed()
}

#[derive(Default)]
pub struct PlaytestView {
    /// It outlasts a spell in which the level cannot be played, and its recording with it.
    screen: Option<GameScreen>,
    /// The revision of the level that was last looked at, and what kept it from being played.
    revision: u64,
    obstacle: Option<Problem>,
    /// The designer's own game and its file, while a restart or a watched game has taken its place.
    earlier: Option<(Session, Option<OwnGame>)>,
    last_frame: u64,
    setup: Option<Setup>,
    plan_to_open: Option<FileDialog>,
    saver: PlanSaver,
    keeper: Keeper,
}

impl Drop for PlaytestView {
    fn drop(&mut self) {
        self.screen.iter_mut().for_each(|screen| _ = self.keeper.finish(screen));
    }
}

impl PlaytestView {
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        self.follow_level(workspace);
        let frame = ui.cumulative_frame_nr();
        let was_away = std::mem::replace(&mut self.last_frame, frame) + 1 < frame;
        if let Some(problem) = &self.obstacle {
            return show_obstacle(ui, workspace, problem);
        }
        let Some(screen) = &mut self.screen else { return };
        if was_away {
            screen.set_paused(true);
        }
        screen.has_earlier_game = self.earlier.is_some();
        lapses::show(ui, screen.session());
        // The strip comes and goes, and must not change the ids of what follows it.
        let wish =
            ui.scope_builder(egui::UiBuilder::new().scope_id(egui::Id::unique("screen")), |ui| screen.show(ui)).inner;
        workspace.hint(screen.hint());
        self.keeper.home.clone_from(&workspace.home);
        if let Some(Err(error)) = self.keeper.follow(screen) {
            workspace.note(format!("The game is not recorded: {error}"));
        }
        if let Some(trace) = Trace::of(screen.session(), self.revision) {
            workspace.playtest = Some(trace);
        }
        wish.into_iter().for_each(|wish| self.grant(wish, workspace));
        self.dialogs(ui, workspace);
    }

    /// Plays a plan on the open level. The view is already showing.
    pub fn watch(&mut self, plan: Plan, author: &str, workspace: &mut Workspace) {
        self.follow_level(workspace);
        if let Some(screen) = self.screen.as_ref().filter(|_| self.obstacle.is_none()) {
            self.load(Session::watching(screen.session().game().rules(), plan).by(author), workspace);
        }
    }

    fn follow_level(&mut self, workspace: &mut Workspace) {
        if std::mem::replace(&mut self.revision, workspace.revision()) == self.revision {
            return;
        }
        (self.setup, self.obstacle) = (None, None);
        if let Some(screen) = &mut self.screen {
            let file = self.keeper.finish(screen);
            self.keeper.resume(file, screen.session().game().rules().level(), &workspace.level());
        }
        match (Rules::new(&workspace.level()), &mut self.screen) {
            (Err(problems), _) => self.obstacle = problems.into_iter().next(),
            (Ok(rules), Some(screen)) => _ = screen.load(screen.session().replayed_on(&rules), workspace.art()),
            (Ok(rules), None) => {
                self.screen = Some(GameScreen::new(
                    Session::new(&rules, Opening::plain(1)),
                    workspace.art(),
                    Seat::Designer,
                    now,
                ));
            }
        }
    }

    /// A game to watch starts at once, and one to play waits for the player.
    pub fn load(&mut self, session: Session, workspace: &mut Workspace) {
        let Some(screen) = &mut self.screen else { return };
        let file = self.keeper.finish(screen);
        let replaced = screen.load(session, workspace.art());
        if replaced.has_own_actions() {
            self.earlier = Some((replaced, file));
        }
        screen.set_paused(!screen.session().is_watching());
        self.last_frame = workspace.ctx().cumulative_frame_nr();
        workspace.ctx().request_repaint();
    }

    fn grant(&mut self, wish: Wish, workspace: &mut Workspace) {
        let Some(session) = self.screen.as_ref().map(GameScreen::session) else { return };
        let path = |ending| workspace.suggested_path(ending);
        match wish {
            Wish::Restart => self.load(Session::new(&Arc::clone(session.game().rules()), session.opening()), workspace),
            Wish::StartAtWave => self.setup = Some(Setup::new(session, Purpose::WithGold)),
            Wish::WatchBot => self.setup = Some(Setup::new(session, Purpose::Watch)),
            Wish::OpenPlan => self.plan_to_open = Some(FileDialog::open("Watch a plan", &["ron"], workspace.folder())),
            Wish::SaveReplay => self.saver.ask("Save the replay", session.recording(), &path("plan.ron")),
            Wish::SaveBuildOrder => self.saver.ask("Save the build order", session.build_order(), &path("order.ron")),
            Wish::EarlierGame => {
                if let Some((earlier, file)) = self.earlier.take() {
                    self.load(earlier.replayed_on(session.game().rules()), workspace);
                    self.keeper.resume(file, earlier.game().rules().level(), &workspace.level());
                }
            }
            Wish::Plot => workspace.run(Command::Simulate),
            Wish::NextLevel | Wish::Menu | Wish::SendGames => {}
        }
    }

    fn dialogs(&mut self, ctx: &Context, workspace: &mut Workspace) {
        match self.setup.as_mut().map(|setup| setup.show(ctx)) {
            Some(Answer::Waiting) | None => {}
            Some(Answer::Cancelled) => self.setup = None,
            Some(Answer::Ready(session)) => {
                self.setup = None;
                self.load(*session, workspace);
            }
        }
        match FileDialog::ask(&mut self.plan_to_open, ctx).map(|path| (store::load_plan(&path), path)) {
            Some((Ok(plan), path)) => workspace.watch(plan, ui::words::file_name(&path)),
            Some((Err(error), _)) => workspace.tell(Tone::Warning, error.to_string()),
            None => {}
        }
        if let Some((tone, text)) = self.saver.show(ctx) {
            workspace.tell(tone, text);
        }
    }
}

fn show_obstacle(ui: &mut Ui, workspace: &mut Workspace, problem: &Problem) {
    let level = workspace.level();
    if level.routes.is_empty() && roads::has_road(&level.tiles) {
        let sentence = "The level cannot be played yet. The enemies need a route, which can follow your road.";
        if ui::empty_state(ui, icons::ROUTE, sentence, Some("Lay the route and play")) {
            [Command::TraceRoad, Command::Play].into_iter().for_each(|command| workspace.run(command));
        }
        return;
    }
    let sentence = format!("The level cannot be played yet. {}", problems::explain(&level, problem));
    if ui::empty_state(ui, icons::TRIANGLE_ALERT, &sentence, Some("Go to the problem")) {
        workspace.go_to(problem.place);
    }
}

#[cfg(test)]
impl PlaytestView {
    pub fn game(&self) -> &crate::sim::Game {
        self.screen.as_ref().expect("no game has begun").session().game()
    }

    pub fn hint(&self) -> &str {
        self.screen.as_ref().map_or("", GameScreen::hint)
    }

    pub fn is_busy(&self) -> bool {
        self.screen.as_ref().is_some_and(|screen| screen.session().has_work())
    }
}
