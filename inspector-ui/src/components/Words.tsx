import { type ReactNode, useState } from "react";
import { count } from "../lib/format";
import { LinkButton } from "./Button";
import { Found, useHolds } from "./Found";

const CHARACTERS_SHOWN = 900;

/** What somebody said, as plain text. A long one is cut until it is asked for, or holds what is searched for. */
export function Words({ text, className = "" }: { text: string; className?: string }) {
  const [isWhole, setWhole] = useState(false);
  const holdsSought = useHolds(text);
  const isCut = text.length > CHARACTERS_SHOWN && !isWhole && !holdsSought;
  return (
    <p className={`plain ${className}`}>
      <Found text={isCut ? `${text.slice(0, CHARACTERS_SHOWN).toWellFormed()}… ` : text} />
      {isCut && <LinkButton onClick={() => setWhole(true)}>Show all {count(text.length)} characters</LinkButton>}
    </p>
  );
}

/** One party's part of a conversation, with its name beside it. */
export function Speech({ speaker, children }: { speaker: ReactNode; children: ReactNode }) {
  return (
    <div className="speech">
      <div className="muted">{speaker}</div>
      <div className="stack tight">{children}</div>
    </div>
  );
}
