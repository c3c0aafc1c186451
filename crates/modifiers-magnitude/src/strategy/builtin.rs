//! The strategies that every registry has.

use crate::curve::{check_points, factor_at};
use crate::{
    AttributeMagnitude, MagnitudeContext, MagnitudeError, MagnitudeStrategy, MagnitudeStrategyData,
};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum BuiltIn {
    Attribute,
    Fixed,
    Formula,
    Scalable,
}

pub(super) static ALL: [BuiltIn; 4] =
    [BuiltIn::Attribute, BuiltIn::Fixed, BuiltIn::Formula, BuiltIn::Scalable];

impl MagnitudeStrategy for BuiltIn {
    fn id(&self) -> &str {
        match self {
            Self::Attribute => "attribute",
            Self::Fixed => "fixed",
            Self::Formula => "formula",
            Self::Scalable => "scalable",
        }
    }

    fn description(&self) -> &str {
        match self {
            Self::Attribute => "The base value times an attribute",
            Self::Fixed => "The base value",
            Self::Formula => "The base value times a formula",
            Self::Scalable => "The base value times a level curve",
        }
    }

    fn validate(&self, data: &MagnitudeStrategyData) -> Result<(), MagnitudeError> {
        let parameters = data.parameters();
        let reason = match (self, data.attribute().is_some(), data.formula().is_some()) {
            (Self::Attribute, false, _) => "needs an `attribute`",
            (Self::Formula, _, false) => "needs a `formula`",
            (_, true, _) if *self != Self::Attribute => "takes no `attribute`",
            (_, _, true) if *self != Self::Formula => "takes no `formula`",
            (Self::Fixed | Self::Formula, ..) if !parameters.is_empty() => "takes no parameters",
            (Self::Attribute, ..) if parameters.len() > 2 => {
                "takes at most two parameters, a pre-add and a post-add"
            }
            (Self::Scalable, ..) => match parameters.as_chunks::<2>() {
                (points, []) => return check_points(points),
                _ => "needs its parameters in pairs of a level and a factor",
            },
            _ => return Ok(()),
        };
        Err(data.refuse(reason))
    }

    fn calculate(
        &self,
        data: &MagnitudeStrategyData,
        context: &dyn MagnitudeContext,
    ) -> Result<f64, MagnitudeError> {
        let (base, parameters) = (data.base(), data.parameters());
        Ok(match (self, data.attribute(), data.formula()) {
            (Self::Fixed, ..) => base,
            (Self::Scalable, ..) => {
                base * factor_at(parameters.as_chunks::<2>().0, context.level())
            }
            (Self::Attribute, Some(key), _) => {
                let parameter = |index| parameters.get(index).copied().unwrap_or(0.0);
                let attribute = AttributeMagnitude::new(key, base)?.with_pre_add(parameter(0))?;
                attribute.with_post_add(parameter(1))?.value_at(context.attribute(key))
            }
            (Self::Formula, _, Some(formula)) => base * formula.value_in(context),
            _ => return self.validate(data).map(|()| f64::NAN),
        })
    }

    fn is_pure(&self) -> bool {
        true
    }
}
