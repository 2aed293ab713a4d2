// The large folders that tools leave beside a bot. The arena drops these and more, in formats/hand_ins/junk.py.
// The page must leave out nothing that the arena would keep, or the same folder would have two hashes.

// In lower case.
export const ANYWHERE = [
  ...[".git", ".hg", ".svn", ".idea", ".vscode", ".vs", ".history", ".ipynb_checkpoints", "__macosx"],
  ...[".venv", "venv", "__pycache__", ".mypy_cache", ".pytest_cache", ".ruff_cache", ".hypothesis", ".tox", ".nox"],
  ...[".seabattle", "node_modules", ".gradle", "cmakefiles"],
];
const BUILDS = /^cmake-build-|\.dsym$/;
const ENVIRONMENT = ["bin", "include", "lib", "lib64", "share", "Include", "Lib", "Scripts"];

// A name, and those that are junk in the same folder. It is itself sent, for the arena to drop the rest by.
export const BESIDE = {
  "pyvenv.cfg": ENVIRONMENT,
  "conda-meta": [...ENVIRONMENT, "DLLs", "Library"],
  "Cargo.toml": ["target"],
  "CMakeCache.txt": ["_deps"],
};

/**
 * Of what one folder holds.
 * @type {<T extends {name: string}>(items: T[]) => T[]}
 */
export function withoutJunk(items) {
  const shown = Object.entries(BESIDE).flatMap(([sign, junk]) => (items.some(({ name }) => name === sign) ? junk : []));
  return items.filter(
    ({ name }) => !(shown.includes(name) || ANYWHERE.includes(name.toLowerCase()) || BUILDS.test(name.toLowerCase())),
  );
}
