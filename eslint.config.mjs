import js from "@eslint/js";
import globals from "globals";

const NOT_SOURCE = [".venv/", ".platforms/", "build/", "dist/", "results/"];

// These are older than the linter. Every other script is linted, so don't add to this list.
const OLDER_SCRIPTS = [
  "arena/league/web/static/final.js",
  "arena/league/web/static/gestures.js",
  "arena/league/web/static/paging.js",
  "arena/league/web/static/play.js",
  "arena/league/web/static/replay.js",
  "arena/league/web/static/site.js",
  "arena/league/web/static/watch.js",
  "arena/report/templates/page.js",
];

export default [
  { ignores: [...NOT_SOURCE, ...OLDER_SCRIPTS] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "no-multi-assign": "error",
      "no-nested-ternary": "error",
      "no-return-assign": ["error", "always"],
      "no-shadow": "error",
      "no-var": "error",
      "prefer-const": "error",
    },
  },
  {
    files: ["arena/languages/starters/*.js", "tests/languages/**/*.js"],
    languageOptions: { globals: globals.node, sourceType: "commonjs" },
  },
];
