//! Keeps the recording of the game on screen.

use crate::app::playtest::GameScreen;
use crate::level::Level;
use crate::store::{FileError, own_games::OwnGame};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// A write waits for the disk, so a running game is not written at every action.
const WRITE_EVERY: Duration = Duration::from_secs(10);

#[derive(Default)]
pub struct Keeper {
    /// The folder of the user's settings. With none, nothing is kept.
    pub home: Option<PathBuf>,
    game: Option<OwnGame>,
}

impl Keeper {
    pub fn new(home: Option<PathBuf>) -> Self {
        Self { home, game: None }
    }

    /// Call on every frame. Gives the game's file whenever it has been written.
    pub fn follow(&mut self, screen: &mut GameScreen) -> Option<Result<&Path, FileError>> {
        self.write(screen, WRITE_EVERY)
    }

    /// Call before the game is replaced or closed. The next has a file of its own.
    pub fn finish(&mut self, screen: &mut GameScreen) -> Option<OwnGame> {
        // A failure has been told while the game ran.
        _ = self.write(screen, Duration::ZERO);
        self.game.take()
    }

    /// For a game that goes on, so that it is not counted once as given up and again as played.
    pub fn resume(&mut self, game: Option<OwnGame>, played_on: &Level, level: &Level) {
        self.game = game.filter(|_| played_on.plays_like(level));
    }

    fn write(&mut self, screen: &mut GameScreen, every: Duration) -> Option<Result<&Path, FileError>> {
        let (home, recording) = (self.home.as_deref()?, screen.fresh_recording(every)?);
        let game = self.game.take().map_or_else(|| OwnGame::next(home, screen.session().game().rules().level()), Ok);
        Some(game.and_then(|game| {
            let game = self.game.insert(game);
            game.write(recording).map(|()| game.path())
        }))
    }
}
