//! What a step reports, as arrays.

use hitgrid::{Contact, Contacts, Event, EventKind, Impact, Overlap, Pairs};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::output::{Object, Record, id, index, part};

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
        .pairs("normal", self.normal)?
        .column("depth", self.depth)?
        .field("_details", Details(self.contacts))?
        .into_class("Contacts")
    }
}

/// Keeps a step's contacts, for the columns that are made only when they are asked for.
#[pyclass(frozen, module = "hitgrid._native")]
pub struct Details(Contacts);

#[pymethods]
impl Details {
    fn columns<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let contacts = || self.0.iter();
        let ends = || contacts().map(|it| [it.points()[0], it.points()[it.points().len() - 1]]);
        let record = Record::new(py)
            .pairs("shift", contacts().map(|it| it.shift().into()))?
            .column("separation", contacts().map(Contact::separation))?
            .column("point_count", contacts().map(|it| it.points().len() as i64))?
            .pairs("points", ends().flatten().map(|it| it.position().into()))?
            .pairs(
                "point_separations",
                ends().map(|ends| ends.map(|it| it.separation())),
            )?
            .pairs("part_a", contacts().map(|it| part(it.part_a())))?
            .pairs("part_b", contacts().map(|it| part(it.part_b())))?;
        Ok(record.0)
    }
}

pub fn pairs<'py>(py: Python<'py>, pairs: &Pairs) -> Object<'py> {
    with_reports(of_pairs(py, pairs)?, pairs.overlaps(), pairs.impacts())?.into_class("Pairs")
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
    let py = record.0.py();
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
        .pairs("point", impacts.iter().map(|it| it.hit().point().into()))?
        .pairs("normal", impacts.iter().map(|it| it.hit().normal().into()))?
        .column("sensor", impacts.iter().map(Impact::is_sensor))?;
    record
        .field("overlaps", of_pairs(py, overlaps)?.into_class("BodyPairs")?)?
        .field("impacts", impacts.into_class("Impacts")?)
}
