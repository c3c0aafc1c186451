//! The work stack that runs a *chain*: an application, tick or expiry, and all that it sets off.
//!
//! Triggers go depth first, as calls of a function would. They run from stacks on the heap instead,
//! so a long chain cannot overflow the thread's. Each application under way is a [`Frame`], and
//! each thing left to do is a [`Task`]. Whoever adds tasks adds the last one first.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::instance::Instance;
use super::run::Run;
use crate::keys::{ActorKey, InstanceSlot};
use crate::limits::{MAX_CHAIN_DEPTH, MAX_CHAIN_LENGTH};
use crate::rules::{Effect, EffectIndex, Tables};
use crate::{ApplicationId, EffectError, Host};

/// The result of a step of a chain. Its error is boxed, so that it fits in registers.
pub(super) type Step<T = ()> = Result<T, Box<EffectError>>;

/// A position in [`Chain::frames`].
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct FrameIndex(pub(super) u32);

/// One use of an effect: an application, or an instance or a cast whose triggers fire.
#[derive(Clone, Copy)]
pub(crate) struct Frame {
    pub(super) level: f64,
    /// The share of a whole tick that this is.
    pub(super) share: f64,
    pub(super) target: ActorKey,
    pub(super) source: ActorKey,
    /// Where its arguments start in [`Chain::values`]. How far each of its changed stats has moved
    /// comes after them, as NaN until it has.
    pub(super) values: u32,
    /// How much of [`Chain::tags`] stays when it is left.
    pub(super) tags_kept: u32,
    pub(super) tags: Tags,
    /// The frame whose trigger made it.
    pub(super) parent: Option<FrameIndex>,
    /// The instance that `this.stacks` reads, or [`Instance::NO_SLOT`] for `stacks`.
    pub(super) instance: InstanceSlot,
    /// The application that caused it, and once it is accepted, its own.
    pub(super) application: Option<ApplicationId>,
    pub(super) effect: EffectIndex,
    /// The effect that began the chain, or the listener that added to it.
    pub(super) origin: EffectIndex,
    pub(super) stacks: u16,
    pub(super) depth: u16,
    /// Whether its arguments have the source's values already.
    pub(super) captured: bool,
    /// Whether it has those for all that it can lead to, as an instance has.
    pub(super) holds_captures: bool,
    /// Whether the host is known to have the source.
    pub(super) source_seen: bool,
    /// Whether an `on_expiry` or `on_overflow` list applied it.
    pub(super) queued: bool,
}

/// The tags of an application, with their parents.
#[derive(Clone, Copy)]
pub(super) enum Tags {
    /// Those that this effect has.
    Of(EffectIndex),
    /// This many of [`Chain::tags`], from this position.
    Mixed(u16, u32),
}

#[derive(Clone, Copy)]
pub(super) enum Task {
    /// Drops a frame and all above it.
    Leave(FrameIndex),
    /// Fires one of a frame's triggers. `about` is the remover, or what was removed.
    Fire { frame: FrameIndex, trigger: u16, about: Option<FrameIndex> },
    /// Fires a listener, if its instance is still on.
    Hear { heard: FrameIndex, order: u64, slot: InstanceSlot, trigger: u16 },
    /// Lets the latest listener hear again.
    StopHearing,
    /// Applies a copy of a frame to the `next` of the [`Chain::targets`] from `start` on.
    Area { frame: FrameIndex, start: u32, next: u32, room: u32, random: bool },
    /// Interrupts the earliest cast that a tag forbids, and then the next.
    CheckCasts { depth: u16 },
    /// Releases a cast that has no windup.
    Release { frame: FrameIndex, order: u64 },
    /// Queues a frame's `on_overflow` effects, or else its `on_expiry` ones.
    Enqueue { frame: FrameIndex, overflow: bool },
    /// Applies the `next` of the [`Chain::queue`] from `start` on, with the arguments of `root`.
    Dequeue { root: FrameIndex, start: u32, next: u32 },
}

/// An `on_expiry` or `on_overflow` effect that waits for its turn.
#[derive(Clone, Copy)]
pub(super) struct Queued {
    pub(super) effect: EffectIndex,
    /// The effect whose list it is in.
    pub(super) parent: EffectIndex,
    pub(super) cause: Option<ApplicationId>,
}

/// All of these are stacks, and empty between calls.
pub(crate) struct Chain<Id> {
    pub(super) tasks: Vec<Task>,
    pub(super) frames: Vec<Frame>,
    pub(super) values: Vec<f64>,
    pub(super) tags: Vec<u16>,
    pub(super) targets: Vec<Id>,
    pub(super) queue: Vec<Queued>,
    /// The order of the instance, and the position of the trigger, of each listener at work.
    pub(super) hearing: Vec<(u64, u16)>,
    /// The host's latest answer about an area.
    pub(super) found: Vec<Id>,
    applications: usize,
}

impl<Id> Chain<Id> {
    pub(super) fn new() -> Self {
        let (tasks, frames, values, tags, targets, queue, hearing, found) = Default::default();
        Self { tasks, frames, values, tags, targets, queue, hearing, found, applications: 0 }
    }

    #[inline]
    pub(super) fn is_busy(&self) -> bool {
        !self.tasks.is_empty()
    }

    #[cold]
    pub(super) fn clear(&mut self) {
        self.tasks.clear();
        self.frames.clear();
        self.values.clear();
        self.tags.clear();
        self.targets.clear();
        self.queue.clear();
        self.hearing.clear();
        self.applications = 0;
    }

    /// A frame that begins a chain, with room for its values, of which none is known.
    #[inline(always)]
    pub(super) fn frame(&mut self, effect: &Effect, target: ActorKey, source: ActorKey) -> Frame {
        let values = self.values.len();
        // Most have one or two. Making room for four and dropping the rest takes no loop.
        self.values.extend_from_slice(&[f64::NAN; 4]);
        self.values.resize(values + effect.args.len() + effect.changed_stats.len(), f64::NAN);
        Frame {
            level: 1.0,
            share: 1.0,
            target,
            source,
            values: values as u32,
            tags_kept: self.tags.len() as u32,
            tags: Tags::Of(effect.index),
            parent: None,
            instance: Instance::NO_SLOT,
            application: None,
            effect: effect.index,
            origin: effect.index,
            stacks: 1,
            depth: 0,
            captured: false,
            holds_captures: false,
            source_seen: false,
            queued: false,
        }
    }

    /// Keeps a frame until the tasks that are added after this are done.
    #[inline(always)]
    pub(super) fn keep(&mut self, frame: &Frame) -> FrameIndex {
        let index = FrameIndex(self.frames.len() as u32);
        // Unlike `push`, this copies it whole and not field by field.
        self.frames.extend_from_slice(core::slice::from_ref(frame));
        self.tasks.push(Task::Leave(index));
        index
    }

    /// Drops the values of the latest frame.
    #[inline(always)]
    pub(super) fn discard(&mut self, frame: &Frame) {
        self.values.truncate(frame.values as usize);
        self.tags.truncate(frame.tags_kept as usize);
    }

    #[inline(always)]
    pub(super) fn at(&self, index: FrameIndex) -> &Frame {
        &self.frames[index.0 as usize]
    }

    /// A frame's arguments, and whatever lies above them.
    #[inline(always)]
    pub(super) fn args(&self, frame: &Frame) -> &[f64] {
        &self.values[frame.values as usize..]
    }

    #[inline(always)]
    pub(super) fn args_mut(&mut self, frame: &Frame) -> &mut [f64] {
        &mut self.values[frame.values as usize..]
    }

    /// Gives a frame the tags that it inherits, beside its own.
    #[inline(never)]
    pub(super) fn inherit_tags(&mut self, rules: &Tables, frame: &mut Frame, inherited: Tags) {
        let (own, start) = (&rules.effect(frame.effect).tags, self.tags.len());
        match inherited {
            _ if own.is_empty() => return frame.tags = inherited,
            Tags::Of(effect) => self.tags.extend_from_slice(&rules.effect(effect).tags),
            Tags::Mixed(count, from) => {
                self.tags.extend_from_within(from as usize..from as usize + usize::from(count));
            }
        }
        for tag in own {
            if !self.tags[start..].contains(tag) {
                self.tags.push(*tag);
            }
        }
        frame.tags = Tags::Mixed((self.tags.len() - start) as u16, start as u32);
    }
}

impl Tags {
    /// `mixed` is [`Chain::tags`].
    #[inline(always)]
    pub(super) fn get<'a>(self, rules: &'a Tables, mixed: &'a [u16]) -> &'a [u16] {
        match self {
            Self::Of(effect) => &rules.effect(effect).tags,
            Self::Mixed(count, start) => &mixed[start as usize..][..count.into()],
        }
    }
}

impl<'a, H: Host + ?Sized> Run<'a, H> {
    /// Runs the chain to its end. Every call that writes ends with this.
    #[inline(always)]
    pub(crate) fn finish(&mut self) -> Result<(), EffectError> {
        match self.has_tasks() {
            true => self.run_tasks().map_err(|error| *error),
            false => Ok(()),
        }
    }

    #[inline(always)]
    pub(super) fn has_tasks(&self) -> bool {
        self.scratch.chain.is_busy() || !self.scratch.interrupted.is_empty()
    }

    #[inline(never)]
    fn run_tasks(&mut self) -> Step {
        loop {
            let task = match self.scratch.chain.tasks.pop() {
                Some(task) => task,
                None if self.scratch.interrupted.is_empty() => break,
                None => Task::CheckCasts { depth: 0 },
            };
            if let Err(error) = self.run_task(task) {
                self.abandon();
                return Err(error);
            }
        }
        self.scratch.chain.applications = 0;
        Ok(())
    }

    #[inline(always)]
    fn run_task(&mut self, task: Task) -> Step {
        let chain = &mut self.scratch.chain;
        match task {
            Task::Leave(index) => {
                let Frame { values, tags_kept, .. } = *chain.at(index);
                chain.values.truncate(values as usize);
                chain.tags.truncate(tags_kept as usize);
                chain.frames.truncate(index.0 as usize);
            }
            Task::Fire { frame, trigger, about } => self.fire(frame, trigger, about)?,
            Task::Hear { heard, order, slot, trigger } => self.hear(heard, (order, slot), trigger),
            Task::StopHearing => drop(chain.hearing.pop()),
            Task::Area { frame, start, next, room, random } => {
                self.next_in_area(frame, [start, next], room, random)?;
            }
            Task::CheckCasts { depth } => self.interrupt_earliest(depth),
            Task::Release { frame, order } => self.release_at_once(frame, order)?,
            Task::Enqueue { frame, overflow } => self.enqueue_successors(frame, overflow),
            Task::Dequeue { root, start, next } => self.next_successor(root, start, next)?,
        }
        Ok(())
    }

    /// Gives up the rest of a chain after an error, and leaves no cast waiting for it.
    #[cold]
    pub(super) fn abandon(&mut self) {
        while let Some(task) = self.scratch.chain.tasks.pop() {
            if let Task::Release { frame, order } = task
                && let Some(caster) = self.waiting_caster(frame, order)
            {
                self.break_cast(caster, None);
            }
        }
        self.settle_together();
        while let Some(caster) = self.earliest_interrupted() {
            self.break_cast(caster, None);
            self.settle_together();
        }
        self.scratch.chain.clear();
    }

    /// Makes an application that a trigger asks for, unless the chain is past its limits.
    #[inline(always)]
    pub(super) fn apply_next(&mut self, frame: &mut Frame, effect: &'a Effect) -> Step<bool> {
        let chain = &mut self.scratch.chain;
        chain.applications += 1;
        if usize::from(frame.depth) > MAX_CHAIN_DEPTH
            || chain.applications + chain.tasks.len() > MAX_CHAIN_LENGTH
        {
            return Err(self.endless(frame));
        }
        self.apply(frame, effect)
    }

    /// The error for a chain that is stopped at this frame. It shows the latest loop.
    #[cold]
    pub(super) fn endless(&self, last: &Frame) -> Box<EffectError> {
        let chain = &self.scratch.chain;
        let parent = |own: &Frame| Some(chain.at(own.parent?));
        // An instance that applies its own effect counts once, or it would hide what set it off.
        let frames = core::iter::successors(Some(last), |own| {
            let next = parent(own)?;
            let is_echo = next.holds_captures && next.effect == own.effect;
            parent(next).filter(|cause| is_echo && cause.effect != own.effect).or(Some(next))
        });
        let mut path = Vec::new();
        for name in frames.map(|frame| self.rules.name(frame.effect)) {
            let again = path.iter().position(|&known| known == name);
            path.push(name);
            if let Some(first) = again {
                path.drain(..first);
                break;
            }
        }
        path.reverse();
        Box::new(EffectError::EndlessChain(path.join(" -> ").into()))
    }
}
