//! From two edges that cross to the shortest move that parts the outlines there.
//!
//! One edge lends its normal, and a walk goes down the other outline to its deepest vertex. If that
//! overhangs the face, the normal turns to whichever edge it meets first, of either shape. So this
//! is the separating-axis test, done by hill climbing, which needs only local convexity.

use std::ops::ControlFlow::{self, Break, Continue};

use super::gap::{Corner, Way, bend};
use super::pairing::{LARGE, Pair, SMALL};
use super::touch::{Lean, Scene, Touch};
use crate::math::Vec2;
use crate::shape::Edge;

pub(super) struct Descent {
    pub touch: Touch,
    /// The touch with the near wall of an inside corner, if the walk went on to the far one.
    pub aside: Option<Touch>,
}

impl Descent {
    fn separation(&self) -> f64 {
        self.touch.spot.separation
    }
}

struct Walk<'a> {
    scene: &'a Scene<'a>,
    lean: Lean,
    /// The way down the incident outline.
    way: Way,
    /// The walk is given up below this separation.
    floor: f64,
    aside: Option<Touch>,
    tread: Option<Tread>,
}

/// A box on a stair that presses into the next riser should stay on its tread, and leave the riser
/// to another contact, if that is easier than climbing it.
#[derive(Clone, Copy)]
struct Tread {
    lean: Lean,
    point: Vec2,
    /// How far the box is into the riser.
    overlap: f64,
}

/// A walk ends at a point of the incident edge, or in a dent that no move along the normal clears.
type Step = ControlFlow<Option<Vec2>>;

impl Scene<'_> {
    /// Tries both edges' normals for a shorter move than the `known` one. Otherwise a tie goes to
    /// the larger shape.
    pub(super) fn descend(
        &self,
        pair: &Pair,
        first_depth: f64,
        known: Option<&Touch>,
    ) -> Option<Descent> {
        let at_best = -first_depth - pair.radii();
        // The first step of each walk tells which is likelier to win, and to cut the other short.
        let sides =
            match pair.gap.crossing && first_depth < pair.depth_below(LARGE) - 4.0 * self.slack {
                true => [SMALL, LARGE],
                false => [LARGE, SMALL],
            };
        let mut to_beat = known.map_or(f64::NEG_INFINITY, |touch| {
            touch.spot.separation + self.slack
        });
        let mut best = None;
        for side in sides {
            if to_beat < at_best
                && let Some(found) = self.descend_along(pair, side, to_beat)
                && found.separation() > to_beat
            {
                let yields = side == SMALL && found.separation() + self.slack < at_best;
                to_beat = found.separation() + if yields { -self.slack } else { self.slack };
                best = Some(found);
            }
        }
        best
    }

    fn descend_along(&self, pair: &Pair, side: usize, floor: f64) -> Option<Descent> {
        let lean = Lean::new(side, pair.edges[side], pair.edges[1 - side])?;
        let mut walk = Walk::new(self, lean, floor);
        let onward = walk.run(pair, pair.gap.points[1 - side]);
        let Some(Tread {
            lean,
            point,
            overlap,
        }) = walk.tread
        else {
            return onward;
        };
        let tread = Walk::new(self, lean, floor).run(pair, point);
        match (tread, onward) {
            (Some(tread), Some(onward)) if tread.separation() - onward.separation() <= overlap => {
                Some(onward)
            }
            (tread, onward) => tread.or(onward),
        }
    }

    /// A one-sided edge never pushes a shape toward its back.
    pub(super) fn is_allowed(&self, pair: &Pair, touch: &Touch) -> bool {
        [(LARGE, touch.normal), (SMALL, -touch.normal)]
            .into_iter()
            .all(|(side, outward)| {
                let edge = &pair.edges[side];
                !edge.is_one_sided() || outward.cross(edge.vector()) >= -self.slack
            })
    }
}

impl<'a> Walk<'a> {
    fn new(scene: &'a Scene<'a>, lean: Lean, floor: f64) -> Self {
        Self {
            scene,
            lean,
            way: lean.downhill(),
            floor,
            aside: None,
            tread: None,
        }
    }

    /// `start` is where the touch is if the edges are flush.
    fn run(&mut self, pair: &Pair, start: Vec2) -> Option<Descent> {
        let along = self.lean.incident.vector();
        let point = if self.is_level(along) {
            (along.dot(self.lean.face.vector()) <= 0.0).then_some(start)?
        } else {
            (0..self.scene.steps)
                .try_for_each(|_| self.step())
                .break_value()??
        };
        let touch = self.scene.touch(&self.lean, point);
        let sunk = self.lean.height(point) <= 4.0 * self.scene.slack;
        (sunk && self.scene.is_allowed(pair, &touch)).then_some(Descent {
            touch,
            aside: self.aside,
        })
    }

    /// The incident edge as a tread, if it ends in an inside corner that the face's end is in.
    fn tread(&self, riser: &Edge) -> Option<Tread> {
        let Self {
            lean, way, scene, ..
        } = self;
        let end = way.reversed();
        let is_corner = Corner::of(&lean.incident, *way, riser, scene.slack) == Corner::Reflex
            && lean.incident.vector().dot(lean.face.vector()) < 0.0
            && scene
                .past(Corner::Convex, lean.side, &lean.face, end)
                .is_some();
        let swapped = is_corner.then(|| Lean::new(1 - lean.side, lean.incident, lean.face))??;
        Some(Tread {
            lean: swapped,
            point: swapped.cut(*way),
            overlap: lean
                .normal
                .cross(end.tip(&lean.face) - way.tip(&lean.incident))
                .abs(),
        })
    }

    fn is_level(&self, along: Vec2) -> bool {
        bend(self.lean.face.vector(), along, self.scene.slack).is_eq()
    }

    fn step(&mut self) -> Step {
        let way = self.way;
        let (pairing, slack) = (self.scene.pairing, self.scene.slack);
        let tip = way.tip(&self.lean.incident);
        // An underside runs against the face, so walking it forward leads off the face's start.
        if self.lean.overhangs(tip, way.reversed(), slack)
            && let Some(step) = self.pass_corner(tip)
        {
            return step;
        }
        let lean = &self.lean;
        let onward = pairing.neighbor(1 - lean.side, &lean.incident, way);
        let rises = match self.is_level(onward.vector()) {
            true => onward.vector().dot(lean.face.vector()) >= 0.0,
            false => way.along(&onward).dot(lean.normal) > 0.0,
        };
        if !rises {
            if self.tread.is_none() {
                self.tread = self.tread(&onward);
            }
            if lean.height(tip) - (lean.face.radius + onward.radius) < self.floor {
                return Break(None);
            }
        } else if lean.overhangs(tip, way, slack) {
            // The deepest vertex overhangs, and the edge that leads back to the face is the next.
            self.way = way.reversed();
        } else {
            let (_, corner) = self.scene.around_solid(1 - lean.side, &lean.incident, way);
            return Break((corner != Corner::Reflex).then_some(tip));
        }
        self.lean.incident = onward;
        Continue(())
    }

    /// Deals with the corner of the face that `tip` overhangs, unless the face still serves.
    fn pass_corner(&mut self, tip: Vec2) -> Option<Step> {
        let (lean, scene) = (&self.lean, self.scene);
        let end = self.way.reversed();
        let beyond = scene.pairing.neighbor(lean.side, &lean.face, end);
        let heading = self.way.along(&lean.incident);
        let mut next = (lean.side, &beyond, &lean.incident);
        match Corner::of(&lean.face, end, &beyond, scene.slack) {
            Corner::Flat => {}
            _ if self.is_level(heading) => return Some(Break(Some(lean.cut(end)))),
            Corner::Convex if bend(beyond.vector(), heading, scene.slack).is_ge() => {}
            // Two corners that only face each other would hand the normal back and forth.
            Corner::Convex if lean.height(tip) > scene.slack => return Some(Break(None)),
            Corner::Convex => {
                next = (1 - lean.side, &lean.incident, &lean.face);
                self.way = end;
            }
            Corner::Reflex => {
                let onto = end.along(&beyond);
                if onto.dot(tip - end.tip(&lean.face)) <= scene.slack * onto.magnitude() {
                    return None;
                }
                if self.aside.is_none() && lean.height(tip - heading) <= scene.slack {
                    self.aside = Some(scene.touch(lean, lean.cut(end)));
                }
            }
        }
        Some(match Lean::new(next.0, *next.1, *next.2) {
            Some(lean) => {
                self.lean = lean;
                Continue(())
            }
            None => Break(None),
        })
    }
}
