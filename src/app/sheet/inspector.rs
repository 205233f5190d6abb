//! The cursor's row as a form, drawn from the same columns as the sheet.

use super::{Sheet, actions::column_list, links};
use crate::app::{custom, form, looks::Owner, problems, workspace::Workspace};
use crate::editor::table::{Column, Kind, Value, rows};
use crate::editor::{ids, naming, sentence};
use crate::level::Place;
use crate::level::check::{self, Fit};
use crate::ui::{self, icons, numbers, theme};
use egui::{Label, Popup, PopupCloseBehavior, RichText, Ui};

const MOST_USERS: usize = 12;

impl Sheet {
    /// `title` names the row. What it does, and its problems, come first.
    pub fn heading(ui: &mut Ui, workspace: &mut Workspace, place: Place, title: &str) {
        ui.horizontal(|ui| {
            if let Some(figure) = Owner::Row(place).figure(workspace) {
                figure.show(ui, 20.0);
            }
            ui.add(Label::new(RichText::new(title).heading().strong()).truncate());
        });
        ui.scope(|ui| {
            sentence::of(&workspace.level(), place).into_iter().for_each(|sentence| ui::hint(ui, &sentence));
            ui.add_space(theme::SPACE_XS);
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
        let fits = check::fits(&level, row, &table.columns.iter().map(|column| column.field).collect::<Vec<_>>());
        let (mut listed, mut unlisted) = (Vec::new(), Vec::new());
        let is_given =
            |column: &Column| ![&Value::Blank, &column.cleared].contains(&&column.get(&level, place_for(column)));
        // The flags of one list, such as what it hits, make sense only together.
        let lists: Vec<_> =
            table.columns.iter().filter(|it| it.kind == Kind::Flag && is_given(it)).map(|it| it.field).collect();
        for (column, fit) in table.columns.iter().zip(fits) {
            let is_optional = column.usual.is_some() || column.field.1.is_some();
            match fit {
                _ if column.kind == Kind::Derived && column.section.is_empty() => {}
                // A value that does nothing is shown all the same, so that it can be taken out.
                _ if is_given(column) || lists.contains(&column.field) => listed.push(column),
                Fit::Ignored => {}
                Fit::Possible if is_optional && !self.revealed.contains(&column.key) => unlisted.push(column),
                Fit::Possible | Fit::Invited => listed.push(column),
            }
        }
        listed.sort_by_key(|it| {
            // A choice, such as a flight, comes before the numbers that depend on it.
            let leads = matches!(it.kind, Kind::Choice(_)) && !it.section.is_empty();
            (it.kind == Kind::Derived, table.columns.iter().position(|first| first.section == it.section), !leads)
        });
        let (editable, derived) = listed.split_at(listed.partition_point(|column| column.kind != Kind::Derived));

        self.sections(ui, workspace, editable, &place_for);
        ui.add_space(theme::SPACE_XS);
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = theme::SPACE_XS;
            self.add_field_button(ui, &unlisted);
            match (row, rows::wave_of(row)) {
                (Place::Group { .. }, Some(wave)) => {
                    custom::add_button(ui, workspace, &[(Place::Wave(wave), "Of the wave"), (row, "Of the group")])
                }
                _ => custom::add_button(ui, workspace, &[(row, "")]),
            }
        });
        self.sections(ui, workspace, derived, &place_for);
    }

    fn add_field_button(&mut self, ui: &mut Ui, unlisted: &[&Column]) {
        if !unlisted.is_empty() {
            let more = ui.push_id("more", |ui| ui::button(ui, icons::PLUS, "Add a field")).inner;
            if more.clicked() {
                self.search.clear();
            }
            let mut chosen = None;
            Popup::menu(&more).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
                let mut takes_first = ui.input(|input| input.key_pressed(egui::Key::Enter)) && ui.text_edit_focused();
                column_list(ui, &mut self.search, unlisted, |ui, column| {
                    if ui.button(&column.title).on_hover_text(&column.help).clicked()
                        || std::mem::take(&mut takes_first)
                    {
                        chosen = Some(column.key.clone());
                        ui.close();
                    }
                });
            });
            chosen.into_iter().for_each(|key| self.reveal(&key));
        }
    }

    /// Links back to the rows that name this one.
    pub fn users(&mut self, ui: &mut Ui, workspace: &mut Workspace, row: Place) {
        let (level, key) = (workspace.level(), (workspace.revision(), row));
        self.users.take_if(|(known, _)| *known != key);
        let (_, users) = self.users.get_or_insert_with(|| (key, ids::users(&level, row)));
        if !users.is_empty() || !matches!(row, Place::Enemy(_)) {
            ui::section(ui, "Used by");
        }
        for &user in users.iter().take(MOST_USERS) {
            links::anchor(ui, workspace, user, &naming::name_of(&level, user).unwrap_or_default());
        }
        match row {
            _ if users.len() > MOST_USERS => ui::hint(ui, &format!("and {} more", users.len() - MOST_USERS)),
            _ if !users.is_empty() => {}
            Place::Ally(_) => {
                ui::hint(ui, "Nobody yet. Make it the Ally of a tower or an ability, or place it on the map as a hero.")
            }
            Place::Skill(_) => ui::hint(ui, "Nobody yet. Add it to the Skills of a tower, ally or enemy."),
            Place::Effect(_) => ui::hint(ui, "Nobody yet. Add it to what a row Inflicts, or to a tower's Aura."),
            _ => {}
        }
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
                if let Some(link) = column.link {
                    ui.push_id((&column.key, format!("{row:?}")), |ui| links::field(ui, workspace, column, link, row));
                    continue;
                }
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
