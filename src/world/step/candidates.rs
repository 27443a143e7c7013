//! The broad phase: every pair with a changed body that might touch, in bins by first body.

use super::Stats;
use super::inputs::Inputs;
use crate::grid::{Pair, PairFinder, PairSearch};
use crate::math::tolerance;
use crate::work::{Binning, Crew, share, threads_for};
use crate::world::index::{Bodies, Index};

/// So many pairs are sorted within a core's own cache.
const PAIRS_PER_BIN: usize = 16384;
/// A body's search of another layer costs about so many searches of its own.
const VISIT_EFFORT: usize = 5;
/// Bodies tried against an unbounded one in one job.
const CHUNK: usize = 2048;

pub(super) struct Candidates<'a> {
    pub binning: Binning,
    /// How many threads the bins were made for.
    pub threads: usize,
    finders: &'a [PairFinder],
}

impl Candidates<'_> {
    pub(super) fn runs(&self, bin: usize) -> impl Iterator<Item = &[Pair]> + Clone {
        self.finders
            .iter()
            .flat_map(move |finder| finder.bins.runs(bin))
    }
}

pub(super) fn find<'a>(
    inputs: &Inputs<'_>,
    last_step: &Stats,
    crew: &'a mut Crew<PairFinder>,
) -> Candidates<'a> {
    let Inputs { storage, index, .. } = *inputs;
    let expected = index.moving.fresh_slots().len().max(last_step.candidates);
    let finders = crew.hire(threads_for(search_effort(index) + last_step.candidates / 2));
    let effort = expected.max(last_step.effort) + inputs.reusable().len() / 4;
    let threads = finders.len().max(threads_for(effort));
    // Threads finish closer together on smaller bins. With no count to go by, a few bins keep a
    // flood of pairs from being sorted all at once.
    let bins = expected
        .div_ceil(PAIRS_PER_BIN / threads.min(2))
        .max(if last_step.candidates == 0 { 8 } else { 1 });
    let binning = Binning::new(storage.tags.len(), bins, threads);
    finders.iter_mut().for_each(|finder| finder.reset(binning));

    let search = PairSearch {
        moving: &index.moving,
        fixed: &index.fixed,
        source: &Bodies::all(storage),
        filter: storage
            .has_filters()
            .then_some(|pair: Pair| storage.filters_allow(pair.a(), pair.b())),
    };
    search.run(finders);
    if !index.unbounded.is_empty() {
        find_unbounded(inputs, finders);
    }
    finders.iter_mut().for_each(|finder| finder.bins.settle());
    Candidates {
        binning,
        threads,
        finders,
    }
}

/// What the search costs, as items for `threads_for`.
fn search_effort(index: &Index) -> usize {
    let (moving, fixed) = (&index.moving, &index.fixed);
    let resting_layers = moving.resting_slots().chain(fixed.resting_slots()).count();
    moving.fresh_slots().len() * (1 + VISIT_EFFORT * resting_layers) + fixed.fresh_slots().len()
}

/// Lines and half-planes have no cells, so each is tried against the moving bodies in turn.
fn find_unbounded(inputs: &Inputs<'_>, finders: &mut [PairFinder]) {
    let Inputs { storage, index, .. } = *inputs;
    let jobs = index.unbounded.iter().flat_map(|&unbounded| {
        let resting = index
            .moving
            .resting_slots()
            .filter(move |_| index.fixed.is_fresh(unbounded));
        let lists = resting.chain([index.moving.fresh_slots()]);
        lists
            .flat_map(|slots| slots.chunks(CHUNK))
            .map(move |slots| (unbounded, slots))
    });
    share(finders, jobs, |finder, (unbounded, slots)| {
        let Some(plane) = storage.posed(unbounded).plane() else {
            return;
        };
        let reach = plane.radius + storage.margin;
        let reach = reach + 2.0 * tolerance::band(plane.point.magnitude() + reach);
        let near = slots.iter().filter(|&&slot| {
            let circle = storage.colliders[slot as usize].circle(storage.tag(slot).kind);
            let height = (circle.center - plane.point).dot(plane.normal);
            let distance = if plane.solid { height } else { height.abs() };
            distance <= circle.radius + reach && storage.filters_allow(slot, unbounded)
        });
        finder.add(near.map(|&slot| Pair::new(slot, unbounded)));
    });
}
