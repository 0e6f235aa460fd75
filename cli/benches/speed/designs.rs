//! Problems of combinatorics, as bare matrices.

fn pairs(points: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..points).flat_map(move |low| (low + 1..points).map(move |high| (low, high)))
}

fn item_line(points: usize) -> String {
    pairs(points).map(|(a, b)| format!("{a}-{b} ")).collect()
}

/// The Steiner triple systems on some points.
pub fn triples(points: usize) -> String {
    let with_third = |(a, b)| (b + 1..points).map(move |c| format!("\n{a}-{b} {a}-{c} {b}-{c}"));
    item_line(points) + &String::from_iter(pairs(points).flat_map(with_third))
}

/// The one-factorisations of the complete graph on some points.
pub fn factors(points: usize) -> String {
    fn matchings(points: &[usize]) -> Vec<String> {
        let Some((first, others)) = points.split_first() else { return vec!["\n".into()] };
        let with_partner = |partner: &usize| {
            let rest =
                matchings(&Vec::from_iter(others.iter().copied().filter(|it| it != partner)));
            Vec::from_iter(rest.iter().map(|line| format!("{line}{first}-{partner} ")))
        };
        others.iter().flat_map(with_partner).collect()
    }
    item_line(points) + &matchings(&Vec::from_iter(0..points)).concat()
}

fn cells(side: usize) -> impl Iterator<Item = (usize, usize)> + Clone {
    (0..side * side).map(move |cell| (cell / side, cell % side))
}

/// The cells that share a side with one.
fn neighbours(side: usize, (row, column): (usize, usize)) -> impl Iterator<Item = (usize, usize)> {
    cells(side).filter(move |it| row.abs_diff(it.0) + column.abs_diff(it.1) == 1)
}

/// The ways to cut a square board into squares.
pub fn squares(side: usize) -> String {
    let square = |(top, left), size| {
        String::from_iter(cells(size).map(|it| format!("{}.{} ", top + it.0, left + it.1)))
    };
    let all =
        (1..=side).flat_map(|size| cells(side + 1 - size).map(move |at| square(at, size) + "\n"));
    square((0, 0), side) + "\n" + &String::from_iter(all)
}

pub fn dominating_sets(side: usize) -> String {
    let name = |(row, column)| format!("{row}.{column} ");
    let option =
        |cell| format!("\n{}{}", name(cell), String::from_iter(neighbours(side, cell).map(name)));
    cells(side).map(|cell| format!("1:5|{}", name(cell))).chain(cells(side).map(option)).collect()
}

pub fn grid_colourings(side: usize) -> String {
    let edges = |cell: (usize, usize)| {
        neighbours(side, cell).map(move |other| (cell.min(other), cell.max(other)))
    };
    let name = |((one, other), colour): (((_, _), (_, _)), _)| {
        format!(" {}.{}-{}.{}={colour}", one.0, one.1, other.0, other.1)
    };
    let mut text =
        String::from_iter(cells(side).map(|(row, column)| format!("{row}.{column} "))) + "|";
    let forward = cells(side).flat_map(|cell| edges(cell).filter(move |edge| edge.0 == cell));
    text.extend(forward.flat_map(|edge| [0, 1, 2].map(|colour| name((edge, colour)))));
    for (cell, colour) in cells(side).flat_map(|cell| [0, 1, 2].map(|colour| (cell, colour))) {
        text += &format!("\n{}.{}", cell.0, cell.1);
        text.extend(edges(cell).map(|edge| name((edge, colour))));
    }
    text
}

pub fn langford(pairs: usize) -> String {
    let items = (1..=pairs)
        .map(|gap| format!("d{gap} "))
        .chain((0..2 * pairs).map(|place| format!("{place} ")));
    let options =
        |gap| (gap + 1..2 * pairs).map(move |last| format!("\nd{gap} {} {last}", last - gap - 1));
    items.chain((1..=pairs).flat_map(options)).collect()
}

/// The graphs on labelled points in which each has four neighbours.
pub fn regular_graphs(points: usize) -> String {
    (0..points)
        .map(|point| format!("4|{point} "))
        .chain(pairs(points).map(|(a, b)| format!("\n{a} {b}")))
        .collect()
}

pub fn partitions(points: usize) -> String {
    let members = |set: usize| {
        String::from_iter((0..points).filter(|it| set >> it & 1 == 1).map(|it| format!("{it} ")))
    };
    [usize::MAX].into_iter().chain(1..1 << points).map(|set| members(set) + "\n").collect()
}
