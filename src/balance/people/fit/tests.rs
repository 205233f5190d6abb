//! How well a fitted persona predicts a player that the fit does not know, on a level that it has not seen.
//!
//! `cargo test --release --no-default-features --lib predicts_ -- --ignored --nocapture`. `PLAYERS=hasty,expert` picks
//! players, and `LEVELS=meadow:forest-fork` pairs of built-in levels: the one recorded, and the one predicted.

use super::Fit;
use crate::balance::GameRunner;
use crate::balance::batch::{Batch, Sample};
use crate::balance::breaking_point::with_hp;
use crate::balance::people::tests::{playtests_of, recordings};
use crate::bots::{Contestant, Progress};
use crate::format::files::read_persona;
use crate::level::{Level, Persona};
use crate::store::{builtin, personas};
use std::time::Instant;

const RECORDED: u64 = 40;
const ALLOWED_ERROR: f64 = 0.12;
const PAIRS: &str = "meadow:forest-fork,forest-fork:orchard-rows,two-gates:meadow";

const STRANGERS: [&str; 6] = [
    r#"name: "clumsy", noise: 0.9, variety: 0.2, reaction: 9, foresight: 0, patience: 0, upgrading: 0.2, mazing: 0,
       never: [Sell, Target, UseAbilities, CallEarly]"#,
    r#"name: "hasty", noise: 0.45, reaction: 0.4, foresight: 1, patience: 0.1, upgrading: 0.5, mazing: 0.2"#,
    r#"name: "dreamer", noise: 0.12, reaction: 12, patience: 0.9, never: [UseAbilities, CallEarly]"#,
    r#"name: "tinkerer", noise: 0.3, variety: 0.7, reaction: 2.5, upgrading: 3.5"#,
    r#"name: "sharp", noise: 0.03, variety: 0.1, reaction: 0.3, foresight: 5, patience: 0.7, mazing: 0.9"#,
    r#"name: "student", noise: 0.2, reaction: 1.5, study: 1500"#,
];

/// The factor on enemy hp at which a persona wins half its games. It practises and studies anew at each that is tried.
fn breaking_point(level: &Level, persona: &Persona) -> f64 {
    let (progress, bot) = (Progress::default(), Contestant::Bot(persona.clone()));
    let (mut won, mut lost) = (-1.6, 1.6);
    for _ in 0..6 {
        let doublings: f64 = (won + lost) / 2.0;
        let runner = GameRunner::new(&with_hp(level, doublings.exp2()), &bot, &progress).unwrap();
        let batch = Batch::play(&runner, Sample::new(5001, 80), &progress).unwrap();
        *(if batch.win_rate().value >= 0.5 { &mut won } else { &mut lost }) = doublings;
    }
    ((won + lost) / 2.0_f64).exp2()
}

#[test]
#[ignore = "it takes many minutes"]
fn a_fitted_persona_predicts_its_player_on_another_level() {
    let (ladder, chosen) = (personas::ladder(), std::env::var("PLAYERS").ok());
    let strangers = STRANGERS.map(|traits| read_persona(&format!("(version: 2, {traits})")).unwrap());
    let mut players: Vec<_> = ladder.iter().chain(&strangers).collect();
    players.retain(|player| chosen.as_ref().is_none_or(|names| names.split(',').any(|name| name == player.name)));
    let mut errors = Vec::new();
    for pair in std::env::var("LEVELS").unwrap_or(PAIRS.into()).split(',') {
        let (recorded, other) = pair.split_once(':').unwrap();
        let [recorded, other] = [recorded, other].map(|id| builtin::example(id).unwrap());
        for &player in &players {
            let playtests = playtests_of(&recorded, recordings(&recorded, player, RECORDED));
            let began = Instant::now();
            let fit = Fit::of(&playtests.groups[0], "fitted", &ladder, &Progress::default()).unwrap();
            let (took, check) = (began.elapsed(), fit.check.unwrap());
            let [real, predicted] = [player, &fit.persona].map(|persona| breaking_point(&other, persona));
            errors.push(predicted / real - 1.0);
            println!(
                "{pair} {:9} breaks at {real:.2}, predicted {predicted:.2}: {:+3.0}%. Fitted in {took:.0?}, {} of {} alike: {}",
                player.name,
                100.0 * (predicted / real - 1.0),
                check.matched,
                check.measures.len(),
                format_args!("{:?}", fit.persona)
            );
        }
    }
    let hits = errors.iter().filter(|error| error.abs() <= ALLOWED_ERROR).count();
    println!("{hits} of {} within {:.0}%", errors.len(), 100.0 * ALLOWED_ERROR);
    assert_eq!(hits, errors.len());
}
