//! A fingerprint of all that decides how a game goes on. It leaves out when the engine means to look at what.

use super::Game;
use super::stores::{Body, Course};
use crate::level::Point;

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

    /// To a billionth of a tile, since a walker's place rounds by the lane that it happens to be on.
    fn point(&mut self, point: Point) {
        self.words(&[point.x, point.y].map(|value| (value * 1e9 + 0.37).floor() as i64 as u64));
    }
}

impl Game {
    /// Equal for equal games, on every platform, however they were advanced.
    pub fn state_hash(&self) -> u64 {
        let (mut print, tally) = (Fingerprint(0xcbf2_9ce4_8422_2325), self.tally());
        let (outcome, countdown) =
            (self.outcome.map_or(0, |outcome| 1 + outcome as u64), self.countdown().unwrap_or(u64::MAX));
        print.words(&[self.tick(), outcome, self.gold(), self.lives(), countdown, self.stall.last_change.into()]);
        print.words(&[
            tally.kills,
            tally.leaks,
            tally.shots,
            tally.earned,
            tally.spent,
            tally.towers_lost,
            tally.allies_lost,
        ]);
        print.words(&[self.dice.routes.state(), self.dice.combat.state(), self.dice.enemies.state()]);
        print.numbers(&[self.accounts.bounty_owed()]);
        print.point(Point::new(tally.leaked_health, 0.0));
        self.ready_at.abilities.iter().chain(&self.ready_at.towers).for_each(|&tick| print.words(&[tick.into()]));
        for wave in self.waves() {
            let cleared = wave.cleared.unwrap_or_default();
            print.words(&[wave.started_at, wave.lives_lost, cleared.tick, cleared.lives, cleared.gold]);
        }
        // A lost game stops in mid-tick, and what was on the move then decides nothing.
        if self.outcome.is_none() {
            self.print_defenders(&mut print);
            self.print_enemies(&mut print);
            self.print_shots(&mut print);
        }
        print.0
    }

    fn print_body(&self, body: &Body, print: &mut Fingerprint) {
        print.point(Point::new(body.health.hp(self.moves), body.health.full()));
        let running = body.effects.applications().filter(|(_, ends)| *ends > self.tick);
        running.for_each(|(effect, ends)| print.words(&[effect as u64, ends.into()]));
        body.attacks.iter().for_each(|&attack| print.words(&self.attacks[attack].fingerprint()));
    }

    fn print_defenders(&self, print: &mut Fingerprint) {
        for defender in self.defenders.towers().iter().chain(self.defenders.allies()).map(|&id| &self.defenders[id]) {
            print.words(&[defender.serial(), defender.kind as u64, defender.upgrades.0, defender.kills]);
            print.point(defender.at());
            self.print_body(&defender.body, print);
            let foe = defender.ally().and_then(|ally| ally.foe);
            print.words(&[foe.map_or(u64::MAX, |foe| self.enemies.motion(foe).serial)]);
        }
    }

    fn print_enemies(&self, print: &mut Fingerprint) {
        let mut living: Vec<_> = self.enemies.living().collect();
        living.sort_unstable_by_key(|&id| self.enemies.motion(id).serial);
        for id in living {
            let (enemy, motion) = (&self.enemies[id], self.enemies.motion(id));
            print.words(&[motion.serial, motion.kind.into(), motion.left(self.moves) as u64, enemy.born.into()]);
            print.point(self.enemies.position(id, self.moves));
            self.print_body(&enemy.body, print);
            for timers in [&enemy.ailments.slow, &enemy.ailments.burn, &enemy.ailments.shred] {
                timers.running(self.tick).for_each(|timer| print.words(&[timer.strength.to_bits(), timer.ends.into()]));
            }
        }
    }

    fn print_shots(&self, print: &mut Fingerprint) {
        let mut shots: Vec<_> = self.shots.iter().map(|(_, shot)| shot).zip(self.shots()).collect();
        shots.sort_unstable_by_key(|(shot, _)| shot.serial());
        for (shot, view) in shots {
            let target =
                if let Course::AtEnemy(target) = shot.course() { self.enemies.motion(target).serial } else { 0 };
            print.words(&[shot.serial(), target]);
            print.numbers(&[shot.damage]);
            print.point(view.at);
        }
    }
}
