//! The sizes at which the compiler goes from one encoding to another. None of them changes an answer.

#[derive(Clone, Copy, Debug)]
pub(in crate::modelling) struct Tuning {
    /// The most tuples in all.
    pub(in crate::modelling) tuples: usize,
    /// A variable with more values than this is replaced by digits or by a sum, where that can be done.
    pub(in crate::modelling) many_values: usize,
    /// The most values for which the least or the greatest of some variables is a chain of tables.
    pub(in crate::modelling) compared_values: usize,
    /// The edges that the diagrams of all large sums share. With none, every sum has carries.
    pub(in crate::modelling) sum_edges: usize,
    /// The most edges of the diagram of a circuit or a connected set, where that has an alternative.
    pub(in crate::modelling) graph_edges: usize,
    /// A circuit is a diagram only if it has at least so many vertices for each of its frontier.
    pub(in crate::modelling) narrowness: usize,
    /// A short diagram with up to so many paths is one table. With none, no diagram is.
    pub(in crate::modelling) listed_paths: usize,
    /// Two tables are joined if that leaves at most so many per cent of their entries.
    pub(in crate::modelling) joined_percent: usize,
    /// Whether each visible variable with several values keeps a table of those alone, as its owner.
    pub(in crate::modelling) has_value_tables: bool,
}

impl Tuning {
    pub(in crate::modelling) const DEFAULT: Self = Self {
        tuples: super::MAX_TUPLES,
        many_values: 4096,
        compared_values: 100,
        sum_edges: 3_000_000,
        graph_edges: 1_000_000,
        narrowness: 2,
        listed_paths: 24,
        joined_percent: 125,
        has_value_tables: false,
    };
}
