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
    mod cliffs;
    mod contract;
    mod floors;
    mod flush;
    mod properties;
    mod seams;
    mod slopes;
    mod solver;
}
