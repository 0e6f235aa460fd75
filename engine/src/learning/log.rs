//! The lines of a DRAT proof, in the variables of the [formula].

use super::encoding::Encoding;
use super::literal::Literal;
use crate::proof::formula::{self, Definitions, spell_literal};

#[derive(Debug, Default)]
pub(super) struct Log {
    /// The formula's name for each variable, if a proof is wanted.
    names: Option<Vec<formula::Dimacs>>,
    pub(super) text: Vec<u8>,
}

impl Log {
    /// States an encoding's lemmas, and speaks of its variables from now on.
    pub(super) fn adopt(&mut self, encoding: &Encoding, definitions: Option<&Definitions>) {
        let meanings = encoding.meanings.iter();
        self.names = definitions.map(|it| meanings.map(|meaning| meaning.name(it)).collect());
        encoding.lemmas.iter().for_each(|lemma| self.add(lemma));
    }

    pub(super) fn add(&mut self, clause: &[Literal]) {
        self.write(b"", clause);
    }

    pub(super) fn delete(&mut self, clause: &[Literal]) {
        self.write(b"d ", clause);
    }

    fn write(&mut self, start: &[u8], clause: &[Literal]) {
        let Some(names) = &self.names else { return };
        self.text.extend_from_slice(start);
        for literal in clause {
            let name = names[literal.variable()];
            spell_literal(&mut self.text, if literal.is_negated() { -name } else { name });
        }
        self.text.extend_from_slice(b"0\n");
    }
}
