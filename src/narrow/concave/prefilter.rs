//! For two small meshes, vector tests of every pair of edges beat walking two trees. They are in
//! single precision, and rule out only what is plain, so the tests that follow decide as before.

use fearless_simd::{Level as SimdLevel, Simd, SimdBase, SimdMask, f32x16};
use smallvec::SmallVec;

use super::outlines::{DOUBT, Outlines};
use super::sixteen::{Edges, Points};
use crate::math::{Pose, min, with_simd};
use crate::shape::Outline;
use crate::surface::{PACKET, Packet, PacketRow, Packets};

/// The most that rounding changes a height, as a share of the coordinates: 32 units in the last place.
const ROUNDING: f32 = 1.0 / (1 << 19) as f32;

/// In a mesh's scaled units. Past this, single precision would rule out little.
const FARTHEST: f64 = 64.0;

/// Pairs of edge ids.
pub(super) type IdPairs = SmallVec<[[u8; 2]; 32]>;

/// A face of shape `side` and a vertex of the other, by their edges' ids.
pub(super) struct NearElement {
    least_distance: f64,
    pub side: usize,
    pub face: u8,
    pub vertex: u8,
}

/// Every element that may be within `limit`, which is just past the nearest of them, and some others.
pub(super) struct NearElements {
    each: SmallVec<[NearElement; 16]>,
    pub limit: f64,
}

impl NearElements {
    #[inline(always)]
    pub(super) fn new() -> Self {
        Self {
            each: SmallVec::new(),
            limit: f64::INFINITY,
        }
    }

    pub(super) fn nearest(&self) -> impl Iterator<Item = &NearElement> {
        self.each
            .iter()
            .filter(|it| it.least_distance <= self.limit)
    }
}

/// One mesh, laid on the scaled coordinates of another.
pub(super) struct Prefilter<'a> {
    simd: SimdLevel,
    still: &'a Packets,
    moved: &'a Packets,
    rot: [f32; 2],
    stretch: f32,
    shift: [f32; 2],
    /// Heights within this of zero have no sure sign.
    blur: f32,
}

impl<'a> Outlines<'a> {
    /// With the other shape laid on shape `side`.
    #[inline(always)]
    pub(super) fn prefilter(&self, side: usize) -> Option<Prefilter<'a>> {
        let (still, moved) = (self.each[side].packets()?, self.each[1 - side].packets()?);
        Prefilter::new(self.simd, [still, moved], self.across(1 - side), self.band)
    }
}

impl<'a> Prefilter<'a> {
    #[inline(always)]
    fn new(
        simd: SimdLevel,
        [still, moved]: [&'a Packets; 2],
        pose: Pose,
        band: f64,
    ) -> Option<Self> {
        let shift = (pose.apply(moved.origin) - still.origin) * still.scale;
        let stretch = still.scale / moved.scale;
        let (magnitude, doubt) = (
            2.0 + 2.0 * stretch + shift.max_abs(),
            DOUBT * band * still.scale,
        );
        (magnitude + doubt <= FARTHEST).then(|| Self {
            simd,
            still,
            moved,
            rot: [pose.rot().cos() as f32, pose.rot().sin() as f32],
            stretch: stretch as f32,
            shift: [shift.x as f32, shift.y as f32],
            blur: ROUNDING * magnitude as f32 + doubt as f32,
        })
    }

    #[inline(always)]
    fn turned<S: Simd>(&self, simd: S, [x, y]: &[PacketRow; 2]) -> Points<S> {
        let (Points([x, y]), [cos, sin]) = (Points::load(simd, x, y), self.rot);
        Points([x * cos - y * sin, x * sin + y * cos])
    }

    #[inline(always)]
    fn posed<S: Simd>(&self, simd: S, rows: &[PacketRow; 2]) -> Points<S> {
        self.turned(simd, rows) * self.stretch + Points::splat(simd, self.shift)
    }

    #[inline(always)]
    fn edges<S: Simd>(&self, simd: S, packet: &Packet) -> Edges<S> {
        Edges {
            start: self.posed(simd, &packet.start),
            end: self.posed(simd, &packet.end),
            normal: self.turned(simd, &packet.normal),
        }
    }

    /// Lists the edges, the still mesh's first, that may be within `reach`. With `stops`, it gives up
    /// at two that surely cross, and says so.
    pub(super) fn near(&self, reach: f64, stops: bool, found: &mut IdPairs) -> bool {
        let reach = (reach * self.still.scale) as f32 * (1.0 + ROUNDING) + self.blur;
        with_simd!(self.simd, simd => self.near_with(simd, reach, stops, found))
    }

    #[inline(always)]
    fn near_with<S: Simd>(&self, simd: S, reach: f32, stops: bool, found: &mut IdPairs) -> bool {
        let ([cos, sin], [shift_x, shift_y]) = (self.rot, self.shift);
        for (index, packet) in self.moved.each.iter().enumerate() {
            let [x, y, radius] = packet.circle.map(|it| it * self.stretch);
            let center = Points::splat(
                simd,
                [x * cos - y * sin + shift_x, x * sin + y * cos + shift_y],
            );
            let radius = radius + reach;
            let partners = match self.still.circles.as_deref() {
                Some([x, y, radii]) => {
                    let (apart, sum) = (
                        Points::load(simd, x, y) - center,
                        f32x16::from_slice(simd, radii) + radius,
                    );
                    apart.dot(apart).simd_le(sum * sum).to_bitmask()
                }
                None => 1,
            };
            for partner in bits(partners & first_bits(self.still.each.len())) {
                let other = &self.still.each[partner];
                let lanes = Edges::load(simd, other)
                    .distance_squared(center)
                    .simd_le(radius * radius)
                    .to_bitmask();
                let (edges, own_lanes) = (
                    self.edges(simd, packet),
                    first_bits(self.moved.len_of(index)),
                );
                for lane in bits(lanes & first_bits(self.still.len_of(partner))) {
                    let one = Edges::splat(simd, other, lane);
                    let least = one.straddled_by(&edges).min(edges.straddled_by(&one));
                    if stops && least.simd_gt(self.blur).to_bitmask() != 0 {
                        return true;
                    }
                    for own in bits(least.simd_ge(-reach).to_bitmask() & own_lanes) {
                        found.push(
                            [partner * PACKET + lane, index * PACKET + own].map(|id| id as u8),
                        );
                    }
                }
            }
        }
        false
    }

    /// Lists the moved faces, which are of shape `side`, and the still vertices that may be behind
    /// them and rest on them. One that overhangs counts only by an inside corner. `outline` is the
    /// still mesh's.
    pub(super) fn elements(&self, side: usize, outline: &Outline<'_>, found: &mut NearElements) {
        with_simd!(self.simd, simd => self.elements_with(simd, side, outline, found));
    }

    #[inline(always)]
    fn elements_with<S: Simd>(
        &self,
        simd: S,
        side: usize,
        outline: &Outline<'_>,
        found: &mut NearElements,
    ) {
        let direction = |id: usize| {
            let [x, y] = &self.still.each[id / PACKET].normal;
            [-y[id % PACKET], x[id % PACKET]]
        };
        for (index, packet) in self.moved.each.iter().enumerate() {
            let (edges, lanes) = (
                self.edges(simd, packet),
                first_bits(self.moved.len_of(index)),
            );
            let [inside_at_start, inside_at_end] = packet.inside_corners.map(u64::from);
            for (other, first) in self.still.each.iter().zip((0..).step_by(PACKET)) {
                let corners = first_bits(self.still.len_of(first / PACKET))
                    & !u64::from(other.inside_corners[0]);
                for corner in bits(corners) {
                    let (id, [x, y]) = (first + corner, &other.start);
                    let vertex = Points::splat(simd, [x[corner], y[corner]]);
                    let incoming = edges
                        .normal
                        .dot(Points::splat(simd, direction(outline.prev_id(id))));
                    let outgoing = edges.normal.dot(Points::splat(simd, direction(id)));
                    let ([behind, before, past], squares) =
                        (edges.offsets(vertex), edges.distance_squared(vertex));
                    let limit = (found.limit * self.still.scale) as f32 + 2.0 * self.blur;
                    let rests = behind.min(-incoming).min(outgoing).simd_gt(-self.blur);
                    let counts = (rests & squares.simd_le(limit * limit)).to_bitmask()
                        & (before.simd_lt(self.blur).to_bitmask() | inside_at_start)
                        & (past.simd_lt(self.blur).to_bitmask() | inside_at_end);
                    for lane in bits(counts & lanes) {
                        let distance = squares.as_slice()[lane].sqrt();
                        let [least, most] = [-2.0, 2.0]
                            .map(|it| f64::from(distance + it * self.blur) / self.still.scale);
                        found.limit = min(found.limit, most);
                        found.each.push(NearElement {
                            least_distance: least,
                            side,
                            face: (index * PACKET + lane) as u8,
                            vertex: id as u8,
                        });
                    }
                }
            }
        }
    }
}

#[inline(always)]
fn first_bits(count: usize) -> u64 {
    (1 << count) - 1
}

#[inline(always)]
fn bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let index = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(index)
    })
}
