//! An exact, explainable calculator for buffs, gear and auras.

#![no_std]
