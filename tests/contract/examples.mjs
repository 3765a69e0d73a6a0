// The examples of openapi.yaml, made by asking the service.
import { readFileSync } from "node:fs";
import { send } from "../support/client.mjs";
import { post, postJson, result } from "./requests.mjs";

const ERUPTIONS = {
  eruptions: [3.6, 1.8, 3.333, 2.283, 4.533, 2.883, 4.7, 3.6, 1.95, 4.35, 1.833, 3.917, 4.2, 1.75],
  waiting: [79, 54, 74, 62, 85, 55, 88, 85, 51, 85, 54, 84, 78, 47],
};

function sinePoints() {
  const [, ...lines] = readFileSync("examples/data/sine.csv", "utf8").trim().split("\n");
  const [x, t] = [0, 1].map((column) => lines.map((line) => Number(line.split(",")[column])));
  return { x, t };
}

/**
 * @param {string} url
 * @returns {Promise<Record<string, {summary: string, value: unknown}>>} By their names under components/examples.
 */
export async function makeExamples(url) {
  /** @type {Record<string, {summary: string, value: unknown}>} */
  const examples = {};

  /** @type {(name: string, path: string, summary: string, value: object) => Promise<any>} */
  async function add(name, path, summary, value) {
    const reply = await result(url, postJson(path, value));
    examples[`${name}Request`] = { summary, value };
    examples[`${name}Reply`] = { summary, value: reply };
    return reply;
  }

  const mixture = await add("GmmFit", "/v1/gmm/fit", "Two kinds of eruption of Old Faithful", {
    data: ERUPTIONS,
    components: 2,
    decimals: 3,
  });
  await add("GmmPredict", "/v1/gmm/predict", "A missing wait, and an outlier", {
    model: mixture.model,
    data: { eruptions: [2.1, 4.4], waiting: [null, 55] },
    include: ["labels", "tail_probability", "imputed"],
    decimals: 3,
  });
  await add("GmmSample", "/v1/gmm/sample", "Three made-up eruptions", { model: mixture.model, rows: 3, decimals: 2 });

  const rvm = await add("RvmFit", "/v1/rvm/fit", "Ten noisy points of a sine", {
    data: sinePoints(),
    target: "t",
    gamma: 11,
  });
  await add("RvmPredict", "/v1/rvm/predict", "One point among the training rows, and one far from them", {
    model: rvm.model,
    data: { x: [0.25, 3] },
    decimals: 3,
  });
  await add("Table", "/v1/table", "Records with a name and a missing cell", {
    data: [
      { species: "setosa", petal: 1.4 },
      { species: "virginica", petal: "NA" },
      { species: "versicolor", petal: "4.7" },
    ],
  });

  const refusal = await send(url, post("/v1/gmm/fit", "text/csv", "eruptions,waiting\n3.6,79\n1.8,5A\n3.333,74\n"));
  examples.Unusable = { summary: "A mistyped cell in a CSV file", value: JSON.parse(refusal.body) };
  return examples;
}
