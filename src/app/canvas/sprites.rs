//! PNG files as textures, each read once for as long as it stays the same on disk.

use egui::{ColorImage, Context, Id, TextureHandle, TextureOptions};
use std::{error::Error, fs, io::BufReader, path::Path, time::SystemTime};

const LARGEST_SIDE: u32 = 2048;

type Loaded = Result<TextureHandle, String>;

/// The error is the cause, without the path.
pub fn load(ctx: &Context, path: &Path) -> Loaded {
    let metadata = fs::metadata(path).map_err(|error| error.to_string())?;
    if !metadata.is_file() {
        return Err("it is not a file".into());
    }
    let (id, modified) = (Id::unique(("sprite", path)), metadata.modified().ok());
    let known = ctx.data(|data| data.get_temp::<(Option<SystemTime>, Loaded)>(id));
    known.filter(|(read_at, _)| *read_at == modified).map(|(_, loaded)| loaded).unwrap_or_else(|| {
        let loaded = decode(path).map_err(|error| error.to_string()).map(|image| {
            // Small images are pixel art, which smoothing would blur.
            let options = if image.width() <= 64 { TextureOptions::NEAREST } else { TextureOptions::LINEAR };
            ctx.load_texture(path.display().to_string(), image, options)
        });
        ctx.data_mut(|data| data.insert_temp(id, (modified, loaded.clone())));
        loaded
    })
}

fn decode(path: &Path) -> Result<ColorImage, Box<dyn Error>> {
    let mut limits = image::Limits::default();
    (limits.max_image_width, limits.max_image_height) = (Some(LARGEST_SIDE), Some(LARGEST_SIDE));
    let mut reader = image::ImageReader::with_format(BufReader::new(fs::File::open(path)?), image::ImageFormat::Png);
    reader.limits(limits);
    let pixels = reader.decode()?.into_rgba8();
    Ok(ColorImage::from_rgba_unmultiplied([pixels.width() as usize, pixels.height() as usize], &pixels))
}
