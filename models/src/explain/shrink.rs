//! Minimal sets.

use super::inquiry::Interruption;

/// Drops members while `holds` stays true, in runs that grow while that goes well. A superset of a
/// set that holds must hold too; and `holds` gives none where it cannot tell.
///
/// Returns whether no member is left that could be dropped. It gives up once more than `most` are
/// needed. After an error too, what is left holds.
pub(super) fn shrink<T: Clone>(
    members: &mut Vec<T>,
    most: usize,
    mut holds: impl FnMut(&[T]) -> Result<Option<bool>, Interruption>,
) -> Result<bool, Interruption> {
    let (mut needed, mut run, mut is_minimal) = (0, members.len(), true);
    while needed < members.len() && needed <= most {
        run = run.min(members.len() - needed);
        let rest = [&members[..needed], &members[needed + run..]].concat();
        match holds(&rest)? {
            Some(true) => (*members, run) = (rest, 2 * run),
            _ if run > 1 => run /= 2,
            answer => (needed, is_minimal) = (needed + 1, is_minimal && answer.is_some()),
        }
    }
    Ok(is_minimal && needed == members.len())
}
