//! The cursor's row as a form, drawn from the same columns as the sheet.

use super::Sheet;
use crate::app::{form, looks::Owner, problems, workspace::Workspace};
use crate::editor::table::{Column, Kind, Value, rows};
use crate::level::Place;
use crate::ui::{self, icons, numbers, theme};
use egui::{Label, Popup, RichText, ScrollArea, Ui};

impl Sheet {
    /// `title` names the row. Its problems come first.
    pub fn heading(ui: &mut Ui, workspace: &mut Workspace, place: Place, title: &str) {
        ui.horizontal(|ui| {
            if let Some(figure) = Owner::Row(place).figure(workspace) {
                figure.show(ui, 20.0);
            }
            ui.add(Label::new(RichText::new(title).heading().strong()).truncate());
        });
        ui.add_space(theme::SPACE_XS);
        ui.scope(|ui| {
            for problem in workspace.problems().iter().filter(|problem| problem.place == place).take(3) {
                ui::banner(ui, problems::tone(problem), &problems::sentence(problem));
            }
        });
    }

    pub fn fields(&mut self, ui: &mut Ui, workspace: &mut Workspace, row: Place) {
        let (table, level) = (self.sync(workspace), workspace.level());
        // A wave's own fields show with each of its groups.
        let place_for = |column: &Column| match rows::wave_of(row) {
            Some(wave) if !column.section.is_empty() => Place::Wave(wave),
            _ => row,
        };
        let is_listed =
            |it: &&Column| it.usual.is_none() || self.revealed.contains(&it.key) || it.is_used(&level, place_for(it));
        let is_a_field = |column: &&Column| column.kind != Kind::Derived || !column.section.is_empty();
        let (mut listed, unlisted): (Vec<_>, Vec<_>) = table.columns.iter().filter(is_a_field).partition(is_listed);
        listed.sort_by_key(|it| {
            (it.kind == Kind::Derived, table.columns.iter().position(|first| first.section == it.section))
        });
        let (editable, derived) = listed.split_at(listed.partition_point(|column| column.kind != Kind::Derived));

        self.sections(ui, workspace, editable, &place_for);
        if !unlisted.is_empty() {
            ui.add_space(theme::SPACE_XS);
            let more = ui.push_id("more", |ui| ui::button(ui, icons::PLUS, "Add a field")).inner;
            Popup::menu(&more).show(|ui| {
                ScrollArea::vertical().max_height(360.0).show(ui, |ui| {
                    for column in unlisted {
                        if ui.button(&column.title).on_hover_text(&column.help).clicked() {
                            self.reveal(&column.key);
                        }
                    }
                });
            });
        }
        self.sections(ui, workspace, derived, &place_for);
    }

    fn sections(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        columns: &[&Column],
        place_for: &dyn Fn(&Column) -> Place,
    ) {
        for section in columns.chunk_by(|a, b| a.section == b.section) {
            if !section[0].section.is_empty() {
                ui::section(ui, section[0].section);
            }
            for column in section {
                let row = place_for(column);
                let value = column.get(&workspace.level(), row);
                let field = |ui: &mut Ui| {
                    form::field(ui, workspace, &column.title, &column.help, |ui| input(ui, column, value))
                };
                if let Some(value) = ui.push_id((&column.key, format!("{row:?}")), field).inner {
                    self.reveal(&column.key);
                    workspace
                        .try_edit(&format!("Change {}", column.title.to_lowercase()), |it| column.set(it, row, value));
                }
            }
        }
    }
}

fn input(ui: &mut Ui, column: &Column, value: Value) -> Option<Value> {
    let name = format!("{} field", column.key);
    match (&column.kind, value) {
        (Kind::Number(bounds), Value::Number(number)) => {
            ui::number_field(ui, &name, number, form::spec(column.unit, *bounds)).map(Value::Number)
        }
        (_, Value::Flag(mut flag)) => {
            ui.checkbox(&mut flag, "").accessible_name(name).changed().then_some(Value::Flag(flag))
        }
        (Kind::Text, Value::Text(text)) => {
            ui::text_field(ui, &name, &text, "").map(|text| Value::Text(text.trim().into()))
        }
        (Kind::Choice(options), Value::Text(text)) => {
            let shown = |option: &str| if option.is_empty() { column.placeholder } else { option }.to_owned();
            let picked = ui::choice(ui, &name, &shown(&text), options.iter().map(|option| shown(option)));
            picked.map(|index| Value::Text(options[index].clone()))
        }
        (_, value) => {
            ui.spacing_mut().item_spacing.x = theme::SPACE_XS;
            ui.label(value.number().map_or("–".into(), numbers::brief));
            ui.weak(if value.number().is_some() { column.unit } else { "" });
            None
        }
    }
}
