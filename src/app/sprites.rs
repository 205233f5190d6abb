//! PNG files as textures, each read once for as long as it stays the same on disk.

use super::canvas::Art;
use crate::level::Level;
use crate::store::{self, links};
use egui::{ColorImage, Context, Id, TextureFilter, TextureHandle, TextureOptions};
use image::DynamicImage;
use std::{fs, path::Path, time::SystemTime};

/// The figures of the level in this file, with its sprites.
pub fn art(ctx: &Context, level: &Level, level_path: &Path) -> Art {
    // Small images are pixel art, which smoothing would blur. A backdrop is small by its pixels to a tile.
    let widest_crisp = |link: &str| if link == level.backdrop { 32 * level.tiles.width() as u32 } else { 64 };
    Art::new(level, &|link| load(ctx, &links::target(level_path, link), widest_crisp(link)))
}

/// Why one cannot be read is for [`store::sprites::problems`] to say.
fn load(ctx: &Context, path: &Path, widest_crisp: u32) -> Option<TextureHandle> {
    let (id, modified) = (Id::unique(("sprite", path)), fs::metadata(path).ok()?.modified().ok());
    let known = ctx.data(|data| data.get_temp::<(Option<SystemTime>, Option<TextureHandle>)>(id));
    known.filter(|(read_at, _)| *read_at == modified).map(|(_, texture)| texture).unwrap_or_else(|| {
        let texture = store::sprites::read(path).ok().map(|mut pixels| {
            let magnification =
                if pixels.width() <= widest_crisp { TextureFilter::Nearest } else { TextureFilter::Linear };
            let most = ctx.input(|input| input.max_texture_side) as u32;
            if pixels.width().max(pixels.height()) > most {
                pixels = DynamicImage::from(pixels).thumbnail(most, most).into_rgba8();
            }
            let image =
                ColorImage::from_rgba_unmultiplied([pixels.width() as usize, pixels.height() as usize], &pixels);
            ctx.load_texture(
                path.display().to_string(),
                image,
                TextureOptions { magnification, ..TextureOptions::LINEAR },
            )
        });
        ctx.data_mut(|data| data.insert_temp(id, (modified, texture.clone())));
        texture
    })
}
