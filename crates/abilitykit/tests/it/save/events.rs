//! Events under rollbacks that overlap.

use std::sync::Arc;
use std::time::Duration;

use abilitykit::ecs::*;
use proptest::collection::vec;
use proptest::prelude::*;

const DEPTH: u64 = 4;

/// A sound and its frame. The `Arc` counts its copies.
#[derive(Clone, Debug, PartialEq)]
struct Sound(u64, u8, Arc<()>);

/// The frame to play, and the sounds that its input makes.
struct Input(u64, Vec<u8>);

/// The frames of the sounds that the simulation itself has heard, in order, as one number.
#[derive(Clone, Hash)]
struct Echo(u64);

struct Peer {
    world: World,
    simulation: Scheduler,
    registry: SnapshotRegistry,
    ring: CheckpointRing,
    copies: Arc<()>,
    /// Whether snapshots are given the simulation's readers.
    passes_readers: bool,
}

impl Peer {
    /// Its simulation listens in every `period`th frame.
    fn new(period: u64) -> Self {
        let (mut world, mut simulation, copies) = (World::new(), Scheduler::new(), Arc::new(()));
        let copy = copies.clone();
        let sound = move |input: Res<Input>, mut sounds: EventWriter<Sound>| {
            sounds.extend(input.1.iter().map(|&sound| Sound(input.0, sound, copy.clone())));
        };
        let echo = |mut sounds: EventReader<Sound>, mut echo: ResMut<Echo>| {
            sounds.read().for_each(|sound| echo.0 = echo.0.wrapping_mul(31) ^ (sound.0 + 1));
        };
        let echo = simulation.add(Phase::PreUpdate, echo).unwrap();
        simulation
            .run_if(echo, move |world| world.resource::<Input>().unwrap().0 % period == 0)
            .unwrap();
        simulation.add(Phase::Update, sound).unwrap();
        world.insert_resource(Echo(0));
        simulation.attach(&mut world);

        let mut registry = SnapshotRegistry::new();
        registry.ignore_resource::<Input>("input").unwrap();
        registry.resource::<Echo>("echo").unwrap().hashed();
        registry.event::<Sound>("sound").unwrap().unhashed();
        let ring = CheckpointRing::new(DEPTH as usize + 1);
        Self { world, simulation, registry, ring, copies, passes_readers: true }
    }

    /// Goes back to frame `from`, and plays up to and including `now`.
    fn play(
        &mut self,
        from: u64,
        now: u64,
        input: impl Fn(u64) -> Vec<u8>,
        mut after: impl FnMut(u64, &mut World),
    ) {
        let Self { world, simulation, registry, ring, .. } = self;
        match (from < now, self.passes_readers) {
            (false, _) => {}
            (true, true) => ring.restore(from, registry, world, &mut *simulation).unwrap(),
            (true, false) => ring.restore(from, registry, world, ()).unwrap(),
        }
        for frame in from..=now {
            match self.passes_readers {
                true => ring.capture(frame, registry, world, &mut *simulation).unwrap(),
                false => ring.capture(frame, registry, world, ()).unwrap(),
            }
            world.insert_resource(Input(frame, input(frame)));
            simulation.update(world, Duration::ZERO).unwrap();
            after(frame, world);
        }
    }

    /// The sounds that exist anywhere.
    fn held(&self) -> usize {
        Arc::strong_count(&self.copies) - 2
    }

    fn echo(&self) -> u64 {
        self.world.resource::<Echo>().unwrap().0
    }
}

#[test]
fn a_reader_outside_hears_only_the_repeated_frames_again_and_nothing_piles_up() {
    for passes_readers in [true, false] {
        let mut peer = Peer { passes_readers, ..Peer::new(1) };
        let mut speaker = Prepared::<EventReader<Sound>>::new(&mut peer.world).unwrap();
        for now in 0..200u64 {
            let from = now.saturating_sub(DEPTH);
            peer.play(from, now, |_| vec![0], |_, _| {});
            assert!(speaker.params(&mut peer.world).unwrap().read().map(|it| it.0).eq(from..=now));
            assert!(peer.held() <= 20, "{} are held in frame {now}", peer.held());
        }
    }
}

#[test]
fn a_sound_that_was_unread_at_a_checkpoint_does_not_repeat_for_good() {
    let mut peer = Peer::new(1);
    let mut speaker = Prepared::<EventReader<Sound>>::new(&mut peer.world).unwrap();
    let input = |frame| if frame == 0 { vec![0] } else { vec![] };
    (0..=DEPTH).for_each(|now| peer.play(now, now, input, |_, _| {}));
    let heard = (DEPTH + 1..20).map(|now| {
        peer.play(now - DEPTH, now, input, |_, _| {});
        speaker.params(&mut peer.world).unwrap().read().len()
    });
    assert_eq!(heard.sum::<usize>(), 1);
}

#[test]
fn frames_that_are_confirmed_and_played_again_give_nothing_again() {
    let mut peer = Peer::new(1);
    let mut confirmed = ConfirmedEvents::<Sound>::new(&mut peer.world);
    let mut predicted = PredictedEvents::<Sound>::new(&mut peer.world);
    for now in 0..10u64 {
        peer.play(
            now.saturating_sub(DEPTH),
            now,
            |_| vec![0],
            |frame, world| {
                confirmed.record(frame, world);
                predicted.record(frame, world);
            },
        );
        // Frames that have not been played are not confirmed by this.
        predicted.confirm(u64::MAX);
        assert!(confirmed.confirm(u64::MAX).map(|it| it.0).eq([now]));
        assert!(predicted.read().eq([Prediction::Sent(now, Sound(now, 0, Arc::default()))]));
    }
}

/// How far back the frame rolls, the new inputs from there on, and whether the game then reads.
fn steps() -> impl Strategy<Value = Vec<(u64, Vec<Vec<u8>>, bool)>> {
    vec((0..=DEPTH, vec(vec(0..3u8, 0..4), DEPTH as usize + 1), any::<bool>()), 1..40)
}

proptest! {
    #[test]
    fn readers_end_with_the_events_of_the_final_inputs(steps in steps(), period in 1..4u64, passed: bool) {
        // A reader that is not passed must run in every frame to count as the simulation's.
        let mut peer = Peer { passes_readers: passed || period > 1, ..Peer::new(period) };
        let mut confirmed = ConfirmedEvents::<Sound>::new(&mut peer.world);
        let mut predicted = PredictedEvents::<Sound>::new(&mut peer.world);
        let (mut inputs, mut rewarded, mut playing) = (Vec::new(), Vec::new(), Vec::new());
        let flat = |inputs: &[Vec<u8>]| -> Vec<_> {
            (0..).zip(inputs).flat_map(|(frame, all)| all.iter().map(move |&it| (frame, it))).collect()
        };
        for (now, (back, guesses, reads)) in (0u64..).zip(steps) {
            let from = now.saturating_sub(back);
            inputs.truncate(from as usize);
            inputs.extend(guesses.into_iter().take((now - from) as usize + 1));
            peer.play(from, now, |frame| inputs[frame as usize].clone(), |frame, world| {
                confirmed.record(frame, world);
                predicted.record(frame, world);
            });
            if let Some(last) = now.checked_sub(DEPTH) {
                rewarded.extend(confirmed.confirm(last).map(|(frame, sound)| (frame, sound.1)));
                prop_assert_eq!(&rewarded, &flat(&inputs[..=last as usize]));
                predicted.confirm(last);
            }
            if !reads {
                continue;
            }
            for news in predicted.read() {
                match news {
                    Prediction::Sent(frame, sound) => playing.push((frame, sound.1)),
                    Prediction::Cancelled(frame, sound) => {
                        playing.remove(playing.iter().position(|&it| it == (frame, sound.1)).unwrap());
                    }
                }
            }
            let mut expected = flat(&inputs);
            expected.sort_unstable();
            playing.sort_unstable();
            prop_assert_eq!(&playing, &expected);
        }

        let mut straight = Peer::new(period);
        (0..inputs.len() as u64).for_each(|now| straight.play(now, now, |at| inputs[at as usize].clone(), |_, _| {}));
        prop_assert_eq!(peer.echo(), straight.echo());
    }
}

#[test]
fn a_repeated_frame_gives_only_the_events_that_differ() {
    let mut peer = Peer::new(1);
    let mut predicted = PredictedEvents::<Sound>::new(&mut peer.world);
    let mut play = |from, now, inputs: [&[u8]; 3]| -> Vec<_> {
        peer.play(
            from,
            now,
            |at| inputs[at as usize].into(),
            |at, world| predicted.record(at, world),
        );
        let plain = predicted.read().map(|news| match news {
            Sent(frame, sound) => Sent(frame, sound.1),
            Cancelled(frame, sound) => Cancelled(frame, sound.1),
        });
        plain.collect()
    };
    use Prediction::{Cancelled, Sent};
    play(0, 0, [&[1, 2, 2, 3], &[], &[]]);
    play(1, 1, [&[], &[4], &[]]);
    let news = play(0, 2, [&[3, 5, 2, 1], &[], &[4]]);
    assert_eq!(news, [Cancelled(0, 2), Cancelled(1, 4), Sent(0, 5), Sent(2, 4)]);
}
