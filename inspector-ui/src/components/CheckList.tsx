// biome-ignore-all lint/a11y/useKeyWithClickEvents: the input handles the keys for its options
import { Check } from "lucide-react";
import { type KeyboardEvent, useEffect, useId, useState } from "react";
import { count } from "../lib/format";
import { matcher } from "../lib/search";
import { FilterInput } from "./inputs";

const MOST_SHOWN = 200;
const PAGE = 10;

export type CheckOption<T> = { value: T; text: string; aside?: string };

type Props<T> = {
  label: string;
  placeholder: string;
  options: CheckOption<T>[];
  chosen: T[];
  onChange(chosen: T[]): void;
};

/** Ticks among any number of options, with one stop for Tab: typing narrows them, the arrows move and Enter ticks. */
export function CheckList<T extends string>({ label, placeholder, options, chosen, onChange }: Props<T>) {
  const id = useId();
  const [query, setQuery] = useState("");
  const [position, setPosition] = useState(0);
  const matches = matcher(query);
  const found = options.filter(({ text }) => matches(text));
  const shown = found.filter(({ value }, index) => index < MOST_SHOWN || chosen.includes(value));
  const active = Math.min(position, shown.length - 1);
  useEffect(() => {
    document.getElementById(`${id}-${active}`)?.scrollIntoView({ block: "nearest" });
  }, [id, active]);

  function toggle(index: number) {
    const value = shown[index]?.value;
    if (value === undefined) return;
    setPosition(index);
    onChange(chosen.includes(value) ? chosen.filter((other) => other !== value) : [...chosen, value]);
  }
  function onKeyDown(event: KeyboardEvent) {
    if (event.key === "Enter") toggle(active);
    const by = { ArrowUp: -1, ArrowDown: 1, PageUp: -PAGE, PageDown: PAGE }[event.key];
    if (!by) return;
    event.preventDefault();
    setPosition(Math.max(0, Math.min(shown.length - 1, active + by)));
  }

  return (
    <div className="check-list">
      <FilterInput
        role="combobox"
        label={label}
        placeholder={placeholder}
        aria-expanded={shown.length > 0}
        aria-controls={id}
        aria-activedescendant={shown[active] && `${id}-${active}`}
        value={query}
        onChange={(text) => {
          setQuery(text);
          setPosition(0);
        }}
        onKeyDown={onKeyDown}
      />
      <div id={id} role="listbox" tabIndex={-1} aria-label={label} aria-multiselectable hidden={shown.length === 0}>
        {shown.map(({ value, text, aside }, index) => (
          <div
            key={value}
            id={`${id}-${index}`}
            role="option"
            tabIndex={-1}
            className="menu-item"
            aria-selected={chosen.includes(value)}
            data-active={index === active}
            onMouseDown={(event) => {
              // The keys go on working after a click.
              event.preventDefault();
              event.currentTarget.closest(".check-list")?.querySelector("input")?.focus();
            }}
            onClick={() => toggle(index)}
          >
            <span className="tick">{chosen.includes(value) && <Check size={11} strokeWidth={3} />}</span>
            <span className="grow">{text}</span>
            {aside && <span className="muted figures nowrap">{aside}</span>}
          </div>
        ))}
      </div>
      {found.length === 0 && <small>Nothing matches.</small>}
      {found.length > shown.length && <small>Type to find {count(found.length - shown.length)} more.</small>}
    </div>
  );
}
