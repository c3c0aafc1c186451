//! Compiled formulas against a plain reading of the same expression.

use modifiers_core::Rounding;
use modifiers_magnitude::Formula;
use proptest::prelude::*;

const VALUES: [f64; 4] = [0.1, -7.3, 0.0, 1e16];

/// An expression's text, the precedence of its outermost operator, and its value.
type Expression = (String, u8, f64);

fn operand((text, precedence, _): &Expression, least: u8) -> String {
    if *precedence < least { format!("({text})") } else { text.clone() }
}

fn binary(op: usize, left: &Expression, right: &Expression) -> Expression {
    let (a, b) = (left.2, right.2);
    let (symbol, precedence, value) = [
        ("+", 1, a + b),
        ("-", 1, a - b),
        ("*", 2, a * b),
        ("/", 2, a / b),
        ("<", 0, f64::from(a < b)),
        ("==", 0, f64::from(a == b)),
    ][op];
    let (left, right) = (operand(left, precedence.max(1)), operand(right, precedence + 1));
    (format!("{left} {symbol} {right}"), precedence, value)
}

fn call(function: usize, [x, y, z]: &[Expression; 3]) -> Expression {
    let pick = |a: f64, b: f64, second: bool| if second || b.is_nan() { b } else { a };
    let below_z = pick(x.2, z.2, z.2 < x.2);
    let (text, value) = match function {
        0 => (format!("-{}", operand(x, 3)), -x.2),
        1 => (format!("floor({})", x.0), Rounding::Floor.apply(x.2)),
        2 => (format!("min({}, {})", x.0, y.0), pick(x.2, y.2, y.2 < x.2)),
        3 => (format!("clamp({}, {}, {})", x.0, y.0, z.0), pick(below_z, y.2, y.2 > below_z)),
        _ => {
            let text = format!("if({} > 0, {}, {})", operand(x, 1), y.0, z.0);
            (text, if x.2 > 0.0 { y.2 } else { z.2 })
        }
    };
    (text, 3, value)
}

fn expression() -> impl Strategy<Value = Expression> {
    let leaf = prop_oneof![
        prop::sample::select(&[0.0, 1.0, 0.3, 20.0][..]).prop_map(|n: f64| (n.to_string(), 3, n)),
        (0..VALUES.len()).prop_map(|index| (format!("v{index}"), 3, VALUES[index])),
    ];
    leaf.prop_recursive(5, 40, 3, |inner| {
        prop_oneof![
            3 => (0..6_usize, inner.clone(), inner.clone()).prop_map(|(op, a, b)| binary(op, &a, &b)),
            1 => (0..5_usize, prop::array::uniform3(inner)).prop_map(|(f, all)| call(f, &all)),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(2000))]

    #[test]
    fn folding_and_fusing_change_no_bit((text, _, expected) in expression()) {
        let code = Formula::parse(&text)?.bind(|name| name.as_str()[1..].parse::<usize>())?;
        let actual = code.evaluate(|slot| VALUES[slot]);
        let same = actual.to_bits() == expected.to_bits() || actual.is_nan() && expected.is_nan();
        prop_assert!(same, "{text} gave {actual}, not {expected}");
    }

    #[test]
    fn any_text_compiles_or_fails_at_a_place_inside_it(
        text in "(min\\(|if\\(|[-+*/<=(),.%e01a力１ \n]|\\PC){0,12}",
    ) {
        match Formula::parse(&text) {
            Ok(formula) => {
                prop_assert!(formula.names().iter().all(|name| &text[name.span()] == name.as_str()));
            }
            Err(error) => prop_assert!(text.get(error.span()).is_some(), "{error}"),
        }
    }
}
