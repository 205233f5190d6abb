//! Plays games on every core, up to the wave that counts as a win.

use super::Halt;
use crate::bots::{Contestant, PlayerFactory, Progress};
use crate::level::{Level, Persona, Plan};
use crate::sim::{Game, Lapse, Outcome, PlanPlayer, Player, Rules, Wake};
use rayon::prelude::*;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// A level and one contestant, ready to play any seed.
pub struct GameRunner {
    rules: Arc<Rules>,
    name: String,
    games: Games,
    waves: usize,
}

enum Games {
    Bot(PlayerFactory),
    Plan(Arc<Plan>),
    Recorded(Vec<Replay>),
}

/// A game that somebody has played.
#[derive(Clone, Debug, PartialEq)]
pub struct Replay {
    pub plan: Arc<Plan>,
    /// The tick at which the player left it, if it had not ended by then.
    pub until: u64,
}

/// A game as far as analyses play it.
pub struct Played {
    pub game: Game,
    /// `Won` also for an endless game that cleared the wave that counts as a win, and `Lost` for one that was left.
    pub outcome: Outcome,
    pub skipped: Vec<Lapse>,
    /// The steps of a plan that were still waiting at the end.
    pub steps_left: usize,
}

impl Played {
    pub fn won(&self) -> bool {
        self.outcome == Outcome::Won
    }
}

/// Fails with the level's errors, one a line.
pub fn compile(level: &Level) -> Result<Arc<Rules>, Halt> {
    let lines = |problems: Vec<_>| problems.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n");
    Rules::new(level).map_err(|problems: Vec<crate::level::Problem>| Halt::Refused(lines(problems)))
}

impl GameRunner {
    pub fn new(level: &Level, contestant: &Contestant, progress: &Progress) -> Result<Self, Halt> {
        let rules = compile(level)?;
        let games = match contestant {
            Contestant::Plan(plan) => Games::Plan(plan.clone()),
            bot => Games::Bot(PlayerFactory::new(&rules, bot, progress).ok_or(Halt::Cancelled)?),
        };
        Ok(Self::of(rules, contestant.name(), games))
    }

    /// For a first guess, while the bot has yet to practise an edited level.
    pub fn provisional(level: &Level, persona: &Persona) -> Option<Self> {
        let rules = Rules::new(level).ok()?;
        let factory = PlayerFactory::provisional(&rules, persona)?;
        Some(Self::of(rules, &persona.name, Games::Bot(factory)))
    }

    /// Its contestant on a slightly changed level. A bot does not practise again, as the luck of that would hide the change.
    pub fn nudged(&self, level: &Level, contestant: &Contestant, progress: &Progress) -> Result<Self, Halt> {
        let rules = compile(level)?;
        if let Games::Bot(factory) = &self.games
            && let Some(factory) = factory.carried_to(&rules)
        {
            return Ok(Self::of(rules, &self.name, Games::Bot(factory)));
        }
        Self::new(level, contestant, progress)
    }

    /// One whose seeds, from 1, are the numbers of these games.
    pub fn replaying(rules: &Arc<Rules>, name: &str, replays: Vec<Replay>) -> Self {
        Self::of(rules.clone(), name, Games::Recorded(replays))
    }

    fn of(rules: Arc<Rules>, name: &str, games: Games) -> Self {
        Self { waves: rules.level().judged_waves() as usize, rules, name: name.to_owned(), games }
    }

    pub fn rules(&self) -> &Arc<Rules> {
        &self.rules
    }

    /// What reports call the player.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// How many waves are judged.
    pub fn waves(&self) -> usize {
        self.waves
    }

    pub fn play(&self, seed: u64, progress: &Progress) -> Result<Played, Halt> {
        self.play_with_hp(seed, 1.0, progress)
    }

    /// With a factor on all enemy hp. Such a game's recording does not replay it.
    pub fn play_with_hp(&self, seed: u64, hp: f64, progress: &Progress) -> Result<Played, Halt> {
        let (plan, seed, until) = match &self.games {
            Games::Bot(factory) => {
                let (mut game, mut player) = factory.start(seed);
                game.set_hp_factor(hp);
                let outcome = self.finish(&mut game, player.as_mut(), u64::MAX, progress, |_| u64::MAX)?;
                return Ok(Played { game, outcome, skipped: Vec::new(), steps_left: 0 });
            }
            Games::Plan(plan) => (plan, seed, u64::MAX),
            Games::Recorded(replays) => {
                let Replay { plan, until } = &replays[seed as usize - 1];
                (plan, plan.seed, *until)
            }
        };
        let (mut game, mut player) = (Game::new(&self.rules, seed), PlanPlayer::new(plan.clone()));
        game.set_hp_factor(hp);
        let outcome = self.finish(&mut game, &mut player, until, progress, |_| u64::MAX)?;
        let steps_left = plan.steps.len() - player.follower.steps_done();
        Ok(Played { game, outcome, skipped: player.follower.lapses().collect(), steps_left })
    }

    /// Plays a game again, keeping its events. `watch` is called now and then and at the end, and names a tick at which
    /// to be called.
    pub fn watch(
        &self,
        played: &Played,
        progress: &Progress,
        watch: impl FnMut(&mut Game) -> u64,
    ) -> Result<Game, Halt> {
        let plan = Arc::new(played.game.recording());
        let mut game = Game::new(&self.rules, plan.seed);
        game.record_events(true);
        self.finish(&mut game, &mut PlanPlayer::new(plan), played.game.tick(), progress, watch)?;
        Ok(game)
    }

    fn finish(
        &self,
        game: &mut Game,
        player: &mut dyn Player,
        until: u64,
        progress: &Progress,
        mut watch: impl FnMut(&mut Game) -> u64,
    ) -> Result<Outcome, Halt> {
        let endless = self.waves < self.rules.waves().len();
        let is_won = |game: &Game| endless && game.has_cleared(self.waves);
        game.play(player, |game, _| {
            let look = Wake { on_wave: endless, ..Wake::at(watch(game).min(until)) };
            (!is_won(game) && game.tick() < until && !progress.is_cancelled()).then_some(look)
        });
        match game.outcome() {
            _ if is_won(game) => Ok(Outcome::Won),
            Some(outcome) => Ok(outcome),
            None if game.tick() < until => Err(Halt::Cancelled),
            None => {
                // The player still acted in the tick in which they left.
                game.prompt(player);
                watch(game);
                Ok(Outcome::Lost)
            }
        }
    }
}

/// Feeds each run's number to one tally a thread, and merges those. The tallies must not depend on the order.
pub fn fold<T: Send>(
    runs: Range<u64>,
    progress: &Progress,
    empty: impl Fn() -> T + Sync,
    add: impl Fn(&mut T, u64) -> Result<(), Halt> + Sync,
    merge: impl Fn(&mut T, T) + Sync,
) -> Result<T, Halt> {
    let next = AtomicU64::new(runs.start);
    let work = |_| {
        let mut tally = empty();
        loop {
            let run = next.fetch_add(1, Relaxed);
            if run >= runs.end {
                return Ok(tally);
            }
            add(&mut tally, run)?;
            progress.advance(1);
        }
    };
    let workers = (rayon::current_num_threads() as u64).min(runs.end.saturating_sub(runs.start)) as usize;
    let merged = (0..workers).into_par_iter().with_max_len(1).map(work).try_reduce_with(|mut tally, other| {
        merge(&mut tally, other);
        Ok(tally)
    });
    merged.unwrap_or_else(|| Ok(empty()))
}
