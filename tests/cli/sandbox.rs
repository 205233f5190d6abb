//! A temporary folder to run the binary in.

use std::path::{Path, PathBuf};
use std::process::Command;

pub struct Sandbox(tempfile::TempDir);

impl Sandbox {
    /// Holds `level.ron` with the `preset.ron` that it links to, `plan.ron`, `campaign.ron` and `persona.ron`.
    pub fn new() -> Self {
        let sandbox = Self(tempfile::tempdir().unwrap());
        for name in ["level.ron", "preset.ron", "plan.ron", "campaign.ron", "persona.ron"] {
            sandbox.write(name, &in_project(&format!("tests/fixtures/v1/{name}")));
        }
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        std::fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// The arguments are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_towerlab"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        command
    }

    /// Standard output and standard error, from a run that must end with this exit code.
    #[track_caller]
    pub fn run(&self, arguments: &str, code: i32) -> (String, String) {
        let output = self.command(arguments).output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(output.status.code(), Some(code), "towerlab {arguments}\n{out}{err}");
        (out, err)
    }

    /// Standard output.
    #[track_caller]
    pub fn ok(&self, arguments: &str) -> String {
        self.run(arguments, 0).0
    }

    #[track_caller]
    pub fn json(&self, arguments: &str) -> serde_json::Value {
        serde_json::from_str(&self.ok(&format!("{arguments} --json"))).unwrap()
    }

    /// The run must end with this exit code and say this, on either stream.
    #[track_caller]
    pub fn says(&self, arguments: &str, code: i32, text: &str) {
        let (out, err) = self.run(arguments, code);
        assert!(out.contains(text) || err.contains(text), "towerlab {arguments} should say {text:?}\n{out}{err}");
    }
}

pub fn in_project(path: &str) -> String {
    std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap()
}
