//! The People page: the games that testers have handed back, beside the bots'.

mod fitting;
mod games;
mod inbox;

use super::lineup::Lineup;
use super::live::Live;
use super::results::Results;
use super::task::{Report, Task};
use super::{blocks, scrolling};
use crate::app::{plot, workspace::Workspace};
use crate::balance::people::{Party, Playtests, report};
use crate::balance::report::curves::{self, Along, Figure, Observed};
use crate::balance::report::{Tone, batch};
use crate::level::Level;
use crate::ui::{self, icons};
use egui::Ui;
use std::path::PathBuf;
use std::sync::Arc;

const INVITATION: &str = "Send testers a page from File > Publish. Then drop the files that they send back here, or \
    paste their text.";

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Debug)]
enum Part {
    #[default]
    Curves,
    Games,
    Building,
    Heatmaps,
    Persona,
    Skipped,
}

#[derive(Default)]
pub struct People {
    part: Part,
    inbox: inbox::Inbox,
    reading: Task<Arc<Playtests>>,
    /// The level and the folder that were last read for, and the last frame on which the page showed.
    read_for: Option<(Arc<Level>, Option<PathBuf>)>,
    last_frame: u64,
    /// The Heatmaps page once more, with a choice of player and kind of its own.
    pictures: Results,
    fitting: fitting::Fitting,
}

impl People {
    pub fn receive(&mut self, paths: Vec<PathBuf>, workspace: &Workspace) {
        self.inbox.take_files(paths, workspace);
    }

    /// The bots leave the processor to the replays and the fit.
    pub fn wants_bots(&self, workspace: &Workspace) -> bool {
        self.has_games(workspace) && !self.fitting.is_running()
    }

    /// Called before each view that shows the bots.
    pub fn poll(&mut self, workspace: &mut Workspace, lineup: &mut Lineup) {
        self.reading.poll();
        self.fitting.poll(workspace, lineup);
        if self.inbox.poll(workspace) {
            self.read_for = None;
        }
    }

    /// The level's recordings as they are now.
    fn current(&self, workspace: &Workspace) -> Option<Arc<Playtests>> {
        self.reading.finished().filter(|_| !self.reading.is_stale(workspace)).map(|done| Arc::clone(&done.value))
    }

    /// The folder may have changed while the user was elsewhere, so each visit reads it again.
    fn follow(&mut self, ui: &Ui, workspace: &Workspace) {
        let (level, folder, frame) = (workspace.level(), inbox::folder(workspace), ui.cumulative_frame_nr());
        let was_away = std::mem::replace(&mut self.last_frame, frame) + 1 < frame;
        if was_away || !self.read_for.as_ref().is_some_and(|read| read.0.plays_like(&level) && read.1 == folder) {
            let load = self.inbox.loader(workspace);
            self.reading.start(workspace, |level, progress, _| Playtests::of(level, load(), progress).map(Arc::new));
            self.read_for = Some((level, folder));
        }
    }

    /// `None` until there are games.
    pub fn report(&self, workspace: &Workspace, live: &Live) -> Option<(Arc<Level>, Report)> {
        let (playtests, level) = (self.current(workspace).filter(|it| !it.groups.is_empty())?, workspace.level());
        let blocks = report::page(&level, &playtests, bots(live), self.fitting.fit(workspace));
        let sheet = batch::sheet(report::players(&playtests, bots(live)).iter().map(|player| &player.summary));
        Some((level, Report { kind: "Playtests", blocks, sheet }))
    }

    pub fn has_games(&self, workspace: &Workspace) -> bool {
        self.current(workspace).is_some_and(|playtests| !playtests.groups.is_empty())
    }

    pub fn side(&mut self, ui: &mut Ui, workspace: &mut Workspace, lineup: &mut Lineup) {
        if self.fitting.button(ui, self.current(workspace), workspace) {
            self.part = Part::Persona;
        }
        if self.inbox.show(ui, workspace) {
            self.read_for = None;
        }
        lineup.show_players(ui, workspace);
    }

    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, lineup: &mut Lineup, live: &Live) {
        self.inbox.listen(ui, workspace);
        self.follow(ui, workspace);
        let Some(playtests) = self.current(workspace) else {
            return match self.reading.is_running() {
                true => _ = ui::empty_state(ui, icons::HOURGLASS, "Replaying the recordings…", None),
                false => self.reading.banner(ui, workspace),
            };
        };
        if playtests.groups.is_empty() {
            if ui::empty_state(ui, icons::UPLOAD, INVITATION, Some("Add a file")) {
                self.inbox.ask_for_file(workspace);
            }
            ui.add_space(ui::theme::SPACE_L);
            return games::skipped(ui, &playtests);
        }
        self.parts(ui, &playtests);
        let (level, players) = (workspace.level(), report::players(&playtests, bots(live)));
        ui.push_id(self.part, |ui| match self.part {
            Part::Curves => scrolling(ui, |ui| show_curves(ui, &playtests, &players, workspace)),
            Part::Games => games::list(ui, &playtests, workspace),
            Part::Building => scrolling(ui, |ui| {
                let group = &playtests.groups[0];
                ui::hint(ui, &report::provenance(group));
                blocks::show(ui, &report::building(&level, group), workspace);
            }),
            Part::Heatmaps => {
                self.pictures.focus.get_or_insert_with(|| playtests.groups[0].party.name().into());
                self.pictures.heatmaps(ui, &players, live, workspace);
            }
            Part::Persona => scrolling(ui, |ui| self.fitting.show(ui, &playtests, workspace, lineup)),
            Part::Skipped => games::skipped(ui, &playtests),
        });
    }

    fn parts(&mut self, ui: &mut Ui, playtests: &Playtests) {
        let games = format!("Games ({})", playtests.groups.iter().map(|group| group.games.len()).sum::<usize>());
        let skipped = format!("Skipped ({})", playtests.skipped.len());
        let mut parts = vec![(Part::Curves, "Overview"), (Part::Games, &games), (Part::Building, "Towers")];
        parts.extend([(Part::Heatmaps, "Heatmaps"), (Part::Persona, "Persona")]);
        parts.extend((!playtests.skipped.is_empty()).then_some((Part::Skipped, &*skipped)));
        if parts.iter().all(|(part, _)| *part != self.part) {
            self.part = Part::default();
        }
        ui.horizontal(|ui| ui::segmented(ui, &mut self.part, &parts));
    }
}

fn bots(live: &Live) -> &[Observed] {
    live.now.as_ref().map_or(&[], |now| &now.players)
}

fn show_curves(ui: &mut Ui, playtests: &Playtests, players: &[Observed], workspace: &mut Workspace) {
    let first = &playtests.groups[0];
    blocks::table(ui, &batch::players(players.iter().map(|player| &player.summary)));
    ui::hint(ui, &playtests.groups.iter().map(report::provenance).collect::<Vec<_>>().join(" "));
    let mut picked = None;
    let [gold, lives] = [Figure::Gold, Figure::Lives].map(|it| (curves::standing(players, it, Along::Waves), Some(it)));
    let endings = report::endings_chart(first, Tone::of_player(first.party.name(), 0));
    let charts = [gold, lives, (curves::alive(players, Along::Waves), None), (endings, None)];
    blocks::tiled(ui, &charts, |ui, (chart, figure)| {
        let lines = figure.map(|figure| single_games(ui, playtests, figure)).unwrap_or_default();
        picked = plot::show(ui, chart, &lines, plot::usual_height(ui), &[]).picked.or(picked);
    });
    if let Some(tries) = report::tries(first).filter(|_| first.party != Party::Designer) {
        blocks::table(ui, &tries);
    }
    if let Some((place, number)) = picked {
        let group = &playtests.groups[place];
        games::watch(group.party, &group.games[number as usize - 1], workspace);
    }
}

/// A thin line for each of the first games, which a click plays.
fn single_games(ui: &Ui, playtests: &Playtests, figure: Figure) -> Vec<plot::Curve> {
    let of_group = |(place, group): (usize, &crate::balance::people::Group)| {
        let color = plot::player_color(ui, group.party.name(), place);
        let traces = group.observed.insight.iter().flat_map(|insight| &insight.traces);
        let curve = |trace: &crate::balance::insight::Trace| plot::Curve {
            points: trace.by_wave.iter().zip(1..).map(|(at, wave)| [f64::from(wave), figure.of(at)]).collect(),
            color,
            game: Some((place, trace.seed)),
            is_median: false,
        };
        traces.map(curve).collect::<Vec<_>>()
    };
    playtests.groups.iter().enumerate().flat_map(of_group).collect()
}
