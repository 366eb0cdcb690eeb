// Polls the server, keeps the account and region pickers, and has each section draw itself.
import { refreshClusters } from "./clusters.js";
import { byId, clockTime, el, plural, render } from "./dom.js";
import { refreshGroups } from "./groups.js";
import { refreshJournal } from "./journal.js";
import { isWarning, showNotices } from "./notices.js";
import { choose, get, remember, requestRefresh, tenant, view } from "./state.js";

const POLL_MS = 1500;

// Without a choice, opens where the last warning or else the last call was.
async function pickTenant(notices) {
  const { account, region } = view;
  const fits = (item) => (!account || item.account === account) && (!region || item.region === region);
  const { requests } = await get("requests", { account, region, limit: 1 });
  const { tenants } = await get("overview");
  const found = notices.filter(isWarning).findLast(fits) ?? requests[0] ?? tenants.find(fits);
  if (found) remember({ account: found.account, region: found.region });
}

function showPicker(name, values, current, warnings) {
  const options = [...new Set([...values, current])].sort().map((value) => {
    const count = warnings.filter((notice) => notice[name] === value).length;
    return [value, count && value !== current ? `${value} (${plural(count, "warning")})` : value];
  });
  render(byId(name), options, () => options.map(([value, text]) => el("option", { value }, text)));
  byId(name).value = current;
}

function showOverview(overview, notices) {
  const account = view.account ?? overview.default_account;
  const warnings = notices.filter(isWarning);
  const own = (item) => item.account === account;
  showPicker("account", overview.tenants.map((each) => each.account), account, warnings);
  showPicker("region", overview.tenants.filter(own).map((each) => each.region),
    view.region ?? "us-east-1", warnings.filter(own));

  byId("group-count").textContent = overview.groups.toLocaleString("en");
  byId("cluster-count").textContent = overview.clusters.toLocaleString("en");
  byId("about").textContent = [
    `understudy ${overview.version}`,
    `clock ${new Date(overview.now).toLocaleDateString("en-CA")} ${clockTime(overview.now)}`,
    `pace ${overview.pace}`,
    overview.throttle && "throttling",
    overview.consistency_lag_ms && `consistency lag ${overview.consistency_lag_ms} ms`,
  ].filter(Boolean).join(" · ");
}

async function refresh() {
  const board = await get("notices");
  if (!view.account || !view.region) await pickTenant(board.notices);
  const overview = await get("overview", tenant());
  const notices = board.notices.filter((notice) => notice.account === view.account);
  showOverview(overview, board.notices);
  showNotices(notices, board);
  await Promise.all([
    refreshGroups(overview, notices),
    refreshClusters(overview, notices),
    refreshJournal(),
  ]);
}

function showTrouble(error) {
  const isDown = error instanceof TypeError;
  byId("trouble").hidden = !error;
  byId("trouble").textContent = isDown
    ? "understudy does not answer. This is the last that it said."
    : error?.message;
}

// One refresh runs at a time, so that an old answer cannot overwrite a newer one.
let running = false;
let wanted = false;

addEventListener("refresh", async () => {
  wanted = true;
  if (running) return;
  for (running = true; wanted; ) {
    wanted = false;
    await refresh().then(() => showTrouble(null), showTrouble);
  }
  running = false;
});

const unselected = { group: undefined, cluster: undefined };
byId("account").addEventListener("change", ({ target }) =>
  choose({ account: target.value, region: undefined, ...unselected }));
byId("region").addEventListener("change", ({ target }) =>
  choose({ region: target.value, ...unselected }));
document.querySelector("main").addEventListener("input", requestRefresh);

setInterval(() => document.hidden || running || requestRefresh(), POLL_MS);
requestRefresh();
