//! Problems of design theory, as bare matrices.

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
