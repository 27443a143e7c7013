//! What a reader finds, in pixels with y down, before any role is decided.

use std::sync::Arc;

use super::budget::{Budget, cost};
use super::error::{LevelError, Result};
use super::figure::Figure;
use super::info::LevelInfo;
use super::item::{Item, Kind, Layer, memory_of};
use super::lattice::{Cell, Lattice};

/// A file of one or more levels.
pub(super) trait Source {
    /// Completes a level's bounds and properties, and adds its layers to the sheet if there is one.
    fn read(
        &mut self,
        index: usize,
        level: &mut LevelInfo,
        sheet: Option<&mut Sheet<'_>>,
    ) -> Result<()>;
}

pub(super) struct Sheet<'a> {
    pub budget: &'a Budget,
    /// Empty ones too, but no groups.
    pub layers: Vec<Arc<Layer>>,
    pub drafts: Vec<Draft>,
    /// Whether there are image layers, which are only art.
    pub has_images: bool,
}

/// An item with no role or place in the world yet.
pub(super) struct Draft {
    pub item: Item,
    pub geometry: Geometry,
}

pub(super) enum Geometry {
    Object(Vec<Figure>),
    Cells(Lattice, Vec<Stamp>),
}

/// Cells of a layer that look alike.
pub(super) struct Stamp {
    /// From a cell's corner.
    pub figures: Vec<Figure>,
    /// The pieces of one tile share them.
    pub cells: Arc<Vec<Cell>>,
}

impl<'a> Sheet<'a> {
    pub(super) fn new(budget: &'a Budget) -> Self {
        Self {
            budget,
            layers: Vec::new(),
            drafts: Vec::new(),
            has_images: false,
        }
    }

    /// Shares a layer or group among what is in it.
    pub(super) fn share(&self, mut layer: Layer) -> Result<Arc<Layer>> {
        layer.path = match &layer.group {
            Some(group) => format!("{}/{}", group.path, layer.name),
            None => layer.name.clone(),
        };
        layer.is_for_collision = is_named_for_collision(&layer.name);
        let text = layer.world.len() + layer.level.len() + 2 * layer.path.len() + layer.class.len();
        self.budget
            .spend(1, cost::RECORD + text + memory_of(&layer.properties))?;
        Ok(Arc::new(layer))
    }

    /// The drafts of each layer that has any.
    pub(super) fn by_layer(&self) -> impl Iterator<Item = &[Draft]> {
        self.drafts
            .chunk_by(|a, b| Arc::ptr_eq(&a.item.layer, &b.item.layer))
    }

    pub(super) fn add_layer(&mut self, layer: Layer) -> Result<Arc<Layer>> {
        let layer = self.share(layer)?;
        self.layers.push(Arc::clone(&layer));
        Ok(layer)
    }

    /// Adds an item whose geometry is only a stand-in.
    pub(super) fn add_faulty(
        &mut self,
        item: Item,
        geometry: Geometry,
        fault: LevelError,
    ) -> Result<()> {
        let fault = Some(fault);
        self.add(Item { fault, ..item }, geometry)
    }

    /// Adds one item in place of whatever a layer holds that could not be read.
    pub(super) fn add_unread(&mut self, layer: &Arc<Layer>, fault: LevelError) -> Result<()> {
        let geometry = Geometry::Object(vec![Figure::point(layer.origin)]);
        self.add_faulty(Item::new(layer, Kind::Unread), geometry, fault)
    }

    pub(super) fn add(&mut self, item: Item, geometry: Geometry) -> Result<()> {
        let points = |figures: &[Figure]| figures.iter().map(Figure::len).sum::<usize>();
        let (points, cells) = match &geometry {
            Geometry::Object(figures) => (points(figures), 0),
            Geometry::Cells(_, stamps) => (
                stamps.iter().map(|it| points(&it.figures)).sum(),
                stamps.iter().map(|it| it.cells.len()).sum(),
            ),
        };
        let spent = (self.budget.spend(1, item.memory()))
            .and_then(|()| self.budget.spend(points, cost::POINT))
            // Each piece of a tile takes the time to go over the cells again.
            .and_then(|()| self.budget.spend(cells, 4));
        spent.map_err(|error| error.in_layer(item.layer()))?;
        self.drafts.push(Draft { item, geometry });
        Ok(())
    }
}

fn is_named_for_collision(layer: &str) -> bool {
    let name = layer.replace([' ', '_', '-'], "").to_lowercase();
    let name = name.strip_suffix("layer").unwrap_or(&name);
    matches!(
        name.strip_suffix('s').unwrap_or(name),
        "collision" | "collider"
    )
}
