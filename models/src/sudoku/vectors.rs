//! Choosing vector instructions at run time.

use std::sync::LazyLock;

use fearless_simd::Level;
use quadrille_engine::Instructions;

static BEST: LazyLock<Level> = LazyLock::new(Level::new);

pub(super) fn best() -> Level {
    *BEST
}

pub(super) fn allowed(instructions: Instructions) -> Level {
    if instructions == Instructions::Best { best() } else { Level::baseline() }
}
