//! Scene files: a world's bodies as JSON.

mod error;
mod json;
mod read;
mod records;
mod write;

pub use error::SceneError;

use crate::{Body, BodyRef, Error, World};

/// The version that is written, and the newest that is read.
const VERSION: u64 = 1;

/// A world's bodies, contact margin and period, which a JSON file holds bit for bit.
///
/// Ids and the touches behind events are not part of a scene. To keep those, clone the world or
/// use [`World::to_bytes`].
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
    period: [Option<f64>; 2],
    /// Positions in `bodies`, sorted.
    ignored: Vec<[usize; 2]>,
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
        write::scene(self)
    }

    /// The bodies of a world as they are now, in order of id.
    #[must_use]
    pub fn from_world(world: &World) -> Self {
        let ids: Vec<_> = world.bodies().map(BodyRef::id).collect();
        let ignored = world.bodies().enumerate().flat_map(|(a, body)| {
            let others = body.ignored().filter_map(|id| ids.binary_search(&id).ok());
            others.filter(move |&b| a < b).map(move |b| [a, b])
        });
        Self {
            period: world.period(),
            ignored: ignored.collect(),
            bodies: world.bodies().map(BodyRef::to_body).collect(),
            contact_margin: world.contact_margin(),
        }
    }

    /// A new world, whose ids ascend in the order of the scene's bodies.
    ///
    /// # Errors
    /// If there are more bodies than a world holds.
    pub fn to_world(&self) -> Result<World, Error> {
        let mut world = self.empty_world()?;
        let ids = self.bodies.iter().map(|body| world.insert(body.clone()));
        let ids = ids.collect::<Result<Vec<_>, _>>()?;
        for &[a, b] in &self.ignored {
            world.set_ignored(ids[a], ids[b], true)?;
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

    /// The [period](World::with_period).
    #[must_use]
    pub fn period(&self) -> [Option<f64>; 2] {
        self.period
    }

    fn empty_world(&self) -> Result<World, Error> {
        World::new()
            .with_period(self.period)?
            .with_contact_margin(self.contact_margin)
    }
}
