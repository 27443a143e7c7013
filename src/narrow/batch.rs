//! Runs a kernel on many pairs of the same kinds, several to a vector.

use fearless_simd::Level as SimdLevel;
use fearless_simd::prelude::*;

use super::collider::Fields;
use super::convex::{Frame, Kernel, LocalCorners, Operand};
use super::{Collider, ContactPoint, Header, Manifold};
use crate::math::lanes::{INTEGER_SHIFT, MAX_LANES, Real, Row, Wide, Xy};
use crate::math::with_simd;
use crate::math::{Period, Vec2, prefetch};
use crate::shape::{CornerRows, Shape};

/// Tests the pairs in groups of [`MAX_LANES`], into one [`Group`] each. A pair is two slots,
/// the first in the high half.
pub(crate) type BatchTest = fn(&Colliders<'_>, &[u64], &mut [Group]);

/// The bodies that a batch's pairs index.
#[derive(Clone, Copy)]
pub(crate) struct Colliders<'a> {
    pub headers: &'a [Header],
    pub colliders: &'a [Collider],
    pub shapes: &'a [Shape],
    pub margin: f64,
    /// The body of the greater slot is taken at its image nearest to the other.
    pub period: &'a Period,
    pub simd: SimdLevel,
}

/// The results for a group of pairs, as the vectors left them.
#[derive(Clone)]
#[repr(align(64))]
pub(crate) struct Group {
    normal: [Row; 2],
    deepest: PointRows,
    second: PointRows,
    /// One bit for each pair.
    touching: u8,
    unsure: u8,
    has_second: u8,
}

#[derive(Clone)]
struct PointRows {
    x: Row,
    y: Row,
    separation: Row,
    feature: Row,
}

impl Group {
    pub(crate) const UNSURE: Self = {
        const ZEROS: PointRows = PointRows {
            x: NO_ROW,
            y: NO_ROW,
            separation: NO_ROW,
            feature: NO_ROW,
        };
        Self {
            normal: [NO_ROW; 2],
            deepest: ZEROS,
            second: ZEROS,
            touching: 0,
            unsure: u8::MAX,
            has_second: 0,
        }
    };

    #[inline(always)]
    pub(crate) fn surely_touches(&self, lane: usize) -> bool {
        self.touching >> lane & 1 == 1
    }

    /// Whether the pair surely touches, or is within rounding of it and needs the exact test.
    #[inline(always)]
    pub(crate) fn may_touch(&self, lane: usize) -> bool {
        (self.touching | self.unsure) >> lane & 1 == 1
    }

    #[inline(always)]
    pub(crate) fn manifold(&self, lane: usize, swapped: bool) -> Manifold {
        let point = |rows: &PointRows| {
            let position = Vec2::new(rows.x[lane], rows.y[lane]);
            ContactPoint::new(
                position,
                rows.separation[lane],
                rows.feature[lane].to_bits() as u32,
            )
        };
        // The same bits as `Manifold::flipped` gives, with no branch to guess.
        let sign = f64::from_bits(1f64.to_bits() | u64::from(swapped) << 63);
        let normal = Vec2::new(self.normal[0][lane], self.normal[1][lane]) * sign + Vec2::ZERO;
        let points = [point(&self.deepest), point(&self.second)];
        Manifold::from_both(normal, points, self.has_second >> lane & 1 == 1)
    }
}

pub(super) fn run<K: Kernel>(bodies: &Colliders<'_>, pairs: &[u64], groups: &mut [Group]) {
    with_simd!(bodies.simd, simd => run_with::<K, _>(simd, bodies, pairs, groups));
}

#[inline(always)]
fn run_with<K: Kernel, S: Simd>(
    simd: S,
    bodies: &Colliders<'_>,
    pairs: &[u64],
    groups: &mut [Group],
) {
    let (pairs, _) = pairs.as_chunks::<MAX_LANES>();
    let ahead = |index: usize| pairs.get(index).map_or(&[][..], |pairs| &pairs[..]);
    // A polygon's corners are two hops away, so each hop is asked for in its turn.
    for index in 0..SHAPES_AHEAD {
        for_each_polygon::<K>(bodies, ahead(index), prefetch);
    }
    for_each_polygon::<K>(bodies, ahead(0), prefetch_corners);
    for (index, (pairs, group)) in pairs.iter().zip(groups).enumerate() {
        for_each_polygon::<K>(bodies, ahead(index + SHAPES_AHEAD), prefetch);
        for_each_polygon::<K>(bodies, ahead(index + 1), prefetch_corners);
        (group.touching, group.unsure, group.has_second) = (0, 0, 0);
        for first in (0..MAX_LANES).step_by(Wide::<S>::LANES) {
            let pairs = &pairs[first..][..Wide::<S>::LANES];
            let a = Side {
                simd,
                bodies,
                pairs,
                shift: 32,
            };
            let b = Side { shift: 0, ..a };
            let mut fields = [a.fields(K::DISCS[0]), b.fields(K::DISCS[1])];
            if !bodies.period.is_open() {
                take_nearest_image::<K, S>(simd, &mut fields, pairs, bodies.period);
            }
            let frame = Frame::new(fields[0], fields[1], bodies.margin);
            let patch = K::patch(&a, &b, &frame);

            patch.normal.x.store(&mut group.normal[0], first);
            patch.normal.y.store(&mut group.normal[1], first);
            for (spot, rows) in [
                (patch.deepest, &mut group.deepest),
                (patch.second, &mut group.second),
            ] {
                let position = spot.position + frame.a.position;
                position.x.store(&mut rows.x, first);
                position.y.store(&mut rows.y, first);
                spot.separation.store(&mut rows.separation, first);
                (spot.feature + frame.zero.splat(INTEGER_SHIFT)).store(&mut rows.feature, first);
            }
            let separation = patch.deepest.separation;
            group.touching |= (frame.surely_touches(separation).to_bitmask() as u8) << first;
            group.unsure |= (frame.is_unsure(separation).to_bitmask() as u8) << first;
            group.has_second |= (patch.has_second.to_bitmask() as u8) << first;
        }
    }
}

#[inline(always)]
fn take_nearest_image<K: Kernel, S: Simd>(
    simd: S,
    [a, b]: &mut [Fields<Wide<S>>; 2],
    pairs: &[u64],
    period: &Period,
) {
    let mut offset = b.position - a.position;
    if K::POLYGONS[0] {
        offset = offset - a.vector.turned(a.turn);
    }
    if K::POLYGONS[1] {
        offset = offset + b.vector.turned(b.turn);
    }
    let (shift, pairs) = (period.shift(offset), S::u64s::from_slice(simd, pairs));
    let is_second_greater = (pairs >> 32).simd_lt(pairs & u64::from(u32::MAX));
    a.position = Xy::pick(is_second_greater, a.position, a.position - shift);
    b.position = Xy::pick(is_second_greater, b.position + shift, b.position);
}

/// How many groups ahead a polygon's shape is asked for.
const SHAPES_AHEAD: usize = 3;

#[inline(always)]
fn for_each_polygon<K: Kernel>(bodies: &Colliders<'_>, pairs: &[u64], visit: impl Fn(&Shape)) {
    for (is_polygon, shift) in K::POLYGONS.into_iter().zip([32, 0]) {
        if is_polygon {
            pairs
                .iter()
                .for_each(|&pair| visit(&bodies.shapes[(pair >> shift) as u32 as usize]));
        }
    }
}

#[inline(always)]
fn prefetch_corners(shape: &Shape) {
    if let Some(convex) = shape.as_convex() {
        let CornerRows {
            x,
            y,
            normal_x,
            normal_y,
        } = &convex.rows;
        [x, y, normal_x, normal_y].into_iter().for_each(prefetch);
        prefetch(&convex.corners);
    }
}

/// The first or the second bodies of one vector of pairs.
#[derive(Clone, Copy)]
struct Side<'a, S> {
    simd: S,
    bodies: &'a Colliders<'a>,
    pairs: &'a [u64],
    shift: u32,
}

const NO_ROW: Row = [0.0; MAX_LANES];

impl<S: Simd> Side<'_, S> {
    #[inline(always)]
    fn slot(&self, pair: u64) -> usize {
        (pair >> self.shift) as u32 as usize
    }

    #[inline(always)]
    fn fields(&self, are_discs: bool) -> Fields<Wide<S>> {
        if are_discs {
            let mut rows = [&[0.0; 4]; MAX_LANES];
            for (row, pair) in rows.iter_mut().zip(self.pairs) {
                *row = &self.bodies.headers[self.slot(*pair)].0;
            }
            let [x, y, radius, _] = Wide::four_columns(self.simd, &rows);
            return Fields::of_disc(Xy::new(x, y), radius);
        }
        let mut rows = [&NO_ROW; MAX_LANES];
        for (row, pair) in rows.iter_mut().zip(self.pairs) {
            *row = &self.bodies.colliders[self.slot(*pair)].0;
        }
        Fields::new(Wide::columns(self.simd, &rows))
    }
}

impl<S: Simd> Operand<Wide<S>> for Side<'_, S> {
    #[inline(always)]
    fn corners(&self) -> LocalCorners<Wide<S>> {
        let mut rows = [[&NO_ROW; MAX_LANES]; 4];
        let (mut counts, mut longest) = (NO_ROW, 0);
        for (lane, pair) in self.pairs.iter().enumerate() {
            let shape = &self.bodies.shapes[self.slot(*pair)];
            let convex = shape
                .as_convex()
                .expect("the table gives polygon kernels polygons");
            let CornerRows {
                x,
                y,
                normal_x,
                normal_y,
            } = &convex.rows;
            [rows[0][lane], rows[1][lane], rows[2][lane], rows[3][lane]] =
                [x, y, normal_x, normal_y];
            counts[lane] = f64::from(convex.corners.len() as u32);
            longest = longest.max(convex.corners.len());
        }
        LocalCorners {
            x: Wide::columns(self.simd, &rows[0]),
            y: Wide::columns(self.simd, &rows[1]),
            normal_x: Wide::columns(self.simd, &rows[2]),
            normal_y: Wide::columns(self.simd, &rows[3]),
            count: Wide(S::f64s::from_slice(self.simd, &counts[..Wide::<S>::LANES])),
            longest,
        }
    }
}
