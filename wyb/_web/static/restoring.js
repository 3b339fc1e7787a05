// A kept game outlives the server, whose next run may offer other agents and records.

/** Throws if this server lacks its game or its record. A person stands in for a missing agent. */
export function fitted({ start: { ...start }, players, ...rest }, { games, results }) {
  const offer = games.find(({ name }) => name === start.game);
  if (!offer) throw new Error(`this server does not offer ${start.game}.`);
  if (start.key) start.record = results.findIndex(({ key }) => key === start.key);
  if (start.record < 0) throw new Error("this server does not have the record that it is from.");
  const isOffered = ({ agent }) => offer.agents.some(({ name }) => name === agent);
  const present = players.map((player) => (isOffered(player) ? player : { ...player, agent: "" }));
  return { ...rest, start, players: present };
}
