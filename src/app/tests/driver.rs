//! A user's verbs, on top of `egui_kittest`.

use crate::app::App;
use crate::app::canvas::Projection;
use crate::editor::Document;
use crate::level::{Level, Point};
use egui::{Event, Key, Modifiers, PointerButton, Pos2};
use egui_kittest::{Harness, Node, kittest::NodeT, kittest::Queryable};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

pub struct Driver {
    pub harness: Harness<'static, Option<App>>,
    /// For the test's own files. It also holds the settings and the recovery files.
    pub folder: Arc<tempfile::TempDir>,
}

impl Driver {
    /// The Start screen at 1280 × 720. Live balance is off, since it would play games behind every test.
    pub fn launch() -> Self {
        Self::launch_in(Arc::new(tempfile::tempdir().unwrap()))
    }

    /// Another run of the program, for the same user.
    pub fn launch_in(folder: Arc<tempfile::TempDir>) -> Self {
        let home = folder.path().join("home");
        let frame = move |ui: &mut egui::Ui, app: &mut Option<App>| {
            let create = || {
                let mut app = App::new(ui, Some(home.clone()));
                app.workspace.settings.live_balance = false;
                app
            };
            let app = app.get_or_insert_with(create);
            app.before_frame(ui);
            // The harness gives its own margin, which the real window has not.
            app.frame(&mut ui.new_child(egui::UiBuilder::new().max_rect(ui.content_rect())));
        };
        let builder = Harness::builder().with_size([1280.0, 720.0]).with_step_dt(1.0 / 60.0);
        let harness = builder.with_context_setup(crate::ui::theme::install).build_ui_state(frame, None);
        let mut driver = Self { harness, folder };
        driver.settle();
        driver
    }

    /// The Map view of an untitled level.
    pub fn with_level(level: Level) -> Self {
        let mut driver = Self::launch();
        driver.app().workspace.open_document(Document::untitled(level));
        driver.settle();
        driver
    }

    pub fn app(&mut self) -> &mut App {
        self.harness.state_mut().as_mut().unwrap()
    }

    pub fn level(&self) -> Arc<Level> {
        self.harness.state().as_ref().unwrap().workspace.level()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Runs the few frames that an input takes to show.
    pub fn settle(&mut self) {
        self.harness.run_steps(3);
    }

    /// Runs frames until something that a background thread brings about is so.
    #[track_caller]
    pub fn wait_until(&mut self, mut done: impl FnMut(&mut Self) -> bool) {
        let start = Instant::now();
        while !done(self) {
            assert!(start.elapsed() < Duration::from_secs(120), "it never happened");
            std::thread::sleep(Duration::from_millis(15));
            self.harness.step();
        }
        self.settle();
    }

    /// Whether any label holds this text.
    pub fn sees(&self, text: &str) -> bool {
        self.harness.query_all_by_label_contains(text).next().is_some()
    }

    /// The topmost widget with exactly this label, and a control before a mere text.
    #[track_caller]
    pub fn find<'a>(&'a self, label: &'a str) -> Node<'a> {
        let nodes = self.harness.query_all_by_label(label);
        let Some(node) = nodes.max_by_key(|node| node.accesskit_node().role() != egui::Role::Label) else {
            panic!("nothing is labelled {label:?}")
        };
        node
    }

    #[track_caller]
    pub fn click(&mut self, label: &str) {
        self.find(label).click();
        self.settle();
    }

    pub fn press(&mut self, key: Key) {
        self.press_with(Modifiers::NONE, key);
    }

    pub fn press_with(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.settle();
    }

    pub fn send(&mut self, event: Event) {
        self.harness.event(event);
        self.settle();
    }

    /// Types into whatever has the keyboard, and presses Enter.
    pub fn enter(&mut self, text: &str) {
        self.send(Event::Text(text.into()));
        self.press(Key::Enter);
    }

    /// Replaces what a text or number field holds.
    #[track_caller]
    pub fn fill(&mut self, label: &str, text: &str) {
        self.find(label).focus();
        self.settle();
        self.press_with(Modifiers::COMMAND, Key::A);
        self.enter(text);
    }

    /// Answers the file dialog that is open.
    pub fn choose_file(&mut self, path: &Path) {
        self.fill("Path", path.to_str().unwrap());
    }

    /// Where a point of the map is on the canvas with this label, while it shows the whole map.
    #[track_caller]
    pub fn on_canvas(&self, label: &str, x: f64, y: f64) -> Pos2 {
        Projection::fitted(self.find(label).rect().shrink(20.0), &self.level().tiles).to_screen(Point::new(x, y))
    }

    pub fn button(&mut self, pos: Pos2, button: PointerButton, pressed: bool) {
        self.harness.event(Event::PointerMoved(pos));
        self.send(Event::PointerButton {
            pos,
            button,
            pressed,
            modifiers: self.harness.ctx.input(|input| input.modifiers),
        });
    }

    /// What a copy or a cut puts on the clipboard.
    pub fn clipboard_after(&mut self, event: Event) -> String {
        self.harness.input_mut().events.push(event);
        self.harness.step();
        let text =
            |command: &_| if let egui::OutputCommand::CopyText(text) = command { Some(text.clone()) } else { None };
        let copied = self.harness.output().platform_output.commands.iter().find_map(text);
        self.settle();
        copied.unwrap_or_default()
    }

    pub fn click_at(&mut self, pos: Pos2) {
        self.drag(&[pos]);
    }

    /// Presses at the first place, moves through the others, and lets go at the last.
    pub fn drag(&mut self, places: &[Pos2]) {
        self.button(places[0], PointerButton::Primary, true);
        places[1..].iter().for_each(|&pos| self.send(Event::PointerMoved(pos)));
        self.button(places[places.len() - 1], PointerButton::Primary, false);
    }
}
