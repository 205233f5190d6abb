//! The dialog that begins a game at a later wave, or has a bot play one.

use super::bot_games;
use crate::app::job::Job;
use crate::app::playtest::session::{Opening, Session};
use crate::editor::derived;
use crate::level::{Persona, USUAL_BOT, limits};
use crate::sim::Rules;
use crate::store::personas;
use crate::ui::{self, Explained, NumberSpec, Tone};
use egui::{Context, Ui};
use std::sync::Arc;

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    WithGold,
    WithDefence,
    Watch,
}

pub enum Answer {
    Waiting,
    Cancelled,
    Ready(Box<Session>),
}

pub struct Setup {
    rules: Arc<Rules>,
    purpose: Purpose,
    opening: Opening,
    bots: Vec<Persona>,
    bot: usize,
    job: Option<Job<Result<Session, String>>>,
    complaint: Option<String>,
}

/// The starting gold, and the bounties and bonuses of the waves before this one.
fn gold_by(rules: &Rules, wave: usize) -> u64 {
    let level = rules.level();
    let pay = derived::wave_totals(level).into_iter().take(wave).map(|it| it.bounty + level.waves[it.row].bonus as f64);
    ((level.economy.gold as f64 + pay.sum::<f64>()) as u64).min(limits::GOLD)
}

fn whole_number(ui: &mut Ui, name: &str, help: &str, value: u64, min: u64, max: u64) -> Option<u64> {
    let spec = NumberSpec { unit: "", min: min as f64, max: max as f64, whole: true };
    ui::property(ui, name, help, |ui| ui::number_field(ui, name, value as f64, spec)).map(|value| value as u64)
}

impl Setup {
    pub fn new(session: &Session, purpose: Purpose) -> Self {
        let (rules, bots, mut opening) = (Arc::clone(session.game().rules()), personas::builtin(), session.opening());
        opening.wave = opening.wave.min(rules.waves().len() - 1);
        let bot = bots.iter().position(|bot| bot.name == USUAL_BOT).unwrap_or(0);
        Self { rules, purpose, opening, bots, bot, job: None, complaint: None }
    }

    pub fn show(&mut self, ctx: &Context) -> Answer {
        if let Some(result) = self.job.as_mut().and_then(Job::latest) {
            match result {
                Ok(session) => return Answer::Ready(Box::new(session)),
                Err(complaint) => (self.job, self.complaint) = (None, Some(complaint)),
            }
        }
        let title = if self.purpose == Purpose::Watch { "Watch a bot" } else { "Start at a wave" };
        let (cancelled, dismissed) = ui::dialog(ctx, title, 380.0, |ui| {
            ui.add_enabled_ui(self.job.is_none(), |ui| self.fields(ui));
            self.complaint.iter().for_each(|complaint| ui::banner(ui, Tone::Warning, complaint));
            ui::dialog_buttons(ui, |ui| self.buttons(ui))
        });
        if cancelled || dismissed { Answer::Cancelled } else { Answer::Waiting }
    }

    fn fields(&mut self, ui: &mut Ui) {
        let Opening { seed, wave, gold } = self.opening;
        if self.purpose != Purpose::Watch {
            let waves = self.rules.waves().len() as u64;
            if let Some(number) = whole_number(ui, "First wave", "The wave to play next.", wave as u64 + 1, 1, waves) {
                self.opening = Opening { seed, wave: number as usize - 1, gold: None };
            }
            let ways = [(Purpose::WithGold, "Gold"), (Purpose::WithDefence, "A bot's defence")];
            ui::property(ui, "Begin with", "", |ui| ui::segmented(ui, &mut self.purpose, &ways));
        }
        if self.purpose == Purpose::WithGold {
            let (gold, help) =
                (gold.unwrap_or_else(|| gold_by(&self.rules, wave)), "At first, all that the earlier waves pay.");
            self.opening.gold = whole_number(ui, "Gold to spend", help, gold, 0, limits::GOLD).or(self.opening.gold);
        } else {
            let names = self.bots.iter().map(|bot| &bot.name);
            let picked = ui::property(ui, "Bot", "", |ui| ui::choice(ui, "Bot", &self.bots[self.bot].name, names));
            self.bot = picked.unwrap_or(self.bot);
        }
        let help = "Fixes the random numbers and a bot's choices. Game 7 of a batch from seed 1 has seed 7.";
        self.opening.seed = whole_number(ui, "Seed", help, seed, 0, 1 << 53).unwrap_or(seed);
    }

    /// Returns whether it was cancelled.
    fn buttons(&mut self, ui: &mut Ui) -> bool {
        let (verb, busy) =
            (if self.purpose == Purpose::Watch { "Watch" } else { "Start" }, "The game is being made ready.");
        if ui.unless(self.job.as_ref().map(|_| busy), |ui| ui::primary_button(ui, "", verb)).clicked() {
            self.begin(ui);
        }
        let cancelled = ui.button("Cancel").clicked();
        if let Some(job) = &self.job {
            ui.spinner();
            if let (done, total @ 1..) = job.progress().counts() {
                ui.weak(format!("Preparing, {}%", done * 100 / total));
            }
        }
        cancelled
    }

    fn begin(&mut self, ctx: &Context) {
        let (rules, bot) = (Arc::clone(&self.rules), self.bots[self.bot].clone());
        let (purpose, Opening { seed, wave, gold }) = (self.purpose, self.opening);
        self.complaint = None;
        self.job = Some(Job::spawn(ctx, move |reporter| match purpose {
            Purpose::WithGold => {
                let gold = Some(gold.unwrap_or_else(|| gold_by(&rules, wave)));
                // The level's own gold stays unnamed, so that the game follows an edit to it.
                let gold = gold.filter(|&gold| wave > 0 || gold != rules.level().economy.gold);
                Ok(Session::new(&rules, Opening { seed, wave, gold }))
            }
            Purpose::WithDefence => bot_games::up_to_wave(&rules, &bot, seed, wave, reporter.progress())
                .map(|game| Session::taking_over(&rules, game.recording(), game.tick())),
            Purpose::Watch => bot_games::whole_game(&rules, &bot, seed, reporter.progress())
                .map(|plan| Session::watching(&rules, plan).by(&format!("the {} bot", bot.name))),
        }));
    }
}
