//! What a move reports.

use smallvec::SmallVec;

use crate::Surface;
use crate::math::Vec2;

pub(super) type Surfaces = SmallVec<[Surface; 2]>;

/// What [`Character::move_body`](crate::Character::move_body) did.
#[derive(Clone, Debug, PartialEq)]
pub struct Movement {
    pub(super) translation: Vec2,
    pub(super) ground_motion: Vec2,
    pub(super) supports: Surfaces,
    pub(super) surfaces: Surfaces,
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

    /// How far the ground under its feet has moved since its last move, whether or not it
    /// [rides](crate::Character::with_riding). If it ends in the air, that is the ground that it left.
    ///
    /// Add it to the velocity at a jump, to keep the platform's momentum.
    #[must_use]
    pub const fn ground_motion(&self) -> Vec2 {
        self.ground_motion
    }

    /// Every surface that it ran into, stepped on, pushed or was pushed by, in order, and then the
    /// others that it ends a skin away from. A body may have several.
    #[must_use]
    pub fn surfaces(&self) -> &[Surface] {
        &self.surfaces
    }

    /// The last wall or steep slope that turned or stopped it. If the wanted move has no part across
    /// `up`, it is otherwise one that it ends beside, and that is taller than a step.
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

    /// Adds a later move of the same frame.
    pub(super) fn extend(&mut self, later: Self) {
        self.translation += later.translation;
        self.ground_motion += later.ground_motion;
        self.supports = later.supports;
        (later.surfaces.into_iter()).for_each(|it| list(&mut self.surfaces, it));
        self.wall = later.wall.or(self.wall);
        self.ceiling = later.ceiling.or(self.ceiling);
        self.is_crushed |= later.is_crushed;
    }
}

/// Adds a surface, unless its like is there.
#[inline]
pub(super) fn list(surfaces: &mut Surfaces, surface: Surface) {
    if !surfaces.iter().any(|it| it.is_like(&surface)) {
        surfaces.push(surface);
    }
}
