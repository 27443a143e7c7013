//! Rays from one point, in order of angle, each with the nearest thing that it has been offered.

use crate::math::{Bounds, Vec2, max, min};
use crate::sweep::Ray;

/// One ray of a fan. Lengths are from the origin.
#[derive(Clone, Copy, Default)]
pub(super) struct Spoke {
    /// Of unit length.
    pub direction: Vec2,
    /// The nearest thing that it surely hits, and between which distances.
    pub span: [f64; 2],
    pub target: u32,
    /// Its position among the rays.
    pub ray: u32,
    /// Nothing else that it may hit is nearer than this.
    pub next: f64,
    pub end: f64,
}

impl Spoke {
    /// Nothing beyond this can change its answer.
    #[inline(always)]
    pub(super) fn reach(&self) -> f64 {
        min(min(self.span[1], self.next), self.end)
    }

    /// Returns whether the target is now its nearest.
    #[inline(always)]
    pub(super) fn offer(&mut self, span: [f64; 2], target: u32) -> bool {
        let is_nearest = span[1] < self.span[1];
        let (won, lost) = if is_nearest {
            (span, self.span)
        } else {
            (self.span, span)
        };
        self.target = if is_nearest { target } else { self.target };
        (self.span, self.next) = (won, min(self.next, lost[0]));
        is_nearest
    }

    #[inline(always)]
    pub(super) fn doubt(&mut self, from: f64) {
        self.next = min(self.next, from);
    }
}

/// The spokes are sorted into a power of two of sectors, by [bearing](Vec2::bearing).
#[derive(Default)]
pub(super) struct Fan {
    pub spokes: Vec<Spoke>,
    /// Where each sector's spokes start, and then where the last ends.
    starts: Vec<u32>,
    sectors: Vec<u32>,
}

impl Fan {
    pub(super) fn spread(&mut self, rays: &[Ray]) {
        let count = rays.len().next_power_of_two();
        self.starts.clear();
        self.starts.resize(count + 1, 0);
        self.sectors.clear();
        let sector = |ray: &Ray| sector(ray.course.heading.bearing(), count) & (count as u32 - 1);
        self.sectors.extend(rays.iter().map(sector));
        self.sectors
            .iter()
            .for_each(|&it| self.starts[it as usize] += 1);
        let mut end = 0;
        for start in &mut self.starts {
            end += *start;
            *start = end;
        }
        self.spokes.resize(rays.len(), Spoke::default());
        for ((ray, &sector), index) in rays.iter().zip(&self.sectors).zip(0..) {
            let start = &mut self.starts[sector as usize];
            *start -= 1;
            self.spokes[*start as usize] = Spoke {
                direction: ray.direction(),
                span: [f64::INFINITY; 2],
                target: 0,
                ray: index,
                next: f64::INFINITY,
                end: ray.max_distance(),
            };
        }
    }

    /// At least the spokes from one direction counter-clockwise to another, which is at most half a
    /// turn on, and those within `padding` radians of that. The padding is under 1, and above rounding.
    #[inline(always)]
    pub(super) fn between(&mut self, [from, to]: [Vec2; 2], padding: f64) -> [&mut [Spoke]; 2] {
        let count = self.starts.len() - 1;
        let [first, last] = [from.bearing() - padding, to.bearing() + padding]
            .map(|bearing| sector(bearing, count) as usize & (count - 1));
        let (start, end) = (self.starts[first] as usize, self.starts[last + 1] as usize);
        let (before, after) = self.spokes.split_at_mut(start);
        match first <= last {
            true => [&mut after[..end - start], &mut []],
            false => [after, &mut before[..end]],
        }
    }

    /// At least the spokes that meet a disc.
    #[inline(always)]
    pub(super) fn toward(&mut self, center: Vec2, distance: f64, radius: f64) -> [&mut [Spoke]; 2] {
        match distance > 1.5 * radius {
            true => self.between([center; 2], 1.1 * radius / distance),
            false => [&mut self.spokes, &mut []],
        }
    }

    /// Its bounds are about the origin.
    pub(super) fn front(&self, known: f64, limit: f64) -> Front {
        let (mut open, mut farthest) = (0, 0.0);
        let mut bounds = Bounds::new(Vec2::ZERO, Vec2::ZERO);
        for spoke in &self.spokes {
            let tip = spoke.direction * min(spoke.reach(), limit);
            open += usize::from(spoke.reach() > known);
            farthest = max(farthest, spoke.reach());
            bounds = bounds.union(Bounds { min: tip, max: tip });
        }
        Front {
            open,
            farthest,
            bounds,
        }
    }
}

/// How far the rays of a scan may still go.
pub(crate) struct Front {
    /// How many may hit something beyond what is known.
    pub open: usize,
    pub farthest: f64,
    /// It holds them all, up to some limit.
    pub bounds: Bounds,
}

/// Counted from a turn and a half back, so that truncation rounds down.
#[inline(always)]
fn sector(bearing: f64, count: usize) -> u32 {
    ((bearing + 6.0) * (count as f64 / 4.0)) as u32
}
