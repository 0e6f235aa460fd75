//! Clauses that make a table arc-consistent: Gent's support encoding (ECAI 2002).
//!
//! A table is an item that needs an option, where all its options give some other item a colour. That
//! other item then has a colour, and each of its colours needs an option of the table that agrees.

use super::encoding::{Clause, Covers};
use super::literal::Literal;
use crate::problem::{ColourId, Entry, Matrix, OptionId};

pub(super) struct Supports<'a> {
    matrix: &'a Matrix,
    live: &'a [OptionId],
    /// The covers of each item that no table has ruled out yet.
    covers: Vec<Covers>,
    is_coloured: Vec<bool>,
}

impl<'a> Supports<'a> {
    pub(super) fn new(matrix: &'a Matrix, live: &'a [OptionId], covers: Vec<Covers>) -> Self {
        Self { matrix, live, is_coloured: vec![false; covers.len()], covers }
    }

    pub(super) fn add(&mut self, table: &Covers, lemmas: &mut Vec<Clause>) {
        let coloured = |&(_, option): &(ColourId, Literal)| {
            let entries = self.matrix.entries(self.live[option.variable()]).iter();
            entries
                .filter(|entry| entry.colour != ColourId::NONE)
                .map(move |&entry| (entry, option))
        };
        if table.iter().any(|used| coloured(used).next().is_none()) {
            return;
        }
        let mut entries: Vec<(Entry, Literal)> = table.iter().flat_map(coloured).collect();
        entries.sort_unstable();
        let columns = entries.chunk_by(|one, next| one.0.item == next.0.item);
        columns.filter(|it| it.len() == table.len()).for_each(|it| self.add_column(it, lemmas));
    }

    fn add_column(&mut self, column: &[(Entry, Literal)], lemmas: &mut Vec<Clause>) {
        let item = column[0].0.item;
        let covers = &mut self.covers[item.index()];
        covers.retain(|&(colour, cover)| {
            let rest = &column[column.partition_point(|(entry, _)| entry.colour < colour)..];
            let agreeing = rest.iter().take_while(|(entry, _)| entry.colour == colour);
            lemmas.push(agreeing.clone().map(|&(_, option)| option).chain([!cover]).collect());
            agreeing.count() > 0
        });
        if !covers.is_empty() && !std::mem::replace(&mut self.is_coloured[item.index()], true) {
            lemmas.push(covers.iter().map(|&(_, cover)| cover).collect());
        }
    }
}
