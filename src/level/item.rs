//! The things that a level is made of.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::Value;

use super::budget::cost;
use super::error::LevelError;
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

/// A layer, or a group of them.
#[derive(Debug, Default, PartialEq)]
pub(super) struct Layer {
    pub world: String,
    pub level: String,
    pub name: String,
    /// Its name, after those of its groups.
    pub path: String,
    pub is_for_collision: bool,
    /// Hidden or see-through in the editor, as a layer of markers often is.
    pub is_faint: bool,
    pub class: String,
    pub properties: Properties,
    pub group: Option<Arc<Layer>>,
    /// In the editor's pixels, with the offsets of its level and groups.
    pub origin: Vec2,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    /// A rectangle, ellipse, polygon or line that was drawn.
    Outline,
    /// A point or a text.
    Marker,
    /// In cells or as an object.
    Tile,
    GridValue,
    Entity,
    /// Something whose class and properties are not known, as its data or its file is at fault.
    Unread,
}

/// An object or entity, or all of one layer's cells that hold the same tile or grid value.
#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    pub(super) layer: Arc<Layer>,
    pub(super) kind: Kind,
    pub(super) name: String,
    pub(super) class: String,
    /// The classes and names of its tile and that tile's shape, which the two above may hide.
    pub(super) other_names: Vec<String>,
    pub(super) tags: Vec<Arc<str>>,
    pub(super) id: String,
    pub(super) value: Option<u32>,
    pub(super) tile: Option<(Arc<str>, u32)>,
    pub(super) has_tile_shapes: bool,
    pub(super) properties: Properties,
    pub(super) fault: Option<LevelError>,
    pub(super) role: Role,
    pub(super) bounds: Bounds,
    pub(super) shape: Option<Shape>,
    pub(super) body: Option<BodyId>,
}

impl Layer {
    pub(super) fn with_groups(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |it| it.group.as_deref())
    }

    /// Whether it or one of its groups has this name or path. All are within `/`.
    pub(super) fn is_within(&self, name: &str) -> bool {
        name == "/" || (self.with_groups()).any(|it| it.name == name || it.path == name)
    }
}

impl Item {
    pub(super) fn new(layer: &Arc<Layer>, kind: Kind) -> Self {
        Self {
            layer: Arc::clone(layer),
            kind,
            name: String::new(),
            class: String::new(),
            other_names: Vec::new(),
            tags: Vec::new(),
            id: String::new(),
            value: None,
            tile: None,
            has_tile_shapes: false,
            properties: Properties::new(),
            fault: None,
            role: Role::Ignored,
            bounds: Bounds::EMPTY,
            shape: None,
            body: None,
        }
    }

    /// The [name](super::LevelInfo::name) of its level. It is empty for a lone Tiled map.
    #[must_use]
    pub fn level(&self) -> &str {
        &self.layer.level
    }

    /// The name of its layer, after those of the groups that hold that: `"Castle/Walls"`.
    #[must_use]
    pub fn layer(&self) -> &str {
        &self.layer.path
    }

    /// The class of its layer.
    #[must_use]
    pub fn layer_class(&self) -> &str {
        &self.layer.class
    }

    /// A property of its layer, or else of the nearest group that has it.
    #[must_use]
    pub fn layer_property(&self, name: &str) -> Option<&Property> {
        self.layer
            .with_groups()
            .find_map(|it| it.properties.get(name))
    }

    /// The name of an object, a tile's shape, an entity's type or a grid value. It may be empty.
    #[must_use]
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The class of an object, or else of its tile's shape or its tile. In LDtk it is the name.
    #[must_use]
    pub fn class(&self) -> &str {
        &self.class
    }

    /// The id by which other objects refer to an object or entity. It is empty for cells.
    #[must_use]
    pub fn id(&self) -> &str {
        &self.id
    }

    /// The grid value, or a Tiled tile's id within its tile set.
    #[must_use]
    pub const fn value(&self) -> Option<u32> {
        self.value
    }

    /// The name of its tile's set, and the tile's id within that.
    #[must_use]
    pub fn tile(&self) -> Option<(&str, u32)> {
        self.tile.as_ref().map(|(set, id)| (&**set, *id))
    }

    /// Whether its outline comes from Tiled's collision editor. Any other tile is filled whole.
    #[must_use]
    pub const fn has_tile_shapes(&self) -> bool {
        self.has_tile_shapes
    }

    /// From LDtk: an entity's tags, a tile's enum tags, or the name of a grid value's group.
    pub fn tags(&self) -> impl Iterator<Item = &str> {
        self.tags.iter().map(|it| &**it)
    }

    /// A property of its own, or else of its template, its tile's shape, its tile or its class.
    ///
    /// From LDtk there are also `tags` for an entity, and `customData` for a tile.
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

    /// What it became.
    #[must_use]
    pub const fn role(&self) -> Role {
        self.role
    }

    /// What is wrong with it in the file, which only an ignored item may have. Its bounds are then
    /// a guess, and its names and properties may be missing.
    #[must_use]
    pub fn fault(&self) -> Option<&str> {
        self.fault.as_ref().map(LevelError::cause)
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

    /// Every class and name that it goes by.
    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        let all = [&self.class, &self.name]
            .into_iter()
            .chain(&self.other_names);
        all.map(String::as_str).filter(|it| !it.is_empty())
    }

    pub(super) fn memory(&self) -> usize {
        let texts = self
            .names()
            .chain(self.tags())
            .chain([self.id()])
            .chain(self.fault());
        cost::RECORD
            + texts.map(|it| cost::VALUE + it.len()).sum::<usize>()
            + memory_of(&self.properties)
    }

    /// Says where in the file its fault is.
    pub(super) fn locate(&self, mut fault: LevelError) -> LevelError {
        let Self { id, name, .. } = self;
        if self.kind == Kind::Entity {
            fault = fault.within(format_args!("entity {id} {name:?}"));
        } else if self.kind == Kind::Outline || !id.is_empty() {
            fault = fault.within(format_args!("object {id} {name:?}"));
        } else if let Some((set, id)) = self.tile() {
            fault = fault.within(format_args!("tile {id} of {set:?}"));
        }
        fault.in_layer(self.layer()).in_level(self.level())
    }
}

pub(super) fn memory_of(properties: &Properties) -> usize {
    let each = properties
        .iter()
        .map(|(name, value)| name.len() + value.memory());
    each.sum::<usize>() + cost::RECORD * usize::from(!properties.is_empty())
}

impl Property {
    /// Whether it says yes. Many games ask only if a property is there, and leave its text empty.
    pub(super) fn is_set(&self) -> bool {
        match self {
            Self::Null => false,
            Self::List(items) => !items.is_empty(),
            _ => !self.reads_as("false") && !self.reads_as("0"),
        }
    }

    pub(super) fn reads_as(&self, text: &str) -> bool {
        let flag = |text: &str| {
            let is = |flag: &bool| {
                text.trim()
                    .eq_ignore_ascii_case(if *flag { "true" } else { "false" })
            };
            [true, false].into_iter().find(is)
        };
        match self {
            Self::Bool(own) => flag(text) == Some(*own),
            Self::Number(own) => text.parse() == Ok(*own),
            Self::Text(own) => own == text || flag(own).is_some_and(|own| flag(text) == Some(own)),
            Self::List(items) => items.iter().any(|it| it.reads_as(text)),
            Self::Null | Self::Members(_) => false,
        }
    }

    pub(super) fn memory(&self) -> usize {
        cost::PROPERTY
            + match self {
                Self::Text(text) => text.len(),
                Self::List(items) => items.iter().map(Self::memory).sum(),
                Self::Members(members) => memory_of(members),
                _ => 0,
            }
    }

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
