// How well a machine predicts rows that it has not seen, beside what a guess would score.
import { make, makeTable, MOST_TABLE_COLUMNS } from "../page/dom.js";
import { counted, fixed, percent, shortened, significant } from "../page/format.js";
import { keyed, showLead } from "../page/result.js";

/** @import {ClassValidation, MachineFit, RegressionValidation} from "../service/types.js" */

/**
 * @param {string} name
 * @param {string} value
 * @param {string} comparison
 */
function figure(name, value, comparison) {
  return make("div", {}, make("dt", {}, name), make("dd", {}, value), make("dd", { className: "hint" }, comparison));
}

/** @param {ClassValidation} validation */
function classFigures(validation) {
  const guess = `${percent(validation.baseline_accuracy, 1)} by naming the commonest class`;
  return [
    figure("Accuracy", percent(validation.accuracy, 1), guess),
    figure(
      "Log-loss",
      fixed(validation.log_loss, 3),
      `${fixed(validation.baseline_log_loss, 3)} by the classes’ shares`,
    ),
  ];
}

/** @param {RegressionValidation} validation */
function regressionFigures({ r2, rmse, baseline_rmse: baseline, coverage }) {
  return [
    figure("R²", fixed(r2, 3), "1 is perfect; the mean scores 0"),
    figure("Error (RMSE)", significant(rmse, 3), `${significant(baseline, 3)} by guessing the mean`),
    figure("Coverage", percent(coverage, 1), "of rows fell in their 95% interval"),
  ];
}

/**
 * @param {number[][]} confusion
 * @param {string[]} classes
 */
function confusionTable(confusion, classes) {
  const rows = confusion.map((counts, actual) => [
    keyed(classes[actual], actual),
    ...counts.map((count, said) => make(said === actual ? "strong" : "small", {}, significant(count))),
  ]);
  const table = makeTable(["Actual ↓ Predicted →", ...classes], rows);
  return make(
    "div",
    { id: "confusion", className: "scroller", role: "group", ariaLabel: "Confusion", tabIndex: 0 },
    table,
  );
}

/** @param {MachineFit} result */
export function showValidation({ validation, model, warnings }) {
  if (!validation) return;
  const figures = "accuracy" in validation ? classFigures(validation) : regressionFigures(validation);
  const classes = (model.classes ?? []).map((value) => shortened(String(value)));
  const confusion = "confusion" in validation && classes.length <= MOST_TABLE_COLUMNS && validation.confusion;
  showLead(
    warnings.some(({ code }) => code === "no_signal") ? "No better than guessing" : "How well it predicts",
    `on ${counted(validation.rows, "held-out row")}`,
    [make("dl", { id: "validation" }, ...figures), ...(confusion ? [confusionTable(confusion, classes)] : [])],
  );
}
