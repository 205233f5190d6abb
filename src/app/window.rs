//! A native window, for the editor or for a game alone.

use crate::store::settings::{Appearance, Settings};
use egui::{Context, ThemePreference, ViewportBuilder};
use egui_system_font_provider::SystemFontProvider;
use std::sync::Arc;

const NO_WINDOW: &str = "`towerlab simulate LEVEL` plays a level without one";

/// Runs any program of ours in a window with our theme, or says in a sentence why there can be none.
pub fn open_window<A: eframe::App + 'static>(
    viewport: ViewportBuilder,
    create: impl FnOnce(&Context) -> A,
) -> Result<(), String> {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    if cfg!(all(unix, not(target_os = "macos")))
        && !["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"].into_iter().any(is_set)
    {
        return Err(format!("there is no display to open a window on; {NO_WINDOW}"));
    }
    let viewport = viewport.with_app_id("towerlab").with_icon(icon()).with_min_inner_size([900.0, 560.0]);
    let options = eframe::NativeOptions { viewport, ..Default::default() };
    let themed = |ctx: &Context| {
        install_theme(ctx);
        create(ctx)
    };
    eframe::run_native("Towerlab", options, Box::new(|creation| Ok(Box::new(themed(&creation.egui_ctx)))))
        .map_err(|error| format!("the display gave no window ({error}); {NO_WINDOW}"))
}

/// The system's fonts are listed on another thread, and one is read only when a text needs it.
fn install_theme(ctx: &Context) {
    crate::ui::theme::install(ctx);
    ctx.add_font_provider(Arc::new(SystemFontProvider::new()));
}

/// A white tower on the accent colour.
fn icon() -> egui::IconData {
    const ROWS: [u8; 8] = [0, 0b0101_1010, 0b0111_1110, 0b0011_1100, 0b0011_1100, 0b0010_0100, 0b0110_0110, 0];
    const SIDE: usize = 64;
    let pixel = |at: usize| {
        let is_tower = ROWS[at / SIDE / 8] >> (at % SIDE / 8) & 1 == 1;
        if is_tower { [255; 4] } else { [0x41, 0x69, 0xe1, 255] }
    };
    egui::IconData { rgba: (0..SIDE * SIDE).flat_map(pixel).collect(), width: SIDE as u32, height: SIDE as u32 }
}

pub fn apply_settings(ctx: &Context, settings: &Settings) {
    ctx.set_zoom_factor(settings.scale);
    ctx.set_theme(match settings.appearance {
        Appearance::Dark => ThemePreference::Dark,
        Appearance::Light => ThemePreference::Light,
        Appearance::System => ThemePreference::System,
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ui::theme::{TEXT_SIZE, bold_font, font};

    /// On a machine with no fontconfig, or no font for a letter, there is nothing to expect.
    fn system_has(letter: char) -> bool {
        let fonts = std::process::Command::new("fc-list").arg(format!(":charset={:x}", u32::from(letter))).output();
        fonts.is_ok_and(|fonts| !fonts.stdout.is_empty())
    }

    #[test]
    fn every_script_that_the_system_has_a_font_for_can_be_drawn() {
        let letters = "弓タ궁مשกह🏰".chars().filter(|&letter| system_has(letter)).chain("aéЖ".chars());
        let harness = egui_kittest::Harness::builder().with_context_setup(install_theme).build_ui(|_| {});
        for letter in letters {
            for font in [font(TEXT_SIZE), bold_font(TEXT_SIZE)] {
                assert!(harness.ctx.fonts_mut(|fonts| fonts.has_glyph(&font, letter)), "{letter}");
            }
        }
    }
}
