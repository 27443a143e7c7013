//! Tests one moving body against the surfaces in its vicinity.

use std::cell::RefCell;
use std::sync::Arc;

use super::Worker;
use super::kept::Nearness;
use super::vicinity::{Clearance, Vicinity, is_scenery_to};
use crate::contact::{Contact, Overlap};
use crate::grid::Pair;
use crate::math::{Vec2, max, min};
use crate::narrow::{self, Manifold, Manifolds};
use crate::shape::Kind;
use crate::work::{Blank, Rewritable};
use crate::world::history::{Detail, Report};
use crate::world::scenery::{Footprint, LocalSurface, WeldTest, Welds, weld_reach};
use crate::world::step::narrow::Phase;
use crate::world::storage::Image;

impl Phase<'_> {
    #[inline(always)]
    pub(super) fn test_body(
        &self,
        slot: u32,
        kept: &mut Option<Arc<Vicinity>>,
        clearance: &mut Clearance,
        drift: f64,
        worker: &mut Worker,
    ) -> Nearness {
        let (storage, header) = (self.storage, &self.storage.headers[slot as usize]);
        if !header.tag().is_mobile() {
            return Nearness::Far;
        }
        let (center, was_clear) = (header.center(), clearance.distance > 0.0);
        let reach = weld_reach(header.radius(), center, storage.margin);
        let known = |it: &Vicinity| {
            let surfaces = it.surfaces.iter().map(|it| it.known_about(storage, center));
            surfaces.fold(it.window.room_about(center), min)
        };
        let mut room = kept.as_deref().map_or(0.0, known) - reach;
        if room <= 0.0 {
            let is_open = clearance.distance > f64::from(clearance.room);
            room = known(kept.insert(Arc::new(Vicinity::new(
                slot, storage, self.index, drift, is_open,
            )))) - reach;
        }
        let surfaces = kept.as_deref().map_or(&[][..], |it| &it.surfaces);

        // The shape reaches a third less far than its contacts depend on.
        let gap = |it: &LocalSurface| {
            it.distance(storage, center, reach + room) - (reach - 0.5 * header.radius())
        };
        let (mut least, footprint) = (room + 0.5 * header.radius(), RefCell::new(Footprint::EMPTY));
        for surface in surfaces {
            // Whichever was so the last time is likely to be so again.
            let mut own = if was_clear || surfaces.len() > 1 {
                gap(surface)
            } else {
                0.0
            };
            if own <= 0.0 {
                let touches = self.test_surface(slot, surface, reach, &footprint, worker);
                own = if touches || was_clear {
                    0.0
                } else {
                    gap(surface)
                };
            }
            least = min(least, own);
        }

        // A weld with several members is dropped if one moves, and so stands still in the world.
        let is_still = |it: &LocalSurface| {
            it.weld.is_some() && !(it.follows_body(storage) && storage.period.is_open())
        };
        let body = match surfaces {
            [only] if !is_still(only) && storage.period.is_open() => only.members[0].image.slot,
            _ => 0,
        };
        let is_fixed = |it: &LocalSurface| {
            it.weld.is_some() || storage.tag(it.members[0].image.slot).is_fixed()
        };
        let holds = body != 0 || surfaces.iter().all(is_fixed);
        *clearance = Clearance {
            center,
            // Rounded down.
            room: (0.999 * room) as f32 * f32::from(holds),
            body,
            local: if body == 0 {
                center
            } else {
                storage.pose(body).apply_inverse(center)
            },
            distance: max(least, 0.0),
        };
        let footprint = footprint.into_inner();
        if let Some(kept) = kept
            && (kept.beyond.is_some() || !footprint.bounds.is_empty())
        {
            let is_beyond = kept.window.union(footprint.bounds) != kept.window;
            Arc::make_mut(kept).beyond = is_beyond.then(|| Box::new(footprint));
        }
        Nearness::Near
    }

    /// Returns whether the body touches.
    #[inline(always)]
    fn test_surface(
        &self,
        slot: u32,
        surface: &LocalSurface,
        known: f64,
        footprint: &RefCell<Footprint>,
        worker: &mut Worker,
    ) -> bool {
        let (storage, mut probe) = (self.storage, self.storage.posed(slot));
        let (tag, is_weld) = (storage.tag(slot), surface.weld.is_some());
        let (mut found, report) = (Manifolds::new(), &mut worker.found);
        let detail = if tag.is_sensor() {
            Detail::Pairs
        } else {
            self.detail
        };
        let is_new = self.changes.contains(slot)
            || surface
                .members
                .iter()
                .any(|it| self.changes.contains(it.image.slot));
        worker.stats.candidates += usize::from(is_new);
        worker.stats.exact_tests += usize::from(is_new);

        if surface.follows_body(storage) && tag.kind() <= Kind::Hull {
            let image = surface.members[0].image;
            if !(is_weld || is_scenery_to(slot, image.slot, storage, self.index)) {
                return false;
            }
            // A pair is tested where its first body is.
            let (mut body, moves_probe) = (
                storage.image(image),
                image.slot < slot && image.shift != Vec2::ZERO,
            );
            if moves_probe && !is_weld {
                (body, probe.pose) = (
                    storage.posed(image.slot),
                    probe.pose.translated(-image.shift),
                );
            }
            let is_settled = !(moves_probe && is_weld)
                && surface
                    .collide(storage, [body, probe], known, &mut found)
                    .is_some();
            if !(is_settled || is_weld) {
                match detail == Detail::Pairs || storage.tag(image.slot).is_sensor() {
                    true => found.extend(
                        narrow::touches_with(storage.simd, body, probe, storage.margin)
                            .then_some(Contact::BLANK.manifold),
                    ),
                    false => {
                        found = narrow::collide_with(storage.simd, body, probe, storage.margin)
                    }
                }
            }
            if is_settled || !is_weld {
                found
                    .iter()
                    .for_each(|it| self.write(slot, image, it, report));
                return !found.is_empty();
            }
        }

        let test = WeldTest {
            welds: Welds {
                storage,
                index: self.index,
                collides: &|other| storage.allows(slot, other),
                footprint: Some(footprint),
            },
            surface,
            known,
            probe,
            bounds: storage.collider(slot).bounds(tag.kind(), storage.margin),
            margin: storage.margin,
            detail,
        };
        let mut touches = false;
        test.run(&mut |image, manifold| {
            touches = true;
            match image.slot < slot && image.shift != Vec2::ZERO {
                true => self.write(slot, image, &manifold.translated(-image.shift), report),
                false => self.write(slot, image, manifold, report),
            }
        });
        touches
    }

    /// The manifold's normal points out of the scenery.
    #[inline(always)]
    fn write(&self, slot: u32, other: Image, manifold: &Manifold, report: &mut Report) {
        if !self.changes.contains_either(Pair::new(slot, other.slot)) {
            return;
        }
        let [own, scenery] = [slot, other.slot].map(|it| self.storage.tag(it));
        let (a, b, manifold, shift) = match other.slot < slot {
            true => (scenery.id(), own.id(), *manifold, Vec2::ZERO - other.shift),
            false => (own.id(), scenery.id(), manifold.flipped(), other.shift),
        };
        let pair = Overlap { a, b };
        if own.is_sensor() || scenery.is_sensor() {
            push_once(&mut report.touches.sensed, pair);
        } else if self.detail == Detail::Pairs {
            push_once(&mut report.touches.solid, pair);
        } else {
            report.touches.solid.push(pair);
            report.contacts.push(&manifold, shift);
        }
    }
}

/// A pair's results come together.
#[inline(always)]
fn push_once(pairs: &mut Rewritable<Overlap>, pair: Overlap) {
    if pairs.last() != Some(&pair) {
        pairs.push(pair);
    }
}
