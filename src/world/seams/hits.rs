//! Rays and casts that hit one piece of a solid.

use super::Solids;
use crate::grid::{Along, QueryVolume, Within};
use crate::math::{Pose, max, min, tolerance, unit_scale};
use crate::narrow;
use crate::query::Hit;
use crate::shape::{Posed, Shape};
use crate::world::storage::Image;

impl Solids<'_> {
    /// Where something that goes `length` along a path hits a body. `cast` tests it against a
    /// shape, and may pass by hits beyond a limit.
    #[inline(always)]
    pub(crate) fn hit(
        &self,
        (path, length): (&Along, f64),
        body: Image,
        limit: f64,
        cast: impl Fn(Posed<'_>, f64) -> Option<Hit>,
    ) -> Option<Hit> {
        let alone = cast(self.storage.image(body), limit)?;
        match self.may_join(body.slot) {
            true => self.hit_on_union(alone, (path, length), body, &cast),
            false => Some(alone),
        }
    }

    #[inline(never)]
    fn hit_on_union(
        &self,
        alone: Hit,
        (path, length): (&Along, f64),
        body: Image,
        cast: &dyn Fn(Posed<'_>, f64) -> Option<Hit>,
    ) -> Option<Hit> {
        let (posed, place) = (
            self.storage.image(body),
            path.stage(alone.distance, alone.distance),
        );
        let slack = tolerance::band(place.max_abs() + alone.distance + posed.max_abs());
        if self.pieces(body, &Within(place.grown(slack)), 0.0).len() == 1 {
            return Some(alone);
        }
        // The union holds every piece up to the hit, or its own far ends could be hit.
        let mut reach = alone.distance + slack;
        let (hit, own) = loop {
            // Rounded up to a power of two, so that the pieces along one path share their unions.
            reach = min(2.0 / unit_scale(reach), length + slack);
            let Some(union) = self
                .unions
                .of(&self.pieces(body, path, reach), body, self.storage)
            else {
                return Some(alone);
            };
            let hit = cast(union.posed(), f64::INFINITY)?;
            if hit.distance <= reach || reach >= length {
                break (hit, union.own);
            }
            reach = max(reach, hit.distance);
        };

        let probe = Posed {
            shape: &Shape::point(),
            pose: Pose::at(hit.point),
        };
        let nearest = narrow::nearest(probe, posed);
        let is_on_body = hit.part == own || nearest.distance <= slack;
        if (hit.distance - alone.distance).abs() > slack {
            is_on_body.then_some(Hit {
                part: nearest.parts[1],
                ..hit
            })
        } else if hit.normal.distance(alone.normal) <= tolerance::SAME_FACE {
            Some(alone)
        } else {
            is_on_body.then_some(Hit {
                normal: hit.normal,
                point: hit.point,
                ..alone
            })
        }
    }
}
