import { notify, reportFailure } from "../../components/Toasts";
import { host } from "../../host/host";
import { plural } from "../../lib/format";
import type { ActivityFilter } from "../../world/Navigation";
import type { OpenWorld } from "../../world/OpenWorld";

export async function exportActivity(world: OpenWorld, filter: ActivityFilter): Promise<void> {
  try {
    const fileName = `${world.info.value.worldId}-activity.jsonl`;
    const exported = await host.exportActivity({ ...world.id, ...filter }, fileName);
    if (exported) notify({ text: `Exported ${plural(exported.entries, "entry", "entries")} to ${exported.savedAs}` });
  } catch (thrown) {
    reportFailure(thrown);
  }
}
