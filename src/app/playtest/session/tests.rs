use super::*;
use crate::app::tests::small_level;
use crate::level::{Ability, Level, RouteMode, Stat, Targeting, Tile, TileMap};
use crate::sim::{Outcome, PlanPlayer};
use proptest::prelude::*;

/// A maze with dice, homing shots and an ability, long enough to thin the snapshots out.
fn level() -> Level {
    let mut level = small_level();
    level.tiles = TileMap::filled(10, 5, Tile::Field);
    level.routes[0].mode = RouteMode::Pathfind;
    level.preset.towers[0].stats.extend([(Stat::Spread, 0.5), (Stat::ShotSpeed, 6.0)]);
    level.preset.abilities = vec![Ability { id: "bomb".into(), radius: 3.0, damage: 15.0, ..Ability::default() }];
    level.waves[1].repeat = 20;
    (level.economy.lives, level.economy.income) = (100, 2.0);
    level
}

fn rules(change: impl FnOnce(&mut Level)) -> Arc<Rules> {
    let mut level = level();
    change(&mut level);
    Rules::new(&level).unwrap()
}

fn archer(x: i32, y: i32) -> Command {
    Command::Build { tower: 0, at: Cell::new(x, y) }
}

impl Session {
    fn play(&mut self, ticks: u64) -> &mut Self {
        self.advance(ticks, &|| true, &mut drop);
        self
    }

    fn take(&mut self, command: Command) -> &mut Self {
        self.act(command, &mut drop).unwrap();
        self
    }

    /// One stride at a time, as on the slowest machine.
    fn settled(&mut self) -> &mut Self {
        while self.has_work() {
            self.catch_up(&|| false);
        }
        self
    }

    fn go_to(&mut self, tick: u64) -> &mut Self {
        self.seek(tick);
        self.settled()
    }

    fn final_hash(&mut self) -> u64 {
        self.play(u64::MAX).game().state_hash()
    }

    fn fates(&self) -> Vec<Fate> {
        self.lapses().map(|(_, fate)| fate).collect()
    }
}

/// Two archers at the start, and an upgrade after 15 seconds, when there is just enough for it.
fn played(rules: &Arc<Rules>) -> Session {
    let mut session = Session::new(rules, Opening::plain(7));
    session.take(archer(2, 1)).take(archer(4, 3)).play(900);
    session.take(Command::Upgrade { at: Cell::new(2, 1), upgrade: 0 }).play(1500);
    session
}

fn batch_hash(rules: &Arc<Rules>, plan: Plan) -> u64 {
    let mut game = Game::new(rules, plan.seed);
    game.play_to(&mut PlanPlayer::new(plan.into()), u64::MAX);
    game.state_hash()
}

#[test]
fn a_recorded_game_scrubbed_and_resumed_ends_in_the_same_state() {
    let rules = rules(|_| {});
    let mut session = played(&rules);
    let (hash, ledger) = (session.final_hash(), session.ledger().clone());
    for tick in [0, 899, 900, 901, 5000, 37] {
        assert_eq!(session.go_to(tick).game().tick(), tick);
        assert_eq!(session.final_hash(), hash, "from tick {tick}");
        assert_eq!(session.ledger(), &ledger);
    }
    assert_eq!(batch_hash(&rules, session.go_to(10).recording()), hash);
}

#[test]
fn every_speed_gives_the_same_game() {
    let rules = rules(|_| {});
    let plan = played(&rules).recording();
    for ticks_a_frame in [1, 7, 32] {
        let mut session = Session::watching(&rules, plan.clone());
        while session.play(ticks_a_frame).game().outcome().is_none() {}
        assert_eq!(session.game().state_hash(), batch_hash(&rules, plan.clone()));
    }
}

#[test]
fn acting_in_the_past_replaces_the_future() {
    let mut session = played(&rules(|_| {}));
    assert_eq!(session.go_to(600).actions_ahead(), 1);
    assert_eq!(session.act(archer(2, 1), &mut drop), Err(Refusal::Taken));
    assert_eq!((session.actions_ahead(), session.timeline().end.tick), (1, 2400));
    session.take(Command::Sell { at: Cell::new(4, 3) });
    assert_eq!((session.actions_ahead(), session.timeline().end.tick), (0, 600));
    assert_eq!(session.play(1000).game().towers().map(|tower| tower.upgrades.len()).collect::<Vec<_>>(), [0]);
}

#[test]
fn taking_back_returns_to_just_before_the_last_action() {
    let mut session = played(&rules(|_| {}));
    session.take_back();
    assert_eq!((session.settled().game().tick(), session.actions_taken()), (900, 2));
    session.take_back();
    assert_eq!((session.settled().game().tick(), session.game().gold()), (0, 100));
}

#[test]
fn a_changed_tile_drops_the_actions_that_needed_it_until_it_is_changed_back() {
    let session = played(&rules(|_| {}));
    let mut changed = session.replayed_on(&rules(|level| level.tiles.set(Cell::new(2, 1), Tile::Rock)));
    assert_eq!(changed.settled().game().tick(), 2400);
    assert_eq!(changed.fates(), [Fate::Skipped(Refusal::NotBuildable), Fate::Skipped(Refusal::NoTower)]);
    let mut back = changed.replayed_on(&rules(|_| {}));
    assert_eq!(back.settled().game().state_hash(), session.game().state_hash());
    assert_eq!(back.fates(), []);
}

#[test]
fn a_dearer_action_waits_a_while_and_then_lets_the_others_pass() {
    let session = played(&rules(|_| {}));
    let mut dearer = session.replayed_on(&rules(|level| level.preset.towers[0].cost = 101));
    assert_eq!(dearer.settled().fates()[0], Fate::Late(60));
    let mut dearest = session.replayed_on(&rules(|level| level.preset.towers[0].cost = 200));
    let short = Refusal::GoldShort { cost: 200 };
    assert_eq!(dearest.go_to(600).fates(), [Fate::Waiting(short)]);
    assert_eq!(dearest.go_to(2400).fates(), [Fate::Skipped(short), Fate::Late(300)]);
}

#[test]
fn the_moment_outlasts_a_level_that_is_lost_before_it() {
    let doomed = rules(|level| (level.economy.lives, level.scale.hp) = (1, 100.0));
    let mut lost = played(&rules(|_| {})).replayed_on(&doomed);
    assert_eq!(lost.settled().game().outcome(), Some(Outcome::Lost));
    assert_eq!(lost.replayed_on(&rules(|_| {})).settled().game().tick(), 2400);
}

#[test]
fn a_watched_plan_shows_its_whole_timeline_from_the_start() {
    let rules = rules(|_| {});
    let mut session = Session::watching(&rules, played(&rules).recording());
    assert_eq!(session.settled().game().tick(), 0);
    assert_eq!((session.timeline().outcome, session.timeline().waves.len()), (Some(Outcome::Won), 21));
}

#[test]
fn a_game_can_open_at_a_later_wave_with_chosen_gold() {
    let mut session = Session::new(&rules(|_| {}), Opening { seed: 1, wave: 5, gold: Some(1234) });
    assert_eq!(session.game().gold(), 1234);
    assert_eq!(session.play(310).game().enemies().map(|enemy| enemy.wave).collect::<Vec<_>>(), [5]);
}

#[test]
fn a_build_order_keeps_only_the_ticks_that_its_steps_need() {
    let mut session = played(&rules(|_| {}));
    let order = session.take(Command::Use { ability: 0, at: Point::new(1.0, 1.0) }).build_order();
    assert_eq!(order.steps.iter().map(|step| step.tick).collect::<Vec<_>>(), [0, 0, 0, 2400]);

    let mut late = Session::new(&rules(|_| {}), Opening { seed: 1, wave: 5, gold: Some(500) });
    let order = late.take(archer(2, 1)).take(Command::CallWave).build_order();
    assert!(matches!(order.steps[..], [Step { tick: 0, action: Action::Build { .. } }]));
}

#[test]
fn the_ledger_credits_every_kill_and_every_hp_once() {
    let mut session = Session::new(&Rules::new(&small_level()).unwrap(), Opening::plain(1));
    session.take(archer(2, 1)).take(archer(5, 1)).play(600);
    let credits: Vec<_> = session.game().towers().map(|tower| session.ledger().of_tower(tower.id)).collect();
    assert_eq!(credits.iter().map(|credit| credit.kills).sum::<u64>(), 3);
    assert_eq!(session.ledger().by_kind, [Credit { kills: 3, damage: 60.0 }]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_mix_of_playing_scrubbing_and_acting_is_a_game_that_its_recording_repeats(
        moves in prop::collection::vec((0..11u8, 0..4i32, 0..900u64), 1..60),
    ) {
        let mut rules = rules(|_| {});
        let mut session = Session::new(&rules, Opening::plain(3));
        for (kind, place, ticks) in moves {
            let at = Cell::new(2 + place, 1 + place % 2);
            let commands = [
                Command::Build { tower: 0, at },
                Command::Upgrade { at, upgrade: 0 },
                Command::Sell { at },
                Command::Target { at, mode: Targeting::Weakest },
                Command::Use { ability: 0, at: at.centre() },
                Command::CallWave,
            ];
            match kind {
                6 | 7 => _ = session.play(ticks),
                8 => session.seek(session.timeline().end.tick * ticks / 900),
                9 => session.take_back(),
                10 => {
                    rules = self::rules(|level| level.preset.towers[0].cost = 50 + ticks / 6);
                    session = session.replayed_on(&rules);
                }
                _ => _ = session.act(commands[usize::from(kind)], &mut drop),
            }
            session.settled();
        }
        let hash = session.final_hash();
        prop_assert_eq!(batch_hash(&rules, session.recording()), hash);
        prop_assert_eq!(session.go_to(0).final_hash(), hash);
    }
}

#[test]
fn a_game_that_is_left_and_resumed_is_the_same_game() {
    let rules = rules(|_| {});
    let mut session = Session::new(&rules, Opening::plain(7));
    session.take(archer(3, 1)).play(700).take(archer(5, 3));
    let left = session.record().unwrap();
    assert_eq!((left.seed, left.end.tick, left.steps.len(), left.rewound), (7, 700, 2, false));
    let mut resumed = Session::resuming(&rules, &left);
    assert_eq!(resumed.settled().record(), Some(left));
    assert_eq!(resumed.final_hash(), session.final_hash());
}

#[test]
fn a_recording_tells_whether_the_player_had_second_chances() {
    let rules = rules(|_| {});
    let rewound = |change: &dyn Fn(&mut Session)| {
        let mut session = Session::new(&rules, Opening::plain(1));
        change(session.take(archer(3, 1)).play(600));
        session.settled().record().map(|recording| recording.rewound)
    };
    assert_eq!(rewound(&|it| _ = it.go_to(100).play(900).take(archer(5, 3))), Some(false));
    assert_eq!(rewound(&|it| _ = it.go_to(100).take(archer(5, 3))), Some(true));
    assert_eq!(rewound(&|it| it.take_back()), Some(true));
    assert_eq!(rewound(&|it| *it = it.replayed_on(&rules)), Some(true));
    assert_eq!(rewound(&|it| *it = Session::watching(&rules, it.recording())), None);
    assert_eq!(rewound(&|it| *it = Session::new(&rules, Opening { wave: 1, ..it.opening() })), None);
}
