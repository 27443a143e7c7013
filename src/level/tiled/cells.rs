//! The data of a tile layer, in any of its encodings.

use std::collections::BTreeMap;
use std::io::Read;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::Value;

use super::tiles::ID_BITS;
use crate::level::budget::{Budget, cost};
use crate::level::error::{LevelError, Result, fault};
use crate::level::lattice::Cell;
use crate::level::node::Node;

/// The cells that hold each global tile id, with its flips. Empty cells are left out.
pub(super) fn by_gid(layer: Node<'_>, budget: &Budget) -> Result<BTreeMap<u32, Vec<Cell>>> {
    let mut cells = BTreeMap::<u32, Vec<Cell>>::new();
    let mut read = |block: Node<'_>, [left, top]: Cell| {
        let (width, height) = (block.whole::<u32>("width")?, block.whole::<u32>("height")?);
        budget.read_cells(u64::from(width) * u64::from(height))?;
        let count = width as usize * height as usize;
        let bytes = decode(block, layer, count)?;
        let gids = bytes.as_chunks().0;
        if gids.len() != count {
            return Err(fault!(
                "the data has {} tiles, which is not {width} by {height}",
                gids.len()
            ));
        }
        budget.spend(gids.iter().filter(|it| **it != [0; 4]).count(), cost::TILE)?;
        for (y, row) in (0..).zip(gids.chunks(width.max(1) as usize)) {
            let (y, mut x) = (top.saturating_add(y), left);
            for run in row.chunk_by(PartialEq::eq) {
                let gid = u32::from_le_bytes(run[0]);
                if gid & ID_BITS != 0 {
                    let list = cells.entry(gid).or_default();
                    budget.spend(usize::from(list.is_empty()), cost::RECORD)?;
                    list.extend((0..run.len() as i32).map(|along| [x.saturating_add(along), y]));
                }
                x = x.saturating_add(run.len() as i32);
            }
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

/// The global ids, as four bytes each with the least first.
fn decode(block: Node<'_>, layer: Node<'_>, count: usize) -> Result<Vec<u8>> {
    let bytes = |gids: &mut dyn Iterator<Item = Result<u32>>| {
        let words: Result<Vec<_>> = gids.map(|gid| gid.map(u32::to_le_bytes)).collect();
        words.map(Vec::into_flattened)
    };
    let Value::String(text) = block.get("data").0 else {
        return bytes(&mut block.list("data")?.map(|gid| gid.as_whole("a tile id")));
    };
    match layer.text("encoding").as_str() {
        "csv" => {
            let gid = |word: &str| {
                word.parse()
                    .map_err(|_| fault!("{word:?} is not a tile id"))
            };
            bytes(&mut text.split(',').map(str::trim).map(gid))
        }
        "base64" => {
            let packed = STANDARD.decode(String::from_iter(text.split_whitespace()));
            let packed =
                packed.map_err(|error| LevelError::new(error).within("the data is not base64"))?;
            let bytes = unpack(&packed, &layer.text("compression"), 4 * (count as u64 + 1));
            bytes.map_err(|error| error.within("the data cannot be unpacked"))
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
