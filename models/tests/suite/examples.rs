//! The examples of the kit. Each fails unless its puzzle is unique.

macro_rules! examples {
    ($($name:ident: $path:literal;)+) => {$(
        #[path = $path]
        mod $name;

        #[test]
        fn $name() {
            $name::main().unwrap();
            assert!(include_str!($path).lines().count() < 40);
        }
    )+};
}

examples! {
    diagonal_survo: "../../examples/diagonal_survo.rs";
    kakuro: "../../examples/kakuro.rs";
    slitherlink: "../../examples/slitherlink.rs";
    star_battle: "../../examples/star_battle.rs";
}
