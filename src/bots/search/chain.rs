//! One line of the search: an order, changed step by step.

use super::loss::{Loss, SPARE_LIVES, is_defeat, is_routed, lives_lost};
use super::mutate;
use super::order::{Habits, Item, Order, OrderPlayer};
use super::stranger::stranger;
use crate::bots::bot::Bot;
use crate::bots::experience::Experience;
use crate::bots::practice::work;
use crate::bots::reflexes::is_bomb;
use crate::bots::survey::Survey;
use crate::level::{Habit, Persona, UpgradeSet};
use crate::sim::{Dice, Game, Stream, Wake};
use std::sync::Arc;

/// Items past the last that a game got to are kept, up to this many, for when gold is freed.
const SPARE_ITEMS: usize = 4;
const MOST_SNAPSHOTS: usize = 32;
/// The share of orders that a persona's own players propose. They are sound, and strangers' are varied.
const OWN_PLAYERS: f64 = 0.5;
/// A maze that a chain begins with is hard to change, and so is planned with more care than one for the rest of a game.
const FIRST_MAZE_EFFORT: f64 = 2.0;
const LATER_MAZE_EFFORT: f64 = 0.5;
/// Chains begin with different ideas of when to use an ability, in seconds before an enemy would leak.
const LEAST_ALARM: f64 = 6.0;
const ALARM_SPREAD: f64 = 10.0;
/// The share of games that a bot takes over. It can change much at once, but takes far longer than an order to play.
const IMPROVISING: f64 = 0.01;
/// The share of changes that are aimed at one leak. The others may touch anything, since gold saved late may help too.
const FOCUSING: f64 = 0.7;
/// The share of its heat that a run loses, so that it ends by polishing what it has.
const COOLING: f64 = 0.9;
/// Slack grows with the loss, and this much more, so that an order with no leaks can still be changed.
const LEAST_LOSS: f64 = 0.3;
/// Most slack is small and some is large. This cuts off that tail, at about three and a half times the heat.
const TAIL: f64 = 0.05;
/// The factors on hp after a win: a clean one has more to spare than one that lost lives.
const RISE_AFTER_CLEAN_WIN: f64 = 1.06;
const RISE_AFTER_WIN: f64 = 1.02;
/// The factor on hp after a defeat, and how often it is tried. That ends below a hundredth, where hp is not the trouble.
const FALL: f64 = 0.88;
const MOST_FALLS: usize = 40;
/// An order at the edge of defeat is taken to beat about this share less hp than it faces.
const NEAR_MISS: f64 = 0.1;
/// Between chains that have beaten the same hp, the one nearer its next win leads by up to this.
const TIE_BREAK: f64 = 0.01;
/// A chain's best win may rest on luck that a replay lacks, so it offers this many.
const BEST_WINS: usize = 4;

/// What every line of one search shares.
pub struct Arena<'a> {
    pub survey: Arc<Survey>,
    /// Its `never` binds the search.
    pub persona: Persona,
    /// Of a persona whose own players propose orders too.
    pub experience: Option<&'a Experience>,
    pub seed: u64,
    /// The factor on hp past which a win is made no harder.
    pub ceiling: f64,
    /// Whether a win at the ceiling is then made cheaper.
    pub thrifty: bool,
    pub should_stop: &'a (dyn Fn() -> bool + Sync),
}

/// How a chain searches. No one style suits every level, so the solver takes turns.
#[derive(Clone, Copy, Debug)]
pub struct Style {
    /// Whether it begins against enemies that it can beat. That gives it a slope to climb, but can leave it with a
    /// defence that rests on a one-shot kill which the real enemies survive.
    pub climbs: bool,
    /// Whether a trial ends with the wave that takes the last life, and is judged by how far it got. Where one leak costs
    /// the gold for the next tower, the rout that follows would hide an order that has fixed its early waves.
    pub stops_at_defeat: bool,
    /// How much worse an order it will go on with.
    pub heat: f64,
}

impl Style {
    pub const USUAL: Self = Self { climbs: true, stops_at_defeat: false, heat: 0.012 };
}

/// How an order did.
#[derive(Clone)]
struct Trial {
    order: Arc<Order>,
    loss: f64,
    won: bool,
    lives_lost: u64,
    spent: u64,
    items_reached: usize,
    skipped: Vec<usize>,
    /// The game as each wave was cleared, and the player before it acted on that.
    snapshots: Vec<Arc<(Game, OrderPlayer)>>,
}

#[derive(Clone)]
pub struct Win {
    pub order: Arc<Order>,
    pub hp_factor: f64,
    /// What sets apart wins at the same factor: the gold spent in a thrifty search, and otherwise the lives lost.
    pub price: u64,
}

#[derive(Clone)]
pub struct Chain {
    style: Style,
    dice: Dice,
    hp_factor: f64,
    current: Trial,
    /// The order that has leaked the least at this factor.
    nearest: Trial,
    /// From the first to the best.
    wins: Vec<Win>,
    /// The shots, enemies and paths of its last game, which stand for time without a clock.
    pub last_work: u64,
}

impl Chain {
    /// Begins from a bot's game.
    pub fn new(arena: &Arena, number: u64, style: Style) -> Self {
        let hp_factor = arena.ceiling.min(1.0);
        let mut dice = Dice::new(number ^ arena.seed << 20, Stream::Search);
        let alarm_seconds =
            if arena.persona.may(Habit::UseAbilities) { LEAST_ALARM + ALARM_SPREAD * dice.fraction() } else { 0.0 };
        let order = Arc::new(Order { items: Vec::new(), habits: Habits { alarm_seconds, called: 0 } });
        let blank = Trial {
            order,
            loss: f64::INFINITY,
            won: false,
            lives_lost: 0,
            spent: 0,
            items_reached: 0,
            skipped: Vec::new(),
            snapshots: Vec::new(),
        };
        let mut chain =
            Self { style, dice, hp_factor, current: blank.clone(), nearest: blank, wins: Vec::new(), last_work: 0 };
        let order = chain.improvise(arena, None);
        chain.restart(arena, Arc::new(order));
        chain.raise_the_bar(arena);
        chain
    }

    /// About the highest factor on hp that it has beaten, by which chains are ranked.
    pub fn standing(&self, arena: &Arena) -> f64 {
        match self.wins.last() {
            Some(win) if win.hp_factor >= arena.ceiling => arena.ceiling + 1.0 / (2.0 + win.price as f64),
            win => {
                let near = self.hp_factor / (1.0 + NEAR_MISS * self.nearest.loss.sqrt());
                win.map_or(near, |win| near.max(win.hp_factor) + TIE_BREAK / (1.0 + self.nearest.loss))
            }
        }
    }

    pub fn is_finished(&self, arena: &Arena) -> bool {
        !arena.thrifty && self.wins.last().is_some_and(|win| win.hp_factor >= arena.ceiling)
    }

    /// The best first.
    pub fn best_wins(&self) -> impl Iterator<Item = &Win> {
        self.wins.iter().rev().take(BEST_WINS)
    }

    pub fn nearest_order(&self) -> &Arc<Order> {
        &self.nearest.order
    }

    /// Anneals for some games, cooling as it goes.
    pub fn run(&mut self, arena: &Arena, games: u64) {
        for game in 0..games {
            if self.is_finished(arena) || (arena.should_stop)() {
                return;
            }
            let order = if self.dice.chance(IMPROVISING) {
                let snapshot = self.dice.pick(&self.current.snapshots).cloned();
                self.improvise(arena, snapshot)
            } else {
                let focus = self.focus();
                mutate::propose(arena, &self.current.order, focus, &mut self.dice)
            };
            let cooled = self.style.heat * (1.0 - COOLING * game as f64 / games as f64);
            let scale = if self.style.stops_at_defeat { 1.0 } else { self.current.loss + LEAST_LOSS };
            let slack = cooled * scale * (1.0 / (self.dice.fraction() + TAIL).sqrt() - (1.0 - TAIL));
            if let Some(trial) = self.play(arena, Arc::new(order), self.current.loss + slack) {
                self.current = trial.tidied();
                if self.current.loss < self.nearest.loss {
                    self.nearest = self.current.clone();
                }
                self.raise_the_bar(arena);
            }
        }
        if self.nearest.loss < self.current.loss {
            self.current = self.nearest.clone();
        }
    }

    /// The number of items up to the end of some wave that leaked, and a few more: later ones cannot fix that leak.
    fn focus(&mut self) -> usize {
        let life = self.dice.below(self.current.lives_lost as usize) as u64;
        let after_it = self.current.snapshots.iter().find(|snapshot| lives_lost(&snapshot.0) > life);
        after_it.filter(|_| self.dice.chance(FOCUSING)).map_or(usize::MAX, |snapshot| snapshot.1.items_done() + 2)
    }

    fn restart(&mut self, arena: &Arena, order: Arc<Order>) {
        self.current.snapshots.clear();
        let unfinished = Trial { order: order.clone(), loss: f64::INFINITY, won: false, ..self.current.clone() };
        self.current = self.play(arena, order, f64::INFINITY).map_or(unfinished, Trial::tidied);
        self.nearest = self.current.clone();
    }

    /// Records a win, and makes the enemies tougher until the order no longer wins.
    fn raise_the_bar(&mut self, arena: &Arena) {
        while self.current.won {
            let price = if arena.thrifty { self.current.spent } else { self.current.lives_lost };
            let win = Win { order: self.current.order.clone(), hp_factor: self.hp_factor, price };
            if self.wins.last().is_none_or(|best| win.hp_factor > best.hp_factor || win.price < best.price) {
                self.wins.push(win);
            }
            if self.hp_factor >= arena.ceiling {
                return;
            }
            let rise = if self.current.lives_lost == 0 { RISE_AFTER_CLEAN_WIN } else { RISE_AFTER_WIN };
            self.hp_factor = (self.hp_factor * rise).min(arena.ceiling);
            self.restart(arena, self.current.order.clone());
        }
    }

    /// For a chain that climbs: makes the enemies weaker until its order wins.
    pub fn lower_the_bar(&mut self, arena: &Arena) {
        for _ in 0..MOST_FALLS {
            if !self.wins.is_empty() || !self.style.climbs || (arena.should_stop)() {
                return;
            }
            self.hp_factor *= FALL;
            self.restart(arena, self.nearest.order.clone());
            self.raise_the_bar(arena);
        }
    }

    fn new_game(&self, arena: &Arena) -> Game {
        let mut game = Game::new(&arena.survey.rules, arena.seed);
        game.set_hp_factor(self.hp_factor);
        game.set_lives(SPARE_LIVES);
        game
    }

    /// The order of a game that a bot takes over from a snapshot, or plays from the start.
    fn improvise(&mut self, arena: &Arena, snapshot: Option<Arc<(Game, OrderPlayer)>>) -> Order {
        let mut game = snapshot.as_ref().map_or_else(|| self.new_game(arena), |snapshot| snapshot.0.clone());
        let dice = &mut self.dice;
        let mut personality = match arena.experience.filter(|_| dice.chance(OWN_PLAYERS)) {
            Some(experience) => experience.player(dice),
            None => stranger(&arena.persona, &arena.survey, dice),
        };
        let traits = &mut personality.traits;
        (traits.reaction, traits.attention, traits.forgetting) = (0.0, f64::INFINITY, 0.0);
        traits.never.push(Habit::CallEarly);
        personality.maze_effort = if snapshot.is_some() { LATER_MAZE_EFFORT } else { FIRST_MAZE_EFFORT };
        let done_before = game.commands().count();
        let mut bot = Bot::new(&arena.survey, personality, Dice::new(dice.bits(), Stream::Player));
        arena.survey.play_out(&mut game, &mut bot, |game| is_routed(game) || (arena.should_stop)());

        let mut items =
            snapshot.map_or(Vec::new(), |snapshot| self.current.order.items[..snapshot.1.items_done()].to_vec());
        let towers = &arena.survey.level().preset.towers;
        // The order's own reflexes will put those down again.
        let is_planned = |item: &Item| !matches!(*item, Item::Build { tower, .. } if is_bomb(&towers[tower].loadout(UpgradeSet::NONE)));
        items.extend(game.commands().skip(done_before).filter_map(Item::of).filter(is_planned));
        Order { items, habits: self.current.order.habits }
    }

    fn measure(&self, arena: &Arena) -> Loss {
        match self.wins.last() {
            Some(best) if arena.thrifty && best.hp_factor >= arena.ceiling => Loss::Gold { least: best.price },
            _ if self.style.stops_at_defeat => Loss::WavesLeft,
            _ => Loss::Leaks,
        }
    }

    /// `None` as soon as the loss is sure to pass `bearable`.
    fn play(&mut self, arena: &Arena, order: Arc<Order>, bearable: f64) -> Option<Trial> {
        let same = order.shared_with(&self.current.order);
        let mut snapshots: Vec<_> =
            self.current.snapshots.iter().take_while(|snapshot| snapshot.1.items_done() < same).cloned().collect();
        let (mut game, mut player) = match snapshots.last() {
            Some(snapshot) => (snapshot.0.clone(), snapshot.1.resumed(order.clone())),
            None => (self.new_game(arena), OrderPlayer::new(&arena.survey.rules, order.clone())),
        };
        let spacing = arena.survey.waves_to_win.div_ceil(MOST_SNAPSHOTS);
        let (mut cleared, measure) = (game.waves_cleared(), self.measure(arena));
        game.play(&mut player, |game, player| {
            let is_beaten = measure == Loss::WavesLeft && game.waves_cleared() > cleared && is_defeat(game);
            if arena.survey.is_decided(game)
                || measure.so_far(game) > bearable
                || is_routed(game)
                || is_beaten
                || (arena.should_stop)()
            {
                return None;
            }
            if game.waves_cleared() >= cleared + spacing {
                cleared = game.waves_cleared();
                snapshots.push(Arc::new((game.clone(), player.clone())));
            }
            Some(Wake { on_leak: true, ..Wake::ON_WAVE })
        });
        let loss = measure.in_the_end(&game, &order, arena.survey.waves_to_win);
        self.last_work = work(&game);
        let won = arena.survey.is_won(&game) && !is_defeat(&game);
        let (items_reached, skipped) =
            (player.items_done(), player.follower.lapses().map(|lapse| lapse.step).collect());
        (loss <= bearable || (won && !matches!(measure, Loss::Gold { .. }))).then(|| Trial {
            order,
            loss,
            won,
            lives_lost: lives_lost(&game),
            spent: game.tally().spent,
            items_reached,
            skipped,
            snapshots,
        })
    }
}

impl Trial {
    /// Without the items that were skipped or never came near being reached.
    fn tidied(mut self) -> Self {
        let wanted = self.items_reached + SPARE_ITEMS;
        if self.skipped.is_empty() && self.order.items.len() <= wanted {
            return self;
        }
        let first_skipped = self.skipped.first().copied().unwrap_or(usize::MAX);
        self.snapshots.retain(|snapshot| snapshot.1.items_done() <= first_skipped);
        let kept = self.order.items.iter().take(wanted).enumerate().filter(|(index, _)| !self.skipped.contains(index));
        self.order = Arc::new(Order { items: kept.map(|(_, item)| *item).collect(), habits: self.order.habits });
        self.items_reached -= std::mem::take(&mut self.skipped).len();
        self
    }
}
