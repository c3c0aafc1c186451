// One open project: its files on one side, and what they do on the other.

import { useMemo, useState } from "preact/hooks";
import { Editor } from "../editor/Editor";
import type { Call, Place, Problem } from "../engine/protocol";
import { useAnswer } from "../engine/useAnswer";
import { useRun } from "../engine/useRun";
import type { Project, TextFile } from "../project/project";
import { Balance } from "./Balance";
import { Button, Icon, Tabs } from "./controls";
import { FileTabs } from "./FileTabs";
import { Prose } from "./Prose";
import { Timeline } from "./Timeline";

export type Edit = (change: (project: Project) => Partial<Project>) => void;

const VIEWS = [
  { id: "timeline", content: "Timeline" },
  { id: "balance", content: "Balance" },
];

export function Workspace({ project, edit }: { project: Project; edit: Edit }) {
  const { files } = project;
  const [fileName, setFileName] = useState("");
  const [reveal, setReveal] = useState<Place>();
  const [view, setView] = useState("timeline");
  const [scenario, setScenario] = useState("");
  const [seed, setSeed] = useState<number>();

  const check = useAnswer(useMemo<Call<"check">>(() => ({ call: "check", files }), [files]));
  const problems = check.last?.answer ?? [];
  const { now, before, isStale, error } = useRun({ files, scenario, seed });

  const file = files.find(({ name }) => name === fileName) ?? files[0];
  if (!file) return null;

  const choose = (name: string) => {
    setFileName(name);
    if (now?.run.scenarios.includes(name)) setScenario(name);
  };
  const show = (place: Place) => {
    choose(place.file);
    setReveal({ ...place });
  };
  const write = (changed: TextFile) =>
    edit((old) => ({ files: old.files.map((one) => (one.name === changed.name ? changed : one)) }));

  return (
    <main class="workspace">
      <section class="source" aria-label="Files">
        <FileTabs project={project} file={file} problems={problems} edit={edit} onChoose={choose} />
        <Editor
          files={files}
          file={file}
          problems={check.last?.request.files === files ? problems : undefined}
          reveal={reveal}
          onChange={write}
        />
        {check.last && <Problems problems={problems} onShow={show} />}
      </section>

      <section class="results" aria-label="Results">
        <div class="bar">
          <Tabs label="View" tabs={VIEWS} chosen={view} onChoose={setView} />
          {now && now.run.scenarios.length > 1 && (
            <select
              aria-label="Scenario"
              value={now.run.scenario}
              onChange={({ currentTarget }) => setScenario(currentTarget.value)}
            >
              {now.run.scenarios.map((name) => (
                <option key={name} value={name}>
                  {name}
                </option>
              ))}
            </select>
          )}
          {seed !== undefined && (
            <button
              class="chip"
              title="Go back to the file’s seed"
              onClick={() => setSeed(undefined)}
            >
              seed {seed} <Icon name="close" />
            </button>
          )}
          <Button
            icon="dice"
            look="labelled"
            label="Roll again"
            onClick={() => setSeed(Math.floor(Math.random() * 1e6))}
          />
        </div>
        <div class="outcome" data-stale={isStale}>
          {isStale && (
            <p class="notice over" role="status">
              <Prose text={error ?? "The files have errors."} />
              {now && <span class="muted">This is the last run that worked.</span>}
            </p>
          )}
          {!now && !isStale && <p class="empty">Loading the engine…</p>}
          {now && view === "timeline" && <Timeline now={now} before={before} onShow={show} />}
          {now && view === "balance" && <Balance now={now} before={before} />}
        </div>
      </section>
    </main>
  );
}

function Problems({ problems, onShow }: { problems: Problem[]; onShow: (place: Place) => void }) {
  return (
    <ul class="problems" aria-label="Problems">
      {problems.length === 0 && (
        <li class="fine">
          <Icon name="check" /> No problems
          <span class="muted">Ctrl+Space suggests what fits</span>
        </li>
      )}
      {problems.map((problem, index) => (
        <li key={index}>
          <button class={problem.severity} onClick={() => onShow(problem)}>
            <Prose text={problem.message} />
            <span class="muted">
              {problem.file}
              {problem.line !== null && `:${problem.line}`}
            </span>
          </button>
        </li>
      ))}
    </ul>
  );
}
