// Ends the search index, and unpacks it. A function's name comes in three parts: its scope, its own
// name and its parameters. A part is a string the first time, and then that string's number.
{
  /** @type {string[]} */
  const parts = [];

  /** @param {string | number} part */
  const textOfPart = (part) => (typeof part === "number" ? parts[part] : (parts.push(part), part));

  for (const file of Reflect.get(window, "covfoldIndex")) {
    const packed = file[2];
    file[2] = [];
    for (let i = 0; i < packed.length; i += 4) {
      const name = textOfPart(packed[i]) + textOfPart(packed[i + 1]) + textOfPart(packed[i + 2]);
      file[2].push(name, packed[i + 3]);
    }
  }
}
