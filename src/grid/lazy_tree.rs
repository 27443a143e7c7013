//! A tree of one subgrid, built only once long queries have cost as much as building it would.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::math::Bounds;
use crate::math::tree::Tree;

/// Building a tree costs about as much as reading each of its bodies this many times.
const BUILD_COST: usize = 32;

pub(super) struct SlotTree {
    pub tree: Tree,
    /// The slot of each of the tree's items.
    pub slots: Vec<u32>,
}

/// It changes no result, so a clone starts without it.
#[derive(Default)]
pub(super) struct LazyTree {
    spent: AtomicUsize,
    built: OnceLock<SlotTree>,
}

impl LazyTree {
    #[inline]
    pub(super) fn is_built(&self) -> bool {
        self.built.get().is_some()
    }

    /// Adds to what queries have spent, and returns the tree if that has paid for it.
    #[cold]
    pub(super) fn spend(
        &self,
        cost: usize,
        bodies: usize,
        boxes: &dyn Fn() -> (Vec<u32>, Vec<Bounds>),
    ) -> Option<&SlotTree> {
        let paid =
            self.is_built() || self.spent.fetch_add(cost, Ordering::Relaxed) > BUILD_COST * bodies;
        paid.then(|| {
            self.built.get_or_init(|| {
                let (slots, boxes) = boxes();
                let tree = Tree::new(&boxes);
                SlotTree { tree, slots }
            })
        })
    }
}

impl Clone for LazyTree {
    fn clone(&self) -> Self {
        Self::default()
    }
}
