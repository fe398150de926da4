import { Equal } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Failure } from "../../components/Diagnostics";
import { Tabs } from "../../components/inputs";
import { Card, Empty, Scroll } from "../../components/layout";
import type { AttemptComparison, ComparedAttempt } from "../../host/api";
import { useControl } from "../../host/useControl";
import { count } from "../../lib/format";
import { type Store, usePart } from "../../lib/store";
import type { OpenWorld } from "../../world/OpenWorld";
import { Assertions } from "../drills/Assertions";
import { TargetProblems } from "../drills/AttemptResult";
import { type AttemptRef, attemptKey, attemptName, describeUsage } from "../drills/attempts";
import { Conversation } from "../drills/Conversation";
import { VerdictIcon } from "../drills/Verdict";
import type { Side } from "./describe";
import { type OpenSide, Pair, RowPairs, SideMark } from "./pairs";
import { newSideBySidePlace, type SideBySidePlace } from "./place";
import { Steps } from "./Steps";

type Props = {
  root: string;
  a: AttemptRef;
  b: AttemptRef;
  /** Give one if the tab and the selected step are to outlive the component. */
  place?: Store<SideBySidePlace>;
  /** In place of each attempt's drill, trial and verdict. */
  titles?: Record<Side, string>;
  /** Goes at the end of a side's heading. */
  aside?(side: Side): ReactNode;
  /** A link into one attempt was followed: open its world, and run `show` on it. */
  onOpen(attempt: ComparedAttempt, show: (world: OpenWorld) => void): void;
};

/** Any two attempts, of any runs and drills, aligned call by call. It fills a column such as `.view`. */
export function SideBySide(props: Props) {
  return <Compared key={`${attemptKey(props.a)} ${attemptKey(props.b)}`} {...props} />;
}

function Compared({ root, a, b, place: givenPlace, titles, aside, onOpen }: Props) {
  const { data: comparison, error } = useControl("runs.compareAttempts", { root, a, b });
  const [ownPlace] = useState(newSideBySidePlace);
  const place = givenPlace ?? ownPlace;
  const tab = usePart(place, (now) => now.tab);
  const ids = { a, b };
  const heads = (
    <div className="pair-heads">
      <Pair>
        {(side) => (
          <Head side={side} id={ids[side]} title={titles?.[side]} attempt={comparison?.[side]} aside={aside?.(side)} />
        )}
      </Pair>
    </div>
  );
  if (!comparison) {
    return (
      <>
        {heads}
        <div className="padded">{error ? <Failure error={error} /> : <p className="muted">Comparing…</p>}</div>
      </>
    );
  }
  const open: OpenSide = (side, show) => onOpen(comparison[side], show);
  const tabs: [SideBySidePlace["tab"], string][] = [
    ["calls", "Calls"],
    ["rows", `Rows that differ (${count(comparison.rows.length + comparison.moreRows)})`],
    ["results", "Answers and assertions"],
  ];
  return (
    <>
      {heads}
      <Tabs label="The two attempts" tabs={tabs} selected={tab} onSelect={(next) => place.patch({ tab: next })}>
        {tab === "calls" && <Steps comparison={comparison} place={place} onOpen={open} />}
        {tab === "rows" && <Rows comparison={comparison} onOpen={open} />}
        {tab === "results" && <Results comparison={comparison} onOpen={open} />}
      </Tabs>
    </>
  );
}

type HeadProps = { side: Side; id: AttemptRef; title?: string; attempt?: ComparedAttempt; aside: ReactNode };

function Head({ side, id, title, attempt, aside }: HeadProps) {
  const facts = attempt && [`target ${attempt.targetId}`, describeUsage(attempt.result)].filter(Boolean).join(" · ");
  return (
    <div className="stack tight">
      <div className="row">
        <SideMark side={side} />
        {attempt && !title && <VerdictIcon verdict={attempt.verdict} />}
        <h2 className="clip">{title ?? `${id.drillId} · ${attemptName(id)}`}</h2>
      </div>
      <small className="clip" title={facts}>
        {facts}
      </small>
      {aside}
    </div>
  );
}

type TabProps = { comparison: AttemptComparison; onOpen: OpenSide };

function Rows({ comparison: { rows, moreRows }, onOpen }: TabProps) {
  if (rows.length === 0) {
    return (
      <Empty icon={Equal} title="No row differs">
        Ids and times that each attempt made for itself do not count.
      </Empty>
    );
  }
  return (
    <Scroll label="Rows that differ">
      <RowPairs rows={rows} moreRows={moreRows} first={50} onOpen={onOpen} />
    </Scroll>
  );
}

function Results({ comparison, onOpen }: TabProps) {
  return (
    <Scroll label="Answers and assertions">
      <Pair>
        {(side) => {
          const { result } = comparison[side];
          return (
            <>
              <Conversation title={`Conversation of ${side.toUpperCase()}`} result={result} />
              <Card title={`Assertions of ${side.toUpperCase()}`}>
                <TargetProblems result={result} />
                <Assertions results={result.assertionResults} inWorld={(show) => onOpen(side, show)} />
              </Card>
            </>
          );
        }}
      </Pair>
    </Scroll>
  );
}
