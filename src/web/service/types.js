// The parts of the API's documents that the page uses. openapi.yaml describes them in full.

/** @typedef {number | string | null} Cell */
/** @typedef {{code: string, message: string, column?: string | number}} Warning */
/** @typedef {{detail: string, status?: number, code?: string, field?: string, column?: string | number}} Problem */
/** @typedef {{stage: string, iteration: number, log_likelihood: number | null}} Progress */

/**
 * @typedef {object} TableColumn
 * @property {string | null} name
 * @property {number} index
 * @property {"numeric" | "text"} type
 * @property {boolean} used Whether a fit would take it by default.
 * @property {number} missing
 */

/**
 * @typedef {object} TableReply
 * @property {number} rows
 * @property {TableColumn[]} columns
 * @property {Cell[][]} data
 * @property {number[]} row_indexes
 * @property {Warning[]} warnings
 */

/**
 * @typedef {object} FitSummary
 * @property {number} rows
 * @property {number} iterations
 * @property {boolean} converged
 * @property {number} log_likelihood
 * @property {number[]} log_likelihood_history
 * @property {Warning[]} warnings
 */

/**
 * @typedef {object} Mixture
 * @property {string} covariance
 * @property {number[]} weights
 * @property {number[][]} means
 * @property {number[][][]} [covariances]
 * @property {number[][]} [variances] In place of `covariances`, where the components are aligned with the axes.
 */

/** @typedef {"bic" | "aic" | "icl"} Criterion */
/** @typedef {Record<Criterion, number>} Scores */
/** @typedef {{components: number, covariance: string, doubtful?: boolean, error?: string}} Attempt */
/** @typedef {Attempt & Partial<Scores>} Candidate */
/** @typedef {{model: Mixture, components: number, candidates: Candidate[], trace?: Mixture[]}} MixtureParts */
/** @typedef {FitSummary & Scores & MixtureParts} MixtureFit */
/** @typedef {{responsibilities: number[][], log_density: number[]}} MixtureScores */

/**
 * @typedef {object} Machine
 * @property {"regression" | "classification"} task
 * @property {"rbf" | "linear" | "matern" | "polynomial"} kernel
 * @property {(number | number[])[]} weights With more than two classes, each has an entry for each class.
 * @property {number | number[]} bias
 * @property {number} [noise_sd]
 * @property {"none" | "log"} [target_transform]
 * @property {number[]} [log_floors]
 * @property {((string | number | boolean)[] | null)[]} [levels]
 * @property {number[]} [vector_levels]
 * @property {(string | number | boolean)[]} [classes]
 */

/**
 * @typedef {object} MachineMembers
 * @property {Machine} model
 * @property {number[]} relevance_vectors
 * @property {number[]} alphas
 * @property {{accuracy?: number, rmse?: number}} [validation]
 */

/** @typedef {FitSummary & MachineMembers} MachineFit */
/** @typedef {{mean: number[], sd: number[], lower: number[], upper: number[]}} Regression */
/** @typedef {{labels: number[], probabilities: number[][]}} Classification */

export {};
