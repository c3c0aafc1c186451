//! The operations of a formula, shared by constant folding and evaluation.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Unary {
    Negate,
    Abs,
    Floor,
    Ceil,
    Round,
    Sqrt,
    Exp,
    Ln,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Equal,
    NotEqual,
    Min,
    Max,
    Pow,
}

impl Unary {
    #[inline]
    pub(super) fn apply(self, x: f64) -> f64 {
        match self {
            Self::Negate => -x,
            Self::Abs => x.abs(),
            Self::Floor => libm::floor(snap(x, 1.0)),
            Self::Ceil => libm::ceil(snap(x, 1.0)),
            Self::Round => libm::round(snap(x, 0.5)),
            Self::Sqrt => libm::sqrt(x),
            Self::Exp => libm::exp(x),
            Self::Ln => libm::log(x),
        }
    }
}

impl Binary {
    #[inline]
    pub(super) fn apply(self, a: f64, b: f64) -> f64 {
        match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => a / b,
            Self::Less => f64::from(a < b),
            Self::LessOrEqual => f64::from(a <= b),
            Self::Greater => f64::from(a > b),
            Self::GreaterOrEqual => f64::from(a >= b),
            Self::Equal => f64::from(a == b),
            Self::NotEqual => f64::from(a != b),
            // `f64::min` and `max` would hide a NaN, and leave the sign of a zero to the platform.
            Self::Min if b < a || b.is_nan() => b,
            Self::Max if b > a || b.is_nan() => b,
            Self::Min | Self::Max => a,
            Self::Pow => libm::pow(a, b),
        }
    }

    pub(super) fn is_comparison(self) -> bool {
        use Binary::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual};
        matches!(self, Less | LessOrEqual | Greater | GreaterOrEqual | Equal | NotEqual)
    }
}

/// Where the bounds cross, `min` wins.
#[inline]
pub(super) fn clamp(x: f64, min: f64, max: f64) -> f64 {
    Binary::Max.apply(Binary::Min.apply(x, max), min)
}

/// Moves `x` onto a multiple of `step` that it misses only through binary fractions.
fn snap(x: f64, step: f64) -> f64 {
    let boundary = libm::round(x / step) * step;
    if (x - boundary).abs() <= (x.abs() * 1e-9).min(1e-4) { boundary } else { x }
}
