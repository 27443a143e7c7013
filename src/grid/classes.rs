//! Sorts bodies by filter, so that those which can never pair never meet.

use smallvec::SmallVec;

use crate::body::Filter;
use crate::math::sort_by;

/// The filters that are looked at to find the common ones.
const SAMPLES: usize = 256;

/// A few classes of filter: one for each of the commonest keys, and a last for all the rest.
pub(crate) struct Classes(SmallVec<[Key; Self::MOST]>);

/// A membership, and whether the body pairs with others like it. Masks may differ within a class.
type Key = (u64, bool);

fn key(filter: Filter) -> Key {
    (filter.membership(), filter.allows(filter))
}

impl Classes {
    /// Each pair of classes costs a search.
    const MOST: usize = 16;

    pub(crate) fn new<T>(bodies: &[T], filter: impl Fn(&T) -> Filter) -> Self {
        // An odd stride keeps the sample out of step with bodies that come in twos or fours.
        let sample = bodies.iter().step_by((bodies.len() / SAMPLES) | 1);
        let mut keys: SmallVec<[Key; 2 * SAMPLES]> = sample.map(|it| key(filter(it))).collect();
        keys.sort_unstable();
        let mut counted: SmallVec<[(usize, Key); 2 * Self::MOST]> = (keys.chunk_by(Key::eq))
            .map(|run| (run.len(), run[0]))
            .collect();
        sort_by(&mut counted, |one, other| other.cmp(one));
        let commonest = counted.iter().take(Self::MOST - 1);
        Self(commonest.map(|&(_, key)| key).collect())
    }

    pub(crate) fn count(&self) -> usize {
        self.0.len() + 1
    }

    #[inline]
    pub(crate) fn of(&self, filter: Filter) -> usize {
        let key = key(filter);
        let class = self.0.iter().position(|&common| common == key);
        class.unwrap_or(self.0.len())
    }
}

/// The bodies that a query may find, as far as their filters tell.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Interest {
    /// The members of a group in this mask.
    Members(u64),
    /// Those that a body with this filter pairs with.
    Partners(Filter),
}

impl Interest {
    /// It also accepts the union of any filters that include an accepted one.
    #[inline(always)]
    pub(super) fn accepts(self, filter: Filter) -> bool {
        match self {
            Self::Members(mask) => filter.membership() & mask != 0,
            Self::Partners(own) => own.allows(filter),
        }
    }
}
