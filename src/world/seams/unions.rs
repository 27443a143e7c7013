//! The unions of pieces that tests have needed, as compounds. Keeping them changes no result.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::math::Pose;
use crate::shape::{Posed, Shape, ShapeView};
use crate::surface::Part;
use crate::world::storage::{Image, Storage};

/// So many are kept, and as many more as there are bodies. Then they are all dropped.
const LEAST_KEPT: usize = 1024;

/// By the slots of their pieces.
#[derive(Default)]
pub(crate) struct Unions(Mutex<HashMap<Vec<u32>, Shape>>);

impl Clone for Unions {
    fn clone(&self) -> Self {
        Self::default()
    }
}

pub(super) struct Union {
    shape: Shape,
    pose: Pose,
    /// The child that is the piece under test.
    pub own: Part,
}

impl Union {
    pub(super) fn posed(&self) -> Posed<'_> {
        let (shape, pose) = (&self.shape, self.pose);
        Posed { shape, pose }
    }
}

impl Unions {
    /// `None` if `own` is the only piece, or if they are past the limits of a compound.
    pub(super) fn of(&self, pieces: &[Image], own: Image, storage: &Storage) -> Option<Union> {
        let [first, _, ..] = pieces else {
            return None;
        };
        let child = |&Image { slot, shift }: &Image| {
            let shift = shift - first.shift;
            storage.image(Image { slot, shift })
        };
        let is_current = |shape: &&Shape| match shape.view() {
            ShapeView::Compound { children, .. } => (children.iter().zip(pieces.iter().map(child)))
                .all(|((pose, shape), now)| *pose == now.pose && shape.is_clone_of(now.shape)),
            _ => false,
        };
        let slots: Vec<u32> = pieces.iter().map(|piece| piece.slot).collect();
        let kept = self.lock().get(&slots).filter(is_current).cloned();
        let shape = kept.or_else(|| {
            let children = pieces
                .iter()
                .map(child)
                .map(|it| (it.pose, it.shape.clone()));
            let (shape, mut kept) = (Shape::compound(children).ok()?, self.lock());
            if kept.len() >= LEAST_KEPT + storage.len() {
                kept.clear();
            }
            kept.insert(slots, shape.clone());
            Some(shape)
        })?;
        Some(Union {
            shape,
            pose: Pose::at(first.shift),
            own: Part::Child(pieces.iter().position(|&piece| piece == own)? as u32),
        })
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<Vec<u32>, Shape>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
