import { useEffect, useMemo, useState } from "react";
import type { ControlError, ImportedTool } from "../../host/api";
import { control, type Params, toControlError } from "../../host/control";
import { serial } from "../../lib/serial";
import { paramsOf, type Source } from "./source";

const PAUSE_MS = 250;

/** What is left out is the core's to decide: the id from the file's name, and `include` from the last import. */
export type Choices = { source: Source; id?: string; include?: string[] };

type Answer = {
  choices: Choices;
  /** After a failure, the last that the same source gave, so that the choice at fault can be taken back. */
  tool?: ImportedTool;
  /** With everything included: what there is to choose from. */
  whole?: ImportedTool;
  error?: ControlError;
};

export type Preview = Omit<Answer, "choices"> & { isCurrent: boolean };

export function importParams(root: string, { source, id, include }: Choices): Params<"tools.import"> {
  return { root, ...paramsOf(source), id: id?.trim() || undefined, include };
}

/** A dry run of `choices`. One runs at a time, and the last answer stays until the next has come. */
export function usePreview(root: string, choices: Choices | null): Preview {
  const [answer, setAnswer] = useState<Answer>();
  const read = useMemo(() => {
    const dryRun = (asked: Choices) => control("tools.import", { ...importParams(root, asked), dryRun: true });
    let last: Answer | undefined;
    return serial(async (asked: Choices) => {
      const earlier = last?.choices.source === asked.source ? last : undefined;
      try {
        const tool = await dryRun(asked);
        const isNarrowed = tool.include.length > 0;
        const whole = earlier?.whole ?? (isNarrowed ? await dryRun({ ...asked, include: [] }) : tool);
        last = { choices: asked, tool, whole };
      } catch (thrown) {
        last = { ...earlier, choices: asked, error: toControlError(thrown) };
      }
      setAnswer(last);
    });
  }, [root]);
  useEffect(() => {
    if (!choices) return;
    const timer = setTimeout(() => read(choices), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [read, choices]);
  if (!answer || answer.choices.source !== choices?.source) return { isCurrent: false };
  return { ...answer, isCurrent: answer.choices === choices };
}
