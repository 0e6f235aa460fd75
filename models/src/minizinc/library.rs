//! Quadrille as a solver that MiniZinc knows: its configuration, and its library of predicates.

use std::fs;
use std::io;
use std::path::{self, Path, PathBuf};

use serde_json::json;

/// The files of MiniZinc's standard library whose predicates ours defines anew, without `.mzn`.
const REPLACED: &str = "
    redefinitions-2.0 fzn_all_different_int fzn_inverse fzn_circuit fzn_circuit_reif fzn_connected fzn_connected_reif
    fzn_table_int fzn_table_int_reif fzn_table_bool fzn_table_bool_reif
    fzn_regular fzn_regular_reif fzn_regular_set fzn_regular_set_reif
    fzn_regular_nfa fzn_regular_nfa_reif fzn_regular_nfa_set fzn_regular_nfa_set_reif
    fzn_lex_less_int fzn_lex_less_bool fzn_lex_lesseq_int fzn_lex_lesseq_bool
    fzn_if_then_else_int fzn_if_then_else_var_int fzn_if_then_else_bool fzn_if_then_else_var_bool
    fzn_if_then_else_partiality";

/// Writes a solver configuration and its library into a folder, and gives the configuration's path.
/// MiniZinc will run `program minizinc flatzinc`.
#[doc(hidden)]
pub fn register(folder: &Path, program: &Path) -> io::Result<PathBuf> {
    let library = path::absolute(folder)?.join("quadrille-library");
    fs::create_dir_all(&library)?;
    fs::write(library.join("redefinitions.mzn"), include_str!("library.mzn"))?;
    for name in REPLACED.split_whitespace() {
        fs::write(library.join(format!("{name}.mzn")), "% This is in redefinitions.mzn.\n")?;
    }
    let configuration = json!({
        "id": "rs.quadrille",
        "name": "Quadrille",
        "description": "Exact cover",
        "version": env!("CARGO_PKG_VERSION"),
        "mznlib": serde_json::to_value(&library)?,
        "executable": [serde_json::to_value(program)?, "minizinc", "flatzinc"],
        "tags": ["int"],
        "stdFlags": ["-a", "-f", "-n", "-p", "-r", "-s", "-t"],
        "supportsFzn": true,
        "needsSolns2Out": true,
    });
    let path = library.with_file_name("quadrille.msc");
    fs::write(&path, format!("{configuration:#}\n")).map(|()| path)
}
