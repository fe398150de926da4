import { reportFailure } from "../components/Toasts";
import type { Binding, JsonValue, Point, ToolInfo, WorldInfo } from "../host/api";
import { control, type Method, type Params, type Result, type WorldId } from "../host/control";
import { onHostEvent } from "../host/events";
import { LiveStatus } from "../host/live";
import { withDefinitions } from "../lib/definitions";
import { Store } from "../lib/store";
import { Branches } from "./Branches";
import { Navigation, type Table } from "./Navigation";

export type SampleStep = { step: number; steps: number; say: string };

/** What the page knows of one open world: the project's own, or the scratch copy of a drill's attempt. */
export class OpenWorld {
  readonly id: WorldId;
  readonly info: Store<WorldInfo>;
  readonly status: LiveStatus;
  readonly branches: Branches;
  /** The first is the one that `firedrill world` finds. */
  readonly bindings = new Store<Binding[]>([]);
  readonly sample = new Store<SampleStep | null>(null);
  /** Rises with each change to the source files. */
  readonly edits = new Store(0);
  /** Rises whenever stored worlds, reports or builds of the project have been removed. */
  readonly removals = new Store(0);
  readonly nav = new Navigation();
  private readonly stops: (() => void)[];
  private asked = 0;
  private shown = 0;

  constructor(
    info: WorldInfo,
    /** A finished attempt: it can be read, not driven. */
    readonly recorded = false,
  ) {
    this.id = { worldInstanceId: info.worldInstanceId };
    this.info = new Store(info);
    this.status = new LiveStatus(this.id);
    this.branches = new Branches(this.id);
    let generation = this.status.value.revision.generation;
    this.stops = [
      this.status.follow(),
      this.branches.follow(this.status),
      this.branches.subscribe(() => this.followBranches()),
      this.status.subscribe(() => {
        const previous = generation;
        generation = this.status.value.revision.generation;
        if (previous >= 0 && previous !== generation) this.nav.forgetEntries();
      }),
      onHostEvent("control", ({ method, params }) => {
        const mine = "worldInstanceId" in params && params.worldInstanceId === info.worldInstanceId;
        if (mine && method === "sample.step" && this.sample.value) this.sample.set(params);
        if (mine && method === "world.sourceChanged") this.edits.set(this.edits.value + 1);
      }),
    ];
  }

  get root(): string {
    return this.info.value.root;
  }

  get listeningActors(): string[] {
    return this.bindings.value.map(({ actorId }) => actorId);
  }

  request<M extends Method>(method: M, params?: Omit<Params<M>, "worldInstanceId">): Promise<Result<M>> {
    return control(method, { ...params, ...this.id } as Params<M>);
  }

  tool(packageId: string | null): ToolInfo | undefined {
    return this.info.value.tools.find((tool) => tool.packageId === packageId);
  }

  /** The schema of a table's rows, with the definitions that it needs. */
  schemaOf({ packageId, namespace }: Table): JsonValue {
    const manifest = this.tool(packageId)?.manifest;
    const declared = manifest?.state.find((state) => state.namespace === namespace);
    return manifest && declared ? withDefinitions(declared.schema, manifest) : {};
  }

  /** An entry of the current line, or with 0 its start. The point stays the same after a switch. */
  pointAt(seq: number): Point {
    return { branchId: this.status.value.branchId, seq };
  }

  /** Another program, such as the command line, can switch or delete branches too. */
  private followBranches(): void {
    const { current } = this.branches;
    const { scenario, buildHash } = this.info.value;
    if (current && (current.scenario !== scenario || current.buildHash !== buildHash)) {
      this.refresh().catch(reportFailure);
    }
    const points = Object.values(this.nav.comparison.value ?? {});
    if (points.some(({ branchId }) => branchId && !this.branches.find(branchId))) this.nav.comparison.set(null);
  }

  /** Reads again what a reload, a switch of scenario or branch, or a new listener changes. */
  async refresh(): Promise<void> {
    const reading = ++this.asked;
    const [info, { bindings }] = await Promise.all([this.request("world.describe"), this.request("world.bindings")]);
    // An answer can be overtaken by that of a later request.
    if (reading < this.shown) return;
    this.shown = reading;
    this.nav.forgetWhatIsNotIn(info.tools);
    this.info.set(info);
    this.bindings.set(bindings);
    this.status.refresh();
  }

  async listen(actorId: string): Promise<Binding> {
    const binding = await this.request("world.listen", { actorId, publish: this.bindings.value.length === 0 });
    await this.refresh();
    return binding;
  }

  async rebind(bindingId: string, actorId: string): Promise<void> {
    await this.request("world.rebind", { bindingId, actorId });
    await this.refresh();
  }

  /** Stops following the world, and leaves it open. */
  forget(): void {
    for (const stop of this.stops) stop();
  }

  async close(): Promise<void> {
    this.forget();
    await this.request("world.close");
  }
}

export function titleOf(info: WorldInfo): string {
  return info.title ?? info.worldId;
}
