import type { Plugin } from "esbuild";

/** Keeps out of the bundle the parts of libraries that forage never runs, but would load at each start. */
export const trimLibraries: Plugin = {
  name: "trim-libraries",
  setup(build) {
    // zod's messages in some sixty languages.
    build.onLoad({ filter: /zod[\\/]v4[\\/]locales[\\/]index\.js$/ }, () => ({
      contents: 'export { default as en } from "./en.js";',
    }));
    // Ajv, the MCP server's default JSON Schema validator. The SDK's small one takes its place.
    build.onLoad({ filter: /@modelcontextprotocol[\\/]server[\\/]dist[\\/]shimsNode\.mjs$/ }, () => ({
      contents: `export { CfWorkerJsonSchemaValidator as DefaultJsonSchemaValidator } from "./validators/cfWorker.mjs";
        export { default as process } from "node:process";`,
    }));
    // And the same for the client, through which forage's own agents play.
    build.onLoad({ filter: /@modelcontextprotocol[\\/]client[\\/]dist[\\/]shimsNode\.mjs$/ }, () => ({
      contents: `export { CfWorkerJsonSchemaValidator as DefaultJsonSchemaValidator } from "./validators/cfWorker.mjs";
        export const CORS_IS_POSSIBLE = false;`,
    }));
    // The optional native decoder of BullMQ's msgpackr, which cannot be bundled. Its JavaScript one remains.
    build.onResolve({ filter: /^msgpackr-extract$/ }, ({ path }) => ({ path, namespace: "absent" }));
    build.onLoad({ filter: /./, namespace: "absent" }, () => ({ contents: "module.exports = null;" }));
  },
};
