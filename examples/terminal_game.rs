//! A tower defense game in the terminal, to start your own from: `cargo run --example terminal_game`.
//!
//! It has a game's three parts: input becomes actions, time becomes steps, and views and events become a picture.

use std::io::{self, BufRead};
use towerlab::Level;
use towerlab::live::{Action, Event, LiveGame, Point};

const LEVEL: &str = include_str!("../levels/meadow.ron");
const PRESET: &str = include_str!("../presets/classic.ron");
const HELP: &str = "Type: build archer 4 7 | upgrade broadheads 4 7 | sell 4 7 | call | wait 5";

enum Input {
    Act(Action),
    Wait { seconds: u16 },
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let level = Level::from_text(LEVEL, Some(PRESET))?;
    let mut game = LiveGame::new(&level, 1)?;
    draw(&level, &game);
    println!("{HELP}");
    for line in io::stdin().lock().lines() {
        match parse(&line?) {
            Some(Input::Act(action)) => game.act(&action).unwrap_or_else(|refusal| println!("Refused: {refusal}.")),
            // With a window, add each frame's time to a sum, and step once for each whole tick in it.
            Some(Input::Wait { seconds }) => {
                for _ in 0..u32::from(seconds) * LiveGame::TICKS_PER_SECOND {
                    game.step().iter().for_each(announce);
                }
            }
            None => println!("{HELP}"),
        }
        draw(&level, &game);
        if let Some(outcome) = game.outcome() {
            println!("{outcome:?}!");
            break;
        }
    }
    Ok(())
}

fn parse(line: &str) -> Option<Input> {
    let cell = |x: &str, y: &str| Some((x.parse().ok()?, y.parse().ok()?));
    Some(match line.split_whitespace().collect::<Vec<_>>()[..] {
        ["build", tower, x, y] => Input::Act(Action::Build { tower: tower.into(), at: cell(x, y)? }),
        ["upgrade", upgrade, x, y] => Input::Act(Action::Upgrade { upgrade: upgrade.into(), at: cell(x, y)? }),
        ["sell", x, y] => Input::Act(Action::Sell { at: cell(x, y)? }),
        ["call"] => Input::Act(Action::CallWave),
        ["wait", seconds] => Input::Wait { seconds: seconds.parse().ok()? },
        _ => return None,
    })
}

/// Sounds and particles belong here.
fn announce(event: &Event) {
    match event {
        Event::WaveStarted { wave, .. } => println!("Wave {wave} begins."),
        Event::WaveCleared { wave, paid, .. } => println!("Wave {wave} is cleared, for {paid} gold."),
        Event::Leaked { kind, .. } => println!("A {kind} got through."),
        _ => {}
    }
}

fn draw(level: &Level, game: &LiveGame) {
    let mut rows: Vec<Vec<char>> = level.tiles().iter().map(|row| row.chars().collect()).collect();
    let mut put = |(x, y): Point, symbol| {
        if let Some(tile) = rows.get_mut(y.round() as usize).and_then(|row| row.get_mut(x.round() as usize)) {
            *tile = symbol;
        }
    };
    let initial = |kind: &str| kind.chars().next().unwrap_or('?');
    game.shots().for_each(|shot| put(shot.at, '*'));
    game.allies().for_each(|ally| put(ally.at, '@'));
    game.enemies().for_each(|enemy| put(enemy.at, initial(enemy.kind)));
    for tower in game.towers() {
        put((tower.at.0.into(), tower.at.1.into()), initial(tower.kind).to_ascii_uppercase());
    }
    for (y, row) in rows.iter().enumerate() {
        println!("{y:2} {}", String::from_iter(row));
    }
    println!("Wave {} of {}, {} lives, {} gold", game.wave(), game.wave_count(), game.lives(), game.gold());
}
