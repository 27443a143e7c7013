//! Reading the keys of a JSON object, with errors that name the key.

use serde_json::Value;

use super::error::{Result, fault};
use crate::Vec2;

/// An object, or a value that is missing. A number may be given as text, as it is in XML.
#[derive(Clone, Copy)]
pub(super) struct Node<'a>(pub &'a Value);

impl<'a> Node<'a> {
    pub(super) const MISSING: Self = Self(&Value::Null);

    pub(super) fn get(self, key: &str) -> Self {
        Self(&self.0[key])
    }

    pub(super) fn has(self, key: &str) -> bool {
        !matches!(self.0[key], Value::Null | Value::Bool(false))
    }

    /// Empty if it is missing.
    pub(super) fn text(self, key: &str) -> String {
        match &self.0[key] {
            Value::Null => String::new(),
            Value::String(text) => text.clone(),
            other => other.to_string(),
        }
    }

    /// Empty if it is missing.
    pub(super) fn list(self, key: &str) -> Result<impl ExactSizeIterator<Item = Self> + use<'a>> {
        match &self.0[key] {
            Value::Null => Ok([].iter().map(Self)),
            Value::Array(items) => Ok(items.iter().map(Self)),
            _ => Err(fault!("{key} must be a list")),
        }
    }

    /// This value itself. `name` is for the error.
    pub(super) fn as_number(self, name: &str) -> Result<f64> {
        let number = self
            .0
            .as_f64()
            .or_else(|| self.0.as_str()?.trim().parse().ok());
        number
            .filter(|it| it.is_finite())
            .ok_or_else(|| match self.0 {
                Value::Null => fault!("{name} is missing"),
                other => fault!("{name} must be a number, but is {other}"),
            })
    }

    pub(super) fn as_whole<T: TryFrom<i64>>(self, name: &str) -> Result<T> {
        let number = self.as_number(name)?;
        let whole = T::try_from(number as i64)
            .ok()
            .filter(|_| number.fract() == 0.0);
        whole.ok_or_else(|| fault!("{name} must be a whole number in range, but is {number}"))
    }

    pub(super) fn whole<T: TryFrom<i64>>(self, key: &str) -> Result<T> {
        self.get(key).as_whole(key)
    }

    pub(super) fn vector(self, keys: [&str; 2]) -> Result<Vec2> {
        let [x, y] = keys.map(|key| self.get(key).as_number(key));
        Ok(Vec2::new(x?, y?))
    }

    /// A list of two numbers.
    pub(super) fn pair(self, key: &str) -> Result<Vec2> {
        let [x, y] = [0, 1].map(|index| Self(&self.0[key][index]).as_number(key));
        Ok(Vec2::new(x?, y?))
    }

    /// The default is only for a key that is left out. A null is how JavaScript writes NaN.
    pub(super) fn number_or(self, key: &str, default: f64) -> Result<f64> {
        match self.0.get(key) {
            None => Ok(default),
            Some(Value::Null) => Err(fault!("{key} must be a number, but is null")),
            Some(value) => Self(value).as_number(key),
        }
    }

    pub(super) fn vector_or(self, [x, y]: [&str; 2], default: Vec2) -> Result<Vec2> {
        Ok(Vec2::new(
            self.number_or(x, default.x)?,
            self.number_or(y, default.y)?,
        ))
    }
}
