// The verdict, the best line and the features' shares. All are from the first side's view.

import { byId, capitalised, element } from "./dom.js";

const digits = new Intl.NumberFormat("en", {
  maximumSignificantDigits: 3,
  signDisplay: "exceptZero",
});
const signed = (number) => digits.format(number).replace("-", "−");

/** Without an opinion, the last one stays, dimmed, so that the panel does not flicker. */
export function showAnalysis(opinion, offer) {
  byId("analysis").classList.toggle("stale", !opinion);
  if (!opinion) return;
  byId("analysis").classList.remove("blank");
  const sides = offer.sides.map(capitalised);
  const [verdict, basis] = inWords(opinion, sides);
  byId("verdict").textContent = verdict;
  byId("basis").textContent = basis;
  byId("chance").classList.toggle("unknown", opinion.chance === null);
  byId("chance").firstElementChild.style.width = `${100 * opinion.chance}%`;
  const line = opinion.line.flatMap((move, ply) => [
    element(ply ? "span" : "strong", {}, move),
    " ",
  ]);
  byId("best-line").replaceChildren(...line);
  const largest = Math.abs(opinion.shares[0]?.share);
  const rows = opinion.shares.map((share) => shareRow(share, largest));
  byId("shares")
    .querySelector("tbody")
    .replaceChildren(...rows);
}

export function clearAnalysis(offer) {
  const first = capitalised(offer.sides[0]);
  byId("analysis").classList.add("blank");
  byId("analysis").classList.toggle("dark-starts", offer.dark_side === 0);
  byId("shares-title").textContent = `Shares of the score at its end (+ is for ${first})`;
  byId("verdict").textContent = "Analysing…";
  byId("basis").textContent =
    "The first search of a game may have to compile it, which takes a while.";
  byId("chance").classList.add("unknown");
  byId("best-line").replaceChildren();
  byId("shares").querySelector("tbody").replaceChildren();
}

function inWords({ basis, chance, score, forced, depth }, sides) {
  const leader = sides[(score ?? chance - 0.5) < 0 ? 1 : 0];
  if (basis === "result")
    return [chance === 0.5 ? "A draw" : `${leader} has won`, "The game is over."];
  if (basis === "proof") {
    const plies = `${Math.abs(forced)} ${Math.abs(forced) === 1 ? "ply" : "plies"}`;
    const verdict = forced ? `${leader} wins in ${plies}` : "A draw with best play";
    return [verdict, "The search sees the end of the game, so no feature has a share."];
  }
  const found = `Score ${signed(score)} for ${sides[0]} at depth ${depth}.`;
  if (chance === null) {
    const verdict = score ? `${leader} is ahead` : "Level";
    return [verdict, `${found} No winning chance: only trained weights have the scale for one.`];
  }
  // Only a proof may claim 0% or 100%.
  const percent = Math.max(1, Math.min(Math.round(100 * chance), 99));
  const verdict = `${sides[0]} ${percent}% · ${sides[1]} ${100 - percent}%`;
  return [verdict, `Winning chances, with a draw as half a win. ${found}`];
}

function shareRow({ name, weight, share }, largest) {
  const bar = element("div", { className: share < 0 ? "bar against" : "bar" });
  bar.style.width = `${(50 * Math.abs(share)) / largest}%`;
  const title = weight === null ? `${name}: a table` : `${name}: weight ${signed(weight)}`;
  return element(
    "tr",
    {},
    element("th", { scope: "row", title }, name),
    element("td", {}, bar),
    element("td", { className: "figure" }, signed(share)),
  );
}
