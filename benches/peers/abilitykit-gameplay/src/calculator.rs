//! The calculator by itself.

use modifiers_core::{Calculator, Limits, Modifier, ModifierKey, ModifierOp};
use workloads::gameplay::*;
use workloads::{Trial, digest, total, trial};

pub(crate) fn operator(op: Op) -> ModifierOp {
    match op {
        Op::Add => ModifierOp::Add,
        Op::Percent => ModifierOp::PercentAdd,
        Op::Mul => ModifierOp::Mul,
    }
}

fn list(index: usize) -> Vec<Modifier> {
    gear(index).map(|(op, value)| Modifier::new(ModifierKey::DAMAGE, operator(op), value)).into()
}

pub(crate) fn one_by_one() -> Box<dyn Trial> {
    let (calculator, lists) = (Calculator::new(), std::array::from_fn::<_, LISTS, _>(list));
    let step = move |bases: &mut Vec<f64>, _| {
        let calculate =
            |(index, &base)| calculator.calculate(&lists[index % LISTS], base, &()).unwrap().value;
        total(bases.iter().enumerate().map(calculate).map(f64::to_bits))
    };
    trial(bases(), step, |_| 0)
}

pub(crate) fn batch() -> Box<dyn Trial> {
    let (calculator, list, bases, limits) =
        (Calculator::new(), list(0), bases(), Limits::default());
    let step = move |results: &mut Vec<f64>, _| {
        calculator.calculate_batch(&list, &bases, &(), &limits, results).unwrap();
    };
    trial(vec![0.0; ACTORS], step, |results| digest(results.iter().map(|result| result.to_bits())))
}
