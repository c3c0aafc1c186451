//! Whatever the `ron` crate reads as rules, the loader reads the same. Each case spells random
//! rules with random choices from all of RON's grammar, and then damages the text at random.

use std::collections::BTreeMap;

use fastrand::Rng;
use gameplay_effects::*;
use gameplay_stats::{AttributeDef, GroupRule, ModifierOp};
use ron::extensions::Extensions;
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    attributes: BTreeMap<String, Attribute>,
    groups: BTreeMap<String, Group>,
    effects: BTreeMap<String, Effect>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Attribute {
    base: Option<Amount>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Amount {
    Number(f64),
    Formula(String),
}

#[derive(Deserialize)]
enum Group {
    Lowest,
    Capped(Bounds),
    Ranked(Vec<f64>),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Bounds {
    max: f64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Effect {
    stacking: Option<Stacking>,
    modifiers: Vec<Modifier>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Stacking {
    limit: u16,
    reset_period: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Modifier {
    attribute: String,
    op: Op,
    value: f64,
    group: String,
    curve: Option<Vec<(f64, f64)>>,
}

#[derive(Deserialize)]
enum Op {
    Add,
    PercentAdd,
}

/// The rules that the `ron` crate sees in `text`, if they are valid.
fn theirs(text: &str) -> Result<Rules, String> {
    let options = ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME);
    let file: File = options.from_str(text).map_err(|error| error.to_string())?;
    let mut rules = Rules::builder();
    for (name, Attribute { base }) in file.attributes {
        rules = rules.attribute(
            name,
            match base {
                Some(Amount::Number(number)) => AttributeDef::new().base(number),
                Some(Amount::Formula(formula)) => AttributeDef::new().base(formula),
                None => AttributeDef::new(),
            },
        );
    }
    for (name, group) in file.groups {
        rules = rules.group(
            name,
            match group {
                Group::Lowest => GroupRule::Lowest,
                Group::Capped(Bounds { max }) => GroupRule::Capped { min: f64::NEG_INFINITY, max },
                Group::Ranked(weights) => GroupRule::Ranked(weights),
            },
        );
    }
    for (name, Effect { stacking, modifiers }) in file.effects {
        let modifiers =
            modifiers.into_iter().map(|Modifier { attribute, op, value, group, curve }| {
                let op =
                    if matches!(op, Op::Add) { ModifierOp::Add } else { ModifierOp::PercentAdd };
                curve
                    .into_iter()
                    .fold(ModifierDef::new(attribute, op, value).group(group), ModifierDef::curve)
            });
        let stacking =
            stacking.map(|s| StackingDef::new().limit(s.limit).reset_period(s.reset_period));
        let effect = stacking.into_iter().fold(EffectDef::new(), EffectDef::stacking);
        rules = rules.effect(name, effect.modifiers(modifiers));
    }
    rules.build().map_err(|error| error.to_string())
}

/// By effect, every stat of an actor who got it three times.
fn behaviour(rules: &Rules) -> BTreeMap<String, String> {
    let outcomes = rules.effects().map(|(effect, name)| {
        let (mut effects, mut actors) = (Effects::new(rules), [Actor::new(rules)]);
        for _ in 0..3 {
            effects.apply(&mut actors, Application::new(effect, 0).level(2.0)).unwrap();
        }
        (
            name.into(),
            format!("{:?}", ["力", "b"].map(|stat| actors[0].get(stat).ok().map(|v| v + 0.0))),
        )
    });
    outcomes.collect()
}

/// Spells values in every way that RON has.
struct Speller {
    rng: Rng,
    /// Whether the file turns on `unwrap_variant_newtypes`.
    unwraps: bool,
}

impl Speller {
    fn one_of<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    fn blank(&mut self) -> String {
        let blanks = [
            "",
            "",
            "",
            "",
            " ",
            "\n",
            "\r\n",
            "\t",
            "\u{B}",
            "\u{C}",
            "\u{85}",
            "\u{200E}",
            "\u{200F}",
            "\u{2028}",
            "\u{2029}",
            "// ) \" ” #![\n",
            "/**/",
            "/* \" /* ] */ // */",
            "/*/ * */",
        ];
        (0..self.rng.usize(..3)).map(|_| self.one_of(&blanks)).collect()
    }

    fn spaced(&mut self, tokens: &[&str]) -> String {
        tokens.iter().map(|token| self.blank() + token).collect::<String>() + &self.blank()
    }

    fn brackets(&mut self, pair: &str, items: &[String]) -> String {
        let mut text = String::from(&pair[..1]) + &self.blank();
        for (index, item) in items.iter().enumerate() {
            // A digit right after a comma may be refused as a decimal comma, which has its own test.
            let comma = if index + 1 < items.len() || self.rng.bool() { ", " } else { "" };
            text += &self.spaced(&[item, comma]);
        }
        text + &pair[1..]
    }

    fn word(&mut self, word: &str) -> String {
        if self.rng.u8(..5) == 0 { format!("r#{word}") } else { word.into() }
    }

    fn record(&mut self, fields: &[(&str, String)]) -> String {
        let entries = fields.iter().map(|(name, value)| {
            let name = self.word(name);
            self.spaced(&[&name, ":", value])
        });
        let mut entries: Vec<_> = entries.collect();
        self.rng.shuffle(&mut entries);
        self.brackets("()", &entries)
    }

    fn map(&mut self, entries: &[(&str, String)]) -> String {
        let entries = entries.iter().map(|(name, value)| {
            let name = self.text(name);
            self.spaced(&[&name, ":", value])
        });
        let entries: Vec<_> = entries.collect();
        self.brackets("{}", &entries)
    }

    /// `word(value)`, in which a record may share the parentheses.
    fn wrapped(&mut self, word: &str, value: String) -> String {
        let shares = self.unwraps && value.starts_with('(');
        let value = if shares { value } else { self.brackets("()", &[value]) };
        format!("{word}{}{value}", self.blank())
    }

    fn optional(&mut self, value: String) -> String {
        match self.rng.u8(..5) {
            0 => "None".into(),
            1 | 2 => self.wrapped("Some", value),
            _ => value,
        }
    }

    fn text(&mut self, text: &str) -> String {
        if self.rng.u8(..4) == 0 {
            let hashes = "#".repeat(self.rng.usize(usize::from(text.contains('"'))..3));
            return format!("r{hashes}\"{text}\"{hashes}");
        }
        let spelt = text.chars().map(|c| match self.rng.u8(..8) {
            0 => format!("\\u{{{:01$x}}}", c as u32, self.rng.usize(..=6)),
            1 => c.to_string().bytes().map(|byte| format!("\\x{byte:02X}")).collect(),
            2 if !c.is_whitespace() => {
                format!("{}{}", self.one_of(&["\\\n", "\\\r\n \t\n "]), c.escape_default())
            }
            3 => c.escape_default().to_string(),
            _ if c == '"' || c == '\\' => format!("\\{c}"),
            _ => c.into(),
        });
        format!("\"{}\"", spelt.collect::<String>())
    }

    fn digits(&mut self) -> String {
        format!("{}{}", self.rng.u8(..), self.one_of(&["", "", "_", "_0", "00"]))
    }

    fn whole(&mut self, suffixes: &[&str]) -> String {
        let number = self.rng.u8(1..4);
        let digits = [
            format!("{number}"),
            format!("0_{number}"),
            format!("0x{number:x}"),
            format!("0o{number:o}_"),
            format!("0b{number:b}"),
        ];
        format!("{}{}{}", self.one_of(&["", "+"]), self.one_of(&digits), self.one_of(suffixes))
    }

    fn float(&mut self) -> String {
        let (a, b) = (self.digits(), self.digits());
        let size = self.one_of(&[format!("{a}.{b}"), format!("{a}."), format!(".{b}"), a]);
        let exponent = self.one_of(&["", "", "e2", "E-1", "e+_0_1"]);
        format!("{size}{exponent}{}", self.one_of(&["", "", "f64"]))
    }

    fn signed(&mut self) -> String {
        format!("{}{}", self.one_of(&["", "+", "-"]), self.float())
    }

    fn attributes(&mut self) -> String {
        let mut text = self.blank();
        if self.unwraps {
            let names =
                self.brackets("()", &["unwrap_variant_newtypes".into(), "unwrap_newtypes".into()]);
            text += &self.spaced(&["#", "!", "[", "enable", &names, "]"]);
        }
        for _ in 0..self.rng.usize(..3) {
            let (name, value) = (self.one_of(&["type", "schema"]), self.text("a]\"b"));
            text += &match self.rng.bool() {
                true => self.spaced(&["#", "!", "[", name, "=", &value, "]"]),
                false => self.spaced(&["#![", "enable", "(", "implicit_some", ")", "]"]),
            };
        }
        text
    }

    fn file(&mut self) -> String {
        let number = match self.rng.u8(..4) {
            0 => self.whole(&["", "u8", "i16", "u64"]),
            1 => self.one_of(&["b'a'", "b'\\n'", "b'\\xFF'", "b'\\''", "1.5f32"]).into(),
            _ => self.signed(),
        };
        let formula = self.text("2 * 力\n+ 1");
        let [first, second] = [number, formula].map(|base| {
            let base = self.optional(base);
            self.record(&[("base", base)])
        });
        let attributes = self.map(&[("力", first), ("b", second)]);

        let (max, weights) = (self.float(), [self.float(), self.float()]);
        let (bounds, weights) = (self.record(&[("max", max)]), self.brackets("[]", &weights));
        let group =
            [self.word("Lowest"), self.wrapped("Capped", bounds), self.wrapped("Ranked", weights)];
        let group = self.one_of(&group);
        let groups = self.map(&[("g", group)]);

        let names =
            ["Klinge („Frost“)", "“a”, ‘b’: ＂]", "\\ \" '\t\u{1}", "// /* #![", "🔥（火）"];
        let effects = names.map(|name| (name, self.effect()));
        let first = self.rng.usize(..4);
        let effects = self.map(&effects[first..first + 2]);
        let rules =
            self.record(&[("attributes", attributes), ("groups", groups), ("effects", effects)]);
        self.attributes() + &rules + &self.blank()
    }

    fn effect(&mut self) -> String {
        let stacking =
            [("limit", self.whole(&["", "u16"])), ("reset_period", self.rng.bool().to_string())];
        let stacking = self.record(&stacking);
        let points = ["1", "3"].map(|input| {
            let point = [input.into(), self.float()];
            self.brackets("()", &point)
        });
        let (op, curve) = (self.one_of(&["Add", "PercentAdd"]), self.brackets("[]", &points));
        let modifier = [
            ("attribute", self.text("力")),
            ("op", self.word(op)),
            ("value", self.signed()),
            ("group", self.text("g")),
            ("curve", self.optional(curve)),
        ];
        let modifier = self.record(&modifier);
        let fields = [
            ("stacking", self.optional(stacking)),
            ("modifiers", self.brackets("[]", &[modifier])),
        ];
        self.record(&fields)
    }
}

#[track_caller]
fn assert_same(text: &str, theirs: &Rules) {
    let ours = Rules::from_ron(text).unwrap_or_else(|errors| panic!("{text:?}\n{errors}"));
    assert_eq!(behaviour(&ours), behaviour(theirs), "{text:?}");
}

#[test]
fn every_spelling_means_what_it_means_to_ron() {
    for seed in 0..400 {
        let text = Speller { rng: Rng::with_seed(seed), unwraps: seed % 3 == 0 }.file();
        assert_same(&text, &theirs(&text).unwrap_or_else(|error| panic!("{text:?}\n{error}")));
    }
}

#[test]
fn damage_that_ron_accepts_means_the_same() {
    // Here the loader departs from RON on purpose: these end a comment, and a lone CR ends a line.
    let line_breaks = ['\r', '\u{85}', '\u{2028}', '\u{2029}'];
    let mut accepted = 0;
    for seed in 0..150 {
        let mut speller = Speller { rng: Rng::with_seed(seed), unwraps: seed % 3 == 0 };
        let whole: Vec<_> = speller.file().replace(line_breaks, "").chars().collect();
        for _ in 0..10 {
            let (mut text, at) = (whole.clone(), speller.rng.usize(..whole.len()));
            let typed = speller
                .rng
                .choice(Vec::from_iter("\"\\#r/*_.e0 \n”(),".chars()))
                .filter(|_| speller.rng.bool());
            text.splice(at..at + speller.rng.usize(..2), typed);
            let text = String::from_iter(text);
            match theirs(&text) {
                Ok(rules) => {
                    assert_same(&text, &rules);
                    accepted += 1;
                }
                Err(_) => drop(RonFile::new("rules.ron", &text).analyze()),
            }
        }
    }
    assert!(accepted > 300, "{accepted}");
}
