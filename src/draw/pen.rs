//! Adds strokes of one subject to a drawing, keeping to its view.

use super::marks::Tag;
use super::{Circle, Drawing, Line, Options, Subject};
use crate::{BodyId, Bounds, Rot, Vec2};

// These three are shares of the view's longer side.
const DOT: f64 = 1.0 / 500.0;
const TICK: f64 = 1.0 / 150.0;
/// How far a chord may fall short of its arc.
const SAG: f64 = 1.0 / 10_000.0;

/// Bounds the cost of an arc that is far larger than the view.
const MOST_CHORDS: f64 = 1024.0;

pub(super) struct Pen<'a> {
    drawing: &'a mut Drawing,
    tag: Tag,
}

impl<'a> Pen<'a> {
    /// There is no pen for a subject that the options leave out.
    pub(super) fn new(
        drawing: &'a mut Drawing,
        options: Options,
        subject: Subject,
    ) -> Option<Self> {
        let body = None;
        let tag = Tag { subject, body };
        options.shows(subject).then_some(Self { drawing, tag })
    }

    pub(super) fn for_body(mut self, body: BodyId) -> Self {
        self.tag.body = Some(body);
        self
    }

    pub(super) fn view(&self) -> Bounds {
        self.drawing.view
    }

    fn span(&self) -> f64 {
        self.view().size().max_abs()
    }

    /// The length of a short mark.
    pub(super) fn tick(&self) -> f64 {
        TICK * self.span()
    }

    pub(super) fn line(&mut self, a: Vec2, b: Vec2) {
        if let Some([a, b]) = clip([a, b], self.view()) {
            let tag = self.tag;
            self.drawing.lines.push(Line { a, b, tag });
        }
    }

    pub(super) fn frame(&mut self, Bounds { min, max }: Bounds) {
        let corners = [min, Vec2::new(max.x, min.y), max, Vec2::new(min.x, max.y)];
        (0..4).for_each(|i| self.line(corners[i], corners[(i + 1) % 4]));
    }

    pub(super) fn circle(&mut self, center: Vec2, radius: f64) {
        if (self.view()).intersects(Bounds::around(center, Vec2::splat(radius))) {
            self.drawing.circles.push(Circle {
                center,
                radius,
                tag: self.tag,
            });
        }
    }

    pub(super) fn dot(&mut self, center: Vec2) {
        self.circle(center, DOT * self.span());
    }

    /// Counter-clockwise from one unit vector to another, at most half a turn on.
    pub(super) fn arc(&mut self, center: Vec2, radius: f64, [from, to]: [Vec2; 2]) {
        let angle = libm::atan2(from.cross(to).abs(), from.dot(to));
        let chords_per_radian = (radius / self.span() / (8.0 * SAG)).sqrt().max(1.0);
        let chords = (angle * chords_per_radian).ceil().min(MOST_CHORDS);
        let mut last = center + from * radius;
        for chord in 1..chords as u32 {
            let turn = Rot::from_radians(angle * f64::from(chord) / chords);
            let next = center + turn.apply(from) * radius;
            self.line(last, next);
            last = next;
        }
        self.line(last, center + to * radius);
    }
}

/// The part of a segment within the view, if that has any length.
fn clip(mut ends: [Vec2; 2], view: Bounds) -> Option<[Vec2; 2]> {
    let sides = [
        (Vec2::X, view.max),
        (Vec2::Y, view.max),
        (-Vec2::X, view.min),
        (-Vec2::Y, view.min),
    ];
    for (outward, corner) in sides {
        let beyond = ends.map(|end| (end - corner).dot(outward));
        let (inner, outer) = match beyond.map(|distance| distance > 0.0) {
            [false, false] => continue,
            [true, true] => return None,
            [false, true] => (0, 1),
            [true, false] => (1, 0),
        };
        let share = beyond[inner] / (beyond[inner] - beyond[outer]);
        ends[outer] = ends[inner].lerp(ends[outer], share);
    }
    // Rounding can leave a cut end just outside.
    let ends = ends.map(|end| end.max(view.min).min(view.max));
    (ends[0] != ends[1]).then_some(ends)
}
