//! A `Vec` per component, with an index for a handle.

use workloads::ecs::*;
use workloads::{Idiom, Job, Trial, built, digest, idiom, total, trial};

type Movers = (Vec<Position>, Vec<Velocity>);
type Units = (Vec<Position>, Vec<Velocity>, Vec<Rotation>, Vec<Health>);

pub(crate) fn idiom_for(job: Job) -> Option<Idiom> {
    Some(match job {
        Job::DenseSlices { entities } => {
            idiom("zip", move || dense((0..entities).map(mover).collect()))
        }
        Job::DenseFlat => idiom("zip", || {
            trial(movers(), |movers, _| advance_flat(&mut movers.0, &movers.1), positions)
        }),
        Job::DenseAvx2 => idiom("zip", || {
            trial(movers(), |movers, _| advance_avx2(&mut movers.0, &movers.1), positions)
        }),
        Job::DenseEach { holes } => {
            idiom("zip", move || dense(movers_where(|chosen| !(holes && chosen))))
        }
        Job::ManyKinds => idiom("one Vec", many_kinds),
        Job::SubsetStatic { .. } => idiom("packed", subset_static),
        Job::SubsetChurn => idiom("ring of indices", subset_churn),
        Job::AddRemove => idiom("Vec<Option>", add_remove),
        Job::StateMachine(_) => idiom("list per state", state_machine),
        Job::Changed { count, time_writes } => {
            idiom("dirty list", move || changed(count, time_writes))
        }
        Job::SpawnDespawn { .. } => idiom("clear, extend", spawn_despawn),
        Job::RandomGet => idiom("index", random_get),
        Job::Memory { rare: false } => idiom("Vec", || built(units(), units_digest)),
        Job::Rollback => idiom("clone_from", rollback),
        _ => return None,
    })
}

fn movers() -> Movers {
    (0..ENTITIES).map(mover).collect()
}

/// The movers that `keep` accepts, given whether they are in the random tenth.
fn movers_where(keep: impl Fn(bool) -> bool) -> Movers {
    in_a_tenth()
        .into_iter()
        .enumerate()
        .filter(|(_, chosen)| keep(*chosen))
        .map(|(index, _)| mover(index))
        .collect()
}

fn units() -> Units {
    (0..ENTITIES).map(|index| unit(index, 0)).collect()
}

fn positions(movers: &mut Movers) -> u64 {
    digest(movers.0.iter().map(Position::bits))
}

fn healths(healths: &[Health]) -> u64 {
    digest(healths.iter().map(|health| health.0.into()))
}

fn units_digest(units: &mut Units) -> u64 {
    digest(units.0.iter().map(Position::bits)) ^ healths(&units.3)
}

fn dense(movers: Movers) -> Box<dyn Trial> {
    trial(movers, |movers, _| advance_all(&mut movers.0, &movers.1), positions)
}

fn many_kinds() -> Box<dyn Trial> {
    let all: Vec<Health> =
        (0..KINDS * PER_KIND).map(|index| Health((index % PER_KIND) as u32)).collect();
    trial(all, |all, _| heal_all(all), |all| healths(all))
}

fn subset_static() -> Box<dyn Trial> {
    let (boosts, others) =
        (vec![Boost(BOOST); ENTITIES / 10], positions(&mut movers_where(|chosen| !chosen)));
    let step = move |movers: &mut Movers, _| boost_all(&mut movers.0, &movers.1, &boosts);
    trial(movers_where(|chosen| chosen), step, move |movers| positions(movers).wrapping_add(others))
}

fn indices() -> Churn<u32> {
    Churn::new(&(0..ENTITIES as u32).collect::<Vec<_>>())
}

fn subset_churn() -> Box<dyn Trial> {
    let churn = indices();
    let mut holders: std::collections::VecDeque<_> =
        a_tenth().into_iter().map(|index| (index as u32, BOOST)).collect();
    let step = move |(positions, velocities): &mut Movers, frame| {
        holders.drain(..churn.losers(frame).len());
        holders.extend(churn.gainers(frame).iter().map(|&index| (index, BOOST)));
        holders.iter().for_each(|&(index, boost)| {
            positions[index as usize].advance(&velocities[index as usize], boost * DT)
        });
    };
    trial(movers(), step, positions)
}

fn add_remove() -> Box<dyn Trial> {
    let order = random_order();
    let step = move |marks: &mut Vec<Option<Mark>>, frame| {
        order.iter().for_each(|&index| marks[index] = Some(Mark(frame)));
        order[KEEP_MARK..].iter().for_each(|&index| marks[index] = None);
    };
    trial(vec![None; ENTITIES], step, |marks| {
        digest(
            marks
                .iter()
                .enumerate()
                .filter_map(|(index, mark)| Some(mover(index).0.bits() ^ u64::from((*mark)?.0))),
        )
    })
}

fn state_machine() -> Box<dyn Trial> {
    let mut lists: [Vec<(u32, Timer)>; STATES] = Default::default();
    for index in 0..ENTITIES {
        let (state, timer) = Timer::first(index);
        lists[state].push((index as u32, timer));
    }
    trial(
        (movers(), lists),
        |(movers, lists), frame| {
            for state in 0..STATES {
                let [from, to] = lists.get_disjoint_mut([state, (state + 1) % STATES]).unwrap();
                let due = from.extract_if(.., |(_, timer)| timer.is_due(frame));
                to.extend(due.map(|(index, timer)| (index, timer.next())));
            }
            advance_all(&mut movers.0, &movers.1);
        },
        |(movers, lists)| {
            let states = lists
                .iter()
                .enumerate()
                .map(|(state, list)| digest(list.iter().map(|row| row.1.bits(state))));
            states.fold(positions(movers), |sum, state| sum ^ state)
        },
    )
}

fn changed(count: usize, time_writes: bool) -> Box<dyn Trial> {
    let churn = indices();
    write_then_read(
        (units().3, Vec::new()),
        time_writes,
        move |(healths, dirty), frame| {
            for &index in churn.turn(frame, count) {
                healths[index as usize].0 += 1;
                dirty.push(index);
            }
        },
        |(healths, dirty)| total(dirty.drain(..).map(|index| healths[index as usize].0.into())),
    )
}

fn spawn_despawn() -> Box<dyn Trial> {
    let step = |units: &mut Units, wave| {
        seq_macro::seq!(N in 0..4 { units.N.clear(); });
        units.extend((0..ENTITIES).map(|index| unit(index, wave)));
    };
    trial(units(), step, units_digest)
}

fn random_get() -> Box<dyn Trial> {
    let order = random_order();
    trial(
        movers(),
        move |movers, _| total(order.iter().map(|&index| movers.0[index].bits())),
        positions,
    )
}

fn rollback() -> Box<dyn Trial> {
    // A tuple's own `clone_from` would allocate.
    fn copy(from: &Units, to: &mut Units) {
        seq_macro::seq!(N in 0..4 { to.N.clone_from(&from.N); });
    }

    let mut checkpoint = units();
    let step = move |units: &mut Units, step| {
        heal_all(&mut units.3[region(step)]);
        copy(units, &mut checkpoint);
        heal_all(&mut units.3[region(step + 1)]);
        copy(&checkpoint, units);
    };
    trial(units(), step, units_digest)
}
