//! What bullets need to know of the moves of the other bodies.

use crate::math::{max, tolerance};
use crate::world::index::Index;
use crate::world::storage::{Storage, travel};

/// How many moves are looked at to tell what an ordinary one is.
const SAMPLES: usize = 32;

/// The moves since the last step, parted into the ordinary and the far.
pub(super) struct Traffic {
    /// No ordinary body was ever farther than this from where it is now, along either axis.
    pub drift: f64,
    /// In order of slot. Bullets are left out.
    pub far: Vec<u32>,
}

impl Traffic {
    /// Where the line is drawn changes the cost alone.
    pub(super) fn new(storage: &Storage, index: &Index) -> Self {
        let cell_size = index.moving.cell_sizes().next().unwrap_or(0.0);
        let (longest, far) = match storage.trails.longest().unwrap_or(0.0) {
            longest if longest <= cell_size => (longest, Vec::new()),
            _ => part_moves(storage),
        };
        Self {
            drift: longest * (1.0 + tolerance::ALONG),
            far,
        }
    }
}

/// Looks at every move. Returns the longest ordinary one, and the slots of those that went farther.
fn part_moves(storage: &Storage) -> (f64, Vec<u32>) {
    let is_target = |&slot: &u32| !storage.tag(slot).is_bullet();
    let mut slots = Vec::from_iter(storage.trails.slots().filter(is_target));
    crate::counter::count(slots.len());
    let extent = |slot: u32| storage.collider(slot).fields().extent();
    let drift = |slot: u32| travel(storage.start(slot), storage.pose(slot), extent(slot));
    let samples = slots.iter().step_by(slots.len() / SAMPLES + 1);
    let mut limits = Vec::from_iter(samples.map(|&slot| 2.0 * drift(slot) + extent(slot)));
    limits.sort_unstable_by(f64::total_cmp);
    // A handful of bodies, however far they go, should not widen every search.
    let limit = match limits.len() {
        count if count < SAMPLES / 4 => 0.0,
        count => limits[count / 2],
    };
    let mut longest = 0.0;
    slots.retain(|&slot| {
        let drift = drift(slot);
        let is_ordinary = drift <= limit;
        longest = max(longest, if is_ordinary { drift } else { 0.0 });
        !is_ordinary
    });
    (longest, slots)
}
