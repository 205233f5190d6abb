//! File > Publish, and the game's screen as a published page shows it.

use super::{Driver, small_level};
use crate::app::canvas::{Art, Projection};
use crate::app::playtest::session::{Opening, Session};
use crate::app::playtest::{GameScreen, Seat, Wish};
use crate::level::{Action, Cell, Ending, Point};
use crate::sim::Rules;
use egui::{Event, Key, Modifiers, PointerButton, Pos2, TouchDeviceId, TouchId, TouchPhase, vec2};
use egui_kittest::{Harness, kittest::Queryable};
use std::{sync::Arc, time::Duration};

#[test]
fn the_open_level_is_published_or_the_build_says_how_to_add_the_player() {
    let mut driver = Driver::with_level(small_level());
    driver.app().workspace.edit("Rename", |level| level.name = "Unsaved name".into());
    driver.click("File");
    driver.click("Publish…");
    if !cfg!(feature = "web") {
        return assert!(driver.sees("cargo install --locked --path . --features web"));
    }
    driver.click("Let players rewind");
    driver.press(Key::Enter);
    driver.choose_file(&driver.path("game.html"));
    driver.wait_until(|driver| driver.sees("Published"));
    let page = std::fs::read_to_string(driver.path("game.html")).unwrap();
    assert!(page.contains("<title>Unsaved name</title>") && page.contains(r#""mayRewind":true"#));
}

/// With the last thing that the screen asked for.
struct Page(Harness<'static, (GameScreen, Option<Wish>)>);

impl Page {
    fn new(size: [f32; 2], may_rewind: bool) -> Self {
        let level = small_level();
        let session = Session::new(&Rules::new(&level).unwrap(), Opening::plain(1));
        let (art, seat) = (Arc::new(Art::new(&level, &|_| None)), Seat::Tester { has_next_level: false, may_rewind });
        let frame = |ui: &mut egui::Ui, (screen, wish): &mut (GameScreen, Option<Wish>)| {
            *wish = screen.show(ui).or(*wish);
        };
        let builder =
            Harness::builder().with_size(size).with_step_dt(0.05).with_context_setup(crate::ui::theme::install);
        Self(builder.build_ui_state(frame, (GameScreen::new(session, art, seat, || Duration::ZERO), None)))
    }

    fn click(&mut self, label: &str) {
        self.0.get_by_label(label).click();
        self.0.run_steps(3);
    }

    fn has(&self, text: &str) -> bool {
        self.0.query_all_by_label_contains(text).next().is_some()
    }

    /// In the compact layout.
    fn tile(&self, x: f64, y: f64) -> Pos2 {
        let map = self.0.get_by_label("Game").rect().shrink(3.0);
        Projection::fitted(map, &small_level().tiles).to_screen(Point::new(x, y))
    }

    /// As in a browser, the first finger is also the pointer.
    fn touch(&mut self, finger: u64, phase: TouchPhase, pos: Pos2) {
        let (button, modifiers) = (PointerButton::Primary, Modifiers::NONE);
        let pointer = match phase {
            TouchPhase::Move => Event::PointerMoved(pos),
            _ => Event::PointerButton { pos, button, pressed: phase == TouchPhase::Start, modifiers },
        };
        let touch = Event::Touch { device_id: TouchDeviceId(0), id: TouchId(finger), phase, pos, force: None };
        self.0.input_mut().events.extend((finger == 0).then_some(pointer).into_iter().chain([touch]));
        self.0.run_steps(2);
    }

    fn actions(&self) -> Vec<Action> {
        self.0.state().0.session().steps().iter().map(|step| step.action.clone()).collect()
    }
}

#[test]
fn a_finger_aims_by_dragging_and_a_pinch_builds_nothing() {
    let mut page = Page::new([740.0, 340.0], false);
    let archer = &small_level().preset.towers[0];
    page.click(&format!("Build {}", archer.label()));
    let (from, to) = (page.tile(1.0, 0.0), page.tile(4.0, 1.0));
    for (phase, pos) in [(TouchPhase::Start, from), (TouchPhase::Move, to), (TouchPhase::End, to)] {
        page.touch(0, phase, pos);
    }
    let built = [Action::Build { tower: archer.id.clone(), at: Cell::new(4, 1) }];
    assert_eq!(page.actions(), built);

    let (apart, other) = (from + vec2(30.0, 0.0), page.tile(6.0, 1.0));
    page.touch(0, TouchPhase::Start, from);
    page.touch(1, TouchPhase::Start, other);
    page.touch(0, TouchPhase::Move, apart);
    page.touch(1, TouchPhase::End, other);
    page.touch(0, TouchPhase::End, apart);
    assert_eq!(page.actions(), built);
}

#[test]
fn a_tester_has_no_timeline_unless_it_is_given_and_is_asked_for_the_game_at_its_end() {
    let rewinding = Page::new([1280.0, 720.0], true);
    assert!(rewinding.has("Timeline") && rewinding.has("Take back"));
    let mut page = Page::new([1280.0, 720.0], false);
    assert!(["Timeline", "Take back", "tick"].iter().all(|text| !page.has(text)));
    assert_eq!(page.0.state_mut().0.fresh_recording(Duration::ZERO), None);

    page.click("32×");
    page.0.key_press(Key::Space);
    assert!((0..2000).any(|_| {
        page.0.step();
        page.has("Please send it back")
    }));
    page.0.run_steps(3);
    page.0.get_all_by_label("Send my games").last().unwrap().click();
    page.0.run_steps(3);
    let (screen, wish) = page.0.state_mut();
    assert!(*wish == Some(Wish::SendGames));
    assert_eq!(screen.fresh_recording(Duration::MAX).map(|game| game.end.how), Some(Ending::Won));
    assert_eq!(screen.fresh_recording(Duration::ZERO), None);
}
