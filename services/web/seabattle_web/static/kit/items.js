// A browser gives dropped files as a tree, and picked ones as a list of paths. Here both become items.

/**
 * What was dropped or picked. A folder is listed only if it is wanted.
 * @typedef {{name: string, file: () => Promise<File>} | {name: string, list: () => Promise<Item[]>}} Item
 */

/** @type {(file: File) => Item} */
const fileItem = (file) => ({ name: file.name, file: async () => file });

/** @type {(folder: FileSystemDirectoryEntry) => Promise<Item[]>} */
async function listing(folder) {
  const [reader, items] = [folder.createReader(), /** @type {Item[]} */ ([])];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!batch.length) return items;
    items.push(...batch.map(entryItem));
  }
}

/** @type {(entry: FileSystemEntry) => Item} */
function entryItem(entry) {
  const { name } = entry;
  if (entry.isDirectory) return { name, list: () => listing(/** @type {FileSystemDirectoryEntry} */ (entry)) };
  const source = /** @type {FileSystemFileEntry} */ (entry);
  return { name, file: () => new Promise((resolve, reject) => source.file(resolve, reject)) };
}

/**
 * It must be called within the drop's event, after which the browser empties `transfer`.
 * @type {(transfer: DataTransfer) => Item[]}
 */
export const dropped = (transfer) =>
  [...transfer.items].flatMap((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry?.isDirectory ? entryItem(entry) : file ? fileItem(file) : [];
  });

/**
 * Those of `files` that lie so many folders deep, and the folders there that hold the rest.
 * @type {(files: File[], depth?: number) => Item[]}
 */
export function picked(files, depth = 0) {
  /** @type {Map<string, File[]>} */
  const folders = new Map();
  const items = [];
  for (const file of files) {
    const folder = file.webkitRelativePath.split("/").slice(0, -1)[depth];
    if (folder === undefined) items.push(fileItem(file));
    else if (folders.has(folder)) folders.get(folder)?.push(file);
    else folders.set(folder, [file]);
  }
  return [...items, ...[...folders].map(([name, inside]) => ({ name, list: async () => picked(inside, depth + 1) }))];
}
