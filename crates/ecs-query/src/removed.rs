//! The parameter that reports removed components.

use alloc::vec::{Drain, Vec};
use core::marker::PhantomData;

use ecs_core::__private::{Token, removals};
use ecs_core::{Component, ComponentId, Entity, World};

use crate::typed::{Derived, Run};

/// A parameter that lists the entities that lost a `T`, by removal or by despawning.
///
/// Each reader gets each removal once, however long it waits, from when it first met the world.
#[derive(Debug)]
pub struct Removed<'w, T> {
    entities: &'w mut Vec<Entity>,
    component: PhantomData<fn() -> T>,
}

impl<T> Removed<'_, T> {
    /// Takes the unread removals, oldest first. An entity may have gained a `T` again since.
    pub fn read(&mut self) -> Drain<'_, Entity> {
        self.entities.drain(..)
    }

    /// Whether there is nothing to read.
    pub fn is_empty(&self) -> bool {
        self.entities.is_empty()
    }
}

#[derive(Debug)]
pub struct RemovedState {
    id: ComponentId,
    token: Token,
    unread: Vec<Entity>,
}

#[doc(hidden)]
impl<T: Component> Derived for Removed<'_, T> {
    type Base = ();
    type State = RemovedState;
    type Item<'w> = Removed<'w, T>;

    fn init(world: &mut World, _: &str) -> RemovedState {
        RemovedState { id: world.component_id::<T>(), token: Token::default(), unread: Vec::new() }
    }

    #[inline]
    fn prepare(state: &mut RemovedState, world: &mut World) {
        state.unread.append(removals(world, state.id, &state.token));
    }

    fn pending(state: &mut RemovedState, visit: &mut dyn FnMut(&mut Vec<Entity>)) {
        visit(&mut state.unread);
    }

    fn discard(state: &mut RemovedState, _: &mut World) {
        state.unread.clear();
    }

    #[inline]
    fn derive<'w>(state: &'w mut RemovedState, (): (), _: &Run) -> Removed<'w, T> {
        Removed { entities: &mut state.unread, component: PhantomData }
    }
}
