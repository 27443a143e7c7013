//! Writes a table of shapes. It depends on what the shapes are, and not on which of them are clones.

use std::collections::HashMap;

use super::{Core, ShapeRecord, TileMap, budget};
use crate::math::Vec2;
use crate::shape::{Kind, Shape, ShapeView, TileSet};

#[derive(Default)]
pub(crate) struct ShapeTable<'a> {
    records: Vec<ShapeRecord>,
    /// The position of each record, by its bytes.
    by_content: HashMap<Vec<u8>, u32>,
    /// The same for the shapes and tile sets that have been seen, which spares reading them again.
    by_address: HashMap<usize, u32>,
    latest: Option<(&'a Shape, u32)>,
}

impl<'a> ShapeTable<'a> {
    /// Returns the shape's position in the table.
    pub(crate) fn add(&mut self, shape: &'a Shape) -> u32 {
        if let Some((_, index)) = self.latest.filter(|(latest, _)| latest.is_clone_of(shape)) {
            return index;
        }
        // The simplest shapes are smaller than a lookup is slow, and often come in runs.
        let index = match shape.address() {
            Some(_) => self.share(shape),
            None => {
                let core = self.core(shape);
                self.push(core, shape.radius())
            }
        };
        self.latest = Some((shape, index));
        index
    }

    /// The shape that was added last stays last, if it is new.
    pub(crate) fn finish(mut self) -> Vec<ShapeRecord> {
        // So whatever was written can be read, however much its nesting multiplies its edges.
        if let (items @ 1.., last) = (budget::missing_items(&self.records), self.records.len()) {
            let (tile_size, cells) = (Vec2::splat(1.0), vec![[0, 0]; items as usize]);
            self.push(Core::Tiles { tile_size, cells }, 0.0);
            self.push(Core::Copy(last as u32 - 1), 0.0);
        }
        self.records
    }

    fn push(&mut self, core: Core, radius: f64) -> u32 {
        self.records.push(ShapeRecord { core, radius });
        self.records.len() as u32 - 1
    }

    fn intern(&mut self, core: Core, radius: f64) -> u32 {
        let bytes = postcard::to_stdvec(&(&core, radius)).expect("each list has a known length");
        let next = self.records.len() as u32;
        match *self.by_content.entry(bytes).or_insert(next) {
            index if index < next => index,
            _ => self.push(core, radius),
        }
    }

    fn share(&mut self, shape: &Shape) -> u32 {
        let address = shape.address();
        if let Some(&index) = address.and_then(|it| self.by_address.get(&it)) {
            return index;
        }
        let (mut core, radius) = (self.core(shape), shape.radius());
        if shape.kind() == Kind::Concave && radius > 0.0 {
            core = Core::Copy(self.intern(core, 0.0));
        }
        let index = self.intern(core, radius);
        self.by_address.extend(address.map(|it| (it, index)));
        index
    }

    /// A set is stored as a map with no cells.
    fn share_set(&mut self, set: &TileSet) -> u32 {
        if let Some(&index) = self.by_address.get(&set.address()) {
            return index;
        }
        let map = TileMap {
            tile_size: set.tile_size(),
            weld: set.weld(),
            shapes: set.shapes().map(|it| Some(self.share(it?))).collect(),
            cells: Vec::new(),
        };
        let index = self.intern(Core::TileMap(Box::new(map)), 0.0);
        self.by_address.insert(set.address(), index);
        index
    }

    fn core(&mut self, shape: &Shape) -> Core {
        match shape.view() {
            ShapeView::Point | ShapeView::Circle { .. } => Core::Point,
            ShapeView::Segment { a, b } | ShapeView::Capsule { a, b, .. } => Core::Segment([a, b]),
            ShapeView::Rectangle { width, height, .. } => Core::Rectangle([width, height]),
            ShapeView::Polygon { points, holes, .. } => Core::Polygon {
                points: points.into(),
                holes: holes.into(),
            },
            ShapeView::Polyline {
                points,
                closed,
                one_sided,
                ..
            } => Core::Polyline {
                points: points.into(),
                closed,
                one_sided,
            },
            ShapeView::Tiles {
                tile_size, cells, ..
            } => Core::Tiles {
                tile_size,
                cells: cells.iter().collect(),
            },
            ShapeView::TileMap { set, cells, .. } => Core::Placed {
                set: self.share_set(set),
                cells: cells.iter().collect(),
            },
            ShapeView::Compound { children, .. } => Core::Compound(
                children
                    .iter()
                    .map(|(pose, it)| (*pose, self.share(it)))
                    .collect(),
            ),
            ShapeView::Line { a, b, .. } => Core::Line([a, b]),
            ShapeView::HalfPlane { point, normal, .. } => Core::HalfPlane { point, normal },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Pose;

    #[test]
    fn a_table_past_the_limit_is_padded_to_it_and_keeps_its_last_shape() {
        let mut table = ShapeTable::default();
        table.push(Core::Point, 1.0);
        for index in 0..22 {
            table.push(Core::Compound(vec![(Pose::IDENTITY, index); 2]), 0.0);
        }
        assert!(budget::check(&table.records).is_err());
        let records = table.finish();
        assert!(budget::check(&records).is_ok());
        assert!(matches!(records[records.len() - 1].core, Core::Copy(22)));
    }
}
