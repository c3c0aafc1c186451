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
        "Rank\tLife\tWhy\tMana\n1\t100,0\tstart\t0,5\n2\t\t\t7\n5\t500\t\t9",
        "Growth, by rank\n\n;rank;life;mana\n;1;100;50 %\n;;;\n;2;;7\n;5;500,0;9",
    ] {
        let rules = with_table(GROWTH, table).rules().unwrap();
        assert_eq!(value(&rules, "life"), 309.0);
        assert_eq!(after(&rules, &["by_level", "by_curve"], "power"), 101.0);
    }
}

#[test]
fn a_curve_that_its_table_lacks_is_an_error_that_says_what_a_curve_is() {
    let said = |table| with_table(GROWTH, table).rules().unwrap_err()[0].to_string();
    let moved = said("life,mana,rank\n100,1,1\n500,2,5");
    assert!(moved.contains("unknown curve `growth.life`") && moved.contains("`key`"), "{moved}");
    assert!(said("rank,lief,mana\n1,1,1\n5,2,5").contains("did you mean `growth.lief`?"));
}

#[test]
fn a_cell_has_the_name_that_a_spreadsheet_gives_it() {
    let said = |table: &str| with_table(GROWTH, table).rules().unwrap_err()[0].to_string();
    let titled = said("\"Two\nlines\"\r\n\r\n;;\nrank;life;mana\n1;1;1\n\n5;2;lots");
    assert!(titled.contains("in cell C7"), "{titled}");
    let gap = ",".repeat(26);
    let wide = said(&format!("rank,life{gap}mana\n1,1{gap}1\n5,2{gap}lots"));
    assert!(wide.contains("in cell AB3"), "{wide}");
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
    let tables: [Vec<u8>; 10] = [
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
        "Stat,Price,NAME,Amount,Tags,Op\npower,1,ring,１２３４.5,gear\npower,2,刀,7%,gear,PercentAdd\n力,,1001,-2\n力,,curse,-3".into(),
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
            said(ITEMS, "name,stat,amount,tag\nring,powr,5,a\nwand,power,,a\n,power,1,a\nring,power,#DIV/0!,a"),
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

#[test]
fn a_row_can_be_a_kind_of_actor() {
    let rules = r#"(
        attributes: { "vigor": (base: 1) },
        pools: { "health": (max: "10 * vigor") },
        flags: { "flies": () },
        enums: { "size": (values: ["small", "huge"]) },
        effects: { "hide": (modifiers: [(attribute: "vigor", op: Mul, value: 2)]) },
        tables: { "monsters": (file: "monsters.csv", rows: Kinds) },
    )"#;
    let table = "Monsters;2nd draft\nName;vigor;flies;size;tags;effects\nrat\ndragon;2,5;TRUE;huge;beast, boss;hide";
    let loaded = with_table(rules, table).rules().unwrap();
    assert!(loaded.kinds().eq(["rat", "dragon"]));
    let (mut effects, mut actors) = (Effects::new(&loaded), vec![Actor::new(&loaded); 2]);
    effects.init_actor(&mut actors, 0, "rat").unwrap();
    effects.init_actor(&mut actors, 1, "dragon").unwrap();
    let [rat, dragon] = &actors[..] else { panic!() };
    assert_eq!((rat["health"], dragon["health"], dragon["flies"]), (10.0, 50.0, 1.0));
    assert_eq!((dragon.variant("size"), dragon.has_tag("boss")), (Ok("huge"), Ok(true)));
    let error = effects.init_actor(&mut actors, 0, "dragn").unwrap_err();
    assert_eq!(error.to_string(), "unknown kind of actor `dragn`; did you mean `dragon`?");

    let errors = with_table(rules, "name,vigor,flys\nrat,1,1\nbat,lots,1").rules().unwrap_err();
    let places: Vec<_> = errors.iter().map(|error| (error.line(), error.column())).collect();
    assert_eq!(places, [(Some(1), Some(12)), (Some(3), Some(5))], "{errors}");
}

#[test]
fn a_column_that_nothing_reads_is_a_warning() {
    let report = with_table(ITEMS, "name,stat,amount,price,notes\nring,power,1,5,old").check();
    let [warning] = report.diagnostics() else { panic!() };
    assert_eq!(
        (warning.severity(), warning.message()),
        (Severity::Warning, "nothing reads the column `price`")
    );
}

#[test]
fn any_column_can_be_the_key() {
    let rules = GROWTH.replace(r#""growth.csv""#, r#""growth.csv", key: "rank""#);
    let loaded = with_table(&rules, "life,mana,rank\n100,0.5,1\n500,9,5").rules().unwrap();
    assert_eq!(value(&loaded, "life"), 309.0);
    let errors = with_table(&rules, "life,mana\n100,0.5").rules().unwrap_err();
    assert_eq!((errors.len(), errors[0].message()), (1, "the table has no column `rank`"));
}

#[test]
fn a_table_that_is_too_wide_is_refused() {
    let errors = with_table(GROWTH, &"1,".repeat(1001)).rules().unwrap_err();
    assert!(errors[0].message().contains("at most 1000 columns"), "{errors}");
}
