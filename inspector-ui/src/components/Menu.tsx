import * as Dropdown from "@radix-ui/react-dropdown-menu";
import { Check, ChevronDown, Ellipsis, type LucideIcon } from "lucide-react";
import {
  type ComponentProps,
  type CSSProperties,
  type KeyboardEvent,
  type ReactNode,
  useEffect,
  useRef,
  useState,
} from "react";
import { Button } from "./Button";
import { CheckList } from "./CheckList";

/** A list of more options than this can be searched. */
const LONGEST_MENU = 40;

export type MenuItem = { label: string; icon?: LucideIcon; run(): void };

function Popup({ trigger, align, children }: { trigger: ReactNode; align: "start" | "end"; children: ReactNode }) {
  return (
    <Dropdown.Root modal={false}>
      <Dropdown.Trigger asChild>{trigger}</Dropdown.Trigger>
      <Dropdown.Content className="menu" align={align} sideOffset={4} collisionPadding={8}>
        {children}
      </Dropdown.Content>
    </Dropdown.Root>
  );
}

type MenuProps = { label: string; items: MenuItem[]; align?: "start" | "end"; trigger?: ReactNode };

export function Menu({ label, items, align = "end", trigger }: MenuProps) {
  return (
    <Popup align={align} trigger={trigger ?? <Button icon={Ellipsis} label={label} />}>
      {items.map(({ label, icon: Icon, run }) => (
        // The menu hands the focus back first, so that a dialog the item opens can take it.
        <Dropdown.Item key={label} className="menu-item" onSelect={() => setTimeout(run)}>
          {Icon && <Icon size={14} />}
          {label}
        </Dropdown.Item>
      ))}
    </Popup>
  );
}

type MultiSelectProps<T> = {
  label: string;
  options: [value: T, text: string][];
  chosen: T[] | undefined;
  /** Undefined when nothing is chosen. */
  onChange(chosen: T[] | undefined): void;
};

export function MultiSelect<T extends string>(props: MultiSelectProps<T>) {
  return props.options.length > LONGEST_MENU ? <LongSelect {...props} /> : <ShortSelect {...props} />;
}

type ChipProps = ComponentProps<"button"> & Pick<MultiSelectProps<string>, "label" | "options" | "chosen">;

function Chip({ label, options, chosen = [], ...button }: ChipProps) {
  const only = chosen.length === 1 && options.find(([value]) => value === chosen[0])?.[1];
  return (
    <button type="button" className="chip" data-active={chosen.length > 0} {...button}>
      <span className="clip">{chosen.length === 0 ? label : `${label}: ${only || chosen.length}`}</span>
      <ChevronDown size={12} />
    </button>
  );
}

/** Below `anchor`, or above it if there is more room. It is fixed, since a card would cut it off. */
function placeBeside(anchor: HTMLElement): CSSProperties {
  const [width, margin, gap, tallest] = [380, 8, 4, 420];
  const { left, top, bottom } = anchor.getBoundingClientRect();
  const below = window.innerHeight - bottom;
  return {
    width,
    left: Math.max(margin, Math.min(left, window.innerWidth - width - margin)),
    maxHeight: Math.min(tallest, Math.max(top, below) - gap - margin),
    ...(below >= top ? { top: bottom + gap } : { bottom: window.innerHeight - top + gap }),
  };
}

function LongSelect<T extends string>({ label, options, chosen = [], onChange }: MultiSelectProps<T>) {
  const [place, setPlace] = useState<CSSProperties | null>(null);
  const open = place !== null;
  const box = useRef<HTMLFieldSetElement>(null);
  useEffect(() => {
    if (open) box.current?.querySelector("input")?.focus();
  }, [open]);
  function closeOnEscape(event: KeyboardEvent) {
    if (event.key !== "Escape" || event.defaultPrevented || !open) return;
    event.preventDefault();
    box.current?.querySelector("button")?.focus();
    setPlace(null);
  }
  return (
    <fieldset
      ref={box}
      className="long-select"
      tabIndex={-1}
      onKeyDown={closeOnEscape}
      onBlur={(event) => !event.currentTarget.contains(event.relatedTarget) && setPlace(null)}
    >
      <Chip
        label={label}
        options={options}
        chosen={chosen}
        aria-expanded={open}
        onClick={({ currentTarget }) => setPlace(open ? null : placeBeside(currentTarget))}
      />
      {open && (
        <div className="menu" style={place}>
          <CheckList
            label={label}
            placeholder="Find"
            options={options.map(([value, text]) => ({ value, text }))}
            chosen={chosen}
            onChange={(next) => onChange(next.length > 0 ? next : undefined)}
          />
        </div>
      )}
    </fieldset>
  );
}

function ShortSelect<T extends string>({ label, options, chosen = [], onChange }: MultiSelectProps<T>) {
  const toggle = (value: T, on: boolean) => {
    const next = on ? [...chosen, value] : chosen.filter((other) => other !== value);
    onChange(next.length > 0 ? next : undefined);
  };
  return (
    <Popup align="start" trigger={<Chip label={label} options={options} chosen={chosen} />}>
      {options.map(([value, text]) => (
        <Dropdown.CheckboxItem
          key={value}
          className="menu-item"
          checked={chosen.includes(value)}
          onCheckedChange={(on) => toggle(value, on)}
          onSelect={(event) => event.preventDefault()}
        >
          <span className="tick">{chosen.includes(value) && <Check size={11} strokeWidth={3} />}</span>
          {text}
        </Dropdown.CheckboxItem>
      ))}
    </Popup>
  );
}
