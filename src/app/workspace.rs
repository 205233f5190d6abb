//! What every view is given: the level, a way to change it, and a way to ask things of the window.

use super::{canvas::Art, command::Command, job::Job, playtest::Trace, sprites, view::View};
use crate::editor::{Direction, Document};
use crate::level::{Level, Place, Plan, Problem, check};
use crate::store::{recovery::Orphan, settings::Settings};
use crate::ui::{Tone, words};
use egui::Context;
use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Where the user is going, away from the open level.
pub enum Leaving {
    Open(PathBuf),
    To(Box<Document>),
    Recover(Orphan),
    Quit,
}

/// What a view asks of the window. It is done at the end of the frame.
pub enum Request {
    Run(Command),
    Show(View),
    GoTo(Place),
    Watch(Plan, String),
    /// An undo that the user has been asked about.
    UndoAnyway,
    Leave(Leaving),
}

pub struct Message {
    pub tone: Tone,
    pub text: String,
    /// In the context's time.
    pub until: f64,
}

pub struct Workspace {
    pub document: Document,
    /// Saved whenever it changes.
    pub settings: Settings,
    /// The folder of the settings and of the designer's own games. With none, nothing is remembered.
    pub home: Option<PathBuf>,
    pub message: Option<Message>,
    /// The designer's last game of this level.
    pub playtest: Option<Trace>,
    /// The ways in which the open campaign's history can be stepped.
    pub campaign_steps: Vec<Direction>,
    /// The files of the open campaign's levels.
    pub campaign_levels: Vec<PathBuf>,
    ctx: Context,
    view: View,
    last_editing_view: View,
    /// False until the user has picked a level to work on.
    has_level: bool,
    is_edited: bool,
    was_typing: bool,
    requests: VecDeque<Request>,
    /// The status bar's hint: the one shown, and the one set during this frame.
    hints: [String; 2],
    /// With the revision that it was made from, as is the next.
    art: Option<(u64, Arc<Art>)>,
    problems: (u64, Arc<[Problem]>),
    checking: Option<Job<(u64, Arc<[Problem]>)>>,
}

impl Workspace {
    pub fn new(ctx: &Context, document: Document, settings: Settings, home: Option<PathBuf>) -> Self {
        Self {
            document,
            settings,
            home,
            message: None,
            playtest: None,
            campaign_steps: Vec::new(),
            campaign_levels: Vec::new(),
            ctx: ctx.clone(),
            view: View::Start,
            last_editing_view: View::Map,
            has_level: false,
            is_edited: false,
            was_typing: false,
            requests: VecDeque::new(),
            hints: Default::default(),
            art: None,
            problems: Default::default(),
            checking: None,
        }
    }

    pub fn ctx(&self) -> &Context {
        &self.ctx
    }

    /// A snapshot, which is cheap to take and can be given to a job.
    pub fn level(&self) -> Arc<Level> {
        Arc::clone(self.document.level())
    }

    /// Changes whenever the level does. It is never 0, and never comes twice.
    pub fn revision(&self) -> u64 {
        self.document.revision()
    }

    /// `None` while the level is untitled.
    pub fn path(&self) -> Option<&Path> {
        self.document.path()
    }

    /// The level's file name, or for an untitled level its own name.
    pub fn title(&self) -> String {
        let name = &self.document.level().name;
        self.path().map_or_else(|| if name.is_empty() { "Untitled".into() } else { name.clone() }, words::file_name)
    }

    /// Where a file dialog should start.
    pub fn folder(&self) -> &Path {
        crate::store::links::folder_of(self.document.anchor())
    }

    /// A path beside the level and named after it, such as `meadow.plan.ron` for the ending `plan.ron`.
    pub fn suggested_path(&self, ending: &str) -> PathBuf {
        let name = self.document.level().name.to_lowercase();
        let words: Vec<_> = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        if self.path().is_some() || words.is_empty() {
            return self.document.anchor().with_extension(ending);
        }
        self.folder().join(format!("{}.{ending}", words.join("-")))
    }

    /// The label of the step that undo or redo would take. The Campaign view has a history of its own.
    pub fn next_step(&self, direction: Direction) -> Option<&str> {
        match self.view {
            View::Campaign => self.campaign_steps.contains(&direction).then_some("Change campaign"),
            _ => self.document.next_step(direction),
        }
    }

    /// Whether there is unsaved work, as of the last frame.
    pub fn is_edited(&self) -> bool {
        self.is_edited
    }

    pub(super) fn set_edited(&mut self, is_edited: bool) {
        self.is_edited = is_edited;
    }

    /// Whether a text field had the keyboard when the frame began, so that this frame's keys were meant for it.
    pub fn was_typing(&self) -> bool {
        self.was_typing
    }

    pub fn has_level(&self) -> bool {
        self.has_level
    }

    /// The colours, shapes and sprites of the level as it is now.
    pub fn art(&mut self) -> Arc<Art> {
        let document = &self.document;
        self.art.take_if(|(revision, _)| *revision != document.revision());
        let make = || (document.revision(), Arc::new(sprites::art(&self.ctx, document.level(), document.anchor())));
        Arc::clone(&self.art.get_or_insert_with(make).1)
    }

    /// Errors, then warnings. They are found off this thread, so for a moment they may be those of an earlier revision.
    pub fn problems(&self) -> Arc<[Problem]> {
        Arc::clone(&self.problems.1)
    }

    pub fn are_problems_current(&self) -> bool {
        self.problems.0 == self.revision()
    }

    /// Changes the level as one undo step. All edits of one label during one drag are one step together.
    /// A change that no file may hold is refused with a message, and gives `false`.
    pub fn edit(&mut self, label: &str, change: impl FnOnce(&mut Level)) -> bool {
        let infallible = |level: &mut Level| {
            change(level);
            Ok(())
        };
        self.try_edit(label, infallible).is_some()
    }

    /// As [`Self::edit`], for a change that can fail by itself. Its error is shown, and nothing is changed.
    pub fn try_edit<T>(&mut self, label: &str, change: impl FnOnce(&mut Level) -> Result<T, String>) -> Option<T> {
        let before = self.revision();
        let outcome = self.document.edit(label, change);
        if self.revision() != before {
            self.ctx.request_repaint();
        }
        outcome.map_err(|cause| self.refuse(&cause)).ok()
    }

    /// Says why an edit was not made.
    pub fn refuse(&mut self, cause: &str) {
        self.tell(Tone::Warning, format!("Not changed. {}", words::sentence(cause)));
    }

    /// Shows a message for a few seconds: a neutral one in the status bar, any other over the view.
    pub fn tell(&mut self, tone: Tone, text: impl Into<String>) {
        let text = words::quoted(&text.into());
        let seconds = (2.5 + text.len() as f64 / 20.0).min(15.0);
        self.message = Some(Message { tone, text, until: self.ctx.input(|input| input.time) + seconds });
        self.ctx.request_repaint();
    }

    pub fn note(&mut self, text: impl Into<String>) {
        self.tell(Tone::Neutral, text);
    }

    /// Says in the status bar what the pointer would do. Call it on every frame on which it holds.
    pub fn hint(&mut self, text: impl Into<String>) {
        self.hints[1] = text.into();
    }

    pub fn shown_hint(&self) -> &str {
        &self.hints[0]
    }

    pub fn view(&self) -> View {
        self.view
    }

    pub fn last_editing_view(&self) -> View {
        self.last_editing_view
    }

    pub fn show(&mut self, view: View) {
        self.requests.push_back(Request::Show(view));
    }

    /// Shows the view that holds a place, and selects it.
    pub fn go_to(&mut self, place: Place) {
        self.requests.push_back(Request::GoTo(place));
    }

    pub fn run(&mut self, command: Command) {
        self.requests.push_back(Request::Run(command));
    }

    /// Has the Playtest view play a plan. `author` completes "Watching …".
    pub fn watch(&mut self, plan: Plan, author: impl Into<String>) {
        self.requests.push_back(Request::Watch(plan, author.into()));
    }

    /// Opens a level's file, after asking about unsaved work.
    pub fn open(&mut self, path: PathBuf) {
        self.requests.push_back(Request::Leave(Leaving::Open(path)));
    }

    /// Switches to a document, such as [`Document::unsaved`], after asking about unsaved work.
    pub fn open_document(&mut self, document: Document) {
        self.requests.push_back(Request::Leave(Leaving::To(Box::new(document))));
    }

    /// After asking about unsaved work.
    pub(super) fn quit(&mut self) {
        self.requests.push_back(Request::Leave(Leaving::Quit));
    }

    pub(super) fn undo_anyway(&mut self) {
        self.requests.push_back(Request::UndoAnyway);
    }

    pub(super) fn next_request(&mut self) -> Option<Request> {
        self.requests.pop_front()
    }

    pub(super) fn switch_to(&mut self, view: View) {
        self.view = view;
        if view.is_for_editing() {
            self.last_editing_view = view;
        }
    }

    pub(super) fn replace_document(&mut self, document: Document) {
        (self.document, self.has_level) = (document, true);
        self.switch_to(View::Map);
        (self.problems, self.checking, self.playtest) = Default::default();
        self.ctx.request_repaint();
    }

    pub(super) fn end_frame(&mut self) {
        self.was_typing = self.ctx.text_edit_focused();
        let hint = std::mem::take(&mut self.hints[1]);
        if hint != self.hints[0] {
            self.hints[0] = hint;
            self.ctx.request_repaint();
        }
        if let Some(found) = self.checking.as_mut().and_then(Job::latest) {
            (self.problems, self.checking) = (found, None);
            self.ctx.request_repaint();
        }
        // One check at a time, so that a drag does not start a thread for each frame.
        if self.checking.is_none() && !self.are_problems_current() {
            let (revision, level, path) = (self.revision(), self.level(), self.document.anchor().to_owned());
            let find =
                move || check::all(&level).into_iter().chain(crate::store::sprites::problems(&level, &path)).collect();
            self.checking = Some(Job::spawn(&self.ctx, move |_| (revision, find())));
        }
    }
}
