//! Each request of the protocol as a question to the project, and its answer in the protocol's terms.

use std::collections::BTreeMap;
use std::ops::Range;

use abilitykit::effects::{Diagnostic, Severity};
use abilitykit_lab::editor::{self, Completion, CompletionKind, Edit, Place};
use lsp_server::ErrorCode;
use lsp_types::request::{self as asked, Request};
use lsp_types::{self as lsp, CompletionItemKind, Location, SymbolKind, TextEdit};
use serde_json::{Value, json};

use super::convert::Lines;
use super::workspace::Workspace;

/// The most symbols that a search of the workspace gives.
const SYMBOLS: usize = 1000;

/// The result of a request, or why it is refused.
type Answer<R> = Result<<R as Request>::Result, String>;

pub(super) fn capabilities() -> Value {
    json!({
        "textDocumentSync": { "openClose": true, "change": lsp::TextDocumentSyncKind::FULL, "save": true },
        "completionProvider": { "triggerCharacters": ["\"", ".", "$"] },
        "hoverProvider": true,
        "definitionProvider": true,
        "referencesProvider": true,
        "renameProvider": { "prepareProvider": true },
        "documentSymbolProvider": true,
        "workspaceSymbolProvider": true,
        "codeActionProvider": { "codeActionKinds": [lsp::CodeActionKind::QUICKFIX] },
        "documentFormattingProvider": true,
        "workspace": { "workspaceFolders": { "supported": true, "changeNotifications": true } },
    })
}

pub(super) fn answer(
    workspace: &mut Workspace,
    method: &str,
    params: Value,
) -> Result<Value, (ErrorCode, String)> {
    macro_rules! route {
        ($($request:ident => $handler:ident,)+) => {
            match method {
                $(asked::$request::METHOD => {
                    let params = serde_json::from_value(params)
                        .map_err(|error| (ErrorCode::InvalidParams, error.to_string()))?;
                    let answer: Answer<asked::$request> = $handler(workspace, &params);
                    answer.map(|result| json!(result)).map_err(|why| (ErrorCode::RequestFailed, why))
                })+
                _ => Err((ErrorCode::MethodNotFound, format!("`{method}` is not supported"))),
            }
        };
    }
    route! {
        Completion => complete,
        HoverRequest => hover,
        GotoDefinition => definition,
        References => references,
        PrepareRenameRequest => prepare_rename,
        Rename => rename,
        DocumentSymbolRequest => outline,
        WorkspaceSymbolRequest => search,
        CodeActionRequest => quick_fixes,
        Formatting => format,
    }
}

pub(super) fn diagnostics(workspace: &mut Workspace, file: &str) -> Vec<lsp::Diagnostic> {
    let found = workspace.project().diagnostics_so_far(file);
    let mut places = Places::new(workspace);
    found.iter().map(|found| places.diagnostic(found)).collect()
}

fn complete(
    workspace: &mut Workspace,
    params: &lsp::CompletionParams,
) -> Answer<asked::Completion> {
    let (file, offset) = locate(workspace, &params.text_document_position);
    let Some(found) = workspace.project().complete(&file, offset) else { return Ok(None) };
    let range = Places::new(workspace).range(&file, &found.range);
    let items = found.items.into_iter().enumerate().map(|(rank, item)| {
        let is_snippet = workspace.has_snippets && item.caret < item.text.len();
        let new_text = if is_snippet { snippet(&item) } else { item.text };
        lsp::CompletionItem {
            label: item.label,
            kind: Some(match item.kind {
                CompletionKind::Field => CompletionItemKind::FIELD,
                CompletionKind::Variant => CompletionItemKind::ENUM_MEMBER,
                CompletionKind::Function => CompletionItemKind::FUNCTION,
                CompletionKind::Prefix => CompletionItemKind::MODULE,
                CompletionKind::File => CompletionItemKind::FILE,
                _ => CompletionItemKind::VARIABLE,
            }),
            detail: (!item.detail.is_empty()).then(|| item.detail.into()),
            documentation: (!item.doc.is_empty())
                .then(|| lsp::Documentation::MarkupContent(markdown(item.doc.into()))),
            sort_text: Some(format!("{rank:05}")),
            insert_text_format: is_snippet.then_some(lsp::InsertTextFormat::SNIPPET),
            text_edit: Some(TextEdit { range, new_text }.into()),
            ..Default::default()
        }
    });
    Ok(Some(items.collect::<Vec<_>>().into()))
}

fn snippet(item: &Completion) -> String {
    let escaped = |text: &str| text.replace('\\', "\\\\").replace('$', "\\$").replace('}', "\\}");
    let (before, after) = item.text.split_at(item.caret);
    format!("{}$0{}", escaped(before), escaped(after))
}

fn hover(workspace: &mut Workspace, params: &lsp::HoverParams) -> Answer<asked::HoverRequest> {
    let (file, offset) = locate(workspace, &params.text_document_position_params);
    Ok(workspace.project().hover(&file, offset).map(
        |editor::Hover { range, code, doc, .. }| {
            // The fence is longer than any in the user's text, which therefore stays text.
            let longest = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
            let fence = "`".repeat(longest.max(2) + 1);
            let text =
                if code.is_empty() { doc } else { format!("{fence}ron\n{code}\n{fence}\n\n{doc}") };
            let range = Some(Places::new(workspace).range(&file, &range));
            lsp::Hover { contents: lsp::HoverContents::Markup(markdown(text)), range }
        },
    ))
}

fn definition(
    workspace: &mut Workspace,
    params: &lsp::GotoDefinitionParams,
) -> Answer<asked::GotoDefinition> {
    let (file, offset) = locate(workspace, &params.text_document_position_params);
    let found = workspace.project().definitions(&file, offset);
    Ok(Some(Places::new(workspace).locations(&found).into()))
}

fn references(
    workspace: &mut Workspace,
    params: &lsp::ReferenceParams,
) -> Answer<asked::References> {
    let (file, offset) = locate(workspace, &params.text_document_position);
    let mut found = workspace.project().references(&file, offset);
    if !params.context.include_declaration {
        let definitions = workspace.project().definitions(&file, offset);
        found.retain(|place| !definitions.contains(place));
    }
    Ok(Some(Places::new(workspace).locations(&found)))
}

fn prepare_rename(
    workspace: &mut Workspace,
    params: &lsp::TextDocumentPositionParams,
) -> Answer<asked::PrepareRenameRequest> {
    let (file, offset) = locate(workspace, params);
    let name = workspace.project().name_at(&file, offset);
    Ok(name
        .map(|name| lsp::PrepareRenameResponse::Range(Places::new(workspace).range(&file, &name))))
}

fn rename(workspace: &mut Workspace, params: &lsp::RenameParams) -> Answer<asked::Rename> {
    let (file, offset) = locate(workspace, &params.text_document_position);
    let edits = workspace.project().rename(&file, offset, &params.new_name);
    Places::new(workspace).edit(&edits.map_err(|why| why.to_string())?).map(Some)
}

fn outline(
    workspace: &mut Workspace,
    params: &lsp::DocumentSymbolParams,
) -> Answer<asked::DocumentSymbolRequest> {
    let file = Workspace::name(&params.text_document.uri);
    let symbols = workspace.project().symbols(&file);
    let lines = Lines::new(workspace.text(&file));
    #[expect(deprecated, reason = "the struct cannot be built without its deprecated field")]
    let symbols = symbols.into_iter().map(|symbol| lsp::DocumentSymbol {
        name: symbol.name,
        detail: Some(symbol.kind.into()),
        kind: symbol_kind(symbol.kind),
        range: lines.range(&symbol.extent),
        selection_range: lines.range(&symbol.range),
        children: None,
        tags: None,
        deprecated: None,
    });
    Ok(Some(symbols.collect::<Vec<_>>().into()))
}

fn search(
    workspace: &mut Workspace,
    params: &lsp::WorkspaceSymbolParams,
) -> Answer<asked::WorkspaceSymbolRequest> {
    let query = params.query.to_lowercase();
    let is_match = |name: &str| {
        let mut letters = name.chars().flat_map(char::to_lowercase);
        query.chars().all(|wanted| letters.any(|letter| letter == wanted))
    };
    let files: Vec<_> = workspace.project().files().map(String::from).collect();
    let found = files.iter().flat_map(|file| {
        workspace.project().symbols(file).into_iter().map(move |symbol| (file, symbol))
    });
    let found: Vec<_> = found.filter(|(_, symbol)| is_match(&symbol.name)).take(SYMBOLS).collect();
    let mut places = Places::new(workspace);
    let symbols = found.into_iter().filter_map(|(file, symbol)| {
        Some(lsp::WorkspaceSymbol {
            location: lsp::OneOf::Left(places.location(file, &symbol.range)?),
            name: symbol.name,
            kind: symbol_kind(symbol.kind),
            container_name: Some(symbol.kind.into()),
            tags: None,
            data: None,
        })
    });
    Ok(Some(lsp::WorkspaceSymbolResponse::Nested(symbols.collect())))
}

fn symbol_kind(kind: &str) -> SymbolKind {
    match kind {
        "effect" => SymbolKind::FUNCTION,
        "template" => SymbolKind::CLASS,
        "formula" => SymbolKind::CONSTANT,
        "flag" => SymbolKind::BOOLEAN,
        "enum" => SymbolKind::ENUM,
        "table" => SymbolKind::ARRAY,
        "actor" | "group" => SymbolKind::OBJECT,
        _ => SymbolKind::VARIABLE,
    }
}

fn quick_fixes(
    workspace: &mut Workspace,
    params: &lsp::CodeActionParams,
) -> Answer<asked::CodeActionRequest> {
    let file = Workspace::name(&params.text_document.uri);
    let project = workspace.project();
    let found = project.diagnostics_so_far(&file).into_iter();
    let fixes: Vec<_> = found.filter_map(|found| Some((project.fix(&found)?, found))).collect();
    let (mut places, mut actions) = (Places::new(workspace), Vec::new());
    for (fix, found) in fixes {
        let diagnostic = places.diagnostic(&found);
        // Anywhere on the line will do, as the editor shows its light bulb there.
        let (own, asked) = (diagnostic.range, params.range);
        if own.start.line <= asked.end.line && asked.start.line <= own.end.line {
            actions.push(lsp::CodeActionOrCommand::CodeAction(lsp::CodeAction {
                title: format!("Change to `{}`", fix.text),
                kind: Some(lsp::CodeActionKind::QUICKFIX),
                diagnostics: Some(vec![diagnostic]),
                edit: Some(places.edit(&[fix])?),
                is_preferred: Some(true),
                ..Default::default()
            }));
        }
    }
    Ok(Some(actions))
}

fn format(
    workspace: &mut Workspace,
    params: &lsp::DocumentFormattingParams,
) -> Answer<asked::Formatting> {
    let file = Workspace::name(&params.text_document.uri);
    let old = workspace.text(&file);
    // A file that cannot be formatted has diagnostics that say why, and must still be saved.
    let new = editor::format(&file, old).ok().filter(|new| new != old);
    Ok(new.map(|new| vec![TextEdit::new(Lines::new(old).range(&(0..old.len())), new)]))
}

fn locate(workspace: &Workspace, at: &lsp::TextDocumentPositionParams) -> (String, usize) {
    let file = Workspace::name(&at.text_document.uri);
    let offset = Lines::new(workspace.text(&file)).offset(at.position);
    (file, offset)
}

fn markdown(value: String) -> lsp::MarkupContent {
    lsp::MarkupContent { kind: lsp::MarkupKind::Markdown, value }
}

/// Turns bytes of files into the protocol's places, and counts each file's lines only once.
struct Places<'a> {
    workspace: &'a Workspace,
    files: BTreeMap<String, (Option<lsp::Uri>, Lines<'a>)>,
}

impl<'a> Places<'a> {
    fn new(workspace: &'a Workspace) -> Self {
        Self { workspace, files: BTreeMap::new() }
    }

    fn file(&mut self, file: &str) -> &(Option<lsp::Uri>, Lines<'a>) {
        let workspace = self.workspace;
        let entry = self.files.entry(file.into());
        entry.or_insert_with(|| (workspace.uri(file), Lines::new(workspace.text(file))))
    }

    fn range(&mut self, file: &str, bytes: &Range<usize>) -> lsp::Range {
        self.file(file).1.range(bytes)
    }

    fn location(&mut self, file: &str, bytes: &Range<usize>) -> Option<Location> {
        let (uri, lines) = self.file(file);
        Some(Location::new(uri.clone()?, lines.range(bytes)))
    }

    fn locations(&mut self, places: &[Place]) -> Vec<Location> {
        places.iter().filter_map(|place| self.location(&place.file, &place.range)).collect()
    }

    /// All of `edits`, which are in order of file, or else none.
    fn edit(&mut self, edits: &[Edit]) -> Result<lsp::WorkspaceEdit, String> {
        let changes = edits.chunk_by(|a, b| a.file == b.file).map(|edits| {
            let (uri, lines) = self.file(&edits[0].file);
            let uri = uri.clone().ok_or_else(|| format!("`{}` has no URI", edits[0].file))?;
            let edits =
                edits.iter().map(|edit| TextEdit::new(lines.range(&edit.range), edit.text.clone()));
            Ok((uri, edits.collect()))
        });
        changes.collect::<Result<_, _>>().map(lsp::WorkspaceEdit::new)
    }

    fn diagnostic(&mut self, found: &Diagnostic) -> lsp::Diagnostic {
        // The way to the file through includes tells nothing to someone who is looking at it.
        let notes = found.notes().filter(|note| !note.starts_with("included from"));
        let lines: Vec<_> =
            [found.message()].into_iter().chain(notes).chain(found.help()).collect();
        let related = found.related().filter_map(|(file, bytes, label)| {
            let location = self.location(file, &bytes)?;
            Some(lsp::DiagnosticRelatedInformation { location, message: label.into() })
        });
        lsp::Diagnostic {
            related_information: Some(related.collect::<Vec<_>>()).filter(|all| !all.is_empty()),
            range: self.range(found.file(), &found.range().unwrap_or_default()),
            severity: Some(match found.severity() {
                Severity::Warning => lsp::DiagnosticSeverity::WARNING,
                _ => lsp::DiagnosticSeverity::ERROR,
            }),
            source: Some("abilitykit".into()),
            message: lines.join("\n"),
            ..Default::default()
        }
    }
}
