//! A campaign being edited. It is a short list, so each change is saved at once and there is never any to lose.

use super::{Direction, saving::keep_comments};
use crate::level::{Campaign, limits};
use crate::store::{self, FileError, OpenCampaign, links};
use std::path::{Path, PathBuf};

pub struct CampaignDocument {
    open: OpenCampaign,
    undo: Vec<Campaign>,
    redo: Vec<Campaign>,
}

/// The copy that was made of a file with comments, or why nothing was changed.
pub type Saved = Result<Option<PathBuf>, String>;

impl CampaignDocument {
    pub fn open(path: &Path) -> Result<Self, FileError> {
        Ok(Self { open: store::open_campaign(path)?, undo: Vec::new(), redo: Vec::new() })
    }

    /// Writes a new file, which may replace only another campaign.
    pub fn create(path: &Path, first_level: Option<&Path>) -> Result<Self, FileError> {
        if path.exists() && store::open_campaign(path).is_err() {
            return Err(FileError::new(path, "this file is not a campaign, so it was left alone"));
        }
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let levels = first_level.iter().map(|level| links::between(path, level)).collect();
        store::save_campaign(&Campaign { name, levels, ..Campaign::default() }, path)?;
        Self::open(path)
    }

    pub fn campaign(&self) -> &Campaign {
        &self.open.campaign
    }

    pub fn file(&self) -> &OpenCampaign {
        &self.open
    }

    pub fn path(&self) -> &Path {
        &self.open.source.path
    }

    /// Takes up what someone else has saved, as a step that can be undone. Returns whether there was any.
    pub fn reload(&mut self) -> Result<bool, FileError> {
        let changed = self.open.source.changed_on_disk();
        if changed {
            let fresh = store::open_campaign(self.path())?;
            self.undo.push(std::mem::replace(&mut self.open, fresh).campaign);
        }
        Ok(changed)
    }

    pub fn edit(&mut self, change: impl FnOnce(&mut Campaign)) -> Saved {
        let (before, mut after) = (self.campaign().clone(), self.campaign().clone());
        change(&mut after);
        if after == before {
            return Ok(None);
        }
        let copy = self.save(after)?;
        self.undo.push(before);
        self.redo.clear();
        Ok(copy)
    }

    pub fn add_level(&mut self, level: &Path) -> Saved {
        store::open_level(level).map_err(|error| error.to_string())?;
        let link = links::between(self.path(), level);
        self.edit(|campaign| campaign.levels.push(link))
    }

    pub fn can_step(&self, direction: Direction) -> bool {
        !(if direction == Direction::Undo { &self.undo } else { &self.redo }).is_empty()
    }

    pub fn step(&mut self, direction: Direction) -> Saved {
        let (undoing, before) = (direction == Direction::Undo, self.campaign().clone());
        let Some(after) = if undoing { &self.undo } else { &self.redo }.last().cloned() else { return Ok(None) };
        let copy = self.save(after)?;
        let (from, to) = if undoing { (&mut self.undo, &mut self.redo) } else { (&mut self.redo, &mut self.undo) };
        from.pop();
        to.push(before);
        Ok(copy)
    }

    fn save(&mut self, campaign: Campaign) -> Saved {
        if campaign.levels.len() > limits::CAMPAIGN_LEVELS {
            return Err(format!("a campaign has a limit of {} levels", limits::CAMPAIGN_LEVELS));
        }
        let mut write = || -> Result<_, FileError> {
            if self.reload()? {
                return Err(FileError::new(self.path(), "it had changed on disk, and has been read again"));
            }
            let copy = keep_comments(self.path())?;
            Ok((store::save_campaign(&campaign, self.path())?, copy))
        };
        let (source, copy) = write().map_err(|error| error.to_string())?;
        self.open = OpenCampaign { campaign, source };
        Ok(copy)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::fs;

    #[test]
    fn comments_and_other_peoples_changes_are_never_lost() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("tour.ron");
        let mut document = CampaignDocument::create(&path, None).unwrap();
        let theirs = "// by hand\n(version: 1, name: \"Theirs\", levels: [])";
        fs::write(&path, theirs).unwrap();
        let rename = |campaign: &mut Campaign| campaign.name = "Mine".into();
        assert!(document.edit(rename).unwrap_err().contains("changed on disk"));
        assert_eq!(document.campaign().name, "Theirs");

        let copy = document.edit(rename).unwrap().unwrap();
        assert_eq!(fs::read_to_string(copy).unwrap(), theirs);
        assert_eq!(store::open_campaign(&path).unwrap().campaign.name, "Mine");
    }

    #[test]
    fn a_new_campaign_does_not_replace_a_level() {
        let folder = tempfile::tempdir().unwrap();
        let level = store::save_level(&crate::level::Level::default(), &folder.path().join("level.ron")).unwrap();
        assert!(CampaignDocument::create(&level.path, None).is_err());
        assert!(!level.changed_on_disk());
    }
}
