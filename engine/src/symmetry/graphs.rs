//! Problems as graphs. Each option is a vertex, joined to its items. Where it gives an item a colour,
//! a vertex for that item and colour stands between them. The options are the first vertices.

use foldhash::fast::RandomState;
use indexmap::IndexMap;

use crate::graph::Graph;
use crate::problem::{Bounds, ColourId, Matrix, OptionId, Subproblem};
use crate::representation::{CoverCounts, binding_items};
use crate::union_find::UnionFind;

/// The graph of a whole problem. Its automorphisms are the problem's symmetries, each once.
#[derive(Clone, Debug)]
pub(crate) struct ProblemGraph {
    pub(crate) graph: Graph,
    /// Each option's colour while it is unmarked.
    labels: Vec<u64>,
}

/// What sets an option apart within a partial solution.
#[derive(Clone, Copy, Debug)]
enum Mark {
    Chosen,
    Live,
    None,
}

impl ProblemGraph {
    /// Only options with equal labels may change places, and only if a subproblem treats them alike.
    /// Items must be in one of the [orbits](item_orbits), if any are given.
    pub(crate) fn new(
        matrix: &Matrix,
        subproblem: &Subproblem,
        label: impl Fn(OptionId) -> i64,
        orbits: &[usize],
    ) -> Self {
        let mut keys = Vec::from_iter(matrix.options().map(|option| (label(option), 0_u8)));
        subproblem.forced.iter().for_each(|option| keys[option.index()].1 |= 1);
        subproblem.forbidden.iter().for_each(|option| keys[option.index()].1 |= 2);
        let (mut colours, mut graph) = (Ranks::default(), Graph::default());
        let labels =
            Vec::from_iter(keys.into_iter().map(|key| 4 * colours.of(Colour::Option(key))));
        labels.iter().for_each(|&label| _ = graph.vertex(label + Mark::None as u64, []));

        let between = 4 * colours.of(Colour::Between);
        for (place, (Column { is_primary, bounds, covers }, twins)) in
            columns(matrix, |option| option).into_iter().enumerate()
        {
            let orbit = orbits.get(place).copied();
            let colour = 4 * colours.of(Colour::Item { is_primary, bounds, twins, orbit });
            let item = graph.vertex(colour, []);
            let mut ends = vec![item];
            for (option, cover) in covers {
                if cover == ends.len() {
                    ends.push(graph.vertex(between, [item]));
                }
                graph.join(option.index(), ends[cover]);
            }
        }
        Self { graph, labels }
    }

    pub(crate) fn option_count(&self) -> usize {
        self.labels.len()
    }

    /// Shows a partial solution, in place of any earlier one.
    ///
    /// Refinement cannot see how many items two options share. So each other option's colour also gets
    /// a hash of that number for all chosen ones, which any isomorphism keeps.
    pub(crate) fn mark(&mut self, matrix: &Matrix, chosen: &[OptionId], live: &[OptionId]) {
        let mut owners = vec![Vec::new(); matrix.item_count()];
        for &option in chosen {
            matrix.entries(option).iter().for_each(|it| owners[it.item.index()].push(option));
        }
        let mut shared = vec![0_u64; self.labels.len()];
        for (option, label) in matrix.options().zip(&self.labels) {
            let met = || matrix.entries(option).iter().flat_map(|it| &owners[it.item.index()]);
            met().for_each(|other| shared[other.index()] += 1);
            let squares = met().map(|other| std::mem::take(&mut shared[other.index()]).pow(2));
            let hash = squares.fold(0, u64::wrapping_add) % (1 << 20);
            self.graph.recolour(option.index(), label + Mark::None as u64 + ((hash + 1) << 40));
        }
        // The search turns to the least colours first: the chosen options, and then the items.
        for (options, mark) in
            [(chosen, Mark::Chosen as u64), (live, Mark::Live as u64 + (1 << 40))]
        {
            for option in options {
                self.graph.recolour(option.index(), self.labels[option.index()] + mark);
            }
        }
    }
}

#[derive(PartialEq, Eq, Hash)]
enum Colour {
    Option((i64, u8)),
    Between,
    Item { is_primary: bool, bounds: [u32; 2], twins: u32, orbit: Option<usize> },
}

/// Numbers colours as they come.
#[derive(Default)]
struct Ranks(indexmap::IndexSet<Colour, RandomState>);

impl Ranks {
    fn of(&mut self, colour: Colour) -> u64 {
        self.0.insert_full(colour).0 as u64
    }
}

/// An item without its name, or the names of its colours.
#[derive(PartialEq, Eq, Hash)]
struct Column {
    is_primary: bool,
    bounds: [u32; 2],
    /// Its options, each with 0 or with its colour's number. Those are given in order from 1.
    covers: Vec<(OptionId, usize)>,
}

/// For each distinct item, its orbit under some permutations of the options. None unless they are
/// automorphisms of the problem's graph, labels apart.
pub(super) fn item_orbits<'a>(
    matrix: &Matrix,
    generators: impl Iterator<Item = &'a [u32]>,
) -> Option<Vec<usize>> {
    let own = columns(matrix, |option| option);
    let mut orbits = UnionFind::new(own.len());
    for images in generators {
        let moved = columns(matrix, |option| OptionId(images[option.index()]));
        for (place, (column, twins)) in moved.iter().enumerate() {
            let (other, ..) = own.get_full(column).filter(|(.., own)| *own == twins)?;
            orbits.join(place, other);
        }
    }
    Some((0..own.len()).map(|place| orbits.leader(place)).collect())
}

/// The distinct columns once each option has the entries of its image, and how many items have each.
/// Swapping such twins would move no option.
fn columns(
    matrix: &Matrix,
    image: impl Fn(OptionId) -> OptionId,
) -> IndexMap<Column, u32, RandomState> {
    let mut covers = vec![(Vec::new(), 0); matrix.item_count()];
    let mut numbers = vec![0; matrix.colour_id_count()];
    for option in matrix.options() {
        for entry in matrix.entries(image(option)) {
            let ((covers, colours), number) =
                (&mut covers[entry.item.index()], &mut numbers[entry.colour.index()]);
            if entry.colour != ColourId::NONE && *number == 0 {
                *colours += 1;
                *number = *colours;
            }
            covers.push((option, *number));
        }
    }
    let mut columns = IndexMap::default();
    for (item, (covers, _)) in matrix.items().zip(covers) {
        let Bounds { lower, upper } = matrix.bounds(item);
        let bounds = [lower, if matrix.is_barred(item) { 0 } else { upper }];
        *columns
            .entry(Column { is_primary: matrix.is_primary(item), bounds, covers })
            .or_default() += 1;
    }
    columns
}

/// Makes the graph of what a partial solution leaves: the live options, and the items that still
/// rule something out. If two such graphs are isomorphic, they have equally many solutions.
pub(crate) fn remainder_graph(
    matrix: &Matrix,
    counts: &CoverCounts,
    live: &[OptionId],
    graph: &mut Graph,
) {
    const OPTION: u64 = 0;
    const BETWEEN: u64 = 1;
    graph.clear();
    live.iter().for_each(|_| _ = graph.vertex(OPTION, []));
    let binds = binding_items(matrix, counts, live);
    let (mut items, mut colours) = (vec![0; binds.len()], vec![0; matrix.colour_id_count()]);
    for (place, &option) in live.iter().enumerate() {
        for entry in matrix.entries(option).iter().filter(|entry| binds[entry.item.index()]) {
            let item = &mut items[entry.item.index()];
            if *item == 0 {
                // An item that binds has room, so this is above the other colours.
                let (need, room) = (counts.need(entry.item), counts.room(entry.item));
                *item = graph.vertex(u64::from(need) << 32 | u64::from(room + 1), []);
            }
            let colour = &mut colours[entry.colour.index()];
            if entry.colour != ColourId::NONE && *colour == 0 {
                *colour = graph.vertex(BETWEEN, [*item]);
            }
            graph.join(place, if *colour == 0 { *item } else { *colour });
        }
    }
}
