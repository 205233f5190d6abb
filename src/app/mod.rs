//! The window.

mod balance;
mod bars;
mod campaign;
mod canvas;
mod command;
mod controls;
mod custom;
mod enemies;
mod exchange;
mod file_dialog;
mod filing;
mod form;
mod job;
mod launch;
mod level;
mod looks;
mod map;
mod palette;
mod play;
mod playtest;
mod plot;
mod preset;
mod problems;
mod range;
mod route_ways;
mod sharing;
mod sheet;
mod sprites;
mod start;
#[cfg(test)]
mod tests;
mod towers;
mod view;
mod waves;
mod window;
mod workspace;

pub use launch::run;
pub use play::{Programme, run_arcade};

use crate::editor::{Direction, Document, starter};
use crate::level::Place;
use crate::store::settings::{Appearance, Settings};
use crate::ui;
use command::Command;
use egui::{Context, Key, Modifiers, Ui, UserAttentionType, ViewportCommand};
use filing::Filing;
use std::path::PathBuf;
use view::View;
use workspace::{Leaving, Request, Workspace};

/// The state of every view of a level. All of it is made anew when another level opens, which ends its jobs.
#[derive(Default)]
struct Views {
    map: map::MapView,
    towers: towers::TowersView,
    enemies: enemies::EnemiesView,
    waves: waves::WavesView,
    level: level::LevelView,
    preset: preset::PresetLink,
    playtest: play::PlaytestView,
    balance: balance::Balance,
}

pub struct App {
    workspace: Workspace,
    views: Views,
    start: start::Start,
    campaign: campaign::CampaignView,
    filing: Filing,
    exchange: exchange::Exchange,
    palette: Option<palette::Palette>,
    shows_shortcuts: bool,
    problems: problems::ProblemList,
    /// The window was told to close, and the next frame asks about unsaved work.
    is_closing: bool,
}

impl App {
    /// `home` holds the settings and recovery files. With none, nothing is remembered.
    fn new(ctx: &Context, home: Option<PathBuf>) -> Self {
        // Ctrl+0 fits the map, and the interface scale has commands of its own.
        ctx.options_mut(|options| options.zoom_with_keyboard = false);
        // A field must give up what was typed in it before a press elsewhere changes the selection.
        ctx.options_mut(|options| options.input_options.surrender_focus_on = egui::SurrenderFocusOn::Presses);
        let settings = home.as_deref().map(Settings::load).unwrap_or_default();
        Self {
            filing: Filing::new(ctx, home.clone(), &settings),
            workspace: Workspace::new(ctx, Document::untitled(starter::level()), settings, home),
            views: Views::default(),
            start: start::Start::default(),
            campaign: campaign::CampaignView::default(),
            exchange: exchange::Exchange::default(),
            palette: None,
            shows_shortcuts: false,
            problems: problems::ProblemList::default(),
            is_closing: false,
        }
    }

    /// Runs before each frame, and in place of it while the window is minimised or covered.
    fn before_frame(&mut self, ctx: &Context) {
        if !ctx.input(|input| input.viewport().close_requested()) || self.filing.has_quit() {
            return;
        }
        // What is half typed or half drawn counts as work to be asked about.
        self.views.map.finish(&mut self.workspace);
        if !(self.workspace.document.is_edited() || ctx.text_edit_focused()) {
            return self.filing.quit(ctx, &mut self.workspace);
        }
        self.is_closing = true;
        ctx.send_viewport_cmd(ViewportCommand::CancelClose);
        ctx.send_viewport_cmd(ViewportCommand::Minimized(false));
        ctx.send_viewport_cmd(ViewportCommand::Focus);
        // Wayland lets no window raise itself.
        ctx.send_viewport_cmd(ViewportCommand::RequestUserAttention(UserAttentionType::Informational));
    }

    fn frame(&mut self, ui: &mut Ui) {
        window::apply_settings(ui, &self.workspace.settings);
        self.take_input(ui);
        let workspace = &mut self.workspace;
        workspace.campaign_steps = self.campaign.steps();
        workspace.campaign_levels = self.campaign.level_paths();
        bars::top(ui, workspace);
        bars::status(ui, workspace, &mut self.problems);
        if workspace.view().is_for_editing() {
            self.problems.show(ui, workspace);
            self.views.balance.live_strip(ui, workspace);
        }
        let view = ui.available_rect_before_wrap();
        ui::central(ui, |ui| {
            ui.push_id(workspace.view(), |ui| match workspace.view() {
                View::Start => self.start.show(ui, workspace, &mut self.filing),
                View::Map => self.views.map.show(ui, workspace),
                View::Towers => self.views.towers.show(ui, workspace, &mut self.views.preset),
                View::Enemies => self.views.enemies.show(ui, workspace, &mut self.views.preset),
                View::Waves => self.views.waves.show(ui, workspace),
                View::Level => self.views.level.show(ui, workspace, &mut self.views.preset),
                View::Playtest => self.views.playtest.show(ui, workspace),
                View::Campaign => self.campaign.show(ui, workspace),
                View::Balance => self.views.balance.show(ui, workspace),
            })
        });
        self.views.preset.show_dialogs(ui, workspace);
        self.exchange.show(ui, workspace);
        palette::Palette::show(&mut self.palette, ui, workspace);
        self.shows_shortcuts = self.shows_shortcuts && palette::shortcut_list(ui);
        bars::toast(ui, workspace, view);
        bars::drop_target(ui);

        if !ui.input(|input| input.pointer.any_down()) {
            workspace.document.end_gesture();
        }
        // Requests wait until here, so that a field that was being typed in has had its say.
        while let Some(request) = self.workspace.next_request() {
            self.serve(ui, request);
            ui.request_repaint();
        }
        if let Some(document) = self.filing.update(ui, &mut self.workspace) {
            let balance = std::mem::take(&mut self.views.balance).for_another_level();
            self.views = Views { balance, ..Views::default() };
            self.workspace.replace_document(document);
        }
        self.workspace.end_frame();
    }

    fn take_input(&mut self, ctx: &Context) {
        if ctx.input(|input| input.pointer.any_down() || input.pointer.any_pressed()) {
            self.workspace.document.begin_gesture();
        }
        if ctx.input(|input| input.key_pressed(Key::Escape)) && self.cancel_gesture(ctx) {
            ctx.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape));
        }
        match Command::pressed(ctx, &self.workspace) {
            Some(Command::Undo | Command::Redo) if self.cancel_gesture(ctx) => {}
            Some(command) => {
                if ctx.text_edit_focused() {
                    ctx.memory_mut(egui::Memory::stop_text_input);
                }
                self.workspace.run(command);
            }
            None => {}
        }
        if std::mem::take(&mut self.is_closing) {
            ctx.memory_mut(egui::Memory::stop_text_input);
            self.workspace.quit();
        }
        let dropped = ctx.input(|input| input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect());
        match self.views.balance.take_recordings(dropped, &mut self.workspace).into_iter().next() {
            Some(path) if path.extension().is_some_and(|it| it.eq_ignore_ascii_case("ron")) => {
                self.workspace.open(path)
            }
            Some(path) => self.exchange.dropped(path, &mut self.workspace),
            None => {}
        }
    }

    fn cancel_gesture(&mut self, ctx: &Context) -> bool {
        let cancelled = self.workspace.document.cancel_gesture();
        if cancelled {
            ctx.stop_dragging();
        }
        cancelled
    }

    fn serve(&mut self, ctx: &Context, request: Request) {
        let stays_on_the_map = match request {
            Request::Run(Command::Undo) if self.views.map.drop_draft_point() => return,
            Request::Run(Command::Grid | Command::Palette | Command::Shortcuts | Command::Redo) => true,
            Request::Run(command) => command.view() == Some(View::Map),
            _ => false,
        };
        if !stays_on_the_map {
            self.views.map.finish(&mut self.workspace);
        }
        let in_campaign = self.workspace.view() == View::Campaign;
        match request {
            Request::Run(Command::Undo) if in_campaign => self.campaign.step(Direction::Undo, &mut self.workspace),
            Request::Run(Command::Redo) if in_campaign => self.campaign.step(Direction::Redo, &mut self.workspace),
            Request::Leave(Leaving::Open(path)) if crate::store::is_campaign(&path) => {
                self.campaign.open(&path, &mut self.workspace)
            }
            Request::Run(command) => match command.obstacle(&self.workspace) {
                Some(reason) => self.workspace.note(reason),
                None => self.run(ctx, command),
            },
            Request::UndoAnyway => self.step(Direction::Undo, "Undid"),
            Request::Show(view) => self.workspace.switch_to(view),
            Request::GoTo(place) => self.go_to(place),
            Request::Watch(plan, author) => {
                self.workspace.switch_to(View::Playtest);
                self.views.playtest.watch(plan, &author, &mut self.workspace);
            }
            Request::Leave(leaving) => self.filing.leave(leaving, &self.workspace),
        }
    }

    fn go_to(&mut self, place: Place) {
        let (workspace, view) = (&mut self.workspace, View::of(place));
        workspace.switch_to(view);
        match view {
            View::Map => self.views.map.select(workspace, place),
            View::Towers => self.views.towers.select(workspace, place),
            View::Enemies => self.views.enemies.select(workspace, place),
            View::Waves => self.views.waves.select(workspace, place),
            _ => {}
        }
    }

    /// Does something to the selection of the view on show.
    fn act(&mut self, command: Command, action: sheet::Action) {
        let workspace = &mut self.workspace;
        match workspace.view() {
            View::Map => self.views.map.run(workspace, command),
            View::Towers => self.views.towers.act(workspace, action),
            View::Enemies => self.views.enemies.act(workspace, action),
            View::Waves => self.views.waves.act(workspace, action),
            _ => {}
        }
    }

    fn run(&mut self, ctx: &Context, command: Command) {
        let workspace = &mut self.workspace;
        if let Some(view) = command.view() {
            workspace.switch_to(view);
        }
        let settings = &mut workspace.settings;
        match command {
            Command::New => workspace.open_document(Document::untitled(starter::level())),
            Command::Open => self.filing.choose_level(workspace),
            Command::Save => self.filing.save(workspace),
            Command::SaveAs => self.filing.save_as(workspace),
            Command::Import => self.exchange.import(workspace),
            Command::Export => self.exchange.export(),
            Command::Publish => self.exchange.publish(match workspace.view() {
                View::Campaign => self.campaign.edition(),
                _ => exchange::edition_of_level(workspace),
            }),
            Command::Quit => self.filing.leave(Leaving::Quit, workspace),
            Command::Undo if workspace.document.would_undo_outside_change() => self.filing.ask_before_undo(),
            Command::Undo => self.step(Direction::Undo, "Undid"),
            Command::Redo => self.step(Direction::Redo, "Redid"),
            Command::Simulate => self.views.balance.simulate(),
            Command::Report => self.views.balance.export_report(),
            Command::Problems => self.problems.toggle(workspace),
            Command::LiveBalance => settings.live_balance ^= true,
            Command::Grid => settings.grid ^= true,
            Command::DarkTheme => settings.appearance = Appearance::Dark,
            Command::LightTheme => settings.appearance = Appearance::Light,
            Command::SystemTheme => settings.appearance = Appearance::System,
            Command::Larger => settings.set_scale(settings.scale + 0.1),
            Command::Smaller => settings.set_scale(settings.scale - 0.1),
            Command::NormalSize => settings.set_scale(1.0),
            Command::Palette => self.palette = Some(palette::Palette::default()),
            Command::Shortcuts => self.shows_shortcuts = true,
            Command::AddRow => self.act(command, sheet::Action::Add),
            Command::Duplicate => self.act(command, sheet::Action::Duplicate),
            Command::Delete => self.act(command, sheet::Action::Delete),
            Command::DraftWaves => self.views.waves.draft(workspace),
            _ if command.view() == Some(View::Map) => self.views.map.run(workspace, command),
            // Showing their view is all that the others do.
            _ => {}
        }
        ctx.request_repaint();
    }

    fn step(&mut self, direction: Direction, verb: &str) {
        let Some((label, place)) = self.workspace.document.step(direction) else { return };
        self.workspace.note(format!("{verb} “{label}”"));
        if self.workspace.view().is_for_editing() {
            self.go_to(place);
        }
    }
}

impl eframe::App for App {
    fn logic(&mut self, ctx: &Context, _: &mut eframe::Frame) {
        self.before_frame(ctx);
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.frame(ui);
    }
}
