// The protocol's fields, and the little of DER that they need.
"use strict";

const { Refusal } = require("./adapter.cjs");

/** @param {Buffer[]} fields */
function joinFields(fields) {
  return Buffer.concat(
    fields.flatMap((field) => {
      const length = Buffer.alloc(4);
      length.writeUInt32BE(field.length);
      return [length, field];
    }),
  );
}

/** @param {Buffer} data */
function splitFields(data) {
  const fields = [];
  for (let start = 0; start < data.length; ) {
    const end = start + 4 + data.readUInt32BE(start);
    if (end > data.length) throw new Refusal("a field of the key is cut short");
    fields.push(data.subarray(start + 4, end));
    start = end;
  }
  return fields;
}

/**
 * The bodies of the elements that follow each other in `der`.
 * @param {Buffer} der
 */
function derBodies(der) {
  const bodies = [];
  for (let at = 0; at < der.length; ) {
    const lengthBytes = der[at + 1] < 0x80 ? 0 : der[at + 1] - 0x80;
    const start = at + 2 + lengthBytes;
    at = start + (lengthBytes ? der.readUIntBE(at + 2, lengthBytes) : der[at + 1]);
    bodies.push(der.subarray(start, at));
  }
  return bodies;
}

module.exports = { derBodies, joinFields, splitFields };
