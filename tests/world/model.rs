//! A world beside a naive copy of it, which tests all pairs and checks every step.

use std::collections::{BTreeMap, BTreeSet};

use hitgrid::{
    Body, BodyId, Contacts, EventKind, Filter, MAX_COORDINATE, Manifold, Pose, Shape, ShapeView,
    Vec2, World, query,
};

use crate::common::dice::is_unbounded;

#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    pub shape: Shape,
    pub pose: Pose,
    pub filter: Filter,
    pub user_data: u64,
    pub fixed: bool,
    pub sensor: bool,
    pub enabled: bool,
}

impl Record {
    pub fn of(body: &Body) -> Self {
        Self {
            shape: body.shape().clone(),
            pose: body.pose(),
            filter: body.filter(),
            user_data: body.user_data(),
            fixed: body.is_fixed(),
            sensor: body.is_sensor(),
            enabled: body.is_enabled(),
        }
    }

    pub fn is_valid(&self) -> bool {
        let Vec2 { x, y } = self.pose.position();
        let in_range = x.abs() <= MAX_COORDINATE && y.abs() <= MAX_COORDINATE;
        in_range && self.pose.rot().cos().is_finite() && (self.fixed || !is_unbounded(&self.shape))
    }

    fn pairs_with(&self, other: &Self) -> bool {
        let wants = |a: &Self, b: &Self| a.enabled && a.filter.mask() & b.filter.membership() != 0;
        wants(self, other) && wants(other, self) && !(self.fixed && other.fixed)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Touch {
    ids: [BodyId; 2],
    sensor: bool,
}

#[derive(Clone, Default)]
pub struct Model {
    pub world: World,
    pub records: BTreeMap<BodyId, Record>,
    /// The user data of every body that was removed.
    pub removed: BTreeMap<BodyId, u64>,
    touches: BTreeSet<Touch>,
}

impl Model {
    pub fn of(bodies: impl IntoIterator<Item = Body>) -> Self {
        let mut model = Self::default();
        bodies.into_iter().for_each(|body| model.insert(body));
        model
    }

    pub fn ids(&self) -> Vec<BodyId> {
        self.records.keys().copied().collect()
    }

    pub fn insert(&mut self, body: Body) {
        let record = Record::of(&body);
        let inserted = self.world.insert(body);
        assert_eq!(inserted.is_ok(), record.is_valid(), "{record:?}");
        if let Ok(id) = inserted {
            let new = self.records.insert(id, record).is_none() && !self.removed.contains_key(&id);
            assert!(new, "{id:?} was given out twice");
        }
    }

    pub fn remove(&mut self, id: BodyId) {
        let record = self.records.remove(&id);
        assert_eq!(self.world.remove(id).as_ref().map(Record::of), record);
        self.removed
            .extend(record.map(|record| (id, record.user_data)));
    }

    pub fn clear(&mut self) {
        self.world.clear();
        let records = std::mem::take(&mut self.records).into_iter();
        self.removed
            .extend(records.map(|(id, record)| (id, record.user_data)));
    }

    /// Mirrors a call that the world accepted or refused, and checks that it was right to.
    pub fn mirror(&mut self, id: BodyId, accepted: bool, change: impl FnOnce(&mut Record)) {
        let mut changed = self.records.get(&id).cloned();
        changed.as_mut().map(change);
        assert_eq!(
            accepted,
            changed.as_ref().is_some_and(Record::is_valid),
            "{changed:?}"
        );
        self.records
            .extend(changed.filter(|_| accepted).map(|record| (id, record)));
    }

    pub fn set_pose(&mut self, id: BodyId, pose: Pose) {
        let accepted = self.world.set_pose(id, pose).is_ok();
        self.mirror(id, accepted, |record| record.pose = pose);
    }

    pub fn translate(&mut self, id: BodyId, by: Vec2) {
        let accepted = self.world.translate(id, by).is_ok();
        self.mirror(id, accepted, |record| {
            record.pose = record.pose.translated(by)
        });
    }

    pub fn set_poses(&mut self, ids: &[BodyId], poses: &[Pose]) {
        self.world.set_poses(ids, poses).unwrap();
        for (&id, &pose) in ids.iter().zip(poses) {
            self.mirror(id, true, |record| record.pose = pose);
        }
    }

    /// Steps the world without geometry, and checks that against a full step of a copy.
    pub fn step_pairs(&mut self) {
        let mut world = self.world.clone();
        let (pairs, contacts) = (world.step_pairs(), self.step());
        let mut wanted: Vec<_> = contacts.iter().map(|c| (c.a(), c.b())).collect();
        wanted.dedup();
        assert!(pairs.iter().map(|pair| (pair.a(), pair.b())).eq(wanted));
        assert_eq!(pairs.overlaps(), contacts.overlaps());
        assert_eq!(world.events(), self.world.events());
        self.world = world;
    }

    /// Steps the world, and checks everything that it reports.
    pub fn step(&mut self) -> Contacts {
        let contacts = self.world.step();
        self.check_bodies();
        let touches = self.check_pairs(&contacts);
        self.check_events(&touches);
        self.touches = touches;

        let stats = self.world.stats();
        assert_eq!(stats.contacts(), contacts.len());
        assert_eq!(
            stats.candidates(),
            stats.rejected_by_circle() + stats.exact_tests()
        );
        assert!(stats.reused_contacts() <= stats.contacts(), "{stats:?}");
        assert!(stats.cell_size().is_finite(), "{stats:?}");
        contacts
    }

    fn check_bodies(&self) {
        assert_eq!(self.world.len(), self.records.len());
        let bodies = self
            .world
            .bodies()
            .map(|body| (body.id(), Record::of(&body.to_body())));
        assert!(bodies.eq(self.records.clone()), "the bodies differ");
    }

    fn check_pairs(&self, contacts: &Contacts) -> BTreeSet<Touch> {
        let margin = self.world.contact_margin();
        let bodies: Vec<_> = self.records.iter().collect();
        let squares: Vec<_> = self
            .records
            .values()
            .map(|record| Square::about(record, margin))
            .collect();
        let (mut touches, mut count) = (BTreeSet::new(), 0);
        for (i, &(&id_a, a)) in bodies.iter().enumerate() {
            for j in (i + 1..bodies.len()).filter(|&j| squares[i].meets(&squares[j])) {
                let (&id_b, b) = bodies[j];
                if !a.pairs_with(b) {
                    continue;
                }
                let context = || format!("at margin {margin:e}\n{id_a:?} {a:?}\n{id_b:?} {b:?}");
                let wanted = query::contacts(&a.shape, a.pose, &b.shape, b.pose, margin).unwrap();
                assert!(wanted.iter().all(is_sound), "{wanted:?} {}", context());
                if margin == 0.0 {
                    let touching = query::intersects(&a.shape, a.pose, &b.shape, b.pose);
                    assert_eq!(touching, Ok(!wanted.is_empty()), "{}", context());
                }
                let (ids, sensor) = ([id_a, id_b], a.sensor || b.sensor);
                touches.extend(wanted.first().map(|_| Touch { ids, sensor }));
                if sensor {
                    let listed =
                        (contacts.overlaps()).binary_search_by_key(&ids, |o| [o.a(), o.b()]);
                    assert_eq!(listed.is_ok(), !wanted.is_empty(), "{}", context());
                } else {
                    let got = contacts.between(id_a, id_b);
                    let same = got
                        .iter()
                        .map(|c| bits(c.manifold()))
                        .eq(wanted.iter().map(bits));
                    assert!(same, "got {got:?}\nnot {wanted:?}\n{}", context());
                    count += wanted.len();
                }
            }
        }
        assert_eq!(contacts.len(), count, "there are contacts to spare");
        assert!(
            contacts
                .iter()
                .is_sorted_by_key(|contact| (contact.a(), contact.b()))
        );
        let sensed = touches
            .iter()
            .filter(|touch| touch.sensor)
            .map(|touch| touch.ids);
        assert!(
            sensed.eq(contacts.overlaps().iter().map(|o| [o.a(), o.b()])),
            "the overlaps differ"
        );
        touches
    }

    fn check_events(&self, now: &BTreeSet<Touch>) {
        let user_data = |id| {
            self.records
                .get(&id)
                .map_or_else(|| self.removed[&id], |r| r.user_data)
        };
        let ended = self
            .touches
            .difference(now)
            .map(|touch| (EventKind::Ended, *touch));
        let started = now
            .difference(&self.touches)
            .map(|touch| (EventKind::Started, *touch));
        let mut events = self.world.events().into_iter().map(|event| {
            let (ids, sensor) = ([event.a(), event.b()], event.is_sensor());
            assert_eq!(
                [event.user_data_a(), event.user_data_b()],
                ids.map(user_data)
            );
            (event.kind(), Touch { ids, sensor })
        });
        ended
            .chain(started)
            .for_each(|wanted| assert_eq!(events.next(), Some(wanted)));
        assert_eq!(events.next(), None);
    }
}

/// A generous square about a body's position, which spares the model most of its pair tests.
struct Square {
    center: Vec2,
    half: f64,
}

impl Square {
    fn about(record: &Record, margin: f64) -> Self {
        let center = record.pose.position();
        let half = 1.1 * (reach(&record.shape) + margin) + 1e-11 * center.length() + 1e-100;
        Self { center, half }
    }

    fn meets(&self, other: &Self) -> bool {
        let (apart, reach) = (self.center - other.center, self.half + other.half);
        apart.x.abs() <= reach && apart.y.abs() <= reach
    }
}

/// How far a shape reaches from its origin, at most.
fn reach(shape: &Shape) -> f64 {
    let farthest = |points: &[Vec2]| points.iter().map(|p| p.length()).fold(0.0, f64::max);
    let core = match shape.view() {
        ShapeView::Point | ShapeView::Circle { .. } => 0.0,
        ShapeView::Segment { a, b, .. } | ShapeView::Capsule { a, b, .. } => farthest(&[a, b]),
        ShapeView::Rectangle { width, height, .. } => width.hypot(height) / 2.0,
        ShapeView::Polygon { points, .. } | ShapeView::Polyline { points, .. } => farthest(points),
        ShapeView::Tiles {
            tile_size, cells, ..
        } => {
            let steps = cells
                .iter()
                .flatten()
                .map(i32::unsigned_abs)
                .max()
                .unwrap_or(0);
            tile_size.length() * (f64::from(steps) + 1.0)
        }
        ShapeView::Compound { children, .. } => (children.iter())
            .map(|(pose, child)| pose.position().length() + reach(child))
            .fold(0.0, f64::max),
        _ => f64::INFINITY,
    };
    core + shape.radius()
}

fn numbers(manifold: &Manifold) -> [f64; 8] {
    let (normal, points) = (manifold.normal(), manifold.points());
    let (first, last) = (points[0], points[points.len() - 1]);
    let (p, q) = (first.position(), last.position());
    [
        normal.x,
        normal.y,
        p.x,
        p.y,
        first.separation(),
        q.x,
        q.y,
        last.separation(),
    ]
}

fn is_sound(manifold: &Manifold) -> bool {
    let unit = (manifold.normal().length() - 1.0).abs() < 1e-14;
    unit && numbers(manifold).iter().all(|number| number.is_finite())
}

/// Equal only for the same bits: `==` alone takes -0 for 0.
fn bits(manifold: &Manifold) -> (Manifold, [u64; 8]) {
    (*manifold, numbers(manifold).map(f64::to_bits))
}

pub fn same_bits(one: &Contacts, other: &Contacts) -> bool {
    one == other && (one.iter().zip(other)).all(|(a, b)| bits(a.manifold()) == bits(b.manifold()))
}
