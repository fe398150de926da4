import { requireNoNetwork } from "./namespace.ts";

requireNoNetwork();
