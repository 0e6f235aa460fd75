//! Tests that drive the real binary.

mod answers;
mod certificates;
mod manual;
mod refusals;
mod run;
mod streams;
