//! Problems, completions and hover, from the code that the language server uses.

use abilitykit::effects::Severity;
use abilitykit_lab::editor::Project;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::files::{Files, Span, byte, message, units};

#[derive(Deserialize)]
pub(crate) struct Cursor {
    files: Files,
    file: String,
    offset: usize,
}

#[derive(Default)]
pub(crate) struct Editor {
    project: Project,
}

impl Editor {
    pub(crate) fn check(&mut self, files: &Files) -> Value {
        self.follow(files);
        let mut problems = Vec::new();
        for file in &files.0 {
            for diagnostic in self.project.diagnostics(&file.name) {
                let Span { from, to } = Span::of(&file.text, diagnostic.range().unwrap_or(0..0));
                let fix = self.project.fix(&diagnostic).map(|edit| {
                    let Span { from, to } = Span::of(&file.text, edit.range);
                    json!({ "from": from, "to": to, "text": edit.text })
                });
                let is_error = diagnostic.severity() == Severity::Error;
                problems.push(json!({
                    "file": file.name, "from": from, "to": to, "line": diagnostic.line(),
                    "severity": if is_error { "error" } else { "warning" },
                    "message": message(&diagnostic), "fix": fix,
                }));
            }
        }
        problems.into()
    }

    pub(crate) fn complete(&mut self, Cursor { files, file, offset }: &Cursor) -> Option<Value> {
        self.follow(files);
        let text = files.text(file);
        let found = self.project.complete(file, byte(text, *offset))?;
        let items = found.items.iter().map(|item| {
            json!({
                "label": item.label, "detail": item.detail, "doc": item.doc,
                "text": item.text, "caret": units(&item.text, item.caret),
            })
        });
        let Span { from, to } = Span::of(text, found.range.clone());
        Some(json!({ "from": from, "to": to, "items": Value::from_iter(items) }))
    }

    pub(crate) fn hover(&mut self, Cursor { files, file, offset }: &Cursor) -> Option<Value> {
        self.follow(files);
        let text = files.text(file);
        let hover = self.project.hover(file, byte(text, *offset))?;
        let Span { from, to } = Span::of(text, hover.range);
        Some(json!({ "from": from, "to": to, "code": hover.code, "doc": hover.doc }))
    }

    /// Makes the project hold these files and no others.
    fn follow(&mut self, files: &Files) {
        let gone = self.project.files().filter(|name| files.find(name).is_none());
        for name in gone.map(String::from).collect::<Vec<_>>() {
            self.project.remove(&name);
        }
        for file in &files.0 {
            self.project.set(&file.name, file.text.as_str());
        }
    }
}
