use super::Subject;
use crate::error::{Error, Result};
use crate::math::{Bounds, check};

/// What a [`Drawing`](super::Drawing) shows.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Options {
    pub(super) view: Option<Bounds>,
    pub(super) normal_length: Option<f64>,
    /// One bit for each subject.
    hidden: u32,
}

impl Options {
    /// Outlines and contacts, in a view that holds every body.
    pub const fn new() -> Self {
        Self {
            view: None,
            normal_length: None,
            hidden: bit(Subject::BoundingCircle) | bit(Subject::Cell),
        }
    }

    /// Also shows a subject.
    pub const fn with(mut self, subject: Subject) -> Self {
        self.hidden &= !bit(subject);
        self
    }

    /// Leaves a subject out.
    pub const fn without(mut self, subject: Subject) -> Self {
        self.hidden |= bit(subject);
        self
    }

    /// Shows only this part of the world. Dots, ticks and the smoothness of curves follow its size.
    ///
    /// # Errors
    /// If a corner is not finite or is past the limit, or the view has no width or no height.
    pub fn with_view(mut self, view: Bounds) -> Result<Self> {
        check::point("a coordinate of the view", view.min())?;
        check::point("a coordinate of the view", view.max())?;
        if view.size().x == 0.0 || view.size().y == 0.0 {
            let name = "a side of the view";
            return Err(Error::Zero { name });
        }
        self.view = Some(view);
        Ok(self)
    }

    /// Sets how long contact normals are. By default they follow the size of the view.
    ///
    /// # Errors
    /// If the length is negative, not finite or past the limit.
    pub fn with_normal_length(mut self, length: f64) -> Result<Self> {
        self.normal_length = Some(check::size("the length of a normal", length)?);
        Ok(self)
    }

    pub(super) const fn shows(self, subject: Subject) -> bool {
        self.hidden & bit(subject) == 0
    }
}

impl Default for Options {
    fn default() -> Self {
        Self::new()
    }
}

const fn bit(subject: Subject) -> u32 {
    1 << subject as u32
}
