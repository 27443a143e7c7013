//! Real data: a scene file of circles.

use std::path::Path;

use serde_json::Value;

use crate::scenes::{Form, Scene, catalog};

/// Reads the circles of a scene file, and sets each moving a little.
pub fn read(path: &Path) -> Result<Scene, String> {
    let text = std::fs::read_to_string(path).map_err(|error| error.to_string());
    text.and_then(|text| parse(&text))
        .map_err(|cause| format!("{}: {cause}", path.display()))
}

fn parse(text: &str) -> Result<Scene, String> {
    let file: Value = serde_json::from_str(text.trim_start_matches('\u{feff}'))
        .map_err(|error| error.to_string())?;
    let bodies = file["bodies"].as_array().ok_or("no list of bodies")?;
    let circles = bodies.iter().enumerate().map(|(index, body)| {
        circle(body).ok_or(format!(
            "body {index} is not a circle with a valid radius and position"
        ))
    });
    Ok(catalog::stirred(circles.collect::<Result<Vec<_>, _>>()?))
}

fn circle(body: &Value) -> Option<(Form, [f64; 2])> {
    let number = |value: &Value| value.as_f64().filter(|x| x.abs() < hitgrid::MAX_COORDINATE);
    let radius = number(&body["radius"]).filter(|&radius| radius > 0.0)?;
    let position = [number(&body["position"][0])?, number(&body["position"][1])?];
    (body["kind"] == "circle").then_some((Form::Circle { radius }, position))
}
