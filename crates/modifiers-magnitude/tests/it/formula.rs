use modifiers_magnitude::*;

/// Binds each name to its position among the names.
pub(crate) fn compile(text: &str) -> BoundFormula<usize> {
    let formula = Formula::parse(text).unwrap_or_else(|error| panic!("{text}: {error}"));
    formula.bind(|name| formula.names().iter().position(|other| other == name).ok_or(())).unwrap()
}

/// The names are 3, 5 and 7, in order of first use.
fn value(text: &str) -> f64 {
    compile(text).evaluate(|slot| [3.0, 5.0, 7.0][slot])
}

#[track_caller]
fn check(cases: &[(&str, f64)]) {
    for &(text, expected) in cases {
        assert_eq!(value(text), expected, "{text}");
    }
}

#[test]
fn operators_bind_as_in_arithmetic() {
    check(&[
        ("100 + 20 * a", 160.0),
        ("(100 + 20) * a", 360.0),
        ("a - b - c", -9.0),
        ("30 / a / b", 2.0),
        ("-a * -b", 15.0),
        ("1 - -+-a", -2.0),
        ("a + 1 < b * 2", 1.0),
        ("(a <= 3) + (a >= 4) + (a == 3) + (a != 3) + (a > 3)", 2.0),
    ]);
}

#[test]
fn numbers_may_be_written_in_every_usual_way() {
    check(&[(".5", 0.5), ("5.", 5.0), ("1e3", 1000.0), ("2.5E-1", 0.25), ("007", 7.0)]);
}

#[test]
fn each_function_gives_its_value() {
    check(&[
        ("min(a, b)", 3.0),
        ("max(a, b, c, 6)", 7.0),
        ("clamp(10, a, b)", 5.0),
        ("abs(-a)", 3.0),
        ("floor(-a / 2)", -2.0),
        ("ceil(a / 2)", 2.0),
        ("sqrt(a * 3)", 3.0),
        ("pow(a, 4)", 81.0),
        ("exp(a - 3)", 1.0),
        ("ln(a - 2)", 0.0),
        ("if(a > b, 1, 2)", 2.0),
        ("if(-a, 1, 2)", 1.0),
    ]);
}

#[test]
fn halves_round_away_from_zero() {
    check(&[("round(2.5)", 3.0), ("round(-2.5)", -3.0), ("round(a / 2)", 2.0)]);
}

#[test]
fn rounding_is_not_fooled_by_binary_fractions() {
    check(&[("floor(100 * 1.15)", 115.0), ("ceil(100 * 1.1)", 110.0), ("floor(114.999)", 114.0)]);
}

#[test]
fn the_minimum_wins_where_the_bounds_of_a_clamp_cross() {
    check(&[("clamp(4, 9, 1)", 9.0), ("clamp(a, 9, 1)", 9.0), ("clamp(a, b, 1)", 5.0)]);
}

#[test]
fn a_broken_operand_is_not_hidden() {
    for text in ["min(1, ln(-a))", "max(ln(-a), 1)", "clamp(ln(-a), 0, 1)", "if(0 / 0, 1, 2)"] {
        assert!(value(text).is_nan(), "{text}");
    }
    assert_eq!(value("a / 0"), f64::INFINITY);
}

#[test]
fn if_reads_only_the_branch_that_it_takes() {
    for (condition, expected) in [(1.0, [0, 1]), (0.0, [0, 2])] {
        let mut read = Vec::new();
        compile("if(a, b, c)").evaluate(|slot| {
            read.push(slot);
            condition
        });
        assert_eq!(read, expected);
    }
}

#[test]
fn conditions_give_0_or_1_and_bind_below_comparisons() {
    check(&[
        ("a and b", 1.0),
        ("0 or -a", 1.0),
        ("a > 3 and b > 3", 0.0),
        ("a > 1 or b > 9 and c > 9", 1.0),
        ("(a > 1 or b > 9) and c > 9", 0.0),
        ("not(a) + 2 * not(a - 3)", 2.0),
        ("10 + if(a and(0), 1, 2)", 12.0),
    ]);
}

#[test]
fn a_condition_passes_on_a_nan_that_it_reaches() {
    for text in ["ln(-a) and 0", "ln(-a) or 1", "a and 0 / 0", "0 or ln(-a)", "not(ln(-a))"] {
        assert!(value(text).is_nan(), "{text}");
    }
    check(&[("0 and ln(-a)", 0.0), ("a or ln(-a)", 1.0), ("a + (if(ln(-a), 1, 2) > 0)", 3.0)]);
}

#[test]
fn the_words_of_conditions_are_still_names() {
    check(&[("and + or * not", 38.0), ("and and or or not(not)", 1.0), ("2 * random", 6.0)]);
}

#[test]
fn calls_are_made_from_left_to_right_and_only_where_reached() {
    // The calls give 1, 2, 3 and so on, and the name `next` is 10.
    for (text, expected, calls) in [
        ("next() + 10 * (next() + 10 * next())", 321.0, 3.0),
        ("next() * (next() - next ( ) * next)", -28.0, 3.0),
        ("clamp(next(), 0, next() / 4)", 0.5, 2.0),
        ("0 * next() + next()", 2.0, 2.0),
        ("next() or next()", 1.0, 1.0),
        ("next() > 1 and next()", 0.0, 1.0),
        ("if(0 / 0, next(), next()) < next()", 0.0, 1.0),
    ] {
        let formula = Formula::parse_with_calls(text, &["next"]).unwrap();
        let code = formula.bind(|name| Ok::<_, ()>(name.is_call())).unwrap();
        let mut made = 0.0;
        let value = code.evaluate(|is_call| {
            made += f64::from(is_call);
            if is_call { made } else { 10.0 }
        });
        assert_eq!((value, made), (expected, calls), "{text}");
    }
    let error = Formula::parse_with_calls("next(6)", &["next"]).unwrap_err();
    assert_eq!(error.message(), "`next` takes no arguments");
}

#[test]
fn what_reads_no_name_is_folded_to_a_constant() {
    assert_eq!(compile("max(2, 3) * -(1 + pow(2, 3))").as_constant(), Some(-27.0));
    assert_eq!(compile("if(1 > 2, a, 4)").as_constant(), Some(4.0));
    assert_eq!(compile("0 * a").as_constant(), None);
    assert_eq!(BoundFormula::<u32>::from(1.5).as_constant(), Some(1.5));
}

#[test]
fn names_are_listed_once_with_their_prefix_and_first_span() {
    let formula = Formula::parse("source.力量 * level + if(0, caller.a.b, level)").unwrap();
    let names: Vec<_> = formula.names().iter().map(|n| (n.prefix(), n.name(), n.span())).collect();
    let expected =
        [(Some("source"), "力量", 0..13), (None, "level", 16..21), (Some("caller"), "a.b", 30..40)];
    assert_eq!(names, expected);
}

#[test]
fn names_may_be_in_any_script_with_combining_marks() {
    for name in [
        "力量",
        "сила",
        "शक्ति",
        "พลังโจมตี",
        "قُوَّة",
        "e\u{301}nergie",
        "パワー",
        "_x2",
        "min",
        "a.b.c.d.e",
    ] {
        let formula = Formula::parse(&format!("2*{name}+1")).unwrap();
        assert_eq!(formula.names().iter().map(FormulaName::as_str).collect::<Vec<_>>(), [name]);
    }
}

#[test]
fn any_white_space_and_a_byte_order_mark_read_like_a_clean_text() {
    check(&[("\u{feff}1 +\r\n\ta\u{a0}*\u{3000}2 ", 7.0)]);
}

#[test]
fn a_comma_between_digits_separates_arguments_where_nothing_else_would_fit() {
    check(&[("max(0,5)", 5.0), ("clamp(a,0,1)", 1.0), ("min(a1,2.5,9)", 2.5)]);
}

#[test]
fn the_deepest_formula_fits_the_evaluation_stack() {
    // Each level holds as many unfinished values as the grammar allows.
    let depth = Formula::MAX_DEPTH;
    let text =
        format!("{}a > a - a / a{}", "a > a - a / clamp(a, a, ".repeat(depth), ")".repeat(depth));
    assert_eq!(value(&text), 1.0);
}

#[test]
fn the_longest_formulas_need_no_deep_recursion() {
    let half = Formula::MAX_LEN / 2;
    check(&[
        (&format!("{}a ", "a+".repeat(half - 1)), 3.0 * half as f64),
        (&format!("{}a", "-".repeat(Formula::MAX_LEN - 1)), -3.0),
    ]);
}

#[test]
fn pick_and_curve_read_their_input_once_and_pass_a_nan_on() {
    let run = |text: &str, x: f64| {
        let mut reads = 0;
        let value =
            Formula::parse(text).unwrap().bind(|_| Ok::<_, ()>(())).unwrap().evaluate(|()| {
                reads += 1;
                x
            });
        (value, reads)
    };
    let pick = "1 + 2 * pick(x, 10, x * x, pick(x - 1, 7, 8))";
    assert_eq!(
        [-5.0, 1.9, 2.5, 3.0, 1e300].map(|x| run(pick, x)),
        [(21.0, 1), (21.0, 1), (13.5, 3), (17.0, 2), (17.0, 2)]
    );
    let curve = "1 - curve(-1, 10, 3, 30, 4, -2, x)";
    assert_eq!(
        [-9.0, 0.0, 3.0, 3.5, 9.0].map(|x| run(curve, x)),
        [-9.0, -14.0, -29.0, -13.0, 3.0].map(|y| (y, 1))
    );
    assert!(run(pick, f64::NAN).0.is_nan() && run(curve, f64::NAN).0.is_nan());
    for wrong in ["pick(1)", "curve(x)", "curve(1, x)", "curve(1, y, x)", "curve(2, 0, 1, 0, x)"] {
        assert!(Formula::parse(wrong).unwrap_err().message().contains("takes"), "{wrong}");
    }
}
