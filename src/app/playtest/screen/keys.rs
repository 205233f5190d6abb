//! The keyboard.

use super::{GameScreen, Hand};
use crate::level::{TICK_RATE, Targeting, Tower};
use crate::sim::{Command, Refusal};
use crate::ui;
use egui::{Key, Modifiers, Ui};

pub const TOWER_KEYS: [Key; 9] =
    [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6, Key::Num7, Key::Num8, Key::Num9];
pub const ABILITY_KEYS: [Key; 4] = [Key::Q, Key::W, Key::E, Key::R];
const JUMP_TICKS: u64 = 5 * TICK_RATE as u64;

type Shortcut = (Key, fn(&mut GameScreen));

type Applies = fn(&GameScreen) -> bool;

/// What each key does, for the lists that the user reads, and whether it is of any use in a game.
pub const KEY_HELP: &[(&str, &str, Applies)] = &[
    ("Pause or play", "Space", |_| true),
    ("Pick a tower", "1 to 9", |_| true),
    ("Use an ability", "Q, W, E, R", |screen| !screen.game().rules().level().preset.abilities.is_empty()),
    ("Call the next wave", "N", |_| true),
    ("Upgrade, target, sell", "U, T, S", |_| true),
    ("Repair", "X", |screen| screen.game().rules().level().preset.towers.iter().any(Tower::has_hp)),
    ("Move the rally flag", "F", |screen| {
        screen.game().rules().level().preset.towers.iter().any(|tower| !tower.ally.is_empty())
    }),
    ("Pick a hero", "H", |screen| !screen.game().rules().level().heroes.is_empty()),
    ("Slower, faster", "[ and ]", |_| true),
    ("Put down, or deselect", "Esc", |_| true),
    ("Step one tick", "Period", GameScreen::has_timeline),
    ("Back or on by 5 s", "← and →", GameScreen::has_timeline),
];

impl GameScreen {
    pub(super) fn take_keys(&mut self, ui: &Ui) {
        if ui.text_edit_focused() || ui::has_dialog(ui) {
            return;
        }
        let pressed = |key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        // A focused button takes Space and the arrows for itself.
        if ui.memory(|memory| memory.focused().is_none()) {
            self.take_space(ui);
            let now = self.game().tick();
            for (key, tick) in [(Key::ArrowLeft, now.saturating_sub(JUMP_TICKS)), (Key::ArrowRight, now + JUMP_TICKS)] {
                if self.has_timeline() && pressed(key) {
                    self.scrub_to(tick);
                }
            }
        }
        if let Some((tower, _)) = self.offered_towers().into_iter().zip(TOWER_KEYS).find(|it| pressed(it.1)) {
            self.pick_tower(tower);
        }
        if let Some((ability, _)) = self.offered_abilities().into_iter().zip(ABILITY_KEYS).find(|it| pressed(it.1)) {
            self.pick_ability(ability);
        }
        let shortcuts: [Shortcut; 12] = [
            (Key::Escape, Self::let_go),
            (Key::N, Self::call_wave),
            (Key::Period, Self::step),
            (Key::OpenBracket, |screen| screen.clock.shift(-1)),
            (Key::CloseBracket, |screen| screen.clock.shift(1)),
            (Key::U, Self::buy_first_upgrade),
            (Key::T, Self::cycle_targeting),
            (Key::X, Self::repair),
            (Key::F, Self::pick_flag),
            (Key::H, Self::pick_next_hero),
            (Key::S, Self::sell),
            (Key::Delete, Self::sell),
        ];
        shortcuts.into_iter().filter(|(key, _)| pressed(*key)).for_each(|(_, run)| run(self));
    }

    fn take_space(&mut self, ui: &Ui) {
        let (held, released, dragging) = ui.input(|input| {
            (input.key_down(Key::Space), input.key_released(Key::Space), input.pointer.is_decidedly_dragging())
        });
        self.clock.paused ^= released && !self.space_has_panned;
        self.space_has_panned = held && (self.space_has_panned || dragging);
    }

    pub(super) fn let_go(&mut self) {
        (self.hand, self.selected) = (Hand::Empty, None);
    }

    fn buy_first_upgrade(&mut self) {
        let Some(tower) = self.selected_tower() else { return };
        let (at, count) = (tower.cell, self.game().rules().level().preset.towers[tower.kind].upgrades.len());
        let nearness = |command: &Command| match self.session.check(*command) {
            Ok(()) => 0,
            Err(Refusal::GoldShort { cost }) => cost,
            Err(_) => u64::MAX,
        };
        if let Some(command) = (0..count).map(|upgrade| Command::Upgrade { at, upgrade }).min_by_key(nearness) {
            self.act(command);
        }
    }

    fn cycle_targeting(&mut self) {
        let Some(tower) = self.selected_tower() else { return };
        let mode = Targeting::ALL[(tower.targeting as usize + 1) % Targeting::ALL.len()];
        self.act(Command::Target { at: tower.cell, mode });
    }

    pub(super) fn repair(&mut self) {
        if let Some(at) = self.selected_tower().map(|tower| tower.cell) {
            self.act(Command::Repair { at });
        }
    }

    pub(super) fn sell(&mut self) {
        if self.selected.is_some_and(|at| self.act(Command::Sell { at })) {
            self.selected = None;
        }
    }
}
