import { useState } from "preact/hooks";
import { count } from "../format";
import { EXAMPLES } from "../project/gallery";
import { type Saved, list, remove } from "../project/storage";
import { Button, Dialog } from "./controls";

const when = new Intl.DateTimeFormat("en", { dateStyle: "medium", timeStyle: "short" });

/** The examples, and the user's own projects. */
export function Library({ onClose }: { onClose: () => void }) {
  const [own, setOwn] = useState(list);
  const discard = ({ id, title }: Saved) => {
    if (!confirm(`Delete “${title}” from this browser?`)) return;
    remove(id);
    setOwn(list());
    if (location.hash === `#work=${id}`) location.hash = "";
  };
  return (
    <Dialog title="Gallery" isWide onClose={onClose}>
      <ol class="cards">
        {EXAMPLES.map(({ id, title, about, shows }) => (
          <li key={id}>
            <a href={`#example=${id}`} onClick={onClose}>
              <strong>{title}</strong>
              <span class="muted">{about}</span>
              <span class="chips">
                {shows.map((topic) => (
                  <span key={topic} class="chip">
                    {topic}
                  </span>
                ))}
              </span>
            </a>
          </li>
        ))}
      </ol>
      <h3>Your work</h3>
      {own.length === 0 && <p class="muted">Change an example, and your copy is kept here.</p>}
      <ul class="own">
        {own.map((saved) => (
          <li key={saved.id}>
            <a href={`#work=${saved.id}`} onClick={onClose}>
              <strong>{saved.title || "Untitled"}</strong>
              <span class="muted">
                {count(saved.files.length, "file")} · {when.format(saved.changed || 0)}
              </span>
            </a>
            <Button icon="remove" label={`Delete ${saved.title}`} onClick={() => discard(saved)} />
          </li>
        ))}
      </ul>
      <p class="muted">
        <a href="licenses.txt">Licences</a>
      </p>
    </Dialog>
  );
}
