//! From what a reader finds, in pixels with y down, to items and bodies.

use std::collections::BTreeMap;

use super::error::{LevelError, Result, fault};
use super::figure::{Figure, shape_of};
use super::grid::{Cell, Grid, Layout};
use super::item::{Item, Role};
use super::options::Options;
use crate::math::min;
use crate::{Body, BodyId, Bounds, Pose, Shape, Vec2, World};

/// As shares of a tile's shorter side.
const USUAL_WELD: f64 = 1.0 / 32.0;
const GREATEST_WELD: f64 = 1.0 / 4.0;

pub(super) struct Builder<'a> {
    pub options: Options<'a>,
    items: Vec<Item>,
    /// With their items.
    bodies: Vec<(Body, usize)>,
    grids: Vec<Grid>,
}

/// Cells of a layer that look alike.
pub(super) struct Stamp {
    /// From a cell's top left corner.
    pub figures: Vec<Figure>,
    pub cells: Vec<Cell>,
}

type Inserted = (Vec<Item>, BTreeMap<BodyId, Option<usize>>);

impl<'a> Builder<'a> {
    pub(super) fn new(options: Options<'a>) -> Self {
        Self {
            options,
            items: Vec::new(),
            bodies: Vec::new(),
            grids: Vec::new(),
        }
    }

    pub(super) fn add_object(&mut self, mut item: Item, figures: &[Figure]) -> Result<()> {
        let mapped =
            |map: &dyn Fn(Vec2) -> Vec2| Vec::from_iter(figures.iter().map(|it| it.mapped(map)));
        item.bounds = bounds_of(&mapped(&|point| self.to_world(point)));
        let figures = mapped(&|point| self.to_world(point) - item.position());
        item.shape = shape_of(&figures, None).ok();
        item.role = (self.options.roles)(&item);
        if item.role != Role::Ignored {
            let body = self.body(self.shape(&figures, item.role)?, item.position(), item.role);
            self.bodies.push((body, self.items.len()));
        }
        self.items.push(item);
        Ok(())
    }

    /// `origin` is the top left corner of cell `[0, 0]`.
    pub(super) fn add_cells(
        &mut self,
        mut item: Item,
        [origin, size]: [Vec2; 2],
        stamps: Vec<Stamp>,
    ) -> Result<()> {
        if size.x <= 0.0 || size.y <= 0.0 {
            return Err(fault!(
                "the cells must have a size, but are {} by {}",
                size.x,
                size.y
            ));
        }
        let corner =
            |[x, y]: Cell| origin + Vec2::new(f64::from(x) * size.x, f64::from(y) * size.y);
        for stamp in &stamps {
            let Bounds { min, max } = bounds_of(&stamp.figures);
            let bounds = |&cell| {
                Bounds::new(
                    self.to_world(corner(cell) + min),
                    self.to_world(corner(cell) + max),
                )
            };
            item.bounds = stamp
                .cells
                .iter()
                .map(bounds)
                .fold(item.bounds, Bounds::union);
        }
        item.role = (self.options.roles)(&item);
        let (role, index, y_up) = (item.role, self.items.len(), self.options.y_up);
        self.items.push(item);
        if role == Role::Ignored {
            return Ok(());
        }

        let first = Vec2::new((origin.x / size.x).floor(), (origin.y / size.y).floor());
        let layout = Layout {
            cell_size: size * self.options.scale,
            position: self.to_world(origin - Vec2::new(first.x * size.x, first.y * size.y)),
            sensor: (role == Role::Sensor).then_some(index),
        };
        let in_map = |[x, y]: Cell| {
            let [x, y] =
                [first.x + f64::from(x), first.y + f64::from(y)].map(|it| i32::try_from(it as i64));
            let cell = x
                .ok()
                .zip(y.ok())
                .map(|(x, y)| [x, if y_up { !y } else { y }]);
            cell.ok_or_else(|| fault!("a cell is more than 2³¹ cells from the origin"))
        };
        // A map's cell starts at its least corner.
        let lift = if y_up {
            Vec2::Y * layout.cell_size.y
        } else {
            Vec2::ZERO
        };
        for Stamp { figures, cells } in stamps {
            let figures = Vec::from_iter(
                figures
                    .iter()
                    .map(|it| it.mapped(|p| self.to_world(p) + lift)),
            );
            let cells = cells.into_iter().map(in_map).collect::<Result<_>>()?;
            self.stamp(layout, &self.shape(&figures, role)?, cells, index)?;
        }
        Ok(())
    }

    /// A cell that is taken goes to another map, and a shape that is round or too large for a tile
    /// becomes a body in each cell. All of them are welded.
    fn stamp(
        &mut self,
        layout: Layout,
        shape: &Shape,
        mut cells: Vec<Cell>,
        item: usize,
    ) -> Result<()> {
        let mut grids = self.grids.iter_mut().filter(|grid| grid.layout == layout);
        if grids
            .try_for_each(|grid| grid.fill(&mut cells, shape, item))
            .is_ok()
            && !cells.is_empty()
        {
            let side = min(layout.cell_size.x, layout.cell_size.y);
            let weld = (self.options.weld).map_or(USUAL_WELD * side, |it| it * self.options.scale);
            let mut grid =
                Grid::new(layout, min(weld, GREATEST_WELD * side)).map_err(LevelError::new)?;
            self.grids
                .extend(grid.fill(&mut cells, shape, item).ok().map(|()| grid));
        }
        for [x, y] in cells {
            let corner = Vec2::new(
                f64::from(x) * layout.cell_size.x,
                f64::from(y) * layout.cell_size.y,
            );
            let body = self.body(
                shape.clone(),
                layout.position + corner,
                self.items[item].role,
            );
            self.bodies.push((body, item));
        }
        Ok(())
    }

    pub(super) fn insert_into(mut self, world: &mut World) -> Result<Inserted> {
        let mut bodies = Vec::new();
        for grid in &self.grids {
            let Layout {
                position, sensor, ..
            } = grid.layout;
            let role = sensor.map_or(Role::Solid, |_| Role::Sensor);
            bodies.push((
                self.body(grid.shape().map_err(LevelError::new)?, position, role),
                sensor,
            ));
        }
        bodies.extend(
            self.bodies
                .into_iter()
                .map(|(body, item)| (body, Some(item))),
        );
        world.check_room(bodies.len()).map_err(LevelError::new)?;
        for (body, item) in &bodies {
            let fits = crate::math::check::pose(body.pose)
                .and_then(|pose| world.check(&body.shape, pose, true));
            fits.map_err(|error| match item.map(|item| &self.items[item]) {
                Some(Item {
                    layer, id, name, ..
                }) => fault!("layer {layer:?}: object {id} {name:?}: {error}"),
                None => LevelError::new(error),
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

    fn to_world(&self, Vec2 { x, y }: Vec2) -> Vec2 {
        Vec2::new(x, if self.options.y_up { 0.0 - y } else { y }) * self.options.scale
    }

    fn shape(&self, figures: &[Figure], role: Role) -> Result<Shape> {
        let up = if self.options.y_up { Vec2::Y } else { -Vec2::Y };
        shape_of(figures, (role == Role::OneWay).then_some(up)).map_err(LevelError::new)
    }

    fn body(&self, shape: Shape, position: Vec2, role: Role) -> Body {
        let body = Body::fixed(shape, Pose::at(position)).with_filter(self.options.filter);
        if role == Role::Sensor {
            body.sensor()
        } else {
            body.welded()
        }
    }
}

fn bounds_of(figures: &[Figure]) -> Bounds {
    figures
        .iter()
        .map(Figure::bounds)
        .fold(Bounds::EMPTY, Bounds::union)
}
