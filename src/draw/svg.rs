//! Writes a drawing as SVG.

use std::fmt::{Display, Formatter, Result};

use super::{Drawing, Subject};
use crate::Vec2;

/// The image's longer side, in pixels.
const PIXELS: f64 = 1000.0;

/// From back to front. Middle tones show on both white and black.
const STYLES: [(Subject, &str); 9] = [
    (
        Subject::Cell,
        r##"stroke="#8b949e" stroke-width=".6" opacity=".35""##,
    ),
    (
        Subject::BoundingCircle,
        r##"stroke="#a371f7" stroke-width=".6" opacity=".5""##,
    ),
    (
        Subject::DisabledBody,
        r##"stroke="#8b949e" stroke-dasharray="1 4""##,
    ),
    (
        Subject::Sensor,
        r##"stroke="#d29922" stroke-dasharray="5 4""##,
    ),
    (
        Subject::Period,
        r##"stroke="#8b949e" stroke-dasharray="8 4""##,
    ),
    (Subject::FixedBody, r##"stroke="#1fa27a""##),
    (Subject::MovingBody, r##"stroke="#3b8eea""##),
    (Subject::ContactNormal, r##"stroke="#f0643c""##),
    (
        Subject::ContactPoint,
        r##"fill="#f0643c" stroke="#f0643c""##,
    ),
];

pub(super) struct Svg<'a>(pub &'a Drawing);

impl Display for Svg<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        let size = self.0.view.size();
        let [width, height] = [size.x, size.y].map(|side| self.pixels(side).max(1.0));
        writeln!(
            f,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\" fill=\"none\" stroke-width=\"1.5\" \
             stroke-linecap=\"round\" stroke-linejoin=\"round\">"
        )?;
        for (subject, style) in STYLES {
            writeln!(f, "<g class=\"{subject:?}\" {style}>")?;
            self.lines(f, subject)?;
            self.circles(f, subject)?;
            writeln!(f, "</g>")?;
        }
        writeln!(f, "</svg>")
    }
}

impl Svg<'_> {
    fn lines(&self, f: &mut Formatter<'_>, subject: Subject) -> Result {
        // XML parsers refuse an attribute of many megabytes.
        const LINES_PER_PATH: usize = 4096;
        let all = self.0.lines.iter();
        let lines: Vec<_> = all.filter(|line| line.subject() == subject).collect();
        for path in lines.chunks(LINES_PER_PATH) {
            f.write_str("<path d=\"")?;
            let mut pen = None;
            for line in path {
                let (a, b) = (self.place(line.a), self.place(line.b));
                if pen != Some(a) {
                    write!(f, "M{} {}", a[0], a[1])?;
                }
                if pen != Some(a) || a != b {
                    write!(f, " {} {}", b[0], b[1])?;
                }
                pen = Some(b);
            }
            f.write_str("\"/>\n")?;
        }
        Ok(())
    }

    fn circles(&self, f: &mut Formatter<'_>, subject: Subject) -> Result {
        for circle in self.0.circles.iter().filter(|c| c.subject() == subject) {
            // A circle of no radius would not be shown at all.
            let ([x, y], r) = (
                self.place(circle.center),
                self.pixels(circle.radius).max(0.1),
            );
            writeln!(f, "<circle cx=\"{x}\" cy=\"{y}\" r=\"{r}\"/>")?;
        }
        Ok(())
    }

    /// Renderers work in f32, so they get pixels from the top left, not world coordinates.
    fn place(&self, point: Vec2) -> [f64; 2] {
        let view = self.0.view;
        [point.x - view.min.x, view.max.y - point.y].map(|length| self.pixels(length))
    }

    /// To a tenth of a pixel.
    fn pixels(&self, length: f64) -> f64 {
        const FARTHEST: f64 = 1e15;
        let pixels = length / self.0.view.size().max_abs() * PIXELS;
        (pixels.clamp(-FARTHEST, FARTHEST) * 10.0).round() / 10.0
    }
}
