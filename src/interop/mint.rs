//! Conversions for mint. None narrows: `Vec2::to_f32` gives an array, which mint takes.

use mint::{IntoMint, Point2, Vector2};

use crate::math::Vec2;

macro_rules! conversions {
    ($($Mint:ident),*) => {$(
        impl From<$Mint<f64>> for Vec2 {
            #[inline]
            fn from($Mint { x, y }: $Mint<f64>) -> Self {
                Self::new(x, y)
            }
        }

        impl From<$Mint<f32>> for Vec2 {
            #[inline]
            fn from($Mint { x, y }: $Mint<f32>) -> Self {
                Self::from([x, y])
            }
        }

        impl From<Vec2> for $Mint<f64> {
            #[inline]
            fn from(Vec2 { x, y }: Vec2) -> Self {
                Self { x, y }
            }
        }
    )*};
}
conversions!(Vector2, Point2);

impl IntoMint for Vec2 {
    type MintType = Vector2<f64>;
}
