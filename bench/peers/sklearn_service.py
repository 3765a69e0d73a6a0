"""fitd's fit and predict routes as they would be written for speed with scikit-learn, FastAPI and orjson.

Bodies skip pydantic, and arrays go out through orjson's numpy path with no lists in between."""
from io import BytesIO

import numpy as np
import orjson
from fastapi import FastAPI, Request, Response
from sklearn.mixture import GaussianMixture

app = FastAPI()


def reply(**members: object) -> Response:
    return Response(orjson.dumps(members, option=orjson.OPT_SERIALIZE_NUMPY), media_type="application/json")


@app.get("/healthz")
async def health() -> Response:
    return reply()


@app.post("/v1/gmm/fit")
async def fit(request: Request) -> Response:
    body = orjson.loads(await request.body())
    cells = np.array(body.pop("data"), dtype=np.float64)
    mixture = GaussianMixture(body["components"], random_state=0).fit(cells)
    responsibilities = np.ascontiguousarray(mixture.predict_proba(cells))
    rows, columns = cells.shape
    log_likelihood = mixture.score(cells) * rows
    free = body["components"] * (1 + columns + columns * (columns + 1) // 2) - 1
    return reply(model={"weights": mixture.weights_, "means": mixture.means_, "covariances": mixture.covariances_},
                 rows=rows, iterations=mixture.n_iter_, converged=mixture.converged_, log_likelihood=log_likelihood,
                 bic=free * np.log(rows) - 2 * log_likelihood, aic=2 * free - 2 * log_likelihood,
                 labels=responsibilities.argmax(axis=1), responsibilities=responsibilities)


@app.post("/arrays/v1/gmm/fit")
async def fit_arrays(request: Request, components: int) -> Response:
    """.npy in and .npz out."""
    cells = np.load(BytesIO(await request.body()))
    mixture = GaussianMixture(components, random_state=0).fit(cells)
    responsibilities, archive = mixture.predict_proba(cells), BytesIO()
    np.savez(archive, weights=mixture.weights_, means=mixture.means_, covariances=mixture.covariances_,
             log_likelihood=mixture.score(cells) * len(cells), labels=responsibilities.argmax(axis=1),
             responsibilities=responsibilities)
    return Response(archive.getvalue(), media_type="application/x-npz")


@app.post("/v1/gmm/predict")
async def predict(request: Request) -> Response:
    body = orjson.loads(await request.body())
    cells, model = np.array(body.pop("data"), dtype=np.float64), body["model"]
    mixture = GaussianMixture(len(model["weights"]))
    mixture.weights_, mixture.means_ = np.array(model["weights"]), np.array(model["means"])
    mixture.precisions_cholesky_ = np.linalg.inv(np.linalg.cholesky(model["covariances"])).transpose(0, 2, 1)
    responsibilities = np.ascontiguousarray(mixture.predict_proba(cells))
    log_density = mixture.score_samples(cells)
    return reply(log_likelihood=log_density.sum(), labels=responsibilities.argmax(axis=1),
                 responsibilities=responsibilities, log_density=log_density)
