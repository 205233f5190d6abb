//! The Balance view, and the live strip under the editing views.

mod blocks;
mod curve_pad;
mod lineup;
mod live;
mod people;
mod results;
mod solving;
mod spans;
mod strip;
mod studies;
mod targets;
mod task;
mod tuning;

use super::{file_dialog::FileDialog, view::View, workspace::Workspace};
use crate::balance::live::Depth;
use crate::balance::report::html::{self, Section};
use crate::format::recordings;
use crate::store;
use crate::ui::theme::{SPACE_M, SPACE_S};
use crate::ui::{self, Explained, Tone, icons};
use egui::{Align, Frame, Layout, Panel, ScrollArea, Ui};
use std::path::PathBuf;
pub use strip::miss;
use task::{Report, Task};

const SIDE_WIDTH: f32 = 244.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
enum Page {
    #[default]
    Curves,
    Pressure,
    TowerUse,
    Heatmaps,
    People,
    Audit,
    Compare,
    Sweep,
    Targets,
    Solve,
}

impl Page {
    fn shows_games(self) -> bool {
        matches!(self, Self::Curves | Self::Pressure | Self::TowerUse | Self::Heatmaps)
    }
}

const PAGES: [(Page, &str); 10] = [
    (Page::Curves, "Curves"),
    (Page::Pressure, "Pressure"),
    (Page::TowerUse, "Tower use"),
    (Page::Heatmaps, "Heatmaps"),
    (Page::People, "People"),
    (Page::Audit, "Audit"),
    (Page::Compare, "Compare"),
    (Page::Sweep, "Sweep"),
    (Page::Targets, "Targets"),
    (Page::Solve, "Solve"),
];

#[derive(Clone, Copy, PartialEq)]
enum ReportFormat {
    Html,
    Csv,
}

#[derive(Default)]
pub struct Balance {
    page: Page,
    lineup: lineup::Lineup,
    live: live::Live,
    results: results::Results,
    people: people::People,
    auditing: studies::Auditing,
    comparing: studies::Comparing,
    sweeping: studies::Sweeping,
    targets: targets::TargetEditor,
    tuner: tuning::Tuner,
    solving: solving::Solving,
    /// A report that was asked for, which may have to wait for its games.
    wanted: Option<ReportFormat>,
    sharing: Option<FileDialog>,
    /// What is written once the dialog is answered.
    shared: Vec<u8>,
}

fn scrolling(ui: &mut Ui, add: impl FnOnce(&mut Ui)) {
    ScrollArea::vertical().auto_shrink(false).show(ui, add);
}

impl Balance {
    /// Keeps the players, which belong to no level and may not have been saved, and ends every job.
    pub fn for_another_level(self) -> Self {
        Self { lineup: self.lineup, ..Self::default() }
    }

    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        self.results.poll(workspace);
        self.people.poll(workspace, &mut self.lineup);
        self.tuner.poll();
        self.solving.task.poll();
        [&mut self.auditing.task, &mut self.comparing.task, &mut self.sweeping.task].into_iter().for_each(Task::poll);
        ui::side_panel(ui, Panel::left("balance settings"), SIDE_WIDTH, |ui| self.side(ui, workspace));
        Frame::new().inner_margin(SPACE_M).show(ui, |ui| {
            self.tabs(ui, workspace);
            ui.spacing_mut().item_spacing = egui::Vec2::splat(SPACE_S);
            ui.add_space(ui::theme::SPACE_XS);
            self.play(ui, workspace);
            ui.push_id(self.page, |ui| self.page(ui, workspace));
        });
        self.lineup.dialogs(ui, workspace);
        self.share_when_ready(workspace);
        if let Some(path) = FileDialog::ask(&mut self.sharing, ui) {
            match store::write(&path, std::mem::take(&mut self.shared)) {
                Ok(()) => workspace.tell(Tone::Good, format!("Wrote {}", path.display())),
                Err(error) => workspace.tell(Tone::Danger, error.to_string()),
            }
        }
    }

    /// The live games go on only while a page shows them, and leave the processor to the other pages' own.
    fn play(&mut self, ui: &Ui, workspace: &Workspace) {
        match self.page {
            page if page.shows_games() => self.live.update(ui, workspace.level(), &self.lineup, Depth::Whole),
            Page::People if self.people.wants_bots(workspace) => {
                self.live.update(ui, workspace.level(), &self.lineup, Depth::Whole)
            }
            Page::Targets if !self.tuner.is_running() => {
                self.live.update(ui, workspace.level(), &self.lineup, self.targets.curve.depth())
            }
            _ => self.live.pause(),
        }
    }

    /// Called before each editing view. `settings.live_balance` is its switch.
    pub fn live_strip(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        self.people.poll(workspace, &mut self.lineup);
        if !workspace.settings.live_balance {
            return self.live.pause();
        }
        self.live.update(ui, workspace.level(), &self.lineup, Depth::Glance);
        strip::show(ui, &mut self.live, &self.lineup, workspace);
    }

    /// Takes all that is dropped on the People page, and recordings wherever they are dropped. Gives the rest back.
    pub fn take_recordings(&mut self, dropped: Vec<PathBuf>, workspace: &mut Workspace) -> Vec<PathBuf> {
        let is_showing = workspace.view() == View::Balance && self.page == Page::People;
        let is_recording = |path: &PathBuf| path.extension().is_some_and(|it| it == recordings::EXTENSION);
        if dropped.is_empty() || !(is_showing || workspace.has_level() && dropped.iter().any(is_recording)) {
            return dropped;
        }
        self.page = Page::People;
        self.people.receive(dropped, workspace);
        workspace.show(View::Balance);
        Vec::new()
    }

    /// The Simulate command. The view is already showing.
    pub fn simulate(&mut self) {
        if !self.page.shows_games() {
            self.page = Page::Curves;
        }
        if !self.live.is_whole() {
            self.live.pause();
        }
    }

    /// The Report command. The view is already showing.
    pub fn export_report(&mut self) {
        self.page = Page::Curves;
        self.ask_for(ReportFormat::Html);
    }

    fn side(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let lineup = &mut self.lineup;
        match self.page {
            Page::Audit => self.auditing.side(ui, workspace, lineup),
            Page::Compare => self.comparing.side(ui, workspace, lineup, self.live.pinned().cloned()),
            Page::Sweep => self.sweeping.side(ui, workspace, lineup),
            Page::Targets => self.tuner.side(ui, workspace, lineup),
            Page::Solve => self.solving.side(ui, workspace, lineup.sample.seed),
            Page::People => self.people.side(ui, workspace, lineup),
            _ => results::side(ui, workspace, lineup, &mut self.live),
        }
    }

    fn page(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let lineup = &self.lineup;
        match self.page {
            Page::Audit => scrolling(ui, |ui| self.auditing.show(ui, workspace, lineup)),
            Page::Compare => scrolling(ui, |ui| self.comparing.show(ui, workspace, lineup, &mut self.live)),
            Page::Sweep => scrolling(ui, |ui| self.sweeping.show(ui, workspace, lineup)),
            Page::Targets => scrolling(ui, |ui| {
                self.targets.show(ui, workspace, lineup, self.live.now.as_ref(), self.tuner.has_figures(workspace));
                self.tuner.show(ui, workspace);
            }),
            Page::Solve => scrolling(ui, |ui| self.solving.show(ui, workspace, lineup.sample.seed)),
            Page::People => self.people.show(ui, workspace, &mut self.lineup, &self.live),
            page => self.results.show(ui, page, workspace, lineup, &self.live),
        }
    }

    fn tabs(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            for (page, label) in PAGES {
                if ui::tab(ui, "", label, self.page == page).clicked() {
                    self.page = page;
                }
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.spacing_mut().item_spacing.x = 4.0;
                let is_unplayed = self.study().is_some_and(|task| task.finished().is_none());
                let is_unplayed = is_unplayed || self.page == Page::People && !self.people.has_games(workspace);
                let obstacle = is_unplayed.then_some("This page has no report yet.");
                for (label, help, format) in [
                    ("CSV", "Save the figures for a spreadsheet", ReportFormat::Csv),
                    ("HTML", "Save a self-contained web page", ReportFormat::Html),
                ] {
                    if ui.unless(obstacle, |ui| ui::button(ui, icons::DOWNLOAD, label)).on_hover_text(help).clicked() {
                        self.ask_for(format);
                    }
                }
                strip::pin_button(ui, &mut self.live, workspace);
            });
        });
    }

    fn study(&self) -> Option<&Task<Report>> {
        match self.page {
            Page::Audit => Some(&self.auditing.task),
            Page::Compare => Some(&self.comparing.task),
            Page::Sweep => Some(&self.sweeping.task),
            _ => None,
        }
    }

    /// A page with no report of its own shares the live games, once they are all played.
    fn ask_for(&mut self, format: ReportFormat) {
        self.wanted = Some(format);
        if self.study().is_none() && self.page != Page::People {
            self.simulate();
        }
    }

    fn share_when_ready(&mut self, workspace: &mut Workspace) {
        // The games may end while another dialog is being answered.
        let Some(format) = self.wanted.filter(|_| !ui::has_dialog(workspace.ctx())) else { return };
        let report = match self.study() {
            Some(task) => task.finished().map(|done| (done.level.clone(), done.value.clone())),
            None if self.live.is_playing() => return workspace.hint("Playing the games for the report…"),
            None if self.page == Page::People => self.people.report(workspace, &self.live),
            None => results::report(&self.live, workspace.level()),
        };
        self.wanted = None;
        let Some((level, Report { kind, blocks, sheet })) = report else { return };
        let section = Section { title: level.name.clone(), level: &level, blocks };
        let (extension, bytes): (&[&str], _) = match format {
            ReportFormat::Html => (&["html"], html::page(kind, &[section]).into_bytes()),
            ReportFormat::Csv => (&["csv"], sheet.to_csv()),
        };
        self.shared = bytes;
        workspace.ctx().request_repaint();
        let ending = format!("{}.{}", kind.to_lowercase().replace(' ', "-"), extension[0]);
        self.sharing = Some(FileDialog::save("Save the report", extension, &workspace.suggested_path(&ending)));
    }
}
