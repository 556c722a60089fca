// Reads the format of pack.h. Equal values come out as one shared object: never change them.

function unpack(entries) {
  const values = [];
  for (const entry of entries) {
    if (!Array.isArray(entry)) {
      values.push(entry);
      continue;
    }
    const items = entry.slice(1).map((index) => values[index]);
    const keys = values[entry[0]];
    values.push(keys ? Object.fromEntries(keys.map((key, i) => [key, items[i]])) : items);
  }
  return values.at(-1);
}
