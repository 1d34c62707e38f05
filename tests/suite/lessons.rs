//! The commands on the page of lessons print what the page shows.

use crate::examples::run;

#[test]
fn every_lesson_prints_what_it_shows() {
    let blocks = include_str!("../../docs/lessons.md").split("```console\n").skip(1);
    let blocks = blocks.map(|block| block.split_once("```").unwrap().0);
    let lessons: Vec<_> = blocks.flat_map(|block| block.split("$ ").skip(1)).collect();
    assert!(lessons.len() > 20);
    for lesson in lessons {
        let (command, shown) = lesson.split_once('\n').unwrap();
        let output = run(command, "").unwrap();
        let mut lines = output.lines();
        for expected in shown.lines().filter(|line| *line != "...") {
            assert!(lines.any(|line| line == expected), "{command}: no {expected:?} in\n{output}");
        }
    }
}
