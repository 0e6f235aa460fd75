//! Writing a problem as a formula for SAT solvers and model counters.

use std::io::{self, Write};

use crate::problem::{Problem, Subproblem};
use crate::proof::formula::{Formula, spell_clause};

/// Writes a subproblem in the DIMACS CNF format. Costs are left out.
///
/// Variable `n` says that option `n` is chosen. All further variables are defined by those, so
/// the formula has exactly as many models as the subproblem has solutions.
///
/// # Errors
///
/// If writing fails, the subproblem is not this problem's, or the formula would be too large.
pub fn write_cnf<T>(
    problem: &Problem<T>,
    subproblem: &Subproblem,
    mut out: impl Write,
) -> io::Result<()> {
    subproblem
        .check(problem)
        .map_err(|error| io::Error::new(io::ErrorKind::InvalidInput, error))?;
    let (formula, mut line) = (Formula::new(problem.matrix(), subproblem)?, Vec::new());
    writeln!(out, "c variables 1 to {} are the options", problem.option_count())?;
    writeln!(out, "p cnf {} {}", formula.size.variables, formula.size.clauses)?;
    formula.try_for_each(|clause| {
        spell_clause(&mut line, clause);
        out.write_all(&line)
    })
}
