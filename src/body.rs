//! Bodies, their ids and their filters.

use std::fmt;

use crate::math::Pose;
use crate::shape::Shape;

/// Names a body of a [`World`](crate::World). Once the body is removed, its id is stale for good.
///
/// In a world without removals, ids ascend in order of insertion.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct BodyId(u64);

impl BodyId {
    #[cfg(any(test, feature = "serde"))]
    pub(crate) const fn new(slot: u32, version: u32) -> Self {
        Self((slot as u64) << 32 | version as u64)
    }

    #[inline(always)]
    pub(crate) const fn slot(self) -> u32 {
        (self.0 >> 32) as u32
    }

    #[inline(always)]
    pub(crate) const fn version(self) -> u32 {
        self.0 as u32
    }

    /// A dense index for the caller's own arrays. It is 0, 1, 2... in order of insertion until
    /// something is removed, and is fixed while the body lives. A later body may then get it.
    ///
    /// It is below the most bodies that the world has held at once.
    #[inline]
    #[must_use]
    pub const fn index(self) -> usize {
        self.slot().wrapping_sub(1) as usize
    }

    /// The id as a number, for storing in an ECS. It is never 0, and sorts as the id does.
    #[inline]
    #[must_use]
    pub const fn to_bits(self) -> u64 {
        self.0
    }

    /// The id that [`BodyId::to_bits`] came from. Any other number gives a stale id.
    #[inline]
    #[must_use]
    pub const fn from_bits(bits: u64) -> Self {
        Self(bits)
    }
}

impl From<BodyId> for u64 {
    #[inline]
    fn from(id: BodyId) -> Self {
        id.to_bits()
    }
}

impl From<u64> for BodyId {
    #[inline]
    fn from(bits: u64) -> Self {
        Self::from_bits(bits)
    }
}

impl fmt::Debug for BodyId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "BodyId({}v{})", self.slot(), self.version())
    }
}

/// Which bodies may touch: each must be a member of a group that is in the other's mask.
///
/// ```
/// # use hitgrid::Filter;
/// const PLAYERS: u64 = 1;
/// const SHOTS: u64 = 2;
/// let (player, shot) = (Filter::new(PLAYERS, u64::MAX), Filter::new(SHOTS, !SHOTS));
/// assert!(shot.allows(player) && !shot.allows(shot));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Filter {
    membership: u64,
    mask: u64,
}

impl Filter {
    /// In every group, and touching every group. This is the default.
    pub const ALL: Self = Self::new(u64::MAX, u64::MAX);

    /// Leaves any filter as it is in a union.
    pub(crate) const NONE: Self = Self::new(0, 0);

    /// A member of the groups in `membership`, which touches the groups in `mask`.
    #[inline]
    #[must_use]
    pub const fn new(membership: u64, mask: u64) -> Self {
        Self { membership, mask }
    }

    /// The groups that the body is in, one to a bit.
    #[inline]
    #[must_use]
    pub const fn membership(self) -> u64 {
        self.membership
    }

    /// The groups that the body touches.
    #[inline]
    #[must_use]
    pub const fn mask(self) -> u64 {
        self.mask
    }

    /// Whether both sides agree to touch.
    #[inline]
    #[must_use]
    pub const fn allows(self, other: Self) -> bool {
        (self.membership & other.mask != 0) & (other.membership & self.mask != 0)
    }

    /// It allows whatever either of the two does.
    #[inline]
    pub(crate) const fn union(self, other: Self) -> Self {
        Self::new(self.membership | other.membership, self.mask | other.mask)
    }
}

impl Default for Filter {
    fn default() -> Self {
        Self::ALL
    }
}

/// A shape at a pose, to insert into a [`World`](crate::World).
///
/// ```
/// # use hitgrid::{Body, Pose, Shape};
/// let coin = Body::fixed(Shape::circle(0.3)?, Pose::at([4.0, 1.0])).sensor().with_user_data(7);
/// assert!(coin.is_sensor());
/// # Ok::<(), hitgrid::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[must_use]
pub struct Body {
    pub(crate) shape: Shape,
    pub(crate) pose: Pose,
    pub(crate) filter: Filter,
    pub(crate) user_data: u64,
    pub(crate) owner: u64,
    pub(crate) fixed: bool,
    pub(crate) welded: bool,
    pub(crate) sensor: bool,
    pub(crate) enabled: bool,
    pub(crate) bullet: bool,
}

impl Body {
    /// A moving body.
    pub fn new(shape: Shape, pose: Pose) -> Self {
        Self {
            shape,
            pose,
            filter: Filter::ALL,
            user_data: 0,
            owner: 0,
            fixed: false,
            welded: false,
            sensor: false,
            enabled: true,
            bullet: false,
        }
    }

    /// A body that is never paired with another fixed one. It can still be moved.
    pub fn fixed(shape: Shape, pose: Pose) -> Self {
        Self {
            fixed: true,
            ..Self::new(shape, pose)
        }
    }

    /// Makes it a sensor, which gets [overlaps](crate::Contacts::overlaps) and events but no
    /// contacts.
    pub fn sensor(self) -> Self {
        Self {
            sensor: true,
            ..self
        }
    }

    /// Makes it a bullet: each step sweeps it from its pose at the step before, and lists its
    /// [impacts](crate::Contacts::impacts).
    ///
    /// The bodies that it may hit are swept with it, bullets or not, unless they were
    /// [teleported](crate::World::teleport). A line or half-plane is never swept: it stands at its
    /// present pose.
    pub fn bullet(self) -> Self {
        Self {
            bullet: true,
            ..self
        }
    }

    /// Welds it to the other welded bodies that it is flush with or overlaps, for as long as it is
    /// fixed. Steps, casts and rays then meet them as one solid, with no seams. Each keeps its id,
    /// and can be moved or removed.
    ///
    /// A face that several share is reported once. The others that are touched get a contact of no
    /// depth, and their events.
    ///
    /// ```
    /// # use hitgrid::{Body, Pose, Shape, Vec2, World};
    /// let (mut world, block) = (World::new(), Shape::rectangle(1.0, 1.0)?);
    /// for x in [0.5, 1.5, 2.5] {
    ///     world.insert(Body::fixed(block.clone(), Pose::at([x, -0.5])).welded())?;
    /// }
    /// world.insert(Body::new(block, Pose::at([1.52, 0.45])))?;
    /// assert!(world.step().iter().all(|contact| contact.normal() == Vec2::Y));
    /// # Ok::<(), hitgrid::Error>(())
    /// ```
    pub fn welded(self) -> Self {
        Self {
            welded: true,
            ..self
        }
    }

    /// Bodies with the same owner never collide, as a shooter and its bullets or the limbs of one
    /// ragdoll should not. The number is the caller's own. The default is 0, which means no owner.
    pub fn with_owner(self, owner: u64) -> Self {
        Self { owner, ..self }
    }

    /// Starts it disabled, so that steps and queries pass it by.
    pub fn disabled(self) -> Self {
        Self {
            enabled: false,
            ..self
        }
    }

    /// Sets which bodies it may touch.
    pub fn with_filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    /// Attaches a number of the caller's, which events carry. The default is 0.
    pub fn with_user_data(self, user_data: u64) -> Self {
        Self { user_data, ..self }
    }

    /// Its shape.
    #[must_use]
    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    /// Its pose.
    #[must_use]
    pub fn pose(&self) -> Pose {
        self.pose
    }

    /// Which bodies it may touch.
    #[must_use]
    pub fn filter(&self) -> Filter {
        self.filter
    }

    /// The caller's number.
    #[must_use]
    pub fn user_data(&self) -> u64 {
        self.user_data
    }

    /// Its [owner](Body::with_owner), or 0.
    #[must_use]
    pub fn owner(&self) -> u64 {
        self.owner
    }

    /// Whether it is [welded](Body::welded).
    #[must_use]
    pub fn is_welded(&self) -> bool {
        self.welded
    }

    /// Whether it is fixed.
    #[must_use]
    pub fn is_fixed(&self) -> bool {
        self.fixed
    }

    /// Whether it is a sensor.
    #[must_use]
    pub fn is_sensor(&self) -> bool {
        self.sensor
    }

    /// Whether it is a bullet.
    #[must_use]
    pub fn is_bullet(&self) -> bool {
        self.bullet
    }

    /// Whether steps and queries see it.
    #[must_use]
    pub fn is_enabled(&self) -> bool {
        self.enabled
    }
}
