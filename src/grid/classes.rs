//! Sorts bodies by filter and owner, so that those which can never pair never meet.

use smallvec::SmallVec;

use super::Source;
use crate::body::Filter;
use crate::math::sort_by;

/// The filters that are looked at to find the common ones.
const SAMPLES: usize = 256;

/// An owner is common if it has this share of the sample, and at least so many bodies in it.
const COMMON_OWNER: [usize; 2] = [8, 32];

/// A few classes of body: one for each of the commonest keys, and a last for all the rest.
pub(crate) struct Classes {
    keys: SmallVec<[Key; Self::MOST]>,
    owners: SmallVec<[u64; COMMON_OWNER[0]]>,
}

/// A membership, whether the body pairs with others like it, and its owner if that is common.
/// Masks may differ within a class.
type Key = (u64, bool, u64);

impl Classes {
    /// Each pair of classes costs a search.
    const MOST: usize = 16;

    /// `traits` gives a body's filter and its owner.
    pub(crate) fn new<T>(bodies: &[T], traits: impl Fn(&T) -> (Filter, u64)) -> Self {
        // An odd stride keeps the sample out of step with bodies that come in twos or fours.
        let sample = bodies.iter().step_by((bodies.len() / SAMPLES) | 1);
        let mut keys: SmallVec<[Key; 2 * SAMPLES]> =
            sample.clone().map(|it| (0, false, traits(it).1)).collect();
        keys.sort_unstable();
        let least = (keys.len() / COMMON_OWNER[0]).max(COMMON_OWNER[1]);
        let common = keys.chunk_by(Key::eq).filter(|run| run.len() >= least);
        let mut classes = Self {
            keys: SmallVec::new(),
            owners: common.map(|run| run[0].2).collect(),
        };

        (keys.iter_mut().zip(sample)).for_each(|(key, it)| *key = classes.key(traits(it)));
        keys.sort_unstable();
        let mut counted: SmallVec<[(usize, Key); 2 * Self::MOST]> = (keys.chunk_by(Key::eq))
            .map(|run| (run.len(), run[0]))
            .collect();
        sort_by(&mut counted, |one, other| other.cmp(one));
        let commonest = counted.iter().take(Self::MOST - 1);
        classes.keys.extend(commonest.map(|&(_, key)| key));
        classes
    }

    #[inline]
    fn key(&self, (filter, owner): (Filter, u64)) -> Key {
        let owner = if self.owners.contains(&owner) {
            owner
        } else {
            0
        };
        (filter.membership(), filter.allows(filter), owner)
    }

    pub(crate) fn count(&self) -> usize {
        self.keys.len() + 1
    }

    #[inline]
    pub(crate) fn of(&self, traits: (Filter, u64)) -> usize {
        let key = self.key(traits);
        let class = self.keys.iter().position(|&common| common == key);
        class.unwrap_or(self.keys.len())
    }

    /// The owner that all of a class have, or 0.
    pub(crate) fn owner(&self, class: usize) -> u64 {
        self.keys.get(class).map_or(0, |key| key.2)
    }
}

/// The bodies that a query may find, as far as their filters and owners tell.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Interest {
    /// The members of a group in this mask.
    Members(u64),
    /// Those that a body with this filter pairs with.
    Partners(Filter),
    /// The same, apart from the bodies of one owner.
    Strangers(Filter, u64),
}

impl Interest {
    /// It also accepts the union of any filters that include an accepted one.
    #[inline(always)]
    pub(super) fn accepts(self, filter: Filter) -> bool {
        match self {
            Self::Members(mask) => filter.membership() & mask != 0,
            Self::Partners(own) | Self::Strangers(own, _) => own.allows(filter),
        }
    }

    #[inline(always)]
    pub(super) fn accepts_body(self, slot: u32, source: &impl Source) -> bool {
        self.accepts(source.filter(slot))
            && !matches!(self, Self::Strangers(_, owner) if source.owner(slot) == owner)
    }
}
