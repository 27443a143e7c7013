//! Drawings lie on the surfaces that they show, and within their views.

use hitgrid::draw::{Drawing, Options, Subject};
use hitgrid::{Body, Bounds, Error, Pose, Rot, Shape, Vec2, World, query};

#[test]
fn a_rounded_outline_is_closed_and_a_radius_from_its_core() -> Result<(), Error> {
    let pose = Pose::new([3., -2.], Rot::from_degrees(25.));
    let crown = [[0., 0.], [8., 0.], [8., 8.], [4., 6.], [0., 8.]];
    for core in [
        Shape::segment([0., 0.], [2., 1.])?,
        Shape::rectangle(2., 1.)?,
        Shape::polygon_with_holes(crown, [[[2., 1.], [6., 1.], [4., 4.]]])?,
        Shape::polyline(crown)?,
        Shape::tiles([1., 1.], [[0, 0], [1, 0], [1, 1]])?,
    ] {
        let mut world = World::new();
        world.insert(Body::new(core.rounded(0.25)?, pose))?;
        let drawing = Drawing::new(&world, [].iter(), Options::new());
        assert!(drawing.lines().len() >= 4);
        for line in drawing.lines() {
            let distance = query::distance(&core, pose, &Shape::point(), Pose::at(line.a()))?;
            assert!((distance - 0.25).abs() < 1e-12, "{core:?}: {line:?}");
            assert!((drawing.lines().iter()).any(|next| next.a().distance(line.b()) < 1e-12));
        }
    }
    Ok(())
}

#[test]
fn an_endless_line_is_clipped_to_the_view() -> Result<(), Error> {
    let mut world = World::new();
    let id = world.insert(Body::fixed(
        Shape::line([1e9, 1.], [2e9, 1.])?,
        Pose::IDENTITY,
    ))?;
    let options = Options::new().with_view(Bounds::new([-2., -2.], [2., 2.]))?;
    let drawing = Drawing::new(&world, [].iter(), options);
    let [line] = drawing.lines() else {
        panic!("{drawing:?}")
    };
    assert!(line.a().distance(Vec2::new(2., 1.)) < 1e-12);
    assert!(line.b().distance(Vec2::new(-2., 1.)) < 1e-12);
    assert_eq!(
        (line.subject(), line.body()),
        (Subject::FixedBody, Some(id))
    );
    assert!(
        Options::new()
            .with_view(Bounds::new([0., 0.], [1., 0.]))
            .is_err()
    );
    Ok(())
}

#[test]
fn contacts_and_cells_are_where_the_step_left_them() -> Result<(), Error> {
    let mut world = World::new();
    for x in [0.3, 1.8] {
        world.insert(Body::new(Shape::circle(1.)?, Pose::at([x, 0.3])))?;
    }
    let contacts = world.step();
    let options = Options::new()
        .with(Subject::Cell)
        .without(Subject::MovingBody);
    let options = options.with_view(Bounds::new([-99., -99.], [99., 99.]))?;
    let drawing = Drawing::new(&world, &contacts, options.with_normal_length(2.)?);
    let point = contacts.get(0).unwrap().points()[0].position();
    let [dot] = drawing.circles() else {
        panic!("{drawing:?}")
    };
    assert_eq!(
        (dot.subject(), dot.center()),
        (Subject::ContactPoint, point)
    );
    let (normal, sides) = drawing.lines().split_last().unwrap();
    assert_eq!((normal.a(), normal.b()), (point, point + Vec2::X * 2.));
    let cells: Vec<_> = sides
        .chunks(4)
        .map(|side| Bounds::new(side[0].a(), side[2].a()))
        .collect();
    assert_eq!(cells.len(), 2);
    for corner in [[-0.7, -0.7], [0.8, -0.7]] {
        assert!(cells.iter().any(|cell| cell.contains(corner)));
    }
    Ok(())
}

#[test]
fn tiny_bodies_get_cells_in_proportion_to_their_gaps() -> Result<(), Error> {
    for shape in [Shape::point(), Shape::circle(1e-6)?] {
        let mut world = World::new();
        for index in 0..1600 {
            let at = [index % 40, index / 40].map(f64::from);
            world.insert(Body::new(shape.clone(), Pose::at(at)))?;
        }
        let contacts = world.step();
        let options = Options::new()
            .with(Subject::Cell)
            .without(Subject::MovingBody);
        let drawing = Drawing::new(&world, &contacts, options);
        let side = &drawing.lines()[0];
        let length = (side.b() - side.a()).length();
        assert!((0.2..2.0).contains(&length), "{length}");
    }
    Ok(())
}

#[test]
fn a_world_of_no_size_still_has_a_view() -> Result<(), Error> {
    let mut world = World::new();
    for points in 0..2 {
        let svg = Drawing::new(&world, [].iter(), Options::new()).to_svg();
        assert!(svg.contains(r#"viewBox="0 0 1000 1000""#), "{svg}");
        assert_eq!(svg.matches(r#"<circle cx="500" cy="500""#).count(), points);
        world.insert(Body::new(Shape::point(), Pose::at([5., 5.])))?;
    }
    Ok(())
}

#[test]
fn a_periodic_world_is_drawn_as_one_period_with_its_images() {
    let mut world = World::new().with_period([Some(10.0), Some(8.0)]).unwrap();
    world
        .insert(Body::new(
            Shape::circle(1.0).unwrap(),
            Pose::at([-29.5, 84.0]),
        ))
        .unwrap();
    let drawing = Drawing::new(&world, [].iter(), Options::new());
    assert!(
        drawing
            .circles()
            .iter()
            .map(|it| it.center())
            .eq([[0.5, 4.0], [10.5, 4.0]].map(Vec2::from))
    );
    assert_eq!(
        drawing
            .lines()
            .iter()
            .filter(|it| it.subject() == Subject::Period)
            .count(),
        4
    );
    assert!(drawing.view().size().x < 11.0);
}
