//! Components of every shape that the storage treats differently, each holding one number.

use std::cell::Cell;

use ecs_core::{Component, EntityTag, Name};

/// The model's slot for a component defined at run time, whose two fields are `n` and `-n`.
pub(super) const DEFINED: usize = 9;
pub(super) const SLOTS: usize = 10;

/// The slots of the sets that some runs declare exclusive.
pub(super) const SETS: [&[usize]; 2] =
    [&[Small::SLOT, Twin::SLOT], &[Boxed::SLOT, Pair::SLOT, Marker::SLOT, Name::SLOT]];

pub(super) trait Value: Component + PartialEq {
    /// Its place in a row of the model.
    const SLOT: usize;

    /// It may keep only a part of `number`.
    fn new(number: u32) -> Self;

    fn get(&self) -> u32;
}

#[derive(PartialEq)]
pub(super) struct Small(u32);

/// Of a size that is no power of two.
#[derive(PartialEq)]
pub(super) struct Triple([u32; 3]);

/// So large that its pages stay packed until they are half full.
#[derive(PartialEq)]
#[repr(align(128))]
pub(super) struct Large([u32; 128]);

/// Owns memory, and is counted.
#[derive(PartialEq)]
pub(super) struct Boxed(Box<u32>);

#[derive(PartialEq)]
pub(super) struct Marker;

/// Shares the pages of `Small` when the two are exclusive.
#[derive(PartialEq)]
pub(super) struct Twin(u32);

/// Shares the pages of `Boxed` when the two are exclusive, but needs no drop.
#[derive(PartialEq)]
pub(super) struct Pair([u32; 2]);

thread_local!(static BOXES: Cell<isize> = const { Cell::new(0) });

impl Boxed {
    /// How many this thread has made and not dropped.
    pub(super) fn live() -> isize {
        BOXES.get()
    }
}

impl Drop for Boxed {
    fn drop(&mut self) {
        BOXES.set(BOXES.get() - 1);
    }
}

macro_rules! value {
    ($slot:literal $Type:ty, |$number:pat_param| $new:expr, |$this:pat_param| $get:expr) => {
        impl Value for $Type {
            const SLOT: usize = $slot;

            fn new($number: u32) -> Self {
                $new
            }

            fn get(&self) -> u32 {
                let $this = self;
                $get
            }
        }
    };
}

value!(0 Small, |n| Self(n), |it| it.0);
value!(1 Triple, |n| Self([n; 3]), |it| {
    assert_eq!(it.0[0], it.0[2]);
    it.0[1]
});
value!(2 Large, |n| Self([n; 128]), |it| {
    assert!(std::ptr::from_ref(it).is_aligned() && it.0[0] == it.0[127]);
    it.0[0]
});
value!(3 Boxed, |n| {
    BOXES.set(BOXES.get() + 1);
    Self(Box::new(n))
}, |it| *it.0);
value!(4 Marker, |_| Self, |_| 0);
value!(5 EntityTag, |n| Self(n % 3), |it| it.0);
value!(6 Name, |n| Self::new(["", "x"][n as usize % 2]), |it| it.as_str().len() as u32);
value!(7 Twin, |n| Self(!n), |it| !it.0);
value!(8 Pair, |n| Self([n, 0]), |it| it.0[0] + it.0[1]);

/// Calls a function that is generic over a [`Value`] with the type of one slot.
macro_rules! of_slot {
    ($slot:expr, $function:ident $arguments:tt) => {
        match $slot {
            0 => $function::<$crate::random::values::Small> $arguments,
            1 => $function::<$crate::random::values::Triple> $arguments,
            2 => $function::<$crate::random::values::Large> $arguments,
            3 => $function::<$crate::random::values::Boxed> $arguments,
            4 => $function::<$crate::random::values::Marker> $arguments,
            5 => $function::<ecs_core::EntityTag> $arguments,
            6 => $function::<ecs_core::Name> $arguments,
            7 => $function::<$crate::random::values::Twin> $arguments,
            _ => $function::<$crate::random::values::Pair> $arguments,
        }
    };
}

/// Calls it with every type.
macro_rules! each_type {
    ($function:ident $arguments:tt) => {
        for slot in 0..$crate::random::values::DEFINED {
            $crate::random::values::of_slot!(slot, $function $arguments);
        }
    };
}

pub(super) use {each_type, of_slot};
