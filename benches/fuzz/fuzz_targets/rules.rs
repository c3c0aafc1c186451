//! Any bytes, as a rules or scenario file, either load and play or get errors that can be printed.
//! Every place that an editor is given lies within its file.

#![no_main]

use abilitykit::effects::editor::Analysis;
use abilitykit::effects::{RonFile, Severity};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // What follows a form feed is the content of every included file and table.
    let mut parts = bytes.splitn(2, |&byte| byte == 0x0C);
    let (root, included) = (parts.next().unwrap_or_default(), parts.next());
    let file = || {
        let mut left = 8;
        RonFile::new("main.ron", root).with_includes(move |_| {
            left -= 1;
            included.filter(|_| left > 0).ok_or("there is no such file")
        })
    };

    let report = file().check();
    for diagnostic in report.diagnostics() {
        assert_is_text(&diagnostic.to_string());
    }
    check_analysis(&file().analyze(), root, included);
    let is_valid = report.diagnostics().iter().all(|found| found.severity() == Severity::Warning);
    if report.is_rules() {
        assert_eq!(file().rules().is_ok(), is_valid);
        return;
    }
    match file().scenario() {
        Ok(scenario) => {
            assert!(is_valid);
            // A scenario may take seconds to reach its limit, which would starve the search.
            let mut playback = scenario.play(None);
            let is_short = (0..2_000).any(|_| !matches!(playback.step(), Ok(true)));
            if is_short && let Err(errors) = scenario.run() {
                let text = errors.to_string();
                assert_is_text(&text);
                assert!(!text.contains("error: the save does not load"), "{text}");
            }
        }
        Err(errors) => assert!(!is_valid && !errors.is_empty()),
    }
});

fn check_analysis(analysis: &Analysis, root: &[u8], included: Option<&[u8]>) {
    let texts = [root, included.unwrap_or_default()].map(str::from_utf8);
    for mention in analysis.mentions() {
        if let Ok(text) = texts[mention.file.min(1)] {
            assert!(text.get(mention.range.clone()).is_some(), "{mention:?}");
        }
    }
    let Ok(text) = texts[0] else { return };
    for cursor in text.char_indices().step_by(7).filter_map(|(at, _)| analysis.cursor(0, at)) {
        assert!(text.get(cursor.range.clone()).is_some(), "{cursor:?}");
    }
}

fn assert_is_text(printed: &str) {
    assert!(!printed.contains(|c: char| c.is_control() && c != '\n'), "{printed:?}");
}
