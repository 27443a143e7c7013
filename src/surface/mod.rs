//! The boundary of a solid as linked, directed edges, and the removal of seams.

mod edge;
mod mesh;
mod one_sided;
mod packets;
mod part;
mod segment;
pub(crate) mod union;
mod winding;

pub(crate) use edge::{CORNERS, Edge, EdgeKind, FIRST_SHAPED_ID, cell_number};
pub(crate) use mesh::{MAX_EDGES, Mesh, joint_reach, path_edges, polyline_edges, push_ring};
pub(crate) use one_sided::{Incidence, OneSided, resting_depth};
pub(crate) use packets::{PACKET, Packet, PacketRow, Packets};
pub use part::Part;
pub(crate) use segment::ChainSegment;
pub(crate) use winding::{way_out, winding};
