import { Activity, Blocks, Cable, Database, FlaskConical, Globe, type LucideIcon } from "lucide-react";
import type { View } from "../world/Navigation";

export const VIEW_LABELS: Record<View, { title: string; icon: LucideIcon }> = {
  activity: { title: "Activity", icon: Activity },
  state: { title: "State", icon: Database },
  tools: { title: "Tools", icon: Blocks },
  connect: { title: "Connect", icon: Cable },
  drills: { title: "Drills", icon: FlaskConical },
  world: { title: "World", icon: Globe },
};
