//! `new`, `check`, and what holds for every command.

use crate::sandbox::Sandbox;

#[test]
fn new_writes_a_level_that_stands_alone_and_replaces_none_unasked() {
    let sandbox = Sandbox::new();
    sandbox.ok("new mine/first.ron");
    sandbox.says("check mine/first.ron", 0, "first.ron: ok");
    sandbox.says("new level.ron", 1, "--force");
    assert!(sandbox.read("level.ron").contains("Every field"));
    sandbox.says("new other.ron --from maedow", 1, "did you mean `meadow`?");
}

#[test]
fn check_takes_every_kind_of_file_and_names_the_file_that_is_wrong() {
    let sandbox = Sandbox::new();
    let report = sandbox.json("check level.ron preset.ron plan.ron campaign.ron");
    assert!(report["files"].as_array().unwrap().iter().all(|file| file["ok"] == true));
    sandbox.write("bot.ron", "(version: 1, noise: 0.5)");
    sandbox.says("check bot.ron", 0, "bot.ron: ok");
    sandbox.write("other.ron", &sandbox.read("preset.ron").replace("enemy: \"grub\"", "enemy: \"grab\""));
    sandbox.says("check other.ron", 1, "other.ron:14: error: enemies.moth.children.1.enemy: there is no enemy `grab`");
    sandbox.write("preset.ron", &sandbox.read("preset.ron").replace("speed: 0.75", "speed: 750"));
    sandbox.says("check level.ron", 1, "preset.ron:15: error: enemies.grub.speed: is 750, past the limit of 100");
    std::fs::remove_file(sandbox.path("preset.ron")).unwrap();
    sandbox.says("check level.ron", 1, "level.ron:5: error: the preset `preset.ron` is missing");
}

#[test]
fn a_file_or_a_setting_past_a_limit_is_refused() {
    let sandbox = Sandbox::new();
    std::fs::File::create(sandbox.path("huge.ron")).unwrap().set_len(1 << 32).unwrap();
    sandbox.says("check huge.ron", 1, "limit of 32 MB");
    sandbox.says("simulate level.ron --set waves.1.groups.1.count=100001", 1, "limit of 100000");
    sandbox.says("simulate level.ron --set waves.1.repeat=10000", 1, "limit of 10000");
}

#[test]
fn wrong_usage_exits_with_2() {
    let sandbox = Sandbox::new();
    sandbox.says("chekc", 2, "did you mean `check`?");
    for arguments in ["check", "import a.csv --table towers --out b.ron", "export --format json --out a.json"] {
        sandbox.run(arguments, 2);
    }
}

#[test]
fn a_closed_pipe_is_no_error() {
    let sandbox = Sandbox::new();
    for arguments in ["check level.ron", "simulate level.ron --runs 1 --json", "--help"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = sandbox.command(arguments);
        assert!(command.stdout(writer.try_clone().unwrap()).stderr(writer).status().unwrap().success(), "{arguments}");
    }
}

#[test]
fn no_result_replaces_a_towerlab_file_of_another_kind_or_another_result() {
    let sandbox = Sandbox::new();
    sandbox.ok("new other.ron");
    sandbox.write("map.txt", "S==E\n....\n");
    for (arguments, cause) in [
        ("simulate other.ron --csv level.ron", "level.ron: this is a level, which would be lost"),
        ("simulate other.ron --save-plan campaign.ron", "is a campaign"),
        ("solve other.ron --out level.ron", "is a level"),
        ("import map.txt --out preset.ron", "is a preset"),
        ("export other.ron --format json --out plan.ron", "is a plan"),
        ("export --format schema --out preset.ron", "is a preset"),
        ("audit other.ron --csv a --html ./a", "named for two results"),
        ("solve other.ron --cheapest --out map.txt/plan.ron", "cannot be written"),
        ("new folder/", "it is a folder"),
    ] {
        sandbox.says(arguments, 1, cause);
    }
    assert_eq!(std::fs::read_dir(sandbox.path("")).unwrap().count(), 7);
}

#[test]
fn a_slip_in_a_flag_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("towers.csv", "id,cost,Reach\nlamp,1,2\n");
    let import = "import towers.csv --into level.ron --out level.ron";
    for (arguments, code, cause) in [
        ("simulate meadow", 1, "towerlab new meadow.ron --from meadow"),
        ("simulate level.ron --runs -1", 2, "a whole number from 1"),
        ("simulate level.ron --set gold=1", 1, "did you mean `economy.gold`?"),
        ("simulate level.ron --runs 1 --set enemies.grub.takes.lihgt=2", 0, "did you mean `light`?"),
        ("sweep level.ron --vary scale.hp=1...2", 2, "PATH=FROM..TO"),
        (&format!("{import} --table towers --column Raech=range"), 1, "did you mean `Reach`?"),
        (&format!("{import} --table towers --column Reach=rnage"), 1, "did you mean `range`?"),
        (&format!("{import} --table waves"), 1, "looks like --table towers"),
    ] {
        sandbox.says(arguments, code, cause);
    }
}

#[test]
fn a_star_in_a_path_sets_every_row() {
    let sandbox = Sandbox::new();
    let report = |flags| sandbox.json(&format!("simulate level.ron --runs 2 {flags}"));
    let starred = report("--set waves.*.bonus=77");
    assert_eq!(starred, report("--set waves.1.bonus=77 --set waves.2.bonus=77"));
    assert_ne!(starred, report(""));
}
