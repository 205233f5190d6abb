//! A campaign being edited. It is a short list, so each change is saved at once and there is never any to lose.

use super::Direction;
use crate::level::{Campaign, limits};
use crate::store::{self, FileError, OpenCampaign, links};
use std::path::Path;

pub struct CampaignDocument {
    open: OpenCampaign,
    undo: Vec<Campaign>,
    redo: Vec<Campaign>,
}

/// What the user must be told of the save, or why nothing was changed.
pub type Change = Result<Option<String>, String>;

impl CampaignDocument {
    pub fn open(path: &Path) -> Result<Self, FileError> {
        Ok(Self { open: store::open_campaign(path)?, undo: Vec::new(), redo: Vec::new() })
    }

    /// Writes a new file, which may replace only another campaign. Also returns what the user must be told.
    pub fn create(path: &Path, first_level: Option<&Path>) -> Result<(Self, Option<String>), FileError> {
        if path.exists() && store::open_campaign(path).is_err() {
            return Err(FileError::new(path, "this file is not a campaign, so it was left alone"));
        }
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let levels = first_level.iter().map(|level| links::between(path, level)).collect();
        let saved = store::save_campaign(&Campaign { name, levels, ..Campaign::default() }, path)?;
        Ok((Self::open(path)?, saved.remark))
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

    /// Takes up what someone else has saved, and returns whether there was any. The history starts afresh, since an
    /// undo would save over their change.
    pub fn reload(&mut self) -> Result<bool, FileError> {
        let changed = self.open.source.changed_on_disk();
        if changed {
            *self = Self::open(self.path())?;
        }
        Ok(changed)
    }

    pub fn edit(&mut self, change: impl FnOnce(&mut Campaign)) -> Change {
        let (before, mut after) = (self.campaign().clone(), self.campaign().clone());
        change(&mut after);
        if after == before {
            return Ok(None);
        }
        let remark = self.save(after)?;
        self.undo.push(before);
        self.redo.clear();
        Ok(remark)
    }

    pub fn add_level(&mut self, level: &Path) -> Change {
        store::open_level(level).map_err(|error| error.to_string())?;
        let link = links::between(self.path(), level);
        self.edit(|campaign| campaign.levels.push(link))
    }

    pub fn can_step(&self, direction: Direction) -> bool {
        !(if direction == Direction::Undo { &self.undo } else { &self.redo }).is_empty()
    }

    pub fn step(&mut self, direction: Direction) -> Change {
        let (undoing, before) = (direction == Direction::Undo, self.campaign().clone());
        let Some(after) = if undoing { &self.undo } else { &self.redo }.last().cloned() else { return Ok(None) };
        let remark = self.save(after)?;
        let (from, to) = if undoing { (&mut self.undo, &mut self.redo) } else { (&mut self.redo, &mut self.undo) };
        from.pop();
        to.push(before);
        Ok(remark)
    }

    fn save(&mut self, campaign: Campaign) -> Change {
        if campaign.levels.len() > limits::CAMPAIGN_LEVELS {
            return Err(format!("a campaign has a limit of {} levels", limits::CAMPAIGN_LEVELS));
        }
        let mut write = || -> Result<_, FileError> {
            if self.reload()? {
                return Err(FileError::new(self.path(), "it had changed on disk, and has been read again"));
            }
            store::save_campaign(&campaign, self.path())
        };
        let store::Saved { source, remark } = write().map_err(|error| error.to_string())?;
        self.open = OpenCampaign { campaign, source };
        Ok(remark)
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
        let mut document = CampaignDocument::create(&path, None).unwrap().0;
        let theirs = "// by hand\n(version: 1, name: \"Theirs\", levels: [])";
        fs::write(&path, theirs).unwrap();
        let rename = |campaign: &mut Campaign| campaign.name = "Mine".into();
        assert!(document.edit(rename).unwrap_err().contains("changed on disk"));
        assert_eq!(document.campaign().name, "Theirs");
        assert!(!document.can_step(Direction::Undo));

        assert_eq!(document.edit(rename), Ok(None));
        assert!(fs::read_to_string(&path).unwrap().starts_with("// by hand\n"));
        assert_eq!(store::open_campaign(&path).unwrap().campaign.name, "Mine");
    }

    #[test]
    fn a_new_campaign_does_not_replace_a_level() {
        let folder = tempfile::tempdir().unwrap();
        let level =
            store::save_level(&crate::level::Level::default(), &folder.path().join("level.ron")).unwrap().source;
        assert!(CampaignDocument::create(&level.path, None).is_err());
        assert!(!level.changed_on_disk());
    }
}
