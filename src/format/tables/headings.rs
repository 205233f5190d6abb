//! What becomes of each heading once the layout is known: one column to a field, and the rest skipped, kept or refused.

use super::conversion::{self, Conversion};
use super::header::{Glossary, Heading, Role};
use super::import::Choices;
use super::layout::no_such_column;
use super::plain::PlainTable;
use super::sheet::Row;
use super::text::squeezed;
use super::vocabulary::{LEVEL, is_slip};
use super::{Table, columns, wave_layout};
use crate::format::{Fault, fault::excerpt};
use crate::level::fields::{Record, Value};
use crate::level::{Effect, Preset, did_you_mean, limits};
use std::collections::{BTreeSet, HashSet};

/// Headings for the wait between shots, which is a fire rate upside down.
const WAITS: &str = "cooldown reload reloadtime attackcooldown attackinterval attackdelay firedelay fireinterval";

/// A choice that names no heading or no field is a slip, which would leave the column unread.
pub fn check_mappings(plain: &PlainTable, table: Table, choices: &Choices) -> Result<(), Fault> {
    let numeric = plain.numeric_columns();
    for (from, to) in &choices.columns {
        let found =
            plain.headings.iter().enumerate().find(|(_, heading)| heading.text.eq_ignore_ascii_case(from.trim()));
        let (at, heading) = found.ok_or_else(|| no_such_column(plain, "--column", from))?;
        let field = conversion::Mapping::parse(to).field;
        if heading.role == Role::Unknown && field != LEVEL {
            let hint = if field.contains(['*', '/', '+', '-']) {
                "; convert as in range/32, count*4 or 60/fire_rate".into()
            } else {
                did_you_mean(&field, table.fields())
            };
            return Err(format!("--column: {} have no field `{field}`{hint}", table.name()).into());
        } else if heading.conversion.is_some() && (!numeric.contains(&at) || field == "wave") {
            return Err(format!("--column: `{field}` holds no quantity, so it cannot be converted").into());
        }
    }
    Ok(())
}

/// The columns such as `takes.fire` that mean something for this roster.
fn keyed_fields(preset: &Preset, table: Table) -> BTreeSet<String> {
    let types =
        preset.damage_types().into_iter().chain(preset.enemies.iter().flat_map(|enemy| enemy.takes.keys().cloned()));
    let effects = preset.enemies.iter().flat_map(|enemy| enemy.takes_effects.keys()).map(String::as_str);
    let own_effects = || preset.effects.iter().map(|effect| effect.id.as_str());
    let effects = effects.chain(Effect::BUILT_IN).chain(own_effects()).map(|effect| format!("takes_effects.{effect}"));
    let inflicted = own_effects().map(|effect| format!("inflicts.{effect}"));
    let pooled = preset.enemies.iter().map(|enemy| format!("pool.{}", enemy.id));
    let rows = if let Value::Rows(rows) = preset.get(table.name()) { rows } else { Vec::new() };
    let custom = rows.into_iter().flat_map(|row| row.get("custom").words()).map(|key| format!("custom.{key}"));
    types.map(|name| format!("takes.{name}")).chain(effects).chain(inflicted).chain(pooled).chain(custom).collect()
}

/// Leaves each field with one column. `Takes Fire` is about the roster's `fire`, unless it has a `Fire` too.
pub fn settle_fields(plain: &mut PlainTable, preset: &Preset) -> Result<(), Fault> {
    let keyed = keyed_fields(preset, plain.table);
    for heading in &mut plain.headings {
        if let Role::Field(field) = &mut heading.role
            && !keyed.contains(field)
            && let Some(known) = keyed.iter().find(|name| name.eq_ignore_ascii_case(field))
        {
            field.clone_from(known);
        }
    }
    let own: HashSet<_> = plain.headings.iter().filter(|it| !it.is_synonym).map(|it| it.role.clone()).collect();
    let (mut given, mut synonyms) = (HashSet::new(), Vec::new());
    for heading in &mut plain.headings {
        let (Role::Field(field) | Role::Numbered(field, _)) = heading.role.clone() else { continue };
        if heading.is_synonym && own.contains(&heading.role) {
            heading.role = Role::Unknown;
        } else if !given.insert(heading.role.clone()) {
            let cause = format!("a second column gives `{}`; skip one with --column HEADING=ignore", excerpt(&field));
            return Err(heading.cell.address.fault(&cause));
        } else if heading.is_synonym
            && field != "id"
            && !squeezed(&heading.text).contains(&squeezed(field.rsplit('.').next().unwrap_or_default()))
        {
            synonyms.push(format!("`{}` as `{field}`", excerpt(&heading.text)));
        }
    }
    plain.notes.extend((!synonyms.is_empty()).then(|| format!("Read {}.", synonyms.join(", "))));
    Ok(())
}

/// An unknown column is skipped or kept as a custom field, unless it must have been meant for a field that is lacking.
pub fn settle_unknown(plain: &mut PlainTable, glossary: &Glossary, preset: &Preset, keep: bool) -> Result<(), Fault> {
    let mut given: HashSet<_> = plain.headings.iter().filter_map(Heading::field).map(str::to_owned).collect();
    let has_enemy_columns = plain.headings.iter().any(|heading| matches!(heading.role, Role::Enemy(_)));
    let filled: HashSet<_> = plain.rows.iter().flat_map(Row::filled).map(|(at, _)| at).collect();
    let mut kept = 0;
    for at in 0..plain.headings.len() {
        let Heading { text, cell, role: Role::Unknown, .. } = &plain.headings[at] else { continue };
        let (shown, word) = (excerpt(text), squeezed(text));
        let is_lacking = |field: &String| !given.contains(field);
        if !filled.contains(&at) {
            continue;
        } else if text.is_empty() {
            let first = plain.rows.iter().find(|row| !row.value(at).is_blank()).map(|row| row.value(at).text());
            plain.notes.push(format!(
                "Skipped a column with no heading, which begins with `{}`.",
                excerpt(&first.unwrap_or_default())
            ));
            continue;
        }
        let in_other_units = glossary.vocabulary.field_in_other_units(text).filter(is_lacking);
        if let Some(field) = in_other_units {
            let is_millis = word.ends_with("ms") || word.contains("milli");
            let usual = conversion::likely_units(&field, 0).map_or(Conversion::Times(1.0), |likely| likely.2);
            let advice = conversion::example(
                text,
                &field,
                if is_millis && field != "fire_rate" { Conversion::Over(1000.0) } else { usual },
            );
            return Err(cell
                .address
                .fault(&format!("`{shown}` may not be in the units of `{field}`; convert it, as in {advice}")));
        }
        let enemies = glossary.enemies.iter().filter(|(spelling, _)| has_enemy_columns && is_slip(&word, spelling));
        let field = glossary.vocabulary.mistyped(text).filter(|field| *field != LEVEL && !given.contains(*field));
        // In a roster that has no use for a later field, a heading near its name is likelier a word of its own.
        let later = field.filter(|field| glossary.vocabulary.later_names.contains(*field) && preset.version() == 1);
        if let Some(meant) = field.filter(|_| later.is_none()).or(enemies.map(|(_, &id)| id).min()) {
            let meant = meant.trim_start_matches("add.");
            let cause = format!(
                "unknown column `{shown}`; did you mean `{meant}`? If not, skip it with --column '{shown}=ignore'"
            );
            return Err(cell.address.fault(&cause));
        }
        let is_wait = WAITS.split(' ').any(|wait| word.starts_with(wait))
            && plain.table == Table::Towers
            && !given.contains("fire_rate");
        let advice = match () {
            () if is_wait => format!(
                " Seconds between shots become a rate with {}.",
                conversion::example(text, "fire_rate", Conversion::Inverse(1.0))
            ),
            () if has_enemy_columns => " The level has no enemy of that name.".into(),
            () => later.map(|field| format!(" Did you mean `{field}`?")).unwrap_or_default(),
        };
        let owner =
            if plain.table == Table::Waves && wave_layout::differs_within_a_wave(plain, at) { "group." } else { "" };
        let custom = format!("{owner}custom.{text}");
        let can_keep = plain.table.record_types().iter().any(|it| columns::open(it, &custom).is_some());
        if keep && can_keep && given.insert(custom.clone()) {
            kept += 1;
            if kept > limits::LIST {
                return Err(format!("there are more custom fields than the limit of {}", limits::LIST).into());
            }
            plain.notes.push(format!("Kept the unknown column `{shown}` as `{}`.{advice}", excerpt(&custom)));
            plain.headings[at].role = Role::Field(custom);
        } else {
            plain.notes.push(format!("Skipped the unknown column `{shown}`.{advice}"));
        }
    }
    Ok(())
}
