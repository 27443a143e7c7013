use std::fmt;

/// The piece of a shape that a contact or a hit is on, in the terms that the shape was built in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Part {
    /// A convex shape, which has no separate parts.
    #[default]
    Whole,
    /// An edge of a concave polygon or a polyline.
    Edge {
        /// 0 for the outline or the polyline, 1 for the first hole, and so on.
        ring: u32,
        /// The edge runs from this point of the ring, as it was given, to the next.
        index: u32,
    },
    /// A tile of a tile map.
    Tile([i32; 2]),
    /// A child of a compound, by its position in the list.
    Child(u32),
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Whole => f.write_str("the whole shape"),
            Self::Edge { ring: 0, index } => write!(f, "edge {index} of the outline"),
            Self::Edge { ring, index } => write!(f, "edge {index} of hole {}", ring - 1),
            Self::Tile([x, y]) => write!(f, "tile [{x}, {y}]"),
            Self::Child(index) => write!(f, "child {index}"),
        }
    }
}
