//! Box2D with a time step of zero, which runs its broad and narrow phases and no solver.
//!
//! Bodies are moved by setting their transforms, which Box2D's docs call costly: it is built to move
//! them itself, by their velocities.
//!
//! Every call is to C, so unsafe. They are sound because the world lives as long as [`Box2d`],
//! `handles` holds only live ids, and no pointer outlives the call that it is passed to.

use std::ffi::c_void;

use boxdd_sys::ffi::*;

use super::{Answers, Engine};
use crate::scenes::probes::{Probe, Question};
use crate::scenes::{Edit, Form, Frame, Move, Scene};

/// Half the side of the first box in which the nearest body is sought: about a body's radius.
const FIRST_REACH: f32 = 0.5;

/// Whether a pair that has barely moved keeps its old contact, which is then approximate.
#[derive(PartialEq)]
pub enum Recycling {
    On,
    Off,
}

struct Handle {
    body: b2BodyId,
    shape: b2ShapeId,
}

pub struct Box2d {
    world: b2WorldId,
    handles: Vec<Handle>,
    moves: Vec<(b2BodyId, b2Vec2, b2Rot)>,
}

enum Geometry {
    Circle(b2Circle),
    Capsule(b2Capsule),
    Polygon(b2Polygon),
}

fn vector([x, y]: [f64; 2]) -> b2Vec2 {
    b2Vec2 {
        x: x as f32,
        y: y as f32,
    }
}

fn rotation(at: &Move) -> b2Rot {
    b2Rot {
        c: at.cos as f32,
        s: at.sin as f32,
    }
}

fn geometry(form: &Form) -> Geometry {
    match *form {
        Form::Circle { radius } => Geometry::Circle(b2Circle {
            center: vector([0.0; 2]),
            radius: radius as f32,
        }),
        Form::Box {
            half_width,
            half_height,
        } => Geometry::Polygon(unsafe { b2MakeBox(half_width as f32, half_height as f32) }),
        Form::Capsule {
            half_length,
            radius,
        } => Geometry::Capsule(b2Capsule {
            center1: vector([-half_length, 0.0]),
            center2: vector([half_length, 0.0]),
            radius: radius as f32,
        }),
        Form::Convex(ref points) => {
            let points: Vec<_> = points.iter().copied().map(vector).collect();
            let hull = unsafe { b2ComputeHull(points.as_ptr(), points.len() as i32) };
            Geometry::Polygon(unsafe { b2MakePolygon(&hull, 0.0) })
        }
        Form::Concave(_) | Form::Tiles(_) => unreachable!("Box2D is given convex shapes only"),
    }
}

impl Box2d {
    pub fn new(scene: &Scene, recycling: Recycling) -> Self {
        let mut def = unsafe { b2DefaultWorldDef() };
        def.enableSleep = false;
        def.workerCount = rayon::current_num_threads() as i32;
        let mut engine = Self {
            world: unsafe { b2CreateWorld(&def) },
            handles: Vec::new(),
            moves: Vec::new(),
        };
        if recycling == Recycling::Off {
            unsafe { b2World_SetContactRecycleDistance(engine.world, 0.0) };
        }
        for (item, at) in scene.start() {
            let kind = if item.fixed {
                b2BodyType_b2_staticBody
            } else {
                b2BodyType_b2_dynamicBody
            };
            engine.handles.push(engine.insert(&item.form, &at, kind));
        }
        // A tree built whole is quicker to search than one built by insertion.
        unsafe { b2World_RebuildStaticTree(engine.world) };
        engine
    }

    fn insert(&self, form: &Form, at: &Move, kind: b2BodyType) -> Handle {
        unsafe {
            let (mut def, shape_def) = (b2DefaultBodyDef(), b2DefaultShapeDef());
            (def.type_, def.position, def.rotation) = (kind, vector([at.x, at.y]), rotation(at));
            let body = b2CreateBody(self.world, &def);
            let shape = match geometry(form) {
                Geometry::Circle(circle) => b2CreateCircleShape(body, &shape_def, &circle),
                Geometry::Capsule(capsule) => b2CreateCapsuleShape(body, &shape_def, &capsule),
                Geometry::Polygon(polygon) => b2CreatePolygonShape(body, &shape_def, &polygon),
            };
            Handle { body, shape }
        }
    }

    fn reshape(&self, edit: &Edit) {
        let shape = self.handles[edit.at.index].shape;
        match geometry(&edit.form) {
            Geometry::Circle(circle) => unsafe { b2Shape_SetCircle(shape, &circle) },
            Geometry::Capsule(capsule) => unsafe { b2Shape_SetCapsule(shape, &capsule) },
            Geometry::Polygon(polygon) => unsafe { b2Shape_SetPolygon(shape, &polygon) },
        }
    }

    fn count_in_square(&self, origin: b2Vec2, half_side: f64) -> usize {
        let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]]
            .map(|corner| vector(corner.map(|x| x * half_side)));
        let mut count = 0;
        let mut visit = |_| count += 1;
        let (call, context) = callback(&mut visit);
        unsafe {
            let square = b2MakeProxy(corners.as_ptr(), 4, 0.0);
            b2World_OverlapShape(
                self.world,
                origin,
                &square,
                b2DefaultQueryFilter(),
                call,
                context,
            );
        }
        count
    }

    /// Box2D has no such query, so this searches ever larger boxes until one must hold the answer.
    fn nearest(&self, origin: b2Vec2) -> f32 {
        let squared_to = |x: f32, y: f32| (x - origin.x).powi(2) + (y - origin.y).powi(2);
        let (mut reach, mut best_squared) = (FIRST_REACH, f32::INFINITY);
        loop {
            let mut visit = |shape| {
                let b2AABB {
                    lowerBound: low,
                    upperBound: high,
                } = unsafe { b2Shape_GetAABB(shape) };
                if squared_to(origin.x.clamp(low.x, high.x), origin.y.clamp(low.y, high.y))
                    < best_squared
                {
                    let point = unsafe { b2Shape_GetClosestPoint(shape, origin) };
                    best_squared = best_squared.min(squared_to(point.x, point.y));
                }
            };
            let (call, context) = callback(&mut visit);
            let square = b2AABB {
                lowerBound: b2Vec2 {
                    x: -reach,
                    y: -reach,
                },
                upperBound: b2Vec2 { x: reach, y: reach },
            };
            unsafe {
                b2World_OverlapAABB(
                    self.world,
                    origin,
                    square,
                    b2DefaultQueryFilter(),
                    call,
                    context,
                )
            };
            let best = best_squared.sqrt();
            if best <= reach {
                return best;
            }
            reach = if best.is_finite() { best } else { 2.0 * reach };
        }
    }
}

/// A closure as the function and context that an overlap query takes.
fn callback<F: FnMut(b2ShapeId)>(visit: &mut F) -> (b2OverlapResultFcn, *mut c_void) {
    unsafe extern "C" fn call<F: FnMut(b2ShapeId)>(shape: b2ShapeId, visit: *mut c_void) -> bool {
        unsafe { (*visit.cast::<F>())(shape) };
        true
    }
    (Some(call::<F>), std::ptr::from_mut(visit).cast())
}

fn touching_count(body: b2BodyId) -> usize {
    let capacity = unsafe { b2Body_GetContactCapacity(body) };
    let mut contacts = vec![unsafe { std::mem::zeroed::<b2ContactData>() }; capacity as usize];
    let count = unsafe { b2Body_GetContactData(body, contacts.as_mut_ptr(), capacity) };
    let touches = |contact: &&b2ContactData| {
        let points = &contact.manifold.points[..contact.manifold.pointCount as usize];
        points.iter().any(|point| point.separation <= 0.0)
    };
    contacts[..count as usize].iter().filter(touches).count()
}

impl Drop for Box2d {
    fn drop(&mut self) {
        unsafe { b2DestroyWorld(self.world) }
    }
}

impl Engine for Box2d {
    fn load(&mut self, frame: &Frame) {
        let convert = |at: &Move| {
            (
                self.handles[at.index].body,
                vector([at.x, at.y]),
                rotation(at),
            )
        };
        self.moves.clear();
        self.moves.extend(frame.moves.iter().map(convert));
    }

    fn step(&mut self, frame: &Frame) {
        for Edit { form, at } in &frame.replaced {
            unsafe { b2DestroyBody(self.handles[at.index].body) };
            self.handles[at.index] = self.insert(form, at, b2BodyType_b2_dynamicBody);
        }
        for edit in &frame.reshaped {
            self.reshape(edit);
        }
        for &(body, position, rotation) in &self.moves {
            unsafe { b2Body_SetTransform(body, position, rotation) };
        }
        unsafe { b2World_Step(self.world, 0.0, 1) };
    }

    fn touching(&self) -> usize {
        let ends = self
            .handles
            .iter()
            .map(|handle| touching_count(handle.body));
        ends.sum::<usize>() / 2
    }
}

impl Answers for Box2d {
    fn answer(&self, question: Question, probe: &Probe) -> f64 {
        let origin = vector(probe.origin);
        match question {
            Question::Ray { length } => {
                let path = vector(probe.direction.map(|x| x * length));
                let ray = unsafe {
                    b2World_CastRayClosest(self.world, origin, path, b2DefaultQueryFilter())
                };
                if ray.hit {
                    f64::from(ray.fraction) * length
                } else {
                    length
                }
            }
            Question::Overlap { half_side } => self.count_in_square(origin, half_side) as f64,
            Question::Nearest => self.nearest(origin).into(),
        }
    }
}
