import type { ComponentProps } from "react";
import { Select } from "../../components/inputs";
import type { RunSummary } from "../../host/api";
import { runLine } from "../drills/summaries";

type Props = Omit<ComponentProps<"select">, "onChange" | "value"> & {
  runs: RunSummary[];
  value: string;
  onChange(runId: string): void;
};

export function RunSelect({ runs, ...select }: Props) {
  const options = runs.map((run): [string, string] => [run.runId, runLine(run)]);
  // The chosen run may be too old for the list.
  if (!runs.some(({ runId }) => runId === select.value)) options.push([select.value, select.value]);
  return <Select {...select} options={options} />;
}
