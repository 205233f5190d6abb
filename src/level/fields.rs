//! The plain numbers of each kind of row, each declared once with its unit, limits and help.

use super::{Ability, Economy, Enemy, Group, Preset, Route, Scale, Tower, Upgrade, Wave, limits, limits::Bounds};

pub struct NumberField<Row> {
    pub name: &'static str,
    pub unit: &'static str,
    pub bounds: Bounds,
    pub help: &'static str,
    pub get: fn(&Row) -> f64,
    /// Takes a value within `bounds`.
    pub set: fn(&mut Row, f64),
}

/// A row with numbers. A tower's stats are declared in [`Stat`](super::Stat).
pub trait HasNumbers: Sized + 'static {
    const NUMBERS: &'static [NumberField<Self>];

    fn number(name: &str) -> Option<&'static NumberField<Self>> {
        Self::NUMBERS.iter().find(|field| field.name == name)
    }
}

macro_rules! numbers {
    ($($row:ty { $($field:ident $unit:literal $bounds:expr, $help:literal;)* })*) => {$(
        impl HasNumbers for $row {
            const NUMBERS: &'static [NumberField<Self>] = &[$(NumberField {
                name: stringify!($field),
                unit: $unit,
                bounds: $bounds,
                help: $help,
                get: |row| row.$field as f64,
                set: |row, value| row.$field = value as _,
            }),*];
        }
    )*};
}

pub(super) use numbers;

numbers! {
    Economy {
        gold "gold" Bounds::WHOLE_AMOUNT, "Gold at the start.";
        lives "lives" Bounds::whole(1.0, 1e12), "Lives at the start.";
        refund "" Bounds::FRACTION, "The share of the gold spent on a tower that selling it returns.";
        income "gold/s" Bounds::AMOUNT, "Gold that comes in by the second.";
        interest "" Bounds::FACTOR, "The share of the gold held that each cleared wave pays.";
        interest_cap "gold" Bounds::WHOLE_AMOUNT, "The most interest that one wave pays.";
        early_bonus "gold/s" Bounds::AMOUNT, "Gold for each second of countdown skipped by calling a wave.";
    }
    Scale {
        hp "×" Bounds::FACTOR, "The factor on enemy hp.";
        speed "×" Bounds::FACTOR, "The factor on enemy speed.";
        count "×" Bounds::FACTOR, "The factor on the number of enemies in a group.";
        bounty "×" Bounds::FACTOR, "The factor on bounties.";
    }
    Route {
        weight "" Bounds::FACTOR, "How often enemies with no route draw this one. At 0 it is taken only by name.";
    }
    Wave {
        countdown "s" Bounds::SECONDS, "The pause before the wave starts.";
        bonus "gold" Bounds::WHOLE_AMOUNT, "Gold paid when the wave is cleared.";
        repeat "×" Bounds::whole(0.0, limits::WAVES as f64), "How many waves this row stands for.";
    }
    Group {
        count "" Bounds::COUNT, "How many enemies come, before scaling.";
        interval "s" Bounds::SECONDS, "The time from one enemy to the next.";
        delay "s" Bounds::SECONDS, "The time from the wave's start to the first enemy.";
    }
    Preset {
        armor_floor "" Bounds::FRACTION, "The share of a shot's damage that always gets through armor.";
    }
    Tower {
        cost "gold" Bounds::WHOLE_AMOUNT, "The price to build.";
        max_branches "" Bounds::whole(0.0, 1000.0), "How many upgrades with no parent one tower may buy.";
    }
    Upgrade {
        cost "gold" Bounds::WHOLE_AMOUNT, "The price of this step alone.";
    }
    Enemy {
        hp "hp" Bounds::HP, "Full health, before the wave's scale.";
        speed "tiles/s" Bounds::SPEED, "Speed, before the wave's scale.";
        bounty "gold" Bounds::AMOUNT, "Gold paid for the kill.";
        lives "lives" Bounds::WHOLE_AMOUNT, "Lives lost when it reaches the goal.";
        armor "hp" Bounds::AMOUNT, "Taken off the damage of every strike.";
        regen "hp/s" Bounds::AMOUNT, "What it regains at each full second.";
        heal "hp/s" Bounds::AMOUNT, "What it gives every other enemy in healing range at each full second.";
        heal_range "tiles" Bounds::FACTOR, "How far its healing reaches.";
    }
    Ability {
        cooldown "s" Bounds::real(1.0 / 60.0 - 1e-7, 3600.0), "The wait between uses.";
        cost "gold" Bounds::WHOLE_AMOUNT, "The price of each use.";
        radius "tiles" Bounds::FACTOR, "How far from the chosen point it strikes.";
        damage "hp" Bounds::AMOUNT, "What it removes from each enemy, before armor.";
        slow "" Bounds::FRACTION, "The share of its speed that a struck enemy loses.";
        slow_time "s" Bounds::SECONDS, "How long the slow lasts.";
        gold "gold" Bounds::WHOLE_AMOUNT, "Gold paid at each use.";
    }
}
