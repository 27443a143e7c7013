//! Every tolerance. Each is a share of the magnitudes involved, so a scene scaled by a power of
//! two gives the same answers.

/// Share of a pair's reach from the world's origin. A computed separation is within this of the
/// true one, with room to spare; inside it an exact test decides.
const BAND: f64 = 256.0 * f64::EPSILON;

/// Share of a pair's reach from its own origins. Lengths that differ by less count as a tie, which
/// a fixed rule breaks, so that rounding does not make features flicker.
const TIE: f64 = 8.0 * f64::EPSILON;

/// A length whose square is about to underflow. It is no geometric tolerance: it only sends
/// smaller scenes to the exact tests, and keeps them from dividing by zero.
pub(crate) const UNDERFLOW: f64 = 1e-150;

/// How far `cos² + sin²` may be from 1 before a rotation is normalised. Correctly rounded sines
/// and cosines are within it, and so keep their bits.
pub(crate) const UNIT: f64 = 4.0 * f64::EPSILON;

/// Share of a shape's reach from its origin. A vertex this near the line through its neighbours is
/// no corner: rounding put it there. It is well inside the band, so the exact test still sees it.
pub(crate) const FLAT: f64 = 16.0 * f64::EPSILON;

/// Share of a pair's reach from the world's origin. A cast takes a gap this small as a touch, since
/// moving a shape to an earlier hit rounds its position by about as much.
pub(crate) const FLUSH: f64 = 16.0 * f64::EPSILON;

/// Share of a shape's reach from the world's origin. The pieces of a computed outline join to within
/// this, after the roundings of posing them and moving them out by a radius.
pub(crate) const JOINT: f64 = 16.0 * f64::EPSILON;

/// An angle, in radians. A move this close to a surface is along it: a direction worked out from a
/// turned face is rounded, the more so far from the origin.
pub(crate) const ALONG: f64 = 1.0 / (1u64 << 30) as f64;

/// Share of a motion. Turning shapes that start in touch and press deeper this soon hit at 0: it
/// takes some time to tell pressing from rounding.
pub(crate) const INSTANT: f64 = 1.0 / (1u64 << 20) as f64;

/// Share of a shape's size. Sunk no deeper into a one-sided edge, it is resting on the edge and not
/// passing through: the long move that put it there is rounded more than its position is.
pub(crate) const RESTING: f64 = 1.0 / (1u64 << 20) as f64;

/// An angle, in radians. Level faces this close to parallel give one contact: a straight floor whose
/// vertices were once `f32` bends by about as much.
pub(crate) const SAME_FACE: f64 = 1.0 / (1u64 << 16) as f64;

/// Edges whose slopes differ by less than this can tie along a length that matters.
pub(crate) const NEARLY_PARALLEL: f64 = 1.0 / 1024.0;

/// Share of a sliding body's size. It keeps at least this gap, since what it slides on may be far
/// larger than it is, and rounded to match.
pub(crate) const LEAST_SKIN: f64 = 1.0 / (1u64 << 20) as f64;

/// Share of a sliding body's size. A gap this near to the skin is left alone, so that rest is exact.
pub(crate) const SETTLED: f64 = 1.0 / (1u64 << 30) as f64;

/// Share of a tile's size. Its shape is welded over at least this distance, which is still more than
/// the rounding of the farthest cell.
pub(crate) const LEAST_WELD: f64 = 1.0 / (1u64 << 20) as f64;

/// Share of a coordinate, and share of an edge's length. Solids that are nearer than both act as one.
/// The first is 16 roundings to `f32`. The second keeps real gaps open far from the origin.
const WELD: [f64; 2] = [1.0 / (1u64 << 20) as f64, 1.0 / (1u64 << 10) as f64];

/// The widest gap or lip that is closed between edges of at least this length, whose coordinates go
/// up to `magnitude`.
#[inline]
pub(crate) fn weld(magnitude: f64, length: f64) -> f64 {
    super::min(WELD[0] * magnitude, WELD[1] * length)
}

/// The most that closing such gaps moves a surface, given its longest edge.
#[inline]
pub(crate) fn welded(magnitude: f64, length: f64) -> f64 {
    8.0 * (weld(magnitude, length) + band(magnitude))
}

/// The rounding band of lengths computed from coordinates up to `magnitude`.
#[inline(always)]
pub(crate) fn band<R: super::lanes::Real>(magnitude: R) -> R {
    magnitude * magnitude.splat(BAND) + magnitude.splat(UNDERFLOW)
}

/// The difference below which lengths computed from coordinates up to `magnitude` tie.
#[inline(always)]
pub(crate) fn tie<R: super::lanes::Real>(magnitude: R) -> R {
    magnitude * magnitude.splat(TIE)
}
