//! The races for the value of every position.

use std::path::Path;

use crate::run::{print_checked_row, print_row, run};
use crate::{PATIENCE, Race, absolute};

impl Race {
    pub fn memo(&self) {
        for game in [
            "matchsticks 21",
            "matchsticks 1000",
            "dominoes 4 4",
            "tic_tac_toe",
            "kalah 3 3",
            "nim 6",
            "matchsticks 100000",
            "dominoes 5 5",
            "nim 8",
            "connect_four 5 4",
            "kalah 4 3",
            "matchsticks 10000000",
        ] {
            let memo = self.rival(&format!("memo {game}"), "", PATIENCE);
            for solver in ["solve", "minmax"] {
                print_checked_row(
                    &format!("no hooks: {solver} {game}"),
                    "memo",
                    &memo,
                    &self.ours(&format!("{solver} {game}")),
                );
            }
        }
    }

    pub fn word_game(&self) {
        let Some(script) = &self.word_baseline else { return };
        let words = absolute(&self.words).display().to_string();
        let python = run(
            &self.scratch,
            Path::new("python3"),
            &format!("{} {words}", absolute(script).display()),
            "",
            PATIENCE,
        );
        print_row(
            "word list to winning letters",
            "Python trie",
            &python,
            &self.example(&format!("word_game {words} --json"), ""),
        );
        print_row(
            "word list to all its sheets",
            "Python trie",
            &python,
            &self.example(&format!("word_game {words}"), ""),
        );
    }

    /// Both sides also write their file.
    pub fn quixo(&self) {
        for threads in [1, 2] {
            let tablebase = self.example(
                &format!("quixo 4 --solver tablebase --save quixo --threads {threads}"),
                "",
            );
            if let Some(gamesman) = &self.gamesman {
                let job = format!(
                    "OMP_NUM_THREADS={threads} {} solve quixo 1 --force --data-path=gamesman",
                    absolute(gamesman).display()
                );
                let peer = run(&self.scratch, Path::new("env"), &job, "", PATIENCE);
                print_row(
                    &format!("Quixo 4x4 by tablebase, threads: {threads}"),
                    "GamesmanOne",
                    &peer,
                    &tablebase,
                );
                let plain =
                    self.example(&format!("quixo 4 --solver attractor --threads {threads}"), "");
                print_row(
                    &format!("Quixo 4x4 by attractor, threads: {threads}"),
                    "GamesmanOne",
                    &peer,
                    &plain,
                );
            }
        }
        let solving = self.example("quixo 4 --solver tablebase --json", "");
        print_row(
            "Quixo 4x4, open the file and ask",
            "solving it again",
            &solving,
            &self.ours("open quixo"),
        );
    }

    /// The peak is that of the largest process.
    pub fn cluster(&self) {
        let alone = self
            .example("connect_four --size 5x5 --solver attractor --no-symmetry --threads 2", "");
        for processes in [1, 2, 4] {
            let cluster =
                self.example(&format!("cluster --size 5x5 --no-symmetry --local {processes}"), "");
            let bytes = cluster.output.lines().last().unwrap().to_lowercase();
            print_row(
                &format!("Connect Four 5x5, processes: {processes} ({bytes})"),
                "`solve`, 2 threads",
                &alone,
                &cluster,
            );
        }
    }
}
