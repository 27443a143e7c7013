//! Push out. Contacts alone often lead from one overlap into another, so it also tries places on
//! growing rings, and slides back toward the start from those that are clear.

use std::cell::RefCell;

use super::Surface;
use super::obstacles::Obstacles;
use super::planes::{Bound, MOST_PLANES, Skin, nearest_step};
use super::slide::slide;
use super::surroundings::Surroundings;
use crate::error::Result;
use crate::math::{Rot, Vec2, max, min};
use crate::{BodyId, Found};

/// The directions tried on each ring, besides the contacts' normals.
const SPOKES: u32 = 32;
/// From a place on every so many spokes, contacts are followed too: they lead into small pockets.
const FOLLOWED_SPOKES: usize = 3;
const RING_GROWTH: f64 = 1.25;
/// The first ring is at least this share of the last, which bounds their number to about 100.
const RING_RANGE: f64 = 1.0 / (1u64 << 32) as f64;
/// Rings go this far past the best length, since sliding back shortens what they find.
const OVERREACH: f64 = 1.5;
/// A push below this share of the body's size is too short to be worth bettering.
const SHALLOW: f64 = 1.0 / 32.0;
const FOLLOWING_ROUNDS: usize = 6;
const TIGHTENING_ROUNDS: usize = 4;

struct PushSearch<'a> {
    around: &'a Surroundings<'a>,
    /// The one-sided edges that the body is in. It may leave each only by the front.
    fronts: Vec<Bound>,
    /// What the body may not cross on its way out, and the bodies that it may.
    walls: Option<(RefCell<Obstacles<'a>>, Vec<BodyId>)>,
    /// The shortest offset found to be clear.
    best: Option<Vec2>,
}

pub(super) fn push_out(
    around: &Surroundings<'_>,
    max_distance: f64,
    skin: f64,
) -> Result<Option<Vec2>> {
    if around.is_clear(Vec2::ZERO) {
        return Ok(Some(Vec2::ZERO));
    }
    let mut search = PushSearch::new(around, false)?;
    search.run(max_distance)?;
    Ok(search.finish(max_distance, skin))
}

/// As [`push_out`], to a place that can be reached from the offset `from`.
pub(super) fn push_out_from(
    around: &Surroundings<'_>,
    from: Vec2,
    max_distance: f64,
    skin: f64,
) -> Result<Option<Vec2>> {
    let (earlier, mut start) = (around.moved(from), from);
    if !earlier.is_clear(Vec2::ZERO) {
        let mut search = PushSearch::new(&earlier, true)?;
        search.run(max_distance + from.length())?;
        let Some(way_out) = search.best else {
            return Ok(None);
        };
        start += way_out;
    }
    let mut search = PushSearch {
        around,
        fronts: Vec::new(),
        walls: None,
        best: None,
    };
    search.tighten(start);
    if search.best == Some(Vec2::ZERO) {
        return Ok(search.best);
    }
    Ok(search.finish(max_distance, skin))
}

impl<'a> PushSearch<'a> {
    /// With `keeps_side`, the body passes through nothing but what it is already in.
    fn new(around: &'a Surroundings<'a>, keeps_side: bool) -> Result<Self> {
        let skin = around.skin(0.0, 0.0);
        let (mut obstacles, contacts) =
            (around.obstacles(skin)?, around.contacts(Vec2::ZERO, skin)?);
        let mut fronts = Vec::new();
        if contacts.iter().any(|it| it.is_one_sided()) {
            for touch in obstacles.crossed(Vec2::ZERO) {
                let Surface { body, part, .. } = touch.surface;
                let collides = (contacts.iter()).any(|it| (it.body(), it.part_b()) == (body, part));
                if let Some(normal) = touch
                    .front
                    .filter(|_| collides && fronts.len() < MOST_PLANES)
                {
                    let least = obstacles.way_out(&touch, normal);
                    fronts.push(Bound { normal, least });
                }
            }
        }
        let entered = contacts.iter().filter(|it| it.separation() < 0.0);
        let walls = (RefCell::new(obstacles), entered.map(Found::body).collect());
        Ok(Self {
            around,
            fronts,
            walls: keeps_side.then_some(walls),
            best: None,
        })
    }

    fn run(&mut self, max_distance: f64) -> Result<()> {
        let in_front = nearest_step(&self.fronts, Vec2::ZERO).map_or(Vec2::ZERO, |step| step.by);
        if let Some(offset) = self.follow(in_front) {
            self.tighten(offset);
        }
        if self.length() > in_front.length() + SHALLOW * self.around.size() {
            self.try_rings(max_distance)?;
        }
        Ok(())
    }

    fn finish(&self, max_distance: f64, skin: f64) -> Option<Vec2> {
        let best = self.best?;
        let with_skin =
            slide(self.around, best, Vec2::ZERO, skin).map_or(best, |it| it.translation);
        let will_do = |&offset: &Vec2| offset.length() <= max_distance && self.has_room(offset);
        [with_skin, best].into_iter().find(will_do)
    }

    fn has_room(&self, offset: Vec2) -> bool {
        let slack = self.thinnest_skin(offset).slack;
        let is_walled_off = |(obstacles, entered): &(RefCell<Obstacles<'_>>, Vec<BodyId>)| {
            let is_wall = |body| !entered.contains(&body);
            (obstacles
                .borrow_mut()
                .cast([Vec2::ZERO, offset], 0.0, is_wall))
            .is_some()
        };
        (self.fronts.iter()).all(|it| it.normal.dot(offset) >= it.least - slack)
            && self.around.has_room(offset)
            && !self.walls.as_ref().is_some_and(is_walled_off)
    }

    fn length(&self) -> f64 {
        self.best.map_or(f64::INFINITY, Vec2::length)
    }

    fn thinnest_skin(&self, offset: Vec2) -> Skin {
        self.around.skin(0.0, offset.max_abs())
    }

    fn try_rings(&mut self, max_distance: f64) -> Result<()> {
        let planes = (self.around).planes(Vec2::ZERO, self.thinnest_skin(Vec2::ZERO), false)?;
        let depth = planes.first().map_or(0.0, |deepest| -deepest.gap);
        let turn = |spoke| Rot::from_degrees(360.0 * f64::from(spoke) / f64::from(SPOKES));
        let fan = (0..SPOKES).map(|spoke| turn(spoke).apply(Vec2::X));
        let mut spokes: Vec<_> = planes.iter().map(|it| it.normal()).chain(fan).collect();

        let last = |search: &Self| OVERREACH * min(search.length(), max_distance);
        let first = min(max(self.around.size(), depth), last(self)) / 4.0;
        let mut radius = max(first, RING_RANGE * last(self));
        let mut count = 0usize;
        while radius.is_normal() && radius <= last(self) {
            // A spoke that has found room would only find the same again.
            spokes.retain(|&spoke| {
                let (place, is_followed) = (spoke * radius, count.is_multiple_of(FOLLOWED_SPOKES));
                let is_clear = self.has_room(place);
                count += 1;
                if is_clear {
                    self.tighten(place);
                } else if is_followed && let Some(offset) = self.follow(place) {
                    self.tighten(offset);
                }
                !is_clear
            });
            radius *= RING_GROWTH;
        }
        Ok(())
    }

    /// Goes where the contacts say, until it is clear.
    fn follow(&self, mut offset: Vec2) -> Option<Vec2> {
        for _ in 0..FOLLOWING_ROUNDS {
            let skin = self.thinnest_skin(offset);
            let planes = self.around.planes(offset, skin, false).ok()?;
            let step = skin.solve(&planes, Vec2::ZERO, |_| self.around.size()).by;
            offset += step;
            if self.has_room(offset) {
                return Some(offset);
            }
            if step == Vec2::ZERO {
                break;
            }
        }
        None
    }

    /// Slides from a clear place toward the start, and keeps where it ends if that is the best.
    fn tighten(&mut self, mut offset: Vec2) {
        for _ in 0..TIGHTENING_ROUNDS {
            let nearer = slide(self.around, offset, -offset, 0.0).map(|slide| slide.translation);
            match nearer {
                Ok(nearer) if nearer.length() < offset.length() && self.has_room(nearer) => {
                    offset = nearer;
                }
                _ => break,
            }
        }
        if offset.length() < self.length() {
            self.best = Some(offset);
        }
    }
}
