// Joins the parts of the page.

import { clearAnalysis, showAnalysis } from "./analysis.js";
import { Analyst } from "./analyst.js";
import { ask } from "./api.js";
import { Board } from "./board.js";
import { byId, onPress, sleep } from "./dom.js";
import { Game } from "./game.js";
import { onGraphClick, showGraph } from "./graph.js";
import { listenForShortcuts } from "./keys.js";
import { Lines } from "./lines.js";
import { markMoves, say, showProgress, whyClosed } from "./progress.js";
import { listedRecords, markRecord, showRecords } from "./records.js";
import * as review from "./review.js";
import { browser, rememberFolds } from "./saved.js";
import * as setup from "./setup.js";
import * as shelf from "./shelf.js";

/** For what the page cannot do without. */
async function insist(work) {
  for (;;) {
    try {
      return await work();
    } catch (error) {
      say(`${error.message} Trying again…`, true);
      await sleep(2000);
    }
  }
}

const catalogue = await insist(() => ask("catalogue"));
const offerOf = (name = game.start.game) => catalogue.games.find((offer) => offer.name === name);

const game = new Game(show, complain);
const analyst = new Analyst(game, showOpinions, (error) => forgetAnalysis(error.message));
const lines = new Lines();
const board = new Board(
  (move) => game.personToMove && game.play(move),
  (text) => say(text, true),
);

let shown = {}; // menus are rebuilt only when they must be, since that closes an open one
let wantsHint = false;
let choices = 0; // of a game to show. An answer to any but the latest comes too late
let adding = null; // the sum over many games that has been asked for

/** Whatever was being chosen, the menus go back to the game that is on the board. */
function complain(error) {
  if (game.position) {
    shown = { ...shown, players: null };
    show();
  }
  say(error.message, true);
}

function show() {
  const [now, offer, { misfits }] = [game.snapshot, offerOf(), game.position];
  if (now.start !== shown.start) {
    setup.showOffer(offer, now.record?.options ?? now.start.options ?? {}, misfits);
    board.clear();
    forgetAnalysis();
  }
  if (now.players !== shown.players || now.record !== shown.record) {
    setup.showPlayers(offer, catalogue.strengths, game, (next) => game.setPlayers(next));
    setup.showMisfits(misfits, game.players);
    byId("game").value = now.start.game;
    markRecord(now.record ? now.start.record : "");
  }
  const isPutAside = shown.moves?.length && !shown.record && !shelf.includes(now, shown);
  say(isPutAside ? "The game as it stood is under Earlier games." : "");
  if (!shelf.keep(now)) say("This browser will not keep the game. Delete some earlier ones.", true);
  [shown, wantsHint] = [now, false];
  shelf.noteShown(now);
  showShelf();
  board.show(game.position, whyClosed(game, offer));
  showProgress(game, offer);
  analyse();
}

const showShelf = () => shelf.showShelf(game.snapshot, offerOf, (it) => bringBack(it).catch(complain));

function analyse() {
  const isOpen = byId("analysis").open;
  const here = isOpen || wantsHint ? [["analysis", game.cursor]] : [];
  const plies = isOpen ? [...Array(game.moves.length + 1).keys()] : [];
  analyst.follow(byId("judge").value, [...here, ...plies.map((ply) => ["review", ply])]);
  showOpinions();
}

/** With a `failure`, nothing is left that could pass for an opinion of this position. */
function forgetAnalysis(failure) {
  clearAnalysis(offerOf(), failure);
  lines.clear();
  if (failure && wantsHint) say(failure, true);
  adding = null;
}

function showOpinions() {
  const [ply, judge, offer] = [game.position.movers.length, byId("judge").value, offerOf()];
  const [opinion, reviews] = [analyst.found.analysis[ply], analyst.found.review];
  const worst = review.worstMoves(reviews, game.record);
  const names = game.record?.names ?? game.players.map(({ agent }) => agent);
  showAnalysis(opinion, offer);
  showGraph(reviews, worst, game);
  markMoves(byId("analysis").open ? worst : []);
  review.showWorst(worst, game, offer, reviews[game.moves.length], showBetter);
  if (!adding) review.showSurprises(review.surprisesIn(reviews, game.record, names, judge), "this game");
  if (opinion) lines.show(opinion, offer, { ...game.query(ply), agent: judge });
  if (wantsHint && opinion) {
    wantsHint = false;
    board.showHint(opinion.line[0]);
    say(`Hint: ${judge} would play ${opinion.line[0]}.`);
  }
}

async function showBetter(ply, move, words) {
  await game.goTo(ply);
  if (game.cursor !== ply) return;
  board.showHint(move);
  say(words);
  byId("board").scrollIntoView({ block: "nearest" });
}

async function newGame(name, options, players = setup.personAgainstAgent(offerOf(name))) {
  const [choice, seed] = [++choices, Math.floor(Math.random() * 2 ** 31)];
  const usual = Object.entries(offerOf(name).options).map(([key, { value }]) => [key, value]);
  const start = { game: name, options: { ...Object.fromEntries(usual), ...options }, seed };
  const { misfits } = await ask("position", start);
  if (choice === choices) await game.begin({ start, players: setup.able(players, offerOf(name), misfits) });
}

/** Fails, and changes nothing, if this server cannot show that game. */
async function bringBack(kept) {
  const [found, choice] = [shelf.fitted(kept, catalogue), ++choices];
  await ask("position", { ...found.start, moves: found.moves });
  if (choice === choices) await game.begin(found);
}

/** Each game goes on where it was left. */
function chooseGame(name) {
  const kept = shelf.lastShown(name);
  return kept ? bringBack(kept).catch(() => newGame(name, {})) : newGame(name, {});
}

async function chooseRecord(number) {
  const choice = ++choices;
  const { game: name, moves, ...record } = await ask(`records/${number}`);
  if (choice !== choices) return;
  const start = { game: name, record: number, key: catalogue.results[number].key };
  await game.begin({ start, players: setup.twoPeople(), moves, record, running: false });
}

const buttons = {
  undo: () => game.undo(),
  hint() {
    wantsHint = true;
    say("Looking for a hint…");
    analyse();
  },
  first: () => game.goTo(0),
  back: () => game.goTo(game.cursor - 1),
  run: () => game.setRunning(!game.running),
  forward: () => game.goTo(game.cursor + 1),
  latest: () => game.goTo(Infinity),
  swap: () => game.setPlayers(game.players.toReversed()),
  "play-on": () => game.playOn(setup.personAgainstAgent(offerOf(), game.position.side)),
  retry: analyse,
  "add-up"() {
    const asked = (adding = listedRecords());
    review.showSurprises([], `0 of ${asked.length} games`);
    review.showSurprisesOf(asked, game.start.game, byId("judge").value, () => adding === asked).catch(complain);
  },
};
for (const [id, press] of Object.entries(buttons)) onPress(byId(id), () => game.position && press());
byId("setup").onsubmit = (event) => {
  event.preventDefault();
  const players = game.position && !game.record ? game.players : undefined;
  newGame(byId("game").value, setup.chosenOptions(), players).catch(complain);
};
byId("options").oninput = async () => {
  const options = setup.chosenOptions();
  const query = { game: game.start.game, options };
  const found = byId("setup").checkValidity() && (await ask("position", query).catch(complain));
  const isCurrent = JSON.stringify(options) === JSON.stringify(setup.chosenOptions());
  if (isCurrent) setup.showMisfits(found?.misfits ?? {}, game.players);
};
byId("game").onchange = ({ target }) => chooseGame(target.value).catch(complain);
byId("record").onchange = ({ target }) => target.value && chooseRecord(Number(target.value)).catch(complain);
byId("judge").onchange = ({ target }) => {
  browser.set(`judge of ${game.start.game}`, target.value);
  setup.showMisfits(game.position.misfits, game.players);
  forgetAnalysis();
  analyse();
};
byId("analysis").ontoggle = () => game.position && analyse();
addEventListener("storage", () => game.position && showShelf());
onGraphClick((ply) => game.goTo(ply));
listenForShortcuts();
rememberFolds();

setup.showGames(catalogue.games);
showRecords(catalogue);
// Records are what the server was started to show, unless this tab has already moved on.
const earlier = shelf.lastShown(undefined, catalogue.records.length > 0);
const lost = earlier && (await bringBack(earlier).catch((error) => error));
await insist(async () => {
  if (!game.position) await (catalogue.records.length ? chooseRecord(0) : chooseGame(byId("game").value));
  if (!game.position) throw new Error("The board could not be fetched.");
});
if (lost && earlier.moves.length) say(`Your last game cannot be shown. ${lost.message}`, true);
