//! The rules that the shortcuts allow for. A level that uses any other is played exhaustively, so a new stat or field is
//! right from its first day, and fast once it has been thought about and listed here.

use crate::level::fields::{self, Kind};
use crate::level::{Level, Place};

/// By kind of row: its fields that change play.
const FIELDS: &[(&str, &str)] = &[
    ("Level", "economy scale growth increase pacing banned tiles routes sealing preset built heroes waves targets"),
    ("Economy", "gold lives selling refund income interest interest_cap early_bonus repair"),
    ("Scale", FACTORS),
    ("Increase", FACTORS),
    ("Route", "id mode points weight"),
    ("BuiltTower", "tower at upgrades"),
    ("Hero", "ally at"),
    ("Wave", "countdown bonus repeat scale groups"),
    ("Group", "enemy pool draw_once count fixed_count interval delay route"),
    ("Preset", "armor_floor towers enemies abilities allies effects skills"),
    ("Tower", ATTACK),
    ("Tower", "cost fixed_targeting max_branches skills aura ally size ground recharge upgrades"),
    ("Ally", ATTACK),
    ("Ally", "skills upgrades"),
    ("Skill", ATTACK),
    ("Skill", "on cooldown first below on_death gold spawn"),
    ("Upgrade", "id cost kills after excludes set add multiply hits detects damage_type flight inflicts"),
    ("Upgrade", "skills drops aura ally"),
    ("Enemy", "id hp speed bounty lives armor flying hidden takes takes_effects regen heal heal_range children"),
    ("Enemy", "stats hits halts inflicts skills radius priority evasion overflow siege siege_times leak_by_hp"),
    ("Enemy", "hp_spread speed_spread"),
    ("Child", "enemy count"),
    ("Ability", "id cooldown cost radius whole_map damage damage_type slow slow_time gold inflicts ally troops"),
    ("Effect", "id time stacks stun inherited add multiply"),
];
/// Kinds of row that only say how something is drawn.
const LOOKS: [&str; 2] = ["Look", "TileLooks"];
const FACTORS: &str = "hp speed count bounty armor damage";
const ATTACK: &str = "id stats targeting hits detects damage_type flight faces lock fresh_first inflicts";

const STATS: &str = "damage spread crit_chance crit_bonus range fire_rate shot_speed extra_targets splash chain \
    chain_range chain_decay slow slow_time burn burn_time shred shred_time boost_damage boost_rate wave_income breadth \
    ramp ramp_max reload_spread shot_range shot_radius pierce flight_time lead scatter extra_shots fan gap \
    splash_falloff splash_cap damage_share push heal heal_share hp armor regen regen_delay build_time uses lifetime \
    troops rally_range speed sight respawn";

fn lists(names: &str, name: &str) -> bool {
    names.split(' ').any(|known| known == name)
}

pub fn know_every_rule_of(level: &Level) -> bool {
    unknown_rule(level, FIELDS, STATS).is_none()
}

/// The name of the first field or stat in use that is not listed.
fn unknown_rule(level: &Level, fields: &[(&str, &str)], stats: &str) -> Option<&'static str> {
    let mut unknown = None;
    fields::walk(level, Place::Level, &mut |visit| {
        let (row, field) = (visit.record.record_type().name, visit.field);
        if !field.changes_play()
            || lists("name notes", field.name)
            || LOOKS.contains(&row)
            || visit.record.is_default(field.name)
        {
            return;
        }
        if !fields.iter().any(|&(kind, names)| kind == row && lists(names, field.name)) {
            unknown = unknown.or(Some(field.name));
        } else if let Kind::Map(map) = field.kind {
            let mut used = visit.value.words().into_iter().filter_map(|key| map.stat(key)).map(|stat| stat.name());
            unknown = unknown.or_else(|| used.find(|name| !lists(stats, name)));
        }
    });
    unknown
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::tests::random;

    #[test]
    fn a_rule_that_is_not_listed_is_noticed() {
        let level = random::level(1, true);
        assert_eq!(unknown_rule(&level, FIELDS, &STATS.replace("fire_rate", "")), Some("fire_rate"));
        assert_eq!(unknown_rule(&level, &FIELDS[..FIELDS.len() - 2], STATS), Some("id"));
        (0..20).for_each(|seed| assert_eq!(unknown_rule(&random::level_of_version_2(seed), FIELDS, STATS), None));
    }
}
