import { useEffect, useState } from "react";
import { useLatest } from "../lib/hooks";
import { reportFailure } from "./Toasts";

/**
 * A Grid's `reveal` for its selected row. `selection` names the row and the list's order; whenever it changes, `locate`
 * is asked for the row's index, or null if the list lacks it. New rows alone move nothing.
 */
export function useReveal(selection: string | null, locate: () => Promise<number | null>): { index: number } | null {
  const [found, setFound] = useState<{ index: number } | null>(null);
  const latest = useLatest(locate);
  useEffect(() => {
    if (selection === null) return;
    let wanted = true;
    latest.current().then((index) => {
      if (wanted && index !== null) setFound({ index });
    }, reportFailure);
    return () => {
      wanted = false;
      setFound(null);
    };
  }, [selection, latest]);
  return found;
}
