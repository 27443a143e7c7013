//! The part of one solid's surface that is about a shape.

use std::sync::OnceLock;

use smallvec::SmallVec;

use super::Images;
use crate::math::{Bounds, Pose, Vec2, max, min, tolerance};
use crate::narrow::Manifolds;
use crate::narrow::chain::{self, NearestSegment};
use crate::narrow::concave::segments::box_distance;
use crate::shape::{Kind, Posed, Weld, is_in_solid, is_one_layer};
use crate::surface::{ChainSegment, EdgeKind};
use crate::world::storage::{Image, Storage, WeldId};

/// A body with more segments than this about a shape is searched afresh each time, which bounds the
/// memory that each shape takes.
const MOST_KEPT: usize = 128;

/// It gives the same contacts however large its window is, for any shape whose reach is within it.
#[derive(Clone)]
pub(crate) struct LocalSurface {
    pub weld: Option<WeldId>,
    /// Only a weld has several.
    pub members: SmallVec<[Member; 1]>,
    pub(super) window: Bounds,
    /// Most shapes near a weld never touch two of its members.
    chains: OnceLock<Chains>,
}

#[derive(Clone)]
pub(crate) struct Member {
    pub image: Image,
    /// The body's bounds at the time. Only a sole, concave member may have moved since.
    pub(super) bounds: Bounds,
    /// The window in the body's own space.
    pub region: Bounds,
}

#[derive(Clone)]
pub(super) struct Chains {
    /// In order of member.
    pub segments: Vec<ChainSegment>,
    /// Where each member's segments end.
    pub ends: SmallVec<[u32; 4]>,
    pub seam_error: f64,
    /// The rounding band of the members' coordinates.
    band: f64,
    pub is_layered: bool,
    /// Whether the whole window is outside the solid, though lines may cross it.
    pub is_outside: bool,
}

impl Chains {
    #[inline(always)]
    pub(super) fn solid(&self, known: f64) -> chain::Solid {
        chain::Solid {
            known: if self.is_layered { 0.0 } else { known },
            seam_error: self.seam_error,
            is_outside: self.is_outside,
        }
    }
}

impl LocalSurface {
    /// The window is the square of this half size about a point. It is empty if nothing is there.
    /// `near` has at least the members that reach into it.
    pub(crate) fn of_weld(
        storage: &Storage,
        weld: WeldId,
        near: &[Image],
        center: Vec2,
        half: f64,
    ) -> Self {
        let window = Bounds::around(center, Vec2::splat(half));
        let is_member = |it: &Image| {
            let window = window.grown(storage.crack_width(it.slot));
            storage.weld(it.slot) == Some(weld) && storage.image(*it).reaches_into(window)
        };
        let images: Images = near.iter().copied().filter(is_member).collect();
        Self::new(storage, Some(weld), &images, center, half)
    }

    pub(crate) fn of_body(storage: &Storage, image: Image, center: Vec2, half: f64) -> Self {
        Self::new(storage, None, &[image], center, half)
    }

    fn new(
        storage: &Storage,
        weld: Option<WeldId>,
        images: &[Image],
        center: Vec2,
        half: f64,
    ) -> Self {
        let window = Bounds::around(center, Vec2::splat(half));
        let member = |&image: &Image| {
            let posed = storage.image(image);
            let region = match images.len() {
                1 => Bounds::around(posed.pose.apply_inverse(center), Vec2::splat(half)),
                _ => window.posed(posed.pose.inverse()),
            };
            let bounds = storage.bounds(image.slot).unwrap_or(Bounds::EMPTY);
            Member {
                image,
                bounds: bounds.shifted(image.shift),
                region,
            }
        };
        Self {
            weld,
            members: images.iter().map(member).collect(),
            window,
            chains: OnceLock::new(),
        }
    }

    /// Whether its segments are in the space of one body, and so hold wherever that goes.
    #[inline(always)]
    pub(crate) fn follows_body(&self, storage: &Storage) -> bool {
        matches!(&self.members[..], [only] if storage.tag(only.image.slot).kind() == Kind::Concave)
    }

    /// How far from a point in the window the surface is known. A sole member may have moved.
    #[inline(always)]
    pub(crate) fn known_about(&self, storage: &Storage, point: Vec2) -> f64 {
        match &self.members[..] {
            [only] => only
                .region
                .room_about(storage.image(only.image).pose.apply_inverse(point)),
            _ => f64::INFINITY,
        }
    }

    #[inline(always)]
    pub(super) fn chains(&self, storage: &Storage) -> &Chains {
        self.chains.get_or_init(|| self.find_chains(storage))
    }

    #[inline(never)]
    fn find_chains(&self, storage: &Storage) -> Chains {
        let posed =
            SmallVec::<[_; 8]>::from_iter(self.members.iter().map(|it| storage.image(it.image)));
        let mut segments = Vec::new();
        let mut ends = SmallVec::<[u32; 4]>::from_elem(0, posed.len());
        let mut seam_error = posed.iter().map(|&it| chain::seam_error(it)).fold(0.0, max);
        let band = tolerance::band(
            posed.iter().map(|it| it.max_abs()).fold(0.0, max) + self.window.max_abs(),
        );
        let mut center = self.window.center();
        if let [only] = &self.members[..] {
            let outline = posed[0].shape.exposed_edges().expect("scenery is bounded");
            let region = (only.region).grown(outline.greatest_radius() + seam_error + 4.0 * band);
            let edges = outline.edges_in(region);
            if self.weld.is_some() || edges.len() <= MOST_KEPT {
                segments.extend(edges.iter().map(|edge| outline.segment(edge)));
            }
            (ends[0], center) = (
                edges.len() as u32,
                posed[0].pose.apply(only.region.center()),
            );
        } else {
            let weld = Weld::new(&posed, &[self.window.grown(4.0 * band)]);
            for (member, segment) in weld.segments() {
                segments.push(segment);
                ends[member] = segments.len() as u32;
            }
            (1..ends.len()).for_each(|index| ends[index] = ends[index].max(ends[index - 1]));
            seam_error += weld.tolerance();
        }
        let is_outside = segments.iter().all(|it| it.kind != EdgeKind::Solid)
            && !self.holds(storage, center, self.window.size().x / 2.0);
        Chains {
            segments,
            ends,
            seam_error,
            band,
            is_layered: !is_one_layer(&posed),
            is_outside,
        }
    }

    /// [`is_in_solid`]. One member has no cracks.
    fn holds(&self, storage: &Storage, point: Vec2, room: f64) -> bool {
        let room = if self.members.len() > 1 { room } else { 0.0 };
        is_in_solid(point, room, &|it| self.encloses(storage, it))
    }

    pub(super) fn encloses(&self, storage: &Storage, point: Vec2) -> bool {
        self.members.iter().any(|member| {
            let Posed { shape, pose } = storage.image(member.image);
            (self.members.len() == 1 || member.bounds.contains(point))
                && shape
                    .exposed_edges()
                    .is_some_and(|it| it.encloses(pose, point))
        })
    }

    /// [`chain::collide`], for a body that is in no weld.
    #[inline(always)]
    pub(crate) fn collide(
        &self,
        storage: &Storage,
        posed: [Posed<'_>; 2],
        known: f64,
        found: &mut Manifolds,
    ) -> Option<()> {
        let chains = self.chains(storage);
        (chains.segments.len() == chains.ends[0] as usize).then_some(())?;
        chain::collide(
            posed,
            &chains.segments,
            chains.solid(known),
            storage.margin,
            found,
        )
    }

    /// Each member's pose and segments.
    #[inline(always)]
    pub(super) fn posed_chains<'a>(
        &'a self,
        storage: &'a Storage,
    ) -> impl Iterator<Item = (Pose, &'a [ChainSegment])> + Clone {
        let chains = self.chains(storage);
        let members = self.members.iter().zip(&chains.ends);
        members.scan(0, move |start, (member, &end)| {
            let range = std::mem::replace(start, end as usize)..end as usize;
            Some((
                storage.image(member.image).pose,
                chains.segments.get(range)?,
            ))
        })
    }

    /// No part of the solid is nearer to a point than this, as far as the surface is `known`.
    #[inline]
    pub(crate) fn distance(&self, storage: &Storage, point: Vec2, known: f64) -> f64 {
        let is_convex = |it: &Member| storage.tag(it.image.slot).kind() != Kind::Concave;
        if self.members.iter().all(is_convex) {
            let to_member =
                |it: &Member| box_distance(it.bounds, Bounds::around(point, Vec2::ZERO));
            return self.members.iter().map(to_member).fold(known, min);
        }
        if self.members.len() > 1 && known <= storage.crack_width(self.members[0].image.slot) {
            // All that is known may lie in a crack.
            return 0.0;
        }
        let chains = self.chains(storage);
        let with = |nearest: NearestSegment, (pose, it): (Pose, _)| {
            nearest.with(pose.apply_inverse(point), it)
        };
        let nearest = self.posed_chains(storage).fold(NearestSegment::NONE, with);
        let is_outside = || !self.holds(storage, point, min(nearest.distance(), known));
        let is_whole = chains.ends.last() == Some(&(chains.segments.len() as u32));
        match is_whole
            && nearest
                .is_outside(chains.solid(known))
                .unwrap_or_else(is_outside)
        {
            true => min(
                nearest.distance() - chains.seam_error - 4.0 * chains.band,
                known,
            ),
            false => 0.0,
        }
    }
}
