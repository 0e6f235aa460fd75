//! Tables and automata that the user has written out.

use super::diagram::Diagram;
use super::{Compiler, Halt, Step, Table};
use crate::modelling::flat::Var;
use crate::modelling::relation::Automaton;

impl Compiler<'_> {
    pub(super) fn compile_table(
        &mut self,
        tuples: &[Vec<i64>],
        scope: &[Var],
        truth: Option<Var>,
    ) -> Step {
        if truth.is_some() {
            let diagram = Diagram::of_tuples(scope, tuples, self.network.room());
            return self.add_diagram(diagram.ok_or(Halt::TooLarge)?, truth);
        }
        let mut table = Table::new(scope.to_vec());
        tuples.iter().for_each(|tuple| table.push(tuple));
        self.network.add_table(table)
    }

    /// A state of the diagram is the set of the automaton's states that a word can lead to.
    pub(super) fn compile_automaton(
        &mut self,
        automaton: &Automaton,
        scope: &[Var],
        truth: Option<Var>,
    ) -> Step {
        let room = self.network.room() / 4;
        let diagram = Diagram::build(scope, vec![automaton.start], room, |layer, states, found| {
            for moves in automaton.moves(states).chunk_by(|one, next| one.0 == next.0) {
                let (value, next) = (moves[0].0, Vec::from_iter(moves.iter().map(|it| it.1)));
                let may_end =
                    layer + 1 < scope.len() || next.iter().any(|&it| automaton.finals.contains(it));
                if may_end && self.network.domain(scope[layer]).contains(value) {
                    found.push((value, next));
                }
            }
        });
        self.add_diagram(diagram.ok_or(Halt::TooLarge)?, truth)
    }
}

impl Diagram {
    /// The tuples must ascend. A state is the range of those that start as the word does.
    pub(super) fn of_tuples(scope: &[Var], tuples: &[Vec<i64>], limit: usize) -> Option<Self> {
        Self::build(scope, (0, tuples.len()), limit, |layer, &(mut start, end), found| {
            for alike in tuples[start..end].chunk_by(|one, next| one[layer] == next[layer]) {
                found.push((alike[0][layer], (start, start + alike.len())));
                start += alike.len();
            }
        })
    }
}
