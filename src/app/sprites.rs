//! PNG files as textures, each read once for as long as it stays the same on disk.

use super::canvas::Art;
use crate::level::Level;
use crate::store::{self, links};
use egui::{ColorImage, Context, Id, TextureHandle, TextureOptions};
use std::{fs, path::Path, time::SystemTime};

/// The figures of the level in this file, with its sprites.
pub fn art(ctx: &Context, level: &Level, level_path: &Path) -> Art {
    Art::new(level, &|link| load(ctx, &links::target(level_path, link)))
}

/// Why one cannot be read is for [`store::sprites::problems`] to say.
fn load(ctx: &Context, path: &Path) -> Option<TextureHandle> {
    let (id, modified) = (Id::unique(("sprite", path)), fs::metadata(path).ok()?.modified().ok());
    let known = ctx.data(|data| data.get_temp::<(Option<SystemTime>, Option<TextureHandle>)>(id));
    known.filter(|(read_at, _)| *read_at == modified).map(|(_, texture)| texture).unwrap_or_else(|| {
        let texture = store::sprites::read(path).ok().map(|pixels| {
            // Small images are pixel art, which smoothing would blur.
            let options = if pixels.width() <= 64 { TextureOptions::NEAREST } else { TextureOptions::LINEAR };
            let image =
                ColorImage::from_rgba_unmultiplied([pixels.width() as usize, pixels.height() as usize], &pixels);
            ctx.load_texture(path.display().to_string(), image, options)
        });
        ctx.data_mut(|data| data.insert_temp(id, (modified, texture.clone())));
        texture
    })
}
