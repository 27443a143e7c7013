//! Lines for gizmos to draw.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::Vec2;
use hitgrid::Rot;
use hitgrid::draw::{Drawing, Options, Subject};

use crate::placement::narrowed;
use crate::world::CollisionWorld;

const SIDES_OF_A_CIRCLE: u32 = 32;

/// One line of a picture of the collision world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DebugLine {
    /// Its start.
    pub a: Vec2,
    /// Its end.
    pub b: Vec2,
    /// What it shows, to choose a colour by.
    pub subject: Subject,
    /// The entity that it outlines, if any.
    pub entity: Option<Entity>,
}

/// The colliders and contacts of the last step, as lines: `gizmos.line_2d(line.a, line.b, color)`.
#[derive(SystemParam)]
pub struct DebugLines<'w> {
    world: Res<'w, CollisionWorld>,
}

impl DebugLines<'_> {
    /// The lines of every collider and contact.
    pub fn lines(&self) -> Vec<DebugLine> {
        self.lines_with(Options::new())
    }

    /// The lines of a chosen view and subjects.
    pub fn lines_with(&self, options: Options) -> Vec<DebugLine> {
        let drawing = Drawing::new(
            &self.world.world,
            self.world.contacts.iter().flatten(),
            options,
        );
        let line = |[a, b]: [hitgrid::Vec2; 2], subject, body: Option<_>| DebugLine {
            a: narrowed(a),
            b: narrowed(b),
            subject,
            entity: body.and_then(|it| self.world.entity(it)),
        };
        let rims = drawing.circles().iter().flat_map(|circle| {
            let turn =
                |side| Rot::from_degrees(360.0 * f64::from(side) / f64::from(SIDES_OF_A_CIRCLE));
            let vertex = move |side| circle.center() + turn(side).apply([circle.radius(), 0.0]);
            (0..SIDES_OF_A_CIRCLE).map(move |side| {
                line(
                    [side, side + 1].map(vertex),
                    circle.subject(),
                    circle.body(),
                )
            })
        });
        let straight = drawing
            .lines()
            .iter()
            .map(|it| line([it.a(), it.b()], it.subject(), it.body()));
        straight.chain(rims).collect()
    }
}
