// The compose file and the Kubernetes manifests are valid, and agree with each other, the image and the binary.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { it } from "node:test";
import { parse } from "yaml";
import { send } from "../support/client.mjs";
import { BINARY, startProgram, startService, withService } from "../support/service.mjs";
import { compile } from "../support/typescript.mjs";

const read = (/** @type {string} */ name) => readFileSync(`docker/${name}`, "utf8");

const compose = parse(read("compose.yaml"), { merge: true }).services;
const kustomization = parse(read("kubernetes/kustomization.yaml"));
const manifests = kustomization.resources.map((/** @type {string} */ name) => parse(read(`kubernetes/${name}`)));
const [deployment, service, autoscaler, budget] = manifests;
const pod = deployment.spec.template;
const [container] = pod.spec.containers;
/** @type {Record<string, string>} */
const podEnvironment = Object.fromEntries(container.env.map((/** @type {any} */ each) => [each.name, each.value]));

it("Compose accepts the compose file", () => {
  const resolved = execFileSync("docker-compose", ["-f", "docker/compose.yaml", "config", "--services"]);
  assert.deepEqual(String(resolved).trim().split("\n").sort(), ["balancer", "fitd"]);
});

it("each manifest has the fields and types of its kind in the Kubernetes API", () => {
  const listed = [...kustomization.resources, "kustomization.yaml"];
  assert.deepEqual(listed.sort(), readdirSync("docker/kubernetes").sort());

  const declarations = manifests.map((/** @type {any} */ manifest) => {
    const group = manifest.apiVersion === "v1" ? "core/v1" : manifest.apiVersion;
    const type = `import("kubernetes-types/${group}.js").${manifest.kind}`;
    return `export const the${manifest.kind}: ${type} = ${JSON.stringify(manifest, null, 2)};`;
  });
  compile({ "manifests.ts": declarations.join("\n") });
});

it("the manifests all refer to the same pods", () => {
  assert.deepEqual(deployment.spec.selector.matchLabels, pod.metadata.labels);
  assert.deepEqual(service.spec.selector, pod.metadata.labels);
  assert.deepEqual(budget.spec.selector.matchLabels, pod.metadata.labels);
  assert.equal(autoscaler.spec.scaleTargetRef.name, deployment.metadata.name);
  assert.equal(service.spec.ports[0].targetPort, container.ports[0].name);
  assert.match(read("Dockerfile"), new RegExp(`FITD_PORT=${container.ports[0].containerPort}\\b`));
  assert.equal(pod.spec.enableServiceLinks, false);
});

it("the image's tag is the binary's version", () => {
  const [version] = String(execFileSync(BINARY, ["--version"])).match(/\d+\.\d+\.\d+/) ?? [];
  assert.equal(compose.fitd.image, `fitd:${version}`);
  assert.equal(kustomization.images[0].newTag, version);
});

it("no time limit around a replica cuts off its longest request", () => {
  assert.deepEqual(podEnvironment, compose.fitd.environment);
  const request = Number(podEnvironment.FITD_TIMEOUT);
  const drain = Number(podEnvironment.FITD_DRAIN_TIMEOUT);
  const pause = Number(container.lifecycle.preStop.exec.command[1]);
  assert.ok(drain > request);
  assert.ok(parseInt(compose.fitd.stop_grace_period) > drain);
  assert.ok(pod.spec.terminationGracePeriodSeconds > pause + drain);
  for (const side of ["client", "server"])
    assert.ok(Number(read("haproxy.cfg").match(new RegExp(`timeout ${side} (\\d+)s`))?.[1]) > request);
});

it("the binary knows the variables that are set, and answers the probes", async () => {
  const help = String(execFileSync(BINARY, ["--help"]));
  for (const name of Object.keys(podEnvironment))
    assert.ok(help.includes(`--${name.replace("FITD_", "").toLowerCase().replaceAll("_", "-")} `), name);

  await withService({}, async ({ url }) => {
    for (const probe of [container.livenessProbe, container.readinessProbe])
      assert.equal((await send(url, { path: probe.httpGet.path })).status, 200);
  });
});

it("the image's health check passes only while the service runs", async () => {
  const [, words] =
    read("Dockerfile")
      .replaceAll("\\\n", "")
      .match(/^HEALTHCHECK .*? CMD (.*)$/m) ?? [];
  const [command, ...flags] = JSON.parse(String(words));
  const replica = await startService();
  const check = () => startProgram(command, flags, { FITD_PORT: String(replica.port) }).ended;

  const whileRunning = await check();
  await replica.stop();
  assert.equal(whileRunning, 0);
  assert.equal(await check(), 1);
});
