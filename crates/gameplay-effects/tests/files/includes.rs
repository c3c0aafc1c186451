//! Rules spread over several files.

use std::fs;

use gameplay_effects::{Diagnostics, RonFile, Rules};

use crate::{first_error, value};

/// Loads the first of `files`, and lists the paths that were asked for.
fn load(files: &[(&str, &str)]) -> (Result<Rules, Diagnostics>, Vec<String>) {
    let mut asked = Vec::new();
    let rules = RonFile::new(files[0].0, files[0].1)
        .with_includes(|path| {
            asked.push(path.to_owned());
            files.iter().find(|file| file.0 == path).map(|file| file.1).ok_or("not in the archive")
        })
        .rules();
    (rules, asked)
}

#[test]
fn includes_are_relative_to_their_file_and_each_is_loaded_once() {
    let (rules, asked) = load(&[
        (
            "data/main.ron",
            r#"(include: ["gear/a.ron", ".\\gear\\b.ron"], attributes: {"top": (base: 3)})"#,
        ),
        ("data/gear/a.ron", r#"(include: ["../base.ron"])"#),
        ("data/gear/b.ron", r#"(include: ["../../data/base.ron"])"#),
        ("data/base.ron", r#"(attributes: {"sum": (base: "top + 1")})"#),
    ]);
    assert_eq!(value(&rules.unwrap(), "sum"), 4.0);
    assert_eq!(asked, ["data/gear/a.ron", "data/base.ron", "data/gear/b.ron"]);
}

#[test]
fn faults_in_included_files_show_the_chain() {
    let (rules, _) = load(&[
        ("main.ron", "(\n    include: [\"a.ron\"],\n    attributes: {\"speed\": ()},\n)"),
        ("a.ron", "(include: [\"b.ron\"])"),
        ("b.ron", "(\n    include: [\"a.ron\"],\n    attributes: {\"speed\": (bse: 1)},\n)"),
    ]);
    insta::assert_snapshot!(rules.unwrap_err());
}

#[test]
fn names_are_not_called_unknown_when_their_file_is_missing_or_broken() {
    let main = ("main.ron", r#"(include: ["a.ron"], attributes: {"x": (base: "from_a")})"#);
    for (files, cause) in [
        (&[main][..], "cannot include `a.ron`: not in the archive"),
        (&[main, ("a.ron", "(attributes: {")], "expected `}`, found the end of the file"),
    ] {
        let error = load(files).0.unwrap_err();
        assert_eq!(error.iter().map(|d| d.message()).collect::<Vec<_>>(), [cause]);
    }
}

#[test]
fn text_in_memory_does_not_reach_the_disk() {
    assert!(first_error(r#"(include: ["Cargo.toml"])"#).message().contains("`with_includes`"));
}

#[test]
fn paths_on_disk_may_have_spaces_and_either_normal_form() {
    let root = tempfile::tempdir().unwrap();
    let folder = root.path().join("my re\u{300}gles");
    fs::create_dir(&folder).unwrap();
    fs::write(folder.join("e\u{301}pe\u{301}e 2.ron"), r#"(attributes: {"edge": (base: 7)})"#)
        .unwrap();
    let main = root.path().join("main file.ron");
    let includes = r#"["my règles/épée 2.ron", "my règles\\..\\my règles\\épée 2.ron"]"#;
    fs::write(&main, format!("(include: {includes})")).unwrap();
    assert_eq!(value(&Rules::load(&main).unwrap(), "edge"), 7.0);
    assert_eq!(RonFile::open(&main).check().files().len(), 2);
}

#[test]
fn what_is_not_a_file_is_refused() {
    let root = tempfile::tempdir().unwrap();
    let main = root.path().join("main.ron");
    let cause = |path| Rules::load(path).unwrap_err()[0].message().to_owned();
    assert_eq!(cause(&main), "cannot read the file: there is no such file");
    fs::create_dir(root.path().join("gear")).unwrap();
    fs::write(&main, r#"(include: ["gear"])"#).unwrap();
    assert!(cause(&main).ends_with("it is not a regular file"));
}

#[cfg(unix)]
#[test]
fn a_cycle_through_a_link_is_a_cycle() {
    let root = tempfile::tempdir().unwrap();
    std::os::unix::fs::symlink(root.path(), root.path().join("again")).unwrap();
    let main = root.path().join("main.ron");
    fs::write(&main, r#"(include: ["again/main.ron"])"#).unwrap();
    assert!(Rules::load(main).unwrap_err().to_string().contains("in a cycle"));
}
