import { useState } from "react";
import { type Column, Grid, type Sort } from "../../components/Grid";
import type { GymEpisodes, GymInfo } from "../../host/api";
import { count, percent } from "../../lib/format";
import { type DrillRate, ratesOf, sortRates } from "./episodes";

const COLUMNS: Column<DrillRate>[] = [
  { id: "drillId", title: "Drill", width: 140, grow: 1, cell: ({ drillId }) => drillId },
  {
    id: "about",
    title: "Task",
    width: 160,
    grow: 2,
    needs: 700,
    cell: ({ about }) => <span className="muted">{about}</span>,
  },
  { id: "finished", title: "Finished", width: 88, numeric: true, cell: ({ finished }) => count(finished) },
  { id: "rewarded", title: "Rewarded", width: 96, numeric: true, cell: ({ rewarded }) => count(rewarded) },
  {
    id: "rate",
    title: "Reward rate",
    width: 180,
    cell: ({ rate }) =>
      rate !== null && (
        <span className="row reward-rate">
          <progress aria-hidden value={rate} />
          <span className="grow numeric">{percent(rate)}</span>
        </span>
      ),
  },
];

/** They stay in the gym's order until a heading is pressed, so that no row moves while it is read. */
export function DrillRates({ info, listing }: { info: GymInfo; listing: GymEpisodes }) {
  const [sort, setSort] = useState<Sort>();
  const [selected, setSelected] = useState<string | null>(null);
  const rates = sortRates(ratesOf(info, listing), sort);
  return (
    <Grid
      label="Reward by drill"
      columns={COLUMNS}
      count={rates.length}
      rowAt={(index) => rates[index]}
      keyOf={({ drillId }) => drillId}
      selected={selected}
      onSelect={(row) => setSelected(row?.drillId ?? null)}
      sort={sort}
      onSort={setSort}
    />
  );
}
