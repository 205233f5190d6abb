//! The pages that show the live games: curves, pressure, tower use and heatmaps.

use super::lineup::Lineup;
use super::live::{Live, Snapshot};
use super::task::{Report, Task, explain_refusal};
use super::{Page, blocks, scrolling, strip};
use crate::app::plot::{self, Curve};
use crate::app::{canvas::MapCanvas, workspace::Workspace};
use crate::balance::insight::{HeatKind, Insight};
use crate::balance::report::curves::{self, Along, Figure, Observed};
use crate::balance::report::{Chart, Heat, Tone, batch, terms, usage, words};
use crate::balance::summary::Summary;
use crate::level::{Level, Persona, Plan, TICK_RATE, USUAL_BOT};
use crate::sim::Standing;
use crate::ui::theme::{self, SPACE_M, SPACE_S};
use crate::ui::{self, icons, tokens};
use egui::{Color32, RichText, Sense, Ui, vec2};
use std::sync::Arc;

#[derive(Default)]
pub struct Results {
    recording: Task<(Plan, String)>,
    by_time: bool,
    shows_runs: bool,
    counts_lost_games: bool,
    /// Whose towers and heatmaps are shown, once the user has said.
    pub focus: Option<String>,
    heat: HeatKind,
    canvas: MapCanvas,
}

/// `None` until all the games are played.
pub fn report(live: &Live, level: Arc<Level>) -> Option<(Arc<Level>, Report)> {
    let players = &live.now.as_ref().filter(|_| live.is_whole())?.players;
    let (blocks, sheet) = (batch::page(&level, players), batch::sheet(players.iter().map(|player| &player.summary)));
    Some((level, Report { kind: "Simulation", blocks, sheet }))
}

pub fn side(ui: &mut Ui, workspace: &Workspace, lineup: &mut Lineup, live: &mut Live) {
    let played = live.now.iter().flat_map(|now| &now.players).map(|player| player.summary.runs).sum();
    ui.horizontal(|ui| {
        ui.set_min_height(theme::ROW_HEIGHT);
        let state = if live.is_playing() {
            if ui::button(ui, icons::X, "Cancel").clicked() {
                live.cancel();
            }
            " so far…"
        } else if live.is_whole() || live.refusal.is_some() {
            ", played again at each edit"
        } else {
            if ui::primary_button(ui, icons::PLAY, "Play the rest").clicked() {
                live.pause();
            }
            ""
        };
        ui::hint(ui, &(words::games(played) + state));
    });
    lineup.show_players(ui, workspace);
    lineup.show_games(ui);
}

impl Results {
    pub fn poll(&mut self, workspace: &mut Workspace) {
        self.recording.poll();
        if let Some((plan, author)) = self.recording.take().map(|done| done.value) {
            workspace.watch(plan, author);
        }
    }

    pub fn show(&mut self, ui: &mut Ui, page: Page, workspace: &mut Workspace, lineup: &Lineup, live: &Live) {
        if let Some(reason) = live.refusal.as_deref().or(lineup.obstacle()) {
            let causes = explain_refusal(reason, workspace).join("\n");
            return ui::banner(ui, ui::Tone::Warning, &format!("The level cannot be played yet. {causes}"));
        }
        let (Some(now), level) = (&live.now, workspace.level()) else { return };
        let players = &now.players;
        match page {
            Page::Heatmaps => self.heatmaps(ui, players, live, workspace),
            Page::TowerUse => scrolling(ui, |ui| {
                if let Some((place, insight)) = self.focused(ui, players, live) {
                    let tone = Tone::of_player(&players[place].summary.player, place);
                    blocks::charts(ui, &usage::charts(&level, insight, tone));
                    blocks::show(ui, &usage::tables(&level, insight), workspace);
                }
            }),
            Page::Pressure => scrolling(ui, |ui| {
                ui::hint(ui, terms::HEADROOM);
                if players.iter().all(|player| player.insight.is_none()) {
                    ui::empty_state(ui, icons::HOURGLASS, awaited(live), None);
                    return;
                }
                let charts = curves::headroom(players).into_iter().chain(curves::losses(&level, players));
                blocks::charts(ui, &charts.collect::<Vec<_>>());
            }),
            _ => scrolling(ui, |ui| self.curves(ui, now, live, lineup, workspace)),
        }
    }

    fn watch(&mut self, now: &Snapshot, (place, seed): (usize, u64), workspace: &Workspace) {
        let name = &now.players[place].summary.player;
        let Some(runner) = now.of_player(name).map(|figures| Arc::clone(&figures.runner)) else { return };
        let author = format!("the {name} bot");
        self.recording
            .start(workspace, move |_, progress, _| Ok((runner.play(seed, progress)?.game.recording(), author)));
    }

    fn curves(&mut self, ui: &mut Ui, now: &Snapshot, live: &Live, lineup: &Lineup, workspace: &Workspace) {
        let (players, mut picked) = (&now.players, None);
        let lineup: Vec<_> = lineup.playing().enumerate().collect();
        let across = ((ui.available_width() / 250.0) as usize).clamp(1, lineup.len().max(2));
        for row in lineup.chunks(across) {
            ui.columns(across, |places| {
                for (ui, &(index, persona)) in places.iter_mut().zip(row) {
                    ui::card(ui, |ui| match players.iter().position(|it| it.summary.player == persona.name) {
                        Some(at) => picked = scorecard(ui, at, &players[at].summary, &workspace.level()).or(picked),
                        None => waiting_card(ui, index, persona, live.is_playing()),
                    });
                }
            });
        }
        ui.horizontal(|ui| {
            ui::segmented(ui, &mut self.by_time, &[(false, "By wave"), (true, "By game time")]);
            ui.add_space(SPACE_M);
            ui.checkbox(&mut self.shows_runs, "Single games");
            ui.checkbox(&mut self.counts_lost_games, "Count the gold of lost games");
        });
        let along = if self.by_time { Along::Time } else { Along::Waves };
        let figures = [Some(Figure::Gold), Some(Figure::Lives), None, Some(Figure::Earned), Some(Figure::Spent)];
        blocks::tiled(ui, &figures, |ui, &figure| {
            let of = |players: &[Observed]| match figure {
                Some(figure) if self.counts_lost_games => curves::standing_of_all(players, figure, along),
                Some(figure) => curves::standing(players, figure, along),
                None => curves::alive(players, along),
            };
            let mut chart = of(players);
            let lines = figure.map(|figure| self.lines(ui, &chart, players, figure, workspace)).unwrap_or_default();
            if let Some(ghost) = live.ghost() {
                let name = if live.pinned().is_some() { "pinned" } else { "before" };
                chart = curves::with_ghost(chart, of(&ghost.players), name);
            }
            picked = plot::show(ui, &chart, &lines, plot::usual_height(ui), &[]).picked.or(picked);
        });
        if let Some(game) = picked {
            self.watch(now, game, workspace);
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

    /// Lets the user choose a player, and gives its place and the closer look at it once there is one.
    fn focused<'a>(&mut self, ui: &mut Ui, players: &'a [Observed], live: &Live) -> Option<(usize, &'a Insight)> {
        let names: Vec<_> = players.iter().map(|player| player.summary.player.as_str()).enumerate().collect();
        let wanted = self.focus.as_deref().unwrap_or(USUAL_BOT);
        let mut place = names.iter().position(|(_, name)| *name == wanted).unwrap_or(0);
        ui.horizontal(|ui| {
            if ui::segmented(ui, &mut place, &names) {
                self.focus = Some(names[place].1.to_owned());
            }
            let insight = players.get(place).and_then(|player| player.insight.as_ref());
            let note = insight.map_or(awaited(live).into(), |insight| format!("From {}", words::games(insight.runs)));
            ui.label(RichText::new(note).weak());
            Some((place, insight?))
        })
        .inner
    }

    pub fn heatmaps(&mut self, ui: &mut Ui, players: &[Observed], live: &Live, workspace: &mut Workspace) {
        let Some((_, insight)) = self.focused(ui, players, live) else { return };
        let (heat, tiles) = (curves::heat(insight, self.heat), &workspace.level().tiles);
        ui.horizontal(|ui| {
            let kinds: Vec<_> = curves::heat_kinds(insight).map(|kind| (kind, kind.words()[0])).collect();
            ui::segmented(ui, &mut self.heat, &kinds);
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

fn awaited(live: &Live) -> &'static str {
    if live.is_playing() { "Taking a closer look at the games…" } else { "Cancelled before the closer look." }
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
    let state = if is_running { super::strip::preparation(persona) } else { "Cancelled before it had played." };
    ui.horizontal(|ui| ui.label(RichText::new(state).weak()));
    ui.horizontal(|ui| ui.label(""));
}

/// A player's win rate, and buttons for its notable games. Returns the one that was clicked.
fn scorecard(ui: &mut Ui, index: usize, summary: &Summary, level: &Level) -> Option<(usize, u64)> {
    ui.horizontal(|ui| {
        player_title(ui, index, &summary.player);
        ui.label(RichText::new(words::games(summary.runs)).weak());
        if summary.stalled > 0 {
            super::strip::stall_chip(ui, summary.stalled);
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
