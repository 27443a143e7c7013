//! Keeps each body in one layer, at a cost that follows what changed.
//!
//! A layer is never edited. A body that changes leaves a stale entry behind, and waits in a list
//! for the next layer. Old layers are merged when they are small or mostly stale, so there are only
//! logarithmically many.

use std::sync::OnceLock;

use super::layer::{Builder, Layer, LevelRef};
use super::search::Tenants;
use super::{Search, Seek, Source};
use crate::work::refit;

/// A layer is merged with the smaller ones unless it is this many times their size.
const MERGE_RATIO: usize = 8;
/// Layers below this size are always merged, since each costs every step and query something.
const SMALL_LAYER: usize = 32;

/// A query tries this many waiting bodies one by one. For more, it builds their layer early.
const FEW_WAITING: usize = 16;

/// Names a layer. Sizes grow geometrically, so few are in use.
type LayerId = u8;
const NO_LAYER: LayerId = 0;
const LAYER_IDS: usize = 32;

#[derive(Clone)]
pub(crate) struct Grid {
    /// For each slot, the layer with its present entry.
    pub(super) homes: Vec<LayerId>,
    /// For each layer, how many slots have it as their home.
    tenants: [u32; LAYER_IDS],
    pub(super) layers: Vec<Named>,
    /// The slots that wait for the next layer. Their home is already `next`.
    waiting: Vec<u32>,
    next: LayerId,
    /// The next layer, if a query needed it before the step did.
    early: OnceLock<Layer>,
    /// Slots that changed since the last step, but went into an early layer.
    entered_early: Vec<u32>,
    /// The layer of the bodies that changed, while a step runs.
    fresh: Layer,
    spare: Vec<Layer>,
}

#[derive(Clone)]
pub(super) struct Named {
    pub id: LayerId,
    pub layer: Layer,
}

impl Default for Grid {
    fn default() -> Self {
        Self {
            homes: Vec::new(),
            tenants: [0; LAYER_IDS],
            layers: Vec::new(),
            waiting: Vec::new(),
            next: NO_LAYER + 1,
            early: OnceLock::new(),
            entered_early: Vec::new(),
            fresh: Layer::default(),
            spare: Vec::new(),
        }
    }
}

impl Grid {
    pub(crate) fn make_room(&mut self, slots: usize) {
        refit(&mut self.homes, slots, NO_LAYER);
    }

    /// Notes that a slot's body came, went or changed. Call [`Grid::adopt_early_layer`] first.
    #[inline]
    pub(crate) fn touch(&mut self, slot: u32) {
        let home = std::mem::replace(&mut self.homes[slot as usize], self.next);
        if home != self.next {
            let tenants = &mut self.tenants[home as usize % LAYER_IDS];
            *tenants = tenants.wrapping_sub(1);
            self.waiting.push(slot);
        }
    }

    pub(crate) fn changes(&self) -> usize {
        self.waiting.len() + self.entered_early.len()
    }

    /// While a step runs: whether the slot changed since the last one.
    #[inline]
    pub(crate) fn is_fresh(&self, slot: u32) -> bool {
        self.homes[slot as usize] == self.next
    }

    /// While a step runs: the slots that changed since the last one.
    pub(crate) fn fresh_slots(&self) -> &[u32] {
        &self.fresh.members
    }

    /// While a step runs: lists that hold all the other slots, and some stale ones.
    pub(crate) fn resting_slots(&self) -> impl DoubleEndedIterator<Item = &[u32]> + Clone {
        self.layers.iter().map(|named| &named.layer.members[..])
    }

    pub(super) fn fresh_levels(
        &self,
    ) -> impl DoubleEndedIterator<Item = LevelRef<'_>> + ExactSizeIterator + Clone {
        self.fresh.levels()
    }

    pub(super) fn resting_levels(&self) -> impl DoubleEndedIterator<Item = LevelRef<'_>> + Clone {
        self.layers.iter().flat_map(|named| named.layer.levels())
    }

    /// The cell size of each level, starting with the largest layer's base level.
    pub(crate) fn cell_sizes(&self) -> impl Iterator<Item = f64> {
        self.resting_levels()
            .map(|level| level.level.lattice.cell_size)
    }

    /// Enters the bodies that changed in a layer of their own.
    pub(crate) fn begin_step(&mut self, source: &impl Source, builder: &mut Builder) {
        self.early.take();
        let mut entered_early = std::mem::take(&mut self.entered_early);
        entered_early.drain(..).for_each(|slot| self.touch(slot));
        self.entered_early = entered_early;

        self.drop_empty_layers();
        if !self.waiting.is_empty() {
            self.fresh = self.spare_layer(self.waiting.len());
            std::mem::swap(&mut self.fresh.members, &mut self.waiting);
            self.waiting.reserve_exact(self.fresh.members.len());
            self.fresh.build(source, builder);
        }
        self.merge_layers(source, builder);
    }

    pub(crate) fn end_step(&mut self) {
        if !self.fresh.members.is_empty() {
            let fresh = std::mem::take(&mut self.fresh);
            self.add_next_layer(fresh);
        }
    }

    /// Runs a query on the bodies as they are now.
    #[inline]
    pub(crate) fn search(
        &self,
        search: &mut Search<'_, impl Seek, impl FnMut(u32, f64) -> f64>,
        source: &impl Source,
    ) {
        let early =
            (self.waiting.len() > FEW_WAITING).then(|| (self.next, self.early_layer(source)));
        for (id, layer) in self
            .layers
            .iter()
            .map(|named| (named.id, &named.layer))
            .chain(early)
        {
            if id == self.next || self.tenants[id as usize] > 0 {
                let is_current = |slot: u32| self.homes[slot as usize] == id;
                search.layer(layer, &Tenants { source, is_current });
            }
        }
        if early.is_none() {
            self.waiting
                .iter()
                .for_each(|&slot| search.offer(slot, source.bounds(slot)));
        }
    }

    fn early_layer(&self, source: &impl Source) -> &Layer {
        self.early.get_or_init(|| {
            let mut layer = Layer::default();
            layer.members.clone_from(&self.waiting);
            layer.build(source, &mut Builder::serial());
            layer
        })
    }

    /// About how many bodies it holds.
    pub(crate) fn size(&self) -> usize {
        self.waiting.len()
            + self
                .layers
                .first()
                .map_or(0, |named| self.tenants[named.id as usize] as usize)
    }

    #[inline]
    pub(crate) fn has_early_layer(&self) -> bool {
        self.early.get().is_some()
    }

    /// Keeps the layer that a query built. That spares later queries from building it again, so
    /// moving and querying in turn is not quadratic.
    pub(crate) fn adopt_early_layer(&mut self, source: &impl Source) {
        let Some(layer) = self.early.take() else {
            return;
        };
        self.entered_early.append(&mut self.waiting);
        if self.entered_early.len() > 2 * self.homes.len() {
            self.entered_early.sort_unstable();
            self.entered_early.dedup();
        }
        self.add_next_layer(layer);
        self.drop_empty_layers();
        self.merge_layers(source, &mut Builder::serial());
    }

    fn add_next_layer(&mut self, layer: Layer) {
        self.add_layer(self.next, layer);
        self.next = self.unused_id();
    }

    fn add_layer(&mut self, id: LayerId, layer: Layer) {
        self.tenants[id as usize] = layer.members.len() as u32;
        self.layers.push(Named { id, layer });
        let tenants = &self.tenants;
        self.layers
            .sort_unstable_by_key(|named| std::cmp::Reverse(tenants[named.id as usize]));
    }

    fn unused_id(&self) -> LayerId {
        let unused =
            |&id: &LayerId| id != self.next && self.layers.iter().all(|named| named.id != id);
        (NO_LAYER + 1..LAYER_IDS as LayerId)
            .find(unused)
            .expect("layers grow geometrically")
    }

    fn drop_empty_layers(&mut self) {
        let empty = self
            .layers
            .extract_if(.., |named| self.tenants[named.id as usize] == 0);
        self.spare.extend(empty.map(|named| named.layer));
    }

    /// Rebuilds as one the layers from the first that is mostly stale or not much larger than
    /// those after it.
    fn merge_layers(&mut self, source: &impl Source, builder: &mut Builder) {
        let tenants = |named: &Named| self.tenants[named.id as usize] as usize;
        let (mut first, mut smaller) = (self.layers.len(), 0);
        for (index, named) in self.layers.iter().enumerate().rev() {
            let stale = 2 * tenants(named) < named.layer.members.len();
            if stale || (smaller > 0 && tenants(named) < SMALL_LAYER.max(MERGE_RATIO * smaller)) {
                first = index;
            }
            smaller += tenants(named);
        }
        if first == self.layers.len() {
            return;
        }
        let count = self.layers[first..].iter().map(tenants).sum();
        let (id, mut merged) = (self.unused_id(), self.spare_layer(count));
        for named in self.layers.drain(first..) {
            for &slot in &named.layer.members {
                let home = &mut self.homes[slot as usize];
                if *home == named.id {
                    *home = if source.bounds(slot).is_some() {
                        id
                    } else {
                        NO_LAYER
                    };
                    merged.members.extend((*home == id).then_some(slot));
                }
            }
            self.spare.push(named.layer);
        }
        merged.build(source, builder);
        self.add_layer(id, merged);
        self.drop_empty_layers();
    }

    /// The spare layer that best fits `count` bodies. Spares beyond a few are freed.
    fn spare_layer(&mut self, count: usize) -> Layer {
        const MOST_SPARES: usize = 4;
        self.spare.sort_unstable_by_key(Layer::capacity);
        let roomy = self
            .spare
            .iter()
            .position(|layer| layer.capacity() >= count);
        let best = roomy.or(self.spare.len().checked_sub(1));
        let mut layer = best.map_or_else(Layer::default, |index| self.spare.remove(index));
        self.spare.truncate(MOST_SPARES);
        layer.members.clear();
        layer
    }
}
