//! `solve` on two threads against itself on one, and against a plain memo.

use crate::run::{Run, print_checked_row, run};
use crate::{PATIENCE, Race, package};

impl Race {
    pub fn plain(&self) {
        let [alone, together] = self.threads("Connect Four 5x5, unfolded", "connect-four-unfolded");
        let memo = self.rival("memo connect_four 5 5", "", PATIENCE);
        for (threads, ours) in [(1, alone), (2, together)] {
            // The memo tells only the start's value.
            let ours = Run { output: ours.output.lines().next().unwrap().into(), ..ours };
            let work = format!("Connect Four 5x5, unfolded, threads: {threads}");
            print_checked_row(&work, "memo", &memo, &ours);
        }
        self.threads("Connect Four 5x5", "connect-four");
        self.threads("Six Men's Morris", "morris");
        self.threads("Six Men's Morris, unfolded", "morris-unfolded");
        self.threads("Quixo 4x4", "quixo");
    }

    /// Races one thread against two, and returns both runs.
    fn threads(&self, name: &str, job: &str) -> [Run; 2] {
        let program = package().join("target/release/plain");
        let runs =
            [1, 2].map(|n| run(&self.scratch, &program, &format!("{job} {n}"), "", PATIENCE));
        let positions: f64 = runs[1].output.lines().last().unwrap().parse().unwrap();
        let work = format!("{name}, threads: 2 ({:.1} bytes each)", runs[1].peak_bytes / positions);
        print_checked_row(&work, "`solve`, 1 thread", &runs[0], &runs[1]);
        runs
    }
}
