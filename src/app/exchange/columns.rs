//! The rows of the table dialog that say what each column is, and which of the sheet's rows to read.

use crate::format::tables::{self, Choices, Conversion, Mapping, SheetColumn, Table};
use crate::ui::{self, NumberSpec, icons};
use egui::Ui;

const CONVERSIONS: [(&str, Option<Conversion>); 4] = [
    ("as it is", None),
    ("times", Some(Conversion::Times(1.0))),
    ("divided by", Some(Conversion::Over(32.0))),
    ("divided into", Some(Conversion::Inverse(60.0))),
];
const FACTOR: NumberSpec = NumberSpec { unit: "", min: 1e-6, max: 1e6, whole: false };

/// A row for each condition, and one to add another.
pub fn filters(ui: &mut Ui, columns: &[SheetColumn], choices: &mut Choices) {
    let varied: Vec<_> = columns.iter().filter(|column| column.values.len() > 1).collect();
    let help = "For a sheet that holds several levels or difficulties.";
    choices.only.retain_mut(|(heading, value)| {
        let values = columns.iter().find(|column| column.heading == *heading).map_or(&[][..], |it| &it.values);
        ui::property(ui, &format!("Where {heading} is"), help, |ui| {
            if let Some(index) = ui::choice(ui, &format!("Value of {heading}"), value, values) {
                value.clone_from(&values[index]);
            }
            !ui::icon_button(ui, icons::X, &format!("Read rows of any {heading}")).clicked()
        })
    });
    let free: Vec<_> = varied.iter().filter(|it| choices.only.iter().all(|only| only.0 != it.heading)).collect();
    let (label, shown) =
        if choices.only.is_empty() { ("Only rows by", "All rows") } else { ("And by", "Nothing else") };
    let headings = free.iter().map(|it| format!("{} ({}, {}…)", it.heading, it.values[0], it.values[1]));
    if !free.is_empty()
        && let Some(index) = ui::property(ui, label, help, |ui| ui::choice(ui, "Column to filter by", shown, headings))
    {
        choices.only.push((free[index].heading.clone(), free[index].values[0].clone()));
    }
}

pub fn mappings(ui: &mut Ui, table: Table, columns: &[SheetColumn], choices: &mut Choices) {
    let fields: Vec<_> = [tables::IGNORE].into_iter().chain(table.fields()).collect();
    for (index, column) in columns.iter().enumerate() {
        let is_filter = choices.only.iter().any(|only| only.0 == column.heading);
        let unknown = if is_filter {
            "picks the rows"
        } else if choices.keep_unknown {
            "custom field"
        } else {
            "unknown"
        };
        let before = match choices.columns.get(&column.heading) {
            Some(chosen) => Mapping::parse(chosen),
            None => Mapping { field: column.read_as.as_deref().unwrap_or(unknown).into(), conversion: None },
        };
        let (mut mapping, heading) = (before.clone(), &column.heading);
        let help = format!("{heading}: {}", column.values[..column.values.len().min(6)].join(", "));
        ui.push_id(index, |ui| {
            ui::property(ui, heading, &help, |ui| {
                if let Some(picked) = ui::choice(ui, &format!("{heading} is"), &mapping.field, &fields) {
                    mapping = Mapping { field: fields[picked].into(), conversion: None };
                }
                if column.is_numeric || mapping.conversion.is_some() {
                    conversion(ui, heading, &mut mapping.conversion);
                }
            })
        });
        if mapping != before {
            choices.columns.insert(heading.clone(), mapping.to_string());
        }
    }
}

fn conversion(ui: &mut Ui, heading: &str, conversion: &mut Option<Conversion>) {
    let kind = |conversion: &Option<Conversion>| conversion.as_ref().map(std::mem::discriminant);
    let shown = CONVERSIONS.iter().find(|it| kind(&it.1) == kind(conversion)).map_or("", |it| it.0);
    let picked = ui.scope(|ui| {
        ui.set_max_width(104.0);
        ui::choice(ui, &format!("Conversion of {heading}"), shown, CONVERSIONS.map(|it| it.0))
    });
    if let Some(index) = picked.inner.filter(|&index| CONVERSIONS[index].0 != shown) {
        *conversion = CONVERSIONS[index].1;
    }
    if let Some(Conversion::Times(number) | Conversion::Over(number) | Conversion::Inverse(number)) = conversion {
        *number = ui::number_field(ui, &format!("Factor of {heading}"), *number, FACTOR).unwrap_or(*number);
    }
}
