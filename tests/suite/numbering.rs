//! Built numberings, against symmetry classes that are found by brute force.

use std::collections::{BTreeSet, HashMap, HashSet};

use attractor::numbering::{Description, Material, Numbering, count, pieces};
use proptest::prelude::*;

use crate::support::cases;

type Position = ([u64; 3], [u32; 1]);
/// The amounts of three kinds, and a count.
type Combination = [u32; 4];

fn material([first, second, third, counter]: Combination) -> Material {
    pieces(0, [first]) * pieces(1, [second]) * pieces(2, [third]) * count(0, [counter])
}

/// Rotates and mirrors rings of `length` cells, which are scattered over the board.
fn generators(cells: usize, length: usize, choice: u8, seed: u64) -> Vec<Vec<usize>> {
    let mut names = Vec::from_iter(0..cells);
    fastrand::Rng::with_seed(seed).shuffle(&mut names);
    let permutation = |along: &dyn Fn(usize) -> usize| {
        let mut images = Vec::from_iter(0..cells);
        for ring in names.chunks_exact(length) {
            (0..length).for_each(|place| images[ring[place]] = ring[along(place) % length]);
        }
        images
    };
    let both = [permutation(&|place| place + 1), permutation(&|place| length - place)];
    (0..2).filter(|bit| choice >> bit & 1 == 1).map(|bit| both[bit].clone()).collect()
}

fn placements(cells: usize, amounts: &[u32]) -> BTreeSet<[u64; 3]> {
    let mut all = BTreeSet::from([[0; 3]]);
    for kind in (0..3).flat_map(|kind| std::iter::repeat_n(kind, amounts[kind] as usize)) {
        let with_one_more = |sets: [u64; 3]| {
            let free = (0..cells).filter(move |cell| sets.iter().all(|set| set >> cell & 1 == 0));
            free.map(move |cell| std::array::from_fn(|it| sets[it] | u64::from(it == kind) << cell))
        };
        all = all.into_iter().flat_map(with_one_more).collect();
    }
    all
}

fn orbit(sets: [u64; 3], generators: &[Vec<usize>]) -> BTreeSet<[u64; 3]> {
    let (mut orbit, mut fresh) = (BTreeSet::from([sets]), vec![sets]);
    while let Some(sets) = fresh.pop() {
        let images = generators.iter().map(|images| {
            sets.map(|set| (0..images.len()).map(|cell| (set >> cell & 1) << images[cell]).sum())
        });
        fresh.extend(images.filter(|&image| orbit.insert(image)));
    }
    orbit
}

/// Checks every position of every stage, and every index.
fn check<const CELLS: usize, const LEADERS: usize>(
    cells: usize,
    generators: &[Vec<usize>],
    combinations: &[Combination],
    barred: u64,
) {
    // Leaders may not stand on an orbit of cells.
    let barred = orbit([barred, 0, 0], generators).iter().fold(0, |all, sets| all | sets[0]);
    let is_allowed = |sets: &[u64]| sets[..LEADERS].iter().all(|set| set & barred == 0);
    let stages = combinations.chunks(2);
    let description = generators.iter().fold(Description::new(cells), |description, images| {
        description.symmetry(|cell| images[cell])
    });
    let built = description
        .stages(stages.clone().map(|stage| material(stage[0]) + material(stage[stage.len() - 1])))
        .build_where::<CELLS, 3, 1, LEADERS>(|leaders| is_allowed(&leaders));
    let is_empty = |it: &Combination| !placements(cells, it).iter().any(|sets| is_allowed(sets));
    if stages.clone().any(|stage| stage.iter().all(is_empty)) {
        return assert!(built.unwrap_err().to_string().contains("has no position"));
    }
    let numbering = built.unwrap();
    let ranges = numbering.stages();
    assert!(ranges.windows(2).all(|pair| pair[0].end == pair[1].start));
    assert_eq!((ranges[0].start, ranges[stages.len() - 1].end), (0, numbering.index_count()));

    let mut owners: HashMap<u64, Position> = HashMap::new();
    for (number, combination @ &[first, second, third, counter]) in combinations.iter().enumerate()
    {
        let (counts, mut left) = ([counter], placements(cells, combination));
        while let Some(&least) = left.first() {
            let (orbit, index) = (orbit(least, generators), numbering.index(least, counts));
            for image in &orbit {
                left.remove(image);
                assert_eq!(numbering.index(*image, counts), index);
                assert_eq!(numbering.canonical(*image), least);
            }
            if !is_allowed(&least) {
                assert_eq!(index, u64::MAX);
                continue;
            }
            assert_eq!(owners.insert(index, (least, counts)), None);
            assert!(ranges[number / 2].contains(&index));
            assert!(numbering.indices_of([first, second, third], counts).unwrap().contains(&index));
            let (stored, stored_counts) = numbering.position_at(index).unwrap();
            assert!(orbit.contains(&stored) && stored_counts == counts);
        }
    }
    for index in (0..numbering.index_count() + 100).chain([u64::MAX]) {
        assert_eq!(numbering.position_at(index).is_some(), owners.contains_key(&index));
    }
    if LEADERS == 3 || generators.is_empty() {
        assert_eq!(owners.len() as u64, numbering.index_count());
    }
}

fn combinations() -> impl Strategy<Value = Vec<Combination>> {
    prop::collection::vec([0..4u32, 0..4u32, 0..3u32, 0..3u32], 1..6)
}

proptest! {
    #![proptest_config(cases(100))]

    #[test]
    fn a_numbering_is_one_to_one_on_symmetry_classes(
        // Each way to cut a board into chunks, and the edges between them.
        cells in prop::sample::select(vec![1, 4, 7, 9, 12, 13, 17, 24, 32, 33, 64]),
        (length, choice, seed) in (2..9usize, 0..4u8, any::<u64>()),
        mut combinations in combinations(),
        leaders in 0..4,
        has_barred_cells: bool,
    ) {
        let most = match cells { ..10 => 8, 10..18 => 4, 18..34 => 3, _ => 2 };
        let mut seen = HashSet::new();
        combinations.retain_mut(|combination| {
            let mut room = most;
            for kind in (0..3).map(|kind| (kind + seed as usize % 3) % 3) {
                combination[kind] = combination[kind].min(room);
                room -= combination[kind];
            }
            seen.insert(*combination)
        });
        let check = match (cells, leaders) {
            (..=12, 0) => check::<12, 0>,
            (..=12, 1) => check::<12, 1>,
            (..=12, 2) => check::<12, 2>,
            (..=12, _) => check::<12, 3>,
            (..=24, ..2) => check::<24, 1>,
            (..=32, ..2) => check::<32, 1>,
            (..=32, _) => check::<32, 2>,
            (_, ..2) => check::<64, 1>,
            _ => check::<64, 2>,
        };
        let generators = generators(cells, length, choice, seed);
        check(cells, &generators, &combinations, has_barred_cells.into());
    }
}

#[test]
fn crowded_boards_are_numbered() {
    fn round_trip<const CELLS: usize>(amounts: [u32; 2]) {
        let description = Description::new(CELLS).symmetry(|cell| CELLS - 1 - cell);
        let stage = pieces(0, [amounts[0]]) * pieces(1, [amounts[1]]);
        let numbering: Numbering<CELLS, 2> = description.stages([stage]).build().unwrap();
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let mut cells = Vec::from_iter((0..CELLS).map(|cell| 1u64 << cell));
            random.shuffle(&mut cells);
            let sets = amounts.map(|amount| cells.drain(..amount as usize).sum());
            let (stored, []) = numbering.position_at(numbering.index(sets, [])).unwrap();
            assert_eq!(numbering.canonical(stored), numbering.canonical(sets));
        }
    }
    round_trip::<24>([3, 12]);
    round_trip::<32>([29, 2]);
    round_trip::<64>([1, 61]);
    round_trip::<64>([64, 0]);
}

#[test]
fn what_was_not_described_has_no_index() {
    let stages = [material([1, 1, 0, 0]), material([2, 0, 1, 1])];
    let numbering: Numbering<12, 3, 1> = Description::new(9).stages(stages).build().unwrap();
    assert_eq!(numbering.index([1, 2, 0], [0]), 0);
    for (sets, counter) in [
        ([1, 2, 0], 1),
        ([1, 2, 0], u32::MAX),
        ([1, 6, 0], 0),
        ([0b1111, 0, 0], 0),
        ([0, 0, 0], 0),
        ([1, 1, 0], 0),
        ([1 << 9, 1, 0], 0),
        ([1, 1 << 63, 0], 0),
    ] {
        assert_eq!(numbering.index(sets, [counter]), u64::MAX, "{sets:?}");
    }
    assert_eq!(numbering.indices_of([1, 1, 1], [0]), None);
}

/// Saved tablebases depend on these.
#[test]
fn the_numbers_stay_the_same() {
    let stages = [pieces(0, 1..=2) * pieces(1, [2]) * count(0, 0..2), material([3, 1, 1, 0])];
    let description = Description::new(8).symmetry(|cell| (cell + 2) % 8).symmetry(|cell| 7 - cell);
    let numbering: Numbering<8, 3, 1> = description.stages(stages).build().unwrap();
    let positions = [([4, 9, 0], 1), ([0x11, 0x82, 0], 0), ([0x68, 1, 0x10], 0)];
    assert_eq!(positions.map(|(sets, counter)| numbering.index(sets, [counter])), [31, 107, 319]);
}

#[test]
fn bad_descriptions_are_refused() {
    let on = |cells, stage| Description::new(cells).stages([stage]);
    let one = || on(9, pieces(0, [1]));
    for (description, message) in [
        (Description::new(9), "has no stage"),
        (on(65, pieces(0, [1])), "has 65 cells, but the numbering's CELLS is 64"),
        (on(usize::MAX, pieces(0, [1])).symmetry(|cell| cell), "CELLS is 64"),
        (on(9, pieces(4, [1])), "has kind 4, counted from 0, but the numbering's KINDS is 4"),
        (on(9, count(1, [1])), "has counter 1"),
        (on(9, pieces(0, [10])), "stage 0 has no position"),
        (one().stages([pieces(0, [])]), "stage 1 has no position"),
        (one().stages([pieces(0, 0..3)]), "stages 0 and 1 both have the pieces [1, 0, 0, 0]"),
        (one().symmetry(|cell| cell + 1), "symmetry 0 takes cell 8 to 9, which is off the board"),
        (one().symmetry(|cell| cell).symmetry(|cell| cell / 2), "1 takes both cell 0 and cell 1"),
        (
            one().symmetry(|it| (it + 1) % 9).symmetry(|it| it ^ usize::from(it < 2)),
            "64 symmetries",
        ),
        (on(9, count(0, 0..)), "more than 65535 combinations"),
        (on(9, count(0, 0..300) * pieces(0, 0..300) + pieces(1, [1])), "65535 combinations"),
        (one().stages((1..).map(|value| count(0, [value]))), "65535 combinations"),
        (on(9, count(0, [u32::MAX]).times(2)), "ways to combine amounts"),
        (on(64, pieces(0, [32])), "ways to place the leaders"),
        (on(64, pieces(1, [32])), "ways to place the pieces of one kind"),
        (on(64, pieces(1, [5]) * pieces(2, [5]) * pieces(3, [5])), "indices"),
    ] {
        let error = description.build::<64, 4, 1, 1>().unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
    let mirrored = one().symmetry(|cell| 8 - cell);
    let error = mirrored.build_where::<9, 1, 0, 1>(|[leader]| leader != 1).unwrap_err();
    assert!(error.to_string().contains("cells [[8]], but not on their image [[0]]"), "{error}");
}
