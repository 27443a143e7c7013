//! Runs a query through both grids.
//!
//! In a periodic world the grids hold what lies in the domain. A query is run once for each image of
//! the domain that it reaches, moved back by that image's shift.

use super::Index;
use crate::grid::{Along, Interest, Laps, QueryVolume, Search, Visit, Within};
use crate::math::tree::{STOP, worth_visiting};
use crate::math::{BoundingCircle, Bounds, Shifts, Vec2, tolerance};
use crate::world::storage::{Image, Storage};

impl Index {
    /// Visits the enabled bodies of interest that may be within `limit`, some more than once. A visit
    /// returns the new limit.
    #[inline]
    pub(crate) fn search(
        &self,
        storage: &Storage,
        volume: &impl QueryVolume,
        limit: f64,
        interest: Option<Interest>,
        mut visit: impl FnMut(u32, f64) -> f64,
    ) {
        if storage.period.is_open() {
            self.search_domain(storage, volume, limit, interest, true, &mut visit);
        } else {
            let mut visit = |slot, _, limit| visit(slot, limit);
            self.search_domains(storage, volume, limit, interest, &mut visit);
        }
    }

    /// As [`Index::search`], but visits each image that may be within `limit`.
    #[inline]
    pub(crate) fn search_images(
        &self,
        storage: &Storage,
        volume: &impl QueryVolume,
        limit: f64,
        interest: Option<Interest>,
        mut visit: impl FnMut(Image, f64) -> f64,
    ) {
        if storage.period.is_open() {
            let visit = &mut |slot, limit| visit(Image::of(slot), limit);
            return self.search_domain(storage, volume, limit, interest, true, visit);
        }
        self.search_periodic_images(storage, volume, limit, interest, &mut visit);
    }

    #[inline(never)]
    fn search_periodic_images(
        &self,
        storage: &Storage,
        volume: &impl QueryVolume,
        limit: f64,
        interest: Option<Interest>,
        visit: &mut dyn FnMut(Image, f64) -> f64,
    ) {
        let period = &storage.period;
        self.search_domains(
            storage,
            volume,
            limit,
            interest,
            &mut |slot, domain, mut limit| {
                let Some(bounds) = storage.bounds(slot) else {
                    return visit(Image::of(slot), limit);
                };
                for shift in period.shifts(bounds, period.domain().shifted(domain)) {
                    if worth_visiting(volume.lower_bound(bounds.shifted(shift)), limit) {
                        limit = visit(Image { slot, shift }, limit);
                    }
                }
                limit
            },
        );
    }

    #[inline(never)]
    fn search_domain(
        &self,
        storage: &Storage,
        volume: &impl QueryVolume,
        limit: f64,
        interest: Option<Interest>,
        with_unbounded: bool,
        visit: Visit<'_>,
    ) {
        crate::counter::count(1);
        let mut search = Search::new(volume, limit, interest, visit);
        for &slot in &self.unbounded {
            if with_unbounded && storage.tag(slot).is_enabled() {
                search.visit(slot, &self.bodies(storage, None));
            }
        }
        // The fuller grid is likelier to find something near, which shortens the other's walk.
        let fixed_first = self.moving.is_empty() || self.fixed.size() >= self.moving.size();
        for fixed in [fixed_first, !fixed_first] {
            let grid = if fixed { &self.fixed } else { &self.moving };
            if !grid.is_empty() {
                grid.search(&mut search, &self.bodies(storage, Some(fixed)));
            }
        }
    }

    /// A visit is also given the shift of the domain that the body was found in.
    #[inline(never)]
    fn search_domains(
        &self,
        storage: &Storage,
        volume: &impl QueryVolume,
        mut limit: f64,
        interest: Option<Interest>,
        visit: &mut dyn FnMut(u32, Vec2, f64) -> f64,
    ) {
        let (period, mut searched) = (&storage.period, Shifts::NONE);
        let (domain, mut is_first) = (period.domain(), true);
        let (mut lap, mut laps) = (0, None);
        loop {
            if let Some(path) = volume.as_path().filter(|_| lap >= Laps::FIRST) {
                let laps = laps.get_or_insert_with(|| Laps::new(path, period, storage.len()));
                let Some(next) = laps.next(lap, limit, &mut |path, length, each| {
                    self.survey(storage, path, length, interest, each);
                }) else {
                    return;
                };
                lap = next;
            }
            let Some([region, ahead]) = volume.lap(period, lap, limit) else {
                return;
            };
            // Along an axis that does not wrap, a path may have left every body behind.
            let may_leave = period.lengths().contains(&None) && lap > 1 && lap.is_power_of_two();
            if may_leave && !self.holds_any(storage, Within(period.cover(ahead)), interest) {
                return;
            }
            let shifts = period.shifts(domain, region);
            for shift in shifts.clone().filter(|&shift| !searched.includes(shift)) {
                if limit == STOP {
                    return;
                }
                let (volume, with_unbounded) =
                    (volume.shifted(-shift), std::mem::take(&mut is_first));
                self.search_domain(
                    storage,
                    &volume,
                    limit,
                    interest,
                    with_unbounded,
                    &mut |slot, _| {
                        limit = visit(slot, shift, limit);
                        limit
                    },
                );
            }
            (searched, lap) = (shifts, lap + 1);
        }
    }

    /// Gives the box and the circle of each image that a path may meet.
    fn survey(
        &self,
        storage: &Storage,
        path: &Along,
        length: f64,
        interest: Option<Interest>,
        each: &mut dyn FnMut(Bounds, BoundingCircle),
    ) {
        self.search_periodic_images(storage, path, length, interest, &mut |image, limit| {
            if let Some(bounds) = storage.bounds(image.slot) {
                let (posed, band) = (storage.image(image), tolerance::band(bounds.max_abs()));
                let mut circle = posed.shape.bounding_circle();
                (circle.center, circle.radius) = (
                    posed.pose.apply(circle.center),
                    circle.radius + band + tolerance::band(posed.max_abs()),
                );
                each(bounds.shifted(image.shift).grown(band), circle);
            }
            limit
        });
    }

    fn holds_any(&self, storage: &Storage, volume: Within, interest: Option<Interest>) -> bool {
        let mut found = false;
        self.search_domain(storage, &volume, 0.0, interest, false, &mut |_, _| {
            found = true;
            STOP
        });
        found
    }
}
