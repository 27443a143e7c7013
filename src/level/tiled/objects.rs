//! The outline and class of an object, on a layer or in the collision editor.

use crate::level::error::{Result, fault};
use crate::level::figure::Figure;
use crate::level::node::Node;
use crate::{Pose, Rot, Vec2};

/// From the coordinates of objects to the pixels on the screen.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Projection {
    Flat,
    /// A cell is a square as high as a tile, and is drawn as a diamond.
    Isometric {
        aspect: f64,
        left: f64,
    },
}

/// An object, with its template if it has one.
#[derive(Clone, Copy)]
pub(super) struct Object<'a> {
    pub own: Node<'a>,
    pub template: Node<'a>,
}

impl Projection {
    pub(super) fn isometric(tile_size: Vec2, rows: f64) -> Self {
        Self::Isometric {
            aspect: tile_size.x / tile_size.y,
            left: (rows * tile_size.x / 2.0).trunc(),
        }
    }

    pub(super) fn apply(self, point: Vec2) -> Vec2 {
        match self {
            Self::Flat => point,
            Self::Isometric { left, .. } => self.vector(point) + Vec2::X * left,
        }
    }

    fn vector(self, Vec2 { x, y }: Vec2) -> Vec2 {
        match self {
            Self::Flat => Vec2::new(x, y),
            Self::Isometric { aspect, .. } => Vec2::new((x - y) * aspect, x + y) / 2.0,
        }
    }
}

impl<'a> Object<'a> {
    pub(super) fn lone(own: Node<'a>) -> Self {
        let template = Node::MISSING;
        Self { own, template }
    }

    /// Whichever gives this key.
    pub(super) fn giving(self, key: &str) -> Node<'a> {
        if self.own.has(key) {
            self.own
        } else {
            self.template
        }
    }

    pub(super) fn name(self) -> String {
        self.giving("name").text("name")
    }

    /// Tiled 1.9 alone wrote `class` for an object or a tile.
    pub(super) fn class(self) -> String {
        let classes = [self.own, self.template]
            .into_iter()
            .flat_map(|it| ["class", "type"].map(|key| it.text(key)));
        classes
            .into_iter()
            .find(|it| !it.is_empty())
            .unwrap_or_default()
    }

    pub(super) fn vector_or(self, keys: [&str; 2], default: Vec2) -> Result<Vec2> {
        self.own
            .vector_or(keys, self.template.vector_or(keys, default)?)
    }

    /// It turns on the screen. With y down, a positive turn is clockwise, as Tiled's is.
    pub(super) fn pose(self, projection: Projection) -> Result<Pose> {
        let degrees = self.template.number_or("rotation", 0.0)?;
        let rot = Rot::from_degrees(self.own.number_or("rotation", degrees)?);
        Ok(Pose::new(
            projection.apply(self.vector_or(["x", "y"], Vec2::ZERO)?),
            rot,
        ))
    }

    /// Of an object that is not a tile, in the space of its layer.
    pub(super) fn figure(self, mut projection: Projection) -> Result<Figure> {
        let (pose, size) = (
            self.pose(projection)?,
            self.vector_or(["width", "height"], Vec2::ZERO)?,
        );
        let keys = ["polygon", "polyline", "ellipse", "capsule", "point", "text"];
        let form = |owner: Node<'_>| keys.into_iter().find(|key| owner.has(key));
        let figure = match form(self.own).or(form(self.template)) {
            Some(key @ ("polygon" | "polyline")) => {
                Figure::path(points(self.giving(key), key)?, key == "polygon")
            }
            Some("ellipse") => Figure::round(size, size / 2.0),
            Some("capsule") => {
                Figure::round(size, Vec2::splat(size.x.abs().min(size.y.abs()) / 2.0))
            }
            Some("point") => Figure::point(Vec2::ZERO),
            Some(_) => {
                projection = Projection::Flat;
                Figure::rectangle(size)
            }
            None => Figure::rectangle(size),
        };
        Ok(figure.mapped(|point| pose.apply(projection.vector(point))))
    }
}

/// A list in JSON, and text in XML.
fn points(object: Node<'_>, key: &str) -> Result<Vec<Vec2>> {
    let from_text = |text: &str| {
        let number = |it: &str| it.parse().ok().filter(|it: &f64| it.is_finite());
        let point = text
            .split_once(',')
            .and_then(|(x, y)| Some(Vec2::new(number(x)?, number(y)?)));
        point.ok_or_else(|| fault!("a point must be two numbers, but is {text:?}"))
    };
    let points: Vec<Vec2> = match object.get(key).0.as_str() {
        Some(text) => text
            .split_whitespace()
            .map(from_text)
            .collect::<Result<_>>()?,
        None => object
            .list(key)?
            .map(|it| it.vector(["x", "y"]))
            .collect::<Result<_>>()?,
    };
    match points.is_empty() {
        true => Err(fault!("the {key} has no points")),
        false => Ok(points),
    }
}
