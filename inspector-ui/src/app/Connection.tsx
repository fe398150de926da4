import { KeyRound, Pause } from "lucide-react";
import { Empty } from "../components/layout";
import { connection } from "../host/events";
import { useStore } from "../lib/store";

export function ConnectionNotice() {
  const state = useStore(connection);
  if (state === "paused") {
    return (
      <div className="notice">
        <Pause size={15} />
        <span className="grow">Not live, since several other windows show this inspector. Click here to go on.</span>
      </div>
    );
  }
  if (state !== "lost") return null;
  return (
    <div className="notice">
      <span className="spinner" />
      <span className="grow">
        Reconnecting… <span className="muted">If Firedrill has stopped, start it again and open its new link.</span>
      </span>
    </div>
  );
}

/** All that a tab shows while the session does not let it in. */
export function NoAccess({ hasToken }: { hasToken: boolean }) {
  return (
    <main className="launching">
      <Empty icon={KeyRound} title={hasToken ? "This link no longer works" : "Open the inspector by its link"}>
        Open the whole link that <code className="nowrap">firedrill serve --web</code> printed, with its{" "}
        <code>#token=…</code>. Each start has a new one.
      </Empty>
    </main>
  );
}
