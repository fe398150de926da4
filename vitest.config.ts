import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    exclude: ["tests/fixtures/**", "**/node_modules/**"],
    setupFiles: ["tests/support/setup.ts"],
    // Tests wait on conditions, so these only bound a hang on a busy machine.
    testTimeout: 90_000,
    hookTimeout: 90_000,
    expect: { poll: { timeout: 20_000, interval: 25 } },
    chaiConfig: { truncateThreshold: 400 },
    maxWorkers: 2,
    projects: [
      {
        extends: true,
        test: { name: "main", include: ["tests/**/*.test.{ts,tsx}"], exclude: ["tests/intercept/**"] },
      },
      // These name vendors' real hosts, so they run only under scripts/no-network.sh.
      {
        extends: true,
        test: {
          name: "intercept",
          include: ["tests/intercept/**/*.test.ts"],
          setupFiles: ["tests/support/setup-intercept.ts"],
        },
      },
    ],
  },
});
