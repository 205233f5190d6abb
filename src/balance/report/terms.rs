//! What each measure means, in the sentence that is shown beside it. The manual's glossary uses the same words.

pub const STILL_ALIVE: &str = "The share of games that are not lost yet.";
pub const BREAKING_POINT: &str = "The breaking point is the factor on all enemy hp at which a bot starts to lose. At \
    1.30× the enemies could have 30% more hp, and below 1× it mostly loses.";
pub const STRENGTH: &str = "Strength is the breaking point, as a share of that with everything allowed. At 70%, \
    enemies must have 30% less hp to be beaten as often.";
pub const HEADROOM: &str = "Headroom is the factor on one wave's hp that the defence could have taken. At 2× the wave \
    could be twice as tough, and below 1× it is too tough. It stops at 16×.";
pub const REAL: &str = "A change is real when chance cannot explain it, even with so many figures to stray among. One \
    that is within noise may be nothing, or may need more games to show.";
