use crate::body::BodyId;
use crate::query::Hit;

/// A [bullet](crate::Body::bullet) meeting another body on its way from one step to the next.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Impact {
    pub(crate) bullet: BodyId,
    pub(crate) target: BodyId,
    pub(crate) hit: Hit,
    pub(crate) sensor: bool,
}

impl Impact {
    /// The bullet. Of two that meet, it is the one with the lesser id.
    #[must_use]
    pub const fn bullet(&self) -> BodyId {
        self.bullet
    }

    /// The body that it met.
    #[must_use]
    pub const fn target(&self) -> BodyId {
        self.target
    }

    /// When they met: 0 at the step before, and 1 at this one.
    #[must_use]
    pub fn time(&self) -> f64 {
        self.hit.fraction().unwrap_or(0.0)
    }

    /// Where they met, with the normal out of the target and the distance that the bullet flew.
    #[must_use]
    pub const fn hit(&self) -> &Hit {
        &self.hit
    }

    /// Whether either body is a sensor.
    #[must_use]
    pub const fn is_sensor(&self) -> bool {
        self.sensor
    }
}
