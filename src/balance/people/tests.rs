//! People's games, played here by bots and labelled so.

use super::fit::Fit;
use super::*;
use crate::bots::Contestant;
use crate::format::recordings::Entry;
use crate::level::{Habit, Persona, Recording, Step};
use crate::sim::{Game, PlanPlayer};
use crate::store::{builtin, personas};

pub fn recording(game: &Game, bot: &str) -> Recording {
    let (level, plan) = (game.rules().level(), game.recording());
    Recording {
        level: level.name.clone(),
        fingerprint: level.fingerprint(),
        player: format!("{bot} {}", plan.seed),
        attempt: 1,
        bot: Some(bot.into()),
        seed: plan.seed,
        end: game.end(),
        steps: plan.steps,
        ..Recording::default()
    }
}

pub fn recordings(level: &Level, persona: &Persona, games: u64) -> Vec<Recording> {
    let progress = Progress::default();
    let runner = GameRunner::new(level, &Contestant::Bot(persona.clone()), &progress).unwrap();
    (1..=games).map(|seed| recording(&runner.play(seed, &progress).unwrap().game, &persona.name)).collect()
}

pub fn playtests_of(level: &Level, recordings: Vec<Recording>) -> Playtests {
    let entries = recordings.into_iter().map(|recording| Ok(Entry::Recording(recording))).collect();
    Playtests::of(level, vec![Handed { file: "games".into(), entries, is_own: false }], &Progress::default()).unwrap()
}

fn level() -> Level {
    crate::store::level_from_text(include_str!("../../../tests/fixtures/balance/sound.ron"), None).unwrap()
}

fn novice() -> Persona {
    personas::named("novice").unwrap()
}

/// The same game, left in the tick of one of its steps.
fn left_at(level: &Level, whole: &Recording, step: usize) -> Recording {
    let (mut game, mut player) =
        (Game::new(&compile(level).unwrap(), whole.seed), PlanPlayer::new(whole.plan().into()));
    game.play_to(&mut player, whole.steps[step].tick);
    game.prompt(&mut player);
    recording(&game, whole.bot.as_ref().unwrap())
}

#[test]
fn a_bots_recordings_are_summed_up_as_its_batch_is() {
    let level = builtin::example("meadow").unwrap();
    let playtests = playtests_of(&level, recordings(&level, &novice(), 6));
    let batch = Summary::play(&level, &Contestant::Bot(novice()), Sample::new(1, 6), &Progress::default()).unwrap();
    assert_eq!(playtests.groups[0].observed.summary, Summary { player: "recorded bots".into(), ..batch });
    assert!(report::provenance(&playtests.groups[0]).contains("not by people"));
}

#[test]
fn a_game_that_was_left_stops_there_and_counts_as_given_up() {
    let level = level();
    let whole = &recordings(&level, &novice(), 1)[0];
    let left = Recording { attempt: 2, ..left_at(&level, whole, whole.steps.len() - 1) };
    let playtests = playtests_of(&level, vec![left.clone()]);
    let group = &playtests.groups[0];
    let (game, summary) = (&group.games[0], &group.observed.summary);
    assert_eq!((game.result, game.gold, &game.replay.plan.steps), (Ending::Abandoned, left.end.gold, &whole.steps));
    assert_eq!((summary.wins, summary.seconds.max), (0, left.end.tick as f64 / 60.0));
    assert_eq!(group.endings(), [Endings { wave: game.wave, lost: 0, abandoned: 1 }]);
    assert_eq!(group.tries().map(|tries| tries.runs), [0, 1]);
    assert_eq!(group.sites().len(), whole.steps.iter().filter(|it| matches!(it.action, Action::Build { .. })).count());
}

#[test]
fn a_game_sent_again_counts_once_at_its_fullest() {
    let level = level();
    let whole = recordings(&level, &novice(), 1).remove(0);
    let remarked = Recording { remark: "fun".into(), ..whole.clone() };
    let sent =
        vec![left_at(&level, &whole, 0), whole.clone(), remarked, whole.clone(), Recording { attempt: 2, ..whole }];
    let playtests = playtests_of(&level, sent);
    let kept: Vec<_> = playtests.groups[0].games.iter().map(|game| (game.attempt, &*game.remark)).collect();
    assert_eq!(kept, [(Some(1), "fun"), (Some(2), "")]);
    assert_eq!(report::skipped(&playtests.skipped), ["games (3 games): it repeats a game in games"]);
}

#[test]
fn no_claim_is_trusted_and_each_false_one_is_named() {
    let level = level();
    let good = recordings(&level, &novice(), 1).remove(0);
    let unknown = Step { tick: 0, action: Action::Build { tower: "laser".into(), at: Cell::new(0, 0) } };
    type Edit<'a> = &'a dyn Fn(&mut Recording);
    let edits: [(Edit, &str); 8] = [
        (&|it| it.fingerprint = "0".into(), "another version of this level"),
        (&|it| (it.fingerprint, it.level) = ("0".into(), "Moor".into()), "“Moor”, another level"),
        (&|it| it.end.lives += 1, "but replays as"),
        (&|it| it.end.tick = u64::MAX, "but replays as"),
        (&|it| it.steps.clear(), "but replays as"),
        (&|it| it.steps.insert(0, unknown.clone()), "step 1 cannot be taken: the level has no such tower"),
        (&|it| it.steps.iter_mut().for_each(|step| step.tick = 0), "cannot be taken when it says"),
        (&|it| it.steps.push(Step { tick: u64::MAX, action: Action::CallWave }), "cannot be taken when it says"),
    ];
    for (edit, cause) in edits {
        let mut edited = good.clone();
        edit(&mut edited);
        let Playtests { groups, skipped } = playtests_of(&level, vec![edited, good.clone()]);
        assert_eq!((groups[0].games.len(), skipped.len(), skipped[0].game), (1, 1, Some(1)));
        assert!(skipped[0].reason.contains(cause), "{skipped:?} should say {cause}");
    }
}

#[test]
fn an_endless_game_is_won_at_the_winning_wave_however_long_it_went_on() {
    let mut level = level();
    let games = recordings(&level, &Persona::default(), 3);
    level.targets.win_wave = 1;
    let Playtests { groups, skipped } = playtests_of(&level, games);
    assert_eq!((groups[0].count(|game| game.result == Ending::Won && game.wave == 1), skipped), (3, Vec::new()));
}

#[test]
fn the_fit_finds_a_slow_player_that_never_upgrades_and_checks_itself_on_other_games() {
    let (level, ladder) = (level(), personas::ladder());
    let slow = Persona { name: "slow".into(), reaction: 8.0, practice: 0, never: vec![Habit::Upgrade], ..novice() };
    let playtests = playtests_of(&level, recordings(&level, &slow, 24));
    let fit = Fit::of(&playtests.groups[0], "fitted", &ladder, &Progress::default()).unwrap();
    assert!((5.0..=13.0).contains(&fit.persona.reaction) && !fit.persona.may(Habit::Upgrade), "{:?}", fit.persona);
    let check = fit.check.unwrap();
    assert_eq!((fit.games, check.games), (18, 6));
    assert!(check.is_good && check.bots.iter().any(|(_, matched)| *matched < check.matched), "{check:?}");
}
