use super::Cli;
use clap::{CommandFactory, Parser};
use std::path::Path;

fn pages() -> Vec<String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let paths =
        root.join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path()).chain([root.join("README.md")]);
    let pages = paths.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    pages.map(|path| std::fs::read_to_string(path).unwrap()).collect()
}

#[test]
fn every_command_line_in_the_manual_parses() {
    let pages = pages();
    let lines: Vec<_> =
        pages.iter().flat_map(|page| page.lines()).filter(|line| line.starts_with("towerlab ")).collect();
    assert!(lines.len() > 20);
    for line in lines {
        let words = line.split_whitespace().take_while(|word| !matches!(*word, "#" | "|" | ">"));
        if let Err(error) = Cli::try_parse_from(words.map(|word| word.trim_matches(['\'', '"']))) {
            panic!("{line}\n{error}");
        }
    }
}

#[test]
fn the_manual_names_every_command_and_flag() {
    let manual = pages().concat();
    for command in Cli::command().get_subcommands() {
        assert!(manual.contains(&format!("towerlab {}", command.get_name())), "{}", command.get_name());
        for flag in command.get_arguments().filter_map(clap::Arg::get_long) {
            assert!(manual.contains(&format!("--{flag}")), "{} --{flag}", command.get_name());
        }
    }
}
