//! The home-made stack: broccoli finds the pairs, circles are tested inline and the rest by parry.
//!
//! As broccoli's docs advise, fixed bodies are in a second tree, which is kept from step to step.

use broccoli::aabb::pin::AabbPin;
use broccoli::axgeom::Rect;
use broccoli::{Tree, TreeData};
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
}

/// A body's bounds and its index.
type Leaf = (Rect<f32>, u32);

pub struct Broccoli {
    bodies: Bodies,
    moving: Vec<Leaf>,
    fixed: Vec<Leaf>,
    fixed_tree: TreeData<f32>,
    is_fixed: Vec<bool>,
    moves: Vec<(usize, Pose)>,
    /// Whether the loaded frame moves a fixed body, which outdates their tree.
    moves_fixed: bool,
    contacts: Vec<Contact>,
}

impl Broccoli {
    pub fn new(scene: &Scene) -> Self {
        let items = &scene.items;
        let bodies = Bodies {
            shapes: items.iter().map(|item| shape(&item.form)).collect(),
            radii: items.iter().map(|item| radius(&item.form)).collect(),
            poses: scene.start().map(|(_, at)| pose(&at)).collect(),
        };
        let (mut fixed, moving): (Vec<Leaf>, Vec<Leaf>) = (0..items.len())
            .map(|i| (bodies.bounds(i), i as u32))
            .partition(|leaf| items[leaf.1 as usize].fixed);
        Self {
            fixed_tree: Tree::new(&mut fixed).get_tree_data(),
            bodies,
            moving,
            fixed,
            is_fixed: items.iter().map(|item| item.fixed).collect(),
            moves: Vec::new(),
            moves_fixed: false,
            contacts: Vec::new(),
        }
    }

    fn collide_moving(&mut self) {
        let Self {
            bodies,
            moving,
            contacts,
            ..
        } = self;
        let tree = &mut bodies.tree(moving);
        if is_serial() {
            tree.find_colliding_pairs(|a, b| bodies.collide([a.1, b.1], contacts));
        } else {
            *contacts = tree.par_find_colliding_pairs_acc_closure(
                std::mem::take(contacts),
                |_| Vec::new(),
                |all, mut more| all.append(&mut more),
                |contacts, a, b| bodies.collide([a.1, b.1], contacts),
            );
        }
    }

    /// A query borrows the tree mutably, so this stays on one thread.
    fn collide_with_fixed(&mut self) {
        if self.moves_fixed {
            self.fixed_tree = self.bodies.tree(&mut self.fixed).get_tree_data();
        }
        let mut tree = Tree::from_tree_data(&mut self.fixed, &self.fixed_tree);
        for leaf in &mut self.moving {
            tree.find_all_intersect_rect(AabbPin::new(leaf), |a, b| {
                self.bodies.collide([a.1, b.1], &mut self.contacts);
            });
        }
    }
}

/// On one thread, broccoli's serial calls are faster than its parallel ones.
fn is_serial() -> bool {
    rayon::current_num_threads() == 1
}

fn radius(form: &Form) -> f32 {
    match *form {
        Form::Circle { radius } => radius as f32,
        _ => NO_RADIUS,
    }
}

impl Bodies {
    /// The moving bodies' tree is built anew in each step, so a new body only takes over a slot.
    fn apply(&mut self, frame: &Frame, moves: &[(usize, Pose)]) {
        for edit in frame.replaced.iter().chain(&frame.reshaped) {
            self.shapes[edit.at.index] = shape(&edit.form);
            self.radii[edit.at.index] = radius(&edit.form);
        }
        for edit in &frame.replaced {
            self.poses[edit.at.index] = pose(&edit.at);
        }
        for &(index, pose) in moves {
            self.poses[index] = pose;
        }
    }

    /// Brings the leaves up to date and builds their tree.
    fn tree<'a>(&self, leaves: &'a mut [Leaf]) -> Tree<'a, Leaf> {
        let update = |leaf: &mut Leaf| leaf.0 = self.bounds(leaf.1 as usize);
        if is_serial() {
            leaves.iter_mut().for_each(update);
            Tree::new(leaves)
        } else {
            leaves.par_iter_mut().with_min_len(1024).for_each(update);
            Tree::par_new(leaves)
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
        } = self;
        let [i, j] = pair.map(|index| index as usize);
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
    fn load(&mut self, frame: &Frame) {
        self.moves.clear();
        self.moves
            .extend(frame.moves.iter().map(|at| (at.index, pose(at))));
        self.moves_fixed = frame.moves.iter().any(|at| self.is_fixed[at.index]);
    }

    fn step(&mut self, frame: &Frame) {
        self.bodies.apply(frame, &self.moves);
        self.contacts.clear();
        self.collide_moving();
        if !self.fixed.is_empty() {
            self.collide_with_fixed();
        }
    }

    fn touching(&self) -> usize {
        // As with the other peers, a contact at a positive distance is not a touch.
        let touches = |contact: &&Contact| contact.depth >= 0.0;
        self.contacts.iter().filter(touches).count()
    }
}
