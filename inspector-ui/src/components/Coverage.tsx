import { CircleDashed } from "lucide-react";
import type { ReactNode } from "react";

/** The one mark for whatever a Tool does not model. */
export function UnmodelledLabel() {
  return (
    <span className="status warn">
      <CircleDashed size={11} className="warn unmodelled-mark" />
      <span className="clip">Not modelled</span>
    </span>
  );
}

/** How much of a Tool works, in words and as a bar. */
export function Coverage({ covered, of, children }: { covered: number; of: number; children: ReactNode }) {
  return (
    <span className="row coverage">
      <progress aria-hidden value={covered} max={of || 1} />
      <span>{children}</span>
    </span>
  );
}
