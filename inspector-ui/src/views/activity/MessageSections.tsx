import { Facts } from "../../components/layout";
import type { Entry } from "../../host/api";
import { virtualTime, wallTime } from "../../lib/format";
import { SaidSection } from "./ModelSections";

/** What the user said, or what the agent answered. */
export function MessageSections({ entry }: { entry: Entry }) {
  return (
    <>
      <SaidSection text={entry.detail?.message ?? entry.preview} />
      <div className="section">
        <Facts
          facts={[
            ["Actor", entry.actorId],
            ["Time", wallTime(entry.wallMs)],
            ["World clock", virtualTime(entry.virtualTimeUs)],
          ]}
        />
      </div>
    </>
  );
}
