//! PNG files as textures, each read once for as long as it stays the same on disk.

use super::canvas::{Art, picture};
use crate::level::Level;
use crate::store::{self, links};
use egui::{Context, Id, TextureHandle};
use image::RgbaImage;
use std::{fs, path::Path, time::SystemTime};

/// The figures of the level in this file, with its sprites.
pub fn art(ctx: &Context, level: &Level, level_path: &Path) -> Art {
    Art::new(level, &|link| load(ctx, &links::target(level_path, link), |pixels| picture(ctx, level, link, pixels)))
}

/// Why one cannot be read is for [`store::sprites::problems`] to say.
fn load(ctx: &Context, path: &Path, upload: impl FnOnce(RgbaImage) -> TextureHandle) -> Option<TextureHandle> {
    let (id, modified) = (Id::unique(("sprite", path)), fs::metadata(path).ok()?.modified().ok());
    let known = ctx.data(|data| data.get_temp::<(Option<SystemTime>, Option<TextureHandle>)>(id));
    known.filter(|(read_at, _)| *read_at == modified).map(|(_, texture)| texture).unwrap_or_else(|| {
        let texture = store::sprites::read(path).ok().map(upload);
        ctx.data_mut(|data| data.insert_temp(id, (modified, texture.clone())));
        texture
    })
}
