import { GitCommitHorizontal } from "lucide-react";
import { describeCommit, type RunOrigin } from "./summaries";

/** A run's labels and commit. */
export function RunMarks({ run }: { run: RunOrigin }) {
  const labels = Object.entries(run.labels);
  const commit = describeCommit(run);
  if (labels.length === 0 && !commit) return null;
  return (
    <div className="row wrap run-marks">
      {labels.map(([key, value]) => (
        <span key={key} className="badge clip" title={`${key}=${value}`}>
          {key}={value}
        </span>
      ))}
      {commit && (
        <span className="badge commit" title={`Git commit ${run.gitCommit}`}>
          <GitCommitHorizontal size={13} role="img" aria-label="Git commit" />
          {commit}
        </span>
      )}
    </div>
  );
}
