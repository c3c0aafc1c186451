//! `abilitykit lsp`: the lab's editor support, over the Language Server Protocol.
//!
//! One thread does all the work. It answers each message as it comes, and loads the project's other
//! roots one at a time while none is waiting. So a burst of keystrokes costs one load, and an answer
//! never waits for every scenario that includes the file.

mod answers;
mod convert;
mod workspace;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::time::Duration;

use clap::Args;
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{self as told, Notification as _};
use lsp_types::request::{self as asked, Request as _};
use lsp_types::{InitializeParams, MessageType, PublishDiagnosticsParams, ShowMessageParams};
use serde_json::{Value, json};

use self::workspace::Workspace;
use crate::Failure;
use crate::style::tell;

/// How often an idle server looks for changes on disk.
const POLL: Duration = Duration::from_millis(500);

#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  abilitykit lsp

An editor starts this itself. The manual's page on editors has the set-up.")]
pub(crate) struct Lsp {
    /// Changes nothing; some editors pass it
    #[arg(long, hide = true)]
    stdio: bool,
}

pub(crate) fn run() -> Result<(), Failure> {
    let (connection, threads) = Connection::stdio();
    let (id, params) = connection.initialize_start().map_err(broken)?;
    let params: InitializeParams = serde_json::from_value(params).map_err(broken)?;
    let info = json!({ "name": "abilitykit", "version": env!("CARGO_PKG_VERSION") });
    let result = json!({ "capabilities": answers::capabilities(), "serverInfo": info });
    connection.initialize_finish(id, result).map_err(broken)?;

    let mut server = Server {
        workspace: Workspace::new(&params),
        connection,
        edited: BTreeSet::new(),
        is_behind: true,
        is_shut_down: false,
        published: BTreeMap::new(),
    };
    server.serve();
    let is_shut_down = server.is_shut_down;
    drop(server);
    threads.join().map_err(broken)?;
    if is_shut_down { Ok(()) } else { Err(broken("it left without a `shutdown` request")) }
}

fn broken(cause: impl Display) -> Failure {
    Failure::Other(format!("the connection to the editor broke: {cause}"))
}

struct Server {
    workspace: Workspace,
    connection: Connection,
    /// Open files whose diagnostics come before all other work.
    edited: BTreeSet<String>,
    /// Whether any file has changed since all diagnostics were last sent.
    is_behind: bool,
    is_shut_down: bool,
    /// What the editor shows, for each file that has anything.
    published: BTreeMap<String, (lsp_types::Uri, Vec<lsp_types::Diagnostic>)>,
}

impl Server {
    fn serve(&mut self) {
        if !self.workspace.scan() {
            let message = "abilitykit: this folder is too large to search, so some files are \
                           left out. Open the folder of the rules instead.";
            let params = ShowMessageParams { typ: MessageType::WARNING, message: message.into() };
            self.send(Notification::new(told::ShowMessage::METHOD.into(), params));
        }
        loop {
            let wait = if self.is_behind && !self.is_shut_down { Duration::ZERO } else { POLL };
            match self.connection.receiver.recv_timeout(wait) {
                Ok(Message::Request(request)) => self.answer(request),
                Ok(Message::Notification(note)) if note.method == told::Exit::METHOD => return,
                Ok(Message::Notification(Notification { method, params })) => {
                    if let Err(error) = self.hear(&method, params) {
                        tell(format_args!("warning: cannot read `{method}`: {error}"));
                    }
                }
                Ok(Message::Response(_)) => {}
                Err(error) if error.is_disconnected() => return,
                Err(_) if self.is_shut_down => {}
                Err(_) => self.catch_up(),
            }
        }
    }

    fn answer(&mut self, Request { id, method, params }: Request) {
        let result = match &*method {
            _ if self.is_shut_down => {
                Err((ErrorCode::InvalidRequest, "the server is shut down".into()))
            }
            asked::Shutdown::METHOD => {
                self.is_shut_down = true;
                Ok(Value::Null)
            }
            _ => {
                // A rename must see the files as they are now, and all of them.
                if matches!(&*method, asked::Rename::METHOD | asked::References::METHOD) {
                    self.workspace.scan();
                    self.workspace.refresh();
                    self.is_behind = true;
                }
                answers::answer(&mut self.workspace, &method, params)
            }
        };
        self.send(match result {
            Ok(value) => Response::new_ok(id, value),
            Err((code, message)) => Response::new_err(id, code as i32, message),
        });
    }

    fn hear(&mut self, method: &str, params: Value) -> serde_json::Result<()> {
        fn read<N: told::Notification>(params: Value) -> serde_json::Result<N::Params> {
            serde_json::from_value(params)
        }
        match method {
            told::DidOpenTextDocument::METHOD => {
                let file = read::<told::DidOpenTextDocument>(params)?.text_document;
                self.edited.insert(self.workspace.edit(file.uri, file.version, file.text));
            }
            told::DidChangeTextDocument::METHOD => {
                let mut params = read::<told::DidChangeTextDocument>(params)?;
                // The server asks for the whole text with each change, so only the last counts.
                if let (file, Some(last)) = (params.text_document, params.content_changes.pop()) {
                    self.edited.insert(self.workspace.edit(file.uri, file.version, last.text));
                }
            }
            told::DidCloseTextDocument::METHOD => {
                let file = read::<told::DidCloseTextDocument>(params)?.text_document;
                self.edited.remove(&self.workspace.close(&file.uri));
            }
            told::DidChangeWorkspaceFolders::METHOD => {
                self.workspace
                    .change_folders(&read::<told::DidChangeWorkspaceFolders>(params)?.event);
            }
            told::DidSaveTextDocument::METHOD | told::DidChangeWatchedFiles::METHOD => {
                self.workspace.scan();
                self.workspace.refresh();
            }
            _ => return Ok(()),
        }
        self.is_behind = true;
        Ok(())
    }

    /// Does one short piece of the work that nobody has asked for.
    fn catch_up(&mut self) {
        if let Some(file) = self.edited.pop_first() {
            self.publish(&file, true);
        } else if !self.is_behind {
            self.is_behind = self.workspace.refresh();
        } else if !self.workspace.project().step() {
            // A game has RON files of other kinds too, so only those near an open one are reported.
            let shown = self.workspace.near_open_files();
            let gone = self.published.extract_if(.., |file, _| !shown.contains(file));
            for (_, (uri, _)) in gone.collect::<Vec<_>>() {
                self.send_diagnostics(PublishDiagnosticsParams::new(uri, Vec::new(), None));
            }
            shown.iter().for_each(|file| self.publish(file, false));
            self.is_behind = false;
        }
    }

    /// Sends a file's diagnostics if they have changed, or if the file itself has.
    fn publish(&mut self, file: &str, is_edited: bool) {
        let Some(uri) = self.workspace.uri(file) else { return };
        let diagnostics = answers::diagnostics(&mut self.workspace, file);
        let old = self.published.remove(file).map(|(_, old)| old).unwrap_or_default();
        if !diagnostics.is_empty() {
            self.published.insert(file.into(), (uri.clone(), diagnostics.clone()));
        }
        if is_edited || diagnostics != old {
            let version = self.workspace.version(file);
            self.send_diagnostics(PublishDiagnosticsParams::new(uri, diagnostics, version));
        }
    }

    fn send_diagnostics(&self, params: PublishDiagnosticsParams) {
        self.send(Notification::new(told::PublishDiagnostics::METHOD.into(), params));
    }

    /// If the editor is gone, the next wait for a message says so.
    fn send(&self, message: impl Into<Message>) {
        let _ = self.connection.sender.send(message.into());
    }
}
