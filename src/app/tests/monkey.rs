//! Thousands of random inputs. Nothing may panic, the level must stay valid, and it must save, undo and redo.

use super::{Driver, small_level};
use crate::app::view::View;
use crate::editor::{Direction, Document};
use crate::level::{Level, check};
use crate::store::builtin;
use egui::{Event, Key, Modifiers, PointerButton, Pos2, Role, pos2, vec2};
use egui_kittest::kittest::Queryable;

/// SplitMix64, so that a seed means the same inputs for good.
struct Dice(u64);

impl Dice {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let bits = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        ((bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb) >> 33) as usize % bound
    }

    fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())]
    }
}

const TEXTS: [&str; 14] =
    ["0", "7", "0.5", "-3", "*1.1", "+5", "1e12", "1e999", "grunt", "a.b", " ", "é", "1\t2\n3\t4\n5\t6", "=#\n+."];

fn keys() -> Vec<(Modifiers, Key)> {
    use Key::*;
    let moves = [ArrowUp, ArrowDown, ArrowLeft, ArrowRight, Tab, Enter, Home, End];
    let plain = [
        Escape,
        Escape,
        Delete,
        Backspace,
        Space,
        F2,
        F5,
        F6,
        F8,
        B,
        E,
        F,
        R,
        L,
        P,
        V,
        I,
        X,
        Y,
        Num1,
        Num2,
        Num3,
        Num4,
        Plus,
        Minus,
        N,
        Q,
        S,
        T,
        U,
        Period,
        CloseBracket,
    ];
    let with_command = [
        Z, Z, Y, D, A, G, K, S, N, Tab, Enter, Delete, Num0, Num1, Num1, Num2, Num2, Num3, Num4, Num4, Num5, Num6, Num7,
    ];
    let sets = [
        (Modifiers::NONE, &moves[..]),
        (Modifiers::SHIFT, &moves),
        (Modifiers::ALT, &moves[..2]),
        (Modifiers::NONE, &plain),
        (Modifiers::COMMAND, &with_command),
    ];
    sets.into_iter().flat_map(|(modifiers, keys)| keys.iter().map(move |&key| (modifiers, key))).collect()
}

/// The middle of any control, or now and then any place at all.
fn target(user: &Driver, dice: &mut Dice) -> Pos2 {
    let is_control = |role| !matches!(role, Role::Label | Role::TextRun | Role::GenericContainer | Role::Window);
    let controls = user.harness.query_all_by(move |node| is_control(node.role()) && node.raw_bounds().is_some());
    let places: Vec<_> = controls.map(|node| node.rect().center()).collect();
    if places.is_empty() || dice.below(3) == 0 {
        pos2(dice.below(1280) as f32, dice.below(720) as f32)
    } else {
        dice.pick(&places)
    }
}

/// With `is_live` the bots play behind the inputs. Their results move controls, so a seed then repeats only roughly.
fn rampage(seed: u64, inputs: usize, level: &Level, is_live: bool) {
    let (mut user, mut dice, keys) = (Driver::launch(), Dice(seed), keys());
    let path = user.path("level.ron");
    crate::store::save_level(level, &path).unwrap();
    let open = |user: &mut Driver| {
        user.app().views = Default::default();
        user.app().workspace.replace_document(Document::open(&path).unwrap());
    };
    open(&mut user);
    user.settle();
    // Few games, and none by the bot that studies a level first, so that results arrive between two inputs.
    user.click("Balance");
    user.click("expert");
    user.fill("Games each", "8");
    user.click("Map");
    let (mut at, mut views, mut edits) = (Pos2::ZERO, std::collections::HashSet::new(), 0);
    for input in 0..inputs {
        let revision = user.app().workspace.revision();
        let button = |pos, button, pressed| Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE };
        let key = |(modifiers, key), pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers };
        let events = match dice.below(20) {
            // A file dialog would write wherever random text led it.
            _ if user.harness.query_all_by_label("Path").next().is_some() => {
                vec![key((Modifiers::NONE, Key::Escape), true)]
            }
            0..6 => {
                at = target(&user, &mut dice);
                let which = dice.pick(&[
                    PointerButton::Primary,
                    PointerButton::Primary,
                    PointerButton::Primary,
                    PointerButton::Secondary,
                ]);
                vec![Event::PointerMoved(at), button(at, which, true), button(at, which, false)]
            }
            6 => vec![button(at, PointerButton::Primary, true)],
            7 => vec![button(at, PointerButton::Primary, false)],
            8..10 => {
                at += vec2(dice.below(160) as f32 - 80.0, dice.below(100) as f32 - 50.0);
                vec![Event::PointerMoved(at)]
            }
            10..13 => vec![Event::Text(dice.pick(&TEXTS[..12]).into())],
            13 => vec![
                [Event::Copy, Event::Cut, Event::Paste(dice.pick(&TEXTS).into()), Event::Zoom(1.7)][dice.below(4)]
                    .clone(),
            ],
            _ => {
                let chord = dice.pick(&keys);
                vec![key(chord, true), key(chord, false)]
            }
        };
        user.harness.input_mut().events.extend(events);
        user.harness.step();
        if user.app().workspace.path().is_none() {
            // Another level was opened, and it has no folder of the test's own.
            open(&mut user);
        }
        let workspace = &mut user.app().workspace;
        workspace.settings.live_balance = is_live;
        views.insert(workspace.view());
        edits += usize::from(workspace.revision() != revision);
        assert_eq!(check::invalid(&workspace.level()), [], "seed {seed}, input {input}");
    }
    assert!(edits > inputs / 100 && views.contains(&View::Waves), "the inputs hardly reached the level: {edits} edits");
    let document = &mut user.app().workspace.document;
    document.end_gesture();
    let end = document.level().clone();
    document.save(&path).unwrap();
    assert_eq!(crate::store::load_level(&path).unwrap(), *end);
    let undone = std::iter::from_fn(|| document.step(Direction::Undo)).count();
    (0..undone).for_each(|_| _ = document.step(Direction::Redo));
    assert_eq!(*document.level(), end);
}

/// `MONKEY_SEEDS=50` makes a longer run.
fn seeds(usual: u64) -> std::ops::RangeInclusive<u64> {
    1..=std::env::var("MONKEY_SEEDS").map_or(usual, |seeds| seeds.parse().unwrap())
}

#[test]
fn thousands_of_random_inputs_break_nothing() {
    seeds(2).for_each(|seed| rampage(seed, 1200, &small_level(), false));
}

#[test]
fn nor_do_they_on_the_examples_while_the_bots_play() {
    for seed in seeds(2) {
        let example = &builtin::EXAMPLES[(seed as usize - 1) % builtin::EXAMPLES.len()];
        rampage(1000 + seed, 800, &builtin::example(example.id).unwrap(), true);
    }
}
