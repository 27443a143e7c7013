//! Drag and turn every kind of shape, and see contacts, crossings and a ray.
//!
//!     cargo run --release --example playground

mod crowd;
#[path = "../common/screen.rs"]
mod screen;
mod table;

use macroquad::prelude as mq;

fn main() {
    macroquad::Window::from_config(screen::window("hitgrid playground"), async {
        if let Err(error) = run().await {
            eprintln!("error: {error}");
            std::process::exit(1);
        }
    });
}

async fn run() -> Result<(), hitgrid::Error> {
    let (mut table, mut crowd) = (table::Table::new()?, crowd::Crowd::new()?);
    let mut crowded = false;
    while !mq::is_key_pressed(mq::KeyCode::Escape) {
        crowded ^= mq::is_key_pressed(mq::KeyCode::Tab);
        if crowded {
            crowd.frame()?
        } else {
            table.frame()?
        }
        mq::next_frame().await;
    }
    Ok(())
}
