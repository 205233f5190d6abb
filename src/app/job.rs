//! Work that runs off the window's thread.

use crate::bots::Progress;
use egui::Context;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};

/// A thread with its own cancel flag and channel. Dropping the job cancels it, so a late result lands nowhere.
pub struct Job<T> {
    progress: Arc<Progress>,
    messages: Receiver<T>,
    running: bool,
}

/// The worker's end of a [`Job`].
pub struct Reporter<T> {
    progress: Arc<Progress>,
    messages: Sender<T>,
    ctx: Context,
}

impl<T: Send + 'static> Job<T> {
    /// `work` should own a snapshot of what it needs, such as an `Arc<Level>`. What it returns is its last message.
    pub fn spawn(ctx: &Context, work: impl FnOnce(&Reporter<T>) -> T + Send + 'static) -> Self {
        let (sender, messages) = mpsc::channel();
        let progress = Arc::new(Progress::default());
        let reporter = Reporter { progress: Arc::clone(&progress), messages: sender, ctx: ctx.clone() };
        std::thread::spawn(move || {
            let last = work(&reporter);
            let Reporter { messages, ctx, .. } = reporter;
            let heard = messages.send(last).is_ok();
            // Hanging up first lets the frame that gets the result see that the job is over.
            drop(messages);
            if heard {
                ctx.request_repaint();
            }
        });
        Self { progress, messages, running: true }
    }

    /// The next message, if one is waiting.
    pub fn receive(&mut self) -> Option<T> {
        let received = self.messages.try_recv();
        self.running &= !matches!(received, Err(TryRecvError::Disconnected));
        received.ok()
    }

    /// The newest waiting message. Older ones are dropped.
    pub fn latest(&mut self) -> Option<T> {
        std::iter::from_fn(|| self.receive()).last()
    }

    /// As the work has counted it. Counting wakes nobody, so a view that shows it asks for its own frames.
    pub fn progress(&self) -> &Progress {
        &self.progress
    }

    /// True until the work has ended and all its messages have been taken.
    pub fn is_running(&self) -> bool {
        self.running
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}

impl<T> Reporter<T> {
    /// Sends progress or a partial result, and wakes the window.
    pub fn send(&self, message: T) {
        if self.messages.send(message).is_ok() {
            self.ctx.request_repaint();
        }
    }

    /// Cancelled once the job is dropped.
    pub fn progress(&self) -> &Progress {
        &self.progress
    }
}
