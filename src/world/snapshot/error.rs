use std::fmt;

/// Why [`World::from_bytes`](crate::World::from_bytes) refused some bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SnapshotError {
    /// They do not start as a snapshot does.
    NotASnapshot,
    /// They were written by a newer release.
    #[non_exhaustive]
    Newer {
        /// Their version.
        version: u32,
    },
    /// They were cut short, or more were added.
    #[non_exhaustive]
    WrongLength {
        /// How many there are.
        length: u64,
        /// How many their header says, if that much is there.
        expected: Option<u64>,
    },
    /// They do not match their checksum.
    Damaged,
    /// They match their checksum, but no world could have written them.
    #[non_exhaustive]
    Invalid {
        /// What is wrong.
        cause: String,
    },
}

impl fmt::Display for SnapshotError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotASnapshot => {
                f.write_str("the bytes are not a snapshot: they do not start with \"hitgrid\"")
            }
            Self::Newer { version } => write!(
                f,
                "snapshot version {version} is newer than this release of hitgrid reads"
            ),
            Self::WrongLength {
                length,
                expected: None,
            } => {
                write!(
                    f,
                    "the snapshot is cut short: it ends within its header, after {length} bytes"
                )
            }
            Self::WrongLength {
                length,
                expected: Some(expected),
            } => {
                let fault = if length < expected {
                    "is cut short"
                } else {
                    "is too long"
                };
                write!(
                    f,
                    "the snapshot {fault}: it has {length} bytes, and its header says {expected}"
                )
            }
            Self::Damaged => f.write_str("the snapshot is damaged: it does not match its checksum"),
            Self::Invalid { cause } => write!(f, "the snapshot is not of a valid world: {cause}"),
        }
    }
}

impl std::error::Error for SnapshotError {}
