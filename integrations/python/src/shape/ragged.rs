//! Shapes from ragged coordinates, as `shapely.to_ragged_array` and GeoArrow lay them out.

use std::ops::Range;

use hitgrid::{Pose, Shape};
use pyo3::prelude::*;
use pyo3::types::PySlice;

use crate::errors::{Place, choice};
use crate::input::{Arg, Point, as_array, bits, raw_points};

#[derive(Clone, Copy)]
enum Simple {
    Point,
    Line,
    Polygon,
}

/// Each kind's simple parts, and whether it has many, in the order of `shapely.GeometryType`.
const KINDS: [(&str, (Simple, bool)); 7] = [
    ("Point", (Simple::Point, false)),
    ("LineString", (Simple::Line, false)),
    ("LinearRing", (Simple::Line, false)),
    ("Polygon", (Simple::Polygon, false)),
    ("MultiPoint", (Simple::Point, true)),
    ("MultiLineString", (Simple::Line, true)),
    ("MultiPolygon", (Simple::Polygon, true)),
];

pub struct Ragged {
    simple: Simple,
    is_multiple: bool,
    points: Vec<Point>,
    /// Innermost first. Each level's offsets count the items of the level before.
    offsets: Vec<Vec<u64>>,
}

impl Ragged {
    pub fn read(kind: Arg<'_, '_>, points: Arg<'_, '_>, offsets: Arg<'_, '_>) -> PyResult<Self> {
        let numbered = kind.extract().ok().and_then(|it: usize| KINDS.get(it));
        let name = numbered.map_or_else(|| kind.str()?.extract(), |it| Ok(String::from(it.0)))?;
        let (simple, is_multiple) = choice("geometry_type", &KINDS, &name)?;
        let mut points = as_array("coords", points)?.into_any();
        // As for any geometry, Z and M are left out.
        if let [_, 3 | 4] = points.getattr("shape")?.extract::<Vec<usize>>()?[..] {
            points = points.get_item((PySlice::full(kind.py()), [0, 1]))?;
        }
        let points = raw_points("coords", &points)?.into_list()?;
        let offsets = (offsets.try_iter()?)
            .map(|it| bits("offsets", &it?)?.into_list())
            .collect::<PyResult<Vec<_>>>()?;
        let (levels, count) = (simple as usize + usize::from(is_multiple), offsets.len());
        if count != levels {
            let cause = format!("a {name} needs {levels} arrays of them, got {count}");
            return Err(Place("offsets", None).invalid(cause));
        }
        let mut items = points.len();
        for (level, offsets) in offsets.iter().enumerate() {
            if !offsets.is_sorted() || offsets.last().is_none_or(|&it| it > items as u64) {
                let cause = format!("array {level} must ascend, within 0 to {items}");
                return Err(Place("offsets", None).invalid(cause));
            }
            items = offsets.len() - 1;
        }
        Ok(Self {
            simple,
            is_multiple,
            points,
            offsets,
        })
    }

    pub fn len(&self) -> usize {
        (self.offsets.last()).map_or(self.points.len(), |it| it.len() - 1)
    }

    pub fn shape(&self, row: usize) -> Result<Shape, String> {
        if !self.is_multiple {
            return self.part(row);
        }
        let parts = self.range(self.offsets.len() - 1, row);
        let children = parts.map(|part| Ok((Pose::IDENTITY, self.part(part)?)));
        Shape::compound(children.collect::<Result<Vec<_>, String>>()?).map_err(|it| it.to_string())
    }

    fn range(&self, level: usize, item: usize) -> Range<usize> {
        self.offsets[level][item] as usize..self.offsets[level][item + 1] as usize
    }

    fn part(&self, item: usize) -> Result<Shape, String> {
        let path = |it| self.points[self.range(0, it)].iter().copied();
        let shape = match self.simple {
            Simple::Point => Shape::segment(self.points[item], self.points[item]),
            Simple::Line => Shape::polyline(path(item)),
            Simple::Polygon => {
                let mut rings = self.range(1, item).map(path);
                Shape::polygon_with_holes(rings.next().ok_or("the Polygon is empty")?, rings)
            }
        };
        shape.map_err(|it| it.to_string())
    }
}
