//! Shapes from GeoJSON mappings, which Shapely and others give as `__geo_interface__`.

use hitgrid::{Pose, Shape};
use pyo3::prelude::*;
use pyo3::types::PyMapping;

use crate::errors::invalid;
use crate::input::{Arg, Point};

/// Collections may nest this deep. A mapping could hold itself.
const MOST_DEPTH: usize = 32;

/// A GeoSeries is a collection of features too, but it has `__array__`, and is meant as a column.
pub fn is_geometry(value: Arg<'_, '_>) -> PyResult<bool> {
    // Looking on the class spares the work of making the mapping.
    let has = |name| Ok::<_, PyErr>(value.get_type().hasattr(name)? || value.hasattr(name)?);
    Ok(!has("__array__")? && (has("__geo_interface__")? || value.cast::<PyMapping>().is_ok()))
}

pub fn shape(value: Arg<'_, '_>) -> PyResult<Shape> {
    read(value, MOST_DEPTH)
}

fn read(value: Arg<'_, '_>, depth: usize) -> PyResult<Shape> {
    let mapping = value
        .getattr_opt("__geo_interface__")?
        .unwrap_or_else(|| value.clone());
    let field = |key: &str| {
        mapping
            .get_item(key)
            .map_err(|_| invalid(format!("the geometry has no {key:?}")))
    };
    let depth = depth
        .checked_sub(1)
        .ok_or_else(|| invalid("the geometry is nested too deeply"))?;
    let kind: String = field("type")?.extract()?;
    match (kind.as_str(), kind.strip_prefix("Multi")) {
        ("Feature", _) => read(&field("geometry")?, depth),
        ("GeometryCollection", _) => compound(&field("geometries")?, |it| read(it, depth)),
        ("FeatureCollection", _) => compound(&field("features")?, |it| read(it, depth)),
        (_, Some(kind)) => compound(&field("coordinates")?, |it| simple(kind, it)),
        (kind, None) => simple(kind, &field("coordinates")?),
    }
}

fn compound(parts: Arg<'_, '_>, read: impl Fn(Arg<'_, '_>) -> PyResult<Shape>) -> PyResult<Shape> {
    let children = list(parts, |it| Ok((Pose::IDENTITY, read(it)?)))?;
    Shape::compound(children).map_err(invalid)
}

fn simple(kind: &str, coordinates: Arg<'_, '_>) -> PyResult<Shape> {
    if coordinates.is_empty()? {
        return Err(invalid(format!("the {kind} is empty")));
    }
    let shape = match kind {
        "Point" => point(coordinates).map(|at| Shape::segment(at, at))?,
        "LineString" | "LinearRing" => Shape::polyline(list(coordinates, point)?),
        "Polygon" => {
            let rings = list(coordinates, |ring| list(ring, point))?;
            Shape::polygon_with_holes(&rings[0], &rings[1..])
        }
        _ => return Err(invalid(format!("no geometry is called {kind:?}"))),
    };
    shape.map_err(invalid)
}

/// A third coordinate is left out, as Shapely's own predicates leave it.
fn point(coordinates: Arg<'_, '_>) -> PyResult<Point> {
    Ok([
        coordinates.get_item(0)?.extract()?,
        coordinates.get_item(1)?.extract()?,
    ])
}

fn list<T>(items: Arg<'_, '_>, read: impl Fn(Arg<'_, '_>) -> PyResult<T>) -> PyResult<Vec<T>> {
    items.try_iter()?.map(|item| read(&item?)).collect()
}
