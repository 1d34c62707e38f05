//! The races against the generators that were written for one game each.

use std::path::Path;

use crate::run::{Run, print_checked_row, print_row, run};
use crate::{PATIENCE, Race, absolute, package};

impl Race {
    fn tables(&self, job: &str, threads: u32) -> Run {
        let program = package().join("target/release/tables");
        run(&self.scratch, &program, &format!("{job} {threads}"), "", PATIENCE)
    }

    /// Runs a peer through `sh`, with what it writes to standard error as part of its output.
    fn shell(&self, program: &Path, arguments: &str) -> Run {
        let line = format!("RTBPATH=. exec '{}' {arguments} 2>&1", absolute(program).display());
        run(&self.scratch, Path::new("sh"), "", &line, PATIENCE)
    }

    /// Malom has one thread, and solves one stage in each run. Making its tables of moves, and
    /// counting its results, are not timed.
    pub fn morris(&self) {
        let Some(malom) = &self.malom else { return };
        self.program(malom, "-writemovegenlookups", "");
        let stages = ["3 3", "4 3", "4 4", "5 3", "5 4", "5 5"];
        let runs = stages.map(|stage| self.program(malom, &format!("{stage} 0 0 -solve"), ""));
        let peer = runs.into_iter().reduce(|all, next| Run {
            seconds: all.seconds + next.seconds,
            peak_bytes: all.peak_bytes.max(next.peak_bytes),
            ..all
        });
        let ours = self.example("morris --endgame 5-5 --threads 1 --json", "");
        for (own, other) in (3..=5).flat_map(|own| (3..=5).map(move |other| (own, other))) {
            self.program(malom, &format!("{own} {other} 0 0 -analyze"), "");
            let file = self.scratch.join(format!("std_{own}_{other}_0_0.analyze"));
            let analysis = std::fs::read_to_string(file).unwrap();
            let words: Vec<_> = analysis.split_whitespace().collect();
            let [longest, _, _, won, drawn, lost, ..] = words[..] else { panic!("{analysis}") };
            let table = format!(
                r#""{own}-{other}":{{"won":{won},"drawn":{drawn},"lost":{lost},"longest":{longest}}}"#
            );
            assert!(ours.output.contains(&table), "Malom says {table}, and we say {}", ours.output);
        }
        print_row("Morris endgames up to 5-5", "Malom", &peer.unwrap(), &ours);
    }

    pub fn dobutsu(&self) {
        let Some(gentb) = &self.gentb else { return };
        let mut peer = self.shell(gentb, "-j 2 /dev/null");
        let totals = peer.output.rsplit_once("Total:").unwrap().1.split_whitespace();
        peer.output = format!("[{}]", Vec::from_iter(totals).join(", "));
        let ours = self.tables("dobutsu", 2);
        print_checked_row("Dobutsu shogi by tablebase, threads: 2", "gentb", &peer, &ours);
        let plain = self.tables("dobutsu-solve", 2);
        print_row("Dobutsu shogi by `solve`, threads: 2", "gentb", &peer, &plain);
    }

    /// `rtbgen` keeps no distance to mate. It reads the smaller endings from files that are made
    /// first, untimed, while our time includes them.
    pub fn chess(&self) {
        let Some(rtbgen) = &self.rtbgen else { return };
        for smaller in ["KQvK", "KRvK", "KBvK", "KNvK", "KRvKR", "KRvKB", "KRBvK"] {
            self.shell(rtbgen, &format!("-w {smaller}"));
        }
        for (ending, moves) in [("KBNvK", 33), ("KQvKR", 35), ("KRBvKR", 65)] {
            let mut peer = self.shell(rtbgen, &format!("-g {ending}"));
            let sides = peer.output.split("to move:").skip(1).map(|side| {
                // A result that the fifty-move rule would spoil has a line of its own.
                let lines = side.lines().filter_map(|line| line.split_once(" positions are "));
                ["wins.", "draws.", "losses."].map(|result| {
                    let lines = lines.clone().filter(|(_, kind)| kind.ends_with(result));
                    lines.map(|(count, _)| count.parse::<u64>().unwrap()).sum::<u64>()
                })
            });
            peer.output = format!("mate in {moves}\n{:?}", Vec::from_iter(sides));
            print_checked_row(
                &format!("chess, {ending}"),
                "rtbgen",
                &peer,
                &self.tables(ending, 1),
            );
        }
    }
}
