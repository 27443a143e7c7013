//! Events are the difference between the last two steps, worked out only when they are read.

use super::World;
use crate::body::BodyId;
use crate::contact::{Event, EventKind, Touch};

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
        history.previous.changes(&history.latest, |touch, is_new| {
            note(
                if is_new {
                    EventKind::Started
                } else {
                    EventKind::Ended
                },
                touch,
            )
        });
        events.sort_unstable_by_key(|it| (it.kind == EventKind::Started, it.ids, it.sensor));
        events.dedup();
    }
}
