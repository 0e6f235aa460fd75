//! The sets of pieces that have names.

use super::Piece;

/// Each set in the format that [`Piece::read`] takes, with `;` for a line break.
const SETS: [(&str, &str); 5] = [
    ("domino", "D:;##"),
    ("trominoes", "I:;###;L:;#.;##"),
    ("tetrominoes", "I:;####;L:;###;#..;O:;##;##;S:;.##;##.;T:;###;.#."),
    (
        "pentominoes",
        "F:;.##;##.;.#.;I:;#####;L:;#...;####;N:;##..;.###;P:;##;##;#.;T:;###;.#.;.#.;U:;#.#;###;\
         V:;#..;#..;###;W:;#..;##.;.##;X:;.#.;###;.#.;Y:;..#.;####;Z:;##.;.#.;.##",
    ),
    (
        "soma",
        "V:;##;#.;L:;###;#..;T:;###;.#.;Z:;##.;.##;A:;##;#.;/;.#;..;B:;##;#.;/;..;#.;P:;##;#.;/;#.;..",
    ),
];

impl Piece {
    /// The names that [`Self::set`] knows.
    pub fn set_names() -> impl Iterator<Item = &'static str> {
        SETS.iter().map(|&(name, _)| name)
    }

    /// A well-known set, with one of each piece.
    pub fn set(name: &str) -> Option<Vec<Self>> {
        let (_, drawing) = SETS.iter().find(|&&(known, _)| known == name)?;
        Some(
            Self::read(drawing.replace(';', "\n").as_bytes())
                .expect("the sets are drawn correctly"),
        )
    }
}
