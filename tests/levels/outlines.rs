//! Polygons that touch or cross themselves, and round or thin outlines.

use hitgrid::level::{Level, Options, Role};
use hitgrid::query::Ray;
use hitgrid::{Bounds, QueryFilter, Vec2, World};

use crate::dice::{Dice, Style};
use crate::{assert_refused, is_solid, load_files, objects, row, tmx};

/// As an object, and as the shape of a tile.
fn loaded(points: &[Vec2], role: Role) -> [(World, Level); 2] {
    let text = Vec::from_iter(points.iter().map(|it| format!("{},{}", it.x, it.y))).join(" ");
    let object = format!(r#"<object><polygon points="{text}"/></object>"#);
    let tile = format!(r#"<tile id="0"><objectgroup>{object}</objectgroup></tile>"#);
    let options = Options::new().with_weld(0.0).unwrap().with_layer("A", role);
    [objects("A", &object), row("A", "1")].map(|layer| {
        load_files(&[("a.tmx", &tmx(&tile, &layer))], options)
            .unwrap_or_else(|error| panic!("{text}: {error}"))
    })
}

#[test]
fn a_scribble_is_filled_by_the_even_odd_rule() {
    let mut dice = Dice::new(20, Style::Smooth);
    for round in 0..200 {
        // On a coarse lattice, edges often touch and run along each other.
        let step = [4.0, 0.01][round % 2];
        let mut coordinate = || (dice.range(0.0, 16.0) / step).round() * step;
        let points =
            Vec::from_iter((0..4 + round % 11).map(|_| Vec2::new(coordinate(), coordinate())));
        let both = loaded(&points, Role::Solid);
        for _ in 0..50 {
            let at = Vec2::new(dice.range(0.0, 16.0), dice.range(0.0, 16.0));
            let edges = points.iter().zip(points.iter().cycle().skip(1));
            let crosses = |(a, b): &(&Vec2, &Vec2)| {
                (a.y > at.y) != (b.y > at.y)
                    && at.x < a.x + (at.y - a.y) / (b.y - a.y) * (b.x - a.x)
            };
            let expected = edges.filter(crosses).count() % 2 == 1;
            assert_eq!(
                both.each_ref().map(|it| is_solid(it, at)),
                [expected; 2],
                "{points:?} at {at:?}"
            );
        }
    }
}

fn drop_to((world, _): &(World, Level), from: [f64; 2]) -> Option<f64> {
    let hit = world.cast_ray(Ray::new(from, Vec2::Y).unwrap(), QueryFilter::new());
    hit.map(|it| it.point().y)
}

#[test]
fn a_one_way_room_has_a_roof_and_a_floor() {
    let room = [
        [0, 0],
        [12, 0],
        [12, 12],
        [0, 12],
        [0, 0],
        [4, 4],
        [4, 8],
        [8, 8],
        [8, 4],
        [4, 4],
    ];
    for level in loaded(&room.map(|it| it.map(f64::from).into()), Role::OneWay) {
        assert_eq!(
            [-1.0, 1.0, 9.0].map(|y| drop_to(&level, [6.0, y])),
            [Some(0.0), Some(8.0), None]
        );
    }
}

#[test]
fn a_polygon_with_no_area_is_a_line() {
    for role in [Role::Solid, Role::OneWay] {
        for level in loaded(&[8.0, 14.0, 2.0, 8.0].map(|x| Vec2::new(x, 5.0)), role) {
            assert_eq!(
                [3.0, 13.0, 15.0].map(|x| drop_to(&level, [x, 0.0])),
                [Some(5.0), Some(5.0), None]
            );
        }
    }
}

#[test]
fn an_ellipse_is_within_a_thousandth_of_its_radius() {
    let map = tmx(
        "",
        &objects(
            "A",
            r#"<object x="-300" y="-100" width="600" height="200"><ellipse/></object>"#,
        ),
    );
    let loaded = load_files(
        &[("a.tmx", &map)],
        Options::new().with_layer("A", Role::Solid),
    );
    let loaded = loaded.unwrap();
    for step in 0..720 {
        let (sin, cos) = (f64::from(step) / 2.0).to_radians().sin_cos();
        let rim = Vec2::new(300.0 * cos, 100.0 * sin);
        assert!(is_solid(&loaded, rim * 0.999) && !is_solid(&loaded, rim * 1.000_001));
    }
}

#[test]
fn a_round_object_fills_its_box_even_if_that_is_thin_or_backward() {
    for (form, role) in [
        ("ellipse", Role::Solid),
        ("capsule", Role::Solid),
        ("ellipse", Role::OneWay),
    ] {
        for [x, y] in [[0.0, 9.0], [9.0, 0.0], [-5.0, 9.0], [-5.0, -9.0]] {
            let object = format!(r#"<object width="{x}" height="{y}"><{form}/></object>"#);
            let map = tmx("", &objects("A", &object));
            let loaded = load_files(&[("a.tmx", &map)], Options::new().with_layer("A", role));
            assert_eq!(
                loaded.unwrap().1.bounds(),
                Some(Bounds::new([0.0, 0.0], [x, y]))
            );
        }
    }
}

#[test]
fn a_spike_cannot_be_one_way() {
    let map = tmx(
        "",
        &objects(
            "A",
            r#"<object id="7"><polygon points="0,0 1,-50 2,0"/></object>"#,
        ),
    );
    assert_refused(
        load_files(
            &[("a.tmx", &map)],
            Options::new().with_layer("A", Role::OneWay),
        ),
        &["object 7", "no edge of it faces up"],
    );
}
