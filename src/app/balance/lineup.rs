//! Who plays, and which games. The live strip and every analysis share this.

use crate::app::{file_dialog, file_dialog::FileDialog, plot, workspace::Workspace};
use crate::balance::batch::{MOST_RUNS, Sample};
use crate::balance::verify::Panel;
use crate::bots::Contestant;
use crate::level::fields::{Declared, Quantity};
use crate::level::{Habit, Persona, USUAL_BOT};
use crate::store::personas;
use crate::ui::{self, Explained, NumberSpec, Tone, icons};
use egui::{Align, Layout, Ui};

const HABITS: [&str; Habit::ALL.len()] =
    ["Builds", "Upgrades", "Sells", "Sets targeting", "Uses abilities", "Calls waves early"];

pub struct Lineup {
    /// Each with whether it plays.
    personas: Vec<(Persona, bool)>,
    /// The one that plays where an analysis takes a single player.
    judge: usize,
    pub sample: Sample,
    editing: Option<usize>,
    loading: Option<FileDialog>,
    saving: Option<FileDialog>,
}

impl Default for Lineup {
    fn default() -> Self {
        let ladder = personas::builtin();
        let judge = ladder.iter().position(|persona| persona.name == USUAL_BOT).unwrap_or(0);
        let personas = ladder.iter().map(|persona| (persona.clone(), persona.may(Habit::Build)));
        Self {
            personas: personas.collect(),
            judge,
            sample: Sample::new(1, 1000),
            editing: None,
            loading: None,
            saving: None,
        }
    }
}

pub fn whole(min: f64, max: f64) -> NumberSpec<'static> {
    NumberSpec { unit: "", min, max, whole: true }
}

/// A labelled whole number.
pub fn count_field(ui: &mut Ui, label: &str, help: &str, value: &mut u64, spec: NumberSpec) {
    let edited = ui::property(ui, label, help, |ui| ui::number_field(ui, label, *value as f64, spec));
    *value = edited.map_or(*value, |edited| edited as u64);
}

impl Lineup {
    pub fn playing(&self) -> impl Iterator<Item = &Persona> {
        self.personas.iter().filter(|(_, plays)| *plays).map(|(persona, _)| persona)
    }

    pub fn contestants(&self) -> Vec<Contestant> {
        self.playing().cloned().map(Contestant::Bot).collect()
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.personas.iter().map(|(persona, _)| persona.name.as_str())
    }

    pub fn judge(&self) -> &Persona {
        &self.personas[self.judge].0
    }

    pub fn obstacle(&self) -> Option<&'static str> {
        self.playing().next().is_none().then_some("Tick at least one player.")
    }

    /// Who plays for the level's targets.
    pub fn panel(&self, workspace: &Workspace) -> Result<Panel, String> {
        let known: Vec<_> = self.personas.iter().map(|(persona, _)| persona.clone()).collect();
        let bots = personas::of_targets(&workspace.level(), workspace.path(), &known)?;
        Ok(Panel { bots, judge: personas::find(USUAL_BOT)? })
    }

    pub fn show_players(&mut self, ui: &mut Ui, workspace: &Workspace) {
        ui::section(ui, "Players");
        let mut place = 0;
        for (index, (persona, plays)) in self.personas.iter_mut().enumerate() {
            ui.horizontal(|ui| {
                ui.checkbox(plays, &persona.name);
                if *plays {
                    plot::swatch(ui, plot::player_color(ui, &persona.name, place));
                    place += 1;
                }
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    if ui::icon_button(ui, icons::SLIDERS_HORIZONTAL, &format!("Traits of {}", persona.name)).clicked()
                    {
                        self.editing = Some(index);
                    }
                });
            });
        }
        ui.horizontal(|ui| {
            if ui::button(ui, icons::PLUS, "New persona").clicked() {
                self.editing = Some(self.add(Persona { name: "persona".into(), ..Persona::default() }));
            }
            if ui::button(ui, icons::FOLDER_OPEN, "Load").on_hover_text("Load a persona file").clicked() {
                self.loading = Some(FileDialog::open("Load a persona", &["ron"], workspace.folder()));
            }
        });
    }

    pub fn show_judge(&mut self, ui: &mut Ui) {
        let picked = ui::property(ui, "Player", "", |ui| ui::choice(ui, "Player", &self.judge().name, self.names()));
        self.judge = picked.unwrap_or(self.judge);
    }

    pub fn show_games(&mut self, ui: &mut Ui) {
        ui::section(ui, "Games");
        let Sample { seed, runs, precision } = &mut self.sample;
        let mut is_precise = precision.is_some();
        if ui::segmented(ui, &mut is_precise, &[(false, "A count"), (true, "To a precision")]) {
            (*precision, *runs) = if is_precise { (Some(0.02), 100_000) } else { (None, 1000) };
        }
        if let Some(precision) = precision {
            let (spec, help) =
                (NumberSpec { unit: "points", min: 0.05, max: 25.0, whole: false }, "Either way, on the win rate.");
            let edited =
                ui::property(ui, "Within", help, |ui| ui::number_field(ui, "Precision", *precision * 100.0, spec));
            *precision = edited.map_or(*precision, |points| points / 100.0);
        }
        count_field(
            ui,
            if is_precise { "At most" } else { "Games each" },
            "Games for each player.",
            runs,
            whole(1.0, MOST_RUNS as f64),
        );
        count_field(ui, "First seed", "Each game plays the next seed.", seed, whole(0.0, 1e15));
    }

    /// Has it play, in place of any of the same name.
    pub fn enlist(&mut self, persona: Persona) {
        match self.personas.iter_mut().find(|(known, _)| known.name == persona.name) {
            Some(place) => *place = (persona, true),
            None => _ = self.add(persona),
        }
    }

    /// Gives it a name of its own, and returns its index.
    fn add(&mut self, mut persona: Persona) -> usize {
        let numbered = (2..).map(|number| format!("{} {number}", persona.name));
        let free =
            [persona.name.clone()].into_iter().chain(numbered).find(|name| self.names().all(|taken| taken != name));
        persona.name = free.unwrap_or_default();
        self.personas.push((persona, true));
        self.personas.len() - 1
    }

    pub fn dialogs(&mut self, ui: &Ui, workspace: &mut Workspace) {
        match FileDialog::ask(&mut self.loading, ui).map(|path| personas::load(&path)) {
            Some(Ok(persona)) => _ = self.add(persona),
            Some(Err(error)) => workspace.tell(Tone::Danger, error.to_string()),
            None => {}
        }
        let Some(index) = self.editing else { return };
        if self.saving.is_none() {
            let (closed, dismissed) = ui::dialog(ui, "Persona", 420.0, |ui| self.traits(ui, index, workspace));
            self.editing = self.editing.filter(|_| !closed && !dismissed);
        } else if let Some(path) = FileDialog::ask(&mut self.saving, ui) {
            let saved = personas::save(&self.personas[index].0, &path);
            let (tone, text) = file_dialog::outcome(saved, format!("Saved {}.", path.display()));
            workspace.tell(tone, text);
        }
    }

    /// True when it should close.
    fn traits(&mut self, ui: &mut Ui, index: usize, workspace: &mut Workspace) -> bool {
        let typed =
            ui::property(ui, "Name", "", |ui| ui::text_field(ui, "Persona name", &self.personas[index].0.name, ""));
        match typed.map(|name| name.trim().to_owned()) {
            Some(name) if name.is_empty() || self.names().any(|taken| taken == name) => {
                workspace.tell(Tone::Warning, "A persona needs a name of its own.");
            }
            Some(name) => self.personas[index].0.name = name,
            None => {}
        }
        let persona = &mut self.personas[index].0;
        for (leaf, Quantity { unit, bounds }) in Persona::TYPE.numbers() {
            let (label, value) = (ui::words::capitalized(leaf.field.name), leaf.number(persona).unwrap_or_default());
            let spec = NumberSpec { unit, min: bounds.min, max: bounds.max, whole: bounds.whole };
            let edited = ui::property(ui, &label, leaf.field.help, |ui| ui::number_field(ui, &label, value, spec));
            edited.into_iter().for_each(|value| leaf.set_number(persona, bounds.clamp(value)));
        }
        ui::section(ui, "What it does");
        ui.horizontal_wrapped(|ui| {
            for (habit, label) in Habit::ALL.into_iter().zip(HABITS) {
                if ui.checkbox(&mut persona.may(habit), label).changed() {
                    toggle(&mut persona.never, habit);
                }
            }
        });
        ui::section(ui, "Favourite towers");
        egui::ScrollArea::vertical().max_height(90.0).show(ui, |ui| {
            ui.horizontal_wrapped(|ui| {
                for tower in &workspace.level().preset.towers {
                    if ui.checkbox(&mut persona.favourites.contains(&tower.id), tower.label()).changed() {
                        toggle(&mut persona.favourites, tower.id.clone());
                    }
                }
            })
        });
        let built_in = personas::builtin().into_iter().nth(index);
        ui::dialog_buttons(ui, |ui| {
            let done = ui::primary_button(ui, "", "Done").clicked();
            if ui::button(ui, icons::SAVE, "Save persona").clicked() {
                let suggested = workspace.folder().join(format!("{}.ron", self.personas[index].0.name));
                self.saving = Some(FileDialog::save("Save the persona", &["ron"], &suggested));
            }
            if let Some(original) = built_in {
                let unchanged = (original == self.personas[index].0).then_some("It has its built-in traits.");
                if ui.unless(unchanged, |ui| ui::button(ui, icons::ROTATE_CCW, "Reset")).clicked() {
                    self.personas[index].0 = original;
                }
            } else if ui::button(ui, icons::TRASH, "Remove").clicked() {
                self.personas.remove(index);
                self.judge = if self.judge == index {
                    Self::default().judge
                } else {
                    self.judge - usize::from(self.judge > index)
                };
                return true;
            }
            done
        })
    }
}

/// Adds an item that the list lacks, and takes out one that it has.
pub fn toggle<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if list.contains(&item) { list.retain(|other| *other != item) } else { list.push(item) }
}
