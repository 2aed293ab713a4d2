// Copies the page's libraries out of node_modules, at the versions that package.json pins.

import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";

const VENDOR = "services/web/seabattle_web/static/vendor";
const FILES = [
  ["preact", "dist/preact.module.js", "preact", 'export * from "preact";'],
  ["preact", "hooks/dist/hooks.module.js", "hooks", 'export * from "preact/hooks";'],
  ["htm", "dist/htm.module.js", "htm", 'export { default } from "htm";'],
];

for (const [library, source, name, types] of FILES) {
  const [from, to] = [`node_modules/${library}`, `${VENDOR}/${library}`];
  const { version } = JSON.parse(readFileSync(`${from}/package.json`, "utf8"));
  // A bare name would need an import map, which is an inline script, and the page's policy forbids those.
  const code = readFileSync(`${from}/${source}`, "utf8")
    .replace('from"preact"', 'from"./preact.js"')
    .replace(/^\/\/# sourceMappingURL=.*/m, "");
  mkdirSync(to, { recursive: true });
  writeFileSync(`${to}/${name}.js`, `// ${library} ${version}, written by \`make vendor\`.\n${code.trim()}\n`);
  writeFileSync(`${to}/${name}.d.ts`, `${types}\n`);
  copyFileSync(`${from}/LICENSE`, `${to}/LICENSE`);
}
