//! What a ray does at tangents, corners, seams, surfaces and great distances.

use hitgrid::query::{self, Hit, Ray};
use hitgrid::{Error, Part, Pose, Rot, Shape, TileSet, Vec2};

use crate::common::dice::{Dice, Style};

type Outcome = Result<(), Error>;

fn cast(ray: Ray, shape: &Shape) -> Option<Hit> {
    query::cast_ray(ray, shape, Pose::IDENTITY).unwrap()
}

fn distance(origin: [f64; 2], direction: [f64; 2], shape: &Shape) -> Option<f64> {
    cast(Ray::new(origin, direction).unwrap(), shape).map(|hit| hit.distance())
}

/// Shapes that all hold the origin, and reach from -1 to 1 along the x axis.
fn solids() -> Result<Vec<Shape>, Error> {
    let notched = [
        [-1.0, -1.0],
        [1.0, -1.0],
        [1.0, 1.0],
        [0.0, 0.5],
        [-1.0, 1.0],
    ];
    let half = Shape::rectangle(1.0, 2.0)?;
    let ball = Shape::circle(0.75)?;
    Ok(vec![
        Shape::circle(1.0)?,
        Shape::rectangle(2.0, 2.0)?,
        Shape::rectangle(1.0, 1.0)?.rounded(0.5)?,
        Shape::capsule([0.0, -1.0], [0.0, 1.0], 1.0)?,
        Shape::capsule([-0.5, 0.0], [0.5, 0.0], 0.5)?,
        Shape::line([0.0, 0.0], [0.0, 1.0])?.rounded(1.0)?,
        Shape::polygon(notched)?,
        Shape::polygon(notched.map(|p| Vec2::from(p) / 2.0))?.rounded(0.5)?,
        Shape::polyline([[-0.5, 0.0], [0.0, 0.0], [0.5, 0.0]])?.rounded(0.5)?,
        Shape::tiles([1.0, 1.0], [[-1, -1], [0, -1], [-1, 0], [0, 0]])?,
        Shape::compound([-0.5, 0.5].map(|x| (Pose::at([x, 0.0]), half.clone())))?,
        Shape::compound([-0.25, 0.25].map(|x| (Pose::at([x, 0.0]), ball.clone())))?,
    ])
}

#[test]
fn from_outside_inside_and_on_the_surface() -> Outcome {
    for shape in &solids()? {
        let hit = cast(Ray::new([-3.0, 0.0], [7.0, 0.0])?, shape).unwrap();
        let seen = (hit.distance(), hit.point(), hit.normal(), hit.fraction());
        assert_eq!(seen, (2.0, -Vec2::X, -Vec2::X, None), "{shape:?}");
        assert!(!hit.started_inside());
        assert_eq!(distance([3.0, 0.0], [1.0, 0.0], shape), None, "{shape:?}");

        let inside = Ray::new([0.0, 0.0], [1.0, 0.0])?;
        let hit = cast(inside, shape).unwrap();
        assert_eq!(
            (hit.distance(), hit.started_inside()),
            (0.0, true),
            "{shape:?}"
        );
        let hit = cast(inside.outlines_only(), shape).unwrap();
        let seen = (hit.distance(), hit.normal(), hit.started_inside());
        assert_eq!(seen, (1.0, Vec2::X, true), "{shape:?}");

        let hit = cast(Ray::new([1.0, 0.0], [-1.0, 0.25])?, shape).unwrap();
        assert_eq!(
            (hit.distance(), hit.started_inside()),
            (0.0, false),
            "{shape:?}"
        );
        assert_eq!(distance([1.0, 0.0], [1.0, 1.0], shape), None, "{shape:?}");
        assert_eq!(distance([1.0, 0.0], [0.0, 1.0], shape), None, "{shape:?}");
    }
    Ok(())
}

#[test]
fn the_greatest_distance_is_closed_and_changes_nothing_within_it() -> Outcome {
    for shape in &solids()? {
        let hit = cast(Ray::between([-3.0, 0.0], [-1.0, 0.0])?, shape);
        assert_eq!(hit.and_then(|hit| hit.fraction()), Some(1.0), "{shape:?}");

        let ray = Ray::new([-3.1, 0.7], [1.0, -0.3])?;
        let full = cast(ray, shape).unwrap();
        let cut = cast(ray.with_max_distance(full.distance())?, shape).unwrap();
        assert_eq!((cut.point(), cut.normal()), (full.point(), full.normal()));
        assert_eq!(
            cast(ray.with_max_distance(full.distance().next_down())?, shape),
            None
        );
    }
    Ok(())
}

#[test]
fn tangents_corners_and_collinear_rays_hit() -> Outcome {
    let (circle, square) = (Shape::circle(5.0)?, Shape::rectangle(2.0, 2.0)?);
    assert_eq!(distance([-5.0, 10.0], [4.0, -3.0], &circle), Some(10.0));
    assert_eq!(distance([-9.0, 5f64.next_up()], [1.0, 0.0], &circle), None);
    assert_eq!(distance([-3.0, 4.0], [4.0, -3.0], &square), Some(5.0));
    assert_eq!(distance([-3.0, 1.0], [1.0, 0.0], &square), Some(2.0));
    assert_eq!(distance([-3.0, 1f64.next_up()], [1.0, 0.0], &square), None);
    assert_eq!(
        distance([-3.0, -4.0], [3.0, 4.0], &Shape::point()),
        Some(5.0)
    );
    for thin in [
        Shape::segment([3.0, 4.0], [6.0, 8.0])?,
        Shape::polyline([[9.0, 0.0], [6.0, 8.0], [3.0, 4.0]])?,
    ] {
        let hit = cast(Ray::new([0.0, 0.0], [3.0, 4.0])?, &thin).unwrap();
        assert_eq!((hit.distance(), hit.normal()), (5.0, Vec2::new(-0.6, -0.8)));
    }
    Ok(())
}

#[test]
fn a_far_origin_does_not_blur_a_small_shape() -> Outcome {
    for shape in &solids()? {
        let near = cast(Ray::new([-3.0, 0.3], [1.0, 0.0])?, shape).unwrap();
        let far = cast(Ray::new([-1e9, 0.3], [1.0, 0.0])?, shape).unwrap();
        assert!(far.point().distance(near.point()) < 1e-14, "{shape:?}");
        assert!(far.normal().distance(near.normal()) < 1e-14, "{shape:?}");
        assert!((far.distance() - near.distance() - (1e9 - 3.0)).abs() < 3e-7);
    }
    Ok(())
}

#[test]
fn nothing_leaks_through_a_shared_vertex() -> Outcome {
    let points: Vec<Vec2> = (0..24)
        .map(|i| Rot::from_degrees(15.0 * f64::from(i)).apply([3.0 + f64::from(i % 2) / 7.0, 0.0]))
        .collect();
    let cage = Shape::closed_polyline(&points)?;
    let bars = (0..24).map(|i| Shape::segment(points[i], points[(i + 1) % 24]));
    let bars = bars.collect::<Result<Vec<_>, _>>()?;
    for step in 0..200 {
        let k = f64::from(step);
        let pose = Pose::new([k * 0.37, -k * 1.1], Rot::from_radians(k));
        let origin = pose.apply([(k * 1.3).sin(), (k * 0.7).cos()]);
        for &vertex in &points {
            let ray = Ray::new(origin, pose.apply(vertex) - origin)?;
            let hits = |shape: &Shape| query::cast_ray(ray, shape, pose).unwrap().is_some();
            assert!(hits(&cage) && hits(&cage.rounded(1e-9)?) && bars.iter().any(hits));
        }
    }
    Ok(())
}

#[test]
fn a_bounced_ray_does_not_hit_where_it_left() -> Outcome {
    for shape in &solids()?[..6] {
        for k in (0..200).map(f64::from) {
            let pose = Pose::new([k * 31.7, k * -0.9], Rot::from_radians(k));
            let origin = pose.apply([-4.0, 3.0 * k.sin()]);
            let ray = Ray::new(origin, pose.position() - origin)?;
            let hit = query::cast_ray(ray, shape, pose)?.unwrap();
            let bounced =
                ray.direction() - hit.normal() * (2.0 * hit.normal().dot(ray.direction()));
            assert_eq!(
                query::cast_ray(Ray::new(hit.point(), bounced)?, shape, pose)?,
                None
            );
        }
    }
    Ok(())
}

#[test]
fn planes() -> Outcome {
    let ground = Shape::half_plane([0.0, 0.0], [0.0, 3.0])?;
    assert_eq!(distance([0.0, 4.0], [3.0, -4.0], &ground), Some(5.0));
    assert_eq!(distance([0.0, 4.0], [1.0, 0.0], &ground), None);
    assert_eq!(distance([0.0, 4.0], [1.0, -1e-320], &ground), None);
    assert_eq!(distance([0.0, -4.0], [0.0, 1.0], &ground), Some(0.0));
    assert_eq!(
        cast(Ray::new([0.0, -4.0], [1.0, -1.0])?.outlines_only(), &ground),
        None
    );
    let line = Shape::line([0.0, 0.0], [1.0, 0.0])?;
    let hit = cast(Ray::new([0.0, -4.0], [3.0, 4.0])?, &line).unwrap();
    assert_eq!((hit.distance(), hit.normal()), (5.0, -Vec2::Y));
    Ok(())
}

#[test]
fn parts_and_one_sided_edges() -> Outcome {
    let down = Ray::new([2.5, 3.0], [0.0, -1.0])?;
    let tiles = Shape::tiles([1.0, 1.0], (0..5).map(|x| [x, 0]))?;
    assert_eq!(
        cast(down, &tiles).map(|hit| hit.part()),
        Some(Part::Tile([2, 0]))
    );
    assert_eq!(cast(down, &Shape::tiles([1.0, 1.0], [[0; 2]; 0])?), None);
    let ledge = Shape::polyline([[0.0, 0.0], [2.0, 0.0], [4.0, 0.0]])?.one_sided()?;
    assert!(matches!(
        cast(down, &ledge).unwrap().part(),
        Part::Edge { index: 1, .. }
    ));
    for ledge in [ledge.rounded(0.25)?, ledge] {
        assert_eq!(distance([2.0, -3.0], [0.0, 1.0], &ledge), None);
        assert_eq!(distance([-3.0, 0.0], [1.0, 0.0], &ledge), None);
    }
    Ok(())
}

#[test]
fn bad_rays_are_refused() -> Outcome {
    assert!(matches!(
        Ray::new([0.0, 0.0], [0.0, 0.0]),
        Err(Error::NoDirection { .. })
    ));
    assert!(matches!(
        Ray::between([1.0, 1.0], [1.0, 1.0]),
        Err(Error::NoDirection { .. })
    ));
    assert!(matches!(
        Ray::new([f64::NAN, 0.0], [1.0, 0.0]),
        Err(Error::NotFinite { .. })
    ));
    assert!(matches!(
        Ray::new([2e12, 0.0], [1.0, 0.0]),
        Err(Error::OutOfRange { .. })
    ));
    let ray = Ray::new([-3.0, 0.0], [5e-324, 0.0])?;
    assert!(matches!(
        ray.with_max_distance(-1.0),
        Err(Error::Negative { .. })
    ));
    assert!(query::cast_ray(ray, &Shape::point(), Pose::at([f64::NAN, 0.0])).is_err());
    for length in [5e-324, f64::MAX] {
        assert_eq!(
            distance([-3.0, 0.0], [length, 0.0], &Shape::circle(1.0)?),
            Some(2.0)
        );
    }
    Ok(())
}

/// Clumps of cells, some far apart, so that a ray meets full, sparse and missing stretches of a map.
fn any_map(dice: &mut Dice) -> Result<Shape, Error> {
    let size = Vec2::new(dice.length(0.25, 1.0), dice.length(0.25, 1.0));
    let mut cells = Vec::new();
    for _ in 0..6 {
        let reach = dice.pick(&[4, 12, 150]);
        let [x, y] = [(); 2].map(|()| dice.below(2 * reach) as i32 - reach as i32);
        cells.extend((0..12).map(|_| dice.cell()).map(|[i, j]| [x + i, y + j]));
    }
    if dice.one_in(2) {
        return Shape::tiles(size, cells);
    }
    let (mut set, corner) = (TileSet::new(size, 0.0)?, Vec2::new(size.x, 0.0));
    let block = set.add(Shape::polygon([Vec2::ZERO, corner, size, size - corner])?)?;
    let tiles = [
        block,
        block,
        set.add(Shape::polygon([Vec2::ZERO, corner, size])?)?,
        set.add(Shape::polygon([Vec2::ZERO, corner, size / 2.0])?)?
            .transposed(),
        set.add(Shape::segment(size - corner, size)?.one_sided()?)?,
        set.add(Shape::segment(corner, size / 2.0)?)?,
    ];
    Shape::tile_map(
        &set,
        cells.into_iter().map(|cell| (cell, dice.pick(&tiles))),
    )
}

#[test]
fn a_ray_agrees_with_a_cast_of_a_point_whatever_its_length() -> Outcome {
    let mut hits = 0;
    for seed in 0..1200 {
        let mut dice = Dice::new(seed, [Style::Smooth, Style::Lattice][seed as usize % 2]);
        let shape = match dice.one_in(2) {
            true => any_map(&mut dice)?,
            false => dice.shape(4.0),
        };
        let pose = dice.pose(2.0);
        for _ in 0..60 {
            let reach = dice.pick(&[4.0, 4.0, 90.0]);
            let (from, to) = (dice.point(reach), dice.point(4.0));
            let Ok(ray) = Ray::new(from, to - from) else {
                continue;
            };
            let hit = query::cast_ray(ray, &shape, pose)?;
            let far = (to - from) * 65_536.0;
            let cast = query::cast_shape(&Shape::point(), Pose::at(from), far, &shape, pose)?;
            let cast = cast.filter(|_| hit.is_none_or(|hit| hit.distance() < far.length()));
            let agrees = hit.zip(cast).map_or(hit == cast, |(hit, cast)| {
                (hit.distance() - cast.distance()).abs() < 1e-9
                    // At a corner of a convex shape, either face may give the normal.
&& (hit.part() == Part::Whole || hit.normal().distance(cast.normal()) < 1e-9)
                    && (hit.part(), hit.started_inside()) == (cast.part(), cast.started_inside())
            });
            assert!(agrees, "seed {seed}: {ray:?}, {hit:?}, {cast:?}");

            let ray = [ray, ray.outlines_only()][dice.below(2)];
            let seen = |hit: Hit| (hit.distance(), hit.point(), hit.normal(), hit.part());
            let whole = query::cast_ray(ray, &shape, pose)?.map(seen);
            let length = whole.map_or(1.0, |hit| hit.0);
            for limit in [length, length.next_down().max(0.0), dice.length(0.25, 9.0)] {
                let cut = query::cast_ray(ray.with_max_distance(limit)?, &shape, pose)?;
                assert_eq!(
                    cut.map(seen),
                    whole.filter(|it| it.0 <= limit),
                    "seed {seed}"
                );
            }
            hits += usize::from(whole.is_some());
        }
    }
    assert!(hits > 20_000, "{hits}");
    Ok(())
}

#[cfg(feature = "counter")]
#[test]
fn a_ray_on_a_map_looks_at_little_but_the_cells_that_it_crosses() -> Outcome {
    let cave = (0..500).flat_map(|y| (0..1000).map(move |x| [x, y]));
    let cave = Shape::tiles([1.0, 1.0], cave.filter(|[x, y]| x % 20 == 0 || y % 20 == 0))?;
    let ends = Shape::tiles([1.0, 1.0], [[i32::MIN, 0], [i32::MAX, 0]])?;
    for (map, origin, part, most) in [
        (&cave, [501.5, 241.3], [520, 241], 30),
        (&ends, [0.5, 0.3], [i32::MAX, 0], 100),
        (&ends, [0.5, 1e-9], [i32::MAX, 0], 200),
    ] {
        let before = hitgrid::work_done();
        let hit = cast(Ray::new(origin, [1.0, 1e-10])?, map);
        assert_eq!(hit.map(|hit| hit.part()), Some(Part::Tile(part)));
        let work = hitgrid::work_done() - before;
        assert!(work <= most, "{work}");
    }
    Ok(())
}
