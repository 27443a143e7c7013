//! The cores that the kernels work on, and the few questions that they ask of them.

use crate::math::IS_OPTIMISED;
use crate::math::lanes::{MAX_LANES, Real, Xy};
use crate::narrow::collider::Fields;
use crate::shape::Posed;

/// What a face is measured against: a core, or a point.
pub(crate) trait Spanned<R: Real> {
    /// The least and greatest height along `axis`, measured from `from`.
    fn span(&self, from: Xy<R>, axis: Xy<R>) -> Span<R>;
}

/// A convex core in each lane, posed in a pair's frame.
pub(crate) trait Core<R: Real>: Spanned<R> {
    fn vertex_count(&self) -> usize;
    fn vertex(&self, index: usize) -> Xy<R>;
    /// The face that `other` is farthest in front of. Ties go to the first.
    fn best_face(&self, other: &impl Spanned<R>) -> Face<R>;
    /// The edge whose normal is nearest to `direction`.
    fn edge_facing(&self, direction: Xy<R>) -> Edge<R>;
}

/// A kind of shape that kernels load into vectors.
pub(crate) trait Load {
    const IS_POLYGON: bool = false;

    fn load<R: Real>(operand: &impl Operand<R>, fields: Fields<R>, at: Xy<R>) -> impl Core<R>;
}

/// One side of a pair, or of a vector of pairs: it supplies what a collider has no room for.
pub(crate) trait Operand<R> {
    fn corners(&self) -> LocalCorners<R>;
}

/// A polygon's corner rows, with one polygon in each lane.
pub(crate) struct LocalCorners<R> {
    pub x: [R; MAX_LANES],
    pub y: [R; MAX_LANES],
    pub normal_x: [R; MAX_LANES],
    pub normal_y: [R; MAX_LANES],
    pub count: R,
    /// The greatest count in any lane.
    pub longest: usize,
}

impl Operand<f64> for Posed<'_> {
    #[inline]
    fn corners(&self) -> LocalCorners<f64> {
        let convex = self
            .shape
            .as_convex()
            .expect("the table gives polygon kernels polygons");
        LocalCorners {
            x: convex.rows.x,
            y: convex.rows.y,
            normal_x: convex.rows.normal_x,
            normal_y: convex.rows.normal_y,
            count: convex.corners.len() as f64,
            longest: convex.corners.len(),
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Span<R> {
    pub min: R,
    pub max: R,
}

impl<R: Real> Span<R> {
    #[inline(always)]
    fn around(middle: R, half: R) -> Self {
        Self {
            min: middle - half,
            max: middle + half,
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Face<R> {
    pub gap: R,
    pub normal: Xy<R>,
    pub feature: R,
}

impl<R: Real> Face<R> {
    #[inline(always)]
    pub(super) fn or_better(self, other: Self) -> Self {
        let better = self.gap.less(other.gap);
        Self {
            gap: R::pick(better, other.gap, self.gap),
            normal: Xy::pick(better, other.normal, self.normal),
            feature: R::pick(better, other.feature, self.feature),
        }
    }

    /// The better of two faces that are `half` in front of and behind a centre.
    #[inline(always)]
    fn of_slab(other: Span<R>, normal: Xy<R>, half: R, [front, back]: [f64; 2]) -> Self {
        let front = Self {
            gap: other.min - half,
            normal,
            feature: half.splat(front),
        };
        front.or_better(Self {
            gap: -other.max - half,
            normal: -normal,
            feature: half.splat(back),
        })
    }
}

/// Runs counter-clockwise, and knows the feature numbers of its ends.
#[derive(Clone, Copy)]
pub(crate) struct Edge<R> {
    pub start: Xy<R>,
    pub end: Xy<R>,
    pub start_feature: R,
    pub end_feature: R,
}

impl<R: Real> Edge<R> {
    #[inline(always)]
    pub(super) fn pick(mask: R::Mask, yes: Self, no: Self) -> Self {
        Self {
            start: Xy::pick(mask, yes.start, no.start),
            end: Xy::pick(mask, yes.end, no.end),
            start_feature: R::pick(mask, yes.start_feature, no.start_feature),
            end_feature: R::pick(mask, yes.end_feature, no.end_feature),
        }
    }

    #[inline(always)]
    fn new(start: Xy<R>, end: Xy<R>, start_feature: R, vertex_count: R) -> Self {
        let next = start_feature + start_feature.splat(2.0);
        let end_feature = R::pick(
            next.less(vertex_count + vertex_count),
            next,
            next.splat(0.0),
        );
        Self {
            start,
            end,
            start_feature,
            end_feature,
        }
    }
}

impl<R: Real> Spanned<R> for Xy<R> {
    #[inline(always)]
    fn span(&self, from: Xy<R>, axis: Xy<R>) -> Span<R> {
        let height = (*self - from).dot(axis);
        Span {
            min: height,
            max: height,
        }
    }
}

pub(crate) struct Capsule;

struct Segment<R> {
    center: Xy<R>,
    half: Xy<R>,
    normal: Xy<R>,
}

impl Load for Capsule {
    #[inline(always)]
    fn load<R: Real>(_: &impl Operand<R>, fields: Fields<R>, center: Xy<R>) -> impl Core<R> {
        let half = fields.vector.turned(fields.turn);
        let length = half.dot(half).sqrt();
        let normal = Xy::new(half.y / length, -half.x / length);
        Segment {
            center,
            half,
            normal,
        }
    }
}

impl<R: Real> Spanned<R> for Segment<R> {
    #[inline(always)]
    fn span(&self, from: Xy<R>, axis: Xy<R>) -> Span<R> {
        Span::around((self.center - from).dot(axis), self.half.dot(axis).abs())
    }
}

impl<R: Real> Core<R> for Segment<R> {
    #[inline(always)]
    fn vertex_count(&self) -> usize {
        2
    }

    #[inline(always)]
    fn vertex(&self, index: usize) -> Xy<R> {
        self.center + if index == 0 { -self.half } else { self.half }
    }

    #[inline(always)]
    fn best_face(&self, other: &impl Spanned<R>) -> Face<R> {
        let span = other.span(self.center, self.normal);
        Face::of_slab(span, self.normal, span.min.splat(0.0), [1.0, 3.0])
    }

    #[inline(always)]
    fn edge_facing(&self, direction: Xy<R>) -> Edge<R> {
        let (zero, two) = (direction.x.splat(0.0), direction.x.splat(2.0));
        let front = zero.at_most(direction.dot(self.normal));
        let half = Xy::pick(front, self.half, -self.half);
        Edge::new(
            self.center - half,
            self.center + half,
            R::pick(front, zero, two),
            two,
        )
    }
}

pub(crate) struct Rectangle;

struct Oblong<R> {
    center: Xy<R>,
    x_axis: Xy<R>,
    half: Xy<R>,
}

impl Load for Rectangle {
    #[inline(always)]
    fn load<R: Real>(_: &impl Operand<R>, fields: Fields<R>, center: Xy<R>) -> impl Core<R> {
        Oblong {
            center,
            x_axis: fields.turn,
            half: fields.vector,
        }
    }
}

impl<R: Real> Spanned<R> for Oblong<R> {
    #[inline(always)]
    fn span(&self, from: Xy<R>, axis: Xy<R>) -> Span<R> {
        let shares = Xy::new(self.x_axis.dot(axis).abs(), self.x_axis.cross(axis).abs());
        Span::around((self.center - from).dot(axis), shares.dot(self.half))
    }
}

impl<R: Real> Core<R> for Oblong<R> {
    #[inline(always)]
    fn vertex_count(&self) -> usize {
        4
    }

    #[inline(always)]
    fn vertex(&self, index: usize) -> Xy<R> {
        let x = if index < 2 { self.half.x } else { -self.half.x };
        let y = if matches!(index, 1 | 2) {
            self.half.y
        } else {
            -self.half.y
        };
        self.center + Xy::new(x, y).turned(self.x_axis)
    }

    #[inline(always)]
    fn best_face(&self, other: &impl Spanned<R>) -> Face<R> {
        let (x_axis, y_axis) = (self.x_axis, self.x_axis.perp());
        let along = Face::of_slab(
            other.span(self.center, x_axis),
            x_axis,
            self.half.x,
            [1.0, 5.0],
        );
        let across = Face::of_slab(
            other.span(self.center, y_axis),
            y_axis,
            self.half.y,
            [3.0, 7.0],
        );
        along.or_better(across)
    }

    #[inline(always)]
    fn edge_facing(&self, direction: Xy<R>) -> Edge<R> {
        let (x, y) = (self.x_axis.dot(direction), self.x_axis.cross(direction));
        let along = y.abs().at_most(x.abs());
        let front = x.splat(0.0).at_most(R::pick(along, x, y));
        let axis = Xy::pick(along, self.x_axis, self.x_axis.perp());
        let normal = Xy::pick(front, axis, -axis);
        let middle = self.center + normal * R::pick(along, self.half.x, self.half.y);
        let half = normal.perp() * R::pick(along, self.half.y, self.half.x);
        let feature =
            R::pick(along, x.splat(0.0), x.splat(2.0)) + R::pick(front, x.splat(0.0), x.splat(4.0));
        Edge::new(middle - half, middle + half, feature, x.splat(4.0))
    }
}

pub(crate) struct Polygon;

/// A vertex, and the outward normal of the edge that leaves it.
#[derive(Clone, Copy)]
pub(crate) struct Corner<R> {
    pub vertex: Xy<R>,
    pub normal: Xy<R>,
}

/// A polygon with its corners in an array or, when it has many, in a list.
pub(crate) struct Ring<R, Storage> {
    pub storage: Storage,
    pub longest: usize,
    pub count: R,
}

impl Load for Polygon {
    const IS_POLYGON: bool = true;

    #[inline(always)]
    fn load<R: Real>(operand: &impl Operand<R>, fields: Fields<R>, at: Xy<R>) -> impl Core<R> {
        let local = operand.corners();
        let mut storage = [Corner {
            vertex: at,
            normal: at,
        }; MAX_LANES];
        // An optimised build unrolls the loop if its length is known.
        let posed = if IS_OPTIMISED {
            MAX_LANES
        } else {
            local.longest
        };
        let mut i = 0;
        while i < posed {
            let corner = &mut storage[i];
            corner.vertex = at + Xy::new(local.x[i], local.y[i]).turned(fields.turn);
            corner.normal = Xy::new(local.normal_x[i], local.normal_y[i]).turned(fields.turn);
            i += 1;
        }
        Ring {
            storage,
            longest: local.longest,
            count: local.count,
        }
    }
}

impl<R: Real, Storage: AsRef<[Corner<R>]>> Ring<R, Storage> {
    #[inline(always)]
    pub(crate) fn corners(&self) -> &[Corner<R>] {
        &self.storage.as_ref()[..self.longest]
    }
}

impl<R: Real, Storage: AsRef<[Corner<R>]>> Spanned<R> for Ring<R, Storage> {
    #[inline(always)]
    fn span(&self, from: Xy<R>, axis: Xy<R>) -> Span<R> {
        let mut corners = self.corners();
        let mut span = corners[0].vertex.span(from, axis);
        // With no optimisation, an iterator would be a call for each corner.
        while let [_, rest @ ..] = corners
            && let [corner, ..] = rest
        {
            corners = rest;
            let height = (corner.vertex - from).dot(axis);
            span = Span {
                min: height.lesser(span.min),
                max: height.greater(span.max),
            };
        }
        span
    }
}

impl<R: Real, Storage: AsRef<[Corner<R>]>> Core<R> for Ring<R, Storage> {
    #[inline(always)]
    fn vertex_count(&self) -> usize {
        self.longest
    }

    #[inline(always)]
    fn vertex(&self, index: usize) -> Xy<R> {
        self.corners()[index].vertex
    }

    #[inline(always)]
    fn best_face(&self, other: &impl Spanned<R>) -> Face<R> {
        let mut feature = self.count.splat(1.0);
        let mut best = Face {
            gap: feature.splat(f64::NEG_INFINITY),
            normal: self.vertex(0),
            feature,
        };
        for &Corner { vertex, normal } in self.corners() {
            best = best.or_better(Face {
                gap: other.span(vertex, normal).min,
                normal,
                feature,
            });
            feature = feature + feature.splat(2.0);
        }
        best
    }

    #[inline(always)]
    fn edge_facing(&self, direction: Xy<R>) -> Edge<R> {
        let corners = self.corners();
        let mut feature = self.count.splat(0.0);
        let mut best = Edge::new(self.vertex(0), self.vertex(0), feature, self.count);
        let mut least_turn = feature.splat(f64::INFINITY);
        for (i, corner) in corners.iter().enumerate() {
            // A cosine alone cannot tell small angles apart.
            let turn = corner.normal.cross(direction).abs() - corner.normal.dot(direction);
            let end = corners.get(i + 1).unwrap_or(&corners[0]).vertex;
            let edge = Edge {
                start: corner.vertex,
                end,
                start_feature: feature,
                ..best
            };
            best = Edge::pick(turn.less(least_turn), edge, best);
            least_turn = turn.lesser(least_turn);
            feature = feature + feature.splat(2.0);
        }
        Edge::new(best.start, best.end, best.start_feature, self.count)
    }
}
