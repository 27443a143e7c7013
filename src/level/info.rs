//! The levels of a file, and the choice among them.

use super::budget::Budget;
use super::error::{Result, fault};
use super::item::{Properties, Property};
use super::options::Options;
use super::summary::some_of;
use crate::{Bounds, Vec2};

/// A level of an LDtk project, a map of a Tiled world, or a lone map.
#[derive(Clone, Debug, PartialEq)]
pub struct LevelInfo {
    pub(super) name: String,
    /// LDtk's `iid`, or a map's file name without its folder and extension.
    pub(super) id: String,
    pub(super) world: String,
    pub(super) depth: i32,
    /// These two are in the editor's pixels until it is [placed](Self::placed).
    pub(super) origin: Vec2,
    pub(super) bounds: Bounds,
    pub(super) properties: Properties,
}

impl LevelInfo {
    pub(super) fn new(name: String, id: String, origin: Vec2) -> Self {
        Self {
            name,
            id,
            world: String::new(),
            depth: 0,
            origin,
            bounds: Bounds::new(origin, origin),
            properties: Properties::new(),
        }
    }

    /// Its identifier, or its file as a Tiled world names it. It is empty for a lone map.
    #[must_use]
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The name of its world, in an LDtk project that has several. Otherwise it is empty.
    #[must_use]
    pub fn world(&self) -> &str {
        &self.world
    }

    /// Its LDtk world depth, or 0.
    #[must_use]
    pub const fn depth(&self) -> i32 {
        self.depth
    }

    /// Where its pixel `[0, 0]` lies, which the editor shows at the top left.
    #[must_use]
    pub const fn origin(&self) -> Vec2 {
        self.origin
    }

    /// The box that it covers, which gives its size. For an infinite map, it is that of the chunks.
    #[must_use]
    pub const fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// A map's property, or a level's field.
    #[must_use]
    pub fn property(&self, name: &str) -> Option<&Property> {
        self.properties.get(name)
    }

    /// Every property, in order of name.
    pub fn properties(&self) -> impl Iterator<Item = (&str, &Property)> {
        (self.properties.iter()).map(|(name, value)| (name.as_str(), value))
    }

    pub(super) fn placed(self, options: &Options<'_>) -> Self {
        Self {
            origin: options.place(self.origin),
            bounds: options.place_bounds(self.bounds),
            ..self
        }
    }

    fn full_name(&self) -> String {
        match self.world.as_str() {
            "" => self.name.clone(),
            world => format!("{world}/{}", self.name),
        }
    }

    fn label(&self) -> String {
        format!("{:?} (depth {})", self.full_name(), self.depth)
    }
}

/// Whether each level is to be loaded.
pub(super) fn choose(levels: &[LevelInfo], options: &Options<'_>) -> Result<Vec<bool>> {
    let listing = || some_of(levels.iter().map(LevelInfo::label));
    let mut chosen = Vec::from_iter(
        (levels.iter()).map(|it| options.depth.is_none_or(|depth| depth == it.depth)),
    );
    if let Some(depth) = options.depth.filter(|_| !chosen.contains(&true)) {
        return Err(fault!(
            "no level has the depth {depth}. The levels are {}",
            listing()
        ));
    }
    let Some(name) = options.level else {
        return Ok(chosen);
    };
    let is_world = |it: &LevelInfo| !name.is_empty() && it.world == name;
    let names_a_world = levels.iter().any(is_world);
    for (it, chosen) in levels.iter().zip(&mut chosen) {
        *chosen &= match names_a_world {
            true => is_world(it),
            false => {
                it.name == name || it.full_name() == name || (it.id == name && !name.is_empty())
            }
        };
    }
    match chosen.iter().filter(|&&it| it).count() {
        0 => Err(fault!(
            "there is no level {name:?}. The levels are {}",
            listing()
        )),
        2.. if !names_a_world => Err(fault!(
            "several levels are called {name:?}, so give one in full. The levels are {}",
            listing()
        )),
        _ => Ok(chosen),
    }
}

/// Refuses levels that the editor shows apart, and that would lie on top of each other.
pub(super) fn check_apart(levels: &[LevelInfo], budget: &Budget) -> Result<()> {
    let is_apart = |a: &LevelInfo, b: &LevelInfo| (a.depth, &a.world) != (b.depth, &b.world);
    if !levels.iter().any(|it| is_apart(it, &levels[0])) {
        return Ok(());
    }
    // It takes no memory, but each pair takes about the time of a byte.
    budget.spend(levels.len(), levels.len())?;
    for (index, a) in levels.iter().enumerate() {
        let overlaps = |b: &&LevelInfo| {
            let shared = a.bounds.max.min(b.bounds.max) - a.bounds.min.max(b.bounds.min);
            // Rounding may push neighbours into each other, by far less than this.
            let least = a.bounds.size() * crate::math::tolerance::LEAST_WELD;
            shared.x > least.x && shared.y > least.y && is_apart(a, b)
        };
        if let Some(b) = levels[index + 1..].iter().find(overlaps) {
            let mut choice = format!(".with_depth({})", a.depth);
            if a.world != b.world {
                choice = format!(".with_level({:?})", a.world);
            }
            return Err(fault!(
                "the levels {} and {} would lie on top of each other. Load some of them, with \
                 `{choice}` or `.with_level({:?})`. The levels are {}",
                a.label(),
                b.label(),
                a.full_name(),
                some_of(levels.iter().map(LevelInfo::label))
            ));
        }
    }
    Ok(())
}
