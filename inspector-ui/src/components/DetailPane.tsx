import { X } from "lucide-react";
import { type KeyboardEvent, type PointerEvent, type ReactNode, useRef } from "react";
import { Store, useStore } from "../lib/store";
import { Button } from "./Button";
import { Sought } from "./Found";

const NARROWEST = 320;
const LIST_ROOM = 380;
const KEY_STEP = 32;

const chosenWidths = { usual: new Store<number | null>(null), wide: new Store<number | null>(null) };

type Props = {
  label: string;
  title: ReactNode;
  actions?: ReactNode;
  search?: string;
  /** For two things side by side. */
  wide?: boolean;
  onClose(): void;
  children: ReactNode;
};

function firstWidth(wide = false): number {
  if (wide) return Math.min(Math.max(window.innerWidth * 0.5, 500), 960);
  return Math.min(Math.max(window.innerWidth * 0.38, 368), 620);
}

/** The resizable pane to the right of a list. Escape closes it. */
export function DetailPane({ label, title, actions, search = "", wide, onClose, children }: Props) {
  const pane = useRef<HTMLElement>(null);
  const chosenWidth = wide ? chosenWidths.wide : chosenWidths.usual;
  const width = useStore(chosenWidth) ?? Math.round(firstWidth(wide));
  const resize = (to: number) => {
    const room = (pane.current?.parentElement?.clientWidth ?? 0) - LIST_ROOM;
    chosenWidth.set(Math.max(NARROWEST, Math.min(to, room)));
  };
  const drag = (event: PointerEvent<HTMLElement>) => {
    if (event.currentTarget.hasPointerCapture(event.pointerId)) resize(window.innerWidth - event.clientX);
  };
  const nudge = (event: KeyboardEvent) => {
    const by = { ArrowLeft: KEY_STEP, ArrowRight: -KEY_STEP }[event.key];
    if (by) resize(width + by);
  };
  const close = () => {
    pane.current?.parentElement?.querySelector<HTMLElement>("[role=grid]")?.focus();
    onClose();
  };
  return (
    <aside
      ref={pane}
      className={wide ? "detail wide" : "detail"}
      aria-label={label}
      style={{ width }}
      onKeyDown={(event) => event.key === "Escape" && !event.defaultPrevented && close()}
    >
      <hr
        className="resizer"
        aria-label="Width of the detail pane"
        aria-orientation="vertical"
        aria-valuenow={width}
        aria-valuemin={NARROWEST}
        aria-valuemax={window.innerWidth}
        tabIndex={0}
        onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
        onPointerMove={drag}
        onKeyDown={nudge}
      />
      <div className="detail-head">
        <div className="row">
          <div className="row grow">{title}</div>
          <Button icon={X} variant="quiet" label="Close details" onClick={close} />
        </div>
        {actions && <div className="row wrap">{actions}</div>}
      </div>
      <Sought value={search.toLowerCase()}>{children}</Sought>
    </aside>
  );
}
