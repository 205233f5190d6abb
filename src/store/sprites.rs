//! The PNG files that looks name.

use super::links;
use crate::level::fields::{self, Text, Value};
use crate::level::{Level, Place, Problem, Severity, limits::IMAGE_SIDE};
use image::{ImageFormat, ImageReader, Limits, RgbaImage};
use std::collections::{BTreeSet, HashMap};
use std::{fs::File, io::BufReader, path::Path};

/// The error is the cause, without the path.
pub fn read(path: &Path) -> Result<RgbaImage, String> {
    if !path.is_file() {
        return Err("there is no such file".into());
    }
    let file = File::open(path).map_err(|error| error.kind().to_string())?;
    let (mut reader, mut limits) =
        (ImageReader::with_format(BufReader::new(file), ImageFormat::Png), Limits::default());
    (limits.max_image_width, limits.max_image_height) = (Some(IMAGE_SIDE), Some(IMAGE_SIDE));
    reader.limits(limits);
    reader.decode().map(|image| image.into_rgba8()).map_err(|error| match error {
        image::ImageError::Limits(_) => format!("it is larger than {IMAGE_SIDE} × {IMAGE_SIDE} pixels"),
        _ => "it is not a whole PNG image".into(),
    })
}

/// Every picture that the level names, each once.
pub fn links(level: &Level) -> BTreeSet<&str> {
    let mut links = BTreeSet::new();
    fields::walk(level, Place::Level, &mut |visit| {
        if visit.field.words() == Some(Text::Sprite) {
            links.extend(visit.value.words());
        }
    });
    links
}

/// A warning for each look whose sprite cannot be read. `level_path` is the file that the links are relative to.
pub fn problems(level: &Level, level_path: &Path) -> Vec<Problem> {
    let (mut problems, mut causes) = (Vec::new(), HashMap::new());
    fields::walk(level, Place::Level, &mut |visit| {
        let (Some(Text::Sprite), &Value::Text(sprite)) = (visit.field.words(), visit.value) else { return };
        if sprite.is_empty() {
            return;
        }
        if let Some(cause) = causes.entry(sprite).or_insert_with(|| read(&links::target(level_path, sprite)).err()) {
            let message = match visit.field.name {
                "backdrop" => format!("the backdrop `{sprite}` cannot be read, so the tiles are drawn: {cause}"),
                _ => format!("the sprite `{sprite}` cannot be read, so the shape is drawn: {cause}"),
            };
            problems.push(Problem {
                severity: Severity::Warning,
                place: visit.place,
                path: visit.path.to_string(),
                message,
            });
        }
    });
    problems
}
