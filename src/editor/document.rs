//! The open level. Every change to it passes through here, so none can make it invalid or escape the history.

use super::history::{Direction, History, changed_place};
use super::saving::Files;
use crate::level::{Level, Place, check};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

/// What becomes of edits while a pointer button is held.
#[derive(Default)]
enum Gesture {
    /// None is held, and each edit is a step.
    #[default]
    None,
    /// Edits of one label gather into a step, which is recorded when it is over. This holds the label and its start.
    Held(Option<(String, Arc<Level>)>),
    /// Edits are dropped until the button is let go.
    Cancelled,
}

pub struct Document {
    level: Arc<Level>,
    revision: u64,
    history: History,
    gesture: Gesture,
    pub(super) files: Files,
}

fn new_revision() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

impl Document {
    pub(super) fn new(level: Level, files: Files) -> Self {
        let (history, gesture) = Default::default();
        Self { level: Arc::new(level), revision: new_revision(), history, gesture, files }
    }

    pub fn level(&self) -> &Arc<Level> {
        &self.level
    }

    /// Grows with every change, undo included. No two documents share a revision, and none is 0.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    fn replace(&mut self, level: Arc<Level>) -> Arc<Level> {
        self.revision = new_revision();
        std::mem::replace(&mut self.level, level)
    }

    /// Applies a change whole or not at all. The error is the change's own, or names what no file may hold.
    pub fn edit<T>(&mut self, label: &str, change: impl FnOnce(&mut Level) -> Result<T, String>) -> Result<T, String> {
        let mut level = Level::clone(&self.level);
        let outcome = change(&mut level)?;
        if level == *self.level || matches!(self.gesture, Gesture::Cancelled) {
            return Ok(outcome);
        }
        if let Some(problem) = check::invalid(&level).first() {
            return Err(super::naming::describe(&level, problem));
        }
        if !matches!(&self.gesture, Gesture::Held(Some((open, _))) if open == label) {
            self.close_step();
        }
        let before = self.replace(Arc::new(level));
        match &mut self.gesture {
            Gesture::Held(step) => _ = step.get_or_insert((label.to_owned(), before)),
            _ => self.history.record(label.to_owned(), &before),
        }
        Ok(outcome)
    }

    /// As [`Self::edit`], for a change that cannot fail by itself.
    pub fn apply<T>(&mut self, label: &str, change: impl FnOnce(&mut Level) -> T) -> Result<T, String> {
        self.edit(label, |level| Ok(change(level)))
    }

    /// From now until [`Self::end_gesture`], edits in a row that have one label are one step.
    pub fn begin_gesture(&mut self) {
        if matches!(self.gesture, Gesture::None) {
            self.gesture = Gesture::Held(None);
        }
    }

    pub fn end_gesture(&mut self) {
        self.close_step();
        self.gesture = Gesture::None;
    }

    /// Takes back the step being made and ignores the rest of its gesture. Returns whether there was a gesture.
    pub fn cancel_gesture(&mut self) -> bool {
        let Gesture::Held(step) = &mut self.gesture else { return false };
        if let Some((_, before)) = step.take() {
            self.replace(before);
        }
        self.gesture = Gesture::Cancelled;
        true
    }

    pub fn is_gesture_cancelled(&self) -> bool {
        matches!(self.gesture, Gesture::Cancelled)
    }

    fn close_step(&mut self) {
        if let Gesture::Held(step) = &mut self.gesture
            && let Some((label, before)) = step.take().filter(|(_, before)| **before != *self.level)
        {
            self.history.record(label, &before);
        }
    }

    /// The label of the step that undo or redo would take.
    pub fn next_step(&self, direction: Direction) -> Option<&str> {
        self.history.next_label(direction)
    }

    /// Undoes or redoes. Returns the step's label and the place that it changed.
    pub fn step(&mut self, direction: Direction) -> Option<(String, Place)> {
        self.close_step();
        let (label, level) = self.history.step(direction, &self.level)?;
        let before = self.replace(Arc::new(level));
        Some((label, changed_place(&before, &self.level)))
    }

    /// Becomes what someone else has saved, in a step that is marked as theirs.
    pub(super) fn take_outside_change(&mut self, label: &str, new: Level) -> Result<(), String> {
        let before = self.revision;
        self.apply(label, |level| *level = new)?;
        if self.revision != before {
            self.close_step();
            self.history.mark_as_outside_change();
        }
        Ok(())
    }

    /// Whether the next undo would take back a change that was made on disk. Ask first.
    pub fn would_undo_outside_change(&self) -> bool {
        self.history.ends_in_outside_change()
    }

    /// Whether this holds for the level as it is, or at any point of its history.
    pub(super) fn any_version(&mut self, holds: impl Fn(&Level) -> bool) -> bool {
        self.close_step();
        holds(&self.level) || self.history.levels().any(|level| holds(&level))
    }

    /// Changes the level and all of its history, with no step of its own.
    pub(super) fn rewrite(&mut self, change: impl Fn(&mut Level)) {
        self.close_step();
        let mut level = Level::clone(&self.level);
        change(&mut level);
        self.replace(Arc::new(level));
        self.history.rewrite(change);
    }
}
