//! Contacts and casts for polygons, polylines, tile maps and compounds.
//!
//! Both ask about the moves at which two outlines touch from outside. Those lie on their *reduced
//! convolution*: the pairs of a face of one and a corner of the other that can rest on it. A seam is
//! no corner, so it yields nothing. See Behar and Lien, "Fast and robust 2D Minkowski sum using
//! reduced convolution" (IROS 2011), and docs/architecture.md.
//!
//! | Question | Answer | In |
//! |---|---|---|
//! | Do they touch? | Two edges are within reach, or one shape holds a ring of the other | `near` |
//! | Where, if the cores are apart? | The elements that the near edges face | `element` |
//! | Where, if two edges cross? | The first element that a move in any direction comes to | `crossing` |
//! | Where, if that finds none? | The nearest element of the pieces that overlap | `nearest`, `buried` |
//! | Over what stretch? | Along the face of each element found | `support`, `patch` |
//! | How deep at most? | As the way out of the convex hulls | `hull_bound` |
//! | Which, of too many? | The deepest and the outermost in each direction | `selection` |

mod bounded;
mod buried;
pub(crate) mod contacts;
mod crossing;
mod element;
mod findings;
mod hull_bound;
mod near;
mod nearest;
pub(crate) mod outlines;
pub(crate) mod patch;
mod plane;
mod prefilter;
pub(crate) mod segments;
mod selection;
mod sixteen;
mod support;
pub(crate) mod wedge;

pub(super) use bounded::BothBounded;
pub(crate) use plane::Against;
pub(super) use plane::OutlineAndPlane;
