//! Messages between systems, which each reader gets once.

use alloc::string::String;
use core::slice;

use ecs_core::__private::{Events, Token};
use ecs_core::{Component, World};
use ecs_query::__private::{Derived, Run};
use ecs_query::ResMut;

/// A parameter that sends events of type `T`.
///
/// An event is kept until every reader has read it. With no reader at all, it is dropped at the
/// end of the next frame.
#[derive(Debug)]
pub struct EventWriter<'w, T>(&'w mut Events<T>);

impl<T> EventWriter<'_, T> {
    /// Sends one event.
    #[inline]
    pub fn send(&mut self, event: T) {
        self.0.queue.push(event);
    }

    /// Whether anything reads this type of event. If not, there is no need to make any.
    pub fn has_readers(&self) -> bool {
        !self.0.places.is_empty()
    }
}

impl<T> Extend<T> for EventWriter<'_, T> {
    fn extend<I: IntoIterator<Item = T>>(&mut self, events: I) {
        self.0.queue.extend(events);
    }
}

/// A parameter that reads events of type `T`: each once, in the order sent, however long it waits.
///
/// ```
/// # use ecs_schedule::{EventReader, EventWriter, Phase, Scheduler};
/// # use ecs_query::ResMut;
/// struct Scored(u32);
///
/// let (mut world, mut scheduler) = (ecs_core::World::new(), Scheduler::new());
/// world.insert_resource(0u32);
/// scheduler.add(Phase::Update, |mut goals: EventWriter<Scored>| goals.send(Scored(3)))?;
/// scheduler.add(Phase::PostUpdate, |mut goals: EventReader<Scored>, mut total: ResMut<u32>| {
///     *total += goals.read().map(|goal| goal.0).sum::<u32>();
/// })?;
/// scheduler.update(&mut world, Default::default())?;
/// assert_eq!(world.resource::<u32>(), Ok(&3));
/// # Ok::<(), ecs_schedule::ScheduleError>(())
/// ```
#[derive(Debug)]
pub struct EventReader<'w, T> {
    events: &'w [T],
    next: &'w mut usize,
}

impl<'w, T> EventReader<'w, T> {
    /// Takes the unread events. They count as read even if the iterator is dropped early.
    #[inline]
    pub fn read(&mut self) -> slice::Iter<'w, T> {
        self.events[core::mem::replace(self.next, self.events.len())..].iter()
    }

    /// Whether there is nothing to read.
    pub fn is_empty(&self) -> bool {
        *self.next == self.events.len()
    }
}

/// Sending events from outside a function system.
pub trait WorldEvents: Sealed {
    /// Sends one event, as an [`EventWriter`] does.
    fn send_event<T: Component>(&mut self, event: T);
}

pub trait Sealed {}

impl Sealed for World {}

impl WorldEvents for World {
    fn send_event<T: Component>(&mut self, event: T) {
        Events::of(self).queue.push(event);
    }
}

#[doc(hidden)]
impl<T: Component> Derived for EventWriter<'_, T> {
    type Base = ResMut<'static, Events<T>>;
    type State = ();
    type Item<'w> = EventWriter<'w, T>;

    fn init(world: &mut World, _: &str) {
        Events::<T>::watch(world);
    }

    #[inline]
    fn prepare((): &mut (), world: &mut World) {
        Events::<T>::of(world);
    }

    #[inline]
    fn derive<'w>((): &'w mut (), events: ResMut<'w, Events<T>>, _: &Run) -> EventWriter<'w, T> {
        EventWriter(events.into_inner())
    }
}

#[derive(Debug)]
pub struct ReaderState {
    token: Token,
    name: String,
    place: usize,
}

#[doc(hidden)]
impl<T: Component> Derived for EventReader<'_, T> {
    type Base = ResMut<'static, Events<T>>;
    type State = ReaderState;
    type Item<'w> = EventReader<'w, T>;

    fn init(world: &mut World, reader: &str) -> ReaderState {
        Events::<T>::watch(world);
        ReaderState { token: Token::default(), name: reader.into(), place: 0 }
    }

    #[inline]
    fn prepare(state: &mut ReaderState, world: &mut World) {
        state.place = Events::<T>::of(world).place(&state.token, &state.name);
    }

    fn discard(state: &mut ReaderState, world: &mut World) {
        let events = Events::<T>::of(world);
        events.places[state.place].next = events.queue.len();
    }

    #[inline]
    fn derive<'w>(
        state: &'w mut ReaderState,
        events: ResMut<'w, Events<T>>,
        _: &Run,
    ) -> EventReader<'w, T> {
        let events = events.into_inner();
        // Without a scheduler, nothing else would let go of what a reader that is gone held back.
        let gone = events.places.iter_mut().filter(|place| place.reader.strong_count() == 0);
        gone.for_each(|place| place.next = events.queue.len());
        events.trim();
        EventReader { events: &events.queue, next: &mut events.places[state.place].next }
    }
}
