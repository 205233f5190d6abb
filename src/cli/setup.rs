//! The flags that change a level before it is played, and the threads that play it.

use super::output::{Failure, warn_of_new_problems};
use super::{progress, subject::Subject, values};
use crate::bots::Progress;
use crate::level::{Level, check, did_you_mean, params};
use crate::store::{self, FileError, OpenLevel, builtin};
use std::path::Path;

/// What to change in the level, and how many threads play it.
#[derive(clap::Args)]
pub struct Setup {
    /// Change a number first, such as scale.hp=1.2, or waves.*.bonus=0 for every row (repeatable)
    #[arg(long, value_name = "PATH=VALUE", value_parser = values::assignment)]
    set: Vec<(String, f64)>,
    /// Take away a tower, an ability or a tower.upgrade (repeatable)
    #[arg(long, value_name = "ID")]
    ban: Vec<String>,
    /// Count clearing this wave as a win; 0 for the last [default: the level's own]
    #[arg(long, value_name = "N")]
    win_wave: Option<u32>,
    /// How many threads play [default: one a core]
    #[arg(long, value_name = "N", value_parser = values::count::<1024>)]
    threads: Option<u64>,
}

impl Setup {
    pub fn subject(&self, path: &Path) -> Result<Subject, Failure> {
        refuse_example_name(path)?;
        self.prepare(store::open_level(path)?)
    }

    /// A level, or a campaign's name and levels.
    pub fn open_all(&self, path: &Path) -> Result<(Option<String>, Vec<Subject>), Failure> {
        refuse_example_name(path)?;
        let open = store::open_levels(path)?;
        let subjects = open.levels.into_iter().map(|open| self.prepare(open)).collect::<Result<_, _>>()?;
        Ok((open.campaign.map(|campaign| campaign.name), subjects))
    }

    fn prepare(&self, open: OpenLevel) -> Result<Subject, Failure> {
        let level = self.apply(open.level.clone()).map_err(|cause| FileError::new(&open.source.path, cause))?;
        open.refuse(&check::errors(&level))?;
        if !self.set.is_empty() {
            warn_of_new_problems(&open.level, &level);
        }
        Ok(Subject { open, level })
    }

    fn apply(&self, mut level: Level) -> Result<Level, String> {
        for (pattern, value) in &self.set {
            let paths = params::expand(&level, pattern);
            let set_each = |paths: Vec<String>| paths.iter().try_for_each(|path| params::set(&mut level, path, *value));
            paths.and_then(set_each).map_err(|cause| format!("--set {cause}"))?;
        }
        let known = level.preset.bannable_ids();
        if let Some(id) = self.ban.iter().find(|id| !known.contains(id)) {
            return Err(format!("--ban: there is no tower, upgrade or ability `{id}`{}", did_you_mean(id, known)));
        }
        level.banned.extend(self.ban.iter().filter(|id| !level.is_banned(id)).cloned().collect::<Vec<_>>());
        if let Some(wave) = self.win_wave {
            if u64::from(wave) > level.wave_count() {
                return Err(format!("--win-wave: there is no wave {wave}; the level has {}", level.wave_count()));
            }
            level.targets.win_wave = wave;
        }
        Ok(level)
    }

    /// Does the work on the threads asked for, with a progress bar if standard error is a terminal.
    pub fn run<T: Send>(&self, work: impl FnOnce(&Progress) -> T + Send) -> Result<T, Failure> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads.unwrap_or(0) as usize).build()?;
        Ok(progress::with_bar(|progress| pool.install(|| work(progress))))
    }
}

fn refuse_example_name(path: &Path) -> Result<(), String> {
    match builtin::EXAMPLES.iter().find(|example| path == Path::new(example.id) && !path.exists()) {
        Some(builtin::Builtin { id, .. }) => {
            Err(format!("`{id}` is an example, not a file; write it first with: towerlab new {id}.ron --from {id}"))
        }
        None => Ok(()),
    }
}
