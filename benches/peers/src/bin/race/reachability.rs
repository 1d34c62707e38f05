//! The race against Oink: the winner of every vertex of a graph, and a winning move wherever the
//! winner moves.

use std::fmt::Write;

use attractor::Player;

use crate::Race;
use crate::run::{Run, fastest, print_row};

/// The sets of options that Oink races with. Its best time counts.
const OINK_VARIANTS: [&str; 4] =
    ["", "--fpj --no-wcwc", "--zlk --no-wcwc -w -1", "--fpi --no -w -1"];

/// The arena as a parity game. A target loops on itself with an even priority, and every other
/// vertex has an odd one, so Even wins just where One can force play to a target.
fn parity_game(arena: &[(Player, Vec<u32>)]) -> String {
    let mut text = format!("parity {};\n", arena.len() - 1);
    for (vertex, (owner, nexts)) in arena.iter().enumerate() {
        let list = nexts.iter().map(u32::to_string).reduce(|list, next| list + "," + &next);
        let (priority, owner) = (u8::from(list.is_some()), u8::from(*owner == Player::Two));
        writeln!(text, "{vertex} {priority} {owner} {};", list.unwrap_or(vertex.to_string()))
            .unwrap();
    }
    text
}

impl Race {
    pub fn graph(&self) {
        let Some(oink) = &self.oink else { return };
        let arena = peers::random_arena();
        std::fs::write(self.scratch.join("arena.pg"), parity_game(&arena)).unwrap();
        // After a header, each line of a solution is `VERTEX WINNER;` or `VERTEX WINNER MOVE;`.
        let winners = |file: &str| -> Vec<[u32; 2]> {
            let text = std::fs::read_to_string(self.scratch.join(file)).unwrap();
            let field = |line: &str, n| line.split([' ', ';']).nth(n).unwrap().parse().unwrap();
            text.lines().skip(1).map(|line| [field(line, 0), field(line, 1)]).collect()
        };

        let ours = self.ours("graph ours.sol");
        let our_winners = winners("ours.sol");
        assert_eq!(our_winners.len(), arena.len());
        let verdict = self.program(oink, "--no --verify --sol ours.sol arena.pg", "").output;
        assert!(verdict.contains("solution verified"), "Oink refutes our moves: {verdict}");

        let without_files = |options| {
            let run = self.program(oink, &format!("{options} arena.pg oink.sol"), "");
            assert!(winners("oink.sol") == our_winners, "Oink {options} names other winners");
            let stamp = |event| {
                let line = run.output.lines().find(|line| line.contains(event)).unwrap();
                line[1..line.find(']').unwrap()].trim().parse::<f64>().unwrap()
            };
            Run { seconds: stamp("total solving time") - stamp("parity game with"), ..run }
        };
        print_row(
            "a random graph of 2 M vertices and 8 M edges, winners and moves",
            "Oink",
            &fastest(OINK_VARIANTS.map(without_files)),
            &ours,
        );
    }
}
