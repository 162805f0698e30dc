// Checks that the page uses nothing that Safari 16.0 lacks. In this folder: npm ci && npm test

import { createRequire } from "node:module";
import css from "@eslint/css";
import es from "eslint-plugin-es-x";

const { api, javascript } = createRequire(import.meta.url)("@mdn/browser-compat-data");
const message = "Safari 16.0 lacks it.";

function lacking({ __compat }) {
  const added = [__compat?.support.safari].flat()[0]?.version_added;
  return !(parseFloat(`${added}`.replace("≤", "")) <= 16);
}

// eslint-plugin-compat knows no static members, such as AbortSignal.any, so these lists come straight from MDN's data.
const membersOf = (objects) => Object.entries(objects).flatMap(([object, own]) => Object.entries(own).map(([name, data]) => ({ object, name, lacks: lacking(data) })));
const members = membersOf({ ...api, ...javascript.builtins });
const present = new Set(members.filter(({ lacks }) => !lacks).map(({ name }) => name.replace("_static", "")));
const globals = Object.keys(api).filter((name) => lacking(api[name]));
const statics = members.filter(({ name, lacks }) => lacks && name.endsWith("_static"));
// With no types to go by, a member counts if its name has several words and no interface of Safari's has it.
const others = new Set(members.map(({ name }) => name).filter((name) => /^[a-z]+[A-Z][a-zA-Z]*$/.test(name) && !present.has(name)));

export default [
  { files: ["**/*.js"], ...es.configs["flat/restrict-to-es2022"] },
  {
    files: ["**/*.js"],
    rules: {
      "es-x/no-class-static-block": "error", // These two are older than ES2023, yet came with Safari 16.4.
      "es-x/no-regexp-lookbehind-assertions": "error",
      "no-restricted-globals": ["error", ...globals.map((name) => ({ name, message }))],
      "no-restricted-properties": [
        "error",
        ...statics.map(({ object, name }) => ({ object, property: name.replace("_static", ""), message })),
        ...[...others].map((property) => ({ property, message })),
      ],
    },
  },
  {
    files: ["**/*.css"],
    plugins: { css },
    language: "css/css",
    rules: {
      // What every browser had in 2022, and a few more things that Safari had.
      "css/use-baseline": ["error", { available: 2022, allowSelectors: ["has"], allowProperties: ["accent-color", "outline", "user-select"], allowFunctions: ["fit-content"] }],
    },
  },
];
