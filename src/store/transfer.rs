//! Other programs' files: maps and tables read, and exports written.

use super::{FileError, OpenLevel, Output, links, read, same_file};
use crate::format::export::{json, tmx};
use crate::format::maps::{self, ImportedMap, ReadOptions};
use crate::format::tables::{self, Book, Table};
use crate::level::{Campaign, Level, limits};
use std::path::{Path, PathBuf};

/// Fetches the files that the map in this file names.
pub(super) fn neighbours_of(path: &Path) -> impl FnMut(&str) -> Option<Vec<u8>> {
    // A map can name one large file many times over.
    let mut room = 2 * limits::FILE_BYTES as usize;
    move |link: &str| {
        let file = Some(links::target(path, &link.replace('\\', "/"))).filter(|file| room > 0 && file.is_file())?;
        let bytes = read(&file).map(|source| source.bytes.to_vec()).ok();
        room = room.saturating_sub(bytes.as_ref().map_or(room, Vec::len));
        bytes
    }
}

/// Reads a map with the tilesets, templates and levels that it names.
pub fn read_map(path: &Path, options: &ReadOptions) -> Result<ImportedMap, FileError> {
    let mut neighbours = neighbours_of(path);
    let map = maps::read(&read(path)?.bytes, options, &mut neighbours).map_err(|fault| FileError::new(path, fault))?;
    Ok(map.named_by_default(&path.file_stem().unwrap_or_default().to_string_lossy()))
}

pub fn read_book(path: &Path) -> Result<Book, FileError> {
    Book::read(&read(path)?.bytes).map_err(|fault| FileError::new(path, fault))
}

pub enum Content {
    Map(Box<ImportedMap>),
    /// With the table that it most looks like.
    Table(Book, Table),
}

/// Text, JSON and workbooks hold maps as well as tables. A header tells a table.
pub fn read_unknown(path: &Path, options: &ReadOptions) -> Result<Content, FileError> {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let recognised = |book| Some((tables::recognise(&book)?, book)).map(|(table, book)| Content::Table(book, table));
    let as_map = || read_map(path, options).map(Box::new).map(Content::Map);
    match &*extension {
        "csv" | "tsv" | "txt" => recognised(read_book(path)?).map_or_else(as_map, Ok),
        "xlsx" | "xlsm" | "xls" | "ods" => {
            let book = read_book(path)?;
            recognised(book.clone()).map_or_else(|| as_map().or(Ok(Content::Table(book, Table::Towers))), Ok)
        }
        "json" => as_map().or_else(|error| read_book(path).ok().and_then(recognised).ok_or(error)),
        _ => as_map(),
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExportFormat {
    Json,
    /// With its tileset's image beside it.
    Tmx,
    /// A folder with a file for each table, and one for the economy.
    Csv,
    Tsv,
}

impl ExportFormat {
    /// Also the extension of its files.
    pub fn name(self) -> &'static str {
        ["json", "tmx", "csv", "tsv"][self as usize]
    }
}

/// Writes nothing unless every file could be made, and never over the level's own files. Returns the files written.
pub fn export(level: &Level, level_path: &Path, format: ExportFormat, out: &Path) -> Result<Vec<PathBuf>, FileError> {
    let files = render(level, level_path, format, out).map_err(|cause| not_written(out, &cause))?;
    let preset_path = level.preset_link.as_ref().map(|link| links::target(level_path, link));
    write_all(files, &Vec::from_iter([level_path].into_iter().chain(preset_path.as_deref())))
}

/// As one JSON file, or for the other formats a folder with each level's export under its number and name.
pub fn export_campaign(
    campaign: &Campaign,
    levels: &[OpenLevel],
    format: ExportFormat,
    out: &Path,
) -> Result<Vec<PathBuf>, FileError> {
    let files = if format == ExportFormat::Json {
        let levels: Vec<_> = levels.iter().map(|open| relocated(&open.level, &open.source.path, out)).collect();
        json::write_campaign(campaign, &levels).map(|text| vec![(out.to_owned(), text.into())])
    } else {
        let render = |(open, number): (&OpenLevel, usize)| {
            let stem = open.source.path.file_stem().unwrap_or_default().to_string_lossy();
            let extension = if format == ExportFormat::Tmx { ".tmx" } else { "" };
            render(&open.level, &open.source.path, format, &out.join(format!("{number:02}-{stem}{extension}")))
        };
        levels.iter().zip(1..).map(render).collect::<Result<Vec<_>, _>>().map(|files| files.concat())
    };
    let inputs: Vec<_> = levels.iter().flat_map(OpenLevel::sources).map(|source| source.path.as_path()).collect();
    write_all(files.map_err(|cause| not_written(out, &cause))?, &inputs)
}

fn not_written(out: &Path, cause: &str) -> FileError {
    FileError::new(out, format!("not written: {cause}"))
}

fn relocated(level: &Level, from: &Path, to: &Path) -> Level {
    let mut level = level.clone();
    links::relocate(&mut level, from, to);
    level
}

fn write_all(files: Vec<(PathBuf, Vec<u8>)>, inputs: &[&Path]) -> Result<Vec<PathBuf>, FileError> {
    let mut outputs = Vec::new();
    for (path, _) in &files {
        if inputs.iter().any(|input| same_file(input, path)) {
            return Err(FileError::new(path, "the level is read from this file; export to another"));
        }
        outputs.push(Output::new(path, None)?);
    }
    files.into_iter().zip(outputs).map(|((path, bytes), output)| output.write(bytes).map(|_| path)).collect()
}

fn render(
    level: &Level,
    level_path: &Path,
    format: ExportFormat,
    out: &Path,
) -> Result<Vec<(PathBuf, Vec<u8>)>, String> {
    match format {
        ExportFormat::Json => Ok(vec![(out.to_owned(), json::write(&relocated(level, level_path, out))?.into())]),
        ExportFormat::Tmx => {
            let image = format!("{}-tiles.png", out.file_stem().unwrap_or_default().to_string_lossy());
            Ok(vec![
                (out.to_owned(), tmx::write(level, &image).into()),
                (out.with_file_name(image), tmx::tileset(level)?),
            ])
        }
        ExportFormat::Csv | ExportFormat::Tsv if out.is_file() => {
            Err("the tables go in a folder, and this is a file".into())
        }
        ExportFormat::Csv | ExportFormat::Tsv => {
            let delimiter = if format == ExportFormat::Csv { b',' } else { b'\t' };
            let file = |name: &str, text: String| (out.join(name).with_extension(format.name()), text.into());
            let tables =
                Table::of(level).iter().map(|&table| Ok(file(table.name(), tables::write(level, table, delimiter)?)));
            tables.chain([Ok(file("economy", tables::write_economy(level, delimiter)))]).collect()
        }
    }
}
