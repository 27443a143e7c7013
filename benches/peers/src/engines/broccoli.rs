//! The home-made stack: broccoli finds the pairs, circles are tested inline and the rest by parry.

use broccoli::axgeom::Rect;
use broccoli_rayon::prelude::*;
use parry2d::math::{Pose, Vector};
use parry2d::shape::SharedShape;
use rayon::prelude::*;

use super::Engine;
use super::parry::{pose, shape};
use crate::scenes::{Form, Frame, Scene};

/// The radius of a shape that is not a circle. An `Option` would double the size of the array.
const NO_RADIUS: f32 = -1.0;

#[expect(dead_code, reason = "contacts are computed, but only counted")]
struct Contact {
    pair: [u32; 2],
    normal: Vector,
    point: Vector,
    depth: f32,
}

struct Bodies {
    shapes: Vec<SharedShape>,
    radii: Vec<f32>,
    poses: Vec<Pose>,
    fixed: Vec<bool>,
}

pub struct Broccoli {
    bodies: Bodies,
    boxes: Vec<(Rect<f32>, u32)>,
    contacts: Vec<Contact>,
}

impl Broccoli {
    pub fn new(scene: &Scene) -> Self {
        let items = &scene.items;
        let empty = broccoli::rect(0.0, 0.0, 0.0, 0.0);
        Self {
            bodies: Bodies {
                shapes: items.iter().map(|item| shape(&item.form)).collect(),
                radii: items.iter().map(|item| radius(&item.form)).collect(),
                poses: scene.start().map(|(_, at)| pose(&at)).collect(),
                fixed: items.iter().map(|item| item.fixed).collect(),
            },
            boxes: (0..items.len() as u32).map(|i| (empty, i)).collect(),
            contacts: Vec::new(),
        }
    }
}

fn radius(form: &Form) -> f32 {
    match *form {
        Form::Circle { radius } => radius as f32,
        _ => NO_RADIUS,
    }
}

impl Bodies {
    /// The tree is built anew in each step, so a new body only takes over the old one's slot.
    fn apply(&mut self, frame: &Frame) {
        for edit in frame.replaced.iter().chain(&frame.reshaped) {
            self.shapes[edit.at.index] = shape(&edit.form);
            self.radii[edit.at.index] = radius(&edit.form);
        }
        for edit in &frame.replaced {
            self.poses[edit.at.index] = pose(&edit.at);
        }
        for at in &frame.moves {
            self.poses[at.index] = pose(at);
        }
    }

    #[inline]
    fn bounds(&self, i: usize) -> Rect<f32> {
        let (r, center) = (self.radii[i], self.poses[i].translation);
        if r >= 0.0 {
            return broccoli::rect(center.x - r, center.x + r, center.y - r, center.y + r);
        }
        let aabb = self.shapes[i].compute_aabb(&self.poses[i]);
        broccoli::rect(aabb.mins.x, aabb.maxs.x, aabb.mins.y, aabb.maxs.y)
    }

    #[inline]
    fn collide(&self, pair: [u32; 2], contacts: &mut Vec<Contact>) {
        let Self {
            shapes,
            radii,
            poses,
            fixed,
        } = self;
        let [i, j] = pair.map(|index| index as usize);
        if fixed[i] && fixed[j] {
            return;
        }
        if radii[i] >= 0.0 && radii[j] >= 0.0 {
            let (offset, reach) = (
                poses[j].translation - poses[i].translation,
                radii[i] + radii[j],
            );
            if offset.length_squared() <= reach * reach {
                let distance = offset.length();
                let normal = offset / distance;
                contacts.push(Contact {
                    pair,
                    normal,
                    point: poses[i].translation + normal * radii[i],
                    depth: reach - distance,
                });
            }
        } else if let Ok(Some(contact)) =
            parry2d::query::contact(&poses[i], &*shapes[i], &poses[j], &*shapes[j], 0.0)
        {
            contacts.push(Contact {
                pair,
                normal: contact.normal1,
                point: contact.point1,
                depth: -contact.dist,
            });
        }
    }
}

impl Engine for Broccoli {
    fn step(&mut self, frame: &Frame) {
        self.bodies.apply(frame);
        let bodies = &self.bodies;
        self.boxes
            .par_iter_mut()
            .with_min_len(1024)
            .for_each(|(rect, i)| *rect = bodies.bounds(*i as usize));
        self.contacts.clear();
        self.contacts = broccoli::Tree::par_new(&mut self.boxes)
            .par_find_colliding_pairs_acc_closure(
                std::mem::take(&mut self.contacts),
                |_| Vec::new(),
                |all, mut more| all.append(&mut more),
                |contacts, a, b| bodies.collide([a.1, b.1], contacts),
            );
    }

    fn touching(&self) -> usize {
        // As with the other peers, a contact at a positive distance is not a touch.
        let touches = |contact: &&Contact| contact.depth >= 0.0;
        self.contacts.iter().filter(touches).count()
    }
}
