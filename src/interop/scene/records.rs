//! The objects of a scene file, which are read and written by derive.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::value::RawValue;

use crate::math::{Vec2, check};

/// 2⁵³. Every whole number up to it is an `f64`.
const EXACT_IN_FLOAT: f64 = (1u64 << 53) as f64;

/// Defines an object whose keys may each be left out, but may not be `null`. They are written in order.
///
/// An object within it stays as text. So no depth of nesting reaches the stack, and a fault that is
/// found later still has a place in the file.
macro_rules! record {
    ($name:ident $(<$life:lifetime>)? { $($(#[$more:meta])? $key:ident: $type:ty,)* }) => {
        #[derive(Default, Serialize, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub(super) struct $name $(<$life>)? {$(
            #[serde(deserialize_with = "present", skip_serializing_if = "Option::is_none")]
            $(#[$more])?
            pub $key: Option<$type>,
        )*}

        impl $(<$life>)? $name $(<$life>)? {
            /// A reader takes the keys that it knows, and any that is left is out of place.
            #[allow(dead_code, reason = "only a body's keys depend on each other")]
            pub(super) fn first_key(&self) -> Option<&'static str> {
                None$(.or(self.$key.as_ref().and(Some(stringify!($key)))))*
            }
        }
    };
}

record!(SceneRecord<'a> {
    version: Whole<u64>,
    contact_margin: f64,
    period: [Option<f64>; 2],
    ignored: Vec<[Whole<usize>; 2]>,
    #[serde(borrow)]
    bodies: Vec<&'a RawValue>,
});

// A body, a compound's child, or a shape of a tile set.
record!(BodyRecord<'a> {
    kind: String,
    width: f64,
    height: f64,
    a: Point,
    b: Point,
    points: Vec<Point>,
    holes: Vec<Vec<Point>>,
    closed: bool,
    one_sided: bool,
    tile_size: Vec2,
    weld: f64,
    #[serde(borrow)]
    shapes: Vec<&'a RawValue>,
    #[serde(borrow)]
    cells: Vec<&'a RawValue>,
    #[serde(borrow)]
    children: Vec<&'a RawValue>,
    point: Point,
    normal: Vec2,
    radius: f64,
    position: Point,
    degrees: f64,
    cos_sin: Vec2,
    fixed: bool,
    sensor: bool,
    disabled: bool,
    bullet: bool,
    welded: bool,
    membership: Bits,
    mask: Bits,
    user_data: Bits,
    owner: Bits,
});

record!(TileRecord {
    cell: [Whole<i32>; 2],
    shape: Whole<u32>,
    transposed: bool,
    flipped_x: bool,
    flipped_y: bool,
    tag: Bits,
});

fn present<'de, D: Deserializer<'de>, T: Deserialize<'de>>(from: D) -> Result<Option<T>, D::Error> {
    T::deserialize(from).map(Some)
}

/// Its coordinates are within the limit.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(try_from = "Vec2")]
pub(super) struct Point(pub Vec2);

impl TryFrom<Vec2> for Point {
    type Error = crate::Error;

    fn try_from(point: Vec2) -> Result<Self, Self::Error> {
        check::point("a coordinate", point).map(Self)
    }
}

impl From<Point> for Vec2 {
    fn from(point: Point) -> Self {
        point.0
    }
}

/// Some writers put `.0` on every number, and some write `1e3`.
#[derive(Clone, Copy, Serialize)]
pub(super) struct Whole<T>(pub T);

/// A string of digits will do, since JavaScript keeps only 53 bits of a number.
#[derive(Clone, Copy, Serialize)]
pub(super) struct Bits(pub u64);

fn whole<T: std::str::FromStr>(text: &str) -> Option<T> {
    match text.split_once('.') {
        Some((digits, fraction)) if fraction.bytes().all(|it| it == b'0') => digits.parse().ok(),
        _ if text.contains(['e', 'E']) => {
            let number = text
                .parse()
                .ok()
                .filter(|it: &f64| it.abs() <= EXACT_IN_FLOAT);
            number?.to_string().parse().ok()
        }
        _ => text.parse().ok(),
    }
}

impl<'de, T: std::str::FromStr> Deserialize<'de> for Whole<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let number = whole(<&RawValue>::deserialize(from)?.get());
        number
            .map(Self)
            .ok_or_else(|| D::Error::custom("expected a whole number in range"))
    }
}

impl<'de> Deserialize<'de> for Bits {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let text = <&RawValue>::deserialize(from)?.get();
        let digits = || serde_json::from_str::<String>(text).ok()?.parse().ok();
        whole(text).or_else(digits).map(Self).ok_or_else(|| {
            let is_rounded = |it: f64| it > EXACT_IN_FLOAT && it <= u64::MAX as f64;
            D::Error::custom(match text.parse().is_ok_and(is_rounded) {
                true => {
                    "expected a string of digits, such as \"18446744073709551615\", as this number \
                    was probably rounded to 53 bits, as JavaScript does"
                }
                false => "expected a whole number from 0 to 18446744073709551615",
            })
        })
    }
}
