//! rapier's `CollisionPipeline`, with no rigid bodies and no prediction distance.

use std::hint::black_box;

use rapier2d::prelude::*;

use super::parry::{pose, shape, vector};
use super::{Answers, Engine};
use crate::scenes::probes::{Probe, Question};
use crate::scenes::{Form, Frame, Move, Scene};

#[derive(Default)]
pub struct Rapier {
    pipeline: CollisionPipeline,
    islands: IslandManager,
    broad: BroadPhaseBvh,
    narrow: NarrowPhase,
    bodies: RigidBodySet,
    soft_bodies: SoftBodySet,
    colliders: ColliderSet,
    ids: Vec<ColliderHandle>,
    moves: Vec<(ColliderHandle, Pose)>,
}

impl Rapier {
    pub fn new(scene: &Scene) -> Self {
        let mut rapier = Self::default();
        for (item, at) in scene.start() {
            let collider = if item.fixed { fixed } else { moving };
            rapier
                .ids
                .push(rapier.colliders.insert(collider(&item.form, &at)));
        }
        rapier
    }

    /// Fixed colliders, ready for queries.
    pub fn of_colliders(colliders: Vec<ColliderBuilder>) -> Self {
        let mut rapier = Self::default();
        rapier.ids = colliders
            .into_iter()
            .map(|it| rapier.colliders.insert(it))
            .collect();
        rapier.step(&Frame::default());
        rapier
    }

    pub fn queries(&self) -> QueryPipeline<'_> {
        let dispatcher = self.narrow.query_dispatcher();
        self.broad.as_query_pipeline(
            dispatcher,
            &self.bodies,
            &self.colliders,
            QueryFilter::default(),
        )
    }
}

/// To rapier a collider with no body is fixed, so it must ask to meet others of its type.
fn moving(form: &Form, at: &Move) -> ColliderBuilder {
    ColliderBuilder::new(shape(form))
        .position(pose(at))
        .active_collision_types(ActiveCollisionTypes::all())
}

fn fixed(form: &Form, at: &Move) -> ColliderBuilder {
    let groups = InteractionGroups::new(Group::GROUP_2, Group::GROUP_1, InteractionTestMode::And);
    ColliderBuilder::new(shape(form))
        .position(pose(at))
        .collision_groups(groups)
}

impl Engine for Rapier {
    fn load(&mut self, frame: &Frame) {
        self.moves.clear();
        self.moves
            .extend(frame.moves.iter().map(|at| (self.ids[at.index], pose(at))));
    }

    fn step(&mut self, frame: &Frame) {
        let Self {
            pipeline,
            islands,
            broad,
            narrow,
            bodies,
            soft_bodies,
            colliders,
            ids,
            moves,
        } = self;
        for edit in &frame.replaced {
            let id = &mut ids[edit.at.index];
            colliders.remove(*id, islands, bodies, soft_bodies, false);
            *id = colliders.insert(moving(&edit.form, &edit.at));
        }
        for edit in &frame.reshaped {
            colliders[ids[edit.at.index]].set_shape(shape(&edit.form));
        }
        for &(id, pose) in &*moves {
            colliders[id].set_position(pose);
        }
        pipeline.step(0.0, islands, broad, narrow, bodies, colliders, &(), &());
    }

    fn touching(&self) -> usize {
        let deepest = self
            .narrow
            .contact_pairs()
            .filter_map(|pair| pair.find_deepest_contact());
        deepest.filter(|(_, contact)| contact.dist <= 0.0).count()
    }
}

impl Answers for Rapier {
    fn answer(&self, question: Question, probe: &Probe) -> f64 {
        let queries = self.queries();
        let origin = vector(probe.origin);
        match question {
            Question::Ray { length } => {
                let ray = Ray::new(origin, vector(probe.direction));
                let hit = queries.cast_ray_and_get_normal(&ray, length as f32, true);
                black_box(hit).map_or(length, |(_, hit)| hit.time_of_impact.into())
            }
            Question::Overlap { half_side } => {
                let square = Cuboid::new(vector([half_side; 2]));
                queries
                    .intersect_shape(Pose::from_translation(origin), &square)
                    .count() as f64
            }
            Question::Nearest => {
                let nearest = queries.project_point(origin, f32::MAX, true);
                nearest.map_or(f64::INFINITY, |(_, on)| on.point.distance(origin).into())
            }
        }
    }
}
