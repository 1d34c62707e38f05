//! The files that an example reads and writes.

use std::io::Write;
use std::path::{Path, PathBuf};

use same_file::{Handle, is_same_file};

use super::{Flags, Result};

/// The text of a file in UTF-8, or in UTF-16 with a byte order mark.
pub fn read_text(path: &Path) -> Result<String> {
    let bytes = std::fs::read(path).map_err(|error| format!("{}: {error}", path.display()))?;
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, _, false) => Ok(text.into_owned()),
        (_, encoding, true) => Err(format!(
            "{} is not valid {} text: save it as UTF-8",
            path.display(),
            encoding.name()
        )
        .into()),
    }
}

/// A file, or the parts that a cluster saved in a folder.
pub fn files_at(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    let files = path.read_dir()?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    Ok(files
        .into_iter()
        .filter(|file| file.extension().is_some_and(|it| it == "solution"))
        .collect())
}

/// Whether two names lead to one regular file. Others are not opened, since a pipe would block.
pub fn is_one_file(a: &Path, b: &Path) -> bool {
    a.is_file() && b.is_file() && is_same_file(a, b).unwrap_or(false)
}

/// Where a file is or will be, past any symbolic links.
fn destination(path: &Path) -> PathBuf {
    const MOST_LINKS: usize = 40;
    let follow = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    let links = std::iter::successors(std::path::absolute(path).ok(), follow);
    let resolve = |end: PathBuf| Some(end.parent()?.canonicalize().ok()?.join(end.file_name()?));
    links.take(MOST_LINKS).last().and_then(resolve).unwrap_or_else(|| path.into())
}

/// Replaces a file all at once, so that a failure leaves the old one. Links and permissions stay.
pub fn write_text(path: &Path, text: &str) -> Result {
    let write = || -> std::io::Result<()> {
        if is_open_as(path, Handle::stdout()) {
            return std::io::stdout().write_all(text.as_bytes());
        }
        let old = path.metadata().ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            // A pipe or a device, such as /dev/stdout, has no contents to lose.
            return std::fs::File::options().append(true).open(path)?.write_all(text.as_bytes());
        }
        let (path, mut builder) = (destination(path), tempfile::Builder::new());
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        let mut draft = builder.tempfile_in(path.parent().unwrap_or(&path))?;
        if let Some(old) = old {
            // Renaming would replace even a file that may not be written.
            std::fs::File::options().append(true).open(&path)?;
            draft.as_file().set_permissions(old.permissions())?;
        }
        draft.write_all(text.as_bytes())?;
        draft.as_file().sync_all()?;
        Ok(draft.persist(&path).map(drop)?)
    };
    Ok(write().map_err(|error| format!("{}: {error}", path.display()))?)
}

fn is_open_as(path: &Path, stream: std::io::Result<Handle>) -> bool {
    path.is_file() && stream.is_ok_and(|it| Handle::from_path(path).is_ok_and(|file| file == it))
}

impl Flags {
    /// The text of the example's input file, which no flag may then overwrite.
    pub fn read_input(&self, path: &Path) -> Result<String> {
        self.protect(&path.display(), |output| is_one_file(output, path))?;
        read_text(path)
    }

    /// Refuses outputs that would overwrite what --load or standard input reads, or each other.
    pub(super) fn protect_files(&self) -> Result {
        self.protect(&"standard input", |output| is_open_as(output, Handle::stdin()))?;
        for path in self.load.as_deref().map(files_at).transpose()?.unwrap_or_default() {
            self.protect(&path.display(), |output| is_one_file(output, &path))?;
        }
        for (place, (flag, path)) in self.outputs().enumerate() {
            let is_same = |(_, other): &(_, &Path)| destination(other) == destination(path);
            if let Some((earlier, _)) = self.outputs().take(place).find(is_same) {
                let path = path.display();
                return Err(format!("{earlier} and {flag} name the same file, {path}").into());
            }
        }
        Ok(())
    }

    fn outputs(&self) -> impl Iterator<Item = (&str, &Path)> {
        let (dot, html) = (&self.handouts.dot, &self.handouts.html);
        let outputs = [("--save", &self.save), ("--dot", dot), ("--html", html)];
        outputs.into_iter().filter_map(|(flag, path)| Some((flag, path.as_deref()?)))
    }

    fn protect(&self, input: &dyn std::fmt::Display, is_input: impl Fn(&Path) -> bool) -> Result {
        for (flag, output) in self.outputs() {
            if is_input(output) {
                return Err(format!(
                    "{flag} {} would overwrite an input, {input}: choose another file",
                    output.display()
                )
                .into());
            }
        }
        Ok(())
    }
}
