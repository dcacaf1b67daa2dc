// Hands a picture over: as a file, or as the command that draws it.

import { element } from "./dom.js";

export function download(blob, name) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name.replace(/[^\p{L}\p{N}._-]+/gu, "_") }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Each column has a `label`, a `unit` and `values`. As in `openpmd export`, a spreadsheet finds no formula in a name. */
export function csv(columns) {
  const header = columns.map(({ label, unit }) =>
    (unit ? `${label} (${unit})` : label).replace(/(^|[;\n\r\t])(?=[\s"]*[=+\-@])/g, "$1'"),
  );
  const cell = (value) => (value === Number.NEGATIVE_INFINITY ? "-1E999" : String(value));
  const rows = Array.from(columns[0].values, (_, row) => columns.map(({ values }) => cell(values[row])).join(","));
  return new Blob([[d3.csvFormatRow(header), ...rows, ""].join("\n")], { type: "text/csv" });
}

/** Joins words for a POSIX shell. A list among them holds the arguments of an export, and stands for its values. */
export function commandLine(words) {
  const quoted = (word) => (/^[\w%+,./:=@-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);
  const valuesOf = (source) => `"$(${commandLine(["openpmd", "export", ...source])} | tail -n +2 | paste -sd, -)"`;
  return words.map((word) => (Array.isArray(word) ? valuesOf(word) : quoted(String(word)))).join(" ");
}
