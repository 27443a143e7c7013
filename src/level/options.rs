use std::path::Path;
use std::{fmt, io};

use super::error::{Result, fault};
use super::item::{Item, Role};
use super::rule::{Rule, Test};
use crate::math::check;
use crate::{Bounds, Error, Filter, Vec2};

/// The rules are in an array so that options can be copied, to load one level after another.
const MOST_RULES: usize = 64;

type Reader<'a> = &'a dyn Fn(&Path) -> io::Result<Vec<u8>>;

/// How to [load](super::Level::load) a level.
///
/// *Rules* say what collides: [`with_layer`](Self::with_layer) and the methods like it. An item
/// takes the role of the last rule that matches it, and is ignored if none does. No rule makes a
/// point or a text solid or one-way. There may be 64, and each must match something in the file.
///
/// With no rule, a file loads only if it has one layer called `Collision`, and nothing else in it
/// claims to collide.
#[derive(Clone, Copy)]
#[must_use]
pub struct Options<'a> {
    pub(super) y_up: bool,
    pub(super) scale: f64,
    offset: Vec2,
    pub(super) weld: Option<f64>,
    pub(super) filter: Filter,
    rules: [Option<Rule<'a>>; MOST_RULES],
    /// Why the rules cannot be used. A load reports it.
    misuse: Option<&'static str>,
    pub(super) roles: Option<&'a dyn Fn(&Item) -> Role>,
    pub(super) level: Option<&'a str>,
    pub(super) depth: Option<i32>,
    pub(super) project: Option<&'a Path>,
    pub(super) reader: Option<Reader<'a>>,
}

impl<'a> Options<'a> {
    /// Every level, in the editor's own coordinates: pixels, with y down. There are no rules.
    pub fn new() -> Self {
        Self {
            y_up: false,
            scale: 1.0,
            offset: Vec2::ZERO,
            weld: None,
            filter: Filter::ALL,
            rules: [None; MOST_RULES],
            misuse: None,
            roles: None,
            level: None,
            depth: None,
            project: None,
            reader: None,
        }
    }

    /// A rule for everything on a layer or in a group, by its name or its path: `"Castle/Walls"`.
    /// `"/"` is every layer.
    pub fn with_layer(self, name: &'a str, role: Role) -> Self {
        self.with_test(Test::Layer(name), role)
    }

    /// A rule for the objects, tiles, shapes of tiles, entities and grid values with this class or name.
    pub fn with_class(self, name: &'a str, role: Role) -> Self {
        self.with_test(Test::Class(name), role)
    }

    /// A rule for the items that have this [property](Item::property), unless it is null, false or 0,
    /// also as text. `"Physics.solid"` names a member of a property.
    pub fn with_property(self, name: &'a str, role: Role) -> Self {
        self.with_test(Test::Property(name), role)
    }

    /// A rule for the items whose property has this value, or is a list that holds it. A number or
    /// a boolean is given as text: `"2"`, `"false"`.
    pub fn with_property_value(self, name: &'a str, value: &'a str, role: Role) -> Self {
        self.with_test(Test::PropertyValue(name, value), role)
    }

    /// A rule for the items that have this LDtk [tag](Item::tags).
    pub fn with_tag(self, name: &'a str, role: Role) -> Self {
        self.with_test(Test::Tag(name), role)
    }

    /// A rule for an LDtk grid value, or for the Tiled tiles with this id in their tile sets.
    pub fn with_value(self, value: u32, role: Role) -> Self {
        self.with_test(Test::Value(value), role)
    }

    /// A rule for the tiles that have shapes from Tiled's collision editor.
    pub fn with_tile_shapes(self, role: Role) -> Self {
        self.with_test(Test::TileShapes, role)
    }

    /// Limits the rule before it to a layer or group. Each further call adds another.
    ///
    /// ```
    /// # use hitgrid::level::{Options, Role};
    /// let options = Options::new().with_property("collides", Role::Solid).on_layer("Walls");
    /// ```
    pub fn on_layer(mut self, name: &'a str) -> Self {
        let layer = Some(name);
        match self.rules.iter_mut().flatten().last() {
            Some(rule) if rule.layer.is_none() => rule.layer = layer,
            Some(&mut rule) => return self.with_rule(Rule { layer, ..rule }),
            None => self.misuse = Some("`on_layer` must follow the rule that it limits"),
        }
        self
    }

    /// Has the last word on what each item becomes, so nothing is refused as ambiguous. It is given
    /// the item with the [role](Item::role) that the rules gave it. With no rules, that is `Solid` on
    /// a layer called `Collision`, and `Ignored` elsewhere.
    pub fn with_roles(self, roles: &'a dyn Fn(&Item) -> Role) -> Self {
        let roles = Some(roles);
        Self { roles, ..self }
    }

    /// Loads one level, in the place that it has among the others. Give its
    /// [name](super::LevelInfo::name), its LDtk `iid`, or its map's name without the extension.
    ///
    /// Where an LDtk project has several worlds, give `"World/Level"`, or `"World"` for a whole one.
    pub fn with_level(self, name: &'a str) -> Self {
        let level = Some(name);
        Self { level, ..self }
    }

    /// Loads only the levels at this LDtk world depth.
    pub fn with_depth(self, depth: i32) -> Self {
        let depth = Some(depth);
        Self { depth, ..self }
    }

    /// Moves everything by this much in the world, after any scale and flip.
    ///
    /// # Errors
    /// If it is not finite or past the limit.
    pub fn with_offset(self, offset: impl Into<Vec2>) -> std::result::Result<Self, Error> {
        let offset = check::point("a coordinate of the offset", offset)?;
        Ok(Self { offset, ..self })
    }

    /// Negates every y, so that the top of the map is toward +y.
    pub fn with_y_up(self) -> Self {
        Self { y_up: true, ..self }
    }

    /// Sets the length of a pixel in the world.
    ///
    /// # Errors
    /// If it is not above zero, not finite or past the limit.
    pub fn with_scale(self, scale: f64) -> std::result::Result<Self, Error> {
        let scale = check::positive("the scale", scale)?;
        Ok(Self { scale, ..self })
    }

    /// Sets the widest gap or lip between tile shapes that is closed, in pixels. The default is a
    /// 32nd of a tile, and no more than a quarter of a tile is used.
    ///
    /// # Errors
    /// If it is negative, not finite or past the limit.
    pub fn with_weld(self, pixels: f64) -> std::result::Result<Self, Error> {
        let weld = Some(check::size("the weld distance", pixels)?);
        Ok(Self { weld, ..self })
    }

    /// Gives every body this filter.
    pub fn with_filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    /// Takes the default properties of classes from this `.tiled-project` file. Otherwise they come
    /// from the nearest one in the map's folder or above it.
    pub fn with_project(self, path: &'a (impl AsRef<Path> + ?Sized)) -> Self {
        let project = Some(path.as_ref());
        Self { project, ..self }
    }

    /// Reads files from elsewhere than the disk, such as an archive or `include_bytes!`. No folder
    /// is then searched, so name any [project](Self::with_project).
    pub fn with_reader(self, reader: &'a dyn Fn(&Path) -> io::Result<Vec<u8>>) -> Self {
        let reader = Some(reader);
        Self { reader, ..self }
    }

    fn with_test(self, test: Test<'a>, role: Role) -> Self {
        let layer = None;
        self.with_rule(Rule { test, layer, role })
    }

    fn with_rule(mut self, rule: Rule<'a>) -> Self {
        match self.rules.iter_mut().find(|it| it.is_none()) {
            Some(free) => *free = Some(rule),
            None => self.misuse = Some("too many rules: the limit is 64, so use `with_roles`"),
        }
        self
    }

    pub(super) fn rules(&self) -> Result<Vec<Rule<'a>>> {
        match self.misuse {
            Some(cause) => Err(fault!("{cause}")),
            None => Ok(self.rules.iter().flatten().copied().collect()),
        }
    }

    /// From a vector in the editor's pixels to one in the world.
    pub(super) fn scaled(&self, Vec2 { x, y }: Vec2) -> Vec2 {
        Vec2::new(x, if self.y_up { 0.0 - y } else { y }) * self.scale
    }

    /// From a point in the editor's pixels to one in the world.
    pub(super) fn place(&self, point: Vec2) -> Vec2 {
        self.scaled(point) + self.offset
    }

    pub(super) fn place_bounds(&self, bounds: Bounds) -> Bounds {
        Bounds::new(self.place(bounds.min), self.place(bounds.max))
    }
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Options<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Options")
            .field("y_up", &self.y_up)
            .field("scale", &self.scale)
            .field("offset", &self.offset)
            .field("rules", &self.rules())
            .field("level", &self.level)
            .field("depth", &self.depth)
            .field("project", &self.project)
            .field("weld", &self.weld)
            .field("filter", &self.filter)
            .finish_non_exhaustive()
    }
}
