//! `check` and `play` on campaigns.

use crate::sandbox::Sandbox;

#[test]
fn check_lists_every_missing_level_of_a_campaign_by_its_line() {
    let sandbox = Sandbox::new();
    sandbox.write("tour.ron", "(version: 1, levels: [\n\"level.ron\",\n\"a.ron\",\n\"b.ron\",\n])");
    sandbox.says("check tour.ron", 1, "tour.ron:3: error: the level `a.ron` is missing");
    sandbox.says("check tour.ron", 1, "tour.ron:4: error: the level `b.ron` is missing");
}

#[test]
fn play_refuses_what_it_cannot_play_before_it_opens_a_window() {
    let sandbox = Sandbox::new();
    sandbox.write("bare.ron", r#"(version: 1, preset: File("preset.ron"), tiles: ["..."])"#);
    sandbox.write("tour.ron", r#"(version: 1, levels: ["level.ron", "bare.ron"])"#);
    sandbox.says("play tour.ron", 1, "bare.ron");
    sandbox.says("play level.ron --level 2", 2, "--level must be from 1 to 1");
    sandbox.says("play level.ron --plan level.ron", 1, "this is a level, not a plan");
}
