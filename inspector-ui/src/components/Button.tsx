import { Check, Copy, type LucideIcon } from "lucide-react";
import { type ComponentProps, useEffect, useState } from "react";
import { host } from "../host/host";
import { reportFailure } from "./Toasts";

type Props = ComponentProps<"button"> & {
  icon?: LucideIcon;
  variant?: "primary" | "danger" | "quiet";
  /** The name of a button that shows only its icon, or a fuller name than its text. */
  label?: string;
};

export function Button({ icon: Icon, variant, label, children, className = "", ...rest }: Props) {
  const classes = ["button", variant, children === undefined && "icon-only", className];
  return (
    <button type="button" className={classes.filter(Boolean).join(" ")} aria-label={label} title={label} {...rest}>
      {Icon && <Icon size={14} aria-hidden />}
      {children !== undefined && <span>{children}</span>}
    </button>
  );
}

export function LinkButton({ className = "", ...rest }: ComponentProps<"button">) {
  return <button type="button" className={`link ${className}`} {...rest} />;
}

export function CopyButton({ text, icon = Copy, ...rest }: Omit<Props, "onClick"> & { text: string | (() => string) }) {
  const [copied, setCopied] = useState(false);
  useEffect(() => {
    if (!copied) return;
    const timer = setTimeout(() => setCopied(false), 1500);
    return () => clearTimeout(timer);
  }, [copied]);
  async function copy() {
    await host.copyText(typeof text === "string" ? text : text());
    setCopied(true);
  }
  return (
    <>
      <Button icon={copied ? Check : icon} onClick={() => copy().catch(reportFailure)} {...rest} />
      <span className="visually-hidden" aria-live="polite">
        {copied && "Copied"}
      </span>
    </>
  );
}
