//! What two figures share, as columns.

use hitgrid::Vec2;
use hitgrid::geometry::{CircleIntersection, LineIntersection, SegmentIntersection};
use pyo3::prelude::*;

use super::ask;
use crate::input::{Point, Rows};
use crate::output::{NOWHERE, Object, Record};

#[derive(Clone, Copy)]
enum Kind {
    None,
    Point,
    Tangent,
    Two,
    Overlap,
    Same,
}

const KINDS: [&str; 6] = ["none", "point", "tangent", "two", "overlap", "same"];

pub struct Shared(Kind, [Option<Vec2>; 2]);

const NOTHING: Shared = Shared(Kind::None, [None; 2]);

impl From<LineIntersection> for Shared {
    fn from(found: LineIntersection) -> Self {
        match found {
            LineIntersection::Point(it) => Self(Kind::Point, [Some(it), None]),
            LineIntersection::Same => Self(Kind::Same, [None; 2]),
            _ => NOTHING,
        }
    }
}

impl From<SegmentIntersection> for Shared {
    fn from(found: SegmentIntersection) -> Self {
        match found {
            SegmentIntersection::Point(it) => Self(Kind::Point, [Some(it), None]),
            SegmentIntersection::Overlap(it) => Self(Kind::Overlap, [it.a(), it.b()].map(Some)),
            _ => NOTHING,
        }
    }
}

impl From<CircleIntersection> for Shared {
    fn from(found: CircleIntersection) -> Self {
        match found {
            CircleIntersection::Tangent(it) => Self(Kind::Tangent, [Some(it), None]),
            CircleIntersection::One(it) => Self(Kind::Point, [Some(it), None]),
            CircleIntersection::Two(a, b) => Self(Kind::Two, [a, b].map(Some)),
            CircleIntersection::Same => Self(Kind::Same, [None; 2]),
            _ => NOTHING,
        }
    }
}

pub fn intersect<'py, A: Copy + Sync, B: Copy + Sync, T: Into<Shared>>(
    py: Python<'py>,
    (a, b): (&Rows<A>, &Rows<B>),
    question: fn(A, B) -> T,
) -> Object<'py> {
    let (batch, found): (_, Vec<Shared>) = ask(py, a, b, |&a, &b| Ok(question(a, b).into()))?;
    Record::of(py, &batch)
        .labels("kind", &KINDS, found.iter().map(|it| it.0 as u8))?
        .column(
            "count",
            found.iter().map(|it| it.1.iter().flatten().count() as i64),
        )?
        .column(
            "points",
            found
                .iter()
                .map(|it| it.1.map(|it| it.map_or(NOWHERE, Point::from))),
        )?
        .into_class("Intersections")
}
