//! A subproblem as clauses. Certificates store them, so they may change only with the version of
//! that format.
//!
//! Variable `n` says that option `n` is chosen. All further variables are defined by those, so the
//! formula has one model for each solution. Unit propagation finds every forced move and dead end
//! that the search does, which is what makes the search's tree a proof.

use std::cmp::Reverse;
use std::io;

use crate::problem::{Bounds, ColourId, ItemId, Matrix, OptionId, Subproblem};

/// The most clauses that are written for a problem.
pub const MAX_CLAUSES: u64 = 200_000_000;

/// Up to this many, "at most one" is a clause for each pair. More are taken in groups of the other.
const PAIRWISE: usize = 5;
const GROUP: usize = 4;

/// A literal as DIMACS writes it: a variable's number, or its negation; or a constant.
pub(crate) type Dimacs = i32;
pub(crate) const TRUE: Dimacs = Dimacs::MAX;
pub(crate) const FALSE: Dimacs = -TRUE;

pub(crate) fn variable(option: OptionId) -> Dimacs {
    option.index() as Dimacs + 1
}

/// Appends a number and a space.
pub(crate) fn spell_literal(text: &mut Vec<u8>, literal: Dimacs) {
    text.extend_from_slice(itoa::Buffer::new().format(literal).as_bytes());
    text.push(b' ');
}

/// Replaces `text` with a clause as a line of DIMACS.
pub(crate) fn spell_clause(text: &mut Vec<u8>, clause: &[Dimacs]) {
    text.clear();
    clause.iter().for_each(|&literal| spell_literal(text, literal));
    text.extend_from_slice(b"0\n");
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct FormulaSize {
    pub(crate) variables: Dimacs,
    pub(crate) clauses: u64,
}

/// The variables that the formula defines, for a proof that speaks of them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Definitions {
    /// For each colour id, the literal that says that its item has that colour.
    pub(crate) colours: Vec<Dimacs>,
    /// For each item, the last variable before those that count its covers.
    pub(crate) counters: Vec<Dimacs>,
}

/// Each item's uses, by colour and then by option.
pub(crate) struct Uses<'a> {
    matrix: &'a Matrix,
    lists: Vec<Vec<(ColourId, OptionId)>>,
}

impl<'a> Uses<'a> {
    pub(crate) fn new(matrix: &'a Matrix) -> Self {
        let mut lists = vec![Vec::new(); matrix.item_count()];
        for option in matrix.options() {
            for entry in matrix.entries(option) {
                lists[entry.item.index()].push((entry.colour, option));
            }
        }
        lists.iter_mut().for_each(|uses| uses.sort_unstable());
        Self { matrix, lists }
    }

    pub(crate) fn of(&self, item: ItemId) -> &[(ColourId, OptionId)] {
        &self.lists[item.index()]
    }

    /// The bounds that the formula states for an item.
    pub(crate) fn bounds(&self, item: ItemId) -> Bounds {
        let bounds = self.matrix.bounds(item);
        let is_capped = bounds.upper > 1 && self.is_capped_by_another(item);
        Bounds { upper: if is_capped { u32::MAX } else { bounds.upper }, ..bounds }
    }

    /// Whether all of an item's options have one other primary item that allows no more covers: the
    /// usual way to say "at least". Of items that cap each other, one keeps its bound.
    fn is_capped_by_another(&self, item: ItemId) -> bool {
        let (matrix, uses) = (self.matrix, self.of(item));
        let items =
            |&(_, option): &(ColourId, OptionId)| matrix.entries(option).iter().map(|it| it.item);
        let rank = |it: ItemId| (matrix.bounds(it).upper, Reverse(self.of(it).len()), it);
        uses.iter().take(1).flat_map(items).any(|other| {
            matrix.is_primary(other)
                && rank(other) < rank(item)
                && uses.iter().all(|used| items(used).any(|own| own == other))
        })
    }
}

/// Clauses that are made when they are needed, and never stored.
pub(crate) struct Formula<'a> {
    uses: Uses<'a>,
    subproblem: &'a Subproblem,
    pub(crate) size: FormulaSize,
    pub(crate) definitions: Definitions,
}

impl<'a> Formula<'a> {
    /// Fails if the formula would be too large.
    pub(crate) fn new(matrix: &'a Matrix, subproblem: &'a Subproblem) -> io::Result<Self> {
        let (uses, mut clauses) = (Uses::new(matrix), 0);
        let count = |_: &[Dimacs]| {
            clauses += 1;
            if clauses <= MAX_CLAUSES { Ok(()) } else { Err(()) }
        };
        let (variables, definitions) = encode(&uses, subproblem, count).map_err(|()| {
            let cause = format!(
                "the formula would have more than {MAX_CLAUSES} clauses, which is the limit"
            );
            io::Error::new(io::ErrorKind::InvalidInput, cause)
        })?;
        Ok(Self { uses, subproblem, size: FormulaSize { variables, clauses }, definitions })
    }

    pub(crate) fn try_for_each<E>(
        &self,
        emit: impl FnMut(&[Dimacs]) -> Result<(), E>,
    ) -> Result<(), E> {
        encode(&self.uses, self.subproblem, emit).map(drop)
    }
}

/// Emits each clause, and returns the number of variables with their definitions.
fn encode<E>(
    uses: &Uses<'_>,
    subproblem: &Subproblem,
    emit: impl FnMut(&[Dimacs]) -> Result<(), E>,
) -> Result<(Dimacs, Definitions), E> {
    let matrix = uses.matrix;
    let mut encoder = Encoder::new(matrix.option_count() as Dimacs, emit);
    let idle = matrix.options().filter(|&option| matrix.is_idle(option));
    let unchosen = subproblem.forbidden.iter().copied().chain(idle);
    subproblem.forced.iter().try_for_each(|&option| encoder.any([variable(option)]))?;
    unchosen.into_iter().try_for_each(|option| encoder.any([-variable(option)]))?;

    let (mut colours, mut counters) = (vec![FALSE; matrix.colour_id_count()], Vec::new());
    for item in matrix.items() {
        let mut covers = Vec::with_capacity(uses.of(item).len());
        for alike in uses.of(item).chunk_by(|one, other| one.0 == other.0) {
            let options = alike.iter().map(|&(_, option)| variable(option));
            match alike[0].0 {
                ColourId::NONE => covers.extend(options),
                // All uses in one colour count as one cover.
                colour => {
                    colours[colour.index()] = encoder.define_any(&Vec::from_iter(options))?;
                    covers.push(colours[colour.index()]);
                }
            }
        }
        counters.push(encoder.variables);
        encoder.count_within(covers, uses.bounds(item))?;
    }
    Ok((encoder.variables, Definitions { colours, counters }))
}

pub(crate) struct Encoder<F> {
    /// The last variable that is in use.
    pub(crate) variables: Dimacs,
    emit: F,
    clause: Vec<Dimacs>,
}

impl<E, F: FnMut(&[Dimacs]) -> Result<(), E>> Encoder<F> {
    pub(crate) fn new(variables: Dimacs, emit: F) -> Self {
        Self { variables, emit, clause: Vec::new() }
    }

    /// The clause "one of these".
    fn any(&mut self, literals: impl IntoIterator<Item = Dimacs>) -> Result<(), E> {
        self.clause.clear();
        self.clause.extend(literals.into_iter().filter(|&literal| literal != FALSE));
        if self.clause.contains(&TRUE) { Ok(()) } else { (self.emit)(&self.clause) }
    }

    fn fresh(&mut self) -> Dimacs {
        self.variables += 1;
        self.variables
    }

    /// A literal that is true exactly when one of `literals` is.
    fn define_any(&mut self, literals: &[Dimacs]) -> Result<Dimacs, E> {
        if let [only] = literals {
            return Ok(*only);
        }
        let any = self.fresh();
        literals.iter().try_for_each(|&literal| self.any([-literal, any]))?;
        self.any(literals.iter().copied().chain([-any]))?;
        Ok(any)
    }

    fn no_two(&mut self, literals: &[Dimacs]) -> Result<(), E> {
        let mut pairs = (0..literals.len()).flat_map(|high| (0..high).map(move |low| (low, high)));
        pairs.try_for_each(|(low, high)| self.any([-literals[low], -literals[high]]))
    }

    /// Bounds the number of true literals.
    fn count_within(&mut self, mut literals: Vec<Dimacs>, bounds: Bounds) -> Result<(), E> {
        if bounds.lower as usize > literals.len() {
            // An empty clause would say the same, but some checkers of proofs cannot take one.
            let never = self.fresh();
            return self.any([never]).and_then(|()| self.any([-never]));
        }
        if bounds.upper > 1 {
            return self.count_in_sequence(&literals, bounds);
        }
        // No two of a group are true, nor two groups, nor two groups of groups.
        while literals.len() > PAIRWISE {
            let group = |group| self.no_two(group).and_then(|()| self.define_any(group));
            literals = literals.chunks(GROUP).map(group).collect::<Result<_, _>>()?;
        }
        self.no_two(&literals)?;
        if bounds.lower == 1 { self.any(literals) } else { Ok(()) }
    }

    /// Sinz's sequential counter, with each of its variables defined in both directions.
    pub(crate) fn count_in_sequence(
        &mut self,
        literals: &[Dimacs],
        bounds: Bounds,
    ) -> Result<(), E> {
        let (lower, upper) = (bounds.lower as usize, bounds.upper as usize);
        let limited = upper < literals.len();
        if !limited && lower == 1 {
            return self.any(literals.iter().copied());
        }
        let levels = if limited { upper } else { lower };
        // Whether at least so many of the literals so far are true.
        let mut at_least = vec![FALSE; levels + 1];
        at_least[0] = TRUE;
        for (seen, &literal) in (1..).zip(literals) {
            if limited {
                self.any([-literal, -at_least[upper]])?;
            }
            for level in (1..=levels.min(seen)).rev() {
                let (now, before, one_fewer) = (self.fresh(), at_least[level], at_least[level - 1]);
                self.any([-before, now])?;
                self.any([-literal, -one_fewer, now])?;
                self.any([-now, before, literal])?;
                self.any([-now, before, one_fewer])?;
                at_least[level] = now;
            }
        }
        self.any([at_least[lower]])
    }
}
