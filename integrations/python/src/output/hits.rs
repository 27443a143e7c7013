//! The first hit of each ray or cast, written straight into columns.

use hitgrid::query::Hit;
use hitgrid::{Found, Vec2};
use pyo3::prelude::*;

use super::{NOWHERE, Object, Record, id, index, part};
use crate::input::{Batch, Point};

pub struct Hits {
    hit: Vec<bool>,
    body: Vec<i64>,
    index: Vec<i64>,
    distance: Vec<f64>,
    point: Vec<Point>,
    normal: Vec<Point>,
    // These three start as zeros, whose pages cost nothing until they are written.
    part: Vec<[i64; 2]>,
    started_inside: Vec<bool>,
    shift: Vec<Point>,
}

impl Hits {
    pub fn new(rows: usize) -> Self {
        Self {
            hit: Vec::with_capacity(rows),
            body: Vec::with_capacity(rows),
            index: Vec::with_capacity(rows),
            distance: Vec::with_capacity(rows),
            point: Vec::with_capacity(rows),
            normal: Vec::with_capacity(rows),
            part: vec![[0; 2]; rows],
            started_inside: vec![false; rows],
            shift: vec![[0.0; 2]; rows],
        }
    }

    /// Adds rows that asked about one shape.
    #[inline]
    pub fn add<'a>(&mut self, hits: impl Iterator<Item = Option<&'a Hit>> + Clone) {
        for (row, hit) in (self.hit.len()..).zip(hits.clone()) {
            let Some(hit) = hit else { continue };
            if part(hit.part()) != [0; 2] {
                self.part[row] = part(hit.part());
            }
            if hit.started_inside() {
                self.started_inside[row] = true;
            }
        }
        let each = || hits.clone();
        self.hit.extend(each().map(|it| it.is_some()));
        (self.distance).extend(each().map(|it| it.map_or(f64::INFINITY, Hit::distance)));
        (self.point).extend(each().map(|it| it.map_or(NOWHERE, |it| it.point().into())));
        (self.normal).extend(each().map(|it| it.map_or(NOWHERE, |it| it.normal().into())));
    }

    /// Adds rows that asked a world.
    pub fn add_found(&mut self, found: &[Option<Found<Hit>>]) {
        let each = || found.iter().map(Option::as_ref);
        for (row, found) in (self.hit.len()..).zip(each()) {
            if let Some(shift) = found.map(Found::shift).filter(|&it| it != Vec2::ZERO) {
                self.shift[row] = shift.into();
            }
        }
        (self.body).extend(each().map(|it| it.map_or(-1, |it| id(it.body()))));
        (self.index).extend(each().map(|it| it.map_or(-1, |it| index(it.body()))));
        self.add(each().map(|it| it.map(Found::details)));
    }

    /// The columns that rows have with or without a world.
    pub fn into_record<'py>(self, py: Python<'py>, batch: &Batch) -> PyResult<Record<'py>> {
        Record::of(py, batch)
            .column("hit", self.hit)?
            .column("distance", self.distance)?
            .column("point", self.point)?
            .column("normal", self.normal)?
            .column("part", self.part)?
            .column("started_inside", self.started_inside)
    }

    pub fn into_python<'py>(mut self, py: Python<'py>, batch: &Batch) -> Object<'py> {
        use std::mem::take;
        let (body, index, shift) = (
            take(&mut self.body),
            take(&mut self.index),
            take(&mut self.shift),
        );
        self.into_record(py, batch)?
            .column("body", body)?
            .column("index", index)?
            .column("shift", shift)?
            .into_class("Hits")
    }
}
