//! The Campaign view. It outlasts the open level, so that it can show what an edit did to every other.

mod charts;
mod list;
mod survey;

use super::play::{Arcade, Programme};
use super::{command::Command, file_dialog::FileDialog, plot};
use super::{view::View, workspace::Workspace};
use crate::balance::compile;
use crate::editor::{CampaignDocument, Change, Direction};
use crate::level::{Habit, Persona};
use crate::store::page::Edition;
use crate::store::{self, FileError, builtin, links, personas};
use crate::ui::words::file_name;
use crate::ui::{self, Explained, Tone, icons, theme};
use egui::{Context, Frame, Panel, ProgressBar, RichText, ScrollArea, Ui};
use list::Click;
use std::path::{Path, PathBuf};
use survey::{Entry, Survey};

#[derive(Clone, Copy)]
enum Errand {
    New,
    Open,
    CopyExample,
    AddLevel,
}

pub struct CampaignView {
    document: Option<CampaignDocument>,
    entries: Vec<Entry>,
    /// The level's revision and the frame that `entries` were last right for. `None` after a change.
    seen: Option<(u64, u64)>,
    /// Each with whether it is measured.
    bots: Vec<(Persona, bool)>,
    survey: Survey,
    dialog: (Option<FileDialog>, Errand),
    playing: Option<Arcade>,
}

impl Default for CampaignView {
    fn default() -> Self {
        let bots = personas::builtin().into_iter().filter(|bot| bot.may(Habit::Build));
        // A bot that studies takes seconds a level, so it waits to be asked.
        let bots = bots.map(|bot| (bot.study == 0, bot)).map(|(is_quick, bot)| (bot, is_quick)).collect();
        let (survey, dialog) = (Survey::default(), (None, Errand::Open));
        Self { document: None, entries: Vec::new(), seen: None, bots, survey, dialog, playing: None }
    }
}

impl CampaignView {
    pub fn open(&mut self, path: &Path, workspace: &mut Workspace) {
        self.adopt(CampaignDocument::open(path), workspace);
    }

    fn adopt(&mut self, document: Result<CampaignDocument, FileError>, workspace: &mut Workspace) {
        match document {
            Ok(document) => {
                workspace.settings.remember(document.path());
                workspace.show(View::Campaign);
                *self = Self { document: Some(document), ..Self::default() };
            }
            Err(error) => workspace.tell(Tone::Warning, error.to_string()),
        }
    }

    pub fn steps(&self) -> Vec<Direction> {
        let can_step = |&direction: &Direction| self.document.as_ref().is_some_and(|it| it.can_step(direction));
        [Direction::Undo, Direction::Redo].into_iter().filter(can_step).collect()
    }

    pub fn level_paths(&self) -> Vec<PathBuf> {
        self.entries.iter().map(|entry| entry.path.clone()).collect()
    }

    pub fn step(&mut self, direction: Direction, workspace: &mut Workspace) {
        self.change(workspace, |document| document.step(direction));
    }

    fn change(&mut self, workspace: &mut Workspace, change: impl FnOnce(&mut CampaignDocument) -> Change) {
        match self.document.as_mut().map(change) {
            Some(Ok(Some(remark))) => workspace.tell(Tone::Accent, remark),
            Some(Err(cause)) => workspace.tell(Tone::Warning, format!("Not changed: {cause}")),
            Some(Ok(None)) | None => {}
        }
        self.seen = None;
        workspace.ctx().request_repaint();
    }

    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let frame = ui.cumulative_frame_nr();
        let last = self.seen.replace((workspace.revision(), frame));
        let was_away = last.is_none_or(|(revision, last)| revision != workspace.revision() || last + 1 < frame);
        if let Some(arcade) = &mut self.playing {
            let mut leave = false;
            arcade.frame(ui, |ui| leave = ui::button(ui, icons::ARROW_LEFT, "Back to the campaign").clicked());
            if leave || was_away {
                (self.playing, self.seen) = (None, None);
                ui.request_repaint();
            }
            return;
        }
        // Files may have been changed from another program meanwhile.
        if was_away || ui.input(|input| input.events.contains(&egui::Event::WindowFocused(true))) {
            self.refresh(workspace);
        }
        ui::side_panel(ui, Panel::left("campaign"), 250.0, |ui| self.panel(ui, workspace));
        ui::central(ui, |ui| self.body(ui, workspace));
        self.answer_dialog(ui, workspace);
    }

    fn refresh(&mut self, workspace: &mut Workspace) {
        let Some(document) = &mut self.document else { return };
        if let Err(error) = document.reload() {
            workspace.tell(Tone::Warning, error.to_string());
        }
        self.entries = Entry::all(document.file(), &workspace.document);
        self.survey.start(workspace.ctx(), &self.entries, self.bots.iter().filter(|it| it.1).map(|it| &it.0));
    }

    fn panel(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        if self.document.is_some() {
            self.details(ui, workspace);
            self.measuring(ui);
        }
        ui::section(ui, "Campaigns");
        for (icon, label, errand) in [
            (icons::FILE_PLUS, "New campaign…", Errand::New),
            (icons::FOLDER_OPEN, "Open a campaign…", Errand::Open),
            (icons::COPY, "Copy the example to a folder…", Errand::CopyExample),
        ] {
            if ui::list_row(ui, RichText::new(icon).weak(), label, "", false).clicked() {
                self.ask(errand, workspace);
            }
        }
    }

    fn details(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let Some(document) = &self.document else { return };
        let (campaign, path) = (document.campaign().clone(), document.path().to_owned());
        ui::section(ui, &file_name(&path));
        if let Some(name) = ui::text_field(ui, "Campaign name", &campaign.name, "Name") {
            self.change(workspace, |document| document.edit(|campaign| campaign.name = name));
        }
        if let Some(notes) = ui::notes_field(ui, "Campaign notes", &campaign.notes) {
            self.change(workspace, |document| document.edit(|campaign| campaign.notes = notes));
        }
        ui::hint(ui, "Each change to the campaign is saved at once.");
        ui.horizontal(|ui| {
            if ui::button(ui, icons::PLUS, "Add a level…").clicked() {
                self.ask(Errand::AddLevel, workspace);
            }
            [Command::Undo, Command::Redo].into_iter().for_each(|command| command.icon_button(ui, workspace));
        });
        let empty = campaign.levels.is_empty().then_some("Add a level first.");
        if ui.unless(empty, |ui| ui::primary_button(ui, icons::PLAY, "Play the campaign")).clicked() {
            self.play(0, workspace);
        }
    }

    fn measuring(&mut self, ui: &mut Ui) {
        ui::section(ui, "Measured by");
        for (index, (bot, is_on)) in self.bots.iter_mut().enumerate() {
            ui.horizontal(|ui| {
                if ui.checkbox(is_on, &bot.name).changed() {
                    self.seen = None;
                }
                plot::swatch(ui, plot::player_color(ui, &bot.name, index));
            });
        }
        ui::hint(ui, &format!("{} games a level, with unsaved edits.", survey::RUNS));
        let is_stale = |entry: &Entry| self.bots.iter().any(|(bot, on)| *on && !self.survey.is_current(entry, bot));
        let has_gaps = self.entries.iter().any(|entry| entry.level.is_ok() && is_stale(entry));
        if let Some(share) = self.survey.poll() {
            ui.horizontal(|ui| {
                ui.add(ProgressBar::new(share).desired_width(150.0).desired_height(6.0)).accessible_name("Measuring");
                if ui.button("Cancel").clicked() {
                    self.survey.cancel();
                }
            });
        } else if has_gaps && ui::button(ui, icons::REFRESH_CW, "Measure the rest").clicked() {
            self.seen = None;
        }
    }

    fn body(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let (sentence, action, errand) = match self.document {
            None => ("A campaign plays levels in order, and shows how hard each is.", "Start a campaign", Errand::New),
            Some(_) => ("This campaign has no levels yet.", "Add its first level", Errand::AddLevel),
        };
        if self.entries.is_empty() {
            if ui::empty_state(ui, icons::LIST_ORDERED, sentence, Some(action)) {
                self.ask(errand, workspace);
            }
            return;
        }
        let bots: Vec<_> = self.bots.iter().filter(|(_, is_on)| *is_on).map(|(bot, _)| bot).collect();
        let page = Frame::new().inner_margin(theme::SPACE_M).show(ui, |ui| {
            ui.columns(2, |columns| {
                for (ui, chart) in columns.iter_mut().zip(charts::both(&self.entries, &bots, &self.survey)) {
                    plot::show(ui, &chart, &[], plot::usual_height(ui), &[]);
                }
            });
            ui.add_space(theme::SPACE_S);
            ScrollArea::vertical()
                .auto_shrink(false)
                .show(ui, |ui| list::show(ui, &self.entries, &bots, &self.survey))
                .inner
        });
        match page.inner {
            Some(Click::Swap(row)) => {
                self.change(workspace, |it| it.edit(|campaign| campaign.levels.swap(row, row + 1)))
            }
            Some(Click::Remove(row)) => {
                self.change(workspace, |it| it.edit(|campaign| _ = campaign.levels.remove(row)))
            }
            Some(Click::Play(row)) => self.play(row, workspace),
            Some(Click::Edit(row)) => match &self.entries[row].path {
                path if workspace.path().is_some_and(|open| store::same_file(open, path)) => workspace.show(View::Map),
                path => workspace.open(path.clone()),
            },
            None => {}
        }
    }

    /// The campaign to be published, unsaved edits included, and the page to suggest. Or why it cannot be.
    pub fn edition(&self) -> Result<(Edition, PathBuf), String> {
        let document = self.document.as_ref().ok_or("Open a campaign first.")?;
        let ready = |entry: &Entry| match &entry.level {
            Ok(level) => Ok((level.clone(), entry.path.clone())),
            Err(cause) => Err(format!("The campaign cannot be played. {}: {cause}", entry.name())),
        };
        let levels = self.entries.iter().map(ready).collect::<Result<Vec<_>, _>>()?;
        if levels.is_empty() {
            return Err("The campaign has no levels yet.".into());
        }
        let (campaign, path) = (document.campaign(), document.path());
        let title = if campaign.name.is_empty() { file_name(&path.with_extension("")) } else { campaign.name.clone() };
        Ok((Edition { title, notes: campaign.notes.clone(), levels, may_rewind: false }, path.with_extension("html")))
    }

    fn play(&mut self, first: usize, workspace: &mut Workspace) {
        let ready = |entry: &Entry| {
            let rules = entry.level.clone().and_then(|level| compile(&level).map_err(|halt| halt.to_string()));
            rules.map(|rules| (rules, entry.path.clone())).map_err(|cause| format!("{}: {cause}", entry.name()))
        };
        match self.entries.iter().map(ready).collect() {
            Ok(levels) => {
                let title = self.document.as_ref().map(|it| it.campaign().name.clone()).unwrap_or_default();
                self.playing = Some(Arcade::new(
                    workspace.ctx(),
                    Programme { title, levels, first, seed: 1, plan: None },
                    workspace.home.clone(),
                ));
                self.survey.cancel();
            }
            Err(cause) => workspace.tell(Tone::Warning, format!("The campaign cannot be played. {cause}")),
        }
    }

    fn ask(&mut self, errand: Errand, workspace: &Workspace) {
        let last = self.entries.last().map(|entry| links::resolve(&entry.path));
        let folder = last.as_deref().map_or(workspace.folder(), links::folder_of);
        let dialog = match errand {
            Errand::New => FileDialog::save("Save the new campaign", &["ron"], &folder.join("campaign.ron")),
            Errand::Open => FileDialog::open("Open a campaign", &["ron"], folder),
            Errand::CopyExample => FileDialog::folder("Copy the example campaign", &folder.join(builtin::CAMPAIGN.id)),
            Errand::AddLevel => FileDialog::open("Add a level", &["ron"], folder),
        };
        self.dialog = (Some(dialog), errand);
    }

    fn answer_dialog(&mut self, ctx: &Context, workspace: &mut Workspace) {
        let Some(path) = FileDialog::ask(&mut self.dialog.0, ctx) else { return };
        match self.dialog.1 {
            Errand::New => {
                let created = CampaignDocument::create(&path, workspace.path());
                if let Ok((_, Some(remark))) = &created {
                    workspace.tell(Tone::Accent, remark);
                }
                self.adopt(created.map(|(document, _)| document), workspace);
            }
            Errand::Open => self.open(&path, workspace),
            Errand::CopyExample => {
                self.adopt(store::write_example_campaign(&path).and_then(|it| CampaignDocument::open(&it)), workspace);
            }
            Errand::AddLevel => self.change(workspace, |document| document.add_level(&path)),
        }
    }
}
