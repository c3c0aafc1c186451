//! An instance: one lasting effect on one actor, with its timers and captured values.

use gameplay_stats::internals::Inputs;
use smallvec::SmallVec;

use crate::InstanceId;
use crate::keys::{ActorKey, InstanceSlot, RecordSlot};
use crate::rules::{Effect, EffectIndex};
use crate::time::Nanos;

/// An effect on an actor.
///
/// A cast is stored as one too, for its timer and its arguments. It sits on the caster, is in no
/// list of effects, and has the actor that it is aimed at as its `source`.
///
/// Whatever copies, hashes or saves one takes it apart without `..`, so a new field cannot be
/// forgotten there.
pub(crate) struct Instance {
    /// Its place in the game's order of first application.
    pub(crate) order: u64,
    pub(crate) id: InstanceId,
    /// The owner of its modifiers in the actor's `Stats`, which is also their order there.
    pub(crate) owner: u64,
    pub(crate) target: RecordSlot,
    pub(crate) source: ActorKey,
    /// Its position among its source's followers, or among the casts aimed at that actor.
    pub(crate) position: u32,
    pub(crate) effect: EffectIndex,
    /// 0 in a free slot.
    pub(crate) stacks: u16,
    pub(crate) suspended: bool,
    pub(crate) from_self: bool,
    pub(crate) is_cast: bool,
    pub(crate) level: f64,
    pub(crate) clocks: Clocks,
    /// One for each of the effect's.
    pub(crate) args: SmallVec<[f64; 2]>,
}

impl Instance {
    /// No slot has this number.
    pub(super) const NO_SLOT: InstanceSlot = InstanceSlot(u32::MAX);

    pub(crate) fn blank() -> Self {
        Self {
            order: 0,
            id: InstanceId(0),
            owner: 0,
            target: ActorKey::NONE.slot,
            source: ActorKey::NONE,
            position: 0,
            effect: EffectIndex(0),
            stacks: 0,
            suspended: false,
            from_self: false,
            is_cast: false,
            level: 0.0,
            clocks: Clocks::starting(Nanos::ZERO, Nanos::NEVER, Nanos::NEVER),
            args: SmallVec::new(),
        }
    }

    /// What its modifiers read.
    #[inline]
    pub(crate) fn inputs(&self, effect: &Effect, now: Nanos) -> Inputs<'_> {
        let progress =
            if effect.traits.fades { self.clocks.progress(now, effect.decay_step) } else { 0.0 };
        Inputs { level: self.level, progress, from_self: self.from_self, args: &self.args }
    }

    /// When it next needs the engine.
    #[inline]
    pub(super) fn next_due(&self, effect: &Effect, now: Nanos) -> Nanos {
        let (due, step) = (self.clocks.expires.min(self.clocks.next_tick), effect.decay_step);
        match effect.traits.fades && !self.is_cast {
            true => due.min(now + Nanos(step.0 - self.clocks.age(now).0 % step.0)),
            false => due,
        }
    }
}

impl Clone for Instance {
    fn clone(&self) -> Self {
        Self { args: self.args.clone(), ..*self }
    }

    #[inline]
    fn clone_from(&mut self, source: &Self) {
        let mut args = core::mem::take(&mut self.args);
        args.clear();
        if !source.args.is_empty() {
            args.extend_from_slice(&source.args);
        }
        *self = Self { args, ..*source };
    }
}

/// An instance's times. What it does not have is [`Nanos::NEVER`].
#[derive(Clone, Copy)]
pub(crate) struct Clocks {
    /// When its time left was last set. A load can put that before 0, so it wraps.
    pub(crate) started: Nanos,
    /// For a cast, its recovery.
    pub(crate) duration: Nanos,
    /// For a cast, when its phase ends.
    pub(crate) expires: Nanos,
    pub(crate) period: Nanos,
    pub(crate) next_tick: Nanos,
}

impl Clocks {
    #[inline]
    pub(crate) fn starting(now: Nanos, duration: Nanos, period: Nanos) -> Self {
        Self { started: now, duration, expires: now + duration, period, next_tick: now + period }
    }

    #[inline]
    pub(crate) fn age(&self, now: Nanos) -> Nanos {
        Nanos(now.0.wrapping_sub(self.started.0))
    }

    /// The time until it expires, if it ever does.
    #[inline]
    pub(crate) fn left(&self, now: Nanos) -> Option<Nanos> {
        Some(self.expires.known()? - now)
    }

    /// How much of its time has gone, from 0 to 1, counting whole steps only.
    #[inline]
    pub(super) fn progress(&self, now: Nanos, step: Nanos) -> f64 {
        let age = self.age(now);
        (age.0 - age.0 % step.0) as f64 / (age + (self.expires - now)).0 as f64
    }
}
