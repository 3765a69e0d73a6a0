// Rewrites the last section of openapi.yaml, its examples, from what the service answers.
import { readFileSync, writeFileSync } from "node:fs";
import { Document, isScalar, visit } from "yaml";
import { withService } from "../support/service.mjs";
import { makeExamples } from "./examples.mjs";

const HEADING = "\n  # From here on, written by `make openapi-examples`.\n";
const SHORT_LIST = 100; // characters; a longer list of lists has a line for each

const examples = await withService({}, ({ url }) => makeExamples(url));
const document = new Document({ examples }, { aliasDuplicateObjects: false });
visit(document, {
  Seq(_, list) {
    list.flow = list.items.every(isScalar) || JSON.stringify(list).length < SHORT_LIST;
  },
});
const text = document.toString({ lineWidth: 0, flowCollectionPadding: false }).replace(/^(?=.)/gm, "  ");

const [byHand] = readFileSync("openapi.yaml", "utf8").split(HEADING);
writeFileSync("openapi.yaml", byHand + HEADING + text);
