//! Parsing with errors that point at the value at fault, and speak of JSON rather than of Rust.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;
use serde_path_to_error::Segment;

use super::SceneError;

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

/// A value of valid JSON, as a slice of the file.
#[derive(Clone, Copy)]
pub(super) struct Text<'a>(&'a str);

impl<'a> From<&'a RawValue> for Text<'a> {
    fn from(raw: &'a RawValue) -> Self {
        Self(raw.get())
    }
}

impl<'a> Text<'a> {
    /// Checks the syntax of a whole file.
    pub(super) fn root(file: &'a str) -> Result<Self, SceneError> {
        let raw: Result<&RawValue, _> = serde_json::from_str(file);
        raw.map(Self::from)
            .map_err(|error| syntax_error(file, &error))
    }

    /// `name` says what it is, for an error.
    pub(super) fn parse<T: Deserialize<'a>>(self, name: &str) -> Read<'a, T> {
        let json = &mut serde_json::Deserializer::from_str(self.0);
        // Keeping the path takes time, so that waits for an error.
        let parsed =
            serde_json::from_str(self.0).or_else(|_| serde_path_to_error::deserialize(json));
        parsed.map_err(|error| {
            let (reason, mut name, mut at) = (reason(error.inner()), name, self);
            if let Some((key, rest)) = reason
                .strip_prefix("unknown field `")
                .and_then(|it| it.split_once("`, expected one of "))
            {
                return self.key_fault(
                    key,
                    format!(
                        "unknown key {key:?}: the keys are {}",
                        rest.replace('`', "")
                    ),
                );
            }
            if let Some(key) = reason
                .strip_prefix("duplicate field `")
                .and_then(|it| it.strip_suffix('`'))
            {
                return self.key_fault(key, format!("the key {key:?} is given twice"));
            }
            for segment in error.path() {
                match segment {
                    Segment::Map { key } => (name, at) = (key, at.at(key)),
                    Segment::Seq { index } => at = at.item(*index),
                    _ => {}
                }
            }
            let expected = match reason.rsplit_once("expected ").map_or(&*reason, |it| it.1) {
                "f64" | "number out of range" => "a finite number",
                "an array of length 2" | "trailing characters" => "a list of two numbers",
                "a sequence" => "a list",
                other if other == reason => return at.fault(reason),
                other => other,
            };
            at.expected(name, expected)
        })
    }

    /// Unlike a derive, it takes no list in place of an object.
    pub(super) fn object<T: Deserialize<'a>>(self, name: &str) -> Read<'a, T> {
        match self.0.starts_with('{') {
            true => self.parse(name),
            false => Err(self.expected(name, "an object")),
        }
    }

    pub(super) fn get(self, key: &str) -> Option<Self> {
        let entries: BTreeMap<String, &RawValue> = serde_json::from_str(self.0).ok()?;
        entries.get(key).map(|&it| it.into())
    }

    /// The place of a key's value, or else of the whole.
    pub(super) fn at(self, key: &str) -> Self {
        self.get(key).unwrap_or(self)
    }

    pub(super) fn item(self, index: usize) -> Self {
        let items: Vec<&RawValue> = serde_json::from_str(self.0).unwrap_or_default();
        items.get(index).map_or(self, |&it| it.into())
    }

    pub(super) fn fault(self, cause: impl ToString) -> Fault<'a> {
        let (at, cause) = (self.0, cause.to_string());
        Fault { at, cause }
    }

    /// At the key itself, or at the last if it is repeated.
    pub(super) fn key_fault(self, key: &str, cause: String) -> Fault<'a> {
        let before = &self.0[..self.at(key).0.as_ptr().addr() - self.0.as_ptr().addr()];
        Self(&self.0[before.rfind(&format!("\"{key}\"")).unwrap_or(before.len())..]).fault(cause)
    }

    pub(super) fn required<T>(self, key: &str, value: &mut Option<T>) -> Read<'a, T> {
        value
            .take()
            .ok_or_else(|| self.fault(format!("the key {key:?} is missing")))
    }

    fn expected(self, name: &str, what: &str) -> Fault<'a> {
        self.fault(format!(
            "{name}: expected {what}, found {}",
            excerpt(self.0)
        ))
    }
}

/// Enough of a value to know it by, on one line.
fn excerpt(text: &str) -> String {
    const LONGEST: usize = 40;
    let mut shown = text.chars().filter(|c| !c.is_control());
    let start: String = shown.by_ref().take(LONGEST).collect();
    start + shown.next().map_or("", |_| "...")
}

fn reason(error: &serde_json::Error) -> String {
    let message = error.to_string();
    message
        .rsplit_once(" at line ")
        .map_or(&*message, |it| it.0)
        .into()
}

fn syntax_error(file: &str, error: &serde_json::Error) -> SceneError {
    #[derive(Deserialize)]
    struct Outline {
        #[serde(rename = "bodies")]
        _bodies: Vec<IgnoredAny>,
    }
    let again = serde_path_to_error::deserialize::<_, Outline>(
        &mut serde_json::Deserializer::from_str(file),
    );
    let body = again
        .err()
        .and_then(|error| match error.path().iter().nth(1)? {
            Segment::Seq { index } => Some(*index),
            _ => None,
        });
    if error.is_eof() {
        let cause = "the file ends before the scene does".to_owned();
        return SceneError::new(file.as_bytes(), body, cause);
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
        return SceneError::new(before.as_bytes(), body, cause);
    }
    let near = excerpt(rest.lines().next().unwrap_or_default());
    let cause = format!("not valid JSON: {}, at `{near}`", reason(error));
    SceneError::new(before.as_bytes(), body, cause)
}
