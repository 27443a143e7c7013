//! What a shape-pair test finds.

use std::fmt;

use smallvec::SmallVec;

use crate::math::{Vec2, max, min};
use crate::shape::Posed;
use crate::surface::Part;
use crate::work::Blank;

/// Convex pairs give at most one, and concave pairs seldom many.
pub(crate) type Manifolds = SmallVec<[Manifold; 4]>;

/// How two shapes touch at one place, in world space: a normal, and one or two points.
///
/// [`query::contacts`](crate::query::contacts) returns these. A [`Contact`](crate::Contact) is the
/// same for two bodies of a world.
#[derive(Clone, Copy)]
pub struct Manifold {
    normal: Vec2,
    flags: Flags,
    points: [ContactPoint; 2],
    part_words: PartWords,
}

/// What the part tags need, and anything where they need nothing.
pub(crate) type PartWords = [[u32; 2]; 2];

/// The deepest point's feature and the flags, as a column of contacts holds them.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Marks {
    feature: FeatureId,
    flags: Flags,
}

impl Marks {
    pub(crate) fn names_parts(self) -> bool {
        self.flags.part_tags != Flags::PLAIN.part_tags
    }
}

impl Blank for Marks {
    /// Those of two discs.
    const BLANK: Self = Self {
        feature: FeatureId(0),
        flags: Flags::PLAIN,
    };
}

impl Blank for ContactPoint {
    const BLANK: Self = Self::new(Vec2::ZERO, 0.0, 0);
}

// Two `Part`s and a length would make every contact 8 bytes longer.
#[derive(Clone, Copy, PartialEq)]
struct Flags {
    part_tags: [PartTag; 2],
    has_second: bool,
    one_sided: bool,
}

impl Flags {
    const PLAIN: Self = Self {
        part_tags: [PartTag::Whole; 2],
        has_second: false,
        one_sided: false,
    };
}

/// A point of a contact, midway between the two surfaces.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C, packed(4))]
pub struct ContactPoint {
    position: Vec2,
    separation: f64,
    feature: FeatureId,
}

/// Names the vertices and edges that make a contact point. It stays the same while the same
/// features touch, so a solver can carry impulses from one step to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct FeatureId(u32);

impl FeatureId {
    /// The id as a number, for keeping in an array.
    #[must_use]
    pub const fn to_bits(self) -> u32 {
        self.0
    }
}

#[derive(Clone, Copy, PartialEq)]
enum PartTag {
    Whole,
    Edge,
    Tile,
    Child,
}

impl ContactPoint {
    #[inline(always)]
    pub(crate) const fn new(position: Vec2, separation: f64, feature: u32) -> Self {
        Self {
            position,
            separation,
            feature: FeatureId(feature),
        }
    }

    /// Where the point is, in world space.
    #[inline(always)]
    #[must_use]
    pub const fn position(&self) -> Vec2 {
        self.position
    }

    /// The gap between the surfaces here, along the normal. It is negative where they overlap.
    #[inline(always)]
    #[must_use]
    pub const fn separation(&self) -> f64 {
        self.separation
    }

    /// The features that touch here.
    #[inline]
    #[must_use]
    pub const fn feature(&self) -> FeatureId {
        self.feature
    }
}

impl Manifold {
    /// `deepest` must be no further apart than `second`.
    #[inline(always)]
    pub(crate) fn new(normal: Vec2, deepest: ContactPoint, second: Option<ContactPoint>) -> Self {
        Self::from_both(
            normal,
            [deepest, second.unwrap_or(deepest)],
            second.is_some(),
        )
    }

    /// A second point that is not wanted is kept but never shown, which saves a branch.
    #[inline(always)]
    pub(crate) const fn from_both(
        normal: Vec2,
        points: [ContactPoint; 2],
        has_second: bool,
    ) -> Self {
        Self {
            normal,
            flags: Flags {
                has_second,
                ..Flags::PLAIN
            },
            points,
            part_words: [[0; 2]; 2],
        }
    }

    /// What the columns hold apart from the normal: the deepest point, and the optional rest.
    #[inline(always)]
    pub(crate) fn pieces(&self) -> (ContactPoint, Marks, ContactPoint, PartWords) {
        let [deepest, second] = self.points;
        let (feature, flags) = (deepest.feature, self.flags);
        (deepest, Marks { feature, flags }, second, self.part_words)
    }

    /// Undoes [`Manifold::pieces`].
    #[inline(always)]
    pub(crate) fn assemble(
        [x, y]: [f64; 2],
        separation: f64,
        position: [f64; 2],
        (Marks { feature, flags }, second): (Marks, ContactPoint),
        part_words: PartWords,
    ) -> Self {
        let deepest = ContactPoint {
            position: position.into(),
            separation,
            feature,
        };
        Self {
            normal: Vec2 { x, y },
            flags,
            points: [deepest, second],
            part_words,
        }
    }

    #[inline(always)]
    pub(crate) fn with_parts(self, [a, b]: [Part; 2]) -> Self {
        let packed = |part| match part {
            Part::Whole => (PartTag::Whole, [0; 2]),
            Part::Edge { ring, index } => (PartTag::Edge, [ring, index]),
            Part::Tile([x, y]) => (PartTag::Tile, [x.cast_unsigned(), y.cast_unsigned()]),
            Part::Child(index) => (PartTag::Child, [index, 0]),
        };
        let (a, b) = (packed(a), packed(b));
        Self {
            flags: Flags {
                part_tags: [a.0, b.0],
                ..self.flags
            },
            part_words: [a.1, b.1],
            ..self
        }
    }

    pub(crate) fn with_normal(self, normal: Vec2) -> Self {
        Self { normal, ..self }
    }

    #[inline(always)]
    pub(crate) fn with_one_sided(mut self, one_sided: bool) -> Self {
        self.flags.one_sided = one_sided;
        self
    }

    /// The same touch, with the shapes in the other order.
    #[inline(always)]
    pub(crate) fn flipped(mut self) -> Self {
        self.normal = Vec2::ZERO - self.normal;
        self.part_words = [self.part_words[1], self.part_words[0]];
        self.flags.part_tags = [self.flags.part_tags[1], self.flags.part_tags[0]];
        self
    }

    pub(crate) fn translated(mut self, by: Vec2) -> Self {
        for point in &mut self.points {
            point.position = point.position() + by;
        }
        self
    }

    /// Gives a point another id if an earlier manifold of the pair has its own.
    #[inline]
    pub(crate) fn apart_from(mut self, earlier: &[Self]) -> Self {
        for index in 0..self.points().len() {
            let is_taken = |all: &Self| {
                let is_same = |it: &ContactPoint| it.feature() == all.points[index].feature();
                all.points[..index].iter().any(is_same)
                    || earlier.iter().any(|it| it.points().iter().any(is_same))
            };
            while is_taken(&self) {
                self.points[index].feature =
                    FeatureId(self.points[index].feature().0.wrapping_add(1 << 24 | 1));
            }
        }
        self
    }

    /// For a pair that is exactly within `margin`, though rounding put its separation past it.
    #[inline(always)]
    pub(crate) fn clamped_to(mut self, margin: f64) -> Self {
        let [deepest, second] = &mut self.points;
        deepest.separation = min(deepest.separation, margin);
        second.separation = min(second.separation, margin);
        self
    }

    /// The unit normal, from the first shape toward the second.
    #[inline(always)]
    #[must_use]
    pub const fn normal(&self) -> Vec2 {
        self.normal
    }

    /// The gap at the deepest point. It is negative where the shapes overlap.
    #[inline(always)]
    #[must_use]
    pub const fn separation(&self) -> f64 {
        self.points[0].separation
    }

    /// How far the shapes overlap, or 0. Moving the second by `normal * depth` ends the overlap.
    #[inline(always)]
    #[must_use]
    pub fn depth(&self) -> f64 {
        max(-self.separation(), 0.0)
    }

    /// One or two points, the deepest first.
    #[inline]
    #[must_use]
    pub fn points(&self) -> &[ContactPoint] {
        &self.points[..1 + usize::from(self.flags.has_second)]
    }

    /// The part of the first shape at the deepest point.
    #[must_use]
    pub fn part_a(&self) -> Part {
        self.part(0)
    }

    /// The part of the second shape at the deepest point.
    #[must_use]
    pub fn part_b(&self) -> Part {
        self.part(1)
    }

    /// Whether either surface is one-sided, so that a body may be on its way through it.
    #[inline]
    #[must_use]
    pub const fn is_one_sided(&self) -> bool {
        self.flags.one_sided
    }

    fn part(&self, side: usize) -> Part {
        let words @ [first, second] = self.part_words[side];
        match self.flags.part_tags[side] {
            PartTag::Whole => Part::Whole,
            PartTag::Edge => Part::Edge {
                ring: first,
                index: second,
            },
            PartTag::Tile => Part::Tile(words.map(u32::cast_signed)),
            PartTag::Child => Part::Child(first),
        }
    }
}

impl PartialEq for Manifold {
    fn eq(&self, other: &Self) -> bool {
        let rest = |it: &Self| (it.normal, it.part_a(), it.part_b(), it.is_one_sided());
        self.points() == other.points() && rest(self) == rest(other)
    }
}

impl fmt::Debug for Manifold {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Manifold")
            .field("normal", &self.normal)
            .field("points", &self.points())
            .field("part_a", &self.part_a())
            .field("part_b", &self.part_b())
            .finish()
    }
}

/// Where two shapes are closest, in world space.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Nearest {
    /// Zero exactly when the shapes touch. The points are then near the overlap.
    pub distance: f64,
    /// The unit vector from the first shape toward the second.
    pub normal: Vec2,
    pub points: [Vec2; 2],
    pub parts: [Part; 2],
}

impl Nearest {
    /// From a manifold found with no limit on its separation, and the exact verdict.
    pub(crate) fn of(manifold: &Manifold, touching: bool) -> Self {
        // Shapes that are exactly apart get a distance above zero, whatever rounding said.
        let distance = if touching {
            0.0
        } else {
            max(manifold.separation(), f64::MIN_POSITIVE)
        };
        let (middle, half) = (
            manifold.points[0].position,
            manifold.normal * (distance / 2.0),
        );
        Self {
            distance,
            normal: manifold.normal,
            points: [middle - half, middle + half],
            parts: [manifold.part_a(), manifold.part_b()],
        }
    }

    /// For shapes that touch, if they do.
    pub(crate) fn of_deepest(found: &[Manifold]) -> Option<Self> {
        let deepest = found
            .iter()
            .min_by(|a, b| a.separation().total_cmp(&b.separation()))?;
        Some(Self::of(deepest, true))
    }

    /// For a tile map with no tiles.
    pub(crate) fn nowhere(posed: [Posed<'_>; 2]) -> Self {
        Self {
            distance: f64::INFINITY,
            normal: Vec2::Y,
            points: posed.map(|posed| posed.pose.position()),
            parts: [Part::Whole; 2],
        }
    }

    pub(crate) fn flipped(mut self) -> Self {
        self.normal = Vec2::ZERO - self.normal;
        self.points.reverse();
        self.parts.reverse();
        self
    }
}
