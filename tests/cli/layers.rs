//! Imports point one way, and a game reads nothing from outside.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// Each folder of `src/`, and those that it may use.
const LAYERS: [(&str, &[&str]); 11] = [
    ("level", &[]),
    ("format", &["level"]),
    ("store", &["format", "level"]),
    ("sim", &["level"]),
    ("bots", &["sim", "level"]),
    ("balance", &["bots", "sim", "format", "level"]),
    ("editor", &["store", "format", "level"]),
    ("ui", &[]),
    ("app", &["ui", "editor", "balance", "bots", "sim", "store", "format", "level"]),
    ("api", &["balance", "bots", "sim", "store", "format", "level"]),
    ("cli", &["api", "balance", "bots", "sim", "store", "format", "level"]),
];

/// The path and text of each source file in a layer, without its tests.
fn sources(layer: &str) -> Vec<(PathBuf, String)> {
    let mut pending = vec![Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(layer)];
    let mut sources = Vec::new();
    while let Some(path) = pending.pop() {
        if path.file_stem().is_some_and(|name| name == "tests") {
            continue;
        } else if path.is_dir() {
            pending.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let text = std::fs::read_to_string(&path).unwrap();
            sources.push((path, text.split("#[cfg(test)]\nmod tests {").next().unwrap().to_owned()));
        }
    }
    assert!(!sources.is_empty(), "{layer}");
    sources
}

/// The first name of each path that follows `crate::`, which may be a list in braces.
fn roots(after_crate: &str) -> Vec<&str> {
    let word = |text: &str| text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len());
    let (mut starts, mut depth) = (vec![0], 0);
    for (index, symbol) in after_crate.char_indices().take_while(|_| after_crate.starts_with('{')) {
        depth += i32::from(symbol == '{') - i32::from(symbol == '}');
        match depth {
            0 => break,
            1 if matches!(symbol, '{' | ',') => starts.push(index + 1),
            _ => {}
        }
    }
    let rests = starts.into_iter().map(|start| after_crate[start..].trim_start());
    rests.map(|rest| &rest[..word(rest)]).filter(|root| !root.is_empty()).collect()
}

#[test]
fn a_layer_uses_only_those_below_it() {
    for (layer, allowed) in LAYERS {
        for (path, text) in sources(layer) {
            for root in text.split("crate::").skip(1).flat_map(roots) {
                assert!(root == layer || allowed.contains(&root), "{} uses {root}", path.display());
            }
            assert!(matches!(layer, "ui" | "app") || !text.contains("egui::"), "{} uses egui", path.display());
        }
    }
}

#[test]
fn games_use_nothing_that_differs_between_machines() {
    let arithmetic = [".powi(", ".powf(", ".hypot(", ".exp(", ".ln(", ".sin(", ".cos(", ".atan2(", ".mul_add("];
    for (layer, outside) in
        [("sim", &["std::fs", "std::env", "std::time", "std::thread", "rayon"][..]), ("bots", &["std::fs", "std::env"])]
    {
        for (path, text) in sources(layer) {
            for word in arithmetic.iter().chain(outside) {
                assert!(!text.contains(word), "{} uses {word}", path.display());
            }
        }
    }
}

/// For each module of `app/`, the others that it names.
fn window_imports() -> BTreeMap<String, BTreeSet<String>> {
    let app = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/app");
    let mut imports = BTreeMap::<_, BTreeSet<_>>::new();
    for (path, text) in sources("app") {
        let path = path.strip_prefix(&app).unwrap().with_extension("");
        let parts: Vec<_> = path.iter().map(|part| part.to_str().unwrap()).filter(|&part| part != "mod").collect();
        let Some(&module) = parts.first() else { continue };
        let prefixes = ["crate::app::".to_owned(), "super::".repeat(parts.len())];
        let named = prefixes.iter().flat_map(|prefix| text.split(prefix).skip(1)).flat_map(roots);
        imports.entry(module.to_owned()).or_default().extend(named.filter(|&name| name != module).map(str::to_owned));
    }
    imports
}

/// All that a module needs, at any remove.
fn needs(imports: &BTreeMap<String, BTreeSet<String>>, module: &str) -> BTreeSet<String> {
    let (mut found, mut pending) = (BTreeSet::new(), vec![module]);
    while let Some(next) = pending.pop() {
        let new = imports.get(next).into_iter().flatten().filter(|&name| found.insert(name.clone()));
        pending.extend(new.map(String::as_str));
    }
    found
}

#[test]
fn no_part_of_the_window_imports_itself_through_others() {
    let imports = window_imports();
    assert!(needs(&imports, "bars").contains("playtest"), "imports are not being found");
    for module in imports.keys() {
        assert!(!needs(&imports, module).contains(module), "{module} is part of a circle");
    }
}

#[test]
fn the_playtest_needs_no_editor_disk_thread_or_system_clock() {
    assert_eq!(needs(&window_imports(), "playtest"), BTreeSet::from(["canvas".to_owned()]));
    for (path, text) in ["app/playtest", "app/canvas", "ui"].into_iter().flat_map(sources) {
        for root in text.split("crate::").skip(1).flat_map(roots) {
            assert!(["app", "ui", "sim", "level"].contains(&root), "{} uses {root}", path.display());
        }
        let code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
        let words: BTreeSet<_> = code.flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_')).collect();
        for word in ["fs", "env", "thread", "rayon", "Instant", "SystemTime", "eframe", "rfd"] {
            assert!(!words.contains(word), "{} uses {word}", path.display());
        }
    }
}
