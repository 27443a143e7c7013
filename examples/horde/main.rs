//! 5,000 enemies chase the player through rooms, with bullets and sight lines.
//!
//!     cargo run --release --example horde
//!     cargo run --release --example horde -- --frames 900

mod chase;
mod game;
#[path = "../common/screen.rs"]
mod screen;

use std::error::Error;
use std::time::Instant;

use hitgrid::draw::{Drawing, Options};
use hitgrid::{Bounds, Vec2};
use macroquad::prelude as mq;

use game::Game;
use screen::{Clock, Screen};

const ENEMIES: usize = 5_000;
const USAGE: &str = "usage: horde [--frames COUNT]";

fn main() {
    match &std::env::args().skip(1).collect::<Vec<_>>()[..] {
        [] => macroquad::Window::from_config(screen::window("hitgrid horde"), async {
            exit_on_error(play().await)
        }),
        [flag, count] if flag == "--frames" => exit_on_error(run(count)),
        _ => exit_on_error(Err(USAGE.into())),
    }
}

fn exit_on_error(result: Result<(), Box<dyn Error>>) {
    if let Err(error) = result {
        eprintln!("error: {error}");
        std::process::exit(1);
    }
}

/// With no window.
fn run(count: &str) -> Result<(), Box<dyn Error>> {
    let frames: u32 =
        (count.parse()).map_err(|_| format!("`{count}` is not a number of frames"))?;
    let (mut game, start) = (Game::new(ENEMIES)?, Instant::now());
    (0..frames).try_for_each(|_| game.advance(None))?;
    println!(
        "{} enemies were hit, and {} see the player. A frame took {:.2?}.",
        game.kills,
        game.watchers.len(),
        start.elapsed() / frames.max(1)
    );
    Ok(())
}

async fn play() -> Result<(), Box<dyn Error>> {
    let (mut game, mut clock, mut run) = (Game::new(ENEMIES)?, Clock::default(), None);
    while !mq::is_key_pressed(mq::KeyCode::Escape) {
        let [up, down] = [mq::KeyCode::Up, mq::KeyCode::Down].map(mq::is_key_down);
        let keys = Vec2::new(screen::run_key(), f64::from(up) - f64::from(down));
        run = (run.is_some() || keys != Vec2::ZERO).then_some(keys);
        (0..clock.frames_due()).try_for_each(|_| game.advance(run))?;

        let (player, half) = (game.player(), Vec2::new(36.0, 24.0));
        let screen = Screen::showing(Bounds::new(player - half, player + half));
        for &watcher in &game.watchers {
            screen.line(watcher, player, mq::Color::new(1.0, 0.3, 0.2, 0.08));
        }
        screen.drawing(&Drawing::new(
            &game.world,
            [].iter(),
            Options::new().with_view(screen.view())?,
        ));
        screen.circle(player, 0.6, mq::GREEN);
        for &(id, velocity) in &game.bullets {
            screen.line(game.position(id) - velocity, game.position(id), mq::YELLOW);
        }
        let (kills, watchers) = (game.kills, game.watchers.len());
        screen.caption(&format!(
            "hit: {kills}    in sight: {watchers}    arrows: run"
        ));
        mq::next_frame().await;
    }
    Ok(())
}
