//! Scene files: a world's bodies as JSON.

mod error;
mod json;
mod read;
mod write;

pub use error::SceneError;

use crate::{Body, BodyRef, Error, World};

/// The version that is written, and the newest that is read.
const VERSION: u64 = 1;
/// In the order of [`Tile::flips`](crate::Tile::flips).
const FLIP_KEYS: [&str; 3] = ["transposed", "flipped_x", "flipped_y"];

/// A world's bodies and contact margin, which a JSON file holds bit for bit.
///
/// Ids and the touches behind events are not part of a scene. To roll a world back, clone it.
///
/// ```
/// # use hitgrid::Scene;
/// let scene = Scene::from_json(
///     r#"{"version": 1, "bodies": [
///         {"kind": "rectangle", "width": 20, "height": 1, "fixed": true},
///         {"kind": "circle", "radius": 0.5, "position": [0, 0.9]}
///     ]}"#,
/// )?;
/// let mut world = scene.to_world()?;
/// assert_eq!(world.step().len(), 1);
///
/// let saved = Scene::from_world(&world).to_json();
/// assert_eq!(Scene::from_json(saved)?, scene);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scene {
    bodies: Vec<Body>,
    contact_margin: f64,
}

impl Scene {
    /// Reads and checks the UTF-8 text of a scene file.
    ///
    /// # Errors
    /// If the text is not JSON, is of a newer version, has a key that is unknown, missing or
    /// repeated, or describes a shape or body that would be refused.
    pub fn from_json(text: impl AsRef<[u8]>) -> Result<Self, SceneError> {
        read::scene(text.as_ref())
    }

    /// The text of a scene file, with one body to a line.
    #[must_use]
    pub fn to_json(&self) -> String {
        write::Json(self).to_string()
    }

    /// The bodies of a world as they are now, in order of id.
    #[must_use]
    pub fn from_world(world: &World) -> Self {
        Self {
            bodies: world.bodies().map(BodyRef::to_body).collect(),
            contact_margin: world.contact_margin(),
        }
    }

    /// A new world, whose ids ascend in the order of the scene's bodies.
    ///
    /// # Errors
    /// If there are more bodies than a world holds.
    pub fn to_world(&self) -> Result<World, Error> {
        let mut world = World::new().with_contact_margin(self.contact_margin)?;
        for body in &self.bodies {
            world.insert(body.clone())?;
        }
        Ok(world)
    }

    /// The bodies, in order. They can be inserted into any world.
    pub fn bodies(&self) -> &[Body] {
        &self.bodies
    }

    /// The [contact margin](World::with_contact_margin).
    #[must_use]
    pub fn contact_margin(&self) -> f64 {
        self.contact_margin
    }
}
