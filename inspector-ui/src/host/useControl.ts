import { useEffect, useMemo, useState } from "react";
import { serial } from "../lib/serial";
import { Store, useStore } from "../lib/store";
import type { ControlError } from "./api";
import { control, type Method, type Params, type Result, toControlError } from "./control";

export type Reading<M extends Method> = {
  /** The last answer. It stays while the next is on its way, so that nothing flickers. */
  data?: Result<M>;
  error?: ControlError;
  /** The parameters that `data` or `error` answers. */
  params?: Params<M>;
};

/** Rises when every reading is to be taken again. */
export const rereads = new Store(0);

/**
 * Reads from the core, and again whenever `params` or `version` changes. One request is in flight at a time, with
 * `restMs` between two, so a busy world cannot pile them up. Null `params` reads nothing.
 */
export function useControl<M extends Method>(
  method: M,
  params: Params<M> | null,
  version: string | number = 0,
  restMs = 0,
): Reading<M> {
  return useSnapshot(method, params, `${version}/${useStore(rereads)}`, restMs);
}

/** As `useControl`, but never read again unasked: for what the user reviews before acting on it. */
export function useSnapshot<M extends Method>(
  method: M,
  params: Params<M> | null,
  version = "",
  restMs = 0,
): Reading<M> {
  const [reading, setReading] = useState<Reading<M>>({});
  const request = params && JSON.stringify([params, version]);
  const read = useMemo(
    () =>
      serial(async (latest: string) => {
        const [asked] = JSON.parse(latest) as [Params<M>];
        try {
          setReading({ params: asked, data: await control(method, asked) });
        } catch (thrown) {
          setReading({ params: asked, error: toControlError(thrown) });
        }
        if (restMs > 0) await new Promise((resolve) => setTimeout(resolve, restMs));
      }),
    [method, restMs],
  );
  useEffect(() => {
    if (request) read(request);
  }, [read, request]);
  return request ? reading : {};
}
