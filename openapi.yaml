openapi: 3.1.0
info:
  title: fitd
  version: 0.2.0
  summary: Gaussian mixtures and relevance vector machines over HTTP.
  license: {name: GNU General Public License v3.0 or later, identifier: GPL-3.0-or-later}
  description: |
    Post a table and get a fitted `model`. The service keeps nothing: store the model and post it back, to any replica,
    to predict. On one kind of CPU, the same request always gets the same bytes, so a request is safe to repeat. A client
    that hangs up cancels its work.

    | body | where the table is | where the options are |
    |---|---|---|
    | JSON object | its member `data` | its other members, or the query string |
    | JSON array, JSON Lines, delimited text, a `.npy` file | the whole body | the query string |
    | `multipart/form-data` | its part `data`, as any of those | its other parts, or the query string |

    A body or a part may be gzip, with or without `Content-Encoding: gzip`. Its unpacked size counts against `--max-body`.

    In a query string or a form, write a list with commas (`columns=x,y`; `include=` is the empty list) and an object as
    JSON text. An unknown or repeated option is an error, so send a list as one parameter or part.

    `Accept` picks the form of the reply: JSON by default, `text/csv` for the per-row results alone,
    `application/x-npz` for them as NumPy arrays, or `text/event-stream` for a fit's progress.
    Errors are problem documents (RFC 9457), and an unknown path gets one with
    status 404. Every path also takes `OPTIONS`, and `HEAD` where it takes `GET`. Later releases may add members to
    replies, and codes to warnings and errors.
servers:
  - url: /
    description: The service that served this document.
security:
  - {}
  - token: []
tags:
  - {name: Mixtures, description: Gaussian mixtures fitted by expectation-maximisation (EM).}
  - {name: RVMs, description: Relevance vector machines for regression and classification.}
  - {name: Tables, description: How the service reads a table.}
  - {name: Service, description: 'Probes, metrics, this document and the web page.'}

paths:
  /v1/gmm/fit:
    post:
      operationId: fitMixture
      tags: [Mixtures]
      summary: Fit a mixture
      description: With no options, the automatic method chooses the number of components. Missing cells are integrated out.
      parameters:
        - $ref: '#/components/parameters/RequestId'
        - $ref: '#/components/parameters/method'
        - $ref: '#/components/parameters/components'
        - $ref: '#/components/parameters/tails'
        - $ref: '#/components/parameters/categorical'
        - $ref: '#/components/parameters/transform'
        - $ref: '#/components/parameters/effective_rows'
        - $ref: '#/components/parameters/covariance'
        - $ref: '#/components/parameters/criterion'
        - $ref: '#/components/parameters/init'
        - $ref: '#/components/parameters/starts'
        - $ref: '#/components/parameters/seed'
        - $ref: '#/components/parameters/gmm_max_iterations'
        - $ref: '#/components/parameters/gmm_tolerance'
        - $ref: '#/components/parameters/accelerate'
        - $ref: '#/components/parameters/regularization'
        - $ref: '#/components/parameters/unbiased'
        - $ref: '#/components/parameters/bootstrap'
        - $ref: '#/components/parameters/row_weights'
        - $ref: '#/components/parameters/known_labels'
        - $ref: '#/components/parameters/fit_include'
        - $ref: '#/components/parameters/decimals'
        - $ref: '#/components/parameters/columns'
        - $ref: '#/components/parameters/exclude'
        - $ref: '#/components/parameters/keep'
        - $ref: '#/components/parameters/delimiter'
        - $ref: '#/components/parameters/decimal_mark'
        - $ref: '#/components/parameters/header'
        - $ref: '#/components/parameters/missing'
        - $ref: '#/components/parameters/skip_lines'
        - $ref: '#/components/parameters/skip_footer'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              anyOf:
                - $ref: '#/components/schemas/GmmFitRequest'
                - $ref: '#/components/schemas/TableArray'
            examples:
              eruptions: {$ref: '#/components/examples/GmmFitRequest'}
          multipart/form-data:
            schema: {$ref: '#/components/schemas/GmmFitRequest'}
            encoding:
              components: {explode: false}
              categorical: {explode: false}
              covariance: {explode: false}
              row_weights: {explode: false}
              known_labels: {explode: false}
              include: {explode: false}
              columns: {explode: false}
              exclude: {explode: false}
              missing: {explode: false}
              keep: {explode: false}
          text/csv:
            schema: {$ref: '#/components/schemas/DelimitedText'}
          application/x-ndjson:
            schema: {$ref: '#/components/schemas/JsonLines'}
          application/x-npy:
            schema: {$ref: '#/components/schemas/NpyFile'}
      responses:
        '200':
          description: The result.
          headers:
            X-Request-Id: {$ref: '#/components/headers/RequestId'}
            Server-Timing: {$ref: '#/components/headers/ServerTiming'}
            Fitd-Warnings: {$ref: '#/components/headers/Warnings'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/GmmFitReply'}
              examples:
                eruptions: {$ref: '#/components/examples/GmmFitReply'}
            text/csv:
              schema: {$ref: '#/components/schemas/CsvReply'}
            application/x-npz:
              schema: {$ref: '#/components/schemas/NpzReply'}
            text/event-stream:
              schema: {$ref: '#/components/schemas/EventStream'}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/CrossSite'}
        '405': {$ref: '#/components/responses/WrongMethod'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '415': {$ref: '#/components/responses/Unsupported'}
        '422': {$ref: '#/components/responses/Unusable'}
        '431': {$ref: '#/components/responses/HeadTooLarge'}
        '503': {$ref: '#/components/responses/Unavailable'}
        '504': {$ref: '#/components/responses/TimedOut'}

  /v1/gmm/predict:
    post:
      operationId: predictMixture
      tags: [Mixtures]
      summary: Score rows with a mixture
      description: Labels, densities, outlier scores and imputed cells for new rows.
      parameters:
        - $ref: '#/components/parameters/RequestId'
        - $ref: '#/components/parameters/gmm_model'
        - $ref: '#/components/parameters/predict_include'
        - $ref: '#/components/parameters/decimals'
        - $ref: '#/components/parameters/columns'
        - $ref: '#/components/parameters/exclude'
        - $ref: '#/components/parameters/keep'
        - $ref: '#/components/parameters/delimiter'
        - $ref: '#/components/parameters/decimal_mark'
        - $ref: '#/components/parameters/header'
        - $ref: '#/components/parameters/missing'
        - $ref: '#/components/parameters/skip_lines'
        - $ref: '#/components/parameters/skip_footer'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              anyOf:
                - $ref: '#/components/schemas/GmmPredictRequest'
                - $ref: '#/components/schemas/TableArray'
            examples:
              eruptions: {$ref: '#/components/examples/GmmPredictRequest'}
          multipart/form-data:
            schema: {$ref: '#/components/schemas/GmmPredictRequest'}
            encoding:
              include: {explode: false}
              columns: {explode: false}
              exclude: {explode: false}
              missing: {explode: false}
              keep: {explode: false}
          text/csv:
            schema: {$ref: '#/components/schemas/DelimitedText'}
          application/x-ndjson:
            schema: {$ref: '#/components/schemas/JsonLines'}
          application/x-npy:
            schema: {$ref: '#/components/schemas/NpyFile'}
      responses:
        '200':
          description: The result.
          headers:
            X-Request-Id: {$ref: '#/components/headers/RequestId'}
            Server-Timing: {$ref: '#/components/headers/ServerTiming'}
            Fitd-Warnings: {$ref: '#/components/headers/Warnings'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/GmmPredictReply'}
              examples:
                eruptions: {$ref: '#/components/examples/GmmPredictReply'}
            text/csv:
              schema: {$ref: '#/components/schemas/CsvReply'}
            application/x-npz:
              schema: {$ref: '#/components/schemas/NpzReply'}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/CrossSite'}
        '405': {$ref: '#/components/responses/WrongMethod'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '415': {$ref: '#/components/responses/Unsupported'}
        '422': {$ref: '#/components/responses/Unusable'}
        '431': {$ref: '#/components/responses/HeadTooLarge'}
        '503': {$ref: '#/components/responses/Unavailable'}
        '504': {$ref: '#/components/responses/TimedOut'}

  /v1/gmm/sample:
    post:
      operationId: sampleMixture
      tags: [Mixtures]
      summary: Draw rows from a mixture
      description: The rows come in random order, each with the component that it was drawn from.
      parameters:
        - $ref: '#/components/parameters/RequestId'
        - $ref: '#/components/parameters/gmm_model'
        - $ref: '#/components/parameters/rows'
        - $ref: '#/components/parameters/seed'
        - $ref: '#/components/parameters/decimals'
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/GmmSampleRequest'}
            examples:
              eruptions: {$ref: '#/components/examples/GmmSampleRequest'}
          multipart/form-data:
            schema: {$ref: '#/components/schemas/GmmSampleRequest'}
      responses:
        '200':
          description: The result.
          headers:
            X-Request-Id: {$ref: '#/components/headers/RequestId'}
            Server-Timing: {$ref: '#/components/headers/ServerTiming'}
            Fitd-Warnings: {$ref: '#/components/headers/Warnings'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/GmmSampleReply'}
              examples:
                eruptions: {$ref: '#/components/examples/GmmSampleReply'}
            text/csv:
              schema: {$ref: '#/components/schemas/CsvReply'}
            application/x-npz:
              schema: {$ref: '#/components/schemas/NpzReply'}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/CrossSite'}
        '405': {$ref: '#/components/responses/WrongMethod'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '415': {$ref: '#/components/responses/Unsupported'}
        '422': {$ref: '#/components/responses/Unusable'}
        '431': {$ref: '#/components/responses/HeadTooLarge'}
        '503': {$ref: '#/components/responses/Unavailable'}
        '504': {$ref: '#/components/responses/TimedOut'}

  /v1/rvm/fit:
    post:
      operationId: fitRvm
      tags: [RVMs]
      summary: Fit a relevance vector machine
      description: >-
        With only a `target`, the fit takes text and missing cells, chooses its scales and widths, and validates itself.
        Numbers for `gamma`, or the solver `reestimate`, fit Tipping's original RVM, on complete numeric columns.
      parameters:
        - $ref: '#/components/parameters/RequestId'
        - $ref: '#/components/parameters/target'
        - $ref: '#/components/parameters/task'
        - $ref: '#/components/parameters/kernel'
        - $ref: '#/components/parameters/degree'
        - $ref: '#/components/parameters/gamma'
        - $ref: '#/components/parameters/noise_sd'
        - $ref: '#/components/parameters/categorical'
        - $ref: '#/components/parameters/transform'
        - $ref: '#/components/parameters/target_transform'
        - $ref: '#/components/parameters/validate'
        - $ref: '#/components/parameters/solver'
        - $ref: '#/components/parameters/row_weights'
        - $ref: '#/components/parameters/effective_rows'
        - $ref: '#/components/parameters/rvm_max_iterations'
        - $ref: '#/components/parameters/rvm_tolerance'
        - $ref: '#/components/parameters/seed'
        - $ref: '#/components/parameters/columns'
        - $ref: '#/components/parameters/exclude'
        - $ref: '#/components/parameters/delimiter'
        - $ref: '#/components/parameters/decimal_mark'
        - $ref: '#/components/parameters/header'
        - $ref: '#/components/parameters/missing'
        - $ref: '#/components/parameters/skip_lines'
        - $ref: '#/components/parameters/skip_footer'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              anyOf:
                - $ref: '#/components/schemas/RvmFitRequest'
                - $ref: '#/components/schemas/TableArray'
            examples:
              sine: {$ref: '#/components/examples/RvmFitRequest'}
          multipart/form-data:
            schema: {$ref: '#/components/schemas/RvmFitRequest'}
            encoding:
              target: {explode: false}
              gamma: {explode: false}
              categorical: {explode: false}
              row_weights: {explode: false}
              columns: {explode: false}
              exclude: {explode: false}
              missing: {explode: false}
          text/csv:
            schema: {$ref: '#/components/schemas/DelimitedText'}
          application/x-ndjson:
            schema: {$ref: '#/components/schemas/JsonLines'}
          application/x-npy:
            schema: {$ref: '#/components/schemas/NpyFile'}
      responses:
        '200':
          description: The result.
          headers:
            X-Request-Id: {$ref: '#/components/headers/RequestId'}
            Server-Timing: {$ref: '#/components/headers/ServerTiming'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/RvmFitReply'}
              examples:
                sine: {$ref: '#/components/examples/RvmFitReply'}
            text/event-stream:
              schema: {$ref: '#/components/schemas/EventStream'}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/CrossSite'}
        '405': {$ref: '#/components/responses/WrongMethod'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '415': {$ref: '#/components/responses/Unsupported'}
        '422': {$ref: '#/components/responses/Unusable'}
        '431': {$ref: '#/components/responses/HeadTooLarge'}
        '503': {$ref: '#/components/responses/Unavailable'}
        '504': {$ref: '#/components/responses/TimedOut'}

  /v1/rvm/predict:
    post:
      operationId: predictRvm
      tags: [RVMs]
      summary: Predict with a relevance vector machine
      description: A mean, a standard deviation and an interval for each row, or its class and the probability of each class.
      parameters:
        - $ref: '#/components/parameters/RequestId'
        - $ref: '#/components/parameters/rvm_model'
        - $ref: '#/components/parameters/variance'
        - $ref: '#/components/parameters/level'
        - $ref: '#/components/parameters/decimals'
        - $ref: '#/components/parameters/columns'
        - $ref: '#/components/parameters/exclude'
        - $ref: '#/components/parameters/keep'
        - $ref: '#/components/parameters/delimiter'
        - $ref: '#/components/parameters/decimal_mark'
        - $ref: '#/components/parameters/header'
        - $ref: '#/components/parameters/missing'
        - $ref: '#/components/parameters/skip_lines'
        - $ref: '#/components/parameters/skip_footer'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              anyOf:
                - $ref: '#/components/schemas/RvmPredictRequest'
                - $ref: '#/components/schemas/TableArray'
            examples:
              sine: {$ref: '#/components/examples/RvmPredictRequest'}
          multipart/form-data:
            schema: {$ref: '#/components/schemas/RvmPredictRequest'}
            encoding:
              columns: {explode: false}
              exclude: {explode: false}
              missing: {explode: false}
              keep: {explode: false}
          text/csv:
            schema: {$ref: '#/components/schemas/DelimitedText'}
          application/x-ndjson:
            schema: {$ref: '#/components/schemas/JsonLines'}
          application/x-npy:
            schema: {$ref: '#/components/schemas/NpyFile'}
      responses:
        '200':
          description: The result.
          headers:
            X-Request-Id: {$ref: '#/components/headers/RequestId'}
            Server-Timing: {$ref: '#/components/headers/ServerTiming'}
            Fitd-Warnings: {$ref: '#/components/headers/Warnings'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/RvmPredictReply'}
              examples:
                sine: {$ref: '#/components/examples/RvmPredictReply'}
            text/csv:
              schema: {$ref: '#/components/schemas/CsvReply'}
            application/x-npz:
              schema: {$ref: '#/components/schemas/NpzReply'}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/CrossSite'}
        '405': {$ref: '#/components/responses/WrongMethod'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '415': {$ref: '#/components/responses/Unsupported'}
        '422': {$ref: '#/components/responses/Unusable'}
        '431': {$ref: '#/components/responses/HeadTooLarge'}
        '503': {$ref: '#/components/responses/Unavailable'}
        '504': {$ref: '#/components/responses/TimedOut'}

  /v1/table:
    post:
      operationId: readTable
      tags: [Tables]
      summary: See how a table is read
      description: Its columns, which of them a fit would use, and its cells as numbers or text.
      parameters:
        - $ref: '#/components/parameters/RequestId'
        - $ref: '#/components/parameters/max_rows'
        - $ref: '#/components/parameters/row_indexes'
        - $ref: '#/components/parameters/columns'
        - $ref: '#/components/parameters/exclude'
        - $ref: '#/components/parameters/delimiter'
        - $ref: '#/components/parameters/decimal_mark'
        - $ref: '#/components/parameters/header'
        - $ref: '#/components/parameters/missing'
        - $ref: '#/components/parameters/skip_lines'
        - $ref: '#/components/parameters/skip_footer'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              anyOf:
                - $ref: '#/components/schemas/TableRequest'
                - $ref: '#/components/schemas/TableArray'
            examples:
              petals: {$ref: '#/components/examples/TableRequest'}
          multipart/form-data:
            schema: {$ref: '#/components/schemas/TableRequest'}
            encoding:
              row_indexes: {explode: false}
              columns: {explode: false}
              exclude: {explode: false}
              missing: {explode: false}
          text/csv:
            schema: {$ref: '#/components/schemas/DelimitedText'}
          application/x-ndjson:
            schema: {$ref: '#/components/schemas/JsonLines'}
          application/x-npy:
            schema: {$ref: '#/components/schemas/NpyFile'}
      responses:
        '200':
          description: The result.
          headers:
            X-Request-Id: {$ref: '#/components/headers/RequestId'}
            Server-Timing: {$ref: '#/components/headers/ServerTiming'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/TableReply'}
              examples:
                petals: {$ref: '#/components/examples/TableReply'}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/CrossSite'}
        '405': {$ref: '#/components/responses/WrongMethod'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '415': {$ref: '#/components/responses/Unsupported'}
        '422': {$ref: '#/components/responses/Unusable'}
        '431': {$ref: '#/components/responses/HeadTooLarge'}
        '503': {$ref: '#/components/responses/Unavailable'}
        '504': {$ref: '#/components/responses/TimedOut'}

  /healthz:
    get:
      operationId: checkHealth
      tags: [Service]
      summary: Is the process alive?
      security: []
      responses:
        '200':
          description: It is.
          headers:
            X-Request-Id: {$ref: '#/components/headers/RequestId'}
          content:
            text/plain:
              schema: {type: string}
        '405': {$ref: '#/components/responses/WrongMethod'}

  /readyz:
    get:
      operationId: checkReadiness
      tags: [Service]
      summary: Is it taking work?
      security: []
      responses:
        '200':
          description: It is, even if its queue is full.
          headers:
            X-Request-Id: {$ref: '#/components/headers/RequestId'}
          content:
            text/plain:
              schema: {type: string}
        '405': {$ref: '#/components/responses/WrongMethod'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /readyz/capacity:
    get:
      operationId: checkCapacity
      tags: [Service]
      summary: Is it taking work, with half of its memory free?
      security: []
      responses:
        '200':
          description: It is, so a balancer should prefer it to a replica that is only ready.
          headers:
            X-Request-Id: {$ref: '#/components/headers/RequestId'}
          content:
            text/plain:
              schema: {type: string}
        '405': {$ref: '#/components/responses/WrongMethod'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /metrics:
    get:
      operationId: getMetrics
      tags: [Service]
      summary: Metrics
      security: []
      responses:
        '200':
          description: Counters and gauges in Prometheus's text format.
          headers:
            X-Request-Id: {$ref: '#/components/headers/RequestId'}
          content:
            text/plain:
              schema: {type: string}
        '405': {$ref: '#/components/responses/WrongMethod'}

  /openapi.yaml:
    get:
      operationId: getSpecification
      tags: [Service]
      summary: This document
      security: []
      parameters:
        - $ref: '#/components/parameters/IfNoneMatch'
      responses:
        '200':
          description: The specification of the running release.
          headers:
            X-Request-Id: {$ref: '#/components/headers/RequestId'}
            ETag: {$ref: '#/components/headers/ETag'}
          content:
            application/yaml:
              schema: {type: string}
        '304': {$ref: '#/components/responses/Unchanged'}
        '405': {$ref: '#/components/responses/WrongMethod'}

  /:
    get:
      operationId: getPage
      tags: [Service]
      summary: The web page
      security: []
      parameters:
        - $ref: '#/components/parameters/IfNoneMatch'
      responses:
        '200':
          description: A page that fits a file and draws the result.
          headers:
            X-Request-Id: {$ref: '#/components/headers/RequestId'}
            ETag: {$ref: '#/components/headers/ETag'}
          content:
            text/html:
              schema: {type: string}
        '304': {$ref: '#/components/responses/Unchanged'}
        '405': {$ref: '#/components/responses/WrongMethod'}

components:
  securitySchemes:
    token:
      type: http
      scheme: bearer
      description: Needed under `/v1/` only when the service was started with `--token-file`.

  headers:
    RequestId:
      description: The id under which the request is logged.
      required: true
      schema: {type: string}
    ServerTiming:
      description: >-
        Milliseconds spent in `queue`, `read`, `fit` and `write`. An event stream has none, nor has a
        request that was refused before it was queued.
      schema: {type: string}
    Warnings:
      description: The codes of the warnings, with commas between, when a CSV reply has any.
      schema: {type: string}
    ETag:
      description: The file's version, for `If-None-Match`.
      required: true
      schema: {type: string}

  parameters:
    IfNoneMatch:
      name: If-None-Match
      in: header
      description: The `ETag` of a copy that you have.
      schema: {type: string}
    RequestId:
      name: X-Request-Id
      in: header
      description: An id of your own, for the log and the reply. One that does not fit the pattern is replaced.
      schema: {type: string, pattern: '^[-\w.:;/+=@|]{1,128}$'}
    columns: {name: columns, in: query, explode: false, schema: {$ref: '#/components/schemas/Columns'}}
    exclude: {name: exclude, in: query, explode: false, schema: {$ref: '#/components/schemas/Exclude'}}
    keep: {name: keep, in: query, explode: false, schema: {$ref: '#/components/schemas/Keep'}}
    delimiter: {name: delimiter, in: query, schema: {$ref: '#/components/schemas/Delimiter'}}
    decimal_mark: {name: decimal_mark, in: query, schema: {$ref: '#/components/schemas/DecimalMark'}}
    header: {name: header, in: query, schema: {$ref: '#/components/schemas/Header'}}
    missing: {name: missing, in: query, explode: false, schema: {$ref: '#/components/schemas/Missing'}}
    skip_lines: {name: skip_lines, in: query, schema: {$ref: '#/components/schemas/SkipLines'}}
    skip_footer: {name: skip_footer, in: query, schema: {$ref: '#/components/schemas/SkipFooter'}}
    decimals: {name: decimals, in: query, schema: {$ref: '#/components/schemas/Decimals'}}
    seed: {name: seed, in: query, schema: {$ref: '#/components/schemas/Seed'}}
    row_weights: {name: row_weights, in: query, explode: false, schema: {$ref: '#/components/schemas/RowWeights'}}
    effective_rows: {name: effective_rows, in: query, schema: {$ref: '#/components/schemas/EffectiveRows'}}
    categorical: {name: categorical, in: query, explode: false, schema: {$ref: '#/components/schemas/Categorical'}}
    transform: {name: transform, in: query, schema: {$ref: '#/components/schemas/Transform'}}
    method: {name: method, in: query, schema: {$ref: '#/components/schemas/Method'}}
    tails: {name: tails, in: query, schema: {$ref: '#/components/schemas/Tails'}}
    components: {name: components, in: query, explode: false, schema: {$ref: '#/components/schemas/Components'}}
    covariance: {name: covariance, in: query, explode: false, schema: {$ref: '#/components/schemas/Covariance'}}
    criterion: {name: criterion, in: query, schema: {$ref: '#/components/schemas/Criterion'}}
    init: {name: init, in: query, content: {application/json: {schema: {$ref: '#/components/schemas/Init'}}}}
    starts: {name: starts, in: query, schema: {$ref: '#/components/schemas/Starts'}}
    gmm_max_iterations: {name: max_iterations, in: query, schema: {$ref: '#/components/schemas/GmmMaxIterations'}}
    gmm_tolerance: {name: tolerance, in: query, schema: {$ref: '#/components/schemas/GmmTolerance'}}
    accelerate: {name: accelerate, in: query, schema: {$ref: '#/components/schemas/Accelerate'}}
    regularization: {name: regularization, in: query, schema: {$ref: '#/components/schemas/Regularization'}}
    bootstrap: {name: bootstrap, in: query, schema: {$ref: '#/components/schemas/Bootstrap'}}
    unbiased: {name: unbiased, in: query, schema: {$ref: '#/components/schemas/Unbiased'}}
    known_labels: {name: known_labels, in: query, explode: false, schema: {$ref: '#/components/schemas/KnownLabels'}}
    fit_include: {name: include, in: query, explode: false, schema: {$ref: '#/components/schemas/FitInclude'}}
    predict_include: {name: include, in: query, explode: false, schema: {$ref: '#/components/schemas/PredictInclude'}}
    gmm_model: {name: model, in: query, content: {application/json: {schema: {$ref: '#/components/schemas/PostedGmmModel'}}}}
    rows: {name: rows, in: query, schema: {$ref: '#/components/schemas/SampleRows'}}
    target: {name: target, in: query, explode: false, schema: {$ref: '#/components/schemas/Target'}}
    task: {name: task, in: query, schema: {$ref: '#/components/schemas/Task'}}
    kernel: {name: kernel, in: query, schema: {$ref: '#/components/schemas/Kernel'}}
    gamma: {name: gamma, in: query, explode: false, schema: {$ref: '#/components/schemas/Gamma'}}
    noise_sd: {name: noise_sd, in: query, schema: {$ref: '#/components/schemas/NoiseSd'}}
    solver: {name: solver, in: query, schema: {$ref: '#/components/schemas/Solver'}}
    rvm_max_iterations: {name: max_iterations, in: query, schema: {$ref: '#/components/schemas/RvmMaxIterations'}}
    rvm_tolerance: {name: tolerance, in: query, schema: {$ref: '#/components/schemas/RvmTolerance'}}
    rvm_model: {name: model, in: query, content: {application/json: {schema: {$ref: '#/components/schemas/PostedRvmModel'}}}}
    degree: {name: degree, in: query, schema: {$ref: '#/components/schemas/Degree'}}
    target_transform: {name: target_transform, in: query, schema: {$ref: '#/components/schemas/TargetTransform'}}
    validate: {name: validate, in: query, schema: {$ref: '#/components/schemas/Validate'}}
    level: {name: level, in: query, schema: {$ref: '#/components/schemas/Level'}}
    variance: {name: variance, in: query, schema: {$ref: '#/components/schemas/Variance'}}
    max_rows: {name: max_rows, in: query, schema: {$ref: '#/components/schemas/MaxRows'}}
    row_indexes: {name: row_indexes, in: query, explode: false, schema: {$ref: '#/components/schemas/RowIndexes'}}

  responses:
    Unchanged:
      description: Your copy is current.
      headers:
        X-Request-Id: {$ref: '#/components/headers/RequestId'}
        ETag: {$ref: '#/components/headers/ETag'}
    Malformed:
      description: The body is empty, or is not well-formed JSON, text, gzip or `.npy`.
      headers:
        X-Request-Id: {$ref: '#/components/headers/RequestId'}
        Server-Timing: {$ref: '#/components/headers/ServerTiming'}
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
    Unauthorized:
      description: The token is missing or wrong.
      headers:
        X-Request-Id: {$ref: '#/components/headers/RequestId'}
        WWW-Authenticate: {description: The scheme to use., required: true, schema: {type: string, pattern: ^Bearer}}
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
    CrossSite:
      description: A browser sent it for a page of another site, whose origin `--cors-origin` does not allow.
      headers:
        X-Request-Id: {$ref: '#/components/headers/RequestId'}
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
    WrongMethod:
      description: The path takes another method.
      headers:
        X-Request-Id: {$ref: '#/components/headers/RequestId'}
        Allow: {description: The methods that it takes., required: true, schema: {type: string}}
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
    TooLarge:
      description: The body, a table or the memory that the work needs is past a limit, which `detail` names.
      headers:
        X-Request-Id: {$ref: '#/components/headers/RequestId'}
        Server-Timing: {$ref: '#/components/headers/ServerTiming'}
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
    Unsupported:
      description: The body is of a kind that is not read, such as a workbook or a zip archive.
      headers:
        X-Request-Id: {$ref: '#/components/headers/RequestId'}
        Server-Timing: {$ref: '#/components/headers/ServerTiming'}
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
    Unusable:
      description: The request is well-formed, but an option, a cell, a row or the model cannot be used.
      headers:
        X-Request-Id: {$ref: '#/components/headers/RequestId'}
        Server-Timing: {$ref: '#/components/headers/ServerTiming'}
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
          examples:
            cell: {$ref: '#/components/examples/Unusable'}
    HeadTooLarge:
      description: The query string and headers are too long. Put long options in the body.
      headers:
        X-Request-Id: {$ref: '#/components/headers/RequestId'}
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
    Unavailable:
      description: The queue or the memory is full for now, or the service is stopping. Send the request again.
      headers:
        X-Request-Id: {$ref: '#/components/headers/RequestId'}
        Retry-After: {description: Seconds to wait., required: true, schema: {type: integer, minimum: 1}}
        Server-Timing: {$ref: '#/components/headers/ServerTiming'}
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
    TimedOut:
      description: The service's `--timeout` ran out.
      headers:
        X-Request-Id: {$ref: '#/components/headers/RequestId'}
        Server-Timing: {$ref: '#/components/headers/ServerTiming'}
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}

  schemas:
    # Requests. No option is marked as required, because the query string may hold it instead.

    TableInput:
      type: object
      description: A table and how to read it.
      properties:
        data: {$ref: '#/components/schemas/Table'}
        columns: {$ref: '#/components/schemas/Columns'}
        exclude: {$ref: '#/components/schemas/Exclude'}
        delimiter: {$ref: '#/components/schemas/Delimiter'}
        decimal_mark: {$ref: '#/components/schemas/DecimalMark'}
        header: {$ref: '#/components/schemas/Header'}
        missing: {$ref: '#/components/schemas/Missing'}
        skip_lines: {$ref: '#/components/schemas/SkipLines'}
        skip_footer: {$ref: '#/components/schemas/SkipFooter'}
    GmmFitRequest:
      type: object
      allOf:
        - $ref: '#/components/schemas/TableInput'
      unevaluatedProperties: false
      properties:
        method: {$ref: '#/components/schemas/Method'}
        components: {$ref: '#/components/schemas/Components'}
        tails: {$ref: '#/components/schemas/Tails'}
        categorical: {$ref: '#/components/schemas/Categorical'}
        transform: {$ref: '#/components/schemas/Transform'}
        effective_rows: {$ref: '#/components/schemas/EffectiveRows'}
        covariance: {$ref: '#/components/schemas/Covariance'}
        criterion: {$ref: '#/components/schemas/Criterion'}
        init: {$ref: '#/components/schemas/Init'}
        starts: {$ref: '#/components/schemas/Starts'}
        seed: {$ref: '#/components/schemas/Seed'}
        max_iterations: {$ref: '#/components/schemas/GmmMaxIterations'}
        tolerance: {$ref: '#/components/schemas/GmmTolerance'}
        accelerate: {$ref: '#/components/schemas/Accelerate'}
        regularization: {$ref: '#/components/schemas/Regularization'}
        unbiased: {$ref: '#/components/schemas/Unbiased'}
        bootstrap: {$ref: '#/components/schemas/Bootstrap'}
        row_weights: {$ref: '#/components/schemas/RowWeights'}
        known_labels: {$ref: '#/components/schemas/KnownLabels'}
        include: {$ref: '#/components/schemas/FitInclude'}
        decimals: {$ref: '#/components/schemas/Decimals'}
        keep: {$ref: '#/components/schemas/Keep'}
    GmmPredictRequest:
      type: object
      allOf:
        - $ref: '#/components/schemas/TableInput'
      unevaluatedProperties: false
      properties:
        model: {$ref: '#/components/schemas/PostedGmmModel'}
        include: {$ref: '#/components/schemas/PredictInclude'}
        decimals: {$ref: '#/components/schemas/Decimals'}
        keep: {$ref: '#/components/schemas/Keep'}
    GmmSampleRequest:
      type: object
      unevaluatedProperties: false
      properties:
        model: {$ref: '#/components/schemas/PostedGmmModel'}
        rows: {$ref: '#/components/schemas/SampleRows'}
        seed: {$ref: '#/components/schemas/Seed'}
        decimals: {$ref: '#/components/schemas/Decimals'}
    RvmFitRequest:
      type: object
      allOf:
        - $ref: '#/components/schemas/TableInput'
      unevaluatedProperties: false
      properties:
        target: {$ref: '#/components/schemas/Target'}
        task: {$ref: '#/components/schemas/Task'}
        kernel: {$ref: '#/components/schemas/Kernel'}
        degree: {$ref: '#/components/schemas/Degree'}
        gamma: {$ref: '#/components/schemas/Gamma'}
        categorical: {$ref: '#/components/schemas/Categorical'}
        transform: {$ref: '#/components/schemas/Transform'}
        target_transform: {$ref: '#/components/schemas/TargetTransform'}
        validate: {$ref: '#/components/schemas/Validate'}
        effective_rows: {$ref: '#/components/schemas/EffectiveRows'}
        noise_sd: {$ref: '#/components/schemas/NoiseSd'}
        solver: {$ref: '#/components/schemas/Solver'}
        row_weights: {$ref: '#/components/schemas/RowWeights'}
        max_iterations: {$ref: '#/components/schemas/RvmMaxIterations'}
        tolerance: {$ref: '#/components/schemas/RvmTolerance'}
        seed: {$ref: '#/components/schemas/Seed'}
    RvmPredictRequest:
      type: object
      allOf:
        - $ref: '#/components/schemas/TableInput'
      unevaluatedProperties: false
      properties:
        model: {$ref: '#/components/schemas/PostedRvmModel'}
        variance: {$ref: '#/components/schemas/Variance'}
        level: {$ref: '#/components/schemas/Level'}
        decimals: {$ref: '#/components/schemas/Decimals'}
        keep: {$ref: '#/components/schemas/Keep'}
    TableRequest:
      type: object
      allOf:
        - $ref: '#/components/schemas/TableInput'
      unevaluatedProperties: false
      properties:
        max_rows: {$ref: '#/components/schemas/MaxRows'}
        row_indexes: {$ref: '#/components/schemas/RowIndexes'}

    # Tables

    Cell:
      type: [number, string, boolean, 'null']
      description: >-
        A string that holds a number is that number. `null`, an empty string, `NA`, `<NA>`, `N/A`, `#N/A`, `NaN`, `?` and `.`
        are missing.
    Cells:
      type: array
      items: {$ref: '#/components/schemas/Cell'}
    TableArray:
      anyOf:
        - {title: Rows, type: array, items: {$ref: '#/components/schemas/Cells'}}
        - {title: Records, type: array, items: {type: object, additionalProperties: {$ref: '#/components/schemas/Cell'}}}
        - $ref: '#/components/schemas/Cells'
    Table:
      description: Rows, records, a single column, or columns by name. In a form, it may also be a file.
      anyOf:
        - $ref: '#/components/schemas/TableArray'
        - {title: Columns, type: object, additionalProperties: {$ref: '#/components/schemas/Cells'}}
        - title: Indexed columns, as pandas writes them
          type: object
          additionalProperties: {type: object, additionalProperties: {$ref: '#/components/schemas/Cell'}}
    DelimitedText:
      type: string
      description: >-
        Cells between tabs, semicolons, commas, pipes or runs of spaces, with or without a header, as a spreadsheet, pandas or R
        saves them. It is UTF-8, or UTF-16 with a byte-order mark, unless `Content-Type` gives a `charset`.
    JsonLines:
      type: string
      description: A JSON row or record on each line.
    NpyFile:
      type: string
      contentMediaType: application/x-npy
      description: A vector or a matrix of floats, integers or booleans, as `numpy.save` writes it.
    MaxRows:
      type: integer
      minimum: 0
      maximum: 9007199254740991
      description: The most rows to return, spread evenly over the table. By default, all.
    RowIndexes:
      type: array
      minItems: 1
      maxItems: 4096
      items: {type: integer, minimum: 0, maximum: 2147483647}
      description: In place of `max_rows`, the rows to return, from 0, in this order.

    # Options of several routes

    Column:
      description: A column's name or, where no name matches, its index from 0.
      anyOf:
        - type: string
        - {type: integer, minimum: 0}
    ColumnList:
      anyOf:
        - {type: array, items: {$ref: '#/components/schemas/Column'}}
        - $ref: '#/components/schemas/Column'
    Columns:
      $ref: '#/components/schemas/ColumnList'
      description: >-
        The columns to use. By default a fit takes the numeric columns that no other option names, except row names and ids.
        Mixtures and automatic RVMs also take booleans. Text whose values repeat is taken by an automatic RVM, and by a
        mixture with no numeric column. A prediction takes the model's columns, by name or, without names, by position.
    Exclude:
      $ref: '#/components/schemas/ColumnList'
      description: Columns to leave out.
    Keep:
      $ref: '#/components/schemas/ColumnList'
      description: Columns to copy, as they were typed, to the front of a CSV reply; `*` is all of them.
    Delimiter:
      type: string
      enum: [',', ;, "\t", '|', ' ', comma, semicolon, tab, \t, pipe, space]
      description: What separates the cells of delimited text. Detected by default.
    DecimalMark:
      type: string
      enum: [., ',', point, comma]
      description: The decimal mark of numbers that are written as text. Detected by default.
    Header:
      type: boolean
      description: Whether delimited text begins with the columns' names. Detected by default.
    Missing:
      description: >-
        More texts or numbers that mean a missing cell. Without this option, a repeated number such as −999 far outside
        its column is an error. The empty list says that there are none.
      anyOf:
        - {type: array, maxItems: 64, items: {type: [string, number]}}
        - type: string
        - type: number
    SkipLines:
      type: integer
      minimum: 0
      maximum: 2147483647
      description: Lines of delimited text to skip above the header or first row. Detected by default.
    SkipFooter:
      type: integer
      minimum: 0
      maximum: 2147483647
      description: >-
        Lines of delimited text to skip at the end. By default, final rows that hold the columns' totals or
        statistics are left out.
    Decimals:
      type: integer
      minimum: 0
      maximum: 17
      description: Rounds per-row results to this many decimals. By default they have full precision.
    Seed:
      type: integer
      minimum: 0
      maximum: 9007199254740991
      default: 0
      description: Sets every random choice.
    RowWeights:
      description: A weight for each row, or the column that holds them. A weight of 3 equals three copies of the row.
      anyOf:
        - {type: array, items: {type: number, minimum: 0}}
        - $ref: '#/components/schemas/Column'
    EffectiveRows:
      type: number
      exclusiveMinimum: 0
      maximum: 9007199254740991
      description: Rescales the rows' weights to this sum, for survey weights and densities.
    Categorical:
      $ref: '#/components/schemas/ColumnList'
      description: Columns to treat as unordered categories. Each may have 4,096 levels.
    Scale: {type: string, enum: [auto, none, log]}
    Transform:
      description: The scale on which numeric columns are modelled, for all of them or by column.
      anyOf:
        - $ref: '#/components/schemas/Scale'
        - {type: object, additionalProperties: {$ref: '#/components/schemas/Scale'}}
    Levels:
      type: array
      description: For each column, its levels in order, or null if it is not a category.
      items: {type: [array, 'null'], items: {type: [string, number, boolean]}}

    # Options of mixtures

    Method:
      type: string
      enum: [automatic, maximum_likelihood]
      description: >-
        `automatic` shrinks the covariances toward a shared one, and chooses the tails and the columns' transforms. It is
        the default unless the request has `covariance`, `init`, `criterion`, `regularization`, `unbiased` or
        `accelerate: false`, which are for `maximum_likelihood`.
    Tails:
      type: string
      enum: [auto, normal, heavy]
      description: "`heavy` is Student's t. The default is `auto` for the automatic method, and otherwise `normal`."
    Components:
      description: >-
        How many components: a count, counts to choose among, or `auto`, which tries 1, 2, … until the score
        stops improving. Maximum likelihood stops at 32. `init` and `known_labels` set the default to their own count.
      default: auto
      anyOf:
        - $ref: '#/components/schemas/ComponentCount'
        - {type: array, minItems: 1, maxItems: 4096, items: {$ref: '#/components/schemas/ComponentCount'}}
        - {type: string, const: auto}
    ComponentCount: {type: integer, minimum: 1, maximum: 4096}
    Covariance:
      description: >-
        The covariance structure, structures to choose among, or `auto` for all of them. Naming one asks for maximum
        likelihood, whose structure is otherwise `full`.
      anyOf:
        - $ref: '#/components/schemas/Structure'
        - {type: array, minItems: 1, maxItems: 4096, items: {$ref: '#/components/schemas/Structure'}}
        - {type: string, const: auto}
    Structure:
      type: string
      description: >-
        A plain name, or Celeux and Govaert's code: volume, shape and orientation are each Equal, Variable or the
        Identity. `full` is VVV, `tied` EEE, `diag` VVI and `spherical` VII. `E` and `V` are for one column.
      enum: [full, tied, diag, spherical, EII, VII, EEI, VEI, EVI, VVI, EEE, VEE, EVE, VVE, EEV, VEV, EVV, VVV, E, V]
    Criterion:
      type: string
      enum: [bic, aic, icl]
      description: What chooses among the candidates of maximum likelihood, by default `bic`. Naming one asks for that method.
    Init:
      description: >-
        The start for a single run of EM: a model, or its `means` and any of the rest. By default the weights are equal and
        each covariance is the data's.
      anyOf:
        - $ref: '#/components/schemas/GmmParameters'
        - $ref: '#/components/schemas/PostedGmmModel'
    Starts:
      type: integer
      minimum: 1
      maximum: 10000
      description: How many initialisations of EM to try. By default the service chooses.
    GmmMaxIterations:
      type: integer
      minimum: 0
      maximum: 10000000
      default: 1000
      description: The most iterations of one run.
    GmmTolerance:
      type: number
      minimum: 0
      default: 1.0e-8
      description: >-
        A run stops when the log-likelihood per row has less than this left to gain. 0 runs every iteration. If it is not
        given, a long run on over 6,000 rows also stops once a step gains under 0.005 for each free parameter.
    Accelerate:
      type: boolean
      default: true
      description: Lets an iteration hold several EM steps. With `false` it is one textbook step.
    Regularization:
      type: number
      minimum: 0
      maximum: 1.0e+140
      description: Added to every variance after each M-step. Naming it asks for maximum likelihood.
    Bootstrap:
      type: integer
      minimum: 0
      maximum: 10000
      default: 0
      description: How many replicates to fit for `uncertainty` and `count_test`. A CSV reply has neither.
    Unbiased:
      type: boolean
      description: Divides the scatter by n − 1. For one component only. Naming it asks for maximum likelihood.
    KnownLabels:
      description: >-
        Each row's class, missing where it is unknown, or the column that holds them. A row of known class belongs wholly
        to that class's component.
      anyOf:
        - $ref: '#/components/schemas/Cells'
        - $ref: '#/components/schemas/Column'
    RowResult:
      type: string
      description: A per-row result. `labels` and `predicted_classes` come together, as do `imputed` and `imputed_sd`.
      enum: [labels, predicted_classes, responsibilities, log_density, tail_probability, imputed, imputed_sd]
    FitInclude:
      type: array
      description: What the reply holds beside the fit itself.
      default: [labels, responsibilities]
      items:
        anyOf:
          - $ref: '#/components/schemas/RowResult'
          - {type: string, enum: [trace, profile, candidate_models]}
    PredictInclude:
      type: array
      description: What the reply holds beside the log-likelihood.
      default: [labels, responsibilities, log_density]
      items: {$ref: '#/components/schemas/RowResult'}
    PostedGmmModel:
      description: A fit's `model`, or its whole reply. Required.
      anyOf:
        - $ref: '#/components/schemas/GmmModel'
        - {type: object, required: [model], properties: {model: {$ref: '#/components/schemas/GmmModel'}}, additionalProperties: true}
    SampleRows:
      type: integer
      minimum: 1
      maximum: 9007199254740991
      description: How many rows to draw. Required. More than a table or the memory can hold gets status 413.

    # Options of relevance vector machines

    Target:
      description: The value to predict for each row, or the column that holds them. Required.
      anyOf:
        - $ref: '#/components/schemas/Cells'
        - $ref: '#/components/schemas/Column'
    Task:
      type: string
      enum: [regression, classification]
      description: By default, a target of text, of booleans, or of the numbers 0 and 1 is classified.
    Kernel:
      type: string
      enum: [rbf, linear, matern, polynomial, auto]
      default: auto
      description: >-
        `rbf` is exp(−Σ γⱼ (xⱼ − zⱼ)²) about a row z, `matern` has heavier tails, and `polynomial` is (1 + Σ γⱼ xⱼ zⱼ) to the
        power `degree`. `linear` has one basis function for each column or level. `auto` is `rbf`, or `matern` where that
        predicts held-out numbers clearly better.
    Degree: {type: integer, minimum: 1, maximum: 10, default: 3, description: Of the `polynomial` kernel.}
    TargetTransform:
      type: string
      enum: [auto, none, log]
      default: auto
      description: Whether a regression fits the target's logarithm. Predictions stay in the target's own units.
    Validate: {type: boolean, default: true, description: Whether an automatic fit reports `validation`. The model is the same.}
    Level:
      type: number
      exclusiveMinimum: 0
      maximum: 1
      default: 0.95
      description: The probability between `lower` and `upper`. It must be below 1.
    Gamma:
      description: >-
        The kernel's γ on the unscaled inputs: one number, or one per column. `auto` picks one width for the standardised inputs,
        or one per column if that is clearly better on held-out rows. `per_column` uses one per column unless that is clearly worse.
      default: auto
      anyOf:
        - {type: number, exclusiveMinimum: 0}
        - {type: array, minItems: 1, items: {type: number, minimum: 0}}
        - {type: string, enum: [auto, per_column]}
    NoiseSd:
      type: number
      exclusiveMinimum: 0
      maximum: 1.0e+140
      description: Fixes the standard deviation of a regression's noise, which by default is estimated.
    Solver:
      type: string
      enum: [sequential, reestimate]
      default: sequential
      description: '`sequential` changes one α at a time. `reestimate` is the textbook update of all, up to 2,000 rows.'
    RvmMaxIterations:
      type: integer
      minimum: 0
      maximum: 10000000
      default: 1000
      description: The most iterations of the solver.
    RvmTolerance:
      type: number
      minimum: 0
      default: 1.0e-6
      description: The solver stops when the log evidence has less than this left to gain.
    PostedRvmModel:
      description: A fit's `model`, or its whole reply. Required.
      anyOf:
        - $ref: '#/components/schemas/RvmModel'
        - {type: object, required: [model], properties: {model: {$ref: '#/components/schemas/RvmModel'}}, additionalProperties: true}
    Variance:
      type: string
      enum: [widened, textbook]
      default: widened
      description: '`widened` adds a term to `sd` that grows away from the training rows. `textbook` leaves it out.'

    # Parts of models and replies

    Count: {type: integer, minimum: 0}
    Indexes: {type: array, items: {$ref: '#/components/schemas/Count'}}
    Vector: {type: array, items: {type: number}}
    Matrix: {type: array, items: {$ref: '#/components/schemas/Vector'}}
    Classes: {type: array, items: {type: [string, number, boolean]}}
    ColumnNames:
      type: [array, 'null']
      items: {type: string}
      description: The names of the columns, or null for a table without names.
    Warnings:
      type: array
      items:
        type: object
        required: [code, message]
        properties:
          code: {type: string, description: A stable name for the kind of warning.}
          message: {type: string}
          column: {$ref: '#/components/schemas/Column'}

    # Models

    GmmParameters:
      type: object
      required: [means]
      properties:
        covariance: {$ref: '#/components/schemas/Structure'}
        columns: {$ref: '#/components/schemas/ColumnNames'}
        weights:
          $ref: '#/components/schemas/Vector'
          description: Each component's share. They sum to 1.
        means:
          type: array
          items: {type: array, items: {type: [number, 'null']}}
          description: >-
            Components × columns, in the data's own units: the geometric mean of a logged column, the average of a
            numeric category, and null for text.
        covariances:
          type: array
          items: {$ref: '#/components/schemas/Matrix'}
          description: >-
            Components × columns × columns. Those of a logged column are of its logarithm. A category has its own
            variance, or 0 for text, and no covariances.
        variances:
          $ref: '#/components/schemas/Matrix'
          description: Components × columns. Structures whose code ends in `I` have these in place of `covariances`.
        degrees_of_freedom: {type: number, description: "Of Student's t. The covariances are then its scale matrices."}
        rows: {type: number, description: 'How many rows the model was fitted to. Only `tail_probability` uses it.'}
        prior_rows: {type: number, description: 'The strength of the pooling, in rows. Only `tail_probability` uses it.'}
    GmmModel:
      type: object
      description: >-
        A mixture. Its components are in the order of their means, of `init`, or of `classes`. Plain Gaussians have
        version 1, and anything else version 2.
      allOf:
        - $ref: '#/components/schemas/GmmParameters'
      required: [type, version, covariance, columns, weights]
      properties:
        type: {type: string, const: gmm}
        version: {type: integer, enum: [1, 2]}
        transforms: {type: array, items: {type: string, enum: [none, log]}, description: For each column.}
        levels: {$ref: '#/components/schemas/Levels'}
        point_masses:
          type: array
          items: {type: [array, 'null'], items: {type: number}}
          description: For each column, the values that have a probability of their own, or null.
        probabilities:
          type: array
          items: {type: [array, 'null'], items: {$ref: '#/components/schemas/Vector'}}
          description: >-
            For each column, null or components × its levels. With point masses, the last is for any other value.
        axes:
          $ref: '#/components/schemas/Matrix'
          description: >-
            For a wide table, axes × continuous columns: the principal axes of (cell − centre) / scale. The model is then
            `axis_means` and `axis_covariances` along them and `residual_variance` across them, and `means` and
            `variances` are only its summary.
        centres: {$ref: '#/components/schemas/Vector'}
        scales: {$ref: '#/components/schemas/Vector'}
        residual_variance: {type: number}
        axis_means: {$ref: '#/components/schemas/Matrix'}
        axis_covariances: {type: array, items: {$ref: '#/components/schemas/Matrix'}}
        classes:
          $ref: '#/components/schemas/Classes'
          description: After a fit with `known_labels`, each component's class, sorted.
    RvmModel:
      type: object
      description: A relevance vector machine. Post it back whole.
      required: [type, version, task, columns, column_count, kernel, gamma, vectors, weights, bias]
      properties:
        type: {type: string, const: rvm}
        version: {type: integer, enum: [1, 2]}
        method: {type: string, enum: [automatic, textbook], description: Absent in version 1 (always `textbook`).}
        task: {$ref: '#/components/schemas/Task'}
        columns: {$ref: '#/components/schemas/ColumnNames'}
        column_count: {$ref: '#/components/schemas/Count'}
        levels: {$ref: '#/components/schemas/Levels'}
        fills:
          $ref: '#/components/schemas/Vector'
          description: For each column, the value or the level's index that stands in for a missing cell.
        log_floors:
          $ref: '#/components/schemas/Vector'
          description: For each column 0, or a c such that x becomes log(x / c) from c up, and x / c − 1 below.
        flagged_columns:
          $ref: '#/components/schemas/Indexes'
          description: The columns that have a 0/1 flag for missing cells as an extra input.
        kernel: {type: string, enum: [rbf, linear, matern, polynomial]}
        degree: {type: integer}
        gamma:
          type: [array, 'null']
          items: {type: number}
          description: One for each column after any logarithm, or null for the `linear` kernel.
        vectors:
          description: The relevance vectors, as vectors × columns. For the `linear` kernel, the indexes of columns.
          anyOf:
            - $ref: '#/components/schemas/Matrix'
            - $ref: '#/components/schemas/Indexes'
        flag_gamma:
          $ref: '#/components/schemas/Vector'
          description: The γ of each flagged column's flag.
        flags:
          $ref: '#/components/schemas/Matrix'
          description: Vectors × flagged columns; 1 where the cell was missing.
        vector_levels:
          $ref: '#/components/schemas/Vector'
          description: For the `linear` kernel, each vector's level; 0 for a numeric column, and −1 for the column's flag.
        weights:
          description: One for each vector; with two classes, log-odds of the second. With more, vectors × classes.
          anyOf:
            - $ref: '#/components/schemas/Vector'
            - $ref: '#/components/schemas/Matrix'
        bias:
          description: One number or, with more than two classes, one for each. It is 0 if it was pruned.
          anyOf:
            - type: number
            - $ref: '#/components/schemas/Vector'
        classes:
          $ref: '#/components/schemas/Classes'
          description: For classification, the classes, sorted.
        noise_sd: {type: number, description: 'For regression, the standard deviation of the noise.'}
        covariance_factor:
          $ref: '#/components/schemas/Matrix'
          description: For regression, a lower triangle F. FᵀF is the posterior covariance of the bias and the weights.
        landmarks:
          $ref: '#/components/schemas/Matrix'
          description: Up to 256 points that mark where the training rows were.
        landmark_radius: {type: number, description: How far from a landmark `novelty` begins to grow.}
        landmark_gamma:
          $ref: '#/components/schemas/Vector'
          description: For each column, the γ by which distance to a landmark is measured.
        landmark_shares:
          $ref: '#/components/schemas/Vector'
          description: The share of the training rows nearest to each landmark.
        target_sd: {type: number, description: 'The spread of the target, which `sd` approaches far from the landmarks.'}
        target_mean: {type: number, description: 'The mean of the target, which `mean` approaches far from the landmarks.'}
        target_transform: {type: string, enum: [none, log], description: 'With `log`, scores and `noise_sd` are of logarithms.'}
        noise_slope: {type: number, description: 'How the noise grows with the score; 0 if it is constant.'}
        temperature: {type: number, description: 'For classification, what the scores are divided by.'}
        smoothing: {type: number, description: 'The weight of `class_shares` in every probability.'}
        class_shares:
          $ref: '#/components/schemas/Vector'
          description: Each class's share of the training rows, which the probabilities approach far from the landmarks.
        check: {type: string, description: Encoded test predictions that detect rounding. Remove it to edit the model.}

    # Replies

    FitSummary:
      type: object
      required: [rows, iterations, converged, log_likelihood, log_likelihood_history, warnings]
      properties:
        rows: {$ref: '#/components/schemas/Count'}
        iterations: {$ref: '#/components/schemas/Count'}
        converged: {type: boolean}
        log_likelihood: {type: number, description: 'Of the returned model; for an RVM, the log evidence.'}
        log_likelihood_history:
          $ref: '#/components/schemas/Vector'
          description: >-
            Its value at the start and after each iteration of the last run. It may fall in an automatic mixture or a classifier.
        warnings: {$ref: '#/components/schemas/Warnings'}
    GmmRowResults:
      type: object
      description: The per-row results that `include` asks for.
      properties:
        labels:
          $ref: '#/components/schemas/Indexes'
          description: Each row's likeliest component, from 0.
        predicted_classes:
          $ref: '#/components/schemas/Cells'
          description: The labels as classes, where the model has `classes`. Null for a component beyond those.
        responsibilities:
          $ref: '#/components/schemas/Matrix'
          description: Rows × components. The probability that the row belongs to the component.
        log_density: {$ref: '#/components/schemas/Vector'}
        tail_probability:
          $ref: '#/components/schemas/Vector'
          description: "An outlier score: the probability that a row drawn from the model is less likely than this one."
        imputed:
          type: array
          items: {$ref: '#/components/schemas/Cells'}
          description: The rows, with each missing cell replaced by its mean, or its likeliest level, given the rest.
        imputed_sd:
          type: array
          items: {type: array, items: {type: [number, 'null']}}
          description: The standard deviations of those cells, 0 for known cells, and null for imputed text.
    GmmScores:
      type: object
      properties:
        free_parameters: {$ref: '#/components/schemas/Count'}
        bic: {type: number, description: −2 log-likelihood + free parameters × log rows. Lower is better.}
        aic: {type: number, description: −2 log-likelihood + 2 × free parameters.}
        icl: {type: number, description: BIC − 2 Σ log of each row's largest responsibility.}
        entropy:
          type: number
          description: 1 − Σ −r log r / (rows × log components), over the responsibilities r. It is 1 if every label is certain.
        smallest_share: {type: number, description: The smallest component's weight.}
    GmmCandidate:
      type: object
      description: A count and structure that was tried, with its scores or an `error`.
      allOf:
        - $ref: '#/components/schemas/GmmScores'
      required: [components, covariance]
      properties:
        components: {$ref: '#/components/schemas/ComponentCount'}
        covariance: {$ref: '#/components/schemas/Structure'}
        log_likelihood: {type: number}
        converged: {type: boolean}
        pooling:
          type: string
          enum: [diagonal, full]
          description: In an automatic fit, the kind of matrix toward which the covariances are pulled.
        score: {type: number, description: 'Ranks the candidates, lowest first: the penalised criterion or, in an automatic fit, −2 × the penalised log evidence.'}
        refined: {type: boolean, description: Whether it was optimised in full after its first few starts.}
        doubtful: {type: boolean, description: 'A component has collapsed on a few or tied rows, is empty, or holds only outliers.'}
        error: {type: string, description: Why there is no fit.}
        model:
          $ref: '#/components/schemas/GmmModel'
          description: With `include=candidate_models`.
    GmmUncertainty:
      type: object
      description: >-
        From resamples of the rows. Each `_se` has the shape of that member of the model, and each `_interval` has the two
        ends of a 95% interval in the place of each number. A figure is null if fewer than two replicates could be fitted.
      required: [replicates, failed, weights_se, weights_interval, means_se, means_interval, stability]
      properties:
        replicates: {type: integer}
        failed: {type: integer, description: Replicates that are left out because a component vanished or collapsed.}
        weights_se: {type: array, items: {type: [number, 'null']}}
        weights_interval: {type: array}
        means_se: {type: array, items: {type: array, items: {type: [number, 'null']}}}
        means_interval: {type: array}
        covariances_se: {type: array}
        covariances_interval: {type: array}
        variances_se: {type: array}
        variances_interval: {type: array}
        probabilities_se: {type: array}
        probabilities_interval: {type: array}
        degrees_of_freedom_se: {type: [number, 'null']}
        degrees_of_freedom_interval: {type: array}
        stability:
          type: array
          items: {type: [number, 'null']}
          description: Each component's mean Jaccard overlap with its match in a fresh fit of a resample.
    GmmCountTest:
      type: object
      description: The parametric bootstrap's likelihood-ratio test against one component fewer.
      required: [against]
      properties:
        against: {type: integer}
        statistic: {type: number, description: Twice the gain in log-likelihood.}
        p_value: {type: number}
        failed: {type: integer, description: Replicates that could not be fitted and are left out.}
        error: {type: string, description: Why there is no test.}
    GmmProfile:
      type: object
      description: One component in the data's own units, over the inputs and the columns that the fit left out.
      required: [rows, share, columns, distinctive]
      properties:
        rows: {type: integer, description: How many rows have it as their label.}
        share: {type: number, description: Its share of the rows by responsibility and weight.}
        columns:
          type: object
          description: By name, or by index in a table without names. A figure is null if the component has no known cell.
          additionalProperties:
            type: object
            required: [separation]
            properties:
              mean: {type: [number, 'null']}
              sd: {type: [number, 'null']}
              levels:
                type: object
                description: The share of each level. A column of a few whole numbers has these beside its mean.
                additionalProperties: {type: [number, 'null']}
              separation:
                type: number
                description: The share of the column's variation that lies between this component and the rest.
        distinctive: {type: array, items: {type: string}, description: The columns in descending order of separation.}
    GmmFitReply:
      type: object
      allOf:
        - $ref: '#/components/schemas/FitSummary'
        - $ref: '#/components/schemas/GmmScores'
        - $ref: '#/components/schemas/GmmRowResults'
      required: [model, method, components, free_parameters, bic, aic, icl, candidates]
      properties:
        method: {$ref: '#/components/schemas/Method'}
        model: {$ref: '#/components/schemas/GmmModel'}
        components: {$ref: '#/components/schemas/ComponentCount'}
        candidates: {type: array, items: {$ref: '#/components/schemas/GmmCandidate'}}
        trace:
          type: array
          items: {$ref: '#/components/schemas/GmmModel'}
          description: The model at each entry of the history.
        profile: {type: array, items: {$ref: '#/components/schemas/GmmProfile'}}
        uncertainty: {$ref: '#/components/schemas/GmmUncertainty'}
        count_test: {$ref: '#/components/schemas/GmmCountTest'}
    GmmPredictReply:
      type: object
      allOf:
        - $ref: '#/components/schemas/GmmRowResults'
      required: [rows, log_likelihood, warnings]
      properties:
        rows: {$ref: '#/components/schemas/Count'}
        log_likelihood: {type: number}
        warnings: {$ref: '#/components/schemas/Warnings'}
    GmmSampleReply:
      type: object
      required: [columns, data, labels, warnings]
      properties:
        columns: {$ref: '#/components/schemas/ColumnNames'}
        data: {type: array, items: {$ref: '#/components/schemas/Cells'}}
        labels: {$ref: '#/components/schemas/Indexes'}
        warnings: {$ref: '#/components/schemas/Warnings'}
    RvmFitReply:
      type: object
      allOf:
        - $ref: '#/components/schemas/FitSummary'
      required: [model, relevance_vectors, alphas]
      properties:
        model: {$ref: '#/components/schemas/RvmModel'}
        validation: {$ref: '#/components/schemas/RvmValidation'}
        relevance_vectors:
          $ref: '#/components/schemas/Indexes'
          description: Their rows from 0, ascending; for the `linear` kernel, columns.
        alphas:
          $ref: '#/components/schemas/Vector'
          description: The precision of the prior on each vector's weight.
    RvmValidation:
      type: object
      description: How an automatic fit predicts held-out rows, beside the target's mean or the classes' shares.
      required: [rows]
      properties:
        rows: {type: number, description: 'How many were held out, by weight.'}
        rmse: {type: number}
        baseline_rmse: {type: number}
        r2: {type: number}
        coverage: {type: number, description: 'The share of held-out targets inside the 95% interval.'}
        accuracy: {type: number}
        baseline_accuracy: {type: number}
        log_loss: {type: number}
        baseline_log_loss: {type: number}
        confusion:
          $ref: '#/components/schemas/Matrix'
          description: A row for each true class, and a column for each predicted one.
    Novelty:
      $ref: '#/components/schemas/Vector'
      description: 0 among the training rows, and 1 far from all of them. Absent if the model has no landmarks.
    RvmPredictReply:
      oneOf:
        - $ref: '#/components/schemas/RvmRegressionReply'
        - $ref: '#/components/schemas/RvmClassificationReply'
    RvmRegressionReply:
      type: object
      required: [rows, mean, sd, lower, upper, warnings]
      properties:
        rows: {$ref: '#/components/schemas/Count'}
        mean: {$ref: '#/components/schemas/Vector'}
        sd:
          $ref: '#/components/schemas/Vector'
          description: The standard deviation of a new target, noise included.
        lower: {$ref: '#/components/schemas/Vector'}
        upper: {$ref: '#/components/schemas/Vector'}
        novelty: {$ref: '#/components/schemas/Novelty'}
        warnings: {$ref: '#/components/schemas/Warnings'}
    RvmClassificationReply:
      type: object
      required: [rows, labels, predicted_classes, probabilities, warnings]
      properties:
        rows: {$ref: '#/components/schemas/Count'}
        labels:
          $ref: '#/components/schemas/Indexes'
          description: Indexes into the model's `classes`.
        predicted_classes: {$ref: '#/components/schemas/Classes'}
        probabilities:
          $ref: '#/components/schemas/Matrix'
          description: Rows × classes.
        novelty: {$ref: '#/components/schemas/Novelty'}
        warnings: {$ref: '#/components/schemas/Warnings'}
    TableReply:
      type: object
      required: [rows, columns, data, warnings]
      properties:
        rows: {$ref: '#/components/schemas/Count'}
        columns:
          type: array
          items:
            type: object
            required: [name, index, type, used, missing]
            properties:
              name: {type: [string, 'null']}
              index: {$ref: '#/components/schemas/Count'}
              type: {type: string, enum: [numeric, text]}
              used: {type: boolean, description: Whether a mixture with the same options would fit it.}
              missing: {$ref: '#/components/schemas/Count'}
        data:
          type: array
          description: Rows × all columns. A missing cell is null.
          items: {type: array, items: {type: [number, string, 'null']}}
        row_indexes:
          $ref: '#/components/schemas/Indexes'
          description: With `max_rows` or `row_indexes`, where each row of `data` stands in the table.
        warnings: {$ref: '#/components/schemas/Warnings'}
    CsvReply:
      type: string
      description: >-
        A header, then a line for each row: the columns named by `keep`, then the per-row results. Text that a spreadsheet
        would run as a formula gets a leading `'`. With `keep`, it has the input's delimiter, decimal mark and byte-order mark.
    NpzReply:
      type: string
      contentMediaType: application/x-npz
      description: A zip archive for `numpy.load`, with an array for each per-row result and the other members as `reply.json`.
    EventStream:
      type: string
      description: >-
        Server-sent events, each with one line of JSON as its data. `progress` comes at once, and then one to ten times a
        second. The last event is `result` or `error`. A refusal before the stream opens keeps its HTTP status.
      contentMediaType: text/event-stream
      contentSchema: {type: array, items: {$ref: '#/components/schemas/Event'}}
    Event:
      type: object
      required: [event, data]
      oneOf:
        - properties:
            event: {type: string, const: progress}
            data: {$ref: '#/components/schemas/Progress'}
        - properties:
            event: {type: string, const: result}
            data:
              oneOf:
                - $ref: '#/components/schemas/GmmFitReply'
                - $ref: '#/components/schemas/RvmFitReply'
        - properties:
            event: {type: string, const: error}
            data: {$ref: '#/components/schemas/Problem'}
    Progress:
      type: object
      required: [stage, iteration, log_likelihood]
      properties:
        stage: {type: string, description: '`queued`, `reading`, and then the stages of the fit.'}
        iteration: {$ref: '#/components/schemas/Count'}
        log_likelihood: {type: [number, 'null'], description: Null while there is none.}
    Problem:
      type: object
      required: [title, status, detail, code]
      properties:
        title: {type: string}
        status: {type: integer, minimum: 400, maximum: 599}
        detail: {type: string, description: 'What is wrong, and what to do about it.'}
        code: {type: string, description: A stable name for the kind of error.}
        field: {type: string, description: The option at fault.}
        row: {type: integer, minimum: 0, description: 'The row of the table, from 0.'}
        line: {type: integer, minimum: 1, description: 'The line of a text body, from 1.'}
        column: {$ref: '#/components/schemas/Column'}

  # From here on, written by `make openapi-examples`.
  examples:
    GmmFitRequest:
      summary: Two kinds of eruption of Old Faithful
      value:
        data:
          eruptions: [3.6, 1.8, 3.333, 2.283, 4.533, 2.883, 4.7, 3.6, 1.95, 4.35, 1.833, 3.917, 4.2, 1.75]
          waiting: [79, 54, 74, 62, 85, 55, 88, 85, 51, 85, 54, 84, 78, 47]
        components: 2
        decimals: 3
    GmmFitReply:
      summary: Two kinds of eruption of Old Faithful
      value:
        model:
          type: gmm
          version: 1
          covariance: full
          columns: [eruptions, waiting]
          weights: [0.42856875536235195, 0.571431244637648]
          means: [[2.083183766728922, 53.83349209473109], [4.029103071717299, 82.24974799441358]]
          covariances:
            - [[0.15855514982801758, 0.8554349365443177], [0.8554349365443177, 20.477876599038773]]
            - [[0.21274447554144532, 1.3956406836864574], [1.3956406836864574, 19.443808745898497]]
          rows: 14
        method: automatic
        rows: 14
        components: 2
        iterations: 3
        free_parameters: 11
        converged: true
        log_likelihood: -55.188775511798276
        bic: 139.4071816493644
        aic: 132.37755102359654
        icl: 139.40767567269756
        entropy: 0.9997456889123725
        smallest_share: 0.42856875536235195
        log_likelihood_history: [-55.86892478231886, -55.18890943211389, -55.18877551363069, -55.188775511798276]
        candidates:
          - components: 2
            covariance: full
            pooling: diagonal
            score: 148.8199709260322
            refined: true
            free_parameters: 11
            converged: false
            log_likelihood: -58.12285851822668
            bic: 145.2753476622212
            aic: 138.24571703645336
            icl: 145.27538640527365
            entropy: 0.9999762234498808
            smallest_share: 0.42858741469223854
            doubtful: false
          - components: 2
            covariance: full
            pooling: full
            score: 142.7990420381836
            refined: true
            free_parameters: 11
            converged: true
            log_likelihood: -55.188775511798276
            bic: 139.4071816493644
            aic: 132.37755102359654
            icl: 139.40767567269756
            entropy: 0.9997456889123725
            smallest_share: 0.42856875536235195
            doubtful: false
        warnings: []
        labels: [1, 0, 1, 0, 1, 0, 1, 1, 0, 1, 0, 1, 1, 0]
        responsibilities: [[0, 1], [1, 0], [0, 1], [1, 0], [0, 1], [1, 0], [0, 1], [0, 1], [1, 0], [0, 1], [1, 0], [0, 1], [0, 1], [1, 0]]
    GmmPredictRequest:
      summary: A missing wait, and an outlier
      value:
        model:
          type: gmm
          version: 1
          covariance: full
          columns: [eruptions, waiting]
          weights: [0.42856875536235195, 0.571431244637648]
          means: [[2.083183766728922, 53.83349209473109], [4.029103071717299, 82.24974799441358]]
          covariances:
            - [[0.15855514982801758, 0.8554349365443177], [0.8554349365443177, 20.477876599038773]]
            - [[0.21274447554144532, 1.3956406836864574], [1.3956406836864574, 19.443808745898497]]
          rows: 14
        data:
          eruptions: [2.1, 4.4]
          waiting: [null, 55]
        include: [labels, tail_probability, imputed]
        decimals: 3
    GmmPredictReply:
      summary: A missing wait, and an outlier
      value:
        rows: 2
        warnings: []
        labels: [0, 0]
        tail_probability: [0.743, 0.014]
        imputed: [[2.1, 53.927], [4.4, 55]]
        imputed_sd: [[0, 3.988], [0, 0]]
        log_likelihood: -24.96770006909956
    GmmSampleRequest:
      summary: Three made-up eruptions
      value:
        model:
          type: gmm
          version: 1
          covariance: full
          columns: [eruptions, waiting]
          weights: [0.42856875536235195, 0.571431244637648]
          means: [[2.083183766728922, 53.83349209473109], [4.029103071717299, 82.24974799441358]]
          covariances:
            - [[0.15855514982801758, 0.8554349365443177], [0.8554349365443177, 20.477876599038773]]
            - [[0.21274447554144532, 1.3956406836864574], [1.3956406836864574, 19.443808745898497]]
          rows: 14
        rows: 3
        decimals: 2
    GmmSampleReply:
      summary: Three made-up eruptions
      value:
        columns: [eruptions, waiting]
        warnings: []
        data: [[2.11, 59.16], [3.91, 87.56], [4.06, 85.2]]
        labels: [0, 1, 1]
    RvmFitRequest:
      summary: Ten noisy points of a sine
      value:
        data:
          x: [0, 0.111111, 0.222222, 0.333333, 0.444444, 0.555556, 0.666667, 0.777778, 0.888889, 1]
          t: [0.349486, 0.830839, 1.007332, 0.971507, 0.133066, 0.166823, -0.848307, -0.445686, -0.563567, 0.261502]
        target: t
        gamma: 11
    RvmFitReply:
      summary: Ten noisy points of a sine
      value:
        model:
          type: rvm
          version: 1
          task: regression
          columns: [x]
          column_count: 1
          kernel: rbf
          gamma: [11]
          vectors: [[0.222222], [0.777778], [1]]
          weights: [0.9588622583041612, -0.7857978336329604, 0.37302596528626936]
          bias: 0
          noise_sd: 0.27035853351451455
          covariance_factor:
            - [0, 0, 0, 0]
            - [0, 0.14710721017861889, 0, 0]
            - [0, -0.02746470252851241, 0.14896457241282565, 0]
            - [0, 0.023762501900973804, -0.18113823324661618, 0.26689756086591293]
          landmarks: [[1], [0], [0.444444], [0.666667], [0.222222]]
          landmark_radius: 0.5527702456217682
          target_sd: 0.6143037351677508
          check: 3fcc71c53f39d1b33fe8e38eb0318b933ff00000000000003feddb0ad00660753fd3c8dcbd9cfbd5bfe12ebd188036893fd3cbce05785bb2bfb50aa8b2114b283fd4e87342faadfc3f695306117295d43f695306117295d43f6956ca4476e7933f6956ca4476e7933f6ac322e51db74e3f6ac322e51db74e
        rows: 10
        relevance_vectors: [2, 7, 9]
        alphas: [1.0610272555345228, 1.4866661697467332, 4.750237964975253]
        iterations: 1
        converged: true
        log_likelihood: -5.24386890843543
        log_likelihood_history: [-5.281490043736178, -5.24386890843543]
        warnings: []
    RvmPredictRequest:
      summary: One point among the training rows, and one far from them
      value:
        model:
          type: rvm
          version: 1
          task: regression
          columns: [x]
          column_count: 1
          kernel: rbf
          gamma: [11]
          vectors: [[0.222222], [0.777778], [1]]
          weights: [0.9588622583041612, -0.7857978336329604, 0.37302596528626936]
          bias: 0
          noise_sd: 0.27035853351451455
          covariance_factor:
            - [0, 0, 0, 0]
            - [0, 0.14710721017861889, 0, 0]
            - [0, -0.02746470252851241, 0.14896457241282565, 0]
            - [0, 0.023762501900973804, -0.18113823324661618, 0.26689756086591293]
          landmarks: [[1], [0], [0.444444], [0.666667], [0.222222]]
          landmark_radius: 0.5527702456217682
          target_sd: 0.6143037351677508
          check: 3fcc71c53f39d1b33fe8e38eb0318b933ff00000000000003feddb0ad00660753fd3c8dcbd9cfbd5bfe12ebd188036893fd3cbce05785bb2bfb50aa8b2114b283fd4e87342faadfc3f695306117295d43f695306117295d43f6956ca4476e7933f6956ca4476e7933f6ac322e51db74e3f6ac322e51db74e
        data:
          x: [0.25, 3]
        decimals: 3
    RvmPredictReply:
      summary: One point among the training rows, and one far from them
      value:
        rows: 2
        warnings: []
        mean: [0.915, 0]
        sd: [0.308, 0.671]
        lower: [0.311, -1.315]
        upper: [1.519, 1.315]
        novelty: [0, 1]
    TableRequest:
      summary: Records with a name and a missing cell
      value:
        data:
          - species: setosa
            petal: 1.4
          - species: virginica
            petal: NA
          - species: versicolor
            petal: "4.7"
    TableReply:
      summary: Records with a name and a missing cell
      value:
        rows: 3
        columns:
          - name: species
            index: 0
            type: text
            used: false
            missing: 0
          - name: petal
            index: 1
            type: numeric
            used: true
            missing: 1
        warnings: [{code: ignored_column, message: column "species" holds no number and was left out}]
        data: [[setosa, 1.4], [virginica, null], [versicolor, 4.7]]
    Unusable:
      summary: A mistyped cell in a CSV file
      value:
        title: Unprocessable Content
        status: 422
        code: bad_cell
        detail: 'row 1 (line 3) of column "waiting": "5A" is not a number like the others; correct the cell, list the text in `missing` if it marks a missing cell, or leave the column out with `exclude`'
        field: data
        row: 1
        line: 3
        column: waiting
