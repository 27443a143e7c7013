//! Conversions for each version of glam. None narrows: `Vec2::to_f32` gives an array, which glam
//! takes.

use crate::math::Vec2;

macro_rules! conversions {
    ($glam:ident) => {
        conversions!(from $glam::Vec2, $glam::DVec2);

        impl From<Vec2> for $glam::DVec2 {
            #[inline]
            fn from(vector: Vec2) -> Self {
                Self::new(vector.x, vector.y)
            }
        }
    };
    (from $($Glam:ty),*) => {$(
        impl From<$Glam> for Vec2 {
            #[inline]
            fn from(vector: $Glam) -> Self {
                Self::from(vector.to_array())
            }
        }

        impl From<&$Glam> for Vec2 {
            #[inline]
            fn from(vector: &$Glam) -> Self {
                Self::from(*vector)
            }
        }
    )*};
}

#[cfg(feature = "glam027")]
conversions!(glam027);
#[cfg(feature = "glam033")]
conversions!(glam033);
#[cfg(feature = "glam034")]
conversions!(glam034);
