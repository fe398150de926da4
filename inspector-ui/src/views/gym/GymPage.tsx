import { Dumbbell, FileDiff, Square } from "lucide-react";
import { Button, CopyButton } from "../../components/Button";
import { Failure } from "../../components/Diagnostics";
import { FormDialog } from "../../components/Dialog";
import { openDialog } from "../../components/dialogState";
import { Tabs } from "../../components/inputs";
import { Empty } from "../../components/layout";
import { action } from "../../components/Toasts";
import type { GymEpisodes, GymInfo } from "../../host/api";
import { useControl } from "../../host/useControl";
import { plural } from "../../lib/format";
import { useStore } from "../../lib/store";
import { useWorld } from "../../world/context";
import type { DrillSession } from "../drills/DrillSession";
import { ClientPage } from "./ClientPage";
import { DrillRates } from "./DrillRates";
import { EpisodeList } from "./EpisodeList";
import { describeTotals } from "./episodes";
import type { GymSession, GymTab } from "./GymSession";

const TABS: [GymTab, string][] = [
  ["episodes", "Episodes"],
  ["drills", "Reward by drill"],
  ["client", "Client"],
];

export function GymPage({ drills }: { drills: DrillSession }) {
  const info = useStore(drills.gym.info);
  const isStarting = useStore(drills.gym.isStarting);
  if (info) return <ServedGym key={info.gymId} drills={drills} info={info} />;
  const serve = (
    <Button icon={Dumbbell} variant="primary" disabled={isStarting} onClick={() => drills.gym.serve()}>
      {isStarting ? "Starting…" : "Serve as a gym"}
    </Button>
  );
  return (
    <Empty icon={Dumbbell} title="No gym is being served" actions={serve}>
      A gym offers the drills to an evaluation or a training loop by the OpenEnv protocol. Each episode has a world of
      its own, and ends with a reward.
    </Empty>
  );
}

function ServedGym({ drills, info }: { drills: DrillSession; info: GymInfo }) {
  const { gym } = drills;
  const { tab, onlyUnrewarded, pause, selected } = useStore(gym.place);
  // The gym remembers what it is asked to hold, so a row that is in sight can be opened however busy it is.
  const hold = [...(pause?.episodes ?? []), ...(selected ? [selected] : [])].map(({ episodeId }) => episodeId);
  const wanted = { gymId: info.gymId, unrewarded: onlyUnrewarded, hold };
  const { data: listing, params, error } = useControl("gym.episodes", wanted, useStore(gym.changes));
  const stop = () => confirmLoss("Stop", listing, () => gym.stop());
  return (
    <div className="list gym">
      <div className="page-head run-head">
        <Dumbbell size={22} />
        <div className="grow">
          <div className="row">
            <h2 className="clip">
              Serving {plural(info.drills.length, "drill")} at <span className="mono">{info.url}</span>
            </h2>
            <CopyButton variant="quiet" label="Copy the URL" text={info.url ?? ""} />
          </div>
          <p className="muted figures">{listing ? describeTotals(listing) : "Reading…"}</p>
        </div>
        {info.fromCommandLine ? (
          <span className="muted">Stop it in its terminal</span>
        ) : (
          <Button icon={Square} onClick={stop}>
            Stop
          </Button>
        )}
      </div>
      <SourceNotice gym={gym} info={info} onRestart={() => confirmLoss("Restart", listing, () => gym.serve())} />
      <Tabs label="The gym" tabs={TABS} selected={tab} onSelect={(next) => gym.place.patch({ tab: next })}>
        {error && (
          <div className="padded">
            <Failure error={error} />
          </div>
        )}
        {listing && tab === "episodes" && listing.started === 0 && <ClientPage info={info} isWaiting />}
        {listing && tab === "episodes" && listing.started > 0 && (
          <EpisodeList drills={drills} listing={listing} asked={params?.hold ?? []} />
        )}
        {listing && tab === "drills" && <DrillRates info={info} listing={listing} />}
        {tab === "client" && <ClientPage info={info} />}
      </Tabs>
    </div>
  );
}

/** Episodes are only in memory, so they go with their gym. */
function confirmLoss(verb: string, listing: GymEpisodes | undefined, work: () => Promise<void>): void {
  if (!listing?.started) {
    action(work)();
    return;
  }
  openDialog(
    <FormDialog title={`${verb} the gym?`} danger submit={verb} onSubmit={work}>
      <p>
        {listing.live > 0 && `This ends ${plural(listing.live, "live episode")}. `}The totals are lost, and so is every
        episode that was not kept as a report.
      </p>
    </FormDialog>,
  );
}

function SourceNotice({ gym, info, onRestart }: { gym: GymSession; info: GymInfo; onRestart(): void }) {
  const world = useWorld();
  const isStarting = useStore(gym.isStarting);
  const { data: source, error } = useControl("project.validate", { root: world.root }, useStore(world.edits));
  const isBroken = error !== undefined && error.diagnostics.length > 0;
  if (!isBroken && (!source || source.buildHash === info.buildHash)) return null;
  return (
    <section className="notice" aria-label="The gym's build">
      <FileDiff size={15} />
      <span className="grow">
        The source has changed{isBroken && ", and does not compile"}. The gym still serves the earlier build.
        {info.fromCommandLine && " To restart it, run its command again."}
      </span>
      {!info.fromCommandLine && (
        <Button disabled={isStarting} title="Serve the source as it is now, at the same URL" onClick={onRestart}>
          {isStarting ? "Restarting…" : "Restart"}
        </Button>
      )}
    </section>
  );
}
