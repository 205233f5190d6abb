//! Turns real time into ticks.

use crate::level::TICK_RATE;

pub const SPEEDS: [(f64, &str); 7] =
    [(0.5, "½×"), (1.0, "1×"), (2.0, "2×"), (4.0, "4×"), (8.0, "8×"), (16.0, "16×"), (32.0, "32×")];

const NORMAL_GEAR: usize = 1;
/// The fastest that a single button reaches.
const TOP_CYCLED_GEAR: usize = 4;

pub struct Clock {
    pub paused: bool,
    /// An index into `SPEEDS`.
    pub gear: usize,
    /// The part of a tick that has passed and is not yet played.
    owed: f64,
}

impl Default for Clock {
    fn default() -> Self {
        Self { paused: true, gear: NORMAL_GEAR, owed: 0.0 }
    }
}

impl Clock {
    pub fn speed(&self) -> f64 {
        if self.paused { 0.0 } else { SPEEDS[self.gear].0 }
    }

    pub fn shift(&mut self, gears: isize) {
        self.gear = self.gear.saturating_add_signed(gears).min(SPEEDS.len() - 1);
    }

    pub fn is_fast(&self) -> bool {
        self.gear > NORMAL_GEAR
    }

    /// The next speed, and after the fastest the normal one.
    pub fn cycle(&mut self) {
        self.gear = if self.gear < TOP_CYCLED_GEAR { self.gear + 1 } else { NORMAL_GEAR };
    }

    pub fn ticks_in(&mut self, seconds: f32) -> u64 {
        let due = self.owed + f64::from(seconds) * self.speed() * f64::from(TICK_RATE);
        self.owed = due.fract();
        due as u64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_second_of_uneven_frames_holds_sixty_ticks_times_the_speed() {
        for (gear, ticks) in [(0, 30), (1, 60), (6, 1920)] {
            let mut clock = Clock { paused: false, gear, owed: 0.0 };
            let frames = [1.0 / 128.0; 64].into_iter().chain([0.25, 0.125, 0.125]);
            assert_eq!(frames.map(|seconds| clock.ticks_in(seconds)).sum::<u64>(), ticks);
        }
        assert_eq!(Clock::default().ticks_in(1.0), 0);
    }
}
