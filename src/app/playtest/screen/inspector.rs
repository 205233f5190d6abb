//! The tower or hero that is selected or being shopped for, and with none, the level's notes and the keys.

use super::upgrades::Holder;
use super::{GameScreen, Hand, keys::KEY_HELP, sheet};
use crate::app::playtest::scene::{ally_portrait, tower_portrait};
use crate::app::playtest::{session::Credit, words};
use crate::level::{Cell, Loadout, Place, Stat, Targeting, UpgradeSet};
use crate::sim::{Command, Home, TowerView};
use crate::ui::{self, Explained, icons, numbers, theme};
use egui::{Color32, Grid, Label, RichText, Ui, vec2};

impl GameScreen {
    pub(super) fn inspector(&mut self, ui: &mut Ui) {
        ui.add_space(theme::SPACE_XS);
        let held = if let Hand::Tower(tower) = self.hand { Some(tower) } else { None };
        match (self.browsed_tower.or(held), self.hand, self.selected_tower().map(|tower| tower.cell)) {
            (Some(kind), ..) => {
                let row = &self.game().rules().level().preset.towers[kind];
                let size = (row.size > 1).then(|| format!("  ·  {0} × {0} tiles", row.size));
                let recharge = (row.recharge > 0.0).then(|| format!("  ·  one in {} s", numbers::brief(row.recharge)));
                let terms =
                    format!("{} gold{}", words::amount(row.cost), size.into_iter().chain(recharge).collect::<String>());
                self.tower_heading(ui, kind, UpgradeSet::NONE, &terms);
                self.tower_stats(ui, kind, None);
                self.upgrade_tree(ui, kind, Holder::Shop, UpgradeSet::NONE, 0);
            }
            (None, Hand::Hero(hero), _) => self.hero(ui, hero),
            (None, Hand::Ability(ability), _) => {
                let preset = &self.game().rules().level().preset;
                ui.label(theme::bold(preset.abilities[ability].label()));
                ui.add(Label::new(words::ability(&preset.abilities[ability], preset)).wrap());
            }
            (None, _, Some(cell)) => self.built_tower(ui, cell),
            (None, _, None) => self.briefing(ui),
        }
    }

    fn built_tower(&mut self, ui: &mut Ui, at: Cell) {
        let Some(tower) = self.game().tower_at(at) else { return };
        let TowerView { kind, upgrades, targeting, sale_price, repair_cost, kills, rally, condition, .. } = tower;
        let fires = tower.stats[Stat::FireRate] > 0.0;
        let subtitle = match tower.building {
            0 => record(self.session.ledger().of_tower(tower.id)),
            ticks => format!("Ready in {}", words::seconds_left(ticks)),
        };
        self.tower_heading(ui, kind, upgrades, &subtitle);
        if self.is_compact {
            ui.spacing_mut().interact_size.y = 30.0;
        } else {
            self.tower_stats(ui, kind, Some(&tower));
        }
        ui.add_space(theme::SPACE_XS);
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
        ui.horizontal_wrapped(|ui| {
            // Sell keeps its place while the price of a repair changes beside it.
            if self.offer(ui, icons::COINS, &format!("Sell for {}", words::amount(sale_price)), Command::Sell { at }) {
                self.sell();
            }
            if rally.is_some() && ui::button(ui, icons::FLAG, "Rally").on_hover_text("Move the flag (F)").clicked() {
                self.pick_flag();
            }
            let label = repair_cost.map_or("Repair".into(), |cost| format!("Repair for {}", words::amount(cost)));
            if condition.full_hp > 0.0 && self.offer(ui, icons::HAMMER, &label, Command::Repair { at }) {
                self.repair();
            }
        });
        self.upgrade_tree(ui, kind, Holder::Tower(at), upgrades, kills);
        // On a small screen, what can be done comes before what can be read.
        if let Some(tower) = self.game().tower_at(at).filter(|_| self.is_compact) {
            self.tower_stats(ui, kind, Some(&tower));
        }
    }

    /// A button that is greyed, with the reason, while its command would be refused. Returns whether it was clicked.
    fn offer(&mut self, ui: &mut Ui, icon: &str, label: &str, command: Command) -> bool {
        ui.unless(self.objection(command).as_deref(), |ui| ui::button(ui, icon, label)).clicked()
    }

    fn tower_heading(&self, ui: &mut Ui, kind: usize, owned: UpgradeSet, subtitle: &str) {
        sheet::heading(ui, self.game().rules().level().preset.towers[kind].label(), subtitle, |painter, centre| {
            tower_portrait(painter, centre, 40.0, &self.art, kind, owned, Color32::WHITE);
        });
    }

    fn tower_stats(&self, ui: &mut Ui, kind: usize, built: Option<&TowerView>) {
        let (preset, owned) = (&self.game().rules().level().preset, built.map_or(UpgradeSet::NONE, |it| it.upgrades));
        let mut loadout = preset.towers[kind].loadout(owned);
        let boosts = built.map_or([0.0; 2], |tower| [tower.damage_boost, tower.rate_boost]);
        for (stat, boost) in [Stat::Damage, Stat::FireRate].into_iter().zip(boosts) {
            loadout.stats[stat] *= 1.0 + boost;
        }
        sheet::stats(
            ui,
            self.game().rules(),
            (Place::Tower(kind), owned),
            &loadout,
            built.map(|tower| &tower.condition),
            boosts != [0.0; 2],
        );
        self.troops(ui, &loadout, built);
    }

    fn troops(&self, ui: &mut Ui, tower: &Loadout, built: Option<&TowerView>) {
        let (preset, troops) = (&self.game().rules().level().preset, tower.stats[Stat::Troops]);
        let Some(kind) = preset.ally_index(&tower.ally).filter(|_| troops > 0.0) else { return };
        let living = built.map(|tower| self.game().allies().filter(|ally| ally.home == Home::Tower(tower.id)).count());
        let count = living.map_or(format!("{troops} of them"), |living| format!("{living} of {troops} in the field"));
        sheet::heading(ui, preset.allies[kind].label(), &count, |painter, centre| {
            ally_portrait(painter, centre, 32.0, &self.art, kind, UpgradeSet::NONE, false);
        });
        sheet::stats(
            ui,
            self.game().rules(),
            (Place::Ally(kind), UpgradeSet::NONE),
            &preset.allies[kind].loadout(UpgradeSet::NONE),
            None,
            false,
        );
    }

    fn hero(&mut self, ui: &mut Ui, hero: usize) {
        let (Some(view), preset) = (self.game().heroes().nth(hero), &self.game().rules().level().preset) else {
            return;
        };
        let row = &preset.allies[view.kind];
        let subtitle = match view.returns_in {
            _ if view.is_alive => record(self.session.ledger().by_ally.get(view.kind).copied().unwrap_or_default()),
            Some(ticks) => format!("Back in {}", words::seconds_left(ticks)),
            None => "Fallen".into(),
        };
        sheet::heading(ui, row.label(), &subtitle, |painter, centre| {
            ally_portrait(painter, centre, 36.0, &self.art, view.kind, view.upgrades, true);
        });
        let condition = self.hero_body(hero).map(|body| body.condition);
        sheet::stats(
            ui,
            self.game().rules(),
            (Place::Ally(view.kind), view.upgrades),
            &row.loadout(view.upgrades),
            condition.as_ref(),
            false,
        );
        self.upgrade_tree(ui, view.kind, Holder::Hero, view.upgrades, view.kills);
    }

    fn briefing(&self, ui: &mut Ui) {
        let level = self.game().rules().level();
        if !level.name.is_empty() {
            ui.add(Label::new(RichText::new(&level.name).font(theme::bold_font(15.0)).strong()).truncate());
        }
        if !level.notes.is_empty() {
            ui.add(Label::new(&level.notes).wrap());
        }
        if self.is_compact {
            return;
        }
        ui.add_space(theme::SPACE_S);
        Grid::new("keys").min_row_height(17.0).spacing(vec2(theme::SPACE_L, 2.0)).show(ui, |ui| {
            for &(meaning, keys, _) in KEY_HELP.iter().filter(|(.., applies)| applies(self)) {
                ui.label(RichText::new(keys).font(theme::bold_font(12.0)).weak());
                ui.label(RichText::new(meaning).size(12.0).weak());
                ui.end_row();
            }
        });
    }
}

fn record(credit: Credit) -> String {
    let kills = numbers::counted(credit.kills as usize, "kill");
    format!("{kills}  ·  {} damage", numbers::brief(credit.damage.round()))
}
