//! Short names for what every test needs.

use std::cell::Cell;

use modifiers_core::{
    Calculator, Limits, Magnitude, Modifier, ModifierContext, ModifierKey, ModifierOutcome, Step,
    StepKind,
};

pub(crate) const KEY: ModifierKey = ModifierKey::DAMAGE;

pub(crate) fn add(by: f64) -> Modifier {
    Modifier::add(KEY, by)
}

pub(crate) fn percent(by: f64) -> Modifier {
    Modifier::percent_add(KEY, by)
}

pub(crate) fn mul(by: f64) -> Modifier {
    Modifier::mul(KEY, by)
}

pub(crate) fn set(to: f64) -> Modifier {
    Modifier::override_with(KEY, to)
}

/// The value of 100 under `modifiers`.
pub(crate) fn of_100(calculator: &Calculator, modifiers: &[Modifier]) -> f64 {
    calculator.calculate(modifiers, 100.0, &()).unwrap().value
}

pub(crate) fn steps(calculator: &Calculator, modifiers: &[Modifier], limits: Limits) -> Vec<Step> {
    let mut steps = Vec::new();
    calculator.explain(modifiers, 100.0, &(), &limits, &mut steps).unwrap();
    steps
}

/// Each modifier's outcome, in list order.
pub(crate) fn outcomes(steps: &[Step]) -> Vec<ModifierOutcome> {
    let mut found = Vec::new();
    for step in steps {
        if let StepKind::Modifier(modifier) = step.kind {
            found.push((modifier.index, modifier.outcome));
        }
    }
    found.sort_by_key(|(index, _)| *index);
    assert!(found.iter().enumerate().all(|(at, (index, _))| at == *index), "{found:?}");
    found.into_iter().map(|(_, outcome)| outcome).collect()
}

/// A context that counts how often a magnitude is evaluated in it.
#[derive(Default)]
pub(crate) struct Game {
    pub(crate) level: f64,
    pub(crate) time: f64,
    pub(crate) strength: f64,
    pub(crate) evaluations: Cell<u32>,
}

impl ModifierContext for Game {
    fn attribute(&self, key: ModifierKey) -> f64 {
        if key == ModifierKey::STRENGTH { self.strength } else { 0.0 }
    }

    fn level(&self) -> f64 {
        self.level
    }

    fn time(&self) -> f64 {
        self.time
    }

    fn random(&self) -> Option<f64> {
        Some(f64::from(self.evaluations.get() % 16) / 16.0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Size {
    Fixed(f64),
    PerLevel(f64),
    OfStrength(f64),
    /// Falls from 10 to 0 over ten seconds from this time.
    FadingSince(f64),
    Random,
    Broken,
}

impl Magnitude<Game> for Size {
    type Error = &'static str;

    fn evaluate(&self, game: &Game) -> Result<f64, &'static str> {
        game.evaluations.set(game.evaluations.get() + 1);
        match *self {
            Self::Fixed(value) => Ok(value),
            Self::PerLevel(each) => Ok(each * game.level()),
            Self::OfStrength(share) => Ok(share * game.attribute(ModifierKey::STRENGTH)),
            Self::FadingSince(start) => Ok((10.0 - (game.time() - start)).clamp(0.0, 10.0)),
            Self::Random => game.random().ok_or("no generator"),
            Self::Broken => Err("no such strategy"),
        }
    }

    fn fixed(&self) -> Option<f64> {
        if let Self::Fixed(value) = *self { Some(value) } else { None }
    }

    fn snapshot(&self, game: &Game, input: &mut dyn FnMut(f64)) -> bool {
        match self {
            Self::Fixed(_) | Self::Broken => {}
            Self::PerLevel(_) => input(game.level()),
            Self::OfStrength(_) => input(game.attribute(ModifierKey::STRENGTH)),
            Self::FadingSince(_) => input(game.time()),
            Self::Random => return false,
        }
        true
    }
}
