//! Timed, periodic and stacking effects from rules files, for any engine.

#![no_std]
