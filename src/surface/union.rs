//! Removes seams: finds the exposed edges of the union of some solids, for a compound or a weld.
//!
//! ```text
//!   +-----+--+--------+      Each edge is cut where another meets it. A piece is hidden if another
//!   |  A  :  :   B    |      edge faces it or repeats it, or if it lies in a solid. The pieces that
//!   +-----+--+--------+      are left are linked anew.
//! ```
//!
//! What becomes of an edge depends only on the edges that meet it. So the union can be worked out
//! within a window, and comes out the same there for any larger one.

use std::cell::Cell;

use smallvec::SmallVec;

use super::{Edge, EdgeKind, push_ring};
use crate::math::tree::{Tree, meeting};
use crate::math::{Bounds, Vec2, max, min, sort_by, tolerance};

/// In weld distances. Ends this near each other are one vertex: each may have been moved to a cut,
/// and that to the next.
const JOINT: f64 = 4.0;

/// The edges to join, all in one space.
pub(crate) struct Union<'a> {
    pub edges: &'a [Edge],
    /// Edges with one owner have no seam between them.
    pub owners: &'a [u32],
    /// Only the pieces that reach into one are found. With none, they all are.
    pub windows: &'a [Bounds],
    /// The least rounding error of a vertex.
    pub slack: f64,
    /// Whether gaps and lips within the [weld distance](tolerance::weld) are closed.
    pub closes_gaps: bool,
    /// Whether a point is in a solid that can hide the edge at an index.
    pub is_covered: &'a dyn Fn(usize, Vec2) -> bool,
    /// How many more pairs of edges may be looked at.
    pub budget: &'a Cell<u64>,
}

/// An exposed stretch of an edge.
#[derive(Clone, Copy)]
pub(crate) struct ExposedPiece {
    /// The position of its edge in [`Union::edges`].
    pub source: usize,
    /// It ends exactly where the next piece starts.
    pub ends: [Vec2; 2],
    /// The pieces before and after it. There is none at a free end of a one-sided edge, and may be
    /// none outside the window.
    pub links: [Option<u32>; 2],
}

/// What is asked of an edge for each pair that it is in.
struct EdgeLine {
    normal: Vec2,
    length: f64,
    magnitude: f64,
}

/// A stretch of an edge that another runs along.
struct SharedStretch {
    span: [f64; 2],
    weld: f64,
    is_hidden: bool,
}

/// Whether two edges are in one layer. Solids join solids and lines join lines, of equal radius.
pub(crate) fn is_same_layer(one: &Edge, other: &Edge) -> bool {
    let class = |edge: &Edge| (edge.kind == EdgeKind::Solid, edge.is_one_sided());
    one.radius == other.radius && class(one) == class(other)
}

/// Whether some of these edges may lie inside a solid and yet be left by the union.
pub(crate) fn is_layered(edges: &[Edge]) -> bool {
    let stays = |edge: &Edge| edge.is_one_sided() || edge.start == edge.end;
    (edges.iter()).any(|edge| stays(edge) || !is_same_layer(edge, &edges[0]))
}

impl Union<'_> {
    /// `None` if the budget runs out.
    pub(crate) fn pieces(&self) -> Option<Vec<ExposedPiece>> {
        let line = |edge: &Edge| EdgeLine {
            normal: edge.normal().unwrap_or(Vec2::ZERO),
            length: edge.vector().length(),
            magnitude: edge.bounds().max_abs(),
        };
        let lines = Vec::from_iter(self.edges.iter().map(line));
        let greatest = lines.iter().map(|line| line.magnitude).fold(0.0, max);
        // No pair has a greater weld distance than either edge has with the farthest.
        let reach = |index: usize| self.weld(greatest, lines[index].length);
        let boxes = BoxIndex::new(self.edges.iter().map(Edge::bounds).collect());
        let mut pieces = Vec::with_capacity(self.edges.len());
        for (index, edge) in self.edges.iter().enumerate() {
            let mut peers = SmallVec::<[usize; 16]>::new();
            if !edge.is_one_sided() {
                self.spend(boxes.find(edge.bounds().grown(reach(index)), &mut peers))?;
            }
            if edge.is_exposed() {
                self.cut(index, &lines, &peers, &mut pieces)?;
            }
        }
        self.link(&mut pieces, &lines, &reach)?;
        Some(pieces)
    }

    fn spend(&self, count: usize) -> Option<()> {
        crate::counter::count(count);
        let left = self.budget.get().checked_sub(count as u64);
        self.budget.set(left.unwrap_or(0));
        left.map(drop)
    }

    fn band(&self, magnitude: f64) -> f64 {
        max(tolerance::band(magnitude), self.slack)
    }

    fn weld(&self, magnitude: f64, length: f64) -> f64 {
        self.band(magnitude) + f64::from(self.closes_gaps) * tolerance::weld(magnitude, length)
    }

    /// The rounding band and the weld distance of a pair.
    fn tolerances(&self, one: &EdgeLine, other: &EdgeLine) -> [f64; 2] {
        let magnitude = max(one.magnitude, other.magnitude);
        let weld = self.weld(magnitude, min(one.length, other.length));
        [self.band(magnitude), weld]
    }

    /// Adds the exposed pieces of one edge.
    fn cut(
        &self,
        index: usize,
        lines: &[EdgeLine],
        peers: &[usize],
        pieces: &mut Vec<ExposedPiece>,
    ) -> Option<()> {
        let (edge, line) = (&self.edges[index], &lines[index]);
        let at = |along: f64| edge.start + line.normal.perp() * along;
        // How far along the edge, the point, and the weld distance there.
        let mut cuts = SmallVec::<[(f64, Vec2, f64); 8]>::new();
        let mut shared = SmallVec::<[SharedStretch; 4]>::new();
        for &other in peers {
            let (peer, peer_line) = (&self.edges[other], &lines[other]);
            let is_own = self.owners[other] == self.owners[index];
            if is_own || peer_line.length == 0.0 || !is_same_layer(edge, peer) {
                continue;
            }
            let [band, weld] = self.tolerances(line, peer_line);
            let offsets = peer.ends().map(|end| end - edge.start);
            let heights @ [from, to] = offsets.map(|it| line.normal.dot(it));
            if min(from, to) > weld || max(from, to) < -weld {
                continue;
            }
            let along @ [first, last] = offsets.map(|it| line.normal.cross(it));
            let mut add = |along: f64, point| {
                if weld < along && along < line.length - weld {
                    cuts.push((along, point, weld));
                }
            };
            for end in (0..2).filter(|&end| heights[end].abs() <= weld) {
                match heights[end].abs() <= band {
                    true => add(along[end], peer.ends()[end]),
                    false => add(along[end], at(along[end])),
                }
            }
            if min(from, to) < -weld && max(from, to) > weld {
                // An end that is on the peer is where they meet, and the peer is cut there.
                let is_off = |end: &Vec2| peer_line.normal.dot(*end - peer.start).abs() > weld;
                if edge.ends().iter().all(is_off) {
                    let point = peer.start + peer.vector() * (from / (from - to));
                    add(line.normal.cross(point - edge.start), point);
                }
            }
            let span = [
                max(min(first, last), 0.0),
                min(max(first, last), line.length),
            ];
            if span[1] - span[0] > weld {
                let gaps = span.map(|at| from + (to - from) * ((at - first) / (last - first)));
                // A face behind this one may be the far side of a sliver or a spike, and so does not hide it.
                let is_behind = min(gaps[0], gaps[1]) < -band && max(gaps[0], gaps[1]) <= band;
                let faces = edge.kind == EdgeKind::Solid && !is_behind;
                let is_hidden = if first < last { other < index } else { faces };
                if max(gaps[0].abs(), gaps[1].abs()) <= weld {
                    shared.push(SharedStretch {
                        span,
                        weld,
                        is_hidden,
                    });
                }
            }
        }
        sort_by(&mut cuts, |one, other| one.0.total_cmp(&other.0));
        cuts.dedup_by(|later, earlier| later.0 - earlier.0 <= min(later.2, earlier.2));
        cuts.push((line.length, edge.end, 0.0));

        let clipped = (self.windows.iter()).filter_map(|it| edge.clipped_to(it.grown(edge.radius)));
        let whole = self.windows.is_empty().then_some([0.0, 1.0]);
        let known = SmallVec::<[_; 2]>::from_iter(
            clipped.chain(whole).map(|it| it.map(|at| at * line.length)),
        );
        let mut start = (0.0, edge.start);
        for (along, point, _) in cuts {
            // One edge may have as many pieces as there are edges, and each piece may read them all.
            self.spend(1 + shared.len())?;
            // Beyond the windows, not all the edges that cut it are known.
            let mut spans = known
                .iter()
                .map(|it| [max(start.0, it[0]), min(along, it[1])]);
            let middle = spans
                .find(|it| it[0] <= it[1])
                .map(|it| it[0].midpoint(it[1]));
            let (mut is_exposed, mut clearance) = (middle.is_some(), self.band(line.magnitude));
            let middle = middle.unwrap_or(along);
            for it in (shared.iter()).filter(|it| it.span[0] <= middle && middle <= it.span[1]) {
                (is_exposed, clearance) = (is_exposed && !it.is_hidden, max(clearance, it.weld));
            }
            let outside = at(middle) + line.normal * (2.0 * clearance);
            if is_exposed && !(edge.kind == EdgeKind::Solid && (self.is_covered)(index, outside)) {
                pieces.push(ExposedPiece {
                    source: index,
                    ends: [start.1, point],
                    links: [None; 2],
                });
            }
            start = (along, point);
        }
        Some(())
    }

    /// Where several pieces start at one's end, the rightmost follows it, so that solids which meet
    /// at a point make an inside corner. Ends that meet exactly go first, so that no short piece is
    /// skipped. The rest then close a gap, or turn back along the other side of a line.
    fn link(
        &self,
        pieces: &mut [ExposedPiece],
        lines: &[EdgeLine],
        reach: &dyn Fn(usize) -> f64,
    ) -> Option<()> {
        let starts = pieces.iter().map(|it| Bounds::new(it.ends[0], it.ends[0]));
        let (starts, mut near) = (BoxIndex::new(starts.collect()), SmallVec::new());
        for is_exact in [true, false] {
            for own in 0..pieces.len() {
                let ExposedPiece {
                    source,
                    ends: [_, end],
                    links: [_, None],
                } = pieces[own]
                else {
                    continue;
                };
                let (edge, line) = (&self.edges[source], &lines[source]);
                if line.length == 0.0 {
                    pieces[own].links = [Some(own as u32); 2];
                    continue;
                }
                near.clear();
                let region = Bounds::around(end, Vec2::splat(JOINT * reach(source)));
                self.spend(starts.find(region, &mut near))?;
                // The sine and cosine of the turn. Going back is the leftmost turn of all.
                let turn = |next: usize| {
                    let other = &lines[pieces[next].source];
                    let sine = line.normal.cross(other.normal);
                    let blur = self.tolerances(line, other)[1] / min(line.length, other.length);
                    let cosine = line.normal.dot(other.normal);
                    (if sine.abs() <= blur { 0.0 } else { sine }, cosine)
                };
                near.retain(|&mut next| {
                    let (piece, source) = (&pieces[next], pieces[next].source);
                    let within = self.tolerances(line, &lines[source])[usize::from(!is_exact)];
                    (next != own && piece.links[0].is_none() && lines[source].length > 0.0)
                        && is_same_layer(edge, &self.edges[source])
                        && (piece.ends[0] - end).max_abs() <= JOINT * within
                        && !(is_exact && matches!(turn(next), (0.0, ..0.0)))
                });
                let angle = |&next: &usize| {
                    let (sine, cosine) = turn(next);
                    libm::atan2(sine, cosine)
                };
                let rightmost = (near.iter().copied()).min_by(|a, b| angle(a).total_cmp(&angle(b)));
                if let Some(next) = rightmost {
                    (pieces[own].links[1], pieces[own].ends[1]) =
                        (Some(next as u32), pieces[next].ends[0]);
                    pieces[next].links[0] = Some(own as u32);
                }
            }
        }
        Some(())
    }
}

/// The pieces as rings of edges. A chain with free ends is closed by hidden edges.
pub(crate) fn rings(edges: &[Edge], pieces: &[ExposedPiece]) -> Vec<Edge> {
    let (mut rings, mut is_done) = (Vec::new(), vec![false; pieces.len()]);
    let heads = (0..pieces.len()).filter(|&index| pieces[index].links[0].is_none());
    for first in heads.chain(0..pieces.len()) {
        let (mut ring, mut next) = (Vec::new(), Some(first));
        while let Some(at) = next.filter(|&at| !std::mem::replace(&mut is_done[at], true)) {
            let ExposedPiece {
                source,
                ends: [start, end],
                links,
            } = pieces[at];
            ring.push(Edge {
                start,
                end,
                ..edges[source]
            });
            next = links[1].map(|it| it as usize);
        }
        let hidden = |edge: Edge| Edge {
            kind: EdgeKind::Hidden,
            ..edge
        };
        match (ring.first().copied().zip(ring.last().copied()), next) {
            (Some((head, _)), None) if head.is_one_sided() => {
                let back = Vec::from_iter(ring.iter().rev().map(|it| hidden(it.reversed())));
                ring.extend(back);
            }
            // It goes on beyond the window. Inside corners there leave nothing to rest on.
            (Some((head, tail)), None) => {
                let out = |edge: &Edge, end: Vec2| end - edge.vector().perp();
                let path = [
                    tail.end,
                    out(&tail, tail.end),
                    out(&head, head.start),
                    head.start,
                ];
                let detour = |ends: &[Vec2]| Edge {
                    start: ends[0],
                    end: ends[1],
                    ..hidden(tail)
                };
                ring.extend(path.windows(2).map(detour));
            }
            _ => {}
        }
        push_ring(&mut rings, ring);
    }
    rings
}

/// Finds boxes by a tree, unless they are so few that looking at each is quicker.
pub(crate) struct BoxIndex(Vec<Bounds>, Option<Tree>);

impl BoxIndex {
    const FEW: usize = 48;

    pub(crate) fn new(boxes: Vec<Bounds>) -> Self {
        let tree = (boxes.len() > Self::FEW).then(|| Tree::new(&boxes));
        Self(boxes, tree)
    }

    /// Fills an empty list with those that meet a region, in order, and returns how many.
    pub(crate) fn find(&self, region: Bounds, found: &mut SmallVec<[usize; 16]>) -> usize {
        let meets = |&index: &usize| self.0[index].intersects(region);
        match &self.1 {
            None => found.extend((0..self.0.len()).filter(meets)),
            Some(tree) => {
                tree.search(0.0, meeting(region), |index, limit| {
                    found.extend(Some(index as usize).filter(meets));
                    limit
                });
                found.sort_unstable();
            }
        }
        found.len()
    }
}
