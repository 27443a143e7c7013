//! A tree of one layer, built only once long queries have cost as much as building it would.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::math::Bounds;
use crate::math::tree::Tree;

/// Building a tree costs about as much as reading each of its bodies this many times.
const BUILD_COST: usize = 32;

pub(super) struct Shortcut {
    pub tree: Tree,
    /// The slot of each of the tree's items.
    pub slots: Vec<u32>,
}

/// It changes no result, so a clone starts without it.
#[derive(Default)]
pub(super) struct LazyShortcut {
    spent: AtomicUsize,
    built: OnceLock<Shortcut>,
}

impl LazyShortcut {
    #[inline]
    pub(super) fn is_built(&self) -> bool {
        self.built.get().is_some()
    }

    /// Adds to what queries have spent, and returns the tree if that has paid for it.
    #[cold]
    pub(super) fn earn(
        &self,
        cost: usize,
        bodies: usize,
        boxes: impl FnOnce() -> (Vec<u32>, Vec<Bounds>),
    ) -> Option<&Shortcut> {
        let paid =
            self.is_built() || self.spent.fetch_add(cost, Ordering::Relaxed) > BUILD_COST * bodies;
        paid.then(|| {
            self.built.get_or_init(|| {
                let (slots, boxes) = boxes();
                Shortcut {
                    tree: Tree::new(&boxes),
                    slots,
                }
            })
        })
    }
}

impl Clone for LazyShortcut {
    fn clone(&self) -> Self {
        Self::default()
    }
}
