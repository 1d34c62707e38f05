//! Saving loses nothing: not an older file, a link or a permission.

use std::fmt::Debug;
use std::fs;
use std::hash::Hash;
use std::path::Path;

use attractor::{Budget, FileProblem, Game, Outcome, Player, Result, SavedSolution, solve};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::store::problem;
use crate::support::Coins;

/// Counts down from 20,000, and carries what its function makes of the count.
struct Countdown<Load>(fn(u32) -> Load);

impl<Load: Clone + Eq + Hash + Debug + Send + Sync> Game for Countdown<Load> {
    type State = (u32, Load);
    type Move = ();

    fn start(&self) -> Self::State {
        (20_000, self.0(20_000))
    }

    fn player(&self, _: &Self::State) -> Player {
        Player::One
    }

    fn successors(&self, state: &Self::State) -> impl Iterator<Item = ((), Self::State)> {
        [((), (state.0 - 1, self.0(state.0 - 1)))].into_iter()
    }

    fn outcome(&self, state: &Self::State) -> Option<Outcome> {
        (state.0 == 0).then_some(Outcome::DRAW)
    }
}

/// Returns the message.
fn assert_refused<Load>(load: fn(u32) -> Load) -> String
where
    Load: Clone + Eq + Hash + Debug + Send + Sync + Serialize + DeserializeOwned,
{
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("file");
    fs::write(&path, "old").unwrap();
    let problem = problem(solve(&Countdown(load)).unwrap().save(&path, ""));
    assert!(matches!(problem, FileProblem::Unserialisable(_)), "{problem}");
    assert_eq!(fs::read_to_string(&path).unwrap(), "old");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    problem.to_string()
}

#[test]
fn states_that_would_not_read_back_leave_the_old_file_whole() {
    #[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
    #[serde(tag = "kind")]
    enum Tagged {
        Start,
    }
    #[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
    #[serde(untagged)]
    enum Untagged {
        Count(u32),
    }
    #[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
    struct Sparing(#[serde(skip_serializing_if = "Option::is_none")] Option<u8>, ());
    #[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
    struct Skipping(#[serde(skip)] bool, ());
    #[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
    enum Refusing {
        Willing,
        #[serde(skip_serializing)]
        Unwilling,
    }
    #[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
    struct Inner {
        count: u8,
    }
    #[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
    struct Flat {
        #[serde(flatten)]
        inner: Inner,
    }
    assert_refused(|_| Tagged::Start);
    assert_refused(Untagged::Count);
    assert_refused(|count| Sparing((count != 12_345).then_some(1), ()));
    assert_refused(|count| Skipping(count == 12_345, ()));
    let refusing = |count| if count == 12_345 { Refusing::Unwilling } else { Refusing::Willing };
    assert!(assert_refused(refusing).contains("Unwilling"));
    assert!(assert_refused(|_| Flat { inner: Inner { count: 1 } }).contains("`flatten`"));
}

fn save(path: &Path) -> Result<()> {
    solve(&Coins::new(20))?.save(path, "coins")
}

fn open(path: &Path) -> Result<()> {
    SavedSolution::open(&Coins::new(20), path, "coins", &Budget::new()).map(drop)
}

#[test]
fn errors_name_the_path_that_was_given() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("missing").join("file");
    let error = save(&path).unwrap_err().to_string();
    assert!(error.starts_with(path.to_str().unwrap()) && !error.contains(".attractor"), "{error}");
    assert!(matches!(problem(save(folder.path())), FileProblem::NotAFile));
}

#[cfg(unix)]
#[test]
fn links_are_written_through_and_modes_are_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempfile::tempdir().unwrap();
    let [link, middle, file, circle] =
        ["link", "sub/middle", "sub/file", "circle"].map(|name| folder.path().join(name));
    fs::create_dir(folder.path().join("sub")).unwrap();
    symlink("sub/middle", &link)
        .and(symlink("file", &middle))
        .and(symlink("circle", &circle))
        .unwrap();
    // The first time, the links lead to nothing yet.
    save(&link).and(open(&file)).unwrap();
    for mode in [0o600, 0o666, 0o440] {
        fs::write(&file, "old").unwrap();
        fs::set_permissions(&file, fs::Permissions::from_mode(mode)).unwrap();
        save(&link).and(open(&file)).unwrap();
        assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, mode);
    }
    assert!(matches!(problem(save(&circle)), FileProblem::Io(_)));
    assert!([link, middle, circle].iter().all(|path| path.is_symlink()));
}

#[cfg(unix)]
#[test]
fn a_fifo_is_refused() {
    use std::os::unix::fs::FileTypeExt;
    let folder = tempfile::tempdir().unwrap();
    let fifo = folder.path().join("fifo");
    assert!(std::process::Command::new("mkfifo").arg(&fifo).status().unwrap().success());
    assert!(matches!(problem(save(&fifo)), FileProblem::NotAFile));
    assert!(matches!(problem(open(&fifo)), FileProblem::NotAFile));
    assert!(fifo.metadata().unwrap().file_type().is_fifo());
}
