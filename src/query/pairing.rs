//! Two shapes as a mover and a target, and the search of their pairs of pieces.

use super::difference::{Manner, Meeting};
use super::piece::Piece;
use super::probe::Probe;
use super::rim::{Rim, Verdict, Visitor};
use crate::geometry::exact;
use crate::math::tree::worth_visiting;
use crate::math::{Bounds, Pose, Vec2, tolerance};
use crate::shape::{Backing, Form, Outline, Part, Posed};

/// The mover comes first in every array.
pub(super) struct Pairing<'a> {
    /// Whether the mover is the caller's second shape, since only a target can be a plane.
    pub swapped: bool,
    pub posed: [Posed<'a>; 2],
    /// The gap within which the shapes count as flush.
    pub slack: f64,
    pieces: [Pieces<'a>; 2],
}

enum Pieces<'a> {
    Whole(Piece),
    Edges(Outline<'a>),
}

/// A piece in its shape's own space, and for a concave shape the edge that it is.
#[derive(Clone, Copy)]
pub(super) struct Portion<'a> {
    pub piece: &'a Piece,
    pub rim: Option<Rim<'a>>,
}

/// A meeting that the outlines bear out.
#[derive(Clone, Copy)]
pub(super) struct Judged {
    /// Out of the target.
    pub normal: Vec2,
    /// Whether the lone pieces met at a seam, so that the normal is an edge's own.
    pub at_seam: bool,
}

impl<'a> Pairing<'a> {
    /// Two planes that no move can part give `None`.
    #[inline]
    pub(super) fn new(a: Posed<'a>, b: Posed<'a>) -> Option<Self> {
        let rank = |posed: Posed<'_>| posed.plane().map(|plane| plane.solid);
        let swapped = rank(a) > rank(b);
        let posed @ [mover, target] = if swapped { [b, a] } else { [a, b] };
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
            swapped,
            posed,
            slack: tolerance::FLUSH * (magnitude(a) + magnitude(b)),
            pieces,
        })
    }

    pub(super) fn is_concave(&self) -> bool {
        (self.pieces.iter()).any(|pieces| matches!(pieces, Pieces::Edges(_)))
    }

    /// Visits the pairs of pieces that may meet by `limit`. A visit returns the new limit.
    ///
    /// `probe(side, bounds)` is how a box in the other shape's space moves through that of `side`.
    #[inline]
    pub(super) fn search(
        &self,
        mut limit: f64,
        probe: impl Fn(usize, Bounds) -> Probe,
        mut visit: impl FnMut([Portion<'_>; 2]) -> f64,
    ) {
        let padded = |side, bounds: Option<Bounds>| {
            bounds.map_or(Probe::EVERYWHERE, |bounds| {
                probe(side, bounds).grown(16.0 * self.slack)
            })
        };
        let [movers, targets] = &self.pieces;
        let outer = match movers {
            Pieces::Whole(_) => Probe::EVERYWHERE,
            Pieces::Edges(_) => padded(0, targets.bounds()),
        };
        movers.search(limit, outer, |mover| {
            targets.search(limit, padded(1, mover.piece.bounds()), |target| {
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
            Form::Concave(concave) => Self::Edges(concave.skin()),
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
    fn search(&self, limit: f64, probe: Probe, mut visit: impl FnMut(Portion<'_>) -> f64) {
        match self {
            Self::Whole(piece) => {
                if worth_visiting(piece.bounds().map_or(0.0, |b| probe.time_to(b)), limit) {
                    visit(Portion { piece, rim: None });
                }
            }
            Self::Edges(outline) => {
                let probe = probe.grown(outline.greatest_radius());
                outline.search(
                    limit,
                    |bounds| probe.time_to(bounds),
                    |edge| {
                        visit(Portion {
                            piece: &Piece::edge(edge),
                            rim: Some(Rim { outline, edge }),
                        })
                    },
                );
            }
        }
    }
}

impl Portion<'_> {
    /// Whether it is an edge with only one side, which even a shape of no thickness can press on.
    fn is_backed(&self) -> bool {
        let is_thin = |rim: Rim<'_>| matches!(rim.edge.backing, Backing::Front | Backing::Back);
        self.rim.is_some_and(|rim| !is_thin(rim))
    }

    pub(super) fn is_one_sided(&self) -> bool {
        self.rim.is_some_and(|rim| rim.edge.is_one_sided())
    }

    /// Tells the pieces of one shape apart. It starts with the piece's part.
    pub(super) fn key(&self) -> (Part, u32) {
        self.rim.map_or((Part::Whole, 0), |rim| rim.edge.key())
    }
}

/// Asks both outlines about a meeting of two pieces, which are then at `poses`. The mover is going
/// along the unit vector `direction`.
pub(super) fn judge(
    portions: [Portion<'_>; 2],
    poses: [Pose; 2],
    meeting: &Meeting,
    direction: Vec2,
    slack: f64,
) -> Option<Judged> {
    let mut judged = Judged {
        normal: meeting.normal,
        at_seam: false,
    };
    for (side, sign) in [(0, -1.0), (1, 1.0)] {
        let Some(rim) = portions[side].rim else {
            continue;
        };
        let (own, other) = (poses[side], poses[1 - side]);
        let back = own.rot().inverse();
        let visitor = Visitor {
            piece: portions[1 - side].piece,
            rim: portions[1 - side].rim,
            pose: Pose::new(own.apply_inverse(other.position()), back * other.rot()),
            grazes: matches!(meeting.manner, Manner::Grazes | Manner::Skims),
            direction: back.apply(direction * sign),
            depth: meeting.depth,
            slack,
        };
        match rim.judge(back.apply(meeting.normal * sign), &visitor) {
            Verdict::Real => {}
            Verdict::Seam(normal) => {
                judged.normal = own.rot().apply(normal) * sign;
                judged.at_seam = true;
            }
            Verdict::Ghost => return None,
        }
    }
    let is_backed = portions.iter().any(Portion::is_backed);
    match meeting.manner {
        Manner::Lies if !is_backed => None,
        // The edge round the corner tells whether the solid is struck or only grazed.
        Manner::Spears if is_backed => None,
        _ => Some(judged),
    }
}

/// For pieces that start in touch: whether a vertex of one is at a corner of the other's outline,
/// and heads into it. No pair of lone pieces shows that for a shape with no width across the move.
pub(super) fn judge_corner(
    portions: [Portion<'_>; 2],
    poses: [Pose; 2],
    direction: Vec2,
    slack: f64,
) -> Option<Judged> {
    [(1, 1.0), (0, -1.0)].into_iter().find_map(|(side, sign)| {
        let (rim, visitor) = (portions[side].rim?, portions[1 - side].piece);
        if visitor.radius > slack || visitor.endless.is_some() {
            return None;
        }
        let (own, other) = (poses[side], poses[1 - side]);
        let direction = own.rot().inverse().apply(direction * sign);
        let mut vertices = visitor
            .vertices()
            .map(|it| own.apply_inverse(other.apply(it)));
        if !vertices.any(|vertex| rim.is_entered_at(vertex, direction, slack)) {
            return None;
        }
        Some(Judged {
            normal: own.rot().apply(rim.edge.normal()?) * sign,
            at_seam: true,
        })
    })
}

/// An upper bound on the coordinates that a shape is given by.
fn magnitude(posed: Posed<'_>) -> f64 {
    match &posed.shape.form {
        Form::Plane(plane) => {
            2.0 * (posed.pose.position().magnitude() + plane.point.magnitude()) + plane.radius
        }
        _ => posed.magnitude(),
    }
}
