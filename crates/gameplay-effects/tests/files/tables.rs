//! Tables from CSV files.

use gameplay_effects::*;
use insta::assert_snapshot;

use crate::{after, value};

const ITEMS: &str = r#"(
    attributes: { "power": (base: 100), "力": () },
    templates: { "item": (
        takes: ["stat", "amount"],
        defaults: { "op": Add, "tags": [] },
        effect: (tags: "$tags", modifiers: [(attribute: "$stat", op: "$op", value: "$amount")]),
    ) },
    tables: { "items": (file: "data/items.csv", rows: Effects("item"), skip: ["notes"]) },
)"#;

const GROWTH: &str = r#"(
    tables: { "growth": (file: "growth.csv") },
    attributes: { "rank": (base: 3), "life": (base: "growth.life(rank) + growth.mana (rank + 99)"), "power": () },
    effects: {
        "by_level": (modifiers: [(attribute: "power", op: Add, value: "growth.life")]),
        "by_curve": (modifiers: [(attribute: "power", op: Add, value: 2, curve: "growth.mana")]),
    },
)"#;

fn with_table<'a>(rules: &'a str, table: &'a (impl AsRef<[u8]> + ?Sized)) -> RonFile<'a> {
    RonFile::new("rules.ron", rules).with_includes(|_| Ok::<_, String>(table.as_ref()))
}

#[test]
fn a_column_is_a_curve() {
    for table in [
        "rank,life,mana\n1,100,0.5\n2,,7\n5,500,9\n",
        "Growth, by rank\n\n;rank;life;mana\n;1;100;50 %\n;;;\n;2;;7\n;5;500,0;9",
    ] {
        let rules = with_table(GROWTH, table).rules().unwrap();
        assert_eq!(value(&rules, "life"), 309.0);
        assert_eq!(after(&rules, &["by_level", "by_curve"], "power"), 101.0);
    }
}

#[test]
fn rows_read_the_same_however_a_spreadsheet_saves_them() {
    let clean = "name,stat,amount,op,tags,notes\n\
                 ring,power,1234.5,,\"gear, magic\",\n\
                 刀,power,0.07,PercentAdd,gear,\"sharp, \"\"old\"\"\"\n\
                 1001,力,\"max(-2, -power)\",,,\n\
                 curse,力,-3,,,\n";
    let european = "name;stat;amount;op;tags;notes\n\
                    ring;power;1.234,5;;gear, magic;\n\
                    刀;power;7 %;percentadd;gear;sharp, old\n\
                    1001;力;max(-2, -power);;;\n\
                    curse;力;−3\n";
    let utf16 = |text: String| text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let tables: [Vec<u8>; 9] = [
        clean.into(),
        european.into(),
        format!("\u{FEFF}{}", clean.replace('\n', "\r\n")).into(),
        format!("Items,as of spring,,,,\n,,,,,\n{}", clean.replace('\n', "\n\n,,,,,\n")).into(),
        format!("sep=;\n{}", european.replace("1.234,5", "1\u{202F}234,50")).into(),
        utf16(format!("\u{FEFF}{}", european.replace(';', "\t"))),
        clean
            .replace("1234.5", "\"1,234.50\"")
            .replace("0.07", "7E-02")
            .replace("-3", "(3)")
            .into(),
        european.replace(';', " ; ").trim_end().into(),
        european.lines().map(|row| format!(";{row};;\n")).collect::<String>().into(),
    ];
    for table in tables {
        let rules = with_table(ITEMS, &table).rules().unwrap();
        let names: Vec<_> = rules.effects().map(|(_, name)| name).collect();
        assert_eq!(names, ["ring", "刀", "1001", "curse"]);
        assert_eq!(after(&rules, &["ring", "刀"], "power"), 1334.5 * 1.07);
        assert_eq!(after(&rules, &["1001", "curse"], "力"), -5.0);
        assert_eq!(rules.effects_tagged("gear").unwrap().count(), 2);
    }
}

#[test]
fn a_number_that_could_be_two_is_settled_by_its_table_or_refused() {
    let amount = |separator: &str, first: &str, second: &str| {
        let table = format!("name;stat;amount\na;力;\"{first}\"\nb;力;\"{second}\"")
            .replace(';', separator);
        let rules =
            with_table(ITEMS, &table).rules().map_err(|errors| errors[0].message().to_owned());
        rules.map(|rules| after(&rules, &["a"], "力"))
    };
    assert_eq!(amount(",", "1.500", "1"), Ok(1.5));
    assert_eq!(amount(";", "1.500", "0,5"), Ok(1500.0));
    assert_eq!(amount(";", "1,500", "0,5"), Ok(1.5));
    assert_eq!(amount(",", "1,500", "0.5"), Ok(1500.0));
    for (separator, number) in [(";", "1.500"), (";", "1,500"), (",", "1,500")] {
        assert!(amount(separator, number, "1").unwrap_err().contains("or a thousands separator"));
    }
}

#[test]
fn an_error_names_the_cell_and_the_cause() {
    let said = |rules, table| with_table(rules, table).rules().unwrap_err().to_string() + "\n\n";
    assert_snapshot!(
        [
            said(ITEMS, "name,stat,amount,price\nring,powr,5,1\nwand,power,,1\n,power,1,1\nring,power,#DIV/0!,1"),
            said(ITEMS, "name,stat,amount\nring,power,0,5"),
            said(ITEMS, "\n,,\n"),
            said(GROWTH, "rank,life,mana\n1,100 hp,1\n3,1,1\n2,1,1\nTotal,102,3"),
        ]
        .concat()
    );
}

#[test]
fn a_table_is_among_the_files_to_watch() {
    let report = with_table(ITEMS, "name,stat,amount\nring,power,1").check();
    assert_eq!(report.files(), ["rules.ron", "data/items.csv"]);
    assert_eq!(report.diagnostics(), []);
}

#[test]
fn no_cut_of_a_table_panics() {
    let table =
        "\u{FEFF}name;stat;amount;tags\r\n\"ri\"\"ng\";力;\"1,5\";\"a\\,\nb\"\r\n刀;power;r\"x\"";
    for cut in 0..=table.len() {
        for rules in [ITEMS, GROWTH] {
            let analysis = with_table(rules, &table.as_bytes()[..cut]).analyze();
            assert_eq!(analysis.files().len(), 2);
        }
    }
}
