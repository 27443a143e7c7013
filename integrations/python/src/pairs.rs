//! Questions about two shapes, with no world.

use hitgrid::query::{self, ClosestPoints, Crossing, Hit, Motion};
use hitgrid::{Error, Part, Pose, Rot, Shape, Vec2};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::errors::Named;
use crate::input::{Arg, Batch, Point, Poses, Rows, size};
use crate::output::{Cell, Hits, Listed, NOWHERE, Object, Record, array, part};
use crate::shape::shapes;
use crate::threads::each;

/// The keywords of each shape's pose, and then those of its move.
const KEYWORDS: [[&str; 2]; 4] = [
    ["positions_a", "angles_a"],
    ["positions_b", "angles_b"],
    ["translations_a", "turns_a"],
    ["translations_b", "turns_b"],
];

/// Two shapes in each row, with the first `N` pairs of keywords.
struct Pairs<'py, const N: usize = 2> {
    py: Python<'py>,
    batch: Batch,
    shapes: [Rows<Shape>; 2],
    poses: Vec<Poses>,
}

impl<'py, const N: usize> Pairs<'py, N> {
    fn read(
        a: Arg<'_, 'py>,
        b: Arg<'_, '_>,
        keywords: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Self> {
        let (py, mut a, mut b) = (a.py(), shapes("a", a)?, shapes("b", b)?);
        let (keywords, known) = (
            keywords.cloned().unwrap_or_else(|| PyDict::new(py)),
            &KEYWORDS[..N],
        );
        let keys: Vec<String> = keywords.keys().extract()?;
        if let Some(key) = keys
            .iter()
            .find(|it| !known.as_flattened().contains(&it.as_str()))
        {
            return Err(PyTypeError::new_err(format!(
                "unexpected keyword argument '{key}'"
            )));
        }
        let read = |&names: &[&'static str; 2]| {
            let given = |name| Ok::<_, PyErr>(keywords.get_item(name)?.filter(|it| !it.is_none()));
            Poses::named(names, given(names[0])?.as_ref(), given(names[1])?.as_ref())
        };
        let mut poses = known.iter().map(read).collect::<PyResult<Vec<_>>>()?;
        let batch = Batch::of([&mut a, &mut b, &mut poses])?;
        Ok(Self {
            py,
            batch,
            shapes: [a, b],
            poses,
        })
    }

    fn each<T: Send>(
        &self,
        mut question: impl FnMut(usize, [&Shape; 2], [Pose; N]) -> PyResult<T> + Send,
    ) -> PyResult<Vec<T>> {
        let (shapes, poses) = (&self.shapes, &self.poses);
        each(self.py, self.batch.len(), |row| {
            question(
                row,
                shapes.each_ref().map(|it| it.get(row)),
                std::array::from_fn(|it| poses[it].get(row)),
            )
        })
    }
}

impl<'py> Pairs<'py> {
    fn ask<T: Send>(
        &self,
        question: fn(&Shape, Pose, &Shape, Pose) -> Result<T, Error>,
    ) -> PyResult<Vec<T>> {
        self.each(|row, [a, b], [p, q]| question(a, p, b, q).at("a and b", row))
    }

    fn array<T: Cell + Send>(
        &self,
        question: fn(&Shape, Pose, &Shape, Pose) -> Result<T, Error>,
    ) -> Object<'py> {
        array(self.py, self.batch.dims(), self.ask(question)?)
    }

    fn list<T: Send>(
        &self,
        question: impl Fn(&Shape, Pose, &Shape, Pose) -> Result<Vec<T>, Error> + Sync,
    ) -> PyResult<Listed<T>> {
        let mut found = Listed::new(self.batch.len());
        self.each(|row, [a, b], [p, q]| found.add(row, question(a, p, b, q).at("a and b", row)?))?;
        Ok(found)
    }
}

/// For each row, whether two shapes touch or overlap.
///
/// The keywords `positions_a`, `angles_a`, `positions_b` and `angles_b` place them.
#[pyfunction]
#[pyo3(signature = (a, b, **poses))]
pub fn intersects<'py>(
    a: Arg<'_, 'py>,
    b: Arg<'_, '_>,
    poses: Option<&Bound<'py, PyDict>>,
) -> Object<'py> {
    Pairs::read(a, b, poses)?.array(query::intersects)
}

/// For each row, whether two shapes overlap and do not merely touch. See `intersects` for the keywords.
#[pyfunction]
#[pyo3(signature = (a, b, **poses))]
pub fn overlaps<'py>(
    a: Arg<'_, 'py>,
    b: Arg<'_, '_>,
    poses: Option<&Bound<'py, PyDict>>,
) -> Object<'py> {
    Pairs::read(a, b, poses)?.array(query::overlaps)
}

/// For each row, whether no point of `b` is outside `a`. See `intersects` for the keywords.
#[pyfunction]
#[pyo3(signature = (a, b, **poses))]
pub fn contains<'py>(
    a: Arg<'_, 'py>,
    b: Arg<'_, '_>,
    poses: Option<&Bound<'py, PyDict>>,
) -> Object<'py> {
    Pairs::read(a, b, poses)?.array(query::contains)
}

/// For each row, the distance between two shapes: 0 exactly when they touch. See `intersects` for the keywords.
#[pyfunction]
#[pyo3(signature = (a, b, **poses))]
pub fn distance<'py>(
    a: Arg<'_, 'py>,
    b: Arg<'_, '_>,
    poses: Option<&Bound<'py, PyDict>>,
) -> Object<'py> {
    Pairs::read(a, b, poses)?.array(query::distance)
}

/// The nearest point of each shape, of shape (n, 2, 2), or NaN where they touch. See `intersects` for the keywords.
#[pyfunction]
#[pyo3(signature = (a, b, **poses))]
pub fn closest_points<'py>(
    a: Arg<'_, 'py>,
    b: Arg<'_, '_>,
    poses: Option<&Bound<'py, PyDict>>,
) -> Object<'py> {
    Pairs::read(a, b, poses)?.array(|a, p, b, q| {
        let found = query::closest_points(a, p, b, q)?;
        Ok(found.map_or([NOWHERE; 2], |it| {
            [it.point_a(), it.point_b()].map(Point::from)
        }))
    })
}

/// As `closest_points`, with the distance, the normal and the parts.
#[pyfunction]
#[pyo3(signature = (a, b, **poses))]
pub fn gaps<'py>(
    a: Arg<'_, 'py>,
    b: Arg<'_, '_>,
    poses: Option<&Bound<'py, PyDict>>,
) -> Object<'py> {
    let pairs = Pairs::read(a, b, poses)?;
    let found = pairs.ask(query::closest_points)?;
    let all = || found.iter().map(Option::as_ref);
    let points = |read: fn(&ClosestPoints) -> Vec2| {
        all().map(move |it| it.map(read).map_or(NOWHERE, Point::from))
    };
    let parts =
        |read: fn(&ClosestPoints) -> Part| all().map(move |it| it.map(read).map_or([0; 2], part));
    Record::of(pairs.py, &pairs.batch)
        .column(
            "distance",
            all().map(|it| it.map_or(0.0, ClosestPoints::distance)),
        )?
        .column("normal", points(ClosestPoints::normal))?
        .column("point_a", points(ClosestPoints::point_a))?
        .column("point_b", points(ClosestPoints::point_b))?
        .column("part_a", parts(ClosestPoints::part_a))?
        .column("part_b", parts(ClosestPoints::part_b))?
        .into_class("Gaps")
}

/// What a step with this contact margin would report for each row. See `intersects` for the keywords.
#[pyfunction]
#[pyo3(signature = (a, b, *, margin = 0.0, **poses))]
pub fn contacts<'py>(
    a: Arg<'_, 'py>,
    b: Arg<'_, '_>,
    margin: f64,
    poses: Option<&Bound<'py, PyDict>>,
) -> Object<'py> {
    let (pairs, margin) = (Pairs::read(a, b, poses)?, size("margin", margin)?);
    let found = pairs.list(|a, p, b, q| query::contacts(a, p, b, q, margin))?;
    (found.record(pairs.py)?)
        .manifolds(|| found.values.iter().copied())?
        .points("normal", found.values.iter().map(|it| it.normal()))?
        .into_class("PairContacts")
}

/// Every edge, tile or child of `b` that `a` touches. See `intersects` for the keywords.
#[pyfunction]
#[pyo3(signature = (a, b, **poses))]
pub fn parts_touching<'py>(
    a: Arg<'_, 'py>,
    b: Arg<'_, '_>,
    poses: Option<&Bound<'py, PyDict>>,
) -> Object<'py> {
    let (py, found) = (
        a.py(),
        Pairs::read(a, b, poses)?.list(query::parts_touching)?,
    );
    let depth = found.values.iter().map(|it| it.len()).max().unwrap_or(1);
    let paths = (found.values.iter())
        .flat_map(|path| (0..depth).map(|it| path.get(it).map_or([-1; 2], |&it| part(it))));
    (found.record(py)?)
        .column("part", found.values.iter().map(|it| part(it.part())))?
        .field(
            "path",
            array(py, &[found.values.len(), depth], paths.collect())?,
        )?
        .into_class("Parts")
}

/// Every place where the outlines of two shapes meet, with the edge of each. See `intersects` for the keywords.
#[pyfunction]
#[pyo3(signature = (a, b, **poses))]
pub fn crossings<'py>(
    a: Arg<'_, 'py>,
    b: Arg<'_, '_>,
    poses: Option<&Bound<'py, PyDict>>,
) -> Object<'py> {
    let (py, found) = (
        a.py(),
        Pairs::read(a, b, poses)?.list(query::crossings_with_parts)?,
    );
    let places = Vec::from_iter(found.values.iter().map(|it| match it.0 {
        Crossing::Segment(it) => (1, [it.a(), it.b()], None),
        Crossing::Arc(it) => (2, [it.start(), it.end()], Some((it.circle(), it.sweep()))),
        Crossing::Circle(it) => (
            3,
            [it.center() + Vec2::X * it.radius(); 2],
            Some((it, std::f64::consts::TAU)),
        ),
        Crossing::Line(it) => (4, [it.origin(), it.origin() + it.direction()], None),
        Crossing::Point(it) => (0, [it; 2], None),
        _ => unreachable!("the package is built with its library"),
    }));
    let arcs = || places.iter().map(|it| it.2);
    (found.record(py)?)
        .labels(
            "kind",
            &["point", "segment", "arc", "circle", "line"],
            places.iter().map(|it| it.0),
        )?
        .points("point", places.iter().map(|it| it.1[0]))?
        .points("end", places.iter().map(|it| it.1[1]))?
        .column(
            "center",
            arcs().map(|it| it.map_or(NOWHERE, |it| it.0.center().into())),
        )?
        .column(
            "radius",
            arcs().map(|it| it.map_or(f64::NAN, |it| it.0.radius())),
        )?
        .column("sweep", arcs().map(|it| it.map_or(f64::NAN, |it| it.1)))?
        .column("part_a", found.values.iter().map(|it| part(it.1[0])))?
        .column("part_b", found.values.iter().map(|it| part(it.1[1])))?
        .into_class("Crossings")
}

fn impact([a, b]: [&Shape; 2], [p, q, u, v]: [Pose; 4]) -> Result<Option<Hit>, Error> {
    let motion = |start: Pose, by: Pose| {
        let rot = if by.rot() == Rot::IDENTITY {
            start.rot()
        } else {
            by.rot() * start.rot()
        };
        Motion::new(start, Pose::new(start.position() + by.position(), rot))
    };
    query::time_of_impact(a, motion(p, u), b, motion(q, v))
}

fn time(hit: &Option<Hit>) -> f64 {
    hit.and_then(|it| it.fraction()).unwrap_or(f64::INFINITY)
}

/// For each row, the time from 0 to 1 at which two moving shapes first touch, or infinity.
///
/// They start as for `intersects`. The keywords `translations_a`, `turns_a`, `translations_b` and
/// `turns_b` move them. A turn takes the shorter arc, so split one of π or more.
#[pyfunction]
#[pyo3(signature = (a, b, **motions))]
pub fn time_of_impact<'py>(
    a: Arg<'_, 'py>,
    b: Arg<'_, '_>,
    motions: Option<&Bound<'py, PyDict>>,
) -> Object<'py> {
    let pairs = Pairs::read(a, b, motions)?;
    let times =
        pairs.each(|row, shapes, poses| Ok(time(&impact(shapes, poses).at("a and b", row)?)))?;
    array(pairs.py, pairs.batch.dims(), times)
}

/// For each row, when and where `a` first hits `b`. The keywords are those of `time_of_impact`.
#[pyfunction]
#[pyo3(signature = (a, b, **motions))]
pub fn cast_shapes<'py>(
    a: Arg<'_, 'py>,
    b: Arg<'_, '_>,
    motions: Option<&Bound<'py, PyDict>>,
) -> Object<'py> {
    let pairs = Pairs::read(a, b, motions)?;
    let mut hits = Hits::new(pairs.batch.len());
    let times = pairs.each(|row, [a, b], [p, q, u, v]| {
        let hit = match u.rot() == Rot::IDENTITY && v == Pose::IDENTITY {
            true => query::cast_shape(a, p, u.position(), b, q),
            false => impact([a, b], [p, q, u, v]),
        }
        .at("a and b", row)?;
        hits.add([hit.as_ref()].into_iter());
        Ok(time(&hit))
    })?;
    (hits.into_record(pairs.py, &pairs.batch)?)
        .column("fraction", times)?
        .into_class("Casts")
}
