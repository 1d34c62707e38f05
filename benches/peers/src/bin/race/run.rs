//! Running one program, and reporting one race.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

/// A run shorter than this is repeated, and the best time counts.
const SHORT_SECONDS: f64 = 4.0;
const REPEATS: usize = 3;

#[derive(Clone)]
pub struct Run {
    pub seconds: f64,
    pub peak_bytes: f64,
    pub output: String,
    /// It was stopped, so its time is a lower bound.
    pub was_stopped: bool,
}

/// Runs `program` under GNU `time` and `timeout`, in `folder`. A program that times itself ends its
/// output with `seconds N`.
pub fn run(folder: &Path, program: &Path, arguments: &str, input: &str, most_seconds: f64) -> Run {
    let once = || {
        let (peak_file, started) = (folder.join("peak"), Instant::now());
        let mut command = Command::new("time");
        command
            .args(["--quiet", "--format=%M", "--output"])
            .arg(&peak_file)
            .args(["timeout", &most_seconds.to_string()]);
        command.arg(program).args(arguments.split_whitespace()).current_dir(folder);
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .expect("GNU time");
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let result = child.wait_with_output().unwrap();
        let (seconds, was_stopped) =
            (started.elapsed().as_secs_f64(), result.status.code() == Some(124));
        assert!(
            result.status.success() || was_stopped,
            "{} {arguments}: {}",
            program.display(),
            String::from_utf8_lossy(&result.stderr)
        );

        let output = String::from_utf8_lossy(&result.stdout).into_owned();
        let (output, seconds) = match output.rsplit_once("\nseconds ") {
            Some((answer, own_time)) => (answer.into(), own_time.trim().parse().unwrap()),
            None => (output, seconds),
        };
        let peak_kibibytes: f64 =
            std::fs::read_to_string(peak_file).unwrap().trim().parse().unwrap();
        Run { seconds, peak_bytes: peak_kibibytes * 1024.0, output, was_stopped }
    };
    let first = once();
    let repeats = if first.seconds < SHORT_SECONDS && !first.was_stopped { REPEATS } else { 1 };
    fastest((1..repeats).map(|_| once()).chain([first]))
}

pub fn fastest(runs: impl IntoIterator<Item = Run>) -> Run {
    runs.into_iter().min_by(|a, b| a.seconds.total_cmp(&b.seconds)).unwrap()
}

pub fn print_header() {
    println!(
        "| work | peer | peer's time | our time | ratio | peer's MB | our MB |\n|---|---|--:|--:|--:|--:|--:|"
    );
}

pub fn print_row(work: &str, peer_name: &str, peer: &Run, ours: &Run) {
    assert!(!ours.was_stopped, "{work} did not finish");
    let (over, ratio) = (if peer.was_stopped { "over " } else { "" }, peer.seconds / ours.seconds);
    let (times, megabytes) = (
        [peer, ours].map(|run| duration(run.seconds)),
        [peer, ours].map(|run| run.peak_bytes / 1e6),
    );
    println!(
        "| {work} | {peer_name} | {over}{} | {} | {over}{ratio:.2} | {:.0} | {:.0} |",
        times[0], times[1], megabytes[0], megabytes[1]
    );
}

/// The same, for two programs that must print the same answer.
pub fn print_checked_row(work: &str, peer_name: &str, peer: &Run, ours: &Run) {
    assert!(
        peer.was_stopped || peer.output == ours.output,
        "{work}: {peer_name} says {}, and we say {}",
        peer.output,
        ours.output
    );
    print_row(work, peer_name, peer, ours);
}

fn duration(seconds: f64) -> String {
    match seconds {
        ..1e-3 => format!("{:.1} µs", seconds * 1e6),
        ..1.0 => format!("{:.1} ms", seconds * 1e3),
        _ => format!("{seconds:.2} s"),
    }
}
