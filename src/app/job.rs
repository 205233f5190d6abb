//! Work that runs off the window's thread.

use crate::bots::Progress;
use egui::Context;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::sync::{Arc, Mutex};

/// Work with its own cancel flag and channel. Dropping the job cancels it, so a late result lands nowhere.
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

/// Runs jobs that replace each other, one at a time. A cancelled job can take a while to notice, and without this each
/// edit would leave one more at work, with all its memory.
#[derive(Clone, Default)]
pub struct Worker(Arc<Mutex<Queue>>);

#[derive(Default)]
struct Queue {
    next: Option<Box<dyn FnOnce() + Send>>,
    has_thread: bool,
}

impl Worker {
    /// The job starts when the one at work has ended, and never if a later one comes before that.
    pub fn spawn<T: Send + 'static>(
        &self,
        ctx: &Context,
        work: impl FnOnce(&Reporter<T>) -> T + Send + 'static,
    ) -> Job<T> {
        let (sender, messages) = mpsc::channel();
        let progress = Arc::new(Progress::default());
        let reporter = Reporter { progress: Arc::clone(&progress), messages: sender, ctx: ctx.clone() };
        let mut queue = self.queue();
        queue.next = Some(Box::new(move || reporter.run(work)));
        if !std::mem::replace(&mut queue.has_thread, true) {
            let worker = self.clone();
            std::thread::spawn(move || {
                while let Some(job) = worker.take_next() {
                    // One job's panic must not keep the later ones from running.
                    _ = catch_unwind(AssertUnwindSafe(job));
                }
            });
        }
        Job { progress, messages, running: true }
    }

    fn take_next(&self) -> Option<Box<dyn FnOnce() + Send>> {
        let mut queue = self.queue();
        queue.has_thread = queue.next.is_some();
        queue.next.take()
    }

    fn queue(&self) -> std::sync::MutexGuard<'_, Queue> {
        self.0.lock().expect("no work runs under the lock")
    }
}

impl<T: Send + 'static> Job<T> {
    /// `work` should own a snapshot of what it needs, such as an `Arc<Level>`. What it returns is its last message.
    pub fn spawn(ctx: &Context, work: impl FnOnce(&Reporter<T>) -> T + Send + 'static) -> Self {
        Worker::default().spawn(ctx, work)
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
    fn run(self, work: impl FnOnce(&Self) -> T) {
        let last = work(&self);
        let Self { messages, ctx, .. } = self;
        let heard = messages.send(last).is_ok();
        // Hanging up first lets the frame that gets the result see that the job is over.
        drop(messages);
        if heard {
            ctx.request_repaint();
        }
    }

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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn edits_behind_a_job_that_is_slow_to_stop_start_nothing_and_hold_nothing() {
        let (worker, ctx, level) = (Worker::default(), Context::default(), Arc::new(()));
        let ((starts, started), (release, gate)) = (mpsc::channel(), mpsc::channel::<()>());
        let first = starts.clone();
        let mut job = worker.spawn(&ctx, move |_| {
            first.send(0).unwrap();
            gate.recv().expect("it is let go with a panic");
        });
        assert_eq!(started.recv(), Ok(0));
        for edit in 1..=20 {
            let (starts, level) = (starts.clone(), Arc::clone(&level));
            job = worker.spawn(&ctx, move |_| starts.send(edit).map(|()| drop(level)).unwrap());
        }
        assert_eq!((Arc::strong_count(&level), job.receive()), (2, None));
        drop((release, starts));
        assert_eq!(started.iter().collect::<Vec<_>>(), [20]);
    }
}
