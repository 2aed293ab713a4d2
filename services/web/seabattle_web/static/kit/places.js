// Finds the places in an author's files that a compiler's or a crash's message names.

/**
 * @typedef {object} Place
 * @property {string} file One of her paths.
 * @property {number} line From 1, as the column is.
 * @property {number | undefined} column
 * @property {number} start Where in the text it is written.
 * @property {number} end
 */

/** @typedef {{file: string, start: number}} Named */

// What follows a file's name: `:3`, `:3:14`, or Python's `", line 3`.
const NUMBERS = /(?<=\.[A-Za-z+]{1,4})(?::(\d{1,7})(?::(\d{1,7}))?|("?), line (\d{1,7}))(?!\d)/g;
// The JDK's own frames have a module and a slash before the class, so they do not match.
const JAVA_FRAME = /\bat (?:app\/\/)?((?:[^\s./()]+\.)*)[^\s./()]+\.[^\s./()]+\(([^/()]+\.java)$/;
const SANDBOX = /^\/(bot|source)\//;
const BEFORE_A_PATH = /[\s"'(]/;
const LONGEST_PATH = 600;

/**
 * A path as she knows it. One outside her folder keeps its leading slash or dots.
 * @type {(written: string) => string}
 */
function ownPath(written) {
  let path = written;
  try {
    if (path.startsWith("file://")) path = decodeURIComponent(path.slice("file://".length));
  } catch {
    return written;
  }
  const parts = /** @type {string[]} */ ([]);
  for (const part of path.replace(SANDBOX, "").split("/")) {
    if (part === ".." && parts.at(-1) && parts.at(-1) !== "..") parts.pop();
    else if (part !== ".") parts.push(part);
  }
  return parts.join("/");
}

/**
 * A path may hold spaces, so the longest ending of `before` that is one of hers is taken.
 * @type {(before: string, files: Set<string>) => Named | undefined}
 */
function pathAtEnd(before, files) {
  for (let start = 0; start < before.length; start++) {
    if (start > 0 && !BEFORE_A_PATH.test(before[start - 1])) continue;
    const file = ownPath(before.slice(start));
    if (files.has(file)) return { file, start };
  }
}

/** @type {(before: string, files: Set<string>) => Named | undefined} */
function quotedPath(before, files) {
  const start = before.lastIndexOf('"') + 1;
  const file = ownPath(before.slice(start));
  return files.has(file) ? { file, start } : undefined;
}

/**
 * A frame has only the file's own name, and its package tells the folder. javac also takes a file that lies outside
 * its package's folder, so a name alone will do where no jar could have the same.
 * @type {(before: string, files: Set<string>) => Named | undefined}
 */
function javaFrame(before, files) {
  const [, inPackage, name] = JAVA_FRAME.exec(before) ?? [];
  if (!name) return;
  const all = [...files].sort((one, other) => one.length - other.length);
  const endingIn = (/** @type {string} */ end) => all.filter((path) => `/${path}`.endsWith(`/${end}`));
  const namesakes = all.some((path) => path.endsWith(".jar")) ? [] : endingIn(name);
  const file = endingIn(inPackage.replaceAll(".", "/") + name)[0] ?? (namesakes.length === 1 && namesakes[0]);
  return file ? { file, start: before.length - name.length } : undefined;
}

/** @type {(text: string) => boolean} */
export const namesALine = (text) => text.search(NUMBERS) >= 0;

/**
 * The places in `text` that name one of `files`, in their order. A library's file of the same name is not one.
 * @type {(text: string, files: Iterable<string>) => Place[]}
 */
export function placesIn(text, files) {
  const [own, places] = [new Set(files), /** @type {Place[]} */ ([])];
  let searched = 0;
  for (const { 0: numbers, 1: line, 2: column, 3: quote, 4: pythonsLine, index } of text.matchAll(NUMBERS)) {
    const near = text.slice(Math.max(searched, index - LONGEST_PATH), index);
    const before = near.slice(near.lastIndexOf("\n") + 1);
    const isFrame = before.endsWith(".java") && text[index + numbers.length] === ")";
    const named = (quote ? quotedPath : isFrame ? javaFrame : pathAtEnd)(before, own);
    searched = index + numbers.length;
    const number = Number(line ?? pythonsLine);
    if (!named || number === 0) continue;
    const start = index - before.length + named.start - (quote ? 1 : 0);
    places.push({ file: named.file, line: number, column: Number(column) || undefined, start, end: searched });
  }
  return places;
}
