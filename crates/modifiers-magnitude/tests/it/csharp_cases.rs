//! Agreement with the C# AbilityKit. `tests/data/README.md` describes the cases.

use modifiers_core::*;
use modifiers_magnitude::*;
use serde_json::Value;

fn cases(kind: &str) -> Vec<Value> {
    let lines = include_str!("../data/abilitykit-csharp-cases.jsonl").lines();
    let all = lines.map(|line| serde_json::from_str::<Value>(line).unwrap());
    all.filter(|case| case["kind"] == kind).collect()
}

fn number(json: &Value) -> f64 {
    json.as_f64().unwrap()
}

fn items(json: &Value) -> impl Iterator<Item = &Value> {
    json.as_array().unwrap().iter()
}

fn key(json: &Value) -> ModifierKey {
    let [category, subcategory, custom] = [0, 1, 2].map(|index| number(&json[index]) as u8);
    ModifierKey::new(KeyCategory(category), subcategory, custom)
}

fn context(json: &Value) -> BasicContext {
    let context = BasicContext::new().with_level(number(&json["level"]));
    items(&json["attrs"]).fold(context.with_time(number(&json["elapsed"])), |context, attribute| {
        context.with_attribute(key(&attribute["key"]), number(&attribute["value"]))
    })
}

fn magnitude(json: &Value) -> Result<MagnitudeSource, MagnitudeError> {
    let field = |name: &str| number(&json[name]);
    let decay = |shape| Decay::new(field("initial"), field("duration"), shape);
    Ok(match json["type"].as_str().unwrap() {
        "fixed" => field("value").into(),
        "scale" => field("factor").into(),
        "identity" => MagnitudeSource::IDENTITY,
        "decay" => decay(shape(&json["decay"]))?.into(),
        "sampled_decay" => {
            let samples = DecaySamples::new(items(&json["samples"]).map(number))?;
            decay(DecayShape::Samples(samples))?.into()
        }
        "curve" => {
            let points = items(&json["points"]).map(|point| (number(&point[0]), number(&point[1])));
            let coefficient = json.get("coefficient").map_or(1.0, number);
            LevelCurve::new(field("base"), points)?.with_coefficient(coefficient)?.into()
        }
        "attribute" => AttributeMagnitude::new(key(&json["key"]), field("coefficient"))?.into(),
        "pipeline" => {
            Pipeline::chain(items(&json["stages"]).map(|stage| magnitude(stage).unwrap()))?.into()
        }
        other => panic!("unknown magnitude {other}"),
    })
}

fn shape(json: &Value) -> DecayShape {
    match json.as_str().unwrap() {
        "linear" => DecayShape::Linear,
        "exponential" => DecayShape::Exponential,
        "logarithmic" => DecayShape::Logarithmic,
        "ease_in" => DecayShape::EaseIn,
        "ease_out" => DecayShape::EaseOut,
        "ease_in_out" => DecayShape::EaseInOut,
        other => panic!("unknown decay {other}"),
    }
}

fn modifier(json: &Value) -> Modifier<MagnitudeSource> {
    let op = match json["op"].as_str().unwrap() {
        "add" => ModifierOp::Add,
        "mul" => ModifierOp::Mul,
        "percent_add" => ModifierOp::PercentAdd,
        "override" => ModifierOp::Override,
        other => panic!("unknown operator {other}"),
    };
    Modifier::new(ModifierKey::DAMAGE, op, magnitude(&json["magnitude"]).unwrap())
        .with_priority(number(&json["priority"]) as i32)
        .with_source(number(&json["source"]) as u32)
}

#[track_caller]
fn check(case: &Value, actual: f64, expected: &Value) {
    let expected = number(expected);
    let close = (actual - expected).abs() <= 1e-4 + 1e-5 * expected.abs();
    assert!(close, "case {}: got {actual}, expected {expected}", case["id"]);
}

#[test]
fn every_magnitude_case_agrees() {
    let cases = cases("magnitude");
    assert_eq!(cases.len(), 42);
    for case in &cases {
        let source = magnitude(&case["magnitude"]).unwrap();
        check(case, source.evaluate(&context(&case["ctx"])).unwrap(), &case["expect"]);
    }
}

#[test]
fn every_calculation_case_agrees_under_each_of_its_percent_rules() {
    let cases = cases("calc");
    assert_eq!(cases.len(), 94);
    for case in &cases {
        let modifiers: Vec<_> = items(&case["mods"]).map(modifier).collect();
        assert!(case["expect"].get("compounded").is_some());
        for (rule, expected) in case["expect"].as_object().unwrap() {
            let calculator = Calculator::new().with_percent_rule(match rule.as_str() {
                "compounded" => PercentRule::Compounded,
                "of_base" => PercentRule::OfBase,
                other => panic!("unknown rule {other}"),
            });
            let base = number(&case["base"]);
            let result = calculator.calculate(&modifiers, base, &context(&case["ctx"]));
            check(case, result.unwrap().value, expected);
        }
    }
}
