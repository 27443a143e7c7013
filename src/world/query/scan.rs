//! Rays that share an origin. The bodies about it are gathered in rounds, each twice as far out as
//! the last, and only where some ray has yet to be stopped.

use super::QueryFilter;
use crate::contact::Found;
use crate::math::{Bounds, MAX_COORDINATE, max, min, tolerance};
use crate::query::{Hit, Ray};
use crate::sweep::{Added, Scan, Subject, Verdict};
use crate::world::World;
use crate::world::scenery::{Images, may_have_bare_line, widest_gap};
use crate::world::storage::Image;

/// With fewer rays than this, casting each is quicker.
pub(super) const LEAST_RAYS: usize = 16;
/// A lone ray costs about as much as adding this many bodies or edges.
const WORK_PER_RAY: usize = 8;
/// A round that goes the whole way at once may find this many bodies for each ray.
const BODIES_AT_ONCE: usize = 2;
/// So few rays are not worth another round.
const FEW_RAYS: usize = 2;
/// Nothing lies farther from the origin of a ray.
const HORIZON: f64 = 16.0 * MAX_COORDINATE;
/// A ray that goes on for more periods is cast alone.
const MOST_PERIODS: f64 = 8.0;

/// Room for one thread's scans.
#[derive(Default)]
pub(super) struct Scanner {
    scan: Scan,
    found: ImageSet,
    /// The numbers of a round's bodies, after their distances, and of those with more edges to add.
    queue: Vec<u64>,
    unfinished: Vec<u32>,
    /// The bodies whose bare lines the scan has not seen.
    walls: Images,
    /// No weld among the bodies closes a wider gap.
    gap: f64,
    /// It holds the regions of all rounds so far, in which the rays have met all that is this near.
    searched: Option<Bounds>,
    known: f64,
}

/// Why a round was left unfinished.
enum Halt {
    TooManyBodies,
    TooManyEdges,
    WiderGap(f64),
}

impl World {
    pub(super) fn scan(
        &self,
        scanner: &mut Scanner,
        rays: &[Ray],
        filter: QueryFilter<'_>,
        hits: &mut [Option<Found<Hit>>],
    ) {
        scanner.gap = 0.0;
        while let Err(Halt::WiderGap(gap)) = self.gather(scanner, rays, filter) {
            scanner.gap = 2.0 * gap;
        }
        let Scanner { found, walls, .. } = &*scanner;
        (scanner.scan).finish(rays, scanner.known, |index, verdict| {
            hits[index] = match verdict {
                Verdict::Hit(number, hit) => {
                    let found = Some(self.storage.found(found.images[number as usize], hit));
                    match walls.is_empty() {
                        true => found,
                        false => self.blend_joint_normal(found, rays[index].direction(), walls),
                    }
                }
                Verdict::Miss => None,
                Verdict::Unknown => self.cast_ray(rays[index], filter),
            }
        });
    }

    fn gather(
        &self,
        scanner: &mut Scanner,
        rays: &[Ray],
        filter: QueryFilter<'_>,
    ) -> Result<(), Halt> {
        scanner.scan.start(rays);
        scanner.found.truncate(0);
        scanner.unfinished.clear();
        scanner.walls.clear();
        (scanner.searched, scanner.known) = (None, f64::NEG_INFINITY);
        let (origin, limit) = (
            rays[0].origin(),
            MOST_PERIODS * self.storage.period.shortest(),
        );
        let limit = min(limit, HORIZON);
        let round = |scanner: &mut Scanner, region, radius, bodies| {
            let work = self.round(scanner, rays, filter, region, bodies)?;
            scanner.known = if radius < HORIZON {
                radius
            } else {
                f64::INFINITY
            };
            Ok(work)
        };

        // What lies about the origin, such as a room or a map, often stops every ray.
        let about = Bounds::new(origin, origin).grown(4.0 * tolerance::band(origin.max_abs()));
        round(scanner, about, 0.0, WORK_PER_RAY * rays.len())?;
        let front = scanner.scan.front(0.0, limit);
        if front.open <= FEW_RAYS {
            return Ok(());
        }
        if front.farthest <= limit && scanner.unfinished.is_empty() {
            match round(
                scanner,
                front.bounds,
                front.farthest,
                BODIES_AT_ONCE * front.open,
            ) {
                Err(Halt::TooManyBodies) => {}
                outcome => return outcome.map(drop),
            }
        }

        // One hit tells the scale of things.
        let distance =
            |it: &Ray| Some(self.cast_ray(*it, filter)?.distance()).filter(|&it| it > 0.0);
        let scale = rays.iter().step_by(rays.len() / 4).find_map(distance);
        let (mut radius, mut growth) = (scale.map_or(front.farthest, |it| 2.0 * it), 2.0);
        while scanner.known < limit {
            radius = min(radius, limit);
            let front = scanner.scan.front(scanner.known, radius);
            if front.open <= FEW_RAYS {
                break;
            }
            let work = round(scanner, front.bounds, radius, WORK_PER_RAY * front.open)?;
            // Empty space is crossed ever faster.
            growth = if work == 0 { growth * growth } else { 2.0 };
            radius *= growth;
        }
        Ok(())
    }

    /// Adds what is new in a region, and returns how many bodies and edges that was.
    fn round(
        &self,
        scanner: &mut Scanner,
        rays: &[Ray],
        filter: QueryFilter<'_>,
        region: Bounds,
        most: usize,
    ) -> Result<usize, Halt> {
        let (storage, found) = (&self.storage, &mut scanner.found);
        let (region, old) = (region.grown(4.0 * scanner.gap), found.images.len());
        self.search_box(Some(region), filter, |slot| {
            (storage.images(slot, || Some(region), 0.0)).for_each(|it| found.insert(it));
            found.images.len() - old <= most
        });
        let count = found.images.len() - old;
        if count > most {
            found.truncate(old);
            return Err(Halt::TooManyBodies);
        }
        let (images, is_member) = (&found.images, |it: &Image| storage.may_have_seam(it.slot));
        let members = images[old..].iter().filter(|it| is_member(it));
        let gap = members
            .map(|&it| widest_gap(storage.image(it)))
            .fold(0.0, max);
        if gap > scanner.gap {
            return Err(Halt::WiderGap(gap));
        }

        // The nearer bodies go first, and hide many of the rest.
        let circle = |it: Image| {
            let header = &storage.headers[it.slot as usize];
            (header.center() + it.shift, header.radius())
        };
        let key = |number: usize| {
            let squared = (circle(images[number]).0 - rays[0].origin()).length_squared();
            squared.to_bits() >> 32 << 32 | number as u64
        };
        scanner.queue.clear();
        scanner.queue.extend((old..images.len()).map(key));
        scanner.queue.sort_unstable();

        let subject = |number: u32| Subject {
            posed: storage.image(images[number as usize]),
            number,
            gap: scanner.gap * f64::from(is_member(&images[number as usize])),
        };
        // A large outline's edges are told apart by the regions, so each must hold the last.
        let region = Some(scanner.searched.map_or(region, |it| it.union(region)));
        let (scan, mut budget) = (&mut scanner.scan, WORK_PER_RAY * rays.len());
        for &number in &scanner.unfinished {
            let added = scan.add(
                rays,
                subject(number),
                [scanner.searched, region],
                &mut budget,
            );
            added.ok_or(Halt::TooManyEdges)?;
        }
        for number in scanner.queue.iter().map(|&key| key as u32) {
            let image = images[number as usize];
            let (center, radius) = circle(image);
            if scan.hides(center, radius + 4.0 * scanner.gap) {
                continue;
            }
            let subject = subject(number);
            match scan
                .add(rays, subject, [None, region], &mut budget)
                .ok_or(Halt::TooManyEdges)?
            {
                Added::Partly => scanner.unfinished.push(number),
                Added::Hits if may_have_bare_line(subject.posed.shape) => scanner.walls.push(image),
                _ => {}
            }
        }
        scanner.searched = region;
        Ok(count + WORK_PER_RAY * rays.len() - budget)
    }
}

/// Images, numbered as they first come. Those whose slots share a bucket are a linked list.
#[derive(Default)]
struct ImageSet {
    images: Vec<Image>,
    /// The number of the one before each in its bucket, and of the last in each bucket.
    earlier: Vec<u32>,
    buckets: Vec<u32>,
}

impl ImageSet {
    const BUCKETS: usize = 1 << 10;
    const NONE: u32 = u32::MAX;

    #[inline(always)]
    fn bucket(image: Image) -> usize {
        (image.slot.wrapping_mul(0x9E37_79B9) >> (32 - Self::BUCKETS.ilog2())) as usize
    }

    #[inline(always)]
    fn insert(&mut self, image: Image) {
        let last = &mut self.buckets[Self::bucket(image)];
        let mut number = *last;
        while let Some(&known) = self.images.get(number as usize) {
            if known == image {
                return;
            }
            number = self.earlier[number as usize];
        }
        self.earlier
            .push(std::mem::replace(last, self.images.len() as u32));
        self.images.push(image);
    }

    fn truncate(&mut self, len: usize) {
        self.buckets.resize(Self::BUCKETS, Self::NONE);
        for (image, earlier) in self
            .images
            .drain(len..)
            .zip(self.earlier.drain(len..))
            .rev()
        {
            self.buckets[Self::bucket(image)] = earlier;
        }
    }
}
