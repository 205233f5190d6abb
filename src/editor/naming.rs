//! Places and problems in a designer's words, where the command line gives parameter paths.

use super::{ids, table::title_of};
use crate::level::{Level, Place, Problem, Severity, fields::RowKind};

/// `Tower Archer`, `Wave row 3, group 1`. `None` for the level, its roster or its map as a whole.
pub fn name_of(level: &Level, place: Place) -> Option<String> {
    let id = |place| ids::label_of(level, place);
    Some(match place {
        Place::Level | Place::Preset | Place::Map => return None,
        Place::Route(_) => format!("Route {}", id(place)?),
        Place::Tower(_) => format!("Tower {}", id(place)?),
        Place::Upgrade { tower, .. } => format!("Upgrade {} of {}", id(place)?, id(Place::Tower(tower))?),
        Place::Enemy(_) => format!("Enemy {}", id(place)?),
        Place::Ability(_) => format!("Ability {}", id(place)?),
        Place::Ally(_) => format!("Ally {}", id(place)?),
        Place::AllyUpgrade { ally, .. } => format!("Upgrade {} of {}", id(place)?, id(Place::Ally(ally))?),
        Place::Effect(_) => format!("Effect {}", id(place)?),
        Place::Skill(_) => format!("Skill {}", id(place)?),
        Place::Built(index) => format!("Built tower {}", level.built.get(index).map(|_| index + 1)?),
        Place::Hero(index) => format!("Hero {}", label(level, RowKind::Ally, place, &level.heroes.get(index)?.ally)),
        Place::Wave(wave) => format!("Wave row {}", level.waves.get(wave).map(|_| wave + 1)?),
        Place::Group { wave, group } => format!("Wave row {}, group {}", wave + 1, group + 1),
    })
}

/// The name of the row that a link at `from` gives by its id, or that id if there is no such row.
pub fn label<'a>(level: &'a Level, kind: RowKind, from: Place, id: &'a str) -> &'a str {
    level.place_of(kind, from, id).and_then(|row| ids::label_of(level, row)).unwrap_or(id)
}

/// A problem's message, after the name of its place.
pub fn describe(level: &Level, problem: &Problem) -> String {
    // The message about a refused value, such as "must be at least 0", leaves the field for the path to name.
    let is_refused = problem.severity == Severity::Invalid;
    let field = problem.path.rsplit('.').next().filter(|field| {
        is_refused && field.parse::<usize>().is_err() && ids::id_of(level, problem.place).is_none_or(|id| id != *field)
    });
    match (name_of(level, problem.place), field.map(title_of)) {
        (Some(place), Some(field)) => format!("{place}, {}: {}", field.to_lowercase(), problem.message),
        (Some(subject), None) | (None, Some(subject)) => format!("{subject}: {}", problem.message),
        (None, None) => problem.message.clone(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::level::check;

    #[test]
    fn a_problem_names_its_place_and_no_path() {
        let first_after = |change: fn(&mut Level)| {
            let mut level = crate::editor::tests::small_level();
            change(&mut level);
            describe(&level, &check::all(&level)[0])
        };
        assert_eq!(first_after(|it| it.routes.clear()), "the level has no route yet");
        assert_eq!(first_after(|it| it.waves.clear()), "the level has no wave yet");
        assert_eq!(
            first_after(|it| it.waves[1].groups[0].enemy = "yeti".into()),
            "Wave row 2, group 1: there is no enemy `yeti`"
        );
        assert_eq!(
            first_after(|it| it.preset.enemies[0].armor = -1.0),
            "Enemy grunt, armor: must be at least 0, not -1"
        );
    }
}
