import type { CellOutcome } from "../../host/api";
import { OUTCOMES } from "./outcomes";

/** An outcome's sign. Its name is for the caller to give. */
export function CellMark({ outcome }: { outcome: CellOutcome }) {
  const { icon: Icon, tone } = OUTCOMES[outcome];
  return (
    <span className={`cell-mark ${tone}`} data-outcome={outcome}>
      {outcome === "running" ? <span className="spinner" /> : <Icon size={13} aria-hidden />}
    </span>
  );
}
