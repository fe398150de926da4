import { isTauri } from "@tauri-apps/api/core";
import { browserHost } from "./browser/browserHost";
import type { Host } from "./types";
import { windowHost } from "./windowHost";

export const host: Host = isTauri() ? windowHost : browserHost;
