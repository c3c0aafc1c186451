//! Plays rounds of one job under callgrind, for `cargo xtask bench --instructions`.
//!
//! It takes the blow, `on` or `off` for events, and a number of rounds. It prints how many hits and
//! events there were, and the nanoseconds that the fastest round took for each hit.

use std::time::Instant;

use benches::hits::Brawl;

fn main() {
    let args: Vec<_> = std::env::args().collect();
    let [_, blow, events, rounds] = &args[..] else { panic!("expected BLOW on|off ROUNDS") };
    let (mut brawl, rounds) = (Brawl::new(blow, events == "on"), rounds.parse::<u32>().unwrap());
    let (mut hits, mut events, mut fastest) = (0, 0, f64::MAX);
    for _ in 0..rounds {
        let start = Instant::now();
        let round = brawl.round();
        fastest = fastest.min(start.elapsed().as_nanos() as f64 / round.0 as f64);
        (hits, events) = (hits + round.0, events + round.1);
    }
    let each = if blow == "hit" { 25.0 } else { 18.75 };
    assert_eq!(brawl.damage(), each * f64::from(rounds), "the hits must land");
    println!("{hits} {events} {fastest}");
}
