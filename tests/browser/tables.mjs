// Made-up tables, the same on every run.

/** A source of standard normal numbers. */
export function normals() {
  let seed = 1;
  const uniform = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  return () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
}

/**
 * @param {string} header
 * @param {number} count
 * @param {(normal: () => number, row: number) => (string | number)[]} cellsOf
 */
export function madeTable(header, count, cellsOf) {
  const normal = normals();
  return [header, ...Array.from({ length: count }, (_, row) => cellsOf(normal, row))].join("\n");
}
