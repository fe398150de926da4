import type { ControlError, Entry } from "../../host/api";
import { type Params, toControlError } from "../../host/control";
import { serial } from "../../lib/serial";
import { Store } from "../../lib/store";
import type { ActivityFilter } from "../../world/Navigation";
import type { OpenWorld } from "../../world/OpenWorld";

const PAGE = 100;
const MOST_KEPT = 600;
const RECOUNT_AFTER_MS = 1_000;

type Query = Omit<Params<"activity.list">, "worldInstanceId">;
type FeedState = { total: number; loaded: boolean; error?: ControlError };

class JournalRewritten extends Error {}

/** The entries that match a filter, by position. Only those near the view are held, whatever the journal's size. */
export class Feed extends Store<FeedState> {
  private rows = new Map<number, Entry>();
  private generation = -1;
  /** `total` and `rows` describe the journal up to this entry. */
  private upTo = 0;
  private wanted = { first: 0, last: -1 };
  private recount: "due" | ReturnType<typeof setTimeout> | undefined;
  private stopped = false;

  constructor(
    private readonly world: OpenWorld,
    private readonly filter: ActivityFilter,
  ) {
    super({ total: 0, loaded: false });
  }

  /** Returns the function that stops following the journal. */
  follow(): () => void {
    const unsubscribe = this.world.status.subscribe(this.sync);
    this.sync();
    return () => {
      this.stopped = true;
      unsubscribe();
    };
  }

  readonly rowAt = (index: number): Entry | undefined => this.rows.get(index);

  readonly want = (first: number, last: number): void => {
    this.wanted = { first, last };
    this.sync();
  };

  /** Null if the entry does not match the filter. */
  async indexOf(seq: number): Promise<number | null> {
    for (const [index, entry] of this.rows) {
      if (entry.seq === seq) return index;
    }
    const upToIt = { ...this.filter, toSeq: Math.min(seq, this.filter.toSeq ?? seq), newest: true, limit: 1 };
    const { entries, total } = await this.world.request("activity.list", upToIt);
    return total && entries[0]?.seq === seq ? total - 1 : null;
  }

  private readonly sync = serial<void>(async () => {
    const { generation, lastSeq } = this.world.status.value.revision;
    if (this.stopped || generation < 0) return;
    try {
      if (generation !== this.generation || this.recount === "due") await this.start(generation, lastSeq);
      else if (lastSeq > this.upTo) await this.readOn(lastSeq);
      await this.fill();
    } catch (thrown) {
      this.generation = -1;
      if (thrown instanceof JournalRewritten) this.world.status.refresh();
      else this.patch({ loaded: true, error: toControlError(thrown) });
    }
  });

  private async start(generation: number, lastSeq: number): Promise<void> {
    this.generation = generation;
    this.upTo = lastSeq;
    this.recount = undefined;
    const { entries, total } = await this.list({ newest: true });
    this.rows = new Map(entries.map((entry, step) => [total - entries.length + step, entry]));
    this.set({ total, loaded: true });
  }

  private async readOn(lastSeq: number): Promise<void> {
    const { entries, total: added } = await this.list({ fromSeq: this.upTo + 1, toSeq: lastSeq, newest: true });
    this.upTo = lastSeq;
    if (added === 0) return;
    const total = this.value.total + added;
    this.keep(total - entries.length, entries);
    this.patch({ total });
    // The core keeps only the newest refusals, so a new one may have pushed an old one out.
    if (added > entries.length || entries.some(({ kind }) => kind === "refused")) {
      this.recount ??= setTimeout(() => {
        this.recount = "due";
        this.sync();
      }, RECOUNT_AFTER_MS);
    }
  }

  /** Reads the gap in and around the view, if there is one. */
  private async fill(): Promise<void> {
    const { total } = this.value;
    const gap = (margin: number) => {
      let from = Math.max(0, this.wanted.first - margin);
      let to = Math.min(total - 1, this.wanted.last + margin);
      while (from <= to && this.rows.has(from)) from++;
      while (from <= to && this.rows.has(to)) to--;
      return { from, to };
    };
    const near = gap(PAGE / 4);
    if (near.from > near.to) return;
    const { from, to } = gap(PAGE);
    const { entries } = await this.list({ offset: from, limit: to - from + 1 });
    this.keep(from, entries);
    this.patch({});
  }

  private keep(from: number, entries: Entry[]): void {
    for (const [step, entry] of entries.entries()) this.rows.set(from + step, entry);
    if (this.rows.size <= MOST_KEPT) return;
    for (const index of this.rows.keys()) {
      const inView = index >= this.wanted.first - PAGE && index <= this.wanted.last + PAGE;
      if (!inView && (index < from || index >= from + entries.length)) this.rows.delete(index);
    }
  }

  private async list({ fromSeq = 1, toSeq = this.upTo, ...query }: Query) {
    const result = await this.world.request("activity.list", {
      limit: PAGE,
      ...this.filter,
      ...query,
      fromSeq: Math.max(fromSeq, this.filter.fromSeq ?? 1),
      toSeq: Math.min(toSeq, this.filter.toSeq ?? toSeq),
    });
    if (result.revision.generation !== this.generation) throw new JournalRewritten();
    return { entries: result.entries, total: result.total ?? 0 };
  }
}
