import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { Appender, lastRecord, readJsonLines } from "../../src/common/json-lines.js";
import { readLines, readText } from "../../src/common/lines.js";
import { scratchFile, toJsonLines } from "../support/files.js";

const RECORDS = [{ a: "é木" }, { b: ["}", "😀"] }, { c: 3 }];

function read(path) {
  const records = [];
  return { torn: readJsonLines(path, (record) => records.push(record)), records };
}

test.each([0, 4096])(
  "a file cut at any byte, with %i NULs after it, keeps its whole records and goes on",
  (nuls) => {
    const whole = Buffer.from(toJsonLines(RECORDS));
    for (let size = 0; size <= whole.length; size++) {
      const path = scratchFile("cut.jsonl", Buffer.concat([whole.subarray(0, size), Buffer.alloc(nuls)]));
      const kept = RECORDS.filter(
        (_, at) => Buffer.byteLength(toJsonLines(RECORDS.slice(0, at + 1))) <= size + 1,
      );
      const { records, torn } = read(path);
      expect(records).toEqual(kept);
      new Appender(path, torn).writeAndClose('{"d":4}\n');
      expect(readFileSync(path, "utf8")).toBe(toJsonLines([...kept, { d: 4 }]));
    }
  },
);

test.each([
  ['{"a":1}\n{"b"\n{"c":3}\n', 2],
  ['{"a":1}\n\0\0\n{"c":3}\n', 2],
  ['{"a":1}\n{"b":oops}', 2],
  ["my notes", 1],
])("%j is damaged, and not torn", (text, line) => {
  expect(() => read(scratchFile("bad.jsonl", text))).toThrow(`line ${line}: this is not valid JSON`);
});

test("the last record is the last ended line", () => {
  expect(lastRecord(scratchFile("a.jsonl", `${toJsonLines(RECORDS)}{"d":`))).toEqual({ c: 3 });
});

// Long enough for characters to lie across the pieces in which a file is read.
const TEXT = "\uFFFD 😀 木 é\n".repeat(20_000);

test.each([
  ["UTF-8", Buffer.from(TEXT)],
  ["UTF-8 with a mark", Buffer.from(`\uFEFF${TEXT}`)],
  ["UTF-16", Buffer.from(`\uFEFF${TEXT}`, "utf16le")],
  ["gzipped big-endian UTF-16", gzipSync(Buffer.from(`\uFEFF${TEXT}`, "utf16le").swap16())],
])("text in %s reads the same, U+FFFD included", (_, bytes) => {
  const path = scratchFile("text", bytes);
  expect(readText(path)).toBe(TEXT);
  expect(Array.from(readLines(path), ({ text }) => `${text}\n`).join("")).toBe(TEXT);
});

test("bytes that are no text are refused with their line", () => {
  expect(() => readText(scratchFile("text", Buffer.from("a\n\ncafé\n", "latin1")))).toThrow(
    "line 3: the text is not UTF-8",
  );
});
