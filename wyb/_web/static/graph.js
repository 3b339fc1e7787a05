// The graph over the game: the first side's colour rises from below as its prospects do.

import { byId, shape } from "./dom.js";

const [WIDTH, HEIGHT] = [400, 84];
const SHORTEST_AXIS = 20; // plies, so that the first few moves do not fill the graph

const graph = byId("graph");
let axis = SHORTEST_AXIS;

export function onGraphClick(goTo) {
  graph.addEventListener("click", ({ clientX }) => {
    const { x } = new DOMPoint(clientX).matrixTransform(graph.getScreenCTM().inverse());
    goTo(Math.round((axis * x) / WIDTH));
  });
}

export function showGraph(reviews, worst, { moves, cursor, record }) {
  const plies = moves.length;
  axis = Math.max(plies, SHORTEST_AXIS);
  const x = (ply) => (WIDTH * ply) / axis;
  const known = reviews.flatMap((review, ply) => (review ? [{ ...review, ply }] : []));
  const y = (...points) => HEIGHT * (1 - (points[0].level + (points[1] ?? points[0]).level) / 2);
  // Each position has a strip of its own, so one that has not been reviewed leaves a gap.
  const strip = (point, edge) => {
    const [left, right] = [Math.max(point.ply - 0.5, 0), Math.min(point.ply + 0.5, plies || 0.5)];
    const [before, after] = [-1, 1].map((step) => y(point, reviews[point.ply + step]));
    return `M${x(left)} ${edge}V${before}L${x(point.ply)} ${y(point)}L${x(right)} ${after}V${edge}Z`;
  };
  const area = (edge) => known.map((point) => strip(point, edge)).join("");
  const gap = [5, 10, 20, 50, 100, 200, 500, 2000].find((each) => axis / each <= 8);
  const ticks = Array.from({ length: axis / gap + 1 }, (_, at) => at * gap);
  const dealt = x(record?.opening ?? 0);
  graph.replaceChildren(
    shape("rect", { class: "unknown", width: WIDTH, height: HEIGHT }),
    shape("path", { class: "first", d: area(HEIGHT) }),
    shape("path", { class: "second", d: area(0) }),
    shape("rect", { class: "dealt", width: dealt, height: HEIGHT }),
    shape("text", { class: "dealt", y: -4 }, dealt ? "dealt" : ""),
    shape("path", { class: "level", d: `M0 ${HEIGHT / 2}H${WIDTH}` }),
    shape("path", { class: "cursor", d: `M${x(cursor)} 0V${HEIGHT}` }),
    ...ticks.map((ply) => shape("text", { x: x(ply), y: HEIGHT + 14 }, ply)),
    ...worst.map(({ ply }) => shape("circle", { cx: x(ply), cy: y(reviews[ply]), r: 5 })),
  );
  graph.setAttribute("aria-label", `The outlook in ${known.length} of ${plies + 1} positions`);
}
