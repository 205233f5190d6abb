//! `towerlab new`

use super::guard::tell;
use super::output::{Outcome, print, print_json};
use crate::store::{self, builtin};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// The level to write
    file: PathBuf,
    #[arg(long, value_name = "EXAMPLE", default_value = builtin::EXAMPLES[0].id, help = examples_help())]
    from: String,
    /// Replace the file if it exists
    #[arg(long)]
    force: bool,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

fn examples_help() -> String {
    let ids: Vec<_> = builtin::EXAMPLES.iter().map(|example| example.id).collect();
    format!("The example to start from: {}", ids.join(", "))
}

pub fn run(args: &Args) -> Outcome {
    let level = builtin::example(&args.from)?;
    let file = args.file.display().to_string();
    if args.file.metadata().is_ok_and(|existing| existing.is_file() && existing.len() > 0)
        && !store::is_stream(&args.file)
        && !args.force
    {
        return Err(format!("{file} already exists; add --force to replace it").into());
    }
    tell(store::save_level(&level, &args.file)?);
    if args.json {
        print_json(&serde_json::json!({"version": 1, "file": file, "from": args.from}))
    } else {
        print(format_args!("Wrote {file} from the example {}. Open it with: towerlab {file}", args.from))
    }
}
