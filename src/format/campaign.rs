//! A campaign as it stands in its RON file.

use super::files::FileKind;
use super::{Fault, ron};
use crate::level::Campaign;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
#[serde(rename = "Campaign", deny_unknown_fields)]
pub(super) struct CampaignFile {
    version: u32,
    #[serde(default)]
    name: String,
    #[serde(default)]
    notes: String,
    levels: Vec<String>,
}

impl From<&Campaign> for CampaignFile {
    fn from(campaign: &Campaign) -> Self {
        let Campaign { name, notes, levels } = campaign.clone();
        // No later version has added to a campaign.
        Self { version: 1, name, notes, levels }
    }
}

pub fn read(text: &str) -> Result<Campaign, Fault> {
    let CampaignFile { version: _, name, notes, levels } = FileKind::Campaign.read(text)?;
    Ok(Campaign { name, notes, levels: levels.iter().map(|link| link.replace('\\', "/")).collect() })
}

pub fn write(campaign: &Campaign) -> String {
    ron::write(&CampaignFile::from(campaign))
}

/// The line that names the level of this index.
pub fn line_of_level(text: &str, index: usize) -> Option<usize> {
    ron::outline::line(text, ["levels", &(index + 1).to_string()])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::level::limits;

    #[test]
    fn a_campaign_is_written_one_level_a_line_and_reads_back() {
        let levels = vec!["a.ron".into(), "../b c.ron".into()];
        let campaign = Campaign { name: "Tour".into(), levels, ..Campaign::default() };
        let text = write(&campaign);
        assert_eq!(text.lines().nth(5), Some(r#"        "../b c.ron","#));
        assert_eq!(line_of_level(&text, 1), Some(6));
        assert_eq!(read(&text), Ok(campaign));
    }

    #[test]
    fn backslashes_read_as_slashes() {
        assert_eq!(read(r#"(version: 1, levels: ["maps\\a.ron"])"#).unwrap().levels, ["maps/a.ron"]);
    }

    #[test]
    fn too_many_levels_are_refused_by_the_limit() {
        let text = format!("(version: 1, levels: [{}])", r#""a.ron","#.repeat(limits::CAMPAIGN_LEVELS + 1));
        assert!(read(&text).unwrap_err().message.contains("limit of 256"));
    }
}
