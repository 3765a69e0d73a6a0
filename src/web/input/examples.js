// The built-in examples. Their files are those of examples/data/.

/**
 * @typedef {object} Example
 * @property {string} title
 * @property {string} about
 * @property {string} sketch The name of its picture in sketches/.
 * @property {string} url
 * @property {string} credit
 * @property {"gmm" | "rvm"} method
 * @property {string[]} [columns] By default, those that the service would take.
 * @property {Record<string, string>} [fields] Values for the form's fields, by name.
 * @property {object} [start] A mixture for EM to start from.
 */

const FAITHFUL = { url: "web/examples/faithful.csv", credit: "Azzalini and Bowman 1990; Härdle 1991" };

/** Two round components that lie across the two groups, as in figure 9.8 of Bishop 2006, in the data's own units. */
const POOR_START = {
  weights: [0.5, 0.5],
  means: [
    [2, 82],
    [5, 58],
  ],
  variances: [
    [0.5, 72],
    [0.5, 72],
  ],
};

/** @type {Example[]} */
export const EXAMPLES = [
  {
    title: "Old Faithful",
    about: "Watch EM recover from a poor start",
    sketch: "groups",
    ...FAITHFUL,
    method: "gmm",
    fields: { components: "2", accelerate: "false" },
    start: POOR_START,
  },
  {
    title: "Eruptions",
    about: "One column, and the density that fits it",
    sketch: "density",
    ...FAITHFUL,
    method: "gmm",
    columns: ["eruptions"],
  },
  {
    title: "Iris",
    about: "Four columns: how many groups are there?",
    sketch: "search",
    url: "web/examples/iris.csv",
    credit: "Anderson 1935; Fisher 1936",
    method: "gmm",
  },
  {
    title: "Penguins",
    about: "Measures and categories, with gaps",
    sketch: "profile",
    url: "web/examples/penguins.csv",
    credit: "Gorman, Williams and Fraser 2014",
    method: "gmm",
    columns: ["island", "bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"],
  },
  {
    title: "Sine",
    about: "A curve with error bars, from ten points",
    sketch: "curve",
    url: "web/examples/sine.csv",
    credit: "Bishop 2006",
    method: "rvm",
  },
  {
    title: "Ripley’s classes",
    about: "Two classes, and the line between them",
    sketch: "classes",
    url: "web/examples/ripley-train.csv",
    credit: "Ripley 1994",
    method: "rvm",
  },
];
