//! What a core covers along a segment, exactly.
//!
//! ```text
//!          +-------+-----+          Each side of the segment has a winding number, as if a line ran
//!   p------|-------+=====+---q      infinitely close to it there. The numbers change only where an
//!          +-------+                edge meets the segment, and those places are put in order
//!   left  0    1      1    0        without being worked out. A seam is covered on both sides.
//!   right 0    1      0    0
//! ```

use std::cmp::Ordering;

use smallvec::SmallVec;

use super::edges::Edges;
use crate::geometry::exact::{crossing_order, side, turn};
use crate::geometry::hull::by_x_then_y;
use crate::math::{Bounds, Vec2, sort_by};
use crate::surface::{Edge, EdgeKind};

/// How many solids lie on each side of a stretch, and how many lines run along it.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Cover {
    left: i32,
    right: i32,
    lines: i32,
}

impl Cover {
    pub(super) fn is_left(self) -> bool {
        self.left != 0
    }

    pub(super) fn is_right(self) -> bool {
        self.right != 0
    }

    pub(super) fn is_on_line(self) -> bool {
        self.lines != 0
    }

    pub(super) fn is_inside(self) -> bool {
        self.is_left() && self.is_right()
    }

    pub(super) fn is_outside(self) -> bool {
        self == Self::default()
    }

    fn add(&mut self, other: Self) {
        self.left += other.left;
        self.right += other.right;
        self.lines += other.lines;
    }
}

/// The cover of one core changes where a line crosses the segment.
struct Change {
    line: [Vec2; 2],
    core: usize,
    by: Cover,
}

/// The cover just after `p`, on the way to `q`, which differs from it.
pub(super) fn cover_after(core: &Edges<'_>, [p, q]: [Vec2; 2]) -> Cover {
    let (mut cover, way) = (Cover::default(), by_x_then_y(&p, &q));
    let order = |a: f64, b: f64| a.partial_cmp(&b).unwrap_or(Ordering::Equal);
    let ray = Bounds::new(p, [f64::INFINITY, p.y]);
    core.any_where(&|bounds| ray.intersects(bounds), &mut |edge| {
        let [a, b] = edge.ends();
        let beside = side(a, b, p).then_with(|| side(a, b, q));
        if edge.kind != EdgeKind::Solid {
            let is_ahead = |end: &Vec2| by_x_then_y(&p, end) == way;
            cover.lines += i32::from(beside.is_eq() && is_ahead(&a) != is_ahead(&b));
            return false;
        }
        // The winding number of a point that has moved toward `q`, and then far less to one hand.
        let winding = |hand: fn(Ordering) -> Ordering| {
            let rise = order(q.y, p.y).then(hand(order(q.x, p.x)));
            let is_below = |end: Vec2| order(p.y, end.y).then(rise).is_gt();
            let beside = beside.then(hand(sign(by_x_then_y(&a, &b) == way)));
            match (is_below(a), is_below(b)) {
                (true, false) => i32::from(beside.is_gt()),
                (false, true) => -i32::from(beside.is_lt()),
                _ => 0,
            }
        };
        cover.left += winding(|it| it);
        cover.right += winding(Ordering::reverse);
        false
    });
    cover
}

fn sign(is_positive: bool) -> Ordering {
    is_positive.cmp(&!is_positive)
}

/// Whether the covers of some cores pass a test, on any stretch of a segment that has length.
pub(super) fn any_stretch<const N: usize>(
    cores: [&Edges<'_>; N],
    ends @ [p, q]: [Vec2; 2],
    test: &dyn Fn([Cover; N]) -> bool,
) -> bool {
    let mut changes = SmallVec::<[Change; 8]>::new();
    for (core, edges) in cores.iter().enumerate() {
        edges.any_near(Bounds::new(p, q), &mut |edge| {
            changes_at(edge, ends, &mut |line @ [a, b], by| {
                if (side(a, b, p) as i8) * (side(a, b, q) as i8) < 0 {
                    changes.push(Change { line, core, by });
                }
            });
            false
        });
    }
    walk(
        cores.map(|it| cover_after(it, ends)),
        &mut changes,
        ends,
        test,
    )
}

/// The same for the whole line through two points.
pub(super) fn any_stretch_of_line(
    edges: &Edges<'_>,
    ends: [Vec2; 2],
    test: &dyn Fn([Cover; 1]) -> bool,
) -> bool {
    let mut changes = Vec::new();
    edges.any(&mut |edge| {
        changes_at(edge, ends, &mut |line, by| {
            changes.push(Change { line, core: 0, by });
        });
        false
    });
    walk([Cover::default()], &mut changes, ends, test)
}

fn walk<const N: usize>(
    mut covers: [Cover; N],
    changes: &mut [Change],
    ends: [Vec2; 2],
    test: &dyn Fn([Cover; N]) -> bool,
) -> bool {
    let order = |one: &Change, other: &Change| crossing_order(ends, one.line, other.line);
    test(covers) || {
        sort_by(changes, order);
        changes.chunk_by(|a, b| order(a, b).is_eq()).any(|place| {
            place.iter().for_each(|it| covers[it.core].add(it.by));
            test(covers)
        })
    }
}

/// Gives the changes that an edge makes along the line from `p` through `q`.
fn changes_at(edge: &Edge, [p, q]: [Vec2; 2], each: &mut dyn FnMut([Vec2; 2], Cover)) {
    let [from, to] = edge.ends().map(|end| side(p, q, end));
    if edge.kind == EdgeKind::Solid && from != to {
        let step = turn(edge.ends(), [p, q]) as i32;
        let cover = Cover {
            left: step * i32::from(from.is_gt() != to.is_gt()),
            right: step * i32::from(from.is_lt() != to.is_lt()),
            lines: 0,
        };
        each(edge.ends(), cover);
    } else if edge.kind != EdgeKind::Solid && from.is_eq() && to.is_eq() {
        let step = sign(by_x_then_y(&edge.start, &edge.end) == by_x_then_y(&p, &q)) as i32;
        for (end, lines) in [(edge.start, step), (edge.end, -step)] {
            let across = match p.x == q.x {
                true => Vec2::new(other_than(end.x), end.y),
                false => Vec2::new(end.x, other_than(end.y)),
            };
            let cover = Cover {
                lines,
                ..Cover::default()
            };
            each([end, across], cover);
        }
    }
}

pub(super) fn other_than(value: f64) -> f64 {
    if value == 0.0 { 1.0 } else { 0.0 }
}
