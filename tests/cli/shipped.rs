//! The levels that come with Towerlab are as their targets say, and can be won.

use crate::sandbox::Sandbox;
use serde_json::Value;
use std::path::Path;

const CAMPAIGN: &str = "levels/campaigns/grand-tour.ron";

/// The JSON of a command that is run in the project's own folder, and that must succeed.
fn report(arguments: &str) -> Value {
    let mut command = Sandbox::new().command(&format!("{arguments} --json"));
    let output = command.current_dir(env!("CARGO_MANIFEST_DIR")).output().unwrap();
    let [out, err] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(output.status.success(), "towerlab {arguments}\n{out}{err}");
    serde_json::from_str(&out).unwrap()
}

fn level_files() -> Vec<String> {
    let files = Path::new(env!("CARGO_MANIFEST_DIR")).join("levels").read_dir().unwrap();
    let names = files.map(|file| file.unwrap().file_name().into_string().unwrap());
    let names: Vec<_> = names.filter(|name| name.ends_with(".ron")).collect();
    assert_eq!(names.len(), 10);
    names
}

#[test]
fn no_level_has_an_error_or_a_warning() {
    let checked = &report(&format!("check {CAMPAIGN}"))["files"][0];
    assert_eq!([&checked["errors"], &checked["warnings"]], [&Value::Array(Vec::new()); 2]);
}

#[test]
fn each_level_is_won_by_its_plan() {
    for name in level_files() {
        let result = &report(&format!("simulate levels/{name} --plan levels/plans/{name} --runs 1"))["results"][0];
        assert_eq!(result["wins"], 1, "{name}");
        assert_eq!(result.get("skipped_steps"), None, "{name}");
    }
}

#[test]
fn each_level_meets_its_targets_and_the_campaign_gets_harder() {
    let average_wins = |level: &Value| {
        let mut targets = level["targets"].as_array().unwrap().iter();
        let target = targets.find(|target| target["kind"] == "win_rate" && target["bot"] == "average").unwrap();
        target["measured"]["value"].as_f64().unwrap()
    };
    let verified = report(&format!("verify {CAMPAIGN} --runs 100"));
    let rates: Vec<_> = verified["levels"].as_array().unwrap().iter().map(average_wins).collect();
    assert_eq!(rates.len(), level_files().len());
    // Neighbours are closer than so few games can tell apart, so each level is set against the next but one.
    assert!(rates.windows(3).all(|three| three[0] > three[2]), "{rates:?}");
}

#[test]
#[ignore = "takes many minutes: cargo test --test cli shipped -- --ignored"]
fn the_audit_finds_nothing_wrong_with_any_level() {
    for name in level_files() {
        assert_eq!(report(&format!("audit levels/{name}"))["findings"], Value::Array(Vec::new()), "{name}");
    }
}
