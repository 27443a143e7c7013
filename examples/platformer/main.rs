//! A level from Tiled with slopes, a one-way platform and coins, a character, bullets, a crate and
//! a lift.
//!
//!     cargo run --release --example platformer
//!     cargo run --release --example platformer -- --replay examples/platformer/walkthrough.txt

mod game;
mod replay;
#[path = "../common/screen.rs"]
mod screen;

use std::error::Error;

use hitgrid::Bounds;
use hitgrid::draw::{Drawing, Options};
use macroquad::prelude as mq;

use game::{Game, Input};
use screen::{Clock, Screen};

fn main() {
    match &std::env::args().skip(1).collect::<Vec<_>>()[..] {
        [] => macroquad::Window::from_config(screen::window("hitgrid platformer"), async {
            exit_on_error(play().await)
        }),
        [flag, path] if flag == "--replay" => exit_on_error(replay_file(path)),
        _ => exit_on_error(Err("usage: platformer [--replay FILE]".into())),
    }
}

fn exit_on_error(result: Result<(), Box<dyn Error>>) {
    if let Err(error) = result {
        eprintln!("error: {error}");
        std::process::exit(1);
    }
}

fn replay_file(path: &str) -> Result<(), Box<dyn Error>> {
    let game = replay::replay(
        &std::fs::read_to_string(path).map_err(|error| format!("{path}: {error}"))?,
    )?;
    let (position, load) = (game.player_position(), game.crate_position());
    println!(
        "the player ends at ({:.3}, {:.3}) with {} coins, and the crate at ({:.3}, {:.3})",
        position.x, position.y, game.coins, load.x, load.y
    );
    Ok(())
}

async fn play() -> Result<(), Box<dyn Error>> {
    let (mut game, mut input, mut clock) = (Game::new()?, Input::default(), Clock::default());
    while !mq::is_key_pressed(mq::KeyCode::Escape) {
        input.run = screen::run_key();
        input.jump = mq::is_key_down(mq::KeyCode::Up);
        input.fire |= mq::is_key_pressed(mq::KeyCode::Space);
        for _ in 0..clock.frames_due() {
            game.advance(input)?;
            input.fire = false;
        }

        let screen = Screen::showing(Bounds::new([-2.0, -2.0], [32.0, 12.0]));
        screen.drawing(&Drawing::new(
            &game.world,
            [].iter(),
            Options::new().with_view(screen.view())?,
        ));
        screen.caption(&format!(
            "coins: {}    arrows: run and jump    space: fire",
            game.coins
        ));
        mq::next_frame().await;
    }
    Ok(())
}
