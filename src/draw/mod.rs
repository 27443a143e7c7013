//! Debug drawing for any renderer: a world as plain lines and circles, or as SVG.
//!
//! ```
//! use hitgrid::draw::{Drawing, Options, Subject};
//! # use hitgrid::{Body, Pose, Shape, World};
//! # let mut world = World::new();
//! # world.insert(Body::new(Shape::rectangle(2.0, 1.0)?, Pose::IDENTITY))?;
//!
//! let contacts = world.step();
//! let drawing = Drawing::new(&world, &contacts, Options::new().with(Subject::Cell));
//! for line in drawing.lines() {
//!     println!("{:?}: {:?} to {:?}", line.subject(), line.a(), line.b());
//! }
//! assert!(drawing.to_svg().starts_with("<svg"));
//! # Ok::<(), hitgrid::Error>(())
//! ```

mod marks;
mod options;
mod outline;
mod pen;
mod svg;

pub use marks::{Circle, Line, Subject};
pub use options::Options;

use std::borrow::Borrow;

use crate::math::{Period, Shifts};
use crate::shape::Posed;
use crate::{BodyRef, Bounds, Contact, Vec2, World};
use pen::Pen;

/// A picture of a world, in world coordinates.
///
/// A point is a small circle. Ticks mark the solid side of a half-plane and the back of a one-sided
/// polyline. Where the parts of one shape overlap, their outlines run on inside it. A periodic
/// world is drawn with every image that is in view, which by default is one period.
#[derive(Clone, Debug, PartialEq)]
pub struct Drawing {
    view: Bounds,
    lines: Vec<Line>,
    circles: Vec<Circle>,
}

impl Drawing {
    /// Draws a world and the contacts of its last step, or `&[]` for none.
    #[must_use]
    pub fn new(
        world: &World,
        contacts: impl IntoIterator<Item: Borrow<Contact>>,
        options: Options,
    ) -> Self {
        let mut drawing = Self {
            view: options.view.unwrap_or_else(|| view_of_all(world)),
            lines: Vec::new(),
            circles: Vec::new(),
        };
        if let Some(mut pen) = Pen::new(&mut drawing, options, Subject::Cell) {
            world.occupied_cells().for_each(|cell| pen.frame(cell));
        }
        let period = world.wrapping();
        if let Some(mut pen) = Pen::new(&mut drawing, options, Subject::Period) {
            draw_period(&mut pen, period);
        }
        for body in world.bodies() {
            for shift in images_in(drawing.view, period, posed(body).loose_bounds()) {
                drawing.add_body(body, shift, options);
            }
        }
        for contact in contacts {
            let contact: &Contact = contact.borrow();
            for point in contact.points().iter().map(|point| point.position()) {
                for shift in images_in(drawing.view, period, Some(Bounds::new(point, point))) {
                    drawing.add_contact_point(point + shift, contact.normal(), options);
                }
            }
        }
        drawing
    }

    /// The part of the world that it shows.
    #[must_use]
    pub fn view(&self) -> Bounds {
        self.view
    }

    /// The lines, clipped to the view. Rounded corners are runs of short ones.
    #[must_use]
    pub fn lines(&self) -> &[Line] {
        &self.lines
    }

    /// The circles that reach into the view.
    #[must_use]
    pub fn circles(&self) -> &[Circle] {
        &self.circles
    }

    /// An SVG image with y up, in colours that suit light and dark pages.
    #[must_use]
    pub fn to_svg(&self) -> String {
        svg::Svg(self).to_string()
    }

    fn add_body(&mut self, body: BodyRef<'_>, shift: Vec2, options: Options) {
        let mut posed = posed(body);
        posed.pose = posed.pose.translated(shift);
        if let Some(pen) = Pen::new(self, options, Subject::of(body)) {
            outline::draw(&mut pen.for_body(body.id()), posed);
        }
        let circle = posed.shape.bounding_circle();
        if let Some(pen) = Pen::new(self, options, Subject::BoundingCircle)
            && body.is_enabled()
            && circle.radius.is_finite()
        {
            let center = posed.pose.apply(circle.center);
            pen.for_body(body.id()).circle(center, circle.radius);
        }
    }

    fn add_contact_point(&mut self, point: Vec2, normal: Vec2, options: Options) {
        if let Some(mut pen) = Pen::new(self, options, Subject::ContactPoint) {
            pen.dot(point);
        }
        if let Some(mut pen) = Pen::new(self, options, Subject::ContactNormal) {
            let length = options.normal_length.unwrap_or(2.0 * pen.tick());
            pen.line(point, point + normal * length);
        }
    }
}

fn images_in(view: Bounds, period: &Period, bounds: Option<Bounds>) -> Shifts {
    bounds.map_or(Shifts::ZERO, |bounds| period.shifts(bounds, view))
}

fn draw_period(pen: &mut Pen<'_>, period: &Period) {
    let view @ Bounds { min, max } = pen.view();
    let [wraps_x, wraps_y] = period.lengths().map(|length| length.is_some());
    let corners: Vec<Vec2> = period
        .shifts(Bounds::new(Vec2::ZERO, Vec2::ZERO), view)
        .collect();
    for &Vec2 { x, y } in &corners {
        if wraps_x && y == corners[0].y {
            pen.line(Vec2::new(x, min.y), Vec2::new(x, max.y));
        }
        if wraps_y && x == corners[0].x {
            pen.line(Vec2::new(min.x, y), Vec2::new(max.x, y));
        }
    }
}

fn posed(body: BodyRef<'_>) -> Posed<'_> {
    let (shape, pose) = (body.shape(), body.pose());
    Posed { shape, pose }
}

/// A box about every bounded body and the nearest point of every unbounded one, with a border.
fn view_of_all(world: &World) -> Bounds {
    const BORDER: f64 = 0.03;
    let bodies = || world.bodies().map(posed);
    let bounded = bodies().filter_map(Posed::loose_bounds);
    let bounded = bounded.reduce(Bounds::union);
    let center = bounded.map_or(Vec2::ZERO, Bounds::center);
    let nearest = (bodies().filter_map(Posed::plane))
        .map(|plane| Bounds::around(outline::foot(&plane, center), Vec2::splat(plane.radius)));
    let all = nearest.chain(bounded).reduce(Bounds::union);
    let all = world
        .wrapping()
        .with_domain(all.unwrap_or(Bounds::new(center, center)));
    // A lone point has no size to go by, beyond the padding of its bounds.
    let size = all.size().max_abs();
    if size > 16.0 * crate::math::tolerance::band(all.max_abs()) {
        all.grown(BORDER * size)
    } else {
        all.grown(1.0)
    }
}
