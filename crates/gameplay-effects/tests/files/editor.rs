//! What an editor learns of a file, and the description that it shares with the loader.

use gameplay_effects::editor::{self, Analysis, Expected, Shape};
use gameplay_effects::{RonFile, Severity};
use modifiers_magnitude::Formula;

fn analyze(text: &str) -> Analysis {
    RonFile::new("rules.ron", text).analyze()
}

/// What belongs at the `|`, and what is typed there.
fn at_cursor(marked: &str) -> String {
    let text = marked.replace('|', "");
    let Some(cursor) = analyze(&text).cursor(0, marked.find('|').unwrap()) else {
        return "nothing".into();
    };
    let expects = match cursor.expects {
        Expected::Field { record, given, .. } => {
            format!("a field of {} beside {given:?}", record.what)
        }
        Expected::Value { shape: Shape::Choice(choice), .. } => choice.what.into(),
        Expected::Value { shape: Shape::Record(record), .. } => record.what.into(),
        Expected::Value { shape, .. } => format!("{shape:?}"),
        Expected::Formula { prefix, kinds, .. } => format!("{prefix}{}", kinds[0]),
        _ => unreachable!(),
    };
    format!("{expects}: {}", &text[cursor.range])
}

#[test]
fn a_cursor_is_understood_in_a_file_that_does_not_parse() {
    for (effect, expected) in [
        ("|", "a field of an effect beside []: "),
        ("period: 1, dur|", r#"a field of an effect beside ["period"]: dur"#),
        ("du|r\n period: 1", r#"a field of an effect beside ["period"]: dur"#),
        ("per|iod: 1", "a field of an effect beside []: period"),
        ("capture: |", "capture: "),
        ("capture: |\n period: 1", "capture: "),
        ("capture: Li|", "capture: Li"),
        ("stacking: (refresh: Car|ry(1)", "policy: Carry"),
        ("stacking: (refresh: Carry(|", "Number: "),
        ("modifiers: [|", "a modifier: "),
        ("modifiers: [(attribute: \"he|", r#"Name(["attribute", "flag", "enum"]): he"#),
        ("costs: [(pool: \"ma|)],\n tags: [\"a\"]", r#"Name(["pool"]): ma"#),
        ("changes: [(pipeline: [Curve(|", "a field of a curve beside []: "),
        ("period: \"2 * (source.max.he|\"", "source.max.pool: he"),
        ("period: [1, \"2 * |\"]", "attribute: "),
        ("period: \"has.state.|\"", "has.tag: state."),
        ("tags: []|, period: 1", "nothing"),
    ] {
        for end in ["", ") })"] {
            let text = format!("\u{FEFF}// e\u{301}\r\n(effects: {{ \"力\": ({effect}{end}");
            assert_eq!(at_cursor(&text), expected, "{text}");
        }
    }
}

#[test]
fn no_cut_of_a_file_breaks_an_analysis() {
    let text = "\u{FEFF}(rules: (attributes: { \"e\u{301}\": (base: \"1 + \\\r\n \\u{529B}\") }, \
                groups: { r#\"g\"#: Capped((min: -1)) }), /* */ steps: [Despawn(“a”), Advance(1)])";
    for cut in (0..=text.len()).filter(|&cut| text.is_char_boundary(cut)) {
        for text in [&text[..cut], &text[cut..]] {
            let analysis = analyze(text);
            let cursors = (0..=text.len())
                .filter(|&at| text.is_char_boundary(at))
                .filter_map(|at| analysis.cursor(0, at))
                .map(|c| c.range);
            let mentions = analysis.mentions().iter().map(|mention| mention.range.clone());
            let faults = analysis.diagnostics().iter().filter_map(|found| found.range());
            for range in cursors.chain(mentions).chain(faults) {
                assert!(text.get(range.clone()).is_some(), "{range:?} in {text:?}");
            }
        }
    }
}

#[test]
fn names_are_found_across_files_and_in_formulas() {
    let root = "(include: [\"stats.ron\"], effects: {\r\n\
        \"e\u{301}\": (changes: [(attribute: \"life\", by: \"max(wit, \\\r\n source.wit) + max.life\")]),\r\n\
        \"ring\": (template: \"t\", with: { \"stat\": \"wit\" }, on_expiry: [\"é\"]),\r\n})";
    let stats = r#"(attributes: { "wit": () }, pools: { "life": (max: "base.wit") }, templates: {
        "t": (takes: ["stat"], effect: (duration: "source.$stat + wit")),
    })"#;
    let mentions = |root: &str, file: usize, word: &str| {
        let analysis =
            RonFile::new("rules.ron", root).with_includes(|_| Ok::<_, String>(stats)).analyze();
        let texts = [root, stats];
        let mention = analysis.mention_at(file, texts[file].find(word).unwrap() + 1).unwrap();
        let found = analysis.references(mention).map(|found| {
            let mark = if found.is_definition { "!" } else { "" };
            format!("{}:{}{mark}", found.file, &texts[found.file][found.range.clone()])
        });
        format!("{} {}", mention.kind, found.collect::<Vec<_>>().join(" "))
    };
    assert_eq!(mentions(root, 0, "wit"), "attribute 0:wit 0:wit 0:wit 1:wit! 1:wit 1:wit");
    assert_eq!(mentions(root, 0, "life"), "pool 0:life 0:life 1:life!");
    assert_eq!(mentions(root, 0, "\"é"), "effect 0:e\u{301}! 0:é");
    assert_eq!(mentions(root, 1, "$stat"), "argument 0:stat 1:stat! 1:stat");
    let broken = root.replace("}, on_expiry", ", on_expiry");
    assert_eq!(mentions(&broken, 0, "life"), "pool 0:life 0:life 1:life!");
}

#[test]
fn a_diagnostic_gives_the_bytes_to_replace() {
    let text =
        "\u{FEFF}(attributes: {\r\n\"e\u{301}\": (), \"wit\": (base: \"é\\t+ \\\r\n  witt\")})";
    let analysis = analyze(text);
    let [error] = analysis.diagnostics() else { panic!() };
    assert_eq!((&text[error.range().unwrap()], error.suggestion()), ("witt", Some("wit")));
}

/// For each field and variant within `shape`: its name, and a value of `shape` that holds it. In
/// that value, `@` stands where the field's or the variant's own value belongs.
fn cases(shape: Shape) -> Vec<(&'static str, String)> {
    let within = |shape, wrap: &dyn Fn(&str) -> String| {
        cases(shape).into_iter().map(|(name, text)| (name, wrap(&text))).collect::<Vec<_>>()
    };
    match shape {
        Shape::List(&item) => within(item, &|text| format!("[{text}]")),
        Shape::Map(_, &value) => within(value, &|text| format!("{{\"x\": {text}}}")),
        Shape::Record(record) => (record.fields.iter())
            // A template's effect is only read where it is used.
            .flat_map(|field| {
                let inner = if record.what == "a template" { Shape::Any } else { field.holds };
                let own = (field.name, format!("({}: @)", field.name));
                within(inner, &|text| format!("({}: {text})", field.name)).into_iter().chain([own])
            })
            .collect(),
        Shape::Choice(choice) => (choice.variants.iter())
            .flat_map(|variant @ editor::Variant { name, .. }| {
                let inner = match variant.holds {
                    Some(record @ Shape::Record(_)) => {
                        within(record, &|text| format!("{name}{text}"))
                    }
                    Some(_) => vec![(*name, format!("{name}(@)"))],
                    None => vec![],
                };
                inner.into_iter().chain([(*name, variant.example.into())])
            })
            .collect(),
        _ => vec![],
    }
}

#[test]
fn the_loader_reads_and_the_manual_has_all_that_is_described() {
    let manual = include_str!("../../../../docs/file-formats.md");
    let cases = cases(Shape::Record(&editor::SCENARIO));
    assert!(cases.len() > 150);
    for (name, text) in cases {
        let is_in_manual =
            ["`", "(", ":"].iter().any(|end| manual.contains(&format!("{name}{end}")));
        assert!(is_in_manual, "the manual lacks {name}");
        // No field takes this value, so one that is read gets an error there.
        let (at, wrong) = (text.find('@'), "Wrong(1, 2)");
        let text = text.replace('@', wrong);
        let errors = RonFile::new("test.ron", &text).scenario().err();
        let errors = errors.iter().flat_map(|errors| errors.iter());
        let mut starts =
            errors.filter(|e| e.severity() == Severity::Error).map(|e| e.range().unwrap().start);
        assert!(
            at.is_none_or(|at| starts.any(|start| start == at)),
            "{name} is not read in {text}"
        );
    }
}

#[test]
fn every_function_of_formulas_is_described() {
    let error = Formula::parse_with_calls("qqqqqqqq()", &["random"]).unwrap_err();
    let mut known: Vec<_> =
        error.message().split_once("there are ").unwrap().1.split(", ").collect();
    let functions = editor::WORDS.iter().filter(|word| word.example.contains('('));
    let mut described: Vec<_> = functions
        .inspect(|word| {
            Formula::parse_with_calls(word.example, &["random"]).unwrap();
        })
        .map(|word| word.name)
        .collect();
    known.sort_unstable();
    described.sort_unstable();
    assert_eq!(described, known);
}
