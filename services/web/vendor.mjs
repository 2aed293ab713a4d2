// Copies the page's libraries out of node_modules, at the versions that package.json pins, and bundles the editor's.

import { copyFileSync, mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";

import { build } from "esbuild";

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

// What the page takes from each package, by the module that gives it. Only these names are bundled.
const EDITOR = {
  codemirror: {
    "@codemirror/state": "Annotation, EditorState, StateEffect, StateField, Transaction",
    "@codemirror/view":
      "Decoration, EditorView, drawSelection, highlightActiveLineGutter, highlightSpecialChars, keymap, lineNumbers",
    "@codemirror/commands": "defaultKeymap, history, historyKeymap, indentLess, indentMore, isolateHistory, redo, undo",
    "@codemirror/language":
      "HighlightStyle, bracketMatching, indentOnInput, indentUnit, syntaxHighlighting, syntaxTree",
    "@codemirror/autocomplete": "acceptCompletion, autocompletion, closeBrackets, closeBracketsKeymap",
    "@codemirror/search": "highlightSelectionMatches, searchKeymap",
    "@lezer/highlight": "tags",
  },
  python: { "@codemirror/lang-python": "globalCompletion, localCompletionSource, python" },
  javascript: { "@codemirror/lang-javascript": "javascript" },
  cpp: { "@codemirror/lang-cpp": "cpp" },
  java: { "@codemirror/lang-java": "java" },
  rust: { "@codemirror/lang-rust": "rust" },
  diff3: { "node-diff3": "diff3Merge, diffIndices" },
};

const outdir = `${VENDOR}/editor`;
rmSync(outdir, { recursive: true, force: true });
mkdirSync(outdir);
// A module's list of exports is both its types and what the bundler starts from.
for (const [name, packages] of Object.entries(EDITOR)) {
  const lines = Object.entries(packages).map(([from, names]) => `export { ${names} } from "${from}";\n`);
  writeFileSync(`${outdir}/${name}.d.ts`, lines.join(""));
}
const { metafile } = await build({
  entryPoints: Object.keys(EDITOR).map((name) => ({ in: `${outdir}/${name}.d.ts`, out: name })),
  outdir,
  loader: { ".d.ts": "js" },
  bundle: true,
  splitting: true,
  minify: true,
  format: "esm",
  target: "es2023",
  chunkNames: "shared-[hash]",
  banner: { js: "// Written by `make vendor`. LICENSE names the packages and their versions." },
  metafile: true,
});

const folders = Object.keys(metafile.inputs).flatMap((file) => /^node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []);
const licences = [...new Set(folders)].sort().map((folder) => {
  const { name, version } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
  const file = readdirSync(folder).find((one) => one.startsWith("LICENSE"));
  return `${name} ${version}\n\n${readFileSync(`${folder}/${file}`, "utf8").trim()}\n`;
});
writeFileSync(`${outdir}/LICENSE`, licences.join(`\n${"-".repeat(80)}\n\n`));
