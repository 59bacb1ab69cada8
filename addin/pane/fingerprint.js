// Tells whether two copies of a workbook hold the same, without unpacking them.

const DIRECTORY_END = 0x06054b50; // the signature of a zip file's last record
const DIRECTORY_ENTRY = 0x02014b50;

/** The names and checksums of a workbook's parts, but for those that record when it was saved.
 * @param {File} file */
export async function fingerprint(file) {
  const bytes = new DataView(await file.arrayBuffer());
  let end = bytes.byteLength - 22;
  while (end > 0 && bytes.getUint32(end, true) !== DIRECTORY_END) end--;
  const parts = [];
  let at = end > 0 ? bytes.getUint32(end + 16, true) : end;
  while (at < end && bytes.getUint32(at, true) === DIRECTORY_ENTRY) {
    const [name, extra, comment] = [28, 30, 32].map((field) => bytes.getUint16(at + field, true));
    const part = new TextDecoder().decode(new Uint8Array(bytes.buffer, at + 46, name));
    if (!part.startsWith("docProps/")) parts.push(`${part} ${bytes.getUint32(at + 16, true)}`);
    at += 46 + name + extra + comment;
  }
  return parts.length ? parts.sort().join() : String(Math.random()); // what cannot be read is like nothing else
}
