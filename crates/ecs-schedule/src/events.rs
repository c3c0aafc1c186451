//! Messages between systems, which each reader gets once.

use alloc::string::String;
use alloc::sync::Weak;
use alloc::vec::Vec;
use core::any::TypeId;
use core::slice;

use ecs_core::__private::{Token, caches};
use ecs_core::{Component, World};
use ecs_query::__private::{Derived, Run};
use ecs_query::ResMut;

/// A parameter that sends events of type `T`.
///
/// An event is kept until every reader has read it. With no reader at all, it is dropped at the
/// end of the next frame.
#[derive(Debug)]
pub struct EventWriter<'w, T>(&'w mut Vec<T>);

impl<T> EventWriter<'_, T> {
    /// Sends one event.
    #[inline]
    pub fn send(&mut self, event: T) {
        self.0.push(event);
    }
}

impl<T> Extend<T> for EventWriter<'_, T> {
    fn extend<I: IntoIterator<Item = T>>(&mut self, events: I) {
        self.0.extend(events);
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

/// The resource that holds the events of one type, and how far each reader has come. Keeping the
/// readers' places here lets a snapshot of the world hold them too.
#[derive(Debug)]
pub struct Events<T> {
    pub(crate) queue: Vec<T>,
    pub(crate) places: Vec<Place>,
}

#[derive(Debug)]
pub(crate) struct Place {
    /// The reader's name, by which it finds its place again after a load.
    pub(crate) name: String,
    pub(crate) reader: Weak<()>,
    /// The first event in the queue that it has not read.
    pub(crate) next: usize,
}

impl<T: Component> Events<T> {
    #[inline]
    fn of(world: &mut World) -> &mut Self {
        if world.resource::<Self>().is_err() {
            world.insert_resource(Self { queue: Vec::new(), places: Vec::new() });
            Self::watch(world);
        }
        world.resource_mut().expect("inserted above")
    }

    /// Has [`end_frame`] look after this type.
    fn watch(world: &mut World) {
        if caches(world).get_mut::<Channels>().is_none() {
            caches(world).insert(Channels(Vec::new()));
        }
        let Some(Channels(channels)) = caches(world).get_mut() else { return };
        if !channels.iter().any(|&(id, _)| id == TypeId::of::<T>()) {
            channels.push((TypeId::of::<T>(), |world| {
                if let Ok(events) = world.resource_mut::<Self>() {
                    events.places.retain(|place| place.reader.strong_count() > 0);
                    events.trim();
                }
            }));
        }
    }

    /// Drops the events that every reader has read.
    fn trim(&mut self) {
        let read = self.places.iter().map(|place| place.next).min().unwrap_or(self.queue.len());
        self.places.iter_mut().for_each(|place| place.next -= read);
        self.queue.drain(..read);
    }

    /// The place of a reader: its own, an abandoned one of its name, or a new one.
    fn place(&mut self, token: &Token, name: &str) -> usize {
        if let Some(own) = self.places.iter().position(|place| token.is(&place.reader)) {
            return own;
        }
        let abandoned = |place: &Place| place.name == name && place.reader.strong_count() == 0;
        let at = self.places.iter().position(abandoned).unwrap_or_else(|| {
            self.places.push(Place { name: name.into(), reader: Weak::new(), next: 0 });
            self.places.len() - 1
        });
        self.places[at].reader = token.watch();
        at
    }
}

/// What tidies up each type of event.
struct Channels(Vec<(TypeId, Tidy)>);

type Tidy = fn(&mut World);

/// Forgets the readers that are gone, and the events that nobody is left to read.
pub(crate) fn end_frame(world: &mut World) {
    let mut at = 0;
    while let Some(&(_, tidy)) = caches(world).get_mut().and_then(|Channels(all)| all.get(at)) {
        tidy(world);
        at += 1;
    }
}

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
        EventWriter(&mut events.into_inner().queue)
    }
}

#[derive(Debug)]
pub struct ReaderState {
    token: Token,
    name: String,
    place: usize,
}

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
