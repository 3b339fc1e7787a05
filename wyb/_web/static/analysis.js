// The verdict on the position shown, from the first side's view.

import { byId, capitalised, counted, signed } from "./dom.js";

/** Without an opinion, the last one stays, dimmed, so that the panel does not flicker. */
export function showAnalysis(opinion, offer) {
  byId("analysis").classList.toggle("stale", !opinion);
  if (!opinion) return;
  byId("analysis").classList.remove("blank");
  byId("retry").hidden = true;
  const [verdict, basis] = inWords(opinion, offer.sides.map(capitalised));
  byId("verdict").textContent = verdict;
  byId("basis").textContent = basis;
  byId("chance").classList.toggle("unknown", opinion.chance === null);
  byId("chance").firstElementChild.style.width = `${100 * opinion.chance}%`;
}

export function clearAnalysis(offer, failure) {
  byId("retry").hidden = !failure;
  byId("analysis").classList.add("blank");
  byId("analysis").style.setProperty("--first", offer.colours[0]);
  byId("analysis").style.setProperty("--second", offer.colours[1]);
  byId("verdict").textContent = failure ? "No analysis" : "Analysing…";
  byId("basis").textContent =
    failure ?? "The first search of a game may have to compile it, which takes a while.";
  byId("chance").classList.add("unknown");
}

function inWords({ basis, chance, score, forced, depth }, sides) {
  const leader = sides[(score ?? chance - 0.5) < 0 ? 1 : 0];
  if (basis === "result")
    return [chance === 0.5 ? "A draw" : `${leader} has won`, "The game is over."];
  if (basis === "proof") {
    const moves = counted(Math.abs(forced), "move");
    if (!forced) return ["Heading for a draw", "The best line that the search sees ends in one."];
    const verdict = `${leader} wins in ${moves}`;
    return [verdict, "The search sees the end of the game. It counts the moves of both sides."];
  }
  const found = `Score ${signed(score)} for ${sides[0]}, looking ${counted(depth, "move")} ahead.`;
  if (chance === null) {
    const verdict = score ? `${leader} is ahead` : "Level";
    return [verdict, `${found} No winning chance: only trained weights have the scale for one.`];
  }
  // Only a proof may claim 0% or 100%.
  const percent = Math.max(1, Math.min(Math.round(100 * chance), 99));
  const verdict = `${sides[0]} ${percent}% · ${sides[1]} ${100 - percent}%`;
  return [verdict, `Winning chances, with a draw as half a win. ${found}`];
}
