//! The stated limits on sizes and numbers.

pub const FILE_BYTES: u64 = 32 << 20;
pub const MAP_SIDE: usize = 512;
/// Of a sprite or a backdrop, in pixels.
pub const IMAGE_SIDE: u32 = 4096;
pub const ROUTES: usize = 64;
pub const ROUTE_POINTS: usize = 4096;
/// On all `Pathfind` routes together.
pub const PATHFIND_POINTS: usize = 256;
pub const COORDINATE: f64 = 1024.0;
pub const TOWERS: usize = 256;
pub const UPGRADES: usize = 64;
pub const ENEMIES: usize = 1024;
pub const ABILITIES: usize = 64;
pub const ALLIES: usize = 256;
pub const EFFECTS: usize = 256;
pub const SKILLS: usize = 256;
pub const HEROES: usize = 8;
pub const BUILT_TOWERS: usize = 4096;
pub const WAVES: u64 = 10_000;
pub const GROUP_COUNT: u64 = 100_000;
pub const LIVING_ENEMIES: usize = 20_000;
pub const LIVING_ALLIES: usize = 2000;
pub const SHOTS_IN_FLIGHT: usize = 100_000;
pub const CAMPAIGN_LEVELS: usize = 256;
/// Of its levels together, each with its preset.
pub const CAMPAIGN_BYTES: u64 = 2 * FILE_BYTES;
/// Every tower, upgrade and ability of the largest roster.
pub const BANS: usize = TOWERS + (TOWERS + ALLIES) * UPGRADES + ABILITIES;
/// A list or map with no limit of its own.
pub const LIST: usize = 1024;
/// A list of choices, or an upgrade's `excludes`, which checks compare pair by pair.
pub const SHORT_LIST: usize = UPGRADES;
/// An id, damage type or custom field's name, which is copied into each path and loadout.
pub const ID_CHARACTERS: usize = 1000;
/// Of one recorded game, unpacked.
pub const RECORDING_BYTES: usize = 4 << 20;
pub const RECORDED_STEPS: usize = 50_000;
pub const RECORDINGS_A_FILE: usize = 10_000;
pub const GOLD: u64 = 1_000_000_000_000;

/// The values that a number may take.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub min: f64,
    pub max: f64,
    pub whole: bool,
}

impl Bounds {
    pub const AMOUNT: Self = Self::real(0.0, GOLD as f64);
    pub const WHOLE_AMOUNT: Self = Self::whole(0.0, GOLD as f64);
    pub const FACTOR: Self = Self::real(0.0, 1000.0);
    pub const FRACTION: Self = Self::real(0.0, 1.0);
    pub const SECONDS: Self = Self::real(0.0, 3600.0);
    pub const HP: Self = Self::real(0.001, 1e12);
    pub const SPEED: Self = Self::real(0.001, 100.0);
    /// A speed that may be 0.
    pub const PACE: Self = Self::real(0.0, 100.0);
    pub const ANGLE: Self = Self::real(0.0, 360.0);
    /// Troops, stacks and extra shots.
    pub const FEW: Self = Self::real(0.0, 64.0);
    pub const COOLDOWN: Self = Self::real(1.0 / 60.0 - 1e-7, 3600.0);
    /// How often something has happened.
    pub const TALLY: Self = Self::whole(0.0, 1e9);
    pub const COUNT: Self = Self::whole(0.0, GROUP_COUNT as f64);

    pub const fn real(min: f64, max: f64) -> Self {
        Self { min, max, whole: false }
    }

    pub const fn whole(min: f64, max: f64) -> Self {
        Self { min, max, whole: true }
    }

    /// The nearest allowed value.
    pub fn clamp(self, value: f64) -> f64 {
        let value = if self.whole { value.round() } else { value };
        if value.is_nan() { self.min } else { value.clamp(self.min, self.max) }
    }

    /// The error continues a sentence that begins with the number's name.
    pub fn check(self, value: f64) -> Result<(), String> {
        if !value.is_finite() {
            Err(format!("must be a finite number, not {value}"))
        } else if value < self.min {
            Err(format!("must be at least {}, not {}", brief(self.min), brief(value)))
        } else if value > self.max {
            Err(format!("is {}, past the limit of {}", brief(value), brief(self.max)))
        } else if self.whole && value.fract() != 0.0 {
            Err(format!("must be a whole number, not {value}"))
        } else {
            Ok(())
        }
    }
}

fn brief(value: f64) -> String {
    if value.abs() >= 1e12 { format!("{value:e}") } else { value.to_string() }
}

pub fn check_map_size(width: usize, height: usize) -> Result<(), String> {
    if width == 0 || height == 0 {
        Err("the map is empty; it needs at least one row with one tile".into())
    } else if width > MAP_SIDE || height > MAP_SIDE {
        Err(format!("the map is {width} × {height} tiles, past the limit of {MAP_SIDE} × {MAP_SIDE}"))
    } else {
        Ok(())
    }
}
