//! Copies of unsaved work, for after a crash.
//!
//! A recovery file is a level with its preset embedded, under a comment that says where it belongs. Its window holds a
//! lock on a file beside it. The system lifts that lock however the process ends, which tells a crash from a second
//! window.

use super::{FileError, disk};
use crate::format::files;
use crate::level::{Level, check, limits::FILE_BYTES};
use serde::{Deserialize, Serialize};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::JoinHandle;
use std::time::{Duration, Instant, SystemTime};

/// Edits that come within this time of the first are written together.
const GATHERING: Duration = Duration::from_millis(800);

/// Where unsaved work belongs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    /// The level's file. For an untitled level, the place that its links are relative to.
    pub path: String,
    /// The fingerprint of the file that was being edited. An untitled level has none.
    pub level_base: Option<u64>,
    pub preset_link: Option<String>,
    /// The fingerprint of the shared preset's file, if that has unsaved edits too.
    pub preset_base: Option<u64>,
}

#[derive(Clone, Debug)]
pub struct Draft {
    pub origin: Origin,
    pub level: Arc<Level>,
}

impl Draft {
    fn write(&self, path: &Path) -> Result<(), FileError> {
        let origin = serde_json::to_string(&self.origin).map_err(|error| FileError::new(path, error.to_string()))?;
        let level = files::write_level(&Level { preset_link: None, ..Level::clone(&self.level) });
        let text = format!("// {origin}\n{level}");
        if text.len() as u64 > FILE_BYTES { Err(disk::too_large(path)) } else { disk::replace(path, text.as_bytes()) }
    }

    fn read(path: &Path) -> Option<Self> {
        let source = super::read(path).ok()?;
        let first_line = source.bytes.split(|&byte| byte == b'\n').next()?;
        let origin = serde_json::from_slice(first_line.strip_prefix(b"//")?).ok()?;
        let level = source.parse(files::read_level).ok().filter(|level| check::invalid(level).is_empty())?;
        Some(Self { origin, level: Arc::new(level) })
    }
}

/// Work that a window left behind. While this is held, no other window offers it.
pub struct Orphan {
    pub draft: Draft,
    pub written: SystemTime,
    file: PathBuf,
    lock: File,
}

impl Orphan {
    /// Newest first.
    pub fn find(home: &Path) -> Vec<Self> {
        let paths = fs::read_dir(home.join("recovery")).into_iter().flatten().flatten().map(|entry| entry.path());
        let orphans = paths.filter(|path| path.extension().is_some_and(|it| it == "ron")).filter_map(|file| {
            let lock = lock(&file).ok()?;
            Some(Self { draft: Draft::read(&file)?, written: fs::metadata(&file).ok()?.modified().ok()?, file, lock })
        });
        let mut orphans: Vec<_> = orphans.collect();
        orphans.sort_by_key(|orphan| std::cmp::Reverse(orphan.written));
        orphans
    }

    pub fn discard(self) {
        remove(&self.file, self.lock);
    }
}

fn lock(file: &Path) -> std::io::Result<File> {
    fs::create_dir_all(super::links::folder_of(file))?;
    let lock = File::options().create(true).append(true).open(file.with_extension("lock"))?;
    match lock.try_lock() {
        Err(fs::TryLockError::WouldBlock) => Err(std::io::ErrorKind::WouldBlock.into()),
        // On a file system with no locks, a copy matters more than telling windows apart.
        _ => Ok(lock),
    }
}

fn remove(file: &Path, lock: File) {
    _ = fs::remove_file(file);
    drop(lock);
    _ = fs::remove_file(file.with_extension("lock"));
}

enum Order {
    Keep(Option<Draft>),
    /// Removes a recovered file, once the work in it has a new copy.
    Adopt(Orphan),
    Stop,
}

/// Keeps this window's recovery file up to date, from a thread of its own. Dropping it writes what is still pending.
pub struct Autosaver {
    orders: Sender<Order>,
    failures: Receiver<FileError>,
    thread: Option<JoinHandle<()>>,
}

impl Autosaver {
    /// `wake` is called from another thread when there is a failure to collect.
    pub fn new(home: &Path, wake: impl Fn() + Send + 'static) -> Self {
        let started = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
        let file = home.join("recovery").join(format!("{started}-{}.ron", std::process::id()));
        let (orders, inbox) = mpsc::channel();
        let (report, failures) = mpsc::channel();
        let thread = std::thread::spawn(move || {
            serve(&file, &inbox, |failure| {
                _ = report.send(failure);
                wake();
            });
        });
        Self { orders, failures, thread: Some(thread) }
    }

    /// `None` says that nothing is unsaved, and removes the file.
    pub fn keep(&self, draft: Option<Draft>) {
        _ = self.orders.send(Order::Keep(draft));
    }

    /// Call after `keep` has been given the recovered work.
    pub fn adopt(&self, orphan: Orphan) {
        _ = self.orders.send(Order::Adopt(orphan));
    }

    /// Of failures in a row, only the first is reported.
    pub fn failure(&self) -> Option<FileError> {
        self.failures.try_recv().ok()
    }
}

impl Drop for Autosaver {
    fn drop(&mut self) {
        _ = self.orders.send(Order::Stop);
        _ = self.thread.take().map(JoinHandle::join);
    }
}

fn serve(file: &Path, inbox: &Receiver<Order>, report: impl Fn(FileError)) {
    let (mut held, mut adopted, mut failing, mut stopping) = (None, Vec::new(), false, false);
    while !stopping {
        let (mut order, mut newest) = (Some(inbox.recv().unwrap_or(Order::Stop)), None);
        let deadline = Instant::now() + GATHERING;
        while let Some(current) = order.take() {
            match current {
                Order::Keep(draft) => newest = Some(draft),
                Order::Adopt(orphan) => adopted.push(orphan),
                Order::Stop => stopping = true,
            }
            let wait = deadline.checked_duration_since(Instant::now()).filter(|_| !stopping);
            order = wait.and_then(|wait| inbox.recv_timeout(wait).ok());
        }
        match newest {
            Some(Some(draft)) => {
                held = held.or_else(|| lock(file).ok());
                let written = draft.write(file);
                if let (false, Err(error)) = (std::mem::replace(&mut failing, written.is_err()), written) {
                    report(error);
                }
            }
            Some(None) => {
                failing = false;
                held.take().into_iter().for_each(|lock| remove(file, lock));
            }
            None => {}
        }
        if !failing {
            adopted.drain(..).for_each(Orphan::discard);
        }
    }
}
