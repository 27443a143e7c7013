//! Seeded numbers, poses, shapes and bodies.

use std::f64::consts::TAU;

use hitgrid::{Body, Error, Filter, Pose, Rot, Shape, ShapeView, Vec2};

/// The kinds that [`Dice::try_shape`] makes: convex ones, then concave ones, then unbounded ones.
const CONVEX_KINDS: usize = 8;
const BOUNDED_KINDS: usize = 15;
const KINDS: usize = BOUNDED_KINDS + 2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    Smooth,
    /// Quarters and quarter turns, so that exact touches and ties are common.
    Lattice,
    /// A lattice with extreme, tiny and invalid numbers mixed in.
    Wild,
}

#[derive(Clone)]
pub struct Dice {
    state: u64,
    pub style: Style,
    /// Multiplies every length.
    pub scale: f64,
}

impl Dice {
    pub fn new(seed: u64, style: Style) -> Self {
        Self {
            state: seed,
            style,
            scale: 1.0,
        }
    }

    /// SplitMix64.
    pub fn bits(&mut self) -> u64 {
        self.state = self.state.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let z = (self.state ^ (self.state >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        z ^ (z >> 31)
    }

    pub fn below(&mut self, count: usize) -> usize {
        (self.bits() % count as u64) as usize
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    /// Uniform, whatever the style and scale.
    pub fn range(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * ((self.bits() >> 11) as f64 / (1u64 << 53) as f64)
    }

    pub fn length(&mut self, low: f64, high: f64) -> f64 {
        let value = self.range(low, high);
        let style = self.style;
        match style {
            Style::Wild if self.one_in(12) => self.extreme(),
            Style::Smooth => value * self.scale,
            _ => (value * 4.0).round() / 4.0 * self.scale,
        }
    }

    fn extreme(&mut self) -> f64 {
        let tiny = [
            0.0,
            5e-324,
            f64::MIN_POSITIVE,
            1e-200,
            1e-160,
            1e-150,
            1e-40,
            1e-16,
        ];
        let large = [1f64.next_up(), 1e6, 1e9, 1e12f64.next_down(), 1e12];
        let invalid = [1e12f64.next_up(), f64::MAX, f64::INFINITY, f64::NAN];
        let any = [10f64.powf(self.range(-320.0, 12.0))];
        let list = self.pick::<&[f64]>(&[&tiny, &large, &invalid, &any]);
        self.pick(list) * self.pick(&[1.0, 1.0, -1.0])
    }

    pub fn point(&mut self, reach: f64) -> Vec2 {
        Vec2::new(self.length(-reach, reach), self.length(-reach, reach))
    }

    pub fn rot(&mut self) -> Rot {
        let style = self.style;
        match style {
            Style::Wild if self.one_in(8) => Rot::from_radians(self.extreme()),
            Style::Wild if self.one_in(8) => Rot::from_cos_sin(self.extreme(), self.extreme()),
            Style::Wild if self.one_in(4) => Rot::from_radians(self.range(0.0, TAU)),
            Style::Smooth => Rot::from_radians(self.range(0.0, TAU)),
            _ => Rot::from_degrees(90.0 * self.below(4) as f64),
        }
    }

    pub fn pose(&mut self, reach: f64) -> Pose {
        Pose::new(self.point(reach), self.rot())
    }

    /// Points in order about an ellipse.
    pub fn ring(&mut self, count: usize, half: Vec2) -> Vec<Vec2> {
        let corner = |index| {
            let angle = (index as f64 + self.range(-0.2, 0.2)) * TAU / count as f64;
            Vec2::new(half.x * angle.cos(), half.y * angle.sin())
        };
        (0..count).map(corner).collect()
    }

    fn star(&mut self, size: f64) -> Vec<Vec2> {
        let ways = [
            [1, 0],
            [1, 1],
            [0, 1],
            [-1, 1],
            [-1, 0],
            [-1, -1],
            [0, -1],
            [1, -1],
        ];
        let tip = |[x, y]: [i8; 2]| Vec2::new(x.into(), y.into()) * self.length(size / 3.0, size);
        ways.map(tip).to_vec()
    }

    /// The one place that calls every constructor. `size` is about half of the shape's width.
    fn try_shape(&mut self, kind: usize, size: f64) -> Result<Shape, Error> {
        let (x, y) = (self.length(0.0, size), self.length(0.0, size));
        let (a, b) = (self.point(size), self.point(size));
        let core = match kind {
            0 => Shape::circle(x),
            1 => Shape::rectangle(2.0 * x, 2.0 * y),
            2 => Shape::capsule(-a, a, y / 2.0),
            3 => Shape::polygon([a, b, self.point(size)]),
            4 => {
                let count = self.pick(&[4, 5, 6, 7, 8, 9, 17, 40]);
                Shape::polygon(self.ring(count, Vec2::new(x, y)))
            }
            5 => Shape::segment(a, b),
            6 => Shape::polygon([[x, 0.0], [0.0, y], [-x, 0.0], [0.0, -y]].map(|p| a + p.into())),
            7 => Ok(Shape::point()),
            kind if kind == BOUNDED_KINDS => Shape::line(a, b),
            kind if kind == BOUNDED_KINDS + 1 => Shape::half_plane(a, b),
            8 => Shape::polygon(self.star(size)),
            9 => Shape::polygon_with_holes(self.star(size), [self.star(size / 3.0)]),
            10 => Shape::polyline([a, b, self.point(size), self.point(size)]),
            11 => Shape::closed_polyline(self.star(size)),
            12 => Shape::polyline([a, b, self.point(size)])?.one_sided(),
            13 => Shape::tiles([x / 2.0, y / 2.0], (0..self.below(10)).map(|_| self.cell())),
            _ => Shape::compound([(); 3].map(|()| (self.pose(size / 2.0), self.shape(size / 2.0)))),
        }?;
        match self.one_in(5) {
            true => core.rounded(self.length(0.0, size / 2.0)),
            false => Ok(core),
        }
    }

    pub fn cell(&mut self) -> [i32; 2] {
        [(); 2].map(|()| self.below(4) as i32 - 2)
    }

    fn shape_among(&mut self, kinds: std::ops::Range<usize>, size: f64) -> Shape {
        loop {
            let kind = kinds.start + self.below(kinds.len());
            if let Ok(shape) = self.try_shape(kind, size) {
                return shape;
            }
        }
    }

    pub fn convex(&mut self, size: f64) -> Shape {
        self.shape_among(0..CONVEX_KINDS, size)
    }

    /// Any bounded shape, most often a convex one.
    pub fn shape(&mut self, size: f64) -> Shape {
        let kinds = self.pick(&[CONVEX_KINDS, CONVEX_KINDS, BOUNDED_KINDS]);
        self.shape_among(0..kinds, size)
    }

    pub fn unbounded(&mut self) -> Shape {
        self.shape_among(BOUNDED_KINDS..KINDS, 2.0)
    }

    /// Mostly of size 1, but also tiny, large, or long and thin.
    pub fn shape_of_any_size(&mut self) -> Shape {
        match self.below(40) {
            0 => self.shape(8.0),
            1 => self.shape(40.0),
            2 => self.shape(0.2),
            3 => Shape::segment(self.point(60.0), self.point(60.0)).unwrap_or(Shape::point()),
            4 => Shape::rectangle(self.length(10.0, 200.0), self.length(0.0, 0.5))
                .unwrap_or(Shape::point()),
            _ => self.shape(1.0),
        }
    }

    pub fn filter(&mut self) -> Filter {
        let groups = [0, 1, 1 << 63, 1 | 1 << 63, u64::MAX];
        Filter::new(self.pick(&groups), self.pick(&groups))
    }

    /// A body of any sort, within `reach` of the origin.
    pub fn body(&mut self, reach: f64) -> Body {
        let pose = self.pose(reach);
        let body = match self.below(200) {
            0 => Body::fixed(self.unbounded(), pose),
            1..50 => Body::fixed(self.shape_of_any_size(), pose),
            _ => Body::new(self.shape_of_any_size(), pose),
        };
        let body = body.with_user_data(self.bits());
        match self.below(20) {
            0 | 1 => body.sensor(),
            2 => body.disabled(),
            3 => body.with_filter(self.filter()),
            _ => body,
        }
    }
}

pub fn is_unbounded(shape: &Shape) -> bool {
    matches!(
        shape.view(),
        ShapeView::Line { .. } | ShapeView::HalfPlane { .. }
    )
}
