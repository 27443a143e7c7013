//! Periodic worlds, and what may be in one.

use super::World;
use crate::error::{Error, Result};
use crate::grid::MOST_LAPS;
use crate::math::{MAX_COORDINATE, Period, Vec2, tolerance};
use crate::shape::Posed;

/// The most periods that a fixed body or the shape of a query may span. Each costs a test.
pub(super) const WIDEST: f64 = 16.0;

impl World {
    /// Makes the world wrap along x, y or both, each with this length.
    ///
    /// Every body then has an image at each multiple of the period, and steps and queries see them
    /// all. Poses are kept as they are given, so a body may wander many periods away.
    /// [`Contact::shift`](crate::Contact::shift) tells which image touches. A bullet is swept over
    /// its whole move, which may be many laps. So to wrap a position yourself, in a world with
    /// bullets, use [`World::teleport`].
    ///
    /// ```
    /// # use hitgrid::{Body, Pose, Shape, Vec2, World};
    /// let mut world = World::new().with_period([Some(10.0), None])?;
    /// for x in [0.25, 9.5] {
    ///     world.insert(Body::new(Shape::circle(0.5)?, Pose::at([x, 0.0])))?;
    /// }
    /// let contact = world.step().get(0).unwrap();
    /// assert_eq!((contact.shift(), contact.depth()), (Vec2::new(-10.0, 0.0), 0.25));
    /// # Ok::<(), hitgrid::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a length is not above zero, not finite or past the limit, or if the contact margin or a
    /// body does not fit it. These rules hold for every later call too:
    ///
    /// - The margin and a moving body's bounding circle must each be narrower than the period.
    /// - A fixed body, or the shape of a query, may span up to 16 periods.
    /// - A line or half-plane must be parallel to the axis that wraps.
    /// - No coordinate may be more than 2³⁸ periods from the origin.
    pub fn with_period(mut self, period: [Option<f64>; 2]) -> Result<Self> {
        self.set_period(period)?;
        Ok(self)
    }

    /// Changes the [period](World::with_period). No body is moved.
    ///
    /// # Errors
    /// As that does. The error names the first body that does not fit.
    pub fn set_period(&mut self, period: [Option<f64>; 2]) -> Result<()> {
        let (period, storage) = (Period::new(period)?, &mut self.storage);
        if period == storage.period {
            return Ok(());
        }
        check_margin(&period, storage.margin)?;
        for slot in storage.slots() {
            let fits = check_body(&period, storage.posed(slot), storage.tag(slot).is_fixed());
            fits.map_err(|cause| Error::OfBody {
                bits: storage.id(slot).to_bits(),
                cause: Box::new(cause),
            })?;
        }
        storage.period = period;
        self.expire_all();
        Ok(())
    }

    /// The [period](World::with_period) along x and y.
    #[must_use]
    pub fn period(&self) -> [Option<f64>; 2] {
        self.storage.period.lengths()
    }

    pub(crate) fn wrapping(&self) -> &Period {
        &self.storage.period
    }
}

pub(super) fn check_margin(period: &Period, margin: f64) -> Result<()> {
    check_narrower("the margin", margin, period)
}

#[inline]
pub(crate) fn check_translation(period: &Period, translation: Vec2) -> Result<()> {
    let count = period.count_in(translation);
    if count < MOST_LAPS as f64 {
        return Ok(());
    }
    Err(Error::TooMany {
        name: "periods in the translation",
        limit: MOST_LAPS,
    })
}

/// The distance within which a query lists every image.
pub(super) fn check_reach(period: &Period, distance: f64) -> Result<()> {
    let (shortest, most) = (period.shortest(), WIDEST as usize);
    match distance <= WIDEST * shortest {
        true => Ok(()),
        false => Err(too_large("the distance", distance, shortest, most)),
    }
}

fn check_narrower(name: &'static str, size: f64, period: &Period) -> Result<()> {
    match size < period.shortest() {
        true => Ok(()),
        false => Err(too_large(name, size, period.shortest(), 1)),
    }
}

fn too_large(name: &'static str, size: f64, period: f64, most: usize) -> Error {
    Error::TooLargeForPeriod {
        name,
        size,
        period,
        most,
    }
}

/// The shape of a query is checked as a fixed body is.
#[inline(always)]
pub(crate) fn check_body(period: &Period, posed: Posed<'_>, fixed: bool) -> Result<()> {
    match period.is_open() {
        true => Ok(()),
        false => check_in_periodic_world(period, posed, fixed),
    }
}

fn check_in_periodic_world(period: &Period, posed: Posed<'_>, fixed: bool) -> Result<()> {
    check_position(period, posed.pose.position())?;
    let circle = posed.shape.bounding_circle();
    if let Some(plane) = posed.plane() {
        let slopes = [plane.normal.x, plane.normal.y]
            .into_iter()
            .zip(period.lengths());
        let mut slopes = slopes.filter_map(|(slope, length)| length.map(|_| slope.abs()));
        let needed = "bounded, or else parallel to every axis that wraps";
        return match slopes.all(|slope| slope <= tolerance::UNIT) {
            true => Ok(()),
            false => Err(Error::WrongShape { needed }),
        };
    }
    if !fixed {
        // Any larger, and it could touch its own image.
        check_narrower(
            "the bounding circle of a moving body",
            2.0 * circle.radius,
            period,
        )?;
    }
    let Some(bounds) = posed.loose_bounds() else {
        return Ok(());
    };
    for (size, length) in [bounds.size().x, bounds.size().y]
        .into_iter()
        .zip(period.lengths())
    {
        if let Some(length) =
            length.filter(|length| size > WIDEST * length * (1.0 + tolerance::ALONG))
        {
            return Err(too_large("the shape", size, length, WIDEST as usize));
        }
    }
    check_position(
        period,
        Vec2::splat(bounds.center().max_abs().min(MAX_COORDINATE)),
    )
}

/// For a point that is within the limit of an open world.
#[inline(always)]
pub(super) fn check_position(period: &Period, position: Vec2) -> Result<()> {
    let (value, limit) = (position.max_abs(), period.coordinate_limit());
    let name = "a coordinate in a world of this period";
    match value <= limit {
        true => Ok(()),
        false => Err(Error::OutOfRange { name, value, limit }),
    }
}
