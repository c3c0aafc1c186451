//! Files as editors and keyboards really produce them.

use gameplay_effects::RonFile;

use crate::{errors, first_error, value};

const CLEAN: &str = "(\n    // Größe\n    attributes: {\n        \"é\": (base: 2.5),\n        \
                     \"한\": (base: 4),\n        \"力量\": (base: \"é *\n 한\"),\n    },\n)\n";

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{FEFF}{text}").encode_utf16().flat_map(bytes).collect()
}

fn as_saved(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let decomposed = |count| {
        text.replacen('é', "e\u{301}", count).replacen('한', "\u{1112}\u{1161}\u{11AB}", count)
    };
    vec![
        ("byte-order mark", format!("\u{FEFF}{text}").into()),
        ("two marks", format!("\u{FEFF}\u{FEFF}{text}").into()),
        ("UTF-16 LE with CRLF", utf16(&text.replace('\n', "\r\n"), u16::to_le_bytes)),
        ("UTF-16 BE", utf16(text, u16::to_be_bytes)),
        ("CRLF", text.replace('\n', "\r\n").into()),
        ("CR", text.replace('\n', "\r").into()),
        ("no final newline", text.trim_end().into()),
        ("decomposed", decomposed(9).into()),
        ("decomposed only where defined", decomposed(1).into()),
    ]
}

#[test]
fn every_way_of_saving_gives_the_same_values() {
    for (way, bytes) in as_saved(CLEAN) {
        let rules = RonFile::new("rules.ron", &bytes).rules().expect(way);
        assert_eq!((value(&rules, "é"), value(&rules, "力量")), (2.5, 10.0), "{way}");
    }
}

#[test]
fn every_way_of_saving_gives_the_same_errors() {
    let faulty = CLEAN.replace("base: 4", "bsae: 4");
    let clean = RonFile::new("rules.ron", &faulty).rules().unwrap_err();
    for (way, bytes) in as_saved(&faulty) {
        assert_eq!(RonFile::new("rules.ron", &bytes).rules().unwrap_err(), clean, "{way}");
    }
}

#[test]
fn any_kind_of_space_separates_tokens() {
    for space in ["\t", "\u{A0}", "\u{3000}", "\u{200B}"] {
        let text = CLEAN.replace("    ", space).replace(": ", &format!(":{space}"));
        assert_eq!(value(&RonFile::new("rules.ron", &text).rules().unwrap(), "力量"), 10.0);
    }
}

#[test]
fn one_name_in_two_normal_forms_is_defined_twice() {
    for decomposed in ["e\u{301}", "e\\u{301}"] {
        let text = format!(r#"(attributes: {{"é": (), "{decomposed}": ()}})"#);
        assert_eq!(first_error(&text).message(), "`é` is defined twice");
    }
}

#[test]
fn an_encoding_that_cannot_be_read_is_named() {
    let unmarked = &utf16(CLEAN, u16::to_le_bytes)[2..];
    let cut = utf16(CLEAN, u16::to_le_bytes);
    for (bytes, cause, line) in [
        (&b"(\nattributes: {\"\xE9\": ()})"[..], "not UTF-8: it has the byte 0xE9", Some(2)),
        (b"(attributes: {\"\xC1\xA6\xC1\xBF\": ()})", "not UTF-8: it has the byte 0xC1", Some(1)),
        (b"(\n// fixed width\0\n)", "NUL character", Some(2)),
        (unmarked, "UTF-16 without a byte-order mark", None),
        (&cut[..7], "middle of a character", Some(2)),
        (b"\xFF\xFE(\0\0\xD8)\0", "middle of a character", Some(1)),
        (b"\xFF\xFE\0\0(\0\0\0", "UTF-32", None),
    ] {
        let error = first_error(bytes);
        assert!(error.message().contains(cause), "{error}");
        assert_eq!(error.line(), line, "{error}");
        assert!(error.help().unwrap().ends_with("as UTF-8"));
    }
}

#[test]
fn a_slip_of_the_keyboard_gives_one_error_that_names_it() {
    for (fields, cause, help) in [
        ("attribute: “a”, op: Add, value: 1", "curly quotes", "straight"),
        ("attribute: \"a”, op: Add, value: 1", "curly quotes", "straight"),
        ("attribute: „a“, op: Add, value: 1", "curly quotes", "straight"),
        ("attribute: ＂a＂, op: Add, value: 1", "full-width quotes", "straight"),
        ("attribute: 'a', op: Add, value: 1", "single quotes", "double"),
        ("attribute: a, op: Add, value: 1", "a name in quotes", "`\"a\"`"),
        ("attribute： \"a\", op: Add, value: 1", "full-width", "`:`"),
        ("attribute: \"a\"，op: Add, value: 1", "full-width", "`,`"),
        ("attribute = \"a\", op: Add, value: 1", "found `=`", "`:`"),
        ("\"attribute\": \"a\", op: Add, value: 1", "is in quotes", "without"),
        ("attribute: \"a\", op: add, value: 1", "unknown operator `add`", "`Add`"),
        ("attribute: \"a\", op: \"Add\", value: 1", "is in quotes", "without"),
        ("attribute: \"a\", op: Add, value: 0,5", "comma inside a number", "`0.5`"),
        ("attribute: \"a\", value: 1,000, op: Add", "comma inside a number", "`1000`"),
        ("attribute: \"a\", op: Add, value: 1.000,5", "comma inside a number", "`0.5`"),
        ("attribute: \"a\", op: Add, value: 1\u{202F}000", "found `000`", "without spaces"),
        ("attribute: \"a\", op: Add, value: \u{1B}[1m1", "found `\\u{1b}`", "control character"),
        (
            "attribute: \"a\", op: Add, value: \"1\", decay: Fade()",
            "found `Fade`",
            "no name before",
        ),
        ("attribute: \"a\", op: Add, value: 20%", "percentage", "`0.2`"),
        ("attribute: \"a\", op: Add, value: -1.1 ％", "percentage", "`-0.011`"),
        ("attribute: \"a\", op: Add, value: −3", "typographic", "`-3`"),
        ("attribute: \"a\", op: Add, value: １２", "full-width", "`12`"),
        ("attribute: \"a\", op: Add, value: 4s", "not a number", "no unit"),
        ("attribute: \"a\", op: Add, value: 2 * a", "found `*`", "formula goes in quotes"),
        ("attribute: \"a\", op: Add, value: NaN", "not a finite number", "finite"),
        ("attribute: \"a\", op: Add, value: -inf", "not a finite number", "finite"),
        ("attribute: \"a\", op: Add, value: 1e999", "not a finite number", "finite"),
        ("attribute: \"a\", op: Add, value: 1 # one\n", "not start a comment", "`//`"),
    ] {
        let text = format!(
            r#"(attributes: {{"a": ()}}, effects: {{"e": (duration: 1, modifiers: [({fields})])}})"#
        );
        let [error] = &errors(&text)[..] else { panic!("{fields}: {:#?}", errors(&text)) };
        assert!(error.message().contains(cause) && error.help().unwrap().contains(help), "{error}");
    }
}

#[test]
fn a_decimal_comma_is_never_read_as_two_weights() {
    let ranked = |weights| format!(r#"(groups: {{"g": Ranked({weights})}})"#);
    for weights in ["[1, 0,5]", "[0,5]", "[1,0,5]", "[1.0, 0,5]"] {
        assert!(first_error(&ranked(weights)).message().contains("comma inside a number"));
    }
    for weights in ["[1, 0, 5]", "[1,0.5]", "[1,1,0.5]"] {
        RonFile::new("rules.ron", &ranked(weights)).rules().unwrap();
    }
}

#[test]
fn a_comment_ends_at_any_line_break_that_an_editor_shows() {
    for end in ['\u{85}', '\u{2028}', '\u{2029}'] {
        let text = format!("(attributes: {{\"a\": ( // tuned{end}base: 7\n)}})");
        assert_eq!(value(&RonFile::new("rules.ron", &text).rules().unwrap(), "a"), 7.0);
    }
}

#[test]
fn what_other_tools_leave_in_a_file_is_named() {
    for (text, help) in [
        ("(\n<<<<<<< HEAD\ntags: [],\n=======\n>>>>>>> theirs\n)", "merge conflict"),
        ("(tags: []\n=======\n)", "merge conflict"),
        (r#"(include: ["gear\rings.ron"])"#, "write `/` between folders"),
    ] {
        assert!(errors(text).iter().any(|e| e.help().is_some_and(|h| h.contains(help))), "{text}");
    }
}
