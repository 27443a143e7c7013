//! Where each body is indexed: a grid of moving bodies, a grid of fixed ones, and a short list of
//! unbounded ones.

use fearless_simd::{Level, Simd, SimdMask};

use super::lanes::BodyLanes;
use super::storage::{State, Storage};
use crate::grid::{Builder, Grid, Proportions, Search, Seek, Source};
use crate::math::lanes::{Real, Wide, Xy};
use crate::math::tree::STOP;
use crate::math::{Bounds, prefetch, tolerance};
use crate::shape::Kind;

#[derive(Clone, Default)]
pub(super) struct Index {
    pub moving: Grid,
    pub fixed: Grid,
    /// The slots of lines and half-planes. The fixed grid tracks their changes, but has no entries.
    pub unbounded: Vec<u32>,
}

impl Index {
    pub(super) fn make_room(&mut self, storage: &Storage) {
        self.moving.make_room(storage.tags.len());
        self.fixed.make_room(storage.tags.len());
    }

    /// Notes that a body has changed or is about to.
    #[inline]
    pub(super) fn touch(&mut self, slot: u32, storage: &Storage) {
        // The usual case is kept short, since it is inlined into the caller's loop.
        if storage.tag(slot).fixed || self.moving.has_early_layer() {
            self.touch_either(slot, storage);
        } else {
            self.moving.touch(slot);
        }
    }

    #[inline(never)]
    fn touch_either(&mut self, slot: u32, storage: &Storage) {
        let (grid, bodies) = match storage.tag(slot).fixed {
            true => (&mut self.fixed, Bodies::fixed(storage)),
            false => (&mut self.moving, Bodies::moving(storage)),
        };
        grid.adopt_early_layer(&bodies);
        grid.touch(slot);
    }

    /// Call after a body comes, goes or changes its shape.
    #[inline]
    pub(super) fn relist(&mut self, slot: u32, storage: &Storage) {
        let tag = storage.tag(slot);
        let unbounded = tag.kind == Kind::Plane && tag.state != State::Vacant;
        match self.unbounded.binary_search(&slot) {
            Ok(position) if !unbounded => drop(self.unbounded.remove(position)),
            Err(position) if unbounded => self.unbounded.insert(position, slot),
            _ => {}
        }
    }

    /// Visits the enabled bodies that may be within `limit`. A visit returns the new limit.
    #[inline]
    pub(super) fn search(
        &self,
        storage: &Storage,
        seek: &impl Seek,
        limit: f64,
        visit: impl FnMut(u32, f64) -> f64,
    ) {
        let mut search = Search { seek, limit, visit };
        for &slot in &self.unbounded {
            if search.limit != STOP && storage.tag(slot).is_enabled() {
                search.limit = (search.visit)(slot, search.limit);
            }
        }
        // The fuller grid is likelier to find something near, which shortens the other's walk.
        let mut grids = [
            (&self.fixed, Bodies::fixed(storage)),
            (&self.moving, Bodies::moving(storage)),
        ];
        if self.moving.size() > self.fixed.size() {
            grids.reverse();
        }
        for (grid, bodies) in &grids {
            grid.search(&mut search, bodies);
        }
    }

    pub(super) fn changes(&self) -> usize {
        self.moving.changes() + self.fixed.changes()
    }

    pub(super) fn begin_step(&mut self, storage: &Storage, builder: &mut Builder) {
        self.moving.begin_step(&Bodies::moving(storage), builder);
        self.fixed.begin_step(&Bodies::fixed(storage), builder);
    }

    /// While a step runs: whether the slot changed since the last one.
    #[inline]
    pub(super) fn is_fresh(&self, slot: u32) -> bool {
        self.moving.is_fresh(slot) | self.fixed.is_fresh(slot)
    }

    pub(super) fn end_step(&mut self) {
        self.moving.end_step();
        self.fixed.end_step();
    }
}

/// The enabled, bounded bodies, as a grid sees them. Each takes half of the contact margin.
#[derive(Clone, Copy)]
pub(super) struct Bodies<'a> {
    storage: &'a Storage,
    /// Only the fixed ones, only the moving ones, or all.
    fixed: Option<bool>,
}

impl<'a> Bodies<'a> {
    pub(super) fn moving(storage: &'a Storage) -> Self {
        Self {
            storage,
            fixed: Some(false),
        }
    }

    pub(super) fn fixed(storage: &'a Storage) -> Self {
        Self {
            storage,
            fixed: Some(true),
        }
    }

    pub(super) fn all(storage: &'a Storage) -> Self {
        Self {
            storage,
            fixed: None,
        }
    }
}

impl Source for Bodies<'_> {
    #[inline(always)]
    fn bounds(&self, slot: u32) -> Option<Bounds> {
        let tag = self.storage.tag(slot);
        let held = tag.is_enabled() & (tag.kind != Kind::Plane) & (self.fixed != Some(!tag.fixed));
        held.then(|| {
            self.storage.colliders[slot as usize].bounds(tag.kind, self.storage.margin / 2.0)
        })
    }

    fn proportions(&self, slot: u32) -> Proportions {
        let shape = &self.storage.shapes[slot as usize];
        let size = shape
            .core_box()
            .map(|core| core.bounds.size())
            .unwrap_or_default();
        let rounding = 2.0 * shape.radius() + self.storage.margin;
        Proportions {
            length: size.x.max(size.y) + rounding,
            thickness: size.x.min(size.y) + rounding,
        }
    }

    fn slices(&self, slot: u32, count: u32, mut each: impl FnMut(Bounds)) {
        let (tag, padding) = (self.storage.tag(slot), self.storage.margin / 2.0);
        if count == 1 && tag.kind <= Kind::Rectangle {
            return each(self.storage.colliders[slot as usize].bounds(tag.kind, padding));
        }
        let padding = padding + tolerance::band(padding);
        self.storage
            .posed(slot)
            .slices(count, |bounds| each(bounds.grown(padding)));
    }

    #[inline(always)]
    fn prefetch(&self, slot: u32) {
        self.storage.prefetch(slot);
        prefetch(&self.storage.shapes[slot as usize]);
    }

    #[inline(always)]
    fn bounds_of_lanes<S: Simd>(&self, simd: S, slots: &[u32]) -> ([Xy<Wide<S>>; 2], S::mask64s) {
        let bodies = BodyLanes::load(simd, self.storage, |lane| slots[lane]);
        let held = bodies.enabled() & !bodies.are(Kind::Plane);
        let held = match self.fixed {
            Some(true) => held & bodies.fixed(),
            Some(false) => held & !bodies.fixed(),
            None => held,
        };
        let padding = bodies.fields.radius.splat(self.storage.margin / 2.0);
        if bodies.are(Kind::Disc).all_true() {
            return (bodies.fields.disc_bounds(padding), held);
        }
        (bodies.fields.bounds(bodies.meaning(), padding), held)
    }

    fn pair_with_each_other(&self) -> bool {
        self.fixed != Some(true)
    }

    fn simd(&self) -> Level {
        self.storage.simd
    }

    fn cell_size_hint(&self) -> Option<f64> {
        self.storage.cell_size_hint
    }
}
