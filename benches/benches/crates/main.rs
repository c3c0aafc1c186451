//! Criterion benchmarks, a module for each library crate. Pick some with `cargo xtask bench ecs-query`.

mod ecs_core;
mod ecs_query;
mod ecs_schedule;
mod gameplay_effects;
mod gameplay_stats;
mod modifiers_core;
mod modifiers_magnitude;
mod modifiers_strategy;

use std::time::Duration;

use criterion::Criterion;

/// How many entities the ECS benchmarks have.
const ENTITIES: usize = 10_000;

fn main() {
    let mut criterion = Criterion::default()
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(1))
        .sample_size(30)
        .configure_from_args();
    ecs_core::run(&mut criterion.benchmark_group("ecs-core"));
    ecs_query::run(&mut criterion.benchmark_group("ecs-query"));
    ecs_schedule::run(&mut criterion.benchmark_group("ecs-schedule"));
    modifiers_core::run(&mut criterion.benchmark_group("modifiers-core"));
    modifiers_magnitude::run(&mut criterion.benchmark_group("modifiers-magnitude"));
    modifiers_strategy::run(&mut criterion.benchmark_group("modifiers-strategy"));
    gameplay_stats::run(&mut criterion.benchmark_group("gameplay-stats"));
    gameplay_effects::run(&mut criterion.benchmark_group("gameplay-effects"));
    criterion.final_summary();
}

type Group<'a> = criterion::BenchmarkGroup<'a, criterion::measurement::WallTime>;
