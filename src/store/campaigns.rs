//! Loading and saving campaigns.

use super::{FileError, OpenLevel, Saved, Source, builtin, disk, links, open_level, output, read};
use crate::format::files::FileKind;
use crate::format::{Fault, campaign};
use crate::level::{Campaign, limits};
use std::path::{Path, PathBuf};

/// A campaign and its file. Its levels are read on request, so that one with a missing level can still be fixed.
#[derive(Clone, Debug)]
pub struct OpenCampaign {
    pub campaign: Campaign,
    pub source: Source,
}

impl OpenCampaign {
    pub fn from_source(source: Source) -> Result<Self, FileError> {
        Ok(Self { campaign: source.parse(campaign::read)?, source })
    }

    /// Reads each level in turn. A campaign with none gives one error.
    pub fn each_level(&self) -> impl Iterator<Item = Result<OpenLevel, FileError>> {
        let no_levels = || Err(FileError::new(&self.source.path, "the campaign lists no levels"));
        let mut bytes = 0;
        let levels = self.campaign.levels.iter().enumerate().map(move |(index, link)| {
            let path = links::target(&self.source.path, link);
            let message = if bytes > limits::CAMPAIGN_BYTES {
                format!("the levels before `{link}` are together past the limit of {} MB", limits::CAMPAIGN_BYTES >> 20)
            } else if path.is_file() {
                let open = open_level(&path)?;
                bytes += open.sources().map(|source| source.bytes.len() as u64).sum::<u64>();
                return Ok(open);
            } else {
                format!("the level `{link}` is missing: there is no file {}", path.display())
            };
            self.source.parse(|text| Err(Fault { line: campaign::line_of_level(text, index), message }))
        });
        levels.chain(self.campaign.levels.is_empty().then(no_levels))
    }
}

pub fn open_campaign(path: &Path) -> Result<OpenCampaign, FileError> {
    OpenCampaign::from_source(read(path)?)
}

pub fn save_campaign(campaign: &Campaign, path: &Path) -> Result<Saved, FileError> {
    output::save(path, FileKind::Campaign, campaign::write(campaign))
}

/// What a file that may be a level or a campaign holds.
#[derive(Clone, Debug)]
pub struct OpenLevels {
    /// `None` for a level's file.
    pub campaign: Option<Campaign>,
    /// In the order of play. Never empty.
    pub levels: Vec<OpenLevel>,
}

impl OpenLevels {
    /// The name of the campaign or the level, or else that of its file.
    pub fn title(&self, file: &Path) -> String {
        let name = self.campaign.as_ref().map_or(&self.levels[0].level.name, |campaign| &campaign.name);
        if name.is_empty() { file.file_stem().unwrap_or_default().to_string_lossy().into_owned() } else { name.clone() }
    }
}

pub fn open_levels(path: &Path) -> Result<OpenLevels, FileError> {
    let source = read(path)?;
    if source.kind() != Some(FileKind::Campaign) {
        return Ok(OpenLevels { campaign: None, levels: vec![OpenLevel::from_source(source)?] });
    }
    let open = OpenCampaign::from_source(source)?;
    Ok(OpenLevels { levels: open.each_level().collect::<Result<_, _>>()?, campaign: Some(open.campaign) })
}

pub fn is_campaign(path: &Path) -> bool {
    super::kind_of(path) == Some(FileKind::Campaign)
}

/// Writes the built-in campaign with its levels and presets, unless a file is in the way. Returns the campaign's path.
pub fn write_example_campaign(folder: &Path) -> Result<PathBuf, FileError> {
    let groups =
        [("levels/campaigns", &[builtin::CAMPAIGN][..]), ("levels", builtin::EXAMPLES), ("presets", builtin::PRESETS)];
    let files = groups.iter().flat_map(|(under, files)| {
        files.iter().map(move |file| (folder.join(under).join(file.id).with_extension("ron"), file.text))
    });
    let files: Vec<_> = files.collect();
    if let Some((path, _)) = files.iter().find(|(path, _)| path.exists()) {
        return Err(FileError::new(path, "this file exists already; choose another folder"));
    }
    files.iter().try_for_each(|(path, text)| disk::replace(path, text.as_bytes()))?;
    Ok(files[0].0.clone())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::level::Level;
    use crate::store::save_level;

    fn campaign_of(folder: &Path, links: &[&str]) -> PathBuf {
        for name in ["one", "two"] {
            save_level(&Level { name: name.into(), ..Level::default() }, &folder.join(format!("{name}.ron"))).unwrap();
        }
        let campaign = Campaign { levels: links.iter().map(|&link| link.into()).collect(), ..Campaign::default() };
        save_campaign(&campaign, &folder.join("tours/tour.ron")).unwrap().source.path
    }

    #[test]
    fn the_example_campaign_is_written_whole_and_only_once() {
        let folder = tempfile::tempdir().unwrap();
        let path = write_example_campaign(folder.path()).unwrap();
        assert_eq!(open_levels(&path).unwrap().levels.len(), builtin::EXAMPLES.len());
        assert!(write_example_campaign(folder.path()).unwrap_err().to_string().contains("exists already"));
    }

    #[test]
    fn levels_open_in_the_listed_order_from_the_campaigns_folder() {
        let folder = tempfile::tempdir().unwrap();
        let open = open_levels(&campaign_of(folder.path(), &["../two.ron", "../one.ron"])).unwrap();
        assert_eq!(open.levels.iter().map(|open| &open.level.name).collect::<Vec<_>>(), ["two", "one"]);
        assert_eq!(open_levels(&folder.path().join("one.ron")).unwrap().campaign, None);
    }

    #[test]
    fn a_campaign_that_cannot_be_played_names_the_cause() {
        let folder = tempfile::tempdir().unwrap();
        for (links, cause) in [
            (&["../one.ron", "three.ron"][..], "tour.ron:5: the level `three.ron` is missing"),
            (&["tour.ron"], "this is a campaign, not a level"),
            (&[], "lists no levels"),
        ] {
            let error = open_levels(&campaign_of(folder.path(), links)).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }
}
