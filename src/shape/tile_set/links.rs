//! Which edge follows which, among those that meet at a vertex.

use smallvec::SmallVec;

use crate::math::Vec2;
use crate::surface::{Edge, EdgeKind};

/// The edges of one kind that meet at a vertex: solid, two-sided or one-sided. As many arrive as
/// leave.
#[derive(Default)]
pub(super) struct Junction<'a> {
    /// Those that arrive, and those that leave.
    edges: [SmallVec<[&'a Edge; 4]>; 2],
}

impl<'a> Junction<'a> {
    /// Takes in those of a cell's edges that meet at `vertex` and are of the kind of `edge`.
    pub(super) fn gather(&mut self, vertex: Vec2, edge: &Edge, cell: &'a [Edge]) {
        let kind = |edge: &Edge| (edge.kind == EdgeKind::Solid, edge.is_one_sided());
        for other in cell {
            if (other.start == vertex || other.end == vertex) && kind(other) == kind(edge) {
                self.edges[usize::from(other.start == vertex)].push(other);
            }
        }
    }

    /// The edge after `edge`, or else the one before it.
    pub(super) fn partner(&self, edge: &Edge, forward: bool) -> Option<&'a Edge> {
        let options = &self.edges[usize::from(forward)];
        if let [only] = options[..] {
            return Some(only);
        }
        if edge.kind == EdgeKind::Solid {
            return self.solid_partner(edge);
        }
        // Two lines that meet end to end run on. At a fork, each turns back along its other side.
        let is_front = matches!(edge.kind, EdgeKind::Front | EdgeKind::OneSided);
        let twin = (edge.part, if is_front { edge.id + 1 } else { edge.id - 1 });
        let runs_on = |other: &&Edge| {
            let faces_alike = other.kind == edge.kind || !edge.is_one_sided();
            options.len() == 2 && other.key() != twin && faces_alike
        };
        let mut options = options.iter().copied();
        (options.clone().find(runs_on)).or_else(|| options.find(|other| other.key() == twin))
    }

    /// Solids that meet at a point make inside corners, since nothing can pass between them. Going
    /// round the vertex, edges pair up as brackets do, so each has one partner whatever the angles.
    fn solid_partner(&self, edge: &Edge) -> Option<&'a Edge> {
        let spoke = |edge: &'a Edge, leaves: bool| {
            let away = edge.vector() * if leaves { 1.0 } else { -1.0 };
            (libm::atan2(away.y + 0.0, away.x), leaves, edge)
        };
        let [arriving, leaving] = &self.edges;
        let mut spokes: Vec<_> = (arriving.iter().map(|edge| spoke(edge, false)))
            .chain(leaving.iter().map(|edge| spoke(edge, true)))
            .collect();
        spokes.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.2.key().cmp(&b.2.key())));
        let own = spokes.iter().position(|it| it.2.key() == edge.key())?;
        let own_leaves = spokes[own].1;
        spokes.rotate_left(own);
        if own_leaves {
            spokes[1..].reverse();
        }
        let mut open = 0;
        let closes = |&(_, leaves, _): &(f64, bool, &Edge)| {
            open += if leaves == own_leaves { 1 } else { -1 };
            open == 0
        };
        spokes.into_iter().find(closes).map(|(.., edge)| edge)
    }
}
