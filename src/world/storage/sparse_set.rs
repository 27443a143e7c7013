use crate::work::refit;

/// A value for each of a few slots, found in constant time and cleared in no time.
#[derive(Clone)]
pub(crate) struct SparseSet<T> {
    items: Vec<(u32, T)>,
    /// For each slot, where its item is. That holds only if the item there names the slot.
    places: Vec<u32>,
}

impl<T> Default for SparseSet<T> {
    fn default() -> Self {
        Self {
            items: Vec::new(),
            places: Vec::new(),
        }
    }
}

impl<T: Copy> SparseSet<T> {
    #[inline]
    pub(crate) fn get(&self, slot: u32) -> Option<T> {
        Some(self.items[self.place(slot)?].1)
    }

    /// A slot that has a value keeps it.
    #[inline]
    pub(crate) fn insert(&mut self, slot: u32, value: T) {
        if self.place(slot).is_none() {
            if slot as usize >= self.places.len() {
                refit(&mut self.places, slot as usize + 1, 0);
            }
            self.places[slot as usize] = self.items.len() as u32;
            self.items.push((slot, value));
        }
    }

    pub(crate) fn clear(&mut self) {
        self.items.clear();
    }

    #[inline]
    fn place(&self, slot: u32) -> Option<usize> {
        let place = *self.places.get(slot as usize)? as usize;
        (self.items.get(place)?.0 == slot).then_some(place)
    }
}
