//! With the `web` feature, builds the player that a published page holds. Without it, does nothing.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    #[cfg(feature = "web")]
    player::build()?;
    Ok(())
}

#[cfg(feature = "web")]
mod player {
    use flate2::{Compression, write::GzEncoder};
    use std::path::{Path, PathBuf};
    use std::{env, error::Error, fs, io::Write, process::Command};

    const TARGET: &str = "wasm32-unknown-unknown";
    /// Names another compiler for the player, where the usual one cannot be given the target.
    const OTHER_COMPILER: &str = "TOWERLAB_WASM_RUSTC";
    const SOURCES: [&str; 10] = [
        "Cargo.lock",
        "Cargo.toml",
        "player/Cargo.toml",
        "player/src",
        "src/app/canvas",
        "src/app/playtest",
        "src/format",
        "src/level",
        "src/sim",
        "src/ui",
    ];

    /// Leaves `player.js` and `player.wasm.gz` in `OUT_DIR`.
    pub fn build() -> Result<(), Box<dyn Error>> {
        SOURCES.iter().for_each(|path| println!("cargo::rerun-if-changed={path}"));
        println!("cargo::rerun-if-env-changed={OTHER_COMPILER}");
        let out = PathBuf::from(env::var("OUT_DIR")?);
        // `OUT_DIR` changes with the features, and the player's dependencies take minutes to compile again.
        let profile_folder = out.ancestors().nth(3).unwrap_or(&out);
        let mut bindings = wasm_bindgen_cli_support::Bindgen::new();
        bindings.input_path(compile(&profile_folder.join("player"))?).no_modules(true)?.remove_name_section(true);
        let mut bound = bindings.generate_output()?;
        fs::write(out.join("player.js"), bound.js())?;
        let mut packed = GzEncoder::new(Vec::new(), Compression::default());
        packed.write_all(&bound.wasm_mut().emit_wasm())?;
        Ok(fs::write(out.join("player.wasm.gz"), packed.finish()?)?)
    }

    fn compile(folder: &Path) -> Result<PathBuf, Box<dyn Error>> {
        let compiler = env::var(OTHER_COMPILER).or_else(|_| env::var("RUSTC"))?;
        let library = Command::new(&compiler).args(["--print", "target-libdir", "--target", TARGET]).output()?.stdout;
        if !Path::new(String::from_utf8(library)?.trim()).is_dir() {
            return Err(format!("the `web` feature needs a target: run `rustup target add {TARGET}`").into());
        }
        let mut cargo = Command::new(env::var("CARGO")?);
        cargo.args(["build", "--locked", "--package", "towerlab-player", "--profile", "player", "--target", TARGET]);
        cargo.arg("--target-dir").arg(folder).env("RUSTC", compiler).env_remove("RUSTC_WORKSPACE_WRAPPER");
        // The desktop's flags mean nothing here, and a page should not give the builder's home folder away.
        let hide_home = env::home_dir().map(|home| format!("--remap-path-prefix={}=~", home.display()));
        if !cargo.env("CARGO_ENCODED_RUSTFLAGS", hide_home.unwrap_or_default()).status()?.success() {
            return Err("the player did not compile".into());
        }
        Ok(folder.join(TARGET).join("player/towerlab_player.wasm"))
    }
}
