//! `towerlab import`

use super::guard::{protect, save_derived, tell};
use super::output::{Failure, Outcome, note, print, print_json, warn_of_new_problems};
use crate::format::files::FileKind;
use crate::format::maps::{self, LayerUse, Meaning, Reading};
use crate::format::tables::{self, Table};
use crate::level::{Cell, Level};
use crate::store::{self, FileError, OpenLevel, Output, builtin, links, transfer, transfer::Content};
use serde_json::json;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Args {
    /// A map (Tiled, LDtk or a grid) or, with --table, a spreadsheet (CSV, TSV, JSON, xlsx or ods)
    file: PathBuf,
    /// The level to write
    #[arg(long, value_name = "LEVEL")]
    out: PathBuf,
    /// The level to change; all that the file does not give is kept
    #[arg(long, value_name = "LEVEL")]
    into: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten, next_help_heading = "Maps")]
    map: MapArgs,
    #[command(flatten, next_help_heading = "Tables")]
    sheet: TableArgs,
}

#[derive(clap::Args)]
#[group(conflicts_with = "table")]
struct MapArgs {
    /// What tiles stand for, as in 0=road,1=grass. Kinds: grass, road, field, rock, slot, spawn, goal, ignore
    #[arg(long, value_name = "TILE=KIND", value_parser = legend, allow_hyphen_values = true)]
    legend: Vec<Legend>,
    /// Take the ground or the routes from this layer alone, or with =KIND say what it holds
    #[arg(long, value_name = "NAME[=KIND]")]
    layer: Vec<String>,
    /// Where enemies appear, in tiles from 0,0 at the top left
    #[arg(long, value_name = "X,Y", value_parser = cell)]
    spawn: Vec<Cell>,
    /// Where enemies are bound
    #[arg(long, value_name = "X,Y", value_parser = cell)]
    goal: Vec<Cell>,
    /// Swap each route's spawn and goal
    #[arg(long)]
    reverse: bool,
    /// Which level of an LDtk project, or which of several grids in JSON [default: the first]
    #[arg(long, value_name = "NAME")]
    level: Option<String>,
    /// The pixels to a tile, in place of the map's own grid
    #[arg(long, value_name = "PIXELS", value_parser = tile_size)]
    tile_size: Option<f64>,
    /// Paint no backdrop from a Tiled or LDtk map's images
    #[arg(long)]
    no_backdrop: bool,
    /// A built-in preset to embed, or a preset file to link to
    #[arg(long, value_name = "NAME|FILE", conflicts_with = "into")]
    preset: Option<String>,
}

#[derive(clap::Args)]
struct TableArgs {
    /// What the spreadsheet holds: towers, upgrades, enemies, waves, abilities, allies, effects or skills
    #[arg(long, requires = "into")]
    table: Option<Table>,
    /// Which sheet of a workbook [default: the one that fits the table, or the first map]
    #[arg(long, value_name = "NAME", conflicts_with = "level")]
    sheet: Option<String>,
    /// Read a column as a field (Price=cost), convert it (range=range/32, cooldown=60/fire_rate) or skip it (Rank=ignore)
    #[arg(long, value_name = "HEADING=FIELD", value_parser = mapping, requires = "table")]
    column: Vec<(String, String)>,
    /// Read only the rows with this value, as in level=2
    #[arg(long = "where", value_name = "HEADING=VALUE", value_parser = condition, requires = "table")]
    only: Vec<(String, String)>,
    /// Keep unknown columns as custom fields
    #[arg(long, requires = "table")]
    keep_unknown: bool,
    /// Remove the rows that the spreadsheet does not list
    #[arg(long, requires = "table")]
    replace: bool,
    /// Write changed rows to the level's shared preset, instead of embedding a copy
    #[arg(long, requires = "table")]
    write_preset: bool,
}

#[derive(Clone)]
struct Legend(Vec<(String, Meaning)>);

fn legend(text: &str) -> Result<Legend, String> {
    let entry = |entry: &str| {
        // The tile may itself be `=`.
        let at =
            entry.char_indices().skip(1).find(|&(_, symbol)| symbol == '=').ok_or("write it as in 0=road,1=grass")?.0;
        Ok((entry[..at].trim().to_owned(), entry[at + 1..].parse()?))
    };
    entry(text).map(|only| vec![only]).or_else(|_: String| text.split(',').map(entry).collect()).map(Legend)
}

fn cell(text: &str) -> Result<Cell, &'static str> {
    let parse = |(x, y): (&str, &str)| Some(Cell::new(x.trim().parse().ok()?, y.trim().parse().ok()?));
    text.trim_matches(['(', ')']).split_once(',').and_then(parse).ok_or("write a tile's column and row, as in 0,7")
}

fn tile_size(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|pixels| (1.0..=1e4).contains(pixels)).ok_or("write a number of pixels, from 1 to 10000")
}

fn condition(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(heading, value)| (heading.into(), value.into())).ok_or("write it as in level=2")
}

fn mapping(text: &str) -> Result<(String, String), &'static str> {
    text.rsplit_once('=').map(|(from, to)| (from.into(), to.into())).ok_or("write it as in Price=cost")
}

pub fn run(args: &Args) -> Outcome {
    let outputs = protect([args.file.as_path()], [(args.out.as_path(), Some(FileKind::Level))])?;
    let into = args.into.as_deref().map(store::open_level).transpose()?;
    match (args.sheet.table, &into) {
        (Some(table), Some(into)) => import_table(args, table, into, outputs.of(&args.out)),
        _ => import_map(args, into.as_ref(), outputs.of(&args.out)),
    }
}

impl MapArgs {
    fn choices(&self) -> maps::Choices {
        let layer = |text: &String| match text.rsplit_once('=').map(|(name, kind)| (name, kind.parse())) {
            Some((name, Ok(meaning))) => (name.to_owned(), LayerUse::As(meaning)),
            _ => (text.clone(), LayerUse::Only),
        };
        maps::Choices {
            legend: self.legend.iter().flat_map(|legend| legend.0.clone()).collect(),
            layers: self.layer.iter().map(layer).collect(),
            reverse: self.reverse,
            spawns: self.spawn.clone(),
            goals: self.goal.clone(),
        }
    }
}

fn import_map(args: &Args, into: Option<&OpenLevel>, out: &Output) -> Outcome {
    let (map, reading) = read_map(args)?;
    let paint = |level: &mut Level, anchor: &Path| {
        (!args.map.no_backdrop).then(|| store::backdrop::adopt(&map, &args.file, level, anchor, &args.out)).flatten()
    };
    let mut guesses = reading.guesses.clone();
    let level = match into {
        Some(original) => {
            let mut level = original.level.clone();
            guesses.extend(reading.apply_to(&mut level));
            guesses.extend(paint(&mut level, &original.source.path));
            save_derived(original, level.clone(), out)?;
            level
        }
        None => {
            let mut level = new_level(&reading, args.map.preset.as_deref(), &args.out)?;
            guesses.extend(paint(&mut level, &args.out));
            tell(store::save_level(&level, &args.out)?);
            level
        }
    };
    warn_of_new_problems(into.map_or(&level, |original| &original.level), &level);
    let (width, height) = (level.tiles.width(), level.tiles.height());
    let buildable = level.tiles.tiles().iter().filter(|tile| tile.is_buildable()).count();
    if args.json {
        let out = args.out.to_string_lossy();
        let size = [width, height];
        return print_json(&json!({
            "version": 1, "file": out, "size": size, "buildable": buildable, "routes": level.routes, "guesses": guesses,
        }));
    }
    print(format_args!("Wrote {}: {width} × {height} tiles, {buildable} of them buildable.", args.out.display()))?;
    for route in &level.routes {
        if let (Some(spawn), Some(goal)) = (route.points.first(), route.points.last()) {
            print(format_args!("  Route {} runs from {spawn} to {goal}, as {:?}.", route.id, route.mode))?;
        }
    }
    print("Guesses, which --legend, --layer, --spawn, --goal and --reverse override:")?;
    guesses.iter().try_for_each(|guess| print(format_args!("  {guess}")))
}

fn read_map(args: &Args) -> Result<(maps::ImportedMap, Reading), FileError> {
    let level = args.map.level.clone().or(args.sheet.sheet.clone());
    let options = maps::ReadOptions { level, tile_size: args.map.tile_size };
    let map = match transfer::read_unknown(&args.file, &options)? {
        Content::Map(map) => *map,
        Content::Table(book, _) if book.may_hold_map(options.level.as_deref()) => {
            transfer::read_map(&args.file, &options)?
        }
        Content::Table(_, table) => {
            let advice = format!("this looks like a table, not a map; add --table {} --into LEVEL", table.name());
            return Err(FileError::new(&args.file, advice));
        }
    };
    let reading = maps::interpret(&map, &args.map.choices()).map_err(|cause| FileError::new(&args.file, cause))?;
    let Some(cause) = &reading.no_route else { return Ok((map, reading)) };
    let tiles: Vec<_> =
        reading.legend.iter().take(8).map(|item| format!("{} ({} times)", item.name, item.count)).collect();
    let (width, height, tiles) = (reading.tiles.width(), reading.tiles.height(), tiles.join(", "));
    let advice = "give --spawn X,Y and --goal X,Y, or name the road's tiles with --legend TILE=road";
    Err(FileError::new(&args.file, format!("{cause}; {advice}. The map is {width} × {height}, with the tiles {tiles}")))
}

fn new_level(reading: &Reading, preset: Option<&str>, out: &Path) -> Result<Level, Failure> {
    Ok(match preset.map(|name| (name, Path::new(name))) {
        Some((_, file)) if store::same_file(file, out) => return Err("the level would replace its preset".into()),
        Some((name, file)) if file.is_file() || (file.extension().is_some() && builtin::preset(name).is_err()) => {
            Level { preset_link: Some(links::between(out, file)), ..reading.new_level(store::load_preset(file)?) }
        }
        Some((name, _)) => reading.new_level(builtin::preset(name)?),
        None => reading.new_level(builtin::default_preset()),
    })
}

fn import_table(args: &Args, table: Table, original: &OpenLevel, out: &Output) -> Outcome {
    let TableArgs { sheet, column, only, keep_unknown, replace, write_preset, .. } = &args.sheet;
    let choices = tables::Choices {
        sheet: sheet.clone(),
        replace: *replace,
        columns: column.iter().cloned().collect(),
        only: only.clone(),
        keep_unknown: *keep_unknown,
    };
    let book = transfer::read_book(&args.file)?;
    let mut imported = tables::import(&book, table, &original.level, &choices).map_err(|mut fault| {
        let other = tables::recognise(&book).filter(|&other| other != table && book.sheet_names().len() < 2);
        fault.message.extend(other.map(|other| format!(" (the file looks like --table {})", other.name())));
        FileError::new(&args.file, fault)
    })?;
    let mut base = original.clone();
    if *write_preset {
        base.level.preset = imported.level.preset.clone();
    }
    let is_linked = save_derived(&base, imported.level.clone(), out)?;
    if base.level.preset != original.level.preset {
        store::save_linked_preset(&base)?.into_iter().for_each(tell);
    } else if original.level.preset_link.is_some() && !is_linked {
        imported
            .notes
            .push("The level now has its own copy of the preset; --write-preset changes the shared one.".into());
    }
    imported.notes.iter().for_each(note);
    warn_of_new_problems(&original.level, &imported.level);
    if args.json {
        let tables::Imported { added, changed, removed, notes, .. } = &imported;
        let out = args.out.to_string_lossy();
        return print_json(&json!({
            "version": 1, "file": out, "added": added, "changed": changed, "removed": removed, "notes": notes,
        }));
    }
    print(format_args!("Wrote {}. {}", args.out.display(), imported.summary().join(" ")))
}
