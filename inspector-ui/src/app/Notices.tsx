import { Bot, FileDiff, History, X } from "lucide-react";
import { useState } from "react";
import { Button } from "../components/Button";
import { openDialog } from "../components/dialogState";
import { Badge } from "../components/layout";
import { useControl } from "../host/useControl";
import { wallDate } from "../lib/format";
import { usePart, useStore } from "../lib/store";
import { StorageDialog } from "../views/storage/StorageDialog";
import { useWorld } from "../world/context";
import { reload } from "../world/moves";
import { ConnectionNotice } from "./Connection";
import { openProject, type Project } from "./session";

/** The bars above every view. */
export function Notices({ project }: { project: Project }) {
  const world = useWorld();
  const sourceChanged = usePart(world.status, (status) => status.sourceChanged);
  const sample = useStore(world.sample);
  return (
    <div aria-live="polite">
      <ConnectionNotice />
      <ResumeNotice project={project} />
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
function ResumeNotice({ project }: { project: Project }) {
  const world = useWorld();
  const [dismissed, setDismissed] = useState(false);
  const used = usePart(world.status, ({ revision }) => revision.stateSeq > 0);
  const hasBranched = usePart(world.branches, (branches) => branches.length > 1);
  if ((used || hasBranched) && !dismissed) setDismissed(true);
  const last = useControl("world.resumable", { root: world.root }, useStore(world.removals)).data?.world;
  if (!last || dismissed) return null;
  return (
    <div className="notice">
      <History size={15} />
      <span className="grow">This is a fresh world. The one from {wallDate(last.lastUsedMs)} can be resumed.</span>
      <Button onClick={() => openProject(world.root, { resume: true, resumeId: last.worldInstanceId })}>Resume</Button>
      <Button onClick={() => openDialog(<StorageDialog project={project} />)}>All stored worlds…</Button>
      <Button icon={X} variant="quiet" label="Keep the fresh world" onClick={() => setDismissed(true)} />
    </div>
  );
}
