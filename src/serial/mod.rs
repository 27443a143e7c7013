//! serde for the value types whose input must be checked. The others derive it where they are defined.
//!
//! Each goes through a plain record. Snapshots hold these records, so their layout is a stored format.

mod contacts;
mod images;
mod shapes;
mod store;
mod values;

pub(crate) use shapes::{ShapeRecord, ShapeTable, build_shapes, shape_at};

/// Implements serde for a type, through a record that it is written as and checked from.
macro_rules! through_record {
    ($type:ty, $record:ty, $write:expr, $check:expr $(,)?) => {
        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(
                &self,
                to: S,
            ) -> std::result::Result<S::Ok, S::Error> {
                let write: fn(&Self) -> $record = $write;
                write(self).serialize(to)
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(
                from: D,
            ) -> std::result::Result<Self, D::Error> {
                let check: fn($record) -> std::result::Result<Self, $crate::serial::Refusal> =
                    $check;
                check(<$record>::deserialize(from)?).map_err(serde::de::Error::custom)
            }
        }
    };
}
pub(crate) use through_record;

/// A constructor's error, or a rule that only stored data can break.
pub(crate) type Refusal = Box<dyn std::error::Error>;

pub(crate) fn require(holds: bool, cause: &'static str) -> Result<(), Refusal> {
    holds.then_some(()).ok_or_else(|| cause.into())
}
