//! Tests that drive the real binary.

mod answers;
mod certificates;
mod long_runs;
mod manual;
mod refusals;
mod run;
mod streams;
mod survo;
