//! A fingerprint of all that decides how a game goes on. It leaves out when the engine means to look at what.

use super::Game;

/// FNV-1a over words, with a rotation so that high bits reach low ones.
struct Fingerprint(u64);

impl Fingerprint {
    fn words(&mut self, words: &[u64]) {
        for word in words {
            self.0 = (self.0 ^ word).wrapping_mul(0x0000_0100_0000_01b3).rotate_left(29);
        }
    }

    fn numbers(&mut self, numbers: &[f64]) {
        numbers.iter().for_each(|number| self.words(&[number.to_bits()]));
    }
}

impl Game {
    /// Equal for equal games, on every platform, however they were advanced.
    pub fn state_hash(&self) -> u64 {
        let (mut print, tally) = (Fingerprint(0xcbf2_9ce4_8422_2325), &self.tally);
        let outcome = self.outcome.map_or(0, |outcome| 1 + outcome as u64);
        print.words(&[self.tick(), outcome, self.gold, self.lives, self.next_wave_at.into(), self.last_change.into()]);
        print.words(&[tally.kills, tally.leaks, tally.shots, tally.earned, tally.spent]);
        print.words(&[self.route_dice.state(), self.combat_dice.state()]);
        print.numbers(&[self.bounty_owed, tally.leaked_health]);
        self.abilities_ready_at.iter().for_each(|&tick| print.words(&[tick.into()]));
        for wave in &self.waves {
            let cleared = wave.cleared.unwrap_or_default();
            print.words(&[wave.started_at, wave.to_appear, wave.to_go, cleared.tick, cleared.lives, cleared.gold]);
        }
        for tower in &self.towers {
            print.words(&[tower.kind as u64, tower.cell.x as u64, tower.cell.y as u64]);
            print.words(&[tower.upgrades.0, tower.targeting as u64, tower.spent, tower.loaded_at]);
        }
        // A lost game stops in mid-tick, and what was on the move then decides nothing.
        if self.outcome.is_none() {
            self.print_movers(&mut print);
        }
        print.0
    }

    fn print_movers(&self, print: &mut Fingerprint) {
        let mut slots: Vec<_> = self.living_slots().collect();
        slots.sort_unstable_by_key(|&slot| self.motions[slot].serial);
        for slot in slots {
            let (enemy, motion, at) = (&self.enemies[slot], &self.motions[slot], self.position(slot, self.tick));
            print.words(&[motion.serial, motion.kind.into(), motion.left(self.tick) as u64, enemy.born.into()]);
            print.numbers(&[at.x, at.y, enemy.hp_after(self.tick)]);
            for timer in enemy.effects.iter().flat_map(|timers| timers.running(self.tick)) {
                print.words(&[timer.strength.to_bits(), timer.ends.into()]);
            }
        }
        let mut shots: Vec<_> = self.shots.iter().filter(|shot| shot.serial != 0).collect();
        shots.sort_unstable_by_key(|shot| shot.serial);
        for shot in shots {
            let at = self.flown(shot, self.tick).0.at;
            print.words(&[shot.serial, self.motions[shot.target as usize].serial]);
            print.numbers(&[at.x, at.y, shot.damage]);
        }
    }
}
