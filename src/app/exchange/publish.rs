//! The dialog that writes a level or a campaign, as it is in memory, as a web page.

use super::notice;
use crate::app::{file_dialog::FileDialog, job::Job, problems, workspace::Workspace};
use crate::format::page::Player;
use crate::level::check;
use crate::store::page::{COMMANDS, Edition, PLAYER};
use crate::store::{self, FileError};
use crate::ui::{self, Tone, icons, numbers::counted, theme, words::sentence};
use egui::{Context, Label, RichText};
use std::path::PathBuf;

/// What to tell the user.
type Written = Result<(Tone, String), FileError>;

pub enum Publish {
    NoPlayer,
    /// With the page to suggest.
    Options(Player, Edition, PathBuf),
    Where(Player, Edition, Option<FileDialog>),
    Writing(Job<Written>),
    Failed(String),
}

/// The open level and the page to suggest, or why it cannot be published.
pub fn edition_of_level(workspace: &Workspace) -> Result<(Edition, PathBuf), String> {
    let (level, page) = (workspace.level(), workspace.suggested_path("html"));
    if let Some(problem) = check::errors(&level).first() {
        return Err(format!("The level cannot be played yet. {}", problems::explain(&level, problem)));
    }
    let title = if level.name.is_empty() { ui::words::file_name(&page.with_extension("")) } else { level.name.clone() };
    let (notes, levels) = (level.notes.clone(), vec![(level, workspace.document.anchor().to_owned())]);
    Ok((Edition { title, notes, levels, may_rewind: false }, page))
}

impl Publish {
    pub fn new(edition: Result<(Edition, PathBuf), String>) -> Self {
        match (PLAYER, edition) {
            (None, _) => Self::NoPlayer,
            (Some(player), Ok((edition, page))) => Self::Options(player, edition, page),
            (Some(_), Err(cause)) => Self::Failed(cause),
        }
    }

    /// Returns whether it stays open.
    pub fn show(&mut self, ctx: &Context, workspace: &mut Workspace) -> bool {
        *self = match self {
            Self::NoPlayer => return explain_the_feature(ctx),
            Self::Options(player, edition, page) => match ask_options(ctx, edition) {
                Some(true) => {
                    Self::Where(*player, edition.clone(), Some(FileDialog::save("Publish as", &["html"], page)))
                }
                answer => return answer.is_none(),
            },
            Self::Where(player, edition, dialog) => {
                let Some(out) = FileDialog::ask(dialog, ctx) else { return dialog.is_some() };
                let (player, edition) = (*player, edition.clone());
                Self::Writing(Job::spawn(ctx, move |_| write(&edition, player, &out)))
            }
            Self::Writing(job) => match job.latest() {
                Some(Ok((tone, text))) => {
                    workspace.tell(tone, text);
                    return false;
                }
                Some(Err(error)) => Self::Failed(error.to_string()),
                None => {
                    workspace.hint("Publishing…");
                    return true;
                }
            },
            Self::Failed(cause) => return notice(ctx, "Not published", Tone::Danger, cause, "OK"),
        };
        ctx.request_repaint();
        true
    }
}

fn write(edition: &Edition, player: Player, out: &std::path::Path) -> Written {
    let (page, warnings) = edition.page(player)?;
    store::write(out, &page)?;
    let done = format!("Published {} ({:.1} MB).", out.display(), page.len() as f64 / 1e6);
    Ok(match warnings.first() {
        Some(warning) => (Tone::Warning, format!("{done} {}", sentence(warning))),
        None => (Tone::Good, done),
    })
}

/// Once it is answered, gives whether to go on.
fn ask_options(ctx: &Context, edition: &mut Edition) -> Option<bool> {
    let (answer, dismissed) = ui::dialog(ctx, "Publish", 460.0, |ui| {
        let what = format!("{} ({})", edition.title, counted(edition.levels.len(), "level"));
        ui.add(Label::new(theme::bold(what)).truncate());
        let about = "One web page that anyone can play, on a phone or a desktop. Mail it, or put it on any web host. \
                     Players send their games back to you as a file or as text.";
        ui.add(Label::new(about).wrap());
        ui.add_space(theme::SPACE_S);
        ui.checkbox(&mut edition.may_rewind, "Let players rewind");
        ui::hint(ui, "Their games then say less about how hard it is.");
        ui::dialog_buttons(ui, |ui| {
            let (goes_on, cancels) =
                (ui::default_button(ui, "Save the page…").clicked(), ui.button("Cancel").clicked());
            (goes_on || cancels).then_some(goes_on)
        })
    });
    answer.or(dismissed.then_some(false))
}

/// Returns whether it stays open.
fn explain_the_feature(ctx: &Context) -> bool {
    let (closes, dismissed) = ui::dialog(ctx, "Publish", 480.0, |ui| {
        let about =
            "This build of Towerlab has no web player. To add it, run these in the folder of Towerlab's source.";
        ui.add(Label::new(about).wrap());
        ui.add_space(theme::SPACE_S);
        ui.add(Label::new(RichText::new(COMMANDS).monospace().strong()).selectable(true));
        ui::dialog_buttons(ui, |ui| {
            let closes = ui::default_button(ui, "OK").clicked();
            if ui::button(ui, icons::COPY, "Copy the commands").clicked() {
                ui.copy_text(COMMANDS.into());
            }
            closes
        })
    });
    !(closes || dismissed)
}
