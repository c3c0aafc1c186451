//! Plain functions and closures as systems.

use alloc::boxed::Box;
use core::error::Error;
use core::marker::PhantomData;

use ecs_core::__private::Remember;
use ecs_core::World;
use ecs_query::__private::Reader;
use ecs_query::{AccessConflict, Param};

use crate::runner::Runner;
use crate::{Dt, SystemResult};

/// A function or closure that can be a system.
///
/// It takes up to 12 [parameters](Param), or else `&mut World` or `&World`, with or without a
/// [`Dt`] after it. It returns `()` or `Result<(), E>`. The type parameter is only for the compiler.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a system",
    note = "a system takes `Query`, `Res`, `ResMut`, `Commands`, `Removed`, `Local`, `&Hierarchy`, `EventReader`, `EventWriter` and `Dt`, or else `&mut World` or `&World`",
    note = "it returns `()` or `Result<(), E>`, and a closure needs its parameters' types written out"
)]
pub trait IntoSystem<Marker>: Sealed<Marker> + Send + 'static {}

impl<Marker, F: Sealed<Marker> + Send + 'static> IntoSystem<Marker> for F {}

pub trait Sealed<Marker> {
    fn into_runner(self) -> Result<Box<dyn Runner>, AccessConflict>;
}

/// What a system may return.
pub trait Outcome: 'static {
    fn into_result(self) -> SystemResult;
}

impl Outcome for () {
    #[inline]
    fn into_result(self) -> SystemResult {
        Ok(())
    }
}

impl<E: Into<Box<dyn Error + Send + Sync>> + 'static> Outcome for Result<(), E> {
    #[inline]
    fn into_result(self) -> SystemResult {
        self.map_err(Into::into)
    }
}

struct Function<F, P: Param, R> {
    function: F,
    reader: Reader<P>,
    returns: PhantomData<fn() -> R>,
}

macro_rules! function {
    ($($T:ident $i:tt)*) => {
        // The first bound lets the compiler infer the parameters; the second is the one called. On
        // a reference, the second waits for the first even if `Func` is an `impl FnMut`.
        impl<Func, R: Outcome, $($T: Param + 'static),*> Sealed<fn(($($T,)*)) -> R> for Func
        where
            Func: FnMut($($T),*) -> R + Send + 'static,
            for<'f> &'f mut Func: FnMut($($T::Item<'_>),*) -> R,
        {
            fn into_runner(self) -> Result<Box<dyn Runner>, AccessConflict> {
                let reader = Reader::<($($T,)*)>::new()?;
                Ok(Box::new(Function { function: self, reader, returns: PhantomData::<fn() -> R> }))
            }
        }

        impl<Func, R: Outcome, $($T: Param),*> Runner for Function<Func, ($($T,)*), R>
        where
            Func: Send,
            for<'f> &'f mut Func: FnMut($($T::Item<'_>),*) -> R,
        {
            fn attach(&mut self, world: &mut World, name: &str) {
                self.reader.attach(world, name);
            }

            #[allow(unused_variables, reason = "a system may have no parameters")]
            fn update(&mut self, world: &mut World, name: &str, dt: Dt) -> SystemResult {
                /// A reference can be called only once it is known as nothing but a function.
                fn call<R, $($T),*>(mut function: impl FnMut($($T),*) -> R, params: ($($T,)*)) -> R {
                    function($(params.$i),*)
                }
                call(&mut self.function, self.reader.run(world, name, dt.duration())?).into_result()
            }

            fn discard(&mut self, world: &mut World, name: &str) {
                self.reader.discard(world, name);
            }

            fn readers(&mut self, visit: &mut dyn FnMut(&mut dyn Remember)) {
                visit(&mut self.reader);
            }
        }
    };
}

function!();
ecs_core::__all_tuples!(function);

struct Exclusive<F>(F);

impl<F: FnMut(&mut World, Dt) -> SystemResult + Send> Runner for Exclusive<F> {
    fn update(&mut self, world: &mut World, _: &str, dt: Dt) -> SystemResult {
        let result = (self.0)(world, dt);
        world.advance_tick();
        result
    }
}

macro_rules! exclusive {
    ($($World:ty),*) => {$(
        impl<R: Outcome, F: FnMut($World) -> R + Send + 'static> Sealed<(fn($World), R)> for F {
            fn into_runner(mut self) -> Result<Box<dyn Runner>, AccessConflict> {
                Ok(Box::new(Exclusive(move |world: &mut World, _| self(world).into_result())))
            }
        }

        impl<R: Outcome, F: FnMut($World, Dt) -> R + Send + 'static> Sealed<(fn($World), Dt, R)> for F {
            fn into_runner(mut self) -> Result<Box<dyn Runner>, AccessConflict> {
                Ok(Box::new(Exclusive(move |world: &mut World, dt| self(world, dt).into_result())))
            }
        }
    )*};
}

exclusive!(&mut World, &World);
