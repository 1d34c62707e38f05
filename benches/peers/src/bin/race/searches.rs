//! The races for the value of one position.

use attractor::games::ConnectFour;

use crate::run::{Run, fastest, print_checked_row, print_row};
use crate::{PATIENCE, Race};

/// The sets of options that `minimax` races with. Its best time counts.
const MINIMAX_VARIANTS: [&str; 3] = ["default", "history", "mtdf"];

impl Race {
    fn c4(&self, build: &str, input: &str) -> Option<Run> {
        Some(self.program(&self.c4.as_ref()?.join(format!("c4-{build}")), "", input))
    }

    /// 84 MiB leave room to grow a table of 64.
    fn batch(&self, work: &str, moves: &str, races_crate: bool) -> Run {
        let ours = self.example("connect_four --batch --threads 1 --memory 84", moves);
        self.c4("7x6-64m-1t", moves).inspect(|c4| print_checked_row(work, "c4", c4, &ours));
        self.pons.iter().for_each(|pons| {
            print_checked_row(work, "Pons", &self.program(pons, "", moves), &ours)
        });
        if races_crate {
            print_checked_row(
                work,
                "connect-four-ai",
                &self.rival("connect-four-ai", moves, PATIENCE),
                &ours,
            );
        }
        ours
    }

    pub fn connect_four(&self) {
        for (set, count) in [
            ("L3_R1", 1000),
            ("L2_R1", 1000),
            ("L2_R2", 1000),
            ("L1_R1", 1000),
            ("L1_R2", 100),
            ("L1_R3", 5),
        ] {
            let Some(folder) = &self.test_sets else { break };
            let text = std::fs::read_to_string(folder.join(format!("Test_{set}"))).unwrap();
            let moves: String = text
                .lines()
                .take(count)
                .map(|line| format!("{}\n", line.split(' ').next().unwrap()))
                .collect();
            let ours = self.batch(&format!("Connect Four {set}, {count} positions"), &moves, true);
            assert!(ours.output.lines().eq(text.lines().take(count)), "a score of {set} is wrong");
        }

        let game = ConnectFour::new(7, 6).unwrap();
        let openings =
            (7..=12).flat_map(|plies| peers::openings(&game, 5, plies, self.seed + plies as u64));
        let moves: String = openings
            .map(|(line, _)| line.iter().map(u8::to_string).collect::<String>() + "\n")
            .collect();
        self.batch("Connect Four, 30 random positions of 7 to 12 moves", &moves, self.c4.is_none());

        for (size, table, mebibytes, threads) in [
            ("6x5", "64m", 84, 1),
            ("6x6", "64m", 84, 1),
            ("7x6", "1g", 1300, 1),
            ("7x6", "1g", 1300, 2),
        ] {
            let Some(c4) = self.c4(&format!("{size}-{table}-{threads}t"), "\n") else { break };
            let ours = self.example(
                &format!(
                    "connect_four --size {size} --json --threads {threads} --memory {mebibytes}"
                ),
                "",
            );
            print_row(&format!("Connect Four {size}, empty, threads: {threads}"), "c4", &c4, &ours);
            if let Some(pons) = self.pons.as_ref().filter(|_| (size, threads) == ("7x6", 1)) {
                let pons =
                    crate::run(&self.scratch, &crate::absolute(pons), "", "\n", 5.0 * ours.seconds);
                print_row("Connect Four 7x6, empty, threads: 1", "Pons", &pons, &ours);
            }
        }
    }

    pub fn dominoes(&self) {
        let Some(obsequi) = &self.obsequi else { return };
        let peer = self.program(obsequi, "", "solve rows 8 cols 8 bits 22 V\n");
        print_row(
            "dominoes 8x8, winner",
            "Obsequi",
            &peer,
            &self.example("dominoes 8 8 --score-only --threads 1 --memory 96", ""),
        );
    }

    pub fn no_hooks(&self) {
        for (work, job) in [
            ("Connect Four 5x5, empty", "1 0 connect_four 5 5"),
            ("Connect Four 7x6, 20 positions of 18 moves", "20 18 connect_four 7 6"),
            ("dominoes 5x6, empty", "1 0 dominoes 5 6"),
            ("dominoes 7x7, 20 positions of 8 moves", "20 8 dominoes 7 7"),
        ] {
            let (work, ours) = (format!("no hooks: {work}"), self.ours(&format!("winners {job}")));
            let rival = |solver| {
                self.rival(
                    &format!("winners {solver} {job}"),
                    "",
                    (20.0 * ours.seconds).clamp(3.0, 20.0),
                )
            };
            print_checked_row(&work, "minimax", &fastest(MINIMAX_VARIANTS.map(rival)), &ours);
            print_checked_row(&work, "game-solver", &rival("game-solver"), &ours);
        }
    }

    pub fn kalah(&self) {
        let ours = self.ours("kalah-score 6 3");
        print_row(
            "Kalah 6x3, score",
            "memo",
            &self.rival("memo kalah 6 3", "", 12.0 * ours.seconds),
            &ours,
        );
    }

    pub fn lookahead(&self) {
        for (heuristic, depth) in [("mobility", 4), ("mobility", 7), ("safe-moves", 6)] {
            let job = format!("{heuristic} {depth} 10 6");
            let rival = |variant| self.rival(&format!("lookahead {variant} {job}"), "", 30.0);
            let work = format!("dominoes 8x8, 10 positions, {heuristic} at depth {depth}");
            print_checked_row(
                &work,
                "minimax",
                &fastest(MINIMAX_VARIANTS.map(rival)),
                &self.ours(&format!("lookahead {job}")),
            );
        }
    }
}
