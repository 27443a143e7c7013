//! Plane geometry on plain coordinates.

pub(crate) mod exact;
