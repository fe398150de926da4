import { expect } from "vitest";
import { Project } from "../support/index.ts";
import { shopApi } from "./descriptions.ts";
import type { Screen } from "./screen.ts";

/** An empty project into which the command line has imported `api`. */
export async function projectWith(id = "shop", api: object = shopApi()): Promise<Project> {
  const project = await Project.init();
  project.write("api.json", api);
  const { code, stderr } = await project.run(["tool", "import", "api.json", "--id", id]);
  expect(code, stderr).toBe(0);
  return project;
}

/** Chooses files in the browser's picker. An object is sent as JSON. */
export async function upload(ui: Screen, files: Record<string, string | Buffer | object>): Promise<void> {
  const [picker] = await Promise.all([ui.page.waitForEvent("filechooser"), ui.press("Choose files…")]);
  await picker.setFiles(
    Object.entries(files).map(([name, content]) => ({
      name,
      mimeType: "text/plain",
      buffer: Buffer.isBuffer(content)
        ? content
        : Buffer.from(typeof content === "string" ? content : JSON.stringify(content)),
    })),
  );
}
