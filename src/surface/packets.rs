//! A small mesh's edges in single precision, sixteen to a packet, for vector tests that rule pairs out.

use super::Edge;
use crate::math::{BoundingCircle, Bounds, Vec2, prefetch, unit_scale};

/// The edges in a packet, and the most packets in a mesh.
pub(crate) const PACKET: usize = 16;

/// One number for each edge or packet. Those past the last are zero.
pub(crate) type PacketRow = [f32; PACKET];

/// Edges with consecutive ids, which so lie together.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(crate) struct Packet {
    pub start: [PacketRow; 2],
    pub end: [PacketRow; 2],
    pub normal: [PacketRow; 2],
    /// The x, y and radius of a circle about them.
    pub circle: [f32; 3],
    /// A bit for each that starts at an inside corner, and for each that ends at one.
    pub inside_corners: [u16; 2],
}

/// Coordinates are from `origin` and times `scale`, which brings them within 2.
pub(crate) struct Packets {
    pub origin: Vec2,
    pub scale: f64,
    pub len: usize,
    pub each: Box<[Packet]>,
    /// Each packet's circle in a lane, if there are several.
    pub circles: Option<Box<[PacketRow; 3]>>,
}

impl Packets {
    /// `None` for too many edges, or any that is one-sided or has no length.
    pub(crate) fn new(edges: &[Edge], bounds: Bounds) -> Option<Self> {
        if !(1..=PACKET * PACKET).contains(&edges.len()) || edges.iter().any(Edge::is_one_sided) {
            return None;
        }
        let (origin, scale) = (bounds.center(), unit_scale(bounds.size().max_abs()));
        let scaled = |point: Vec2| (point - origin) * scale;
        let mut each = vec![Packet::default(); edges.len().div_ceil(PACKET)];
        let mut circles = [PacketRow::default(); 3];
        for edge in edges {
            let is_inside = edge.vector().cross(edges[edge.next as usize].vector()) < 0.0;
            for (end, id) in [edge.next as usize, edge.id as usize]
                .into_iter()
                .enumerate()
            {
                each[id / PACKET].inside_corners[end] |= u16::from(is_inside) << (id % PACKET);
            }
        }
        for (index, (packet, edges)) in each.iter_mut().zip(edges.chunks(PACKET)).enumerate() {
            let mut ends = [[Vec2::ZERO; 2]; PACKET];
            for (lane, edge) in edges.iter().enumerate() {
                ends[lane] = [scaled(edge.start), scaled(edge.end)];
                let put = |[x, y]: &mut [PacketRow; 2], it: Vec2| {
                    (x[lane], y[lane]) = (it.x as f32, it.y as f32)
                };
                put(&mut packet.start, ends[lane][0]);
                put(&mut packet.end, ends[lane][1]);
                put(&mut packet.normal, edge.normal()?);
            }
            let ends = ends[..edges.len()].as_flattened();
            let BoundingCircle { center, radius } = BoundingCircle::of_points(ends);
            packet.circle = [center.x, center.y, radius].map(|it| it as f32);
            for (row, value) in circles.iter_mut().zip(packet.circle) {
                row[index] = value;
            }
        }
        Some(Self {
            origin,
            scale,
            len: edges.len(),
            circles: (each.len() > 1).then(|| Box::new(circles)),
            each: each.into(),
        })
    }

    #[inline(always)]
    pub(super) fn prefetch(&self) {
        for packet in &self.each {
            prefetch(&packet.circle);
            for [x, y] in [&packet.start, &packet.end, &packet.normal] {
                prefetch(x);
                prefetch(y);
            }
        }
    }

    /// How many edges a packet has.
    #[inline(always)]
    pub(crate) fn len_of(&self, packet: usize) -> usize {
        (self.len - packet * PACKET).min(PACKET)
    }
}
