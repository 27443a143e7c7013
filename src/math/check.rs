//! Checks on the numbers that users pass in. Each returns the value, or an error that names it.

use super::{Pose, Vec2};
use crate::error::{Error, Result};

/// The largest magnitude accepted for a coordinate or a size.
pub const MAX_COORDINATE: f64 = 1e12;

#[inline]
pub(crate) fn finite(name: &'static str, value: f64) -> Result<f64> {
    if value.is_finite() {
        Ok(value)
    } else {
        Err(Error::NotFinite { name, value })
    }
}

#[inline]
pub(crate) fn coordinate(name: &'static str, value: f64) -> Result<f64> {
    let limit = MAX_COORDINATE;
    if finite(name, value)?.abs() <= limit {
        Ok(value)
    } else {
        Err(Error::OutOfRange { name, value, limit })
    }
}

/// A length, which may be zero.
#[inline]
pub(crate) fn size(name: &'static str, value: f64) -> Result<f64> {
    if coordinate(name, value)? < 0.0 {
        Err(Error::Negative { name, value })
    } else {
        Ok(value.abs())
    }
}

pub(crate) fn positive(name: &'static str, value: f64) -> Result<f64> {
    if size(name, value)? == 0.0 {
        Err(Error::Zero { name })
    } else {
        Ok(value)
    }
}

#[inline]
pub(crate) fn point(name: &'static str, point: impl Into<Vec2>) -> Result<Vec2> {
    let point = point.into();
    if !(point.x.abs() <= MAX_COORDINATE && point.y.abs() <= MAX_COORDINATE) {
        coordinate(name, point.x)?;
        coordinate(name, point.y)?;
    }
    Ok(point)
}

pub(crate) fn points(
    name: &'static str,
    points: impl IntoIterator<Item: Into<Vec2>>,
) -> Result<Vec<Vec2>> {
    let points: Vec<Vec2> = points.into_iter().map(Into::into).collect();
    points.iter().try_for_each(|&p| point(name, p).map(drop))?;
    Ok(points)
}

/// A finite vector of any length but zero.
pub(crate) fn direction(name: &'static str, vector: impl Into<Vec2>) -> Result<Vec2> {
    let vector = vector.into();
    if Vec2::new(finite(name, vector.x)?, finite(name, vector.y)?) == Vec2::ZERO {
        Err(Error::NoDirection { name })
    } else {
        Ok(vector)
    }
}

#[inline]
pub(crate) fn pose(pose: Pose) -> Result<Pose> {
    point("the position", pose.position())?;
    // A `Rot` is either of unit length or NaN throughout.
    if pose.rot().cos().is_nan() {
        return Err(Error::InvalidRotation);
    }
    Ok(pose)
}

/// Whether [`pose`] accepts it and it is within `limit`, found with no branch.
#[inline(always)]
pub(crate) fn is_valid(pose: Pose, limit: f64) -> bool {
    let size = pose.position().abs();
    (size.x <= limit) & (size.y <= limit) & !pose.rot().cos().is_nan()
}
