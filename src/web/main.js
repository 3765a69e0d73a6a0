// The page's flow: data comes in, the service reads it, the service fits it, and the result is drawn.
import { filledFields, readChoices, setUpOptions, showOptions } from "./input/options.js";
import { doubtPaste, resetReading } from "./input/reading.js";
import { listenForSources, showSource, showUnread } from "./input/source.js";
import { readTable } from "./input/table.js";
import { showMixture } from "./mixture/view.js";
import { byId } from "./page/dom.js";
import { fit } from "./page/job.js";
import { clearNotices, showWarnings } from "./page/notices.js";
import { showPreview } from "./page/preview.js";
import { closeResult, markOutdated } from "./page/result.js";
import { runTask, setUpTasks } from "./page/task.js";
import { showMachine } from "./rvm/view.js";
import { Client } from "./service/client.js";

/** @import {Task} from "./page/task.js" */

// Addresses are relative to the page, so it also works where a proxy serves it under a path.
const client = new Client(new URL(".", document.baseURI));
const reading = byId("reading", HTMLFormElement);

/** @type {import("./input/source.js").Source} */
let source;
/** @type {import("./input/table.js").Table} */
let table;

/** @param {Task} task */
async function fitAndShow(task) {
  const job = { client, table, ...readChoices(table) };
  const result = await fit(job, task).catch((error) => {
    markOutdated();
    throw error;
  });
  task.announce("Drawing");
  await (job.method === "gmm" ? showMixture(job, result) : showMachine(job, result));
  // On a narrow screen the result is below the form.
  if (byId("result").getBoundingClientRect().top > innerHeight / 2) byId("result").scrollIntoView();
}

/** @param {Task} task */
async function readAndFit(task) {
  closeResult();
  clearNotices("table");
  byId("options").hidden = byId("preview").hidden = true;
  showSource(source);
  task.announce("Reading the table");
  const previous = table;
  table = await readTable(client, source, filledFields(reading), task.signal).catch((error) => {
    showUnread(error);
    throw error;
  });

  showSource(source, table);
  showPreview(table);
  if (doubtPaste(table, () => runTask(readAndFit))) {
    table = previous;
    return;
  }
  showOptions(table, previous);
  // What the service says of the columns that a mixture takes by default holds only if those are the ones ticked.
  const { method, inputs } = readChoices(table);
  const byDefault = method === "gmm" && inputs.every((column) => column.used);
  const warnings = table.warnings.filter(({ code }) => byDefault || !/^(ignored|unusable)_column$/.test(code));
  showWarnings("table", warnings, "data");
  await fitAndShow(task);
}

setUpTasks(client);
setUpOptions(() => {
  // What was said of the default columns no longer holds, and the fit repeats the rest.
  clearNotices("table");
  runTask(fitAndShow);
});
reading.addEventListener("change", () => runTask(readAndFit));
listenForSources((load) =>
  runTask(async (task) => {
    const previous = source;
    source = await load(task.signal);
    resetReading(source, previous);
    await readAndFit(task);
  }),
);
