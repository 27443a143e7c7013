//! Draws hitgrid's debug marks with macroquad, with y up.
#![allow(dead_code, reason = "each example uses only some of it")]

use hitgrid::draw::{Drawing, Subject};
use hitgrid::{Bounds, Vec2};
use macroquad::prelude as mq;

pub struct Screen {
    center: Vec2,
    pixels_per_unit: f64,
}

impl Screen {
    /// Clears the window, and fits `view` into it.
    pub fn showing(view: Bounds) -> Self {
        mq::clear_background(mq::Color::from_hex(0x15181e));
        let (window, size) = (window_size(), view.size());
        Self {
            center: view.center(),
            pixels_per_unit: (window.x / size.x).min(window.y / size.y),
        }
    }

    pub fn to_world(&self, pixel: impl Into<Vec2>) -> Vec2 {
        let offset = (pixel.into() - window_size() / 2.0) / self.pixels_per_unit;
        self.center + Vec2::new(offset.x, -offset.y)
    }

    /// All that the window shows.
    pub fn view(&self) -> Bounds {
        Bounds::new(self.to_world(Vec2::ZERO), self.to_world(window_size()))
    }

    fn to_pixel(&self, point: Vec2) -> [f32; 2] {
        let offset = (point - self.center) * self.pixels_per_unit;
        (window_size() / 2.0 + Vec2::new(offset.x, -offset.y)).to_f32()
    }

    pub fn line(&self, a: Vec2, b: Vec2, color: mq::Color) {
        let ([ax, ay], [bx, by]) = (self.to_pixel(a), self.to_pixel(b));
        mq::draw_line(ax, ay, bx, by, 1.5, color);
    }

    pub fn circle(&self, center: Vec2, radius: f64, color: mq::Color) {
        let ([x, y], radius) = (
            self.to_pixel(center),
            (radius * self.pixels_per_unit) as f32,
        );
        mq::draw_poly_lines(x, y, (radius as u8).clamp(6, 48), radius, 0.0, 1.5, color);
    }

    pub fn drawing(&self, drawing: &Drawing) {
        for line in drawing.lines() {
            self.line(line.a(), line.b(), color_of(line.subject()));
        }
        for circle in drawing.circles() {
            self.circle(circle.center(), circle.radius(), color_of(circle.subject()));
        }
    }

    pub fn caption(&self, text: &str) {
        mq::draw_rectangle(0.0, 0.0, mq::screen_width(), 32.0, mq::BLACK);
        mq::draw_text(text, 10.0, 22.0, 22.0, mq::WHITE);
    }
}

pub fn window(title: &str) -> mq::Conf {
    mq::Conf {
        window_title: title.into(),
        window_width: 1200,
        window_height: 750,
        ..mq::Conf::default()
    }
}

fn window_size() -> Vec2 {
    [mq::screen_width(), mq::screen_height()].into()
}

fn color_of(subject: Subject) -> mq::Color {
    match subject {
        Subject::MovingBody => mq::SKYBLUE,
        Subject::FixedBody => mq::LIGHTGRAY,
        Subject::Sensor => mq::GOLD,
        Subject::ContactPoint | Subject::ContactNormal => mq::RED,
        _ => mq::DARKGRAY,
    }
}

/// Runs a game at 60 frames a second, whatever the screen's rate.
#[derive(Default)]
pub struct Clock(f32);

impl Clock {
    pub fn frames_due(&mut self) -> u32 {
        self.0 = (self.0.fract() + 60.0 * mq::get_frame_time()).min(15.0);
        self.0 as u32
    }
}

/// From -1 for the left arrow to 1 for the right.
pub fn run_key() -> f64 {
    f64::from(mq::is_key_down(mq::KeyCode::Right)) - f64::from(mq::is_key_down(mq::KeyCode::Left))
}
