//! Concave contacts, rays, casts and times of impact.

#[path = "../common/mod.rs"]
mod common;

mod casts {
    mod cases;
    mod corners;
    mod impact;
    mod lattice;
    mod pinched;
    mod rays;
    mod touching;
}

mod concave {
    mod cases;
    mod flush;
    mod properties;
    mod seams;
}
