//! Concave contacts, rays, casts and times of impact.

#[path = "../common/mod.rs"]
mod common;

mod reference;

mod casts {
    mod cases;
    mod corners;
    mod impact;
    mod lattice;
    mod pinched;
    mod rays;
    mod rooms;
    mod slides;
    mod touching;
}

mod concave {
    mod cases;
    #[cfg(feature = "counter")]
    mod cliffs;
    mod contract;
    mod deep;
    mod floors;
    mod flush;
    mod properties;
    mod seams;
    mod slopes;
    mod solver;
}
