// A project's files as tabs, and the dialog that adds, renames and deletes them.

import { useState } from "preact/hooks";
import type { Problem } from "../engine/protocol";
import { reason } from "../format";
import { merge, read } from "../project/disk";
import { type Project, type TextFile, project as checked } from "../project/project";
import { Button, Dialog, FilePicker, Tabs } from "./controls";
import type { Edit } from "./Workspace";

interface Props {
  project: Project;
  file: TextFile;
  problems: Problem[];
  edit: Edit;
  onChoose: (name: string) => void;
}

export function FileTabs({ project, file, problems, edit, onChoose }: Props) {
  const { files } = project;
  const [task, setTask] = useState<"add" | "rename">();
  const [fault, setFault] = useState<string>();

  const close = () => {
    setTask(undefined);
    setFault(undefined);
  };
  /** Takes the new list of files if it is sound, and shows the one of them that is new. */
  const commit = async (changed: TextFile[] | Promise<TextFile[]>) => {
    try {
      const next = checked({ ...project, files: await changed }).files;
      edit(() => ({ files: next }));
      const added = next.find(({ name }) => !files.some((old) => old.name === name));
      if (added) onChoose(added.name);
      close();
    } catch (error) {
      setFault(`That cannot be done: ${reason(error)}.`);
    }
  };
  const submit = (name: string) =>
    commit(
      task === "add"
        ? [...files, { name, text: name.endsWith(".ron") ? "(\n)\n" : "" }]
        : files.map((other) => (other === file ? { ...file, name } : other)),
    );
  const discard = () => {
    if (confirm(`Delete “${file.name}”?`)) void commit(files.filter((other) => other !== file));
  };

  const hasError = (name: string) =>
    problems.some((problem) => problem.file === name && problem.severity === "error");
  const tabs = files.map(({ name }) => ({
    id: name,
    content: <span class={hasError(name) ? "bad" : undefined}>{name}</span>,
  }));

  return (
    <div class="bar">
      <Tabs label="File" tabs={tabs} chosen={file.name} onChoose={onChoose} />
      <Button icon="add" label="Add a file" onClick={() => setTask("add")} />
      <Button icon="edit" label="Rename or delete this file" onClick={() => setTask("rename")} />
      {task && (
        <Dialog title={task === "add" ? "Add a file" : "Rename or delete"} onClose={close}>
          <form
            onSubmit={(event) => {
              event.preventDefault();
              void submit(String(new FormData(event.currentTarget).get("name")).trim());
            }}
          >
            <input
              class="field"
              name="name"
              aria-label="File name"
              placeholder="items.ron or items.csv"
              defaultValue={task === "add" ? "" : file.name}
              autoComplete="off"
              required
            />
            {fault && (
              <p class="bad" role="alert">
                {fault}
              </p>
            )}
            <div class="actions">
              {task === "add" && (
                <FilePicker
                  label="From your computer"
                  onPick={(picked) => commit(read(picked).then((more) => merge(files, more)))}
                />
              )}
              {task === "rename" && files.length > 1 && (
                <Button icon="remove" look="labelled" label="Delete" onClick={discard} />
              )}
              <button class="button primary">{task === "add" ? "Add" : "Rename"}</button>
            </div>
          </form>
        </Dialog>
      )}
    </div>
  );
}
