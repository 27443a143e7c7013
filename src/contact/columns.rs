//! The geometry of a step's contacts, in columns. A loop loads only the columns that it reads, and
//! a step writes only those that its world's shapes can fill.

use std::ops::Range;

use super::{Contact, Overlap};
use crate::math::Vec2;
use crate::narrow::{ContactPoint, Manifold, Marks, PartWords};
use crate::work::{Blank, Headroom, Rewritable};

/// Which of the optional columns are in use. Discs in an open world need none.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Layout {
    /// Feature ids and second points.
    pub features: bool,
    pub parts: bool,
    pub shifts: bool,
}

#[cfg(feature = "serde")]
impl Layout {
    pub(crate) const FULL: Self = Self {
        features: true,
        parts: true,
        shifts: true,
    };
}

/// Declares the columns, owned and borrowed, with what is done to all of them alike.
macro_rules! columns {
    ($($name:ident: $Item:ty $(where $used:ident)?,)*) => {
        /// Each column has an item for every contact, or is empty if the layout leaves it out.
        #[derive(Default)]
        pub(crate) struct Columns {
            layout: Layout,
            $($name: Rewritable<$Item>,)*
        }

        /// Some consecutive contacts.
        #[derive(Clone, Copy)]
        pub(crate) struct Rows<'a> {
            $($name: &'a [$Item],)*
        }

        /// Room for some consecutive contacts.
        #[derive(Default)]
        pub(crate) struct RowsMut<'a> {
            $(pub $name: &'a mut [$Item],)*
        }

        impl Columns {
            pub(crate) fn reset(&mut self, layout: Layout) {
                self.layout = layout;
                $(self.$name.clear();)*
            }

            /// Adds `count` contacts, which the caller must overwrite.
            #[inline]
            pub(crate) fn append(&mut self, count: usize) -> RowsMut<'_> {
                RowsMut {
                    $($name: match true $(&& self.layout.$used)? {
                        true => self.$name.append(count),
                        false => &mut [],
                    },)*
                }
            }

            #[inline]
            pub(crate) fn truncate(&mut self, len: usize) {
                $(self.$name.truncate(len.min(self.$name.len()));)*
            }

            #[inline(always)]
            pub(crate) fn rows(&self, range: Range<usize>) -> Rows<'_> {
                Rows {
                    $($name: self.$name.get(range.clone()).unwrap_or_default(),)*
                }
            }

            #[inline]
            pub(crate) fn all_mut(&mut self) -> RowsMut<'_> {
                RowsMut {
                    $($name: &mut self.$name,)*
                }
            }

            /// See [`Rewritable::settle`].
            pub(crate) fn settle(&mut self, least: Headroom) {
                $(if true $(&& self.layout.$used)? {
                    self.$name.settle(least);
                })*
            }

            pub(crate) fn shrink(&mut self) {
                $(self.$name.shrink();)*
            }

            /// Gives `merge` each column that is in use, with the same column of `other`, which may
            /// be out of use.
            pub(crate) fn zip(&mut self, other: &Self, merge: &mut impl Zip) {
                $(if true $(&& self.layout.$used)? {
                    merge.column(&mut self.$name, &other.$name);
                })*
            }
        }

        impl RowsMut<'_> {
            #[inline]
            pub(crate) fn split_off(&mut self, count: usize) -> Self {
                Self {
                    $($name: self.$name.split_off_mut(..count).unwrap_or_default(),)*
                }
            }

            /// The two must have the same layout and length.
            #[inline]
            pub(crate) fn copy_from(&mut self, rows: Rows<'_>) {
                $(self.$name.copy_from_slice(rows.$name);)*
            }

            #[inline]
            pub(crate) fn copy_within(&mut self, from: Range<usize>, to: usize) {
                $(if !self.$name.is_empty() {
                    self.$name.copy_within(from.clone(), to);
                })*
            }
        }
    };
}

columns! {
    normals: [f64; 2],
    separations: f64,
    positions: [f64; 2],
    marks: Marks where features,
    seconds: ContactPoint where features,
    parts: PartWords where parts,
    shifts: [f64; 2] where shifts,
}

/// Something to do with two columns of any one type.
pub(crate) trait Zip {
    fn column<T: Blank>(&mut self, own: &mut Rewritable<T>, other: &[T]);
}

impl Columns {
    pub(crate) fn layout(&self) -> Layout {
        self.layout
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.separations.len()
    }

    #[inline]
    pub(crate) fn push(&mut self, manifold: &Manifold, shift: Vec2) {
        self.append(1).set(0, manifold, shift);
    }
}

impl Rows<'_> {
    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.separations.len()
    }

    /// Nothing here can panic, so the loads of what the caller does not use are compiled away.
    #[inline(always)]
    pub(crate) fn contact(&self, index: usize, Overlap { a, b }: Overlap) -> Contact {
        let manifold = Manifold::assemble(
            item(self.normals, index),
            item(self.separations, index),
            item(self.positions, index),
            (item(self.marks, index), item(self.seconds, index)),
            item(self.parts, index),
        );
        let [x, y] = item(self.shifts, index);
        Contact {
            a,
            b,
            manifold,
            shift: Vec2 { x, y },
        }
    }
}

#[inline(always)]
fn item<T: Blank>(column: &[T], index: usize) -> T {
    if index < column.len() {
        column[index]
    } else {
        T::BLANK
    }
}

impl RowsMut<'_> {
    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.separations.len()
    }

    #[inline(always)]
    pub(crate) fn set(&mut self, index: usize, manifold: &Manifold, shift: Vec2) {
        let (deepest, marks, second, parts) = manifold.pieces();
        self.normals[index] = manifold.normal().into();
        self.separations[index] = deepest.separation();
        self.positions[index] = deepest.position().into();
        if index < self.marks.len() {
            (self.marks[index], self.seconds[index]) = (marks, second);
        }
        if index < self.parts.len() {
            self.parts[index] = parts;
        }
        if index < self.shifts.len() {
            self.shifts[index] = shift.into();
        }
        debug_assert!(!self.marks.is_empty() || marks == Marks::BLANK);
        debug_assert!(!self.parts.is_empty() || !marks.names_parts());
        debug_assert!(!self.shifts.is_empty() || shift == Vec2::ZERO);
    }
}
