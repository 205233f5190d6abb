//! The manual's links and images lead somewhere, and its sample files load.

use crate::sandbox::{Sandbox, in_project};
use std::path::{Path, PathBuf};

fn pages() -> impl Iterator<Item = (PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let entries = ["docs", "docs/rules"].into_iter().flat_map(|folder| root.join(folder).read_dir().unwrap());
    let paths = entries.map(|entry| entry.unwrap().path()).chain([root.join("README.md")]);
    let pages = paths.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    pages.map(|path| (path.clone(), std::fs::read_to_string(path).unwrap()))
}

/// A heading as a link names it.
fn anchor(heading: &str) -> String {
    let kept =
        heading.trim().to_lowercase().replace(|symbol: char| !symbol.is_alphanumeric() && !" -_".contains(symbol), "");
    kept.replace(' ', "-")
}

#[test]
fn every_link_and_image_leads_somewhere() {
    for (page, text) in pages() {
        let links = text.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            assert!(target.exists(), "{}: {link}", page.display());
            if !heading.is_empty() {
                let text = std::fs::read_to_string(target).unwrap();
                let mut headings = text.lines().filter(|line| line.starts_with('#'));
                assert!(
                    headings.any(|line| anchor(line.trim_start_matches('#')) == heading),
                    "{}: {link}",
                    page.display()
                );
            }
        }
    }
}

#[test]
fn the_architecture_page_names_files_that_exist() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let page = in_project("docs/architecture.md");
    for path in page.split('`').skip(1).step_by(2).filter(|code| code.contains('/')) {
        assert!(root.join(path).exists() || root.join("src").join(path).exists(), "{path}");
    }
}

#[test]
fn the_samples_of_the_format_pass_the_checks() {
    let (sandbox, page) = (Sandbox::new(), in_project("docs/format.md"));
    let samples: Vec<_> = page.split("```ron").skip(1).filter_map(|rest| rest.split("```").next()).collect();
    let [level, preset, plan, campaign] = samples[..] else { panic!("there are {} samples", samples.len()) };
    sandbox.write("classic.ron", &in_project("presets/classic.ron"));
    let level = &level.replace("../presets/", "");
    for (name, text) in
        [("ford", &**level), ("bridge", level), ("preset", preset), ("plan", plan), ("campaign", campaign)]
    {
        sandbox.write(&format!("{name}.ron"), text);
    }
    sandbox.ok("check preset.ron plan.ron campaign.ron");
}
