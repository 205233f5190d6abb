//! Who takes the actions, what they may touch, and the one loop in which they play.

use super::stores::News;
use super::{Command, Game, Refusal};

pub trait Player {
    /// Takes this tick's actions, and says when to be asked again. Being asked early changes nothing in the game.
    fn act(&mut self, game: &mut Controls) -> Wake;
}

/// A game as its player has it: all to see, and only actions to change it by.
pub struct Controls<'a>(&'a mut Game);

impl std::ops::Deref for Controls<'_> {
    type Target = Game;

    fn deref(&self) -> &Game {
        self.0
    }
}

impl Controls<'_> {
    pub fn act(&mut self, command: Command) -> Result<(), Refusal> {
        self.0.act(command)
    }

    /// What to wait for, if waiting can cure the reason for which a command was just refused.
    pub fn cure(&mut self, command: Command, refusal: Refusal) -> Option<Wake> {
        self.0.cure(command, refusal)
    }
}

/// When someone next wants to look at the game: as soon as any of these holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Wake {
    pub tick: u64,
    pub gold: u64,
    /// A wave started or was cleared, or a countdown began.
    pub on_wave: bool,
    pub on_leak: bool,
    pub on_kill: bool,
    /// A tower went, or earned an upgrade.
    pub on_tower: bool,
}

impl Wake {
    pub const NEVER: Self =
        Self { tick: u64::MAX, gold: u64::MAX, on_wave: false, on_leak: false, on_kill: false, on_tower: false };
    pub const ON_WAVE: Self = Self { on_wave: true, ..Self::NEVER };

    pub fn at(tick: u64) -> Self {
        Self { tick, ..Self::NEVER }
    }

    /// Whichever comes first.
    #[must_use]
    pub fn or(self, other: Self) -> Self {
        Self {
            tick: self.tick.min(other.tick),
            gold: self.gold.min(other.gold),
            on_wave: self.on_wave | other.on_wave,
            on_leak: self.on_leak | other.on_leak,
            on_kill: self.on_kill | other.on_kill,
            on_tower: self.on_tower | other.on_tower,
        }
    }

    pub(super) fn news(self) -> u8 {
        let wanted = [
            (self.on_wave, News::Wave),
            (self.on_leak, News::Leak),
            (self.on_kill, News::Kill),
            (self.on_tower, News::Tower),
        ];
        wanted.into_iter().map(|(is_wanted, news)| u8::from(is_wanted) * news as u8).sum()
    }
}

/// Builds nothing.
#[derive(Clone, Copy, Debug)]
pub struct Idle;

impl Player for Idle {
    fn act(&mut self, _: &mut Controls) -> Wake {
        Wake::NEVER
    }
}

impl Game {
    /// Plays until the game ends or `referee` gives `None`. The referee looks before the player acts: at the start, when
    /// either of them asked to, at the end, and often enough between to stop a long game.
    pub fn play<P: Player + ?Sized>(&mut self, player: &mut P, mut referee: impl FnMut(&mut Self, &P) -> Option<Wake>) {
        while let Some(look) = referee(self, player).filter(|_| self.outcome.is_none()) {
            let wake = self.prompt(player);
            self.run(wake.or(look));
        }
    }

    /// Plays up to, but not into, a tick. The player has not yet acted in that one.
    pub fn play_to<P: Player + ?Sized>(&mut self, player: &mut P, tick: u64) {
        self.play(player, |game, _| (game.tick() < tick).then(|| Wake::at(tick)));
    }

    /// Lets the player take this tick's actions, with no time passing.
    pub fn prompt<P: Player + ?Sized>(&mut self, player: &mut P) -> Wake {
        player.act(&mut Controls(self))
    }
}
