// The examples, from the simplest. Their files are in the crate's `gallery` folder.

import abilities from "../../../gallery/abilities.ron";
import armory from "../../../gallery/armory.ron";
import blows from "../../../gallery/blows.ron";
import damage from "../../../gallery/damage.ron";
import duel from "../../../gallery/duel.ron";
import growth from "../../../gallery/growth.csv";
import items from "../../../gallery/items.csv";
import lair from "../../../gallery/lair.ron";
import raid from "../../../gallery/raid.ron";
import sprint from "../../../gallery/sprint.ron";
import venom from "../../../gallery/venom.ron";
import { type Project, project } from "./project";

interface Example extends Project {
  id: string;
  about: string;
  shows: string[];
}

function files(texts: Record<string, string>): Project["files"] {
  const listed = Object.entries(texts).map(([name, text]) => ({ name, text }));
  // A checkout may have other line ends than the editor.
  return project({ title: "", files: listed }).files;
}

/** What a newcomer sees. */
export const FIRST_EXAMPLE: Example = {
  id: "duel",
  title: "Warden and pyromancer",
  about: "Two fighters choose their own abilities. Who wins more often?",
  shows: ["casts", "priorities", "balance"],
  files: files({ "duel.ron": duel, "abilities.ron": abilities, "damage.ron": damage }),
};

export const EXAMPLES: Example[] = [
  {
    id: "buff",
    title: "One buff",
    about: "A sprint that lasts four seconds. Start your own rules from here.",
    shows: ["modifiers", "expectations"],
    files: files({ "sprint.ron": sprint }),
  },
  {
    id: "poison",
    title: "Venom and antidote",
    about: "A poison that stacks and slows, until it is cured.",
    shows: ["ticks", "stacks", "immunity"],
    files: files({ "venom.ron": venom }),
  },
  {
    id: "gear",
    title: "Gear from a spreadsheet",
    about: "Each row is an item, and every bonus shows in the breakdown.",
    shows: ["CSV tables", "templates"],
    files: files({ "armory.ron": armory, "items.csv": items, "growth.csv": growth }),
  },
  {
    id: "pipeline",
    title: "A damage pipeline",
    about: "Critical hits, armor, resistance, a barrier, life steal and thorns.",
    shows: ["triggers", "listeners", "rolls"],
    files: files({ "blows.ron": blows, "damage.ron": damage }),
  },
  FIRST_EXAMPLE,
  {
    id: "raid",
    title: "The wyrm’s lair",
    about: "A guard, an archer and a mender against a boss with a temper.",
    shows: ["teams", "areas", "charges"],
    files: files({ "raid.ron": raid, "lair.ron": lair, "damage.ron": damage }),
  },
];
