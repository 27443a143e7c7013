//! Moves that pass through nothing.

use hitgrid::{BodyId, Error, Mover, Slide, Surface, Vec2};
use pyo3::prelude::*;

use super::World;
use super::filter::{Filter, QueryFilter};
use crate::errors::{Named, in_bulk, is_of_body};
use crate::input::{Arg, Argument, Batch, Maybe, Point, coordinates, ids, size, sizes};
use crate::output::{Listed, NOWHERE, Object, Record, array, part};
use crate::shape::Probes;

type Way = fn(Mover<'_>, &hitgrid::World, BodyId, Point) -> Result<Slide, Error>;

const SLIDING: Way = |mover, world, id, by| mover.move_and_slide(world, id, by);
const STRAIGHT: Way = |mover, world, id, by| mover.move_straight(world, id, by);

fn mover(skin: f64, filter: hitgrid::QueryFilter<'_>) -> PyResult<Mover<'_>> {
    Ok(Mover::new(skin).of("skin")?.with_filter(filter))
}

fn surfaces<'py>(py: Python<'py>, slides: &[Slide], list: fn(&Slide) -> &[Surface]) -> Object<'py> {
    let mut found = Listed::new(usize::MAX);
    (slides.iter().enumerate())
        .try_for_each(|(row, it)| found.add(row, list(it).iter().copied()))?;
    (found.matches(py, Surface::body)?)
        .points("normal", found.values.iter().map(Surface::normal))?
        .points("point", found.values.iter().map(Surface::point))?
        .column("part", found.values.iter().map(|it| part(it.part())))?
        .into_class("Surfaces")
}

fn slides<'py>(py: Python<'py>, (batch, slides): (Batch, Vec<Slide>)) -> Object<'py> {
    Record::of(py, &batch)
        .points("translation", slides.iter().map(Slide::translation))?
        .field("surfaces", surfaces(py, &slides, Slide::surfaces)?)?
        .field("supports", surfaces(py, &slides, Slide::supports)?)?
        .into_class("Slides")
}

impl World {
    fn try_moves(
        &self,
        ids: Arg<'_, '_>,
        translations: Arg<'_, '_>,
        skin: f64,
        filter: Filter<'_>,
        way: Way,
    ) -> PyResult<(Batch, Vec<Slide>)> {
        let (py, mut ids, mut by) = (
            ids.py(),
            self::ids("ids", ids)?,
            coordinates("translations", translations)?,
        );
        let batch = Batch::of([&mut ids, &mut by])?;
        let slides = self.ask(py, &batch, filter, |world, row, filter| {
            way(mover(skin, filter)?, world, *ids.get(row), *by.get(row)).map_err(|error| {
                if is_of_body(&error) {
                    ids.place(row)
                } else {
                    by.place(row)
                }
                .refusal(error)
            })
        })?;
        Ok((batch, slides))
    }
}

#[pymethods]
impl World {
    /// How far each body can go toward a translation, sliding along what is in its way.
    ///
    /// It keeps a gap of `skin`. No body is moved, so each meets the others where they are now.
    #[pyo3(signature = (ids, translations, skin = 0.01, *, filter = None))]
    fn slide<'py>(
        &self,
        ids: Arg<'_, 'py>,
        translations: Arg<'_, '_>,
        skin: f64,
        filter: Filter<'_>,
    ) -> Object<'py> {
        let (batch, slides) = self.try_moves(ids, translations, skin, filter, SLIDING)?;
        array(
            ids.py(),
            batch.dims(),
            slides
                .iter()
                .map(|it| Point::from(it.translation()))
                .collect(),
        )
    }

    /// As `slide`, with the surfaces that each body meets. With `straight`, it stops at the first.
    #[pyo3(signature = (ids, translations, skin = 0.01, *, straight = false, filter = None))]
    fn slide_bodies<'py>(
        &self,
        ids: Arg<'_, 'py>,
        translations: Arg<'_, '_>,
        skin: f64,
        straight: bool,
        filter: Filter<'_>,
    ) -> Object<'py> {
        let way = if straight { STRAIGHT } else { SLIDING };
        slides(
            ids.py(),
            self.try_moves(ids, translations, skin, filter, way)?,
        )
    }

    /// As `slide_bodies`, for a convex shape at each position that is no body.
    #[pyo3(signature = (shape, positions, translations, angles = None, *, skin = 0.01, filter = None))]
    fn slide_shapes<'py>(
        &self,
        shape: Arg<'_, 'py>,
        positions: Arg<'_, '_>,
        translations: Arg<'_, '_>,
        angles: Maybe<'_, '_>,
        skin: f64,
        filter: Filter<'_>,
    ) -> Object<'py> {
        let mut probes = Probes::read(shape, Some(positions), angles)?;
        let mut by = coordinates::<2>("translations", translations)?;
        let (py, batch) = (shape.py(), Batch::of([&mut probes, &mut by])?);
        let all = self.ask(py, &batch, filter, |world, row, filter| {
            (mover(skin, filter)?.slide_shape(
                world,
                probes.shape(row),
                probes.pose(row),
                *by.get(row),
            ))
            .at("shape", row)
        })?;
        slides(py, (batch, all))
    }

    /// A short translation that frees each body, or NaN if there is none within `max_distance`.
    ///
    /// No body is moved. With `came_from`, each stays on the side of every wall that this position is on.
    #[pyo3(signature = (ids, max_distance, skin = 0.01, *, came_from = None, filter = None))]
    fn push_out<'py>(
        &self,
        ids: Arg<'_, 'py>,
        max_distance: f64,
        skin: f64,
        came_from: Maybe<'_, '_>,
        filter: Filter<'_>,
    ) -> Object<'py> {
        let (py, mut ids, reach) = (
            ids.py(),
            self::ids("ids", ids)?,
            size("max_distance", max_distance)?,
        );
        let mut starts = came_from
            .map(|it| coordinates::<2>("came_from", it))
            .transpose()?;
        let batch = Batch::of([&mut ids, &mut starts])?;
        let pushes = self.ask(py, &batch, filter, |world, row, filter| {
            let (mover, id) = (mover(skin, filter)?, *ids.get(row));
            let push = match &starts {
                Some(starts) => mover.push_out_from(world, id, *starts.get(row), reach),
                None => mover.push_out(world, id, reach),
            };
            Ok(push
                .map_err(|error| ids.place(row).refusal(error))?
                .map_or(NOWHERE, Point::from))
        })?;
        array(py, batch.dims(), pushes)
    }

    /// Moves many convex bodies, each toward a translation, and returns the one that each made.
    ///
    /// They keep a gap of `skin` from each other and from all else, and pass through no other body. Two
    /// split a push in the ratio of their `shares`. The filter is one for all.
    #[pyo3(signature = (ids, translations, skin = 0.01, *, shares = None, filter = None))]
    fn move_crowd<'py>(
        &self,
        ids: Arg<'_, 'py>,
        translations: Arg<'_, '_>,
        skin: f64,
        shares: Maybe<'_, '_>,
        filter: Filter<'_>,
    ) -> Object<'py> {
        let (py, ids, filter) = (
            ids.py(),
            self::ids("ids", ids)?,
            QueryFilter::fit(filter, &Batch::default())?,
        );
        let (batch, rows) = (ids.batch(), 0..ids.values().len());
        let by = coordinates::<2>("translations", translations)?.fit(&batch)?;
        let wanted = Vec::from_iter(rows.clone().map(|row| Vec2::from(*by.get(row))));
        let shares = shares
            .map(|it| sizes("shares", it)?.fit(&batch))
            .transpose()?;
        let shares = shares.map(|it| Vec::from_iter(rows.map(|row| *it.get(row))));
        let made = self.change(py, |world| {
            filter.check(world)?;
            let mover = mover(skin, filter.get(0))?;
            match &shares {
                Some(shares) => {
                    (mover.move_crowd_with_shares(world, ids.values(), &wanted, shares))
                        .map_err(in_bulk("translations and shares"))
                }
                None => (mover.move_crowd(world, ids.values(), &wanted))
                    .map_err(in_bulk("translations")),
            }
        })?;
        array(
            py,
            batch.dims(),
            made.into_iter().map(Point::from).collect(),
        )
    }
}
