use crate::world::index::Index;

/// Counts from one step, for profiling. See [`World::stats`](crate::World::stats).
///
/// They describe the work done, so unlike contacts they depend on history, the cell size and the
/// thread count.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Stats {
    pub(super) candidates: usize,
    pub(super) exact_tests: usize,
    pub(super) contacts: usize,
    pub(super) reused_contacts: usize,
    /// What the tests cost, in rejects by bounding circle. The next step expects the same.
    pub(super) effort: usize,
    cell_size: f64,
    levels: usize,
}

impl Stats {
    /// The pairs that the grid and the filters let through. Each has a body that changed.
    #[must_use]
    pub const fn candidates(&self) -> usize {
        self.candidates
    }

    /// The candidates whose bounding circles were apart.
    #[must_use]
    pub const fn rejected_by_circle(&self) -> usize {
        self.candidates - self.exact_tests
    }

    /// The candidates that went on to a shape-pair test.
    #[must_use]
    pub const fn exact_tests(&self) -> usize {
        self.exact_tests
    }

    /// The contacts reported, or the solid pairs of a step without geometry.
    #[must_use]
    pub const fn contacts(&self) -> usize {
        self.contacts
    }

    /// The contacts kept from the step before, because neither body changed.
    #[must_use]
    pub const fn reused_contacts(&self) -> usize {
        self.reused_contacts
    }

    /// The finest cell size for most of the moving bodies, or else the fixed ones, or else 0.
    #[must_use]
    pub const fn cell_size(&self) -> f64 {
        self.cell_size
    }

    /// How many uniform grids are in use: one for each range of sizes, in each set of bodies
    /// that were entered together.
    #[must_use]
    pub const fn levels(&self) -> usize {
        self.levels
    }

    /// For a step in which nothing changed.
    pub(super) fn repeated(self) -> Self {
        Self {
            candidates: 0,
            exact_tests: 0,
            reused_contacts: self.contacts,
            ..self
        }
    }

    pub(super) fn add(&mut self, other: &Self) {
        self.candidates += other.candidates;
        self.exact_tests += other.exact_tests;
        self.effort += other.effort;
    }

    pub(super) fn with_grid(mut self, index: &Index) -> Self {
        let cell_sizes = || index.moving.cell_sizes().chain(index.fixed.cell_sizes());
        self.cell_size = cell_sizes().next().unwrap_or(0.0);
        self.levels = cell_sizes().count();
        self
    }
}
