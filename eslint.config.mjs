import { readFileSync } from "node:fs";

import js from "@eslint/js";
import globals from "globals";

// The files that the type check leaves out are left out here too.
const { exclude } = JSON.parse(readFileSync(new URL("tsconfig.json", import.meta.url), "utf8"));

export default [
  { ignores: [".venv", "dist", "**/static/vendor", ...exclude] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-shadow": "error", "no-var": "error", "prefer-const": "error" } },
  { files: ["**/static/**"], languageOptions: { globals: globals.browser } },
  { ignores: ["**/static/**"], languageOptions: { globals: globals.node } },
];
