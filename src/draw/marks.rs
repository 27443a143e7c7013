//! What a drawing is made of.

use crate::{BodyId, BodyRef, Vec2};

/// What a line or circle shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Subject {
    /// The outline of a moving body.
    MovingBody,
    /// The outline of a fixed body.
    FixedBody,
    /// The outline of a sensor, moving or fixed.
    Sensor,
    /// The outline of a disabled body of any sort.
    DisabledBody,
    /// The circle by which a step rejects a body's candidates.
    BoundingCircle,
    /// A cell of the grid that the last step left a body in. A body is entered by the least corner
    /// of its bounds, so it may reach into the next cells.
    Cell,
    /// A dot at a point of contact.
    ContactPoint,
    /// A line from a point of contact along its normal.
    ContactNormal,
    /// A line where a [periodic](crate::World::with_period) world wraps.
    Period,
}

impl Subject {
    pub(super) fn of(body: BodyRef<'_>) -> Self {
        if !body.is_enabled() {
            Self::DisabledBody
        } else if body.is_sensor() {
            Self::Sensor
        } else if body.is_fixed() {
            Self::FixedBody
        } else {
            Self::MovingBody
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Tag {
    pub subject: Subject,
    pub body: Option<BodyId>,
}

/// A straight stroke of a [`Drawing`](super::Drawing).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Line {
    pub(super) a: Vec2,
    pub(super) b: Vec2,
    pub(super) tag: Tag,
}

impl Line {
    /// Where it starts.
    #[must_use]
    pub const fn a(&self) -> Vec2 {
        self.a
    }

    /// Where it ends.
    #[must_use]
    pub const fn b(&self) -> Vec2 {
        self.b
    }

    /// What it shows.
    #[must_use]
    pub const fn subject(&self) -> Subject {
        self.tag.subject
    }

    /// The body that it belongs to. Cells and contacts have none.
    #[must_use]
    pub const fn body(&self) -> Option<BodyId> {
        self.tag.body
    }
}

/// A round stroke of a [`Drawing`](super::Drawing).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Circle {
    pub(super) center: Vec2,
    pub(super) radius: f64,
    pub(super) tag: Tag,
}

impl Circle {
    /// Its centre.
    #[must_use]
    pub const fn center(&self) -> Vec2 {
        self.center
    }

    /// Its radius.
    #[must_use]
    pub const fn radius(&self) -> f64 {
        self.radius
    }

    /// What it shows.
    #[must_use]
    pub const fn subject(&self) -> Subject {
        self.tag.subject
    }

    /// The body that it belongs to. Contacts have none.
    #[must_use]
    pub const fn body(&self) -> Option<BodyId> {
        self.tag.body
    }
}
