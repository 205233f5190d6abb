//! The progress bar.

use crate::bots::Progress;
use indicatif::{ProgressBar, ProgressStyle};
use std::{io::IsTerminal, sync::mpsc, time::Duration};

/// Does the work, and shows how far it is if standard error is a terminal.
pub fn with_bar<T>(work: impl FnOnce(&Progress) -> T) -> T {
    let progress = Progress::default();
    std::thread::scope(|scope| {
        let (_working, finished) = mpsc::channel::<()>();
        if std::io::stderr().is_terminal() {
            scope.spawn(|| show_bar(&progress, finished));
        }
        work(&progress)
    })
}

fn show_bar(progress: &Progress, finished: mpsc::Receiver<()>) {
    let style = ProgressStyle::with_template("{bar:40} {percent}%, {elapsed}");
    let bar = ProgressBar::new(0).with_style(style.expect("the template is valid"));
    while finished.recv_timeout(Duration::from_millis(100)) == Err(mpsc::RecvTimeoutError::Timeout) {
        let (done, total) = progress.counts();
        bar.set_length(total.max(done));
        bar.set_position(done);
    }
    bar.finish_and_clear();
}
