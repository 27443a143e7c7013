//! Tile sets, and where a tile's shapes lie in a cell or in an object.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use serde_json::Value;

use super::classes::Classes;
use super::objects::{Object, Projection};
use crate::level::budget::{Budget, cost};
use crate::level::error::Result;
use crate::level::figure::Figure;
use crate::level::item::{Item, Kind, Layer};
use crate::level::node::Node;
use crate::{Rot, Vec2};

const FLIP_X: u32 = 1 << 31;
const FLIP_Y: u32 = 1 << 30;
/// On a hexagonal map it is a turn by 60°.
const TRANSPOSE: u32 = 1 << 29;
/// It counts only on a hexagonal map, but may linger in any.
const TURN_120: u32 = 1 << 28;
pub(super) const ID_BITS: u32 = TURN_120 - 1;

pub(super) struct Tileset {
    name: Arc<str>,
    fields: Value,
    /// Those that have something of their own.
    tiles: BTreeMap<u32, Value>,
}

/// The tile sets of a map or template, by their first global id.
pub(super) type Tilesets = BTreeMap<u32, Result<Rc<Tileset>>>;

pub(super) struct Tile<'a> {
    set: &'a Tileset,
    own: Node<'a>,
    id: u32,
    /// Of its image.
    size: Vec2,
}

/// Those of a tile's shapes that are described alike, such as its floor but not its spikes.
pub(super) struct Piece<'a> {
    /// One of them, as it was drawn in the collision editor. With none, it is the whole image.
    pub drawn: Option<Node<'a>>,
    /// In the space of the image.
    pub figures: Vec<Figure>,
}

impl Tileset {
    pub(super) fn new(mut fields: Value) -> Result<Self> {
        let ids = Node(&fields).list("tiles")?.map(|it| it.whole("id"));
        let ids: Vec<u32> = ids.collect::<Result<_>>()?;
        let tiles = fields.get_mut("tiles").and_then(Value::as_array_mut);
        Ok(Self {
            tiles: ids
                .into_iter()
                .zip(tiles.map(std::mem::take).unwrap_or_default())
                .collect(),
            name: Node(&fields).text("name").into(),
            fields,
        })
    }
}

impl<'a> Tile<'a> {
    /// It is in no set if an image was cut down after it was placed.
    pub(super) fn find(sets: &'a Tilesets, gid: u32) -> Result<Option<Self>> {
        let gid = gid & ID_BITS;
        let Some((first, set)) = sets.range(..=gid).next_back() else {
            return Ok(None);
        };
        let set = set.as_ref().map_err(Clone::clone)?;
        let (id, fields) = (gid - first, Node(&set.fields));
        let own = set.tiles.get(&id);
        if own.is_none() && f64::from(id) >= fields.number_or("tilecount", f64::INFINITY)? {
            return Ok(None);
        }
        let own = own.map_or(Node::MISSING, Node);
        let size = own.vector_or(
            ["imagewidth", "imageheight"],
            fields.vector(["tilewidth", "tileheight"])?,
        )?;
        let size = own.vector_or(["width", "height"], size)?;
        Ok(Some(Self { set, own, id, size }))
    }

    /// Each is an item. Points only mark places, so a tile with no other shapes is also whole.
    pub(super) fn pieces(&self, budget: &Budget) -> Result<Vec<Piece<'a>>> {
        let (group, grid) = (
            self.own.get("objectgroup"),
            Node(&self.set.fields).get("grid"),
        );
        let mut offset = group.vector_or(["offsetx", "offsety"], Vec2::ZERO)?;
        let mut projection = Projection::Flat;
        if grid.text("orientation") == "isometric" {
            // The editor then shows one diamond, at the foot of the image.
            let cell = grid.vector(["width", "height"])?;
            projection = Projection::isometric(cell, 1.0);
            offset.y += self.size.y - cell.y;
        }
        let (mut pieces, mut positions) = (Vec::<Piece<'_>>::new(), BTreeMap::new());
        let mut is_whole = true;
        for shape in group.list("objects")? {
            let object = Object::lone(shape);
            let figure = object.figure(projection)?.mapped(|point| point + offset);
            let words = [object.name(), object.class(), shape.text("properties")];
            budget.spend(
                1,
                cost::POINT * figure.len() + words.iter().map(String::len).sum::<usize>(),
            )?;
            is_whole &= figure.is_point();
            let position = *positions
                .entry((figure.is_point(), words))
                .or_insert(pieces.len());
            if position == pieces.len() {
                let (drawn, figures) = (Some(shape), Vec::new());
                pieces.push(Piece { drawn, figures });
            }
            pieces[position].figures.push(figure);
        }
        if is_whole {
            let (drawn, figures) = (None, vec![Figure::rectangle(self.size)]);
            pieces.insert(0, Piece { drawn, figures });
        }
        Ok(pieces)
    }

    /// What a piece of it is, in cells or as an object.
    pub(super) fn item(
        &self,
        piece: &Piece<'_>,
        object: Object<'_>,
        layer: &Arc<Layer>,
        classes: &Classes<'_>,
    ) -> Result<Item> {
        let (tile, shape) = (
            Object::lone(self.own),
            Object::lone(piece.drawn.unwrap_or(Node::MISSING)),
        );
        let or = |own: String, other: String| if own.is_empty() { other } else { own };
        let class_of_whole = or(object.class(), tile.class());
        let mut properties = classes.properties(&class_of_whole, &[tile.own])?;
        properties
            .extend(classes.properties(&shape.class(), &[shape.own, object.template, object.own])?);
        let is_marker = piece.figures.iter().all(Figure::is_point);
        Ok(Item {
            id: object.own.text("id"),
            name: or(object.name(), shape.name()),
            class: or(object.class(), or(shape.class(), tile.class())),
            other_names: Vec::from_iter(
                [class_of_whole, shape.class(), shape.name()]
                    .into_iter()
                    .filter(|it| !it.is_empty()),
            ),
            value: Some(self.id),
            tile: Some((Arc::clone(&self.set.name), self.id)),
            has_tile_shapes: piece.drawn.is_some() && !is_marker,
            properties,
            ..Item::new(layer, if is_marker { Kind::Marker } else { Kind::Tile })
        })
    }

    /// From its image to a cell. The image stands on the bottom left corner of the cell's box.
    pub(super) fn in_cell(
        &self,
        gid: u32,
        cell_size: Vec2,
        is_hexagonal: bool,
    ) -> Result<impl Fn(Vec2) -> Vec2> {
        let fits_grid = Node(&self.set.fields).text("tilerendersize") == "grid";
        let size = if fits_grid { cell_size } else { self.size };
        let turns = if is_hexagonal {
            gid & (TRANSPOSE | TURN_120)
        } else {
            0
        };
        let degrees =
            60.0 * f64::from(turns & TRANSPOSE != 0) + 120.0 * f64::from(turns & TURN_120 != 0);
        let (gid, rot) = (gid & !turns, Rot::from_degrees(degrees));
        let height = if gid & TRANSPOSE == 0 { size.y } else { size.x };
        let in_box = self.in_box(gid, size)?;
        let center = in_box(self.size / 2.0);
        let turned = move |point| {
            if turns == 0 {
                point
            } else {
                center + rot.apply(point - center)
            }
        };
        Ok(move |point| turned(in_box(point)) + Vec2::Y * (cell_size.y - height))
    }

    /// From its image to the space of an object's layer.
    pub(super) fn in_object(
        &self,
        gid: u32,
        object: Object<'_>,
        projection: Projection,
    ) -> Result<impl Fn(Vec2) -> Vec2 + use<>> {
        let (pose, size) = (
            object.pose(projection)?,
            object.vector_or(["width", "height"], self.size)?,
        );
        let size = if size == Vec2::ZERO { self.size } else { size };
        let alignment = Node(&self.set.fields).text("objectalignment");
        let alignment = match alignment.as_str() {
            "" | "unspecified" if projection == Projection::Flat => "bottomleft",
            "" | "unspecified" => "bottom",
            other => other,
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
