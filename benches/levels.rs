//! How the time and memory of a load grow with a map's area.
//!
//!     cargo bench --bench levels

use std::error::Error;
use std::process::Command;
use std::time::Instant;

use hitgrid::World;
use hitgrid::level::{Level, Options, Role};

/// The second has ten times the area.
const SIDES: [usize; 2] = [648, 2048];
const MAPS: [&str; 3] = ["solid.tmx", "noise.tmx", "noise.ldtk"];
const ROUNDS: usize = 3;

fn main() -> Result<(), Box<dyn Error>> {
    // Each load has a process of its own, whose peak memory is then that of the load.
    if let [_, flag, path] = &Vec::from_iter(std::env::args())[..]
        && flag == "--load"
    {
        return load(path);
    }
    println!(
        "| Map | 648², s | 2,048², s | Ratio | 648², MB | 2,048², MB | Ratio |\n|---|--:|--:|--:|--:|--:|--:|"
    );
    for name in MAPS {
        let mut best = [[f64::INFINITY; 2]; 2];
        let path = std::env::temp_dir().join(format!("hitgrid-{}-{name}", std::process::id()));
        for (side, best) in SIDES.into_iter().zip(&mut best) {
            std::fs::write(&path, map(name, side))?;
            for _ in 0..ROUNDS {
                let output = Command::new(std::env::current_exe()?)
                    .arg("--load")
                    .arg(&path)
                    .output()?;
                if !output.status.success() {
                    return Err(String::from_utf8(output.stderr)?.into());
                }
                for (best, figure) in best
                    .iter_mut()
                    .zip(String::from_utf8(output.stdout)?.lines())
                {
                    *best = best.min(figure.parse()?);
                }
            }
        }
        std::fs::remove_file(path)?;
        let [[a, c], [b, d]] = best;
        println!(
            "| {name} | {a:.3} | {b:.3} | {:.1} | {c:.0} | {d:.0} | {:.1} |",
            b / a,
            d / c
        );
    }
    Ok(())
}

/// Prints the seconds, and on Linux the megabytes.
fn load(path: &str) -> Result<(), Box<dyn Error>> {
    let (mut world, start) = (World::new(), Instant::now());
    Level::load(
        path,
        &mut world,
        Options::new().with_layer("Walls", Role::Solid),
    )?;
    println!("{}", start.elapsed().as_secs_f64());
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    if let Some(peak) = status
        .split_whitespace()
        .skip_while(|it| *it != "VmHWM:")
        .nth(1)
    {
        println!("{}", peak.parse::<f64>()? / 1000.0);
    }
    Ok(())
}

/// Noise has 35% of tile 1 and 5% of tile 2, which in Tiled is a slope. There it lies over a layer of art.
fn map(name: &str, side: usize) -> String {
    let mut seed = 1u64;
    let mut cells = |tile: &dyn Fn(u64) -> u64| {
        let cell = |_| {
            seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            tile((seed >> 33) % 100).to_string()
        };
        Vec::from_iter((0..side * side).map(cell)).join(",")
    };
    let noise = |percent| u64::from(percent >= 60) + u64::from(percent >= 95);
    let layer = |name, cells| {
        format!(
            r#"<layer name="{name}" width="{side}" height="{side}"><data encoding="csv">{cells}</data></layer>"#
        )
    };
    let layers = match name {
        "solid.tmx" => layer("Walls", cells(&|_| 1)),
        "noise.tmx" => layer("Art", cells(&|percent| 3 + percent)) + &layer("Walls", cells(&noise)),
        _ => {
            return format!(
                r#"{{"defs": {{}}, "levels": [{{"worldX": 0, "worldY": 0, "pxWid": {side}, "pxHei": {side}, "layerInstances": [
                {{"__identifier": "Walls", "__type": "IntGrid", "__cWid": {side}, "__cHei": {side}, "__gridSize": 1,
                "intGridCsv": [{}]}}]}}]}}"#,
                cells(&noise)
            );
        }
    };
    format!(
        r#"<map orientation="orthogonal" tilewidth="16" tileheight="16"><tileset firstgid="1" tilewidth="16" tileheight="16">
        <tile id="1"><objectgroup><object><polygon points="0,16 16,16 16,0"/></object></objectgroup></tile>
        </tileset>{layers}</map>"#
    )
}
