//! The things that a level is made of.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::{BodyId, Bounds, Shape, Vec2};

pub(super) type Properties = BTreeMap<String, Property>;

/// What an item becomes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Role {
    /// A wall, with no seam between it and the next.
    Solid,
    /// Its upper edges, which stop only what comes from above.
    OneWay,
    /// A [sensor](crate::Body::sensor).
    Sensor,
    /// No body. It is still among the level's items.
    Ignored,
}

/// The value of a Tiled property or an LDtk field.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Property {
    /// No value.
    Null,
    /// True or false.
    Bool(bool),
    /// A number, or the id of a Tiled object.
    Number(f64),
    /// Text, a colour, a file name or a member of an enum.
    Text(String),
    /// An array.
    List(Vec<Property>),
    /// The members of a class, a point or a reference.
    Members(BTreeMap<String, Property>),
}

/// An object or entity, or all of one layer's cells that hold the same tile or grid value.
#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    pub(super) level: String,
    pub(super) layer: String,
    pub(super) name: String,
    pub(super) class: String,
    pub(super) id: String,
    pub(super) value: Option<u32>,
    pub(super) properties: Properties,
    pub(super) role: Role,
    pub(super) bounds: Bounds,
    pub(super) shape: Option<Shape>,
    pub(super) body: Option<BodyId>,
}

impl Item {
    /// What the items of a level, group or layer start from.
    pub(super) fn new() -> Self {
        Self {
            level: String::new(),
            layer: String::new(),
            name: String::new(),
            class: String::new(),
            id: String::new(),
            value: None,
            properties: Properties::new(),
            role: Role::Ignored,
            bounds: Bounds::EMPTY,
            shape: None,
            body: None,
        }
    }

    /// The name of its LDtk level. It is empty for a Tiled map.
    #[must_use]
    pub fn level(&self) -> &str {
        &self.level
    }

    /// The name of its layer, after those of the groups that hold that: `"Castle/Walls"`.
    #[must_use]
    pub fn layer(&self) -> &str {
        &self.layer
    }

    /// The name of an object, of an entity's type or of a grid value. It may be empty.
    #[must_use]
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The class of an object, or else of its tile or layer. In LDtk it is the name.
    #[must_use]
    pub fn class(&self) -> &str {
        &self.class
    }

    /// The id by which other objects refer to an object or entity. It is empty for cells.
    #[must_use]
    pub fn id(&self) -> &str {
        &self.id
    }

    /// The grid value, or the tile's id within its tile set.
    #[must_use]
    pub const fn value(&self) -> Option<u32> {
        self.value
    }

    /// A property of its own, or else of its template, tile, tile set, layer, groups or level.
    ///
    /// From LDtk there are also `tags` for an entity, and `worldDepth` and `world` for its level.
    #[must_use]
    pub fn property(&self, name: &str) -> Option<&Property> {
        self.properties.get(name)
    }

    /// Every property, in order of name.
    pub fn properties(&self) -> impl Iterator<Item = (&str, &Property)> {
        self.properties
            .iter()
            .map(|(name, value)| (name.as_str(), value))
    }

    /// What it became. While [roles](super::Options::with_roles) are decided, it is the default,
    /// which the manual's page on games describes.
    #[must_use]
    pub const fn role(&self) -> Role {
        self.role
    }

    /// The box about it, in the world.
    #[must_use]
    pub const fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// The centre of its bounds.
    #[must_use]
    pub fn position(&self) -> Vec2 {
        self.bounds.center()
    }

    /// An object's whole shape about its position, also if it is ignored, as a patrol route may be.
    #[must_use]
    pub const fn shape(&self) -> Option<&Shape> {
        self.shape.as_ref()
    }

    /// The body that an object became. Move it to make a moving platform.
    #[must_use]
    pub const fn body(&self) -> Option<BodyId> {
        self.body
    }
}

impl Property {
    pub(super) fn of(value: &Value) -> Self {
        match value {
            Value::Null => Self::Null,
            Value::Bool(flag) => Self::Bool(*flag),
            Value::Number(number) => number.as_f64().map_or(Self::Null, Self::Number),
            Value::String(text) => Self::Text(text.clone()),
            Value::Array(items) => Self::List(items.iter().map(Self::of).collect()),
            Value::Object(members) => Self::Members(
                members
                    .iter()
                    .map(|(name, it)| (name.clone(), Self::of(it)))
                    .collect(),
            ),
        }
    }
}
