//! `towerlab publish`. The page itself is played in `tests/browser/`.

use crate::sandbox::Sandbox;

#[test]
fn a_page_is_written_or_the_build_says_how_to_add_the_player() {
    let sandbox = Sandbox::new();
    if cfg!(feature = "web") {
        let report = sandbox.json("publish level.ron --out game.html --rewind");
        let page = sandbox.read("game.html");
        assert_eq!(report, serde_json::json!({"version": 1, "file": "game.html", "levels": 1, "bytes": page.len()}));
        assert!(page.contains(r#""mayRewind":true"#) && !page.contains("preset.ron"));
    } else {
        let (_, message) = sandbox.run("publish level.ron --out game.html", 1);
        assert!(message.contains("rustup target add wasm32-unknown-unknown") && message.contains("--features web"));
        assert!(!sandbox.path("game.html").exists());
    }
}

#[test]
#[cfg(feature = "web")]
fn no_input_is_overwritten_and_no_unplayable_level_goes_out() {
    let sandbox = Sandbox::new();
    sandbox.says("publish campaign.ron --out preset.ron", 1, "is an input of this command");
    sandbox.says("publish plan.ron --out game.html", 1, "this is a plan, not a level");
    sandbox.write("empty.ron", r#"(version: 1, preset: Inline(()), tiles: ["."])"#);
    sandbox.says("publish empty.ron --out game.html", 1, "empty.ron");
    assert!(!sandbox.path("game.html").exists());
}
