use super::World;
use super::index::Bodies;
use crate::math::Bounds;

impl World {
    /// Each cell that holds a body, once. A body that has changed since the last step may have none.
    pub(crate) fn occupied_cells(&self) -> impl Iterator<Item = Bounds> {
        let (index, bodies) = (&self.index, Bodies::all(&self.storage));
        let mut cells = index.moving.occupied_cells(&bodies);
        cells.extend(index.fixed.occupied_cells(&bodies));
        cells.sort_unstable_by_key(|Bounds { min, max }| {
            [min.x, min.y, max.x, max.y].map(f64::to_bits)
        });
        cells.dedup();
        cells.into_iter()
    }
}
