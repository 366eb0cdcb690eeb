// What the user is looking at, kept in the address so that it can be shared, and the server's routes.
import { byId, code, linkButton } from "./dom.js";

export const view = Object.fromEntries(new URLSearchParams(location.search));

const queryOf = (parameters) =>
  new URLSearchParams(Object.entries(parameters).filter(([, value]) => value));

export function remember(changes) {
  Object.assign(view, changes);
  history.replaceState(null, "", `?${queryOf(view)}`);
}

export const requestRefresh = () => dispatchEvent(new Event("refresh"));

export function choose(changes) {
  remember(changes);
  requestRefresh();
}

export const tenant = () => ({ account: view.account, region: view.region });

export async function get(route, parameters = {}) {
  const reply = await fetch(`${route}?${queryOf(parameters)}`);
  const body = await reply.json();
  if (!reply.ok) throw new Error(body.error);
  return body;
}

export function reveal(kind, id, region = view.region) {
  byId(`${kind}-search`).value = "";
  choose({ region, [kind]: id });
  byId(`${kind}s`).scrollIntoView();
  byId(`${kind}-detail`).focus({ preventScroll: true });
}

// An id, which leads to its group or cluster if it is one.
export function resourceLink(id, region) {
  const kind = { sg: "group", j: "cluster" }[id.match(/^(sg|j)-\w+$/)?.[1]];
  return kind ? linkButton(id, () => reveal(kind, id, region), code(id)) : code(id);
}

export function journalLink(id) {
  const showCalls = () => {
    byId("journal-resource").value = id;
    byId("journal").scrollIntoView();
    byId("journal-resource").focus({ preventScroll: true });
    requestRefresh();
  };
  return linkButton("calls", showCalls, "Show its calls");
}
