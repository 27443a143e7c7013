//! A world that is built and walked in a frame of its own, so that it can be turned and far away.

use hitgrid::query::{self, Ray};
use hitgrid::{Body, BodyId, Mover, Pose, QueryFilter, Rot, Shape, Slide, Vec2, World};

pub const SKIN: f64 = 0.01;

pub fn rectangle(width: f64, height: f64) -> Shape {
    Shape::rectangle(width, height).unwrap()
}

/// Each holds its origin, and reaches 0.4 below and above it and no farther to the sides.
pub fn walkers() -> [Shape; 5] {
    let hexagon = [
        [-0.2, -0.4],
        [0.2, -0.4],
        [0.4, 0.0],
        [0.2, 0.4],
        [-0.2, 0.4],
        [-0.4, 0.0],
    ];
    [
        rectangle(0.8, 0.8),
        Shape::circle(0.4).unwrap(),
        Shape::capsule([0.0, -0.15], [0.0, 0.15], 0.25).unwrap(),
        Shape::polygon(hexagon).unwrap(),
        Shape::polygon([[0.0, -0.4], [0.4, 0.4], [-0.4, 0.3]]).unwrap(),
    ]
}

pub fn frames() -> [Pose; 3] {
    let turned = Rot::from_degrees(31.7);
    [
        Pose::IDENTITY,
        Pose::new([3.0, -2.0], turned),
        Pose::new([1e6, -3e6], turned),
    ]
}

/// Every walker in every frame, with a usual skin and with none.
pub fn stages(start: [f64; 2]) -> impl Iterator<Item = Stage> {
    let skins = |frame| [(frame, SKIN), (frame, 0.0)];
    (frames().into_iter().flat_map(skins))
        .flat_map(move |(frame, skin)| walkers().map(|shape| Stage::new(frame, shape, start, skin)))
}

pub struct Stage {
    pub world: World,
    pub id: BodyId,
    pub mover: Mover<'static>,
    frame: Pose,
}

impl Stage {
    pub fn new(frame: Pose, shape: Shape, start: [f64; 2], skin: f64) -> Self {
        println!("{shape:?} with a skin of {skin} in {frame:?}");
        let mut world = World::new();
        let pose = Pose::new(frame.apply(start), frame.rot());
        Self {
            id: world.insert(Body::new(shape, pose)).unwrap(),
            mover: Mover::new(skin).unwrap(),
            world,
            frame,
        }
    }

    pub fn add(&mut self, shape: Shape, at: [f64; 2]) -> BodyId {
        let pose = Pose::new(self.frame.apply(at), self.frame.rot());
        self.world.insert(Body::fixed(shape, pose)).unwrap()
    }

    /// A row of separate flush boxes, from x = -50 to 50.
    pub fn add_boxes(&mut self, y: f64) {
        for x in -50..50 {
            self.add(rectangle(1.0, 1.0), [f64::from(x) + 0.5, y]);
        }
    }

    fn pose(&self) -> Pose {
        self.world.pose(self.id).unwrap()
    }

    pub fn position(&self) -> Vec2 {
        self.frame.apply_inverse(self.pose().position())
    }

    #[track_caller]
    pub fn assert_at(&self, expected: impl Into<Vec2>) {
        let (position, expected) = (self.position(), expected.into());
        assert!(
            position.distance(expected) < 1e-5,
            "{position:?}, not {expected:?}"
        );
    }

    pub fn to_world(&self, direction: impl Into<Vec2>) -> Vec2 {
        self.frame.rot().apply(direction)
    }

    pub fn go(&mut self, wanted: impl Into<Vec2>) -> Slide {
        let wanted = self.to_world(wanted);
        let slide = (self.mover.move_and_slide(&self.world, self.id, wanted)).unwrap();
        self.world.translate(self.id, slide.translation()).unwrap();
        slide
    }

    /// The distance to the nearest other body.
    pub fn gap(&self) -> f64 {
        self.gap_at(self.pose())
    }

    pub fn gap_at(&self, pose: Pose) -> f64 {
        let own = self.world.body(self.id).unwrap();
        let others = self.world.bodies().filter(|body| body.id() != self.id);
        let gaps = others.map(|it| query::distance(own.shape(), pose, it.shape(), it.pose()));
        gaps.map(Result::unwrap).fold(f64::INFINITY, f64::min)
    }

    /// Whether outlines cross the line from the body to `point` an even number of times.
    pub fn is_on_the_side_of(&self, point: [f64; 2]) -> bool {
        let (mut from, to) = (self.pose().position(), self.frame.apply(point));
        let (own, mut even) = ([self.id], true);
        let filter = QueryFilter::new().skipping(&own);
        while let Some(hit) = (self.world).cast_ray(Ray::between(from, to).unwrap(), filter) {
            from = hit.point() + (to - from).normalized().unwrap() * 1e-6;
            even = !even;
        }
        even
    }
}
