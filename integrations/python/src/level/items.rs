//! The classes `Item` and `LevelInfo`.

use hitgrid::level::{self, Property};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::options::ROLES;
use crate::output::{self, Corners, Object, corners, vector};
use crate::shape::Shape;

fn value<'py>(py: Python<'py>, property: &Property) -> Object<'py> {
    match property {
        Property::Bool(it) => it.into_bound_py_any(py),
        Property::Number(it) => it.into_bound_py_any(py),
        Property::Text(it) => it.into_bound_py_any(py),
        Property::List(all) => (all.iter().map(|it| value(py, it)))
            .collect::<PyResult<Vec<_>>>()?
            .into_bound_py_any(py),
        Property::Members(all) => members(py, all.iter().map(|(name, it)| (name.as_str(), it))),
        _ => Ok(py.None().into_bound(py)),
    }
}

fn members<'a, 'py>(
    py: Python<'py>,
    all: impl Iterator<Item = (&'a str, &'a Property)>,
) -> Object<'py> {
    let members = PyDict::new(py);
    for (name, it) in all {
        members.set_item(name, value(py, it)?)?;
    }
    Ok(members.into_any())
}

/// An object or entity, or all of one layer's cells that hold the same tile or grid value.
#[pyclass(frozen, eq, module = "hitgrid.level")]
#[derive(PartialEq)]
pub struct Item(pub level::Item);

#[pymethods]
impl Item {
    /// The name of its level. It is empty for a lone Tiled map.
    #[getter]
    fn level(&self) -> &str {
        self.0.level()
    }

    /// The name of its layer, after those of the groups that hold that: "Castle/Walls".
    #[getter]
    fn layer(&self) -> &str {
        self.0.layer()
    }

    /// The class of its layer.
    #[getter]
    fn layer_class(&self) -> &str {
        self.0.layer_class()
    }

    /// The name of an object, a tile's shape, an entity's type or a grid value. It may be empty.
    #[getter]
    fn name(&self) -> &str {
        self.0.name()
    }

    /// The class of an object, or else of its tile's shape or its tile. In LDtk it is the name.
    #[getter]
    fn class_name(&self) -> &str {
        self.0.class()
    }

    /// The id by which other objects refer to it. It is empty for cells.
    #[getter]
    fn id(&self) -> &str {
        self.0.id()
    }

    /// The grid value, or a Tiled tile's id within its tile set.
    #[getter]
    fn value(&self) -> Option<u32> {
        self.0.value()
    }

    /// The name of its tile's set, and the tile's id within that.
    #[getter]
    fn tile(&self) -> Option<(&str, u32)> {
        self.0.tile()
    }

    /// Whether its outline comes from Tiled's collision editor.
    #[getter]
    fn has_tile_shapes(&self) -> bool {
        self.0.has_tile_shapes()
    }

    /// From LDtk: an entity's tags, a tile's enum tags, or the name of a grid value's group.
    #[getter]
    fn tags(&self) -> Vec<&str> {
        self.0.tags().collect()
    }

    /// Its properties or fields, with those of its template, tile and class.
    #[getter]
    fn properties<'py>(&self, py: Python<'py>) -> Object<'py> {
        members(py, self.0.properties())
    }

    /// What it became: "solid", "one_way", "sensor" or "ignored".
    #[getter]
    fn role(&self) -> Option<&'static str> {
        ROLES.iter().find(|it| it.1 == self.0.role()).map(|it| it.0)
    }

    /// What is wrong with it in the file, which only an ignored item may have.
    #[getter]
    fn fault(&self) -> Option<&str> {
        self.0.fault()
    }

    /// `(min_x, min_y, max_x, max_y)` in the world.
    #[getter]
    fn bounds(&self) -> Corners {
        corners(self.0.bounds())
    }

    /// The centre of its bounds.
    #[getter]
    fn position<'py>(&self, py: Python<'py>) -> Object<'py> {
        vector(py, self.0.position())
    }

    /// An object's whole shape about its position, also if it is ignored.
    #[getter]
    fn shape(&self) -> Option<Shape> {
        self.0.shape().cloned().map(Shape)
    }

    /// The id of the body that an object became.
    #[getter]
    fn body(&self) -> Option<i64> {
        self.0.body().map(output::id)
    }

    /// A property of its layer, or else of the nearest group that has it, or `None`.
    fn layer_property<'py>(&self, py: Python<'py>, name: &str) -> Object<'py> {
        value(py, self.0.layer_property(name).unwrap_or(&Property::Null))
    }

    fn __repr__(&self) -> String {
        let (name, class, layer) = (self.name(), self.class_name(), self.layer());
        format!(
            "<Item '{name}' of class '{class}' on '{layer}': {}>",
            self.role().unwrap_or_default()
        )
    }
}

/// A level of an LDtk project, a map of a Tiled world, or a lone map.
#[pyclass(frozen, module = "hitgrid.level")]
pub struct LevelInfo(pub level::LevelInfo);

#[pymethods]
impl LevelInfo {
    /// Its identifier, or its file as a Tiled world names it. It is empty for a lone map.
    #[getter]
    fn name(&self) -> &str {
        self.0.name()
    }

    /// The name of its world, in an LDtk project that has several.
    #[getter]
    fn world(&self) -> &str {
        self.0.world()
    }

    /// Its LDtk world depth, or 0.
    #[getter]
    fn depth(&self) -> i32 {
        self.0.depth()
    }

    /// Where the pixel that the editor shows at the top left lies.
    #[getter]
    fn origin<'py>(&self, py: Python<'py>) -> Object<'py> {
        vector(py, self.0.origin())
    }

    /// `(min_x, min_y, max_x, max_y)` in the world.
    #[getter]
    fn bounds(&self) -> Corners {
        corners(self.0.bounds())
    }

    /// A map's properties, or a level's fields.
    #[getter]
    fn properties<'py>(&self, py: Python<'py>) -> Object<'py> {
        members(py, self.0.properties())
    }

    fn __repr__(&self) -> String {
        format!("<LevelInfo '{}'>", self.name())
    }
}
