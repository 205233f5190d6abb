//! `import` and `export`.

use crate::sandbox::{Sandbox, in_project};
use serde_json::json;

#[test]
fn a_tiled_map_becomes_a_level_that_plays() {
    let sandbox = Sandbox::new();
    sandbox.write("bend.tmx", &in_project("tests/fixtures/maps/bend.tmx"));
    sandbox.says("import bend.tmx --out bend.ron", 0, "The layer `Play/Road` is road.");
    assert_eq!(sandbox.json("simulate bend.ron --runs 2")["results"][0]["waves"].as_array().unwrap().len(), 10);
    let report = sandbox.json("import bend.tmx --out deep/bend.ron --reverse --legend 3=grass --preset preset.ron");
    assert_eq!((&report["routes"][0]["points"][0], &report["buildable"]), (&json!([5.0, 2.0]), &json!(15)));
    assert!(sandbox.read("deep/bend.ron").contains(r#"File("../preset.ron")"#));
}

#[test]
fn a_map_without_a_route_asks_for_one_and_a_table_for_its_flag() {
    let sandbox = Sandbox::new();
    sandbox.write("flat.txt", &"0 0 0 0 0 0\n".repeat(6));
    sandbox.says("import flat.txt --out flat.ron", 1, "give --spawn X,Y and --goal X,Y");
    assert!(!sandbox.path("flat.ron").exists());
    sandbox.says("import flat.txt --out flat.ron --spawn 0,0 --goal 5,5", 0, "from (0, 0) to (5, 5), as Pathfind");
    sandbox.write("foes.csv", "id,hp,speed\nrat,5,1\nbat,3,2\n");
    sandbox.says("import foes.csv --out foes.ron", 1, "add --table enemies --into LEVEL");
}

#[test]
fn exports_import_back_to_the_same_bytes() {
    let sandbox = Sandbox::new();
    let before = sandbox.read("level.ron");
    sandbox.ok("export level.ron --format csv --out sheets");
    for table in ["towers", "upgrades", "enemies", "waves", "abilities"] {
        sandbox.says(
            &format!("import sheets/{table}.csv --table {table} --into level.ron --out level.ron"),
            0,
            "No row changed",
        );
    }
    assert_eq!(
        sandbox.json("export level.ron --format tmx --out map.tmx")["files"],
        json!(["map.tmx", "map-tiles.png"])
    );
    sandbox.ok("import map.tmx --into level.ron --out level.ron");
    // The fixture spells out this one default.
    assert_eq!(sandbox.read("level.ron"), before.replace(r#"bot: "average", "#, ""));
}

#[test]
fn a_campaign_exports_as_its_levels_do() {
    let sandbox = Sandbox::new();
    sandbox.write("tour.ron", r#"(version: 1, name: "Tour", levels: ["level.ron", "level.ron"])"#);
    sandbox.ok("export tour.ron --format json --out tour.json");
    sandbox.ok("export level.ron --format json --out level.json");
    let [tour, level] =
        ["tour.json", "level.json"].map(|name| sandbox.read(name).parse::<serde_json::Value>().unwrap());
    assert_eq!((&tour["name"], &tour["levels"]), (&json!("Tour"), &json!([level, level])));
    sandbox.ok("export tour.ron --format csv --out sheets");
    let economy = sandbox.read("sheets/02-level/economy.csv");
    assert!(economy.starts_with("gold,lives,") && economy.contains("\n300,12,"), "{economy}");
    sandbox.says("export tour.ron --format json --out preset.ron", 1, "preset.ron");
}

#[test]
fn flags_pick_rows_convert_units_and_keep_unknown_columns() {
    let sandbox = Sandbox::new();
    sandbox.write("towers.csv", "id,mode,px,sfx\nlamp,easy,96,hum\nlamp,hard,80,buzz\n");
    let flags = "--where mode=hard --column px=range/32 --keep-unknown";
    sandbox.ok(&format!("import towers.csv --table towers --into level.ron --out new.ron {flags}"));
    let level = sandbox.read("new.ron");
    assert!(level.contains(r#""range": 2.5"#) && level.contains(r#"custom: {"sfx": "buzz"}"#), "{level}");
}

#[test]
fn a_shared_preset_is_linked_from_the_new_folder_and_written_only_on_request() {
    let sandbox = Sandbox::new();
    let preset = sandbox.read("preset.ron");
    sandbox.write("waves.csv", "wave,bonus\n1,7\n");
    sandbox.ok("import waves.csv --table waves --into level.ron --out out/linked.ron");
    let linked = sandbox.read("out/linked.ron");
    assert!(linked.contains(r#"File("../preset.ron")"#) && linked.contains(r#""../art/road.png""#), "{linked}");

    sandbox.write("towers.csv", "id,cost\nlamp,71\n");
    sandbox.ok("import towers.csv --table towers --into out/linked.ron --out out/deeper/own.ron");
    let own = sandbox.read("out/deeper/own.ron");
    assert!(own.contains("cost: 71") && own.contains(r#""../../art/lamp.png""#), "{own}");
    assert_eq!(sandbox.read("preset.ron"), preset);

    sandbox.ok("import towers.csv --table towers --into out/linked.ron --out out/linked.ron --write-preset");
    assert_eq!(
        (sandbox.read("preset.ron"), sandbox.read("out/linked.ron")),
        (preset.replace("cost: 70", "cost: 71"), linked)
    );
}

#[test]
fn no_command_harms_its_input() {
    let sandbox = Sandbox::new();
    sandbox.write("good.csv", "id,cost\nlamp,1\n");
    sandbox.write("bad.csv", "id,cost\nlamp,1\ntar,much\n");
    let contents = || ["level.ron", "preset.ron", "good.csv"].map(|name| sandbox.read(name));
    let before = contents();
    for arguments in [
        "import bad.csv --table towers --into level.ron --out level.ron --write-preset",
        "import good.csv --table towers --into level.ron --out ./good.csv",
        "import good.csv --table towers --into level.ron --out preset.ron",
        "export level.ron --format json --out x/../level.ron",
        "export level.ron --format tmx --out preset.ron",
        "export level.ron --format csv --out good.csv",
    ] {
        sandbox.run(arguments, 1);
        assert_eq!(contents(), before, "{arguments}");
    }
    assert_eq!(std::fs::read_dir(sandbox.path("")).unwrap().count(), 7);
}

#[cfg(unix)]
#[test]
fn saving_through_a_symbolic_link_keeps_the_link() {
    let sandbox = Sandbox::new();
    std::os::unix::fs::symlink("level.ron", sandbox.path("alias.ron")).unwrap();
    sandbox.ok("new alias.ron --force");
    assert!(sandbox.path("alias.ron").is_symlink() && sandbox.read("level.ron").contains("Inline"));
}

#[test]
fn the_python_in_the_docs_reads_an_export() {
    let sandbox = Sandbox::new();
    sandbox.ok("export level.ron --format json --out level.json");
    let page = in_project("docs/exporting.md");
    sandbox.write("load.py", page.split("```python").nth(1).unwrap().split("```").next().unwrap());
    let run = |python| std::process::Command::new(python).arg("load.py").current_dir(sandbox.path("")).output().ok();
    let Some(output) = ["python3", "python"].into_iter().find_map(run) else {
        assert!(std::env::var_os("CI").is_none(), "CI must have Python");
        return eprintln!("skipped: Python is not installed");
    };
    let printed = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert!(printed.contains("high [[-0.5, 1.0], [7.5, 1.0]]") && printed.contains("1 5.0 grub 12.0"), "{printed}");
}
