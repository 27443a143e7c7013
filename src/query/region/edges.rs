//! The posed edges for which touching is exact.

use std::ops::ControlFlow::{Break, Continue};

use crate::geometry::exact::{self, ring_edges};
use crate::math::tree::STOP;
use crate::math::{Bounds, Vec2, tolerance};
use crate::narrow::chain::seam_error;
use crate::shape::{Outline, Posed, Vertices};
use crate::surface::{Edge, EdgeKind, Part};

/// Those of a bounded shape, in world space. A line that has two sides is given once.
pub(super) struct Edges<'a> {
    pub posed: Posed<'a>,
    outline: Outline<'a>,
    /// A convex polygon's vertices, with those that its outline leaves out for lying flat.
    ring: Vertices,
    band: f64,
}

impl<'a> Edges<'a> {
    pub(super) fn of(posed: Posed<'a>) -> Option<Self> {
        let ring = posed.shape.as_convex().filter(|it| it.points.len() > 2);
        Some(Self {
            posed,
            outline: posed.shape.input_edges()?,
            ring: ring.map_or_else(Vertices::new, |_| posed.world_vertices()),
            band: tolerance::band(posed.max_abs()),
        })
    }

    pub(super) fn is_empty(&self) -> bool {
        self.outline.bounds().is_empty()
    }

    pub(super) fn greatest_radius(&self) -> f64 {
        self.outline.greatest_radius()
    }

    /// A box that holds the shape, with its radii.
    pub(super) fn bounds(&self) -> Bounds {
        (self.outline.bounds().posed(self.posed.pose)).grown(self.greatest_radius() + self.band)
    }

    /// Whether any edge passes a test. It may skip those whose surroundings are not `wanted`.
    pub(super) fn any_where(
        &self,
        wanted: &dyn Fn(Bounds) -> bool,
        test: &mut dyn FnMut(&Edge) -> bool,
    ) -> bool {
        if !self.ring.is_empty() {
            let edge = |ends| Edge {
                radius: self.greatest_radius(),
                ..Edge::new(ends, Part::Whole, EdgeKind::Solid)
            };
            return ring_edges(&self.ring)
                .any(|ends| wanted(edge(ends).bounds()) && test(&edge(ends)));
        }
        let (pose, mut found) = (self.posed.pose, false);
        // A box of a tile map's tree may be far larger than the map, and so is its rounding.
        let around = |it: Bounds| {
            it.posed(pose)
                .grown(self.band + tolerance::band(it.max_abs()))
        };
        let rate = |bounds: Bounds| match wanted(around(bounds)) {
            true => 0.0,
            false => f64::INFINITY,
        };
        self.outline.search(0.0, rate, |edge| {
            found = edge.kind != EdgeKind::Back && test(&edge.posed(pose));
            if found { STOP } else { 0.0 }
        });
        found
    }

    /// The same for the edges whose surfaces may reach into a box.
    pub(super) fn any_near(&self, region: Bounds, test: &mut dyn FnMut(&Edge) -> bool) -> bool {
        let region = region.grown(self.greatest_radius() + self.band);
        self.any_where(&|bounds| region.intersects(bounds), test)
    }

    pub(super) fn any(&self, test: &mut dyn FnMut(&Edge) -> bool) -> bool {
        self.any_where(&|_| true, test)
    }

    /// Whether another shape is in this one's core with room to spare. Here a compound has no seams,
    /// not even those that rounding has opened.
    pub(super) fn buries(&self, inner: &Self) -> bool {
        let Posed { shape, pose } = self.posed;
        let Some(outline) = shape.exposed_edges() else {
            return false;
        };
        let room = seam_error(self.posed) + self.band + inner.band;
        let region = inner.bounds().grown(room).posed(pose.inverse());
        let near = outline.overlapping(region, |edge| {
            let edge = edge.posed(pose);
            let is_near = inner.any_near(edge.bounds().grown(room), &mut |other| {
                exact::segments_within(edge.ends(), other.ends(), other.radius + room)
            });
            // With no edge near, a hole is wholly in the other shape or wholly out of it.
            match is_near || inner.encloses(edge.start) {
                true => Break(()),
                false => Continue(()),
            }
        });
        let mut last = None;
        near.is_continue()
            && !inner.any(&mut |edge| {
                let is_joined = last.replace(edge.end) == Some(edge.start);
                !is_joined && !outline.encloses(pose, edge.start)
            })
    }

    /// Whether a point is in the solid core. One on its outline may count either way.
    pub(super) fn encloses(&self, point: Vec2) -> bool {
        match self.ring.is_empty() {
            true => self.outline.encloses(self.posed.pose, point),
            false => exact::ring_encloses(&self.ring, point),
        }
    }
}
