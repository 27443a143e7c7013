//! The exposed boundary of a compound.

use super::mesh::Mesh;

pub(super) struct Skin {
    pub mesh: Option<Mesh>,
    pub layered: bool,
}

pub(super) fn of(_: &Mesh) -> Skin {
    Skin {
        mesh: None,
        layered: true,
    }
}
