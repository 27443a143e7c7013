//! Events are the difference between the last two steps, worked out only when they are read.

use super::World;
use crate::body::BodyId;
use crate::contact::{Contacts, Event, EventKind};

#[derive(Clone, Default)]
pub(super) struct History {
    pub latest: Contacts,
    pub previous: Contacts,
    /// The last step found nothing changed, so it has no events and left both lists as they were.
    quiet: bool,
    /// The bodies removed between the last two steps, and those removed since.
    removed_before: Vec<Removed>,
    removed_since: Vec<Removed>,
}

#[derive(Clone, Copy)]
struct Removed {
    id: BodyId,
    user_data: u64,
}

/// A pair that touches at some step.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Touch {
    ids: [BodyId; 2],
    sensor: bool,
}

impl History {
    pub(super) fn note_removal(&mut self, id: BodyId, user_data: u64, slots: usize) {
        // Only a slot's first body since the last step can have been in it. Forgetting the others
        // keeps memory flat for a caller who never steps.
        if self.removed_since.len() > 2 * slots {
            self.removed_since
                .sort_unstable_by_key(|removed| removed.id);
            self.removed_since.dedup_by_key(|removed| removed.id.slot());
        }
        self.removed_since.push(Removed { id, user_data });
    }

    /// Starts a step that has changes to report. It is to overwrite `latest`.
    pub(super) fn advance(&mut self) {
        std::mem::swap(&mut self.latest, &mut self.previous);
        std::mem::swap(&mut self.removed_before, &mut self.removed_since);
        self.removed_since.clear();
        self.quiet = false;
    }

    pub(super) fn repeat(&mut self) {
        self.quiet = true;
    }
}

impl World {
    /// The pairs that started or stopped touching at the last step, sensors included: first those
    /// that ended and then those that started, each sorted by `(a, b)`.
    ///
    /// Every start gets exactly one end, also on removal or a change of filter. A bullet touches
    /// what it hit for one step. The list is worked
    /// out on this call, so a caller who reads no events does not pay for them.
    ///
    /// ```
    /// # use hitgrid::{Body, EventKind, Pose, Shape, World};
    /// let mut world = World::new();
    /// let coin = world.insert(Body::fixed(Shape::circle(0.3)?, Pose::IDENTITY).sensor())?;
    /// world.insert(Body::new(Shape::circle(0.5)?, Pose::at([0.7, 0.0])))?;
    /// world.step();
    /// for event in world.events() {
    ///     if event.kind() == EventKind::Started && event.a() == coin {
    ///         world.remove(coin);
    ///     }
    /// }
    /// world.step();
    /// assert_eq!(world.events()[0].kind(), EventKind::Ended);
    /// # Ok::<(), hitgrid::Error>(())
    /// ```
    #[must_use]
    pub fn events(&self) -> Vec<Event> {
        let history = &self.history;
        if history.quiet {
            return Vec::new();
        }
        let mut removed = [&history.removed_before[..], &history.removed_since[..]].concat();
        removed.sort_unstable_by_key(|removed| removed.id);
        let user_data = |id: BodyId| match self.body(id) {
            Some(body) => body.user_data(),
            None => (removed.binary_search_by_key(&id, |removed| removed.id))
                .map_or(0, |at| removed[at].user_data),
        };
        let event = |kind: EventKind, Touch { ids, sensor }: Touch| Event {
            kind,
            ids,
            user_data: ids.map(user_data),
            sensor,
        };

        // A pair that turns from a contact into an overlap ends as one and starts as the other.
        let (mut ended, mut started) = (Vec::new(), Vec::new());
        let mut before = touches(&history.previous).peekable();
        for touch in touches(&history.latest) {
            while let Some(old) = before.next_if(|old| *old < touch) {
                ended.push(event(EventKind::Ended, old));
            }
            if before.next_if_eq(&touch).is_none() {
                started.push(event(EventKind::Started, touch));
            }
        }
        ended.extend(before.map(|old| event(EventKind::Ended, old)));
        ended.append(&mut started);
        ended
    }
}

/// Sorted, with each pair once. The contacts, which are nearly all of them, are not copied.
fn touches(contacts: &Contacts) -> impl Iterator<Item = Touch> {
    let sensed = contacts.overlaps().iter().map(|overlap| Touch {
        ids: [overlap.a, overlap.b],
        sensor: true,
    });
    let struck = contacts.impacts().iter().map(|impact| Touch {
        ids: [
            impact.bullet.min(impact.target),
            impact.bullet.max(impact.target),
        ],
        sensor: impact.sensor,
    });
    let mut others: Vec<Touch> = sensed.chain(struck).collect();
    others.sort();
    let mut others = others.into_iter().peekable();
    let mut solid = contacts
        .iter()
        .map(|contact| Touch {
            ids: contact.ids(),
            sensor: false,
        })
        .peekable();
    std::iter::from_fn(move || {
        let next = *solid.peek().into_iter().chain(others.peek()).min()?;
        while solid.next_if_eq(&next).is_some() || others.next_if_eq(&next).is_some() {}
        Some(next)
    })
}
