//! Commands on campaigns.

use crate::sandbox::{Sandbox, in_project};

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

/// Two versions of a campaign. In the later, `b` is far harder, the order is another, and a level is added.
fn two_campaigns() -> Sandbox {
    let (sandbox, sound) = (Sandbox::new(), in_project("tests/fixtures/balance/sound.ron"));
    std::fs::create_dir(sandbox.path("new")).unwrap();
    ["a.ron", "b.ron", "new/a.ron"].into_iter().for_each(|name| sandbox.write(name, &sound));
    sandbox.write("new/b.ron", &sound.replace("hp: 60", "hp: 60000"));
    sandbox.write("tour.ron", r#"(version: 1, levels: ["a.ron", "b.ron"])"#);
    sandbox.write("new/tour.ron", r#"(version: 1, levels: ["b.ron", "a.ron", "../level.ron"])"#);
    sandbox
}

#[test]
fn compare_pairs_the_levels_of_two_campaigns_by_their_files() {
    let sandbox = two_campaigns();
    let report = sandbox.json("compare tour.ron new/tour.ron --runs 30 --csv out.csv");
    let changed =
        ["/changed", "/levels/0/changed", "/levels/1/changed"].map(|key| report.pointer(key).unwrap() == true);
    assert_eq!((changed, report["added"].as_array().unwrap().len()), ([true, true, false], 1));
    assert!(sandbox.read("out.csv").contains("level,player,figure"));
    sandbox.says("compare tour.ron new/tour.ron --runs 2", 0, "The whole campaign");
    sandbox.says("compare tour.ron a.ron", 2, "two levels or two campaigns");
    sandbox.says("compare tour.ron tour.ron --plan plan.ron", 2, "a plan belongs to one level");
}

#[test]
fn sweep_plays_each_level_of_a_campaign_that_has_the_parameter() {
    let sandbox = two_campaigns();
    let report = sandbox.json("sweep tour.ron --vary scale.hp=0.01..1000:2 --runs 2");
    let rates = ["0/points/0", "1/points/1"].map(|at| report.pointer(&format!("/levels/{at}/results/0/win_rate")));
    assert_eq!(rates.map(|rate| rate.unwrap().as_f64()), [Some(1.0), Some(0.0)]);
    sandbox.write("lamp.ron", &sandbox.read("a.ron").replacen("towers: [", r#"towers: [(id: "lamp", cost: 9),"#, 1));
    sandbox.write("mixed.ron", r#"(version: 1, levels: ["a.ron", "lamp.ron"])"#);
    sandbox.says("sweep mixed.ron --vary towers.lamp.cost=5..6:2 --runs 1", 0, "is left out");
    sandbox.says("sweep mixed.ron --vary towers.none.cost=5..6:2 --runs 1", 1, "--vary");
}
