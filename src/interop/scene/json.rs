//! JSON values that are slices of the file, so that every fault has an exact place.
//!
//! A value is parsed one level at a time, on demand. So the version can be read before anything
//! else, and no depth of nesting reaches the stack.

use std::cell::Cell;
use std::fmt;

use serde::de::{DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::SceneError;
use crate::math::Vec2;

/// 2⁵³. Every whole number up to it is an `f64`.
const EXACT_IN_FLOAT: f64 = (1u64 << 53) as f64;

pub(super) type Read<'a, T> = Result<T, Fault<'a>>;

pub(super) struct Fault<'a> {
    /// The slice of the file that is wrong.
    at: &'a str,
    cause: String,
}

impl Fault<'_> {
    pub(super) fn placed(self, file: &str, body: Option<usize>) -> SceneError {
        let offset = self.at.as_ptr().addr() - file.as_ptr().addr();
        SceneError::new(&file.as_bytes()[..offset], body, self.cause)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Value<'a> {
    text: &'a str,
    /// The key that it lies under.
    name: &'static str,
}

impl<'a> Value<'a> {
    /// Checks the syntax of a whole file.
    pub(super) fn root(file: &'a str) -> Result<Self, SceneError> {
        let raw = serde_json::from_str(file).map_err(|error| syntax_error(file, &error))?;
        Ok(Self::new(raw, "the scene"))
    }

    fn new(raw: &'a RawValue, name: &'static str) -> Self {
        let text = raw.get();
        Self { text, name }
    }

    pub(super) fn fault(self, cause: impl ToString) -> Fault<'a> {
        Fault {
            at: self.text,
            cause: cause.to_string(),
        }
    }

    fn expected(self, what: &str) -> Fault<'a> {
        self.fault(format!("{}: expected {what}, found {self}", self.name))
    }

    pub(super) fn parse<T: Deserialize<'a>>(self, what: &str) -> Read<'a, T> {
        serde_json::from_str(self.text).map_err(|_| self.expected(what))
    }

    pub(super) fn number(self) -> Read<'a, f64> {
        self.parse("a finite number")
    }

    pub(super) fn flag(self) -> Read<'a, bool> {
        self.parse("true or false")
    }

    /// Some writers put `.0` on every number, and some write `1e3`.
    pub(super) fn whole<T: std::str::FromStr>(self, what: &str) -> Read<'a, T> {
        let digits = match self.text.split_once('.') {
            Some((digits, fraction)) if fraction.bytes().all(|digit| digit == b'0') => digits,
            _ => self.text,
        };
        let as_float = || {
            self.number()
                .ok()
                .filter(|it| it.abs() <= EXACT_IN_FLOAT)?
                .to_string()
                .parse()
                .ok()
        };
        let has_exponent = self.text.contains(['e', 'E']);
        (digits.parse().ok().or_else(|| has_exponent.then(as_float)?))
            .ok_or_else(|| self.expected(what))
    }

    /// A string of digits will do, since JavaScript keeps only 53 bits of a number.
    pub(super) fn bits(self) -> Read<'a, u64> {
        let what = "a whole number from 0 to 18446744073709551615";
        if let Ok(digits) = self.parse::<String>(what) {
            return digits.parse().map_err(|_| self.expected(what));
        }
        self.whole(what).map_err(|mut fault| {
            if self
                .number()
                .is_ok_and(|it| it > EXACT_IN_FLOAT && it <= u64::MAX as f64)
            {
                fault.cause += ": it was probably rounded to 53 bits, as JavaScript does, \
                    so write it as a string of digits, such as \"18446744073709551615\"";
            }
            fault
        })
    }

    pub(super) fn pair(self) -> Read<'a, [Self; 2]> {
        let pair: [&RawValue; 2] = self.parse("a list of two numbers")?;
        Ok(pair.map(|raw| Self::new(raw, self.name)))
    }

    pub(super) fn vector(self) -> Read<'a, Vec2> {
        let [x, y] = self.pair()?;
        Ok(Vec2::new(x.number()?, y.number()?))
    }

    pub(super) fn list<T>(self, item: impl FnMut(Self) -> Read<'a, T>) -> Read<'a, Vec<T>> {
        let items: Vec<&RawValue> = self.parse("a list")?;
        let named = |raw| Self::new(raw, self.name);
        items.into_iter().map(named).map(item).collect()
    }

    pub(super) fn object(self) -> Read<'a, Object<'a>> {
        let entries = serde_json::Deserializer::from_str(self.text).deserialize_map(Entries);
        let entry = |(key, value)| {
            let key = Self::new(key, "a key");
            let name = key.parse("valid text")?;
            Ok(Entry { name, key, value })
        };
        let entries = entries.map_err(|_| self.expected("an object"))?;
        Ok(Object {
            whole: self,
            entries: entries.into_iter().map(entry).collect::<Read<_>>()?,
        })
    }
}

/// Enough of the value to know it by, on one line.
impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const LONGEST: usize = 40;
        let mut shown = self.text.chars().filter(|c| !c.is_control());
        let start: String = shown.by_ref().take(LONGEST).collect();
        write!(f, "{start}{}", shown.next().map_or("", |_| "..."))
    }
}

pub(super) struct Object<'a> {
    pub whole: Value<'a>,
    entries: Vec<Entry<'a>>,
}

struct Entry<'a> {
    name: String,
    key: Value<'a>,
    value: &'a RawValue,
}

impl<'a> Object<'a> {
    /// Refuses a key that is repeated, or is in none of the `allowed` lists.
    pub(super) fn check_keys(&self, owner: &str, allowed: &[&[&str]]) -> Read<'a, ()> {
        for (index, Entry { name, key, .. }) in self.entries.iter().enumerate() {
            if !allowed.iter().any(|keys| keys.contains(&name.as_str())) {
                let keys = allowed.concat().join(", ");
                return Err(key.fault(format!("unknown key {key}: this {owner} takes {keys}")));
            }
            if self.entries[..index].iter().any(|seen| seen.name == *name) {
                return Err(key.fault(format!("the key {key} is given twice")));
            }
        }
        Ok(())
    }

    pub(super) fn get(&self, name: &'static str) -> Option<Value<'a>> {
        let entry = self.entries.iter().find(|entry| entry.name == name)?;
        Some(Value::new(entry.value, name))
    }

    pub(super) fn required(&self, name: &'static str) -> Read<'a, Value<'a>> {
        let missing = || self.whole.fault(format!("the key \"{name}\" is missing"));
        self.get(name).ok_or_else(missing)
    }

    pub(super) fn optional<T>(
        &self,
        name: &'static str,
        read: impl FnOnce(Value<'a>) -> Read<'a, T>,
    ) -> Read<'a, Option<T>> {
        self.get(name).map(read).transpose()
    }
}

/// Collects an object's entries in order, repeats and all.
struct Entries;

impl<'a> Visitor<'a> for Entries {
    type Value = Vec<(&'a RawValue, &'a RawValue)>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect()
    }
}

fn syntax_error(file: &str, error: &serde_json::Error) -> SceneError {
    let body = Cell::new(None);
    let _ = CountBodies(&body).deserialize(&mut serde_json::Deserializer::from_str(file));
    if error.is_eof() {
        let cause = "the file ends before the scene does".to_owned();
        return SceneError::new(file.as_bytes(), body.get(), cause);
    }
    let lines_before = (file.split_inclusive('\n')).take(error.line().saturating_sub(1));
    let end = lines_before.map(str::len).sum::<usize>() + error.column();
    let (before, rest) = file.split_at(file.floor_char_boundary(end.saturating_sub(1)));
    if let Some(before) = before
        .trim_end()
        .strip_suffix(',')
        .filter(|_| rest.starts_with([']', '}']))
    {
        let cause = "not valid JSON: a trailing comma, which JSON does not allow".to_owned();
        return SceneError::new(before.as_bytes(), body.get(), cause);
    }
    let message = error.to_string();
    let reason = message.split(" at line ").next().unwrap_or_default();
    let near = Value {
        text: rest.lines().next().unwrap_or_default(),
        name: "",
    };
    let cause = format!("not valid JSON: {reason}, at `{near}`");
    SceneError::new(before.as_bytes(), body.get(), cause)
}

/// Walks a file that has a syntax error, and notes which body the error stopped it in.
#[derive(Clone, Copy)]
struct CountBodies<'a>(&'a Cell<Option<usize>>);

impl<'a> DeserializeSeed<'a> for CountBodies<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'a>>(self, source: D) -> Result<(), D::Error> {
        source.deserialize_any(self)
    }
}

impl<'a> Visitor<'a> for CountBodies<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a scene")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<(), A::Error> {
        while let Some(key) = map.next_key::<String>()? {
            match key.as_str() {
                "bodies" => map.next_value_seed(self)?,
                _ => _ = map.next_value::<IgnoredAny>()?,
            }
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut bodies: A) -> Result<(), A::Error> {
        self.0.set(Some(0));
        while bodies.next_element::<IgnoredAny>()?.is_some() {
            self.0.update(|body| body.map(|index| index + 1));
        }
        self.0.set(None);
        Ok(())
    }
}
