// Before 20.19, Node takes every .js file for CommonJS unless a package.json says otherwise.
// This gives it the later rule: a file that only parses as a module is one.
import { readFileSync } from "node:fs";
import module from "node:module";
import { compileFunction } from "node:vm";
import { isMainThread } from "node:worker_threads";

if (isMainThread && !process.features.require_module) module.register(import.meta.url);

/** @type {import("node:module").LoadHook} */
export async function load(url, context, next) {
  if (context.format === "commonjs" && url.endsWith(".js")) {
    const source = readFileSync(new URL(url), "utf8");
    try {
      compileFunction(source.replace(/^#!/, "//"));
    } catch {
      return { format: "module", source, shortCircuit: true };
    }
  }
  return next(url, context);
}
