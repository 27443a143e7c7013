//! How many bodies there are of the sorts that widen a step's contacts.

use super::{Storage, Tag};
use crate::contact::Layout;
use crate::shape::Kind;

#[derive(Clone, Default)]
pub(crate) struct Census {
    not_discs: usize,
    concave: usize,
    fixed: usize,
}

impl Census {
    /// Takes a slot's tag before and after an edit. A vacant one counts as a moving disc.
    #[inline]
    pub(crate) fn note(&mut self, before: Tag, after: Tag) {
        let recount = |count: &mut usize, is: fn(Tag) -> bool| {
            *count = *count + usize::from(is(after)) - usize::from(is(before));
        };
        recount(&mut self.not_discs, |tag| tag.kind() != Kind::Disc);
        recount(&mut self.concave, |tag| tag.kind() == Kind::Concave);
        recount(&mut self.fixed, Tag::is_fixed);
    }
}

impl Storage {
    /// Whether there is a concave body, or one that may be in a weld.
    pub(crate) fn has_scenery(&self) -> bool {
        self.census.concave > 0 || (self.may_have_seams() && self.census.fixed > 0)
    }

    /// The columns that the contacts of these bodies need.
    pub(crate) fn layout(&self) -> Layout {
        Layout {
            features: self.census.not_discs > 0 || self.has_scenery(),
            parts: self.has_scenery(),
            shifts: !self.period.is_open(),
        }
    }
}
