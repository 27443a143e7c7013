//! Angles and projections.

use crate::error::Result;
use crate::math::{Pose, Rot, Vec2, check};

/// An angle in degrees, as radians.
///
/// # Errors
/// If the angle is not finite.
pub fn to_radians(degrees: f64) -> Result<f64> {
    Ok(check::finite("the angle", degrees)? * (std::f64::consts::PI / 180.0))
}

/// An angle in radians, as degrees.
///
/// # Errors
/// If the angle is not finite, or is past [`MAX_COORDINATE`](crate::MAX_COORDINATE).
pub fn to_degrees(radians: f64) -> Result<f64> {
    Ok(check::coordinate("the angle", radians)?.to_degrees())
}

/// The x and y projections of a length that lies at an angle to the x axis.
///
/// ```
/// use hitgrid::{Rot, Vec2, geometry};
///
/// assert_eq!(geometry::projections(2.0, Rot::from_degrees(90.0))?, Vec2::new(0.0, 2.0));
/// # Ok::<(), hitgrid::Error>(())
/// ```
///
/// # Errors
/// If the length is negative, not finite or out of range, or the rotation is invalid.
pub fn projections(length: f64, angle: Rot) -> Result<Vec2> {
    check::pose(Pose::new(Vec2::ZERO, angle))?;
    Ok(Vec2::new(angle.cos(), angle.sin()) * check::size("the length", length)?)
}
