//! The game's screen: the map with its shop, counters and controls. The editor, `towerlab play` and a published
//! page all show it.

mod board;
mod building;
mod clock;
mod ending;
mod hud;
mod inspector;
mod keys;
mod orders;
mod scrubber;
mod sheet;
mod shop;
mod transport;
mod upgrades;
mod waves;

pub use keys::KEY_HELP;

use super::{scene::Scene, session::Session, words};
use crate::app::canvas::{Art, MapCanvas};
use crate::level::{Cell, Recording, TICK_RATE, UpgradeSet};
use crate::sim::{Command, Game, TowerView};
use crate::ui::{self, icons};
use clock::Clock;
use egui::{Panel, Ui, Vec2, vec2};
use std::sync::Arc;
use std::time::Duration;

const PANEL_WIDTH: f32 = 292.0;
const COMPACT_PANEL_WIDTH: f32 = 232.0;
/// With less room than this either way, as on a phone, a player gets the compact layout.
const FULL_LAYOUT: Vec2 = vec2(880.0, 480.0);
/// The share of a frame that the engine may take. A game that needs more runs slower, and the window stays smooth.
const ENGINE_TIME: Duration = Duration::from_millis(3);
/// After a longer gap between two frames the game goes on from where it was, without a leap.
const LONGEST_FRAME_SECONDS: f32 = 0.25;

const REFUSAL_TIME: Duration = Duration::from_secs(3);

/// Who is at the controls.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Seat {
    Designer,
    Player {
        has_next_level: bool,
    },
    /// A player of a published page, who is asked to send the game back.
    #[cfg_attr(not(any(test, target_arch = "wasm32")), expect(dead_code))]
    Tester {
        has_next_level: bool,
        may_rewind: bool,
    },
}

impl Seat {
    /// `None` for the designer, who plays one level.
    fn has_next_level(self) -> Option<bool> {
        match self {
            Self::Designer => None,
            Self::Player { has_next_level } | Self::Tester { has_next_level, .. } => Some(has_next_level),
        }
    }

    fn may_rewind(self) -> bool {
        matches!(self, Self::Designer | Self::Tester { may_rewind: true, .. })
    }

    fn is_tester(self) -> bool {
        matches!(self, Self::Tester { .. })
    }
}

/// What the user asked for that the screen cannot do by itself.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wish {
    Restart,
    StartAtWave,
    WatchBot,
    OpenPlan,
    /// The player's own game that another has replaced.
    EarlierGame,
    Plot,
    SaveReplay,
    SaveBuildOrder,
    NextLevel,
    Menu,
    SendGames,
}

/// What a click on the map would put or send there.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Hand {
    Empty,
    Tower(usize),
    Ability(usize),
    /// By its place among the level's heroes.
    Hero(usize),
    /// Of the selected tower.
    Flag,
}

pub struct GameScreen {
    session: Session,
    art: Arc<Art>,
    seat: Seat,
    /// Real time since any fixed moment. The host supplies it, since a browser has no system clock.
    now: fn() -> Duration,
    clock: Clock,
    scene: Scene,
    canvas: MapCanvas,
    hand: Hand,
    selected: Option<Cell>,
    /// The last tile of a drag that builds a row of towers.
    dragged_over: Option<Cell>,
    /// Space both pauses and, with a drag, pans.
    space_has_panned: bool,
    ending_is_hidden: bool,
    asks_to_restart: bool,
    /// Why the last action was refused, and when. A key has no greyed button to say so.
    refusal: Option<(String, Duration)>,
    /// The last press was a finger's.
    is_touched: bool,
    /// Since when the game has held play that no recording has been taken of.
    unrecorded_since: Option<Duration>,
    /// Whether [`Wish::EarlierGame`] can be granted.
    pub has_earlier_game: bool,
    /// The rest last for one frame.
    is_compact: bool,
    wish: Option<Wish>,
    hint: String,
    browsed_tower: Option<usize>,
    /// What the selected tower would own with the upgrade under the pointer.
    browsed_upgrades: Option<UpgradeSet>,
}

impl GameScreen {
    pub fn new(session: Session, art: Arc<Art>, seat: Seat, now: fn() -> Duration) -> Self {
        Self {
            session,
            art,
            seat,
            now,
            clock: Clock::default(),
            scene: Scene::default(),
            canvas: MapCanvas::default(),
            hand: Hand::Empty,
            selected: None,
            dragged_over: None,
            space_has_panned: false,
            ending_is_hidden: false,
            asks_to_restart: false,
            refusal: None,
            is_touched: false,
            unrecorded_since: None,
            has_earlier_game: false,
            is_compact: false,
            wish: None,
            hint: String::new(),
            browsed_tower: None,
            browsed_upgrades: None,
        }
    }

    /// Shows another game, paused and at its normal speed. The camera and the selection stay. Returns the old one.
    pub fn load(&mut self, session: Session, art: Arc<Art>) -> Session {
        let old = std::mem::replace(self, Self::new(session, art, self.seat, self.now));
        (self.canvas, self.selected) = (old.canvas, old.selected);
        old.session
    }

    pub fn session(&self) -> &Session {
        &self.session
    }

    fn game(&self) -> &Game {
        self.session.game()
    }

    fn selected_tower(&self) -> Option<TowerView<'_>> {
        self.game().tower_at(self.selected?)
    }

    pub fn set_paused(&mut self, paused: bool) {
        self.clock.paused = paused;
    }

    /// What the pointer would do, as of the last frame.
    pub fn hint(&self) -> &str {
        &self.hint
    }

    /// The game so far, if it has gone on since this last gave it. While it runs, that comes no more often than `every`.
    pub fn fresh_recording(&mut self, every: Duration) -> Option<Recording> {
        let is_still = self.clock.paused || self.game().outcome().is_some();
        let is_due = |since: &mut Duration| !self.session.is_seeking() && (is_still || (self.now)() >= *since + every);
        self.unrecorded_since.take_if(is_due).and_then(|_| self.session.record())
    }

    fn note_play(&mut self) {
        self.unrecorded_since.get_or_insert((self.now)());
    }

    pub fn show(&mut self, ui: &mut Ui) -> Option<Wish> {
        self.is_compact = self.seat != Seat::Designer && (ui.available_size() - FULL_LAYOUT).min_elem() < 0.0;
        (self.browsed_tower, self.browsed_upgrades) = (None, None);
        self.take_keys(ui);
        self.refusal.take_if(|(_, since)| (self.now)() > *since + REFUSAL_TIME);
        self.hint.clear();
        self.pass_time(ui);
        if self.hand == Hand::Flag && self.selected_tower().is_none_or(|tower| tower.rally.is_none()) {
            self.hand = Hand::Empty;
        }
        let whole = ui.available_rect_before_wrap();
        if self.is_compact {
            self.hud(ui);
            self.side_panel(ui, COMPACT_PANEL_WIDTH);
        } else {
            self.side_panel(ui, PANEL_WIDTH);
            self.hud(ui);
        }
        self.transport(ui);
        let map = ui::central(ui, |ui| self.board(ui));
        if let Some((reason, _)) = &self.refusal {
            self.hint.clone_from(reason);
            ui.request_repaint_after(REFUSAL_TIME / 3);
        }
        self.ending(ui, if self.is_compact { whole } else { map });
        self.confirm_restart(ui);
        let is_over = self.game().outcome().is_some();
        if !(self.clock.paused || is_over) || self.session.has_work() || self.scene.is_astir(is_over) {
            ui.request_repaint();
        }
        self.wish.take()
    }

    fn side_panel(&mut self, ui: &mut Ui, width: f32) {
        ui::side_panel(ui, Panel::right("shop"), width, |ui| {
            // A small screen has room for the shop or for a tower's upgrades.
            if !(self.is_compact && self.selected_tower().is_some()) {
                self.shop(ui);
            } else if ui::button(ui, icons::ARROW_LEFT, "Back to the shop").clicked() {
                self.let_go();
            }
            self.inspector(ui);
        });
    }

    fn pass_time(&mut self, ui: &Ui) {
        // A dialog is no time to lose lives.
        self.clock.paused |= ui::has_dialog(ui);
        let seconds = ui.input(|input| input.stable_dt).min(LONGEST_FRAME_SECONDS);
        // Where drawing alone makes frames slow, the engine gets more of each, so that the speed still holds.
        let (now, share) = (self.now, ENGINE_TIME.max(Duration::from_secs_f32(seconds / 6.0)));
        let deadline = now() + share;
        let has_time = || now() < deadline;
        let is_over = self.game().outcome().is_some();
        self.ending_is_hidden &= is_over;
        self.scene.age(seconds, seconds * if is_over { 1.0 } else { self.clock.speed().min(2.0) as f32 });
        let ticks = self.clock.ticks_in(seconds);
        if ticks > 0 {
            self.play(ticks, &has_time);
        }
        if self.session.has_work() {
            self.session.catch_up(&has_time);
        }
    }

    fn play(&mut self, ticks: u64, has_time: &dyn Fn() -> bool) {
        let (rules, end) = (Arc::clone(self.game().rules()), self.session.timeline().end.tick);
        self.session.advance(ticks, has_time, &mut |event| self.scene.witness(event, &rules, &self.art));
        if self.game().tick() > end && !self.session.is_seeking() {
            self.note_play();
        }
    }

    fn step(&mut self) {
        let seconds = 1.0 / TICK_RATE as f32;
        self.clock.paused = true;
        self.scene.age(0.0, seconds);
        self.play(1, &|| true);
    }

    fn has_timeline(&self) -> bool {
        self.seat.may_rewind() || self.session.is_watching()
    }

    fn scrub_to(&mut self, tick: u64) {
        self.clock.paused = true;
        let tick = tick.min(self.session.timeline().end.tick);
        if tick != self.game().tick() {
            self.scene = Scene::default();
            self.session.seek(tick);
        }
    }

    fn take_back(&mut self) {
        (self.clock.paused, self.scene) = (true, Scene::default());
        self.session.take_back();
        self.note_play();
    }

    /// Why a command would be refused, as a sentence.
    fn objection(&mut self, command: Command) -> Option<String> {
        self.session.check(command).err().map(|refusal| words::refusal(refusal, self.game().gold()))
    }

    /// Returns whether the command was taken.
    fn act(&mut self, command: Command) -> bool {
        let rules = Arc::clone(self.game().rules());
        let result = self.session.act(command, &mut |event| self.scene.witness(event, &rules, &self.art));
        self.refusal = result.err().map(|refusal| (words::refusal(refusal, self.game().gold()), (self.now)()));
        if result.is_ok() {
            self.note_play();
        }
        result.is_ok()
    }

    /// What ends a hint about a tile. Only a designer thinks in coordinates.
    fn tile_note(&self, cell: Cell) -> String {
        if self.seat == Seat::Designer { format!("  ·  tile {}, {}", cell.x, cell.y) } else { String::new() }
    }

    /// Shows why something cannot be done.
    fn refuse(&mut self, reason: String) {
        self.refusal = Some((reason, (self.now)()));
    }

    fn call_wave(&mut self) {
        self.clock.paused &= !self.act(Command::CallWave);
    }
}
