import type { Plugin } from "esbuild";

/** Keeps out of the bundle two large parts of libraries that forage never runs, but would parse at each start. */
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
  },
};
