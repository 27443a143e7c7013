//! Bodies that slide over seams, into corners and off ledges get no ghost contacts.

use hitgrid::{Manifold, Part, Pose, Rot, Shape, Vec2, query};

const SUNK: f64 = 0.01;

/// Where a whole scene is: turned through its vertices, and then posed.
#[derive(Clone, Copy, Debug)]
struct Setting {
    baked: Rot,
    pose: Pose,
}

fn settings() -> Vec<Setting> {
    let mut settings = Vec::new();
    for degrees in [0.0, 90.0, 45.0, 1e-7, 17.3, 133.7, 251.0] {
        let turn = Rot::from_degrees(degrees);
        for position in [[0.0, 0.0], [1_048_576.3, -777_777.7]] {
            for (baked, rot) in [(turn, Rot::IDENTITY), (Rot::IDENTITY, turn)] {
                let pose = Pose::new(position, rot);
                settings.push(Setting { baked, pose });
            }
        }
    }
    settings
}

impl Setting {
    fn scene(self) -> Pose {
        self.pose * Pose::new(Vec2::ZERO, self.baked)
    }

    /// The same ground in every form that it can take: a floor along y = 0 from x = -8 to 8, with
    /// a ledge at its left end and a wall at its right.
    fn grounds(self) -> Vec<(&'static str, Shape, Pose)> {
        let floor = (-8..=8).map(|x| [f64::from(x), 0.0]);
        let top: Vec<[f64; 2]> = floor.chain((1..=4).map(|y| [8.0, f64::from(y)])).collect();
        let turned = |points: &[[f64; 2]]| {
            points
                .iter()
                .map(|p| self.baked.apply(p))
                .collect::<Vec<_>>()
        };
        let slab = |thickness: f64| {
            let (right, bottom) = (8.0 + thickness, -thickness);
            let rest = [[right, 4.0], [right, bottom], [-8.0, bottom]];
            Shape::polygon(turned(&[&top[..], &rest].concat())).unwrap()
        };
        let cells: Vec<[i32; 2]> = (-8..=8)
            .map(|x| [x, -1])
            .chain((0..4).map(|y| [8, y]))
            .collect();
        let boxes = |width: f64| {
            let child = |&[x, y]: &[i32; 2]| {
                let center = self.baked.apply([f64::from(x) + 0.5, f64::from(y) + 0.5]);
                let width = if x == 8 || x == -8 { 1.0 } else { width };
                (
                    Pose::new(center, self.baked),
                    Shape::rectangle(width, 1.0).unwrap(),
                )
            };
            Shape::compound(cells.iter().map(child)).unwrap()
        };
        let line = Shape::polyline(turned(&top)).unwrap();
        let sticks = turned(&top);
        let sticks = sticks
            .windows(2)
            .map(|ends| (Pose::IDENTITY, Shape::segment(ends[0], ends[1]).unwrap()));
        vec![
            (
                "tiles",
                Shape::tiles([1.0, 1.0], cells.clone()).unwrap(),
                self.scene(),
            ),
            ("polygon", slab(3.0), self.pose),
            ("thin polygon", slab(0.004), self.pose),
            ("one-sided", line.one_sided().unwrap(), self.pose),
            ("polyline", line, self.pose),
            ("flush boxes", boxes(1.0), self.pose),
            ("overlapping boxes", boxes(1.5), self.pose),
            ("segments", Shape::compound(sticks).unwrap(), self.pose),
        ]
    }
}

/// Each mover in a pose that has it just resting on y = 0, and reaching as far as x = 0.
fn movers() -> Vec<(&'static str, Shape, Pose)> {
    let arch = [
        [-1.0, -0.5],
        [-0.5, -0.5],
        [0.0, 0.0],
        [0.5, -0.5],
        [1.0, -0.5],
        [1.0, 0.5],
        [-1.0, 0.5],
    ];
    let square = Shape::rectangle(1.0, 1.0).unwrap();
    let pair = [-0.5, 0.5].map(|x| (Pose::at([x, 0.0]), square.clone()));
    let shapes = [
        ("box", square.clone()),
        ("wide box", Shape::rectangle(3.0, 0.5).unwrap()),
        ("rounded box", square.rounded(0.004).unwrap()),
        ("circle", Shape::circle(0.5).unwrap()),
        (
            "standing capsule",
            Shape::capsule([0.0, -0.5], [0.0, 0.5], 0.25).unwrap(),
        ),
        (
            "lying capsule",
            Shape::capsule([-1.0, 0.0], [1.0, 0.0], 0.25).unwrap(),
        ),
        ("wheel", Shape::regular_polygon(0.5, 48).unwrap()),
        ("arch", Shape::polygon(arch).unwrap()),
        ("two boxes", Shape::compound(pair).unwrap()),
        (
            "tetromino",
            Shape::tiles([0.5, 0.5], [[0, 0], [1, 0], [2, 0], [2, 1]]).unwrap(),
        ),
    ];
    let mut movers = Vec::new();
    for (name, shape) in shapes {
        for degrees in [0.0, 0.1, -2.0] {
            let rot = Rot::from_degrees(degrees);
            let bounds = shape.bounds(Pose::new(Vec2::ZERO, rot)).unwrap().unwrap();
            movers.push((
                name,
                shape.clone(),
                Pose::new([-bounds.max().x, -bounds.min().y], rot),
            ));
        }
    }
    movers
}

/// A push on the mover, in the scene's own directions.
struct Push {
    normal: Vec2,
    depth: f64,
}

const fn up(depth: f64) -> Push {
    Push {
        normal: Vec2::Y,
        depth,
    }
}

/// Checks that every mover, with its lower right at each place, gets just these pushes.
fn expect(places: &[[f64; 2]], margin: f64, pushes: &[Push]) {
    let (mut failures, movers) = (Vec::new(), movers());
    for setting in settings() {
        let scene = setting.scene();
        for (ground_name, ground, ground_pose) in setting.grounds() {
            for (mover_name, mover, rest) in &movers {
                for (place, swapped) in places
                    .iter()
                    .flat_map(|place| [(place, false), (place, true)])
                {
                    let pose = scene * rest.translated(place);
                    let (found, sign) = match swapped {
                        false => (
                            query::contacts(&ground, ground_pose, mover, pose, margin),
                            1.0,
                        ),
                        true => (
                            query::contacts(mover, pose, &ground, ground_pose, margin),
                            -1.0,
                        ),
                    };
                    let found = found.unwrap();
                    let given = |push: &Push| {
                        found.iter().any(|contact| {
                            (contact.normal() * sign).distance(scene.rot().apply(push.normal))
                                < 1e-9
                                && (contact.separation() + push.depth).abs() < 1e-8
                        })
                    };
                    if found.len() != pushes.len() || !pushes.iter().all(given) {
                        let tilt = rest.rot().degrees();
                        failures.push(format!(
                            "{mover_name} tilted {tilt:.1} on {ground_name} at {place:?}, {setting:?}: {found:?}"
                        ));
                    }
                }
            }
        }
    }
    assert!(
        failures.is_empty(),
        "{} wrong, such as {}",
        failures.len(),
        failures[0]
    );
}

/// Places on, just beside and between the seams.
fn along_the_floor(y: f64) -> Vec<[f64; 2]> {
    [
        0.0, 1e-13, -1e-9, 1e-5, 0.004, -0.004, 0.01, 0.25, 0.5, 0.503, 0.77,
    ]
    .map(|x| [x, y])
    .into()
}

#[test]
fn a_sunken_body_gets_one_upright_push() {
    expect(&along_the_floor(-SUNK), 0.0, &[up(SUNK)]);
}

#[test]
fn a_margin_adds_no_ghosts() {
    expect(&along_the_floor(-SUNK), 0.05, &[up(SUNK)]);
}

#[test]
fn a_resting_body_gets_one_upright_contact() {
    expect(&along_the_floor(0.0), 0.001, &[up(0.0)]);
}

#[test]
fn a_hovering_body_gets_one_upright_contact() {
    expect(&along_the_floor(0.02), 0.05, &[up(-0.02)]);
}

#[test]
fn an_inside_corner_gives_one_contact_for_each_wall() {
    for (into_wall, into_floor) in [
        (SUNK, SUNK),
        (0.002, SUNK),
        (0.03, 0.001),
        (0.0, SUNK),
        (0.0, 0.0),
    ] {
        let wall = Push {
            normal: -Vec2::X,
            depth: into_wall,
        };
        expect(
            &[[8.0 + into_wall, -into_floor]],
            1e-3,
            &[up(into_floor), wall],
        );
    }
}

fn contacts(ground: &Shape, mover: &Shape, at: [f64; 2]) -> Vec<Manifold> {
    query::contacts(ground, Pose::IDENTITY, mover, Pose::at(at), 0.0).unwrap()
}

#[test]
fn a_ledge_answers_as_a_plain_box_does() {
    let plain = Shape::polygon([[-8.0, -1.0], [8.0, -1.0], [8.0, 0.0], [-8.0, 0.0]]).unwrap();
    let setting = settings()[0];
    for (ground_name, ground, _) in setting.grounds() {
        for (mover_name, mover, rest) in movers() {
            for x in [-7.6, -7.7, -7.9] {
                let pose = rest.translated([x, -SUNK]);
                let [found, wanted] = [&ground, &plain].map(|ground| {
                    query::contacts(ground, Pose::IDENTITY, &mover, pose, 0.0).unwrap()
                });
                let same = |(a, b): (&Manifold, &Manifold)| {
                    a.normal().distance(b.normal()) < 1e-12 && (a.depth() - b.depth()).abs() < 1e-12
                };
                assert!(
                    found.len() == wanted.len() && found.iter().zip(&wanted).all(same),
                    "{mover_name} on {ground_name} at {pose:?}: {found:?}, not {wanted:?}"
                );
            }
        }
    }
}

#[test]
fn a_box_across_seams_has_a_point_at_each_end() {
    let plank = Shape::rectangle(3.0, 0.5).unwrap();
    for (name, ground, _) in settings()[0].grounds() {
        for (x, y, ends) in [
            (0.25, 0.24, [-1.25, 1.75]),
            (0.5, 0.25, [-1.0, 2.0]),
            (-7.5, 0.24, [-8.0, -6.0]),
        ] {
            let [contact] = contacts(&ground, &plank, [x, y])[..] else {
                panic!("not one contact on {name}");
            };
            let mut found: Vec<f64> = contact
                .points()
                .iter()
                .map(|point| point.position().x)
                .collect();
            found.sort_by(f64::total_cmp);
            assert_eq!(found, ends, "{name}");
            assert_ne!(contact.points()[0].feature(), contact.points()[1].feature());
        }
    }
}

#[test]
fn a_flush_joint_between_children_of_unlike_radii_is_no_corner() {
    let (block, ball) = (
        Shape::rectangle(4.0, 2.0).unwrap(),
        Shape::circle(0.5).unwrap(),
    );
    let rounded = Shape::rectangle(3.5, 1.5).unwrap().rounded(0.25).unwrap();
    let capsule = Shape::capsule([-2.0, 0.0], [2.0, 0.0], 1.0).unwrap();
    let diamond = Shape::polygon([[0.0, -0.5], [0.9, 0.0], [0.0, 0.5], [-0.9, 0.0]]).unwrap();
    for children in [[&block, &capsule], [&rounded, &block], [&capsule, &rounded]] {
        let places = [-1.0, 1.0].map(|x| Pose::at([x, 0.0]));
        let floor = Shape::compound(places.into_iter().zip(children.map(Shape::clone))).unwrap();
        for (mover, x) in (-200..=200).flat_map(|it| [(&ball, it), (&diamond, it)]) {
            let found = contacts(&floor, mover, [f64::from(x) / 100.0, 1.45]);
            let is_upright = |it: &Manifold| it.normal().distance(Vec2::Y) < 1e-9;
            assert!(
                matches!(&found[..], [it] if is_upright(it) && (it.depth() - 0.05).abs() < 1e-12),
                "{children:?} {mover:?} at {x}: {found:?}"
            );
        }
    }
}

#[test]
fn a_thin_spike_is_not_taken_for_a_seam() {
    let probes = [Shape::circle(0.5), Shape::rectangle(1.0, 2.0)].map(Result::unwrap);
    for (far, width) in [0.0, 5e6]
        .into_iter()
        .flat_map(|it| [1e-2, 1e-5, 1e-9, 1e-14].map(|w| (it, w)))
    {
        let needle = vec![[0.0, 0.0], [100.0, 0.0], [0.0, width]];
        let spiked = [&needle[..], &[[0.0, 9.0], [-9.0, 9.0], [-9.0, 0.0]]].concat();
        // The wall between a hole and the outline tapers to a point.
        let outline = [[-1.0, 0.0], [101.0, 0.0], [50.0, 90.0]];
        let hole = [[0.0, width], [100.0, 0.0], [50.0, 80.0]];
        let holed = (width > 1e-3 || far == 0.0 && width > 1e-10)
            .then(|| Shape::polygon_with_holes(outline, [hole]));
        for child in [Shape::polygon(needle.clone()), Shape::polygon(spiked)]
            .into_iter()
            .chain(holed)
        {
            let child = (Pose::at([far, 0.0]), child.unwrap());
            let mut children = vec![child.clone(), (Pose::at([far, -50.0]), probes[1].clone())];
            children.extend(child.1.area().lt(&1.0).then_some(child));
            let compound = Shape::compound(children).unwrap();
            for probe in &probes {
                let found = contacts(&compound, probe, [far + 50.0, -0.4]);
                let depth = found.iter().map(Manifold::depth).fold(0.0, f64::max);
                assert!(depth > 0.09 && depth < 0.61, "{compound:?}: {found:?}");
            }
        }
    }
}

#[test]
fn a_hairline_crack_does_not_catch_a_box() {
    let slab = Shape::rectangle(4.0 - 1e-7, 1.0).unwrap();
    let floor = Shape::compound([-2.0, 2.0].map(|x| (Pose::at([x, -0.5]), slab.clone()))).unwrap();
    let found = contacts(&floor, &Shape::rectangle(1.0, 1.0).unwrap(), [-0.497, 0.49]);
    assert_eq!(
        found.iter().map(Manifold::normal).collect::<Vec<_>>(),
        [Vec2::Y]
    );
}

#[test]
fn a_box_wider_than_a_corridor_is_pushed_by_both_walls() {
    let walls = Shape::tiles([1.0, 1.0], (0..9).flat_map(|y| [[-1, y], [1, y]])).unwrap();
    let found = contacts(&walls, &Shape::rectangle(1.25, 1.0).unwrap(), [0.5625, 4.3]);
    let pushes: Vec<_> = found
        .iter()
        .map(|contact| (contact.normal(), contact.depth()))
        .collect();
    assert_eq!(pushes, [(Vec2::X, 0.0625), (-Vec2::X, 0.1875)]);
}

#[test]
fn a_box_on_a_narrow_stair_gets_the_tread_and_the_riser() {
    let cells = (0..12).flat_map(|x| (0..=x).map(move |y| [x, y]));
    let stairs = Shape::tiles([0.25, 0.25], cells).unwrap();
    let square = Shape::rectangle(1.0, 1.0).unwrap();
    for degrees in [0.0, 0.5, -0.5] {
        let rot = Rot::from_degrees(degrees);
        let pose = Pose::new(
            Vec2::new(1.0 + SUNK, 1.0 - SUNK) - rot.apply([0.5, -0.5]),
            rot,
        );
        let found = query::contacts(&stairs, Pose::IDENTITY, &square, pose, 0.0).unwrap();
        assert_eq!(found.len(), 2, "{found:?}");
        for normal in [Vec2::Y, -Vec2::X] {
            let pushes = |contact: &Manifold| {
                contact.normal().distance(normal) < 0.01 && (contact.depth() - SUNK).abs() < 0.003
            };
            assert!(found.iter().any(pushes), "{degrees}: {found:?}");
        }
    }
}

#[test]
fn a_buried_body_is_led_out_the_nearest_way() {
    let (square, ball) = (
        Shape::rectangle(0.25, 0.25).unwrap(),
        Shape::circle(0.125).unwrap(),
    );
    let solid = ["tiles", "polygon", "flush boxes", "overlapping boxes"];
    for (name, ground, _) in settings()[0]
        .grounds()
        .into_iter()
        .filter(|ground| solid.contains(&ground.0))
    {
        for (mover, y) in [
            (&square, -0.25),
            (&ball, -0.25),
            (&ball, -0.0625),
            (&ball, 0.0),
            (&square, -0.125),
        ] {
            let found = contacts(&ground, mover, [1.0, y]);
            let pushes: Vec<_> = found
                .iter()
                .map(|contact| (contact.normal(), contact.depth()))
                .collect();
            assert_eq!(pushes, [(Vec2::Y, 0.125 - y)], "{name}");
        }
    }
}

#[test]
fn a_contact_names_the_users_own_part() {
    let ball = Shape::circle(0.5).unwrap();
    for (name, ground, _) in settings()[0].grounds() {
        let wanted = match name {
            "tiles" => Part::Tile([2, -1]),
            "flush boxes" | "overlapping boxes" | "segments" => Part::Child(10),
            _ => Part::Edge { ring: 0, index: 10 },
        };
        let contact = contacts(&ground, &ball, [2.5, 0.49])[0];
        assert_eq!(
            (contact.part_a(), contact.part_b()),
            (wanted, Part::Whole),
            "{name}"
        );
        assert_eq!(contact.is_one_sided(), name == "one-sided");
    }
}

#[test]
fn a_one_sided_platform_ignores_what_is_below_it() {
    let platform = Shape::polyline([[-4.0, 0.0], [4.0, 0.0]])
        .unwrap()
        .one_sided()
        .unwrap();
    for mover in [
        Shape::circle(0.5).unwrap(),
        Shape::rectangle(1.0, 1.0).unwrap(),
    ] {
        for y in [-0.4, -0.01, 0.01, 0.4] {
            let (found, pose) = (contacts(&platform, &mover, [0.0, y]), Pose::at([0.0, y]));
            assert_eq!(found.len(), usize::from(y > 0.0));
            assert!(found.iter().all(|contact| contact.normal() == Vec2::Y));
            assert_eq!(
                query::intersects(&platform, Pose::IDENTITY, &mover, pose),
                Ok(y > 0.0)
            );
            assert_eq!(
                query::distance(&platform, Pose::IDENTITY, &mover, pose),
                Ok(0.0)
            );
        }
    }
}

#[test]
fn lying_flush_on_an_edge_that_a_hole_touches_is_no_burial() {
    let square = [[0.0, 0.0], [6.0, 0.0], [6.0, 6.0], [0.0, 6.0]];
    let holed = |hole: &[[f64; 2]]| Shape::polygon_with_holes(square, [hole.to_vec()]).unwrap();
    let children = [
        (Pose::IDENTITY, Shape::polygon(square).unwrap()),
        (Pose::at([2.0, 2.0]), Shape::rectangle(2.0, 2.0).unwrap()),
    ];
    let scenes = [
        (
            Shape::segment([0.0, 0.0], [2.0, 0.0]),
            4.5,
            holed(&[[2.0, 5.0], [1.0, 3.0], [1.0, 6.0]]),
        ),
        (
            Shape::compound(children),
            3.0,
            holed(&[[4.0, 6.0], [2.0, 4.0], [3.0, 2.0], [4.0, 0.0]]),
        ),
    ];
    for (mover, x, floor) in scenes {
        let mover = mover.unwrap();
        for degrees in 0..360 {
            let turn = Rot::from_degrees(f64::from(degrees));
            let [pose, floor_pose] = [[x, 6.0], [0.0; 2]].map(|at| Pose::new(turn.apply(at), turn));
            let found = query::contacts(&mover, pose, &floor, floor_pose, 0.0).unwrap();
            assert!(
                found.iter().all(|it| it.depth() < 1e-12),
                "{degrees}: {found:?}"
            );
            let slide =
                query::cast_shape(&mover, pose, turn.apply([-1.0, 0.0]), &floor, floor_pose);
            assert_eq!(slide, Ok(None), "{degrees}");
        }
    }
}
