//! A layer's tile numbers, out of their encoding and compression.

use super::model::Data;
use crate::format::fault::excerpt;
use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::read::{GzDecoder, ZlibDecoder};
use std::io::Read;

/// Exactly `count` numbers. Unpacking stops just past that many, however much more the data holds.
pub fn decode(data: &Data, compression: &str, count: usize) -> Result<Vec<u32>, String> {
    let numbers: Vec<u32> = match data {
        Data::Numbers(numbers) => numbers.iter().copied().take(count + 1).collect(),
        Data::Csv(text) => {
            let words = text.split([',', '\n']).map(str::trim).filter(|word| !word.is_empty());
            let number = |word: &str| word.parse().map_err(|_| format!("`{}` is not a tile number", excerpt(word)));
            words.take(count + 1).map(number).collect::<Result<_, _>>()?
        }
        Data::Base64(text) => {
            let packed = BASE64_STANDARD.decode(text.split_whitespace().collect::<String>());
            let packed = packed.map_err(|error| format!("its base64 is damaged: {error}"))?;
            let bytes = unpack(&packed, compression, 4 * (count as u64 + 1))?;
            bytes.as_chunks().0.iter().map(|&number| u32::from_le_bytes(number)).collect()
        }
    };
    match numbers.len() {
        found if found < count => Err(format!("it holds {found} tiles, but its size calls for {count}")),
        found if found > count => Err(format!("it holds more than the {count} tiles that its size calls for")),
        _ => Ok(numbers),
    }
}

fn unpack(packed: &[u8], compression: &str, most: u64) -> Result<Vec<u8>, String> {
    let damaged = |error: &dyn std::fmt::Display| format!("its {compression} data is damaged: {error}");
    let reader: Box<dyn Read> = match compression {
        "" => Box::new(packed),
        "zlib" => Box::new(ZlibDecoder::new(packed)),
        "gzip" => Box::new(GzDecoder::new(packed)),
        "zstd" => {
            // The window that zstd's own tools keep to, short of their "ultra" levels.
            let decoder = ruzstd::decoding::StreamingDecoder::new_with_max_window_size(packed, 8 << 20);
            Box::new(decoder.map_err(|error| damaged(&error))?)
        }
        _ => return Err(format!("the compression `{}` is none of zlib, gzip and zstd", excerpt(compression))),
    };
    let mut bytes = Vec::new();
    reader.take(most).read_to_end(&mut bytes).map_err(|error| damaged(&error))?;
    Ok(bytes)
}
