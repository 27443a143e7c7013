//! Tile sets, and where a tile's shapes lie in a cell or in an object.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde_json::Value;

use super::objects::{self, OBJECT_CLASS, describe};
use crate::Vec2;
use crate::level::error::{Result, fault};
use crate::level::figure::Figure;
use crate::level::item::Item;
use crate::level::node::Node;

const FLIP_X: u32 = 1 << 31;
const FLIP_Y: u32 = 1 << 30;
const TRANSPOSE: u32 = 1 << 29;
/// The bit above these is a turn on a hexagonal map, which may linger in any.
pub(super) const ID_BITS: u32 = (1 << 28) - 1;

pub(super) struct Tileset {
    fields: Value,
    /// Those that have something of their own.
    tiles: BTreeMap<u32, Value>,
    pub has_shapes: bool,
}

/// The tile sets of a map or template, by their first global id.
pub(super) type Tilesets = BTreeMap<u32, Rc<Tileset>>;

pub(super) struct Tile<'a> {
    pub set: &'a Tileset,
    own: Node<'a>,
    id: u32,
    /// Of its image.
    size: Vec2,
}

impl Tileset {
    pub(super) fn new(fields: Value) -> Result<Self> {
        let tiles = Node(&fields)
            .list("tiles")?
            .map(|it| Ok((it.whole("id")?, it.0.clone())));
        let tiles: BTreeMap<u32, Value> = tiles.collect::<Result<_>>()?;
        let has_shapes = tiles
            .values()
            .any(|it| Node(it).get("objectgroup").has("objects"));
        Ok(Self {
            fields,
            tiles,
            has_shapes,
        })
    }
}

impl<'a> Tile<'a> {
    pub(super) fn find(sets: &'a Tilesets, gid: u32) -> Result<Self> {
        let gid = gid & ID_BITS;
        let unknown = || fault!("tile {gid} is in none of the tile sets");
        let (first, set) = sets.range(..=gid).next_back().ok_or_else(unknown)?;
        let (id, fields) = (gid - first, Node(&set.fields));
        let own = set.tiles.get(&id);
        if own.is_none() && f64::from(id) >= fields.number_or("tilecount", f64::INFINITY)? {
            return Err(unknown());
        }
        let own = Node(own.unwrap_or(&Value::Null));
        let size = own.vector_or(
            ["imagewidth", "imageheight"],
            fields.vector(["tilewidth", "tileheight"])?,
        )?;
        let size = own.vector_or(["width", "height"], size)?;
        Ok(Self { set, own, id, size })
    }

    /// The shapes that were drawn on it in the collision editor. Those that are described differently
    /// are different items, such as a floor and its spikes. With none, it is still one item.
    pub(super) fn groups(&self, mut base: Item) -> Result<Vec<(Item, Vec<Node<'a>>)>> {
        base.value = Some(self.id);
        describe(&mut base, Node(&self.set.fields), &[])?;
        describe(&mut base, self.own, OBJECT_CLASS)?;
        let mut groups: Vec<(Item, Vec<Node<'_>>)> = Vec::new();
        for shape in self.own.get("objectgroup").list("objects")? {
            let mut item = base.clone();
            describe(&mut item, shape, OBJECT_CLASS)?;
            match groups.iter_mut().find(|group| group.0 == item) {
                Some(group) => group.1.push(shape),
                None => groups.push((item, vec![shape])),
            }
        }
        if groups.is_empty() {
            groups.push((base, Vec::new()));
        }
        Ok(groups)
    }

    /// In the space of its image. With no shapes, it is the whole image.
    pub(super) fn figures(&self, shapes: &[Node<'_>]) -> Result<Vec<Figure>> {
        let offset = self
            .own
            .get("objectgroup")
            .vector_or(["offsetx", "offsety"], Vec2::ZERO)?;
        match shapes {
            [] => Ok(vec![Figure::rectangle(self.size)]),
            _ => shapes
                .iter()
                .map(|&it| Ok(objects::figure(it)?.mapped(|point| point + offset)))
                .collect(),
        }
    }

    /// From its image to a cell. The image stands on the cell's bottom left corner.
    pub(super) fn in_cell(&self, gid: u32, cell_size: Vec2) -> Result<impl Fn(Vec2) -> Vec2> {
        let fits_grid = Node(&self.set.fields).text("tilerendersize") == "grid";
        let size = if fits_grid { cell_size } else { self.size };
        let height = if gid & TRANSPOSE == 0 { size.y } else { size.x };
        let in_box = self.in_box(gid, size)?;
        Ok(move |point| in_box(point) + Vec2::Y * (cell_size.y - height))
    }

    /// From its image to the space of an object's layer.
    pub(super) fn in_object(
        &self,
        gid: u32,
        object: Node<'_>,
    ) -> Result<impl Fn(Vec2) -> Vec2 + use<>> {
        let (pose, size) = (
            objects::pose(object)?,
            object.vector_or(["width", "height"], self.size)?,
        );
        let size = if size == Vec2::ZERO { self.size } else { size };
        let alignment = match Node(&self.set.fields).text("objectalignment").as_str() {
            "" | "unspecified" => "bottomleft".to_owned(),
            other => other.to_owned(),
        };
        let share = |low, high| {
            (1.0 - f64::from(alignment.contains(low)) + f64::from(alignment.contains(high))) / 2.0
        };
        let anchor = Vec2::new(
            share("left", "right") * size.x,
            share("top", "bottom") * size.y,
        );
        let in_box = self.in_box(gid, size)?;
        Ok(move |point| pose.apply(in_box(point) - anchor))
    }

    /// From its image to the box from the origin to `size`, flipped.
    fn in_box(&self, gid: u32, size: Vec2) -> Result<impl Fn(Vec2) -> Vec2 + use<>> {
        let fields = Node(&self.set.fields);
        let mut scale = Vec2::new(size.x / self.size.x, size.y / self.size.y);
        if fields.text("fillmode") == "preserve-aspect-fit" {
            scale = Vec2::splat(scale.x.min(scale.y));
        }
        let scaled = move |it: Vec2| Vec2::new(it.x * scale.x, it.y * scale.y);
        let offset = scaled(fields.get("tileoffset").vector_or(["x", "y"], Vec2::ZERO)?);
        let border = (size - scaled(self.size)) / 2.0;
        let turned = move |it: Vec2| {
            if gid & TRANSPOSE == 0 {
                it
            } else {
                Vec2::new(it.y, it.x)
            }
        };
        Ok(move |point| {
            let (point, size) = (turned(scaled(point) + border), turned(size));
            let flipped = |flip, at: f64, side: f64| if gid & flip == 0 { at } else { side - at };
            Vec2::new(
                flipped(FLIP_X, point.x, size.x),
                flipped(FLIP_Y, point.y, size.y),
            ) + offset
        })
    }
}
