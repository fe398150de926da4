import { Bot, FileDiff, History, X } from "lucide-react";
import { useState } from "react";
import { Button } from "../components/Button";
import { Badge } from "../components/layout";
import { useControl } from "../host/useControl";
import { wallDate } from "../lib/format";
import { usePart, useStore } from "../lib/store";
import { reload } from "../world/actions";
import { useWorld } from "../world/context";
import { openProject } from "./session";

/** The bars above every view. */
export function Notices() {
  const world = useWorld();
  const sourceChanged = usePart(world.status, (status) => status.sourceChanged);
  const sample = useStore(world.sample);
  return (
    <div aria-live="polite">
      <ResumeNotice />
      {sourceChanged && (
        <div className="notice">
          <FileDiff size={15} />
          <span className="grow">The source has changed. The world still runs the earlier build.</span>
          <Button onClick={() => reload(world)}>Reload</Button>
        </div>
      )}
      {sample && (
        <div className="notice">
          <Bot size={15} />
          <Badge tone="info">Scripted</Badge>
          <span className="grow clip">{sample.say}</span>
          <progress aria-label="Steps of the sample agent" value={sample.step} max={sample.steps || 1} />
        </div>
      )}
    </div>
  );
}

/** Offered until the new world's state changes. A read, or an old client's refused request, does not end the offer. */
function ResumeNotice() {
  const world = useWorld();
  const [dismissed, setDismissed] = useState(false);
  const used = usePart(world.status, ({ revision }) => revision.stateSeq > 0);
  if (used && !dismissed) setDismissed(true);
  const last = useControl("world.resumable", { root: world.root }).data?.world;
  if (!last || dismissed) return null;
  return (
    <div className="notice">
      <History size={15} />
      <span className="grow">This is a fresh world. The one from {wallDate(last.lastUsedMs)} can be resumed.</span>
      <Button onClick={() => openProject(world.root, { resume: true })}>Resume</Button>
      <Button icon={X} variant="quiet" label="Keep the fresh world" onClick={() => setDismissed(true)} />
    </div>
  );
}
