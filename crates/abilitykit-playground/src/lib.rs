//! The lab in a browser.
//!
//! The page in `page/` sends a `Request` as JSON, and gets `{"ok": answer}` or `{"error": text}`.
//! `page/src/engine/protocol.ts` gives the form of each answer. This crate only translates: every
//! result comes from `abilitykit-lab`, so the page cannot disagree with the command or the game.
//!
//! Each request carries all the files, so the page may replace a worker at any time. A `Session`
//! only remembers what saves work.

mod balance;
mod editor;
mod exports;
mod files;
mod run;

use serde::Deserialize;
use serde_json::{Value, json};

use balance::{Balance, Slice};
use editor::{Cursor, Editor};
use files::{Files, Loaded, Setup};
use run::StatOf;

/// A value for the page, or a message for its user.
type Answer = Result<Value, String>;

#[derive(Deserialize)]
#[serde(tag = "call", rename_all = "lowercase")]
enum Request {
    Check {
        files: Files,
    },
    Complete(Cursor),
    Hover(Cursor),
    Play(Setup),
    Moment {
        #[serde(flatten)]
        setup: Setup,
        time: f64,
        explain: Option<StatOf>,
    },
    Balance(Slice),
}

#[derive(Default)]
struct Session {
    editor: Editor,
    /// The scenario of the last moment, as the page asks for many moments of one run.
    watched: Option<Loaded>,
    balance: Option<Balance>,
}

impl Session {
    fn reply(&mut self, request: &[u8]) -> Value {
        let request = serde_json::from_slice(request)
            .map_err(|error| format!("The engine cannot read these files: {error}."));
        match request.and_then(|request| self.answer(request)) {
            Ok(answer) => json!({ "ok": answer }),
            Err(message) => json!({ "error": message }),
        }
    }

    fn answer(&mut self, request: Request) -> Answer {
        match request {
            Request::Check { files } => Ok(self.editor.check(&files)),
            Request::Complete(cursor) => Ok(self.editor.complete(&cursor).into()),
            Request::Hover(cursor) => Ok(self.editor.hover(&cursor).into()),
            Request::Play(setup) => run::play(setup),
            Request::Moment { setup, time, explain } => {
                let loaded = match self.watched.take() {
                    Some(loaded) if loaded.setup == setup => loaded,
                    _ => setup.load().map_err(files::describe)?,
                };
                run::moment(&self.watched.insert(loaded).scenario, time, explain)
            }
            Request::Balance(slice) => slice.play(&mut self.balance),
        }
    }
}

#[cfg(test)]
mod tests;
