//! The progress bar.

use super::output::note;
use crate::bots::Progress;
use indicatif::{MultiProgress, ProgressBar, ProgressStyle};
use std::sync::{LazyLock, mpsc};
use std::{io::IsTerminal, time::Duration};

static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// News of work that goes on, to standard error and clear of the bar.
pub fn tell(text: &str) {
    BARS.suspend(|| note(text));
}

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
    let bar = BARS.add(ProgressBar::new(0).with_style(style.expect("the template is valid")));
    while finished.recv_timeout(Duration::from_millis(100)) == Err(mpsc::RecvTimeoutError::Timeout) {
        let (done, total) = progress.share().map_or(progress.counts(), |share| ((1000.0 * share) as u64, 1000));
        bar.set_length(total.max(done));
        bar.set_position(done);
    }
    bar.finish_and_clear();
}
