//! Tests that drive the real binary.

mod answers;
mod certificates;
mod combinations;
mod listings;
mod long_runs;
mod manual;
mod minizinc;
mod refusals;
mod run;
mod setting;
mod streams;
mod surroundings;
mod survo;
