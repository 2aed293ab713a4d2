// Writes an uncompressed tar, in GNU's form, which has room for a long path.

const BLOCK = 512;
const NAME_BYTES = 100;
const AT = { mode: 100, size: 124, checksum: 148, type: 156, magic: 257 };
const [FILE, LONG_NAME] = ["0", "L"];

/** @type {(text: string) => Uint8Array<ArrayBuffer>} */
const utf8 = (text) => new TextEncoder().encode(text);

/** @type {(value: number, digits: number) => Uint8Array} */
const octal = (value, digits) => utf8(`${value.toString(8).padStart(digits, "0")}\0`);

/** @type {(name: Uint8Array, type: string, content: Blob) => BlobPart[]} */
function member(name, type, content) {
  const header = new Uint8Array(BLOCK);
  header.set(name.subarray(0, NAME_BYTES));
  header.set(octal(0o644, 7), AT.mode);
  header.set(octal(content.size, 11), AT.size);
  header.set(utf8(type), AT.type);
  header.set(utf8("ustar  "), AT.magic);
  // The checksum counts its own field as spaces.
  header.set(utf8(" ".repeat(8)), AT.checksum);
  const checksum = header.reduce((sum, byte) => sum + byte);
  header.set(octal(checksum, 6), AT.checksum);
  return [header, content, new Uint8Array((BLOCK - (content.size % BLOCK)) % BLOCK)];
}

/** @type {(files: Map<string, Blob>) => Blob} */
export function tarOf(files) {
  const members = [...files].flatMap(([path, content]) => {
    const name = utf8(path);
    const long = name.length > NAME_BYTES ? member(utf8("././@LongLink"), LONG_NAME, new Blob([name, "\0"])) : [];
    return [...long, ...member(name, FILE, content)];
  });
  return new Blob([...members, new Uint8Array(2 * BLOCK)]);
}
