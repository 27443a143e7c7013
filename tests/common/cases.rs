//! Reads the cases in `tests/cases`, whose answers come from GEOS and exact fractions.

use std::path::Path;

use hitgrid::{Pose, Rot, Shape, Vec2};
use serde_json::Value;

#[derive(Clone, Debug)]
pub struct Placed {
    pub shape: Shape,
    pub pose: Pose,
}

pub struct Case {
    pub a: Placed,
    pub b: Placed,
    pub tolerance: f64,
    pub json: Value,
}

/// The cases of one file that `wanted` accepts. `HITGRID_CASES` names another folder to read, for
/// fresh output of `oracle.py`.
pub fn load(file: &str, wanted: impl Fn(&Value) -> bool) -> Vec<Case> {
    let own = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/cases")
        .join(file);
    let fresh = std::env::var_os("HITGRID_CASES").map(|folder| Path::new(&folder).join(file));
    let text = std::fs::read_to_string(fresh.filter(|path| path.exists()).unwrap_or(own)).unwrap();
    let cases: Vec<Case> = (text.lines())
        .map(|line| serde_json::from_str(line).unwrap())
        .filter(wanted)
        .map(|json: Value| Case {
            a: placed(&json["a"]),
            b: placed(&json["b"]),
            tolerance: number(&json["tolerance"]),
            json,
        })
        .collect();
    assert!(!cases.is_empty(), "{file} has no such cases");
    cases
}

/// Runs `check` on every case, and reports the failures together.
pub fn check_all(cases: &[Case], check: impl Fn(&Case) -> Result<(), String>) {
    let failures: Vec<String> = (cases.iter())
        .filter_map(|case| Some(format!("{}\n  {}", check(case).err()?, case.json)))
        .collect();
    let shown = failures[..failures.len().min(5)].join("\n");
    assert!(
        failures.is_empty(),
        "{} of {} wrong:\n{shown}",
        failures.len(),
        cases.len()
    );
}

pub fn number(json: &Value) -> f64 {
    json.as_f64().unwrap()
}

pub fn point(json: &Value) -> Vec2 {
    Vec2::new(number(&json[0]), number(&json[1]))
}

fn points(json: &Value) -> Vec<Vec2> {
    json.as_array().unwrap().iter().map(point).collect()
}

fn placed(json: &Value) -> Placed {
    let core = match json["kind"].as_str().unwrap() {
        "point" | "circle" => Ok(Shape::point()),
        "segment" | "capsule" => Shape::segment(point(&json["a"]), point(&json["b"])),
        "rectangle" => Shape::rectangle(number(&json["width"]), number(&json["height"])),
        "polygon" => {
            let holes = json["holes"].as_array().into_iter().flatten();
            Shape::polygon_with_holes(points(&json["points"]), holes.map(points))
        }
        "polyline" => Shape::polyline(points(&json["points"])),
        "line" => Shape::line(point(&json["a"]), point(&json["b"])),
        "half_plane" => Shape::half_plane(point(&json["point"]), point(&json["normal"])),
        "tiles" => {
            let cell = |at: Vec2| [at.x as i32, at.y as i32];
            Shape::tiles([1.0, 1.0], points(&json["cells"]).into_iter().map(cell))
        }
        "compound" => {
            let children = json["children"].as_array().unwrap().iter().map(placed);
            Shape::compound(children.map(|it| (it.pose, it.shape)))
        }
        other => panic!("no kind is called {other}"),
    };
    let rot = Rot::from_degrees(json.get("degrees").map_or(0.0, number));
    Placed {
        shape: core
            .unwrap()
            .rounded(json.get("radius").map_or(0.0, number))
            .unwrap(),
        pose: Pose::new(json.get("position").map_or(Vec2::ZERO, point), rot),
    }
}
