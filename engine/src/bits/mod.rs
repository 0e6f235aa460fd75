//! Bit-parallel Algorithm X, in three forms.
//!
//! A [`Frame`] works on one node, with a bit for each option. A [`Sweep`] works on hundreds of
//! nodes at once, with a bit for each node. The cost of both follows the number of options, so as
//! options die the search repacks the rest: into a smaller frame, and in the end into a sweep. A
//! [`Screen`] does a part of a sweep's work for the memo. A [`Sprint`] is a whole search of its own,
//! for small problems with clues.

mod cpu;
mod frame;
mod screen;
mod sprint;
mod sweep;
mod transpose;

pub(crate) use cpu::Cpu;
pub use cpu::Instructions;
pub(crate) use frame::Frame;
pub(crate) use screen::{Block, Screen};
pub(crate) use sprint::{Course, Finish, Sprint};
pub(crate) use sweep::{Allowance, Subtree, Sweep};
