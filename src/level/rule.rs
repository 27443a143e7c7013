//! The caller's rules, and the items that each matches.

use std::fmt;

use super::item::{Item, Kind, Property, Role};

#[derive(Clone, Copy)]
pub(super) struct Rule<'a> {
    pub test: Test<'a>,
    /// The layer or group that it is limited to.
    pub layer: Option<&'a str>,
    pub role: Role,
}

#[derive(Clone, Copy)]
pub(super) enum Test<'a> {
    Layer(&'a str),
    Class(&'a str),
    Property(&'a str),
    PropertyValue(&'a str, &'a str),
    Tag(&'a str),
    Value(u32),
    TileShapes,
}

impl Rule<'_> {
    /// Whether it would match, were it not for its test.
    pub(super) fn reaches(&self, item: &Item) -> bool {
        let blocks = matches!(self.role, Role::Solid | Role::OneWay);
        !(blocks && item.kind == Kind::Marker)
            && self.layer.is_none_or(|name| item.layer.is_within(name))
    }

    pub(super) fn matches(&self, item: &Item) -> bool {
        self.reaches(item)
            && match self.test {
                Test::Layer(name) => item.layer.is_within(name),
                Test::Class(name) => item.names().any(|it| it == name),
                Test::Property(name) => member(item, name).is_some_and(Property::is_set),
                Test::PropertyValue(name, text) => {
                    member(item, name).is_some_and(|it| it.reads_as(text))
                }
                Test::Tag(name) => item.tags().any(|it| it == name),
                Test::Value(value) => item.value == Some(value),
                Test::TileShapes => item.has_tile_shapes,
            }
    }
}

/// A property, or a member of one as `Physics.solid`.
fn member<'a>(item: &'a Item, name: &str) -> Option<&'a Property> {
    item.property(name).or_else(|| {
        let mut path = name.split('.');
        let outer = item.property(path.next()?)?;
        path.try_fold(outer, |outer, name| match outer {
            Property::Members(members) => members.get(name),
            _ => None,
        })
    })
}

/// As the call that makes it.
impl fmt::Debug for Rule<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.test {
            Test::Layer(name) => write!(f, ".with_layer({name:?}, "),
            Test::Class(name) => write!(f, ".with_class({name:?}, "),
            Test::Property(name) => write!(f, ".with_property({name:?}, "),
            Test::PropertyValue(name, text) => {
                write!(f, ".with_property_value({name:?}, {text:?}, ")
            }
            Test::Tag(name) => write!(f, ".with_tag({name:?}, "),
            Test::Value(value) => write!(f, ".with_value({value}, "),
            Test::TileShapes => write!(f, ".with_tile_shapes("),
        }?;
        write!(f, "Role::{:?})", self.role)?;
        self.layer
            .map_or(Ok(()), |name| write!(f, ".on_layer({name:?})"))
    }
}
