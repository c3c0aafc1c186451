//! How long an editor waits for the language server, on rules with 1,000 effects.
//!
//! Each request but the last follows a change to the rules, so its answer comes from no earlier load.

use std::fmt::Write;
use std::fs;
use std::io::BufReader;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Instant;

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

const ROUNDS: usize = 21;
const PUBLISH: &str = "publishDiagnostics";
/// The one request that follows no change.
const AT_REST: &str = "references, at rest";
const METHODS: [&str; 9] = [
    PUBLISH,
    "completion",
    "hover",
    "definition",
    "documentSymbol",
    "codeAction",
    "references",
    "rename",
    AT_REST,
];

fn main() {
    let rules = rules();
    println!(
        "{} lines, {} KB; median (and slowest) of {ROUNDS}, in ms",
        rules.lines().count(),
        rules.len() / 1000
    );
    let columns = [1, 20].map(|scenarios| measure(&rules, scenarios));
    println!("| Answer | 1 scenario | 20 scenarios |\n|---|---|---|");
    for (row, method) in METHODS.iter().enumerate() {
        println!("| {method} | {} | {} |", columns[0][row], columns[1][row]);
    }
}

fn rules() -> String {
    let mut text =
        String::from("(\n    pools: { \"health\": (max: \"10 * stat_0\") },\n    attributes: {\n");
    (0..100).for_each(|n| writeln!(text, "        \"stat_{n}\": (base: 10, min: 0),").unwrap());
    text += "    },\n    effects: {\n";
    for n in 0..1000 {
        let (stat, next) = (n % 100, (n + 1) % 1000);
        writeln!(
            text,
            r#"        "effect_{n}": (
            duration: 4,
            period: 1,
            tags: ["school.s{stat}"],
            stacking: (limit: 3),
            modifiers: [(attribute: "stat_{stat}", op: Add, value: "0.5 * source.stat_1 + level")],
            changes: [(attribute: "health", by: "-(5 + 0.2 * source.stat_{stat})")],
            triggers: [(on: Expire, when: "stat_{stat} > 5", chance: 0.5, apply: "effect_{next}")],
        ),"#
        )
        .unwrap();
    }
    text + "    },\n)\n"
}

fn measure(rules: &str, scenarios: usize) -> [String; METHODS.len()] {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("rules.ron"), rules).unwrap();
    for n in 0..scenarios {
        let text =
            r#"(rules: (include: ["rules.ron"]), actors: { "hero": (base: { "stat_0": 5 }) })"#;
        fs::write(folder.path().join(format!("{n}.test.ron")), text).unwrap();
    }
    let root = folder.path().to_str().unwrap().replace('\\', "/");
    let root = format!("file:///{}", root.trim_start_matches('/'));
    let uri = format!("{root}/rules.ron");

    let mut server = Server::start();
    server.ask("initialize", json!({ "rootUri": root, "capabilities": {} }));
    server.tell("initialized", json!({}));
    let file = json!({ "uri": uri, "languageId": "ron", "version": 0, "text": rules });
    server.tell("textDocument/didOpen", json!({ "textDocument": file }));
    // Inside `stat_0`, in the pool's formula.
    let place = json!({ "line": 1, "character": 38 });
    let params = json!({
        "textDocument": { "uri": uri },
        "position": place,
        "range": { "start": place, "end": place },
        "context": { "includeDeclaration": true, "diagnostics": [], "triggerKind": 1 },
        "newName": "vigor",
    });
    let mut version = 0;
    let cells = METHODS.map(|method| {
        let mut times = [(); ROUNDS].map(|()| {
            // This is answered only once the server has caught up with the last change.
            server.ask("textDocument/references", params.clone());
            if method == AT_REST {
                let start = Instant::now();
                server.ask("textDocument/references", params.clone());
                return start.elapsed().as_secs_f64() * 1e3;
            }
            version += 1;
            let changes = json!([{ "text": format!("{rules}// {version}") }]);
            let file = json!({ "uri": uri, "version": version });
            let start = Instant::now();
            server.tell(
                "textDocument/didChange",
                json!({ "textDocument": file, "contentChanges": changes }),
            );
            if method == PUBLISH {
                let published = server.wait(|message| match message {
                    Message::Notification(note) if note.params["version"] == version => {
                        Some(note.params)
                    }
                    _ => None,
                });
                assert_eq!(published["diagnostics"], json!([]));
            } else {
                assert!(!server.ask(&format!("textDocument/{method}"), params.clone()).is_null());
            }
            start.elapsed().as_secs_f64() * 1e3
        });
        times.sort_by(f64::total_cmp);
        format!("{:.0} ({:.0})", times[ROUNDS / 2], times[ROUNDS - 1])
    });
    server.ask("shutdown", Value::Null);
    server.tell("exit", Value::Null);
    assert!(server.process.wait().unwrap().success());
    cells
}

struct Server {
    process: Child,
    output: BufReader<ChildStdout>,
}

impl Server {
    fn start() -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_abilitykit"));
        let mut process =
            command.arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        Self { output: BufReader::new(process.stdout.take().unwrap()), process }
    }

    fn send(&mut self, message: Message) {
        message.write(self.process.stdin.as_mut().unwrap()).unwrap();
    }

    fn wait(&mut self, pick: impl Fn(Message) -> Option<Value>) -> Value {
        std::iter::from_fn(|| Message::read(&mut self.output).unwrap()).find_map(pick).unwrap()
    }

    fn tell(&mut self, method: &str, params: Value) {
        self.send(Notification::new(method.into(), params).into());
    }

    fn ask(&mut self, method: &str, params: Value) -> Value {
        self.send(Request::new(1.into(), method.into(), params).into());
        self.wait(|message| match message {
            Message::Response(response) => Some(response.response_result.unwrap()),
            _ => None,
        })
    }
}
