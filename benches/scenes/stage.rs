//! A scene played in a hitgrid world with default settings.

use std::collections::BTreeMap;

use hitgrid::{Body, BodyId, Contacts, Pose, Rot, Shape, World};

use super::{Form, Frame, Move, Scene};

pub struct Stage {
    pub world: World,
    ids: Vec<BodyId>,
    /// The bodies that the loaded frame moves, and their poses.
    moved: Vec<BodyId>,
    poses: Vec<Pose>,
}

impl Stage {
    pub fn new(scene: &Scene) -> Self {
        let mut world = World::new();
        let ids = scene.start().map(|(item, at)| {
            let body = if item.fixed { Body::fixed } else { Body::new };
            world
                .insert(body(shape(&item.form), pose(&at)))
                .expect("a valid body")
        });
        Self {
            ids: ids.collect(),
            world,
            moved: Vec::new(),
            poses: Vec::new(),
        }
    }

    /// A stage that has played the first `frames` frames.
    pub fn after(scene: &Scene, frames: usize) -> Self {
        let mut stage = Self::new(scene);
        for number in 0..frames {
            let frame = scene.frame(number);
            stage.load(&frame);
            stage.play(&frame);
        }
        stage
    }

    /// Nudges each pair that is within a margin toward overlapping by `depth`, as a solver does, and
    /// returns where the bodies end.
    pub fn relax(&mut self, depth: f64, margin: f64, rounds: usize) -> Vec<[f64; 2]> {
        self.world
            .set_contact_margin(margin)
            .expect("a valid margin");
        let position = |id| self.world.pose(id).expect("a live body").position();
        let mut positions = BTreeMap::from_iter(self.ids.iter().map(|&id| (id, position(id))));
        for _ in 0..rounds {
            for contact in self.world.step().iter() {
                // A pair may have several contacts, so each does less than half. Pushes outweigh pulls.
                let excess = -contact.separation() - depth;
                let push = contact.normal() * excess * if excess > 0.0 { 0.4 } else { 0.05 };
                positions.entry(contact.a()).and_modify(|it| *it -= push);
                positions.entry(contact.b()).and_modify(|it| *it += push);
            }
            let moved = Vec::from_iter(self.ids.iter().map(|id| positions[id]));
            (self.world.set_positions(&self.ids, &moved)).expect("valid positions");
        }
        self.ids.iter().map(|id| positions[id].into()).collect()
    }

    /// Puts a frame's moves in hitgrid's types. Users already hold those, so this is never timed.
    pub fn load(&mut self, frame: &Frame) {
        self.moved.clear();
        self.moved
            .extend(frame.moves.iter().map(|at| self.ids[at.index]));
        self.poses.clear();
        self.poses.extend(frame.moves.iter().map(pose));
    }

    /// Applies the frame that was loaded, and steps.
    pub fn play(&mut self, frame: &Frame) -> Contacts {
        self.apply(frame);
        self.world.step()
    }

    /// Applies the frame that was loaded.
    pub fn apply(&mut self, frame: &Frame) {
        let Self {
            world,
            ids,
            moved,
            poses,
        } = self;
        for edit in &frame.replaced {
            let id = &mut ids[edit.at.index];
            world.remove(*id);
            *id = world
                .insert(Body::new(shape(&edit.form), pose(&edit.at)))
                .expect("a valid body");
        }
        for edit in &frame.reshaped {
            world
                .set_shape(ids[edit.at.index], shape(&edit.form))
                .expect("a live body");
        }
        world.set_poses(moved, poses).expect("valid poses");
    }
}

fn shape(form: &Form) -> Shape {
    match *form {
        Form::Circle { radius } => Shape::circle(radius),
        Form::Box {
            half_width,
            half_height,
        } => Shape::rectangle(2.0 * half_width, 2.0 * half_height),
        Form::Capsule {
            half_length,
            radius,
        } => Shape::capsule([-half_length, 0.0], [half_length, 0.0], radius),
        Form::Convex(ref points) | Form::Concave(ref points) => {
            Shape::polygon(points.iter().copied())
        }
        Form::Tiles(ref cells) => Shape::tiles([1.0, 1.0], cells.iter().copied()),
    }
    .expect("a valid form")
}

fn pose(at: &Move) -> Pose {
    Pose::new([at.x, at.y], Rot::from_cos_sin(at.cos, at.sin))
}
