//! A batch of every ticked player, and the pages that show it.

use super::lineup::Lineup;
use super::task::{Finished, Report, Task, plays_alike};
use super::{Page, blocks, scrolling, strip};
use crate::app::plot::{self, Curve};
use crate::app::{canvas::MapCanvas, workspace::Workspace};
use crate::balance::insight::{HeatKind, Insight};
use crate::balance::report::curves::{self, Along, Figure, Observed};
use crate::balance::report::{Chart, Heat, Tone, batch, words};
use crate::balance::{GameRunner, Halt, batch::Batch, summary::Summary};
use crate::bots::Contestant;
use crate::level::{Level, Persona, Plan, TICK_RATE, USUAL_BOT};
use crate::sim::Standing;
use crate::ui::theme::{self, SPACE_M, SPACE_S};
use crate::ui::{self, icons, tokens};
use egui::{Color32, RichText, Sense, Ui, vec2};
use std::sync::Arc;

#[derive(Clone, Default)]
pub struct Games {
    players: Vec<Observed>,
    /// Kept so that any game can be played again, to be watched.
    runners: Vec<Arc<GameRunner>>,
    /// Everyone who was to play, in order.
    lineup: Vec<Persona>,
}

impl Games {
    fn is_complete(&self) -> bool {
        self.players.iter().filter(|player| player.insight.is_some()).count() == self.lineup.len()
    }
}

#[derive(Default)]
pub struct Results {
    task: Task<Games>,
    /// The batch before this one, or the pinned one.
    ghost: Option<Finished<Games>>,
    ghost_is_pinned: bool,
    /// The batch on show, as it was when the next began. It becomes the ghost when that has something to show.
    outgoing: Option<Finished<Games>>,
    recording: Task<(Plan, String)>,
    by_time: bool,
    shows_runs: bool,
    /// Whose towers and heatmaps are shown, by place in the batch.
    focus: usize,
    has_chosen_focus: bool,
    heat: usize,
    canvas: MapCanvas,
}

impl Results {
    pub fn start(&mut self, workspace: &Workspace, lineup: &Lineup) {
        let (personas, sample): (Vec<_>, _) = (lineup.playing().cloned().collect(), lineup.sample);
        self.outgoing = self.task.finished().cloned();
        self.task.start(workspace, move |level, progress, send| {
            let mut games = Games { lineup: personas.clone(), ..Games::default() };
            progress.expect(sample.known_runs() * personas.len() as u64);
            // A persona that studies takes seconds, so every page is filled for the others first.
            for group in personas.chunk_by(|a, b| a.study == 0 && b.study == 0) {
                for persona in group {
                    let runner = GameRunner::new(level, &Contestant::Bot(persona.clone()), progress)?;
                    let summary = Summary::of(&runner, &Batch::play(&runner, sample, progress)?);
                    games.players.push(Observed { summary, insight: None });
                    games.runners.push(Arc::new(runner));
                    send(games.clone());
                }
                for index in games.players.len() - group.len()..games.players.len() {
                    let insight = Insight::of(&games.runners[index], sample, &games.players[index].summary, progress)?;
                    games.players[index].insight = Some(insight);
                    send(games.clone());
                }
            }
            Ok::<_, Halt>(games)
        });
    }

    pub fn poll(&mut self, workspace: &mut Workspace, pinned: Option<&Arc<Level>>) {
        self.task.poll();
        self.recording.poll();
        let shown = self.task.finished().map(|done| &done.level);
        if let Some(outgoing) = self.outgoing.take_if(|old| shown.is_some_and(|level| !plays_alike(level, &old.level)))
        {
            let is_pinned = |batch: &Finished<Games>| pinned.is_some_and(|pin| plays_alike(pin, &batch.level));
            if is_pinned(&outgoing) || !self.ghost.as_ref().is_some_and(is_pinned) {
                self.ghost = Some(outgoing);
            }
        }
        self.ghost_is_pinned =
            self.ghost.as_ref().zip(pinned).is_some_and(|(ghost, pin)| plays_alike(&ghost.level, pin));
        if let Some((plan, author)) = self.recording.take().map(|done| done.value) {
            workspace.watch(plan, author);
        }
    }

    pub fn is_running(&self) -> bool {
        self.task.is_running()
    }

    /// Whether every page is filled, for the level as it is.
    pub fn is_current(&self, workspace: &Workspace) -> bool {
        !self.task.is_stale(workspace) && self.task.finished().is_some_and(|done| done.value.is_complete())
    }

    /// `None` unless it is current.
    pub fn report(&self, workspace: &Workspace) -> Option<(Arc<Level>, Report)> {
        let (games, level) = (&self.task.finished().filter(|_| self.is_current(workspace))?.value, &workspace.level());
        let sheet = batch::sheet(games.players.iter().map(|player| &player.summary));
        Some((level.clone(), Report { kind: "Simulation", blocks: batch::page(level, &games.players), sheet }))
    }

    pub fn side(&mut self, ui: &mut Ui, workspace: &Workspace, lineup: &mut Lineup) {
        if self.task.button(ui, "Run games", lineup.obstacle()) {
            self.start(workspace, lineup);
        }
        lineup.show_players(ui, workspace);
        lineup.show_games(ui);
    }

    pub fn show(&mut self, ui: &mut Ui, page: Page, workspace: &mut Workspace, lineup: &Lineup) {
        self.task.banner(ui, workspace);
        // Taken out for the frame, so that the pages can change the rest of the view.
        let Some(done) = self.task.take() else {
            let sentence = "Bots play the level many times over, to show how gold and lives go.";
            if self.task.invite(ui, sentence, lineup.obstacle().is_none().then_some("Play the games")) {
                self.start(workspace, lineup);
            }
            return;
        };
        let players = &done.value.players;
        match page {
            Page::Heatmaps => self.heatmaps(ui, &done, workspace),
            Page::TowerUse => scrolling(ui, |ui| {
                if let Some(insight) = self.focused(ui, players) {
                    let tone = Tone::of_player(&players[self.focus].summary.player, self.focus);
                    blocks::charts(ui, &curves::towers(&done.level, insight, tone));
                    ui::hint(ui, batch::TOWERS_KEY);
                    blocks::table(ui, &batch::towers(&done.level, insight));
                }
            }),
            Page::Pressure => scrolling(ui, |ui| {
                ui::hint(ui, "Headroom is the factor on a wave's hp that the defence, as it stood, could have taken.");
                let charts: Vec<_> =
                    curves::headroom(players).into_iter().chain(curves::losses(&done.level, players)).collect();
                blocks::charts(ui, &charts);
            }),
            _ => scrolling(ui, |ui| self.curves(ui, &done, workspace)),
        }
        self.task.put_back(done);
    }

    fn watch(&mut self, done: &Finished<Games>, (player, seed): (usize, u64), workspace: &mut Workspace) {
        if !plays_alike(&done.level, &workspace.level()) {
            return workspace.tell(ui::Tone::Warning, "The level has changed since that game. Run the games again.");
        }
        let runner = Arc::clone(&done.value.runners[player]);
        let author = format!("the {} bot", done.value.lineup[player].name);
        self.recording
            .start(workspace, move |_, progress, _| Ok((runner.play(seed, progress)?.game.recording(), author)));
    }

    fn curves(&mut self, ui: &mut Ui, done: &Finished<Games>, workspace: &mut Workspace) {
        let (players, mut picked) = (&done.value.players, None);
        let lineup: Vec<_> = done.value.lineup.iter().enumerate().collect();
        let across = ((ui.available_width() / 250.0) as usize).clamp(1, lineup.len().max(2));
        for row in lineup.chunks(across) {
            ui.columns(across, |places| {
                for (ui, &(index, persona)) in places.iter_mut().zip(row) {
                    ui::card(ui, |ui| match players.get(index) {
                        Some(player) => picked = scorecard(ui, index, &player.summary, &workspace.level()).or(picked),
                        None => waiting_card(ui, index, persona, self.task.is_running()),
                    });
                }
            });
        }
        ui.horizontal(|ui| {
            ui::segmented(ui, &mut self.by_time, &[(false, "By wave"), (true, "By game time")]);
            ui.add_space(SPACE_M);
            ui.checkbox(&mut self.shows_runs, "Single runs");
        });
        let along = if self.by_time { Along::Time } else { Along::Waves };
        let figures = [Some(Figure::Gold), Some(Figure::Lives), None, Some(Figure::Earned), Some(Figure::Spent)];
        blocks::tiled(ui, &figures, |ui, &figure| {
            let of = |players: &[Observed]| match figure {
                Some(figure) => curves::standing(players, figure, along),
                None => curves::alive(players, along),
            };
            let mut chart = of(players);
            let lines = figure.map(|figure| self.lines(ui, &chart, players, figure, workspace)).unwrap_or_default();
            if let Some(ghost) = &self.ghost {
                chart = curves::with_ghost(
                    chart,
                    of(&ghost.value.players),
                    if self.ghost_is_pinned { "pinned" } else { "before" },
                );
            }
            picked = plot::show(ui, &chart, &lines, plot::usual_height(ui), &[]).picked.or(picked);
        });
        if let Some(game) = picked {
            self.watch(done, game, workspace);
        }
    }

    /// Each player's median, its single runs on request, and the designer's own last game.
    fn lines(&self, ui: &Ui, chart: &Chart, players: &[Observed], figure: Figure, workspace: &Workspace) -> Vec<Curve> {
        let points = |by_wave: &mut dyn Iterator<Item = (usize, Standing)>, by_time: &[Standing]| match self.by_time {
            true => by_time.iter().map(|at| [at.tick as f64 / f64::from(TICK_RATE), figure.of(at)]).collect(),
            false => by_wave.map(|(wave, at)| [wave as f64, figure.of(&at)]).collect(),
        };
        let mut lines = Vec::new();
        for (index, (player, series)) in players.iter().zip(&chart.series).enumerate() {
            let color = plot::color(ui, series.tone);
            let traces = player.insight.iter().filter(|_| self.shows_runs).flat_map(|insight| &insight.traces);
            lines.extend(traces.map(|trace| Curve {
                points: points(&mut (1..).zip(trace.by_wave.iter().copied()), &trace.by_time),
                color,
                game: Some((index, trace.seed)),
                is_median: false,
            }));
            let points = series.marks.iter().map(|mark| [mark.x, mark.y.value]).collect();
            lines.push(Curve { points, color, game: Some((index, player.summary.seeds.median)), is_median: true });
        }
        lines.extend(workspace.playtest.as_ref().map(|own| Curve {
            points: points(&mut own.by_wave.iter().copied(), &own.by_time),
            color: tokens(ui).text_strong,
            game: None,
            is_median: false,
        }));
        lines
    }

    /// Lets the user choose a player, and gives the closer look at it once there is one.
    fn focused<'a>(&mut self, ui: &mut Ui, players: &'a [Observed]) -> Option<&'a Insight> {
        let usual =
            players.iter().position(|player| player.summary.player == USUAL_BOT).filter(|_| !self.has_chosen_focus);
        self.focus = usual.unwrap_or(self.focus).min(players.len().checked_sub(1)?);
        let names: Vec<_> = players.iter().map(|player| player.summary.player.as_str()).enumerate().collect();
        let note = match &players[self.focus].insight {
            Some(insight) => format!("From {}", words::games(insight.runs)),
            None if self.task.is_running() => "Taking a closer look…".into(),
            None => "Cancelled before the closer look. Run the games again.".into(),
        };
        ui.horizontal(|ui| {
            self.has_chosen_focus |= ui::segmented(ui, &mut self.focus, &names);
            ui.label(RichText::new(note).weak());
        });
        players[self.focus].insight.as_ref()
    }

    fn heatmaps(&mut self, ui: &mut Ui, done: &Finished<Games>, workspace: &mut Workspace) {
        let Some(insight) = self.focused(ui, &done.value.players) else { return };
        let (heat, tiles) = (curves::heat(insight, HeatKind::ALL[self.heat]), &done.level.tiles);
        ui.horizontal(|ui| {
            ui::segmented(ui, &mut self.heat, &[(0, "Building"), (1, "Damage"), (2, "Deaths")]);
            ui.label(RichText::new(&heat.title).weak());
            ui.add_space(SPACE_M);
            heat_key(ui, &heat);
        });
        let surface = self.canvas.show(ui, "Heatmap", tiles, &workspace.art());
        surface.painter.rect_filled(surface.projection.map_rect(tiles), 0, Color32::from_white_alpha(70));
        surface.tint(
            heat.tiles().map(|(index, [r, g, b, a])| (tiles.cell(index), Color32::from_rgba_unmultiplied(r, g, b, a))),
        );
        if let Some((cell, index)) = surface.hovered_cell(tiles).and_then(|cell| Some((cell, tiles.index(cell)?))) {
            let text =
                format!("Tile {}, {}: {} {}", cell.x, cell.y, words::number(heat.values[index].into()), heat.unit);
            surface.outline(cell, cell, Color32::WHITE);
            surface.response.on_hover_text_at_pointer(text);
        }
    }
}

fn heat_key(ui: &mut Ui, heat: &Heat) {
    let (colors, peak) = heat.key();
    ui.label("0");
    let (whole, _) = ui.allocate_exact_size(vec2(12.0 * colors.len() as f32, 12.0), Sense::hover());
    ui.painter().rect_filled(whole, 0, Color32::LIGHT_GRAY);
    for ([r, g, b, a], step) in colors.into_iter().zip(0_u8..) {
        let patch = whole.with_max_x(whole.left() + 12.0).translate(vec2(12.0 * f32::from(step), 0.0));
        ui.painter().rect_filled(patch, 0, Color32::from_rgba_unmultiplied(r, g, b, a));
    }
    ui.label(peak);
}

fn player_title(ui: &mut Ui, index: usize, name: &str) {
    plot::swatch(ui, plot::player_color(ui, name, index));
    ui.label(theme::bold(words::shortened(name, 16)));
}

fn waiting_card(ui: &mut Ui, index: usize, persona: &Persona, is_running: bool) {
    ui.horizontal(|ui| player_title(ui, index, &persona.name));
    let state = match persona.study {
        _ if !is_running => "Cancelled before it had played.",
        0 => "Playing…",
        _ => "It studies the level first…",
    };
    ui.horizontal(|ui| ui.label(RichText::new(state).weak()));
    ui.horizontal(|ui| ui.label(""));
}

/// A player's win rate, and buttons for its notable games. Returns the one that was clicked.
fn scorecard(ui: &mut Ui, index: usize, summary: &Summary, level: &Level) -> Option<(usize, u64)> {
    ui.horizontal(|ui| {
        player_title(ui, index, &summary.player);
        ui.label(RichText::new(words::games(summary.runs)).weak());
        if summary.stalled > 0 {
            ui::chip(ui, &format!("{} stalled", words::count(summary.stalled)), ui::Tone::Warning);
        }
    });
    ui.horizontal(|ui| {
        let [low, high] = summary.win_rate_ci.map(words::percent);
        ui.label(theme::bold(words::percent(summary.win_rate)).size(22.0).color(tokens(ui).text_strong));
        ui.label(RichText::new(format!("won ({low} to {high})")).weak())
            .on_hover_text("The 95% interval of the win rate");
        strip::target_note(ui, level, summary);
    });
    let games = [("Best", summary.seeds.best), ("Median", summary.seeds.median), ("Worst", summary.seeds.worst)];
    let buttons = ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = SPACE_S / 2.0;
        games.map(|(label, seed)| {
            let button = ui::button(ui, icons::EYE, label).on_hover_text(format!("Watch the game of seed {seed}"));
            button.clicked().then_some((index, seed))
        })
    });
    buttons.inner.into_iter().flatten().next()
}
