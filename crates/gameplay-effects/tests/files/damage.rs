//! The fuzzer's seeds, damaged at random: a quick run of what the `rules` fuzz target holds.

use std::fs;

use fastrand::Rng;
use gameplay_effects::RonFile;

const TYPED: [&str; 24] = [
    "", "\"", "(", ")", "[", "]", "{", "}", ",", ":", ";", "\n", "\r", "\\", "$", "${", ".", "力",
    "e\u{301}", "”", "r#", "None", "1", " ",
];

/// Analyses a seed, in which a form feed starts the table, and says whether it has no fault.
fn analyze(seed: &str) -> bool {
    let (root, table) = seed.split_once('\u{C}').unwrap_or((seed, ""));
    let analysis = RonFile::new("a.ron", root).with_includes(|_| Ok::<_, String>(table)).analyze();
    for mention in analysis.mentions() {
        assert!([root, table][mention.file.min(1)].get(mention.range.clone()).is_some(), "{seed}");
    }
    for cursor in root.char_indices().step_by(5).filter_map(|(at, _)| analysis.cursor(0, at)) {
        assert!(root.get(cursor.range).is_some(), "{seed}");
    }
    for found in analysis.diagnostics() {
        let text = if found.file() == "a.ron" { root } else { table };
        assert!(found.range().is_none_or(|range| text.get(range).is_some()), "{seed}");
    }
    analysis.diagnostics().is_empty()
}

#[test]
fn damage_gets_errors_at_places_within_the_files() {
    let mut rng = Rng::with_seed(1);
    for name in ["curves", "kinds", "templates"] {
        let path = format!("{}/../../benches/fuzz/seeds/{name}.ron", env!("CARGO_MANIFEST_DIR"));
        let seed = fs::read_to_string(path).unwrap();
        assert!(analyze(&seed), "{name}");
        for _ in 0..150 {
            let mut text = seed.clone();
            for _ in 0..rng.usize(1..4) {
                let mut place =
                    |from: usize, most: usize| text.floor_char_boundary(from + rng.usize(..=most));
                let (start, other) = (place(0, text.len()), place(0, text.len()));
                let (end, copied) = (place(start, 3), other..place(other, 12));
                let typed =
                    if rng.bool() { TYPED[rng.usize(..TYPED.len())] } else { &text[copied] };
                text = [&text[..start], typed, &text[end..]].concat();
            }
            analyze(&text);
        }
    }
}
