//! The solid pairs of a step are a list. In a periodic world it starts with a pair of no bodies, and
//! each entry after that is an image: a pair and its shift.

use std::fmt;

use serde::de::{SeqAccess, Visitor};
use serde::ser::SerializeSeq;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::body::BodyId;
use crate::math::Vec2;

const NO_BODIES: [BodyId; 2] = [BodyId::from_bits(0); 2];

/// One of the two lists is empty.
#[derive(Default)]
pub(super) struct PairList {
    pub pairs: Vec<[BodyId; 2]>,
    pub images: Vec<([BodyId; 2], Vec2)>,
}

impl Serialize for PairList {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        if self.images.is_empty() {
            return self.pairs.serialize(to);
        }
        let mut list = to.serialize_seq(Some(1 + self.images.len()))?;
        list.serialize_element(&NO_BODIES)?;
        (self.images.iter()).try_for_each(|it| list.serialize_element(it))?;
        list.end()
    }
}

impl<'de> Deserialize<'de> for PairList {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_seq(Self::default())
    }
}

impl<'de> Visitor<'de> for PairList {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of pairs")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Self, A::Error> {
        let mut next = list.next_element()?;
        if next.take_if(|it| *it == NO_BODIES).is_some() {
            while let Some(image) = list.next_element()? {
                self.images.push(image);
            }
        }
        while let Some(pair) = next {
            self.pairs.push(pair);
            next = list.next_element()?;
        }
        Ok(self)
    }
}
