//! Statistics as a table with bars.

use std::fmt;

use super::stats::Stats;
use crate::wording::{counted, grouped};

/// A longer histogram is printed in ranges.
const MOST_ROWS: usize = 20;
const LONGEST_BAR: u64 = 40;

type Row = (String, u64);

impl fmt::Display for Stats {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (results, plies) = (self.results, |count: u32| counted(count.into(), "ply", "plies"));
        writeln!(f, "Positions: {}", grouped(self.positions()))?;
        let rows = [("One wins", results.one), ("drawn", results.drawn), ("Two wins", results.two)];
        self.write_bars(f, &rows.map(|(name, count)| (name.into(), count)))?;
        if let Some(longest) = self.longest() {
            writeln!(f, "Wins by plies to the end (the longest takes {})", plies(longest))?;
            let wins: Vec<_> = self.distances.iter().map(|[one, two]| one + two).collect();
            self.write_bars(f, &ranges(&wins))?;
        }
        let mean = self.mean_branching();
        writeln!(f, "Positions by number of moves ({mean:.1} on average, finals left out)")?;
        self.write_bars(f, &ranges(&self.branching))?;
        writeln!(
            f,
            "Only one good move: in {} of {} with a choice ({})",
            grouped(self.only_one_good_move),
            counted(self.choices(), "position", "positions"),
            percent(self.only_one_good_move, self.choices())
        )?;
        write!(f, "Different games: {}", self.games)
    }
}

impl Stats {
    fn write_bars(&self, f: &mut fmt::Formatter<'_>, rows: &[Row]) -> fmt::Result {
        let most = rows.iter().map(|row| row.1).max().unwrap_or(0).max(1);
        let names = rows.iter().map(|row| row.0.len()).max().unwrap_or(0).max("One wins".len());
        let counts = grouped(self.positions()).len();
        for (name, count) in rows {
            let bar = "█".repeat((count * LONGEST_BAR).div_ceil(most) as usize);
            let (share, count) = (percent(*count, self.positions()), grouped(count));
            let line = format!("  {name:>names$}  {count:>counts$}  {share:>6}  {bar}");
            writeln!(f, "{}", line.trim_end())?;
        }
        Ok(())
    }
}

fn ranges(histogram: &[u64]) -> Vec<Row> {
    let span = histogram.len().div_ceil(MOST_ROWS).max(1);
    let row = |(first, counts): (usize, &[u64])| {
        let last = first + counts.len() - 1;
        let name = if last == first { first.to_string() } else { format!("{first}-{last}") };
        (name, counts.iter().sum())
    };
    (0..).step_by(span).zip(histogram.chunks(span)).map(row).collect()
}

fn percent(part: u64, whole: u64) -> String {
    format!("{:.1}%", 100.0 * part as f64 / whole.max(1) as f64)
}
