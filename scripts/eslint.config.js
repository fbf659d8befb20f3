// For scripts/lint. Paths are relative to the checkout.

const js = require("@eslint/js");
const globals = require("globals");
const typescript = require("typescript-eslint");

const named = (...names) => Object.fromEntries(names.map((name) => [name, "readonly"]));
const scope = (files, sourceType, known) => ({files, languageOptions: {sourceType, globals: known}});

module.exports = [
  js.configs.recommended,
  // What the oldest browsers in docs/browser.md can read.
  {languageOptions: {ecmaVersion: 2022}, rules: {"eqeqeq": "error", "no-shadow": "error", "prefer-const": "error"}},
  ...typescript.configs.recommended.map((config) => ({...config, files: ["**/*.ts"]})),
  {files: ["**/*.ts"], rules: {"no-shadow": "off", "@typescript-eslint/no-shadow": "error"}},
  scope(["app/web/site/*.js"], "module", globals.browser),
  scope(["app/web/site/page.js"], "module", named("showProblem")),
  scope(["app/web/site/offline.js"], "script", globals.serviceworker),
  // It must run in the browsers that it turns away.
  {files: ["app/web/site/loader.js"], languageOptions: {ecmaVersion: 5, sourceType: "script"}},
  scope(["app/web/library.js"], "script", {
    ...globals.browser,
    ...named("addToLibrary", "GL", "HEAP32", "HEAPF64", "HEAPU8", "Module", "UTF8ToString"),
    foundImage: "writable",
  }),
  // The tests hand some of their functions to the browser.
  scope(["tests/web/*.js", "scripts/*.js"], "commonjs", {...globals.node, ...globals.browser}),
  scope(["tests/web/seed.js"], "script", named("ENV", "Module")),
];
