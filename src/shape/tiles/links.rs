//! Which edge follows which, among those that meet at a vertex.

use crate::math::sort_by;
use smallvec::SmallVec;

use crate::surface::{Edge, EdgeKind};

pub(super) type Spokes = SmallVec<[Edge; 2]>;

/// The edge after `edge`, or else the one before it. `gather` lists the edges that leave that vertex,
/// or else arrive at it, and are of its kind: solid, two-sided or one-sided.
#[inline]
pub(super) fn partner(
    edge: &Edge,
    is_next: bool,
    gather: impl Fn(bool, &mut Spokes),
) -> Option<Edge> {
    let mut options = Spokes::new();
    gather(is_next, &mut options);
    if let [only] = options[..] {
        return Some(only);
    }
    if edge.kind == EdgeKind::Solid {
        let mut alike = Spokes::new();
        gather(!is_next, &mut alike);
        return at_pinch(edge, is_next, &options, &alike);
    }
    // Two lines that meet end to end run on. At a fork, each turns back along its other side.
    let is_front = matches!(edge.kind, EdgeKind::Front | EdgeKind::OneSided);
    let twin = (edge.part, if is_front { edge.id + 1 } else { edge.id - 1 });
    let runs_on = |other: &&Edge| {
        let faces_alike = other.kind == edge.kind || !edge.is_one_sided();
        options.len() == 2 && other.key() != twin && faces_alike
    };
    let turns_back = || options.iter().find(|other| other.key() == twin);
    options.iter().find(runs_on).or_else(turns_back).copied()
}

/// Solids that meet at a point make inside corners, since nothing can pass between them. Going
/// round the vertex, edges pair up as brackets do, so each has one partner whatever the angles.
#[cold]
fn at_pinch(edge: &Edge, is_next: bool, options: &[Edge], alike: &[Edge]) -> Option<Edge> {
    let spoke = |edge: &Edge, is_option: bool| {
        let away = edge.vector() * if is_option == is_next { 1.0 } else { -1.0 };
        (libm::atan2(away.y + 0.0, away.x), is_option, *edge)
    };
    let mut spokes: Vec<_> = (options.iter().map(|edge| spoke(edge, true)))
        .chain(alike.iter().map(|edge| spoke(edge, false)))
        .collect();
    sort_by(&mut spokes, |a, b| {
        a.0.total_cmp(&b.0).then(a.2.key().cmp(&b.2.key()))
    });
    let own = spokes.iter().position(|it| it.2.is(edge))?;
    spokes.rotate_left(own);
    if !is_next {
        spokes[1..].reverse();
    }
    let mut open = 0;
    let closes = |&(_, is_option, _): &(f64, bool, Edge)| {
        open += if is_option { -1 } else { 1 };
        open == 0
    };
    spokes.into_iter().find(closes).map(|(.., edge)| edge)
}
