//! What several test files share.
#![allow(dead_code, reason = "each test file uses only some of it")]

pub mod cases;
pub mod dice;
