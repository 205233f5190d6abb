//! Scripts rely on these keys. A command may gain others, but never lose or rename one.

use crate::sandbox::{Sandbox, in_project};
use serde_json::Value;

/// Objects by their JSON pointer, each with its keys.
type Keys<'a> = &'a [(&'a str, &'a str)];

const SPREAD: &str = "mean min p10 p50 p90 max";
const ESTIMATE: &str = "value low high";
const RESULT: &str = "player runs wins losses stalled win_rate win_rate_ci lives gold kills leaks shots seconds lives_ci \
                      final_lives seeds waves towers_lost allies_lost";
const SHIFT: &str = "before after change significant";
const READING: &str = "kind bot min max measured met";

#[track_caller]
fn assert_keys(report: &Value, objects: Keys) {
    assert_eq!(report["version"], 1);
    for (pointer, keys) in objects {
        for key in keys.split(' ') {
            assert!(report.pointer(&format!("{pointer}/{key}")).is_some(), "{pointer}/{key} is not in {report:#}");
        }
    }
}

/// Whether the command passes or fails, it prints a report.
#[track_caller]
fn prints(arguments: &str, objects: Keys) {
    let sandbox = Sandbox::new();
    let sound = in_project("tests/fixtures/balance/sound.ron");
    sandbox.write("sound.ron", &sound);
    sandbox.write("hard.ron", &sound.replace("hp: 60", "hp: 300"));
    sandbox.write("map.txt", "S==E\n....\n");
    sandbox.write("towers.csv", "id,cost\nlamp,1\n");
    let output = sandbox.command(&format!("{arguments} --json")).output().unwrap();
    let report = serde_json::from_slice(&output.stdout);
    assert_keys(&report.unwrap_or_else(|_| panic!("{}", String::from_utf8_lossy(&output.stderr))), objects);
}

#[test]
fn commands_on_files() {
    prints("new a.ron", &[("", "file from")]);
    prints("check level.ron", &[("/files/0", "file ok errors warnings"), ("/files/0/warnings/0", "file line message")]);
    prints(
        "import map.txt --out a.ron",
        &[("", "file size buildable guesses"), ("/routes/0", "id mode points weight")],
    );
    prints(
        "import towers.csv --table towers --into level.ron --out a.ron",
        &[("", "file added changed removed notes")],
    );
    prints("export level.ron --format csv --out a", &[("", "files")]);
}

#[test]
fn simulate() {
    prints(
        "simulate sound.ron --runs 2 --details",
        &[
            ("", "level seed"),
            ("/results/0", RESULT),
            ("/results/0/lives", SPREAD),
            ("/results/0/seeds", "best median worst"),
            ("/results/0/waves/0", "wave row reached cleared lives_lost lives gold earned spent lives_ci alive living"),
            ("/results/0/details", "runs by_time headroom lives_lost_by_wave lives_lost_by_enemy towers"),
            ("/results/0/details/by_time/0", "seconds alive lives gold earned spent lives_ci"),
            ("/results/0/details/headroom/0", "wave games without_leak without_defeat alive_before defeated"),
            (
                "/results/0/details/towers/0",
                "id pick_rate bought gold damage measured paper idle overkill armor extra idle_share kills healed seconds_held damage_taken lost",
            ),
        ],
    );
    prints("simulate level.ron --runs 1 --plan plan.ron", &[("/results/0/skipped_steps/0", "step reason runs")]);
    prints("simulate campaign.ron --runs 1", &[("", "campaign seed"), ("/levels/0", "level results")]);
}

#[test]
fn sweep_and_compare() {
    prints(
        "sweep sound.ron --runs 1 --vary scale.hp=1..2:2",
        &[("", "level seed"), ("/points/0/values", "scale.hp"), ("/points/0/results/0", RESULT)],
    );
    prints(
        "sweep sound.ron --runs 2 --rank economy.gold",
        &[
            ("/rankings/0", "player hp_factor win_rate"),
            ("/rankings/0/parameters/0", "path from to runs win_rate lives significant"),
        ],
    );
    prints(
        "compare sound.ron hard.ron --runs 2",
        &[
            ("", "levels seed changed"),
            ("/changes/0", "path before after"),
            ("/results/0", "player win_rate lives gold waves_cleared gained lost lives_by_wave before after"),
            ("/results/0/win_rate", SHIFT),
            ("/results/0/win_rate/change", ESTIMATE),
        ],
    );
}

#[test]
fn audit() {
    prints(
        "audit sound.ron --runs 8 --set waves.3.scale.hp=4",
        &[
            ("", "level seed player notes win_rate beatable_hp without_upgrades supports"),
            ("/findings/0", "kind subject text advice"),
            ("/towers/0", "id banned alone pick_rate gold_share"),
        ],
    );
}

#[test]
fn solve_tune_and_verify() {
    prints(
        "solve sound.ron --set scale.hp=0.2 --out a.ron",
        &[("", "level found seed scale_hp lives spent steps other_seeds other_seeds_won")],
    );
    prints(
        "tune sound.ron --vary scale.hp=0.1..0.2 --win-rate 1 --runs 8 --out a.ron",
        &[
            ("", "level out met changes confirmed_from_seed conflict at_limit"),
            ("/before/0", READING),
            ("/after/0", READING),
        ],
    );
    prints(
        "verify level.ron --runs 2",
        &[
            ("", "seed met"),
            ("/levels/0", "file level met"),
            ("/levels/0/targets/0", READING),
            ("/levels/0/targets/0/measured", ESTIMATE),
        ],
    );
}

#[test]
fn playtests() {
    assert_keys(
        &crate::people::with_games(2).json("playtests sound.ron sound.playtests gone.txt --runs 2 --fit a.ron"),
        &[
            ("", "level seed"),
            ("/results/0", RESULT),
            ("/results/0", "testers endings details"),
            ("/results/0/games/0", "file nickname remark attempt rewound bot result wave lives gold seconds"),
            ("/results/0/first_tries", "runs wins win_rate"),
            ("/results/0/later_tries/win_rate", ESTIMATE),
            ("/results/0/built/0", "tower at games"),
            ("/skipped/0", "file game reason"),
            ("/fit", "persona games check"),
        ],
    );
}

#[test]
fn the_export_for_games() {
    let sandbox = Sandbox::new();
    sandbox.ok("export level.ron --format json --out level.json");
    assert_keys(
        &serde_json::from_str(&sandbox.read("level.json")).unwrap(),
        &[
            ("", "name notes banned economy tiles tile_looks routes pacing scale growth waves targets"),
            ("/preset", "name notes armor_floor towers enemies abilities"),
            ("/paths/0", "route points length"),
            ("/schedule/0", "wave row countdown bonus"),
            ("/schedule/0/groups/0", "enemy route count delay interval hp speed bounty"),
            ("/schedule/0/spawns/0", "time enemy group"),
        ],
    );
}
