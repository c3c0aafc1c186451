//! Works out an effect's amounts: what each name in a formula reads at one moment.

use gameplay_stats::Rounding;
use gameplay_stats::internals::{CellIndex, Drive};
use smallvec::SmallVec;

use super::State;
use super::chain::{Chain, Frame, FrameIndex};
use super::instance::Instance;
use super::run::Run;
use super::trace::Tracer;
use crate::keys::ActorKey;
use crate::rules::{Expr, Local, Name, Question, Selector, Tables};
use crate::time::Nanos;
use crate::{Actor, ActorId, Host, TraceKind, Who};

/// What `left.TAG` gives for an effect that has no duration.
const ENDLESS: f64 = 1e9;

/// Why a trigger fires.
#[derive(Clone, Copy)]
pub(super) struct Occasion {
    /// What was heard, what removed this effect, or what it removed.
    pub(super) about: Option<FrameIndex>,
    pub(super) other: ActorKey,
}

impl Occasion {
    pub(super) const NONE: Self = Self { about: None, other: ActorKey::NONE };
}

/// All that a formula can read.
pub(crate) struct Reader<'a, Id> {
    pub(crate) rules: &'a Tables,
    pub(crate) state: &'a State<Id>,
    /// The one that bare names read, the source, and `Other`: each unless it is gone or not needed.
    pub(crate) actors: [Option<&'a Actor>; 3],
    pub(crate) level: f64,
    pub(crate) args: &'a [f64],
    pub(crate) tags: &'a [u16],
    /// For a trigger, its frame and the one that it is about.
    pub(crate) frames: Option<(&'a Chain<Id>, &'a Frame, Option<FrameIndex>)>,
}

impl<Id: ActorId> Reader<'_, Id> {
    /// Works out an amount of an admission.
    #[inline(always)]
    pub(super) fn evaluate(&self, amount: &Expr, tracer: &mut Tracer<Id>) -> f64 {
        match amount.program.formula.as_constant() {
            _ if tracer.is_on() => self.traced(amount, 0.0, tracer, || f64::NAN),
            // Only a change has stages, and admission works out none.
            Some(constant) => constant,
            None => self.untraced(amount),
        }
    }

    pub(crate) fn untraced(&self, amount: &Expr) -> f64 {
        amount.program.run(
            0.0,
            #[inline(always)]
            |name| self.load(name),
        )
    }

    #[cold]
    fn traced(
        &self,
        amount: &Expr,
        progress: f64,
        tracer: &mut Tracer<Id>,
        mut roll: impl FnMut() -> f64,
    ) -> f64 {
        let mut values = alloc::vec::Vec::new();
        let result = amount.program.run(progress, |name| {
            let value = if name == Name::Random { roll() } else { self.load(name) };
            for (_, text) in amount.written.names.iter().filter(|own| own.0 == name) {
                if name == Name::Random || values.iter().all(|(known, _)| *known != **text) {
                    values.push((alloc::string::String::from(&**text), value));
                    break;
                }
            }
            value
        });
        let (field, formula) = ((*amount.written.field).into(), (*amount.written.formula).into());
        tracer.note(|| TraceKind::Amount { field, formula, values, result });
        result
    }

    #[inline(always)]
    pub(super) fn load(&self, name: Name) -> f64 {
        match name {
            Name::Arg(arg) => self.args.get(usize::from(arg)).copied().unwrap_or(f64::NAN),
            Name::Cell(cell) => self.cell(0, cell).unwrap_or(f64::NAN),
            _ => self.load_rare(name),
        }
    }

    #[inline(always)]
    fn cell(&self, actor: usize, cell: CellIndex) -> Option<f64> {
        Some(self.actors[actor]?.value_for(cell, self.tags))
    }

    #[inline(never)]
    fn load_rare(&self, name: Name) -> f64 {
        let actor = |who| match who {
            Who::Target => self.actors[0],
            Who::Source => self.actors[1],
            Who::Other => self.actors[2],
        };
        match name {
            Name::Level => self.level,
            Name::Live { arg, cell } => {
                self.cell(1, cell).unwrap_or_else(|| self.load(Name::Arg(arg)))
            }
            Name::Other(cell) => self.cell(2, cell).unwrap_or(f64::NAN),
            Name::Has(who, tag) => actor(who).is_some_and(|own| own.tags().contains(tag)).into(),
            Name::Ask { who, question, mine, of } => {
                let answer = |own| self.ask(own, question, mine, self.rules.selector(of));
                actor(who).and_then(answer).unwrap_or(0.0)
            }
            _ => self.of_frames(name).filter(|value| !value.is_nan()).unwrap_or(0.0),
        }
    }

    /// What only a trigger can read.
    #[inline]
    fn of_frames(&self, name: Name) -> Option<f64> {
        let (chain, frame, about) = self.frames?;
        let about = about.map_or(frame, |about| chain.at(about));
        let effect = self.rules.effect(about.effect);
        Some(match name {
            Name::Stacks if frame.instance == Instance::NO_SLOT => frame.stacks.into(),
            Name::Stacks => self.state.instances[frame.instance].stacks.into(),
            Name::Share => frame.share,
            Name::Event(name) => chain.args(about)[effect.caller_arg(name)?],
            Name::Moved(stat) => {
                let position = effect.changed_stats.iter().position(|&own| own == stat)?;
                chain.args(about)[effect.args.len() + position]
            }
            _ => return None,
        })
    }

    /// `None` if there is nothing to count.
    fn ask(&self, actor: &Actor, question: Question, mine: bool, of: &Selector) -> Option<f64> {
        let (record, now) = (self.state.live(actor.key)?, self.state.now);
        let source = if mine { Some(self.state.key(self.met(1)?)) } else { None };
        let instances = record.instances.iter().map(|&slot| &self.state.instances[slot]);
        let instances = instances.filter(|own| {
            self.rules.effect(own.effect).is(of) && source.is_none_or(|source| own.source == source)
        });
        let recharges = record.cooldowns.running(now);
        let recharges = recharges.filter(|own| self.rules.is_cooldown(own.0, of));
        match question {
            Question::Stacks => {
                Some(instances.map(|own| f64::from(own.stacks)).fold(0.0, |a, b| a + b))
            }
            Question::Level => instances.map(|own| own.level).reduce(f64::max),
            Question::Left => instances
                .map(|own| own.clocks.left(now).map_or(ENDLESS, Nanos::seconds))
                .reduce(f64::max),
            Question::Cooldown => {
                recharges.map(|own| record.cooldowns.left(own.0, now)).max().map(Nanos::seconds)
            }
            Question::Recharges => Some(recharges.count() as f64),
        }
    }

    fn met(&self, actor: usize) -> Option<crate::keys::RecordSlot> {
        let key = self.actors[actor]?.key;
        self.state.live(key).map(|_| key.slot)
    }
}

impl<H: Host + ?Sized> Run<'_, H> {
    /// Works out one of a frame's amounts, whose bare names read its target.
    #[inline(always)]
    pub(super) fn evaluate(
        &mut self,
        amount: &Expr,
        frame: &Frame,
        occasion: Occasion,
        progress: f64,
    ) -> f64 {
        // Most amounts read only the frame and its target, and need none of a reader's set-up.
        if let Some(formula) = amount.local.as_ref().filter(|_| !self.tracer.is_on()) {
            let target =
                if amount.reads[0] { self.state.actor(self.host, frame.target) } else { None };
            if !target.as_ref().is_some_and(|own| own.reads_for_tags()) {
                let (target, values) = (target.as_deref(), self.scratch.chain.args(frame));
                return formula.evaluate(move |name| match name {
                    Local::Arg(arg) => values[usize::from(arg)],
                    Local::Moved(at) => {
                        Some(values[usize::from(at)]).filter(|by| !by.is_nan()).unwrap_or(0.0)
                    }
                    Local::Cell(cell) => target.map_or(f64::NAN, |own| own.value(cell)),
                    Local::Level => frame.level,
                });
            }
        }
        self.evaluate_by_reader(amount, frame, occasion, progress)
    }

    #[inline(never)]
    fn evaluate_by_reader(
        &mut self,
        amount: &Expr,
        frame: &Frame,
        occasion: Occasion,
        progress: f64,
    ) -> f64 {
        let (rules, state, chain) = (self.rules, &*self.state, &self.scratch.chain);
        let actor = |needed: bool, key| if needed { state.actor(self.host, key) } else { None };
        let target = actor(amount.reads[0], frame.target);
        let source = actor(amount.reads[1], frame.source);
        let other = actor(amount.reads[2], occasion.other);
        let reader = Reader {
            rules,
            state,
            actors: [target.as_deref(), source.as_deref(), other.as_deref()],
            level: frame.level,
            args: chain.args(frame),
            tags: frame.tags.get(rules, &chain.tags),
            frames: Some((chain, frame, occasion.about)),
        };
        if !amount.rolls && !self.tracer.is_on() {
            return amount.program.run(
                progress,
                #[inline(always)]
                |name| reader.load(name),
            );
        }
        let mut rolls = Rolls::new();
        let mut stream = state.live(frame.target).map(|record| record.stream());
        let mut roll = || {
            rolls.push(stream.as_mut().map_or(f64::NAN, |own| self.dice.draw(state.seed, own)));
            rolls[rolls.len() - 1]
        };
        let result = reader.with_rolls(amount, progress, self.tracer, &mut roll);
        drop((target, source, other));
        if let Some(stream) = stream.filter(|_| !rolls.is_empty()) {
            self.rolled(frame, stream, &rolls, None);
        }
        result
    }

    /// [`evaluate`](Self::evaluate), for the amounts that few effects have.
    pub(super) fn evaluate_rarely(
        &mut self,
        amount: &Expr,
        frame: &Frame,
        occasion: Occasion,
    ) -> f64 {
        self.evaluate_by_reader(amount, frame, occasion, 0.0)
    }
}

type Rolls = SmallVec<[f64; 8]>;

impl<Id: ActorId> Reader<'_, Id> {
    #[inline(never)]
    fn with_rolls(
        &self,
        amount: &Expr,
        progress: f64,
        tracer: &mut Tracer<Id>,
        roll: &mut dyn FnMut() -> f64,
    ) -> f64 {
        if tracer.is_on() {
            return self.traced(amount, progress, tracer, roll);
        }
        amount
            .program
            .run(progress, |name| if name == Name::Random { roll() } else { self.load(name) })
    }
}

/// An amount as a count: rounded down, and 0 if it is negative or not finite.
pub(super) fn whole(amount: f64) -> u32 {
    if amount.is_finite() { Rounding::Floor.apply(amount) as u32 } else { 0 }
}
