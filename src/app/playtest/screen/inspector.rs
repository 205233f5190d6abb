//! The tower that is selected or being shopped for, and with neither, the level's notes and the keys.

use super::{GameScreen, Hand, keys::KEY_HELP};
use crate::app::playtest::{scene::tower_portrait, words};
use crate::level::{Cell, Loadout, Stat, Targeting, UpgradeSet};
use crate::sim::Command;
use crate::ui::{self, Explained, Tone, icons, numbers, theme, tokens};
use egui::{Align2, Grid, Label, RichText, Sense, Ui, vec2};

/// Stats that only qualify another. They are left to the tooltip, to keep the sheet short.
const FINE_PRINT: [Stat; 8] = [
    Stat::Spread,
    Stat::ShotSpeed,
    Stat::CritBonus,
    Stat::ChainRange,
    Stat::ChainDecay,
    Stat::SlowTime,
    Stat::BurnTime,
    Stat::ShredTime,
];

impl GameScreen {
    pub(super) fn inspector(&mut self, ui: &mut Ui) {
        ui.add_space(theme::SPACE_XS);
        let held = if let Hand::Tower(tower) = self.hand { Some(tower) } else { None };
        match (self.browsed_tower.or(held), self.selected.filter(|&cell| self.game().tower_at(cell).is_some())) {
            (Some(kind), _) => {
                let cost = self.game().rules().level().preset.towers[kind].cost;
                self.sheet(ui, kind, UpgradeSet::NONE, &format!("{} gold", words::amount(cost)), [0.0; 2]);
                self.upgrade_tree(ui, kind, None);
            }
            (None, Some(cell)) => self.built_tower(ui, cell),
            (None, None) => self.briefing(ui),
        }
    }

    fn built_tower(&mut self, ui: &mut Ui, at: Cell) {
        let Some(tower) = self.game().tower_at(at) else { return };
        let (kind, bought, targeting, price) = (tower.kind, tower.upgrades, tower.targeting, tower.sale_price);
        let (credit, fires) = (self.session.ledger().of_tower(tower.id), tower.stats[Stat::FireRate] > 0.0);
        let kills = numbers::counted(credit.kills as usize, "kill");
        let record = format!("{kills}  ·  {} damage", numbers::brief(credit.damage.round()));
        self.sheet(ui, kind, bought, &record, [tower.damage_boost, tower.rate_boost]);
        ui.add_space(theme::SPACE_XS);
        ui.horizontal(|ui| {
            if fires {
                let objection = self.objection(Command::Target { at, mode: targeting });
                let list = ui.add_enabled_ui(objection.is_none(), |ui| {
                    let name = |mode: Targeting| format!("Targets {}", format!("{mode:?}").to_lowercase());
                    ui::choice(ui, "Targeting", &name(targeting), Targeting::ALL.map(name))
                });
                list.response.on_disabled_hover_text(objection.unwrap_or_default());
                if let Some(index) = list.inner {
                    self.act(Command::Target { at, mode: Targeting::ALL[index] });
                }
            }
            let (objection, label) =
                (self.objection(Command::Sell { at }), format!("Sell for {}", words::amount(price)));
            if ui.unless(objection.as_deref(), |ui| ui::button(ui, icons::COINS, &label)).clicked() {
                self.sell();
            }
        });
        self.upgrade_tree(ui, kind, Some((at, bought)));
    }

    /// A tower's portrait, name and stats. `boosts` are on its damage and its fire rate.
    fn sheet(&self, ui: &mut Ui, kind: usize, bought: UpgradeSet, subtitle: &str, boosts: [f64; 2]) {
        let row = &self.game().rules().level().preset.towers[kind];
        let mut loadout = row.loadout(bought);
        ui.horizontal(|ui| {
            let (rect, _) = ui.allocate_exact_size(vec2(40.0, 42.0), Sense::hover());
            let figure = self.art.tower(kind, bought);
            tower_portrait(ui.painter(), rect.center(), 40.0, &figure, &loadout.stats, egui::Color32::WHITE);
            ui.vertical(|ui| {
                ui.spacing_mut().item_spacing.y = 1.0;
                ui.add_space(3.0);
                ui.add(Label::new(RichText::new(row.label()).font(theme::bold_font(15.0)).strong()).truncate());
                ui.add(Label::new(RichText::new(subtitle).size(12.0).weak()).truncate());
            });
        });
        for (stat, boost) in [Stat::Damage, Stat::FireRate].into_iter().zip(boosts) {
            loadout.stats[stat] *= 1.0 + boost;
        }
        stat_grid(ui, &loadout);
        let boosted = (boosts != [0.0; 2]).then_some(("boosted", Tone::Good));
        let notes: Vec<_> = words::reach(&loadout).map(|note| (note, Tone::Accent)).chain(boosted).collect();
        if !notes.is_empty() {
            ui.horizontal_wrapped(|ui| notes.into_iter().for_each(|(note, tone)| _ = ui::chip(ui, note, tone)));
        }
    }

    fn briefing(&self, ui: &mut Ui) {
        let level = self.game().rules().level();
        if !level.name.is_empty() {
            ui.add(Label::new(RichText::new(&level.name).font(theme::bold_font(15.0)).strong()).truncate());
        }
        if !level.notes.is_empty() {
            ui.add(Label::new(&level.notes).wrap());
        }
        ui.add_space(theme::SPACE_S);
        let shown = KEY_HELP.len() - usize::from(!self.has_timeline());
        Grid::new("keys").min_row_height(17.0).spacing(vec2(theme::SPACE_L, 2.0)).show(ui, |ui| {
            for &(meaning, keys) in &KEY_HELP[..shown] {
                ui.label(RichText::new(keys).font(theme::bold_font(12.0)).weak());
                ui.label(RichText::new(meaning).size(12.0).weak());
                ui.end_row();
            }
        });
    }
}

fn stat_grid(ui: &mut Ui, loadout: &Loadout) {
    const LINE: f32 = 18.0;
    let stats = || Stat::ALL.into_iter().filter(|&stat| loadout.stats[stat] > 0.0);
    let entry = |stat: Stat| {
        (ui::words::capitalized(&stat.name().replace('_', " ")), words::stat_value(stat, loadout.stats[stat]))
    };
    let dps = (loadout.dps() > 0.0).then(|| ("DPS".to_owned(), numbers::brief(loadout.dps())));
    let entries: Vec<_> = stats().filter(|stat| !FINE_PRINT.contains(stat)).map(entry).chain(dps).collect();
    let size = vec2(ui.available_width(), LINE * entries.len().div_ceil(2) as f32);
    let (rect, response) = ui.allocate_exact_size(size, Sense::hover());
    let column = (rect.width() - theme::SPACE_L) / 2.0;
    for (index, (name, value)) in entries.into_iter().enumerate() {
        let left = rect.min + vec2((index % 2) as f32 * (column + theme::SPACE_L), ((index / 2) as f32 + 0.5) * LINE);
        ui.painter().text(left, Align2::LEFT_CENTER, name, theme::font(12.0), tokens(ui).text_weak);
        ui.painter().text(left + vec2(column, 0.0), Align2::RIGHT_CENTER, value, theme::font(12.0), tokens(ui).text);
    }
    response.on_hover_ui(|ui| {
        for stat in stats() {
            let (name, value) = entry(stat);
            ui.label(format!("{name} {value} {}", stat.unit()));
        }
    });
}
