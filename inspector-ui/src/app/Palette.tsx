// biome-ignore-all lint/a11y/useKeyWithClickEvents: the input handles the keys for its options
import { Search } from "lucide-react";
import { type KeyboardEvent, useEffect, useId, useState } from "react";
import { Modal } from "../components/Dialog";
import { closeDialog } from "../components/dialogState";
import { type Command, commands } from "./commands";
import { shortcut } from "./keys";

const MOST_SHOWN = 60;

/** Commands that hold every typed word. Those where each starts a word come first. */
function matching(all: Command[], query: string): Command[] {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const inside = ({ title }: Command) => {
    const parts = title.toLowerCase().split(/[\s._-]+/);
    return words.filter((word) => !parts.some((part) => part.startsWith(word))).length;
  };
  return all
    .filter(({ title }) => words.every((word) => title.toLowerCase().includes(word)))
    .map((command) => ({ command, rank: inside(command) }))
    .sort((a, b) => a.rank - b.rank)
    .slice(0, MOST_SHOWN)
    .map(({ command }) => command);
}

export function Palette() {
  const id = useId();
  const [all] = useState(commands);
  const [query, setQuery] = useState("");
  const [active, setActive] = useState(0);
  const found = matching(all, query);
  useEffect(() => {
    document.getElementById(`${id}-${active}`)?.scrollIntoView({ block: "nearest" });
  }, [id, active]);

  function run(command: Command | undefined) {
    if (!command) return;
    closeDialog();
    command.run();
  }
  function onKeyDown(event: KeyboardEvent) {
    const by = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!by && event.key !== "Enter") return;
    event.preventDefault();
    if (by) setActive((active + by + found.length) % found.length || 0);
    else run(found[active]);
  }

  return (
    <Modal label="Command palette" className="palette" light>
      <div className="palette-input">
        <Search size={16} />
        <input
          role="combobox"
          aria-label="Command"
          aria-expanded={found.length > 0}
          aria-controls={id}
          aria-activedescendant={found[active] && `${id}-${active}`}
          placeholder="Search commands, operations, tables and faults"
          spellCheck={false}
          value={query}
          onChange={(event) => {
            setQuery(event.target.value);
            setActive(0);
          }}
          onKeyDown={onKeyDown}
        />
      </div>
      <div id={id} role="listbox" className="palette-list" aria-label="Commands" hidden={found.length === 0}>
        {found.map((command, index) => (
          <div
            key={command.title}
            id={`${id}-${index}`}
            role="option"
            tabIndex={-1}
            aria-selected={index === active}
            onPointerMove={() => setActive(index)}
            onClick={() => run(command)}
          >
            <command.icon size={15} />
            <span className="grow clip">{command.title}</span>
            {command.keys && shortcut(command.keys) && <kbd>{shortcut(command.keys)}</kbd>}
          </div>
        ))}
      </div>
      {found.length === 0 && <p className="palette-none muted">No command matches.</p>}
    </Modal>
  );
}
