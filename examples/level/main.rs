//! Plays, draws or checks a level from Tiled or LDtk.
//!
//!     cargo run --release --example level -- examples/platformer/level.tmx \
//!         --layer Terrain solid --class one_way one-way

mod flags;
mod hero;
#[path = "../common/screen.rs"]
mod screen;
mod wander;

use std::error::Error;

use hitgrid::draw::{self, Drawing};
use hitgrid::level::{Item, Level, Role};
use hitgrid::{Bounds, Shape, Vec2, World};
use macroquad::prelude as mq;

use flags::{Action, Flags, USAGE};
use hero::{Hero, Input};
use screen::{Clock, Screen};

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
    let args: Vec<String> = std::env::args().skip(1).collect();
    if args.iter().any(|it| it == "--help" || it == "-h") {
        println!("{USAGE}");
        return Ok(());
    }
    let Flags {
        file,
        action,
        options,
        has_rules,
    } = flags::parse(&args)?;
    let mut world = World::new();
    let level = match Level::load(file, &mut world, options) {
        Err(refusal) if matches!(action, Action::List) && !has_rules => {
            // The function lets levels overlap, and the rule lets a layer be unreadable.
            let options = options.with_roles(&|_| Role::Ignored);
            let level = Level::load(file, &mut world, options).or_else(|_| {
                Level::load(file, &mut world, options.with_layer("/", Role::Ignored))
            })?;
            println!("{refusal}\n");
            level
        }
        Err(error) if error.to_string().contains(".with_") => {
            return Err(format!("{error}\nHere the options are flags: see --help").into());
        }
        level => level?,
    };
    let count = |role| level.items().iter().filter(|it| it.role() == role).count();
    let [solid, one_way, sensors, ignored] =
        [Role::Solid, Role::OneWay, Role::Sensor, Role::Ignored].map(count);
    println!(
        "{} bodies from items: {solid} solid, {one_way} one-way, {sensors} sensors, {ignored} ignored",
        world.len()
    );

    match action {
        Action::Play => macroquad::Window::from_config(screen::window("hitgrid level"), async {
            exit_on_error(play(world, level).await);
        }),
        Action::Svg(out) => {
            let svg = Drawing::new(&world, [].iter(), draw::Options::new()).to_svg();
            std::fs::write(out, svg).map_err(|error| format!("{out}: {error}"))?;
        }
        Action::List => list(&level),
        Action::Wander(frames) => {
            let grounded = wander::wander(&world, &level, frames)?;
            println!(
                "no wall was entered or passed; {:.0}% of the frames ended on the ground",
                100.0 * grounded
            );
        }
    }
    Ok(())
}

fn list(level: &Level) {
    let corners = |it: Bounds| [it.min(), it.max()].map(<[f64; 2]>::from);
    for it in level.levels() {
        let (name, depth) = (it.name(), it.depth());
        println!("level {name:?} at depth {depth} {:?}", corners(it.bounds()));
    }
    for it in level.items() {
        let names = [it.level(), it.layer(), it.name(), it.class()];
        println!(
            "{:?} {names:?} {:?}{}",
            it.role(),
            corners(it.bounds()),
            details(it)
        );
    }
}

/// The rest of what a rule can name.
fn details(item: &Item) -> String {
    let mut words = Vec::from_iter(match item.tile() {
        Some((set, id)) => Some(format!(" tile {id} of {set:?}")),
        None => item.value().map(|value| format!(" value {value}")),
    });
    words.extend(item.has_tile_shapes().then(|| " with shapes".into()));
    words.extend(item.tags().map(|tag| format!(" tag {tag:?}")));
    words.extend(
        item.properties()
            .map(|(name, value)| format!(" {name}={value:?}")),
    );
    words.extend(item.fault().map(|fault| format!(" FAULT: {fault}")));
    words.concat()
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
            [].iter(),
            draw::Options::new().with_view(screen.view())?,
        ));
        screen.caption(&format!("arrows: run, jump and drop    {caption}"));
        mq::next_frame().await;
    }
    Ok(())
}
