//! Events are the difference between the last two steps, worked out only when they are read.

use super::World;
use crate::body::BodyId;
use crate::contact::{Event, EventKind, Overlap, Touch, Touches};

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
        let mut events = Vec::new();
        self.events_into(&mut events);
        events
    }

    /// [`World::events`], into a list of the caller's. What the list held is replaced.
    pub fn events_into(&self, events: &mut Vec<Event>) {
        events.clear();
        let history = &self.history;
        if history.quiet {
            return;
        }
        let user_data = |id: BodyId| match self.body(id) {
            Some(body) => body.user_data(),
            None => history.user_data_of_removed(id).unwrap_or(0),
        };
        let mut note = |kind: EventKind, Touch { pair, sensor }: Touch| {
            let ids = [pair.a, pair.b];
            let user_data = ids.map(user_data);
            events.push(Event {
                kind,
                ids,
                user_data,
                sensor,
            });
        };

        // A pair that turns from a contact into an overlap ends as one and starts as the other.
        let mut before = in_order(&history.previous).peekable();
        for touch in in_order(&history.latest) {
            while let Some(old) = before.next_if(|old| *old < touch) {
                note(EventKind::Ended, old);
            }
            if before.next_if_eq(&touch).is_none() {
                note(EventKind::Started, touch);
            }
        }
        before.for_each(|old| note(EventKind::Ended, old));
        events.sort_unstable_by_key(|it| (it.kind == EventKind::Started, it.ids, it.sensor));
    }
}

/// Sorted, with each touch once.
fn in_order(touches: &Touches) -> impl Iterator<Item = Touch> {
    let as_touch = |sensor: bool| move |&pair: &Overlap| Touch { pair, sensor };
    let solid = touches.solid.iter().map(as_touch(false));
    let sensed = touches.sensed.iter().map(as_touch(true));
    union(solid, union(sensed, touches.struck.iter().copied()))
}

/// Merges two sorted lists, and drops repeats.
fn union(
    one: impl Iterator<Item = Touch>,
    other: impl Iterator<Item = Touch>,
) -> impl Iterator<Item = Touch> {
    let (mut one, mut other) = (one.peekable(), other.peekable());
    std::iter::from_fn(move || {
        let next = *one.peek().into_iter().chain(other.peek()).min()?;
        while one.next_if_eq(&next).is_some() || other.next_if_eq(&next).is_some() {}
        Some(next)
    })
}
