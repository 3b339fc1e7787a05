// The graph over the game: the first side's colour rises from below as its prospects do.

import { byId } from "./dom.js";

const SHORTEST_AXIS = 20; // plies, so that the first few moves do not fill the graph

const graph = byId("graph");
const { width, height } = graph.viewBox.baseVal;
let axis = SHORTEST_AXIS;

export function onGraphClick(goTo) {
  graph.addEventListener("click", (event) => {
    const box = graph.getBoundingClientRect();
    goTo(Math.round((axis * (event.clientX - box.left)) / box.width));
  });
}

export function showGraph(opinions, plies, cursor) {
  axis = Math.max(plies, SHORTEST_AXIS);
  const x = (ply) => (width * ply) / axis;
  const known = opinions.flatMap((opinion, ply) => (opinion ? [{ ...opinion, ply }] : []));
  // Weights with no scale give no chances, so their scores are drawn against the largest.
  const unscaled = known.filter(({ chance }) => chance === null);
  const largest = Math.max(...unscaled.map(({ score }) => Math.abs(score)), Number.MIN_VALUE);
  const level = ({ chance, score }) => chance ?? 0.5 + 0.45 * (score / largest);
  // Each position has a strip of its own, so one that has not been analysed leaves a gap.
  const strip = (point, edge) => {
    const y = (other) => height * (1 - (level(point) + level(other ?? point)) / 2);
    const [left, right] = [Math.max(point.ply - 0.5, 0), Math.min(point.ply + 0.5, plies || 0.5)];
    const [before, after] = [opinions[point.ply - 1], opinions[point.ply + 1]];
    return `M${x(left)} ${edge}V${y(before)}L${x(point.ply)} ${y()}L${x(right)} ${y(after)}V${edge}Z`;
  };
  const area = (edge) => known.map((point) => strip(point, edge)).join("");
  graph.querySelector(".first").setAttribute("d", area(height));
  graph.querySelector(".second").setAttribute("d", area(0));
  graph.querySelector(".cursor").setAttribute("d", `M${x(cursor)} 0V${height}`);
  const what = unscaled.length ? "score" : "winning chance";
  graph.setAttribute("aria-label", `The ${what} in ${known.length} of ${plies + 1} positions`);
}
