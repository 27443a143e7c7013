//! Conversions keep every bit, and narrow only through `Vec2::to_f32`.

#[cfg(feature = "mint")]
#[test]
fn mint_converts_both_ways() {
    use hitgrid::Vec2;
    let vector = Vec2::new(0.1, -1e11);
    assert_eq!(
        mint::Vector2::from(vector),
        mint::Vector2 { x: 0.1, y: -1e11 }
    );
    assert_eq!(Vec2::from(mint::Point2::<f64>::from(vector)), vector);
    let narrow = mint::Vector2::from(vector.to_f32());
    assert_eq!(Vec2::from(narrow), Vec2::from([0.1f32, -1e11]));
}

macro_rules! glam_test {
    ($feature:literal, $glam:ident) => {
        #[cfg(feature = $feature)]
        #[test]
        fn $glam() {
            use hitgrid::{Shape, Vec2};
            let vector = Vec2::new(0.1, -1e11);
            assert_eq!($glam::DVec2::from(vector), $glam::dvec2(0.1, -1e11));
            assert_eq!(Vec2::from($glam::dvec2(0.1, -1e11)), vector);
            let narrow = $glam::Vec2::from(vector.to_f32());
            assert_eq!(Vec2::from(narrow), Vec2::from([0.1f32, -1e11]));
            let path = [$glam::Vec2::X, $glam::Vec2::Y];
            assert_eq!(
                Shape::polyline(path.iter()),
                Shape::polyline([Vec2::X, Vec2::Y])
            );
        }
    };
}
glam_test!("glam027", glam027);
glam_test!("glam033", glam033);
glam_test!("glam034", glam034);
