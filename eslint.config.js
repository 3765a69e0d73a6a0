// ESLint's rules for all of the project's JavaScript.
import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["build/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-shadow": "error", "no-var": "error", "prefer-const": "error" } },
  { files: ["**/*.mjs"], languageOptions: { globals: globals.nodeBuiltin } },
  { files: ["src/web/**", "tests/browser/**", "tests/desktop/**"], languageOptions: { globals: globals.browser } },
];
