// Which group admits which, drawn around one group: what it admits on the left, and the groups that
// admit it on the right. Arrows point the way that traffic flows.
import { el, svg } from "./dom.js";
import { reveal } from "./state.js";

export const ANYWHERE = ["0.0.0.0/0", "::/0"];

const WIDTH = 860;
const BOX = { width: 220, height: 44 };
const PITCH = 54;
const TOP = 26;
const MOST_BOXES = 8;
const MOST_CHARACTERS = 27;
const [LEFT, MIDDLE, RIGHT] = [1, (WIDTH - BOX.width) / 2, WIDTH - BOX.width - 1];

function shortened(text) {
  const characters = [...text];
  return characters.length > MOST_CHARACTERS
    ? `${characters.slice(0, MOST_CHARACTERS - 1).join("")}…`
    : text;
}

const trafficOf = (rules) => rules.map((rule) => rule.traffic).join(", ");
const rulesAdmitting = (group, source) =>
  group.rules.filter((rule) => rule.direction === "ingress" && rule.source === source);

function admittedBy(group, groups) {
  const ingress = group.rules.filter((rule) => rule.direction === "ingress");
  const rank = (source) => (ANYWHERE.includes(source) ? 0 : groups.has(source) ? 1 : 2);
  const sources = [...new Set(ingress.map((rule) => rule.source))].sort((a, b) => rank(a) - rank(b));
  return sources.map((source) => {
    const note = trafficOf(rulesAdmitting(group, source));
    if (source === group.id) return { kind: "group", name: "itself", note };
    if (groups.has(source)) return { kind: "group", id: source, name: groups.get(source).name, note };
    if (ANYWHERE.includes(source)) return { kind: "anywhere", name: `anywhere (${source})`, note };
    return { kind: "range", name: source, note };
  });
}

const admitting = (group, groups) =>
  [...groups.values()]
    .filter((other) => other !== group)
    .map((other) => ({
      kind: "group", id: other.id, name: other.name, note: trafficOf(rulesAdmitting(other, group.id)),
    }))
    .filter((node) => node.note);

function capped(nodes, advice) {
  if (nodes.length <= MOST_BOXES) return nodes;
  const rest = { kind: "range", name: `${nodes.length - MOST_BOXES + 1} more`, note: advice };
  return [...nodes.slice(0, MOST_BOXES - 1), rest];
}

function box({ kind, id, name, note }, x, middle) {
  const open = () => reveal("group", id);
  const asLink = id && {
    role: "link",
    tabindex: 0,
    "data-key": `${x} ${id}`,
    onclick: open,
    onkeydown: (event) => event.key === "Enter" && open(),
  };
  const transform = `translate(${x} ${middle - BOX.height / 2})`;
  return svg("g", { class: `box ${kind}`, transform, ...asLink },
    svg("title", {}, `${name}: ${note}`),
    svg("rect", { ...BOX, rx: 8 }),
    svg("text", { x: 12, y: 19, class: "name" }, shortened(name)),
    svg("text", { x: 12, y: 35, class: "note" }, shortened(note)));
}

function arrow(kind, fromX, fromY, toX, toY) {
  const [start, end] = [fromX + BOX.width, toX - 8];
  const bend = (start + end) / 2;
  return svg("g", { class: `arrow ${kind}` },
    svg("path", { d: `M${start} ${fromY} C${bend} ${fromY} ${bend} ${toY} ${end} ${toY}` }),
    svg("path", { class: "head", d: `M${end} ${toY - 4} l7 4 l-7 4 z` }));
}

export function picture(group, groups) {
  const sources = capped(admittedBy(group, groups), "listed below");
  const targets = capped(admitting(group, groups), "search for this group's id");
  const height = Math.max(sources.length, targets.length, 1) * PITCH;
  const centre = TOP + height / 2;

  const column = (nodes, x, title, arrowAt) => [
    svg("text", { x, y: 14, class: "column" }, title),
    nodes.length === 0 && svg("text", { x, y: centre + 4, class: "note" }, "nothing"),
    nodes.map((node, index) => {
      const y = centre + (index - (nodes.length - 1) / 2) * PITCH;
      return [arrowAt(node.kind, y), box(node, x, y)];
    }),
  ];
  return el("figure", { class: "picture", "aria-label": "Which group admits which" },
    svg("svg", { viewBox: `0 0 ${WIDTH} ${TOP + height}` },
      column(sources, LEFT, "It admits", (kind, y) => arrow(kind, LEFT, y, MIDDLE, centre)),
      box({ kind: "centre", name: group.name, note: group.id }, MIDDLE, centre),
      column(targets, RIGHT, "It is admitted by", (kind, y) => arrow(kind, MIDDLE, centre, RIGHT, y))));
}
