import { useEffect, useState } from "preact/hooks";
import { reason } from "../format";
import { download, merge, read } from "../project/disk";
import { pack } from "../project/link";
import { isTable, project as checked } from "../project/project";
import { hasUnsavedWork } from "../project/storage";
import { create, useProject } from "../project/useProject";
import { Button, Dialog, FilePicker } from "./controls";
import { Library } from "./Library";
import { switchTheme } from "./theme";
import { Workspace } from "./Workspace";

export function App() {
  const [message, say] = useState<string>();
  const { opened, edit } = useProject(say);
  const [isBrowsing, setBrowsing] = useState(false);
  const [link, setLink] = useState<{ url: string; isCopied: boolean }>();

  /** Tables play nothing by themselves, so they join the open project. */
  const open = async (picked: File[]) => {
    try {
      const title = picked[0]?.name.replace(/\.\w+$/, "");
      const loaded = checked({ title, files: await read(picked) });
      say(undefined);
      if (!loaded.files.every(({ name }) => isTable(name))) create(loaded);
      else edit((old) => checked({ ...old, files: merge(old.files, loaded.files) }));
    } catch (error) {
      say(`That cannot be opened: ${reason(error)}.`);
    }
  };
  useDrop(open);

  if (!opened) return null;
  const { key, project, saved } = opened;

  const share = async () => {
    const url = new URL(`#share=${await pack(project)}`, location.href).href;
    setLink({ url, isCopied: false });
    // Without leave to use the clipboard, the link is still there to be copied.
    navigator.clipboard?.writeText(url).then(
      () => setLink((shown) => shown && { url, isCopied: true }),
      () => undefined,
    );
  };

  return (
    <div class="app">
      <header class="top">
        <h1>
          <img src="icon.svg" alt="" />
          <span>
            abilitykit <span class="muted">playground</span>
          </span>
        </h1>
        <Button icon="gallery" look="labelled" label="Gallery" onClick={() => setBrowsing(true)} />
        <input
          class="title"
          aria-label="Project title"
          value={project.title}
          onInput={({ currentTarget: { value } }) => edit(() => ({ title: value }))}
        />
        <span class="saved muted">{saved && !hasUnsavedWork() && "Saved in this browser"}</span>
        <FilePicker label="Open" onPick={open} />
        <Button
          icon="download"
          look="labelled"
          label="Download"
          onClick={() => download(project)}
        />
        <Button icon="share" look="primary" label="Share" onClick={share} />
        <Button icon="theme" label="Switch between light and dark" onClick={switchTheme} />
      </header>

      {hasUnsavedWork() && (
        <p class="notice" role="alert">
          This browser’s storage is full or turned off. Download your work before you close the
          page.
        </p>
      )}
      {message && (
        <p class="notice" role="alert">
          <span>{message}</span>
          <Button icon="close" label="Dismiss" onClick={() => say(undefined)} />
        </p>
      )}

      <Workspace key={key} project={project} edit={edit} />

      {isBrowsing && <Library onClose={() => setBrowsing(false)} />}
      {link && (
        <Dialog title={link.isCopied ? "Link copied" : "Share"} onClose={() => setLink(undefined)}>
          <input
            class="field"
            aria-label="Link"
            readOnly
            value={link.url}
            onFocus={({ currentTarget }) => currentTarget.select()}
          />
          <p class="muted">
            The link holds the files as they are now. Nothing is uploaded, and whoever opens it gets
            a copy of their own.
          </p>
        </Dialog>
      )}
    </div>
  );
}

/** Takes files that are dropped anywhere on the page, before the editor would paste them. */
function useDrop(open: (files: File[]) => void): void {
  useEffect(() => {
    const take = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation();
      if (event.type === "drop") open([...event.dataTransfer.files]);
    };
    const listening = new AbortController();
    const options = { capture: true, signal: listening.signal };
    addEventListener("dragover", take, options);
    addEventListener("drop", take, options);
    return () => listening.abort();
  }, [open]);
}
