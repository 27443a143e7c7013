//! The rules and keywords of a load.

use std::path::PathBuf;

use hitgrid::Filter;
use hitgrid::level::{self, Role};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::errors::{Named, Place, choice};
use crate::input::{Arg, Maybe, Point, bits, point};

pub const ROLES: [(&str, Role); 4] = [
    ("solid", Role::Solid),
    ("one_way", Role::OneWay),
    ("sensor", Role::Sensor),
    ("ignored", Role::Ignored),
];

pub fn role(name: &'static str, value: Arg<'_, '_>) -> PyResult<Role> {
    choice(name, &ROLES, &value.str()?.to_cow()?)
}

fn role_of_rule(value: Arg<'_, '_>) -> PyResult<Role> {
    role("role", value)
}

/// The fields of `hitgrid.level.Rule`.
#[derive(FromPyObject)]
struct Rule {
    test: String,
    #[pyo3(from_py_with = role_of_rule)]
    role: Role,
    name: String,
    text: Option<String>,
    value: u32,
    layers: Vec<String>,
}

impl Rule {
    fn add_to<'a>(&'a self, options: level::Options<'a>) -> PyResult<level::Options<'a>> {
        let Self { name, role, .. } = self;
        let options = match (self.test.as_str(), &self.text) {
            ("layer", _) => options.with_layer(name, *role),
            ("class", _) => options.with_class(name, *role),
            ("property", None) => options.with_property(name, *role),
            ("property", Some(text)) => options.with_property_value(name, text, *role),
            ("tag", _) => options.with_tag(name, *role),
            ("value", _) => options.with_value(self.value, *role),
            ("tile_shapes", _) => options.with_tile_shapes(*role),
            (test, _) => {
                return Err(Place("rules", None).invalid(format!("no rule goes by '{test}'")));
            }
        };
        Ok((self.layers.iter()).fold(options, |options, layer| options.on_layer(layer)))
    }
}

#[derive(Default)]
pub struct Options {
    rules: Vec<Rule>,
    level: Option<String>,
    depth: Option<i32>,
    y_up: bool,
    scale: Option<f64>,
    offset: Option<Point>,
    weld: Option<f64>,
    membership: Option<u64>,
    mask: Option<u64>,
    project: Option<PathBuf>,
    pub roles: Option<Py<PyAny>>,
    pub reader: Option<Py<PyAny>>,
}

impl Options {
    pub fn read(rules: Maybe<'_, '_>, keywords: Option<&Bound<'_, PyDict>>) -> PyResult<Self> {
        let mut options = Self::default();
        for (row, rule) in (rules
            .map(|it| it.try_iter())
            .transpose()?
            .into_iter()
            .flatten())
        .enumerate()
        {
            let rule = rule?;
            let cause = format!("expected a Rule, got {}", rule.repr()?);
            (options.rules).push(rule.extract().map_err(|_: PyErr| {
                PyTypeError::new_err(Place("rules", Some(row)).message(cause))
            })?);
        }
        for (key, value) in keywords.into_iter().flatten().filter(|it| !it.1.is_none()) {
            let key: String = key.extract()?;
            options.set(&key, &value).map_err(|error| {
                match error.is_instance_of::<PyTypeError>(value.py()) {
                    true => PyTypeError::new_err(format!("{key}: {}", error.value(value.py()))),
                    false => error,
                }
            })?;
        }
        Ok(options)
    }

    fn set(&mut self, key: &str, value: Arg<'_, '_>) -> PyResult<()> {
        match key {
            "level" => self.level = value.extract()?,
            "depth" => self.depth = value.extract()?,
            "y_up" => self.y_up = value.extract()?,
            "scale" => self.scale = value.extract()?,
            "offset" => self.offset = Some(point("offset", value)?),
            "weld" => self.weld = value.extract()?,
            "membership" => self.membership = Some(bits("membership", value)?.into_single()?),
            "mask" => self.mask = Some(bits("mask", value)?.into_single()?),
            "project" => self.project = value.extract()?,
            "roles" => self.roles = Some(value.clone().unbind()),
            "reader" => self.reader = Some(value.clone().unbind()),
            _ => return Err(PyTypeError::new_err("unexpected keyword argument")),
        }
        Ok(())
    }

    pub fn has_callbacks(&self) -> bool {
        self.roles.is_some() || self.reader.is_some()
    }

    /// All but the functions.
    pub fn build(&self) -> PyResult<level::Options<'_>> {
        let filter = Filter::new(
            self.membership.unwrap_or(Filter::ALL.membership()),
            self.mask.unwrap_or(Filter::ALL.mask()),
        );
        let start = level::Options::new().with_filter(filter);
        let mut options =
            (self.rules.iter()).try_fold(start, |options, rule| rule.add_to(options))?;
        options = (self.level.iter()).fold(options, |options, name| options.with_level(name));
        options = (self.depth.into_iter()).fold(options, level::Options::with_depth);
        options = (self.project.iter()).fold(options, level::Options::with_project);
        options = (self.scale.into_iter())
            .try_fold(options, level::Options::with_scale)
            .of("scale")?;
        options = (self.offset.into_iter())
            .try_fold(options, level::Options::with_offset)
            .of("offset")?;
        options = (self.weld.into_iter())
            .try_fold(options, level::Options::with_weld)
            .of("weld")?;
        Ok(if self.y_up {
            options.with_y_up()
        } else {
            options
        })
    }
}
