//! No command loses a comment, someone else's change, or what a path leads to.

use crate::sandbox::Sandbox;

const TUNE: &str = "tune level.ron --vary scale.hp=0.1..0.2 --win-rate 0.5 --nearest --runs 4";

fn annotated() -> Sandbox {
    let sandbox = Sandbox::new();
    let level = sandbox.read("level.ron").replace("bounty: 1.25),", "bounty: 1.25), // by feel");
    sandbox.write("level.ron", &level.replace("        (countdown: 8", "        // The finale\n        (countdown: 8"));
    sandbox
}

#[test]
fn tuning_keeps_comments_in_place_and_in_a_copy() {
    let sandbox = annotated();
    for out in ["copy.ron", "level.ron"] {
        sandbox.command(&format!("{TUNE} --out {out}")).output().unwrap();
        let text = sandbox.read(out);
        assert!(text.lines().any(|line| line.contains("scale: (hp: 0.") && line.ends_with("// by feel")), "{text}");
        assert!(text.contains("// The finale\n        (countdown: 8"), "{text}");
    }
    assert!(!sandbox.path("level.ron.bak").exists());
}

#[test]
fn an_import_keeps_comments_and_backs_up_those_of_a_row_that_is_gone() {
    let sandbox = annotated();
    sandbox.write("preset.ron", &format!("// Shared\n{}", sandbox.read("preset.ron")));
    sandbox.write("towers.csv", "id,cost\nlamp,77\n");
    sandbox.ok("import towers.csv --table towers --into level.ron --out level.ron --write-preset");
    assert!(sandbox.read("preset.ron").starts_with("// Shared\n") && sandbox.read("preset.ron").contains("cost: 77"));

    let before = sandbox.read("level.ron");
    sandbox.write("waves.csv", "wave,enemy,count\n1,grub,3\n");
    sandbox.says("import waves.csv --table waves --replace --into level.ron --out level.ron", 0, "level.ron.bak");
    assert_eq!(sandbox.read("level.ron.bak"), before);
    assert!(sandbox.read("level.ron").contains("// by feel") && !sandbox.read("level.ron").contains("finale"));
}

#[cfg(unix)]
mod paths {
    use super::*;
    use std::fs::{self, File};
    use std::io::Write;
    use std::os::unix::fs::{PermissionsExt, symlink};

    /// The command reads the level and then the table. That is a pipe, so the test can act in between.
    #[test]
    fn a_change_that_is_saved_while_a_command_runs_is_kept_beside_the_result() {
        let sandbox = annotated();
        assert!(std::process::Command::new("mkfifo").arg(sandbox.path("towers.csv")).status().unwrap().success());
        let theirs = sandbox.read("level.ron").replace("gold: 300", "gold: 301");
        std::thread::scope(|scope| {
            scope.spawn(|| {
                let mut pipe = File::options().write(true).open(sandbox.path("towers.csv")).unwrap();
                sandbox.write("level.ron", &theirs);
                pipe.write_all(b"id,cost\nlamp,77\n").unwrap();
            });
            sandbox.says("import towers.csv --table towers --into level.ron --out level.ron", 1, "level.new.ron");
        });
        assert_eq!(sandbox.read("level.ron"), theirs);
        assert!(["cost: 77", "// by feel"].iter().all(|part| sandbox.read("level.new.ron").contains(part)));
    }

    #[test]
    fn a_level_behind_a_link_finds_its_preset_and_is_saved_through_it() {
        let sandbox = Sandbox::new();
        fs::create_dir(sandbox.path("far")).unwrap();
        symlink("../level.ron", sandbox.path("far/link.ron")).unwrap();
        sandbox.write("waves.csv", "wave,enemy,count\n1,grub,77\n");
        for out in ["far/link.ron", "far/copy.ron"] {
            sandbox.ok(&format!("import waves.csv --table waves --into far/link.ron --out {out}"));
        }
        assert!(sandbox.path("far/link.ron").is_symlink() && sandbox.read("level.ron").contains("count: 77"));
        assert!(sandbox.read("level.ron").contains(r#"File("preset.ron")"#));
        assert!(sandbox.read("far/copy.ron").contains(r#"File("../preset.ron")"#));
    }

    #[test]
    fn a_link_to_nothing_yet_stays_a_link() {
        let sandbox = Sandbox::new();
        symlink("later/real.ron", sandbox.path("link.ron")).unwrap();
        sandbox.ok("new link.ron");
        let mode = |name| fs::metadata(sandbox.path(name)).unwrap().permissions().mode();
        assert!(sandbox.path("link.ron").is_symlink());
        assert_eq!(mode("later/real.ron"), mode("level.ron"));
        symlink("circle.ron", sandbox.path("circle.ron")).unwrap();
        sandbox.says("new circle.ron", 1, "cannot be written");
    }

    #[test]
    fn standard_output_is_added_to_whatever_file_it_leads_to() {
        let sandbox = Sandbox::new();
        sandbox.write("log", "earlier\n");
        for arguments in ["export level.ron --format json --out /dev/stdout", "new /dev/stdout"] {
            let log = File::options().append(true).open(sandbox.path("log")).unwrap();
            assert!(sandbox.command(arguments).stdout(log).output().unwrap().status.success(), "{arguments}");
        }
        let log = sandbox.read("log");
        assert!(log.starts_with("earlier\n{") && log.contains("Every field") && log.contains("Meadow"), "{log}");
    }
}
