//! Dependency order, without recursion.

use alloc::vec;
use alloc::vec::Vec;

use super::RuleErrors;

#[derive(Clone, Copy)]
enum Visit {
    Waiting,
    /// On the current path, at this depth.
    Open(usize),
    Done,
}

/// Orders `count` nodes so that for each edge `(a, b)`, `b` comes before `a`.
///
/// Also returns the cycles met, each as the indices of its edges from start to end.
pub fn sort_graph(count: usize, edges: &[(usize, usize)]) -> (Vec<usize>, Vec<Vec<usize>>) {
    let mut leaving = vec![Vec::new(); count];
    for (index, &(from, _)) in edges.iter().enumerate().rev() {
        leaving[from].push(index);
    }
    let mut visits = vec![Visit::Waiting; count];
    let mut reported = vec![false; count];
    let (mut order, mut cycles, mut path) = (Vec::with_capacity(count), Vec::new(), Vec::new());
    for root in 0..count {
        if !matches!(visits[root], Visit::Waiting) {
            continue;
        }
        visits[root] = Visit::Open(0);
        let mut node = root;
        loop {
            let Some(edge) = leaving[node].pop() else {
                visits[node] = Visit::Done;
                order.push(node);
                match path.pop() {
                    Some(edge) => (node, _) = edges[edge],
                    None => break,
                }
                continue;
            };
            let (_, to) = edges[edge];
            match visits[to] {
                Visit::Waiting => {
                    path.push(edge);
                    (node, visits[to]) = (to, Visit::Open(path.len()));
                }
                Visit::Open(depth) if !reported[to] && cycles.len() < RuleErrors::LIMIT => {
                    reported[to] = true;
                    cycles.push([&path[depth..], &[edge]].concat());
                }
                _ => {}
            }
        }
    }
    (order, cycles)
}
