//! Checking a certificate against a problem.
//!
//! 1. The formula starts with the problem's own clauses, which are made again here.
//! 2. Each listed solution is one, and no two are equal. So there are at least that many.
//! 3. The rest of the formula is those solutions' blocking clauses, and nothing else.
//! 4. The proof derives the empty clause. So there are no others.
//!
//! A certificate with weights has no solutions. After the first step, they must refute what unit
//! propagation leaves of the problem.

use std::path::Path;

use foldhash::HashMap;

use super::blocking::Blocking;
use super::checker::Checker;
use super::header::{SIGNATURE, Statement, WITH_PROOF, WITH_WEIGHTS};
use super::reader::{Halt, NumberReader};
use super::{CertificateError, FORMULA, PROOF, SOLUTIONS, weights};
use crate::problem::{OptionId, Problem, Solution, Subproblem};
use crate::proof::formula::{Formula, FormulaSize, variable};
use crate::run::{Budget, Stop};

/// The lines between two looks at the limits.
const LINES_PER_LOOK: u64 = 64;

/// What a certificate turned out to prove.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub enum Verification {
    /// There are exactly this many solutions.
    Exactly(u64),
    /// There are this many, and perhaps more: the certificate has no proof, and claims none.
    AtLeast(u64),
    /// Nothing. This names the file, the line and the reason.
    Rejected(String),
    /// A limit stopped the check.
    Stopped(Stop),
}

/// Checks a certificate against a subproblem whose lists are sorted. Each line counts as a node.
pub(crate) fn verify(
    problem: &Problem,
    subproblem: &Subproblem,
    folder: &Path,
    budget: &Budget,
    check: SolutionCheck<'_>,
) -> Result<Verification, CertificateError> {
    if !folder.is_dir() {
        return Err(CertificateError::new(folder, "there is no such folder"));
    }
    let mut audit = Audit { problem, subproblem, folder, budget, lines: 0 };
    let verification = match audit.run(check) {
        Ok(Statement { solutions, is_exact: true }) => Verification::Exactly(solutions),
        Ok(Statement { solutions, is_exact: false }) => Verification::AtLeast(solutions),
        Err(Halt::Rejected(reason)) => Verification::Rejected(reason),
        Err(Halt::Stopped(stop)) => Verification::Stopped(stop),
        Err(Halt::Failed(error)) => return Err(error),
    };
    Ok(verification)
}

type SolutionCheck<'a> = &'a mut dyn FnMut(&Solution) -> Result<(), String>;
/// Each solution with its line.
type ListedSolutions = HashMap<Solution, Option<usize>>;

struct Audit<'a> {
    problem: &'a Problem,
    subproblem: &'a Subproblem,
    folder: &'a Path,
    budget: &'a Budget,
    lines: u64,
}

impl Audit<'_> {
    fn run(&mut self, check: SolutionCheck<'_>) -> Result<Statement, Halt> {
        let mut file = NumberReader::open(self.folder, FORMULA)?;
        let (version, claim) = read_claim(&mut file)?;
        let formula = Formula::new(self.problem.matrix(), self.subproblem);
        let formula = formula.map_err(|error| file.fail(error))?;
        let FormulaSize { variables, clauses } = formula.size;
        let mut checker = Checker::new(variables);

        file.advance_past_comments()?;
        let (sizes, sizes_line) = (file.text().to_owned(), file.number());
        let mut clause = Vec::new();
        formula.try_for_each(|own| {
            self.count_line()?;
            let is_same = file.advance_past_comments()?
                && file.clause(file.text(), variables, &mut clause).is_ok()
                && clause == own;
            checker.give(own, false);
            is_same.then_some(()).ok_or_else(|| {
                file.reject(
                    "the formula is not this input's: it was changed, or is another puzzle's",
                )
            })
        })?;

        let mut list = NumberReader::open(self.folder, SOLUTIONS)?;
        let mut listed = self.read_solutions(&mut list, check)?;
        let solutions = listed.len() as u64;
        match version {
            WITH_WEIGHTS => self.read_weights(&mut file, &mut checker)?,
            _ => self.read_blocking(&mut file, &mut listed, &mut checker)?,
        }
        if let Some(line) = listed.into_values().min() {
            return Err(list.reject_at(line, "the formula has no clause for this solution"));
        }
        let own_sizes = format!("p cnf {variables} {}", clauses + solutions);
        if claim.solutions != solutions || !sizes.split_whitespace().eq(own_sizes.split(' ')) {
            let reason =
                format_args!("the header should say {solutions} solutions and `{own_sizes}`");
            return Err(file.reject_at(sizes_line, reason));
        }
        if claim.is_exact && version == WITH_PROOF {
            self.read_proof(variables, &mut checker)?;
        }
        Ok(claim)
    }

    fn read_solutions(
        &mut self,
        list: &mut NumberReader,
        check: SolutionCheck<'_>,
    ) -> Result<ListedSolutions, Halt> {
        let (mut listed, mut numbers) = (ListedSolutions::default(), Vec::new());
        // A blank line is the solution without options, where that is one.
        let skips_blanks = self.fault_of(&Solution::new([])).is_some();
        while list.advance(|text| text.is_empty() && skips_blanks)? {
            self.count_line()?;
            list.numbers(list.text(), self.problem.option_count() as i32, &mut numbers)?;
            if numbers.iter().any(|&number| number < 1) {
                return Err(list.reject("the numbers of options start at 1"));
            }
            let solution = Solution::new(numbers.iter().map(|&number| OptionId(number as u32 - 1)));
            if let Some(fault) = self.fault_of(&solution).or_else(|| check(&solution).err()) {
                return Err(list.reject(format_args!("this is not a solution: {fault}")));
            }
            if let Some(Some(first)) = listed.insert(solution, list.number()) {
                return Err(list.reject(format_args!("this repeats the solution of line {first}")));
            }
        }
        Ok(listed)
    }

    fn fault_of(&self, solution: &Solution) -> Option<String> {
        let Subproblem { forced, forbidden } = self.subproblem;
        let options = solution.options();
        let missing = forced.iter().find(|option| options.binary_search(option).is_err());
        let barred = options.iter().find(|option| forbidden.binary_search(option).is_ok());
        (self.problem.check(options).err().map(|fault| fault.to_string()))
            .or_else(|| missing.map(|option| format!("it lacks option {option}, which is given")))
            .or_else(|| barred.map(|option| format!("it has option {option}, which is forbidden")))
    }

    /// Reads the rest of the formula, and strikes each solution that it blocks off the list.
    fn read_blocking(
        &mut self,
        file: &mut NumberReader,
        listed: &mut ListedSolutions,
        checker: &mut Checker,
    ) -> Result<(), Halt> {
        let (mut blocking, mut clause) = (Blocking::new(self.problem.matrix()), Vec::new());
        while file.advance_past_comments()? {
            self.count_line()?;
            file.clause(file.text(), i32::MAX, &mut clause)?;
            let negated = clause.iter().filter(|&&literal| literal < 0);
            let solution =
                Solution::new(negated.map(|literal| OptionId(literal.unsigned_abs() - 1)));
            if listed.remove(&solution).is_none() || blocking.of(solution.options()) != clause {
                return Err(file.reject(format_args!(
                    "this clause is not the input's, and rules out more than {SOLUTIONS} lists"
                )));
            }
            checker.give(&clause, true);
        }
        Ok(())
    }

    fn read_weights(&self, file: &mut NumberReader, checker: &mut Checker) -> Result<(), Halt> {
        let weights = weights::read(file, self.problem.item_count())?;
        let is_refuted = checker.derive(&[])
            || weights.refute(self.problem.matrix(), |option| checker.value(variable(option)));
        is_refuted.then_some(()).ok_or_else(|| file.reject("the weights leave room for a solution"))
    }

    fn read_proof(&mut self, variables: i32, checker: &mut Checker) -> Result<(), Halt> {
        let (mut proof, mut clause) = (NumberReader::open(self.folder, PROOF)?, Vec::new());
        while proof.advance_past_comments()? {
            self.count_line()?;
            let deleted = proof.text().strip_prefix('d');
            proof.clause(deleted.unwrap_or(proof.text()), variables, &mut clause)?;
            if deleted.is_some() {
                checker.delete(&clause);
            } else if !checker.derive(&clause) {
                return Err(proof.reject("this lemma does not follow by unit propagation"));
            } else if clause.is_empty() {
                return Ok(());
            }
        }
        Err(proof.reject("the proof ends before the empty clause"))
    }

    fn count_line(&mut self) -> Result<(), Halt> {
        if self.lines.is_multiple_of(LINES_PER_LOOK) {
            self.budget.check().map_err(Halt::Stopped)?;
        }
        self.lines += 1;
        self.budget.add_nodes(1);
        Ok(())
    }
}

/// The version and the claim.
fn read_claim(file: &mut NumberReader) -> Result<(u32, Statement), Halt> {
    file.advance(str::is_empty)?;
    let version = match file.text().strip_prefix(SIGNATURE).and_then(|it| it.parse::<u32>().ok()) {
        Some(version @ (WITH_PROOF | WITH_WEIGHTS)) => version,
        Some(version) if version > WITH_WEIGHTS => {
            return Err(file.fail(format_args!(
                "the certificate has version {version}, and this release reads up to {WITH_WEIGHTS}; use a newer one"
            )));
        }
        _ => return Err(file.reject(format_args!("this is not `{SIGNATURE}{WITH_PROOF}`"))),
    };
    file.advance(str::is_empty)?;
    let claim = Statement::parse(file.text()).map(|claim| (version, claim));
    claim.ok_or_else(|| file.reject("this does not say how many solutions there are"))
}
