//! Changes from one step to the next.

use crate::body::BodyId;

/// A pair of bodies that started or stopped touching. See [`World::events`](crate::World::events).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Event {
    pub(crate) kind: EventKind,
    pub(crate) ids: [BodyId; 2],
    pub(crate) user_data: [u64; 2],
    pub(crate) sensor: bool,
}

/// What happened to a pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum EventKind {
    /// The bodies touch, and did not at the step before.
    Started,
    /// The bodies touched at the step before, and have since parted, or been removed, disabled or
    /// filtered.
    Ended,
}

impl Event {
    /// Whether the touch started or ended.
    #[must_use]
    pub const fn kind(&self) -> EventKind {
        self.kind
    }

    /// The body with the lesser id. It may have been removed.
    #[must_use]
    pub const fn a(&self) -> BodyId {
        self.ids[0]
    }

    /// The body with the greater id. It may have been removed.
    #[must_use]
    pub const fn b(&self) -> BodyId {
        self.ids[1]
    }

    /// The user data of `a`, even if it has been removed.
    #[must_use]
    pub const fn user_data_a(&self) -> u64 {
        self.user_data[0]
    }

    /// The user data of `b`, even if it has been removed.
    #[must_use]
    pub const fn user_data_b(&self) -> u64 {
        self.user_data[1]
    }

    /// Whether either body was a sensor while they touched.
    #[must_use]
    pub const fn is_sensor(&self) -> bool {
        self.sensor
    }
}
