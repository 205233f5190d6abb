//! What armor leaves of a strike.

/// `floor` is the share of the damage that always gets through.
#[inline(always)]
pub fn past_armor(damage: f64, armor: f64, floor: f64) -> f64 {
    let (pierced, least) = (damage - armor, damage * floor);
    // One instruction, where `max` would also allow for NaN.
    if pierced > least { pierced } else { least }
}
