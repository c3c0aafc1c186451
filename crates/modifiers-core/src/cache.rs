//! A remembered result that cannot go stale.

use alloc::vec::Vec;

use crate::evaluation::standing;
use crate::{
    Calculator, GroupRule, Limits, Magnitude, ModifierContext, ModifierError, ModifierOp,
    ModifierOutcome, ModifierResult, ModifierView,
};

/// Remembers one value's last result, with a snapshot of everything that it was worked out from.
///
/// The snapshot holds the base, the limits, each modifier, the rules that they use, and what their
/// magnitudes [read](Magnitude::snapshot) of the context. The result is reused only if all of it is
/// unchanged, so it is never stale. A custom operator, or a magnitude that cannot say what it
/// reads, is calculated every time.
///
/// Checking the snapshot costs more than summing fixed numbers, so cache only lists with costly
/// magnitudes. It allocates only when the snapshot grows or a magnitude is replaced.
///
/// ```
/// use modifiers_core::{Calculator, Limits, Modifier, ModifierCache, ModifierKey};
///
/// let (calculator, mut cache) = (Calculator::new(), ModifierCache::new());
/// let mut sword = [Modifier::add(ModifierKey::DAMAGE, 10.0)];
/// assert_eq!(cache.calculate(&calculator, &sword, 100.0, &(), &Limits::NONE)?.value, 110.0);
/// sword[0].magnitude = 11.0;
/// assert_eq!(cache.calculate(&calculator, &sword, 100.0, &(), &Limits::NONE)?.value, 111.0);
/// # Ok::<(), modifiers_core::ModifierError>(())
/// ```
#[derive(Clone, Debug)]
pub struct ModifierCache<M = f64> {
    enabled: bool,
    result: Option<ModifierResult>,
    words: Vec<u64>,
    /// The magnitudes that were evaluated and are not fixed.
    magnitudes: Vec<M>,
}

impl<M> ModifierCache<M> {
    /// An empty cache that is switched on.
    pub const fn new() -> Self {
        Self { enabled: true, result: None, words: Vec::new(), magnitudes: Vec::new() }
    }

    /// Whether results are reused.
    pub fn is_enabled(&self) -> bool {
        self.enabled
    }

    /// Switches the cache on or off. While it is off, every call calculates.
    pub fn set_enabled(&mut self, enabled: bool) {
        self.enabled = enabled;
    }

    /// Forgets the result, so that the next call calculates.
    pub fn invalidate(&mut self) {
        self.result = None;
    }

    /// What [`Calculator::calculate_within`] gives, without calculating if nothing has changed.
    ///
    /// # Errors
    /// As for [`Calculator::calculate`]. An error is not remembered.
    pub fn calculate<V, C>(
        &mut self,
        calculator: &Calculator,
        modifiers: impl IntoIterator<Item = V, IntoIter: Clone>,
        base: f64,
        context: &C,
        limits: &Limits,
    ) -> Result<ModifierResult, ModifierError<M::Error>>
    where
        V: ModifierView<Magnitude = M>,
        M: Magnitude<C> + Clone + PartialEq,
        C: ModifierContext + ?Sized,
    {
        let modifiers = modifiers.into_iter();
        // Taken out first, so that no early return leaves it beside a snapshot that is not its own.
        let previous = self.result.take();
        let mut snapshot = Snapshot {
            words: Tape::new(&mut self.words),
            magnitudes: Tape::new(&mut self.magnitudes),
        };
        snapshot.settings(calculator, base, limits);
        let cacheable = self.enabled
            && modifiers.clone().all(|modifier| snapshot.modifier(calculator, &modifier, context));
        let unchanged = snapshot.words.finish() & snapshot.magnitudes.finish();
        let result = match previous {
            Some(result) if cacheable && unchanged => result,
            _ => calculator.calculate_within(modifiers, base, context, limits)?,
        };
        self.result = cacheable.then_some(result);
        Ok(result)
    }
}

impl<M> Default for ModifierCache<M> {
    fn default() -> Self {
        Self::new()
    }
}

/// Writes a calculation's inputs as words. Whatever varies in length is marked with its length, so
/// that different inputs never give the same words.
struct Snapshot<'a, M> {
    words: Tape<'a, u64>,
    magnitudes: Tape<'a, M>,
}

impl<M: Clone + PartialEq> Snapshot<'_, M> {
    fn write(&mut self, words: impl IntoIterator<Item = u64>) {
        words.into_iter().for_each(|word| self.words.write(&word));
    }

    fn settings(&mut self, calculator: &Calculator, base: f64, limits: &Limits) {
        let Limits { min, max, rounding } = *limits;
        // A bound that is not finite is the same as none.
        self.write([base, min.unwrap_or(f64::NAN), max.unwrap_or(f64::NAN)].map(f64::to_bits));
        self.write([calculator.percent_rule() as u64, rounding.map_or(0, |way| way as u64 + 1)]);
    }

    /// Returns whether the modifier can be cached.
    fn modifier<C>(
        &mut self,
        calculator: &Calculator,
        modifier: &impl ModifierView<Magnitude = M>,
        context: &C,
    ) -> bool
    where
        M: Magnitude<C>,
        C: ModifierContext + ?Sized,
    {
        let Ok(outcome) = standing::<()>(calculator, 0, modifier, context) else { return false };
        if let ModifierOp::Custom(_) = modifier.op() {
            return false;
        }
        let counts = outcome == ModifierOutcome::Counted;
        let fixed = modifier.magnitude().fixed();
        let pair = |high: u32, low: u32| u64::from(high) << 32 | u64::from(low);
        let flags = [modifier.op().code(), counts.into(), fixed.is_some().into(), 0];
        self.write([
            pair(u32::from_le_bytes(flags), modifier.stacks()),
            pair(modifier.channel().cast_unsigned(), modifier.priority().cast_unsigned()),
            modifier.group().map_or(0, |group| group.index() as u64 + 1),
        ]);
        match modifier.group().map(|group| calculator.group(group)) {
            Some(Some(rule)) => self.group(rule),
            Some(None) => return false,
            None => {}
        }
        self.write(fixed.map(f64::to_bits));
        !counts || fixed.is_some() || self.magnitude(modifier.magnitude(), context)
    }

    fn group(&mut self, rule: &GroupRule) {
        match rule {
            GroupRule::Highest => self.write([0]),
            GroupRule::Lowest => self.write([1]),
            GroupRule::Capped { min, max } => self.write([2, min.to_bits(), max.to_bits()]),
            GroupRule::Ranked(weights) => {
                self.write([3, weights.len() as u64]);
                self.write(weights.iter().map(|weight| weight.to_bits()));
            }
        }
    }

    fn magnitude<C: ?Sized>(&mut self, magnitude: &M, context: &C) -> bool
    where
        M: Magnitude<C>,
    {
        // The number of inputs is not known beforehand, so each is marked instead, and so is the end.
        let cacheable = magnitude.snapshot(context, &mut |input| self.write([1, input.to_bits()]));
        self.write([0]);
        if cacheable {
            self.magnitudes.write(magnitude);
        }
        cacheable
    }
}

/// Overwrites a list in place, noting whether anything differed.
struct Tape<'a, T> {
    items: &'a mut Vec<T>,
    written: usize,
    unchanged: bool,
}

impl<'a, T: Clone + PartialEq> Tape<'a, T> {
    fn new(items: &'a mut Vec<T>) -> Self {
        Self { items, written: 0, unchanged: true }
    }

    fn write(&mut self, item: &T) {
        let old = self.items.get_mut(self.written);
        self.written += 1;
        match old {
            Some(old) if old == item => return,
            Some(old) => old.clone_from(item),
            None => self.items.push(item.clone()),
        }
        self.unchanged = false;
    }

    /// Returns whether the list is as it was.
    fn finish(self) -> bool {
        let unchanged = self.unchanged && self.written == self.items.len();
        self.items.truncate(self.written);
        unchanged
    }
}
