//! The dispatch table: which test each pair of kinds gets.

use fearless_simd::Level as SimdLevel;

use super::batch::{self, BatchTest};
use super::chain::ConvexAndConcave;
use super::concave::{BothBounded, OutlineAndPlane};
use super::convex::{Capsule, Cores, DiscAnd, Discs, Hulls, Kernel, Polygon, Rectangle};
use super::verdict::{ConcaveTest, ConvexTest, within};
use super::{Manifolds, Nearest, plane};
use crate::shape::{Kind, Posed};

/// The tests for one pair of kinds, with the lesser kind first.
#[derive(Clone, Copy)]
struct Test {
    /// Appends the manifolds of a pair that is within a margin: at least one, if it is.
    collide: fn(SimdLevel, Posed<'_>, Posed<'_>, f64, &mut Manifolds),
    /// Whether `collide` would find any.
    touches: fn(SimdLevel, Posed<'_>, Posed<'_>, f64) -> bool,
    nearest: fn(Posed<'_>, Posed<'_>) -> Nearest,
    /// The same kernel as `collide`, on several pairs to a vector.
    batch: Option<BatchTest>,
}

const fn test(lesser: Kind, greater: Kind) -> Test {
    use Kind as K;
    match (lesser, greater) {
        (K::Disc, K::Disc) => batched::<Discs>(),
        (K::Disc, K::Capsule) => batched::<DiscAnd<Capsule>>(),
        (K::Disc, K::Rectangle) => batched::<DiscAnd<Rectangle>>(),
        (K::Disc, K::Polygon) => batched::<DiscAnd<Polygon>>(),
        (K::Capsule, K::Capsule) => batched::<Cores<Capsule, Capsule>>(),
        (K::Capsule, K::Rectangle) => batched::<Cores<Capsule, Rectangle>>(),
        (K::Capsule, K::Polygon) => batched::<Cores<Capsule, Polygon>>(),
        (K::Rectangle, K::Rectangle) => batched::<Cores<Rectangle, Rectangle>>(),
        (K::Rectangle, K::Polygon) => batched::<Cores<Rectangle, Polygon>>(),
        (K::Polygon, K::Polygon) => batched::<Cores<Polygon, Polygon>>(),
        (_, K::Disc | K::Capsule | K::Rectangle | K::Polygon | K::Hull) => single::<Hulls>(),
        (K::Plane, K::Plane) => single::<plane::Planes>(),
        (K::Concave, K::Concave) => outlined::<BothBounded>(),
        (_, K::Concave) => outlined::<ConvexAndConcave>(),
        (K::Concave, K::Plane) => outlined::<OutlineAndPlane>(),
        (_, K::Plane) => single::<plane::ConvexAndPlane>(),
    }
}

/// A pair's place in the table. Its test takes the lesser kind first.
#[derive(Clone, Copy)]
struct Entry {
    index: usize,
    swapped: bool,
}

impl Entry {
    const COUNT: usize = Kind::COUNT * Kind::COUNT;

    #[inline(always)]
    fn of(a: Kind, b: Kind) -> Self {
        let (a, b) = (a as usize, b as usize);
        let (lesser, greater) = if a > b { (b, a) } else { (a, b) };
        Self {
            index: lesser * Kind::COUNT + greater,
            swapped: a > b,
        }
    }

    /// The operands in the order that the test takes them.
    #[inline(always)]
    fn order<T: Copy>(self, a: T, b: T) -> [T; 2] {
        if self.swapped { [b, a] } else { [a, b] }
    }

    fn test(self) -> &'static Test {
        &TABLE[self.index]
    }
}

static TABLE: [Test; Entry::COUNT] = {
    let mut table = [test(Kind::Disc, Kind::Disc); Entry::COUNT];
    let mut index = 0;
    while index < Entry::COUNT {
        table[index] = test(
            Kind::ALL[index / Kind::COUNT],
            Kind::ALL[index % Kind::COUNT],
        );
        index += 1;
    }
    table
};

/// How many entries have a batch test.
pub(crate) const BATCHES: usize = 10;

pub(crate) static BATCH_TESTS: [BatchTest; BATCHES] = BATCH_LISTS.1;

/// For the numbers of two kinds: their position in [`BATCH_TESTS`], or [`BATCHES`] if they have no
/// batch test, and whether their test takes them in the other order.
#[inline(always)]
pub(crate) fn batch_of(a: usize, b: usize) -> (usize, bool) {
    static POSITIONS: [[u8; 8]; 8] = BATCH_LISTS.0;
    (usize::from(POSITIONS[a][b]).min(BATCHES), a > b)
}

const BATCH_LISTS: ([[u8; 8]; 8], [BatchTest; BATCHES]) = {
    let (mut positions, mut tests) = (
        [[BATCHES as u8; 8]; 8],
        [batch::run::<Discs> as BatchTest; BATCHES],
    );
    let (mut index, mut count) = (0, 0);
    while index < Entry::COUNT {
        if let Some(test) = TABLE[index].batch {
            let (a, b) = (index / Kind::COUNT, index % Kind::COUNT);
            (positions[a][b], positions[b][a], tests[count]) = (count as u8, count as u8, test);
            count += 1;
        }
        index += 1;
    }
    (positions, tests)
};

/// Every manifold of a pair that is apart by at most `margin`.
pub(crate) fn collide(a: Posed<'_>, b: Posed<'_>, margin: f64) -> Manifolds {
    collide_with(SimdLevel::new(), a, b, margin)
}

/// [`collide`] at a world's SIMD level.
pub(crate) fn collide_with(simd: SimdLevel, a: Posed<'_>, b: Posed<'_>, margin: f64) -> Manifolds {
    let entry = Entry::of(a.shape.kind(), b.shape.kind());
    let [first, second] = entry.order(a, b);
    let mut found = Manifolds::new();
    (entry.test().collide)(simd, first, second, margin, &mut found);
    if entry.swapped {
        for manifold in &mut found {
            *manifold = manifold.flipped();
        }
    }
    found
}

/// Whether [`collide`] would find anything.
pub(crate) fn touches(a: Posed<'_>, b: Posed<'_>, margin: f64) -> bool {
    touches_with(SimdLevel::new(), a, b, margin)
}

/// [`touches`] at a world's SIMD level.
pub(crate) fn touches_with(simd: SimdLevel, a: Posed<'_>, b: Posed<'_>, margin: f64) -> bool {
    let entry = Entry::of(a.shape.kind(), b.shape.kind());
    let [first, second] = entry.order(a, b);
    (entry.test().touches)(simd, first, second, margin)
}

pub(crate) fn nearest(a: Posed<'_>, b: Posed<'_>) -> Nearest {
    let entry = Entry::of(a.shape.kind(), b.shape.kind());
    let [first, second] = entry.order(a, b);
    let nearest = (entry.test().nearest)(first, second);
    if entry.swapped {
        nearest.flipped()
    } else {
        nearest
    }
}

const fn single<T: ConvexTest>() -> Test {
    Test {
        collide: |_, a, b, margin, found| {
            let measured = T::measure(a, b, margin);
            if within::<T>(a, b, margin, &measured) {
                found.push(measured.manifold.clamped_to(margin));
            }
        },
        touches: |_, a, b, margin| within::<T>(a, b, margin, &T::measure(a, b, margin)),
        nearest: |a, b| {
            let measured = T::measure(a, b, f64::INFINITY);
            Nearest::of(&measured.manifold, within::<T>(a, b, 0.0, &measured))
        },
        batch: None,
    }
}

const fn outlined<T: ConcaveTest>() -> Test {
    Test {
        collide: T::collide,
        touches: T::touches,
        nearest: T::nearest,
        batch: None,
    }
}

const fn batched<K: Kernel>() -> Test {
    Test {
        batch: Some(batch::run::<K>),
        ..single::<K>()
    }
}
