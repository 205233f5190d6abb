//! Starts the editor.

use super::{App, window::open_window};
use crate::editor::Document;
use crate::store::settings::Settings;
use egui::ViewportBuilder;
use std::path::PathBuf;

/// Runs the editor until its window closes.
pub fn run(mut level: Option<PathBuf>) -> Result<(), String> {
    let campaign = level.take_if(|path| crate::store::is_campaign(path));
    let document = level.map(|path| Document::open(&path)).transpose().map_err(|error| error.to_string())?;
    let home = Settings::home();
    let settings = home.as_deref().map(Settings::load).unwrap_or_default();
    let mut viewport =
        ViewportBuilder::default().with_inner_size(settings.window_size).with_maximized(settings.maximized);
    viewport.position = settings.window_position.map(Into::into);
    open_window(viewport, |ctx| {
        let mut app = App::new(ctx, home);
        document.into_iter().for_each(|document| app.workspace.open_document(document));
        campaign.into_iter().for_each(|path| app.workspace.open(path));
        app
    })
}
