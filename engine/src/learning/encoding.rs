//! What is left of a problem, as constraints on literals.
//!
//! There is a variable for each live option, and one for each colour that several of them give to an
//! item. Unit propagation in the [formula] finds all that these constraints imply,
//! once it has the `lemmas`. So what is learned from them makes a proof about that formula.

use std::convert::Infallible;

use smallvec::{SmallVec, smallvec};

use super::literal::Literal;
use super::supports::Supports;
use crate::problem::{ColourId, ItemId, Matrix, OptionId};
use crate::proof::formula::{self, Definitions, Encoder, Uses};
use crate::reduction::Residual;

pub(super) type Clause = SmallVec<[Literal; 4]>;

/// What it means that a variable is true.
#[derive(Clone, Copy, Debug)]
pub(super) enum Meaning {
    Chosen(OptionId),
    Coloured(ColourId),
    /// One of the variables, numbered from 1, that say how many of an item's first options are chosen.
    Counted(ItemId, i32),
}

impl Meaning {
    pub(super) fn name(self, definitions: &Definitions) -> formula::Dimacs {
        match self {
            Self::Chosen(option) => formula::variable(option),
            Self::Coloured(colour) => definitions.colours[colour.index()],
            Self::Counted(item, number) => definitions.counters[item.index()] + number,
        }
    }
}

/// No more than so many of some literals are true. A literal that is there twice counts twice.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct AtMost {
    pub(super) most: usize,
    pub(super) literals: Vec<Literal>,
}

#[derive(Debug, Default)]
pub(super) struct Encoding {
    pub(super) meanings: Vec<Meaning>,
    /// The literal of each live option.
    pub(super) options: Vec<Literal>,
    pub(super) clauses: Vec<Clause>,
    /// Further clauses, which a proof must state. Each follows by unit propagation.
    pub(super) lemmas: Vec<Clause>,
    pub(super) constraints: Vec<AtMost>,
}

/// Ways to cover an item, each with its colour.
pub(super) type Covers = Vec<(ColourId, Literal)>;

impl Encoding {
    /// `sums` is the most variables that may go to partial sums.
    pub(super) fn new(matrix: &Matrix, residual: &Residual, mut sums: usize) -> Self {
        let (Residual { chosen, counts, live }, uses) = (residual, Uses::new(matrix));
        let mut encoding = Self::default();
        let mut names = vec![formula::FALSE; matrix.option_count()];
        chosen.iter().for_each(|option| names[option.index()] = formula::TRUE);
        for &option in live {
            let literal = encoding.variable(Meaning::Chosen(option));
            encoding.options.push(literal);
            names[option.index()] = encoding.meanings.len() as i32;
        }
        let live_uses = |item: ItemId| {
            let named =
                uses.of(item).iter().map(|&(colour, option)| (colour, names[option.index()]));
            // An item that is closed has only live options that agree with its colour.
            let open = named.filter(|it| it.1.abs() != formula::TRUE && counts.room(item) > 0);
            Covers::from_iter(open.map(|(colour, name)| (colour, Literal::numbered(name))))
        };
        let mut covers = Vec::with_capacity(matrix.item_count());
        for item in matrix.items() {
            let own = encoding.covers(&live_uses(item));
            let (room, spare) =
                (counts.room(item) as usize, own.len() - counts.need(item) as usize);
            let needs_counter = [room, spare].iter().any(|&most| most > 1 && most + 1 < own.len());
            let (bounds, length) = (matrix.bounds(item), uses.of(item).len());
            let levels = if (bounds.upper as usize) < length { bounds.upper } else { bounds.lower };
            match sums.checked_sub(length.saturating_mul(levels as usize)) {
                Some(left) if needs_counter => {
                    sums = left;
                    encoding.partial_sums(item, &uses, &names);
                }
                _ => {
                    encoding.at_most(room, own.iter().map(|cover| cover.1).collect());
                    encoding.at_most(spare, own.iter().map(|cover| !cover.1).collect());
                }
            }
            covers.push(own);
        }
        let mut supports = Supports::new(matrix, live, covers);
        for item in matrix.items().filter(|&item| counts.need(item) > 0) {
            supports.add(&live_uses(item), &mut encoding.lemmas);
        }
        encoding
    }

    /// States a multiplicity as the formula does. That is slower to propagate than a counter, but a
    /// clause that is learned about a partial sum stands for all ways to reach that sum.
    fn partial_sums(&mut self, item: ItemId, uses: &Uses<'_>, names: &[formula::Dimacs]) {
        let options = Vec::from_iter(uses.of(item).iter().map(|used| names[used.1.index()]));
        let before = self.meanings.len() as i32;
        let mut encoder = Encoder::new(before, |clause: &[formula::Dimacs]| {
            self.clauses.push(clause.iter().copied().map(Literal::numbered).collect());
            Ok::<_, Infallible>(())
        });
        let Ok(()) = encoder.count_in_sequence(&options, uses.bounds(item));
        let numbers = 1..=encoder.variables - before;
        self.meanings.extend(numbers.map(|number| Meaning::Counted(item, number)));
    }

    fn variable(&mut self, meaning: Meaning) -> Literal {
        self.meanings.push(meaning);
        Literal::of(self.meanings.len() - 1)
    }

    /// The ways to cover an item. All uses in one colour are one of them.
    fn covers(&mut self, uses: &Covers) -> Covers {
        let mut covers = Covers::new();
        for alike in uses.chunk_by(|one, next| one.0 == next.0 && one.0 != ColourId::NONE) {
            let &[(colour, _), _, ..] = alike else {
                covers.push(alike[0]);
                continue;
            };
            let is_used = self.variable(Meaning::Coloured(colour));
            let options = alike.iter().map(|&(_, option)| option);
            self.clauses.extend(options.clone().map(|option| smallvec![!option, is_used]));
            self.clauses.push(options.chain([!is_used]).collect());
            covers.push((colour, is_used));
        }
        covers
    }

    /// Adds a constraint in its simplest form.
    fn at_most(&mut self, most: usize, literals: Vec<Literal>) {
        let negated = literals.iter().map(|&literal| !literal);
        match literals.len().saturating_sub(most) {
            0 => {}
            1 => self.clauses.push(negated.collect()),
            _ if most == 0 => self.clauses.extend(negated.map(|literal| smallvec![literal])),
            _ => self.constraints.push(AtMost { most, literals }),
        }
    }
}
