//! From drafts to items and bodies.

use std::collections::BTreeMap;

use super::budget::{Budget, cost};
use super::error::{LevelError, Result, fault};
use super::figure::{Figure, shape_of};
use super::grid::{Grid, Layout, LayoutKey};
use super::item::{Item, Role};
use super::lattice::{Cell, Lattice, Orientation};
use super::options::Options;
use super::sheet::{Draft, Geometry, Stamp};
use crate::math::{check, min};
use crate::{Body, BodyId, Bounds, Pose, Shape, Vec2, World};

/// As shares of a tile's shorter side.
const USUAL_WELD: f64 = 1.0 / 32.0;
const GREATEST_WELD: f64 = 1.0 / 4.0;
/// How many tile maps may lie on top of each other. It bounds the search for a free cell.
const MOST_STACKED: usize = 16;

pub(super) struct Builder<'a> {
    options: &'a Options<'a>,
    budget: &'a Budget,
    items: Vec<Item>,
    /// With their items.
    bodies: Vec<(Body, Option<usize>)>,
    grids: Vec<Grid>,
    /// Positions in `grids`.
    stacks: BTreeMap<LayoutKey, Vec<usize>>,
}

type Inserted = (Vec<Item>, BTreeMap<BodyId, Option<usize>>);

impl<'a> Builder<'a> {
    pub(super) fn new(options: &'a Options<'a>, budget: &'a Budget) -> Self {
        Self {
            options,
            budget,
            items: Vec::new(),
            bodies: Vec::new(),
            grids: Vec::new(),
            stacks: BTreeMap::new(),
        }
    }

    pub(super) fn add(&mut self, draft: Draft) -> Result<()> {
        let (mut item, geometry, options) = (draft.item, draft.geometry, self.options);
        let in_pixels = match &geometry {
            Geometry::Object(figures) => bounds_of(figures),
            Geometry::Cells(lattice, stamps) => (stamps.iter())
                .map(|it| lattice.bounds(&it.cells, bounds_of(&it.figures)))
                .fold(Bounds::EMPTY, Bounds::union),
        };
        item.bounds = options.place_bounds(in_pixels);
        let about_center = |figures: &[Figure]| {
            let center = options.scaled(in_pixels.center());
            mapped(figures, &|point| options.scaled(point) - center)
        };
        if let (Geometry::Object(figures), None) = (&geometry, &item.fault) {
            item.shape = shape_of(&about_center(figures), None, self.budget).ok();
        }
        if let Some(roles) = options.roles {
            item.role = roles(&item);
        }
        let built = match (item.fault.clone(), geometry) {
            _ if item.role == Role::Ignored => self.budget.check(),
            (Some(fault), _) => Err(fault),
            (None, Geometry::Object(figures)) => {
                let whole = item.shape.clone().filter(|_| item.role != Role::OneWay);
                (whole.map_or_else(|| self.shape(&about_center(&figures), item.role), Ok))
                    .and_then(|shape| self.add_body(shape, item.position(), item.role))
            }
            (None, Geometry::Cells(lattice, stamps)) => {
                (stamps.iter()).try_for_each(|stamp| self.add_cells(&lattice, stamp, item.role))
            }
        };
        built.map_err(|error| item.locate(error))?;
        self.items.push(item);
        Ok(())
    }

    fn add_cells(&mut self, lattice: &Lattice, stamp: &Stamp, role: Role) -> Result<()> {
        let (options, Vec2 { x, y }) = (self.options, lattice.size);
        if x <= 0.0 || y <= 0.0 {
            return Err(fault!("the cells must have a size, but are {x} by {y}"));
        }
        let weld = options.weld.unwrap_or(USUAL_WELD * min(x, y));
        let weld = min(weld, GREATEST_WELD * min(x, y));
        if lattice.orientation == Orientation::Orthogonal {
            return self.add_tiles(lattice, stamp, role, weld * options.scale);
        }
        // A tile map's cells are rectangles, so each of these is a body. They are welded.
        let vertices = lattice.vertices();
        let snapped = Vec::from_iter(stamp.figures.iter().map(|it| it.snapped(&vertices, weld)));
        let shape = self.shape(&mapped(&snapped, &|point| options.scaled(point)), role)?;
        (stamp.cells.iter()).try_for_each(|&cell| {
            self.add_body(shape.clone(), options.place(lattice.corner(cell)), role)
        })
    }

    /// A cell that is taken goes to another map, and a shape that is round or too large for a tile
    /// becomes a body in each cell. All of them are welded.
    fn add_tiles(&mut self, lattice: &Lattice, stamp: &Stamp, role: Role, weld: f64) -> Result<()> {
        let (options, Lattice { origin, size, .. }) = (self.options, *lattice);
        let first = Vec2::new((origin.x / size.x).floor(), (origin.y / size.y).floor());
        let layout = Layout {
            cell_size: size * options.scale,
            position: options.place(origin - Vec2::new(first.x * size.x, first.y * size.y)),
            sensor: (role == Role::Sensor).then_some(self.items.len()),
        };
        let in_map = |&[x, y]: &Cell| {
            let whole = |at: f64| i32::try_from(at as i64).ok();
            let (x, y) = (
                whole(first.x + f64::from(x))?,
                whole(first.y + f64::from(y))?,
            );
            Some([x, if options.y_up { !y } else { y }])
        };
        let cells: Option<Vec<Cell>> = stamp.cells.iter().map(in_map).collect();
        let mut cells =
            cells.ok_or_else(|| fault!("a cell is more than 2³¹ cells from the origin"))?;
        // A map's cell starts at its least corner.
        let lift = Vec2::Y
            * if options.y_up {
                layout.cell_size.y
            } else {
                0.0
            };
        let shape = self.shape(
            &mapped(&stamp.figures, &|it| options.scaled(it) + lift),
            role,
        )?;
        // Only a cell that is not simply full lists its edges.
        if role == Role::OneWay
            || !stamp
                .figures
                .iter()
                .any(|it| it.fills(size, weld / options.scale))
        {
            let points = stamp.figures.iter().map(Figure::len).sum::<usize>();
            self.budget.spend(cells.len(), points * cost::POINT)?;
        }

        let stack = self.stacks.entry(layout.key()).or_default();
        for height in 0..MOST_STACKED {
            if cells.is_empty() {
                break;
            }
            if height == stack.len() {
                stack.push(self.grids.len());
                self.grids.push(Grid::new(layout, weld)?);
            }
            let grid = &mut self.grids[stack[height]];
            if !grid.fill(&mut cells, &shape, self.items.len(), self.budget)? {
                break;
            }
        }
        cells.into_iter().try_for_each(|[x, y]| {
            let size = layout.cell_size;
            let corner = Vec2::new(f64::from(x) * size.x, f64::from(y) * size.y);
            self.add_body(shape.clone(), layout.position + corner, role)
        })
    }

    /// For the item that is being added.
    fn add_body(&mut self, shape: Shape, position: Vec2, role: Role) -> Result<()> {
        self.budget.spend(1, cost::RECORD)?;
        let body = self.body(shape, position, role == Role::Sensor);
        self.bodies.push((body, Some(self.items.len())));
        Ok(())
    }

    pub(super) fn insert_into(mut self, world: &mut World) -> Result<Inserted> {
        let mut bodies = Vec::new();
        for grid in std::mem::take(&mut self.grids)
            .into_iter()
            .filter(|it| !it.is_empty())
        {
            let (position, sensor) = (grid.layout.position, grid.layout.sensor);
            bodies.push((self.body(grid.shape()?, position, sensor.is_some()), sensor));
        }
        bodies.append(&mut self.bodies);
        world.check_room(bodies.len()).map_err(LevelError::new)?;
        for (body, item) in &bodies {
            let fits = check::pose(body.pose).and_then(|pose| world.check(&body.shape, pose, true));
            fits.map_err(LevelError::new).map_err(|error| match item {
                Some(item) => self.items[*item].locate(error),
                None => error,
            })?;
        }
        let mut ids = BTreeMap::new();
        for (body, item) in bodies {
            let id = world.insert(body).map_err(LevelError::new)?;
            ids.insert(id, item);
            if let Some(item) = item
                .map(|item| &mut self.items[item])
                .filter(|it| it.shape.is_some())
            {
                item.body = Some(id);
            }
        }
        Ok((self.items, ids))
    }

    fn shape(&self, figures: &[Figure], role: Role) -> Result<Shape> {
        let up = if self.options.y_up { Vec2::Y } else { -Vec2::Y };
        shape_of(figures, (role == Role::OneWay).then_some(up), self.budget)
    }

    fn body(&self, shape: Shape, position: Vec2, is_sensor: bool) -> Body {
        let body = Body::fixed(shape, Pose::at(position)).with_filter(self.options.filter);
        if is_sensor {
            body.sensor()
        } else {
            body.welded()
        }
    }
}

fn mapped(figures: &[Figure], map: &dyn Fn(Vec2) -> Vec2) -> Vec<Figure> {
    figures.iter().map(|it| it.mapped(map)).collect()
}

fn bounds_of(figures: &[Figure]) -> Bounds {
    figures
        .iter()
        .map(Figure::bounds)
        .fold(Bounds::EMPTY, Bounds::union)
}
