//! A bounding-volume tree over a fixed list of boxes.

use super::Bounds;

/// The limit that ends a search at once.
pub(crate) const STOP: f64 = f64::NEG_INFINITY;

const LEAF_SIZE: usize = 4;
const MAX_DEPTH: usize = 32;

/// Halves its items at the median, so it is built in O(n log n).
#[derive(Clone, Debug, Default)]
pub(crate) struct Tree {
    /// A branch is followed by its first child.
    nodes: Vec<Node>,
    items: Vec<u32>,
}

#[derive(Clone, Copy, Debug)]
struct Node {
    bounds: Bounds,
    /// A branch's second child, or a leaf's first item.
    index: u32,
    /// 0 for a branch.
    count: u32,
}

impl Tree {
    /// Items are named by their positions in `boxes`, which must fit a `u32`.
    pub(crate) fn new(boxes: &[Bounds]) -> Self {
        let mut items: Vec<u32> = (0..boxes.len() as u32).collect();
        let mut nodes = Vec::new();
        crate::counter::count(boxes.len());
        if !items.is_empty() {
            split(boxes, &mut items, 0, &mut nodes);
        }
        Self { nodes, items }
    }

    /// The box about every item, which is empty if there are none.
    pub(crate) fn bounds(&self) -> Bounds {
        self.nodes.first().map_or(Bounds::EMPTY, |root| root.bounds)
    }

    /// Visits the items of each leaf whose `lower_bound` is [within](worth_visiting) the limit,
    /// the more promising branch first. A visit returns the new limit.
    #[inline]
    pub(crate) fn search(
        &self,
        mut limit: f64,
        lower_bound: impl Fn(Bounds) -> f64,
        mut visit: impl FnMut(u32, f64) -> f64,
    ) {
        if self.nodes.is_empty() {
            return;
        }
        let rated = |index: u32| (index, lower_bound(self.nodes[index as usize].bounds));
        let (mut stack, mut depth) = ([(0, 0.0); MAX_DEPTH], 0);
        let (mut index, mut bound) = rated(0);
        loop {
            while !worth_visiting(bound, limit) {
                if depth == 0 {
                    return;
                }
                depth -= 1;
                (index, bound) = stack[depth];
            }
            let node = &self.nodes[index as usize];
            crate::counter::count(1);
            if node.count == 0 {
                let (one, other) = (rated(index + 1), rated(node.index));
                ((index, bound), stack[depth]) = if other.1 < one.1 {
                    (other, one)
                } else {
                    (one, other)
                };
                depth += usize::from(stack[depth].1 != f64::INFINITY);
                continue;
            }
            bound = f64::INFINITY;
            for &item in &self.items[node.index as usize..][..node.count as usize] {
                limit = visit(item, limit);
                if limit == STOP {
                    return;
                }
            }
        }
    }
}

/// A tie with the limit is visited, so that the caller can break it. An infinite bound is a miss.
#[inline(always)]
pub(crate) fn worth_visiting(bound: f64, limit: f64) -> bool {
    bound <= limit && bound != f64::INFINITY && limit != STOP
}

/// The lower bound that makes a search visit whatever meets `region`.
#[inline(always)]
pub(crate) fn meeting(region: Bounds) -> impl Fn(Bounds) -> f64 + Copy {
    move |bounds| match region.intersects(bounds) {
        true => 0.0,
        false => f64::INFINITY,
    }
}

fn split(boxes: &[Bounds], items: &mut [u32], first: u32, nodes: &mut Vec<Node>) -> Bounds {
    let own = nodes.len();
    nodes.push(Node {
        bounds: Bounds::EMPTY,
        index: first,
        count: items.len() as u32,
    });
    let box_of = |&item: &u32| boxes[item as usize];
    nodes[own].bounds = if items.len() <= LEAF_SIZE {
        // The order that selection leaves may differ between platforms.
        items.sort_unstable();
        items.iter().map(box_of).fold(Bounds::EMPTY, Bounds::union)
    } else {
        let spread = Bounds::of_points(items.iter().map(|item| box_of(item).center())).size();
        let key = |item: &u32| match box_of(item).center() {
            center if spread.x >= spread.y => center.x,
            center => center.y,
        };
        let half = items.len() / 2;
        items.select_nth_unstable_by(half, |a, b| key(a).total_cmp(&key(b)).then(a.cmp(b)));
        let (low, high) = items.split_at_mut(half);
        let low = split(boxes, low, first, nodes);
        (nodes[own].index, nodes[own].count) = (nodes.len() as u32, 0);
        low.union(split(boxes, high, first + half as u32, nodes))
    };
    nodes[own].bounds
}
