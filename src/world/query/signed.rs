//! How far a point is inside the bodies, or outside them.

use smallvec::SmallVec;

use super::{Proximity, QueryFilter};
use crate::contact::Found;
use crate::error::Result;
use crate::geometry::Location;
use crate::math::{Bounds, MAX_COORDINATE, Pose, Vec2, max, tolerance};
use crate::query::{self, OutlinePoint};
use crate::shape::{Posed, Weld};
use crate::surface::Part;
use crate::world::World;
use crate::world::scenery::{Images, least_room, widest_gap};
use crate::world::storage::{Image, WeldId};

impl World {
    /// The body with the least [signed distance](query::signed_distance) from a point: the nearest,
    /// or else the one that it is deepest in. Ties go to the lower id.
    ///
    /// The [point](Proximity::point) is on the outline, also from inside.
    /// [Welded](crate::Body::welded) bodies are one solid, and the body is then the one that has that
    /// point. A solid that fills a periodic world is infinitely deep.
    ///
    /// # Errors
    /// If a coordinate is not finite or is past the limit.
    pub fn signed_distance(
        &self,
        point: impl Into<Vec2>,
        filter: QueryFilter<'_>,
    ) -> Result<Option<Found<Proximity>>> {
        let point = self.point(point)?;
        let Some(nearest) = self.nearest_body(Posed::point(point), filter) else {
            return Ok(None);
        };
        let (mut best, mut welds) = (Some(nearest), SmallVec::<[WeldId; 1]>::new());
        for image in self.images_about(point, &nearest, filter) {
            let alone = query::signed_nearest(self.storage.image(image), point);
            let mut found = self.signed(point, image, alone);
            let weld = self.seamed_weld(image);
            if let Some(weld) = weld.filter(|it| !welds.contains(it)) {
                welds.push(weld);
                found = self.depth_in_weld(point, image, filter).unwrap_or(found);
            }
            if found.distance < 0.0 {
                found.keep_nearer(&mut best, Proximity::distance);
            }
        }
        Ok(best)
    }

    /// Whether a point is inside some body, or else on the outline of one, or outside them all: the
    /// sign of [`World::signed_distance`]. A seam between welded bodies is inside.
    ///
    /// # Errors
    /// If a coordinate is not finite or is past the limit.
    pub fn locate(&self, point: impl Into<Vec2>, filter: QueryFilter<'_>) -> Result<Location> {
        let point = self.point(point)?;
        let (mut place, at) = (Location::Outside, Some(Bounds::new(point, point)));
        self.search_box(at, filter, |slot| {
            for image in self.storage.images(slot, || at, 0.0) {
                match query::location(self.storage.image(image), point) {
                    Location::Outside => {}
                    _ if place == Location::Inside => {}
                    found => place = found,
                }
            }
            place != Location::Inside
        });
        let is_on_seam = || {
            let nearest = self.nearest_body(Posed::point(point), filter);
            let images = nearest.map(|it| self.images_about(point, &it, filter));
            let mut welds = SmallVec::<[WeldId; 1]>::new();
            images.into_iter().flatten().any(|image| {
                let weld = self.seamed_weld(image).filter(|it| !welds.contains(it));
                welds.extend(weld);
                weld.is_some() && self.is_in_weld(point, image, filter)
            })
        };
        match place != Location::Inside && self.storage.may_have_seams() && is_on_seam() {
            true => Ok(Location::Inside),
            false => Ok(place),
        }
    }

    /// The images that may hold a point, in order. In a crack, none does, and the nearest stands in.
    fn images_about(
        &self,
        point: Vec2,
        nearest: &Found<Proximity>,
        filter: QueryFilter<'_>,
    ) -> Images {
        let (slot, shift) = (nearest.body.slot(), nearest.shift);
        let (at, mut images) = (Some(Bounds::new(point, point)), Images::new());
        if nearest.distance == 0.0 {
            self.search_box(at, filter, |slot| {
                let holds = |it: &Image| {
                    query::location(self.storage.image(*it), point) != Location::Outside
                };
                images.extend(self.storage.images(slot, || at, 0.0).filter(holds));
                true
            });
        } else if self.storage.bounds(slot).is_some()
            && nearest.distance <= widest_gap(self.storage.image(Image { slot, shift }))
        {
            images.push(Image { slot, shift });
        }
        images.sort_unstable_by(Image::order);
        images.dedup();
        images
    }

    fn seamed_weld(&self, image: Image) -> Option<WeldId> {
        (self.storage.weld(image.slot)).filter(|_| self.storage.may_have_seam(image.slot))
    }

    /// Whether a point that is in or by a member is clear of the weld's outline, and so inside it.
    fn is_in_weld(&self, point: Vec2, member: Image, filter: QueryFilter<'_>) -> bool {
        let body = self.storage.image(member);
        let gap = widest_gap(body);
        let window = Bounds::around(point, Vec2::splat(max(least_room(body.shape), 4.0 * gap)));
        query::location(body, point) == Location::Inside
            || (self.outline_within(window, point, member, filter)).is_none_or(|it| it.1)
    }

    /// `None` if the point is on the weld's outline or outside it.
    fn depth_in_weld(
        &self,
        point: Vec2,
        member: Image,
        filter: QueryFilter<'_>,
    ) -> Option<Found<Proximity>> {
        self.is_in_weld(point, member, filter).then_some(())?;
        let (body, period) = (self.storage.image(member), &self.storage.period);
        let alone = query::signed_nearest(body, point).distance.abs();
        // A period each way holds the nearest image of everything.
        let lengths = Vec2::from(period.lengths().map(|it| it.unwrap_or(f64::INFINITY)));
        let mut half = max(2.0 * alone, least_room(body.shape)) + tolerance::band(point.max_abs());
        loop {
            let window = Bounds::around(point, Vec2::splat(half).min(lengths));
            half = match self.outline_within(window, point, member, filter) {
                Some((found, _)) if -found.distance <= half => return Some(found),
                Some((found, _)) => -found.distance * 1.125,
                None if half < lengths.max_abs() && half < 16.0 * MAX_COORDINATE => 2.0 * half,
                None => {
                    let (distance, part) = (f64::NEG_INFINITY, Part::Whole);
                    let nowhere = OutlinePoint {
                        distance,
                        point,
                        part,
                    };
                    return Some(self.signed(point, member, nowhere));
                }
            };
        }
    }

    /// The nearest point in a window of the outline of a member's weld, as if from inside it, and
    /// whether that is so by more than closing its gaps could explain.
    fn outline_within(
        &self,
        window: Bounds,
        point: Vec2,
        member: Image,
        filter: QueryFilter<'_>,
    ) -> Option<(Found<Proximity>, bool)> {
        let passes = |slot| self.passes(slot, &filter);
        let images = (self.welds(&passes)).members(self.storage.weld(member.slot)?, window);
        let members = Vec::from_iter(images.iter().map(|&it| self.storage.image(it)));
        let weld = Weld::new(&members, &[window]);
        let (shape, pose) = (&weld.shape(Vec2::ZERO)?, Pose::IDENTITY);
        let nearest = query::nearest_on_outline(Posed { shape, pose }, point, Some(window))?;
        let (owner, edge) = weld.source(nearest.part)?;
        let inward = OutlinePoint {
            distance: -max(nearest.distance, f64::MIN_POSITIVE),
            part: edge.part,
            ..nearest
        };
        let gap = max(weld.tolerance(), widest_gap(self.storage.image(member)));
        Some((
            self.signed(point, images[owner], inward),
            nearest.distance > 2.0 * gap,
        ))
    }

    fn signed(&self, query_point: Vec2, image: Image, nearest: OutlinePoint) -> Found<Proximity> {
        let details = Proximity {
            distance: nearest.distance,
            point: nearest.point,
            query_point,
            part: nearest.part,
        };
        self.storage.found(image, details)
    }
}
