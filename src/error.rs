//! Why a call was refused.

use std::fmt;

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// Why a call was refused. A refused call changes nothing.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// A number is NaN or infinite.
    #[non_exhaustive]
    NotFinite {
        /// What the number stands for.
        name: &'static str,
        /// The number.
        value: f64,
    },
    /// A number is too large in magnitude.
    #[non_exhaustive]
    OutOfRange {
        /// What the number stands for.
        name: &'static str,
        /// The number.
        value: f64,
        /// The largest magnitude accepted.
        limit: f64,
    },
    /// A size or distance is below zero.
    #[non_exhaustive]
    Negative {
        /// What the number stands for.
        name: &'static str,
        /// The number.
        value: f64,
    },
    /// A size that must be above zero is zero.
    #[non_exhaustive]
    Zero {
        /// What the number stands for.
        name: &'static str,
    },
    /// A vector that must point somewhere has no length.
    #[non_exhaustive]
    NoDirection {
        /// What the vector stands for.
        name: &'static str,
    },
    /// A rotation was made from NaN, from infinity, or from a cosine and sine that are both zero.
    InvalidRotation,
    /// A list is too short.
    #[non_exhaustive]
    TooFew {
        /// What the list holds.
        name: &'static str,
        /// How many it holds.
        count: usize,
        /// How many it needs.
        least: usize,
    },
    /// A count is past its limit.
    #[non_exhaustive]
    TooMany {
        /// What is counted.
        name: &'static str,
        /// The largest count accepted.
        limit: usize,
    },
    /// A polygon's ring encloses nothing.
    #[non_exhaustive]
    NoArea {
        /// The ring: 0 is the outline, 1 the first hole.
        ring: usize,
    },
    /// Two edges of a polygon cross or share a stretch, or a ring touches itself.
    #[non_exhaustive]
    EdgesCross {
        /// The earlier edge's ring: 0 is the outline, 1 the first hole.
        first_ring: usize,
        /// The earlier edge runs from this point of its ring, as it was given, to the next.
        first_edge: usize,
        /// The later edge's ring.
        second_ring: usize,
        /// The point that the later edge runs from.
        second_edge: usize,
    },
    /// A hole is outside its polygon's outline, or inside or about another hole.
    #[non_exhaustive]
    MisplacedHole {
        /// The hole, counted from 0.
        hole: usize,
    },
    /// An id names a body that was removed, or that this world never held.
    #[non_exhaustive]
    StaleId {
        /// The id, as from [`BodyId::to_bits`](crate::BodyId::to_bits).
        bits: u64,
    },
    /// A body is named twice in a call that moves each body once.
    #[non_exhaustive]
    RepeatedId {
        /// The id, as from [`BodyId::to_bits`](crate::BodyId::to_bits).
        bits: u64,
    },
    /// A tile names a shape that its set does not have.
    #[non_exhaustive]
    UnknownTile {
        /// The tile's index.
        index: u32,
        /// How many shapes the set has.
        count: usize,
    },
    /// A line or half-plane was given to a body that is not fixed.
    UnboundedNotFixed,
    /// The call does not apply to this kind of shape.
    #[non_exhaustive]
    WrongShape {
        /// The kind of shape that the call needs.
        needed: &'static str,
    },
    /// A call was given ids and another slice of a different length.
    #[non_exhaustive]
    UnequalLengths {
        /// How many ids it was given.
        ids: usize,
        /// What the other slice holds.
        name: &'static str,
        /// How many the other slice holds.
        count: usize,
    },
    /// One item of a call's slices was refused.
    #[non_exhaustive]
    InSlice {
        /// The first such item's position in the slices.
        index: usize,
        /// What is wrong with it.
        cause: Box<Error>,
    },
    /// A step would report more than the [contact limit](crate::World::with_contact_limit).
    #[non_exhaustive]
    TooManyContacts {
        /// The limit.
        limit: usize,
        /// The x and y of a body in the thickest crowd.
        near: [f64; 2],
    },
    /// Something is too large for the world's [period](crate::World::with_period).
    #[non_exhaustive]
    TooLargeForPeriod {
        /// What is too large.
        name: &'static str,
        /// How wide it is.
        size: f64,
        /// The period.
        period: f64,
        /// How many periods it must be narrower than.
        most: usize,
    },
    /// A change to a whole world was refused because of one body.
    #[non_exhaustive]
    OfBody {
        /// The body's id, as from [`BodyId::to_bits`](crate::BodyId::to_bits).
        bits: u64,
        /// What is wrong with it.
        cause: Box<Error>,
    },
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotFinite { name, value } => write!(f, "{name} is {value}, not a finite number"),
            Self::OutOfRange { name, value, limit } => {
                write!(f, "{name} is {value:e}, past the limit of ±{limit:e}")
            }
            Self::Negative { name, value } => {
                write!(f, "{name} is {value:?}, but must not be negative")
            }
            Self::Zero { name } => write!(f, "{name} is 0, but must be above zero"),
            Self::NoDirection { name } => write!(f, "{name} has no length, and so no direction"),
            Self::InvalidRotation => f.write_str(
                "the rotation is NaN: it needs a finite angle, \
                 or a finite cosine and sine that are not both zero",
            ),
            Self::TooFew { name, count, least } => {
                write!(f, "too few {name}: got {count}, need at least {least}")
            }
            Self::TooMany { name, limit } => write!(f, "too many {name}: the limit is {limit}"),
            Self::NoArea { ring: 0 } => f.write_str("the polygon's outline encloses no area"),
            Self::NoArea { ring } => write!(f, "hole {} encloses no area", ring - 1),
            Self::EdgesCross {
                first_ring,
                first_edge,
                second_ring,
                second_edge,
            } => {
                write_edge(f, *first_ring, *first_edge)?;
                f.write_str(" crosses or touches ")?;
                write_edge(f, *second_ring, *second_edge)
            }
            Self::MisplacedHole { hole } => write!(
                f,
                "hole {hole} must be inside the outline and outside the other holes"
            ),
            Self::StaleId { bits } => write!(
                f,
                "BodyId({}v{}) is stale: the body was removed, or is from another world",
                bits >> 32,
                *bits as u32
            ),
            Self::RepeatedId { bits } => {
                write!(f, "BodyId({}v{}) is named twice", bits >> 32, *bits as u32)
            }
            Self::UnknownTile { index, count } => {
                write!(f, "there is no tile {index} in a set of {count}")
            }
            Self::UnboundedNotFixed => {
                f.write_str("a line or half-plane must be on a fixed body: use `Body::fixed`")
            }
            Self::WrongShape { needed } => write!(f, "the shape must be {needed}"),
            Self::UnequalLengths { ids, name, count } => write!(
                f,
                "there are {ids} ids but {count} {name}, so index {} has only one of the two",
                ids.min(count)
            ),
            Self::InSlice { index, cause } => write!(f, "at index {index} of the slices, {cause}"),
            Self::TooLargeForPeriod {
                name,
                size,
                period,
                most,
            } => {
                write!(
                    f,
                    "{name} is too large: it is {size:?} across, but must be less than "
                )?;
                if *most > 1 {
                    write!(f, "{most} times ")?;
                }
                write!(f, "the period of {period:?}")
            }
            Self::OfBody { bits, cause } => {
                write!(f, "for BodyId({}v{}), {cause}", bits >> 32, *bits as u32)
            }
            Self::TooManyContacts { limit, near } => write!(
                f,
                "the step has more contacts than the limit of {limit}: \
                 bodies are most crowded near {near:?}"
            ),
        }
    }
}

fn write_edge(f: &mut fmt::Formatter<'_>, ring: usize, edge: usize) -> fmt::Result {
    match ring {
        0 => write!(f, "edge {edge} of the outline"),
        _ => write!(f, "edge {edge} of hole {}", ring - 1),
    }
}

impl std::error::Error for Error {}
