//! Slides that push each other apart.

use bevy_ecs::prelude::*;
#[cfg(feature = "reflect")]
use bevy_reflect::prelude::*;
use hitgrid::{BodyRef, Bounds, Mover, Pose, QueryFilter, Shape, Surface, Vec2};

use super::compound::Move;
use super::{ROUNDING, Request, Run, SlideController};

/// So many members share one look for walls. Most are near none.
const BLOCK: usize = 64;

/// Makes a convex [`SlideController`] one of the [crowd](Mover::move_crowd). Members push each other
/// apart by the widest of their skins, and every other body is a wall to them.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "reflect",
    derive(Reflect),
    reflect(Component, Clone, Debug, Default, PartialEq)
)]
pub struct CrowdMember {
    /// Two members split a push in the ratio of their shares, so a boss with 0.1 shoves enemies with
    /// the default of 1.
    pub share: f32,
}

impl Default for CrowdMember {
    fn default() -> Self {
        Self { share: 1.0 }
    }
}

impl Run<'_> {
    pub(super) fn move_crowd(&mut self, entities: Vec<Entity>) {
        let (mut requests, mut skin) = (self.requests::<SlideController>(entities), 0.0);
        requests.retain(|&it| {
            let widened = self.mover(it).map(|it| skin = it.skin().max(skin));
            (widened.map_err(|error| self.refuse::<SlideController>(it.entity, &error))).is_ok()
        });
        if requests.is_empty() {
            return;
        }
        let mut compounds = Vec::from_iter(requests.iter().filter_map(|&it| {
            let family = Some(self.family(it)).filter(|it| !it.all.is_empty())?;
            self.compound(it, family)
        }));
        let place =
            |requests: &[Request], id| requests.binary_search_by_key(&id, |it| it.body).ok();
        let carried = compounds.iter().flat_map(|it| &it.family.all).copied();
        let mut carried = Vec::from_iter(carried.filter(|&it| place(&requests, it).is_none()));
        let mut passed = Vec::from_iter(requests.iter().map(|it| it.body));
        passed.extend(&carried);
        carried.sort_unstable();
        passed.sort_unstable();
        // The library moves only the heads. Each with parts slides as a whole first, and then by its push.
        for it in &mut compounds {
            if let Some(index) = place(&requests, it.head)
                && let Ok(own) = it.slide(&self.state.world, requests[index].wanted, skin, &passed)
            {
                it.advance(&mut self.state.world, own.by);
                requests[index].wanted = Vec2::ZERO;
            }
        }

        let blocks = |it: BodyRef<'_>| carried.binary_search(&it.id()).is_err();
        let mut made = self.move_all::<SlideController, _>(&mut requests, &mut |run, requests| {
            let share = |it: &Request| {
                run.ecs
                    .get::<CrowdMember>(it.entity)
                    .map_or(1.0, |it| it.share.into())
            };
            let shares = Vec::from_iter(requests.iter().map(share));
            let (ids, wanted): (Vec<_>, Vec<_>) =
                requests.iter().map(|it| (it.body, it.wanted)).unzip();
            let mover = Mover::new(skin)?.with_filter(QueryFilter::new().with_predicate(&blocks));
            mover.move_crowd_with_shares(&mut run.state.world, &ids, &wanted, &shares)
        });

        let (world, mut surfaces) = (&mut self.state.world, vec![Vec::new(); requests.len()]);
        for it in &mut compounds {
            let Some(index) = place(&requests, it.head) else {
                it.advance(world, -it.offset);
                continue;
            };
            let pushed = it.slide(world, made[index], skin, &passed);
            let (by, met) = pushed.map(|it| (it.by, it.surfaces)).unwrap_or_default();
            it.advance(world, by);
            (made[index], surfaces[index]) = (it.offset, met);
        }

        let mut is_passed = vec![false; passed.iter().map(|it| it.index() + 1).max().unwrap_or(0)];
        passed.iter().for_each(|it| is_passed[it.index()] = true);
        let is_wall = |it: BodyRef<'_>| is_passed.get(it.id().index()) != Some(&true);
        let members = (requests.iter().zip(&mut surfaces))
            .filter(|it| it.1.is_empty())
            .filter_map(|(it, surfaces)| Probe::new(world.body(it.body)?, skin, surfaces));
        let walls = QueryFilter::new().with_predicate(&is_wall);
        find_walls(world, walls, &mut Vec::from_iter(members));

        for ((request, by), surfaces) in requests.into_iter().zip(made).zip(surfaces) {
            self.finish_slide(request.entity, Move { by, surfaces });
        }
        self.settle();
    }
}

/// A member that has moved, and the list for the walls that it ended against.
struct Probe<'a> {
    body: BodyRef<'a>,
    reach: f64,
    bounds: Bounds,
    surfaces: &'a mut Vec<Surface>,
}

impl<'a> Probe<'a> {
    fn new(body: BodyRef<'a>, skin: f64, surfaces: &'a mut Vec<Surface>) -> Option<Self> {
        let bounds = body.shape().bounds(body.pose()).ok()??;
        // Going round a curved wall leaves a little more than a skin.
        let reach = 2.0 * skin.max(ROUNDING * (bounds.center().length() + bounds.size().length()));
        let margin = Vec2::new(reach, reach);
        Some(Self {
            body,
            reach,
            bounds: Bounds::new(bounds.min() - margin, bounds.max() + margin),
            surfaces,
        })
    }
}

/// The library's crowd says only how far each went. This halves the members until those near walls are left.
fn find_walls(world: &hitgrid::World, walls: QueryFilter<'_>, members: &mut [Probe<'_>]) {
    let Some(bounds) = members.iter().map(|it| it.bounds).reduce(Bounds::union) else {
        return;
    };
    let size = bounds.size();
    let touches = |it: Shape| world.touches_any(&it, Pose::at(bounds.center()), walls);
    if members.len() <= BLOCK && Shape::rectangle(size.x, size.y).and_then(touches) == Ok(false) {
        return;
    }
    if let [it] = members {
        let mover = Mover::new(it.reach).map(|own| own.with_filter(walls.as_body(it.body.id())));
        let (shape, pose) = (it.body.shape(), it.body.pose());
        let slide = mover.and_then(|own| own.slide_shape(world, shape, pose, Vec2::ZERO));
        return (it.surfaces).extend(slide.iter().flat_map(|it| it.surfaces()));
    }
    let axis = if size.x > size.y { Vec2::X } else { Vec2::Y };
    let (place, half) = (
        |it: &Probe<'_>| it.bounds.min().dot(axis),
        members.len() / 2,
    );
    members.select_nth_unstable_by(half, |a, b| place(a).total_cmp(&place(b)));
    let (low, high) = members.split_at_mut(half);
    find_walls(world, walls, low);
    find_walls(world, walls, high);
}
