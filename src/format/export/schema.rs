//! The JSON Schema of the JSON export.

use super::json::{Export, RESOLVED};
use crate::level::fields::{Declared, Field, Kind, Quantity};
use crate::level::{EffectStat, Level, Stat};
use schemars::generate::SchemaSettings;
use serde_json::Value;

/// One schema holds for every format version: a field that came after the first is not required.
pub fn schema() -> String {
    let generator = SchemaSettings::draft2020_12().for_serialize().into_generator();
    let mut schema = generator.into_root_schema_for::<Export>().to_value();
    for record_type in Level::TYPE.with_nested() {
        let record =
            if record_type.name == Level::TYPE.name { &mut schema } else { &mut schema["$defs"][record_type.name] };
        for field in record_type.fields {
            record["properties"].get_mut(field.name).into_iter().for_each(|property| describe(property, field));
        }
        let is_in_every_version = |name: &str| record_type.field(name).is_none_or(|field| field.since == 1);
        if let Some(required) = record["required"].as_array_mut() {
            required.retain(|name| name.as_str().is_some_and(is_in_every_version));
        }
    }
    schema["$defs"]["Upgrade"]["properties"][RESOLVED] = serde_json::json!({
        "description": "Every stat of the tower or ally once it has this upgrade, and those that it comes after.",
        "type": "object",
        "additionalProperties": {"type": "number"},
    });
    format!("{schema:#}\n")
}

fn describe(property: &mut Value, field: &Field) {
    let since = |version| if version > 1 { format!(" Since format version {version}.") } else { String::new() };
    let number = |property: &mut Value, help: String, Quantity { unit, bounds }| {
        let unit = if matches!(unit, "" | "×") { String::new() } else { format!(" Unit: {unit}.") };
        property["description"] = (help + &unit).into();
        (property["minimum"], property["maximum"]) = (bounds.min.into(), bounds.max.into());
    };
    let help = format!("{}{}", field.help, since(field.since));
    property["description"] = help.clone().into();
    if field.is_required {
        property.as_object_mut().into_iter().for_each(|keywords| _ = keywords.shift_remove("default"));
    }
    match field.kind {
        Kind::Number(quantity) => number(property, help, quantity),
        Kind::Map(map) => {
            for (key, entry) in property.get_mut("properties").and_then(Value::as_object_mut).into_iter().flatten() {
                let of_stat = map.stat(key).map(|stat| format!("{}{}", Stat::help(stat), since(stat.since())));
                let help = of_stat.or_else(|| EffectStat::named(key).map(|stat| stat.help().into()));
                help.zip(map.quantity(key).ok()).into_iter().for_each(|(help, quantity)| number(entry, help, quantity));
            }
        }
        _ => {}
    }
}
