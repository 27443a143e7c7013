//! The data of a tile layer, in any of its encodings.

use std::collections::BTreeMap;
use std::io::Read;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::Value;

use crate::level::error::{LevelError, Result, fault};
use crate::level::grid::Cell;
use crate::level::node::Node;

/// The most cells in a layer or chunk: 8,192 by 8,192.
const MOST_CELLS: usize = 1 << 26;

/// The cells that hold each global tile id, with its flips. Empty cells are left out.
pub(super) fn by_gid(layer: Node<'_>) -> Result<BTreeMap<u32, Vec<Cell>>> {
    let mut cells = BTreeMap::<u32, Vec<Cell>>::new();
    let mut read = |block: Node<'_>, [left, top]: Cell| {
        let (width, height) = (block.whole::<u32>("width")?, block.whole::<u32>("height")?);
        let count = usize::try_from(u64::from(width) * u64::from(height)).unwrap_or(usize::MAX);
        if count > MOST_CELLS {
            return Err(fault!(
                "{width} by {height} is past the limit of {MOST_CELLS} cells"
            ));
        }
        let gids = decode(block, layer, count)?;
        if gids.len() != count {
            return Err(fault!(
                "the data has {} tiles, which is not {width} by {height}",
                gids.len()
            ));
        }
        let places = (0..height).flat_map(|y| {
            (0..width).map(move |x| {
                [
                    left.saturating_add_unsigned(x),
                    top.saturating_add_unsigned(y),
                ]
            })
        });
        for (gid, cell) in gids.into_iter().zip(places).filter(|it| it.0 != 0) {
            cells.entry(gid).or_default().push(cell);
        }
        Ok(())
    };
    for chunk in layer.list("chunks")? {
        read(chunk, [chunk.whole("x")?, chunk.whole("y")?])?;
    }
    // An infinite layer with no tiles has data, but nothing in it.
    if !layer
        .get("data")
        .0
        .as_str()
        .map_or(!layer.has("data"), |it| it.trim().is_empty())
    {
        read(layer, [0, 0])?;
    }
    Ok(cells)
}

fn decode(block: Node<'_>, layer: Node<'_>, count: usize) -> Result<Vec<u32>> {
    let Value::String(text) = block.get("data").0 else {
        return block
            .list("data")?
            .map(|gid| gid.as_whole("a tile id"))
            .collect();
    };
    match layer.text("encoding").as_str() {
        "csv" => {
            let gid = |word: &str| {
                word.parse()
                    .map_err(|_| fault!("{word:?} is not a tile id"))
            };
            text.split(',').map(str::trim).map(gid).collect()
        }
        "base64" => {
            let packed = STANDARD.decode(String::from_iter(text.split_whitespace()));
            let packed =
                packed.map_err(|error| LevelError::new(error).within("the data is not base64"))?;
            let bytes = unpack(&packed, &layer.text("compression"), 4 * (count as u64 + 1));
            let bytes = bytes.map_err(|error| error.within("the data cannot be unpacked"))?;
            Ok(bytes
                .as_chunks()
                .0
                .iter()
                .copied()
                .map(u32::from_le_bytes)
                .collect())
        }
        other => Err(fault!("the encoding {other:?} is not csv or base64")),
    }
}

fn unpack(packed: &[u8], compression: &str, most: u64) -> Result<Vec<u8>> {
    let reader: Box<dyn Read> = match compression {
        "" => Box::new(packed),
        "zlib" => Box::new(flate2::bufread::ZlibDecoder::new(packed)),
        "gzip" => Box::new(flate2::bufread::GzDecoder::new(packed)),
        "zstd" => {
            Box::new(ruzstd::decoding::StreamingDecoder::new(packed).map_err(LevelError::new)?)
        }
        other => {
            return Err(fault!(
                "the compression {other:?} is not zlib, gzip or zstd"
            ));
        }
    };
    let mut bytes = Vec::new();
    reader
        .take(most)
        .read_to_end(&mut bytes)
        .map_err(LevelError::new)?;
    Ok(bytes)
}
