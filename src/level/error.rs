use std::fmt;
use std::path::{Path, PathBuf};

pub(super) type Result<T> = std::result::Result<T, LevelError>;

/// Where a level is wrong, and why. It reads as
/// `castle.tmx: layer "Walls": object 4 "tower": width must be a number, ...`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LevelError {
    file: PathBuf,
    /// The places, outermost first, and then the cause.
    message: String,
}

impl LevelError {
    /// The file that was being loaded.
    #[must_use]
    pub fn file(&self) -> &Path {
        &self.file
    }

    pub(super) fn in_file(self, file: &Path) -> Self {
        Self {
            file: file.into(),
            ..self
        }
    }

    /// A lone map's level has no name.
    pub(super) fn in_level(self, name: &str) -> Self {
        match name {
            "" => self,
            name => self.within(format_args!("level {name:?}")),
        }
    }

    pub(super) fn in_layer(self, name: &str) -> Self {
        self.within(format_args!("layer {name:?}"))
    }

    pub(super) fn cause(&self) -> &str {
        &self.message
    }

    pub(super) fn within(self, place: impl fmt::Display) -> Self {
        Self::new(format_args!("{place}: {}", self.message))
    }

    pub(super) fn new(cause: impl fmt::Display) -> Self {
        Self {
            file: PathBuf::new(),
            message: cause.to_string(),
        }
    }
}

/// An error with a formatted cause.
macro_rules! fault {
    ($($cause:tt)*) => { $crate::level::error::LevelError::new(format_args!($($cause)*)) };
}
pub(super) use fault;

impl fmt::Display for LevelError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.file.display(), self.message)
    }
}

impl std::error::Error for LevelError {}
