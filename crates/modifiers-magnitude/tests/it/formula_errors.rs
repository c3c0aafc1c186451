use modifiers_magnitude::*;

/// Each case is a text, the part of it that the error points at, and words of the message.
#[track_caller]
fn check(cases: &[(&str, &str, &str)]) {
    for &(text, at, words) in cases {
        let error = Formula::parse(text).expect_err(text);
        assert_eq!(&text[error.span()], at, "{text}: {error}");
        assert!(error.message().contains(words), "{text}: {error}");
    }
}

#[test]
fn look_alike_characters_are_named() {
    check(&[
        ("“armor” + 1", "“", "curly quote"),
        ("armor’", "’", "curly quote"),
        ("max（1, 2)", "（", "full-width punctuation mark; write `(`"),
        ("max(1，2)", "，", "full-width punctuation mark; write `,`"),
        ("source。力量", "。", "write `.`"),
        ("１００ + a", "１", "full-width digit; write `1`"),
        ("1０", "０", "full-width digit; write `0`"),
        ("٣ * a", "٣", "digits 0 to 9"),
        ("a − 1", "−", "Unicode minus sign; write `-`"),
        ("a – 1", "–", "dash; write `-`"),
        ("a×2", "×", "times sign; write `*`"),
        ("a ÷ 2", "÷", "write `/`"),
        ("a ≥ 2", "≥", "write `>=`"),
        ("a +\u{200b} 1", "\u{200b}", "invisible character here (U+200B)"),
        ("a + \u{7}", "\u{7}", "U+0007"),
    ]);
}

#[test]
fn a_decimal_comma_is_never_read_as_two_numbers_in_silence() {
    for text in ["1,5", "a * (0,5)", "abs(1,5)", "min(a, 0,5)", "clamp(a, 0,5, 2)", "1,000 + a"] {
        check(&[(text, ",", "decimal comma")]);
    }
}

#[test]
fn a_percentage_is_given_its_spelling() {
    check(&[
        ("a * 20%", "20%", "write 20% as `0.2`"),
        ("0.07 % * a", "0.07 %", "`0.0007`"),
        ("5％", "5％", "`0.05`"),
        ("7 % 2", "%", "remainder"),
    ]);
}

#[test]
fn operators_of_other_languages_are_translated() {
    check(&[
        ("a ^ 2", "^", "pow(a, b)"),
        ("a ** 2", "**", "pow(a, b)"),
        ("a = 2", "=", "`==`"),
        ("a && b", "&", "a > 0 and b > 0"),
        ("a AND b", "AND", "write `and` in lower case"),
        ("1 + not a", "a", "write `not(a)`"),
        ("2 * random()", "random", "triggers and changes"),
        ("a ? 1 : 2", "?", "if(condition, a, b)"),
    ]);
}

#[test]
fn an_unknown_function_suggests_the_nearest() {
    check(&[
        ("flor(a)", "flor", "did you mean `floor`?"),
        ("MAX(a, b)", "MAX", "did you mean `max`?"),
        ("mxa(a, b)", "mxa", "did you mean `max`?"),
        ("ceiling(a)", "ceiling", "did you mean `ceil`?"),
        ("strength(2)", "strength", "there are min, max, clamp"),
    ]);
}

#[test]
fn broken_grammar_points_at_its_cause() {
    check(&[
        (" ", "", "empty"),
        ("1 +", "", "ends where"),
        ("1 + * 2", "*", "expected a number"),
        ("max(1, )", ")", "expected a number"),
        ("(1 + 2", "(", "never closed"),
        ("1 + 2)", ")", "has no `(`"),
        ("2a", "a", "expected an operator"),
        ("1 000", "000", "expected an operator"),
        ("a, b", ",", "arguments of a function"),
        ("1 < a < 3", "<", "do not chain"),
        ("1.2.3", "1.2.3", "more than one decimal point"),
        ("1e999", "1e999", "finite"),
        ("source. + 1", "source.", "after each dot"),
        ("1 + pow(2)", "pow(2)", "takes 2 arguments, but has 1"),
        ("abs(a, b)", "abs(a, b)", "takes 1 argument, but has 2"),
        ("min()", "min()", "takes 2 or more arguments, but has 0"),
    ]);
}

#[test]
fn the_limits_are_refused_by_name() {
    let deep = "(".repeat(Formula::MAX_DEPTH + 1);
    check(&[(&deep, "(", "nest 64 deep")]);
    // The limit falls inside a character.
    let error = Formula::parse(&"力".repeat(Formula::MAX_LEN)).unwrap_err();
    assert!(error.message().contains("8192 bytes long"), "{error}");
}

#[test]
fn columns_count_characters_from_the_start_of_the_line() {
    let error = Formula::parse("力量 × 2").unwrap_err();
    assert_eq!((error.span(), error.line(), error.column()), (7..9, 1, 4));
    let error = Formula::parse("1 +\r\n  2 2").unwrap_err();
    let expected = "line 2, column 5 of the formula: expected an operator such as `*` before `2`";
    assert_eq!(error.to_string(), expected);
}

#[test]
fn a_name_that_cannot_be_bound_is_an_error_at_that_name() {
    let formula = Formula::parse("1 + agility").unwrap();
    let error = formula.bind::<u32, _>(|name| Err(name.error("no such thing"))).unwrap_err();
    assert_eq!(error.to_string(), "column 5 of the formula: no such thing");
}
