//! The kernels whose first shape is a circle or a point.

use std::marker::PhantomData;

use super::Kernel;
use super::cores::{Corners, with_corners};
use super::patch::{Frame, LaneManifold, feature_pair};
use super::shapes::{Core, Load, Operand};
use crate::math::lanes::{Real, Xy};

pub(crate) struct Discs;

impl Kernel for Discs {
    const DISCS: [bool; 2] = [true; 2];

    #[inline(always)]
    fn patch<R: Real>(
        _: &impl Operand<R>,
        _: &impl Operand<R>,
        frame: &Frame<R>,
    ) -> LaneManifold<R> {
        Self::in_frame(frame)
    }
}

impl Discs {
    #[inline(always)]
    pub(crate) fn in_frame<R: Real>(frame: &Frame<R>) -> LaneManifold<R> {
        let (normal, distance) = frame.offset.direction_and_length();
        frame.one_point(normal, frame.origin(), distance, frame.zero)
    }
}

pub(crate) struct DiscAnd<B>(PhantomData<B>);

impl<B: Load> Kernel for DiscAnd<B> {
    const POLYGONS: [bool; 2] = [false, B::IS_POLYGON];
    const DISCS: [bool; 2] = [true, false];

    #[inline(always)]
    fn patch<R: Real>(
        _: &impl Operand<R>,
        b: &impl Operand<R>,
        frame: &Frame<R>,
    ) -> LaneManifold<R> {
        disc_and(&B::load(b, frame.b, frame.offset), frame)
    }
}

#[inline(always)]
pub(super) fn disc_and<R: Real>(core: &impl Core<R>, frame: &Frame<R>) -> LaneManifold<R> {
    let center: Xy<R> = frame.origin();
    let face = core.best_face(&center);
    let feature = feature_pair(frame.zero, face.feature);
    let patch = frame.one_point(-face.normal, center, face.gap, feature);
    if !R::any(frame.corners_may_matter(face.gap)) {
        return patch;
    }
    let corners = Corners::none(frame).or_nearer(center, 0, core);
    with_corners(patch, face.gap, corners, (&center, core), frame)
}
