// A user's program, on a client that is typed by openapi.yaml. It fits and uses both kinds of model.
import createClient from "openapi-fetch";
import type { components, paths } from "./fitd.js";

// openapi-fetch has only the specification's types, so it must be told that a list in a query has commas.
const querySerializer = { array: { style: "form", explode: false } } as const;
const connect = (baseUrl: string) => createClient<paths, `application/${string}json`>({ baseUrl, querySerializer });

export async function cluster(baseUrl: string, rows: number[][], newRows: number[][]) {
  const fitd = connect(baseUrl);
  const fit = await fitd.POST("/v1/gmm/fit", {
    params: { query: { components: [1, 2] } },
    body: { data: rows, covariance: "full" },
  });
  if (fit.error) throw new Error(fit.error.detail);

  const prediction = await fitd.POST("/v1/gmm/predict", { body: { model: fit.data.model, data: newRows } });
  if (prediction.error) throw new Error(prediction.error.detail);

  const logLikelihood: number = fit.data.log_likelihood;
  return { logLikelihood, labels: prediction.data.labels };
}

export async function regress(baseUrl: string, records: { x: number; t: number }[], x: number[]) {
  const fitd = connect(baseUrl);
  const fit = await fitd.POST("/v1/rvm/fit", { body: { data: records, target: "t" } });
  if (fit.error) throw new Error(fit.error.detail);

  const prediction = await fitd.POST("/v1/rvm/predict", { body: { model: fit.data, data: { x } } });
  if (prediction.error) throw new Error(prediction.error.detail);
  return "mean" in prediction.data ? prediction.data.mean : [];
}

export async function makeMistakes(baseUrl: string) {
  const bodies: components["schemas"]["GmmFitRequest"][] = [
    // @ts-expect-error: there is no such option.
    { data: [1, 2, 4], n_components: 1 },
    // @ts-expect-error: there is no such criterion.
    { data: [1, 2, 4], criterion: "r2" },
  ];
  const replies = await Promise.all(bodies.map((body) => connect(baseUrl).POST("/v1/gmm/fit", { body })));
  return replies.map(({ error }) => error?.field);
}
