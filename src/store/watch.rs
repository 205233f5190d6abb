//! Notices when files change on disk.

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, SystemTime};

/// Two `stat` calls this often cost nothing, and they also work on network drives and across atomic replacements.
const INTERVAL: Duration = Duration::from_millis(700);

pub struct Watcher {
    paths: Vec<PathBuf>,
    orders: Sender<Vec<PathBuf>>,
    changes: Receiver<()>,
}

impl Watcher {
    /// `wake` is called from another thread.
    pub fn new(wake: impl Fn() + Send + 'static) -> Self {
        let (orders, inbox) = mpsc::channel::<Vec<PathBuf>>();
        let (report, changes) = mpsc::channel();
        std::thread::spawn(move || {
            let (mut paths, mut seen) = (Vec::new(), Vec::new());
            loop {
                match inbox.recv_timeout(INTERVAL) {
                    // A file may have changed since it was read, so the first look at it counts as a change.
                    Ok(new) => (paths, seen) = (new, Vec::new()),
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => return,
                }
                let stamps: Vec<_> = paths.iter().map(stamp).collect();
                if stamps != seen && report.send(()).is_ok() {
                    seen = stamps;
                    wake();
                }
            }
        });
        Self { paths: Vec::new(), orders, changes }
    }

    /// Watches these files from now on. Returns whether any may have changed since the last call.
    pub fn poll(&mut self, paths: Vec<PathBuf>) -> bool {
        if paths != self.paths {
            self.paths.clone_from(&paths);
            _ = self.orders.send(paths);
        }
        self.changes.try_iter().count() > 0
    }
}

fn stamp(path: &PathBuf) -> Option<(SystemTime, u64)> {
    let metadata = std::fs::metadata(path).ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}
