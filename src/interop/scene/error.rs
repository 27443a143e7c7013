use std::fmt;

/// Where a scene file is wrong, and why.
///
/// ```
/// # use hitgrid::Scene;
/// let text = r#"{"version": 1, "bodies": [{"kind": "circle", "radius": -2}]}"#;
/// assert_eq!(
///     Scene::from_json(text).unwrap_err().to_string(),
///     "line 1, column 56, body 0: the radius is -2.0, but must not be negative"
/// );
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SceneError {
    line: usize,
    column: usize,
    body: Option<usize>,
    cause: String,
}

impl SceneError {
    /// A fault that comes just after the text `before`.
    pub(super) fn new(before: &[u8], body: Option<usize>, cause: String) -> Self {
        let before = String::from_utf8_lossy(before);
        let last_line = before.rsplit('\n').next().unwrap_or_default();
        Self {
            line: before.matches('\n').count() + 1,
            column: last_line.chars().count() + 1,
            body,
            cause,
        }
    }

    /// The line, counted from 1.
    #[must_use]
    pub fn line(&self) -> usize {
        self.line
    }

    /// The character within the line, counted from 1.
    #[must_use]
    pub fn column(&self) -> usize {
        self.column
    }

    /// The position in the list of bodies, counted from 0, if the fault is within a body.
    #[must_use]
    pub fn body(&self) -> Option<usize> {
        self.body
    }
}

impl fmt::Display for SceneError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}, column {}", self.line, self.column)?;
        if let Some(body) = self.body {
            write!(f, ", body {body}")?;
        }
        write!(f, ": {}", self.cause)
    }
}

impl std::error::Error for SceneError {}
