//! Curves, decay, pipelines and formulas that size a modifier.

#![no_std]
