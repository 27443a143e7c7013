//! Two shapes as a mover and a target, and the search of their pairs of convex pieces.

use super::Hit;
use super::SweptBox;
use super::difference::Meeting;
use super::piece::Piece;
use crate::geometry::exact;
use crate::math::tree::worth_visiting;
use crate::math::{Bounds, Vec2, tolerance};
use crate::shape::{Form, Outline, Posed};
use crate::surface::Edge;

/// In slacks. It makes the rounding band, so that no box is missed.
const PADDING: f64 = 16.0;

/// The mover comes first in every array.
pub(super) struct Roles<'a> {
    /// Whether the mover is the caller's second shape, since only a target can be a plane.
    pub is_swapped: bool,
    pub posed: [Posed<'a>; 2],
    /// The gap within which the shapes count as flush.
    pub slack: f64,
    pieces: [Pieces<'a>; 2],
}

#[allow(
    clippy::large_enum_variant,
    reason = "a box would allocate in every cast"
)]
enum Pieces<'a> {
    Whole(Piece),
    Edges(Outline<'a>),
}

/// A piece in its shape's own space, and for a concave shape the edge that it is.
pub(super) type Portion<'a> = (&'a Piece, Option<&'a Edge>);

impl<'a> Roles<'a> {
    /// Two planes that no move can part give `None`.
    #[inline]
    pub(super) fn new(a: Posed<'a>, b: Posed<'a>) -> Option<Self> {
        let rank = |posed: Posed<'_>| posed.plane().map(|plane| plane.solid);
        let is_swapped = rank(a) > rank(b);
        let posed @ [mover, target] = if is_swapped { [b, a] } else { [a, b] };
        let mut pieces = posed.map(Pieces::of);
        if let (Form::Plane(own), Some(one), Some(other)) =
            (&mover.shape.form, mover.plane(), target.plane())
        {
            let nested = one.solid && one.normal.dot(other.normal) > 0.0;
            if nested || exact::side(Vec2::ZERO, one.raw_normal, other.raw_normal).is_ne() {
                return None;
            }
            // A parallel plane arrives when any point of it does.
            pieces[0] = Pieces::Whole(Piece::point(own.point, own.radius));
        }
        Some(Self {
            is_swapped,
            posed,
            slack: tolerance::FLUSH * (magnitude(a) + magnitude(b)),
            pieces,
        })
    }

    pub(super) fn convex_pieces(&self) -> Option<[&Piece; 2]> {
        match &self.pieces {
            [Pieces::Whole(mover), Pieces::Whole(target)] => Some([mover, target]),
            _ => None,
        }
    }

    /// The hit on the caller's second shape. `point` is on the target.
    pub(super) fn hit(&self, meeting: &Meeting, point: Vec2) -> Hit {
        let Meeting {
            distance,
            depth,
            normal,
        } = *meeting;
        let hit = match self.is_swapped {
            true => Hit::new(distance, point - normal * depth, -normal),
            false => Hit::new(distance, point, normal),
        };
        Hit {
            started_inside: depth > 0.0,
            ..hit
        }
    }

    /// Visits the pairs of pieces that may meet by `limit`. A visit returns the new limit.
    ///
    /// `swept(side, bounds)` is how a box in the other shape's space moves through that of `side`.
    #[inline]
    pub(super) fn search(
        &self,
        mut limit: f64,
        swept: impl Fn(usize, Bounds) -> SweptBox,
        mut visit: impl FnMut([Portion<'_>; 2]) -> f64,
    ) {
        let padded = |side, bounds: Option<Bounds>| {
            bounds.map_or(SweptBox::EVERYWHERE, |bounds| {
                swept(side, bounds).grown(PADDING * self.slack)
            })
        };
        let [movers, targets] = &self.pieces;
        let outer = match movers {
            Pieces::Whole(_) => SweptBox::EVERYWHERE,
            Pieces::Edges(_) => padded(0, targets.bounds()),
        };
        movers.search(limit, outer, |mover| {
            targets.search(limit, padded(1, mover.0.bounds()), |target| {
                limit = visit([mover, target]);
                limit
            });
            limit
        });
    }
}

impl<'a> Pieces<'a> {
    #[inline]
    fn of(posed: Posed<'a>) -> Self {
        match &posed.shape.form {
            Form::Concave(concave) => Self::Edges(concave.exposed_edges()),
            _ => Self::Whole(Piece::whole(posed)),
        }
    }

    fn bounds(&self) -> Option<Bounds> {
        match self {
            Self::Whole(piece) => piece.bounds(),
            Self::Edges(outline) if outline.bounds().is_empty() => None,
            Self::Edges(outline) => Some(outline.bounds().grown(outline.greatest_radius())),
        }
    }

    #[inline]
    fn search(&self, limit: f64, swept: SweptBox, mut visit: impl FnMut(Portion<'_>) -> f64) {
        match self {
            Self::Whole(piece) => {
                if worth_visiting(piece.bounds().map_or(0.0, |b| swept.time_to(b)), limit) {
                    visit((piece, None));
                }
            }
            Self::Edges(outline) => {
                let swept = swept.grown(outline.greatest_radius());
                outline.search(
                    limit,
                    |bounds| swept.time_to(bounds),
                    |edge| visit((&Piece::edge(edge), Some(edge))),
                );
            }
        }
    }
}

/// An upper bound on the coordinates that a shape is given by.
fn magnitude(posed: Posed<'_>) -> f64 {
    match &posed.shape.form {
        Form::Plane(plane) => {
            2.0 * (posed.pose.position().max_abs() + plane.point.max_abs()) + plane.radius
        }
        _ => posed.max_abs(),
    }
}
