// The latest calls of one account. A row is built once and then left alone, so that it stays open.
import { badge, byId, clockTime, code, el, empty, muted } from "./dom.js";
import { get, resourceLink, view } from "./state.js";

const MOST_CALLS = 200;
const CHANGES_IN_A_SUMMARY = 3;
const list = byId("journal-list");
let rows = new Map();
let shownFilter;

const changeLine = ({ change, rule, group_name: name }) =>
  el("span", { class: `change ${change}` },
    code(`${change === "added" ? "+" : "−"} ${rule}`), muted(` in ${name}`));

function summary(call) {
  const changes = call.rule_changes;
  return el("summary", {},
    muted(code(clockTime(call.time))),
    el("span", {}, muted(`${call.service} `), el("strong", {}, call.operation)),
    el("span", { class: "subject" },
      changes.slice(0, CHANGES_IN_A_SUMMARY).map(changeLine),
      changes.length > CHANGES_IN_A_SUMMARY && muted(`and ${changes.length - CHANGES_IN_A_SUMMARY} more`),
      changes.length === 0 && muted(call.message ?? code(call.resources.join(" ")))),
    call.code ? badge("bad", call.code) : badge("plain", call.status ?? "by EMR"));
}

const particulars = (call) =>
  el("div", { class: "particulars" },
    call.message && el("p", { class: "reason bad" }, call.message),
    el("p", { class: "remarks" },
      call.resources.map((id) => resourceLink(id, call.region)),
      muted(call.region),
      call.status && muted(`HTTP ${call.status} in ${call.duration_us} µs`),
      call.request_id && muted(code(call.request_id))),
    call.rule_changes.length > CHANGES_IN_A_SUMMARY && call.rule_changes.map(changeLine),
    call.status && el("pre", {}, JSON.stringify(call.parameters, null, 2)));

function row(call) {
  const node = el("details", {}, summary(call));
  node.addEventListener("toggle", () => node.append(particulars(call)), { once: true });
  return node;
}

function show(calls, isFiltered) {
  rows = new Map(calls.map((call) => [call.sequence, rows.get(call.sequence) ?? row(call)]));
  const wanted = new Set([...rows.values()].reverse());
  if (wanted.size === 0) wanted.add(empty(isFiltered ? "No call matches." : "No calls yet."));

  for (const node of [...list.children]) if (!wanted.has(node)) node.remove();
  let next = list.firstChild;
  for (const node of wanted) {
    if (node === next) next = next.nextSibling;
    else list.insertBefore(node, next);
  }
}

export async function refreshJournal() {
  const [operation, resource, outcome] =
    ["operation", "resource", "outcome"].map((name) => byId(`journal-${name}`).value.trim());
  const filter = { account: view.account, operation: operation && `*${operation}*`, resource, outcome };
  if (!byId("journal-live").checked && JSON.stringify(filter) === shownFilter) return;

  const { requests } = await get("requests", { ...filter, limit: MOST_CALLS });
  shownFilter = JSON.stringify(filter);
  show(requests, operation || resource || outcome);
}
