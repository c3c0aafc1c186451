//! The language server, spoken to over its standard input and output.

use std::fs;
use std::io::{BufReader, Write};
use std::sync::mpsc::{self, Receiver};
use std::thread;

use lsp_server::Message;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{PATIENCE, Running, command, folder};

struct Editor {
    server: Running,
    messages: Receiver<Value>,
    /// The latest diagnostics of each file, by URI.
    shown: Value,
    folder: TempDir,
}

impl Editor {
    fn start(files: &[(&str, &str)], has_root: bool) -> Self {
        let folder = folder(files);
        let mut server = command(&folder, &["lsp", "--stdio"]).spawn().unwrap();
        let mut output = BufReader::new(server.stdout.take().unwrap());
        let (sender, messages) = mpsc::channel();
        thread::spawn(move || {
            while let Ok(Some(message)) = Message::read(&mut output) {
                let _ = sender.send(json!(message));
            }
        });
        let mut editor = Self { server: Running(server), messages, shown: json!({}), folder };
        let snippets = json!({ "completion": { "completionItem": { "snippetSupport": true } } });
        let root = has_root.then(|| editor.uri(""));
        let params = json!({ "rootUri": root, "capabilities": { "textDocument": snippets } });
        assert_eq!(editor.ask("initialize", params)["result"]["serverInfo"]["name"], "abilitykit");
        editor.tell("initialized", json!({}));
        editor
    }

    fn uri(&self, file: &str) -> String {
        let folder = self.folder.path().to_str().unwrap().replace('\\', "/");
        format!("file:///{}/{file}", folder.trim_start_matches('/'))
    }

    fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = json!("2.0");
        let (input, text) = (self.server.0.stdin.as_mut().unwrap(), message.to_string());
        write!(input, "Content-Length: {}\r\n\r\n{text}", text.len()).unwrap();
    }

    fn receive(&mut self) -> Value {
        let message =
            self.messages.recv_timeout(PATIENCE).unwrap_or_else(|_| panic!("{:#}", self.shown));
        if message["method"] == "textDocument/publishDiagnostics" {
            let params = &message["params"];
            self.shown[params["uri"].as_str().unwrap()] = params["diagnostics"].clone();
        }
        message
    }

    fn tell(&mut self, method: &str, params: Value) {
        self.send(json!({ "method": method, "params": params }));
    }

    fn ask(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({ "id": 1, "method": method, "params": params }));
        std::iter::repeat_with(|| self.receive()).find(|message| message["id"] == 1).unwrap()
    }

    /// Asks about a place, with every parameter that some such request needs.
    fn ask_at(&mut self, method: &str, file: &str, line: u32, column: u32) -> Value {
        let params = json!({
            "textDocument": { "uri": self.uri(file) },
            "position": { "line": line, "character": column },
            "range": range(line, column, column),
            "context": { "includeDeclaration": false, "diagnostics": [], "triggerKind": 1 },
            "options": { "tabSize": 4, "insertSpaces": true },
            "newName": "brawn",
        });
        self.ask(&format!("textDocument/{method}"), params)["result"].take()
    }

    fn open(&mut self, file: &str, text: &str) {
        let file =
            json!({ "uri": self.uri(file), "languageId": "ron", "version": 1, "text": text });
        self.tell("textDocument/didOpen", json!({ "textDocument": file }));
    }

    fn change(&mut self, file: &str, text: &str) {
        let file = json!({ "uri": self.uri(file), "version": 2 });
        let params = json!({ "textDocument": file, "contentChanges": [{ "text": text }] });
        self.tell("textDocument/didChange", params);
    }

    /// Waits until a file shows this many diagnostics, and gives them.
    fn wait_for(&mut self, file: &str, count: usize) -> Value {
        let uri = self.uri(file);
        while self.shown[&uri].as_array().map(Vec::len) != Some(count) {
            self.receive();
        }
        self.shown[&uri].clone()
    }
}

fn range(line: u32, start: u32, end: u32) -> Value {
    json!({ "start": { "line": line, "character": start }, "end": { "line": line, "character": end } })
}

const RULES: &str = "(include: [\"g\u{E9}ar/a b.ron\"],\n attributes: { \"might\": (base: 7) })";
const GEAR: &str = "(attributes: {\r\n/*😀*/ \"力\": (base: \"2 * might\") })";
/// The folder is in the other normal form than [`RULES`] has.
const GEAR_PATH: &str = "ge\u{301}ar/a b.ron";
const GEAR_URI: &str = "ge%CC%81ar/a%20b.ron";

#[test]
fn an_unsaved_edit_shows_its_faults_in_other_files_until_it_is_dropped() {
    let scene = "(entities: [])";
    let mut editor =
        Editor::start(&[("rules.ron", RULES), (GEAR_PATH, GEAR), ("scene.ron", scene)], true);
    editor.open("rules.ron", &RULES.replace("might", "migth"));
    let shown = editor.wait_for(GEAR_URI, 1);
    assert_eq!(shown[0]["range"], range(1, 24, 29));
    assert_eq!(shown[0]["message"], "unknown attribute or pool `might`\ndid you mean `migth`?");

    editor.tell(
        "textDocument/didClose",
        json!({ "textDocument": { "uri": editor.uri("rules.ron") } }),
    );
    editor.wait_for(GEAR_URI, 0);
    assert_eq!(editor.shown.get(editor.uri("scene.ron")), None);
}

#[test]
fn an_included_file_finds_its_root_with_or_without_a_workspace() {
    for has_root in [true, false] {
        let mut editor = Editor::start(&[("rules.ron", RULES), (GEAR_PATH, GEAR)], has_root);
        editor.open(GEAR_URI, GEAR);
        assert_eq!(editor.receive()["params"]["diagnostics"], json!([]));
        let definition = json!([{ "uri": editor.uri("rules.ron"), "range": range(1, 16, 21) }]);
        assert_eq!(editor.ask_at("definition", GEAR_URI, 1, 25), definition);
    }
}

#[test]
fn a_table_that_changes_on_disk_is_read_again() {
    let rules = r#"(tables: { "t": (file: "t.csv") })"#;
    let mut editor = Editor::start(&[], true);
    editor.open("rules.ron", rules);
    editor.wait_for("rules.ron", 1);
    let table = "\u{FEFF}level;hp\r1;10\r2;many\r".encode_utf16().flat_map(u16::to_le_bytes);
    fs::write(editor.folder.path().join("t.csv"), table.collect::<Vec<_>>()).unwrap();
    editor.wait_for("rules.ron", 0);
    assert_eq!(editor.wait_for("t.csv", 1)[0]["range"], range(2, 2, 6));
}

#[test]
fn each_request_is_answered_in_the_editors_columns() {
    let mut editor =
        Editor::start(&[("rules.ron", &format!("\u{FEFF}{RULES}")), (GEAR_PATH, GEAR)], true);
    let (rules, gear) = (editor.uri("rules.ron"), editor.uri(GEAR_URI));
    editor.open(GEAR_URI, GEAR);

    let hover = editor.ask_at("hover", GEAR_URI, 1, 8);
    assert!(
        hover["contents"]["value"].as_str().unwrap().contains("\"2 * might\")\n\n力 = 14\n```")
    );
    let uses = json!([{ "uri": gear, "range": range(1, 24, 29) }]);
    assert_eq!(editor.ask_at("references", "rules.ron", 1, 17), uses);
    assert_eq!(editor.ask_at("prepareRename", GEAR_URI, 1, 24), range(1, 24, 29));
    let edit = |start, end| json!([{ "range": range(1, start, end), "newText": "brawn" }]);
    let changes = json!({ &rules: edit(16, 21), &gear: edit(24, 29) });
    assert_eq!(editor.ask_at("rename", GEAR_URI, 1, 29)["changes"], changes);
    let symbol = &editor.ask_at("documentSymbol", GEAR_URI, 0, 0)[0];
    assert_eq!((&symbol["name"], &symbol["range"]), (&json!("力"), &range(1, 7, 31)));
    let found = editor.ask("workspace/symbol", json!({ "query": "MGT" }));
    assert_eq!(found["result"][0]["location"], json!({ "uri": rules, "range": range(1, 16, 21) }));
    let tidy = "(\r\n    attributes: {\r\n        /*😀*/ \"力\": (base: \"2 * might\"),\r\n    },\r\n)\r\n";
    assert_eq!(editor.ask_at("formatting", GEAR_URI, 0, 0)[0]["newText"], tidy);

    editor.change(GEAR_URI, &GEAR.replace("might", "brawm + 1").replace("{", "{ \"brawn\": (),"));
    assert_eq!(
        editor.ask_at("codeAction", GEAR_URI, 1, 0)[0]["edit"]["changes"][&gear],
        edit(24, 29)
    );
    assert_eq!(editor.ask_at("codeAction", GEAR_URI, 0, 0), json!([]));

    editor.change(GEAR_URI, "(/*😀*/ ef");
    let items = editor.ask_at("completion", GEAR_URI, 0, 99);
    let item = items.as_array().unwrap().iter().find(|item| item["label"] == "effects").unwrap();
    assert_eq!(item["textEdit"], json!({ "range": range(0, 8, 10), "newText": "effects: {$0\\}" }));
}

#[test]
fn a_name_stays_text_in_a_hover() {
    let mut editor = Editor::start(&[], true);
    editor.open("a.ron", "(effects: { \"a\n```\n![x](y)\": () })");
    let hover = editor.ask_at("hover", "a.ron", 0, 13);
    assert_eq!(hover["contents"]["value"], "````ron\n\"a\n```\n![x](y)\": ()\n````\n\nAn effect.");
}

#[test]
fn a_bad_message_gets_an_error_and_the_server_goes_on() {
    let mut editor = Editor::start(&[], false);
    assert_eq!(editor.ask("no/such", json!({}))["error"]["code"], -32601);
    assert_eq!(editor.ask("textDocument/hover", json!({}))["error"]["code"], -32602);
    editor.tell("textDocument/didOpen", json!({}));
    assert_eq!(editor.ask_at("hover", "unknown.ron", 9, 9), Value::Null);

    let file = json!({ "uri": "untitled:1", "languageId": "ron", "version": 1, "text": "(tags: [\"a\", \"b\"])" });
    editor.tell("textDocument/didOpen", json!({ "textDocument": file }));
    let rename =
        json!({ "textDocument": file, "position": { "line": 0, "character": 9 }, "newName": "b" });
    assert_eq!(
        editor.ask("textDocument/rename", rename)["error"]["message"],
        "there is already the tag `b`"
    );
}

#[test]
fn the_exit_status_says_whether_the_editor_shut_the_server_down() {
    for shuts_down in [true, false] {
        let mut editor = Editor::start(&[], true);
        if shuts_down {
            editor.ask("shutdown", Value::Null);
            assert_eq!(
                editor.ask("workspace/symbol", json!({ "query": "" }))["error"]["code"],
                -32600
            );
        }
        editor.tell("exit", Value::Null);
        assert_eq!(editor.server.0.wait().unwrap().success(), shuts_down);
    }
}
