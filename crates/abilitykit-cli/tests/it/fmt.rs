//! `abilitykit fmt`.

use std::fs;

use crate::{folder, pipe, run};

const UNTIDY: &str = "(tags:[\"力\"]) // note\r\n";
const TIDY: &str = "(\r\n    tags: [\"力\"],\r\n) // note\r\n";

#[test]
fn check_changes_nothing_and_a_broken_file_is_left_alone() {
    let broken = "(formulas: {\"a\":0,5})";
    let folder = folder(&[("a.ron", UNTIDY), ("b.ron", broken), ("c.ron", TIDY)]);
    let texts =
        || ["a.ron", "b.ron"].map(|name| fs::read_to_string(folder.path().join(name)).unwrap());

    let checked = run(&folder, "fmt --check a.ron c.ron");
    assert_eq!((checked.status, &*checked.out), (1, "not formatted: a.ron\n"));
    assert_eq!(texts(), [UNTIDY, broken]);

    let formatted = run(&folder, "fmt b.ron a.ron missing.ron");
    assert_eq!((formatted.status, &*formatted.out), (1, "formatted: a.ron\n"));
    for part in ["comma inside a number", "b.ron:1:17", "cannot read `missing.ron`", "2 errors"] {
        assert!(formatted.err.contains(part), "{formatted}");
    }
    assert_eq!(texts(), [TIDY, broken]);
    assert_eq!(run(&folder, "fmt --check a.ron").ok(), "ok: 1 file, 0 to format\n");
}

#[test]
fn standard_input_goes_to_standard_output_as_it_is_written() {
    let text = |text: &str| text.replace("note", "\u{1B}[1m");
    assert_eq!(pipe(&text(UNTIDY), "fmt -").ok(), text(TIDY));
}

#[test]
fn a_file_keeps_its_encoding_and_one_that_is_not_unicode_is_refused() {
    let folder = folder(&[]);
    let path = folder.path().join("a.ron");
    for unit in [u16::to_le_bytes, u16::to_be_bytes] {
        let encode =
            |text| format!("\u{FEFF}{text}").encode_utf16().flat_map(unit).collect::<Vec<_>>();
        fs::write(&path, encode(UNTIDY)).unwrap();
        run(&folder, "fmt .").ok();
        assert_eq!(fs::read(&path).unwrap(), encode(TIDY));
    }
    let legacy = b"(tags:[\"caf\xE9\"])";
    fs::write(&path, legacy).unwrap();
    assert!(run(&folder, "fmt .").err.contains("encoding is not UTF-8"));
    assert_eq!(fs::read(&path).unwrap(), legacy);
}

#[cfg(unix)]
#[test]
fn links_and_permissions_stay() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = folder(&[("a.ron", UNTIDY)]);
    let (file, link) = (folder.path().join("a.ron"), folder.path().join("link.ron"));
    symlink(&file, &link).unwrap();
    fs::set_permissions(&file, fs::Permissions::from_mode(0o444)).unwrap();
    assert!(run(&folder, "fmt link.ron").err.contains("read-only"));

    fs::set_permissions(&file, fs::Permissions::from_mode(0o664)).unwrap();
    run(&folder, "fmt link.ron").ok();
    assert_eq!(fs::read_to_string(&file).unwrap(), TIDY);
    assert!(link.is_symlink() && file.metadata().unwrap().permissions().mode() & 0o777 == 0o664);
}
