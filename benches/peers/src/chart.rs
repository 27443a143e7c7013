//! An SVG chart of step time against body count, on logarithmic axes, with a panel for each scene.

use crate::engines::Entrant;
use crate::heat::Heat;
use crate::table::count;

/// The size of a panel's plot and of the margin around it, in pixels.
const WIDTH: f64 = 300.0;
const HEIGHT: f64 = 280.0;
const MARGIN: f64 = 60.0;

pub struct Sample {
    pub scene: &'static str,
    pub bodies: usize,
    pub heat: Heat,
}

/// The powers of ten that an axis spans.
struct Axis {
    low: i32,
    high: i32,
}

impl Axis {
    fn over(values: impl Iterator<Item = f64> + Clone) -> Self {
        let low = values
            .clone()
            .reduce(f64::min)
            .unwrap_or(1.0)
            .log10()
            .floor() as i32;
        let high = values.reduce(f64::max).unwrap_or(1.0).log10().ceil() as i32;
        Self {
            low,
            high: high.max(low + 1),
        }
    }

    fn share(&self, value: f64) -> f64 {
        (value.log10() - f64::from(self.low)) / f64::from(self.high - self.low)
    }

    fn ticks(&self) -> impl Iterator<Item = f64> {
        (self.low..=self.high).map(|power| 10f64.powi(power))
    }
}

/// From the Okabe-Ito palette, which colour-blind readers can tell apart.
fn color(entrant: Entrant) -> &'static str {
    match entrant {
        Entrant::Hitgrid | Entrant::HitgridPairs => "#d55e00",
        Entrant::Rapier => "#0072b2",
        Entrant::Box2d | Entrant::Box2dRecycling => "#cc79a7",
        Entrant::Broccoli => "#009e73",
        Entrant::List | Entrant::ListPairs => "#e69f00",
    }
}

fn text(x: f64, y: f64, anchor: &str, words: &str) -> String {
    format!("<text x='{x:.1}' y='{y:.1}' text-anchor='{anchor}'>{words}</text>\n")
}

fn panel(samples: &[Sample], entrants: &[Entrant], bodies: &Axis, time: &Axis) -> String {
    let x = |count: f64| WIDTH * bodies.share(count);
    let y = |milliseconds: f64| HEIGHT * (1.0 - time.share(milliseconds));
    let mut svg = text(WIDTH / 2.0, -10.0, "middle", samples[0].scene);
    svg += &text(WIDTH / 2.0, HEIGHT + 36.0, "middle", "bodies");
    for tick in bodies.ticks() {
        svg += &format!("<path d='M{:.1} 0v{HEIGHT}' stroke='#ddd'/>\n", x(tick));
        svg += &text(x(tick), HEIGHT + 18.0, "middle", &count(tick as usize));
    }
    for tick in time.ticks() {
        svg += &format!("<path d='M0 {:.1}h{WIDTH}' stroke='#ddd'/>\n", y(tick));
        svg += &text(-6.0, y(tick) + 4.0, "end", &tick.to_string());
    }
    for &entrant in entrants {
        let (color, mut points) = (color(entrant), String::new());
        for sample in samples {
            let Some(seconds) = sample.heat.seconds(entrant) else {
                continue;
            };
            let (x, y) = (x(sample.bodies as f64), y(seconds * 1e3));
            points += &format!("{x:.1},{y:.1} ");
            svg += &format!("<circle cx='{x:.1}' cy='{y:.1}' r='3' fill='{color}'/>\n");
        }
        svg += &format!(
            "<polyline points='{points}' fill='none' stroke='{color}' stroke-width='2'/>\n"
        );
    }
    svg
}

/// Draws samples that are grouped by scene.
pub fn draw(title: &str, samples: &[Sample], entrants: &[Entrant]) -> String {
    let bodies = Axis::over(samples.iter().map(|sample| sample.bodies as f64));
    let times = samples.iter().flat_map(|sample| &sample.heat.times);
    let time = Axis::over(times.map(|time| time.seconds * 1e3));
    let panels: Vec<_> = samples.chunk_by(|a, b| a.scene == b.scene).collect();
    let pitch = WIDTH + 2.0 * MARGIN;
    let (width, height) = (pitch * panels.len() as f64, HEIGHT + 2.5 * MARGIN);

    let mut svg =
        format!("<svg xmlns='http://www.w3.org/2000/svg' width='{width}' height='{height}' ");
    svg += &format!("viewBox='0 0 {width} {height}' font-family='sans-serif' font-size='12'>\n");
    svg += "<rect width='100%' height='100%' fill='white'/>\n";
    svg += &text(width / 2.0, 22.0, "middle", title);
    for (index, samples) in panels.iter().enumerate() {
        let (left, panel) = (
            MARGIN + pitch * index as f64,
            panel(samples, entrants, &bodies, &time),
        );
        svg += &format!("<g transform='translate({left} {MARGIN})'>\n{panel}</g>\n");
    }
    for (index, &entrant) in entrants.iter().enumerate() {
        let (x, y, color) = (MARGIN + 75.0 * index as f64, height - 20.0, color(entrant));
        svg += &format!("<circle cx='{x}' cy='{y}' r='4' fill='{color}'/>\n");
        svg += &text(x + 8.0, y + 4.0, "start", entrant.name());
    }
    svg + "</svg>\n"
}
