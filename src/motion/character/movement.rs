//! What a move reports.

use smallvec::SmallVec;

use crate::Surface;
use crate::math::Vec2;

/// What [`Character::move_body`](crate::Character::move_body) did.
#[derive(Clone, Debug, PartialEq)]
pub struct Movement {
    pub(super) translation: Vec2,
    pub(super) supports: SmallVec<[Surface; 2]>,
    pub(super) wall: Option<Surface>,
    pub(super) ceiling: Option<Surface>,
    pub(super) is_crushed: bool,
}

impl Movement {
    /// How far the body was moved, with any ride or push.
    #[must_use]
    pub const fn translation(&self) -> Vec2 {
        self.translation
    }

    /// What the body stands on at the end, and rides: the first of its [supports](Self::supports).
    ///
    /// On the edge of a step, and in a notch between steep slopes, the normal is `up`.
    #[must_use]
    pub fn ground(&self) -> Option<Surface> {
        self.supports.first().copied()
    }

    /// Every body and part that it stands on. The nearest to its centre comes first, and ties go to
    /// the lower id and part.
    #[must_use]
    pub fn supports(&self) -> &[Surface] {
        &self.supports
    }

    /// The last wall or steep slope that turned or stopped it.
    #[must_use]
    pub const fn wall(&self) -> Option<Surface> {
        self.wall
    }

    /// The last surface that turned or stopped it and faces within 45° of straight down.
    #[must_use]
    pub const fn ceiling(&self) -> Option<Surface> {
        self.ceiling
    }

    /// Whether something has moved into it and left it no way out. It then stays on its own side
    /// of what it is pressed against, and makes none of the wanted move.
    #[must_use]
    pub const fn is_crushed(&self) -> bool {
        self.is_crushed
    }
}
