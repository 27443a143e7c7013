//! Building shapes, convex contacts, crossings and plain geometry.

#[path = "../common/mod.rs"]
mod common;

mod building;
mod crossings;
mod geometry;

mod convex {
    mod cases;
    mod properties;
}
mod parts;
mod regions;
