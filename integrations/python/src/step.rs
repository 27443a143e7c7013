//! What a step reports, as arrays.

use std::mem::replace;

use hitgrid::{Contact, ContactStore, Contacts, Event, EventKind, Impact, Overlap, Pairs, Vec2};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::input::Point;
use crate::output::{Object, Record, column, id, index, part};
use crate::pickle::{Reduced, reduce, restore};

/// The columns that nearly every caller reads. They are filled without the GIL.
pub struct Columns {
    ids: [Vec<i64>; 2],
    indices: [Vec<i64>; 2],
    normal: Vec<[f64; 2]>,
    depth: Vec<f64>,
    contacts: Contacts,
}

impl Columns {
    pub fn new(contacts: Contacts) -> Self {
        fn column<T>(contacts: &Contacts, value: impl Fn(Contact) -> T) -> Vec<T> {
            let mut column = Vec::with_capacity(contacts.len());
            contacts.iter().for_each(|it| column.push(value(it)));
            column
        }
        Self {
            ids: [
                column(&contacts, |it| id(it.a())),
                column(&contacts, |it| id(it.b())),
            ],
            indices: [
                column(&contacts, |it| index(it.a())),
                column(&contacts, |it| index(it.b())),
            ],
            normal: column(&contacts, |it| it.normal().into()),
            depth: column(&contacts, Contact::depth),
            contacts,
        }
    }

    pub fn into_python(self, py: Python<'_>) -> Object<'_> {
        let ([a, b], [index_a, index_b]) = (self.ids, self.indices);
        with_reports(
            Record::new(py),
            self.contacts.overlaps(),
            self.contacts.impacts(),
        )?
        .column("a", a)?
        .column("b", b)?
        .column("index_a", index_a)?
        .column("index_b", index_b)?
        .column("normal", self.normal)?
        .column("depth", self.depth)?
        .field("_details", Details(self.contacts))?
        .into_class("Contacts")
    }
}

/// The pairs of a step, each with the shift of its `b`.
pub struct PairColumns {
    ids: [Vec<i64>; 2],
    indices: [Vec<i64>; 2],
    shift: Vec<Point>,
    pairs: Pairs,
}

impl PairColumns {
    pub fn new(pairs: Pairs, each_image: bool) -> Self {
        let mut images = Vec::with_capacity(pairs.len());
        let mut shift = vec![[0.0; 2]; pairs.len()];
        // Zeros that are never written cost nothing, and most pairs have no shift.
        for (pair, by) in pairs.images() {
            if each_image || images.last() != Some(&pair) {
                if images.len() == shift.len() {
                    shift.push(by.into());
                } else if by != Vec2::ZERO {
                    shift[images.len()] = by.into();
                }
                images.push(pair);
            }
        }
        let ends = [Overlap::a, Overlap::b];
        Self {
            ids: ends.map(|end| images.iter().map(|it| id(end(it))).collect()),
            indices: ends.map(|end| images.iter().map(|it| index(end(it))).collect()),
            shift,
            pairs,
        }
    }

    pub fn into_python(self, py: Python<'_>) -> Object<'_> {
        let ([a, b], [index_a, index_b]) = (self.ids, self.indices);
        with_reports(Record::new(py), self.pairs.overlaps(), self.pairs.impacts())?
            .column("a", a)?
            .column("b", b)?
            .column("index_a", index_a)?
            .column("index_b", index_b)?
            .field(
                "_details",
                Record::new(py).column("shift", self.shift)?.fields,
            )?
            .into_class("Pairs")
    }
}

/// Keeps a step's contacts, for the columns that are made only when they are asked for.
#[pyclass(frozen, module = "hitgrid._native")]
pub struct Details(pub Contacts);

#[pymethods]
impl Details {
    fn columns<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let record = Record::new(py).points("shift", self.0.iter().map(Contact::shift))?;
        Ok(record
            .manifolds(|| self.0.iter().map(|it| *it.manifold()))?
            .fields)
    }
}

/// Follows contact points from step to step. It holds each one's place in the last step's arrays.
#[pyclass(module = "hitgrid._native")]
#[derive(Default)]
pub struct Tracker(ContactStore<i64>);

#[pymethods]
impl Tracker {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    /// For each point, twice its contact's row plus its own number at the last update, or -1.
    fn update<'py>(&mut self, py: Python<'py>, details: &Details) -> Object<'py> {
        self.0.update_with(&details.0, |_, _| -1);
        let before = self
            .0
            .iter_mut()
            .zip((0..).step_by(2))
            .map(|(points, first)| {
                [0, 1].map(|it| {
                    points
                        .get_mut(it)
                        .map_or(-1, |old| replace(old, first + it as i64))
                })
            });
        column(py, before)
    }

    #[staticmethod]
    fn _from_bytes(data: &[u8]) -> PyResult<Self> {
        restore(data).map(Self)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py> {
        reduce::<Self>(py, &self.0)
    }
}

pub fn events<'py>(py: Python<'py>, events: &[Event]) -> Object<'py> {
    Record::new(py)
        .bodies(["a", "index_a"], events.iter().map(Event::a))?
        .bodies(["b", "index_b"], events.iter().map(Event::b))?
        .column(
            "started",
            events.iter().map(|it| it.kind() == EventKind::Started),
        )?
        .column("sensor", events.iter().map(Event::is_sensor))?
        .column("user_data_a", events.iter().map(Event::user_data_a))?
        .column("user_data_b", events.iter().map(Event::user_data_b))?
        .into_class("Events")
}

fn of_pairs<'py>(py: Python<'py>, pairs: &[Overlap]) -> PyResult<Record<'py>> {
    Record::new(py)
        .bodies(["a", "index_a"], pairs.iter().map(Overlap::a))?
        .bodies(["b", "index_b"], pairs.iter().map(Overlap::b))
}

fn with_reports<'py>(
    record: Record<'py>,
    overlaps: &[Overlap],
    impacts: &[Impact],
) -> PyResult<Record<'py>> {
    let py = record.fields.py();
    let impacts = Record::new(py)
        .bodies(
            ["bullet", "index_bullet"],
            impacts.iter().map(Impact::bullet),
        )?
        .bodies(
            ["target", "index_target"],
            impacts.iter().map(Impact::target),
        )?
        .column("time", impacts.iter().map(Impact::time))?
        .points("point", impacts.iter().map(|it| it.hit().point()))?
        .points("normal", impacts.iter().map(|it| it.hit().normal()))?
        .column("distance", impacts.iter().map(|it| it.hit().distance()))?
        .column("part", impacts.iter().map(|it| part(it.hit().part())))?
        .column(
            "started_inside",
            impacts.iter().map(|it| it.hit().started_inside()),
        )?
        .column("sensor", impacts.iter().map(Impact::is_sensor))?;
    record
        .field("overlaps", of_pairs(py, overlaps)?.into_class("BodyPairs")?)?
        .field("impacts", impacts.into_class("Impacts")?)
}
