//! Isometric, staggered and hexagonal maps. The places are those that Tiled draws.

use hitgrid::level::{Level, Options, Role};
use hitgrid::{Bounds, Pose, QueryFilter, Shape, Vec2, World};

use crate::{is_solid, load_files, objects, row};

const ISOMETRIC: &str = r#"orientation="isometric" tilewidth="32" tileheight="16""#;

fn staggered(side: u32, axis: &str, index: &str) -> String {
    let orientation = if side == 0 { "staggered" } else { "hexagonal" };
    format!(
        r#"orientation="{orientation}" tilewidth="32" tileheight="16" hexsidelength="{side}" staggeraxis="{axis}" staggerindex="{index}""#
    )
}

/// Each grid, with the centres of its cells [0, 0] and [1, 1], and the area of one.
fn grids() -> [(String, [[f64; 2]; 2], f64); 7] {
    [
        (ISOMETRIC.into(), [[64.0, 8.0], [64.0, 24.0]], 256.0),
        (staggered(0, "y", "odd"), [[16.0, 8.0], [64.0, 16.0]], 256.0),
        (
            staggered(0, "x", "even"),
            [[16.0, 16.0], [32.0, 24.0]],
            256.0,
        ),
        (staggered(8, "y", "odd"), [[16.0, 8.0], [64.0, 20.0]], 384.0),
        (
            staggered(8, "y", "even"),
            [[32.0, 8.0], [48.0, 20.0]],
            384.0,
        ),
        (
            staggered(16, "x", "odd"),
            [[16.0, 8.0], [40.0, 32.0]],
            384.0,
        ),
        (
            staggered(16, "x", "even"),
            [[16.0, 16.0], [40.0, 24.0]],
            384.0,
        ),
    ]
}

/// The tiles' images are twice as high as the cells.
fn load(grid: &str, tiles: &str, layer: &str, options: Options<'_>) -> (World, Level) {
    let map = format!(
        r#"<map {grid} width="4" height="4"><tileset firstgid="1" tilewidth="32" tileheight="32">{tiles}</tileset>{layer}</map>"#
    );
    load_files(&[("a.tmx", &map)], options.with_layer("A", Role::Solid)).unwrap()
}

fn square(side: usize, gids: &str) -> String {
    format!(
        r#"<layer name="A" width="{side}" height="{side}"><data encoding="csv">{gids}</data></layer>"#
    )
}

#[test]
fn a_whole_tile_is_its_cell() {
    for (grid, centers, area) in grids() {
        let loaded = load(&grid, "", &square(2, "1,0,0,2"), Options::new());
        for (item, center) in loaded.1.items().iter().zip(centers.map(Vec2::from)) {
            let half = Vec2::new(16.0, 8.0);
            assert_eq!(
                item.bounds(),
                Bounds::new(center - half, center + half),
                "{grid}"
            );
            assert!(
                is_solid(&loaded, center) && !is_solid(&loaded, center + Vec2::new(15.0, -7.0))
            );
        }
        assert!(
            loaded.0.bodies().map(|it| it.shape().area()).eq([area; 2]),
            "{grid}"
        );
    }
}

#[test]
fn the_cells_have_no_gaps_and_no_seams() {
    let options = Options::new()
        .with_y_up()
        .with_scale(0.1)
        .unwrap()
        .with_offset([0.3, 7.7])
        .unwrap();
    let ball = Shape::circle(0.1).unwrap();
    for (grid, ..) in grids() {
        let loaded = load(&grid, "", &square(4, &["1,2"; 8].join(",")), options);
        let (world, bounds) = (&loaded.0, loaded.1.bounds().unwrap());
        assert!((bounds.center() - loaded.1.levels()[0].bounds().center()).length() < 1e-12);
        assert!((bounds.size() - loaded.1.levels()[0].bounds().size()).length() < 1e-12);
        // From the middle of the block, the way out is longer than from the middle of any cell.
        for step in -10..=10 {
            let at = Pose::at(bounds.center() + Vec2::new(0.1, 0.02) * f64::from(step));
            let contacts = world
                .contacts_with(&ball, at, 0.0, QueryFilter::new())
                .unwrap();
            assert!(
                contacts.iter().any(|it| it.depth() > 0.95),
                "{grid}: {contacts:?}"
            );
        }
        assert!(crate::wander::wander(world, &loaded.1, 800).unwrap() > 0.0);
    }
}

#[test]
fn isometric_objects_are_projected_and_then_turned() {
    let things = r#"<object x="16" y="0" width="32" height="16"/><object x="16" y="0" width="32" height="16" rotation="90"/>
        <object gid="1" x="16" y="16"/><object x="0" y="32"><point/></object>"#;
    let (_, level) = load(ISOMETRIC, "", &objects("A", things), Options::new());
    assert!(level.items().iter().map(|it| it.bounds()).eq([
        Bounds::new([64.0, 8.0], [112.0, 32.0]),
        Bounds::new([56.0, -8.0], [80.0, 40.0]),
        Bounds::new([48.0, -16.0], [80.0, 16.0]),
        Bounds::new([32.0, 16.0], [32.0, 16.0]),
    ]));
}

#[test]
fn a_tiles_shapes_follow_the_grid_of_its_set_and_are_welded_to_the_cell() {
    let shaped = |shape| format!(r#"<tile id="0"><objectgroup>{shape}</objectgroup></tile>"#);
    let on_grid = r#"<grid orientation="isometric" width="32" height="16"/>"#.to_owned()
        + &shaped(r#"<object width="16" height="16"/>"#);
    let by_hand =
        shaped(r#"<object><polygon points="16.2,16 32,24.3 15.9,32 0.1,23.8"/></object>"#);
    let [whole, on_grid, by_hand] = ["", &on_grid, &by_hand].map(|tiles| {
        let (world, _) = load(ISOMETRIC, tiles, &row("A", "1"), Options::new());
        Vec::from_iter(world.bodies().map(|it| it.to_body()))
    });
    assert_eq!((&on_grid, &by_hand), (&whole, &whole));
}

#[test]
fn a_hexagonal_tile_turns_by_sixths() {
    let tile = r#"<tile id="0"><objectgroup><object x="24" y="14" width="4" height="4"><ellipse/></object></objectgroup></tile>"#;
    for (bits, degrees) in [
        (0u32, 0.0),
        (2, 60.0),
        (1, 120.0),
        (3, 180.0),
        (8, 180.0),
        (10, 240.0),
        (9, 300.0),
    ] {
        let gid = (bits << 28 | 1).to_string();
        let (_, level) = load(
            &staggered(8, "y", "odd"),
            tile,
            &row("A", &gid),
            Options::new(),
        );
        let expected =
            Vec2::new(16.0, 0.0) + hitgrid::Rot::from_degrees(degrees).apply(Vec2::X * 10.0);
        assert!(
            level.items()[0].position().distance(expected) < 1e-12,
            "{bits}"
        );
    }
}
