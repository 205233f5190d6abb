//! What the page's script calls. Data crosses as JSON.

use crate::app::canvas::{Art, picture};
use crate::app::playtest::session::{Opening, Session};
use crate::app::playtest::{GameScreen, Seat, Wish};
use crate::format::{files, recordings};
use crate::level::Recording;
use crate::sim::Rules;
use crate::ui;
use base64::prelude::{BASE64_STANDARD, Engine};
use std::sync::{Arc, LazyLock};
use std::{cell::RefCell, collections::HashMap, rc::Rc, time::Duration};
use wasm_bindgen::prelude::*;
use web_sys::{HtmlCanvasElement, js_sys::Function};
use web_time::Instant;

fn now() -> Duration {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed()
}

/// A game to begin.
#[derive(serde::Deserialize)]
struct Setup {
    /// The text of a level that holds its roster.
    level: String,
    /// PNG files in base64, by their links.
    pictures: HashMap<String, String>,
    seed: u64,
    has_next_level: bool,
    may_rewind: bool,
    /// A game to play on from.
    resume: Option<Recording>,
}

struct Stage {
    screen: Rc<RefCell<Option<GameScreen>>>,
    on_wish: Function,
}

impl eframe::App for Stage {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        let wish = ui::central(ui, |ui| self.screen.borrow_mut().as_mut()?.show(ui));
        let name = match wish {
            Some(Wish::Restart) => "restart",
            Some(Wish::NextLevel) => "next",
            Some(Wish::Menu) => "menu",
            Some(Wish::SendGames) => "send",
            _ => return,
        };
        _ = self.on_wish.call1(&JsValue::NULL, &name.into());
    }
}

#[wasm_bindgen]
pub struct Player {
    runner: eframe::WebRunner,
    ctx: egui::Context,
    screen: Rc<RefCell<Option<GameScreen>>>,
}

/// `on_wish` is given the name of what the game's screen asks of the page. It is called in the middle of a frame.
#[wasm_bindgen]
pub async fn start(canvas: HtmlCanvasElement, on_wish: Function) -> Result<Player, JsValue> {
    let (runner, screen, context) = (eframe::WebRunner::new(), Rc::default(), Rc::new(RefCell::new(None)));
    let (stage, slot) = (Stage { screen: Rc::clone(&screen), on_wish }, Rc::clone(&context));
    let create: eframe::AppCreator = Box::new(move |creation| {
        let ctx = &creation.egui_ctx;
        ui::theme::install(ctx);
        ctx.set_theme(egui::Theme::Dark);
        // The browser has a zoom of its own.
        ctx.options_mut(|options| options.zoom_with_keyboard = false);
        slot.replace(Some(ctx.clone()));
        Ok(Box::new(stage))
    });
    runner.start(canvas, eframe::WebOptions::default(), create).await?;
    Ok(Player { runner, screen, ctx: context.take().ok_or("the canvas gave no context")? })
}

#[wasm_bindgen]
impl Player {
    /// Shows a game, paused.
    pub fn begin(&self, setup: &str) -> Result<(), JsError> {
        let Setup { level, pictures, seed, has_next_level, may_rewind, resume } = serde_json::from_str(setup)?;
        let level = files::read_level(&level).map_err(|fault| JsError::new(&fault.to_string()))?;
        let rules = Rules::new(&level).map_err(|problems| JsError::new(&problems[0].to_string()))?;
        let texture = |link: &str, png: &str| {
            let pixels = image::load_from_memory(&BASE64_STANDARD.decode(png).ok()?).ok()?.into_rgba8();
            Some(picture(&self.ctx, &level, link, pixels))
        };
        let textures: HashMap<_, _> = pictures.iter().map(|(link, png)| (&**link, texture(link, png))).collect();
        let art = Art::new(&level, &|link| textures.get(link)?.clone());
        let session = match resume {
            Some(recording) => Session::resuming(&rules, &recording),
            None => Session::new(&rules, Opening::plain(seed)),
        };
        let seat = Seat::Tester { has_next_level, may_rewind };
        self.screen.replace(Some(GameScreen::new(session, Arc::new(art), seat, now)));
        self.ctx.request_repaint();
        Ok(())
    }

    pub fn pause(&self) {
        self.screen.borrow_mut().iter_mut().for_each(|screen| screen.set_paused(true));
        self.ctx.request_repaint();
    }

    /// The game so far, if it has gone on since the last call.
    pub fn fresh_recording(&self) -> Option<String> {
        serde_json::to_string(&self.screen.borrow_mut().as_mut()?.fresh_recording(Duration::ZERO)?).ok()
    }

    pub fn has_crashed(&self) -> bool {
        self.runner.has_panicked()
    }
}

#[wasm_bindgen]
pub fn recordings_file(list: &str) -> Result<String, JsError> {
    Ok(recordings::write_file(&serde_json::from_str::<Vec<Recording>>(list)?))
}

#[wasm_bindgen]
pub fn recordings_text(list: &str) -> Result<String, JsError> {
    Ok(recordings::write_text(&serde_json::from_str::<Vec<Recording>>(list)?))
}
