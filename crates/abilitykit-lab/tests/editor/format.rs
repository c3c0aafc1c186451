//! Formatting.

use abilitykit_lab::editor::{FormatError, format};

/// A file that is formatted already, with each sort of layout.
const TIDY: &str = r##"// A title.

#![enable(implicit_some)]
(
    attributes: { "力": (base: 1_000, min: Some(0.50)), "b": () }, // about the attributes

    // About the effects.
    effects: { // at the bracket
        r#"a"b"#: (duration: 4, modifiers: [
            (
                attribute: "b",
                op: Add,
                value: "1 +
  2 // no comment",
            ),
            /* off /* nested */ */ (attribute: "b", op: Add, value: -1e3),
        ]),
        "c": (
            period: /* inside */ 1,
            duration: [
                1, 2, 3,
                4, 5,
            ],
            // At the end.
        ),
    },
) // after
"##;

#[test]
fn a_tidy_file_stays_however_it_is_saved() {
    for text in [TIDY.into(), format!("\u{FEFF}{}", TIDY.replace('\n', "\r\n"))] {
        assert_eq!(format("a.ron", &text).unwrap(), text);
    }
}

#[test]
fn a_long_line_is_broken_from_the_outside_in() {
    let change = r#"(attribute:"体力体力体力体力体力",by:"-caller.amount * (1 - resistance) * 1.00000000000000")"#;
    let tidy = r#"(
    effects: {
        "hit": (
            tags: ["a"],
            changes: [(attribute: "体力体力体力体力体力", by: "-caller.amount * (1 - resistance) * 1.00000000000000")],
        ),
    },
)
"#;
    let text = format!(r#"(effects:{{"hit":(tags:["a",],changes:[{change}])}})"#);
    assert_eq!(format("a.ron", &text).unwrap(), tidy);
}

#[test]
fn a_slip_is_reported_and_not_hidden() {
    for (text, cause) in [
        ("(formulas: { \"a\": 0,5 })", "`0,5` has a comma inside a number"),
        ("(effects: { \"a\": (duration: [0,5]) })", "`0,5` has a comma inside a number"),
        ("(effects: { \"a\": (duration: [1,5]) })", "this is read as two numbers"),
        ("(tags: [“a  b”])", "this text is in curly quotes"),
        ("(tags: []\n version: 1)", "a comma is missing"),
        ("(tags: [)", "expected `]`, found `)`"),
        (
            "(attributes: { \"a\": (base: \"elsewhere\"), \"b\": (base: 5%) })",
            "`5%` is a percentage",
        ),
        ("", "the file is empty"),
        (&"[".repeat(100_000), "brackets are nested more than 64 deep"),
    ] {
        let error = format("a.ron", text).unwrap_err();
        assert!(matches!(error, FormatError::Malformed(_)), "{text}");
        assert_eq!(error.to_string(), cause);
    }
}

#[test]
fn any_blanks_and_comments_are_formatted_once_and_for_all() {
    let tokens = r#"( tags : [ "a" , "b" , ] , groups : { "g" : Capped ( min : -1 ) } , effects : { "e" :
        ( duration : [ 1 , 2 , 3 ] , stacking : ( refresh : Carry ( 0.3 ) ) , changes : [ ] ) , } )"#;
    let long = format!(" /* {} */ ", "x".repeat(60));
    let gaps = ["\n", "\n\n\n", " // line \n", "\n// own\n", " /* a */ ", "/* b\n */", &long];
    let mut random = fastrand::Rng::with_seed(1);
    for round in 0..1000 {
        let mut gap = || gaps.get(random.usize(..gaps.len() * (1 + round % 12))).unwrap_or(&" ");
        let text: String = tokens.split_whitespace().flat_map(|token| [gap(), token]).collect();
        let once = format("a.ron", &text).expect(&text);
        assert_eq!(format("a.ron", &once).expect(&once), once, "{text}");
        let comments = |text: &str| ["// line", "// own", "/*"].map(|c| text.matches(c).count());
        assert_eq!(comments(&once), comments(&text));
    }
}
