//! A whole world as bytes.
//!
//! ```text
//! "hitgrid\0" | version: u32 | length of the state: u64 | state, in postcard | CRC-32 of all that
//! ```
//!
//! The numbers about the state are little-endian. From version 2, the state ends in a list of stamps.

mod bodies;
mod error;
mod stamps;
mod state;
mod touches;

pub use error::SnapshotError;

use super::World;
use state::State;

const MAGIC: [u8; 8] = *b"hitgrid\0";
/// The version that is written, and the newest that is read. Version 2 also adds two kinds of shape record.
const VERSION: u32 = 2;
const HEADER: usize = 20;
const CHECKSUM: usize = 4;

impl World {
    /// A snapshot to store or send. [`World::from_bytes`] makes a world of it that behaves as a
    /// clone does: it has the same ids, later ids, contacts, events and bullet sweeps. Only its
    /// [stats](World::stats) start afresh, and it has no [thread cap](World::with_max_threads).
    ///
    /// Worlds in the same state have the same bytes on every platform, so peers can compare
    /// checksums. Later releases read them.
    ///
    /// ```
    /// # use hitgrid::{Body, Pose, Shape, World};
    /// let mut host = World::new();
    /// let ball = Body::new(Shape::circle(0.5)?, Pose::IDENTITY);
    /// host.insert(ball.clone())?;
    ///
    /// let mut guest = World::from_bytes(&host.to_bytes())?;
    /// assert_eq!(guest.insert(ball.clone())?, host.insert(ball)?);
    /// assert_eq!(guest.step(), host.step());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    #[allow(
        clippy::missing_panics_doc,
        reason = "postcard can write every record into a list"
    )]
    pub fn to_bytes(&self) -> Vec<u8> {
        let state = postcard::to_stdvec(&(State::of(self), stamps::of(self)));
        let state = state.expect("every list of a state has a known length");
        let (version, length) = (VERSION.to_le_bytes(), (state.len() as u64).to_le_bytes());
        let mut bytes = [&MAGIC[..], &version, &length, &state, &[0; CHECKSUM]].concat();
        let (checked, checksum) = bytes.split_at_mut(HEADER + state.len());
        checksum.copy_from_slice(&crc32fast::hash(checked).to_le_bytes());
        bytes
    }

    /// The world that [`World::to_bytes`] was called on. Its shapes are built and checked again.
    ///
    /// # Errors
    /// If the bytes are not a snapshot, are cut short or damaged, or are from a newer release.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, SnapshotError> {
        let invalid = |cause: &dyn std::fmt::Display| SnapshotError::Invalid {
            cause: cause.to_string(),
        };
        let (version, rest) = checked_state(bytes)?;
        let (state, rest): (State, _) =
            postcard::take_from_bytes(rest).map_err(|it| invalid(&it))?;
        let (stamps, rest) = match version {
            ..2 => (Vec::new(), rest),
            _ => postcard::take_from_bytes(rest).map_err(|it| invalid(&it))?,
        };
        if !rest.is_empty() {
            return Err(invalid(&"there are bytes after the state"));
        }
        let mut world = state.into_world().map_err(|it| invalid(&it))?;
        stamps::restore(stamps, &mut world).map_err(|it| invalid(&it))?;
        Ok(world)
    }
}

/// The version, and the bytes of the state.
fn checked_state(bytes: &[u8]) -> Result<(u32, &[u8]), SnapshotError> {
    if bytes.iter().zip(MAGIC).any(|(&byte, magic)| byte != magic) {
        return Err(SnapshotError::NotASnapshot);
    }
    let length = bytes.len() as u64;
    let wrong_length = |expected| SnapshotError::WrongLength { length, expected };
    let header = bytes.first_chunk::<HEADER>().ok_or(wrong_length(None))?;
    let version = u32::from_le_bytes(std::array::from_fn(|index| header[MAGIC.len() + index]));
    if version > VERSION {
        return Err(SnapshotError::Newer { version });
    }
    let state = u64::from_le_bytes(std::array::from_fn(|index| header[HEADER - 8 + index]));
    let expected = state.saturating_add((HEADER + CHECKSUM) as u64);
    if length != expected {
        return Err(wrong_length(Some(expected)));
    }
    let (checked, checksum) = bytes.split_at(bytes.len() - CHECKSUM);
    match crc32fast::hash(checked).to_le_bytes() == checksum {
        true => Ok((version, &checked[HEADER..])),
        false => Err(SnapshotError::Damaged),
    }
}
