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
 * @property {("none" | "log")[]} [transforms]
 * @property {((string | number | boolean)[] | null)[]} [levels] Of each column that is a category.
 * @property {(number[][] | null)[]} [probabilities] By column, component, and level or point mass.
 * @property {(number[] | null)[]} [point_masses] Values of a column that have a probability of their own.
 * @property {number} [degrees_of_freedom] Of Student's t, if the tails are heavy.
 * @property {number[][]} [axes] This and the next three are a wide model's projection.
 * @property {number[]} [scales]
 * @property {number[][][]} [axis_covariances]
 * @property {number} [residual_variance]
 */

/** @typedef {"bic" | "aic" | "icl"} Criterion */
/** @typedef {Record<Criterion, number>} Scores */

/**
 * @typedef {object} Attempt
 * @property {number} components
 * @property {string} covariance
 * @property {"diagonal" | "full"} [pooling]
 * @property {number} [score]
 * @property {boolean} [refined]
 * @property {boolean} [doubtful]
 * @property {string} [error]
 * @property {Mixture} [model]
 * @property {number} [log_likelihood]
 */

/** @typedef {Attempt & Partial<Scores>} Candidate */

/**
 * @typedef {object} MixtureParts
 * @property {Mixture} model
 * @property {"automatic" | "maximum_likelihood"} method
 * @property {number} components
 * @property {Candidate[]} candidates
 * @property {Mixture[]} [trace]
 * @property {Profile[]} profile
 */

/**
 * @typedef {object} ProfileColumn
 * @property {number | null} [mean]
 * @property {number | null} [sd]
 * @property {Record<string, number | null>} [levels]
 * @property {number} separation
 */

/** @typedef {{rows: number, share: number, columns: Record<string, ProfileColumn>, distinctive: string[]}} Profile */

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
 * @typedef {object} ClassValidation
 * @property {number} accuracy
 * @property {number} baseline_accuracy
 * @property {number} log_loss
 * @property {number} baseline_log_loss
 * @property {number[][]} confusion A row for each true class.
 */

/** @typedef {{rmse: number, baseline_rmse: number, r2: number, coverage: number}} RegressionValidation */

/**
 * @typedef {object} MachineMembers
 * @property {Machine} model
 * @property {number[]} relevance_vectors
 * @property {number[]} alphas
 * @property {{rows: number} & (ClassValidation | RegressionValidation)} [validation]
 */

/** @typedef {FitSummary & MachineMembers} MachineFit */
/** @typedef {{mean: number[], sd: number[], lower: number[], upper: number[]}} Regression */
/** @typedef {{labels: number[], probabilities: number[][]}} Classification */

export {};
