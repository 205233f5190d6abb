//! A designer's images as textures.

use crate::level::Level;
use egui::{ColorImage, Context, TextureFilter, TextureHandle, TextureOptions};
use image::{DynamicImage, RgbaImage};

/// The image that the level names by this link.
pub fn picture(ctx: &Context, level: &Level, link: &str, mut pixels: RgbaImage) -> TextureHandle {
    // Small images are pixel art, which smoothing would blur. A backdrop is small by its pixels to a tile.
    let widest_crisp = if link == level.backdrop { 32 * level.tiles.width() as u32 } else { 64 };
    let magnification = if pixels.width() <= widest_crisp { TextureFilter::Nearest } else { TextureFilter::Linear };
    let most = ctx.input(|input| input.max_texture_side) as u32;
    if pixels.width().max(pixels.height()) > most {
        pixels = DynamicImage::from(pixels).thumbnail(most, most).into_rgba8();
    }
    let image = ColorImage::from_rgba_unmultiplied([pixels.width() as usize, pixels.height() as usize], &pixels);
    ctx.load_texture(link, image, TextureOptions { magnification, ..TextureOptions::LINEAR })
}
