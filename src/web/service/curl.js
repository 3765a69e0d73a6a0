// A request as a curl command for a POSIX shell.
import { partText } from "./client.js";

/** @import {Client, Parts} from "./client.js" */

/** @param {string} word */
function quoted(word) {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** @param {File} file */
function filePart(file) {
  // Unquoted, curl would read a comma or a semicolon as the end of the name, and a lone dash as standard input.
  const path = /^\w[\w.-]*$/.test(file.name) ? file.name : `"./${file.name.replace(/["\\]/g, "\\$&")}"`;
  return `@${path}${file.type && `;type=${file.type}`}`;
}

/**
 * @param {string} name
 * @param {unknown} value
 */
function flag(name, value) {
  if (value instanceof File) return `-F ${quoted(`${name}=${filePart(value)}`)}`;
  // After -F, text that opens with @ or < would make curl read a file.
  const text = partText(value);
  return `${/^[\w.,-]*$/.test(text) ? "-F" : "--form-string"} ${quoted(`${name}=${text}`)}`;
}

/**
 * The command takes the token from the environment, so it is safe to pass on.
 * @param {Client} client
 * @param {string} route
 * @param {Parts} parts
 * @param {string} [fileUrl] Where to fetch the data from first.
 */
export function curlCommand(client, route, parts, fileUrl) {
  const address = (/** @type {string} */ path) => quoted(new URL(path, client.base).href);
  const lines = [`curl ${address(route)}`];
  if (client.token) lines.push('-H "Authorization: Bearer $FITD_TOKEN"');
  for (const [name, value] of Object.entries(parts)) if (value !== undefined) lines.push(flag(name, value));
  return (fileUrl ? `curl -sO ${address(fileUrl)}\n` : "") + lines.join(" \\\n  ");
}
