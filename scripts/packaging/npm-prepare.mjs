// The root package's `prepare` script. `npm install git+URL` can install only a repository's root, so the root stands
// for the SDK and the executable, which this builds.
import { spawnSync } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync, realpathSync } from "node:fs";
import { join } from "node:path";

/** @param {string} message */
function fail(message) {
  console.error(message);
  process.exit(1);
}

/** @param {string} command */
function run(command) {
  // npm hands --global down to every npm below it.
  const env = { ...process.env, npm_config_global: "false" };
  const { status } = spawnSync(command, { shell: true, stdio: "inherit", env });
  if (status !== 0) fail(`\`${command}\` failed. Building needs Node 20.19 or later, and Rust (https://rustup.rs).`);
}

// Without that flag, npm links its temporary clone into the global folder, and then unpacks the package over it.
if (process.env.npm_config_global === "true" && process.env.npm_config_install_links !== "true") {
  fail("A global install from git needs one more flag: npm install --global --install-links git+URL");
}

// npm also runs this for an install in the repository itself, which is to build nothing.
const installingProject = process.env.npm_config_local_prefix ?? ".";
if (realpathSync(installingProject) === realpathSync(".")) process.exit(0);

if (!existsSync("node_modules")) run("npm ci --include dev --no-audit --no-fund");
run("npm run build --workspace sdk/typescript");

const prebuilt = process.env.FIREDRILL_BIN_DIR;
if (prebuilt) {
  mkdirSync("sdk/typescript/bin", { recursive: true });
  copyFileSync(join(prebuilt, "firedrill"), "sdk/typescript/bin/firedrill");
} else {
  run("npm run build --workspace inspector-ui");
  run("cargo install --locked --no-default-features --path . --root sdk/typescript --no-track --force");
}
