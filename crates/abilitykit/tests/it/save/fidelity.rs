//! A save that is written without an error loads, with the same values.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt::Debug;

use abilitykit::ecs::*;
use abilitykit::save::{self, EncodeError, Format};
use proptest::collection::{btree_map, hash_map, hash_set, vec};
use proptest::option;
use proptest::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{FORMATS, replace, saved};

macro_rules! data {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        $item
    )*};
}

type Inner = Box<Shape>;

data! {
    /// Every shape of serde's data model, and then every attribute that changes one.
    enum Shape {
        Unit,
        Marker(Marker),
        Numbers(i8, u64, i128, f32, f64),
        Text(String, char),
        Handle(Entity),
        Maybe(Option<Inner>),
        Newtype(Newtype),
        List(Vec<Shape>),
        Pair((Inner, bool)),
        Fields { first: Inner, second: () },
        ByNumber(BTreeMap<i16, Shape>),
        Unordered(HashMap<String, u8>, HashSet<u32>),
        Renamed(Renamed),

        Internal(Internal),
        Adjacent(Adjacent),
        Untagged(Untagged),
        Flat(Flat),
        Gapped(Gapped),
        Sparse(Sparse),
        SparseTuple(SparseTuple),
        OneWay(OneWay),
    }

    struct Marker;
    struct Newtype(Inner);

    #[serde(rename_all = "kebab-case", deny_unknown_fields)]
    struct Renamed {
        #[serde(alias = "old")]
        long_name: Inner,
        #[serde(skip)]
        cache: u8,
    }

    #[serde(tag = "kind")]
    enum Internal {
        Wait { then: Inner },
        Flee,
    }

    #[serde(tag = "kind", content = "value")]
    enum Adjacent {
        One(Inner),
        Two(u8, u8),
        Neither,
    }

    #[serde(untagged)]
    enum Untagged {
        Nothing,
        Small(u8),
        Large(u32),
        Only(Inner),
    }

    struct Flat {
        range: u32,
        #[serde(flatten)]
        extra: Option<Extra>,
    }

    struct Extra {
        inner: Inner,
    }

    enum Gapped {
        Before,
        #[serde(skip)]
        #[expect(dead_code, reason = "it is never saved")]
        Skipped,
        After,
        Last,
    }

    struct Sparse {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        maybe: Option<u8>,
        inner: Inner,
    }

    struct SparseTuple(u8, #[serde(default, skip_serializing_if = "Option::is_none")] Option<u8>);

    struct OneWay {
        #[serde(default, skip_serializing)]
        never_written: u8,
        inner: Inner,
        #[serde(skip_deserializing)]
        never_read: u8,
    }
}

fn leaves() -> BoxedStrategy<Shape> {
    let handle = |bits: u64| Shape::Handle(Entity::from_bits(bits >> 1).unwrap());
    let numbers = any::<(i8, u64, i128, f32, f64)>();
    prop_oneof![
        Just(Shape::Unit),
        Just(Shape::Marker(Marker)),
        numbers.prop_map(|(a, b, c, d, e)| Shape::Numbers(a, b, c, d, e)),
        ("(?s).{0,6}", any::<char>()).prop_map(|(text, letter)| Shape::Text(text, letter)),
        any::<u64>().prop_map(handle),
        (hash_map("[a-z]{2}", any::<u8>(), 0..5), hash_set(any::<u32>(), 0..5))
            .prop_map(|(map, set)| Shape::Unordered(map, set)),
    ]
    .boxed()
}

/// The ways to put a shape in a plain one.
const PLAIN: [fn(Inner) -> Shape; 7] = [
    |inner| Shape::Maybe(Some(inner)),
    |inner| Shape::Newtype(Newtype(inner)),
    |inner| Shape::List(vec![*inner]),
    |inner| Shape::Pair((inner, true)),
    |first| Shape::Fields { first, second: () },
    |inner| Shape::ByNumber([(-1, *inner)].into()),
    |long_name| Shape::Renamed(Renamed { long_name, cache: 0 }),
];

fn plain(inner: BoxedStrategy<Shape>) -> BoxedStrategy<Shape> {
    prop_oneof![
        4 => (inner.clone(), 0..PLAIN.len()).prop_map(|(inner, way)| PLAIN[way](inner.into())),
        1 => Just(Shape::Maybe(None)),
        1 => vec(inner.clone(), 0..3).prop_map(Shape::List),
        1 => btree_map(any::<i16>(), inner, 0..3).prop_map(Shape::ByNumber),
    ]
    .boxed()
}

fn with_attributes(inner: BoxedStrategy<Shape>) -> BoxedStrategy<Shape> {
    let pick = |(inner, way, maybe): (Shape, u8, Option<u8>)| {
        let (inner, number) = (Box::new(inner), maybe.unwrap_or(0));
        match way {
            0 => Shape::Internal(Internal::Wait { then: inner }),
            1 => Shape::Internal(Internal::Flee),
            2 => Shape::Adjacent(Adjacent::One(inner)),
            3 => Shape::Adjacent(maybe.map_or(Adjacent::Neither, |it| Adjacent::Two(it, it))),
            4 => Shape::Untagged(Untagged::Only(inner)),
            5 => Shape::Untagged(maybe.map_or(Untagged::Nothing, Untagged::Small)),
            6 => Shape::Untagged(Untagged::Large(u32::from(number) * 3)),
            7 => Shape::Flat(Flat { range: 9, extra: maybe.map(|_| Extra { inner }) }),
            8 => Shape::Gapped(
                [Gapped::Before, Gapped::After, Gapped::Last][usize::from(number % 3)].clone(),
            ),
            9 => Shape::Sparse(Sparse { maybe, inner }),
            10 => Shape::SparseTuple(SparseTuple(number, maybe)),
            _ => Shape::OneWay(OneWay { never_written: 0, inner, never_read: number }),
        }
    };
    let attributes = (inner.clone(), 0..12u8, option::of(any::<u8>())).prop_map(pick);
    prop_oneof![attributes, plain(inner)].boxed()
}

trait Value: Component + Clone + Debug + PartialEq + Serialize + DeserializeOwned {}

impl<T: Component + Clone + Debug + PartialEq + Serialize + DeserializeOwned> Value for T {}

/// Saves `value` as one part of a world. Unless that is refused, it must load as it was.
#[track_caller]
fn round_trip<T: Value>(value: &T, part: StatePart, format: Format) -> Result<(), EncodeError> {
    let (mut registry, mut world, mut later) =
        (SnapshotRegistry::new(), World::new(), World::new());
    match part {
        StatePart::Component => {
            registry.component::<T>("value").unwrap().saved();
            world.spawn_batch([(value.clone(),), (value.clone(),)]);
        }
        StatePart::Resource => {
            registry.resource::<T>("value").unwrap().saved();
            world.insert_resource(value.clone());
        }
        _ => {
            registry.event::<T>("value").unwrap().saved();
            world.send_event(value.clone());
        }
    }
    let bytes = save::encode(&registry.save(&mut world, ()).unwrap(), format)?;
    assert_eq!(replace(&registry, &mut later, &bytes).unwrap().losses(), []);
    match part {
        StatePart::Component => assert!(later.iter::<&T>().eq([value, value])),
        StatePart::Resource => assert_eq!(later.resource(), Ok(value)),
        _ => {
            let mut reader = Prepared::<EventReader<T>>::new(&mut later).unwrap();
            assert!(reader.params(&mut later).unwrap().read().eq([value]));
        }
    }
    Ok(())
}

/// The outcome of each way to save it.
fn round_trips(shape: &Shape) -> Vec<Result<(), EncodeError>> {
    let each = FORMATS.map(|format| {
        let alone = save::encode_checked(shape, format)
            .map(|bytes| assert_eq!(save::decode(&bytes).as_ref(), Ok(shape)));
        let parts = [StatePart::Component, StatePart::Resource, StatePart::Event];
        parts.map(|part| round_trip(shape, part, format)).into_iter().chain([alone])
    });
    each.into_iter().flatten().collect()
}

proptest! {
    #[test]
    fn plain_types_are_always_written(shape in leaves().prop_recursive(5, 24, 3, plain)) {
        round_trips(&shape).into_iter().for_each(Result::unwrap);
    }

    #[test]
    fn any_type_loads_or_is_refused_by_name(shape in leaves().prop_recursive(4, 16, 3, with_attributes)) {
        for refusal in round_trips(&shape).into_iter().filter_map(Result::err) {
            prop_assert!(refusal.to_string().contains("fidelity::Shape`"), "{}", refusal);
        }
    }
}

#[test]
fn only_the_stated_limit_refuses_a_deep_value() {
    for wrap in PLAIN {
        let mut shape = Shape::Handle(Entity::DANGLING);
        let deepest = (0..).find(|_| {
            shape = wrap(shape.clone().into());
            let refusals: Vec<_> =
                round_trips(&shape).into_iter().filter_map(Result::err).collect();
            assert!(
                refusals.iter().all(|it| it.to_string().ends_with("nests more than 64 deep")),
                "{refusals:?}"
            );
            refusals.len() == 8
        });
        assert!(deepest >= Some(30), "{deepest:?}");
    }
}

#[test]
fn a_refusal_names_the_type_and_a_remedy() {
    let refusal = |result: Result<(), EncodeError>| result.unwrap_err().to_string();
    let binary = refusal(round_trip(&Gapped::After, StatePart::Component, Format::Binary));
    let cause = "the binary format cannot hold `value` (`it::save::fidelity::Gapped`): \
        it reads back as another value, in entity 0v0.";
    assert!(binary.contains(cause) && binary.contains("try RON"), "{binary}");
    assert_eq!(round_trip(&Gapped::After, StatePart::Component, Format::Ron), Ok(()));

    let lossy = OneWay { never_written: 0, inner: Shape::Unit.into(), never_read: 1 };
    let text = refusal(round_trip(&lossy, StatePart::Resource, Format::Ron));
    assert!(text.contains("RON cannot hold `value`") && text.contains("`saved_as`"), "{text}");
}

#[test]
fn ron_holds_the_attributes_that_the_manual_says() {
    data! {
        struct Turret {
            range: u32,
            #[serde(flatten)]
            aim: Option<Aim>,
        }

        struct Aim {
            angles: Vec<f32>,
        }
    }
    fn holds(value: impl Value) -> bool {
        round_trip(&value, StatePart::Component, Format::Ron).is_ok()
    }
    let inner = || Box::new(Shape::Unit);
    assert!(holds(Turret { range: 9, aim: Some(Aim { angles: vec![0.1, 2.0] }) }));
    assert!(holds((Untagged::Nothing, Untagged::Large(700), Gapped::Last, SparseTuple(1, None))));
    assert!(holds((Adjacent::One(inner()), Adjacent::Two(1, 2), Adjacent::Neither)));
    assert!(holds(Sparse { maybe: None, inner: inner() }));
    assert!(holds(OneWay { never_written: 0, inner: inner(), never_read: 0 }));

    assert!(holds((Internal::Flee, Internal::Wait { then: inner() }, Untagged::Only(inner()))));
    assert!(holds(Flat { range: 9, extra: Some(Extra { inner: inner() }) }));

    // A merge could not remap this handle.
    assert!(!holds(Internal::Wait { then: Shape::Handle(Entity::DANGLING).into() }));
}

#[test]
fn an_untagged_variant_that_looks_like_an_earlier_one_is_refused() {
    data! {
        #[serde(untagged)]
        enum Price {
            Gold(u32),
            Gems(u32),
        }
    }
    assert_eq!(round_trip(&Price::Gold(5), StatePart::Component, Format::Ron), Ok(()));
    assert!(round_trip(&Price::Gems(5), StatePart::Component, Format::Ron).is_err());
}

#[test]
fn a_save_behind_a_pointer_is_checked_too() {
    let (mut registry, mut world) = (SnapshotRegistry::new(), World::new());
    registry.component::<Gapped>("gapped").unwrap().saved();
    world.spawn((Gapped::After,));
    let boxed = Box::new(registry.save(&mut world, ()).unwrap());
    assert!(save::encode(&&boxed, Format::Binary).is_err());
}

#[test]
fn many_run_time_fields_load_under_the_default_limit() {
    let define =
        |world: &mut World| world.define("wide", (0..220).map(|at| format!("f{at}"))).unwrap();
    let (registry, mut world, mut later) = (SnapshotRegistry::new(), World::new(), World::new());
    let wide = define(&mut world);
    for _ in 0..20_000 {
        let entity = world.spawn(());
        world.insert_defined(entity, wide).unwrap();
    }
    let bytes = saved(&registry, &mut world, Format::Binary);
    assert_eq!(replace(&registry, &mut later, &bytes).unwrap().entities().len(), 20_000);
}

#[test]
fn a_save_that_would_exceed_the_load_limit_is_refused() {
    /// Small in a file, and large in memory.
    type Hollow = Option<[[u64; 32]; 32]>;

    let (mut registry, mut world) = (SnapshotRegistry::new(), World::new());
    let save = |&count: &usize, _: &World| Repeated(count);
    registry.resource::<usize>("hollow").unwrap().saved_as(save, |it, _| Ok::<_, String>(it.0));
    world.insert_resource(70_000usize);
    let error = save::encode(&registry.save(&mut world, ()).unwrap(), Format::Binary).unwrap_err();
    assert!(error.to_string().contains("`SnapshotRegistry::set_load_limit`"), "{error}");

    registry.set_load_limit(2 << 30);
    let bytes = saved(&registry, &mut world, Format::Binary);
    assert!(replace(&registry, &mut World::new(), &bytes).is_ok());

    /// A list of this many, which it never holds.
    struct Repeated(usize);

    impl Serialize for Repeated {
        fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            serializer.collect_seq((0..self.0).map(|_| &None::<()>))
        }
    }

    impl<'de> Deserialize<'de> for Repeated {
        fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            deserializer.deserialize_seq(Self(0))
        }
    }

    impl<'de> serde::de::Visitor<'de> for Repeated {
        type Value = Self;

        fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            f.write_str("a list")
        }

        fn visit_seq<A: serde::de::SeqAccess<'de>>(
            mut self,
            mut list: A,
        ) -> Result<Self, A::Error> {
            while list.next_element::<Hollow>()?.is_some() {
                self.0 += 1;
            }
            Ok(self)
        }
    }
}
