//! Saves on disk.

use std::ffi::OsString;
use std::format;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::vec::Vec;

/// The largest file that [`read_file`] reads: 1 GiB.
pub const MAX_FILE_BYTES: u64 = 1 << 30;

/// Replaces the file at `path` in one step: after a crash or a full disk, it holds either the old
/// save or the new one.
///
/// The bytes go to a new file beside it, which is flushed to the disk and then renamed. A symbolic
/// link is followed, and the file keeps its permissions.
///
/// # Errors
/// If the file is read-only, or any step fails. The message names the path.
pub fn write_file(path: impl AsRef<Path>, bytes: &[u8]) -> io::Result<()> {
    let path = path.as_ref();
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.into());
    replace(&target, bytes).map_err(|error| naming("write", path, &error))
}

/// The bytes of the file at `path`.
///
/// # Errors
/// If it cannot be read, or is larger than [`MAX_FILE_BYTES`]. The message names the path.
pub fn read_file(path: impl AsRef<Path>) -> io::Result<Vec<u8>> {
    let read = |file: File| {
        let mut bytes = Vec::new();
        // A pipe or a device does not know its length.
        if file.metadata()?.len() > MAX_FILE_BYTES
            || file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_FILE_BYTES
        {
            let cause = format!("it is larger than the limit of {MAX_FILE_BYTES} bytes");
            return Err(io::Error::new(ErrorKind::FileTooLarge, cause));
        }
        Ok(bytes)
    };
    File::open(&path).and_then(read).map_err(|error| naming("read", path.as_ref(), &error))
}

fn replace(target: &Path, bytes: &[u8]) -> io::Result<()> {
    let old = fs::metadata(target).ok();
    match &old {
        Some(old) if !old.is_file() => return Err(io::Error::other("it is not a regular file")),
        Some(old) if old.permissions().readonly() => return Err(ErrorKind::PermissionDenied.into()),
        _ => {}
    }
    let (draft, mut file) = create_beside(target)?;
    let written = old
        .map_or(Ok(()), |old| file.set_permissions(old.permissions()))
        .and_then(|()| file.write_all(bytes))
        .and_then(|()| file.sync_all());
    drop(file);
    written
        .and_then(|()| fs::rename(&draft, target))
        .inspect_err(|_| drop(fs::remove_file(&draft)))?;

    // This makes the rename itself last. Not every system can open a directory.
    let directory = target.parent().filter(|parent| *parent != Path::new(""));
    drop(
        File::open(directory.unwrap_or(Path::new("."))).and_then(|directory| directory.sync_all()),
    );
    Ok(())
}

/// A file that nobody else has, whatever other writers there are and whatever a crash left behind.
fn create_beside(target: &Path) -> io::Result<(PathBuf, File)> {
    let mut attempt = 0u64;
    loop {
        let mut draft = OsString::from(target);
        draft.push(format!(".{attempt}.tmp"));
        match File::create_new(&draft) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => attempt += 1,
            created => return Ok((draft.into(), created?)),
        }
    }
}

fn naming(verb: &str, path: &Path, error: &io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot {verb} {}: {error}", path.display()))
}
