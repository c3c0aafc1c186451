//! Ten times the rules should take about ten times as long to load.

use std::fmt::Write;
use std::hint::black_box;

use abilitykit::effects::Rules;
use benches::compare::{print_row, start_table, times};

fn main() {
    if start_table("loading", ["1,000", "10,000"]) {
        row("Attributes", |count| attributes(count, |n| n.to_string()));
        // Each reads the one defined after it, which is the worst order.
        row("Attributes in one chain", |count| {
            attributes(count, |n| format!("\"a{} + 1\"", n + 1))
        });
        row("Attributes and as many effects", |count| {
            attributes(count, |n| n.to_string()) + &effects(count, |_| String::new())
        });
        row("The same, each effect suspending the next", |count| {
            let tags =
                |n| format!("grants: [\"state.s{}\"], suspended_by: [\"state.s{n}\"]", n + 1);
            attributes(count, |n| n.to_string()) + &effects(count, tags)
        });
    }
}

fn row(what: &str, fields: impl Fn(usize) -> String) {
    let mut files = [1_000, 10_000].map(|count| format!("({})", fields(count)));
    let nanos = times(&mut files, |text| drop(black_box(Rules::from_ron(text).unwrap())));
    print_row(&format!("{what} (us)"), nanos.map(|time| time / 1e3));
}

fn attributes(count: usize, base: impl Fn(usize) -> String) -> String {
    let mut text = String::from("attributes: {\n");
    for n in 1..count {
        writeln!(text, r#""a{n}": (base: {}, min: 0),"#, base(n)).unwrap();
    }
    text + &format!("\"a{count}\": ()}},\n")
}

fn effects(count: usize, more_fields: impl Fn(usize) -> String) -> String {
    let mut text = String::from("effects: {\n");
    for n in 1..=count {
        let modifier = format!(r#"(attribute: "a{n}", op: Add, value: "0.5 * source.a1")"#);
        let fields = format!("duration: 4, stacking: (limit: 3), modifiers: [{modifier}]");
        writeln!(text, r#""e{n}": ({fields}, {}),"#, more_fields(n)).unwrap();
    }
    text + "},\n"
}
