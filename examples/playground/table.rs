//! One shape of every kind, to move by hand.

use hitgrid::draw::{Drawing, Options};
use hitgrid::query::{self, Crossing, Ray};
use hitgrid::{Body, BodyId, Bounds, Contacts, Error, Pose, QueryFilter, Rot, Shape, Vec2, World};
use macroquad::prelude as mq;

use crate::screen::Screen;

const HELP: &str =
    "drag: move    wheel or Q/E: turn    right button: move the ray    Tab: 20,000 bodies";
/// How near the mouse must be to a body to take hold of it.
const REACH: f64 = 0.3;

pub struct Table {
    world: World,
    held: Option<BodyId>,
    mouse: Vec2,
    ray_origin: Vec2,
}

fn shapes() -> Result<Vec<Shape>, Error> {
    let square = |half: f64| [[-half, -half], [half, -half], [half, half], [-half, half]];
    let star = (0..10u8).map(|i| {
        Rot::from_degrees(36.0 * f64::from(i)).apply([0.0, [1.4, 0.6][usize::from(i % 2)]])
    });
    let zigzag = Shape::polyline([[-1.4, -0.5], [-0.5, 0.6], [0.5, -0.6], [1.4, 0.5]])?;
    let head = (Pose::at([0.0, 0.9]), Shape::rectangle(2.0, 0.7)?);
    Ok(vec![
        Shape::point(),
        Shape::circle(1.1)?,
        Shape::segment([-1.2, -0.6], [1.2, 0.6])?,
        Shape::capsule([-0.8, 0.0], [0.8, 0.0], 0.6)?,
        Shape::rectangle(2.4, 1.5)?,
        Shape::regular_polygon(1.0, 3)?.rounded(0.3)?,
        Shape::ellipse(1.4, 0.8, 24)?,
        Shape::polygon(star)?,
        Shape::polygon_with_holes(square(1.3), [square(0.7)])?,
        zigzag.rounded(0.2)?,
        zigzag,
        Shape::polyline([[-1.4, 0.0], [1.4, 0.0]])?.one_sided()?,
        Shape::tiles(
            [0.8, 0.8],
            [
                [-2, -1],
                [-1, -1],
                [0, -1],
                [1, -1],
                [1, 0],
                [1, 1],
                [-2, 0],
            ],
        )?,
        Shape::compound([(Pose::IDENTITY, Shape::rectangle(0.5, 2.4)?), head])?,
    ])
}

impl Table {
    pub fn new() -> Result<Self, Error> {
        let mut world = World::new();
        for (shape, index) in shapes()?.into_iter().zip(0..) {
            let place = [
                f64::from(index % 5) * 3.8 - 7.0,
                3.8 - f64::from(index / 5) * 3.6,
            ];
            world.insert(Body::new(shape, Pose::at(place)))?;
        }
        world.insert(Body::fixed(
            Shape::half_plane(Vec2::ZERO, Vec2::Y)?,
            Pose::at([0.0, -5.5]),
        ))?;
        world.insert(Body::fixed(
            Shape::line(Vec2::ZERO, [0.1, 1.0])?,
            Pose::at([-9.5, 0.0]),
        ))?;
        Ok(Self {
            world,
            held: None,
            mouse: Vec2::ZERO,
            ray_origin: Vec2::new(9.0, -4.0),
        })
    }

    pub fn frame(&mut self) -> Result<(), Error> {
        let screen = Screen::showing(Bounds::new([-11.0, -6.5], [11.0, 6.5]));
        self.follow_mouse(screen.to_world(mq::mouse_position()))?;
        let contacts = self.world.step();
        screen.drawing(&Drawing::new(
            &self.world,
            &contacts,
            Options::new().with_view(screen.view())?,
        ));
        self.draw_crossings(&contacts, &screen)?;
        self.draw_ray(&screen);
        screen.caption(&format!("{} contacts    {HELP}", contacts.len()));
        Ok(())
    }

    fn follow_mouse(&mut self, mouse: Vec2) -> Result<(), Error> {
        let dragged = mouse - std::mem::replace(&mut self.mouse, mouse);
        if mq::is_mouse_button_down(mq::MouseButton::Right) {
            self.ray_origin = mouse;
        }
        if !mq::is_mouse_button_down(mq::MouseButton::Left)
            || mq::is_mouse_button_pressed(mq::MouseButton::Left)
        {
            let nearest = self.world.nearest(mouse, QueryFilter::new())?;
            self.held = nearest
                .filter(|found| found.distance() <= REACH)
                .map(|found| found.body());
        } else if let Some(id) = self.held {
            self.world.translate(id, dragged)?;
        }
        let key = |key| f64::from(u8::from(mq::is_key_down(key)));
        let wheel = f64::from(mq::mouse_wheel().1).clamp(-1.0, 1.0);
        let turn =
            Rot::from_degrees(5.0 * wheel + 2.0 * (key(mq::KeyCode::Q) - key(mq::KeyCode::E)));
        if let Some((id, pose)) = self.held.and_then(|id| Some((id, self.world.pose(id)?))) {
            self.world
                .set_pose(id, Pose::new(pose.position(), turn * pose.rot()))?;
        }
        Ok(())
    }

    fn draw_crossings(&self, contacts: &Contacts, screen: &Screen) -> Result<(), Error> {
        for pair in contacts
            .to_vec()
            .chunk_by(|one, other| (one.a(), one.b()) == (other.a(), other.b()))
        {
            let Some((a, b)) = self
                .world
                .body(pair[0].a())
                .zip(self.world.body(pair[0].b()))
            else {
                continue;
            };
            for crossing in query::crossings(a.shape(), a.pose(), b.shape(), b.pose())? {
                match crossing {
                    Crossing::Point(point) => screen.circle(point, 0.08, mq::GREEN),
                    Crossing::Segment(shared) => screen.line(shared.a(), shared.b(), mq::GREEN),
                    _ => {}
                }
            }
        }
        Ok(())
    }

    /// From its origin toward the mouse, and on until it hits.
    fn draw_ray(&self, screen: &Screen) {
        let Ok(ray) = Ray::new(self.ray_origin, self.mouse - self.ray_origin) else {
            return;
        };
        let hit = self.world.cast_ray(ray, QueryFilter::new());
        let end = ray.origin() + ray.direction() * hit.map_or(40.0, |hit| hit.distance());
        screen.circle(ray.origin(), 0.1, mq::YELLOW);
        screen.line(ray.origin(), end, mq::YELLOW);
        if let Some(hit) = hit {
            screen.line(end, end + hit.normal() * 0.6, mq::ORANGE);
        }
    }
}
