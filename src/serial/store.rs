//! A contact store is a list. Its first entry has no values, and each after that has its place.
//!
//! A list that starts with a real entry is from 0.2.0, and has no places.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{SeqAccess, Visitor};
use serde::ser::SerializeSeq;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::contact::{ContactStore, StoreEntry, StorePlace};

impl<T: Serialize> Serialize for ContactStore<T> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let mut list = to.serialize_seq(Some(self.len() + usize::from(!self.is_empty())))?;
        if let Some((first, _)) = self.entries.first() {
            list.serialize_element(&StoreEntry::<T> {
                values: Default::default(),
                ..*first
            })?;
        }
        (self.entries.iter()).try_for_each(|it| list.serialize_element(it))?;
        list.end()
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for ContactStore<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_seq(Entries(PhantomData))
    }
}

struct Entries<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for Entries<T> {
    type Value = ContactStore<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the list of a contact store")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Self::Value, A::Error> {
        let (mut store, mut next) = (ContactStore::new(), list.next_element::<StoreEntry<T>>()?);
        if next.take_if(|it| it.values.is_empty()).is_some() {
            while let Some(placed) = list.next_element()? {
                store.entries.push(placed);
            }
        }
        while let Some(entry) = next {
            store.entries.push((entry, StorePlace::default()));
            next = list.next_element()?;
        }
        Ok(store)
    }
}
