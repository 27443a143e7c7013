//! The shapes that a map's tiles can have.

use std::fmt;
use std::sync::Arc;

use super::pattern::Pattern;
use super::{PlacedTiles, Tile, fit};
use crate::error::{Error, Result};
use crate::math::{Vec2, check, max, min, tolerance};
use crate::shape::Shape;

/// The shapes that the cells of a [tile map](Shape::tile_map) can have. It is cheap to clone.
///
/// ```
/// use hitgrid::query::{self, Ray};
/// use hitgrid::{Part, Pose, Shape, TileSet};
///
/// let mut set = TileSet::new([16.0, 16.0], 0.5)?;
/// // Drawn by hand, and a little off.
/// let slope = set.add(Shape::polygon([[0.3, 0.0], [16.0, 0.2], [15.8, 16.1]])?)?;
/// let hill = Shape::tile_map(&set, [([0, 0], slope), ([1, 0], slope.flipped_x())])?;
///
/// let hit = query::cast_ray(Ray::new([20.0, 30.0], [0.0, -1.0])?, &hill, Pose::IDENTITY)?;
/// assert_eq!(hit.map(|hit| (hit.part(), hit.distance())), Some((Part::Tile([1, 0]), 18.0)));
/// # Ok::<(), hitgrid::Error>(())
/// ```
#[derive(Clone)]
pub struct TileSet {
    size: Vec2,
    weld: f64,
    entries: Arc<Vec<Arc<Entry>>>,
}

struct Entry {
    shape: Option<Shape>,
    /// One for each way to flip the tile.
    patterns: [Pattern; 8],
}

impl TileSet {
    /// A set with no tiles yet. Gaps and lips of up to `weld` between its shapes are closed.
    ///
    /// # Errors
    /// If a side is not finite and above zero, or the weld distance is negative or more than a
    /// quarter of a side.
    pub fn new(tile_size: impl Into<Vec2>, weld: f64) -> Result<Self> {
        let size = tile_size.into();
        check::positive("the tile width", size.x)?;
        check::positive("the tile height", size.y)?;
        let (name, limit) = ("the weld distance", min(size.x, size.y) / 4.0);
        let weld = check::size(name, weld)?;
        if weld > limit {
            let value = weld;
            return Err(Error::OutOfRange { name, value, limit });
        }
        let entries = Arc::default();
        Ok(Self {
            size,
            weld,
            entries,
        })
    }

    /// Adds a shape, or `None` for a tile that is only a tag, and returns the tile that names it.
    ///
    /// The shape lies in the box from the origin to the tile size. It may be a rectangle, polygon,
    /// segment or polyline, one-sided or not, or a compound of them.
    ///
    /// # Errors
    /// If the shape is of another kind, has a radius, or leaves its cell by more than the weld
    /// distance.
    pub fn add(&mut self, shape: impl Into<Option<Shape>>) -> Result<Tile> {
        let (name, limit) = ("tiles in a set", u32::MAX as usize);
        let index = u32::try_from(self.len()).map_err(|_| Error::TooMany { name, limit })?;
        let shape = shape.into();
        let edges = match &shape {
            Some(shape) => fit::edges(shape, self.size, self.reach())?,
            None => Vec::new(),
        };
        let flipped = |flips: usize| Pattern::new(&edges, self.size, flips as u8);
        let patterns = std::array::from_fn(flipped);
        Arc::make_mut(&mut self.entries).push(Arc::new(Entry { shape, patterns }));
        Ok(Tile::new(index))
    }

    /// The width and height of a cell.
    #[must_use]
    pub const fn tile_size(&self) -> Vec2 {
        self.size
    }

    /// The weld distance.
    #[must_use]
    pub const fn weld(&self) -> f64 {
        self.weld
    }

    /// The shapes as they were added, in order of [index](Tile::index).
    pub fn shapes(&self) -> impl ExactSizeIterator<Item = Option<&Shape>> {
        self.entries.iter().map(|entry| entry.shape.as_ref())
    }

    /// Adds the tiles of a set of the same size and weld distance, and shares them with it.
    #[cfg(feature = "serde")]
    pub(crate) fn append(&mut self, other: &Self) {
        debug_assert_eq!((self.size, self.weld), (other.size, other.weld));
        Arc::make_mut(&mut self.entries).extend(other.entries.iter().cloned());
    }

    /// Where the part that its clones share lies.
    #[cfg(feature = "serde")]
    pub(crate) fn address(&self) -> usize {
        Arc::as_ptr(&self.entries).addr()
    }

    fn len(&self) -> usize {
        self.entries.len()
    }

    /// The weld distance, widened to close what rounding opens.
    pub(super) fn reach(&self) -> f64 {
        let least = tolerance::LEAST_WELD * min(self.size.x, self.size.y);
        max(self.weld, least)
    }

    pub(super) fn check(&self, tile: Tile) -> Result<Tile> {
        let (index, count) = (tile.index(), self.len());
        if index as usize >= count {
            return Err(Error::UnknownTile { index, count });
        }
        Ok(tile)
    }

    pub(super) fn pattern(&self, tile: Tile) -> &Pattern {
        &self.entries[tile.index() as usize].patterns[usize::from(tile.flips)]
    }

    /// The set for cells that are scaled by positive factors.
    fn scaled(&self, by: Vec2) -> Result<Self> {
        if by == Vec2::splat(1.0) {
            return Ok(self.clone());
        }
        let size = Vec2::new(self.size.x * by.x, self.size.y * by.y);
        let weld = min(self.weld * max(by.x, by.y), min(size.x, size.y) / 4.0);
        let mut set = Self::new(size, weld)?;
        for shape in self.shapes() {
            set.add(shape.map(|it| it.scaled_xy(by.x, by.y)).transpose()?)?;
        }
        Ok(set)
    }
}

impl fmt::Debug for TileSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TileSet")
            .field("tile_size", &self.size)
            .field("weld", &self.weld)
            .field("shapes", &Vec::from_iter(self.shapes()))
            .finish()
    }
}

impl PartialEq for TileSet {
    fn eq(&self, other: &Self) -> bool {
        (self.size, self.weld) == (other.size, other.weld) && self.shapes().eq(other.shapes())
    }
}

impl PlacedTiles<'_> {
    /// The map with its coordinates multiplied by factors of either sign.
    pub(in crate::shape) fn scaled(self, set: &TileSet, factors: Vec2) -> Result<Shape> {
        let mirrored = |([mut x, mut y], mut tile): ([i32; 2], Tile)| {
            if factors.x < 0.0 {
                (x, tile) = (!x, tile.flipped_x());
            }
            if factors.y < 0.0 {
                (y, tile) = (!y, tile.flipped_y());
            }
            ([x, y], tile)
        };
        Shape::tile_map(&set.scaled(factors.abs())?, self.iter().map(mirrored))
    }
}
