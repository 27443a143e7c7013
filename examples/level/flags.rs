//! The command line.

use std::error::Error;

use hitgrid::level::{Options, Role};

pub const USAGE: &str = "\
usage: level FILE [RULE...] [--level NAME] [--depth N] [--project FILE] [--svg OUT | --list | --wander FRAMES]

Plays the level: the arrows run, jump and drop through platforms. Or else:

  --svg OUT        draw it
  --list           print each level, and each item with its role and bounds; it needs no rule
  --wander FRAMES  play it with random input, and fail on ending in a wall or passing through one

Rules say what collides, and the last that matches counts. ROLE is solid, one-way, sensor or ignored.

  --layer NAME ROLE
  --class NAME ROLE             a class or a name
  --property NAME[=VALUE] ROLE
  --tag NAME ROLE               an LDtk tag, or a group of grid values
  --value NUMBER ROLE           a grid value, or the id of a Tiled tile
  --tile-shapes ROLE            tiles with shapes from the collision editor
  --on-layer NAME               limits the rule before it to a layer

  --level NAME, --depth N       load one level, or those at one LDtk world depth
  --project FILE                the .tiled-project, if it is not in a folder above the map";

pub enum Action<'a> {
    Play,
    Svg(&'a str),
    List,
    Wander(u32),
}

pub struct Flags<'a> {
    pub file: &'a str,
    pub action: Action<'a>,
    pub options: Options<'a>,
    pub has_rules: bool,
}

pub fn parse(args: &[String]) -> Result<Flags<'_>, Box<dyn Error>> {
    let (mut file, mut action, mut has_rules) = (None, Action::Play, false);
    let (mut args, mut options) = (args.iter().map(String::as_str), Options::new().with_y_up());
    while let Some(flag) = args.next() {
        let mut next = || {
            args.next()
                .ok_or(format!("{flag} needs more after it: see --help"))
        };
        match flag {
            "--svg" => action = Action::Svg(next()?),
            "--list" => action = Action::List,
            "--wander" => action = Action::Wander(number(next()?)?),
            "--level" => options = options.with_level(next()?),
            "--depth" => options = options.with_depth(number(next()?)?),
            "--project" => options = options.with_project(next()?),
            _ if !flag.starts_with("--") && file.is_none() => file = Some(flag),
            _ => {
                has_rules = true;
                options = match flag {
                    "--layer" => options.with_layer(next()?, role(next()?)?),
                    "--class" => options.with_class(next()?, role(next()?)?),
                    "--property" => {
                        let (name, role) = (next()?, role(next()?)?);
                        match name.split_once('=') {
                            Some((name, value)) => options.with_property_value(name, value, role),
                            None => options.with_property(name, role),
                        }
                    }
                    "--tag" => options.with_tag(next()?, role(next()?)?),
                    "--value" => options.with_value(number(next()?)?, role(next()?)?),
                    "--tile-shapes" => options.with_tile_shapes(role(next()?)?),
                    "--on-layer" => options.on_layer(next()?),
                    _ => return Err(format!("{flag:?} is not known\n\n{USAGE}").into()),
                }
            }
        }
    }
    Ok(Flags {
        file: file.ok_or(USAGE)?,
        action,
        options,
        has_rules,
    })
}

fn number<T: std::str::FromStr>(text: &str) -> Result<T, String> {
    text.parse()
        .map_err(|_| format!("{text:?} is not a whole number in range"))
}

fn role(text: &str) -> Result<Role, String> {
    match text.to_lowercase().replace(['-', '_'], "").as_str() {
        "solid" => Ok(Role::Solid),
        "oneway" => Ok(Role::OneWay),
        "sensor" => Ok(Role::Sensor),
        "ignored" => Ok(Role::Ignored),
        _ => Err(format!(
            "the role {text:?} is not solid, one-way, sensor or ignored"
        )),
    }
}
