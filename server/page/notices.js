// The notices of one account: warnings first, and the newest first within a level.
import { badge, byId, code, el, empty, linkButton, muted, plural, render } from "./dom.js";
import { requestRefresh, resourceLink, view } from "./state.js";

const SHOWN_AT_FIRST = 4;
let showAll = false;

export const isWarning = (notice) => notice.level === "warning";

export const warnedResources = (notices) =>
  new Set(notices.filter(isWarning).map((notice) => notice.resource));

const card = (notice) =>
  el("article", { class: `card notice ${notice.level}` },
    el("header", {},
      badge(notice.level, notice.level),
      el("h3", {}, code(notice.id)),
      notice.count > 1 && muted(`${notice.count} times`),
      el("span", { class: "where" },
        notice.region !== view.region && muted(notice.region),
        resourceLink(notice.resource, notice.region))),
    el("p", {}, notice.message),
    notice.fix && el("p", { class: "fix" }, el("strong", {}, "Fix"), el("span", {}, notice.fix)));

function toggleAll() {
  showAll = !showAll;
  requestRefresh();
}

export function showNotices(notices, board) {
  const ordered = [...notices].reverse().sort((a, b) => isWarning(b) - isWarning(a));
  const warnings = notices.filter(isWarning).length;
  const elsewhere = board.notices.filter(isWarning).length - warnings;

  byId("notice-count").textContent = notices.length.toLocaleString("en");
  byId("notice-count").classList.toggle("warning", warnings > 0);
  document.title = warnings ? `understudy: ${plural(warnings, "warning")}` : "understudy";

  const remarks = [
    ordered.length > SHOWN_AT_FIRST &&
      linkButton("all", toggleAll, showAll ? "Show fewer" : `Show all ${ordered.length} notices`),
    elsewhere > 0 && muted(`Other accounts have ${plural(elsewhere, "warning")}.`),
    board.dropped > 0 && muted(`${plural(board.dropped, "older notice")} had to make room.`),
  ].filter(Boolean);

  render(byId("notice-list"), [ordered, showAll, elsewhere, board.dropped, view.region], () => [
    ordered.length === 0 &&
      el("div", { class: "card wide" }, empty("No notices. AWS has had no surprise for this account.")),
    ordered.slice(0, showAll ? undefined : SHOWN_AT_FIRST).map(card),
    remarks.length > 0 && el("p", { class: "wide remarks" }, remarks),
  ]);
}
