//! Tiled maps, as XML or JSON, and worlds of them. Image layers are only art, and are passed over.
//!
//! The format is described at <https://doc.mapeditor.org/en/stable/reference/tmx-map-format/>. The
//! `tiled` crate is not used: it reads neither JSON nor tiles as XML elements, rounds to `f32`, and
//! does not say which layer or object is wrong.

mod cells;
mod classes;
mod documents;
mod layers;
mod objects;
mod tiles;
mod world;
mod xml;

use std::path::Path;

use serde_json::Value;

use super::error::{Result, fault};
use super::files::{Files, beside};
use super::info::LevelInfo;
use super::lattice::{Lattice, Orientation};
use super::node::Node;
use super::sheet::{Sheet, Source};
use crate::{Bounds, Vec2};
use classes::Classes;
use documents::Documents;
use layers::Map;
use objects::Projection;

/// A world, or a lone map.
struct Maps<'a> {
    path: &'a Path,
    /// Of a lone map.
    text: Option<&'a str>,
    documents: Documents<'a>,
    classes: Classes<'a>,
}

type Opened<'a> = Result<(Box<dyn Source + 'a>, Vec<LevelInfo>)>;

pub(super) fn open_map<'a>(path: &'a Path, text: &'a str, files: &'a Files<'a>) -> Opened<'a> {
    let level = LevelInfo::new(String::new(), world::stem(path), Vec2::ZERO);
    Ok((Maps::boxed(path, Some(text), files)?, vec![level]))
}

pub(super) fn open_world<'a>(path: &'a Path, text: &'a str, files: &'a Files<'a>) -> Opened<'a> {
    let levels = world::maps(path, Node(&files.json(text)?), files)?;
    Ok((Maps::boxed(path, None, files)?, levels))
}

impl<'a> Maps<'a> {
    fn boxed(path: &'a Path, text: Option<&'a str>, files: &'a Files<'a>) -> Result<Box<Self>> {
        Ok(Box::new(Self {
            path,
            text,
            documents: Documents::new(files),
            classes: Classes::find(path, files)?,
        }))
    }
}

impl Source for Maps<'_> {
    fn read(
        &mut self,
        _: usize,
        level: &mut LevelInfo,
        sheet: Option<&mut Sheet<'_>>,
    ) -> Result<()> {
        let (files, text) = (self.documents.files, self.text);
        let path = &text.map_or_else(|| beside(self.path, &level.name), |_| self.path.into());
        let parse = || match text {
            Some(text) => documents::parse(text, "map", files),
            None => documents::parse(&files.text(path)?, "map", files),
        };
        files.budget.lend(parse, |mut root| {
            let entries = root
                .get_mut("tilesets")
                .map(Value::take)
                .unwrap_or_default();
            let root = Node(&root);
            let (lattice, projection) = grid(root)?;
            level.bounds = extent(root, &lattice.moved(level.origin))?;
            level.properties = self.classes.properties(&root.text("class"), &[root])?;
            let Some(sheet) = sheet else { return Ok(()) };
            let mut map = Map {
                tilesets: &self.documents.tilesets(entries, path)?,
                documents: &mut self.documents,
                classes: &self.classes,
                is_hexagonal: root.text("orientation") == "hexagonal",
                sheet,
                path,
                level,
                lattice,
                projection,
            };
            map.layers(root, None)
        })
    }
}

/// Where a map's cells and objects are drawn.
fn grid(map: Node<'_>) -> Result<(Lattice, Projection)> {
    let mut size = map.vector(["tilewidth", "tileheight"])?;
    let (mut origin, mut projection) = (Vec2::ZERO, Projection::Flat);
    let orientation = match map.text("orientation").as_str() {
        "orthogonal" => Orientation::Orthogonal,
        "isometric" => {
            let rows = map.get("height").as_number("height")?;
            projection = Projection::isometric(size, rows);
            origin = projection.apply(Vec2::ZERO) - Vec2::X * size.x / 2.0;
            Orientation::Isometric
        }
        name @ ("staggered" | "hexagonal") => {
            let shifts_columns = map.text("staggeraxis") == "x";
            let side = if name == "hexagonal" {
                map.number_or("hexsidelength", 0.0)?
            } else {
                0.0
            };
            // Tiled rounds the sloping sides down to whole pixels.
            let flat = side * if shifts_columns { Vec2::X } else { Vec2::Y };
            let slope = (size - flat) / 2.0;
            size = flat + Vec2::new(slope.x.trunc(), slope.y.trunc()) * 2.0;
            Orientation::Staggered {
                shifts_columns,
                shifts_even: map.text("staggerindex") == "even",
                side,
            }
        }
        other => {
            return Err(fault!(
                "the orientation is {other:?}, which is not orthogonal, isometric, staggered or hexagonal"
            ));
        }
    };
    Ok((
        Lattice {
            origin,
            size,
            orientation,
        },
        projection,
    ))
}

/// The box about a map's cells: those of its chunks if it has any.
fn extent(map: Node<'_>, lattice: &Lattice) -> Result<Bounds> {
    let (mut layers, mut blocks) = (vec![map], Vec::new());
    while let Some(layer) = layers.pop() {
        layers.extend(layer.list("layers").into_iter().flatten());
        blocks.extend(layer.list("chunks").into_iter().flatten());
    }
    blocks.extend(blocks.is_empty().then_some(map));
    blocks.into_iter().try_fold(Bounds::EMPTY, |all, block| {
        let first = block.vector_or(["x", "y"], Vec2::ZERO)?;
        let size = block.vector_or(["width", "height"], Vec2::ZERO)?;
        // The second row or column may be shifted past the first.
        let ends = |first: f64, count: f64| {
            [0.0, 1.0, count].map(|it| (first + it.min(count - 1.0).max(0.0)) as i32)
        };
        let cells = ends(first.x, size.x).map(|x| ends(first.y, size.y).map(|y| [x, y]));
        Ok(all.union(lattice.bounds(cells.as_flattened(), Bounds::new(Vec2::ZERO, lattice.size))))
    })
}
