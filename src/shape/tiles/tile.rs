//! What a cell holds.

pub(super) const FLIP_X: u8 = 1;
pub(super) const FLIP_Y: u8 = 2;
/// It applies before the other two.
pub(super) const TRANSPOSE: u8 = 4;

/// What a cell of a [tile map](crate::Shape::tile_map) holds: a shape of its
/// [set](crate::TileSet), how that is flipped, and a number of the caller's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Tile {
    index: u32,
    pub(super) flips: u8,
    tag: u64,
}

impl Tile {
    /// The shape at this position in a set, unflipped and with a tag of 0.
    #[must_use]
    pub const fn new(index: u32) -> Self {
        let (flips, tag) = (0, 0);
        Self { index, flips, tag }
    }

    /// Mirrors it within its cell, left to right.
    #[must_use]
    pub const fn flipped_x(self) -> Self {
        let flips = self.flips ^ FLIP_X;
        Self { flips, ..self }
    }

    /// Mirrors it within its cell, top to bottom.
    #[must_use]
    pub const fn flipped_y(self) -> Self {
        let flips = self.flips ^ FLIP_Y;
        Self { flips, ..self }
    }

    /// Swaps its x and y, stretching it to fit a cell that is not square. With a flip, that makes
    /// a quarter turn.
    #[must_use]
    pub const fn transposed(self) -> Self {
        let swapped = (self.flips & FLIP_X) << 1 | (self.flips & FLIP_Y) >> 1;
        let flips = swapped | !self.flips & TRANSPOSE;
        Self { flips, ..self }
    }

    /// The reverse of [`Tile::flips`].
    #[cfg(feature = "serde")]
    pub(crate) fn with_flips(self, [transposed, x, y]: [bool; 3]) -> Self {
        let flips =
            (u8::from(transposed) * TRANSPOSE) | (u8::from(x) * FLIP_X) | (u8::from(y) * FLIP_Y);
        Self { flips, ..self }
    }

    /// Attaches a number of the caller's.
    #[must_use]
    pub const fn with_tag(self, tag: u64) -> Self {
        Self { tag, ..self }
    }

    /// The position of its shape in the set.
    #[must_use]
    pub const fn index(self) -> u32 {
        self.index
    }

    /// Whether it is transposed, then flipped in x, and then flipped in y.
    #[must_use]
    pub fn flips(self) -> [bool; 3] {
        [TRANSPOSE, FLIP_X, FLIP_Y].map(|flip| self.flips & flip != 0)
    }

    /// The caller's number.
    #[must_use]
    pub const fn tag(self) -> u64 {
        self.tag
    }
}
