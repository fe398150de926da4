import { Search } from "lucide-react";
import { type ComponentProps, type KeyboardEvent, type ReactNode, useEffect, useId, useRef, useState } from "react";
import { useLatest } from "../lib/hooks";

const TYPING_PAUSE_MS = 150;

type SearchProps = { label: string; value: string; onChange(value: string): void };

/** Reports its text when typing pauses. "/" focuses it from anywhere, and Escape clears it. */
export function SearchBox({ label, value, onChange }: SearchProps) {
  const input = useRef<HTMLInputElement>(null);
  const [typed, setTyped] = useState<string | null>(null);
  const report = useLatest(onChange);
  useEffect(() => {
    if (typed === null) return;
    const timer = setTimeout(() => {
      report.current(typed);
      setTyped((current) => (current === typed ? null : current));
    }, TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed, report]);
  useEffect(() => {
    const focus = (event: globalThis.KeyboardEvent) => {
      const typing = event.target instanceof Element && event.target.closest("input, textarea, dialog, .cm-editor");
      if (event.key !== "/" || typing) return;
      event.preventDefault();
      input.current?.focus();
    };
    document.addEventListener("keydown", focus);
    return () => document.removeEventListener("keydown", focus);
  }, []);
  return (
    <label className="search">
      <Search size={14} />
      <input
        ref={input}
        type="search"
        aria-label={label}
        placeholder={label}
        spellCheck={false}
        value={typed ?? value}
        onChange={(event) => setTyped(event.target.value)}
        onKeyDown={(event) => event.key === "Escape" && setTyped("")}
      />
      <kbd aria-hidden>/</kbd>
    </label>
  );
}

type FilterProps = Omit<ComponentProps<"input">, "onChange"> & SearchProps;

/** Narrows a list that is already in the page. Enter submits no form, and Escape clears it before it closes anything. */
export function FilterInput({ label, onChange, onKeyDown, ...input }: FilterProps) {
  function takeKey(event: KeyboardEvent<HTMLInputElement>) {
    const clears = event.key === "Escape" && input.value !== "";
    if (clears || event.key === "Enter") event.preventDefault();
    if (clears) onChange("");
    onKeyDown?.(event);
  }
  return (
    <label className="search">
      <Search size={14} />
      <input
        type="text"
        aria-label={label}
        placeholder={label}
        spellCheck={false}
        autoComplete="off"
        {...input}
        onChange={(event) => onChange(event.target.value)}
        onKeyDown={takeKey}
      />
    </label>
  );
}

type SelectProps<T> = Omit<ComponentProps<"select">, "onChange" | "value"> & {
  value: T;
  options: [value: T, text: string][];
  onChange(value: NoInfer<T>): void;
};

export function Select<T extends string>({ options, onChange, ...rest }: SelectProps<T>) {
  return (
    <select {...rest} onChange={(event) => onChange(event.target.value as T)}>
      {options.map(([value, text]) => (
        <option key={value} value={value}>
          {text}
        </option>
      ))}
    </select>
  );
}

export function Switch({ label, on, onChange }: { label: string; on: boolean; onChange(on: boolean): void }) {
  return (
    <button
      type="button"
      role="switch"
      className="switch"
      aria-label={label}
      aria-checked={on}
      onClick={() => onChange(!on)}
    />
  );
}

type ChoiceProps = Omit<ComponentProps<"input">, "title"> & { type: "radio" | "checkbox"; title: ReactNode };

/** A radio button or checkbox with a title, and its children as the description. */
export function Choice({ title, children, ...input }: ChoiceProps) {
  return (
    <label className="choice">
      <input {...input} />
      <span className="stack tight">
        <span>{title}</span>
        {children && <small>{children}</small>}
      </span>
    </label>
  );
}

type TabsProps<T> = {
  label: string;
  tabs: [id: T, text: ReactNode][];
  selected: T;
  onSelect(id: T): void;
  children: ReactNode;
};

export function Tabs<T extends string>({ label, tabs, selected, onSelect, children }: TabsProps<T>) {
  const id = useId();
  function step(event: KeyboardEvent) {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const next = by && tabs.at((tabs.findIndex(([tab]) => tab === selected) + by) % tabs.length);
    if (!next) return;
    onSelect(next[0]);
    document.getElementById(id + next[0])?.focus();
  }
  return (
    <>
      <div role="tablist" className="tabs" aria-label={label} onKeyDown={step}>
        {tabs.map(([tab, text]) => (
          <button
            key={tab}
            id={id + tab}
            type="button"
            role="tab"
            aria-selected={tab === selected}
            tabIndex={tab === selected ? 0 : -1}
            onClick={() => onSelect(tab)}
          >
            {text}
          </button>
        ))}
      </div>
      <div role="tabpanel" className="tabpanel" aria-labelledby={id + selected}>
        {children}
      </div>
    </>
  );
}
