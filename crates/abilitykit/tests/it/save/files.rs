use std::fs;
use std::io::ErrorKind;

use abilitykit::save::{self, MAX_FILE_BYTES, read_file, write_file};

use super::FORMATS;

#[test]
fn any_serde_value_goes_through_a_file() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("слот 1.save");
    let value = (String::from("line\r\n\"two\" // end of save"), 0.1f64 + 0.2, u128::MAX);
    for format in FORMATS {
        write_file(&path, &save::encode(&value, format).unwrap()).unwrap();
        assert_eq!(save::decode(&read_file(&path).unwrap()).as_ref(), Ok(&value));
    }
    assert_eq!(fs::read_dir(&directory).unwrap().count(), 1);
}

#[test]
fn a_reader_never_sees_half_a_save() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("save");
    let saves = [vec![1; 100_000], vec![2; 300_000]];
    write_file(&path, &saves[0]).unwrap();
    std::thread::scope(|scope| {
        let write = |save: &[u8]| (0..10).for_each(|_| write_file(&path, save).unwrap());
        let writers = saves.each_ref().map(|save| scope.spawn(move || write(save)));
        while !writers.iter().all(|writer| writer.is_finished()) {
            assert!(saves.contains(&read_file(&path).unwrap()));
        }
    });
}

#[test]
fn a_failure_names_the_path_and_keeps_the_old_save() {
    let directory = tempfile::tempdir().unwrap();
    let (path, nowhere) = (directory.path().join("save"), directory.path().join("missing/save"));
    assert!(write_file(&nowhere, b"").unwrap_err().to_string().contains(nowhere.to_str().unwrap()));
    assert_eq!(read_file(&nowhere).unwrap_err().kind(), ErrorKind::NotFound);

    write_file(&path, b"old").unwrap();
    let mut permissions = fs::metadata(&path).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    assert_eq!(write_file(&path, b"new").unwrap_err().kind(), ErrorKind::PermissionDenied);
    assert_eq!(read_file(&path).unwrap(), b"old");
}

#[cfg(unix)]
#[test]
fn a_link_is_followed_and_permissions_are_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let directory = tempfile::tempdir().unwrap();
    let [path, link] = ["save", "link"].map(|name| directory.path().join(name));
    write_file(&path, b"old").unwrap();
    fs::set_permissions(&path, PermissionsExt::from_mode(0o600)).unwrap();
    symlink(&path, &link).unwrap();
    write_file(&link, b"new").unwrap();
    assert_eq!(read_file(&path).unwrap(), b"new");
    assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn a_file_beyond_the_limit_is_not_read() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(MAX_FILE_BYTES + 1).unwrap();
    assert_eq!(read_file(&file).unwrap_err().kind(), ErrorKind::FileTooLarge);
}

#[test]
fn a_write_removes_the_drafts_of_dead_writers_and_nothing_else() {
    let directory = tempfile::tempdir().unwrap();
    let path = |name: &str| directory.path().join(name);
    let others = ["other.sav.0.tmp", "slot.sav.1.bak", "slot.sav.2.tmp", "slot.sav.old.tmp"];
    for name in others.iter().chain(&["slot.sav.0.tmp", "slot.sav.3141592653.tmp"]) {
        fs::write(path(name), b"half").unwrap();
    }
    let living = fs::File::open(path("slot.sav.2.tmp")).unwrap();
    living.lock().unwrap();

    write_file(path("slot.sav"), b"whole").unwrap();
    fs::remove_file(path("slot.sav")).unwrap();
    let mut left: Vec<_> =
        fs::read_dir(&directory).unwrap().map(|it| it.unwrap().file_name()).collect();
    left.sort();
    assert_eq!(left, others);
}

#[cfg(unix)]
#[test]
fn a_process_that_dies_in_a_write_leaves_a_draft_only_until_the_next() {
    if let Some(path) = std::env::var_os("SAVE_TO") {
        return write_file(path, &[7; 1 << 16]).unwrap();
    }
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("slot.sav");
    for _ in 0..2 {
        // This runs the present test, which the limit on file size ends in the middle of its write.
        let mut child = std::process::Command::new("sh");
        child.args(["-c", r#"ulimit -c 0; ulimit -f 8; exec "$0" a_process_that_dies_in_a_write"#]);
        let child = child.arg(std::env::current_exe().unwrap()).env("SAVE_TO", &path).output();
        assert!(!child.unwrap().status.success() && !path.exists());
        assert_eq!(fs::read_dir(&directory).unwrap().count(), 1);
    }
    write_file(&path, b"whole").unwrap();
    assert_eq!(fs::read_dir(&directory).unwrap().count(), 1);
}

#[test]
fn a_file_that_could_not_be_read_is_not_written() {
    let directory = tempfile::tempdir().unwrap();
    // The pages of this are never touched.
    let bytes = vec![0; MAX_FILE_BYTES as usize + 1];
    let error = write_file(directory.path().join("save"), &bytes).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::FileTooLarge);
}
