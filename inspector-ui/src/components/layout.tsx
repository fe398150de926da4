import type { LucideIcon } from "lucide-react";
import { Fragment, type KeyboardEvent, type ReactNode } from "react";
import { Prose } from "./Markdown";

export type Tone = "good" | "warn" | "bad" | "info" | "muted";

export function Badge({ tone = "muted", title, children }: { tone?: Tone; title?: string; children: ReactNode }) {
  return (
    <span className={`badge ${tone}`} title={title}>
      {children}
    </span>
  );
}

type EmptyProps = { icon: LucideIcon; title: string; children?: ReactNode; actions?: ReactNode };

export function Empty({ icon: Icon, title, children, actions }: EmptyProps) {
  return (
    <div className="empty">
      <span className="empty-icon">
        <Icon size={20} />
      </span>
      <h2>{title}</h2>
      {children && <p>{children}</p>}
      {actions && <div className="row wrap">{actions}</div>}
    </div>
  );
}

type SectionProps = { title: string; aside?: ReactNode; children: ReactNode };

/** A titled part of a pane. */
export function Section({ title, aside, children }: SectionProps) {
  return (
    <section className="section" aria-label={title}>
      <div className="section-title">
        <h3>{title}</h3>
        {aside}
      </div>
      {children}
    </section>
  );
}

/** A titled box on a page. */
export function Card({ title, hint, aside, children }: SectionProps & { hint?: string }) {
  return (
    <section className="card" aria-label={title}>
      <div className="card-title">
        <div className="grow">
          <h2>{title}</h2>
          {hint && (
            <p className="muted">
              <Prose text={hint} />
            </p>
          )}
        </div>
        {aside}
      </div>
      {children}
    </section>
  );
}

/** Names and values; a fact without a value is left out. */
export function Facts({ facts }: { facts: [name: string, value: ReactNode][] }) {
  return (
    <dl className="facts">
      {facts
        .filter(([, value]) => value !== undefined && value !== null && value !== false && value !== "")
        .map(([name, value]) => (
          <Fragment key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </Fragment>
        ))}
    </dl>
  );
}

/** A region that scrolls, by keyboard too. */
export function Scroll({
  label,
  className = "",
  children,
}: {
  label: string;
  className?: string;
  children: ReactNode;
}) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: WebKit scrolls by keyboard only what can take the focus
    <section className={`scroll ${className}`} aria-label={label} tabIndex={0}>
      {children}
    </section>
  );
}

/** A column of SideItems, which the arrow keys walk. */
export function SideList({
  label,
  className = "",
  children,
}: {
  label: string;
  className?: string;
  children: ReactNode;
}) {
  function step(event: KeyboardEvent<HTMLElement>) {
    const by = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!by) return;
    const items = [...event.currentTarget.querySelectorAll<HTMLElement>(".side-item")];
    // From a field above a list that it has narrowed, Down goes to the first match.
    const from = event.target as HTMLElement;
    const below = items.findIndex((item) => from.compareDocumentPosition(item) & Node.DOCUMENT_POSITION_FOLLOWING);
    const after = below < 0 ? items.length : below;
    const next = by > 0 ? items[after] : items[after - (items.includes(from) ? 2 : 1)];
    event.preventDefault();
    next?.focus();
    next?.click();
  }
  return (
    <nav className={`side ${className}`} aria-label={label} onKeyDown={step}>
      {children}
    </nav>
  );
}

type SideItemProps = { current: boolean; title?: string; tabIndex?: number; onClick(): void; children: ReactNode };

function scrollIntoView(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: "nearest" });
}

export function SideItem({ current, ...rest }: SideItemProps) {
  return (
    <button
      type="button"
      ref={current ? scrollIntoView : undefined}
      className="side-item"
      aria-current={current}
      {...rest}
    />
  );
}
