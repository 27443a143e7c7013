//! What several test files share.
#![allow(dead_code, reason = "each test file uses only some of it")]

pub mod cases;
pub mod dice;

/// An L with arms 2 long and 0.5 thick, and its outer corner at the origin.
pub fn ell() -> hitgrid::Shape {
    let corners = [
        [0.0, 0.0],
        [2.0, 0.0],
        [2.0, 0.5],
        [0.5, 0.5],
        [0.5, 2.0],
        [0.0, 2.0],
    ];
    hitgrid::Shape::polygon(corners).unwrap()
}
