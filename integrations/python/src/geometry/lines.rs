//! The classes `Line` and `Segment`.

use hitgrid::geometry;
use pyo3::prelude::*;

use super::intersections::intersect;
use super::{Circle, Recipe, ask, at_points, figure, figures, read, recipe};
use crate::input::{Arg, Point, Rows, coordinates, numbers, vectors};
use crate::output::{Object, array};

/// Lines without end, each from an origin through another point.
#[pyclass(frozen, module = "hitgrid.geometry")]
pub struct Line(Rows<geometry::Line>, Source);

/// What lines were made from. Their unit directions are rounded, so those would not make them again.
enum Source {
    Points(Rows<Point>),
    Directions(Rows<Point>),
    Slopes(Rows<f64>),
}

figure!(Line);

impl Line {
    fn recipe<'py>(&self, py: Python<'py>) -> PyResult<Recipe<'py>> {
        let (class, origins) = (py.get_type::<Self>().into_any(), self.origin(py));
        match &self.1 {
            Source::Points(it) => recipe(class, [origins, read(py, it, Clone::clone)]),
            Source::Directions(it) => recipe(
                class.getattr("from_direction")?,
                [origins, read(py, it, Clone::clone)],
            ),
            Source::Slopes(it) => {
                let arguments = [
                    read(py, it, Clone::clone),
                    read(py, &self.0, |it| it.origin().y),
                ];
                recipe(class.getattr("from_slope_intercept")?, arguments)
            }
        }
    }
}

#[pymethods]
impl Line {
    #[new]
    fn new(origin: Arg<'_, '_>, toward: Arg<'_, '_>) -> PyResult<Self> {
        let (origin, toward) = (
            coordinates::<2>("origin", origin)?,
            coordinates("toward", toward)?,
        );
        let lines = figures("lines", (origin, toward.clone()), |a, b| {
            geometry::Line::new(a, b)
        })?;
        Ok(Self(lines, Source::Points(toward)))
    }

    /// The lines from each origin along a direction of any length.
    #[staticmethod]
    fn from_direction(origin: Arg<'_, '_>, direction: Arg<'_, '_>) -> PyResult<Self> {
        let (origin, along) = (
            coordinates::<2>("origin", origin)?,
            vectors("direction", direction)?,
        );
        let lines = figures("lines", (origin, along.clone()), |a, b| {
            geometry::Line::from_direction(a, b)
        })?;
        Ok(Self(lines, Source::Directions(along)))
    }

    /// The lines `y = slope * x + intercept`, from `(0, intercept)` toward greater x.
    #[staticmethod]
    fn from_slope_intercept(slope: Arg<'_, '_>, intercept: Arg<'_, '_>) -> PyResult<Self> {
        let (slope, intercept) = (numbers("slope", slope)?, numbers("intercept", intercept)?);
        let lines = figures("lines", (slope.clone(), intercept), |&a, &b| {
            geometry::Line::from_slope_intercept(a, b)
        })?;
        Ok(Self(lines, Source::Slopes(slope)))
    }

    /// The point from which distances along each line are measured.
    #[getter]
    fn origin<'py>(&self, py: Python<'py>) -> Object<'py> {
        read(py, &self.0, |it| Point::from(it.origin()))
    }

    /// The unit vector along each line.
    #[getter]
    fn direction<'py>(&self, py: Python<'py>) -> Object<'py> {
        read(py, &self.0, |it| Point::from(it.direction()))
    }

    /// The rise in y for each unit of x, or NaN for a vertical line.
    #[getter]
    fn slope<'py>(&self, py: Python<'py>) -> Object<'py> {
        read(py, &self.0, |it| it.slope().unwrap_or(f64::NAN))
    }

    /// The y at which x is 0, or NaN for a vertical line.
    #[getter]
    fn intercept<'py>(&self, py: Python<'py>) -> Object<'py> {
        read(py, &self.0, |it| it.intercept().unwrap_or(f64::NAN))
    }

    /// The point of each line at a distance from its origin.
    fn point_at<'py>(&self, distances: Arg<'_, 'py>) -> Object<'py> {
        let (py, distances) = (distances.py(), numbers("distances", distances)?);
        let (batch, found) = ask(py, &self.0, &distances, |it, &far| {
            it.point_at(far).map(Point::from)
        })?;
        array(py, batch.dims(), found)
    }

    /// Whether each point is exactly on its line.
    fn contains<'py>(&self, points: Arg<'_, 'py>) -> Object<'py> {
        at_points(&self.0, points, |it, point| it.contains(point))
    }

    /// Where each line meets another: "none", "point" or "same".
    fn intersect_line<'py>(&self, py: Python<'py>, other: &Self) -> Object<'py> {
        intersect(py, (&self.0, &other.0), geometry::Line::intersect_line)
    }

    /// Where each line meets a segment: "none", "point" or "overlap".
    fn intersect_segment<'py>(&self, py: Python<'py>, other: &Segment) -> Object<'py> {
        intersect(py, (&self.0, &other.0), geometry::Line::intersect_segment)
    }

    /// Where each line meets a circle's outline: "none", "tangent", or "two" in the line's direction.
    fn intersect_circle<'py>(&self, py: Python<'py>, other: &Circle) -> Object<'py> {
        intersect(py, (&self.0, &other.0), geometry::Line::intersect_circle)
    }
}

/// Straight stretches from `a` to `b`, ends included. One of no length acts as a point.
#[pyclass(frozen, module = "hitgrid.geometry")]
pub struct Segment(Rows<geometry::Segment>);

figure!(Segment);

impl Segment {
    fn recipe<'py>(&self, py: Python<'py>) -> PyResult<Recipe<'py>> {
        recipe(py.get_type::<Self>().into_any(), [self.a(py), self.b(py)])
    }
}

#[pymethods]
impl Segment {
    #[new]
    fn new(a: Arg<'_, '_>, b: Arg<'_, '_>) -> PyResult<Self> {
        let ends = (coordinates::<2>("a", a)?, coordinates::<2>("b", b)?);
        figures("segments", ends, |a, b| geometry::Segment::new(a, b)).map(Self)
    }

    /// The starts.
    #[getter]
    fn a<'py>(&self, py: Python<'py>) -> Object<'py> {
        read(py, &self.0, |it| Point::from(it.a()))
    }

    /// The ends.
    #[getter]
    fn b<'py>(&self, py: Python<'py>) -> Object<'py> {
        read(py, &self.0, |it| Point::from(it.b()))
    }

    /// The distance between each segment's ends.
    #[getter]
    fn length<'py>(&self, py: Python<'py>) -> Object<'py> {
        read(py, &self.0, |it| it.length())
    }

    /// The line from each `a` through its `b`.
    fn line(&self) -> PyResult<Line> {
        let lines = self
            .0
            .try_map(|it| it.line().ok_or("it has no length, and so no line"))?;
        Ok(Line(
            lines,
            Source::Points(self.0.borrowed().map(|it| it.b().into())),
        ))
    }

    /// Whether each point is exactly on its segment.
    fn contains<'py>(&self, points: Arg<'_, 'py>) -> Object<'py> {
        at_points(&self.0, points, |it, point| it.contains(point))
    }

    /// Where each segment meets another: "none", "point" or "overlap".
    fn intersect_segment<'py>(&self, py: Python<'py>, other: &Self) -> Object<'py> {
        intersect(
            py,
            (&self.0, &other.0),
            geometry::Segment::intersect_segment,
        )
    }

    /// Where each segment meets a circle's outline: "none", "tangent", "point", or "two" from `a` to `b`.
    fn intersect_circle<'py>(&self, py: Python<'py>, other: &Circle) -> Object<'py> {
        intersect(py, (&self.0, &other.0), geometry::Segment::intersect_circle)
    }
}
