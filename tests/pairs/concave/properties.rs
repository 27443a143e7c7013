//! Random concave shapes, against the same shapes built from convex pieces.

use hitgrid::{Manifold, Pose, Rot, Shape, Vec2, query};

const ROUNDS: u64 = 4000;

/// SplitMix64.
struct Random(u64);

impl Random {
    fn between(&mut self, low: f64, high: f64) -> f64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut bits = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        low + (high - low) * ((bits >> 11) as f64 / (1_u64 << 53) as f64)
    }

    fn below(&mut self, count: i32) -> i32 {
        self.between(0.0, f64::from(count)) as i32
    }

    /// On the lattice, exact touches and ties are common.
    fn point(&mut self, reach: f64, lattice: bool) -> Vec2 {
        let point = [(); 2].map(|()| self.between(-reach, reach));
        point
            .map(|at| {
                if lattice {
                    (2.0 * at).round() / 2.0
                } else {
                    at
                }
            })
            .into()
    }

    fn pose(&mut self, reach: f64, lattice: bool) -> Pose {
        let degrees = match lattice {
            true => f64::from(90 * self.below(4)),
            false => self.between(0.0, 360.0),
        };
        Pose::new(self.point(reach, lattice), Rot::from_degrees(degrees))
    }

    fn convex(&mut self, lattice: bool) -> Shape {
        let points: Vec<Vec2> = (0..=self.below(7))
            .map(|_| self.point(1.0, lattice))
            .collect();
        let radius = [0.0, 0.0, 0.5][self.below(3) as usize];
        Shape::convex_hull(points).unwrap().rounded(radius).unwrap()
    }

    /// A shape, and convex pieces whose union it is.
    fn pieced(&mut self, lattice: bool) -> (Shape, Vec<Shape>) {
        let (shape, pieces): (_, Vec<_>) = match self.below(5) {
            0 if !lattice => {
                let count = 5 + self.below(20);
                let ring: Vec<Vec2> = (0..count)
                    .map(|i| {
                        let turn = Rot::from_degrees(f64::from(360 * i) / f64::from(count));
                        turn.apply([self.between(0.5, 2.0), 0.0])
                    })
                    .collect();
                let fan =
                    |i: usize| Shape::polygon([Vec2::ZERO, ring[i], ring[(i + 1) % ring.len()]]);
                (Shape::polygon(&ring), (0..ring.len()).map(fan).collect())
            }
            0 | 1 => {
                let cells: Vec<[i32; 2]> = (0..=self.below(30))
                    .map(|_| [(); 2].map(|()| self.below(6) - 3))
                    .collect();
                let tile = |cell: &[i32; 2]| {
                    let [x, y] = cell.map(f64::from);
                    Shape::polygon(
                        [[x, y], [x + 1.0, y], [x + 1.0, y + 1.0], [x, y + 1.0]]
                            .map(|p| Vec2::from(p) / 2.0),
                    )
                };
                (
                    Shape::tiles([0.5, 0.5], cells.clone()),
                    cells.iter().map(tile).collect(),
                )
            }
            2 => {
                let points: Vec<Vec2> = (0..2 + self.below(5))
                    .map(|_| self.point(2.0, lattice))
                    .collect();
                let sticks = points
                    .windows(2)
                    .map(|ends| Shape::segment(ends[0], ends[1]));
                (Shape::polyline(&points), sticks.collect())
            }
            3 => {
                let children: Vec<_> = (0..=self.below(4))
                    .map(|_| (self.pose(1.0, lattice), self.convex(lattice)))
                    .collect();
                let alone = children
                    .iter()
                    .map(|child| Shape::compound([child.clone()]))
                    .collect();
                (Shape::compound(children), alone)
            }
            _ => {
                let convex = self.convex(lattice);
                (Ok(convex.clone()), vec![Ok(convex)])
            }
        };
        let radius = [0.0, 0.0, 0.0, 0.25][self.below(4) as usize];
        let rounded =
            |shape: Result<Shape, _>| shape.and_then(|shape| shape.rounded(radius)).unwrap();
        (rounded(shape), pieces.into_iter().map(rounded).collect())
    }

    /// Two polygons that share a lattice path, which may be all of a hole.
    fn jigsaw(&mut self, closed: bool) -> [Shape; 2] {
        let frame = [[5.0, -5.0], [5.0, 5.0], [-5.0, 5.0], [-5.0, -5.0]].map(Vec2::from);
        let pieces = |path: &[Vec2]| match closed {
            true => [
                Shape::polygon(path),
                Shape::polygon_with_holes(frame, [path]),
            ],
            false => [[frame[0], frame[3]], [frame[1], frame[2]]]
                .map(|rest| Shape::polygon(path.iter().chain(&rest))),
        };
        let mut path = vec![Vec2::new(-5.0, 0.0), Vec2::new(5.0, 0.0)];
        if closed {
            path = vec![-Vec2::X, Vec2::Y, Vec2::X];
        }
        let reach = f64::from(1 + self.below(4));
        for _ in 0..self.below(40) {
            let at = 1 + self.below(path.len() as i32 - 1) as usize;
            path.insert(at, self.point(reach, true));
            if pieces(&path).iter().any(Result::is_err) {
                path.remove(at);
            }
        }
        pieces(&path).map(Result::unwrap)
    }

    /// A block of cells, and a random walk that is cut out of it.
    fn carved(&mut self) -> [Vec<[i32; 2]>; 2] {
        let mut walk = vec![[0, 0]];
        for _ in 0..self.below(40) {
            let mut cell = walk[walk.len() - 1];
            cell[self.below(2) as usize] += 2 * self.below(2) - 1;
            walk.push(cell);
        }
        let block = (-4..4).flat_map(|x| (-4..4).map(move |y| [x, y]));
        let rest = block.filter(|cell| !walk.contains(cell)).collect();
        [walk, rest]
    }
}

fn deepest(found: &[Manifold]) -> f64 {
    found.iter().map(Manifold::depth).fold(0.0, f64::max)
}

#[test]
fn a_shape_touches_what_its_pieces_touch() {
    for seed in 0..ROUNDS {
        let (mut random, lattice) = (Random(seed), seed % 2 == 0);
        let (a, a_pieces) = random.pieced(lattice);
        let (b, b_pieces) = match seed % 7 {
            0 => (Shape::line([0.0, 0.0], [2.0, 1.0]).unwrap(), vec![]),
            1 => (Shape::half_plane([0.0, 0.0], [1.0, 1.0]).unwrap(), vec![]),
            _ => random.pieced(lattice),
        };
        let b_pieces = if b_pieces.is_empty() {
            vec![b.clone()]
        } else {
            b_pieces
        };
        let (pose_a, pose_b) = (random.pose(2.0, lattice), random.pose(2.0, lattice));
        let distance = |a, b| query::distance(a, pose_a, b, pose_b).unwrap();
        let wanted = (a_pieces.iter())
            .flat_map(|a| b_pieces.iter().map(move |b| distance(a, b)))
            .fold(f64::MAX, f64::min);
        let contacts = |margin| query::contacts(&a, pose_a, &b, pose_b, margin).unwrap();
        let found = contacts(0.0);
        assert!((distance(&a, &b) - wanted).abs() < 1e-12, "seed {seed}");
        assert_eq!(
            query::intersects(&b, pose_b, &a, pose_a),
            Ok(wanted == 0.0),
            "seed {seed}"
        );
        assert_eq!(found.is_empty(), wanted > 0.0, "seed {seed}");
        for contact in found.iter().chain(&contacts(0.5)) {
            assert!(
                (contact.normal().length() - 1.0).abs() < 1e-14,
                "seed {seed}"
            );
            assert!(
                contact
                    .points()
                    .iter()
                    .all(|point| point.separation() <= 0.5),
                "seed {seed}"
            );
        }
        if wanted > 0.0 {
            let least = contacts(wanted + 0.1)
                .iter()
                .map(Manifold::separation)
                .fold(f64::MAX, f64::min);
            assert!((least - wanted).abs() < 1e-12, "seed {seed}");
        }
    }
}

/// Moving back by as much parts the shapes, so a deeper contact would be a ghost.
#[test]
fn a_slight_overlap_gives_only_slight_contacts_that_end_it() {
    const OVERLAP: f64 = 1e-4;
    // The last has a segment poke through the point where two tiles meet.
    for seed in (0..ROUNDS).chain([32_870]) {
        let (mut random, lattice) = (Random(seed), seed % 2 == 0);
        let (a, b) = (random.pieced(lattice).0, random.pieced(lattice).0);
        let (pose_a, start) = (random.pose(1.0, lattice), random.pose(1.0, lattice));
        let inward = Rot::from_degrees(random.between(0.0, 360.0)).apply(Vec2::X);
        let distance = |pose| query::distance(&a, pose_a, &b, pose).unwrap();
        let mut pose = start.translated(inward * -9.0);
        for _ in 0..60 {
            pose = pose.translated(inward * (distance(pose) * 0.999).min(1.0));
            if distance(pose) < OVERLAP / 100.0 {
                break;
            }
        }
        pose = pose.translated(inward * OVERLAP);
        let found = query::contacts(&a, pose_a, &b, pose, 0.0).unwrap();
        assert!(deepest(&found) <= OVERLAP, "seed {seed}: {found:?}");
        // On the lattice, a push often slides the shapes into just touching somewhere else.
        if let ([contact], false) = (&found[..], lattice) {
            let pushed = pose.translated(contact.normal() * (contact.depth() + 1e-9));
            assert!(distance(pushed) > 0.0, "seed {seed}: {found:?}");
        }
    }
}

/// Checks pieces that fit one another, with the second nudged by a move or a turn.
fn check_fit(pieces: impl Fn(&mut Random) -> [Shape; 2]) {
    const NUDGE: f64 = 1e-3;
    let mut failures = Vec::new();
    for seed in 0..ROUNDS / 2 {
        let mut random = Random(seed);
        let [a, b] = pieces(&mut random);
        let pose = random.pose(2.0, seed % 2 == 0);
        let aslant = Rot::from_degrees(random.between(0.0, 360.0));
        let square = Rot::from_degrees(f64::from(45 * random.below(8)));
        let turn = Rot::from_radians(random.between(-NUDGE, NUDGE) / 20.0);
        for (name, nudge, most) in [
            ("fitting", Pose::IDENTITY, 0.0),
            ("moved", Pose::at(aslant.apply([NUDGE, 0.0])), NUDGE),
            ("slid", Pose::at(square.apply([NUDGE, 0.0])), NUDGE),
            (
                "turned",
                Pose::new(aslant.apply([NUDGE / 4.0, 0.0]), turn),
                NUDGE,
            ),
        ] {
            let found = query::contacts(&a, pose, &b, pose * nudge, 0.0).unwrap();
            assert!(found.len() <= 16 && (most > 0.0 || !found.is_empty()));
            if deepest(&found) > most + 1e-12 {
                failures.push((seed, name, deepest(&found)));
            }
        }
    }
    assert!(
        failures.is_empty(),
        "{} too deep: {:?}",
        failures.len(),
        &failures[..failures.len().min(20)]
    );
}

#[test]
fn jigsaw_pieces_are_no_deeper_than_they_are_nudged() {
    check_fit(|random| random.jigsaw(false));
}

#[test]
fn a_piece_in_its_hole_is_no_deeper_than_it_is_nudged() {
    check_fit(|random| random.jigsaw(true));
}

#[test]
fn interlocking_tiles_are_no_deeper_than_they_are_nudged() {
    check_fit(|random| {
        random
            .carved()
            .map(|cells| Shape::tiles([1.0, 0.5], cells).unwrap())
    });
}

#[test]
fn interlocking_compounds_are_no_deeper_than_they_are_nudged() {
    let brick = Shape::rectangle(1.0, 0.5).unwrap();
    let child = |[x, y]: [i32; 2]| (Pose::at([f64::from(x), f64::from(y) / 2.0]), brick.clone());
    check_fit(|random| {
        random
            .carved()
            .map(|cells| Shape::compound(cells.into_iter().map(child)).unwrap())
    });
}

#[test]
fn a_long_border_gives_a_few_contacts_that_include_the_deepest() {
    let mut random = Random(0);
    let border: Vec<[f64; 2]> = (0..=500)
        .map(|x| [f64::from(x), random.between(-2.0, 2.0)])
        .collect();
    let [below, above] =
        [-9.0, 9.0].map(|y| Shape::polygon(border.iter().chain(&[[500.0, y], [0.0, y]])).unwrap());
    let contacts = |y, margin| {
        query::contacts(&below, Pose::IDENTITY, &above, Pose::at([0.0, y]), margin).unwrap()
    };
    let fitting = contacts(0.0, 0.0);
    assert!((2..=16).contains(&fitting.len()) && deepest(&fitting) < 1e-10);
    let lifted = contacts(1e-3, 0.01);
    let least = lifted
        .iter()
        .map(Manifold::separation)
        .fold(f64::MAX, f64::min);
    let distance = query::distance(&below, Pose::IDENTITY, &above, Pose::at([0.0, 1e-3])).unwrap();
    assert!(lifted.len() <= 16 && (least - distance).abs() < 1e-10);
}

#[test]
fn a_shape_that_happens_to_be_convex_answers_as_the_convex_one() {
    let square = Shape::rectangle(1.0, 1.0).unwrap();
    let block = Shape::rectangle(2.0, 1.0).unwrap();
    let halves = [-0.5, 0.5].map(|x| (Pose::at([x, 0.0]), square.clone()));
    let dented = [
        [-1.0, -0.5],
        [1.0, -0.5],
        [1.0, 0.5],
        [0.0, 0.5_f64.next_down()],
        [-1.0, 0.5],
    ];
    let cases = [
        (
            Shape::tiles([1.0, 0.5], [[-1, -1], [-1, 0], [0, -1], [0, 0]]),
            block.clone(),
        ),
        (Shape::compound(halves), block.clone()),
        (
            Shape::compound([(Pose::IDENTITY, block.clone())]),
            block.clone(),
        ),
        (Shape::polygon(dented), block),
        (
            Shape::polyline([[-1.0, 0.0], [0.25, 0.0], [1.0, 0.0]]),
            Shape::segment([-1.0, 0.0], [1.0, 0.0]).unwrap(),
        ),
    ];
    for (shape, convex) in cases {
        let shape = shape.unwrap();
        for seed in 0..ROUNDS / 10 {
            let mut random = Random(seed);
            let (other, radius) = (random.convex(false), f64::from(random.below(2)) / 4.0);
            let (pose, other_pose) = (random.pose(1.0, false), random.pose(1.0, false));
            let [found, wanted] = [&shape, &convex].map(|shape| {
                query::contacts(
                    &shape.rounded(radius).unwrap(),
                    pose,
                    &other,
                    other_pose,
                    0.1,
                )
                .unwrap()
            });
            assert_eq!(found.len(), wanted.len());
            for (found, wanted) in found.iter().zip(&wanted) {
                assert!(
                    found.normal().distance(wanted.normal()) < 1e-9,
                    "{shape:?}, seed {seed}"
                );
                assert!((found.separation() - wanted.separation()).abs() < 1e-12);
            }
        }
    }
}

#[test]
fn a_scene_scaled_by_a_power_of_two_gives_the_same_contacts() {
    for seed in 0..ROUNDS / 4 {
        let (mut random, lattice) = (Random(seed), seed % 2 == 0);
        let bodies = [(); 2].map(|()| (random.pieced(lattice).0, random.pose(1.0, lattice)));
        let [plain, scaled @ ..] = [0, -40, 30].map(|power| {
            let scale = 2_f64.powi(power);
            let [a, b] = bodies.each_ref().map(|(shape, pose)| {
                (
                    shape.scaled(scale).unwrap(),
                    Pose::new(pose.position() * scale, pose.rot()),
                )
            });
            let found = query::contacts(&a.0, a.1, &b.0, b.1, 0.0).unwrap();
            let summary = |contact: &Manifold| (contact.normal(), contact.separation() / scale);
            found.iter().map(summary).collect::<Vec<_>>()
        });
        assert!(
            scaled.iter().all(|found| *found == plain),
            "seed {seed}: {plain:?}, {scaled:?}"
        );
    }
}

#[test]
fn extreme_scales_give_finite_contacts_that_agree_with_the_verdict() {
    let scales = [1e-300, 1e-160, 1e-20, 1.0, 1e11];
    for seed in 0..ROUNDS {
        let (mut random, lattice) = (Random(seed), seed % 2 == 0);
        let offset = Vec2::new([0.0, 1e11][random.below(2) as usize], 0.0);
        let [a, b] = [(); 2].map(|()| {
            let (scale, pose) = (scales[random.below(5) as usize], random.pose(1.0, lattice));
            let shape = random.pieced(lattice).0.scaled(scale).unwrap();
            (
                shape,
                Pose::new(pose.position() * scale + offset, pose.rot()),
            )
        });
        let found = query::contacts(&a.0, a.1, &b.0, b.1, 0.0).unwrap();
        assert_eq!(
            query::intersects(&a.0, a.1, &b.0, b.1),
            Ok(!found.is_empty()),
            "seed {seed}"
        );
        assert_eq!(
            query::distance(&a.0, a.1, &b.0, b.1).unwrap() > 0.0,
            found.is_empty(),
            "seed {seed}"
        );
        for contact in found {
            assert!(
                (contact.normal().length() - 1.0).abs() < 1e-14,
                "seed {seed}"
            );
            let finite = |point: &hitgrid::ContactPoint| {
                (point.position().length() + point.separation()).is_finite()
            };
            assert!(contact.points().iter().all(finite), "seed {seed}");
        }
    }
}
