//! Sixteen points or edges at a time, in single precision.

use std::ops::{Add, Mul, Sub};

use fearless_simd::{Simd, SimdBase, f32x16};

use crate::surface::{Packet, PacketRow};

#[derive(Clone, Copy)]
pub(super) struct Edges<S: Simd> {
    pub start: Points<S>,
    pub end: Points<S>,
    pub normal: Points<S>,
}

impl<S: Simd> Edges<S> {
    #[inline(always)]
    pub(super) fn load(
        simd: S,
        Packet {
            start, end, normal, ..
        }: &Packet,
    ) -> Self {
        Self {
            start: Points::load(simd, &start[0], &start[1]),
            end: Points::load(simd, &end[0], &end[1]),
            normal: Points::load(simd, &normal[0], &normal[1]),
        }
    }

    /// One edge of a packet, in every lane.
    #[inline(always)]
    pub(super) fn splat(
        simd: S,
        Packet {
            start, end, normal, ..
        }: &Packet,
        lane: usize,
    ) -> Self {
        Self {
            start: Points::splat(simd, [start[0][lane], start[1][lane]]),
            end: Points::splat(simd, [end[0][lane], end[1][lane]]),
            normal: Points::splat(simd, [normal[0][lane], normal[1][lane]]),
        }
    }

    /// How far another edge reaches past this one's line, on the side that it reaches less.
    #[inline(always)]
    pub(super) fn straddled_by(&self, other: &Self) -> f32x16<S> {
        let level = self.normal.dot(self.start);
        let (p, q) = (
            self.normal.dot(other.start) - level,
            self.normal.dot(other.end) - level,
        );
        p.max(q).min(-p.min(q))
    }

    /// How far a point is behind each edge, before its start and past its end.
    #[inline(always)]
    pub(super) fn offsets(&self, point: Points<S>) -> [f32x16<S>; 3] {
        let (Points([x, y]), to_start) = (self.normal, self.start - point);
        let along = Points([-y, x]);
        [
            self.normal.dot(to_start),
            along.dot(to_start),
            along.dot(point - self.end),
        ]
    }

    #[inline(always)]
    pub(super) fn distance_squared(&self, point: Points<S>) -> f32x16<S> {
        let [behind, before, past] = self.offsets(point);
        let beside = before.max(past).max(0.0);
        behind * behind + beside * beside
    }
}

#[derive(Clone, Copy)]
pub(super) struct Points<S: Simd>(pub [f32x16<S>; 2]);

impl<S: Simd> Points<S> {
    #[inline(always)]
    pub(super) fn load(simd: S, x: &PacketRow, y: &PacketRow) -> Self {
        Self([f32x16::from_slice(simd, x), f32x16::from_slice(simd, y)])
    }

    #[inline(always)]
    pub(super) fn splat(simd: S, [x, y]: [f32; 2]) -> Self {
        Self([f32x16::splat(simd, x), f32x16::splat(simd, y)])
    }

    #[inline(always)]
    pub(super) fn dot(self, other: Self) -> f32x16<S> {
        self.0[0] * other.0[0] + self.0[1] * other.0[1]
    }
}

impl<S: Simd> Add for Points<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self([self.0[0] + other.0[0], self.0[1] + other.0[1]])
    }
}

impl<S: Simd> Sub for Points<S> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self([self.0[0] - other.0[0], self.0[1] - other.0[1]])
    }
}

impl<S: Simd> Mul<f32> for Points<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f32) -> Self {
        Self([self.0[0] * factor, self.0[1] * factor])
    }
}
