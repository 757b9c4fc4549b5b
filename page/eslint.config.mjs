import js from "@eslint/js";

export default [
  js.configs.recommended,
  {
    files: ["*.js"],
    languageOptions: {sourceType: "script"},
    rules: {
      // The files share one scope in the page. tsc sees them together, and finds unknown names.
      "no-undef": "off",
      "eqeqeq": ["error", "always", {null: "ignore"}],
      "no-var": "error",
      "prefer-const": "error",
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map(
          property => ({property, message: "Labels must stay text: use element()."})),
      ],
    },
  },
];
