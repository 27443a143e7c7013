//! The bodies. The slotmap hands out ids and holds what a step seldom reads; the rest lies in dense
//! arrays, indexed by the same slots. Slot 0 is never handed out, so it can pad a vector.

use std::collections::BTreeSet;

use fearless_simd::Level;
use slotmap::{DefaultKey, Key, KeyData, SlotMap};

use super::trails::Trails;
use crate::body::{Body, BodyId, Filter};
use crate::error::{Error, Result};
use crate::math::prefetch_at;
use crate::narrow::Collider;
use crate::shape::{Kind, Posed, Shape};
use crate::work::refit;

/// Keeps every count of grid entries within 32 bits, even with each body cut into slices.
const MOST_BODIES: usize = 1 << 24;

#[derive(Clone)]
pub(super) struct Storage {
    details: SlotMap<DefaultKey, Details>,
    pub tags: Vec<Tag>,
    pub colliders: Vec<Collider>,
    pub shapes: Vec<Shape>,
    pub bullets: BTreeSet<u32>,
    /// Of the bodies that were moved since the last step, while there were bullets.
    pub trails: Trails,
    /// How many bodies have a filter other than [`Filter::ALL`].
    filtered: usize,
    pub margin: f64,
    pub cell_size_hint: Option<f64>,
    pub simd: Level,
}

#[derive(Clone, Copy)]
pub(super) struct Details {
    pub filter: Filter,
    pub user_data: u64,
}

/// What a step needs to know of a body besides its collider.
#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Tag {
    pub version: u32,
    pub kind: Kind,
    pub state: State,
    pub fixed: bool,
    pub sensor: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum State {
    Vacant,
    Disabled,
    Enabled,
}

impl State {
    pub(super) fn new(enabled: bool) -> Self {
        if enabled {
            Self::Enabled
        } else {
            Self::Disabled
        }
    }
}

impl Tag {
    const VACANT: Self = Self {
        version: 0,
        kind: Kind::Disc,
        state: State::Vacant,
        fixed: false,
        sensor: false,
    };

    #[inline(always)]
    pub(super) fn is_enabled(self) -> bool {
        self.state == State::Enabled
    }

    #[inline(always)]
    pub(super) fn pairs_with(self, other: Self) -> bool {
        self.is_enabled() & other.is_enabled() & !(self.fixed & other.fixed)
    }
}

impl Storage {
    pub(super) fn new() -> Self {
        Self {
            details: SlotMap::new(),
            tags: Vec::new(),
            colliders: Vec::new(),
            shapes: Vec::new(),
            bullets: BTreeSet::new(),
            trails: Trails::default(),
            filtered: 0,
            margin: 0.0,
            cell_size_hint: None,
            simd: Level::new(),
        }
    }

    pub(super) fn len(&self) -> usize {
        self.details.len()
    }

    /// Checks the id against the tag's copy of the version, since the caller reads the tag anyway.
    #[inline]
    pub(super) fn slot(&self, id: BodyId) -> Result<u32> {
        match self.tags.get(id.slot() as usize) {
            Some(tag) if tag.version == id.version() && tag.state != State::Vacant => Ok(id.slot()),
            _ => Err(Error::StaleId { bits: id.to_bits() }),
        }
    }

    pub(super) fn slots(&self) -> impl Iterator<Item = u32> {
        self.details.keys().map(|key| id_of(key).slot())
    }

    #[inline(always)]
    pub(super) fn tag(&self, slot: u32) -> Tag {
        self.tags[slot as usize]
    }

    #[inline(always)]
    pub(super) fn id(&self, slot: u32) -> BodyId {
        BodyId::new(slot, self.tag(slot).version)
    }

    #[inline]
    pub(super) fn posed(&self, slot: u32) -> Posed<'_> {
        Posed {
            shape: &self.shapes[slot as usize],
            pose: self.colliders[slot as usize].pose(),
        }
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, slot: u32) {
        prefetch_at(&self.tags, slot as usize);
        prefetch_at(&self.colliders, slot as usize);
    }

    /// For a slot that has a body.
    #[inline]
    pub(super) fn details(&self, slot: u32) -> &Details {
        &self.details[key_of(self.id(slot))]
    }

    pub(super) fn has_filters(&self) -> bool {
        self.filtered > 0
    }

    /// Whether both slots have bodies whose filters agree.
    #[inline]
    pub(super) fn filters_allow(&self, a: u32, b: u32) -> bool {
        let filter = |slot: u32| {
            self.details
                .get(key_of(self.id(slot)))
                .map(|details| details.filter)
        };
        filter(a).zip(filter(b)).is_some_and(|(a, b)| a.allows(b))
    }

    pub(super) fn insert(&mut self, body: Body) -> Result<BodyId> {
        if self.len() == MOST_BODIES {
            return Err(Error::TooMany {
                name: "bodies",
                limit: MOST_BODIES,
            });
        }
        if self.details.len() == self.details.capacity() {
            // Left alone it would double, where the other arrays grow by an eighth.
            let mut roomier = SlotMap::with_capacity(self.len() + self.len() / 8 + 64);
            roomier.clone_from(&self.details);
            self.details = roomier;
        }
        let id = id_of(self.details.insert(Details {
            filter: body.filter,
            user_data: body.user_data,
        }));
        let index = id.slot() as usize;
        if index >= self.tags.len() {
            refit(&mut self.tags, index + 1, Tag::VACANT);
            refit(&mut self.colliders, index + 1, Collider::default());
            refit(&mut self.shapes, index + 1, Shape::point());
        }
        self.tags[index] = Tag {
            version: id.version(),
            kind: body.shape.kind(),
            state: State::new(body.enabled),
            fixed: body.fixed,
            sensor: body.sensor,
        };
        self.colliders[index] = Collider::new(Posed {
            shape: &body.shape,
            pose: body.pose,
        });
        self.shapes[index] = body.shape;
        self.filtered += usize::from(body.filter != Filter::ALL);
        self.set_bullet(id.slot(), body.bullet);
        Ok(id)
    }

    pub(super) fn remove(&mut self, slot: u32) {
        self.set_filter(slot, Filter::ALL);
        self.set_bullet(slot, false);
        self.trails.forget(slot);
        self.details.remove(key_of(self.id(slot)));
        self.tags[slot as usize].state = State::Vacant;
        self.shapes[slot as usize] = Shape::point();
    }

    #[inline]
    pub(super) fn set_shape(&mut self, slot: u32, shape: Shape) {
        let collider = &mut self.colliders[slot as usize];
        *collider = Collider::new(Posed {
            shape: &shape,
            pose: collider.pose(),
        });
        self.tags[slot as usize].kind = shape.kind();
        self.shapes[slot as usize] = shape;
    }

    /// For an empty world. The slot that is freed last is the first to be handed out again.
    pub(super) fn free_slots_in_order(&mut self) {
        let filler = Details {
            filter: Filter::ALL,
            user_data: 0,
        };
        let mut keys: Vec<_> = (1..self.tags.len())
            .map(|_| self.details.insert(filler))
            .collect();
        keys.sort_unstable_by_key(|&key| std::cmp::Reverse(id_of(key)));
        keys.into_iter()
            .for_each(|key| _ = self.details.remove(key));
    }

    pub(super) fn set_filter(&mut self, slot: u32, filter: Filter) {
        let key = key_of(self.id(slot));
        let old = std::mem::replace(&mut self.details[key].filter, filter);
        self.filtered += usize::from(filter != Filter::ALL);
        self.filtered -= usize::from(old != Filter::ALL);
    }

    pub(super) fn set_bullet(&mut self, slot: u32, bullet: bool) {
        if !bullet {
            self.bullets.remove(&slot);
        } else if self.bullets.insert(slot) {
            self.trails.forget(slot);
        }
    }

    /// Call before a body moves. It is kept out of the loops of worlds that have no bullets.
    #[inline(never)]
    pub(super) fn begin_trail(&mut self, slot: u32) {
        self.trails
            .begin(slot, self.colliders[slot as usize].pose());
    }

    pub(super) fn set_user_data(&mut self, slot: u32, user_data: u64) {
        let key = key_of(self.id(slot));
        self.details[key].user_data = user_data;
    }
}

// A key has its version in the high half. An id has its slot there, so that ids sort by slot.
#[inline]
fn id_of(key: DefaultKey) -> BodyId {
    BodyId::from_bits(key.data().as_ffi().rotate_left(32))
}

#[inline]
fn key_of(id: BodyId) -> DefaultKey {
    KeyData::from_ffi(id.to_bits().rotate_left(32)).into()
}
