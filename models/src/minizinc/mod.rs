//! Models in [MiniZinc](https://www.minizinc.org), or in FlatZinc, the flat form that it compiles to.
//!
//! Both become a [`ConstraintModel`]. MiniZinc needs the program `minizinc`; FlatZinc needs nothing.
//!
//! ```
//! use quadrille_models::{Runner, minizinc};
//!
//! let text = "var 1..3: x :: output_var; var 1..3: y :: output_var;
//!             constraint int_lt(x, y); solve satisfy;";
//! let model = minizinc::read_flatzinc(text.as_bytes())?;
//! assert_eq!(Runner::default().count(&model)?.to_string(), "3");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`ConstraintModel`]: crate::modelling::ConstraintModel

mod builtins;
mod declarations;
mod flattener;
mod library;
mod origin;
mod protocol;
mod reader;
mod sources;
mod syntax;

pub use flattener::{FlattenError, Flattened, read};
pub use library::register;
pub use protocol::AnswerMiniZinc;
pub use reader::read_flatzinc;
