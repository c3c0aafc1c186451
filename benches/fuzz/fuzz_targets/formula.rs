//! Any text is either a formula that evaluates, or an error at a place within that text.

#![no_main]

use std::convert::Infallible;

use abilitykit::modifiers::Formula;

libfuzzer_sys::fuzz_target!(|text: &str| {
    assert!(Formula::words(text).all(|word| text.get(word).is_some()));
    let formula = match Formula::parse(text) {
        Ok(formula) => formula,
        Err(error) => {
            assert!(text.get(error.span()).is_some(), "{error}");
            return;
        }
    };
    assert!(formula.names().iter().all(|name| text.get(name.span()).is_some()));
    let bits = evaluate(&formula);

    // Neither parentheses nor a factor of 1 may change a result, whichever fast path they take.
    for wrapped in [
        format!("({text})"),
        format!("1 * ({text})"),
        format!("if(1, {text}, 0)"),
        format!("if(0 or not(1 and 0), {text}, 0)"),
        format!("pick(2, 0, {text}, 0)"),
    ] {
        if let Ok(wrapped) = Formula::parse(&wrapped) {
            assert_eq!(evaluate(&wrapped), bits, "{wrapped}");
        }
    }
});

/// The result's bits, or nothing for NaN, where each name stands for a number made from it.
fn evaluate(formula: &Formula) -> Option<u64> {
    let Ok(bound) = formula.bind(|name| Ok::<_, Infallible>(name.as_str().len()));
    let value = bound.evaluate(|length| length as f64 * 1.5 - 3.0);
    (!value.is_nan()).then(|| (value + 0.0).to_bits())
}
