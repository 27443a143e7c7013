//! A tile's edges when it is flipped one way, and where they meet the sides of its cell.

use super::tile::{FLIP_X, FLIP_Y, TRANSPOSE};
use crate::math::{Vec2, sort_by};
use crate::surface::{CORNERS, Edge, EdgeKind};

/// A side of a cell. Its position in [`Side::ALL`] is its number.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Side(pub usize);

#[derive(Default)]
pub(super) struct Pattern {
    /// In the cell's own space. A line is listed once, by its front.
    pub edges: Vec<([Vec2; 2], EdgeKind)>,
    /// The vertices on each side, corners apart.
    pub marks: [Vec<Mark>; 4],
    /// The stretches of each side that are solid, in ascending order.
    pub solid: [Vec<[f64; 2]>; 4],
    pub fill: Fill,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Fill {
    /// Whether a tile has any area.
    pub is_solid: bool,
    /// Whether it has any edges but the four sides of its cell.
    pub is_shaped: bool,
}

impl Fill {
    pub(super) const FULL: Self = Self {
        is_solid: true,
        is_shaped: false,
    };
}

/// A vertex on a side.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Mark {
    /// How far along the side it is.
    pub at: f64,
    /// Whether an edge leaves it square to the side, and so would tilt if it moved.
    pub is_square: bool,
}

impl Side {
    /// Bottom, right, top and left.
    pub(super) const ALL: [Self; 4] = [Self(0), Self(1), Self(2), Self(3)];

    pub(super) fn opposite(self) -> Self {
        Self((self.0 + 2) % 4)
    }

    #[inline]
    pub(super) fn outward(self) -> [i32; 2] {
        [[0, -1], [1, 0], [0, 1], [-1, 0]][self.0]
    }

    /// The side that an edge is the whole of, with a solid on its inside.
    pub(super) fn along(ends: [Vec2; 2], kind: EdgeKind, size: Vec2) -> Option<Self> {
        let corner = |index: usize| CORNERS[index % 4].map(f64::from);
        let point = |[x, y]: [f64; 2]| Vec2::new(x * size.x, y * size.y);
        let is_whole = |side: &Self| ends == [corner(side.0), corner(side.0 + 1)].map(point);
        (Self::ALL.into_iter().find(is_whole)).filter(|_| kind == EdgeKind::Solid)
    }

    /// Whether it is the right side or the top.
    pub(super) fn is_high(self) -> bool {
        matches!(self.0, 1 | 2)
    }

    /// A point's coordinates along the side and across it. It is its own inverse.
    fn framed(self, point: Vec2) -> Vec2 {
        match self.0 % 2 {
            0 => point,
            _ => Vec2::new(point.y, point.x),
        }
    }

    pub(super) fn point(self, at: f64, size: Vec2) -> Vec2 {
        let across = if self.is_high() {
            self.framed(size).y
        } else {
            0.0
        };
        self.framed(Vec2::new(at, across))
    }

    /// How far along the side a point is, if it is on it.
    pub(super) fn locate(self, point: Vec2, size: Vec2) -> Option<f64> {
        let at = self.framed(point).x;
        (self.point(at, size) == point).then_some(at)
    }

    /// The stretch that an edge covers, if it runs along the side.
    pub(super) fn stretch(self, [start, end]: [Vec2; 2], size: Vec2) -> Option<[f64; 2]> {
        Some([self.locate(start, size)?, self.locate(end, size)?])
    }
}

impl Pattern {
    pub(super) fn new(edges: &[Edge], size: Vec2, flips: u8) -> Self {
        let flip = |mut point: Vec2| {
            if flips & TRANSPOSE != 0 {
                point = match size.x == size.y {
                    true => Vec2::new(point.y, point.x),
                    false => Vec2::new(point.y / size.y * size.x, point.x / size.x * size.y),
                };
            }
            let mirror = |bit, at, side| if flips & bit == 0 { at } else { side - at };
            Vec2::new(
                mirror(FLIP_X, point.x, size.x),
                mirror(FLIP_Y, point.y, size.y),
            )
        };
        let mut pattern = Self::default();
        for edge in edges {
            let mut ends = edge.ends().map(flip);
            // A mirror would put the outside on the left.
            if flips.count_ones() % 2 == 1 {
                ends.reverse();
            }
            pattern.add(ends, edge.kind, size);
        }
        for stretches in &mut pattern.solid {
            sort_by(stretches, |a, b| a[0].total_cmp(&b[0]));
        }
        pattern
    }

    fn add(&mut self, ends: [Vec2; 2], kind: EdgeKind, size: Vec2) {
        self.edges.push((ends, kind));
        self.fill.is_solid |= kind == EdgeKind::Solid;
        self.fill.is_shaped |= Side::along(ends, kind, size).is_none();
        for side in Side::ALL {
            if let (Some([from, to]), EdgeKind::Solid) = (side.stretch(ends, size), kind) {
                self.solid[side.0].push([from.min(to), from.max(to)]);
            }
            let is_square = side.framed(ends[0]).x == side.framed(ends[1]).x;
            let on_side = ends.into_iter().filter_map(|end| side.locate(end, size));
            for at in on_side.filter(|&at| 0.0 < at && at < side.framed(size).x) {
                let marks = &mut self.marks[side.0];
                match marks.iter_mut().find(|mark| mark.at == at) {
                    Some(mark) => mark.is_square |= is_square,
                    None => marks.push(Mark { at, is_square }),
                }
            }
        }
    }
}
