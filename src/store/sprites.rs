//! The PNG files that looks name.

use super::links;
use crate::level::{Level, Look, Place, Problem, Severity, Tile};
use image::{ImageFormat, ImageReader, Limits, RgbaImage};
use std::{collections::HashMap, fs::File, io::BufReader, path::Path};

const LARGEST_SIDE: u32 = 2048;

/// The error is the cause, without the path.
pub fn read(path: &Path) -> Result<RgbaImage, String> {
    if !path.is_file() {
        return Err("there is no such file".into());
    }
    let file = File::open(path).map_err(|error| error.kind().to_string())?;
    let (mut reader, mut limits) =
        (ImageReader::with_format(BufReader::new(file), ImageFormat::Png), Limits::default());
    (limits.max_image_width, limits.max_image_height) = (Some(LARGEST_SIDE), Some(LARGEST_SIDE));
    reader.limits(limits);
    reader.decode().map(|image| image.into_rgba8()).map_err(|error| match error {
        image::ImageError::Limits(_) => format!("it is larger than {LARGEST_SIDE} × {LARGEST_SIDE} pixels"),
        _ => "it is not a whole PNG image".into(),
    })
}

/// A warning for each look whose sprite cannot be read. `level_path` is the file that the links are relative to.
pub fn problems(level: &Level, level_path: &Path) -> Vec<Problem> {
    let (mut problems, mut causes) = (Vec::new(), HashMap::new());
    let mut try_look = |look: &Look, place, path: &dyn Fn() -> String| {
        if look.sprite.is_empty() {
            return;
        }
        let cause =
            causes.entry(look.sprite.clone()).or_insert_with(|| read(&links::target(level_path, &look.sprite)).err());
        if let Some(cause) = cause {
            let message = format!("the sprite `{}` cannot be read, so the shape is drawn: {cause}", look.sprite);
            problems.push(Problem { severity: Severity::Warning, place, path: path() + ".sprite", message });
        }
    };
    for tile in Tile::ALL {
        try_look(level.tile_looks.of(tile), Place::Level, &|| format!("tile_looks.{}", tile.name()));
    }
    for (index, tower) in level.preset.towers.iter().enumerate() {
        for (look, field) in [(&tower.look, "look"), (&tower.shot_look, "shot_look")] {
            try_look(look, Place::Tower(index), &|| format!("towers.{}.{field}", tower.id));
        }
        for (number, upgrade) in tower.upgrades.iter().enumerate() {
            for (look, field) in [(&upgrade.look, "look"), (&upgrade.shot_look, "shot_look")] {
                let path = || format!("towers.{}.upgrades.{}.{field}", tower.id, upgrade.id);
                try_look(look, Place::Upgrade { tower: index, upgrade: number }, &path);
            }
        }
    }
    for (index, enemy) in level.preset.enemies.iter().enumerate() {
        try_look(&enemy.look, Place::Enemy(index), &|| format!("enemies.{}.look", enemy.id));
    }
    problems
}
