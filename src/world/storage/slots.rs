//! The slotmap's keys as ids, and its state for snapshots.
//!
//! slotmap does not specify the bits of a key, nor the order in which it reuses slots. Ids and
//! snapshots rest on both, so the tests below pin them.

use slotmap::{DefaultKey, Key, KeyData};

use super::Storage;
use crate::body::BodyId;
use crate::math::sort_by;

// A key has its version in the high half. An id has its slot there, so that ids sort by slot.
#[inline]
pub(super) fn id_of(key: DefaultKey) -> BodyId {
    BodyId::from_bits(key.data().as_ffi().rotate_left(32))
}

#[inline]
pub(super) fn key_of(id: BodyId) -> DefaultKey {
    KeyData::from_ffi(id.to_bits().rotate_left(32)).into()
}

impl Storage {
    /// For an empty world. The slot that is freed last is the first to be handed out again.
    pub(crate) fn free_slots_in_order(&mut self) {
        let slots = 1..self.slots_used;
        let mut keys: Vec<_> = slots.map(|_| self.user_data.insert(0)).collect();
        sort_by(&mut keys, |&a, &b| id_of(b).cmp(&id_of(a)));
        keys.into_iter()
            .for_each(|key| _ = self.user_data.remove(key));
    }

    /// The ids that the vacant slots will give, in the order that they will.
    #[cfg(feature = "serde")]
    pub(crate) fn next_ids(&self) -> Vec<BodyId> {
        let mut trial = None;
        let next = |_| {
            id_of(
                trial
                    .get_or_insert_with(|| self.user_data.clone())
                    .insert(0),
            )
        };
        (1 + self.len()..self.slots_used).map(next).collect()
    }

    /// For a new world. The two lists have each slot once, and the bodies are yet to be placed.
    ///
    /// A slotmap with given versions can only be had from its serde form, which loses the order of
    /// its vacant slots. So those are filled, and then freed in order.
    #[cfg(feature = "serde")]
    pub(crate) fn restore_slots(
        &mut self,
        bodies: impl ExactSizeIterator<Item = (BodyId, u64)>,
        next_ids: &[BodyId],
    ) -> Result<(), crate::serial::Refusal> {
        let before = |id: &BodyId| BodyId::new(id.slot(), id.version().wrapping_sub(2));
        let mut slots = vec![(None, 0); 1 + bodies.len() + next_ids.len()];
        for (id, user_data) in bodies.chain(next_ids.iter().map(|id| (before(id), 0))) {
            slots[id.slot() as usize] = (Some(user_data), id.version());
        }
        let restored = postcard::from_bytes(&postcard::to_stdvec(&slots)?);
        self.user_data = restored.map_err(|_| "an id has an even version")?;
        for id in next_ids.iter().rev() {
            self.user_data.remove(key_of(before(id)));
        }
        if slots.len() > 1 {
            self.make_room(slots.len());
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_is_a_slot_from_one_and_an_odd_version_and_the_last_freed_is_reused_first() {
        let mut map = slotmap::SlotMap::new();
        let keys = [(); 3].map(|()| map.insert(()));
        assert_eq!(keys.map(id_of), [1, 2, 3].map(|slot| BodyId::new(slot, 1)));
        assert_eq!(keys.map(|key| key_of(id_of(key))), keys);
        map.remove(keys[0]);
        map.remove(keys[2]);
        let again = [(); 3].map(|()| id_of(map.insert(())));
        assert_eq!(
            again,
            [(3, 3), (1, 3), (4, 1)].map(|(slot, version)| BodyId::new(slot, version))
        );
    }
}
