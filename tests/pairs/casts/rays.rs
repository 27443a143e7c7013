//! What a ray does at tangents, corners, seams, surfaces and great distances.

use hitgrid::query::{self, Hit, Ray};
use hitgrid::{Error, Part, Pose, Rot, Shape, Vec2};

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
