//! What objects, tiles and layers have in common: an outline, a class and properties.

use crate::level::error::{Result, fault};
use crate::level::figure::Figure;
use crate::level::item::{Item, Property};
use crate::level::node::Node;
use crate::{Pose, Rot, Vec2};

/// Lays the class and properties of `owner` over those that an item has inherited.
pub(super) fn describe(item: &mut Item, owner: Node<'_>, class_keys: &[&str]) -> Result<()> {
    let classes = class_keys.iter().map(|key| owner.text(key));
    if let Some(class) = classes.into_iter().find(|class| !class.is_empty()) {
        item.class = class;
    }
    let property = |it: Node<'_>| (it.text("name"), Property::of(it.get("value").0));
    item.properties
        .extend(owner.list("properties")?.map(property));
    Ok(())
}

/// Tiled 1.9 alone wrote `class` for an object or a tile.
pub(super) const OBJECT_CLASS: &[&str] = &["class", "type"];
pub(super) const LAYER_CLASS: &[&str] = &["class"];

/// With y down, a positive turn is clockwise, as Tiled's is.
pub(super) fn pose(object: Node<'_>) -> Result<Pose> {
    let rot = Rot::from_degrees(object.number_or("rotation", 0.0)?);
    Ok(Pose::new(object.vector_or(["x", "y"], Vec2::ZERO)?, rot))
}

/// Of an object that is not a tile, in the space of its layer.
pub(super) fn figure(object: Node<'_>) -> Result<Figure> {
    let (pose, size) = (
        pose(object)?,
        object.vector_or(["width", "height"], Vec2::ZERO)?,
    );
    let path = |key, is_closed| {
        let points = object
            .list(key)?
            .map(|it| it.vector(["x", "y"]))
            .collect::<Result<Vec<_>>>()?;
        match points.is_empty() {
            true => Err(fault!("the {key} has no points")),
            false => Ok(Figure::path(points, is_closed)),
        }
    };
    let figure = match ["polygon", "polyline", "ellipse", "capsule", "point"]
        .into_iter()
        .find(|key| object.has(key))
    {
        Some(key @ ("polygon" | "polyline")) => path(key, key == "polygon")?,
        Some("ellipse") => Figure::round(size, size / 2.0),
        Some("capsule") => Figure::round(size, Vec2::splat(size.x.min(size.y) / 2.0)),
        Some(_) => Figure::rectangle(Vec2::ZERO),
        None => Figure::rectangle(size),
    };
    Ok(figure.mapped(|point| pose.apply(point)))
}
