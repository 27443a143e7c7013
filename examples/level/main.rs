//! Plays, draws or checks a level from Tiled or LDtk.
//!
//!     cargo run --release --example level -- examples/platformer/level.tmx

mod hero;
#[path = "../common/screen.rs"]
mod screen;
mod wander;

use std::error::Error;

use hitgrid::draw::{self, Drawing};
use hitgrid::level::{Level, Options, Role};
use hitgrid::{Bounds, Shape, Vec2, World};
use macroquad::prelude as mq;

use hero::{Hero, Input};
use screen::{Clock, Screen};

const USAGE: &str = "\
usage: level FILE [--svg OUT | --list | --wander FRAMES]

With no flag, play the level: the arrows run, jump and drop through platforms.

  --svg OUT        draw it
  --list           print each item, with its role and bounds
  --wander FRAMES  play it with random input, and fail on ending in a wall or passing through one";

fn main() {
    exit_on_error(run());
}

fn exit_on_error(result: Result<(), Box<dyn Error>>) {
    if let Err(error) = result {
        eprintln!("error: {error}");
        std::process::exit(1);
    }
}

fn run() -> Result<(), Box<dyn Error>> {
    let mut args: Vec<String> = std::env::args().skip(1).collect();
    if args.iter().any(|it| it == "--help" || it == "-h") {
        println!("{USAGE}");
        return Ok(());
    }
    let is_flag = args.first().ok_or(USAGE)?.starts_with("--");
    let file = args.remove(if is_flag { args.len() - 1 } else { 0 });
    let mut world = World::new();
    let level = Level::load(file, &mut world, Options::new().with_y_up())?;
    let count = |role| level.items().iter().filter(|it| it.role() == role).count();
    let [solid, one_way, sensors, ignored] =
        [Role::Solid, Role::OneWay, Role::Sensor, Role::Ignored].map(count);
    println!(
        "{} bodies from items: {solid} solid, {one_way} one-way, {sensors} sensors, {ignored} ignored",
        world.len()
    );

    match Vec::from_iter(args.iter().map(String::as_str))[..] {
        [] => macroquad::Window::from_config(screen::window("hitgrid level"), async {
            exit_on_error(play(world, level).await);
        }),
        ["--svg", out] => {
            let svg = Drawing::new(&world, &[], draw::Options::new()).to_svg();
            std::fs::write(out, svg).map_err(|error| format!("{out}: {error}"))?;
        }
        ["--list"] => {
            for it in level.items() {
                let (names, corners) = (
                    [it.level(), it.layer(), it.name(), it.class()],
                    [it.bounds().min(), it.bounds().max()],
                );
                println!(
                    "{:?} {names:?} {:?}",
                    it.role(),
                    corners.map(<[f64; 2]>::from)
                );
            }
        }
        ["--wander", frames] => {
            let grounded = wander::wander(&world, &level, frames.parse().map_err(|_| USAGE)?)?;
            println!(
                "no wall was entered or passed; {:.0}% of the frames ended on the ground",
                100.0 * grounded
            );
        }
        _ => return Err(USAGE.into()),
    }
    Ok(())
}

async fn play(mut world: World, level: Level) -> Result<(), Box<dyn Error>> {
    let mut hero = Hero::new(&mut world, &level, |unit| {
        Shape::rectangle(0.6 * unit, 0.9 * unit)
    })?;
    let (mut clock, mut caption) = (Clock::default(), String::new());
    while !mq::is_key_pressed(mq::KeyCode::Escape) {
        let (jump, drop) = (
            mq::is_key_down(mq::KeyCode::Up),
            mq::is_key_down(mq::KeyCode::Down),
        );
        for _ in 0..clock.frames_due() {
            let ground = hero
                .advance(
                    &mut world,
                    Input {
                        run: screen::run_key(),
                        jump,
                        drop,
                    },
                )?
                .ground();
            let item = ground.and_then(|it| level.item(&world, it.body(), it.part()));
            caption = item.map_or(String::new(), |it| {
                format!("on {} {} {}", it.layer(), it.class(), it.name())
            });
        }
        let (center, half) = (hero.position(&world), Vec2::new(16.0, 10.0) * hero.unit);
        let screen = Screen::showing(Bounds::new(center - half, center + half));
        screen.drawing(&Drawing::new(
            &world,
            &[],
            draw::Options::new().with_view(screen.view())?,
        ));
        screen.caption(&format!("arrows: run, jump and drop    {caption}"));
        mq::next_frame().await;
    }
    Ok(())
}
