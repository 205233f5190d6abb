use super::small_level;
use crate::editor::{Direction, DiskState, Document};
use crate::level::Level;
use crate::store::{self, recovery::Autosaver, recovery::Orphan};
use std::fs;
use std::path::PathBuf;

/// A level and the preset that it shares, in folders of their own.
struct Project {
    root: tempfile::TempDir,
    level: PathBuf,
    preset: PathBuf,
}

impl Project {
    fn new() -> (Self, Document) {
        let root = tempfile::tempdir().unwrap();
        let (level, preset) = (root.path().join("levels/a.ron"), root.path().join("presets/p.ron"));
        store::save_preset(&small_level().preset, &preset).unwrap();
        store::save_level(&Level { preset_link: Some("../presets/p.ron".into()), ..small_level() }, &level).unwrap();
        let document = Document::open(&level).unwrap();
        (Self { root, level, preset }, document)
    }

    fn texts(&self) -> [String; 2] {
        [&self.level, &self.preset].map(|path| fs::read_to_string(path).unwrap())
    }

    fn on_disk(&self) -> (u64, u64) {
        state(&store::load_level(&self.level).unwrap())
    }

    /// Another program changes a file.
    fn meddle(&self, change: fn(&mut Document)) {
        let mut other = Document::open(&self.level).unwrap();
        change(&mut other);
        other.save(&self.level).unwrap();
    }
}

/// A number from the level's file, and one from the preset's.
fn state(level: &Level) -> (u64, u64) {
    (level.economy.gold, level.preset.towers[0].cost)
}

fn set_gold<const GOLD: u64>(document: &mut Document) {
    document.apply("Gold", |level| level.economy.gold = GOLD).unwrap();
}

fn set_cost<const COST: u64>(document: &mut Document) {
    document.apply("Cost", |level| level.preset.towers[0].cost = COST).unwrap();
}

#[test]
fn saving_writes_only_edited_files_and_their_comments() {
    let (project, _) = Project::new();
    let commented = project.texts().map(|text| format!("// mine\n{text}"));
    fs::write(&project.level, &commented[0]).unwrap();
    fs::write(&project.preset, &commented[1]).unwrap();
    let mut document = Document::open(&project.level).unwrap();
    set_gold::<1>(&mut document);
    document.step(Direction::Undo);
    assert_eq!((document.save(&project.level), project.texts()), (Ok(vec![]), commented.clone()));

    set_cost::<7>(&mut document);
    assert_eq!(document.save(&project.level), Ok(vec![]));
    assert_eq!((&project.texts()[0], project.on_disk(), document.is_edited()), (&commented[0], (200, 7), false));
    assert_eq!(project.texts()[1], commented[1].replacen("cost: 100", "cost: 7", 1));

    let copy = project.root.path().join("b.ron");
    document.save(&copy).unwrap();
    assert!(fs::read_to_string(copy).unwrap().starts_with("// mine\n"));
}

#[test]
fn an_extracted_preset_takes_its_comments_along() {
    let folder = tempfile::tempdir().unwrap();
    let (level, preset) = (folder.path().join("a.ron"), folder.path().join("p.ron"));
    let text = crate::format::files::write_level(&small_level());
    fs::write(&level, text.replace("towers: [\n", "towers: [\n// first\n")).unwrap();
    Document::open(&level).unwrap().extract_preset(&preset).unwrap();
    assert!(fs::read_to_string(preset).unwrap().contains("towers: [\n        // first\n"));
}

#[test]
fn undo_leaves_someone_elses_change_to_the_preset_alone() {
    let (project, mut document) = Project::new();
    set_gold::<1>(&mut document);
    project.meddle(set_cost::<7>);
    document.reload().unwrap();
    while document.step(Direction::Undo).is_some() {}
    assert_eq!(state(document.level()), (200, 7));
    set_gold::<2>(&mut document);
    document.save(&project.level).unwrap();
    assert_eq!(project.on_disk(), (2, 7));

    // With steps of its own in the preset, the history cannot take the change in, and undo must ask.
    set_cost::<8>(&mut document);
    document.save(&project.level).unwrap();
    project.meddle(set_cost::<9>);
    document.reload().unwrap();
    assert_eq!((state(document.level()), document.would_undo_outside_change()), ((2, 9), true));
}

#[test]
fn undo_leaves_a_change_to_a_preset_that_was_linked_again_alone() {
    let (project, mut document) = Project::new();
    document.apply("Embed", |level| level.preset_link = None).unwrap();
    project.meddle(set_cost::<7>);
    document.link_preset(&project.preset).unwrap();
    while document.step(Direction::Undo).is_some() {}
    assert_eq!((state(document.level()), document.is_edited()), ((200, 7), false));
}

#[test]
fn a_deleted_preset_is_unsaved_work() {
    let (project, mut document) = Project::new();
    fs::remove_file(&project.preset).unwrap();
    assert!(document.is_edited() && matches!(document.disk_state(), DiskState::Missing(_)));
    document.save(&project.level).unwrap();
    assert_eq!((project.on_disk(), document.is_edited()), ((200, 100), false));
}

#[test]
fn a_failed_save_leaves_the_file_whole_and_the_edits_in_memory() {
    let (project, mut document) = Project::new();
    let mut permissions = fs::metadata(&project.level).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&project.level, permissions).unwrap();
    set_gold::<1>(&mut document);
    assert!(document.save(&project.level).unwrap_err().to_string().contains("read-only"));
    assert!(document.save(&project.level.join("under-a-file.ron")).is_err());
    assert!(document.save(&project.preset).unwrap_err().to_string().contains("shared preset"));
    assert_eq!((project.on_disk(), state(document.level())), ((200, 100), (1, 100)));
    assert_eq!((document.is_edited(), document.path()), (true, Some(&*project.level)));
}

#[test]
fn saving_under_another_folder_keeps_the_link_working_even_after_undo() {
    let (project, mut document) = Project::new();
    set_gold::<1>(&mut document);
    let moved = project.root.path().join("deep/er/b.ron");
    document.save(&moved).unwrap();
    document.step(Direction::Undo);
    set_cost::<7>(&mut document);
    document.save(&moved).unwrap();
    let reopened = store::load_level(&moved).unwrap();
    assert_eq!((reopened.preset_link.as_deref(), state(&reopened)), (Some("../../presets/p.ron"), (200, 7)));
    assert_eq!(project.on_disk(), (200, 7));
}

#[test]
fn a_preset_is_embedded_extracted_and_switched() {
    let (project, mut document) = Project::new();
    document.apply("Embed", |level| level.preset_link = None).unwrap();
    set_cost::<7>(&mut document);
    document.save(&project.level).unwrap();
    assert_eq!((project.on_disk(), store::load_preset(&project.preset).unwrap()), ((200, 7), small_level().preset));

    let extracted = project.root.path().join("q.ron");
    document.extract_preset(&extracted).unwrap();
    assert_eq!(store::load_preset(&extracted).unwrap().towers[0].cost, 7);
    document.link_preset(&project.preset).unwrap();
    assert_eq!(state(document.level()), (200, 100));
    document.step(Direction::Undo);
    assert_eq!((document.level().preset_link.as_deref(), document.is_preset_edited()), (Some("../q.ron"), false));
}

#[test]
fn a_changed_file_reloads_without_touching_edits_to_the_other() {
    let (project, mut document) = Project::new();
    set_gold::<1>(&mut document);
    project.meddle(set_cost::<7>);
    assert!(matches!(document.disk_state(), DiskState::Changed(_)));
    document.reload().unwrap();
    assert_eq!((state(document.level()), document.disk_state()), ((1, 7), DiskState::Same));

    set_cost::<8>(&mut document);
    project.meddle(set_gold::<2>);
    assert_eq!(document.disk_state(), DiskState::Conflict(project.level.clone()));
    document.reload().unwrap();
    assert_eq!(state(document.level()), (2, 8));
    document.step(Direction::Undo);
    assert_eq!(state(document.level()), (1, 8));
}

#[test]
fn unsaved_work_outlives_its_window_and_knows_when_its_file_has_moved_on() {
    let (project, mut document) = Project::new();
    set_gold::<1>(&mut document);
    set_cost::<7>(&mut document);
    let autosaver = Autosaver::new(project.root.path(), || {});
    autosaver.keep(document.draft());
    drop(autosaver);

    let orphans = Orphan::find(project.root.path());
    assert!(Orphan::find(project.root.path()).is_empty(), "a second window offers it too");
    let recovered = Document::recover(&orphans[0].draft);
    assert_eq!((recovered.level(), recovered.path()), (document.level(), document.path()));
    assert_eq!((recovered.is_preset_edited(), recovered.disk_state()), (true, DiskState::Same));

    project.meddle(set_gold::<2>);
    assert_eq!(Document::recover(&orphans[0].draft).disk_state(), DiskState::Conflict(project.level.clone()));
    fs::remove_file(&project.preset).unwrap();
    let alone = Document::recover(&orphans[0].draft);
    assert_eq!((state(alone.level()), &alone.level().preset_link, alone.is_edited()), ((1, 7), &None, true));
}
