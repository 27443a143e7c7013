//! The character controller.

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use bevy_transform::components::Transform;
use hitgrid::{Character, Part};

use crate::components::Collider;
use crate::placement::{self, Parents, narrowed};
use crate::sync::Stale;
use crate::world::CollisionWorld;

/// Moves an entity with a convex [`Collider`] as a platformer's hero moves, and
/// writes its [`Transform`] and its [`CharacterOutput`]. You keep the velocity, and apply gravity.
#[derive(Component, Clone, Debug)]
#[require(CharacterOutput)]
pub struct CharacterController {
    /// The move that is wanted, in world space. Each run of the plugin takes it, and leaves zero.
    pub translation: Vec2,
    /// Its slopes and steps, and what it remembers of the bodies about it.
    pub character: Character,
    has_failed: bool,
}

impl CharacterController {
    /// A controller that is at rest.
    pub fn new(character: Character) -> Self {
        Self {
            translation: Vec2::ZERO,
            character,
            has_failed: false,
        }
    }
}

/// What became of a character's last move.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct CharacterOutput {
    /// How far it went, with any ride or push.
    pub translation: Vec2,
    /// What it stands on.
    pub ground: Option<Surface>,
    /// A wall that it met.
    pub wall: Option<Surface>,
    /// A ceiling that it met.
    pub ceiling: Option<Surface>,
    /// Whether a body pushes it where there is no room.
    pub is_crushed: bool,
}

/// Something that a character met.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Surface {
    /// Whose surface it is.
    pub entity: Entity,
    /// Out of that entity.
    pub normal: Vec2,
    /// Where they met.
    pub point: Vec2,
    /// The entity's edge, tile or child.
    pub part: Part,
}

pub(crate) fn move_characters(
    mut characters: Query<(
        Entity,
        &mut CharacterController,
        &mut CharacterOutput,
        Has<Collider>,
    )>,
    (parents, mut transforms): (Parents, Query<&mut Transform, Allow<Disabled>>),
    (mut world, mut stale): (ResMut<CollisionWorld>, ResMut<Stale>),
) {
    for (entity, mut controller, mut output, has_collider) in &mut characters {
        let wanted = std::mem::take(&mut controller.translation);
        let Some(body) = world.body(entity) else {
            if !has_collider && !std::mem::replace(&mut controller.has_failed, true) {
                log::error!(
                    "entity {entity} cannot move as a character: it needs a `Collider` of its own"
                );
            }
            output.set_if_neq(CharacterOutput::default());
            continue;
        };
        let moved = controller
            .character
            .move_body(&mut world.world, body, wanted);
        if let (Err(error), false) = (&moved, controller.has_failed) {
            log::error!("entity {entity} cannot move as a character: {error}");
        }
        controller.has_failed = moved.is_err();
        let Ok(moved) = moved else {
            output.set_if_neq(CharacterOutput::default());
            continue;
        };
        let surface = |it: hitgrid::Surface| {
            Some(Surface {
                entity: world.entity(it.body())?,
                normal: narrowed(it.normal()),
                point: narrowed(it.point()),
                part: it.part(),
            })
        };
        output.set_if_neq(CharacterOutput {
            translation: narrowed(moved.translation()),
            ground: moved.ground().and_then(surface),
            wall: moved.wall().and_then(surface),
            ceiling: moved.ceiling().and_then(surface),
            is_crushed: moved.is_crushed(),
        });

        let above = placement::above(entity, &parents, |it| transforms.get(it).ok());
        if let (Ok(mut transform), Some(pose)) =
            (transforms.get_mut(entity), world.world.pose(body))
        {
            let (old, position) = (
                above.transform_point3(transform.translation),
                narrowed(pose.position()),
            );
            if old.truncate() != position {
                // The z axis is left out, since a parent's scale along it may be zero.
                let flat =
                    bevy_math::Mat2::from_cols(above.x_axis.truncate(), above.y_axis.truncate());
                let offset = position
                    - above
                        .transform_point3(transform.translation.with_x(0.0).with_y(0.0))
                        .truncate();
                transform.translation = (flat.inverse() * offset).extend(transform.translation.z);
                stale.0.push(entity);
            }
        }
    }
}
