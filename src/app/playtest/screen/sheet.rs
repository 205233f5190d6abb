//! The portrait, name and stats of a tower or ally.

use crate::app::playtest::{trial::Trial, words};
use crate::level::{Loadout, Place, Stat, UpgradeSet};
use crate::sim::{Condition, Rules};
use crate::ui::{self, Tone, numbers, theme, tokens};
use egui::{Align2, Id, Label, Painter, Pos2, RichText, Sense, Ui, vec2};
use std::collections::HashMap;
use std::sync::{Arc, Weak};

/// Stats that only qualify another. They are left to the tooltip, to keep the sheet short.
#[rustfmt::skip]
const FINE_PRINT: &[Stat] = &[
    Stat::Spread, Stat::ShotSpeed, Stat::CritBonus, Stat::ChainRange, Stat::ChainDecay, Stat::SlowTime, Stat::BurnTime,
    Stat::ShredTime, Stat::Breadth, Stat::RampMax, Stat::ReloadSpread, Stat::ShotRange, Stat::ShotRadius,
    Stat::FlightTime, Stat::Lead, Stat::Scatter, Stat::Fan, Stat::Gap, Stat::SplashFalloff, Stat::SplashCap,
    Stat::RegenDelay, Stat::Sight,
];

/// `portrait` paints around a centre, 40 points across.
pub fn heading(ui: &mut Ui, name: &str, subtitle: &str, portrait: impl FnOnce(&Painter, Pos2)) {
    ui.horizontal(|ui| {
        let (rect, _) = ui.allocate_exact_size(vec2(40.0, 42.0), Sense::hover());
        portrait(ui.painter(), rect.center());
        ui.vertical(|ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            ui.add_space(3.0);
            ui.add(Label::new(RichText::new(name).font(theme::bold_font(15.0)).strong()).truncate());
            ui.add(Label::new(RichText::new(subtitle).size(12.0).weak()).truncate());
        });
    });
}

/// The DPS of those that have been looked at under one set of rules.
#[derive(Clone, Default)]
struct Measured(Weak<Rules>, HashMap<(Place, UpgradeSet), Option<f64>>);

fn dps(ui: &Ui, rules: &Arc<Rules>, (row, owned): (Place, UpgradeSet)) -> Option<f64> {
    ui.data_mut(|data| {
        let known = data.get_temp_mut_or_default::<Measured>(Id::unique("measured DPS"));
        if known.0.as_ptr() != Arc::as_ptr(rules) {
            *known = Measured(Arc::downgrade(rules), HashMap::new());
        }
        *known.1.entry((row, owned)).or_insert_with(|| Trial::dps(rules.level(), row, owned))
    })
}

/// `who` is the row and the upgrades that make the loadout. `condition` is that of one that is on the map.
pub fn stats(
    ui: &mut Ui,
    rules: &Arc<Rules>,
    who: (Place, UpgradeSet),
    loadout: &Loadout,
    condition: Option<&Condition>,
    is_boosted: bool,
) {
    let preset = &rules.level().preset;
    let dps = dps(ui, rules, who).filter(|&dps| dps > 0.0 && loadout.stats[Stat::Uses] == 0.0);
    stat_grid(ui, loadout, condition, dps.map(|dps| (if is_boosted { "DPS alone" } else { "DPS" }, dps)));
    let effects = condition.into_iter().flat_map(|condition| condition.effects.iter());
    let effects = effects.map(|effect| (format!("under {}", preset.effects[effect].label()), Tone::Warning));
    let traits = words::traits(loadout, preset).into_iter().map(|note| (note, Tone::Accent));
    let notes: Vec<_> = traits.chain(is_boosted.then(|| ("boosted".into(), Tone::Good))).chain(effects).collect();
    if !notes.is_empty() {
        ui.horizontal_wrapped(|ui| notes.into_iter().for_each(|(note, tone)| _ = ui::chip(ui, &note, tone)));
    }
}

fn stat_grid(ui: &mut Ui, loadout: &Loadout, condition: Option<&Condition>, dps: Option<(&str, f64)>) {
    const LINE: f32 = 18.0;
    let stats = || Stat::ALL.into_iter().filter(|&stat| loadout.stats[stat] > 0.0);
    let entry = |stat: Stat| {
        let health = condition.filter(|_| stat == Stat::Hp).map(words::health);
        let value = health.unwrap_or_else(|| words::stat_value(stat, loadout.stats[stat]));
        (ui::words::capitalized(&stat.name().replace('_', " ")), value)
    };
    let dps = dps.map(|(name, dps)| (name.to_owned(), numbers::brief(dps)));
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
