//! The saved forms of sources, pipelines and formula magnitudes.

use alloc::string::String;
use alloc::vec::Vec;
use core::marker::PhantomData;

use modifiers_core::ModifierKey;
use serde::de::{DeserializeSeed, Error as _};
use serde::ser::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::pipeline::Composition;
use crate::{
    AttributeMagnitude, Decay, FormulaMagnitude, LevelCurve, MagnitudeError, MagnitudeRegistry,
    MagnitudeSource, MagnitudeStrategyData, Pipeline,
};

/// The default of a factor that a file leaves out.
pub(crate) fn one() -> f64 {
    1.0
}

/// One level of a source, with `N` for the level beneath. Binary formats store a variant's index,
/// so new ones go at the end.
#[derive(Serialize, Deserialize)]
#[serde(rename = "MagnitudeSource")]
enum Level<N> {
    #[serde(alias = "Scale")]
    Fixed(f64),
    Decay(Decay),
    Curve(LevelCurve),
    Attribute(AttributeMagnitude),
    Formula(FormulaMagnitude),
    Strategy(MagnitudeStrategyData),
    Chain(Vec<N>),
    Parallel(Vec<N>),
    Conditional(Vec<(N, N)>),
}

impl Serialize for MagnitudeSource {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.check_fixed().map_err(S::Error::custom)?;
        let level: Level<&Self> = match self.clone() {
            Self::Fixed(value) => Level::Fixed(value),
            Self::Decay(decay) => Level::Decay(decay),
            Self::Curve(curve) => Level::Curve(curve),
            Self::Attribute(attribute) => Level::Attribute(attribute),
            Self::Formula(formula) => Level::Formula(formula),
            Self::Strategy(data) => Level::Strategy(data),
            Self::Pipeline(pipeline) => return pipeline.serialize(serializer),
        };
        level.serialize(serializer)
    }
}

impl Serialize for Pipeline {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let sources = self.sources();
        let level = match self.composition {
            Composition::Chain => Level::Chain(sources.iter().collect()),
            Composition::Parallel => Level::Parallel(sources.iter().collect()),
            Composition::Conditional => {
                Level::Conditional(sources.as_chunks().0.iter().map(|[a, b]| (a, b)).collect())
            }
        };
        level.serialize(serializer)
    }
}

/// A source whose parts are read as `N`. Counting depth in the type stops a corrupt file before it
/// exhausts the stack, in formats that have no limit of their own.
struct Above<N>(MagnitudeSource, PhantomData<N>);

/// Beneath the deepest level.
enum TooDeep {}

type ThreeAbove<N> = Above<Above<Above<N>>>;

/// One level for each pipeline that may nest, and one for their stages.
type Top = ThreeAbove<ThreeAbove<ThreeAbove<TooDeep>>>;
const _: () = assert!(Pipeline::MAX_DEPTH + 1 == 9);

impl<'de, N: Deserialize<'de> + Into<MagnitudeSource>> Deserialize<'de> for Above<N> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let source = Level::<N>::deserialize(deserializer)?.build().map_err(D::Error::custom)?;
        Ok(Self(source, PhantomData))
    }
}

impl<N: Into<MagnitudeSource>> Level<N> {
    fn build(self) -> Result<MagnitudeSource, MagnitudeError> {
        let source: MagnitudeSource = match self {
            Self::Fixed(value) => value.into(),
            Self::Decay(decay) => decay.into(),
            Self::Curve(curve) => curve.into(),
            Self::Attribute(attribute) => attribute.into(),
            Self::Formula(formula) => formula.into(),
            Self::Strategy(data) => data.into(),
            Self::Chain(stages) => Pipeline::chain(stages.into_iter().map(N::into))?.into(),
            Self::Parallel(parts) => Pipeline::parallel(parts.into_iter().map(N::into))?.into(),
            Self::Conditional(pairs) => {
                Pipeline::conditional(pairs.into_iter().map(|(a, b)| (a.into(), b.into())))?.into()
            }
        };
        source.check_fixed().map(|()| source)
    }
}

impl<N> From<Above<N>> for MagnitudeSource {
    fn from(above: Above<N>) -> Self {
        above.0
    }
}

impl From<TooDeep> for MagnitudeSource {
    fn from(never: TooDeep) -> Self {
        match never {}
    }
}

impl<'de> Deserialize<'de> for TooDeep {
    fn deserialize<D: Deserializer<'de>>(_: D) -> Result<Self, D::Error> {
        Err(D::Error::custom(MagnitudeError::TooDeep))
    }
}

/// Cannot know which strategies a game registers: see [`MagnitudeRegistry`] for that check.
impl<'de> Deserialize<'de> for MagnitudeSource {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Top::deserialize(deserializer).map(Self::from)
    }
}

impl<'de> Deserialize<'de> for Pipeline {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match MagnitudeSource::deserialize(deserializer)? {
            MagnitudeSource::Pipeline(pipeline) => Ok(pipeline),
            _ => Err(D::Error::custom("expected `Chain`, `Parallel` or `Conditional`")),
        }
    }
}

impl<'de> DeserializeSeed<'de> for &MagnitudeRegistry {
    type Value = MagnitudeSource;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        let source = MagnitudeSource::deserialize(deserializer)?;
        self.validate(&source).map(|()| source).map_err(D::Error::custom)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "FormulaMagnitude", deny_unknown_fields)]
struct WrittenFormula {
    text: String,
    #[serde(default)]
    attributes: Vec<(String, ModifierKey)>,
}

impl Serialize for FormulaMagnitude {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let attributes = self.attributes().map(|(name, key)| (name.into(), key)).collect();
        WrittenFormula { text: self.formula().as_str().into(), attributes }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for FormulaMagnitude {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let WrittenFormula { text, attributes } = Deserialize::deserialize(deserializer)?;
        let names: Vec<_> = attributes.iter().map(|(name, key)| (name.as_str(), *key)).collect();
        Self::new(&text, &names).map_err(D::Error::custom)
    }
}
