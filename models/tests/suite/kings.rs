use quadrille_models::engine::{
    Count, LongRun, OptionId, Settings, Shard, Solver, Stop, Subproblem,
};
use quadrille_models::kings::Kings;
use quadrille_models::sudoku::Sudoku;
use quadrille_models::{BoxShape, Model, Runner};

use crate::ask::{assert_refused, count, only, solutions, table};

fn kings(rows: usize, columns: usize, layers: u32) -> Kings {
    Kings::new(BoxShape::new(rows, columns).unwrap(), layers).unwrap()
}

#[test]
fn one_layer_follows_the_formula() {
    let factorial = |n: usize| (1..=n as u64).product::<u64>();
    for (rows, columns) in [(1, 5), (2, 2), (2, 3), (3, 2), (2, 4), (3, 3)] {
        let expected = factorial(rows).pow(columns as u32) * factorial(columns).pow(rows as u32);
        assert_eq!(solutions(&kings(rows, columns, 1)).len() as u64, expected);
    }
}

#[test]
fn all_layers_or_all_but_one_are_the_sudoku_grids() {
    assert_eq!([3, 4].map(|layers| solutions(&kings(2, 2, layers)).len()), [288, 288]);
    assert!(Kings::new(BoxShape::new(2, 2).unwrap(), 5).is_err());
}

fn counted(puzzle: &impl Model) -> String {
    Runner::default().count(puzzle).unwrap().to_string()
}

#[test]
fn the_bands_of_the_empty_board_agree_with_the_engine() {
    // The seed keeps the model's own method out.
    let mut engine = Runner::new(Settings::new().seed(1));
    for board in [1, 2, 3].map(|layers| kings(3, 3, layers)) {
        assert_eq!(counted(&board), engine.count(&board).unwrap().to_string());
    }
    let larger = [
        "9631742544322560",
        "4432916316259445760",
        "395985668426054184960",
        "4988306754935644815360",
        "6670903752021072936960",
        "6670903752021072936960",
    ];
    assert_eq!([4, 5, 6, 7, 8, 9].map(|layers| counted(&kings(3, 3, layers))), larger);
    assert_eq!(counted(&Sudoku::empty(BoxShape::new(3, 3).unwrap())), larger[5]);
}

#[test]
fn the_bands_count_no_board_with_a_clue_or_a_restriction() {
    let read = |first: &str| {
        let text = format!("{first}........\n") + &".........\n".repeat(8);
        only(Kings::read(text.as_bytes(), None, None))
    };
    assert_eq!([".", "1", "x"].map(|first| count(&read(first))), [46656, 5184, 41472]);
    let sudoku: Sudoku = format!("1{}", ".".repeat(80)).parse().unwrap();
    let stopped = Runner::new(Settings::new().node_limit(200_000)).count(&sudoku).unwrap();
    assert_eq!(stopped.stop(), Some(Stop::NodeLimit));
    let mut runner = Runner::default().restricted(Subproblem::new().force([OptionId::new(0)]));
    assert_eq!(runner.count(&read(".")).unwrap().to_string(), "5184");
    assert_eq!(runner.count_long(&read("."), &LongRun::new()).unwrap().to_string(), "5184");
}

#[test]
fn the_bands_take_shards_and_checkpoints_and_leave_the_engines_to_it() {
    let (board, folder) = (kings(3, 3, 5), tempfile::tempdir().unwrap());
    let within = |nodes| Runner::new(Settings::new().threads(1).node_limit(nodes));
    let part = |number| {
        let run = LongRun::new().shard(Shard::new(number, 3).unwrap());
        Runner::default().count_long(&board, &run).unwrap().count.exact().unwrap().clone()
    };
    assert_eq!((part(1) + part(2) + part(3)).to_string(), counted(&board));

    let run = LongRun::new().checkpoint(folder.path().join("bands"));
    let mut runs = (1..20).map(|_| within(20_000).count_long(&board, &run).unwrap().count);
    assert_eq!(runs.next().unwrap().stop(), Some(Stop::NodeLimit));
    assert_eq!(runs.find(|it| it.stop().is_none()).unwrap().to_string(), counted(&board));
    assert!(within(20_000).count_long(&kings(3, 3, 4), &run).is_err());

    let (board, run) = (kings(3, 3, 1), LongRun::new().checkpoint(folder.path().join("engine")));
    let mut solver = Solver::with_settings(&board.encode().unwrap(), Settings::new().node_limit(9));
    assert_eq!(solver.count_long(&run, || None).unwrap().count.stop(), Some(Stop::NodeLimit));
    let resumed = Runner::default().count_long(&board, &run).unwrap();
    assert_eq!(resumed.count, Count::Exact(46656_u32.into()));
}

#[test]
fn given_kings_and_barred_cells_split_the_count() {
    let read = |text: &str| only(Kings::read(text.as_bytes(), None, None));
    assert_eq!(count(&read("1...\n....\n....\n....")), 4);
    assert_eq!(count(&read("x...\n....\n....\n....")), 12);
    assert_eq!(count(&read("1..1\n....\n....\n....")), 0);
    assert_refused(Kings::read("....\n.k..\n....\n....".as_bytes(), None, None), 2, "`x`");
}

#[test]
fn a_small_board_in_a_sheet_is_found_or_refused() {
    let read = |text: &'static str| Kings::read(text.as_bytes(), None, None);
    assert_eq!(count(&only(read(",,,,\n,x,.,.,.\n,.,.,.,.\n,.,.,.,.\n,.,.,.,."))), 12);
    assert_refused(read(",,,,\n,x,,,\n,,,,\n,,,,\n,,,,x"), 1, "or 4x4 cells");
    assert_refused(read(",,,,,\n,,,,,\n,,x,,,\n,,,,,\n,,,,,\n,,,,,x"), 1, "or 4x4 cells");
}

#[test]
fn the_check_rejects_what_is_no_placement() {
    let check = |values: [u32; 16]| kings(2, 2, 1).check(&table(4, &values)).is_ok();
    assert!(check([1, 0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 1]));
    assert!(!check([1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]));
    assert!(!check([1, 0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0]));
}
