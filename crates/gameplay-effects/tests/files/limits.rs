//! Past a limit comes a refusal; below it, any size loads.

use std::io;

use gameplay_effects::{RonFile, Rules};

use crate::{errors, first_error, value};

/// Loads `0.ron`, where each file's text is made from its number.
fn generated(text: impl Fn(usize) -> String) -> Result<Rules, String> {
    let number = |path: &str| path.trim_end_matches(".ron").parse::<usize>();
    let root = text(0);
    let rules = RonFile::new("0.ron", &root).with_includes(|path| number(path).map(&text)).rules();
    rules.map_err(|error| error[0].message().into())
}

fn include(numbers: impl Iterator<Item = usize>) -> String {
    format!("(include: [{}])", numbers.map(|n| format!("\"{n}.ron\",")).collect::<String>())
}

#[test]
fn an_endless_stream_is_refused_by_size() {
    let error = RonFile::from_reader("endless", io::repeat(b' ')).rules().unwrap_err();
    assert_eq!(error[0].message(), "the file is larger than the limit of 16 MiB");
}

#[test]
fn deep_brackets_are_refused() {
    for opening in ["(", "[", "{", "A(", "(a: "] {
        assert_eq!(
            first_error(&opening.repeat(100_000)).message(),
            "brackets are nested more than 64 deep"
        );
    }
}

#[test]
fn includes_nest_64_deep_and_no_deeper() {
    let chain = |depth| generated(|n| include((n < depth).then_some(n + 1).into_iter()));
    chain(64).unwrap();
    assert_eq!(chain(65).unwrap_err(), "includes are nested more than 64 deep");
}

#[test]
fn the_number_of_files_is_limited() {
    let error = generated(|n| include(1..if n == 0 { 20_001 } else { 0 })).unwrap_err();
    assert_eq!(error, "the rules have more than 20000 files");
}

#[test]
fn the_size_of_all_files_is_limited() {
    // Refused at once as binary, so that the test need not read through them.
    let root = include(1..10);
    let error =
        RonFile::new("0.ron", &root).with_includes(|_| Ok::<_, String>(vec![0; 15 << 20])).rules();
    assert_eq!(error.unwrap_err()[0].message(), "the files add up to more than 64 MiB");
}

#[test]
fn long_and_deep_formulas_are_refused() {
    for (formula, limit) in [("1+".repeat(5000) + "1", "8192"), ("(".repeat(4000), "64")] {
        let error = first_error(&format!(r#"(attributes: {{"a": (base: "{formula}")}})"#));
        assert!(error.message().contains(limit), "{error}");
        assert!(error.to_string().len() < 1000, "the excerpt is cut short");
    }
}

/// Attributes `a0` to `a9999`, each `a<next> + 1`, and then `last`.
fn chain(last: &str) -> String {
    let links: String =
        (0..10_000).map(|n| format!("\"a{n}\": (base: \"a{} + 1\"),\n", n + 1)).collect();
    format!(r#"(attributes: {{{links} "a10000": (base: "{last}")}})"#)
}

#[test]
fn a_chain_of_ten_thousand_loads() {
    assert_eq!(value(&Rules::from_ron(&chain("5")).unwrap(), "a0"), 10_005.0);
}

#[test]
fn a_cycle_of_ten_thousand_is_named_whole() {
    assert_eq!(first_error(&chain("a0")).message().matches(" -> ").count(), 10_001);
}

#[test]
fn reporting_stops_at_a_hundred_errors() {
    for fault in ["(bse: 1)", "(base: 1%)", r#"(base: "nothing")"#] {
        let faults: String = (0..300).map(|n| format!("\"a{n}\": {fault},\n")).collect();
        let errors = errors(&format!("(attributes: {{{faults}}})"));
        assert_eq!(errors.len(), 100);
        assert!(errors[99].to_string().contains("there may be more"));
    }
}

#[test]
fn a_column_far_along_a_line_is_exact() {
    let error = first_error(&format!("({}oops: 1)", " ".repeat(50_000)));
    assert!(error.to_string().contains("rules.ron:1:50002"), "{error}");
}
