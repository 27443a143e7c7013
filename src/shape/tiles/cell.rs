//! The edges of one cell: its tile's, welded to the four tiles beside it, less what those cover.

use super::chunk::Cell;
use super::pattern::{Mark, Pattern, Side};
use crate::math::Vec2;
use crate::surface::{Edge, EdgeKind, FIRST_SHAPED_ID, Part, cell_number};

/// A cell's share of the outline.
pub(super) enum Exposure {
    /// It has no edges but whole sides, so it is solid throughout or not at all.
    Sides([bool; 4]),
    Listed(CellEdges),
}

/// In the map's space.
pub(super) struct CellEdges {
    /// The exposed ones. The back of a line comes right after its front.
    pub edges: Vec<Edge>,
    /// The whole outline of the cell's solid, which tells what is inside it.
    pub rings: Vec<[Vec2; 2]>,
}

pub(super) struct Neighborhood<'a> {
    pub cell: Cell,
    pub size: Vec2,
    pub weld: f64,
    pub own: &'a Pattern,
    /// The tile beyond each side.
    pub beside: [Option<&'a Pattern>; 4],
}

impl Neighborhood<'_> {
    pub(super) fn exposure(&self) -> Exposure {
        let (mut edges, mut sides) = (Vec::new(), Some([false; 4]));
        let mut push = |local: [Vec2; 2], kind| {
            let ends @ [start, end] = local.map(|end| self.placed(end));
            if start != end {
                match (Side::along(local, kind, self.size), &mut sides) {
                    (Some(side), Some(sides)) => sides[side.0] = true,
                    _ => sides = None,
                }
                edges.push(Edge {
                    id: FIRST_SHAPED_ID + edges.len() as u32,
                    prev: self.vertex_number(start),
                    next: self.vertex_number(end),
                    seed: start.x < end.x || kind != EdgeKind::Solid,
                    ..Edge::new(ends, Part::Tile(self.cell), kind)
                });
            }
        };
        for &(ends, kind) in &self.own.edges {
            let ends @ [start, end] = ends.map(|end| self.welded(end));
            if kind == EdgeKind::Solid {
                self.exposed(ends, |ends| push(ends, kind));
            } else {
                push(ends, kind);
                let is_one_sided = kind == EdgeKind::OneSided;
                let back = [EdgeKind::Back, EdgeKind::Hidden][usize::from(is_one_sided)];
                push([end, start], back);
            }
        }
        if let Some(sides) = sides {
            return Exposure::Sides(sides);
        }
        edges.shrink_to_fit();
        let solid = (self.own.edges.iter()).filter(|(_, kind)| *kind == EdgeKind::Solid);
        let rings = solid.map(|(ends, _)| ends.map(|end| self.placed(self.welded(end))));
        let rings = rings.collect();
        Exposure::Listed(CellEdges { edges, rings })
    }

    /// Gives the stretches of a solid's edge that no solid lies against.
    fn exposed(&self, ends: [Vec2; 2], mut each: impl FnMut([Vec2; 2])) {
        let against =
            |side: Side| Some((side, side.stretch(ends, self.size)?, self.beside[side.0]?));
        let Some((side, [from, to], other)) = Side::ALL.into_iter().find_map(against) else {
            return each(ends);
        };
        let mut keep = |low: f64, high: f64| {
            if low < high {
                let stretch = if from < to { [low, high] } else { [high, low] };
                each(stretch.map(|at| side.point(at, self.size)));
            }
        };
        let (mut low, high) = (from.min(to), from.max(to));
        for covered in &other.solid[side.opposite().0] {
            let [start, end] = covered.map(|at| self.moved(at, side.opposite(), other, self.own));
            keep(low, start.min(high));
            low = low.max(end);
        }
        keep(low, high);
    }

    fn welded(&self, point: Vec2) -> Vec2 {
        let weld = |side: Side| {
            let (at, other) = (side.locate(point, self.size)?, self.beside[side.0]?);
            Some(side.point(self.moved(at, side, self.own, other), self.size))
        };
        Side::ALL.into_iter().find_map(weld).unwrap_or(point)
    }

    /// Where a vertex on a side of `own` goes. Two vertices join only if each is the other's
    /// nearest, so none passes another. Both cells work out the same answer.
    fn moved(&self, at: f64, side: Side, own: &Pattern, other: &Pattern) -> f64 {
        let (own, other) = (&own.marks[side.0], &other.marks[side.opposite().0]);
        let nearest = |marks: &[Mark], to: f64| {
            let rank = |mark: &Mark| [(mark.at - to).abs(), mark.at].map(f64::to_bits);
            marks.iter().copied().min_by_key(rank)
        };
        let partner = nearest(other, at).filter(|it| (it.at - at).abs() <= self.weld);
        let yields_to = |partner: &Mark| {
            nearest(own, partner.at).is_some_and(|mark| {
                let is_firmer = (mark.is_square, side.is_high()) > (partner.is_square, false);
                mark.at == at && !is_firmer
            })
        };
        partner.filter(yields_to).map_or(at, |partner| partner.at)
    }

    /// A point on a side gets the same bits from the cells on both sides.
    fn placed(&self, point: Vec2) -> Vec2 {
        let along = |index: i32, at: f64, side: f64| match at == side {
            true => (f64::from(index) + 1.0) * side,
            false => f64::from(index) * side + at,
        };
        Vec2::new(
            along(self.cell[0], point.x, self.size.x),
            along(self.cell[1], point.y, self.size.y),
        )
    }

    /// Names a vertex in a feature id, the same from every cell that has it.
    fn vertex_number(&self, point: Vec2) -> u32 {
        /// Odd, and with its bits well mixed: 2⁶⁴ over the golden ratio.
        const MIXER: u64 = 0x9e37_79b9_7f4a_7c15;
        let (least, most) = (self.placed(Vec2::ZERO), self.placed(self.size));
        let line = |index: i32, at: f64, ends: [f64; 2]| {
            Some(index.wrapping_add(ends.iter().position(|&end| end == at)? as i32))
        };
        let x = line(self.cell[0], point.x, [least.x, most.x]);
        if let Some(corner) = x.zip(line(self.cell[1], point.y, [least.y, most.y])) {
            return cell_number(corner.into());
        }
        let mix = |bits: u64| (bits ^ bits >> 32).wrapping_mul(MIXER);
        (mix(mix(point.x.to_bits()) ^ point.y.to_bits()) >> 32) as u32
    }
}
