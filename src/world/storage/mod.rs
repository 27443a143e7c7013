//! The bodies. The slotmap hands out ids and holds the user data; what a step reads lies in dense
//! arrays, indexed by the same slots. Slot 0 is never handed out, so it can pad a vector.

mod census;
mod exceptions;
mod header;
mod image;
mod lanes;
mod slots;
mod sparse_set;
mod stamps;
mod trails;

use std::collections::BTreeSet;

use fearless_simd::Level as SimdLevel;
use slotmap::{DefaultKey, SlotMap};

use census::Census;
use exceptions::Exceptions;
pub(super) use header::{Tag, circles_meet};
pub(super) use image::{Image, ONE_IMAGE};
pub(super) use lanes::HeaderLanes;
use slots::{id_of, key_of};
pub(super) use sparse_set::SparseSet;
pub(crate) use stamps::Ride;
pub(super) use stamps::Stamp;
use stamps::Stamps;
use trails::Trails;
pub(super) use trails::{TrailWriter, differ, travel};

use crate::body::{Body, BodyId, Filter};
use crate::error::{Error, Result};
use crate::math::{Period, Pose, Rot};
use crate::narrow::{Collider, Header};
use crate::shape::{Kind, Posed, Shape};
use crate::work::{Headroom, Threads, refit, shrink};

/// Keeps every count of grid entries within 32 bits, even with each body cut into slices.
pub(super) const MOST_BODIES: usize = 1 << 24;

/// Which bodies act as one solid.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(crate) enum WeldId {
    Welded,
    /// A body that is as wide as the period joins its own images.
    ImagesOf(u32),
}

#[derive(Clone)]
pub(super) struct Storage {
    user_data: SlotMap<DefaultKey, u64>,
    /// One more than the greatest slot that has had a body.
    slots_used: usize,
    pub headers: Vec<Header>,
    /// A disc's pose is its header's centre and this, so that moving it touches less memory.
    pub disc_rots: Vec<Rot>,
    /// Empty for as long as the world has had only discs. A disc's pose here is stale, and
    /// [`Storage::collider`] has it right.
    pub colliders: Vec<Collider>,
    pub shapes: Vec<Shape>,
    /// Empty until a body has a filter other than [`Filter::ALL`].
    pub filters: Vec<Filter>,
    pub exceptions: Exceptions,
    /// Empty until a body is welded.
    welded: Vec<bool>,
    welded_count: usize,
    pub census: Census,
    pub bullets: BTreeSet<u32>,
    pub trails: Trails,
    pub stamps: Stamps,
    pub margin: f64,
    pub period: Period,
    pub simd: SimdLevel,
    pub threads: Threads,
}

impl Storage {
    pub(super) fn new() -> Self {
        Self {
            user_data: SlotMap::new(),
            slots_used: 0,
            headers: Vec::new(),
            disc_rots: Vec::new(),
            colliders: Vec::new(),
            shapes: Vec::new(),
            filters: Vec::new(),
            exceptions: Exceptions::default(),
            welded: Vec::new(),
            welded_count: 0,
            census: Census::default(),
            bullets: BTreeSet::new(),
            trails: Trails::default(),
            stamps: Stamps::default(),
            margin: 0.0,
            period: Period::OPEN,
            simd: SimdLevel::new(),
            threads: Threads::ALL,
        }
    }

    pub(super) fn len(&self) -> usize {
        self.user_data.len()
    }

    pub(super) fn headroom(&self) -> Headroom {
        Headroom::for_bodies(self.len())
    }

    /// The length of the arrays. Only [`Storage::shrink`] lessens it.
    #[inline]
    pub(super) fn slot_count(&self) -> usize {
        self.headers.len()
    }

    /// Checks the id against the tag's copy, since the caller reads the header anyway.
    #[inline(always)]
    pub(super) fn contains(&self, id: BodyId) -> bool {
        let header = self.headers.get(id.slot() as usize);
        header.is_some_and(|header| header.tag().id() == id)
    }

    #[inline]
    pub(super) fn slot(&self, id: BodyId) -> Result<u32> {
        match self.contains(id) {
            true => Ok(id.slot()),
            false => Err(Error::StaleId { bits: id.to_bits() }),
        }
    }

    pub(super) fn slots(&self) -> impl Iterator<Item = u32> {
        self.user_data.keys().map(|key| id_of(key).slot())
    }

    #[inline(always)]
    pub(super) fn tag(&self, slot: u32) -> Tag {
        self.headers[slot as usize].tag()
    }

    #[inline(always)]
    pub(super) fn id(&self, slot: u32) -> BodyId {
        self.tag(slot).id()
    }

    #[inline]
    pub(super) fn pose(&self, slot: u32) -> Pose {
        let header = &self.headers[slot as usize];
        match header.tag().is_disc() {
            true => Pose::new(header.center(), self.disc_rots[slot as usize]),
            false => self.colliders[slot as usize].pose(),
        }
    }

    /// A body's pose at the last step.
    #[inline]
    pub(super) fn start(&self, slot: u32) -> Pose {
        self.trails.start(slot, self.pose(slot))
    }

    /// A disc's is not turned.
    #[inline(always)]
    pub(super) fn collider(&self, slot: u32) -> Collider {
        let header = &self.headers[slot as usize];
        match header.tag().is_disc() {
            true => Collider::of_disc(header),
            false => self.colliders[slot as usize],
        }
    }

    #[inline]
    pub(super) fn posed(&self, slot: u32) -> Posed<'_> {
        Posed {
            shape: &self.shapes[slot as usize],
            pose: self.pose(slot),
        }
    }

    #[inline(always)]
    pub(super) fn filter(&self, slot: u32) -> Filter {
        *self.filters.get(slot as usize).unwrap_or(&Filter::ALL)
    }

    /// Whether a step would report these two, if they touched.
    #[inline]
    pub(super) fn may_pair(&self, a: u32, b: u32) -> bool {
        self.tag(a).pairs_with(self.tag(b)) && self.allows(a, b)
    }

    /// Whether the filters and exceptions let these two collide.
    #[inline]
    pub(super) fn allows(&self, a: u32, b: u32) -> bool {
        a != b && self.filter(a).allows(self.filter(b)) && !self.exceptions.excludes(a, b)
    }

    #[inline(always)]
    pub(super) fn may_have_seams(&self) -> bool {
        self.welded_count > 0 || !self.period.is_open()
    }

    /// The weld that a body is a member of. Only a fixed, bounded solid is one.
    #[inline(always)]
    pub(super) fn weld(&self, slot: u32) -> Option<WeldId> {
        self.may_have_seams().then_some(())?;
        let tag = self.tag(slot);
        let flags = tag.0 & (Tag::FIXED | Tag::SENSOR | Tag::DISABLED);
        if flags != Tag::FIXED || tag.kind() == Kind::Plane {
            None
        } else if self.is_welded(slot) {
            Some(WeldId::Welded)
        } else {
            self.spans_period(slot).then_some(WeldId::ImagesOf(slot))
        }
    }

    /// Whether a body is in a weld that may have another member.
    #[inline(always)]
    pub(super) fn may_have_seam(&self, slot: u32) -> bool {
        (self.welded_count > 1 || !self.period.is_open()) && self.weld(slot).is_some()
    }

    #[inline]
    pub(super) fn is_welded(&self, slot: u32) -> bool {
        self.welded.get(slot as usize) == Some(&true)
    }

    #[inline]
    pub(super) fn set_welded(&mut self, slot: u32, welded: bool) {
        if welded != self.is_welded(slot) {
            refit(&mut self.welded, self.headers.len(), false);
            self.welded[slot as usize] = welded;
            self.welded_count = self.welded_count + usize::from(welded) - usize::from(!welded);
        }
    }

    /// For a slot that has a body.
    #[inline]
    pub(super) fn user_data(&self, slot: u32) -> u64 {
        self.user_data[key_of(self.id(slot))]
    }

    #[inline]
    pub(super) fn check_room(&self, bodies: usize) -> Result<()> {
        let (name, limit) = ("bodies", MOST_BODIES);
        match bodies <= limit - self.len() {
            true => Ok(()),
            false => Err(Error::TooMany { name, limit }),
        }
    }

    pub(super) fn insert(&mut self, body: Body) -> Result<BodyId> {
        self.check_room(1)?;
        if self.len() == self.user_data.capacity() {
            // Left alone it would double, where the other arrays grow by an eighth.
            let mut roomier =
                SlotMap::with_capacity(self.len() + self.len() / 8 + (self.len() + 1).min(64));
            roomier.clone_from(&self.user_data);
            self.user_data = roomier;
        }
        let id = id_of(self.user_data.insert(body.user_data));
        self.place(id, body);
        Ok(id)
    }

    /// Fills the arrays for an id that the slotmap has.
    #[inline]
    pub(super) fn place(&mut self, id: BodyId, body: Body) {
        let index = id.slot() as usize;
        if index >= self.slot_count() {
            self.make_room(index + 1);
        }
        let tag = Tag::new(id, &body);
        self.set_geometry(index, body.shape, body.pose, tag);
        self.set_filter(id.slot(), body.filter);
        self.exceptions.set_owner(id.slot(), body.owner);
        self.set_welded(id.slot(), body.welded);
        self.bullets.extend(body.bullet.then_some(id.slot()));
    }

    #[inline]
    fn make_room(&mut self, slots: usize) {
        self.slots_used = self.slots_used.max(slots);
        self.trails.make_room(slots);
        refit(&mut self.headers, slots, Header::VACANT);
        refit(&mut self.disc_rots, slots, Rot::IDENTITY);
        if !self.colliders.is_empty() {
            refit(&mut self.colliders, slots, Collider::default());
        }
        refit(&mut self.shapes, slots, Shape::point());
    }

    /// Frees the arrays from this slot on, which must all be vacant. The slotmap keeps their versions.
    pub(super) fn shrink(&mut self, slots: usize) {
        shrink(&mut self.headers, slots);
        shrink(&mut self.disc_rots, slots);
        shrink(&mut self.colliders, slots);
        shrink(&mut self.shapes, slots);
        shrink(&mut self.filters, slots);
        shrink(&mut self.welded, slots);
        self.trails.shrink(slots);
        self.stamps.shrink(slots);
        self.exceptions.shrink(slots);
    }

    pub(super) fn remove(&mut self, slot: u32) {
        self.trails.remove(slot);
        self.set_bullet(slot, false);
        self.set_welded(slot, false);
        self.stamps.forget(slot);
        self.exceptions.forget(slot);
        self.user_data.remove(key_of(self.id(slot)));
        self.headers[slot as usize] = Header::VACANT;
        self.shapes[slot as usize] = Shape::point();
    }

    #[inline]
    pub(super) fn set_shape(&mut self, slot: u32, shape: Shape) {
        let tag = self.tag(slot).with_kind(shape.kind());
        self.set_geometry(slot as usize, shape, self.pose(slot), tag);
        self.trails.unbound(slot);
    }

    #[inline(always)]
    fn set_geometry(&mut self, index: usize, shape: Shape, pose: Pose, tag: Tag) {
        if self.colliders.is_empty() && !tag.is_disc() {
            self.colliders = self.headers.iter().map(Collider::of_disc).collect();
        }
        let collider = Collider::new(Posed {
            shape: &shape,
            pose,
        });
        if let Some(room) = self.colliders.get_mut(index) {
            *room = collider;
        }
        self.headers[index] = Header::new(&collider, tag);
        (self.disc_rots[index], self.shapes[index]) = (pose.rot(), shape);
    }

    pub(super) fn set_filter(&mut self, slot: u32, filter: Filter) {
        if filter != Filter::ALL || !self.filters.is_empty() {
            refit(&mut self.filters, self.headers.len(), Filter::ALL);
            self.filters[slot as usize] = filter;
        }
    }

    /// Sets or clears one of the flags of a [`Tag`].
    pub(super) fn set_flag(&mut self, slot: u32, flag: u64, set: bool) {
        let header = &mut self.headers[slot as usize];
        header.set_tag(header.tag().with(flag, set));
    }

    pub(super) fn set_bullet(&mut self, slot: u32, bullet: bool) {
        self.set_flag(slot, Tag::BULLET, bullet);
        if !bullet {
            if self.bullets.remove(&slot) {
                self.trails.unbound(slot);
            }
        } else if self.bullets.insert(slot) {
            self.trails.remove(slot);
        }
    }

    pub(super) fn set_user_data(&mut self, slot: u32, user_data: u64) {
        let key = key_of(self.id(slot));
        self.user_data[key] = user_data;
    }
}
