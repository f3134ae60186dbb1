"use strict";

const { configs } = require("@eslint/js");

module.exports = [
  configs.recommended,
  {
    languageOptions: { sourceType: "commonjs" },
    // tsc knows Node's globals, and reports undefined names.
    rules: { "no-undef": "off", eqeqeq: "error", "prefer-const": "error", strict: "error" },
  },
];
