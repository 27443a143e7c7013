//! The pairs that never collide, whatever their filters say.

use smallvec::SmallVec;

use crate::work::shrink;

/// Empty until a body has an owner or a pair is ignored, and then up to the last slot with either.
#[derive(Clone, Default)]
pub(crate) struct Exceptions(Vec<OfBody>);

#[derive(Clone, Default)]
struct OfBody {
    /// 0 for none.
    owner: u64,
    /// In order. Each pair is listed by both of its bodies.
    ignored: SmallVec<[u32; 4]>,
}

impl Exceptions {
    #[inline(always)]
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub(crate) fn excludes(&self, a: u32, b: u32) -> bool {
        let (Some(one), Some(other)) = (self.0.get(a as usize), self.0.get(b as usize)) else {
            return false;
        };
        (one.owner != 0 && one.owner == other.owner) || one.ignored.binary_search(&b).is_ok()
    }

    pub(crate) fn owner(&self, slot: u32) -> u64 {
        self.0.get(slot as usize).map_or(0, |it| it.owner)
    }

    #[inline]
    pub(crate) fn set_owner(&mut self, slot: u32, owner: u64) {
        if owner != self.owner(slot) {
            self.entry(slot).owner = owner;
        }
    }

    pub(crate) fn ignored(&self, slot: u32) -> &[u32] {
        self.0.get(slot as usize).map_or(&[], |it| &it.ignored)
    }

    /// Returns whether that is a change.
    pub(crate) fn set_ignored(&mut self, a: u32, b: u32, ignored: bool) -> bool {
        let is_change = a != b && self.ignored(a).binary_search(&b).is_ok() != ignored;
        for (own, other) in [(a, b), (b, a)].into_iter().filter(|_| is_change) {
            let list = &mut self.entry(own).ignored;
            match list.binary_search(&other) {
                Ok(position) => _ = list.remove(position),
                Err(position) => list.insert(position, other),
            }
        }
        is_change
    }

    pub(crate) fn forget(&mut self, slot: u32) {
        while let Some(&other) = self.ignored(slot).last() {
            self.set_ignored(slot, other, false);
        }
        self.set_owner(slot, 0);
    }

    pub(crate) fn shrink(&mut self, slots: usize) {
        shrink(&mut self.0, slots);
    }

    fn entry(&mut self, slot: u32) -> &mut OfBody {
        if self.0.len() <= slot as usize {
            self.0.resize_with(slot as usize + 1, OfBody::default);
        }
        &mut self.0[slot as usize]
    }
}
